//! What only the compiled languages provide.

use super::calls::CallSupport;
use super::recipe::Sources;

/// The part of a language's support that concerns what goes into a build.
pub trait Compiling: Sync {
    /// Whether a file is one that a build or an editor left, and that would mislead our own build.
    fn is_leftover(&self, _path: &str) -> bool {
        false
    }
    /// What `{libraries}` has for one of the staff's files, if that is a built library.
    fn library<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }
    /// Changes the sources that are built so that their random numbers follow from `seed`.
    fn fix_seed(&self, _sources: &mut Sources, _seed: u32) {}
    /// Whether its compiler complains of the command that it was given, and not of a source.
    fn blames_command(&self, _complaint: &str) -> bool {
        false
    }
    /// How its functions are called from a `.calls` file, if they can be.
    fn calls(&self) -> Option<&'static dyn CallSupport> {
        None
    }
}

impl Compiling for () {}
