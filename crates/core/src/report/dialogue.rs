//! Draws what was typed and printed, cut down to the room that there is.

use super::MESSAGES;
use super::gutter::Gutter;
use crate::prelude::*;
use crate::result::outcome::{CaseLine, Turn, Typed};
use crate::text::catalogue::say;
use crate::text::visible;

/// The inputs of the part that is left out may fill this many rows.
const LISTED_ROWS: usize = 3;
/// Fewer lines than this are shown rather than said to be left out.
const LEAST_CUT: usize = 3;

fn draw(gutter: Gutter, line: &CaseLine) -> String {
    match line {
        // What is stored of a long dialogue has this line where it was cut.
        CaseLine::Output("…") => gutter.aside(&say!(gutter.lang, "cut-here")),
        CaseLine::Output(text) => gutter.printed("", text),
        CaseLine::Input(text) => gutter.typed(&say!(gutter.lang, "label-input"), text),
    }
}

fn is_input(line: &CaseLine) -> bool {
    matches!(line, CaseLine::Input(_))
}

/// All of a dialogue.
pub fn whole(gutter: Gutter, turns: &[Turn]) -> String {
    Turn::lines(turns).map(|line| draw(gutter, &line)).collect()
}

/// The end of a dialogue, in about `room` rows. It always has the last input, and a list of those
/// among `inputs` that it does not show.
pub fn ending(gutter: Gutter, turns: &[Turn], inputs: &[String], room: usize) -> String {
    let lines: Vec<CaseLine> = Turn::lines(turns).collect();
    let mut start = lines.len();
    let mut used = 0;
    while start > 0 {
        used += draw(gutter, &lines[start - 1]).lines().count();
        if used > room {
            break;
        }
        start -= 1;
    }
    // The last input stays in sight even if the reaction to it is long.
    let last_input = lines.iter().rposition(is_input).filter(|&at| at < start);
    let mut first = last_input.unwrap_or(start);
    if first < LEAST_CUT {
        first = 0;
    }
    let shown_inputs = lines[first..].iter().filter(|line| is_input(line)).count();
    let unshown = &inputs[..inputs.len().saturating_sub(shown_inputs)];
    let mut out = earlier(gutter, first, unshown);
    let after_input = last_input.map_or(first, |at| at + 1);
    let gap = if start >= after_input + LEAST_CUT { after_input..start } else { 0..0 };
    for (at, line) in lines.iter().enumerate().skip(first) {
        if !gap.contains(&at) {
            out += &draw(gutter, line);
        } else if at == gap.start {
            out += &gutter.aside(&say!(gutter.lang, "cut-lines", count = gap.len()));
        }
    }
    out
}

/// Says how many lines were left out at the start, and what was typed before those that are shown.
fn earlier(gutter: Gutter, lines: usize, inputs: &[String]) -> String {
    let lang = gutter.lang;
    let mut sentences = Vec::new();
    if lines > 0 {
        sentences.push(say!(lang, "cut-lines", count = lines));
    }
    let mut listed = Vec::new();
    let mut length = 0;
    for (at, input) in inputs.iter().enumerate() {
        let is_number = input.parse::<f64>().is_ok();
        let name = if is_number { input.clone() } else { format!("\"{}\"", visible::line(input)) };
        length += name.chars().count() + 2;
        if length > gutter.width * (LISTED_ROWS - 1) {
            listed.push(say!(lang, "more-inputs", count = inputs.len() - at));
            break;
        }
        listed.push(name);
    }
    if !listed.is_empty() {
        sentences.push(say!(lang, "typed-earlier", inputs = listed.join(", ")));
    }
    if sentences.is_empty() { String::new() } else { gutter.aside(&sentences.join(" ")) }
}

/// The first `most` lines of a program's whole input.
pub fn whole_input(gutter: Gutter, typed: &Typed, most: usize) -> String {
    let mut out = String::new();
    let mut label = say!(gutter.lang, "label-all-input");
    for line in typed.lines.iter().take(most) {
        out += &gutter.typed(&core::mem::take(&mut label), line);
    }
    let left_out = typed.total.saturating_sub(typed.lines.len().min(most) as u64);
    if left_out > 0 {
        out += &gutter.aside(&say!(gutter.lang, "cut-lines", count = left_out));
    }
    out
}
