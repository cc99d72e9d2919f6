//! `classroom.yml`, the workflow in which Classroom now keeps its tests.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Written, wanted};
use crate::text::pattern;

/// The keys that would change how a step runs, and that we do not follow.
const NOT_FOLLOWED: [&str; 8] = [
    "container",
    "continue-on-error",
    "defaults",
    "env",
    "services",
    "shell",
    "strategy",
    "working-directory",
];
/// The minutes that a step has, unless it says otherwise.
const TIMEOUT: f64 = 10.0;

#[derive(Deserialize)]
struct Document {
    jobs: IndexMap<String, WorkflowJob>,
    env: Option<Value>,
    defaults: Option<Value>,
}

#[derive(Deserialize)]
struct WorkflowJob {
    steps: Vec<Action>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// One entry of a job's `steps`.
#[derive(Deserialize)]
struct Action {
    name: Option<Value>,
    #[serde(default)]
    id: String,
    #[serde(default)]
    uses: String,
    run: Option<String>,
    #[serde(default)]
    with: Map<String, Value>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// Its tests and its steps of set-up. A mistake is written to follow the file's name.
pub(super) fn read(source: &str) -> Result<Vec<Written>, String> {
    let file: Document = serde_saphyr::from_str(source).map_err(|cause| format!(": {cause}"))?;
    let [job] = Vec::from_iter(file.jobs.values())[..] else {
        return Err(": it must have one job. Put all the tests in the same job".to_owned());
    };
    let of_file = [("env", &file.env), ("defaults", &file.defaults)];
    let of_file = of_file.into_iter().find_map(|(key, value)| value.as_ref().map(|_| key));
    if let Some(key) = of_file.or(not_followed(&job.rest)) {
        return Err(format!(": {}", refusal(key)));
    }
    let reporter = job.steps.iter().find(|action| action.uses.contains("grading-reporter@"));
    let counted = reporter.map(|reporter| reporter.input("runners"));
    let mut steps = Vec::new();
    for action in &job.steps {
        let is_counted =
            counted.as_ref().is_none_or(|ids| ids.split(',').any(|id| id.trim() == action.id));
        let step = action.written(is_counted);
        steps.extend(step.map_err(|mistake| format!(": in `{}`, {mistake}", action.title()))?);
    }
    Ok(steps)
}

fn not_followed(keys: &Map<String, Value>) -> Option<&'static str> {
    NOT_FOLLOWED.into_iter().find(|key| keys.contains_key(*key))
}

fn refusal(key: &str) -> String {
    format!("`{key}` is not supported. Do its work in the test's own command")
}

/// A value as an action gets it.
fn text(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.trim().to_owned(),
        Some(other) => other.to_string(),
    }
}

impl Action {
    fn input(&self, name: &str) -> String {
        text(self.with.get(name))
    }

    fn title(&self) -> String {
        let names = [self.input("test-name"), text(self.name.as_ref()), self.uses.clone()];
        let command = self.run.iter().flat_map(|run| run.lines()).map(str::to_owned);
        names.into_iter().chain(command).find(|name| !name.is_empty()).unwrap_or_default()
    }

    fn number(&self, name: &str, default: f64) -> Result<f64, String> {
        match self.input(name).as_str() {
            "" => Ok(default),
            written => written.parse().map_err(|_| format!("`{name}` is not a number")),
        }
    }

    /// Nothing for an action that only fetches the repository, installs a language or reports.
    fn written(&self, is_counted: bool) -> Result<Option<Written>, String> {
        let is_needless = pattern!(
            r"^actions/(checkout|cache|upload-artifact)@|/setup-[\w-]+@|grading-reporter@"
        );
        if is_needless.is_match(&self.uses) {
            return Ok(None);
        }
        if let Some(key) = not_followed(&self.rest).or(self.rest.contains_key("if").then_some("if"))
        {
            return Err(refusal(key));
        }
        let mut step = Written {
            name: self.title(),
            setup: self.input("setup-command"),
            run: self.input("command"),
            input: self.input("input"),
            output: None,
            minutes: self.number("timeout", TIMEOUT)?,
            points: Some(if is_counted { self.number("max-score", 0.0)?.trunc() } else { 0.0 }),
        };
        if let Some(run) = &self.run {
            (step.run, step.points) = (format!("set -e\n{run}"), None);
        } else if self.uses.contains("/autograding-io-grader@") {
            let (method, output) = (self.input("comparison-method"), self.input("expected-output"));
            step.output = Some(wanted(&method, "contains", &output)?);
        } else if !self.uses.contains("/autograding-command-grader@") {
            let advice = "Write it as a test of the command grader, or name its test files in `tests` in an assignment.toml";
            return Err(format!("the action {} cannot be run here. {advice}", self.uses));
        }
        Ok(Some(step))
    }
}
