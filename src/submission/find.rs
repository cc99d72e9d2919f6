//! Finds the program among what was handed in. Where a person would have to guess, so would we.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::java;
use crate::error::{Error, Result};
use crate::files::{self, Blob, Tree, file_name, split_extension};
use crate::language::{EXECUTABLE, Header, Languages};
use crate::text::decode::Saved;
use crate::text::{pattern, shorten};

#[derive(Clone, Debug)]
pub struct Found {
    /// The program's folder, with its sources in UTF-8.
    pub files: Tree,
    /// Its main file in `files`.
    pub main: String,
    /// That file as it was handed in.
    pub path: String,
    pub language: Option<String>,
    pub why: &'static str,
}

type Test<'a> = &'a dyn Fn(&str) -> bool;

/// A name without what browsers, editors and course systems add to it.
fn undecorated(path: &str) -> String {
    let name = file_name(path);
    let name = pattern!(r"(?i)^(.+\.\w+)\.txt$")
        .captures(name)
        .map_or(name.to_owned(), |parts| parts[1].to_owned());
    let (stem, extension) = split_extension(&name);
    let stem = stem.strip_suffix(&format!(".{extension}")).unwrap_or(stem);
    let added = pattern!(
        r"(?i)( ?\(\d+\)|-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| - (copy|kopio)| copy( \d+)?)+$"
    );
    let stem = added.replace(stem, "");
    if extension.is_empty() {
        stem.into_owned()
    } else {
        format!("{stem}.{}", extension.to_lowercase())
    }
}

fn stem(path: &str) -> String {
    split_extension(&undecorated(path)).0.to_lowercase()
}

/// Whether a file has the wanted name, in any language and however it was renamed on its way.
pub fn has_name(path: &str, wanted: &str) -> bool {
    stem(path) == stem(wanted)
}

/// `wanted` is the name that the assignment asks for. With `any_kind`, a file of no known
/// language will do, since the user gives the command.
pub fn find(
    tree: &Tree,
    wanted: Option<&str>,
    languages: &Languages,
    any_kind: bool,
) -> Result<Found> {
    if tree.is_empty() {
        return Err(Error::Missing("no files were handed in".to_owned()));
    }
    let language_of = |path: &str| languages.of_file(&undecorated(path));
    let mut programs: Vec<&String> =
        tree.keys().filter(|path| language_of(path).is_some()).collect();
    if any_kind && let Some(wanted) = wanted.filter(|wanted| language_of(wanted).is_none()) {
        programs.extend(tree.keys().filter(|path| undecorated(path).eq_ignore_ascii_case(wanted)));
    }
    if programs.is_empty() {
        programs.extend(
            tree.iter()
                .filter(|(_, blob)| Header::of(blob).is_some() || any_kind && tree.len() == 1)
                .map(|(path, _)| path),
        );
    }
    let named = |path: &str| wanted.is_some_and(|wanted| has_name(path, wanted));
    let texts: Vec<(&String, String)> =
        programs.iter().map(|&path| Ok((path, tree[path].text()?))).collect::<Result<_>>()?;
    let imported: LazyCell<BTreeSet<String>, _> = LazyCell::new(|| {
        texts
            .iter()
            .flat_map(|(path, text)| imports(text).filter(|name| *name != stem(path)))
            .collect()
    });
    let starts = |path: &str| {
        let main = language_of(path).and_then(|name| languages.get(name)?.main.as_deref());
        let own = texts.iter().find(|(other, _)| *other == path).map_or("", |(_, text)| text);
        match main.and_then(|main| regex_lite::Regex::new(main).ok()) {
            Some(main) => main.is_match(own),
            None => !own.trim().is_empty() && !imported.contains(&stem(path)),
        }
    };
    let has_main_function = |path: &str| {
        language_of(path)
            .is_none_or(|name| languages.get(name).is_some_and(|row| row.main.is_none()))
            || starts(path)
    };
    let tests: [(Test, &'static str); 5] = [
        (
            &|path| {
                named(path)
                    && wanted.is_some_and(|wanted| language_of(path) == language_of(wanted))
                    && has_main_function(path)
            },
            "it has the name that the assignment asks for",
        ),
        (
            &|path| named(path) && has_main_function(path),
            "it has the assignment's name, in another language",
        ),
        (&|_| programs.len() == 1, "it is the only program"),
        (&|path| stem(path) == "main" && starts(path), "it is named main"),
        (&starts, "it is the only file that starts a program"),
    ];
    for (test, why) in tests {
        let passing: Vec<&(&String, String)> =
            texts.iter().filter(|(path, _)| test(path)).collect();
        let distinct: BTreeSet<&String> = passing.iter().map(|(_, text)| text).collect();
        match passing.iter().map(|(path, _)| *path).min_by_key(|path| path.len()) {
            Some(path) if distinct.len() == 1 => return prepare(tree, path, languages, why),
            Some(_) => return Err(ambiguous(passing.iter().map(|(path, _)| *path))),
            None => {}
        }
    }
    if !programs.is_empty() {
        return Err(ambiguous(programs.into_iter()));
    }
    let example = match wanted {
        Some(wanted) => format!("such as {wanted}"),
        None => format!("in a language that the grader knows ({})", languages.endings()),
    };
    Err(Error::review(
        "no-program",
        format!(
            "there is no program among the files ({}). A source file is needed, {example}",
            listing(tree.keys())
        ),
    ))
}

fn listing<'a>(paths: impl Iterator<Item = &'a String>) -> String {
    shorten(&paths.map(String::as_str).collect::<Vec<_>>().join(", "), 300)
}

fn ambiguous<'a>(paths: impl Iterator<Item = &'a String>) -> Error {
    Error::review(
        "ambiguous",
        format!(
            "more than one file could be the program ({}). Name the right one, or remove the others",
            listing(paths)
        ),
    )
}

/// The words of the lines that may import a module.
fn imports(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter(|line| line.contains("import") || line.contains("require"));
    lines
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .map(str::to_lowercase)
}

fn prepare(tree: &Tree, path: &str, languages: &Languages, why: &'static str) -> Result<Found> {
    let language = languages
        .of_file(&undecorated(path))
        .or_else(|| Some(languages.of_header(&Header::of(&tree[path])?)));
    let mut files = files::subtree(tree, files::parent(path));
    let mut main = file_name(path).to_owned();
    if language != Some(EXECUTABLE)
        && (languages.of_file(&main).is_none() || main.ends_with(char::is_uppercase))
    {
        main = undecorated(path);
        files.insert(main.clone(), tree[path].clone());
    }
    let text = tree[path].text()?;
    if language == Some("java") {
        (files, main) = java::arrange(tree, path, &text);
    }
    for (name, blob) in files.clone() {
        // A module that was renamed on its way here is still imported by its own name.
        let plain = files::join(files::parent(&name), &undecorated(&name));
        let is_source = languages.of_file(&plain).is_some()
            || ["h", "hpp"].contains(&split_extension(&plain).1);
        let blob = if is_source { in_utf8(blob)? } else { blob };
        if name != main
            && !files.contains_key(&plain)
            && text.contains(split_extension(file_name(&plain)).0)
        {
            files.insert(plain, blob.clone());
        }
        files.insert(name, blob);
    }
    Ok(Found { files, main, path: path.to_owned(), language: language.map(str::to_owned), why })
}

/// How an editor saved a file is no part of the exercise.
fn in_utf8(blob: Blob) -> Result<Blob> {
    let bytes = blob.bytes()?;
    let text = Saved::detect(&bytes).decode(&bytes);
    if text.as_bytes() == bytes {
        return Ok(Blob::of(bytes));
    }
    // Python would believe a line that names the old encoding.
    Ok(Blob::of(
        pattern!(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")
            .replace(&text, "${1}utf-8")
            .into_owned(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(files: &[(&str, &str)]) -> Result<String, &'static str> {
        let tree = files.iter().map(|(path, text)| (path.to_string(), Blob::of(*text))).collect();
        find(&tree, Some("game.py"), &Languages::built_in(), false)
            .map(|found| found.path)
            .map_err(|error| error.kind())
    }

    #[test]
    fn finds_the_program_under_the_names_that_it_arrives_with() {
        for name in [
            "Game (1).py",
            "game.py.txt",
            "game-2.py",
            "p/src/GAME.PY",
            "game.py.py",
            "game - Copy.py",
        ] {
            assert_eq!(
                chosen(&[(name, "print(1)"), ("other.py", "print(2)")]).as_deref(),
                Ok(name)
            );
        }
        assert_eq!(
            chosen(&[("a.py", "import b"), ("b.py", "x = 1"), ("__init__.py", "")]).as_deref(),
            Ok("a.py")
        );
        assert_eq!(
            chosen(&[("game.c", "int f();"), ("run.c", "int main() {}")]).as_deref(),
            Ok("run.c")
        );
        assert_eq!(chosen(&[("game.py", "x"), ("old/game.py", "x")]).as_deref(), Ok("game.py"));
    }

    #[test]
    fn never_guesses() {
        assert_eq!(chosen(&[("game.py", "1"), ("game (1).py", "2")]), Err("ambiguous"));
        assert_eq!(chosen(&[("a.py", "1"), ("b.py", "2")]), Err("ambiguous"));
        assert_eq!(chosen(&[("game.pdf", "%PDF")]), Err("no-program"));
        assert_eq!(chosen(&[]), Err("missing"));
    }
}
