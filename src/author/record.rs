//! A live game with the reference becomes a case.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::case_files::settings_with;
use super::folder::{new_case_path, own_folder};
use super::reference::{self, converse, transcript, went_well};
use crate::build::Builder;
use crate::error::{Doing, Error, Result};
use crate::files::{self, ReadBlob, Tree};
use crate::run::{Ending, Job, Place};
use crate::text::decode;

/// The files in a folder, each with when it was last written. Tools' own are left out.
fn listing(folder: &Path) -> BTreeMap<String, Option<SystemTime>> {
    let mut listing = BTreeMap::new();
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_shown).flatten() {
        if let Some(metadata) = entry.metadata().ok().filter(|metadata| metadata.is_file()) {
            listing.insert(files::key(entry.path(), folder), metadata.modified().ok());
        }
    }
    listing
}

/// The files in a fresh folder that it did not start with, or that have changed.
fn written_in_fresh(work: &Path, given: &Tree) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut written = BTreeMap::new();
    for name in listing(work).into_keys() {
        let path = work.join(&name);
        let bytes = fs::read(&path).on("read", &path)?;
        if given.get(&name).map(|blob| blob.bytes()).transpose()?.as_ref() != Some(&bytes) {
            written.insert(name, bytes);
        }
    }
    Ok(written)
}

/// The files that a command wrote in the assignment's own folder.
fn written_in_own(
    work: &Path,
    before: &BTreeMap<String, Option<SystemTime>>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut written = BTreeMap::new();
    for (name, modified) in listing(work) {
        if before.get(&name) != Some(&modified) {
            let path = work.join(&name);
            written.insert(name, fs::read(&path).on("read", &path)?);
        }
    }
    Ok(written)
}

fn show(output: &str) -> Result<()> {
    io::stdout()
        .write_all(output.as_bytes())
        .and_then(|()| io::stdout().flush())
        .doing("show the output")
}

/// Returns the files that it saved. The end of the person's input stops the case at a prompt.
pub fn record(builder: &Builder, name: &str, args: &[String]) -> Result<Vec<PathBuf>> {
    let path = new_case_path(&builder.assignment, name)?;
    let program = reference::program(builder)?;
    let mut executor = reference::executor(builder, &program)?;
    let before = listing(own_folder(&builder.assignment)?);
    let mut inputs = Vec::new();
    let (outputs, run) = converse(&mut executor, Job { args, ..Job::default() }, |_, output| {
        show(output)?;
        let mut line = Vec::new();
        io::stdin().lock().read_until(b'\n', &mut line).doing("read your input")?;
        let input = decode::output(&line).lines().next().map(str::to_owned);
        inputs.extend(input.clone());
        Ok(input)
    })?;
    if !went_well(&run) {
        return Err(Error::Author(format!(
            "nothing was recorded: after {inputs:?}, the reference {}",
            run.complaint()
        )));
    }
    let stops = run.ending == Ending::Stopped;
    show(outputs.last().filter(|_| !stops).map_or("\n", String::as_str))?;
    let mut saved =
        vec![(path.clone(), transcript(&outputs, &inputs, &run).source(None).into_bytes())];
    if !args.is_empty() {
        saved.push((path.with_extension("toml"), settings_with(args).into_bytes()));
    }
    let written = match program.launch(Default::default()).place {
        // A program that is stopped may not have closed its files, and a right one need not.
        _ if stops => BTreeMap::new(),
        Place::Fresh(given) => written_in_fresh(&executor.work(), &given)?,
        Place::Own(folder) => written_in_own(&folder, &before)?,
    };
    saved.extend(
        written.into_iter().map(|(name, bytes)| (path.with_extension("written").join(name), bytes)),
    );
    for (path, bytes) in &saved {
        files::replace(path, bytes)?;
    }
    Ok(saved.into_iter().map(|(path, _)| path).collect())
}
