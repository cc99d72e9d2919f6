//! The report for staff: an overview, and a page for each student. The templates escape every value.

mod badge;
mod chart;
mod decisions;
mod list;
mod overview;
mod prose;
pub mod result;
mod student;

use std::path::Path;

pub use self::overview::{write_overview, write_unfinished};
pub use self::student::student;
use crate::error::Result;
use crate::files;

/// Every page loads this script. In the folder it is empty, and the server puts [`controls`] there.
pub const CONTROLS_PATH: &str = "report/controls.js";

/// The script that shows the controls, and sends decisions to the server. They are `user`'s, unless
/// whoever makes them types another name.
pub fn controls(user: &str) -> String {
    format!("{}\naskForName({});\n", include_str!("controls.js"), serde_json::json!(user))
}

/// Writes the style sheets and the scripts that all the pages of a folder share.
fn write_shared(folder: &Path) -> Result<()> {
    for (name, text) in [
        ("result.css", result::RESULT_STYLE),
        ("style.css", include_str!("style.css")),
        ("page.js", include_str!("page.js")),
        ("view.js", include_str!("view.js")),
        ("overview.js", include_str!("overview.js")),
        ("student.js", include_str!("student.js")),
        ("controls.js", "// `grader review` serves the controls in this file's place.\n"),
    ] {
        files::replace(&folder.join("report").join(name), text)?;
    }
    Ok(())
}
