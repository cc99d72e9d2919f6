//! What a line of output is: one of the exercise's messages, and the values in it.

pub mod drawing;
pub mod reader;
pub mod templates;
pub mod tokens;
