//! The parts of an assignment that go to others.

use std::collections::HashSet;

use super::folder::manifest;
use super::inventory::names;
use super::unlisted::files_of_test;
use super::{Assignment, Role, SAMPLES};
use crate::error::{Error, Result};
use crate::files::{self, Blob, ReadBlob, Tree};

impl Assignment {
    /// What grading needs on another machine.
    pub fn files_for_grading(&self) -> Tree {
        let accepted = format!("{SAMPLES}/accepted");
        let has_reports = self.cases.iter().any(|case| case.reported_test().is_some());
        let needs_solution =
            self.derived_limit.is_some() || has_reports && self.reference.is_none();
        let mut tree = self.inventory.select(|path, role| match role {
            Role::Sample => needs_solution && names(&accepted, path),
            Role::Results | Role::Dotfile => false,
            _ => true,
        });
        for helper in self.reference.iter().chain(&self.referee).chain(&self.checkers) {
            tree.extend(self.inventory.named_by(helper));
        }
        tree
    }

    /// Only what is known to be public, so a stray solution stays behind.
    pub fn files_for_students(&self) -> Result<Tree> {
        let open: Vec<_> = self.cases.iter().filter(|case| !case.is_hidden()).collect();
        if open.is_empty() {
            let advice = "Add a group that is not";
            return Err(Error::Usage(format!(
                "every case is hidden, so students would have nothing to run. {advice}"
            )));
        }
        let open_names: HashSet<&str> = open.iter().map(|case| case.name_of_files()).collect();
        let is_open = |name: &String| {
            self.groups.iter().any(|group| group.name == *name && !group.is_hidden())
        };
        let commands: Vec<_> = open.iter().filter_map(|case| case.kind.input_command()).collect();
        let is_for_open_case =
            |path: &str| commands.iter().flat_map(|run| run.words()).any(|word| names(word, path));
        let mut tree = self.inventory.select(|path, role| match role {
            Role::Settings | Role::Given | Role::Judge | Role::Handout => true,
            Role::Case(name) => open_names.contains(name.as_str()),
            Role::Checks(groups) => groups.iter().any(is_open),
            Role::InputMaker => is_for_open_case(path),
            Role::Reference | Role::Sample | Role::Results | Role::Dotfile | Role::Unknown => false,
        });
        for helper in self.referee.iter().chain(&self.checkers).chain(&commands) {
            for path in self.inventory.named_by(helper).keys() {
                // A word such as `large` may only happen to be a group's name too.
                let group = path.split('/').next().unwrap_or_default();
                let by_chance = self.groups.iter().any(|known| known.name == group)
                    && !helper.words().iter().any(|word| word.ends_with(files::file_name(path)));
                if !tree.contains_key(path) && !by_chance {
                    return Err(Error::Usage(format!(
                        "{path} is not for students, but `{}` needs it. Give that program a file of its own, or hide the cases that use it",
                        helper.words().join(" ")
                    )));
                }
            }
        }
        for files in self.cases.iter().filter(|case| case.is_hidden()).map(files_of_test) {
            // Cutting the tests out would leave their data and helpers behind.
            if let [file] = files[..]
                && tree.contains_key(file)
            {
                return Err(Error::Usage(format!(
                    "{file} holds both open and hidden tests, and students would get all of it. Move the hidden tests to a file of their own, in a hidden group"
                )));
            }
        }
        if let Some(source) = tree.get(manifest::FILE) {
            let public = manifest::for_students(&source.text()?, self);
            tree.insert(manifest::FILE.to_owned(), Blob::of(public.map_err(Error::Author)?));
        }
        Ok(tree)
    }
}
