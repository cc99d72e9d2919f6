//! Stores the reference's messages beside the cases, where an author can read and correct them.

use crate::assignment::{Assignment, MESSAGES_FILE};
use crate::author::evidence::ReferenceSource;
use crate::author::folder::own_folder;
use crate::error::Result;
use crate::files::{self, Fingerprint, ReadBlob};
use crate::judge::derive_messages;

use crate::pipeline::Grader;
use crate::text::count;

const EXPLANATION: &str = "\
[[# One line for each thing that the reference prints, with {} for each value. ]]
[[# End a line with [[weight 2]] to make it matter twice as much. `generate` leaves the file alone once you change it. ]]
";

/// The first line tells whether the rest is still as `generate` wrote it.
fn signed(body: &str) -> String {
    format!("[[# generated {} ]]\n{body}", Fingerprint::default().add(body.trim()).short(8))
}

/// Writes the messages of the cases that are now in the assignment's folder, and says what it did.
pub fn write(grader: &Grader) -> Result<Option<String>> {
    let folder = own_folder(&grader.assignment)?;
    if let Some(stored) = grader.assignment.inventory.get(MESSAGES_FILE) {
        let text = stored.text()?;
        if signed(text.split_once('\n').unwrap_or_default().1) != text {
            return Ok(Some(format!(
                "Kept your own {MESSAGES_FILE}. Remove it to have it written anew."
            )));
        }
    }
    let source = ReferenceSource::of(&grader.builder);
    let literals = source.and_then(|own| own.language.literals(&own.found.files));
    let written = Assignment::open_unfinished(&folder.to_string_lossy())?;
    let messages = derive_messages(&written, literals.as_deref());
    if messages.is_empty() {
        return Ok(None);
    }
    files::replace(
        &folder.join(MESSAGES_FILE),
        signed(&format!("{EXPLANATION}{}\n", messages.join("\n"))),
    )?;
    Ok(Some(format!(
        "Wrote the reference's {} to {MESSAGES_FILE}.",
        count(messages.len(), "message")
    )))
}
