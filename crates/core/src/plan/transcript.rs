//! The `.transcript` format: a case written as the student would see it.

use serde::Serialize;

use super::directives::{Directive, Exit, Like};
use crate::prelude::*;
use crate::text::pattern;

const INPUT: &str = "<<";
const INPUT_END: &str = ">>";
const ANY_TEXT: &str = "[..]";
const ANY_LINES: &str = "...";
const DIRECTIVE: &str = "[[";
const STOP: &str = "[[stop]]";
const COMMENT: &str = "[[#";
/// How reports show the end of the input.
const END_OF_INPUT: &str = "Ctrl-D";

/// A part of the expected output.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Piece {
    Text(String),
    /// `[..]`
    AnyText,
    /// `...`
    AnyLines,
    Like(Like),
}

/// What the program prints, and the line that it is then given.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Step {
    pub output: Vec<Piece>,
    pub input: Option<String>,
}

/// Every step but the last has an input.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Transcript {
    pub steps: Vec<Step>,
    /// The case ends while the program waits, not when it exits.
    pub stops: bool,
    /// The last input is no line: the input is closed there.
    pub closes: bool,
    /// Texts that standard error must hold, with `[..]` for any text.
    pub stderr: Vec<String>,
    pub exit: Option<Exit>,
}

impl Step {
    /// A step with no wildcards.
    pub fn plain(output: &str, input: Option<&str>) -> Self {
        let mut step = Self { output: Vec::new(), input: input.map(str::to_owned) };
        step.push_text(output);
        step
    }

    fn push_text(&mut self, text: &str) {
        match self.output.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.output.push(Piece::Text(text.to_owned())),
        }
    }

    /// The output for people to read, with the wildcards as they were written.
    pub fn text(&self) -> String {
        self.output.iter().map(Piece::text).collect()
    }

    /// The lines of [`text`](Self::text) that have a value with more than one form.
    pub fn lines_with_likes(&self) -> Vec<String> {
        let text = self.text();
        let mut lines = Vec::new();
        let mut line = 0;
        for piece in &self.output {
            if matches!(piece, Piece::Like(_)) {
                lines.extend(text.lines().nth(line).map(str::to_owned));
            }
            line += piece.text().matches('\n').count();
        }
        lines
    }
}

impl Piece {
    /// How it reads to people.
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::AnyText => ANY_TEXT,
            Self::AnyLines => "...\n",
            Self::Like(like) => &like.example,
        }
    }
}

enum LineTail {
    Break,
    Input(String),
    Stop,
    Close,
    /// The line says something of the whole run, and is no output.
    Stderr(String),
    Exit(Exit),
}

impl Transcript {
    /// A dialogue after which the program ends.
    pub fn new(steps: Vec<Step>) -> Self {
        Self { steps, ..Self::default() }
    }

    /// Reads a transcript's file. On failure, gives every mistake with its line number.
    pub fn from_source(source: &str) -> Result<Self, Vec<(usize, String)>> {
        let mut transcript = Self::default();
        let mut step = Step::default();
        let mut mistakes = Vec::new();
        for (number, line) in (1..).zip(source.lines()) {
            if line.starts_with(COMMENT) || transcript.stops && line.trim().is_empty() {
                continue;
            }
            if transcript.stops {
                mistakes.push((
                    number,
                    format!(
                        "nothing can follow {STOP}: remove this line, or move {STOP} to the end"
                    ),
                ));
                break;
            }
            if line.trim_end() == ANY_LINES {
                step.output.push(Piece::AnyLines);
                continue;
            }
            let taken =
                parse_line(line, &mut step).and_then(|end| transcript.end_line(end, &mut step));
            mistakes.extend(taken.err().map(|mistake| (number, mistake)));
        }
        transcript.steps.push(step);
        if mistakes.is_empty() { Ok(transcript) } else { Err(mistakes) }
    }

    fn end_line(&mut self, end: LineTail, step: &mut Step) -> Result<(), String> {
        match end {
            LineTail::Input(_) | LineTail::Close | LineTail::Stop if self.closes => {
                return Err("after [[eof]] the program cannot wait for input again".to_owned());
            }
            LineTail::Stop if self.exit.is_some() || !self.stderr.is_empty() => {
                return Err(format!(
                    "the exit code and standard error are known only when the program ends. Remove {STOP}"
                ));
            }
            LineTail::Exit(_) if self.exit.is_some() => {
                return Err("an earlier line gives the exit code. Keep one".to_owned());
            }
            LineTail::Break => step.push_text("\n"),
            LineTail::Stop => self.stops = true,
            LineTail::Input(input) => {
                step.input = Some(input);
                self.steps.push(core::mem::take(step));
            }
            LineTail::Close => {
                self.end_line(LineTail::Input(END_OF_INPUT.to_owned()), step)?;
                self.closes = true;
            }
            LineTail::Stderr(text) => self.stderr.push(text),
            LineTail::Exit(exit) => self.exit = Some(exit),
        }
        Ok(())
    }

    /// The lines that are typed.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        let typed = &self.steps[..self.steps.len() - 2 * usize::from(self.closes)];
        typed.iter().filter_map(|step| step.input.as_deref())
    }

    /// The file that parses back to this transcript, if it has no wildcards.
    pub fn source(&self, comment: Option<&str>) -> String {
        let mut source = comment.map(|text| format!("{COMMENT} {text} ]]\n")).unwrap_or_default();
        for step in &self.steps {
            let text = step.text();
            let (whole_lines, prompt) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
            for line in whole_lines.split_terminator('\n') {
                source += &(escape_whole(line) + "\n");
            }
            source += &match &step.input {
                Some(input) => {
                    let guard = if input.starts_with(['<', '\\']) { "\\" } else { "" };
                    let typed = format!("{INPUT}{guard}{input}{INPUT_END}\n");
                    escape(prompt, &typed) + &typed
                }
                None if self.stops => format!("{}{STOP}\n", escape(prompt, STOP)),
                None if prompt.is_empty() => String::new(),
                None => escape_whole(prompt) + "\n",
            };
        }
        source
    }
}

/// The marker that `text` starts with.
fn marker_at(text: &str) -> Option<&'static str> {
    let directive = || {
        let word = text.strip_prefix(DIRECTIVE)?.split_once("]]")?.0;
        // `[[1, 2], [3, 4]]` is a list that a program printed.
        let is_word = word.len() > 2 && word.chars().all(|c| c.is_ascii_alphabetic());
        (is_word || Directive::starts(text)).then_some(DIRECTIVE)
    };
    let marker = [INPUT, ANY_TEXT, COMMENT].into_iter().find(|marker| text.starts_with(marker));
    marker.or_else(directive)
}

fn parse_line(line: &str, step: &mut Step) -> Result<LineTail, String> {
    if line.starts_with('\\') && line.trim_start_matches('\\').trim_end() == ANY_LINES {
        step.push_text(&line[1..]);
        return Ok(LineTail::Break);
    }
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let after = rest.trim_start_matches('\\');
        let backslashes = rest.len() - after.len();
        let Some(marker) = marker_at(after) else {
            let (text, later) = rest.split_at(backslashes.max(first.len_utf8()));
            step.push_text(text);
            rest = later;
            continue;
        };
        step.push_text(&"\\".repeat(backslashes / 2));
        if backslashes.is_multiple_of(2) && after.starts_with("<<<") {
            // In a run of `<`, the marker is the last two.
            step.push_text("<");
            rest = &after[1..];
            continue;
        }
        rest = &after[marker.len()..];
        match marker {
            _ if backslashes % 2 == 1 => step.push_text(marker),
            ANY_TEXT => step.output.push(Piece::AnyText),
            INPUT => {
                let input = rest.trim_end().strip_suffix(INPUT_END).ok_or(
                    "an input is written <<like this>> and ends its line. For a literal <<, write \\<<",
                )?;
                let guarded =
                    input.strip_prefix('\\').filter(|input| input.starts_with(['<', '\\']));
                return Ok(LineTail::Input(guarded.unwrap_or(input).to_owned()));
            }
            _ if after.trim_end() == STOP => return Ok(LineTail::Stop),
            _ if Directive::starts(after) => {
                let (directive, later) = Directive::parse(after)?;
                let ends_line = later.trim().is_empty();
                let is_alone = ends_line && after == line;
                rest = later;
                match directive {
                    Directive::Like(like) => step.output.push(Piece::Like(like)),
                    Directive::EndOfInput if ends_line => return Ok(LineTail::Close),
                    Directive::Stderr(text) if is_alone => return Ok(LineTail::Stderr(text)),
                    Directive::Exit(exit) if is_alone => return Ok(LineTail::Exit(exit)),
                    Directive::EndOfInput => return Err("[[eof]] must end its line".to_owned()),
                    Directive::Stderr(_) | Directive::Exit(_) => {
                        return Err("this marker needs a line of its own".to_owned());
                    }
                }
            }
            _ => {
                return Err(format!(
                    "{STOP} must end its line, and a comment {COMMENT} like this ]] must start it. For a literal [[, write \\[["
                ));
            }
        }
    }
    Ok(LineTail::Break)
}

/// A transcript's file in which each directive with an argument, such as `[[exit 1]]`, is text.
pub fn quote_directives(source: &str) -> String {
    let mut quoted = String::new();
    for line in source.split_inclusive('\n') {
        let mut copied = 0;
        let markers = pattern!(r"(\\*)(<<|\[\[\w+ )").captures_iter(line);
        for found in markers.filter(|found| found[1].len().is_multiple_of(2)) {
            let at = found.get(2).map_or(0, |marker| marker.start());
            if &found[2] == INPUT || line.starts_with(COMMENT) {
                break;
            }
            if Directive::starts(&line[at..]) {
                quoted += &format!("{}{}\\", &line[copied..at], &found[1]);
                copied = at;
            }
        }
        quoted += &line[copied..];
    }
    quoted
}

fn escape_whole(line: &str) -> String {
    if line.trim_start_matches('\\').trim_end() == ANY_LINES {
        format!("\\{line}")
    } else {
        escape(line, "")
    }
}

/// Backslashes are doubled only where they stand before a marker.
fn escape(text: &str, following: &str) -> String {
    let mut escaped = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after = rest.trim_start_matches('\\');
        let backslashes = rest.len() - after.len();
        let length = match marker_at(&format!("{after}{following}")) {
            Some(marker) if after.starts_with(marker) => {
                escaped += &"\\".repeat(backslashes + 1);
                backslashes + marker.len()
            }
            Some(_) if backslashes > 0 => {
                escaped += &"\\".repeat(backslashes);
                backslashes
            }
            _ => backslashes.max(first.len_utf8()),
        };
        escaped += &rest[..length];
        rest = &rest[length..];
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_inputs_wildcards_and_the_stop() {
        let transcript = Transcript::from_source(
            "[[# note ]]\nName? <<Ada>> \nHi [..]!\n...\n\\<< [[1]]\n[[stop]]",
        )
        .unwrap();
        let text = |text: &str| Piece::Text(text.to_owned());
        assert_eq!(transcript.steps[0], Step::plain("Name? ", Some("Ada")));
        let expected =
            [text("Hi "), Piece::AnyText, text("!\n"), Piece::AnyLines, text("<< [[1]]\n")];
        assert_eq!(transcript.steps[1].output, expected);
        assert!(transcript.stops);
    }

    #[test]
    fn reports_every_mistake_with_its_line() {
        let mistakes = Transcript::from_source("a <<1>\n[[stpo]]\n[[stop]]\nmore\n").unwrap_err();
        assert_eq!(mistakes.iter().map(|mistake| mistake.0).collect::<Vec<_>>(), [1, 2, 4]);
    }

    #[test]
    fn quoted_directives_are_text_and_inputs_stay_as_they_are() {
        let source = "[[number 1 2]] \\\\[[exit 1]]\n[[stderr x]] <<[[exit 1]]>>\n";
        let printed = "[[number 1 2]] \\\\[[exit 1]]\n[[stderr x]] ";
        let transcript = Transcript::from_source(&quote_directives(source)).unwrap();
        assert_eq!(transcript.steps[0], Step::plain(printed, Some("[[exit 1]]")));
    }

    const MARKER_RICH: &str =
        r"(<|<<|>>|\[|\]\]|\[\[|\[\.\.\]|\.\.\.|\[\[stop\]\]|\[\[#|\[\[exit 1|\\|stop| |ä){0,6}";

    proptest! {
        #![proptest_config(crate::seeded::seeded(2000))]

        #[test]
        fn any_dialogue_is_read_back_as_it_was_written(
            turns in prop::collection::vec((MARKER_RICH, MARKER_RICH, MARKER_RICH), 0..3),
            last in MARKER_RICH,
            stops: bool,
        ) {
            let turn = |(line, prompt, input): &(String, String, String)| Step::plain(&format!("{line}\n{prompt}"), Some(input));
            let mut steps: Vec<Step> = turns.iter().map(turn).collect();
            steps.push(Step::plain(&if stops { last } else { last + "\n" }, None));
            let transcript = Transcript { stops, ..Transcript::new(steps) };
            prop_assert_eq!(Transcript::from_source(&transcript.source(Some("x"))), Ok(transcript));
        }
    }
}
