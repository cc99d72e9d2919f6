//! The report for staff: an overview, and a page for each student. The templates escape every value.

mod badge;
mod chart;
mod course;
mod decisions;
mod list;
mod marking;
mod overview;
pub mod prose;
pub mod result;
mod student;

use std::path::Path;

use askama::Template;

pub use self::course::write_course;
pub use self::overview::{write_overview, write_unfinished};
pub use self::student::student;
use crate::error::{Doing, Result};
use crate::files;

/// `value` as JSON for an attribute, in which a student's invisible characters are escapes.
fn attribute_json(value: impl serde::Serialize) -> String {
    let json = crate::report::json(&value).expect("a value is JSON");
    json.lines().map(str::trim_start).collect()
}

/// Every page loads this script. In the folder it is empty, and the server puts [`controls`] there.
pub const CONTROLS_PATH: &str = "report/controls.js";

/// The script that shows the controls, and sends decisions to the server. They are `user`'s, unless
/// whoever makes them types another name.
pub fn controls(user: &str) -> String {
    let scripts = [include_str!("controls.js"), include_str!("marking.js")].concat();
    format!("{scripts}\nstartControls({});\n", serde_json::json!(user))
}

/// A folder's name as one segment of an address.
pub fn in_address(name: &str) -> String {
    let Ok(encoded) = askama::filters::urlencode_strict(name);
    encoded.to_string()
}

/// Writes a folder's `index.html`, its data, and the style sheets and scripts that its pages share.
fn write_index(folder: &Path, page: &impl Template, class_script: &str) -> Result<()> {
    for (name, text) in [
        ("class.js", class_script),
        ("course.js", include_str!("course.js")),
        ("result.css", result::RESULT_STYLE),
        ("style.css", include_str!("style.css")),
        ("page.js", include_str!("page.js")),
        ("view.js", include_str!("view.js")),
        ("overview.js", include_str!("overview.js")),
        ("student.js", include_str!("student.js")),
        ("controls.js", "// `grader review` serves the controls in this file's place.\n"),
    ] {
        let path = folder.join("report").join(name);
        if !std::fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            files::replace(&path, text)?;
        }
    }
    files::replace(&folder.join("index.html"), page.render().doing("draw the report")?)
}
