//! One exercise as it was when it was loaded. It is served from a copy, so no edit reaches it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::assignment::{Assignment, Case, Role};
use crate::class::set_up::check_solutions;
use crate::error::{Doing, Result};
use crate::files::{self, Blob, ReadBlob, Tree};
use crate::pipeline::{self, Grader, Jobs};
use crate::run::Settings;
use crate::text::catalogue::Lang;

/// An exercise that is in service.
pub struct Edition {
    /// The exercise's name in addresses.
    pub name: String,
    /// A hash of its files' sizes and times when it was loaded.
    pub stamp: String,
    /// The assignment with every case, for A+.
    pub whole: Arc<Assignment>,
    /// The students' copy of the assignment, or why there is none.
    pub open: Result<Arc<Assignment>>,
    /// How its programs are run.
    pub running: Settings,
    /// Where its own files are, which no program may read.
    pub secrets: Vec<PathBuf>,
    _copy: TempDir,
}

impl Edition {
    /// Loads the assignment at `location` into a folder in `copies`, if its own solutions pass.
    pub fn load(
        name: &str,
        location: &str,
        stamp: String,
        copies: &Path,
        running: &Settings,
    ) -> Result<Self> {
        let copy = TempDir::new_in(copies).on("make a folder in", copies)?;
        let mut whole = Assignment::open(location)?;
        let (secrets, original) = (whole.secret_paths(), whole.folder.clone());
        let copied = |tree: Tree, part: &str| {
            let own_name = original.as_deref().and_then(Path::file_name).unwrap_or(name.as_ref());
            let folder = copy.path().join(part).join(own_name);
            copy_files(&tree, &folder)?;
            #[cfg(unix)]
            original.as_deref().map_or(Ok(()), |original| link_surroundings(original, &folder))?;
            Assignment::open(&folder.to_string_lossy())
        };
        if original.is_some() {
            whole = copied(whole.inventory.select(|_, role| *role != Role::Results), "whole")?;
        }
        let jobs = Jobs::new(None);
        let builder = pipeline::prepare(whole, running.clone(), jobs)?;
        let (whole, finished) = (builder.assignment.clone(), builder.runner.settings.clone());
        check_solutions(&Grader::new(builder, Lang::En, jobs)?)?;
        let students_copy = || {
            let mut open = copied(whole.files_for_students()?, "open")?;
            // The copy has no solutions to derive a time limit from.
            (open.limit_settings, open.derived_limit) = (whole.limit_settings.clone(), None);
            Ok(pipeline::prepare(open, running.clone(), jobs)?.assignment)
        };
        let has_hidden = whole.cases.iter().any(Case::is_hidden);
        let open = if has_hidden { students_copy() } else { Ok(whole.clone()) };
        Ok(Self {
            name: name.to_owned(),
            stamp,
            whole,
            open,
            running: finished,
            secrets,
            _copy: copy,
        })
    }
}

/// Writes `tree` under `folder`. A script can still be run there.
fn copy_files(tree: &Tree, folder: &Path) -> Result<()> {
    for (name, blob) in tree {
        let target = folder.join(name);
        fs::create_dir_all(folder.join(files::parent(name))).on("make", folder)?;
        let Blob::Disk(source) = blob else {
            blob.write_to(&target)?;
            continue;
        };
        let source: &Path = source.as_ref();
        // An interpreter finds its libraries from where it really is.
        #[cfg(unix)]
        if source.is_symlink() && files::file_name(files::parent(name)) == "bin" {
            let real = source.canonicalize().on("follow", source)?;
            std::os::unix::fs::symlink(real, &target).on("write", &target)?;
            continue;
        }
        fs::copy(source, &target).on("copy", source)?;
    }
    Ok(())
}

/// The author's commands run in the copy, and may use what is no part of the assignment: the
/// folders beside it, and its tools' hidden folders.
#[cfg(unix)]
fn link_surroundings(original: &Path, copy: &Path) -> Result<()> {
    let listed = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let tools = listed(original)
        .filter(|entry| {
            entry.file_name().as_encoded_bytes().starts_with(b".") && entry.path().is_dir()
        })
        .map(|entry| (entry.path(), copy.join(entry.file_name())));
    let beside = original.parent().into_iter().flat_map(listed);
    let beside = beside.map(|entry| (entry.path(), copy.with_file_name(entry.file_name())));
    for (real, link) in tools.chain(beside).filter(|(_, link)| !link.exists()) {
        std::os::unix::fs::symlink(real, &link).on("write", &link)?;
    }
    Ok(())
}
