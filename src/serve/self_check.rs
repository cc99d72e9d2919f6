//! A student's check of their own program, against the students' copy of the assignment.
//!
//! The result goes only into the answer to the request that asked for it. So there is nothing to
//! keep, no address at which another could find it, and a check that nobody waits for stops.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

use super::denial::Denial;
use super::graders::Yardstick;
use super::queue::{QueueState, Ticket};
use super::service::{GradingService, without_score};
use super::upload::Upload;
use super::{MESSAGES, pages};
use crate::class::store::Details;
use crate::report::{self, news};
use crate::result::{Graded, Status};
use crate::text::catalogue::{Lang, say};

/// The page asks for this type: a line of JSON for each change in the queue, and one for the report.
const LINES: &str = "application/x-ndjson";
/// A line comes at least this often, so that no proxy takes the connection for dead.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// The page sends the last result back with the next try, unless it has more bytes than this.
const LARGEST_PREVIOUS: usize = 128 * 1024;
const LABEL: &str = "check";

/// A check that has been let in, and whose files have come.
struct SelfCheck {
    service: Arc<GradingService>,
    ticket: Ticket,
    yardstick: Yardstick,
    upload: Upload,
}

/// Answers the `request` of `sender` to check a program of `exercise`.
pub async fn answer(
    service: Arc<GradingService>,
    exercise: &str,
    sender: IpAddr,
    lang: Lang,
    request: Request,
) -> Response {
    let is_for_page = request.headers().get(header::ACCEPT).is_some_and(|wanted| wanted == LINES);
    let checked = match SelfCheck::admit(&service, exercise, sender, lang, request).await {
        Ok(check) if is_for_page => return check.into_lines(),
        Ok(check) => check.result().await,
        Err(denial) => Err(log_denial(&service, exercise, denial)),
    };
    match checked {
        Ok(Details { result, .. }) => {
            let status = if result.status == Status::Error {
                StatusCode::INTERNAL_SERVER_ERROR
            } else {
                StatusCode::OK
            };
            let json = report::json(&result).map_err(|error| error.to_string());
            (status, [(header::CONTENT_TYPE, "application/json")], json).into_response()
        }
        Err(denial) => denial.as_json(exercise, lang),
    }
}

fn log_denial(service: &GradingService, exercise: &str, denial: Denial) -> Denial {
    if denial != Denial::NoSuchExercise {
        service.log(&format!("{LABEL} {exercise} refused ({})", denial.kind()));
    }
    denial
}

impl SelfCheck {
    /// Takes a place in the queue before it reads the files, so the queue bounds their memory too.
    async fn admit(
        service: &Arc<GradingService>,
        exercise: &str,
        sender: IpAddr,
        lang: Lang,
        request: Request,
    ) -> Result<Self, Denial> {
        let edition = service.edition(exercise)?;
        let open = edition.open.as_ref().map_err(|_| Denial::NoSelfCheck)?;
        service.senders.count(sender, Instant::now())?;
        let ticket = service.queue.admit(sender)?;
        let upload = Upload::read(request, service.options.upload_megabytes).await?;
        let yardstick = service.yardstick(&edition, open, lang);
        Ok(Self { service: service.clone(), ticket, yardstick, upload })
    }

    async fn result(self) -> Result<Details, Denial> {
        let Self { service, ticket, yardstick, upload: Upload { files, .. } } = self;
        let Yardstick { edition, assignment, lang, .. } = yardstick.clone();
        let first_name = files[0].0.clone();
        let graded =
            service.grade(ticket, LABEL, yardstick, &first_name, move || Ok(files.clone()));
        let graded = graded.await.map_err(|denial| log_denial(&service, &edition.name, denial))?;
        let mut details = graded.unwrap_or_else(|error| Details {
            result: without_score(&assignment, &error, lang),
            sources: Vec::new(),
        });
        if details.result.score.is_some() && !Arc::ptr_eq(&assignment, &edition.whole) {
            let whole = lang.number(edition.whole.max_score());
            details.result.notes.push(say!(lang, "only-open", whole = whole));
        }
        Ok(details)
    }

    /// The answer for the page, which is written while the check goes on.
    fn into_lines(mut self) -> Response {
        let (lines, mut written) = mpsc::channel::<Value>(1);
        let (lang, state) = (self.yardstick.lang, self.ticket.state.clone());
        let previous = std::mem::take(&mut self.upload.previous);
        tokio::spawn(async move {
            let checked = tokio::select! {
                biased;
                () = lines.closed() => return,
                checked = self.result() => checked,
                never = tell_progress(state, lang, &lines) => match never {},
            };
            let last = tokio::task::spawn_blocking(move || match checked {
                Ok(details) => report_line(details, &previous),
                Err(denial) => json!({ "error": { "message": denial.message(lang) } }),
            });
            if let Ok(last) = last.await {
                let _ = lines.send(last).await;
            }
        });
        let body = futures_util::stream::poll_fn(move |context| {
            written
                .poll_recv(context)
                .map(|line| line.map(|line| Ok::<_, Infallible>(format!("{line}\n"))))
        });
        ([("content-type", LINES), ("x-accel-buffering", "no")], Body::from_stream(body))
            .into_response()
    }
}

async fn tell_progress(
    mut state: watch::Receiver<QueueState>,
    lang: Lang,
    lines: &mpsc::Sender<Value>,
) -> Infallible {
    loop {
        let progress = match *state.borrow_and_update() {
            QueueState::Waiting { ahead, is_slow: false } => {
                say!(lang, "waiting", place = ahead + 1)
            }
            QueueState::Waiting { ahead, is_slow: true } => {
                say!(lang, "waiting-slow", place = ahead + 1)
            }
            QueueState::Running { is_slow: false } => say!(lang, "running"),
            _ => say!(lang, "running-slow"),
        };
        let _ = lines.send(json!({ "progress": progress })).await;
        if let Ok(Err(_)) = tokio::time::timeout(HEARTBEAT, state.changed()).await {
            return std::future::pending().await;
        }
    }
}

/// The report as HTML, and what the page is to send back as `previous`.
fn report_line(details: Details, previous: &[u8]) -> Value {
    let previous: Option<Graded> = serde_json::from_slice(previous).ok();
    let has_run = news::has_run(&details.result);
    let news =
        previous.as_ref().filter(|_| has_run).map(|before| news::since(before, &details.result));
    let html = pages::report(&details, &news.unwrap_or_default());
    // A try that does not even build does not wipe out what there is to compare with.
    let kept =
        previous.filter(|_| !has_run).unwrap_or(Graded { cases: Vec::new(), ..details.result });
    let kept = serde_json::to_string(&kept).ok().filter(|json| json.len() <= LARGEST_PREVIOUS);
    json!({ "html": html, "previous": kept })
}
