//! Source files or a command become a [`Program`]: built once, and ready to be started.

mod builder;
pub mod cache;
mod calls;
mod command;
mod compile;
#[cfg(linux_kernel)]
mod compilers;
mod harnesses;
mod helper;
mod host;
mod places;
mod prelude;
mod program;
mod proof;
mod ready;
mod staff_files;
mod stand_in;
mod submission;
mod suites;
mod syntax;
mod tracing;
#[cfg(linux_kernel)]
mod warm;

pub use self::builder::Builder;
pub use self::calls::CallsDriver;
pub use self::helper::HelperRole;
pub use self::program::{Built, Complaint, LaunchMode, Program};
pub use self::stand_in::StandIn;
pub use self::suites::lacks;
pub use self::tracing::Inspection;
