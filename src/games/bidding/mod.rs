//! The bidding game, and the generator of its tests.

use std::io::{self, BufRead, Write};

use super::invalid;
use crate::random::Random;

/// An item is a Nim heap of `target - start`, from which a turn takes 1 to `raise`. Passing the
/// target leads to the empty heap, which a smaller raise reaches too, so it adds no new position.
fn grundy(start: u64, target: u64, raise: u64) -> u64 {
    target.saturating_sub(start) % raise.saturating_add(1)
}

fn number(input: &mut impl BufRead) -> io::Result<u64> {
    let (mut value, mut digits) = (0u64, 0);
    loop {
        let bytes = input.fill_buf()?;
        let (mut used, mut whole) = (0, bytes.is_empty());
        for &byte in bytes {
            match byte {
                b'0'..=b'9' if digits < 19 => {
                    (value, digits) = (value * 10 + u64::from(byte - b'0'), digits + 1)
                }
                b' ' | b'\t' | b'\r' | b'\n' if digits == 0 => {}
                b' ' | b'\t' | b'\r' | b'\n' => {
                    whole = true;
                    break;
                }
                _ => return Err(invalid("the input must be whole numbers from 0 to 10^18")),
            }
            used += 1;
        }
        input.consume(used);
        if whole {
            return if digits > 0 {
                Ok(value)
            } else {
                Err(invalid("the input ended in the middle of an auction"))
            };
        }
    }
}

pub fn solve(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
    for _ in 0..number(input)? {
        let mut sum = 0;
        for _ in 0..number(input)? {
            sum ^= grundy(number(input)?, number(input)?, number(input)?);
        }
        writeln!(output, "{}", if sum == 0 { "Second" } else { "First" })?;
    }
    Ok(())
}

pub fn generate(arguments: &[String], output: &mut impl Write) -> io::Result<()> {
    let numbers: Vec<u64> = arguments.iter().map_while(|argument| argument.parse().ok()).collect();
    let &[
        seed,
        auctions,
        items @ 1..=1_000_000,
        price @ 2..=1_000_000_000_000_000_000,
        most_raise @ 1..=1_000_000_000_000_000_000,
        sold_percent,
    ] = &numbers[..]
    else {
        return Err(invalid(
            "give SEED AUCTIONS ITEMS HIGHEST_PRICE LARGEST_RAISE PERCENT_ALREADY_SOLD",
        ));
    };
    let mut random = Random::seeded(seed);
    writeln!(output, "{auctions}")?;
    for _ in 0..auctions {
        writeln!(output, "{items}")?;
        let mut sum = 0;
        for item in 1..=items {
            let (low, raise) = (random.between(0, price - 1), random.between(1, most_raise));
            let high = random.between(low + 1, price);
            // A random auction is nearly always the first bidder's, so half are balanced.
            let (start, target, raise) = match () {
                () if item == items && (1..=price).contains(&sum) && random.between(0, 1) == 0 => {
                    (price - sum, price, sum.max(raise))
                }
                () if random.between(1, 100) <= sold_percent => {
                    (high, if random.between(0, 3) == 0 { high } else { low }, raise)
                }
                () => (low, high, raise),
            };
            sum ^= grundy(start, target, raise);
            writeln!(output, "{start} {target} {raise}")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    fn can_win(items: &[(u64, u64, u64)], known: &mut HashMap<Vec<(u64, u64, u64)>, bool>) -> bool {
        if let Some(&wins) = known.get(items) {
            return wins;
        }
        let open = (0..items.len()).filter(|&item| items[item].0 < items[item].1);
        let wins = open.flat_map(|item| (1..=items[item].2).map(move |raise| (item, raise))).any(
            |(item, raise)| {
                let mut next = items.to_vec();
                next[item].0 += raise;
                !can_win(&next, known)
            },
        );
        *known.entry(items.to_vec()).or_insert(wins)
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn agrees_with_a_search_of_every_game(items in prop::collection::vec((0..6u64, 0..9u64, 1..6u64), 1..4)) {
            let lines: String = items.iter().map(|(start, target, raise)| format!("{start} {target} {raise}\n")).collect();
            let mut output = Vec::new();
            solve(&mut format!("1\n{}\n{lines}", items.len()).as_bytes(), &mut output).unwrap();
            prop_assert_eq!(&output[..], if can_win(&items, &mut HashMap::new()) { &b"First\n"[..] } else { b"Second\n" });
        }
    }
}
