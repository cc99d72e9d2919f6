//! A result becomes text. No renderer computes a score, and each keeps a student's words text.

mod course;
pub mod diff;
mod github;
mod junit;
pub mod text;

use std::path::Path;

use self::text::View;
use crate::error::{Doing, Result};
use crate::files;
use crate::result::Graded;

crate::text::catalogue::catalogue!("messages.toml");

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

    /// Only `Text` has colours.
    pub fn render(self, result: &Graded, view: &View) -> Result<String> {
        Ok(match self {
            Self::Text => text::report(result, view),
            Self::Json => json(result)?,
            Self::Junit => junit::report(result, view)?,
            Self::Markdown => github::markdown(result, view),
            Self::Github => github::annotations(result, view)?,
            Self::Gradescope => json(&course::gradescope(result, view))?,
            Self::Aplus => course::aplus(result, view),
            Self::Vpl => course::vpl(result, view),
        })
    }

    pub fn write(self, result: &Graded, view: &View, path: &Path) -> Result<()> {
        let report = text::plain(&self.render(result, view)?);
        if self == Self::Aplus && path.is_dir() {
            let (name, content) = course::aplus_points(result)
                .map_or(("submission-set-error", "true".to_owned()), |(got, most)| {
                    ("points", format!("{got}/{most}"))
                });
            files::replace(&path.join(name), content)?;
            return files::replace(&path.join("out"), course::aplus_page(result, view));
        }
        // A device or a link, such as /dev/stdout, cannot be replaced by renaming.
        match path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            true => std::fs::write(path, report).on("write", path),
            false => files::replace(path, report),
        }
    }
}

/// Safe to print: a terminal or a CI log finds no command in it.
pub fn json(value: &impl serde::Serialize) -> Result<String> {
    let json = serde_json::to_string_pretty(value).doing("write JSON")?;
    let mut safe = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        match character {
            '[' if safe.ends_with("##") => safe += "\\u005b",
            '\u{7f}'.. if crate::text::visible::stand_in(character).is_some() => {
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .for_each(|unit| safe += &format!("\\u{unit:04x}"));
            }
            _ => safe.push(character),
        }
    }
    Ok(safe + "\n")
}
