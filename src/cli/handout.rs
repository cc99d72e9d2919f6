//! `grader handout`: what an assignment asks for.

use clap::Args;

use super::{Exit, MESSAGES, print};
use crate::assignment::{Assignment, Inventory};
use crate::error::{Error, Result};
use crate::files::ReadBlob;
use crate::report::text::defuse;
use crate::text::catalogue::{Lang, say};
use crate::text::visible;

/// The arguments of `grader handout`.
#[derive(Args)]
#[command(after_help = "Examples:\n  grader handout tikkupeli --lang fi\n  grader handout ./lab3")]
pub struct Handout {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or a folder
    assignment: String,
    /// The language, if there are several [default: the assignment's, or else the locale's]
    #[arg(long, value_parser = super::options::lang_parser())]
    lang: Option<Lang>,
}

impl Handout {
    /// Prints the handout.
    pub(super) fn run(&self) -> Result<Exit> {
        let assignment = Assignment::open_unfinished(&self.assignment)?;
        let lang = self.lang.or(assignment.lang).unwrap_or_else(crate::text::locale_lang);
        let Some((path, blob)) = assignment.inventory.handout(lang) else {
            return Err(Error::Usage(say!(lang, "no-handout", assignment = self.assignment)));
        };
        let text = if Inventory::is_plain_text(&path) {
            blob.text()?.replace('\t', "    ")
        } else {
            let path = assignment.folder.unwrap_or_default().join(path);
            say!(lang, "handout-elsewhere", path = path.display())
        };
        print(&format!("{}\n", defuse(&visible::lines(text.trim_end()))))?;
        Ok(Exit::Success)
    }
}
