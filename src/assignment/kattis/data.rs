//! `data/`: the cases, and how each is compared.

use super::{FILE, Reader, SAMPLE, Settings, words};
use crate::assignment::{
    Alphabet, Case, CaseFiles, Compare, Conditions, Data, Form, Input, Kind, Mode, Role, Visibility,
};
use crate::error::Result;
use crate::files::{self, Blob, subtree};

impl Reader<'_> {
    /// The cases in one folder of `data/`. `flags` are the whole problem's.
    pub(super) fn cases(&mut self, group: &str, flags: &[String]) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for (path, input) in subtree(&self.tree, &format!("data/{group}")) {
            if let Some(name) = path.strip_suffix(".in").filter(|name| !name.contains(".files/")) {
                cases.extend(self.case(format!("{group}/{name}"), input, flags)?);
            }
        }
        Ok(cases)
    }

    fn case(&mut self, name: String, input: Blob, flags: &[String]) -> Result<Option<Case>> {
        let interactive = self.assignment.referee.is_some();
        let answer = match self.tree.get(&format!("data/{name}.ans")) {
            Some(answer) => answer.clone(),
            // A sample of a dialogue may be for show.
            None if interactive && name.starts_with(SAMPLE) => return Ok(None),
            None if interactive => Blob::of(""),
            None => {
                self.mistakes
                    .push(format!("data/{name}.ans is missing. Add it, with the right answer"));
                return Ok(None);
            }
        };
        let settings = self.case_settings(&name)?;
        let own_flags =
            settings.get("output_validator_args").or(settings.get("output_validator_flags"));
        let flags = [flags, &words(own_flags)].concat();
        let is_judged = interactive || !self.assignment.checkers.is_empty();
        let compare =
            if is_judged { Compare::default() } else { self.default_validator(&name, &flags) };
        let data = Data {
            args: words(settings.get("args")),
            conditions: Conditions::Contest,
            input: Input::Stored(input),
            answer,
            form: Form::Verbatim,
            flags,
        };
        let kind = match (interactive, is_judged) {
            (true, _) => Kind::Refereed(data),
            (false, true) => Kind::Checked(data),
            (false, false) => Kind::Batch(data),
        };
        let inventory = &mut self.assignment.inventory;
        for extension in ["in", "ans", "yaml"] {
            inventory.claim_file(Role::Case(name.clone()), &format!("data/{name}.{extension}"));
        }
        let given = inventory.claim_folder(Role::Case(name.clone()), &format!("data/{name}.files"));
        Ok(Some(Case {
            name,
            group: 0,
            weight: None,
            kind,
            compare,
            exit_code: Some(0),
            files: CaseFiles { given, ..Default::default() },
            visibility: Visibility::default(),
        }))
    }

    /// A case's own settings over those of the folders that it is in.
    fn case_settings(&mut self, name: &str) -> Result<Settings> {
        const HARMLESS: [&str; 11] = [
            "output_validator_args",
            "output_validator_flags",
            "args",
            "input_validator_args",
            "input_validator_flags",
            "input_visualizer_args",
            "output_visualizer_args",
            "on_reject",
            "full_feedback",
            "hint",
            "description",
        ];
        let mut sources = vec![format!("data/{name}.yaml")];
        let mut folder = name;
        while !folder.is_empty() {
            folder = files::parent(folder);
            sources.extend(
                ["testdata.yaml", "test_group.yaml"]
                    .map(|file| format!("data/{}", files::join(folder, file))),
            );
        }
        let mut settings = Settings::new();
        for file in sources.iter().rev() {
            for (key, value) in self.yaml(file)? {
                if !HARMLESS.contains(&&*key) {
                    self.unsupported(file, &format!("`{key}`"));
                }
                settings.insert(key, value);
            }
        }
        Ok(settings)
    }

    fn default_validator(&mut self, name: &str, flags: &[String]) -> Compare {
        let mut compare = Compare {
            mode: Mode::Words,
            ignore_case: true,
            alphabet: Alphabet::Contest,
            ..Default::default()
        };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "case_sensitive" => compare.ignore_case = false,
                "space_change_sensitive" => compare.mode = Mode::Exact,
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let tolerance = flags.next().and_then(|number| number.parse().ok());
                    if tolerance.is_none() {
                        self.mistakes.push(format!(
                            "data/{name}: the validator flag `{flag}` needs a number after it"
                        ));
                    }
                    if !flag.contains("relative") {
                        compare.absolute_tolerance = tolerance;
                    }
                    if !flag.contains("absolute") {
                        compare.relative_tolerance = tolerance;
                    }
                }
                _ => self.unsupported(FILE, &format!("the validator flag `{flag}`")),
            }
        }
        compare
    }
}
