//! `grader handout`: what an assignment asks for.

use clap::Args;

use super::{Exit, MESSAGES, print};
use crate::assignment::{Assignment, Role};
use crate::error::{Error, Result};
use crate::files::{ReadBlob, file_name, split_extension};
use crate::report::text::defuse;
use crate::text::catalogue::{Lang, say};
use crate::text::{json_name, visible};

/// How the name of the main handout starts, the likeliest first.
const STARTS: [&str; 4] = ["handout", "statement", "problem", "readme"];
const TEXT_ENDINGS: [&str; 5] = ["md", "txt", "rst", "tex", ""];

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
        let handouts = assignment.inventory.with_role(&Role::Handout);
        let ranked =
            handouts.iter().filter_map(|(path, blob)| Some((rank(path, lang)?, path, blob)));
        let Some((_, path, blob)) = ranked.min_by_key(|(rank, ..)| *rank) else {
            return Err(Error::Usage(say!(lang, "no-handout", assignment = self.assignment)));
        };
        let text = if is_text(path) {
            blob.text()?.replace('\t', "    ")
        } else {
            let path = assignment.folder.unwrap_or_default().join(path);
            say!(lang, "handout-elsewhere", path = path.display())
        };
        print(&format!("{}\n", defuse(&visible::lines(text.trim_end()))))?;
        Ok(Exit::Success)
    }
}

fn is_text(path: &str) -> bool {
    let ending = split_extension(file_name(path)).1;
    TEXT_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The lowest is shown: text before anything else, then by its name, then by its language.
fn rank(path: &str, lang: Lang) -> Option<[usize; 3]> {
    let name = file_name(path).to_lowercase();
    let start = STARTS.iter().position(|start| name.starts_with(start))?;
    let is_in = |lang: &Lang| name.split(['.', '-', '_']).any(|part| part == json_name(lang));
    let language = match Lang::ALL.iter().find(|lang| is_in(lang)) {
        Some(own) if *own == lang => 0,
        None => 1,
        Some(_) => 2,
    };
    Some([usize::from(!is_text(path)), start, language])
}
