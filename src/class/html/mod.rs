//! The report for staff: an overview, and a page for each student. The templates escape every value.

mod chart;
mod marks;
mod overview;
mod student;

pub use self::overview::{write_overview, write_unfinished};
pub use self::student::student;

/// Every page loads this script. In the folder it is empty, and the server puts [`CONTROLS`] there.
pub const CONTROLS_PATH: &str = "report/controls.js";
/// The script that shows the controls, and sends decisions to the server.
pub const CONTROLS: &str = include_str!("controls.js");
