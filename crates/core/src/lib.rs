//! The plan, recorded runs, judging, scoring, findings and reports.
//!
//! This crate is `no_std`, so the compiler holds that it starts no process, opens no file and
//! reads no clock. [`prelude`] has the few pure parts of the standard library that it uses.

#![no_std]

#[macro_use]
extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod compare;
pub mod error;
pub mod feedback;
pub mod files;
pub mod judge;
pub mod limits;
pub mod plan;
pub mod points;
pub mod prelude;
pub mod report;
pub mod result;
pub mod run;
pub mod score;
#[cfg(test)]
#[path = "../../../tests/seeded/mod.rs"]
mod seeded;
pub mod sets;
pub mod text;
