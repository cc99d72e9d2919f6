//! `assignment.toml` and a case's `NAME.toml`, as written. The doc comments are the JSON Schema's.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::assignment::generate::Generate;
use crate::assignment::{Helper, LimitSettings, Mode, Prompts, Scoring, Wording};
use crate::language::Language;
use crate::points::Points;
use crate::text::catalogue::{Lang, Localized};
use crate::text::settings;

/// The manifest's name, at the top of the assignment.
pub const FILE: &str = "assignment.toml";
const FORMAT: u32 = 1;

/// The settings of an assignment. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Manifest {
    /// The version of this format and of the transcripts: 1.
    pub format: Option<u32>,
    /// The name in reports. By default, the folder's.
    pub name: Option<String>,
    pub title: Option<Localized>,
    /// The file that students hand in. The same name in another language is found too.
    pub file: Option<String>,
    /// The language of the feedback, unless `--lang` is given.
    pub lang: Option<Lang>,
    /// The score that passes. By default, full marks.
    pub pass_mark: Option<Points>,
    /// How the groups that name no other way are scored. By default, by the share of cases.
    pub scoring: Option<Scoring>,
    /// The share of its points that a broken rule loses at least. By default, a third.
    pub least_loss: Option<f64>,
    /// By default, by lines.
    pub compare: Option<Mode>,
    pub ignore_case: bool,
    /// Take composed and decomposed accents as the same.
    pub normalize_unicode: bool,
    /// How far a number may be from the expected one, absolutely or relatively.
    pub tolerance: Option<f64>,
    /// Charge for slips in fixed messages once, and grade the logic behind them.
    pub wording: Option<Wording>,
    /// Take the student's own lines and prompts as slips too. By default, where rules are scored.
    pub presentation: Option<bool>,
    pub prompts: Prompts,
    /// A program's pauses take no real time.
    pub skip_sleep: bool,
    /// The program's input and output are a terminal.
    pub terminal: bool,
    /// Give every pair's input as a file, with no turns.
    pub batch: bool,
    /// The exit code that every case must end with. By default, any.
    pub exit_code: Option<i32>,
    /// A right solution, for `generate`, `record`, `import` and `verify`.
    pub reference: Option<Helper>,
    /// A program that talks with the submission and gives the verdict.
    pub referee: Option<Helper>,
    /// A program that judges the output, where several answers are right.
    pub checker: Option<Helper>,
    pub limits: LimitSettings,
    /// By the name of the group's folder, in the order of the report.
    pub groups: IndexMap<String, GroupSettings>,
    /// New languages, or changes to the built-in ones.
    pub languages: IndexMap<String, Language>,
    pub generate: Option<Generate>,
}

/// The settings of one group.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct GroupSettings {
    pub title: Option<Localized>,
    /// By default, one point a case.
    pub points: Option<Points>,
    /// By default, the assignment's.
    pub scoring: Option<Scoring>,
    /// By default, the assignment's.
    pub least_loss: Option<f64>,
    /// Shown with a fault in this group's subject.
    pub hint: Option<Localized>,
    /// Students see only the group's name, score and hint.
    pub hidden: bool,
    /// With a referee or checker under `rules`: the behaviours that it reports on.
    pub behaviours: Vec<String>,
}

/// A case's `NAME.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CaseSettings {
    pub args: Vec<String>,
    pub exit_code: Option<i32>,
    /// A command that prints the input, in place of a large `NAME.in`.
    pub input_from: Option<Vec<String>>,
}

impl Manifest {
    /// On failure, the mistake with its line.
    pub fn parse(source: &str) -> Result<Self, String> {
        // A newer format may have keys that we do not know: say that, not "unknown key".
        let table = source.parse::<toml::Table>().unwrap_or_default();
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format != i64::from(FORMAT) => Err(format!(
                "{FILE}: it is in format {format}, and this grader reads format {FORMAT}. {}",
                if format > 1 { "Install a newer grader." } else { "Write `format = 1`." }
            )),
            _ => settings::parse(FILE, source),
        }
    }

    /// Whether a checker or a referee judges the pairs.
    pub fn has_judge(&self) -> bool {
        self.referee.is_some() || self.checker.is_some()
    }
}

/// The manifest in `source`, without what would give the reference or `hidden_groups` away.
pub fn for_students(source: &str, name: &str, hidden_groups: &[&str]) -> Result<String, String> {
    let mut table: toml::Table = settings::parse(FILE, source)?;
    table.remove("reference");
    table.insert("name".to_owned(), name.into());
    if !hidden_groups.is_empty() {
        // The answers to try would give the hidden cases away, and the pass mark counts their points.
        table.remove("generate");
        table.remove("pass_mark");
    }
    if let Some(toml::Value::Table(groups)) = table.get_mut("groups") {
        groups.retain(|name, _| !hidden_groups.contains(&name));
    }
    toml::to_string(&table).map_err(|cause| cause.to_string())
}
