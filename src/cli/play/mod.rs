//! `grader play`: use the model solution or your own program, as its user.

mod person;

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use self::person::Person;
use super::check::{Target, meant, progress};
use super::options::Running;
use super::{Exit, MESSAGES, note, print};
use crate::assignment::{Assignment, Case, Input, Script, Selection, Visibility};
use crate::build::{Built, HelperRole, LaunchMode, Program};
use crate::error::{Error, Result};
use crate::files::ReadBlob;
use crate::pipeline::{Grader, Order, Submission};
use crate::report::text::defuse;
use crate::run::{Ending, Executor, Job, Limit};
use crate::submission::Found;
use crate::text::catalogue::{Lang, say};
use crate::text::{shell_word, visible};
use crate::{games, interrupt};

const EXAMPLES: &str = "\
Examples:
  grader play tikkupeli                              Play the model solution
  grader play tikkupeli tikkupeli.py                 Play your own program
  grader play tikkupeli tikkupeli.py --finding 1     First type what shows the first fault
  grader play tikkupeli --case pile/40               See what the model solution does in a case";

/// The arguments of `grader play`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Play {
    /// A bundled assignment (tikkupeli, minesweeper, bidding), or a folder
    assignment: String,
    /// Your program: a file, a folder or an archive [default: the model solution]
    submission: Option<String>,
    /// A bundled referee's or generator's other arguments
    #[arg(hide = true)]
    more: Vec<String>,
    /// Check your program, and first type the inputs of the finding with this number
    #[arg(long, value_name = "N", conflicts_with = "case")]
    finding: Option<NonZeroUsize>,
    /// First type the inputs of this case
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    #[command(flatten)]
    running: Running,
}

/// How a game starts.
#[derive(Default)]
struct Opening<'a> {
    /// It has the program's arguments and files.
    case: Option<&'a Case>,
    inputs: Vec<String>,
}

impl Play {
    /// Runs one of the programs that are in this binary, if that is all that is asked for.
    pub(super) fn run_bundled(&self) -> Option<ExitCode> {
        let arguments: Vec<String> = self.submission.iter().chain(&self.more).cloned().collect();
        let asks_for_more = !arguments.is_empty() || self.finding.is_some() || self.case.is_some();
        if asks_for_more && games::NAMES.contains(&self.assignment.as_str()) {
            return None;
        }
        games::play(&self.assignment, &arguments)
    }

    /// Plays a program as `check` would start it.
    pub(super) fn run(&self) -> Result<Exit> {
        interrupt::catch()?;
        let words = [Some(self.assignment.as_str()), self.submission.as_deref()];
        let assignment = Assignment::open(&self.assignment).map_err(|error| {
            meant::assignment_first(error, "play", &words, self.running.lang(None))
        })?;
        let lang = self.running.lang(Some(&assignment));
        if let Some(extra) = self.more.first() {
            return Err(Error::Usage(say!(lang, "one-program", extra = extra)));
        }
        let submission = self.submission.as_deref().map(Path::new);
        let grader = self.running.grader(assignment, Vec::from_iter(submission.map(Into::into)))?;
        let assignment = &*grader.assignment;
        let mut opening = match &self.case {
            Some(name) => case_opening(assignment, name, lang)?,
            None => Opening::default(),
        };
        if submission.is_none() && self.finding.is_none() {
            let Some(reference) = &assignment.reference else {
                return Err(Error::Usage(say!(lang, "no-model", command = self.invocation())));
            };
            let model = grader.builder.helper(HelperRole::Reference, reference, None)?;
            return play(&grader, &model, opening);
        }
        let found =
            Target { invocation: self.invocation(), submission, command: &[] }.find(&grader)?;
        let program = match grader.builder.build(&found, &[])? {
            Built::Program(program) => program,
            Built::Failed(complaint) => {
                note(&defuse(&visible::lines(&complaint.text.trim_end().replace('\t', "    "))));
                return Ok(Exit::FellShort);
            }
        };
        if let Some(number) = self.finding {
            opening = finding_opening(&grader, found, number)?;
        }
        play(&grader, &program, opening)
    }

    fn invocation(&self) -> String {
        format!("grader play {}", shell_word(&self.assignment))
    }
}

fn case_opening<'a>(assignment: &'a Assignment, name: &str, lang: Lang) -> Result<Opening<'a>> {
    // It refuses a hidden case, and advises on a name that is nearly right.
    Selection::named(assignment, &[name.to_owned()], Visibility::Everyone)?;
    let no_inputs = || Error::Usage(say!(lang, "no-inputs", name = name));
    let case = assignment.cases.iter().find(|case| case.name == name).ok_or_else(no_inputs)?;
    // What a referee's case stores is for the referee.
    let data = case.kind.data().filter(|_| assignment.referee.is_none());
    let inputs = match (case.kind.script(), data.map(|data| &data.input)) {
        (Some(Script::Transcript(transcript)), _) => transcript.inputs().map(Into::into).collect(),
        (Some(Script::Pair { inputs, .. }), _) => inputs.to_vec(),
        (None, Some(Input::Stored(input))) => input.text()?.lines().map(Into::into).collect(),
        (None, _) => return Err(no_inputs()),
    };
    Ok(Opening { case: Some(case), inputs })
}

fn finding_opening<'a>(
    grader: &'a Grader,
    found: Found,
    number: NonZeroUsize,
) -> Result<Opening<'a>> {
    let (assignment, lang) = (&grader.assignment, grader.lang);
    let grading = progress::showing(assignment.cases.len(), lang, |done| {
        grader.grade(
            &Submission::found(found),
            Order { done: Some(done), locates: true, ..Order::default() },
        )
    });
    let findings = grading.error.map_or(Ok(grading.result), Err)?.for_student().findings;
    let Some(finding) = findings.get(number.get() - 1) else {
        return Err(Error::Usage(say!(
            lang,
            "no-finding",
            number = number,
            count = findings.len()
        )));
    };
    note(&format!("{}\n", defuse(&format!("{number}. {}", visible::line(&finding.message)))));
    let case = assignment.cases.iter().find(|case| finding.cases.first() == Some(&case.name));
    match (&finding.typed, case) {
        (Some(typed), Some(case)) if typed.total > typed.lines.len() as u64 => {
            case_opening(assignment, &case.name, lang)
        }
        (Some(typed), _) => Ok(Opening { case, inputs: typed.lines.clone() }),
        (None, _) => Ok(Opening { case, inputs: finding.inputs.clone() }),
    }
}

fn play(grader: &Grader, program: &Program, opening: Opening) -> Result<Exit> {
    let lang = grader.lang;
    let mode =
        LaunchMode { files: opening.case.is_some_and(Case::has_files), ..Default::default() };
    let mut job = Job::default();
    if let Some(case) = opening.case {
        job.args = case.args();
        job.given = Some(&case.files.given);
    }
    let mut executor = Executor::new(&grader.builder.runner, program.launch(mode))?;
    let run = executor.run(job, &mut Person::new(opening.inputs));
    // The program may have left a colour on.
    print(&anstyle::Reset.to_string())?;
    let run = run?;
    let errors = run.own_stderr().trim_end();
    if !errors.is_empty() {
        note(&defuse(&visible::lines(&errors.replace('\t', "    "))));
    }
    match run.ending {
        Ending::Exited(0) => return Ok(Exit::Success),
        Ending::Exited(_) | Ending::Stopped => {}
        Ending::Signalled(signal) => note(&say!(lang, "played-signal", signal = signal)),
        Ending::Exceeded(Limit::Cpu | Limit::Wall) => note(&say!(lang, "played-too-long")),
        Ending::Exceeded(_) => note(&say!(lang, "played-too-much")),
    }
    Ok(Exit::FellShort)
}
