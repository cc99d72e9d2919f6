//! Measures a Python program by a call before each statement and around each condition.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files::{self, Blob, Tree};
use crate::language::coverage::{Coverage, EXEMPTION, Spot, output_of};

struct Probed {
    files: Tree,
    spots: Vec<Spot>,
    /// Runs append the number of each spot that they reach.
    log: PathBuf,
}

/// Runs one of our scripts on a copy of a program's modules in `folder`, and reads its JSON.
pub(super) fn analyse<T: serde::de::DeserializeOwned>(
    python: &Path,
    script: &[&str],
    sources: &Tree,
    folder: &Path,
) -> Result<T, String> {
    fs::create_dir_all(folder).map_err(|cause| cause.to_string())?;
    files::write_tree(sources, folder).map_err(|error| error.to_string())?;
    let modules = sources.keys().filter(|path| files::split_extension(path).1.starts_with("py"));
    let modules = modules.filter(|path| !path.ends_with(".pyc"));
    // In isolated mode, no file of the program can stand in for a module that the script imports.
    let mut command = Command::new(python);
    let json =
        output_of(command.args(["-I", "-c"]).args(script).args(modules).current_dir(folder))?;
    serde_json::from_slice(&json).map_err(|cause| cause.to_string())
}

/// `folder` is empty, and lasts as long as the result is used.
pub(super) fn instrument(
    python: &Path,
    sources: &Tree,
    folder: &Path,
) -> Result<Box<dyn Coverage>, String> {
    let log = folder.join("reached");
    let copy = folder.join("program");
    let script = [include_str!("instrument.py"), &log.to_string_lossy(), EXEMPTION];
    let spots = analyse(python, &script, sources, &copy)?;
    let files = sources.keys().map(|path| (path.clone(), Blob::at(copy.join(path)))).collect();
    Ok(Box::new(Probed { files, spots, log }))
}

impl Coverage for Probed {
    fn files(&self) -> &Tree {
        &self.files
    }

    fn spots(&self) -> &[Spot] {
        &self.spots
    }

    fn take(&self) -> Result<BTreeSet<usize>, String> {
        let reached = fs::read_to_string(&self.log).unwrap_or_default();
        fs::write(&self.log, "").map_err(|cause| cause.to_string())?;
        Ok(reached.lines().filter_map(|number| number.parse().ok()).collect())
    }
}
