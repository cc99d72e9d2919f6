//! Judges a dialogue that did not come to the letter: what is only presentation, and what is not.
//!
//! `search` finds a message in output, `alignment` lays one step's output beside what was due,
//! `review` goes through the steps of a case, and `undecided` settles with the other cases what one
//! case cannot show.

mod alignment;
mod pause;
mod review;
mod search;
mod undecided;

pub use self::pause::asks_for_enter;
pub use self::review::{Afterwards, Heard, Plan, Review};
pub use self::undecided::settle;
