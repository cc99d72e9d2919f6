//! The format of `assignment.messages`: one message on each line, with `{}` for each value.

use crate::prelude::*;
use crate::text::pattern;

/// The file's name, at the top of the assignment.
pub const MESSAGES_FILE: &str = "assignment.messages";

/// One thing that the reference prints, as its author can read and correct it.
#[derive(Clone)]
pub struct StoredMessage {
    /// Its text, with `{}` for each value.
    pub template: String,
    /// How much it matters, beside the 1 of any other.
    pub weight: f64,
}

impl StoredMessage {
    /// The messages of a file. On failure, the mistake with its line.
    pub fn parse_all(source: &str) -> Result<Vec<Self>, String> {
        let mut messages = Vec::new();
        for (number, line) in (1..).zip(source.lines().map(str::trim)) {
            if line.is_empty() || line.starts_with("[[#") {
                continue;
            }
            let (template, weight) =
                match pattern!(r"(?i)^(.*?)\s*\[\[\s*weight(.*)$").captures(line) {
                    None => (line.to_owned(), Some(1.0)),
                    Some(parts) => (
                        parts[1].to_owned(),
                        parts[2]
                            .strip_suffix("]]")
                            .and_then(|text| text.trim().replace(',', ".").parse().ok()),
                    ),
                };
            let Some(weight) = weight.filter(|weight: &f64| (0.01..=100.0).contains(weight)) else {
                return Err(format!(
                    "{MESSAGES_FILE}:{number}: a weight is a number from 0.01 to 100 that ends its line, such as [[weight 2]]"
                ));
            };
            messages.push(Self { template, weight });
        }
        Ok(messages)
    }
}
