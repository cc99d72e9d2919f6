//! Finds the program among what was handed in. Where a person would have to guess, so would we.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::copies::earlier_copies;
use super::names::{has_name, is_in_folder, stem, undecorated};
use super::prepare::{Found, prepare, start_of, whole};
use crate::assignment::{Assignment, Kind, TestSource};
use crate::error::{Error, Result};
use crate::files::{self, Blob, Fingerprint, ReadBlob, Tree};
use crate::language::{Header, Languages};
use crate::text::shorten;

/// Which files can be the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Accept {
    /// Those that the grader can start by itself.
    KnownLanguages,
    /// Those of them too that have no main function, since the cases only call them.
    Modules,
    /// All of them together, since the cases are commands that take a whole repository.
    Repository,
    /// Any, since the user gives the command.
    AnyFile,
}

impl Accept {
    /// The files that can be a solution to `assignment`.
    pub fn by(assignment: &Assignment) -> Self {
        match assignment.cases.first().map(|case| &case.kind) {
            Some(Kind::Test(test)) if matches!(test.list.source, TestSource::Workflow(_)) => {
                Self::Repository
            }
            _ if assignment.runs_programs() => Self::KnownLanguages,
            _ => Self::Modules,
        }
    }

    /// The files that can be a solution to `assignment` that `command` starts, unless that is empty.
    pub fn with_command(assignment: &Assignment, command: &[String]) -> Self {
        if command.is_empty() { Self::by(assignment) } else { Self::AnyFile }
    }
}

/// The program in `tree` that solves `assignment`.
pub fn find_solution(tree: &Tree, assignment: &Assignment) -> Result<Found> {
    find(tree, assignment.file.as_deref(), &assignment.languages, Accept::by(assignment))
}

type Test<'a> = &'a dyn Fn(&str) -> bool;

/// The program in `tree`. `wanted` is the name that the assignment asks for.
pub fn find(
    tree: &Tree,
    wanted: Option<&str>,
    languages: &Languages,
    accept: Accept,
) -> Result<Found> {
    if tree.is_empty() {
        return Err(Error::Missing("no files were handed in".to_owned()));
    }
    if accept == Accept::Repository {
        return Ok(whole(tree, wanted, languages));
    }
    let earlier = earlier_copies(tree);
    let mut texts = BTreeMap::new();
    for path in candidates(tree, wanted, languages, accept) {
        if !earlier.contains(path) {
            texts.insert(path, start_of(&tree[path])?);
        }
    }
    if texts.is_empty() {
        return Err(no_program(tree, wanted, languages));
    }
    let folder = files::parent(wanted.unwrap_or_default());
    if !folder.is_empty() && texts.keys().any(|path| is_in_folder(path, folder)) {
        texts.retain(|path, _| is_in_folder(path, folder));
    } else if let Some(wanted) = wanted
        && !folder.is_empty()
        && texts.keys().all(|path| is_beside(path, folder))
    {
        let others = listing(texts.keys().copied());
        return Err(Error::review("misnamed", format!("there is no {wanted}, only {others}")));
    }
    let imported = LazyCell::new(|| {
        let mut names = BTreeSet::new();
        for (path, text) in &texts {
            let own = stem(path);
            names.extend(imports(text).filter(|name| *name != own));
        }
        names
    });
    let language_of = |path: &str| languages.of_file(&undecorated(path));
    let has_main = |path: &str| languages.has_main(language_of(path)?, &texts[path]);
    let is_library = |path: &str| texts[path].trim().is_empty() || imported.contains(&stem(path));
    let starts = |path: &str| has_main(path).unwrap_or_else(|| !is_library(path));
    let named = |path: &str| {
        let may_start = accept == Accept::Modules || has_main(path) != Some(false);
        wanted.is_some_and(|wanted| has_name(path, wanted)) && may_start
    };
    let tests: [(Test, &'static str); 5] = [
        (
            &|path| named(path) && language_of(path) == wanted.and_then(language_of),
            "it has the name that the assignment asks for",
        ),
        (&named, "it has the assignment's name, in another language"),
        (&|_| texts.len() == 1, "it is the only program"),
        (&|path| stem(path) == "main" && starts(path), "it is named main"),
        (&starts, "it is the only file that starts a program"),
    ];
    for (test, why) in tests {
        let passing: Vec<&str> = texts.keys().copied().filter(|path| test(path)).collect();
        if let Some(path) = passing.iter().min_by_key(|path| path.len()) {
            if !are_copies(tree, &passing)? {
                return Err(ambiguous(passing.into_iter()));
            }
            return prepare(tree, path, languages, why);
        }
    }
    Err(ambiguous(texts.keys().copied()))
}

/// Whether `path` is in a folder that is numbered like `folder`, as ex1 is like ex2.
fn is_beside(path: &str, folder: &str) -> bool {
    let unnumbered = |name: &str| crate::text::template(&files::file_name(name).to_lowercase());
    files::parent(path).split('/').any(|own| unnumbered(own) == unnumbered(folder))
}

/// The error for a student who handed in other exercises, and not the file `wanted`.
pub fn not_handed_in(wanted: &str) -> Error {
    Error::Missing(format!("{wanted} was not handed in"))
}

/// Whether `path` is a source that a program can start from, however it was renamed.
pub fn is_program(path: &str, languages: &Languages) -> bool {
    languages.of_file(&undecorated(path)).is_some()
}

/// Each program in `tree`, as it would be if it were the one that is meant.
pub fn every_program<'a>(
    tree: &'a Tree,
    languages: &'a Languages,
) -> impl Iterator<Item = Result<Found>> + 'a {
    let programs = tree.keys().filter(|path| is_program(path, languages));
    programs.map(|path| prepare(tree, path, languages, "it may be the program"))
}

/// A test of whether `source` uses another file: imports it, or names the class that it holds.
pub fn uses(source: &Blob) -> Result<impl Fn(&str) -> bool + use<>> {
    let text = start_of(source)?;
    let classes = words(&text).filter(|word| word.starts_with(char::is_uppercase));
    let classes: BTreeSet<String> = classes.map(str::to_owned).collect();
    let imported: BTreeSet<String> = imports(&text).collect();
    Ok(move |path: &str| {
        imported.contains(&stem(path))
            || classes.contains(files::split_extension(&undecorated(path)).0)
    })
}

fn candidates<'a>(
    tree: &'a Tree,
    wanted: Option<&str>,
    languages: &Languages,
    accept: Accept,
) -> Vec<&'a str> {
    let is_asked_for = |path: &str| {
        let is_it = |wanted| undecorated(path).eq_ignore_ascii_case(&undecorated(wanted));
        accept == Accept::AnyFile && wanted.is_some_and(is_it)
    };
    let paths = || tree.keys().map(String::as_str);
    let by_name: Vec<&str> =
        paths().filter(|path| is_program(path, languages) || is_asked_for(path)).collect();
    if !by_name.is_empty() {
        return by_name;
    }
    let is_only_file = accept == Accept::AnyFile && tree.len() == 1;
    paths().filter(|path| is_only_file || Header::of(&tree[*path]).is_some()).collect()
}

fn are_copies(tree: &Tree, paths: &[&str]) -> Result<bool> {
    if paths.len() == 1 {
        return Ok(true);
    }
    let mut distinct = BTreeSet::new();
    for path in paths {
        distinct.insert(Fingerprint::default().add(tree[*path].text()?).hex());
    }
    Ok(distinct.len() == 1)
}

fn no_program(tree: &Tree, wanted: Option<&str>, languages: &Languages) -> Error {
    let example = match wanted {
        Some(wanted) => format!("such as {wanted}"),
        None => format!("in a language that the grader knows ({})", languages.endings()),
    };
    let files = listing(tree.keys().map(String::as_str));
    Error::review(
        "no-program",
        format!(
            "there is no program among the files ({files}). A source file is needed, {example}"
        ),
    )
}

/// The paths in a line, for a message.
pub fn listing<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    shorten(&paths.collect::<Vec<_>>().join(", "), 300)
}

fn ambiguous<'a>(paths: impl Iterator<Item = &'a str>) -> Error {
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
    let imports =
        |line: &&str| ["import", "require", "#include"].iter().any(|word| line.contains(word));
    text.lines().filter(imports).flat_map(words).map(str::to_lowercase)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Blob;

    fn chosen(files: &[(&str, &str)]) -> Result<String, &'static str> {
        let tree = files.iter().map(|(path, text)| (path.to_string(), Blob::of(*text))).collect();
        find(&tree, Some("game.py"), &Languages::built_in(), Accept::KnownLanguages)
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
    fn a_folder_in_the_wanted_name_is_heeded() {
        let chosen = |paths: &[&str]| {
            let tree = paths.iter().map(|path| (path.to_string(), Blob::of(*path))).collect();
            let found =
                find(&tree, Some("ex2/main.py"), &Languages::built_in(), Accept::KnownLanguages);
            found.map_or_else(|error| error.kind().to_owned(), |found| found.path)
        };
        assert_eq!(chosen(&["w/ex1/main.py", "w/Ex2/main.py"]), "w/Ex2/main.py");
        assert_eq!(chosen(&["ex1/main.py", "ex2.zip/mine.py"]), "ex2.zip/mine.py");
        assert_eq!(chosen(&["main.py"]), "main.py");
        assert_eq!(chosen(&["ex1/main.py"]), "misnamed");
    }

    #[test]
    fn never_guesses() {
        assert_eq!(chosen(&[("game.py", "1"), ("game (1).py", "2")]), Err("ambiguous"));
        assert_eq!(chosen(&[("a.py", "1"), ("b.py", "2")]), Err("ambiguous"));
        assert_eq!(chosen(&[("game.pdf", "%PDF")]), Err("no-program"));
        assert_eq!(chosen(&[]), Err("missing"));
    }
}
