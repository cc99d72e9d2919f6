//! The server's addresses. All but `/health` start with the course's key.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, Query, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::aplus::{self, Inbox};
use super::denial::Denial;
use super::service::GradingService;
use super::{MESSAGES, pages, self_check, upload};
use crate::text::catalogue::{Lang, say};

/// The pages load nothing from elsewhere, and a link in a handout does not give the key away.
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

type Shared = State<Arc<GradingService>>;

/// What an address names, and the language to answer in.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    /// The exercise's name. A lone assignment is meant without it.
    exercise: String,
    file: String,
    #[serde(skip)]
    lang: Lang,
}

#[derive(Deserialize)]
struct LangParameter {
    lang: Option<String>,
}

impl FromRequestParts<Arc<GradingService>> for Asked {
    type Rejection = Response;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &Arc<GradingService>,
    ) -> Result<Self, Response> {
        let Path(mut asked) = Path::<Self>::from_request_parts(parts, service)
            .await
            .map_err(IntoResponse::into_response)?;
        let offering = service.offering.borrow().clone();
        if asked.exercise.is_empty() && offering.title.is_none() {
            asked.exercise.extend(offering.editions.keys().cloned());
        }
        let chosen =
            Query::<LangParameter>::try_from_uri(&parts.uri).ok().and_then(|query| query.0.lang);
        Ok(Self { lang: service.lang(chosen.as_deref(), &asked.exercise, &parts.headers), ..asked })
    }
}

/// Every address. Those for A+ exist only with an `inbox`.
pub fn router(service: Arc<GradingService>, inbox: Option<Arc<Inbox>>) -> Router {
    let mut router = Router::new()
        .route("/{key}", get(front_page))
        .route("/{key}/", get(front_page))
        .route("/{key}/check/{exercise}", get(exercise_page).post(check))
        .route("/{key}/handout/{exercise}/{*file}", get(handout_file))
        .route("/{key}/assets/{file}", get(async |asked: Asked| pages::asset(&asked.file)));
    if let Some(inbox) = inbox.clone() {
        let for_aplus = async move |asked: Asked, request: Request| {
            aplus::answer(&inbox, &asked.exercise, asked.lang, request).await
        };
        router = router.route("/{key}/aplus/{exercise}", get(for_aplus.clone()).post(for_aplus));
    }
    router
        .layer(middleware::from_fn_with_state(service.clone(), require_key))
        .route(
            "/health",
            get(async move |State(service): Shared| health(&service, inbox.as_deref())),
        )
        .layer(middleware::map_response(with_headers))
        .layer(DefaultBodyLimit::max(upload::largest_request(service.options.upload_megabytes)))
        .with_state(service)
}

async fn require_key(State(service): Shared, request: Request, next: Next) -> Response {
    if service.state.is_key(request.uri().path().split('/').nth(1).unwrap_or_default()) {
        return next.run(request).await;
    }
    let advice = Lang::ALL.map(|lang| say!(lang, "wrong-key") + "\n").concat();
    (StatusCode::FORBIDDEN, advice).into_response()
}

async fn with_headers(mut response: Response) -> Response {
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn health(service: &GradingService, inbox: Option<&Inbox>) -> Response {
    let (waiting, running) = service.queue.load();
    let refused_changes = service.offering.borrow().refused_changes;
    let unsent = inbox.map_or(0, Inbox::unsent);
    let health = json!({
        "status": "ok", "waiting": waiting, "running": running, "refused_changes": refused_changes, "unsent": unsent
    });
    Json(health).into_response()
}

async fn front_page(State(service): Shared, asked: Asked, request: Request) -> Response {
    // Links are relative, so that a proxy may put the server under any path.
    let root = if request.uri().path().ends_with('/') {
        String::new()
    } else {
        format!("{}/", service.state.key)
    };
    match service.edition(&asked.exercise) {
        Ok(only) => pages::exercise(&service, &only, &root, asked.lang),
        Err(_) => pages::course(&service.offering.borrow(), &root, asked.lang),
    }
}

async fn exercise_page(State(service): Shared, asked: Asked) -> Response {
    match service.edition(&asked.exercise) {
        Ok(edition) => pages::exercise(&service, &edition, "../", asked.lang),
        Err(denial) => denial.as_text(asked.lang),
    }
}

async fn handout_file(State(service): Shared, asked: Asked) -> Response {
    let file = service
        .edition(&asked.exercise)
        .ok()
        .and_then(|one| pages::handout_file(&one, &asked.file));
    file.unwrap_or_else(|| Denial::NoSuchExercise.as_text(asked.lang))
}

async fn check(
    State(service): Shared,
    Extension(peer): Extension<SocketAddr>,
    asked: Asked,
    request: Request,
) -> Response {
    let sender = service.senders.identify(peer.ip(), request.headers());
    self_check::answer(service, &asked.exercise, sender, asked.lang, request).await
}
