//! Node's short cut: a start that can use the code that was compiled into Node itself.

use crate::limits::{Limits, MEGABYTE};

/// The option that a quick start leaves out. Any option for the engine makes Node compile its own
/// modules again, which is a quarter of a short run.
pub fn heap_option(limits: Limits) -> String {
    format!("--max-old-space-size={}", limits.memory / MEGABYTE)
}
