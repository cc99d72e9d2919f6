//! Builds by a compiler that stays running. Only its successes are believed: whatever else happens,
//! the plain command builds the program, and it is that one's complaint that a student reads.
//!
//! | From | Letter of the [message] | |
//! | --- | --- | --- |
//! | grader | `F`, `A`, `G` | A file (its name, a zero byte and its bytes), an argument, and go. |
//! | compiler | `F`, `X` | A file that it made, and success. |

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::builder::Builder;
use crate::error::Result;
use crate::files::{self, Blob, Tree};
use crate::language::{self, WarmBuild};
use crate::limits::{Limits, MEGABYTE};
use crate::run::{Launch, Place, Service, message};

/// In bytes, for the sources and for what is made of them.
const LARGEST: usize = 4 * MEGABYTE as usize;
const LONGEST_BUILD: Duration = Duration::from_secs(10);
/// After this many have been lost, the machine is taken not to suit them.
const MOST_LOST: usize = 8;

/// The running compilers of each language.
#[derive(Default)]
pub(super) struct Compilers(Mutex<HashMap<String, Pool>>);

#[derive(Default)]
struct Pool {
    idle: Vec<Service>,
    builds: usize,
    lost: usize,
}

impl Compilers {
    fn lock(&self) -> MutexGuard<'_, HashMap<String, Pool>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Builder<'_> {
    /// Whether a running compiler did into `out` what `cold` would.
    pub(super) fn build_warm(&self, language: &str, cold: &Launch, out: &Path) -> Result<bool> {
        let Place::Fresh(files) = &cold.place else { return Ok(false) };
        let Some(warm) = language::support(Some(language)).warm_build(&cold.command, files) else {
            return Ok(false);
        };
        let Some(request) = request(&warm)? else { return Ok(false) };
        let idle = {
            let mut pools = self.compilers.lock();
            let pool = pools.entry(language.to_owned()).or_default();
            pool.builds += 1;
            // A lone build, as in `check`, is over sooner than a compiler is ready.
            if pool.builds == 1 || pool.lost >= MOST_LOST {
                return Ok(false);
            }
            pool.idle.pop()
        };
        let mut service = match idle {
            Some(service) => Some(service),
            None => self.start_compiler(&warm, cold)?,
        };
        let answer = service.as_mut().and_then(|service| service.ask(request));
        let mut pools = self.compilers.lock();
        let pool = pools.entry(language.to_owned()).or_default();
        let Some(answer) = answer else {
            pool.lost += 1;
            return Ok(false);
        };
        pool.idle.extend(service);
        drop(pools);
        let Some(made) = products(answer) else { return Ok(false) };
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
            limits,
            ..cold.clone()
        };
        self.set_tool_environment(&mut launch)?;
        Service::start(self.runner, &launch, LARGEST)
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
