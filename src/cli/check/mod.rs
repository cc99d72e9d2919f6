//! `grader check`: one program.

mod output;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;

use self::output::Output;
use super::options::Running;
use super::{Exit, MESSAGES, complain, note, print, warn, watch};
use crate::assignment::{Assignment, Audience, Selection, Visibility};
use crate::error::{Error, Result};
use crate::files::Tree;
use crate::pipeline::{Grader, Work};
use crate::points::Points;
use crate::report::{Format, Replay};
use crate::result::Graded;
use crate::run::Isolation;
use crate::text::catalogue::say;
use crate::text::shell_word;
use crate::{interrupt, submission};

const EXAMPLES: &str = "\
Examples:
  grader check tikkupeli                                Check tikkupeli.py in this folder
  grader check tikkupeli Tikkupeli.java --watch         Check again on each save
  grader check tikkupeli -- python tikkupeli.py         Run your own command
  grader check ./cases main.c --report junit=junit.xml  Use a folder of NAME.in and NAME.out";

/// The arguments of `grader check`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or a folder
    assignment: String,
    /// A file, a folder or an archive [default: the assignment's file in this folder]
    submission: Option<PathBuf>,
    /// How to start the program. With SUBMISSION, {file} stands for the program that was found
    #[arg(last = true)]
    command: Vec<String>,
    /// Run only this case, or this group
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Check again whenever the program is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: Output,
    /// Exit with 0 if the score reaches N, even if some cases fail
    #[arg(long, value_name = "N", conflicts_with = "cases")]
    fail_under: Option<Points>,
    /// For staff: show the cases of hidden groups too
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    running: Running,
}

impl Check {
    /// Checks once, or on each save.
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        if !self.watch {
            return self.once();
        }
        match self.keep_checking() {
            Ok(()) | Err(Error::Interrupted) => Ok(Exit::Interrupted),
            Err(error) => Err(error),
        }
    }

    fn keep_checking(&self) -> Result<()> {
        let assignment = Assignment::open(&self.assignment)?;
        let lang = self.running.lang(Some(&assignment));
        let mut named = Vec::from_iter(self.submission.as_deref());
        named.extend(self.command.iter().map(Path::new).filter(|path| path.is_file()));
        let is_source =
            |path: &Path| assignment.languages.of_file(&path.to_string_lossy()).is_some();
        watch::repeat(&named, is_source, || {
            if std::io::stdout().is_terminal() && self.output.format == Format::Text {
                print("\x1b[2J\x1b[H")?;
            }
            self.once()?;
            note(&format!("\n{}", say!(lang, "watching")));
            Ok(())
        })
    }

    fn once(&self) -> Result<Exit> {
        let mut result = Graded::unknown(&self.assignment, self.running.lang(None));
        let exit = match self.grade(&mut result) {
            Ok(graded) => {
                result = graded;
                self.exit_for(&result)
            }
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                result = result.failed(&error);
                complain(&error)
            }
        };
        if !self.show_hidden {
            result = result.for_student();
        }
        self.output.deliver(&result, self.cases.is_empty().then(|| self.replay()))?;
        Ok(exit)
    }

    fn exit_for(&self, result: &Graded) -> Exit {
        let is_enough = match self.fail_under {
            Some(least) => result.score >= Some(least),
            None => result.all_passed(),
        };
        if is_enough { Exit::Success } else { Exit::FellShort }
    }

    fn replay(&self) -> Replay {
        let mut before = format!("grader check {}", shell_word(&self.assignment));
        if let Some(path) = &self.submission {
            before += &format!(" {}", shell_word(&path.to_string_lossy()));
        }
        if self.show_hidden {
            before += " --show-hidden";
        }
        let mut after = String::new();
        if !self.command.is_empty() {
            after += " --";
        }
        for word in &self.command {
            after += &format!(" {}", shell_word(word));
        }
        Replay { before, after }
    }

    /// `blank` is kept up to date, to be the result if grading fails.
    fn grade(&self, blank: &mut Graded) -> Result<Graded> {
        let for_students = self.output.is_for_a_course_system();
        let audience = if for_students { Audience::Students } else { Audience::Holder };
        let mut assignment = Assignment::open_for(&self.assignment, audience)?;
        warn(&assignment.warnings);
        let lang = self.running.lang(Some(&assignment));
        *blank = Graded::blank(&assignment, lang, Isolation::None);
        if let Some(least) = self.fail_under.filter(|least| *least > assignment.max_score()) {
            return Err(Error::Usage(format!(
                "--fail-under {least} can never be reached: the assignment gives {} points",
                assignment.max_score()
            )));
        }
        let sight = if self.show_hidden { Visibility::Staff } else { Visibility::Everyone };
        let selection = Selection::named(&assignment, &self.cases, sight)?;
        let own_command = self.submission.is_none() && !self.command.is_empty();
        let mut running = self.running.clone();
        running.no_sandbox |= own_command;
        let runner = running.runner(&mut assignment, self.submission.iter().cloned().collect())?;
        if runner.isolation == Isolation::None && !running.no_sandbox {
            note(&say!(lang, "no-sandbox"));
        }
        let mut grader = Grader::new(&assignment, &runner, lang, running.jobs())?;
        grader.verbose = self.output.verbose;
        let known = grader.left_out(&selection);
        let work = if own_command {
            let program = grader.builder.own_command(&self.command)?;
            *blank = grader.blank_for_trusted(&program);
            Work::Run(Box::new(program), known)
        } else {
            let mut found = grader.find(&self.files(&assignment, blank)?, &self.command)?;
            if let Some(path) = self
                .submission
                .as_ref()
                .filter(|path| path.is_file() && path.ends_with(&found.path))
            {
                found = grader.with_imports(found, path)?;
                found.path = path.to_string_lossy().into_owned();
            }
            *blank = grader.blank(Some(&found));
            grader.work(&found, &self.command, known)?
        };
        let outcomes = grader.run_one(work)?;
        Ok(grader.score_selection(&selection, &outcomes, blank.clone()))
    }

    fn files(&self, assignment: &Assignment, blank: &Graded) -> Result<Tree> {
        let folder = assignment.folder.as_deref();
        if let Some(path) = &self.submission {
            return submission::open(path, folder);
        }
        let mut tree = submission::nearby(&assignment.languages, folder)?;
        let wanted = assignment.file.as_deref();
        let is_wanted = |path: &str| {
            assignment.languages.of_file(path).is_some()
                && wanted.is_none_or(|wanted| submission::has_name(path, wanted))
        };
        match wanted {
            // The one in this very folder is meant, whatever copies lie about.
            Some(wanted) if tree.contains_key(wanted) => {
                tree.retain(|path, _| path == wanted || !is_wanted(path))
            }
            _ if tree.keys().any(|path| is_wanted(path)) => {}
            _ => {
                return Err(Error::Missing(say!(
                    blank.lang,
                    "no-submission",
                    file = wanted.unwrap_or("program"),
                    assignment = shell_word(&self.assignment)
                )));
            }
        }
        Ok(tree)
    }
}
