//! All that the grader knows about programming languages. No other module names one.
//!
//! Each language is a module that implements [`support::Support`], and [`list`] names them all.

mod authored;
mod braces;
mod c;
pub mod calls;
pub mod coverage;
pub mod crash;
mod executable;
mod header;
mod java;
mod libraries;
mod list;
pub mod mutant;
mod node;
mod python;
mod recipe;
mod rust;
mod settings;
pub mod suites;
mod support;
mod table;
pub mod tool;
pub mod toolchain;
pub mod trace;

pub use self::c::prelude::{PRELUDE_NAME, PRELUDE_OBJECT};
pub use self::executable::EXECUTABLE;
pub use self::header::Header;
pub use self::libraries::is_well_known;
pub use self::list::{
    advice, calls_in, helper_files, is_other_dialect, last_words, locate, locate_build_error,
    missing_from_machine, read_crash, set_environment, support,
};
pub use self::recipe::{Method, Recipe, Sources};
pub use self::settings::{Language, PLACEHOLDERS};
#[cfg(linux_kernel)]
pub use self::support::WarmBuild;
pub use self::support::{
    Buffering, Clues, FailedRun, Host, Origin, Pauses, Setup, Support, Tracer,
};
pub use self::table::Languages;
