//! `grader check`: one program.

mod course;
pub(super) mod meant;
mod output;
pub(super) mod progress;
mod repository;
mod target;

use std::path::{Path, PathBuf};

use clap::Args;

use self::output::Output;
pub(super) use self::target::Target;
use super::options::Running;
use super::{Exit, MESSAGES, complain, note, warn, watch};
use crate::assignment::{Assignment, Selection, Visibility};
use crate::course::Course;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::pipeline::{Grader, Keep, Order, Submission};
use crate::points::Points;
use crate::report::{Replay, news};
use crate::result::Graded;
use crate::run::Isolation;
use crate::submission::Found;
use crate::text::catalogue::say;
use crate::text::shell_word;

const EXAMPLES: &str = "\
Examples:
  grader check tikkupeli                                Check tikkupeli.py in this folder
  grader check tikkupeli Tikkupeli.java --watch         Check again on each save
  grader check tikkupeli -- python tikkupeli.py         Run your own command
  grader check ./cases main.c --report junit=junit.xml  Use a folder of NAME.in and NAME.out";

/// The arguments of `grader check`.
#[derive(Args, Clone)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or the folder of an assignment or a course
    assignment: String,
    /// A file, a folder or an archive [default: the assignment's file in this folder]
    submission: Option<PathBuf>,
    /// How to start the program. With SUBMISSION, {file} stands for the program that was found
    #[arg(last = true)]
    command: Vec<String>,
    /// Run only this case, or this group
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// For a course: check only this round
    #[arg(long = "round", value_name = "NAME")]
    rounds: Vec<String>,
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
    /// The program, where a course has already told it from the other exercises'.
    #[arg(skip)]
    found: Option<Found>,
}

/// What one check came to.
struct Checked {
    result: Graded,
    exit: Exit,
    /// Whether typing a finding's inputs again shows its fault again.
    is_playable: bool,
}

impl Check {
    /// Checks once, or on each save.
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        if let Some(course) = Course::open_with(&self.assignment, &self.rounds)? {
            return self.run_course(&course);
        }
        if !self.watch {
            let checked = self.once()?;
            self.deliver(&checked, None)?;
            return Ok(checked.exit);
        }
        match self.keep_checking() {
            Ok(()) | Err(Error::Interrupted) => Ok(Exit::Interrupted),
            Err(error) => Err(error),
        }
    }

    fn keep_checking(&self) -> Result<()> {
        let assignment = self.open()?;
        let lang = self.running.lang(Some(&assignment));
        let mut named = Vec::from_iter(self.submission.as_deref());
        named.extend(self.command.iter().map(Path::new).filter(|path| path.is_file()));
        let is_source =
            |path: &Path| assignment.languages.of_file(&path.to_string_lossy()).is_some();
        let mut last: Option<Graded> = None;
        watch::repeat(&named, is_source, || {
            self.output.clear_screen()?;
            let checked = self.once()?;
            let result = &checked.result;
            let has_run = news::has_run(result);
            let news = last.as_ref().filter(|_| has_run).map(|last| news::since(last, result));
            self.deliver(&checked, Some(&news.unwrap_or_default()))?;
            note(&format!("\n{}", say!(lang, "watching")));
            // A save in the middle of an edit does not wipe out what there is to compare with.
            if has_run || last.is_none() {
                last = Some(checked.result);
            }
            Ok(())
        })
    }

    fn deliver(&self, checked: &Checked, news: Option<&[String]>) -> Result<()> {
        let replay = self.cases.is_empty().then(|| self.replay(checked));
        let submission = self.submission.as_deref();
        self.output.deliver(&checked.result, submission, replay, news)
    }

    fn once(&self) -> Result<Checked> {
        let result = Graded::unknown(&self.assignment, self.running.lang(None));
        let mut checked = Checked { result, exit: Exit::Success, is_playable: false };
        match self.grade(&mut checked) {
            Ok(()) => checked.exit = self.exit_for(&checked.result),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                checked.result = checked.result.failed(&error);
                checked.exit = complain(&error);
            }
        }
        if !self.show_hidden {
            checked.result = checked.result.for_student();
        }
        Ok(checked)
    }

    fn exit_for(&self, result: &Graded) -> Exit {
        let is_enough = match self.fail_under {
            Some(least) => result.score >= Some(least),
            None => result.all_passed(),
        };
        if is_enough { Exit::Success } else { Exit::FellShort }
    }

    fn replay(&self, checked: &Checked) -> Replay {
        let mut named = vec![self.assignment.clone()];
        named.extend(self.submission.iter().map(|path| path.to_string_lossy().into_owned()));
        named.extend(self.running.words());
        let line = |words: &[String]| -> String {
            words.iter().map(|word| format!(" {}", shell_word(word))).collect()
        };
        let can_play = checked.is_playable && self.command.is_empty() && !self.show_hidden;
        let play = can_play.then(|| format!("grader play{}", line(&named)));
        if self.show_hidden {
            named.push("--show-hidden".to_owned());
        }
        let after = if self.command.is_empty() {
            String::new()
        } else {
            format!(" --{}", line(&self.command))
        };
        Replay { before: format!("grader check{}", line(&named)), after, play }
    }

    fn open(&self) -> Result<Assignment> {
        Assignment::open(&self.assignment).map_err(|error| {
            let submission = self.submission.as_deref().and_then(Path::to_str);
            let words = [Some(self.assignment.as_str()), submission];
            meant::assignment_first(error, "check", &words, self.running.lang(None))
        })
    }

    /// Keeps `checked` up to date, so that it says all that is known if grading fails.
    fn grade(&self, checked: &mut Checked) -> Result<()> {
        let assignment = self.open()?;
        warn(&assignment.warnings);
        let lang = self.running.lang(Some(&assignment));
        checked.result = Graded::blank(&assignment, lang, Isolation::None);
        checked.is_playable = assignment.referee.is_none();
        let mut running = self.running.clone();
        running.no_sandbox |= self.is_own_command();
        let builder = running.builder(assignment, self.submission.iter().cloned().collect())?;
        let mut grader = Grader::new(builder, lang, running.jobs())?;
        if self.output.verbose {
            grader.keep = Keep::Dialogue;
        }
        let assignment = &*grader.assignment;
        // A suite's tests have now become cases, and may have brought points.
        checked.result = grader.blank(None);
        if let Some(least) = self.fail_under.filter(|least| *least > assignment.max_score()) {
            return Err(Error::Usage(format!(
                "--fail-under {least} can never be reached: the assignment gives {} points",
                assignment.max_score()
            )));
        }
        let sight = if self.show_hidden { Visibility::Staff } else { Visibility::Everyone };
        let selection = Selection::named(assignment, &self.cases, sight)?;
        if grader.builder.runner.isolation == Isolation::None && !running.no_sandbox {
            note(&say!(lang, "no-sandbox"));
        }
        let chosen = (0..assignment.cases.len()).filter(|&index| selection.has(index)).count();
        let submission = self.submission(&grader)?;
        let grading = progress::showing(chosen, lang, |done| {
            let order = Order {
                selection: Some(selection),
                locates: true,
                done: Some(done),
                ..Order::default()
            };
            grader.grade(&submission, order)
        });
        checked.result = grading.result;
        grading.error.map_or(Ok(()), Err)
    }

    fn is_own_command(&self) -> bool {
        self.submission.is_none() && !self.command.is_empty()
    }

    /// Finds the program.
    fn submission(&self, grader: &Grader) -> Result<Submission> {
        if self.is_own_command() {
            return Ok(Submission::trusted(grader.builder.own_command(&self.command)?));
        }
        let target = Target {
            invocation: format!("grader check {}", shell_word(&self.assignment)),
            submission: self.submission.as_deref(),
            command: &self.command,
        };
        let found = self.found.clone().map_or_else(|| target.find(grader), Ok)?;
        Ok(Submission::Files { found, command: self.command.clone() })
    }
}
