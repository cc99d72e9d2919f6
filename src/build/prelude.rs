//! Compiles a language's prelude once. It takes longer than a first course's program does.

use std::sync::PoisonError;

use super::builder::Builder;
use super::compile::{Order, Product, Trust};
use crate::error::Result;
use crate::files::{Blob, Tree};
use crate::language::{self, Language, PRELUDE_NAME, PRELUDE_OBJECT, Sources};
use crate::run::{Launch, Place};

impl Builder {
    /// Has `build` link the compiled prelude in the place of its source. An author's own command keeps
    /// the source, since its options may change what that becomes.
    pub(super) fn use_compiled_prelude(&self, order: &Order, build: &mut Launch) -> Result<()> {
        let support = language::support(order.language);
        let Some(command) = support.prelude_build() else { return Ok(()) };
        if order.settings.build != support.settings().build {
            return Ok(());
        }
        let own = Order {
            own: Sources { files: Tree::new(), main: "grader-nothing".to_owned() },
            project: None,
            path: PRELUDE_NAME,
            settings: Language { build: Some(command), ..support.settings() },
            harness_units: None,
            trust: Trust::Author,
            ..*order
        };
        // Many threads may get here at once, and one build is enough.
        let _alone = self.host_build.lock().unwrap_or_else(PoisonError::into_inner);
        let Product::Compiled(compiled) = self.compile(&own)? else { return Ok(()) };
        if let (Some(out), Place::Fresh(files)) = (&compiled.out, &mut build.place)
            && let Some(word) = build.command.iter_mut().rfind(|word| *word == PRELUDE_NAME)
        {
            let mut sources = Sources { files: std::mem::take(files), main: String::new() };
            sources.replace(PRELUDE_OBJECT, Blob::at(out.join(PRELUDE_OBJECT)));
            (*files, *word) = (sources.files, PRELUDE_OBJECT.to_owned());
        }
        Ok(())
    }
}
