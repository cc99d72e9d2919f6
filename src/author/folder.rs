//! An assignment's folder, as the commands that write into it need it.

use std::path::{Path, PathBuf};

use crate::assignment::Assignment;
use crate::error::{Error, Result, bad_file};
use crate::files::{self, Blob, ReadBlob, Tree};

/// The assignment's folder, unless it is bundled.
pub fn own_folder(assignment: &Assignment) -> Result<&Path> {
    let name = &assignment.name;
    let bundled = || {
        Error::Usage(format!(
            "{name} is bundled, and cannot be changed. Name a folder, such as ./{name}"
        ))
    };
    assignment.folder.as_deref().ok_or_else(bundled)
}

/// Where a new transcript goes. An existing case is never replaced.
pub fn new_case_path(assignment: &Assignment, name: &str) -> Result<PathBuf> {
    let name = name.trim_end_matches(".transcript");
    if name.split(['/', '\\']).any(|part| part.is_empty() || part.starts_with('.')) {
        return Err(Error::Usage(format!(
            "\"{name}\" cannot name a case. Write GROUP/NAME, such as examples/first"
        )));
    }
    if assignment.cases.iter().any(|case| case.name == name) {
        return Err(Error::Usage(format!(
            "the case {name} exists. Remove it first, or choose another name"
        )));
    }
    Ok(own_folder(assignment)?.join(format!("{name}.transcript")))
}

/// Fills a folder that is new or empty.
pub fn write_new_folder(folder: &Path, tree: &Tree) -> Result<()> {
    if folder.is_file() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(bad_file(folder, "it exists, and is not empty. Choose another name"));
    }
    for (name, blob) in tree {
        files::replace(&folder.join(name), blob.bytes()?)?;
    }
    Ok(())
}

/// The files that `grader new` starts from.
pub fn skeleton() -> Tree {
    let files: [(&str, &[u8]); 2] = [
        ("assignment.toml", include_bytes!("skeleton/assignment.toml")),
        ("reference.py", include_bytes!("skeleton/reference.py")),
    ];
    files.into_iter().map(|(name, bytes)| (name.to_owned(), Blob::Bundled(bytes))).collect()
}
