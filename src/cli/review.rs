//! `grader review`: staff's decisions about a graded class, in the browser or by command.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::{Exit, note, print};
use crate::class::overrides::{self, Decision, FileLine, SignedPoints, Subject};
use crate::class::review::{self, Proposal, SaveOutcome, server};
use crate::class::rounds::{self, CourseResults};
use crate::class::summary;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::points::Points;
use crate::report::text::defuse;
use crate::text::decode;
use crate::time::Time;

const EXAMPLES: &str = "\
Examples:
  grader review results                     Open the report, with controls
  grader review results score s123 250 --reason 'Checked by hand'
  grader review results adjust s123 -2 --reason 'No comments in the code'
  grader review results extend s123 week1 2027-01-18T12:00
  grader review results mark s123 names layout
  grader review results comment s123 main.py:12 'This loop never ends' --cost 1
  grader review results faults
  grader review results forgive KEY --note 'The handout was unclear' --dry-run
  grader review results undo fault KEY";

/// The arguments of `grader review`.
#[derive(Args)]
#[command(after_help = EXAMPLES, subcommand_value_name = "DECISION", disable_help_subcommand = true)]
pub struct Review {
    /// The results folder
    results: PathBuf,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// The port to listen on, such as one that assistants reach through SSH [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Show whose score a decision would move, and save nothing
    #[arg(long, global = true)]
    dry_run: bool,
    /// For a course: the round that the decision is about
    #[arg(long, global = true, value_name = "NAME")]
    round: Option<String>,
    /// Who makes the decision [default: your user name]
    #[arg(long, global = true, value_name = "NAME", env = "GRADER_BY")]
    by: Option<String>,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Score,
    LookedAt,
    Settled,
    Fault,
    Adjustment,
    Extension,
    Marks,
    Comment,
}

#[derive(Subcommand)]
enum Action {
    /// Set a student's score
    Score {
        id: String,
        #[arg(value_parser = parse_score, allow_negative_numbers = true)]
        score: Points,
        /// The student sees it
        #[arg(long)]
        reason: String,
    },
    /// Add points to a student's score, or take some with a minus sign
    Adjust {
        id: String,
        #[arg(allow_hyphen_values = true)]
        points: SignedPoints,
        /// The student sees it. A second adjustment with the same reason replaces the first
        #[arg(long)]
        reason: String,
    },
    /// Give a student another deadline in one round of a course
    Extend {
        id: String,
        #[arg(value_name = "ROUND")]
        extended: String,
        /// Such as 2027-01-18T12:00. A date alone is the end of that day
        time: Time,
    },
    /// Mark a student by hand: name the criteria that are met. The others are not
    Mark {
        id: String,
        #[arg(value_name = "CRITERION")]
        met: Vec<String>,
    },
    /// Comment on a line of a student's program. A second comment on the line replaces the first
    Comment {
        id: String,
        /// A line of the main file, or FILE:LINE
        line: FileLine,
        /// The student sees it beside the line
        text: String,
        /// The points that it takes
        #[arg(long, default_value = "0", value_name = "POINTS")]
        cost: Points,
    },
    /// Mark students as looked at
    LookedAt {
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// Record that the warnings about students have been dealt with
    Settle {
        #[arg(required = true)]
        ids: Vec<String>,
    },
    /// List the class's faults and their keys
    Faults,
    /// Set what a fault costs everyone who has it
    Cost {
        key: String,
        cost: Points,
        /// Those students see it
        #[arg(long)]
        note: String,
    },
    /// Let faults cost nothing. What they kept the cases from reaching stays lost
    Forgive {
        #[arg(required = true)]
        keys: Vec<String>,
        /// Those students see it
        #[arg(long)]
        note: String,
    },
    /// Take decisions back
    Undo {
        kind: Kind,
        /// Students' ids, or faults' keys. For `comment`: one id, and then the lines
        #[arg(required = true)]
        names: Vec<String>,
    },
    /// Drop a student and the score from the folder, for good
    Forget { id: String },
}

fn parse_score(argument: &str) -> Result<Points, String> {
    if argument.trim().starts_with(['+', '-', '−']) {
        return Err("`score` sets the whole score. To add or take points, use `adjust`".to_owned());
    }
    argument.parse()
}

/// An id in the form that a download's names are given.
fn student(id: &str) -> String {
    decode::name(id.as_bytes())
}

/// What `undo` is about.
fn subjects(kind: Kind, names: &[String]) -> Result<Vec<Subject>> {
    let about = match kind {
        Kind::Score => Subject::Score,
        Kind::LookedAt => Subject::LookedAt,
        Kind::Settled => Subject::Settled,
        Kind::Adjustment => Subject::Adjustments,
        Kind::Extension => Subject::Extension,
        Kind::Marks => Subject::Marks,
        Kind::Fault => return Ok(names.iter().cloned().map(Subject::Fault).collect()),
        Kind::Comment => {
            let [id, _, ..] = names else {
                return Err(Error::Usage(
                    "name the student and the line: undo comment ID FILE:LINE".to_owned(),
                ));
            };
            let comment = |line: &String| {
                Ok(Subject::Comment(student(id), line.parse().map_err(Error::Usage)?))
            };
            return names[1..].iter().map(comment).collect();
        }
    };
    Ok(names.iter().map(|id| about(student(id))).collect())
}

impl Review {
    fn report(&self, saved: &SaveOutcome) -> Result<()> {
        match saved {
            SaveOutcome::Published(published) => print(&summary::summary(published, &self.results)),
            SaveOutcome::Waiting => print(
                "A run of `grader grade` is under way or was stopped. Decisions are saved, and the reports will show them when it finishes.\n",
            ),
        }
    }

    /// `summarise` prints how the results stand.
    fn serve(&self, summarise: impl FnOnce() -> Result<()>) -> Result<()> {
        interrupt::catch()?;
        let mut opening_page = None;
        server::serve(&self.results, self.port.unwrap_or(0), |address| {
            print(&format!(
                "Review at {address}\nWhoever has this address can change grades. Ctrl-C stops it.\n\n"
            ))?;
            summarise()?;
            if !self.no_open && std::io::stdout().is_terminal() {
                opening_page = review::open_in_browser(address, &self.results).ok();
                if opening_page.is_none() {
                    note("No browser could be started. Open the address yourself.");
                }
            }
            Ok(())
        })
    }

    fn decide(&self, review: &review::ReviewedClass, decisions: Vec<Decision>) -> Result<()> {
        let changes: Vec<Proposal> = decisions
            .into_iter()
            .map(|decision| Proposal { decision, seen: None, by: self.by.clone() })
            .collect();
        let preview = review.preview(&changes)?;
        if self.dry_run {
            print(&format!(
                "Nothing was saved. Scores that would move: {}.\n",
                preview.moves.len()
            ))?;
            print(&summary::moves(&preview.moves))?;
        } else {
            self.report(&CourseResults::changing(&self.results, || review.save(&changes))?)?;
        }
        print(&summary::exceptions(&preview))
    }

    /// Decides about a round of a course, or serves the whole course.
    fn run_course(&self, results: &CourseResults) -> Result<()> {
        let round = match &self.action {
            Some(Action::Extend { extended, .. }) => Some(extended),
            _ => self.round.as_ref(),
        };
        let by = self.by.clone().unwrap_or_else(overrides::user_name);
        let advice = "For one exercise, name its folder: RESULTS/ROUND/EXERCISE";
        let totals = match (&self.action, round) {
            _ if self.dry_run => {
                return Err(Error::Usage(format!("--dry-run is not for a whole course. {advice}")));
            }
            (None, _) => {
                let summary = rounds::summary(&results.refresh()?, None, &self.results);
                return self.serve(|| print(&summary));
            }
            (Some(Action::Faults), _) => {
                return Err(Error::Usage(format!("a whole course has no faults. {advice}")));
            }
            (Some(_), None) => {
                return Err(Error::Usage(format!(
                    "name the decision's round with --round. {advice}"
                )));
            }
            (Some(Action::Forget { id }), Some(round)) => results.forget(round, &student(id))?,
            (Some(action), Some(round)) => results.decide(round, action.decisions()?, &by)?,
        };
        print(&rounds::summary(&totals, round.map(String::as_str), &self.results))
    }

    pub(super) fn run(&self) -> Result<Exit> {
        if let Some(results) = CourseResults::existing(&self.results) {
            return self.run_course(&results).map(|()| Exit::Success);
        }
        let review = review::ReviewedClass::open(&self.results)?;
        match &self.action {
            _ if self.round.is_some() => Err(Error::Usage(
                "--round is for the results of a whole course. Leave it out".to_owned(),
            )),
            None | Some(Action::Forget { .. }) if self.dry_run => Err(Error::Usage(
                "--dry-run is for a decision about scores. Leave it out".to_owned(),
            )),
            None => {
                let refreshed = CourseResults::changing(&self.results, || review.refresh())?;
                self.serve(|| self.report(&refreshed))
            }
            Some(Action::Faults) => print(&defuse(&review.list_faults()?)),
            Some(Action::Forget { id }) => self
                .report(&CourseResults::changing(&self.results, || review.forget(&student(id)))?),
            Some(action) => self.decide(&review, action.decisions()?),
        }?;
        Ok(Exit::Success)
    }
}

impl Action {
    /// The changes that it makes to the overrides file.
    fn decisions(&self) -> Result<Vec<Decision>> {
        let cost = |key: &String, cost, note: &String| Decision::Cost {
            fault: key.clone(),
            cost,
            note: note.clone(),
        };
        Ok(match self {
            Self::Faults | Self::Forget { .. } => Vec::new(),
            Self::Score { id, score, reason } => vec![Decision::Score {
                student: student(id),
                score: *score,
                reason: reason.clone(),
            }],
            Self::Adjust { id, points, reason } => vec![Decision::Adjust {
                student: student(id),
                points: *points,
                reason: reason.clone(),
            }],
            Self::Extend { id, time, .. } => {
                vec![Decision::Extend { student: student(id), until: *time }]
            }
            Self::Mark { id, met } => {
                vec![Decision::Mark { student: student(id), met: met.clone(), not_met: Vec::new() }]
            }
            Self::Comment { id, line, text, cost } => vec![Decision::Comment {
                student: student(id),
                place: line.clone(),
                text: text.clone(),
                cost: *cost,
                source: String::new(),
            }],
            Self::LookedAt { ids } => {
                ids.iter().map(|id| Decision::LookedAt { student: student(id) }).collect()
            }
            Self::Settle { ids } => {
                let settle = |id: &String| Decision::Settle {
                    student: student(id),
                    settled: Default::default(),
                };
                ids.iter().map(settle).collect()
            }
            Self::Cost { key, cost: points, note } => vec![cost(key, *points, note)],
            Self::Forgive { keys, note } => {
                keys.iter().map(|key| cost(key, Points::ZERO, note)).collect()
            }
            Self::Undo { kind, names } => {
                let subjects = subjects(*kind, names)?.into_iter();
                subjects.map(|subject| Decision::Undo { subject }).collect()
            }
        })
    }
}
