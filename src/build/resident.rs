//! Builds the program of ours that plays many of a submission's cases in one process.

use super::builder::Builder;
use super::compile::{Order, Product, Trust};
use crate::error::Result;
use crate::files::{Blob, Tree};
use crate::language::{self, Pauses, Sources};
use crate::run::Launch;

/// With fewer cases, a resident saves less than it costs.
const FEWEST_CASES: usize = 4;

impl Builder<'_> {
    /// Gives `launch` its language's resident, if it has one that builds here.
    pub(super) fn add_resident(&self, order: &Order, launch: &mut Launch) -> Result<()> {
        let support = language::support(order.language);
        let Some(host) = support.host() else { return Ok(()) };
        let settings = support.settings();
        let is_standard =
            settings.build == order.settings.build && settings.run == order.settings.run;
        if !is_standard || self.assignment.cases.len() < FEWEST_CASES || self.runner.settings.cold {
            return Ok(());
        }
        let files = Tree::from([(host.file.to_owned(), Blob::Bundled(host.source.as_bytes()))]);
        let order = Order {
            own: Sources { files, main: host.file.to_owned() },
            project: None,
            path: host.file,
            language: order.language,
            settings,
            trust: Trust::Author,
            pauses: Pauses::Real,
            limits: order.limits,
        };
        // Many threads may get here at once, and one build is enough.
        let _alone = self.host_build.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Product::Compiled(compiled) = self.compile(&order)?
            && let Some(out) = compiled.out
        {
            launch.resident = (host.command)(&launch.command, &out);
            launch.readable.push(out);
        }
        Ok(())
    }
}
