//! A file, folder or archive becomes the files of one program.

pub mod archive;
mod copies;
mod find;
mod imports;
mod names;
mod prepare;

use std::path::Path;

use walkdir::WalkDir;

use self::archive::Entry;
pub use self::find::{
    Accept, every_program, find, find_solution, is_program, listing, not_handed_in, uses,
};
pub use self::imports::with_imports;
pub use self::names::{has_name, is_in_folder, is_wanted, undecorated};
pub use self::prepare::Found;
use crate::error::{Result, bad_file};
use crate::files::{self, Blob, ReadBlob, Tree};
use crate::language::Languages;
use crate::limits::MEGABYTE;

/// The files of what the user named. `assignment` is left out, so that no answer comes along.
pub fn open(path: &Path, assignment: Option<&Path>) -> Result<Tree> {
    if !path.exists() {
        return Err(bad_file(
            path,
            "there is no such file or folder. Check the name, and the folder that you are in",
        ));
    }
    let entries = if path.is_dir() {
        archive::list_folder(path, &Vec::from_iter(assignment))?
    } else {
        let name = files::key(path, path.parent().unwrap_or(path));
        vec![Entry::of(name, Blob::at(path.to_owned()))]
    };
    archive::unpack(&entries)
}

/// The source files in and near the current folder, and its small data files. It may be a
/// student's whole home, so it is not copied as it is.
pub fn nearby(languages: &Languages, assignment: Option<&Path>) -> Result<Tree> {
    const MOST_LOOKED_AT: usize = 2000;
    let here = std::env::current_dir()
        .and_then(std::fs::canonicalize)
        .map_err(|cause| bad_file(Path::new("."), cause))?;
    let among_answers = assignment == Some(&here);
    let mut tree = Tree::new();
    for depth in 1..=if among_answers { 1 } else { 4 } {
        let walk = WalkDir::new(&here).max_depth(depth).into_iter().filter_entry(|entry| {
            entry.depth() == 0
                || !archive::is_junk(&entry.file_name().to_string_lossy())
                    && Some(entry.path()) != assignment
        });
        for entry in walk
            .flatten()
            .take(MOST_LOOKED_AT * depth)
            .filter(|entry| entry.depth() == depth && entry.path().is_file())
        {
            let (name, blob) = (files::key(entry.path(), &here), Blob::at(entry.path().to_owned()));
            let wanted = languages.is_source(&name) || depth == 1 && !among_answers;
            if wanted && blob.size() <= MEGABYTE && tree.len() < MOST_LOOKED_AT {
                tree.insert(name, blob);
            }
        }
    }
    Ok(tree)
}
