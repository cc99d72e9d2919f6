//! All of a finding but its heading: what shows the fault, and what to do about it.

use super::gutter::Gutter;
use super::source::{self, Context};
use super::style::{BOLD, defuse, height, paint, paragraph};
use super::view::View;
use super::wording::blocked_note;
use super::{MESSAGES, dialogue};
use crate::prelude::*;
use crate::result::Finding;
use crate::result::outcome::Verdict;
use crate::text::catalogue::{Lang, say};
use crate::text::{shell_word, visible};

/// The rows that a finding gets where no screen sets a limit.
pub const USUAL_ROOM: usize = 26;
const INDENT: &str = "   ";

/// How many rows each part that can be cut down may fill.
#[derive(Clone, Copy)]
struct Shares {
    dialogue: usize,
    input: usize,
    stderr: usize,
    context: Context,
}

/// What is tried until the evidence fits, from the fullest to the least that is of use.
const LAYOUTS: [Shares; 8] = [
    Shares { dialogue: 20, input: 12, stderr: 8, context: Context::Neighbours },
    Shares { dialogue: 14, input: 12, stderr: 8, context: Context::Neighbours },
    Shares { dialogue: 10, input: 10, stderr: 6, context: Context::Neighbours },
    Shares { dialogue: 7, input: 10, stderr: 4, context: Context::Neighbours },
    Shares { dialogue: 4, input: 6, stderr: 4, context: Context::Neighbours },
    Shares { dialogue: 7, input: 6, stderr: 4, context: Context::LinesAlone },
    Shares { dialogue: 4, input: 4, stderr: 3, context: Context::LinesAlone },
    Shares { dialogue: 2, input: 2, stderr: 2, context: Context::LinesAlone },
];
const WHOLE: Shares = Shares {
    dialogue: usize::MAX,
    input: usize::MAX,
    stderr: usize::MAX,
    context: Context::Neighbours,
};

/// The evidence of the finding with this number, in `room` rows if it can be cut down to them.
pub fn evidence(finding: &Finding, number: usize, lang: Lang, view: &View, room: usize) -> String {
    let gutter = Gutter::new(view, lang);
    let advice = advice(finding, number, lang, view);
    let layouts = if view.verbose { &[WHOLE][..] } else { &LAYOUTS };
    let mut out = String::new();
    for shares in layouts {
        out = if finding.title.is_empty() {
            String::new()
        } else {
            paragraph(INDENT, &visible::line(&finding.message), view.columns)
        };
        for part in parts(finding, gutter, *shares).iter().chain([&advice]) {
            if !part.is_empty() {
                out += &format!("\n{part}");
            }
        }
        if height(&out, view.width()) <= room {
            break;
        }
    }
    defuse(&out)
}

fn parts(finding: &Finding, gutter: Gutter, shares: Shares) -> [String; 5] {
    let input = finding.typed.as_ref();
    let input = input.map(|typed| dialogue::whole_input(gutter, typed, shares.input));
    let mut run = dialogue::ending(gutter, &finding.dialogue, &finding.inputs, shares.dialogue);
    if finding.cut_turns > 0 {
        run.insert_str(0, &gutter.aside(&say!(gutter.lang, "cut-here")));
    }
    if let Some(difference) = &finding.difference {
        run += &gutter.difference(difference);
    }
    let details: Vec<&str> = finding.details.lines().collect();
    [
        input.unwrap_or_default(),
        run,
        block(gutter, "", &details),
        source::excerpt(gutter, finding, shares.context),
        stderr(gutter, &finding.stderr, shares.stderr),
    ]
}

fn block(gutter: Gutter, mut label: &str, lines: &[&str]) -> String {
    let mut out = String::new();
    for line in lines {
        out += &gutter.printed(core::mem::take(&mut label), &line.replace('\t', "    "));
    }
    out
}

/// Both ends are kept, since runtimes differ in which one has the error.
fn stderr(gutter: Gutter, text: &str, room: usize) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.len() <= room.saturating_add(1) {
        return block(gutter, "stderr", &lines);
    }
    let first = room / 2;
    let last = lines.len() - (room - first);
    block(gutter, "stderr", &lines[..first])
        + &gutter.aside(&say!(gutter.lang, "cut-lines", count = last - first))
        + &block(gutter, "", &lines[last..])
}

fn advice(finding: &Finding, number: usize, lang: Lang, view: &View) -> String {
    let mut out = String::new();
    for note in finding.notes.iter().chain(&blocked_note(finding, lang)) {
        out += &paragraph(INDENT, &visible::line(note), view.columns);
    }
    if let Some(hint) = &finding.hint {
        let hint = format!("{} {}", paint(BOLD, say!(lang, "hint")), visible::line(hint));
        out += &paragraph(INDENT, &hint, view.columns);
    }
    let (Some(replay), Some(case)) = (&view.replay, finding.cases.first()) else { return out };
    if finding.kind == Verdict::BuildFailed {
        return out;
    }
    // A command stays on one line, so that it can be copied.
    let command =
        |label, text: String| format!("{INDENT}{} {}\n", paint(BOLD, label), visible::line(&text));
    let glue = if case.starts_with('-') { "=" } else { " " };
    let check = format!("{} --case{glue}{}{}", replay.before, shell_word(case), replay.after);
    out += &command(say!(lang, "replay"), check);
    if let Some(play) = replay.play.as_ref().filter(|_| number == 1 && !finding.inputs.is_empty()) {
        out += &command(say!(lang, "play"), format!("{play} --finding {number}"));
    }
    out
}
