//! Builds by a compiler that stays running. Only its successes are believed: whatever else happens,
//! the plain command builds the program, and it is that one's complaint that a student reads.
//!
//! | From | Letter of the [message] | |
//! | --- | --- | --- |
//! | grader | `F`, `A`, `G` | A file (its name, a zero byte and its bytes), an argument, and go. |
//! | compiler | `F`, `X` | A file that it made, and success. |

use std::path::Path;

use std::time::Duration;

use super::builder::Builder;
use super::compilers::Offer;
use crate::error::Result;
use crate::files::{self, Blob, ReadBlob, Tree};
use crate::language::{self, WarmBuild};
use crate::limits::{Limits, MEGABYTE};
use crate::run::{Launch, Place, Service, message};

/// In bytes, for the sources and for what is made of them.
const LARGEST: usize = 4 * MEGABYTE as usize;
const LONGEST_BUILD: Duration = Duration::from_secs(10);

impl Builder {
    /// Whether a running compiler did into `out` what `cold` would.
    pub(super) fn build_warm(&self, language: &str, cold: &Launch, out: &Path) -> Result<bool> {
        let Place::Fresh(files) = &cold.place else { return Ok(false) };
        let Some(warm) = language::support(Some(language)).warm_build(&cold.command, files) else {
            return Ok(false);
        };
        let Some(request) = request(&warm)? else { return Ok(false) };
        let mut service = match self.compilers.offer(language) {
            Offer::Nothing => return Ok(false),
            Offer::Running(service) => Some(service),
            Offer::StartOne => self.start_compiler(&warm, cold)?,
        };
        let answer = service.as_mut().and_then(|service| service.ask(request));
        self.compilers.give_back(language, service.filter(|_| answer.is_some()));
        let Some(made) = answer.and_then(products) else { return Ok(false) };
        files::write_tree(&made, out)?;
        Ok(true)
    }

    fn start_compiler(&self, warm: &WarmBuild, cold: &Launch) -> Result<Option<Service>> {
        let limits =
            Limits { cpu: Duration::MAX, wall: LONGEST_BUILD, output: u64::MAX, ..cold.limits };
        let mut launch = Launch {
            command: warm.command.clone(),
            place: Place::Fresh(warm.files.clone()),
            writable: Vec::new(),
            // Whoever starts it, strangers' sources may come next.
            confined: true,
            limits,
            ..cold.clone()
        };
        self.set_tool_environment(&mut launch)?;
        Service::start(&self.runner, &launch, LARGEST)
    }
}

fn request(warm: &WarmBuild) -> Result<Option<Vec<u8>>> {
    let mut request = Vec::new();
    for (name, blob) in &warm.sources {
        message::put(&mut request, b'F', &[name.as_bytes(), b"\0", &blob.bytes()?].concat());
        if request.len() > LARGEST {
            return Ok(None);
        }
    }
    for argument in &warm.arguments {
        message::put(&mut request, b'A', argument.as_bytes());
    }
    message::put(&mut request, b'G', &[]);
    Ok(Some(request))
}

/// `None` unless the build succeeded, and every name stays inside its folder.
fn products(mut answer: Vec<u8>) -> Option<Tree> {
    let mut made = Tree::new();
    loop {
        let (kind, body) = message::take(&mut answer)?;
        if kind == b'X' {
            return Some(made);
        }
        let (name, bytes) = body.split_at(body.iter().position(|&byte| byte == 0)?);
        let name = str::from_utf8(name).ok()?;
        if name.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            return None;
        }
        made.insert(name.to_owned(), Blob::of(&bytes[1..]));
    }
}
