//! The versions of our own format. An older assignment is lifted here as it loads, and no other
//! code knows that it was older.

use super::manifest::{FILE, Manifest};
use crate::assignment::transcript::quote_directives;

/// The newest format.
const FORMAT: i64 = 2;

/// Refuses a manifest by its format, before keys that a newer format may have are called unknown.
pub fn check_format(manifest: &str) -> Result<(), String> {
    let table = manifest.parse::<toml::Table>().unwrap_or_default();
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if !(1..=FORMAT).contains(&format) => Err(format!(
            "{FILE}: it is in format {format}, and this grader reads formats 1 to {FORMAT}. {}",
            if format > FORMAT { "Install a newer grader." } else { "Write `format = 2`." }
        )),
        _ => Ok(()),
    }
}

/// The transcript of the case `name` in the newest format. Format 1 had no `[[number 1 2]]` or
/// its like, so there they stay text, and the author is told.
pub fn transcript(
    manifest: &Manifest,
    name: &str,
    source: String,
    warnings: &mut Vec<String>,
) -> String {
    if manifest.format > Some(1) {
        return source;
    }
    let lifted = quote_directives(&source);
    let advice = format!("it is read as text. Put `format = 2` in {FILE}");
    if lifted != source && !warnings.iter().any(|warning| warning.ends_with(&advice)) {
        warnings.push(format!("{name}.transcript has what looks like a marker, and {advice}"));
    }
    lifted
}
