//! A folder becomes a checked [`Assignment`].

mod cases;
mod checks;
mod kattis;
pub mod manifest;
mod source;
pub mod transcript;

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use self::manifest::{GroupSettings, Helper, LimitSettings, Manifest, Mode, Scoring};
pub use self::source::{Source, bundled_names};
use self::transcript::Transcript;
use crate::error::{Error, Result};
use crate::files::{Blob, Fingerprint, Tree, subtree};
use crate::language::Languages;
use crate::limits::{Limits, MEGABYTE};
use crate::points::Points;
use crate::text::catalogue::Lang;

/// Sample programs, by the outcome that each must get.
pub const SAMPLES: &str = "submissions";
/// Files that every case is given.
pub const GIVEN: &str = "files";

pub struct Assignment {
    pub name: String,
    pub manifest: Manifest,
    /// `None` if it is bundled.
    pub folder: Option<PathBuf>,
    pub tree: Tree,
    pub languages: Languages,
    pub groups: Vec<Group>,
    /// In the order of their groups.
    pub cases: Vec<Case>,
    /// Checkers that must all accept.
    pub checkers: Vec<Helper>,
    pub package: Option<Package>,
}

/// What a Kattis problem package has that an ordinary assignment does not.
#[derive(Clone, Debug, Serialize)]
pub struct Package {
    pub legacy: bool,
    /// Set where the package stores no time limit: the limit is this many times the slowest
    /// accepted solution's time, rounded up to `time_resolution` seconds.
    pub time_multiplier: Option<f64>,
    pub time_resolution: f64,
    pub multi_pass: bool,
}

pub struct Group {
    pub name: String,
    pub points: Points,
    pub settings: GroupSettings,
}

pub struct Case {
    pub name: String,
    /// An index into the assignment's groups.
    pub group: usize,
    pub script: Script,
    pub compare: Compare,
    pub args: Vec<String>,
    pub exit_code: Option<i32>,
    /// The case's own files, which are put beside the program.
    pub given: Tree,
    /// The files that the program must write.
    pub written: Tree,
    /// Arguments for the referee or checker.
    pub judge_flags: Vec<String>,
}

pub enum Script {
    Transcript(Transcript),
    /// A dialogue in which the places of the inputs are unknown.
    Pair {
        inputs: Vec<String>,
        expected: String,
    },
    /// All the input as one file, and the output compared as it streams or given to a checker.
    Batch {
        input: Input,
        answer: Blob,
    },
    Refereed {
        input: Input,
        answer: Blob,
    },
}

pub enum Input {
    Stored(Blob),
    Printed(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Compare {
    pub mode: Mode,
    pub ignore_case: bool,
    /// As in a problem package, where only A to Z have a case.
    pub ignore_ascii_case: bool,
    pub normalize_unicode: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Assignment {
    /// A bundled name, or else a folder.
    pub fn open(argument: &str) -> Result<Self> {
        let assignment = Self::open_unfinished(argument)?;
        checks::complete(&assignment).map_err(|mistakes| broken(argument, &mistakes))?;
        Ok(assignment)
    }

    /// For the commands that write cases: it may have none yet.
    pub fn open_unfinished(argument: &str) -> Result<Self> {
        let source = Source::open(argument)?;
        let loaded = if source.tree.contains_key(kattis::FILE)
            && !source.tree.contains_key(manifest::FILE)
        {
            kattis::load(source)?
        } else {
            Self::load(source)?
        };
        loaded.map_err(|mistakes| broken(argument, &mistakes))
    }

    fn load(source: Source) -> Result<Result<Self, Vec<String>>> {
        let text = source.tree.get(manifest::FILE).map(Blob::text).transpose()?;
        let manifest = match manifest::parse_manifest(&text.unwrap_or_default()) {
            Ok(manifest) => manifest,
            Err(mistake) => return Ok(Err(vec![mistake])),
        };
        let mut assignment = Self::empty(source, manifest);
        let mut mistakes = checks::settings(&assignment);
        let cases = cases::read(&assignment, &mut mistakes)?;
        assignment.arrange(cases);
        Ok(if mistakes.is_empty() { Ok(assignment) } else { Err(mistakes) })
    }

    fn empty(source: Source, manifest: Manifest) -> Self {
        let mut languages = Languages::built_in();
        for (name, row) in &manifest.languages {
            languages.extend(name, row.clone());
        }
        Self {
            name: manifest.name.clone().unwrap_or(source.name),
            checkers: manifest.checker.iter().cloned().collect(),
            manifest,
            folder: source.folder,
            tree: source.tree,
            languages,
            groups: Vec::new(),
            cases: Vec::new(),
            package: None,
        }
    }

    /// Sorts cases into their groups: first those that the manifest names, in its order.
    fn arrange(&mut self, cases: Vec<(String, Case)>) {
        let mut grouped: indexmap::IndexMap<String, Vec<Case>> =
            self.manifest.groups.keys().map(|name| (name.clone(), Vec::new())).collect();
        for (group, case) in cases {
            grouped.entry(group).or_default().push(case);
        }
        for (index, (name, cases)) in grouped.into_iter().enumerate() {
            let settings = self.manifest.groups.get(&name).cloned().unwrap_or_default();
            let points = settings.points.unwrap_or(Points::whole(cases.len()));
            self.groups.push(Group { name, points, settings });
            self.cases.extend(cases.into_iter().map(|case| Case { group: index, ..case }));
        }
    }

    /// Keeps the chosen cases alone, at a point each.
    pub fn narrow(&mut self, chosen: &[bool]) {
        let kept =
            std::mem::take(&mut self.cases).into_iter().zip(chosen).filter(|(_, chosen)| **chosen);
        let cases: Vec<(String, Case)> =
            kept.map(|(case, _)| (self.groups[case.group].name.clone(), case)).collect();
        self.manifest.groups.retain(|name, _| cases.iter().any(|(group, _)| group == name));
        self.manifest.groups.values_mut().for_each(|settings| settings.points = None);
        self.groups.clear();
        self.arrange(cases);
    }

    pub fn title(&self, lang: Lang) -> &str {
        let title = self.manifest.title.as_ref().map(|title| title.get(lang));
        title.filter(|title| !title.trim().is_empty()).unwrap_or(&self.name)
    }

    pub fn max_score(&self) -> Points {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn pass_mark(&self) -> Points {
        self.manifest.pass_mark.unwrap_or(self.max_score())
    }

    pub fn is_hidden(&self, case: &Case) -> bool {
        self.groups[case.group].settings.hidden
    }

    /// Whoever checks with a problem package has its secret data. Students who are graded do not.
    pub fn hide_secret_data(&mut self) {
        for group in
            self.groups.iter_mut().filter(|group| self.package.is_some() && group.name == "secret")
        {
            group.settings.hidden = true;
        }
    }

    /// Whether any case is given files, or must write them.
    pub fn has_files(&self) -> bool {
        !self.given().is_empty() || self.cases.iter().any(Case::has_files)
    }

    pub fn given(&self) -> Tree {
        if self.package.is_some() { Tree::new() } else { subtree(&self.tree, GIVEN) }
    }

    pub fn limits(&self, language: Option<&str>) -> Limits {
        let general = &self.manifest.limits;
        let specific = language.and_then(|language| general.language.get(language));
        let get =
            |field: fn(&LimitSettings) -> Option<f64>| specific.and_then(field).or(field(general));
        let bytes =
            |field, default| get(field).map_or(default, |size| (size * MEGABYTE as f64) as u64);
        let default = Limits::CASE;
        let cpu = get(|limits| limits.cpu).map_or(default.cpu, Duration::from_secs_f64);
        let answers = self.cases.iter().filter_map(|case| match &case.script {
            Script::Batch { answer, .. } => Some(answer.size()),
            Script::Transcript(_) | Script::Pair { .. } | Script::Refereed { .. } => None,
        });
        Limits {
            cpu,
            wall: get(|limits| limits.wall)
                .map_or(default.wall.max(cpu * 2), Duration::from_secs_f64),
            memory: bytes(|limits| limits.memory_mb, default.memory),
            output: bytes(
                |limits| limits.output_mb,
                default.output + 2 * answers.max().unwrap_or(0),
            ),
            disk: bytes(|limits| limits.disk_mb, default.disk),
            processes: get(|limits| limits.processes.map(|n| n as f64))
                .map_or(default.processes, |n| n as usize),
        }
    }

    /// The assignment's files that belong to a helper.
    pub fn files_of(&self, helper: &Helper) -> Tree {
        let words = match helper {
            Helper::Source(path) => std::slice::from_ref(path),
            Helper::Command(words) => words,
        };
        let names = |file: &str, word: &str| {
            let word = word.trim_start_matches("./").trim_end_matches('/');
            file.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let files = self.tree.iter().filter(|(file, _)| words.iter().any(|word| names(file, word)));
        files.map(|(file, blob)| (file.clone(), blob.clone())).collect()
    }

    /// For each case, a hash of all that can change its outcome. Points and hints cannot.
    pub fn case_fingerprints(&self) -> Result<Vec<String>> {
        let Manifest { limits, referee, wording, .. } = &self.manifest;
        let settings = serde_json::json!([
            limits,
            referee,
            wording.is_some(),
            self.checkers,
            self.languages,
            self.package
        ]);
        let mut shared =
            Fingerprint::default().add(settings.to_string()).add_tree(&self.given())?;
        for helper in referee.iter().chain(&self.checkers) {
            shared = shared.add_tree(&self.files_of(helper))?;
        }
        let shared = shared.hex();
        let fingerprint = |case: &Case| {
            let settings =
                serde_json::json!([case.compare, case.args, case.exit_code, case.judge_flags]);
            let print = Fingerprint::default().add(&shared).add(settings.to_string());
            let print = print.add_tree(&case.given)?.add_tree(&case.written)?;
            let print = match &case.script {
                Script::Transcript(transcript) => {
                    print.add(serde_json::json!(transcript).to_string())
                }
                Script::Pair { inputs, expected } => {
                    print.add(serde_json::json!([inputs, expected]).to_string())
                }
                Script::Batch { input, answer } | Script::Refereed { input, answer } => match input
                {
                    Input::Stored(input) => print.add_blob(input)?.add_blob(answer)?,
                    Input::Printed(command) => {
                        let files = self.files_of(&Helper::Command(command.clone()));
                        print.add(command.join("\0")).add_tree(&files)?.add_blob(answer)?
                    }
                },
            };
            Ok(print.short(16))
        };
        self.cases.iter().map(fingerprint).collect()
    }
}

impl Case {
    pub fn has_files(&self) -> bool {
        !self.given.is_empty() || !self.written.is_empty()
    }
}

impl Group {
    pub fn score(&self, passed: usize, cases: usize) -> Points {
        match self.settings.scoring {
            Scoring::AllOrNothing if passed < cases => Points::ZERO,
            Scoring::AllOrNothing | Scoring::Share => self.points.share(passed, cases),
        }
    }
}

impl Compare {
    fn of(manifest: &Manifest) -> Self {
        Self {
            mode: manifest.compare,
            ignore_case: manifest.ignore_case,
            ignore_ascii_case: false,
            normalize_unicode: manifest.normalize_unicode,
            absolute_tolerance: manifest.tolerance,
            relative_tolerance: manifest.tolerance,
        }
    }
}

fn broken(argument: &str, mistakes: &[String]) -> Error {
    Error::Author(format!("the assignment {argument} cannot be used:\n  {}", mistakes.join("\n  ")))
}
