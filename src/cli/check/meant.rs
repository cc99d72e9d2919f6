//! Guesses the command that a beginner meant. It only advises: nothing is run on a guess.

use std::path::{Path, PathBuf};

use crate::assignment::{Assignment, bundled_names};
use crate::cli::MESSAGES;
use crate::error::Error;
use crate::text::catalogue::{Lang, say};
use crate::text::shell_word;

const NOTEBOOK: &str = "ipynb";
/// How alike two names must be, from 0 to 1, for one to be a slip for the other.
const ALIKE: f64 = 0.8;

fn likeness(one: &Path, other: &Path) -> f64 {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    strsim::jaro_winkler(&stem(one), &stem(other))
}

fn is_notebook(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(NOTEBOOK))
}

fn is_assignment(word: &str) -> bool {
    bundled_names().any(|name| name == word) || Path::new(word).is_dir()
}

fn looks_like_a_file(path: &Path) -> bool {
    path.is_file() || path.extension().is_some()
}

fn word(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}

/// For `words` that stand where `grader VERB` should have an assignment and a file, and are a file
/// alone, or the two in the wrong order.
pub fn command(verb: &str, words: &[&str], lang: Lang) -> Option<String> {
    let assignment = words.iter().find(|word| is_assignment(word));
    let file = words
        .iter()
        .filter(|word| !is_assignment(word))
        .map(Path::new)
        .find(|path| looks_like_a_file(path));
    let assignment = match (assignment, file) {
        (Some(named), _) => shell_word(named),
        (None, None) => return None,
        (None, Some(file)) => bundled_names()
            .find(|name| likeness(Path::new(name), file) > ALIKE)
            .map_or_else(|| say!(lang, "an-assignment"), str::to_owned),
    };
    let file = file.map(|file| format!(" {}", word(file))).unwrap_or_default();
    Some(say!(lang, "meant", command = format!("grader {verb} {assignment}{file}")))
}

/// Adds the command that was meant to the error of `words` whose first is no assignment.
pub fn assignment_first(error: Error, verb: &str, words: &[Option<&str>], lang: Lang) -> Error {
    let words: Vec<&str> = words.iter().flatten().copied().collect();
    let starts_with_a_file = !is_assignment(words[0]) && looks_like_a_file(Path::new(words[0]));
    match (error, command(verb, &words, lang)) {
        (Error::Usage(_), Some(advice)) if starts_with_a_file => {
            Error::Usage(format!("{}\n{advice}", say!(lang, "assignment-first", word = words[0])))
        }
        (error, _) => error,
    }
}

/// For a file that is not there, or is no program. `invocation` is the command up to the file.
pub fn file(invocation: &str, named: &Path, assignment: &Assignment, lang: Lang) -> Option<String> {
    let meant = if named.exists() { named.to_owned() } else { neighbour(named, assignment)? };
    if is_notebook(&meant) {
        let ending = assignment.file.as_deref().and_then(|file| Path::new(file).extension());
        let script = ending.map(|ending| format!(" {}", word(&meant.with_extension(ending))));
        let command = format!("{invocation}{}", script.unwrap_or_default());
        return Some(say!(lang, "notebook", notebook = word(&meant), command = command));
    }
    let command = format!("{invocation} {}", word(&meant));
    (meant != named).then(|| say!(lang, "meant", command = command))
}

/// The program in the folder of `missing` whose name is most like it, or the only one there.
fn neighbour(missing: &Path, assignment: &Assignment) -> Option<PathBuf> {
    let folder = missing.parent()?;
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut programs = Vec::new();
    for entry in listed.read_dir().ok()?.flatten() {
        let path = folder.join(entry.file_name());
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_source = assignment.languages.of_file(name.trim_end_matches(".txt")).is_some();
        if (is_source || is_notebook(&path)) && path.is_file() && !name.starts_with('.') {
            programs.push(path);
        }
    }
    // Of two with one name, the last is taken: a source file before its notebook.
    programs.sort_by_key(|path| (!is_notebook(path), path.clone()));
    let best =
        programs.iter().max_by(|a, b| likeness(a, missing).total_cmp(&likeness(b, missing)))?;
    (programs.len() == 1 || likeness(best, missing) > ALIKE).then(|| best.clone())
}
