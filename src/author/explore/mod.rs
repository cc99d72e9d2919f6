//! Finds out what the reference does, by running it on the declared answers.

mod explorer;
pub mod learner;
mod roads;
pub mod search;
pub mod shrink;
mod vocabulary;
mod walker;

pub use self::explorer::Explorer;
pub use self::roads::{Road, Roads};
pub use self::vocabulary::Vocabulary;
pub use self::walker::{LONGEST_WALK, RandomWalker};
