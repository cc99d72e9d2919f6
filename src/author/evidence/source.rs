//! The reference's source code, and the tool of its language.

use std::sync::Arc;

use crate::assignment::Helper;
use crate::build::Builder;
use crate::files::ReadBlob;
use crate::language::tool::Tool;
use crate::language::{Support, support};
use crate::submission::{self, Found};

/// A reference whose source the assignment holds.
pub struct ReferenceSource {
    pub found: Found,
    pub language: &'static dyn Support,
    /// The language's compiler, or else its interpreter.
    pub tool: Arc<Tool>,
}

impl ReferenceSource {
    /// `None` for a reference that is only a command. A command of two words may name a source.
    pub fn of(builder: &Builder) -> Option<Self> {
        let assignment = &*builder.assignment;
        let (files, interpreter) = match &assignment.reference {
            Some(reference @ Helper::Source(_)) => (assignment.inventory.named_by(reference), None),
            Some(Helper::Command(words)) if words.len() == 2 => {
                (assignment.inventory.named_by(&Helper::Source(words[1].clone())), Some(&words[0]))
            }
            _ => return None,
        };
        let found = submission::find_solution(&files, assignment).ok()?;
        let name = found.language.as_deref().unwrap_or_default();
        let language = support(Some(name));
        let row = assignment.languages.get(name)?;
        let command = interpreter.or(row.build.iter().chain(&row.run).flatten().next())?;
        let tool = builder.toolchain.require(command, "").ok()?;
        Some(Self { found, language, tool })
    }

    /// The text of one of its lines, which count from 1.
    pub fn line(&self, file: &str, line: usize) -> String {
        let text = self.found.files.get(file).and_then(|blob| blob.text().ok()).unwrap_or_default();
        text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim().to_owned()
    }
}
