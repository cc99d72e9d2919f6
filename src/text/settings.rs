//! Reads a TOML file that a person wrote.

use serde::de::DeserializeOwned;

use super::{pattern, suggest};

/// On failure, a message that points at the line and suggests the key that was meant.
pub fn parse<T: DeserializeOwned>(file: &str, source: &str) -> Result<T, String> {
    // Lines that are copied from a web page may have no-break spaces around their keys.
    let around_key = pattern!(r"(?m)^[ \u{a0}]*[\w.-]+[ \u{a0}]*=[ \u{a0}]*");
    let source = &*around_key
        .replace_all(source, |key: &regex_lite::Captures| key[0].replace('\u{a0}', " "));
    toml::from_str(source).map_err(|error| {
        located(file, source, error.span().map_or(0, |span| span.start), &explain(error.message()))
    })
}

/// `mistake`, with the number and the text of the line that has the byte `offset` of `source`.
pub fn located(file: &str, source: &str, offset: usize, mistake: &str) -> String {
    let number = source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let line = source.lines().nth(number).unwrap_or_default().trim();
    format!("{file}:{}: {mistake}\n    {line}", number + 1)
}

/// Refuses a `format` past `newest`. Call it first, since a newer file may have unknown keys.
pub fn check_format(source: &str, newest: u32) -> Result<(), String> {
    let table = source.parse::<toml::Table>().unwrap_or_default();
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if !(1..=newest.into()).contains(&format) => Err(format!(
            "it is in format {format}, and this grader reads formats 1 to {newest}. Install a newer grader"
        )),
        _ => Ok(()),
    }
}

fn explain(message: &str) -> String {
    let Some(unknown) = pattern!(r"^unknown (field|variant) `(.*?)`, (.*)").captures(message)
    else {
        return message.trim().replace("expected f64", "expected a number");
    };
    let what = if &unknown[1] == "field" { "key" } else { "value" };
    format!(
        "unknown {what} `{}`. {}",
        &unknown[2],
        suggest(&unknown[2], unknown[3].split('`').skip(1).step_by(2))
    )
}
