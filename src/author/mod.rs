//! Writing and checking an assignment: `new`, `record`, `import`, `generate`, `verify`, `export`.

mod answers;
pub mod export;
pub mod generate;
pub mod import;
mod labels;
mod learner;
mod oracle;
pub mod record;
mod selection;
pub mod verify;

use std::path::{Path, PathBuf};

use crate::assignment::Assignment;
use crate::build::{Builder, Kind, Program};
use crate::error::{Error, Result};
use crate::files::{self, Blob, Tree};
use crate::run::{Executor, Runner};

fn reference(builder: &Builder) -> Result<Program> {
    let missing = || {
        Error::Author(
            "assignment.toml names no reference. Add one, such as: reference = \"reference.py\""
                .to_owned(),
        )
    };
    builder.helper("reference", builder.assignment.reference.as_ref().ok_or_else(missing)?, None)
}

fn reference_executor<'a>(assignment: &Assignment, runner: &'a Runner) -> Result<Executor<'a>> {
    Executor::new(runner, reference(&Builder::new(assignment, runner))?.launch(Kind::default()))
}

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
fn new_case_path(assignment: &Assignment, name: &str) -> Result<PathBuf> {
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
        return Err(Error::bad_file(folder, "it exists, and is not empty. Choose another name"));
    }
    tree.iter().try_for_each(|(name, blob)| files::replace(&folder.join(name), blob.bytes()?))
}

pub fn skeleton() -> Tree {
    let files: [(&str, &[u8]); 2] = [
        ("assignment.toml", include_bytes!("skeleton/assignment.toml")),
        ("reference.py", include_bytes!("skeleton/reference.py")),
    ];
    files.into_iter().map(|(name, bytes)| (name.to_owned(), Blob::Bundled(bytes))).collect()
}
