//! Who may talk to the review server, and what they may read.

use axum::http::{HeaderMap, Method, header};

use crate::error::{Doing, Result};
use crate::files::Fingerprint;
use crate::text::pattern;

/// Lets in only the pages that the server itself has served.
pub struct Gate {
    port: u16,
    token: String,
}

impl Gate {
    /// A gate with a new random token.
    pub fn new(port: u16) -> Result<Self> {
        let mut random = [0u8; 32];
        getrandom::fill(&mut random).doing("make a random token")?;
        Ok(Self { port, token: Fingerprint::default().add(random).short(32) })
    }

    /// The address of the overview. Whoever has it can change grades.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/index.html", self.port, self.token)
    }

    /// The path inside the report, if the request is let in.
    pub fn admit<'a>(
        &self,
        method: &Method,
        path: &'a str,
        headers: &HeaderMap,
    ) -> Option<&'a str> {
        let value = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // Another site's name can be made to point at this machine.
        let host = value(header::HOST)?;
        if !["127.0.0.1", "localhost"].iter().any(|own| host == format!("{own}:{}", self.port)) {
            return None;
        }
        let is_from_own_page = match value(header::ORIGIN) {
            Some(origin) => origin == format!("http://{host}"),
            None => method == Method::GET || method == Method::HEAD,
        };
        let (token, inside) = path.strip_prefix('/')?.split_once('/')?;
        // Comparing hashes takes a time that tells nothing of the token.
        let hash = |text: &str| Fingerprint::default().add(text).hex();
        (is_from_own_page && hash(token) == hash(&self.token)).then_some(inside)
    }
}

/// The media type of a file of the report. Nothing else in the folder is served.
pub fn media_type(path: &str) -> Option<&'static str> {
    if pattern!(r"^(index|students/[a-z0-9_-]+)\.html$").is_match(path) {
        Some("text/html; charset=utf-8")
    } else if pattern!(r"^report/[a-z]+\.js$").is_match(path) {
        Some("text/javascript; charset=utf-8")
    } else if pattern!(r"^report/[a-z]+\.css$").is_match(path) {
        Some("text/css; charset=utf-8")
    } else {
        None
    }
}
