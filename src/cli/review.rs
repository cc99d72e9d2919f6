//! `grader review`: staff's decisions about a graded class, in the browser or by command.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::{Exit, note, print};
use crate::class::overrides::{Decision, SignedPoints, Subject};
use crate::class::review::{self, Change, Saved, server};
use crate::class::summary;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::points::Points;
use crate::report::text::defuse;
use crate::text::decode;

const EXAMPLES: &str = "\
Examples:
  grader review results                     Open the report, with controls
  grader review results score s123 250 --reason 'Checked by hand'
  grader review results adjust s123 -2 --reason 'No comments in the code'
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
        /// Students' ids, or faults' keys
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

fn undo(kind: Kind, name: &str) -> Decision {
    let subject = match kind {
        Kind::Score => Subject::Score(student(name)),
        Kind::LookedAt => Subject::LookedAt(student(name)),
        Kind::Settled => Subject::Settled(student(name)),
        Kind::Adjustment => Subject::Adjustments(student(name)),
        Kind::Fault => Subject::Fault(name.to_owned()),
    };
    Decision::Undo { subject }
}

impl Review {
    fn report(&self, saved: &Saved) -> Result<()> {
        match saved {
            Saved::Published(published) => print(&summary::summary(published, &self.results)),
            Saved::Waiting => print(
                "A run of `grader grade` is under way or was stopped. Decisions are saved, and the reports will show them when it finishes.\n",
            ),
        }
    }

    fn serve(&self, review: review::Review) -> Result<()> {
        interrupt::catch()?;
        let refreshed = review.refresh()?;
        let mut opening_page = None;
        server::serve(review, self.port.unwrap_or(0), |address| {
            print(&format!(
                "Review at {address}\nWhoever has this address can change grades. Ctrl-C stops it.\n\n"
            ))?;
            self.report(&refreshed)?;
            if !self.no_open && std::io::stdout().is_terminal() {
                opening_page = review::open_in_browser(address, &self.results).ok();
                if opening_page.is_none() {
                    note("No browser could be started. Open the address yourself.");
                }
            }
            Ok(())
        })
    }

    fn decide(&self, review: &review::Review, decisions: Vec<Decision>) -> Result<()> {
        let changes: Vec<Change> = decisions
            .into_iter()
            .map(|decision| Change { decision, seen: None, by: self.by.clone() })
            .collect();
        let preview = review.preview(&changes)?;
        if self.dry_run {
            print(&format!(
                "Nothing was saved. Scores that would move: {}.\n",
                preview.moves.len()
            ))?;
            print(&summary::moves(&preview.moves))?;
        } else {
            self.report(&review.save(&changes)?)?;
        }
        print(&summary::exceptions(&preview))
    }

    pub(super) fn run(&self) -> Result<Exit> {
        let review = review::Review::open(&self.results)?;
        let cost = |key: &String, cost, note: &String| Decision::Cost {
            fault: key.clone(),
            cost,
            note: note.clone(),
        };
        match &self.action {
            None | Some(Action::Forget { .. }) if self.dry_run => {
                return Err(Error::Usage(
                    "--dry-run is for a decision about scores. Leave it out".to_owned(),
                ));
            }
            None => self.serve(review),
            Some(Action::Faults) => print(&defuse(&review.list_faults()?)),
            Some(Action::Forget { id }) => self.report(&review.forget(&student(id))?),
            Some(Action::Score { id, score, reason }) => {
                let decision =
                    Decision::Score { student: student(id), score: *score, reason: reason.clone() };
                self.decide(&review, vec![decision])
            }
            Some(Action::Adjust { id, points, reason }) => {
                let decision = Decision::Adjust {
                    student: student(id),
                    points: *points,
                    reason: reason.clone(),
                };
                self.decide(&review, vec![decision])
            }
            Some(Action::LookedAt { ids }) => {
                let marks = ids.iter().map(|id| Decision::LookedAt { student: student(id) });
                self.decide(&review, marks.collect())
            }
            Some(Action::Settle { ids }) => {
                let settle = |id: &String| Decision::Settle {
                    student: student(id),
                    settled: Default::default(),
                };
                self.decide(&review, ids.iter().map(settle).collect())
            }
            Some(Action::Cost { key, cost: points, note }) => {
                self.decide(&review, vec![cost(key, *points, note)])
            }
            Some(Action::Forgive { keys, note }) => {
                self.decide(&review, keys.iter().map(|key| cost(key, Points::ZERO, note)).collect())
            }
            Some(Action::Undo { kind, names }) => {
                self.decide(&review, names.iter().map(|name| undo(*kind, name)).collect())
            }
        }?;
        Ok(Exit::Success)
    }
}
