//! Copies: those that differ only in comments and white space, and an export for the tools that
//! find the rest.

use std::fs;
use std::path::Path;

use crate::error::{Doing, Result};
use crate::files::{self, Fingerprint, split_extension};
use crate::text::pattern;

/// `None` for a program with no code, which is a copy of nobody's.
pub fn likeness(sources: &[(String, String)]) -> Option<String> {
    let code = |(name, text): &(String, String)| {
        let token = match split_extension(name).1.starts_with("py") {
            true => pattern!(
                r#"(?ms)("(?:\\.|[^"\\\n])+"|'(?:\\.|[^'\\\n])+')|#[^\n]*|^[ \t]*""".*?"""|^[ \t]*'''.*?'''"#
            ),
            false => {
                pattern!(r#"(?s)("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//[^\n]*|/\*.*?\*/"#)
            }
        };
        token.replace_all(text, "$1").split_whitespace().collect::<String>()
    };
    let mut codes: Vec<String> = sources.iter().map(code).filter(|code| !code.is_empty()).collect();
    codes.sort();
    (!codes.is_empty())
        .then(|| codes.iter().fold(Fingerprint::default(), Fingerprint::add).short(16))
}

fn extension(name: &str) -> String {
    split_extension(name)
        .1
        .chars()
        .take(10)
        .map(|c| if c.is_ascii_alphanumeric() { c } else { 'p' })
        .collect()
}

/// JPlag reads a folder for each student, and Dolos one file. Returns that file's name.
pub fn export(folder: &Path, key: &str, sources: &[(String, String)]) -> Result<Option<String>> {
    let own = folder.join("similarity/jplag").join(key);
    if own.exists() {
        fs::remove_dir_all(&own).on("remove", &own)?;
    }
    let Some((main, _)) = sources.first() else { return Ok(None) };
    for (number, (name, text)) in sources.iter().enumerate() {
        // An odd name must not be able to stop the whole class's run.
        let is_plain = pattern!(r"^\w[\w.-]{0,60}$").is_match(name);
        let name = if is_plain { name.clone() } else { format!("{number}.{}", extension(name)) };
        files::replace(&own.join(name), text)?;
    }
    let joined = format!("{key}.{}", extension(main));
    let texts: Vec<&str> = sources.iter().map(|(_, text)| text.as_str()).collect();
    files::replace(&folder.join("similarity/dolos").join(&joined), texts.join("\n"))?;
    Ok(Some(joined))
}
