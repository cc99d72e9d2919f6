//! The Linux launcher. Three processes stand behind each executor:
//!
//! - the **keeper**, our own binary again, outside the sandbox. It ends everything below it when
//!   the grader goes away, however that happens;
//! - the **spawner**, inside the sandbox, which forks once for each case and reaps it. It is a
//!   loop in our own binary, or for a warm start the program's own runtime;
//! - the **case**. A seccomp filter hands some of its system calls to the grader's thread: that
//!   is how we know that it waits, and how its forks, signals and writes are watched.

mod broker;
mod case;
mod channel;
mod children;
mod confine;
mod filter;
mod guard;
pub mod keeper;
mod launcher;
mod ledger;
mod plan;
mod spawner;
mod streams;
mod sys;
mod terminal;
mod tree;
mod view;
mod waits;

pub use self::launcher::{Launcher, try_out};
