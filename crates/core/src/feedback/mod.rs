//! Outcomes become findings: what to fix, in a beginner's words.

mod calls;
mod example;
mod explain;
mod findings;
mod joining;
mod slips;
mod titles;

pub use self::explain::Runtime;
pub use self::findings::{findings, hidden_note};
pub use self::joining::join_by_line;
use crate::plan::Group;
use crate::text::catalogue::Lang;

crate::text::catalogue::catalogue!("messages.toml");

/// What students know a group as.
pub fn group_title(group: &Group, lang: Lang) -> &str {
    group.title.as_ref().map_or(&group.name, |title| title.get(lang))
}
