//! What an assignment asks of a program: its cases and groups, and how they are judged.

pub mod calls;
mod case;
mod comparing;
pub mod directives;
mod selection;
mod staff_checks;
mod stored_messages;
pub mod transcript;

pub use self::case::{
    Case, CaseFiles, Conditions, Criterion, Data, Dialogue, Form, Group, Helper, Input, Kind,
    Scoring, Script, Visibility,
};
pub use self::comparing::{Alphabet, Compare, Mode, Presentation, Prompts, SlipKind, Wording};
pub use self::selection::Selection;
pub use self::staff_checks::{
    Command, CommandLine, Test, TestList, TestName, TestSource, Wanted, Workflow, WorkflowStep,
};
pub use self::stored_messages::{MESSAGES_FILE, StoredMessage};
use crate::points::Points;
use crate::prelude::*;
use crate::text::catalogue::{Lang, Localized};

/// All that judging and scoring need to know of an exercise.
#[derive(Default)]
pub struct Plan {
    /// The assignment's name in reports.
    pub name: String,
    /// The assignment's title for people.
    pub title: Option<Localized>,
    /// The least score that passes, if that is not full marks.
    pub pass_mark: Option<Points>,
    /// The groups, in the order of the report.
    pub groups: Vec<Group>,
    /// The cases, in the order of their groups.
    pub cases: Vec<Case>,
    /// The price of slips, if they are forgiven.
    pub wording: Option<Wording>,
    /// Whether a program's own lines and words are slips.
    pub presentation: Presentation,
    /// Whose words a prompt must have.
    pub prompts: Prompts,
    /// The prompts that the author has described.
    pub questions: Vec<Question>,
    /// The exercise's messages, if the assignment stores them.
    pub messages: Vec<StoredMessage>,
    /// The author's own titles for faults and slips, by their keys.
    pub fault_titles: alloc::collections::BTreeMap<String, Localized>,
}

/// A prompt that the author has described.
pub struct Question {
    /// A part of the prompt's line.
    pub text: String,
    /// What the prompt asks for, in a finding's words: "who starts".
    pub asks: Option<Localized>,
}

impl Plan {
    /// The assignment's title for people, or else its name.
    pub fn title(&self, lang: Lang) -> &str {
        let title = self.title.as_ref().map(|title| title.get(lang));
        title.filter(|title| !title.trim().is_empty()).unwrap_or(&self.name)
    }

    /// The points of all the groups that earn any.
    pub fn max_score(&self) -> Points {
        self.groups.iter().filter(|group| !group.only_deducts).map(|group| group.points).sum()
    }

    /// The most that a program gets before staff have marked it.
    pub fn max_unmarked_score(&self) -> Points {
        let by_cases = |group: &&Group| !group.only_deducts && group.criteria.is_empty();
        self.groups.iter().filter(by_cases).map(|group| group.points).sum()
    }

    /// The least score that passes.
    pub fn pass_mark(&self) -> Points {
        self.pass_mark.unwrap_or(self.max_score())
    }

    /// Whether a slip of this `kind` leaves its case passed.
    pub fn forgives(&self, kind: SlipKind) -> bool {
        match self.presentation {
            Presentation::Lenient => true,
            Presentation::Strict => {
                self.wording.is_some() && matches!(kind, SlipKind::Typo | SlipKind::NumberFormat)
            }
        }
    }

    /// Whether what a program does after a difference can change what the case with this index earns.
    pub fn goes_on_past_differences(&self, case: usize) -> bool {
        self.wording.is_some()
            || self.prompts == Prompts::Any
            || self.groups[self.cases[case].group].scoring == Scoring::Rules
    }

    /// For each group, what its cases weigh together.
    pub fn group_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.groups.len()];
        self.cases.iter().for_each(|case| weights[case.group] += case.weight());
        weights
    }

    /// Whether a referee judges its cases.
    pub fn has_referee(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.kind, Kind::Refereed(_)))
    }
}
