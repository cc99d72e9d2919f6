//! Serves a results folder's report on loopback, with the controls that the offline one lacks.

use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::guard::{Gate, media_type};
use super::site::Site;
use crate::class::{html, overrides};
use crate::error::{Doing, Error, Result};
use crate::interrupt;
use crate::text::visible;

const TEXT: &str = "text/plain; charset=utf-8";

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

fn refusal(error: Error) -> Response {
    let status = match error {
        Error::Usage(_) => StatusCode::BAD_REQUEST,
        Error::Review { .. } => StatusCode::CONFLICT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    reply(status, TEXT, visible::lines(&error.to_string()))
}

fn file(site: &Site, folder: &Path, path: &str) -> Option<Response> {
    let path = if path.is_empty() { "index.html" } else { path };
    let media_type = media_type(path)?;
    if path == html::CONTROLS_PATH {
        return Some(reply(StatusCode::OK, media_type, html::controls(&overrides::user_name())));
    }
    if path.ends_with(".html")
        && let Err(error) = site.catch_up(folder)
    {
        return Some(refusal(error));
    }
    // A link could lead out of the report.
    let file = folder.join(path);
    let real = file.canonicalize().ok().filter(|real| *real == file)?;
    Some(reply(StatusCode::OK, media_type, std::fs::read(real).ok()?))
}

fn respond(site: &Site, method: &Method, path: &str, body: &[u8]) -> Response {
    let (folder, path) = site.locate(path);
    let response = match *method {
        Method::POST => site.answer(&folder, path, body).map(|answer| {
            answer.map_or_else(refusal, |value| {
                reply(StatusCode::OK, "application/json", value.to_string())
            })
        }),
        Method::GET | Method::HEAD => file(site, &folder, path),
        _ => None,
    };
    let advice = "There is no such page. If the class is being graded, try again when that ends.";
    response.unwrap_or_else(|| reply(StatusCode::NOT_FOUND, TEXT, advice))
}

async fn handle(
    State((site, guard)): State<(Arc<Site>, Arc<Gate>)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let Some(path) = guard.admit(&method, uri.path(), &headers).map(str::to_owned) else {
        let advice = "Refused. Use the address that `grader review` printed.";
        return reply(StatusCode::FORBIDDEN, TEXT, advice);
    };
    let response = tokio::task::spawn_blocking(move || respond(&site, &method, &path, &body));
    let bug = "The grader has a bug. Please report it, with what it printed.";
    response.await.unwrap_or_else(|_| reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, bug))
}

/// Serves the results in `folder` until Ctrl-C, and lets a decision that is being saved finish.
/// Port 0 is any free one. `announce` gets the address.
pub fn serve(folder: &Path, port: u16, announce: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let site = Site::open(folder)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.doing("start the server")?.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.map_err(|cause| {
            Error::Usage(format!(
                "port {port} cannot be used ({cause}). Choose another with --port"
            ))
        })?;
        let guard = Gate::new(listener.local_addr().doing("listen on loopback")?.port())?;
        announce(&guard.address())?;
        let router = Router::new().fallback(handle).with_state((Arc::new(site), Arc::new(guard)));
        tokio::spawn(axum::serve(listener, router).into_future());
        while interrupt::check().is_ok() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    })
}
