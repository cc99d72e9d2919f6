//! What browsers, editors and course systems add to a file's name.

use crate::files::{file_name, parent, split_extension};
use crate::text::pattern;

/// `part` without the last counter or mark of a copy at its end.
fn without_addition(part: &str) -> Option<&str> {
    let added = pattern!(
        r"(?i)( ?\(\d+\)|-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| - (copy|kopio)| copy( \d+)?)$"
    );
    Some(&part[..added.find(part)?.start()])
}

/// `part`, and each shorter form of it that is left as its additions are taken off.
fn forms(part: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(part), |part| without_addition(part))
}

fn plain(part: &str) -> &str {
    forms(part).last().unwrap_or(part)
}

/// The parts between the dots of a file's name, and its ending. An added `.txt` and a repeated
/// ending are left out. Some systems put a counter before the first dot, and some at the very end.
fn parts(path: &str) -> (Vec<&str>, Option<String>) {
    let mut parts: Vec<&str> = file_name(path).split('.').collect();
    let ending = |parts: &[&str]| plain(parts[parts.len() - 1]).to_lowercase();
    if parts.len() > 2 && ending(&parts) == "txt" {
        parts.pop();
    }
    if parts.len() == 1 {
        return (parts, None);
    }
    let extension = ending(&parts);
    parts.pop();
    if parts.len() > 1 && ending(&parts) == extension {
        parts.pop();
    }
    (parts, Some(extension))
}

/// A file's name without anything that may have been added to it.
pub fn undecorated(path: &str) -> String {
    let (parts, extension) = parts(path);
    let parts: Vec<&str> = parts.into_iter().map(plain).chain(extension.as_deref()).collect();
    parts.join(".")
}

/// A file's name in lower case, and without the ending.
pub(super) fn stem(path: &str) -> String {
    split_extension(&undecorated(path)).0.to_lowercase()
}

/// Whether a file has the wanted name, in any language and however it was renamed on its way.
/// What looks like a counter in the wanted name is a part of it.
pub fn has_name(path: &str, wanted: &str) -> bool {
    let own = parts(path).0;
    let wanted = parts(wanted).0;
    let is_form = |(own, wanted): (&&str, &&str)| {
        forms(own).any(|form| form.to_lowercase() == wanted.to_lowercase())
    };
    own.len() == wanted.len() && own.iter().zip(&wanted).all(is_form)
}

/// Whether `path` lies under `folder` at any depth. An archive counts as a folder of its name.
pub fn is_in_folder(path: &str, folder: &str) -> bool {
    let own: Vec<&str> = parent(path).split('/').collect();
    let wanted: Vec<&str> = folder.split('/').collect();
    let is_it = |(own, wanted): (&&str, &&str)| has_name(own.trim_end_matches(".gz"), wanted);
    own.windows(wanted.len()).any(|part| part.iter().zip(&wanted).all(is_it))
}

/// Whether a file has the wanted name, and is in the folder that `wanted` names, if it names one.
pub fn is_wanted(path: &str, wanted: &str) -> bool {
    has_name(path, wanted) && (parent(wanted).is_empty() || is_in_folder(path, parent(wanted)))
}
