//! Makes a class of each file of calls, with a method for each statement. A variable is a field
//! between the statements, and a local variable in each.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{self, Blob, ReadBlob, split_extension};
use crate::language::braces::{code, names, outermost};
use crate::language::calls::statement::{Declared, Parts, declared, free_names, is_called, parts};
use crate::language::calls::{CallSupport, Harness, Harnessing, Listing, Objection, Statement};
use crate::language::crash::captured;
use crate::language::java::arrange::is_identifier;
use crate::language::java::{Java, in_host};
use crate::language::recipe::Sources;
use crate::language::support::{Host, Support};
use crate::text::pattern;

const FILE: &str = "GraderCalls.java";
/// The packages that statements need not import.
const PACKAGES: [&str; 6] =
    ["java.io", "java.math", "java.time", "java.util", "java.util.function", "java.util.stream"];

impl Harnessing for Java {
    fn harness(&self, program: &Sources, files: &[Vec<Statement>]) -> Harness {
        let mut sources = used_part(program, files);
        let units =
            Vec::from_iter(sources.files.keys().filter(|name| name.ends_with(".java")).cloned());
        let text = program.files[&program.main].text().unwrap_or_default();
        // Editors make the helper methods beside `main` private, and tasks seldom say otherwise.
        let opened = pattern!(r"(?m)^(\s*)private(\s+static\b)").replace_all(&text, "$1$2");
        sources.files.insert(program.main.clone(), Blob::of(opened.into_owned()));

        let package = files::parent(&program.main);
        let mut listing = Listing::new(FILE);
        if !package.is_empty() {
            listing.add(None, &format!("package {};", package.replace('/', ".")));
        }
        add_imports(&mut listing, &units, files);
        let class = &class_of(&program.main, &text);
        for (number, statements) in files.iter().enumerate() {
            listing.add(None, &format!("class GraderCalls{number} {{"));
            let mut fields = BTreeMap::new();
            for statement in statements {
                listing.add(Some(statement.id), &method(statement, class, &mut fields));
            }
            listing.add(None, "}");
        }
        sources.main = files::join(package, FILE);
        sources.files.insert(sources.main.clone(), Blob::of(listing.text.clone()));

        let settings = self.settings();
        let mut build = settings.build.unwrap_or_default();
        build.insert(1, "-Xdiags:verbose".to_owned());
        Harness { sources, units, build, run: settings.run.unwrap_or_default(), listing }
    }

    fn host(&self) -> Option<Host> {
        let command = |command: &[String], classes: &_| in_host("grader.Driver", command, classes);
        Some(Host { file: "Driver.java", source: include_str!("Driver.java"), command })
    }

    fn objection(&self, error: &str) -> Objection {
        // The harness's own line and the mark under it come second and third.
        let mut lines = error.lines();
        let first = lines.next().unwrap_or_default();
        let details = lines.skip(2).take_while(|line| line.starts_with(' '));
        let words = Vec::from_iter([first].into_iter().chain(details)).join("\n");
        let missing = pattern!(r"symbol: +\w+ (?:<.*>)?([^\s(]+)|^package (\S+) does not exist");
        let syntax =
            pattern!(r"expected$|^illegal |^unclosed |^not a statement|^reached end|^'var' ");
        if let Some(name) = captured(missing, &words) {
            Objection::Missing(name.to_owned())
        } else if first.ends_with("void cannot be converted to Object") {
            Objection::Void
        } else if first.contains("cannot be applied to") || first.starts_with("no suitable") {
            Objection::Arguments(words)
        } else if syntax.is_match(first) {
            Objection::Syntax(words)
        } else {
            Objection::Declaration(words)
        }
    }
}

/// `program` without the sources that neither its main file nor a statement leads to. A scratch
/// class that does not compile then costs nothing.
fn used_part(program: &Sources, files: &[Vec<Statement>]) -> Sources {
    let mut unused = BTreeMap::new();
    for (name, blob) in program.files.iter().filter(|(name, _)| name.ends_with(".java")) {
        let text = blob.text().unwrap_or_default();
        unused.insert(name, (Java.definitions(&text), code(&text)));
    }
    let mut unread = Vec::from_iter(files.iter().flatten().map(|one| code(&one.call.source)));
    unread.extend(unused.remove(&program.main).map(|(_, code)| code));
    let mut defined = BTreeSet::new();
    while let Some(code) = unread.pop() {
        let own = Java.definitions(&code).into_iter().filter(|class| class.is_global);
        defined.extend(own.map(|class| class.name));
        for (_, class) in names(&code).filter(|(_, name)| name.starts_with(char::is_uppercase)) {
            // A class in a file of its own name comes before a copy of it in a scratch file.
            let holders = unused.iter().filter(|(_, (definitions, _))| {
                definitions.iter().any(|one| one.is_global && one.name == class)
            });
            let is_elsewhere = |name: &&&String| split_extension(files::file_name(name)).0 != class;
            let holder = holders.map(|(name, _)| name).min_by_key(is_elsewhere).copied();
            if let Some(holder) = holder.filter(|_| defined.insert(class.to_owned())) {
                unread.extend(unused.remove(holder).map(|(_, code)| code));
            }
        }
    }
    let mut sources = program.clone();
    sources.files.retain(|name, _| !unused.contains_key(name));
    sources
}

/// The class whose static methods are called by their names alone: the file's namesake, or else its first.
fn class_of(path: &str, text: &str) -> String {
    let stem = split_extension(files::file_name(path)).0;
    let classes = Java.definitions(text).into_iter().filter(|class| class.is_global);
    let names = classes.map(|class| class.name).filter(|name| is_identifier(name));
    names.min_by_key(|name| name != stem).unwrap_or("Main".to_owned())
}

fn is_import(part: &str) -> bool {
    part.starts_with("import ")
}

fn add_imports(listing: &mut Listing, units: &[String], files: &[Vec<Statement>]) {
    for package in PACKAGES {
        listing.add(None, &format!("import {package}.*;"));
    }
    // By its whole name, a student's class comes before one of the library's.
    for unit in units.iter().filter(|unit| unit.contains('/')) {
        let class = split_extension(unit).0.replace('/', ".");
        let name = class.rsplit('.').next().unwrap_or_default();
        if files.iter().flatten().any(|one| one.call.outline.uses.iter().any(|used| used == name)) {
            listing.add(None, &format!("import {class};"));
        }
    }
    for statement in files.iter().flatten() {
        for import in
            parts(&statement.call.source).effects.into_iter().filter(|part| is_import(part))
        {
            listing.add(Some(statement.id), &format!("{import};"));
        }
    }
}

/// The type of `expression`, if that makes an object or an array.
pub(super) fn type_of_new(expression: &str) -> Option<String> {
    let outer = outermost(&code(expression));
    let new = pattern!(r"^new\s+([^\s(\[<]+(?:<.*>)?)\s*((?:\[\s*\])*)\s*(?:\(\s*\)|\{\s*\})?$");
    let found = new.captures(&outer)?;
    Some(format!("{}{}", found[1].trim_end_matches("<>"), found[2].replace(' ', "")))
}

/// `part` with `class` before each method that it calls by its name alone.
fn qualified(part: &str, class: &str) -> String {
    let code = code(part);
    let mut text = part.to_owned();
    let called = Vec::from_iter(free_names(&code).filter(|name| is_called(&code, *name)));
    for (at, _) in called.into_iter().rev() {
        let word_before = names(&code[..at])
            .last()
            .filter(|(start, word)| code[start + word.len()..at].trim().is_empty());
        // After another word it is a constructor, or the head of a method in an anonymous class.
        if word_before.is_none_or(|(_, word)| ["return", "assert", "else", "throw"].contains(&word))
        {
            text.insert_str(at, &format!("{class}."));
        }
    }
    text
}

/// The method of `statement`, and the fields of its variables. `fields` has the type and the field
/// of each variable so far.
fn method(
    statement: &Statement,
    class: &str,
    fields: &mut BTreeMap<String, (String, String)>,
) -> String {
    let index = statement.id.1;
    let Parts { effects, expression } = parts(&statement.call.source);
    let mut members = String::new();
    let mut body = String::new();
    // Whatever is thrown, each variable is stored as it then stands.
    let mut ends = Vec::new();
    for name in BTreeSet::from_iter(&statement.call.outline.uses) {
        if let Some((type_name, field)) = fields.get(name) {
            body += &format!("{type_name} {name} = {field}; try {{\n");
            ends.push(format!("}} finally {{ {field} = {name}; }}\n"));
        }
    }
    for part in effects.into_iter().filter(|part| !is_import(part)) {
        let variables = declared(part);
        let is_inferred = |variable: &Declared| variable.type_name == "var";
        if variables.iter().all(|variable| variable.value.is_some()) {
            body += &format!("{};\n", qualified(part, class));
        }
        for variable in &variables {
            let Declared { name, value, .. } = variable;
            let inferred = value.filter(|_| is_inferred(variable)).and_then(type_of_new);
            let type_name = inferred.unwrap_or(variable.type_name.replace("final ", ""));
            let field = format!("{name}${index}");
            members += &format!("static {type_name} {field};\n");
            if variables.iter().any(|variable| variable.value.is_none()) {
                let value = value.map_or(field.clone(), |value| qualified(value, class));
                body += &format!("{type_name} {name} = {value};\n");
            }
            body += "try {\n";
            ends.push(format!("}} finally {{ {field} = {name}; }}\n"));
            fields.insert((*name).to_owned(), (type_name, field));
        }
    }
    let (head, last) = match expression.map(|expression| qualified(expression, class)) {
        None => ("void statement", String::new()),
        Some(void) if statement.is_void => ("void expression", format!("{void};")),
        Some(value) => ("Object expression", format!("return {value};")),
    };
    let ends = String::from_iter(ends.into_iter().rev());
    format!("{members}static {head}${index}() throws Throwable {{\n{body}{last}\n{ends}}}")
}
