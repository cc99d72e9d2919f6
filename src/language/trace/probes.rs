//! Rewrites a source of C or Java so that it tells what it decides and sets. Every line keeps its
//! number. What this cannot follow, it leaves as it is.

use std::ops::Range;

use indexmap::IndexSet;

use super::code::{
    Effect, Variables, between_commas, drops_its_result, find_outside, masked, names_in,
    reads_input,
};
use super::{Dialect, Doubt};
use crate::files::{Blob, ReadBlob, split_extension};
use crate::run::{Launch, Place};
use crate::text::pattern;

/// A larger source is not a beginner's, and is left as it is.
const LONGEST_SOURCE: usize = 100_000;
const DEEPEST: usize = 100;

impl Dialect {
    /// Puts probes into the sources that `build` compiles.
    pub fn add_probes(&self, build: &mut Launch) {
        let Place::Fresh(files) = &mut build.place else { return };
        for (file, blob) in files.iter_mut() {
            if split_extension(file).1 == self.language
                && let Some(probed) = blob.text().ok().and_then(|text| self.probed(file, &text))
            {
                *blob = Blob::of(probed);
            }
        }
        if let Some((path, source)) = self.library {
            files.insert(path.to_owned(), Blob::Bundled(source.as_bytes()));
            build.command.push(path.to_owned());
        }
    }

    fn probed(&self, file: &str, source: &str) -> Option<String> {
        let code = &masked(Some(source).filter(|source| source.len() <= LONGEST_SOURCE)?);
        let mut probes = Probes {
            dialect: self,
            file,
            source,
            code,
            line_ends: code.match_indices('\n').map(|(at, _)| at).collect(),
            variables: Variables::of(code),
            function: "",
            depth: 0,
            insertions: Vec::new(),
        };
        probes.functions()?;
        let mut probed = String::new();
        let mut copied = 0;
        for (at, text) in probes.insertions {
            probed += source.get(copied..at)?;
            probed += &text;
            copied = at;
        }
        Some(probed + &source[copied..])
    }
}

/// One pass over one file.
struct Probes<'a> {
    dialect: &'a Dialect,
    file: &'a str,
    source: &'a str,
    /// The source, masked.
    code: &'a str,
    line_ends: Vec<usize>,
    variables: Variables<'a>,
    /// The name of the function that the pass is in.
    function: &'a str,
    depth: usize,
    /// Texts to put before these bytes, in order.
    insertions: Vec<(usize, String)>,
}

/// The fields of a record as a literal that both languages read.
fn literal(fields: &[&str]) -> String {
    let text = fields.join("\x1f").replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"\\036{}\\035\"", text.replace('\n', "\\n").replace('\x1f', "\\037"))
}

impl<'a> Probes<'a> {
    fn line(&self, at: usize) -> usize {
        self.line_ends.partition_point(|&end| end < at) + 1
    }

    fn place(&self, at: usize) -> String {
        format!("{}:{}", self.file, self.line(at))
    }

    /// The first and the last line of a stretch, as a record has them.
    fn extent(&self, bytes: &Range<usize>) -> String {
        if bytes.is_empty() {
            return "0 0".to_owned();
        }
        format!("{} {}", self.line(bytes.start), self.line(bytes.end - 1))
    }

    fn after_space(&self, at: usize) -> usize {
        self.code.len() - self.code[at..].trim_start().len()
    }

    fn word(&self, at: usize) -> &'a str {
        let rest = &self.code[at..];
        &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())]
    }

    /// What is between the round brackets that come next.
    fn in_brackets(&self, at: usize) -> Option<Range<usize>> {
        let open = Some(self.after_space(at)).filter(|&open| self.code[open..].starts_with('('))?;
        Some(open + 1..find_outside(self.code, open + 1, b")")?)
    }

    /// The call that records `names` in its third or fourth field, with the values that `is_shown`.
    fn note(
        &self,
        fields: &[&str],
        names: &IndexSet<String>,
        is_shown: impl Fn(&str) -> bool,
    ) -> String {
        let mut listed = String::new();
        let mut values = String::new();
        for name in names {
            let is_shown = self.variables.simple.contains(name.as_str()) && is_shown(name);
            listed += &format!("{name}={}\n", if is_shown { "%s" } else { "" });
            if is_shown {
                values += &format!(", {}({name})", self.dialect.show);
            }
        }
        let fields: Vec<String> = fields.iter().map(|field| field.replace('%', "%%")).collect();
        let fields: Vec<&str> =
            fields.iter().map(String::as_str).chain([listed.as_str()]).collect();
        format!("{}({}{values})", self.dialect.note, literal(&fields))
    }

    /// The call that records which variables the statement at `at` is about to read.
    fn note_start(&self, at: usize, reads: &str, is_unset: impl Fn(&str) -> bool) -> String {
        // The variables of a lambda, or one that the code itself assigns, have no value yet.
        let has_own_names = pattern!(r"->|[^=!<>]=[^=]").is_match(reads);
        let is_shown = |name: &str| !has_own_names && !is_unset(name);
        self.note(&["began", &self.place(at), ""], &names_in(reads), is_shown)
    }

    fn note_doubt(&self, at: usize, doubt: Doubt) -> String {
        self.note(&[doubt.name(), &self.place(at), ""], &IndexSet::new(), |_| false)
    }

    fn insert(&mut self, at: usize, text: String) {
        self.insertions.push((at, text));
    }

    /// Probes the body of each function.
    fn functions(&mut self) -> Option<()> {
        let header = pattern!(r"^[^=(]*?\b(\w+)\s*\(([^=]*)\)\s*(?:throws\s[\w\s.,]*)?$");
        let mut start = 0;
        while let Some(end) = self.code[start..].find([';', '{', '}']).map(|end| start + end) {
            let text = &self.code[start..end];
            start = end + 1;
            let is_type = pattern!(r"\b(record|enum|new)\s").is_match(text);
            let opens = self.code[end..].starts_with('{') && !is_type;
            let Some(found) = header.captures(text).filter(|_| opens) else { continue };
            self.function = found.get(1)?.as_str();
            let name = |part: &str| names_in(part).pop();
            let parameters: IndexSet<String> =
                between_commas(&found[2]).into_iter().filter_map(name).collect();
            // A constructor's call of another must come first.
            if !["this", "super"].contains(&self.word(self.after_space(start))) {
                let note = self.note(&["passed", &self.place(end)], &parameters, |_| true);
                self.insert(start, note + ";");
            }
            start = self.statement(end)?;
        }
        Some(())
    }

    /// Probes the statement that comes next, and returns where it ends.
    fn statement(&mut self, at: usize) -> Option<usize> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        let start = self.after_space(at);
        let word = self.word(start);
        let after = start + word.len();
        let end = match word {
            "" if self.code[start..].starts_with('{') => {
                let mut at = self.after_space(start + 1);
                while !self.code[at..].starts_with('}') {
                    at = self.statement(at).map(|end| self.after_space(end))?;
                }
                at + 1
            }
            "if" | "while" => self.decision(start, self.in_brackets(after)?)?,
            "for" => self.for_loop(start, self.in_brackets(after)?)?,
            "do" => self.do_loop(start, after)?,
            "switch" => self.switch(start, self.in_brackets(after)?)?,
            "try" | "catch" | "finally" | "synchronized" => {
                let mut end =
                    self.statement(self.in_brackets(after).map_or(after, |own| own.end + 1))?;
                if ["catch", "finally"].contains(&self.word(self.after_space(end))) {
                    end = self.statement(end)?;
                }
                end
            }
            "case" | "default" => {
                let end = after + pattern!(r":|->").find(&self.code[after..])?.end();
                if self.code[..end].ends_with('>') {
                    self.body(end, String::new())?.end
                } else {
                    end
                }
            }
            _ => self.simple(start)?,
        };
        self.depth -= 1;
        Some(end)
    }

    /// Probes a branch or a loop's body, with `first` before it. Returns its bytes.
    fn body(&mut self, at: usize, first: String) -> Option<Range<usize>> {
        let start = self.after_space(at);
        self.insert(start, format!("{{{first}"));
        let end = self.statement(start)?;
        self.insert(end, "}".to_owned());
        Some(start..end)
    }

    fn simple(&mut self, start: usize) -> Option<usize> {
        let end = find_outside(self.code, start, b";")?;
        let statement = self.code[start..end].trim_end();
        if let Some(value) =
            statement.strip_prefix("return").filter(|_| self.word(start) == "return")
        {
            let result = IndexSet::from([format!("{}()", self.function)]);
            let kind = if reads_input(value) { "typed" } else { "set" };
            let set = self.note(&[kind, &self.place(start)], &result, |_| false);
            self.insert(start, format!("{};{set};", self.note_start(start, value, |_| false)));
            return Some(end + 1);
        }
        let Effect { sets, reads } = Effect::of(statement);
        if reads.is_empty() || pattern!(r"^(this|super)\s*\(").is_match(statement) {
            return Some(end + 1);
        }
        let is_declaration = pattern!(r"^[\w<>\[\], *]+[\s*]\w+\s*[=\[]").is_match(statement);
        let is_unset = |name: &str| is_declaration && sets.contains(name);
        let mut before = self.note_start(start, &reads, is_unset) + ";";
        if drops_its_result(statement) {
            before += &(self.note_doubt(start, Doubt::ResultIgnored) + ";");
        }
        self.insert(start, before);
        if !sets.is_empty() && self.word(start) != "throw" {
            let kind = if reads_input(statement) { "typed" } else { "set" };
            self.insert(end + 1, self.note(&[kind, &self.place(start)], &sets, |_| true) + ";");
        }
        Some(end + 1)
    }

    /// Starts the probe around a condition. Returns the insertion that `close_condition` fills in,
    /// unless the condition is a constant, by which the compiler knows an endless loop.
    fn open_condition(&mut self, start: usize, condition: &Range<usize>) -> Option<usize> {
        let text = self.code[condition.clone()].trim();
        if ["", "true", "1"].contains(&text) {
            return None;
        }
        let mut before = self.note_start(start, text, |_| false);
        let has_no_body = self.code[self.after_space(condition.end + 1)..].starts_with(';')
            && self.word(start) == "if";
        if let Some(doubt) =
            self.variables.doubt_in_condition(text).or(has_no_body.then_some(Doubt::EmptyBody))
        {
            before += &format!(" && {}", self.note_doubt(start, doubt));
        }
        self.insert(condition.start, format!("{before} && {}(!!(", self.dialect.decided));
        self.insert(condition.end, String::new());
        Some(self.insertions.len() - 1)
    }

    /// `branches` are the bytes that run if the condition holds, and if it does not.
    fn close_condition(
        &mut self,
        insertion: Option<usize>,
        statement: Range<usize>,
        condition: Range<usize>,
        branches: [Range<usize>; 2],
    ) {
        let Some(insertion) = insertion else { return };
        let text = self.source[condition].split_whitespace().collect::<Vec<_>>().join(" ");
        let held = if self.word(statement.start) == "if" { "true" } else { "round" };
        let record = |kind, skipped| {
            let extents = format!("{} {}", self.extent(&statement), self.extent(skipped));
            literal(&[kind, &self.place(statement.start), &text, "", &extents])
        };
        let records = [record(held, &branches[1]), record("false", &branches[0])];
        self.insertions[insertion].1 = format!("), {})", records.join(", "));
    }

    /// The note at the start of a loop that has no condition to speak of.
    fn note_round(&self, start: usize, condition: Option<usize>) -> String {
        let round = || self.note(&["round", &self.place(start), ""], &IndexSet::new(), |_| false);
        if condition.is_none() && self.word(start) != "if" { round() + ";" } else { String::new() }
    }

    /// An `if` or a `while`.
    fn decision(&mut self, start: usize, condition: Range<usize>) -> Option<usize> {
        let insertion = self.open_condition(start, &condition);
        let held = self.body(condition.end + 1, self.note_round(start, insertion))?;
        let next = self.after_space(held.end);
        let has_else = self.word(start) == "if" && self.word(next) == "else";
        let other = if has_else { self.body(next + "else".len(), String::new())? } else { 0..0 };
        let end = held.end.max(other.end);
        self.close_condition(insertion, start..end, condition, [held, other]);
        Some(end)
    }

    fn do_loop(&mut self, start: usize, after: usize) -> Option<usize> {
        let body = self.body(after, String::new())?;
        let word = self.after_space(body.end);
        let condition = self.in_brackets(word + self.word(word).len())?;
        let end = find_outside(self.code, condition.end + 1, b";")? + 1;
        let insertion = self.open_condition(word, &condition);
        self.close_condition(insertion, word..end, condition, [start..body.end, 0..0]);
        Some(end)
    }

    fn for_loop(&mut self, start: usize, header: Range<usize>) -> Option<usize> {
        let first = find_outside(self.code, header.start, b";)")?;
        if first == header.end {
            let (variable, items) = self.code[header.clone()].split_once(':')?;
            self.insert(start, self.note_start(start, items, |_| false) + ";");
            let variable = IndexSet::from_iter(names_in(variable).pop());
            let set = self.note(&["set", &self.place(start)], &variable, |_| true);
            return Some(self.body(header.end + 1, set + ";")?.end);
        }
        let condition = first + 1..find_outside(self.code, first + 1, b";")?;
        let insertion = self.open_condition(start, &condition);
        let counters = Effect::of(&self.code[header.start..first]).sets;
        let mut first = self.note_round(start, insertion);
        if !counters.is_empty() {
            first += &(self.note(&["set", &self.place(start)], &counters, |_| true) + ";");
        }
        let body = self.body(header.end + 1, first)?;
        let end = body.end;
        self.close_condition(insertion, start..end, condition, [body, 0..0]);
        Some(end)
    }

    /// A `switch` is one decision, which skips all that it does not run.
    fn switch(&mut self, start: usize, value: Range<usize>) -> Option<usize> {
        let end = find_outside(self.code, self.after_space(value.end + 1) + 1, b"}")? + 1;
        let text = self.source[value.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
        let extents = format!("{0} {0}", self.extent(&(start..end)));
        let chose = literal(&["chose", &self.place(start), &text.replace('%', "%%"), "", &extents]);
        let began = self.note_start(start, &self.code[value.clone()], |_| false);
        self.insert(start, format!("{began};{}({chose});", self.dialect.note));
        self.statement(value.end + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded::seeded(300))]

        #[test]
        fn any_text_keeps_its_lines_or_is_left_as_it_is(
            body in r#"(if|else|for|while|do|switch|case|try|return| |\(|\)|\{|\}|;|:|x|=|"|'|ä|\n|/\*|//|#){0,30}"#
        ) {
            let source = format!("int f(int x) {{{body}}}");
            if let Some(probed) = Dialect::of("c").unwrap().probed("a.c", &source) {
                prop_assert_eq!(probed.lines().count(), source.lines().count());
            }
        }
    }
}
