//! `data/`: the cases, and how each is compared.

use super::{FILE, Reader, Settings, words};
use crate::assignment::manifest::Mode;
use crate::assignment::{Case, Compare, Input, Script};
use crate::error::Result;
use crate::files::{self, Blob, Tree, subtree};

impl Reader {
    pub(super) fn cases(
        &mut self,
        flags: &[String],
        interactive: bool,
        custom: bool,
    ) -> Result<Vec<(String, Case)>> {
        let data = subtree(&self.tree, "data");
        let mut cases = Vec::new();
        for (path, input) in data.iter().filter(|(path, _)| !path.contains(".files/")) {
            let Some((name, (group, _))) = path.strip_suffix(".in").zip(path.split_once('/'))
            else {
                continue;
            };
            // The other folders test the validators, and samples of a dialogue may be for show.
            let answer = data.get(&format!("{name}.ans")).cloned();
            if !["sample", "secret"].contains(&group)
                || interactive && group == "sample" && answer.is_none()
            {
                continue;
            }
            let Some(answer) = answer.or(interactive.then(|| Blob::of(""))) else {
                self.mistakes
                    .push(format!("data/{name}.ans is missing. Add it, with the right answer"));
                continue;
            };
            let settings = self.case_settings(name)?;
            let own_flags =
                settings.get("output_validator_args").or(settings.get("output_validator_flags"));
            let judge_flags = [flags, &words(own_flags)].concat();
            let input = Input::Stored(input.clone());
            let case = Case {
                name: name.to_owned(),
                group: 0,
                script: if interactive {
                    Script::Refereed { input, answer }
                } else {
                    Script::Batch { input, answer }
                },
                compare: if custom {
                    Compare::default()
                } else {
                    self.default_validator(name, &judge_flags)
                },
                args: words(settings.get("args")),
                exit_code: Some(0),
                given: subtree(&data, &format!("{name}.files")),
                written: Tree::new(),
                judge_flags,
            };
            cases.push((group.to_owned(), case));
        }
        Ok(cases)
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
        let mut compare =
            Compare { mode: Mode::Words, ignore_ascii_case: true, ..Default::default() };
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            match flag.as_str() {
                "case_sensitive" => compare.ignore_ascii_case = false,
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
