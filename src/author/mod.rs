//! Writing and checking an assignment: `new`, `record`, `import`, `generate`, `verify`, `export`.

pub mod against;
mod answers;
mod case_files;
mod evidence;
mod explore;
pub mod export;
mod folder;
pub mod generate;
pub mod import;
mod player;
mod progress;
pub mod record;
mod reference;
mod selection;
mod trials;
pub mod verify;

pub use self::folder::{own_folder, skeleton, write_new_folder};
pub use self::progress::Progress;
