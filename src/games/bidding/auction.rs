//! An auction: reading one, and who wins it.

use std::io::{self, BufRead};

use crate::games::invalid;

/// One thing that is bid for.
#[derive(Clone, Copy)]
pub struct Item {
    pub start: u64,
    pub target: u64,
    /// The largest raise.
    pub raise: u64,
}

impl Item {
    /// An item is a Nim heap of `target - start`, from which a turn takes 1 to `raise`. Passing the
    /// target leads to the empty heap, which a smaller raise reaches too, so it adds no position.
    pub fn grundy(self) -> u64 {
        self.target.saturating_sub(self.start) % self.raise.saturating_add(1)
    }

    /// The next item of the input.
    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        Ok(Self { start: number(input)?, target: number(input)?, raise: number(input)? })
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {} {}", self.start, self.target, self.raise)
    }
}

/// Who wins an auction whose items' Grundy values have this XOR.
pub fn winner(sum: u64) -> &'static str {
    if sum == 0 { "Second" } else { "First" }
}

/// The next whole number of the input.
pub fn number(input: &mut impl BufRead) -> io::Result<u64> {
    let mut value = 0;
    let mut digits = 0;
    while let Some(&byte) = input.fill_buf()?.first() {
        match byte {
            b'0'..=b'9' if digits < 19 => {
                value = value * 10 + u64::from(byte - b'0');
                digits += 1;
            }
            b' ' | b'\t' | b'\r' | b'\n' if digits == 0 => {}
            b' ' | b'\t' | b'\r' | b'\n' => break,
            _ => return Err(invalid("the input must be whole numbers from 0 to 10^18")),
        }
        input.consume(1);
    }
    if digits == 0 {
        return Err(invalid("the input ended in the middle of an auction"));
    }
    Ok(value)
}
