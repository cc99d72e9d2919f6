//! The one judge of dialogues. It learns a program's wording once, over all the cases, and then
//! judges the logic of each step.
//!
//! `suite` says what is due, `heard` cuts a recorded run into steps, `wording` learns which message
//! each of the program's texts stands for, `rows` lays one step beside what was due, `walk` goes
//! through a case, `departure` and `slips` say what was wrong, and `behaviours` counts how much works.

mod answers;
pub mod behaviours;
mod departure;
mod due_lines;
mod heard;
mod pairing;
mod roles;
mod rows;
mod slips;
pub mod suite;
mod values;
pub mod walk;
mod wording;

pub use self::answers::trigger_of;
pub use self::heard::hear;
pub use self::wording::Phrasing;
