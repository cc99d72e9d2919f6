//! What every request shares, and the one way from an upload to its result.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use axum::http::{HeaderMap, header};
use tokio::sync::watch;

use super::MESSAGES;
use super::denial::Denial;
use super::exercises::{Edition, Offering};
use super::graders::{IdleGraders, Yardstick};
use super::queue::{CheckQueue, LONGEST_CHECK, Ticket, Unfinished};
use super::senders::Senders;
use super::state::StateFolder;
use crate::assignment::Assignment;
use crate::class::store::Details;
use crate::error::{Error, Result};
use crate::interrupt::Cancel;
use crate::result::Graded;
use crate::result::outcome::Verdict;
use crate::run::{Isolation, Settings};
use crate::text::catalogue::{Lang, say};
use crate::text::json_name;

/// For each check that may run at once, this many graders are kept warm.
const IDLE_GRADERS: usize = 4;

/// What staff chose on the command line.
pub struct ServeOptions {
    /// The folder of the course or the assignment, or a bundled name.
    pub served: String,
    /// The course's rounds to serve, if not all.
    pub rounds: Vec<String>,
    /// Where the server listens.
    pub listen: SocketAddr,
    /// The reverse proxies that are not on this machine.
    pub proxies: Vec<IpAddr>,
    /// The server's own folder, if not the usual one.
    pub state: Option<PathBuf>,
    /// How many checks run at once, beside the slow ones.
    pub jobs: usize,
    /// The most self-checks that may wait.
    pub queue: usize,
    /// The most self-checks that one sender may make in a minute.
    pub rate: usize,
    /// The most megabytes in one upload.
    pub upload_megabytes: usize,
    /// The language for a student who has not chosen one.
    pub lang: Option<Lang>,
    /// How programs are run.
    pub running: Settings,
    /// Writes one line of the log.
    pub log: fn(&str),
}

/// A running server.
pub struct GradingService {
    /// What staff chose.
    pub options: ServeOptions,
    /// The exercises, as they are now.
    pub offering: watch::Sender<Arc<Offering>>,
    /// The checks that wait or run.
    pub queue: CheckQueue,
    /// Who sends checks.
    pub senders: Senders,
    graders: IdleGraders,
    /// The server's own folder and key.
    pub state: StateFolder,
}

/// The language that a tag such as `fi-FI` names, if we have it.
fn lang_of(tag: &str) -> Option<Lang> {
    let code = tag.trim().split(['-', '_', ';']).next()?;
    Lang::ALL.into_iter().find(|lang| json_name(lang).eq_ignore_ascii_case(code))
}

/// Whether a check took about as long as others of its kind will.
fn is_usual(graded: &Result<Details>) -> bool {
    let is_odd = |verdict| {
        matches!(
            verdict,
            Verdict::TimeLimit | Verdict::OutputLimit | Verdict::MemoryLimit | Verdict::BuildFailed
        )
    };
    graded.as_ref().is_ok_and(|graded| !graded.result.cases.iter().any(|case| is_odd(case.verdict)))
}

/// The result that tells a student of `error`. Most errors are worded for staff, and may name their files.
pub fn without_score(assignment: &Assignment, error: &Error, lang: Lang) -> Graded {
    let mut result = Graded::blank(assignment, lang, Isolation::None).failed(error);
    let message = match (error, error.kind()) {
        (Error::Missing(_), _) | (_, "no-program" | "misnamed") => match &assignment.file {
            Some(file) => say!(lang, "no-program-named", file = file),
            None => say!(lang, "no-program", endings = assignment.languages.endings()),
        },
        (_, "ambiguous") => say!(lang, "ambiguous"),
        (_, "unreadable" | "unsafe-archive" | "too-large") => say!(lang, "bad-archive"),
        (_, "too-slow") => say!(lang, "too-slow"),
        (Error::Review { message, .. }, _) => message.clone(),
        _ => say!(lang, "our-fault"),
    };
    result.error.iter_mut().for_each(|problem| problem.message.clone_from(&message));
    result
}

impl GradingService {
    /// With an empty queue.
    pub fn new(options: ServeOptions, state: StateFolder, offering: Offering) -> Self {
        Self {
            offering: watch::Sender::new(Arc::new(offering)),
            queue: CheckQueue::new(options.jobs, options.queue),
            senders: Senders::new(options.proxies.clone(), options.rate),
            graders: IdleGraders::new(IDLE_GRADERS * options.jobs),
            state,
            options,
        }
    }

    /// Writes one line of the log.
    pub fn log(&self, line: &str) {
        (self.options.log)(line);
    }

    /// The exercise with this name, as it is now.
    pub fn edition(&self, name: &str) -> Result<Arc<Edition>, Denial> {
        let offering = self.offering.borrow();
        let denial =
            if offering.lists(name) { Denial::OutOfService } else { Denial::NoSuchExercise };
        offering.editions.get(name).cloned().ok_or(denial)
    }

    /// The language that was `asked` for, or else staff's, the exercise's or the browser's.
    pub fn lang(&self, asked: Option<&str>, exercise: &str, headers: &HeaderMap) -> Lang {
        let browsers = headers.get(header::ACCEPT_LANGUAGE).and_then(|list| list.to_str().ok());
        asked
            .and_then(lang_of)
            .or(self.options.lang)
            .or_else(|| self.edition(exercise).ok()?.whole.lang)
            .or_else(|| browsers?.split(',').find_map(lang_of))
            .unwrap_or_default()
    }

    /// What to grade against: `assignment`, which is `edition`'s.
    pub fn yardstick(
        &self,
        edition: &Arc<Edition>,
        assignment: &Arc<Assignment>,
        lang: Lang,
    ) -> Yardstick {
        let secrets = self.offering.borrow().secrets.clone();
        Yardstick { edition: edition.clone(), assignment: assignment.clone(), secrets, lang }
    }

    /// Grades the files that `fetch` gives, when the ticket's turn comes. `first_name` is the name
    /// of the first of them. The log's line starts with `label`, and has nothing of the student's.
    pub async fn grade(
        self: &Arc<Self>,
        ticket: Ticket,
        label: &str,
        yardstick: Yardstick,
        first_name: &str,
        fetch: impl Fn() -> Result<Vec<(String, Vec<u8>)>> + Send + Sync + 'static,
    ) -> Result<Result<Details>, Denial> {
        let (name, since) = (yardstick.edition.name.clone(), Instant::now());
        let language = yardstick.assignment.languages.of_file(first_name).unwrap_or_default();
        let (kind, service) = (format!("{label} {name} {language}"), self.clone());
        let work = move |cancel: Cancel| service.graders.grade(&yardstick, &fetch()?, cancel);
        let graded = match ticket.run(kind, work, is_usual).await {
            Ok(graded) => graded,
            Err(Unfinished::CrowdedOut) => return Err(Denial::SlowLaneFull),
            Err(Unfinished::Abandoned) => {
                Err(Error::review("too-slow", format!("it ran for {} s", LONGEST_CHECK.as_secs())))
            }
            Err(Unfinished::Bug) => {
                Err(Error::fault("bug", "the grader has a bug. Please report it"))
            }
        };
        let outcome = match &graded {
            Ok(Details { result: Graded { score: Some(score), max_score, .. }, .. }) => {
                format!("{score}/{max_score}")
            }
            Ok(details) => details.result.status.to_string(),
            Err(error @ (Error::Review { .. } | Error::Missing(_))) => {
                format!("no score ({})", error.kind())
            }
            Err(error) => format!("error ({}): {error}", error.kind()),
        };
        self.log(&format!("{label} {name} {:.2}s {outcome}", since.elapsed().as_secs_f64()));
        Ok(graded)
    }
}
