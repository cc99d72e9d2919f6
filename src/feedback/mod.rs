//! Outcomes become findings: what to fix, in a beginner's words.

mod explain;
mod findings;

pub use self::findings::gather;

crate::text::catalogue::catalogue!("messages.toml");
