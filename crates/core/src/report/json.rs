//! JSON that is safe to print.

use crate::error::{Error, Result};
use crate::prelude::*;
use crate::text::visible;

/// `value` as JSON in which a terminal or a CI log finds no command.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value)
        .map_err(|cause| Error::fault("system", format!("could not write JSON: {cause}")))?;
    let mut safe = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        match character {
            '[' if safe.ends_with("##") => safe += "\\u005b",
            '\u{7f}'.. if visible::stand_in(character).is_some() => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    safe += &format!("\\u{unit:04x}");
                }
            }
            _ => safe.push(character),
        }
    }
    Ok(safe + "\n")
}
