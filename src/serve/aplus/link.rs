//! The one A+ that staff have named: believing its requests, and posting results to it.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rsa::PublicKey;
use rsa::pkcs1::DecodeRsaPublicKey;
use rsa::pkcs8::DecodePublicKey;
use rsa::sha2::Sha256;
use serde::Deserialize;

use crate::error::{Doing, Error, Result, bad_file};
use crate::text::{decode, last_line, pattern, shorten};

/// The two machines' clocks may differ by this many seconds.
const CLOCK_SLACK: f64 = 60.0;

/// What staff say of their A+.
pub struct AplusOptions {
    /// The address that its own pages start with.
    pub address: String,
    /// The file of its public key.
    pub key: PathBuf,
    /// Its own name in its tokens.
    pub issuer: String,
    /// Its name for this server in its tokens.
    pub audience: String,
}

/// An A+ whose address and key have been read.
pub struct AplusLink {
    options: AplusOptions,
    key: PublicKey,
    curl: PathBuf,
}

#[derive(Deserialize)]
struct TokenClaims {
    iss: String,
    sub: String,
    aud: String,
    exp: f64,
}

/// What A+ says to a result.
#[derive(Deserialize)]
pub struct AplusReply {
    /// Whether it took the result.
    pub success: bool,
    /// Why it did not.
    #[serde(default)]
    pub errors: serde_json::Value,
}

impl AplusOptions {
    /// Reads the key, and finds the program that posts results.
    pub(in crate::serve) fn checked(mut self) -> Result<AplusLink> {
        self.address = self.address.trim_end_matches('/').to_lowercase();
        if !pattern!(r"^https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?$").is_match(&self.address) {
            return Err(Error::Usage(format!(
                "--aplus {} is not the address of a site. Write it with no path, as in https://plus.example.org",
                self.address
            )));
        }
        let text =
            decode::clean(&std::fs::read(&self.key).map_err(|cause| bad_file(&self.key, cause))?);
        // A key that was copied from a page or from settings may be indented, or broken in other places.
        let parts = pattern!(r"-----BEGIN (?:RSA )?PUBLIC KEY-----([^-]+)-----END").captures(&text);
        let letters =
            parts.map(|parts| pattern!(r"\\n|\s").replace_all(&parts[1], "").into_owned());
        let bytes =
            letters.and_then(|letters| base64::prelude::BASE64_STANDARD.decode(letters).ok());
        let key = bytes.and_then(|der| {
            PublicKey::from_public_key_der(&der).ok().or(PublicKey::from_pkcs1_der(&der).ok())
        });
        let key = key.ok_or_else(|| {
            bad_file(&self.key, "it holds no public RSA key. Ask A+'s administrator for the text from `-----BEGIN PUBLIC KEY-----` to `-----END PUBLIC KEY-----`")
        })?;
        let curl = which::which("curl").map_err(|_| {
            Error::fault(
                "missing-tool",
                "results are posted to A+ with curl, which is not installed. Install it",
            )
        })?;
        Ok(AplusLink { options: self, key, curl })
    }
}

impl AplusLink {
    /// Fails, with the reason, unless A+ itself has made the request's token for this server. `now` is in Unix seconds.
    pub fn believe(&self, headers: &HeaderMap, now: u64) -> Result<(), String> {
        let token = headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        // The token's own word on its algorithm is never read: only RS256 will do.
        let claims = || {
            let (signed, signature) = token?.trim().rsplit_once('.')?;
            let signature = URL_SAFE_NO_PAD.decode(signature).ok()?;
            self.key.pkcs1v15_verify::<Sha256>(signed.as_bytes(), &signature).ok()?;
            URL_SAFE_NO_PAD.decode(signed.split_once('.')?.1).ok()
        };
        token.ok_or("it has no token")?;
        let claims = claims().ok_or("its token is not signed with the key of --aplus-key")?;
        let TokenClaims { iss, sub, aud, exp } = serde_json::from_slice(&claims)
            .map_err(|cause| format!("its token cannot be read: {cause}"))?;
        if iss != self.options.issuer {
            Err(format!("its token is from `{iss}`. If that is your A+, give it as --aplus-issuer"))
        } else if sub != iss {
            // A+ also signs tokens for its users and for other services, when they ask.
            Err("its token was made for somebody else than A+ itself".to_owned())
        } else if aud != self.options.audience {
            Err(format!(
                "its token is for `{aud}`. If that is this server, give it as --aplus-audience"
            ))
        } else if exp + CLOCK_SLACK < now as f64 {
            Err("its token has expired. Check both machines' clocks".to_owned())
        } else {
            Ok(())
        }
    }

    /// The path and the query of `url`, if it is an address of this A+.
    pub fn path_of<'a>(&self, url: &'a str) -> Option<&'a str> {
        let (site, path) = url.split_at_checked(self.options.address.len())?;
        let is_plain = pattern!(r"^/[\w/.~%=&?:+,-]*$").is_match(path);
        (site.eq_ignore_ascii_case(&self.options.address) && is_plain).then_some(path)
    }

    /// Posts `form` to `path` on this A+, and nowhere else: through no proxy, and after no redirect.
    pub fn post(&self, path: &str, form: &str) -> Result<AplusReply> {
        let mut body = tempfile::NamedTempFile::new().doing("make a temporary file")?;
        body.write_all(form.as_bytes()).doing("write a temporary file")?;
        let mut curl = Command::new(&self.curl)
            .args(["--disable", "--silent", "--show-error", "--globoff", "--noproxy", "*"])
            .args(["--max-time", "30", "--max-filesize", "1000000", "--header", "Expect:"])
            .args(["--header", "Accept: application/json", "--write-out", "\n%{http_code}"])
            .args(["--config", "-", "--data-binary", &format!("@{}", body.path().display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .doing("start curl")?;
        // The path has a secret in it, and any user can read a command line.
        let settings = format!("url = \"{}{path}\"\n", self.options.address);
        let told = curl.stdin.take().map(|mut input| input.write_all(settings.as_bytes()));
        let ran = curl.wait_with_output().doing("run curl")?;
        told.transpose().doing("run curl")?;
        let printed = String::from_utf8_lossy(&ran.stdout);
        let (reply, status) = printed.rsplit_once('\n').unwrap_or_default();
        serde_json::from_str(reply).ok().filter(|_| !status.starts_with('5')).ok_or_else(|| {
            let cause = match ran.status.success() {
                true => format!("it answered with the status {status}"),
                false => shorten(last_line(&String::from_utf8_lossy(&ran.stderr)), 200),
            };
            Error::fault("unsent", cause)
        })
    }
}
