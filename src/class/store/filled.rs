//! The filled-in grade sheet in a results folder. Staff may type into it, and no edit is lost.

use std::fs;

use super::Store;
use super::file::checksum;
use crate::error::{Doing, Result};
use crate::files::{self, split_extension};

/// The name in the store of the checksum of the sheet that was last filled in.
pub(super) const FILLED: &str = "filled";
/// How the name of a sheet that was set aside begins.
const EDITED: &str = "gradebook.edited-";

impl Store {
    /// Removes the filled-in sheet, or sets it aside if it is not as it was written.
    pub fn withdraw_filled(&self, name: &str) -> Result<()> {
        let name = files::file_name(name);
        let path = self.folder.join(name);
        let Ok(bytes) = fs::read(&path) else { return Ok(()) };
        if self.aid(FILLED) == Some(checksum(&bytes)) {
            return self.remove(name);
        }
        let extension = split_extension(name).1;
        let names = (1..).map(|number| self.folder.join(format!("{EDITED}{number}.{extension}")));
        let free = names.into_iter().find(|aside| !aside.exists()).expect("numbers never end");
        fs::rename(&path, free).on("rename", &path)
    }

    /// Notes what the filled-in sheet will hold. A copy that holds the same has no edit to keep.
    pub fn expect_filled(&self, bytes: &[u8]) -> Result<()> {
        for name in self.edited_sheets() {
            if fs::read(self.folder.join(&name)).is_ok_and(|edited| edited == bytes) {
                self.remove(&name)?;
            }
        }
        self.save_aid(FILLED, &checksum(bytes))
    }

    fn edited_sheets(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(|name| name.starts_with(EDITED)).collect();
        names.sort();
        names
    }

    /// A warning for each edited sheet that has been set aside, for as long as it is there.
    pub fn edit_warnings(&self) -> Vec<String> {
        let warning = |name| {
            format!(
                "the filled-in sheet was edited by hand, and is kept as {name}. The new sheet lacks those edits: make them with `grader review`, then delete the copy"
            )
        };
        self.edited_sheets().into_iter().map(warning).collect()
    }
}
