//! The requests that are refused before any program runs.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::MESSAGES;
use crate::error::Error;
use crate::result::Graded;
use crate::text::catalogue::{Lang, say};

/// After this many seconds, a queue that was full is worth trying again.
const QUEUE_WAIT: u64 = 15;

/// Why a request is refused.
#[derive(Clone, Debug, PartialEq)]
pub enum Denial {
    NoSuchExercise,
    /// The exercise's files have never worked since the server started.
    OutOfService,
    NoSelfCheck,
    TooLarge {
        megabytes: usize,
    },
    SlowUpload {
        seconds: u64,
    },
    Malformed,
    NoFile,
    /// The sender has made `most` checks in this minute, of which `seconds` are left.
    TooOften {
        most: usize,
        seconds: u64,
    },
    /// The sender has `most` checks in the queue.
    ShareUsed {
        most: usize,
    },
    QueueFull,
    SlowLaneFull,
}

impl Denial {
    /// The `error.kind` in JSON, the status, and the seconds after which to try again.
    fn terms(&self) -> (&'static str, StatusCode, Option<u64>) {
        let (busy, greedy) = (StatusCode::SERVICE_UNAVAILABLE, StatusCode::TOO_MANY_REQUESTS);
        match *self {
            Self::NoSuchExercise => ("no-exercise", StatusCode::NOT_FOUND, None),
            Self::NoSelfCheck => ("no-self-check", StatusCode::NOT_FOUND, None),
            Self::OutOfService => ("out-of-service", busy, Some(600)),
            Self::TooLarge { .. } => ("too-large", StatusCode::PAYLOAD_TOO_LARGE, Some(1)),
            Self::SlowUpload { .. } => ("slow-upload", StatusCode::REQUEST_TIMEOUT, Some(1)),
            Self::Malformed | Self::NoFile => ("bad-request", StatusCode::BAD_REQUEST, None),
            Self::TooOften { seconds, .. } => ("too-often", greedy, Some(seconds)),
            Self::ShareUsed { .. } => ("too-many", greedy, Some(QUEUE_WAIT)),
            Self::QueueFull => ("busy", busy, Some(QUEUE_WAIT)),
            Self::SlowLaneFull => ("busy", busy, Some(120)),
        }
    }

    /// The refusal's name, for scripts and the log.
    pub fn kind(&self) -> &'static str {
        self.terms().0
    }

    /// The refusal in a student's words.
    pub fn message(&self, lang: Lang) -> String {
        match *self {
            Self::NoSuchExercise => say!(lang, "no-exercise"),
            Self::OutOfService => say!(lang, "out-of-service"),
            Self::NoSelfCheck => say!(lang, "no-self-check"),
            Self::TooLarge { megabytes } => say!(lang, "too-large", megabytes = megabytes),
            Self::SlowUpload { seconds } => say!(lang, "slow-upload", seconds = seconds),
            Self::Malformed => say!(lang, "malformed"),
            Self::NoFile => say!(lang, "no-file"),
            Self::TooOften { most, seconds } => {
                say!(lang, "too-often", most = most, seconds = seconds)
            }
            Self::ShareUsed { most } => say!(lang, "share-used", most = most),
            Self::QueueFull => say!(lang, "queue-full", seconds = QUEUE_WAIT),
            Self::SlowLaneFull => say!(lang, "slow-lane-full"),
        }
    }

    fn with_body(&self, body: impl IntoResponse) -> Response {
        let (_, status, wait) = self.terms();
        (status, wait.map(|seconds| [(header::RETRY_AFTER, seconds)]), body).into_response()
    }

    /// The refusal as plain text.
    pub fn as_text(&self, lang: Lang) -> Response {
        self.with_body(self.message(lang))
    }

    /// The refusal as a result of `exercise` that has no score.
    pub fn as_json(&self, exercise: &str, lang: Lang) -> Response {
        let error = Error::fault(self.kind(), self.message(lang));
        self.with_body(axum::Json(Graded::unknown(exercise, lang).failed(&error)))
    }
}
