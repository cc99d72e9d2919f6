//! The traps that are made from an author's answers: what lies just outside them.

use super::field::{Field, FieldPart};
use super::range::{Range, number};

/// The kind of trap, for `skip`, that types a number which the program has just shown.
pub const SHOWN: &str = "shown";

/// The kind of trap, for `skip`, that lies within a range of whole numbers when compared as text.
pub const DIGITS: &str = "digits";

/// An answer that a careless program mistreats.
pub struct Trap {
    /// The name by which `skip` can leave it out.
    pub kind: &'static str,
    pub text: String,
}

/// From the lowest to the highest of a field's numbers.
pub fn span(field: &Field) -> Option<Range> {
    field.ranges().reduce(|one, other| Range {
        low: one.low.min(other.low),
        high: one.high.max(other.high),
        places: one.places.max(other.places),
    })
}

/// Whether a program that keeps whole numbers in 32 bits can read the text.
pub fn fits_32_bits(text: &str) -> bool {
    text.contains('.') || text.parse::<i32>().is_ok()
}

fn of_numbers(field: &Field) -> Vec<Trap> {
    let Some(span) = span(field) else { return Vec::new() };
    let mut numbers = Vec::new();
    // Values that are merely listed are samples: only the outermost are edges.
    for range in field.ranges().filter(|range| range.count() > 1).chain([span]) {
        numbers.extend([("below", range.low - span.step()), ("above", range.high + span.step())]);
    }
    numbers.extend([
        ("zero", 0),
        ("negative", Range::only(-1).low),
        ("negative", -span.high.abs()),
    ]);
    // Compared as text, 3 and 200 both lie between 20 and 40.
    let lookalikes =
        [(span.low + span.high) / 20, span.low.saturating_mul(10), span.high.saturating_mul(11)];
    for value in lookalikes.map(|value| value / span.step() * span.step()) {
        // One that is an edge too must stay when this kind is skipped.
        if span.places == 0 && numbers.iter().all(|(_, other)| *other != value) {
            numbers.push((DIGITS, value));
        }
    }
    let traps = numbers.into_iter().map(|(kind, value)| Trap { kind, text: span.spell(value) });
    let is_legal = |text: &str| {
        number(text).is_some_and(|value| field.ranges().any(|range| range.holds(value)))
    };
    traps
        .filter(|trap| fits_32_bits(&trap.text) && !(span.places > 0 && is_legal(&trap.text)))
        .collect()
}

fn of_keyword(word: &str) -> Vec<Trap> {
    let letters: Vec<char> = word.chars().collect();
    let mut traps = Vec::new();
    let capitals: [fn(usize) -> bool; 4] = [|_| false, |_| true, |at| at == 0, |at| at % 2 == 1];
    for is_capital in capitals {
        let mut text = String::new();
        for (at, letter) in letters.iter().enumerate() {
            if is_capital(at) {
                text.extend(letter.to_uppercase());
            } else {
                text.extend(letter.to_lowercase());
            }
        }
        traps.push(Trap { kind: "case", text });
    }
    if letters.len() > 1 {
        for part in [&letters[..1], &letters[..letters.len() - 1], &letters[1..]] {
            traps.push(Trap { kind: "part", text: String::from_iter(part).trim().to_owned() });
        }
    }
    traps.push(Trap { kind: "more", text: format!("{word}x") });
    traps.push(Trap { kind: "other", text: "xyz".to_owned() });
    traps.push(Trap { kind: "empty", text: String::new() });
    traps
}

/// Every trap for a field's numbers and keywords.
pub fn of(field: &Field) -> Vec<Trap> {
    let mut traps = of_numbers(field);
    for part in &field.parts {
        if let FieldPart::Keyword(word) = part {
            traps.extend(of_keyword(word));
        }
    }
    traps
}
