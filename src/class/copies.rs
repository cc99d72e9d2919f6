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

/// The name of a student's file for Dolos, which compares single files.
pub fn joined_name(key: &str, sources: &[(String, String)]) -> Option<String> {
    sources.first().map(|(main, _)| format!("{key}.{}", extension(main)))
}

/// Removes the files of `folder` that are not wanted.
pub fn keep_only(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_file() && !is_wanted(&entry.file_name().to_string_lossy()) {
            fs::remove_file(&path).on("remove", &path)?;
        }
    }
    Ok(())
}

/// Writes a folder for JPlag and a file for Dolos.
pub fn export(folder: &Path, key: &str, sources: &[(String, String)]) -> Result<()> {
    // An odd name must not be able to stop the whole class's run.
    let plain_name = |(number, (name, _)): (usize, &(String, String))| {
        let is_plain = pattern!(r"^\w[\w.-]{0,60}$").is_match(name);
        if is_plain { name.clone() } else { format!("{number}.{}", extension(name)) }
    };
    let names: Vec<String> = sources.iter().enumerate().map(plain_name).collect();
    let own = folder.join("similarity/jplag").join(key);
    let Some(joined) = joined_name(key, sources) else {
        return if own.exists() { fs::remove_dir_all(&own).on("remove", &own) } else { Ok(()) };
    };
    keep_only(&own, |file| names.iter().any(|name| name == file))?;
    for (name, (_, text)) in names.iter().zip(sources) {
        files::replace(&own.join(name), text)?;
    }
    let texts: Vec<&str> = sources.iter().map(|(_, text)| text.as_str()).collect();
    files::replace(&folder.join("similarity/dolos").join(joined), texts.join("\n"))
}
