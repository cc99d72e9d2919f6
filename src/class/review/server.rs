//! Serves a results folder's report on loopback, with the controls that the offline one lacks.

use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::decide::{Change, Review, Saved};
use super::guard::{Guard, media_type};
use crate::class::{html, overrides};
use crate::error::{Doing, Error, Result};
use crate::interrupt;
use crate::text::visible;

const TEXT: &str = "text/plain; charset=utf-8";

struct Site {
    review: Review,
    guard: Guard,
    /// The text of the overrides file that the pages are known to show.
    shown_decisions: Mutex<String>,
}

fn reply(status: StatusCode, media_type: &str, body: impl Into<Bytes>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
    ];
    (status, headers, body.into()).into_response()
}

fn json_reply(outcome: Result<Value>) -> Response {
    match outcome {
        Ok(value) => reply(StatusCode::OK, "application/json", value.to_string()),
        Err(error) => {
            let status = match error {
                Error::Usage(_) => StatusCode::BAD_REQUEST,
                Error::Review { .. } => StatusCode::CONFLICT,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            };
            reply(status, TEXT, visible::lines(&error.to_string()))
        }
    }
}

fn changes(body: &[u8]) -> Result<Vec<Change>> {
    serde_json::from_slice(body).map_err(|cause| Error::Usage(format!("not saved: {cause}")))
}

impl Site {
    /// The overrides file may be edited by hand while the review runs.
    fn show_current_decisions(&self) -> Result<()> {
        let mut shown =
            self.shown_decisions.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let current = overrides::read_source(self.review.folder())?;
        if *shown != current {
            self.review.catch_up()?;
            *shown = current;
        }
        Ok(())
    }

    fn file(&self, path: &str) -> Option<Response> {
        let path = if path.is_empty() { "index.html" } else { path };
        let media_type = media_type(path)?;
        if path == html::CONTROLS_PATH {
            return Some(reply(
                StatusCode::OK,
                media_type,
                html::controls(&overrides::user_name()),
            ));
        }
        if path.ends_with(".html")
            && let Err(error) = self.show_current_decisions()
        {
            return Some(json_reply(Err(error)));
        }
        // A link could lead out of the report.
        let file = self.review.folder().join(path);
        let real = file.canonicalize().ok().filter(|real| *real == file)?;
        Some(reply(StatusCode::OK, media_type, std::fs::read(real).ok()?))
    }

    fn preview(&self, body: &[u8]) -> Result<Value> {
        let mut preview = self.review.preview(&changes(body)?)?;
        for one in &mut preview.moves {
            one.student = visible::line(&one.student);
        }
        Ok(json!(preview))
    }

    fn save(&self, body: &[u8]) -> Result<Value> {
        Ok(match self.review.save(&changes(body)?)? {
            Saved::Published(published) => json!({ "moved": published.moves.len() }),
            Saved::Waiting => json!({ "waiting": true }),
        })
    }

    fn respond(&self, method: &Method, uri: &Uri, headers: &HeaderMap, body: &[u8]) -> Response {
        let Some(path) = self.guard.admit(method, uri.path(), headers) else {
            let advice = "Refused. Use the address that `grader review` printed.";
            return reply(StatusCode::FORBIDDEN, TEXT, advice);
        };
        let response = match (method, path) {
            (&Method::POST, "preview") => Some(json_reply(self.preview(body))),
            (&Method::POST, "save") => Some(json_reply(self.save(body))),
            (&Method::GET | &Method::HEAD, _) => self.file(path),
            _ => None,
        };
        let advice =
            "There is no such page. If the class is being graded, try again when that ends.";
        response.unwrap_or_else(|| reply(StatusCode::NOT_FOUND, TEXT, advice))
    }
}

async fn handle(
    State(site): State<Arc<Site>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let response =
        tokio::task::spawn_blocking(move || site.respond(&method, &uri, &headers, &body));
    let bug = "The grader has a bug. Please report it, with what it printed.";
    response.await.unwrap_or_else(|_| reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, bug))
}

/// Serves until Ctrl-C, and lets a decision that is being saved finish. Port 0 is any free one.
/// `announce` gets the address.
pub fn serve(review: Review, port: u16, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.doing("start the server")?.block_on(async {
        let listener =
            tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|cause| {
                Error::Usage(format!(
                    "port {port} cannot be used ({cause}). Choose another with --port"
                ))
            })?;
        let guard = Guard::new(listener.local_addr().doing("listen on loopback")?.port())?;
        announce(&guard.address())?;
        let site = Site { review, guard, shown_decisions: Mutex::default() };
        let router = Router::new().fallback(handle).with_state(Arc::new(site));
        tokio::spawn(axum::serve(listener, router).into_future());
        while interrupt::check().is_ok() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    })
}
