//! Puts a finished report on disk. It is the only file here that touches one.

use std::path::Path;

use super::View;
use super::format::Format;
use super::{course, text};
use crate::error::{Doing, Result};
use crate::files;
use crate::result::Graded;

impl Format {
    /// Writes the report to `path`, without colours.
    pub fn write(self, result: &Graded, view: &View, path: &Path) -> Result<()> {
        if self == Self::Aplus && path.is_dir() {
            for (name, content) in course::aplus_files(result, view) {
                files::replace(&path.join(name), content)?;
            }
            return Ok(());
        }
        let report = text::plain(&self.render(result, view)?);
        // A device or a link, such as /dev/stdout, cannot be replaced by renaming.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return std::fs::write(path, report).on("write", path);
        }
        files::replace(path, report)
    }
}
