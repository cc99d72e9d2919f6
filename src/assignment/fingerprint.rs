//! Hashes that change when a stored outcome or score may no longer hold.

use serde_json::json;

use super::{
    Assignment, Case, Helper, Input, Kind, MESSAGES_FILE, Role, Script, TestName, TestSource,
};
use crate::error::Result;
use crate::files::{Fingerprint, HashFiles, Tree};

impl Assignment {
    /// For each case, a hash of all that can change its outcome. Points and hints cannot.
    pub fn case_fingerprints(&self) -> Result<Vec<String>> {
        let settings = json!([
            self.limit_settings,
            self.languages,
            self.wording.is_some(),
            self.presentation,
            self.prompts,
            self.skip_sleep,
            self.seed,
            self.terminal,
            self.file,
        ]);
        let shared = Fingerprint::default().add(settings.to_string()).add_tree(&self.given)?.hex();
        let mut judges = Fingerprint::default();
        for judge in self.referee.iter().chain(&self.checkers) {
            judges = judges.add(json!(judge).to_string()).add_tree(&self.readable_by(judge))?;
        }
        let judges = judges.hex();
        // Every command can read the same files, and there may be many commands.
        let mut readable = String::new();
        if self.cases.iter().any(|case| case.kind.input_command().is_some()) {
            readable = Fingerprint::default().add_tree(&self.readable_by_commands())?.hex();
        }
        let mut own_names = String::new();
        let mut prints = Vec::new();
        for case in &self.cases {
            let mut print = Fingerprint::default().add(&shared).add(own_fingerprint(case)?);
            // A run is cut short at a difference unless what follows it counts.
            print = print.add([u8::from(self.goes_on_past_differences(prints.len()))]);
            if let Kind::Calls(calls) = &case.kind {
                // Only a file's first case needs to ask, and its others follow it.
                if calls.judged.start == 0 {
                    own_names = json!(self.defined_by_reference(&calls.file)).to_string();
                }
                print = print.add(&own_names);
            }
            if case.kind.has_validator() {
                print = print.add(&judges);
            }
            if case.kind.input_command().is_some() {
                print = print.add(&readable);
            }
            prints.push(print.short(16));
        }
        Ok(prints)
    }

    /// A hash of the settings as they were written, which decide what outcomes are worth.
    pub fn settings_fingerprint(&self) -> Result<String> {
        let settings =
            self.inventory.select(|path, role| *role == Role::Settings || path == MESSAGES_FILE);
        Ok(Fingerprint::default().add_tree(&settings)?.hex())
    }

    /// A source runs in a folder of its own files, and a command in the assignment's.
    fn readable_by(&self, helper: &Helper) -> Tree {
        match helper {
            Helper::Source(_) => self.inventory.named_by(helper),
            Helper::Command(_) => self.readable_by_commands(),
        }
    }

    fn readable_by_commands(&self) -> Tree {
        self.inventory.select(|_, role| *role != Role::Results)
    }
}

fn own_fingerprint(case: &Case) -> Result<String> {
    let settings = json!([case.args(), case.conditions(), case.compare, case.exit_code]);
    let print = Fingerprint::default().add(settings.to_string());
    let print = print.add_tree(&case.files.given)?.add_tree(&case.files.written)?;
    let print = match &case.kind {
        Kind::Dialogue(dialogue) => match &dialogue.script {
            Script::Transcript(transcript) => print.add(json!(transcript).to_string()),
            Script::Pair { inputs, expected } => print.add(json!([inputs, expected]).to_string()),
        },
        Kind::Calls(calls) => print.add(&calls.file.source).add(json!(calls.judged).to_string()),
        Kind::Test(test) => {
            let TestName { key, may_skip, .. } = test.name();
            let print = print.add(json!([key, may_skip, test.list.source]).to_string());
            match &test.list.source {
                TestSource::Workflow(workflow) => print.add_tree(&workflow.repository)?,
                TestSource::Suite { .. } | TestSource::Command { .. } => print,
            }
        }
        Kind::Command(command) => print.add(json!(command).to_string()),
        Kind::Batch(data) | Kind::Checked(data) | Kind::Refereed(data) => {
            let print = print.add(json!([data.form, data.flags]).to_string());
            let print = print.add_blob(&data.answer)?;
            match &data.input {
                Input::Stored(input) => print.add_blob(input)?,
                Input::Printed(command) => print.add(command.join("\0")),
            }
        }
    };
    Ok(print.hex())
}
