//! What was typed and printed, as a terminal would show it.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::MESSAGES;
use crate::report::diff;
use crate::result::Finding;
use crate::result::outcome::{CaseLine, Difference, Turn, Typed};
use crate::text::catalogue::{Lang, say};
use crate::text::{shorten, visible};

/// A finding shows whole turns of about this many lines, and folds the earlier ones away.
const UNFOLDED_LINES: usize = 24;
/// The most characters in the list of inputs that are not shown.
const LONGEST_LIST: usize = 400;

/// One row of a dialogue.
struct TalkRow {
    /// The row's class in the style sheet.
    class: &'static str,
    /// What stands in the margin.
    label: String,
    /// The row's text in runs, each safe to show and with whether it differs from the other side.
    runs: Vec<(String, bool)>,
}

/// A dialogue, or a part of one.
#[derive(Template)]
#[template(path = "result/talk.html")]
pub struct Talk {
    lang: Lang,
    /// The label and the rows of the start, if that is folded away.
    folded: Option<(String, Box<Talk>)>,
    rows: Vec<TalkRow>,
}

impl Talk {
    fn empty(lang: Lang) -> Self {
        Self { lang, folded: None, rows: Vec::new() }
    }

    fn push(&mut self, class: &'static str, label: String, text: &str) {
        self.rows.push(TalkRow { class, label, runs: vec![(visible::line(text), false)] });
    }

    fn push_cut(&mut self, words: &str) {
        self.push("cut", String::new(), words);
    }

    fn push_turns(&mut self, turns: &[Turn]) {
        for line in Turn::lines(turns) {
            match line {
                // What is stored of a long dialogue has this line where it was cut.
                CaseLine::Output("…") => self.push_cut(&say!(self.lang, "cut-here")),
                CaseLine::Output(text) => self.push("output", String::new(), text),
                CaseLine::Input(text) => self.push("input", say!(self.lang, "input"), text),
            }
        }
    }

    fn push_difference(&mut self, difference: &Difference) {
        let sides =
            [("expected", say!(self.lang, "expected")), ("actual", say!(self.lang, "actual"))];
        for ((class, label), glyphs) in sides.into_iter().zip(diff::glyphs(difference)) {
            self.rows.push(TalkRow { class, label, runs: diff::runs(&glyphs) });
        }
    }

    /// All of a dialogue.
    pub fn whole(turns: &[Turn], lang: Lang) -> Self {
        let mut talk = Self::empty(lang);
        talk.push_turns(turns);
        talk
    }

    /// An expected line and the actual one.
    pub fn of_difference(difference: &Difference, lang: Lang) -> Self {
        let mut talk = Self::empty(lang);
        talk.push_difference(difference);
        talk
    }

    /// The input that a program was given at once.
    pub(super) fn of_input(typed: &Typed, lang: Lang) -> Self {
        let mut talk = Self::empty(lang);
        let mut label = say!(lang, "given");
        for line in &typed.lines {
            talk.push("input", std::mem::take(&mut label), line);
        }
        if typed.total > typed.lines.len() as u64 {
            talk.push_cut(&say!(lang, "lines-in-all", count = typed.total));
        }
        talk
    }

    /// The end of a finding's dialogue and its difference, after a list of the earlier inputs.
    pub(super) fn of_finding(finding: &Finding, lang: Lang) -> Self {
        let turns = &finding.dialogue;
        let is_short = |start: &usize| Turn::lines(&turns[*start..]).count() <= UNFOLDED_LINES;
        // The last input and the reaction to it stay in sight, however long.
        let latest = turns.len().saturating_sub(2);
        let (earlier, shown) =
            turns.split_at((0..latest).rev().take_while(is_short).last().unwrap_or(latest));
        let shown_inputs = Turn::lines(shown).filter(|line| matches!(line, CaseLine::Input(_)));
        let unshown = &finding.inputs[..finding.inputs.len().saturating_sub(shown_inputs.count())];
        let typed = (!unshown.is_empty() && finding.typed.is_none()).then(|| listed(unshown, lang));

        let mut talk = Self::empty(lang);
        if !earlier.is_empty() {
            let label = say!(lang, "earlier-lines", count = Turn::lines(earlier).count());
            talk.folded = Some((label, Box::new(Self::whole(earlier, lang))));
        }
        let cut = (finding.cut_turns > 0).then(|| say!(lang, "cut-here"));
        let left_out = Vec::from_iter(cut.into_iter().chain(typed));
        if !left_out.is_empty() {
            talk.push_cut(&left_out.join(" "));
        }
        talk.push_turns(shown);
        if let Some(difference) = &finding.difference {
            talk.push_difference(difference);
        }
        talk
    }

    /// Paper cannot scroll, so the style sheet has a smaller size for each of these widths.
    fn width_class(&self) -> &'static str {
        let width = |row: &TalkRow| row.runs.iter().map(|(text, _)| text.width()).sum::<usize>();
        let printed = self.rows.iter().filter(|row| row.class != "cut");
        match printed.map(width).max().unwrap_or(0) {
            0..=70 => "",
            71..=105 => " wide",
            _ => " very-wide",
        }
    }
}

fn listed(inputs: &[String], lang: Lang) -> String {
    let quoted = |input: &String| match input.parse::<f64>() {
        Ok(_) => input.clone(),
        Err(_) => format!("\"{input}\""),
    };
    let list = Vec::from_iter(inputs.iter().map(quoted)).join(", ");
    say!(lang, "typed-earlier", inputs = shorten(&list, LONGEST_LIST))
}
