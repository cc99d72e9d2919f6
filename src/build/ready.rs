//! A program that needs no build: a binary, or a script that names its own interpreter.

use std::path::Path;

use crate::error::{Error, Result};
use crate::files::{self, Blob, ReadBlob};
use crate::language::Header;
use crate::run::{Isolation, SANDBOX_PATH};
use crate::text::shorten;

/// A program that cannot start here would print nothing, and that must not become its zero.
/// The interpreter is only looked for: a stranger named it, so it never runs outside the sandbox.
pub fn check(blob: &Blob, path: &str, isolation: Isolation) -> Result<()> {
    match Header::of(blob) {
        Some(Header::Foreign(system)) => Err(Error::review(
            "no-program",
            format!("{path} was built for {system}, and cannot run here. Its source is needed"),
        )),
        Some(Header::Script(interpreter)) if !is_installed(&interpreter, isolation) => {
            let place = if isolation == Isolation::None {
                String::new()
            } else {
                format!(" in {SANDBOX_PATH}")
            };
            let interpreter = shorten(&interpreter, 100);
            Err(Error::fault(
                "missing-tool",
                format!(
                    "{path} needs `{interpreter}`, which is not installed{place}. Install it, or correct the file's first line"
                ),
            ))
        }
        Some(Header::Script(_) | Header::Native) | None => Ok(()),
    }
}

fn is_installed(interpreter: &str, isolation: Isolation) -> bool {
    if isolation == Isolation::None {
        return which::which(interpreter).is_ok();
    }
    let is_shown =
        |path: &Path| ["/usr", "/bin", "/nix/store"].iter().any(|top| path.starts_with(top));
    let real = which::which_in(interpreter, Some(SANDBOX_PATH), "/")
        .ok()
        .and_then(|path| path.canonicalize().ok());
    real.is_some_and(|path| is_shown(&path))
}

/// Writes the program to where it is run from.
pub fn install(blob: &Blob, path: &Path) -> Result<()> {
    let bytes = blob.bytes()?;
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    // The kernel would take the `\r` of a Windows line end for a part of the interpreter's name.
    let from_windows = first_line.starts_with(b"#!") && first_line.ends_with(b"\r");
    Blob::of(if from_windows { blob.text()?.into_bytes() } else { bytes }).write_to(path)?;
    files::make_executable(path)
}
