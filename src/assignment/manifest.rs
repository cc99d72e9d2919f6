//! `assignment.toml` and a case's `NAME.toml`, as written. The doc comments are the JSON Schema's.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::language::Language;
use crate::points::Points;
use crate::text::catalogue::{Lang, Localized};
use crate::text::{pattern, suggest};

pub const FILE: &str = "assignment.toml";
pub const FORMAT: u32 = 1;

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
    pub compare: Mode,
    pub ignore_case: bool,
    /// Take composed and decomposed accents as the same.
    pub normalize_unicode: bool,
    /// How far a number may be from the expected one, absolutely or relatively.
    pub tolerance: Option<f64>,
    /// Charge for slips in fixed messages once, and grade the logic behind them.
    pub wording: Option<Wording>,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ignores nothing but CRLF and a byte order mark.
    Exact,
    /// Also ignores white space at the ends of lines, and blank lines at the end.
    #[default]
    Lines,
    /// Also ignores where lines break and how much space there is.
    Words,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    /// Points for each message with a slip.
    pub cost: Points,
    /// The most that slips cost in all.
    pub max: Points,
}

/// One of the assignment's own programs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a file or folder of the assignment, or a command as a list of words"
)]
pub enum Helper {
    /// A source file or a folder, built like a submission.
    Source(String),
    /// A command, run in the assignment's folder. `{grader}` is the grader itself.
    Command(Vec<String>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LimitSettings {
    /// Seconds of CPU time for a case.
    pub cpu: Option<f64>,
    /// Seconds of computing and sleeping between two inputs.
    pub wall: Option<f64>,
    pub memory_mb: Option<f64>,
    pub output_mb: Option<f64>,
    pub disk_mb: Option<f64>,
    /// Processes and threads alive at once.
    pub processes: Option<usize>,
    /// The limits that differ for a language.
    pub language: IndexMap<String, LimitSettings>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct GroupSettings {
    pub title: Option<Localized>,
    /// By default, one point a case.
    pub points: Option<Points>,
    pub scoring: Scoring,
    /// Shown with a fault in this group's subject.
    pub hint: Option<Localized>,
    /// Students see only the group's name, score and hint.
    pub hidden: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    /// The share of passed cases, rounded down.
    #[default]
    Share,
    AllOrNothing,
}

/// What `grader generate` tries.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generate {
    /// The most cases to write. By default, 400.
    pub max_cases: Option<usize>,
    /// The most situations to tell apart. By default, 100.
    pub max_situations: Option<usize>,
    /// The group for legal answers that end the program, and for whole runs.
    pub ending_group: Option<String>,
    pub prompts: Vec<Prompt>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    /// A part of the last line before the program waits.
    pub text: String,
    /// What the prompt asks for, in a finding's words: "who starts".
    pub asks: Option<Localized>,
    /// Numbers, ranges such as "1..3", and keywords. Traps are made from them.
    pub answers: Vec<Answer>,
    pub group: String,
    /// The group for traps. By default, `group`.
    pub trap_group: Option<String>,
    /// More traps to try.
    #[serde(default)]
    pub traps: Vec<Answer>,
    /// Traps to leave out: kinds of trap, or the answers themselves.
    #[serde(default)]
    pub skip: Vec<Answer>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a whole number within 32 bits, or a text in quotes")]
pub enum Answer {
    Number(i32),
    Text(String),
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

pub fn parse_manifest(source: &str) -> Result<Manifest, String> {
    // A newer format may have keys that we do not know: say that, not "unknown key".
    let table = source.parse::<toml::Table>().unwrap_or_default();
    match table.get("format").and_then(toml::Value::as_integer) {
        Some(format) if format != i64::from(FORMAT) => Err(format!(
            "{FILE}: it is in format {format}, and this grader reads format {FORMAT}. {}",
            if format > 1 { "Install a newer grader." } else { "Write `format = 1`." }
        )),
        _ => parse(FILE, source),
    }
}

/// On failure, a message that points at the line and suggests the key that was meant.
pub fn parse<T: DeserializeOwned>(file: &str, source: &str) -> Result<T, String> {
    // Lines that are copied from a web page may have no-break spaces around their keys.
    let around_key = pattern!(r"(?m)^[ \u{a0}]*[\w.-]+[ \u{a0}]*=[ \u{a0}]*");
    let source = &*around_key
        .replace_all(source, |key: &regex_lite::Captures| key[0].replace('\u{a0}', " "));
    toml::from_str(source).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start.min(source.len()));
        let number = source.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
        let line = source.lines().nth(number).unwrap_or_default().trim();
        format!("{file}:{}: {}\n    {line}", number + 1, explain(error.message()))
    })
}

fn explain(message: &str) -> String {
    let Some(unknown) = pattern!(r"^unknown (field|variant) `(.*?)`, (.*)").captures(message)
    else {
        return message.trim().replace("expected f64", "expected a number");
    };
    let what = if &unknown[1] == "field" { "key" } else { "value" };
    format!(
        "unknown {what} `{}`. {}",
        &unknown[2],
        suggest(&unknown[2], unknown[3].split('`').skip(1).step_by(2))
    )
}
