//! Lays out the files of the program that was found, as its language needs them.

use std::io::Read;

use super::copies::earlier_copies;
use super::names::{has_name, undecorated};
use crate::error::{Doing, Result};
use crate::files::{self, Blob, ReadBlob, Tree, file_name, split_extension};
use crate::language::{EXECUTABLE, Header, Languages, Sources, support};
use crate::limits::MEGABYTE;
use crate::text::decode::{self, Saved};

/// The program among a submission's files.
#[derive(Clone, Debug)]
pub struct Found {
    /// The program's folder, with its sources in UTF-8.
    pub files: Tree,
    /// Its main file in `files`.
    pub main: String,
    /// That file as it was handed in.
    pub path: String,
    /// The whole project, where the program's folder is a part of one.
    pub project: Option<Sources>,
    pub language: Option<String>,
    pub why: &'static str,
}

impl Found {
    /// The program's own folder and main file.
    pub fn own(&self) -> Sources {
        Sources { files: self.files.clone(), main: self.main.clone() }
    }
}

/// As much of a file as is searched. A main function or an import further on is no exercise's.
pub(super) fn start_of(blob: &Blob) -> Result<String> {
    let mut bytes = Vec::new();
    blob.open()?.take(MEGABYTE).read_to_end(&mut bytes).doing("read a file")?;
    Ok(decode::clean(&bytes))
}

/// The program whose main file is `path`.
pub(super) fn prepare(
    tree: &Tree,
    path: &str,
    languages: &Languages,
    why: &'static str,
) -> Result<Found> {
    let language = languages
        .of_file(&undecorated(path))
        .or_else(|| Some(languages.of_header(&Header::of(&tree[path])?)));
    let mut present = tree.clone();
    // An interpreter reads only what the program imports, and a build may take in every source.
    if language.and_then(|name| languages.get(name)).is_some_and(|row| row.build.is_some()) {
        let earlier = earlier_copies(tree);
        let is_earlier = |name: &str| earlier.contains(name) && languages.is_source(name);
        present.retain(|name, _| {
            name == path || !is_earlier(name) && !support(language).is_leftover(name)
        });
    }
    let tree = &present;
    let tidied = |mut sources: Sources| -> Result<Sources> {
        let main = &sources.main;
        // A compiler tells a file's language by its ending.
        let ending_is_changed =
            languages.of_file(main).is_none() || main.ends_with(char::is_uppercase);
        if language != Some(EXECUTABLE) && ending_is_changed {
            sources.rename_main(&plain_path(main));
        }
        convert(&mut sources.files, languages)?;
        restore_names(&mut sources, languages)?;
        Ok(sources)
    };
    let Sources { files, main } = tidied(support(language).arrange(tree, path))?;
    let project = support(language).project_folder(tree, path).map(|folder| {
        let main = path[folder.len()..].trim_start_matches('/').to_owned();
        tidied(Sources { files: files::subtree(tree, folder), main })
    });
    Ok(Found {
        files,
        main,
        path: path.to_owned(),
        project: project.transpose()?,
        language: language.map(str::to_owned),
        why,
    })
}

/// All of `tree`, as it is. One of its files stands for it in reports.
pub(super) fn whole(tree: &Tree, wanted: Option<&str>, languages: &Languages) -> Found {
    let unlikeliness = |path: &&String| {
        (!wanted.is_some_and(|wanted| has_name(path, wanted)), languages.of_file(path).is_none())
    };
    let main = tree.keys().min_by_key(unlikeliness).cloned().unwrap_or_default();
    Found {
        files: tree.clone(),
        path: main.clone(),
        project: None,
        language: Some(languages.of_file(&main).unwrap_or(EXECUTABLE).to_owned()),
        main,
        why: "the tests take all the files",
    }
}

/// A name that is nothing but additions stays as it is.
fn plain_path(path: &str) -> String {
    let name = undecorated(path);
    if name.is_empty() || name.starts_with('.') {
        return path.to_owned();
    }
    files::join(files::parent(path), &name)
}

/// How an editor saved a source is no part of the exercise.
fn convert(files: &mut Tree, languages: &Languages) -> Result<()> {
    for (name, blob) in files {
        let plain = undecorated(name);
        if !languages.is_source(&plain) {
            continue;
        }
        let bytes = blob.bytes()?;
        let text = Saved::detect(&bytes).decode(&bytes);
        *blob = if text.as_bytes() == bytes {
            Blob::of(bytes)
        } else {
            Blob::of(support(languages.of_file(&plain)).converted(text.to_string()))
        };
    }
    Ok(())
}

/// A module that was renamed on its way here is still imported by its own name.
fn restore_names(sources: &mut Sources, languages: &Languages) -> Result<()> {
    let text = start_of(&sources.files[&sources.main])?;
    for (name, blob) in sources.files.clone() {
        let plain = plain_path(&name);
        if name == sources.main || plain == name {
            continue;
        }
        let is_needed_by_build = languages.is_source(&plain) && languages.of_file(&plain).is_none();
        if is_needed_by_build || text.contains(split_extension(file_name(&plain)).0) {
            sources.add(&plain, blob);
        }
    }
    Ok(())
}
