//! A+'s grader protocol: a GET shows an exercise, and a POST is a submission to it.

mod inbox;
mod link;
mod receipt;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::{Query, Request};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::time::{Instant, sleep_until};

pub use self::inbox::Inbox;
use self::inbox::{Admission, aside, unix_now};
pub use self::link::AplusOptions;
use self::receipt::Receipt;
use super::denial::Denial;
use super::exercises::Edition;
use super::queue::QueueState;
use super::upload::Upload;
use super::{MESSAGES, pages};
use crate::class::html::prose::prose;
use crate::text::catalogue::{Lang, say};

/// A+ waits for 15 s. A result that takes longer than this is posted later.
const TIME_TO_ANSWER: Duration = Duration::from_secs(10);
/// Behind this many checks a submission is told to wait at once, since each request that we keep
/// open ties up one of A+'s few workers.
const LONG_LINE: usize = 20;

/// The parameters of A+'s requests that we use.
#[derive(Default, Deserialize)]
#[serde(default)]
struct AplusParameters {
    submission_url: String,
    post_url: Option<String>,
    uid: String,
}

/// Answers a `request` about `exercise`, if it is A+'s.
pub async fn answer(inbox: &Arc<Inbox>, exercise: &str, lang: Lang, request: Request) -> Response {
    if let Err(reason) = inbox.link.believe(request.headers(), unix_now()) {
        return refuse(inbox, StatusCode::UNAUTHORIZED, &reason);
    }
    let edition = match inbox.service.edition(exercise) {
        Ok(edition) => edition,
        Err(denial) => return denial.as_text(lang),
    };
    let Query(parameters) =
        Query::<AplusParameters>::try_from_uri(request.uri()).unwrap_or_default();
    if request.method() != Method::POST {
        return pages::aplus_exercise(&edition, parameters.post_url.as_deref(), lang);
    }
    match inbox.link.path_of(&parameters.submission_url) {
        Some(path) => submit(inbox, edition, path, &parameters.uid, lang, request).await,
        None => refuse(
            inbox,
            StatusCode::BAD_REQUEST,
            "its submission_url does not start with the address of --aplus",
        ),
    }
}

fn refuse(inbox: &Inbox, status: StatusCode, reason: &str) -> Response {
    let message = format!("a request was refused, since {reason}");
    inbox.service.log(&format!("aplus {message}"));
    (status, message).into_response()
}

/// An answer that has no result: the meta `tags`, and a sentence for the student.
fn notice(tags: &[(&str, &str)], sentence: &str) -> Response {
    let tags = Vec::from_iter(tags.iter().map(|&(name, value)| (name, value.to_owned())));
    pages::aplus_answer(&tags, &format!("<p>{}</p>", prose(sentence).0))
}

async fn submit(
    inbox: &Arc<Inbox>,
    edition: Arc<Edition>,
    path: &str,
    user: &str,
    lang: Lang,
    request: Request,
) -> Response {
    let (deadline, name) = (Instant::now() + TIME_TO_ANSWER, edition.name.clone());
    let denied = |denial: Denial| {
        inbox.service.log(&format!("aplus {name} refused ({})", denial.kind()));
        match denial {
            // These are the student's to mend. After any other, A+ tries again or shows an error.
            Denial::TooLarge { .. } | Denial::NoFile | Denial::ShareUsed { .. } => {
                notice(&[("status", "rejected")], &denial.message(lang))
            }
            _ => denial.as_text(lang),
        }
    };
    let receipt = match Upload::read(request, inbox.service.options.upload_megabytes).await {
        Ok(upload) => Receipt::new(&name, path, user, lang, unix_now(), &upload.files),
        Err(denial) => return denied(denial),
    };
    let own = inbox.clone();
    let (submission, mut told) = match aside(move || own.accept(receipt, &edition.stamp)).await {
        Ok(Admission::Stored(submission, told)) => (submission, told),
        Ok(Admission::Graded(earlier)) => {
            return pages::aplus_answer(&earlier.tags(), &earlier.feedback);
        }
        Ok(Admission::Denied(denial)) => return denied(denial),
        Err(error) => {
            return refuse(inbox, StatusCode::INTERNAL_SERVER_ERROR, &format!("we {error}"));
        }
    };
    let mut queued = submission.queued.clone();
    let is_long_wait = |state: &QueueState| matches!(*state, QueueState::Waiting { ahead, is_slow } if is_slow || ahead > LONG_LINE);
    tokio::select! {
        _ = told.wait_for(Option::is_some) => {}
        Ok(_) = queued.wait_for(is_long_wait) => {}
        () = sleep_until(deadline) => {}
    }
    match &*told.borrow() {
        Some(assessment) => {
            submission.is_answered.store(true, Ordering::SeqCst);
            pages::aplus_answer(&assessment.tags(), &assessment.feedback)
        }
        None => notice(&[("status", "accepted"), ("wait", "1")], &say!(lang, "aplus-wait")),
    }
}
