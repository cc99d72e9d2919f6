//! Copies of an assignment for others: for Gradescope, and for students.

use std::io::{self, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use crate::assignment::manifest::{self, Helper};
use crate::assignment::{Assignment, GIVEN, Input, SAMPLES, Script};
use crate::error::{Doing, Error, Result};
use crate::files::{self, Blob, Tree, split_extension};

/// `binary` is the grader that the autograder runs.
pub fn gradescope(assignment: &Assignment, binary: &Path, out: &Path) -> Result<()> {
    let grader = std::fs::read(binary).map_err(|cause| Error::bad_file(binary, cause))?;
    if !grader.starts_with(b"\x7fELF") {
        return Err(Error::bad_file(
            binary,
            "Gradescope runs Linux. Download the grader for Linux, and name it with --binary",
        ));
    }
    let needed = |path: &str| {
        !path.starts_with(&format!("{SAMPLES}/"))
            || assignment.package.is_some() && path.starts_with("submissions/accepted/")
    };
    let own = assignment.tree.iter().filter(|(path, _)| needed(path));
    let mut members: Vec<(String, Vec<u8>)> = own
        .map(|(path, blob)| Ok((format!("assignment/{path}"), blob.bytes()?)))
        .collect::<Result<_>>()?;
    let scripts = [
        ("setup.sh", &include_bytes!("gradescope/setup.sh")[..]),
        ("run_autograder", include_bytes!("gradescope/run_autograder")),
    ];
    members.extend(
        scripts
            .map(|(name, script)| (name.to_owned(), script.to_vec()))
            .into_iter()
            .chain([("grader".to_owned(), grader)]),
    );
    files::replace_with(out, |file| {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
        for (name, bytes) in &members {
            zip.start_file(name.as_str(), SimpleFileOptions::default().unix_permissions(0o755))?;
            zip.write_all(bytes)?;
        }
        zip.finish()?.flush()
    })
}

/// Only what is known to be safe is copied, so a stray solution stays behind.
pub fn for_students(assignment: &Assignment) -> Result<Tree> {
    let manifest = &assignment.manifest;
    let shown: Vec<_> =
        assignment.cases.iter().filter(|case| !assignment.is_hidden(case)).collect();
    if shown.is_empty() {
        return Err(Error::Usage(
            "every case is hidden, so students would have nothing to run. Add a group that is not"
                .to_owned(),
        ));
    }
    let generators = shown.iter().filter_map(|case| match &case.script {
        Script::Batch { input: Input::Printed(command), .. }
        | Script::Refereed { input: Input::Printed(command), .. } => {
            Some(Helper::Command(command.clone()))
        }
        _ => None,
    });
    let helpers = manifest.referee.iter().chain(&assignment.checkers).cloned().chain(generators);
    let mut tree: Tree = helpers.flat_map(|helper| assignment.files_of(&helper)).collect();
    let is_safe = |path: &str| {
        let (top, (stem, extension)) =
            (path.split('/').next().unwrap_or(path), split_extension(path));
        let owner =
            path.split_once(".files/").or(path.split_once(".written/")).map(|(owner, _)| owner);
        let case = owner
            .or(["in", "out", "ans", "transcript", "toml"].contains(&extension).then_some(stem));
        match assignment.package {
            Some(_) => {
                path.starts_with("data/sample/")
                    || ["data/testdata.yaml", "data/test_group.yaml"].contains(&path)
                    || ["problem.yaml", "statement", "problem_statement", "attachments"]
                        .contains(&top)
            }
            None => {
                top == GIVEN
                    || ["handout", "statement", "readme"]
                        .iter()
                        .any(|name| top.to_lowercase().starts_with(name))
                    || shown.iter().any(|shown| Some(&*shown.name) == case)
            }
        }
    };
    tree.extend(
        assignment
            .tree
            .iter()
            .filter(|(path, _)| is_safe(path))
            .map(|(path, blob)| (path.clone(), blob.clone())),
    );
    if let Some(source) = assignment.tree.get(manifest::FILE) {
        tree.insert(
            manifest::FILE.to_owned(),
            Blob::of(public_manifest(assignment, &source.text()?)?),
        );
    }
    Ok(tree)
}

fn public_manifest(assignment: &Assignment, source: &str) -> Result<String> {
    let mut table: toml::Table = source.parse().doing("read the manifest")?;
    table.remove("reference");
    table.insert("name".to_owned(), assignment.name.clone().into());
    let hidden: Vec<_> = assignment.groups.iter().filter(|group| group.settings.hidden).collect();
    if !hidden.is_empty() {
        // The answers to try would give the hidden cases away, and the pass mark counts their points.
        table.remove("generate");
        table.remove("pass_mark");
    }
    if let Some(toml::Value::Table(groups)) = table.get_mut("groups") {
        groups.retain(|name, _| !hidden.iter().any(|group| group.name == name));
    }
    toml::to_string(&table).doing("write the manifest")
}
