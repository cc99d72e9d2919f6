//! Writes the reference's results under calls: those of the author's files, and those that
//! `generate.calls` describes.

use indexmap::IndexSet;

use crate::assignment::Kind;
use crate::assignment::calls::{Call, CallsFile, Last, Notation};
use crate::assignment::generate::Generate;
use crate::author::answers;
use crate::author::case_files::GeneratedFiles;
use crate::author::evidence::ReferenceSource;
use crate::author::folder::own_folder;
use crate::error::{Error, Result};
use crate::files::{self, ReadBlob, Tree};
use crate::language::calls::{CallSupport, last_arguments, last_list};
use crate::pipeline::Grader;
use crate::text::{count, pattern};

/// How many calls that leave their arguments as they were are kept, of those that could change them.
const MOST_UNCHANGED: usize = 6;

/// Fills in the results that the author's files lack. `None` if there is no such file.
pub fn fill_in(grader: &Grader) -> Result<Option<String>> {
    let assignment = &*grader.assignment;
    let generated = GeneratedFiles::marked_in(assignment)?.tree();
    let mut own = Vec::new();
    for case in &assignment.cases {
        if let Kind::Calls(calls) = &case.kind
            && calls.judged.start == 0
            && !generated.contains_key(&format!("{}.calls", calls.file.name))
        {
            own.push((&*calls.file, &case.files.given));
        }
    }
    if own.is_empty() {
        return Ok(None);
    }
    let mut account = String::new();
    let mut written = 0;
    for ((file, _), source) in own.iter().zip(Grader::fill_in_calls(&grader.builder, &own)?) {
        if !source.lines().eq(file.source.lines()) {
            let path = format!("{}.calls", file.name);
            files::replace(&own_folder(assignment)?.join(&path), source)?;
            account += &format!("Filled in {path}\n");
            written += 1;
        }
    }
    let files = count(own.len(), "file");
    Ok(Some(format!("{account}Calls answered by the reference in {files}: {written} changed.\n")))
}

/// The numbers in the reference's source, and their negatives: a minus sign may stand apart.
fn numbers_of_reference(grader: &Grader) -> Result<Vec<i64>> {
    let mut numbers = IndexSet::new();
    for blob in
        ReferenceSource::of(&grader.builder).iter().flat_map(|source| source.found.files.values())
    {
        numbers.extend(answers::numbers_in(&blob.text()?).flat_map(|number| [number, -number]));
    }
    Ok(numbers.into_iter().collect())
}

/// Adds a file for each pattern, in which each call is a case, and says how many they are.
pub fn add(
    grader: &Grader,
    settings: &Generate,
    files: &mut GeneratedFiles,
) -> Result<Vec<String>> {
    if settings.calls.is_empty() {
        return Ok(Vec::new());
    }
    let thresholds = numbers_of_reference(grader)?;
    let mut names = IndexSet::new();
    let mut account = Vec::new();
    for pattern in &settings.calls {
        let mistake = |what: String| {
            Error::Author(format!("assignment.toml: in the call `{}`, {what}", pattern.call))
        };
        let mut calls = answers::calls(pattern, &thresholds).map_err(mistake)?;
        calls.truncate((settings.most_cases() / settings.calls.len()).max(1));
        let function = pattern!(r"(\w+)\s*[(.]").captures(&pattern.call);
        let function = function.as_ref().map_or("call", |found| &found[1]);
        let mut name = format!("{}/{function}-generated", pattern.group);
        while !names.insert(name.clone()) {
            name.push('+');
        }
        let calls = Vec::from_iter(calls.iter().map(|call| with_lengths(call)));
        let mut file = answered(grader, &name, &calls, mistake)?;
        if !file.calls.iter().any(|call| shows_a_result(call, file.notation)) {
            let support = grader.assignment.calls_language().1;
            let looks = calls.iter().map(|call| looking_at_arguments(call, support));
            if let Some(looks) = looks.collect::<Option<Vec<_>>>() {
                let answer = |calls: &[String]| answered(grader, &name, calls, mistake);
                file = answer(&mostly_changing(&looks, answer)?)?;
            } else if file.calls.iter().all(|call| call.expected.last != Last::Error) {
                let advice =
                    "End it with an expression that shows what it did, as in `x = ...; f(x); x`";
                return Err(mistake(format!("the reference returns and prints nothing. {advice}")));
            }
        }
        files.add_commented(format!("{name}.calls"), &file.source);
        files.add_commented(format!("{name}.toml"), "each_call = true\n");
        account.push(format!("{name}.calls has {}.", count(file.calls.len(), "call")));
    }
    Ok(account)
}

/// A file of `calls`, with the reference's results.
fn answered(
    grader: &Grader,
    name: &str,
    calls: &[String],
    mistake: impl Fn(String) -> Error,
) -> Result<CallsFile> {
    let parse = |source: &str| {
        grader.assignment.parse_calls(name, source).map_err(|found| mistake(found[0].1.clone()))
    };
    let asked = parse(&String::from_iter(calls.iter().map(|call| format!(">>> {call}\n"))))?;
    parse(&Grader::fill_in_calls(&grader.builder, &[(&asked, &Tree::new())])?.concat())
}

/// Whether a call returns or prints something. An error that it raises does not show its work.
fn shows_a_result(call: &Call, notation: &dyn Notation) -> bool {
    let expected = &call.expected;
    let has_nothing = ["", notation.nothing()].contains(&expected.text.trim());
    call.outline.asserts || !has_nothing && expected.last != Last::Error
}

/// `call` with the length of the list before it in the place of each `{#}`.
fn with_lengths(call: &str) -> String {
    let mut text = String::new();
    for (number, piece) in call.split("{#}").enumerate() {
        if number > 0 {
            text += &last_list(&text).len().to_string();
        }
        text += piece;
    }
    text
}

/// Calls that give each argument which a function could change in place.
struct Look {
    /// The function is not called.
    before: Vec<String>,
    /// The first of them calls it.
    after: Vec<String>,
}

/// The calls of those `looks` in which the reference changes something, and of a few others. A
/// function that does nothing would pass all the others.
fn mostly_changing(
    looks: &[Look],
    answer: impl Fn(&[String]) -> Result<CallsFile>,
) -> Result<Vec<String>> {
    let both = looks.iter().flat_map(|look| look.before.iter().chain(&look.after)).cloned();
    let file = answer(&Vec::from_iter(both))?;
    let mut results = file.calls.iter().map(|call| &call.expected.text);
    let mut calls = Vec::new();
    let mut unchanged = 0;
    for look in looks {
        let before = Vec::from_iter(results.by_ref().take(look.before.len()));
        let changes = before != Vec::from_iter(results.by_ref().take(look.after.len()));
        unchanged += usize::from(!changes);
        if changes || unchanged <= MOST_UNCHANGED {
            calls.extend_from_slice(&look.after);
        }
    }
    Ok(calls)
}

fn looking_at_arguments(call: &str, support: &dyn CallSupport) -> Option<Look> {
    let (start, arguments) = last_arguments(call.trim_end().trim_end_matches(';'))?;
    let mut statements = Vec::new();
    let mut names = Vec::new();
    let mut passed = Vec::new();
    for (number, argument) in (1..).zip(arguments) {
        let name = format!("argument{number}");
        let naming = support.naming(argument, &name);
        passed.push(if naming.is_some() { name.clone() } else { argument.to_owned() });
        names.extend(naming.is_some().then_some(name));
        statements.extend(naming);
    }
    let (first, others) = names.split_first()?;
    let calls_after =
        |statements: &[String]| [&[format!("{}; {first}", statements.join("; "))], others].concat();
    let before = calls_after(&statements);
    statements.push(support.for_effect(&format!("{start}{})", passed.join(", "))));
    Some(Look { before, after: calls_after(&statements) })
}
