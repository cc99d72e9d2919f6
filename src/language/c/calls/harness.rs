//! Puts the statements at the end of the student's own file, so that they see its types, macros and
//! static functions. Each file of calls is a function, which jumps over the statements that are
//! not asked for.

use std::collections::BTreeSet;

use super::CCalls;
use crate::files::{Blob, ReadBlob};
use crate::language::braces::{code, is_in_name};
use crate::language::c::Family;
use crate::language::calls::statement::{Parts, parts};
use crate::language::calls::{CallSupport, Harness, Harnessing, Listing, Objection, Statement};
use crate::language::crash::captured;
use crate::language::recipe::Sources;
use crate::language::support::Support;
use crate::text::pattern;

const FILE: &str = "grader-calls.c";
const DRIVER: &str = "grader-driver.c";
const HEADER: &str = "grader-harness.h";
/// Blocks are left open up to this depth, since the program may have kept a pointer into one.
const DEEPEST: usize = 100;
/// The library's functions that statements may call with no header.
const LIBRARY: &str = "abs calloc ceil fabs floor free malloc memcmp memcpy memset pow printf \
    putchar puts round snprintf sprintf sqrt strcat strchr strcmp strcpy strlen strncmp strncpy strstr";

impl Harnessing for CCalls {
    fn harness(&self, program: &Sources, files: &[Vec<Statement>]) -> Harness {
        let own = program.files[&program.main].text().unwrap_or_default();
        let listing = listing(program, files);
        // Nothing of ours may follow a brace that is left open, or the complaint would be about it.
        let (text, option) = match files {
            [] => (own, "-DGRADER_NO_CALLS"),
            _ => (
                format!("{own}\n\n#line 1 \"{FILE}\"\n{}", listing.text),
                "-fno-diagnostics-show-option",
            ),
        };
        let mut sources = program.clone();
        sources.files.insert(program.main.clone(), Blob::of(text));
        sources.replace(DRIVER, Blob::Bundled(include_bytes!("driver.c")));
        sources.replace(HEADER, Blob::Bundled(include_bytes!("harness.h")));

        let settings = Family::C.settings();
        let mut build = settings.build.unwrap_or_default();
        // The driver includes the prelude, and `-w` would silence the header's errors too.
        build.retain(|word| !["-O2", "-w", "{prelude}"].contains(&word.as_str()));
        // The student's own `abs` is to be called, and an `inline` function must have a body to call.
        let options = ["-fno-builtin", "-fgnu89-inline", "-Dmain=grader_students_main", option];
        build.extend(options.map(str::to_owned));
        let run = settings.run.unwrap_or_default();
        Harness { sources, units: vec![DRIVER.to_owned()], build, run, listing }
    }

    fn objection(&self, error: &str) -> Objection {
        let words = error.lines().next().unwrap_or_default();
        let missing = pattern!(
            r"(?:declaration of function|undeclared (?:function|identifier)|unknown type name|no member named|undefined reference to) [‘'`](\w+)|^[‘'](\w+)[’'] undeclared"
        );
        match captured(missing, words) {
            Some(name) => Objection::Missing(name.to_owned()),
            None if words.contains("argument") || words.contains("parameter") => {
                Objection::Arguments(words.to_owned())
            }
            None => Objection::Declaration(words.to_owned()),
        }
    }
}

fn listing(program: &Sources, files: &[Vec<Statement>]) -> Listing {
    let mut listing = Listing::new(FILE);
    listing.add(None, &format!("#include \"{HEADER}\""));
    let texts =
        program.files.iter().filter(|(name, _)| name.ends_with(".c") || name.ends_with(".h"));
    let definitions =
        texts.flat_map(|(_, blob)| CCalls.definitions(&blob.text().unwrap_or_default()));
    let defined = BTreeSet::from_iter(definitions.map(|definition| definition.name));
    for function in LIBRARY.split_whitespace().filter(|name| !defined.contains(*name)) {
        listing.add(
            None,
            &format!(
                "#undef {function}\n#define {function}(...) __builtin_{function}(__VA_ARGS__)"
            ),
        );
    }
    for statement in files.iter().flatten().filter(|one| one.call.source.starts_with('#')) {
        listing.add(Some(statement.id), &statement.call.source);
    }
    for (number, statements) in files.iter().enumerate() {
        listing.add(None, &format!("static void grader_file_{number}(void) {{"));
        add_statements(&mut listing, statements);
        listing.add(None, "}");
    }
    listing.add(None, "void grader_calls(int grader_file) {");
    for number in 0..files.len() {
        listing.add(None, &format!("if (grader_file == {number}) grader_file_{number}();"));
    }
    listing.add(None, "}");
    listing
}

/// A statement that declares opens a block, so that a name can be declared again. Compilers limit
/// how deep blocks go, so they are closed once no later statement can need them.
fn add_statements(listing: &mut Listing, statements: &[Statement]) {
    let mut open: Vec<&String> = Vec::new();
    let mut blocks = 0;
    for (position, statement) in statements.iter().enumerate() {
        let outline = &statement.call.outline;
        // A later variable may point to an earlier one, so the blocks close all at once or not at all.
        let mut later = statements[position..].iter().flat_map(|later| &later.call.outline.uses);
        if !outline.makes.is_empty()
            && blocks > DEEPEST
            && !later.any(|name| open.contains(&name) && !outline.makes.contains(name))
        {
            listing.add(None, &"}".repeat(std::mem::take(&mut blocks)));
            open.clear();
        }
        for name in &outline.makes {
            listing.add(None, &format!("#undef {name}"));
        }
        if !outline.makes.is_empty() {
            listing.add(None, "{");
            blocks += 1;
            open.extend(&outline.makes);
        }
        listing.add(Some(statement.id), &code_of(statement));
    }
    listing.add(None, &"}".repeat(blocks));
}

fn code_of(statement: &Statement) -> String {
    let index = statement.id.1;
    let source = with_writable_strings(&statement.call.source);
    let Parts { effects, expression } = parts(if source.starts_with('#') { "" } else { &source });
    let effects = String::from_iter(effects.iter().map(|part| format!("{part};\n")));
    let end =
        expression.map_or("grader_ends();".to_owned(), |value| format!("GRADER_GIVE({value})"));
    format!(
        "if (!grader_starts({index})) goto grader_after_{index};\n{effects}{end}\ngrader_after_{index}:;"
    )
}

/// `source` with a copy for each string that is an argument by itself.
fn with_writable_strings(source: &str) -> String {
    let code = code(source);
    let mut text = source.to_owned();
    for found in Vec::from_iter(pattern!(r#"" *""#).find_iter(&code)).into_iter().rev() {
        let (before, after) = (code[..found.start()].trim_end(), code[found.end()..].trim_start());
        let is_whole = before.ends_with(['(', ',']) && after.starts_with([')', ',']);
        if is_whole && is_in_call(before) {
            text.replace_range(
                found.range(),
                &format!("GRADER_WRITABLE({})", &source[found.range()]),
            );
        }
    }
    text
}

/// Whether the innermost bracket that `code` leaves open is that of a call.
fn is_in_call(code: &str) -> bool {
    let mut closed = 0;
    let open = code.rfind(|character| {
        closed += i32::from(")]}".contains(character)) - i32::from("([{".contains(character));
        closed < 0
    });
    open.is_some_and(|at| {
        let function = code[..at].trim_end();
        code[at..].starts_with('(')
            && function.ends_with(is_in_name)
            && !function.ends_with("sizeof")
    })
}
