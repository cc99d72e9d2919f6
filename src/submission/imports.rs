//! A file that is named by itself still needs the modules that it imports from beside it.

use std::path::Path;

use super::archive::{self, Entry};
use super::prepare::{Found, prepare, start_of};
use crate::error::{Result, bad_file};
use crate::files::{Blob, Tree};
use crate::language::{Languages, support};

/// No exercise has more modules, and a folder may hold anything.
const MOST_MODULES: usize = 200;

/// `found`, the program in the file `path`, with what it imports and no other neighbour. Nothing
/// comes from the folder of the `assignment`, unless the file is one of its samples.
pub fn with_imports(
    found: Found,
    path: &Path,
    languages: &Languages,
    assignment: Option<&Path>,
) -> Result<Found> {
    let path = path.canonicalize().map_err(|cause| bad_file(path, cause))?;
    let folder = path.parent().unwrap_or(&path);
    let is_secret = |module: &Path| {
        assignment.is_some_and(|own| module.starts_with(own) && own.starts_with(folder))
    };
    let main = Blob::at(path.clone());
    let mut tree = Tree::from([(found.path.clone(), main)]);
    let mut unread = vec![found.path.clone()];
    while let Some(name) = unread.pop() {
        for import in support(found.language.as_deref()).imports(&name, &start_of(&tree[&name])?) {
            let module = folder.join(&import);
            let is_plain = import.split('/').all(|part| !["", ".", ".."].contains(&part));
            if !is_plain || tree.contains_key(&import) || tree.len() > MOST_MODULES {
                continue;
            }
            // A link could lead anywhere.
            let is_beside = module.canonicalize().is_ok_and(|real| real == module);
            if is_beside && module.is_file() && !is_secret(&module) {
                tree.insert(import.clone(), Blob::at(module));
                unread.push(import);
            }
        }
    }
    if tree.len() == 1 {
        return Ok(found);
    }
    let entries: Vec<Entry> = tree.into_iter().map(|(name, blob)| Entry::of(name, blob)).collect();
    prepare(&archive::unpack(&entries)?, &found.path, languages, found.why)
}
