//! Lets a partner hear only what a terminal would show.

use anstream::adapter::StripBytes;

use crate::error::Result;
use crate::plan::Presentation;
use crate::prelude::*;
use crate::run::{Flow, Partner, Readiness, Reply, Wait};

/// Takes colours and other escape codes out of a stream, where presentation is lenient.
pub struct EscapeFilter(Option<StripBytes>);

impl EscapeFilter {
    /// It removes nothing unless presentation is lenient.
    pub fn new(presentation: Presentation) -> Self {
        Self((presentation == Presentation::Lenient).then(StripBytes::new))
    }

    /// The part of `output` that would show. A code may be split between two calls.
    pub fn shown(&mut self, output: &[u8]) -> Vec<u8> {
        match &mut self.0 {
            Some(filter) => filter.strip_next(output).flatten().copied().collect(),
            None => output.to_vec(),
        }
    }
}

/// A partner behind an [`EscapeFilter`].
pub struct Screen<'a> {
    partner: &'a mut dyn Partner,
    filter: EscapeFilter,
}

impl<'a> Screen<'a> {
    /// Stands between a program and `partner`.
    pub fn new(partner: &'a mut dyn Partner, presentation: Presentation) -> Self {
        Self { partner, filter: EscapeFilter::new(presentation) }
    }
}

impl Partner for Screen<'_> {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        match &self.filter.shown(output)[..] {
            [] => Ok(Flow::Continue),
            shown => self.partner.hear(shown),
        }
    }

    fn readiness(&mut self) -> Readiness {
        self.partner.readiness()
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        self.partner.answer(wait)
    }
}
