//! Finds the due lines of a step that a printed line is, in a time that does not grow with their number.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;

use super::suite::{DueLine, DueStep};
use crate::compare::matcher::fits;
use crate::judge::messages::reader::Reading;
use crate::plan::Compare;
use crate::prelude::*;

/// The lines of one step, by their texts.
pub struct DueLines<'a> {
    lines: &'a [DueLine],
    by_text: HashMap<&'a str, &'a DueLine>,
    with_wildcards: Vec<&'a DueLine>,
    /// The indexes of the lines, by their texts without the separators around them.
    by_core: HashMap<&'a str, Vec<usize>>,
    core_lengths: BTreeSet<usize>,
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && c != '-'
}

impl<'a> DueLines<'a> {
    pub fn of(step: &'a DueStep) -> Self {
        let mut by_core: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, line) in step.lines.iter().enumerate() {
            by_core.entry(line.text.trim_matches(is_separator)).or_default().push(index);
        }
        Self {
            lines: &step.lines,
            // Of lines that are alike, the first stays.
            by_text: step.lines.iter().rev().map(|line| (line.text.trim_end(), line)).collect(),
            with_wildcards: step.lines.iter().filter(|line| line.has_wildcard()).collect(),
            core_lengths: by_core.keys().map(|core| core.len()).collect(),
            by_core,
        }
    }

    /// What is printed as it is due is read as it is due. So are several due lines that are printed as one.
    pub fn readings(&self, compare: &Compare, text: &str) -> Vec<Arc<Reading>> {
        let open = || self.with_wildcards.iter().find(|line| fits(&line.pieces, text, compare));
        let lines = match self.by_text.get(text.trim_end()).or_else(open) {
            Some(&line) => core::slice::from_ref(line),
            None => self.joined(text.trim_start_matches(is_separator)).unwrap_or_default(),
        };
        lines.iter().map(|line| line.reading.clone()).collect()
    }

    /// The first lines that together make `text`.
    fn joined(&self, text: &str) -> Option<&'a [DueLine]> {
        let starts = self.core_lengths.range(..text.len()).filter_map(|&length| text.get(..length));
        let firsts = starts.filter_map(|start| self.by_core.get(start)).flatten();
        BTreeSet::from_iter(firsts).into_iter().find_map(|&first| self.joined_from(first, text))
    }

    fn joined_from(&self, first: usize, text: &str) -> Option<&'a [DueLine]> {
        let (mut rest, mut end) = (text, first);
        while !rest.is_empty() {
            let line = self.lines.get(end)?.text.trim_matches(is_separator);
            let after = rest.strip_prefix(line).filter(|after| {
                !line.is_empty() && after.chars().next().is_none_or(is_separator)
            })?;
            (rest, end) = (after.trim_start_matches(is_separator), end + 1);
        }
        Some(&self.lines[first..end]).filter(|lines| lines.len() > 1)
    }
}
