//! The kinds of report, and the renderer of each.

use super::View;
use super::{course, github, json, junit, text};
use crate::error::Result;
use crate::result::Graded;

/// A kind of report of one result.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For scripts: see `grader schema result`
    Json,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    Markdown,
    /// GitHub Actions annotations, and a job summary
    Github,
    /// Gradescope's results.json
    Gradescope,
    /// Feedback and points for A+. As a report, the path may be its feedback folder
    Aplus,
    /// Comments and a grade for Moodle's Virtual Programming Lab
    Vpl,
}

impl Format {
    /// Whether a course system shows it to a student who does not have the assignment's files.
    pub fn is_for_a_course_system(self) -> bool {
        matches!(self, Self::Gradescope | Self::Aplus | Self::Vpl)
    }

    /// The report. Only `Text` has colours.
    pub fn render(self, result: &Graded, view: &View) -> Result<String> {
        Ok(match self {
            Self::Text => text::report(result, view),
            Self::Json => json(result)?,
            Self::Junit => junit::report(result, view)?,
            Self::Markdown => github::markdown(result, view),
            Self::Github => github::annotations(result, view),
            Self::Gradescope => json(&course::gradescope(result, view))?,
            Self::Aplus => course::aplus(result, view),
            Self::Vpl => course::vpl(result, view),
        })
    }
}
