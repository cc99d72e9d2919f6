//! `grader serve`: students check in a browser, and A+ grades through us.

use std::net::{IpAddr, SocketAddr};
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;

use super::options::lang_parser;
use super::{Exit, note, print};
use crate::error::Result;
use crate::interrupt;
use crate::pipeline::Jobs;
use crate::run::{Sandbox, Settings};
use crate::serve::{self, AplusOptions, ServeOptions};
use crate::text::catalogue::Lang;
use crate::text::visible;
use crate::time::Time;

const EXAMPLES: &str = "\
Examples:
  grader serve tikkupeli                          Try it on this machine
  grader serve ./course --listen 0.0.0.0:8080     Let students reach it
  grader serve ./course --aplus https://plus.example.org --aplus-key aplus.pem";

/// The arguments of `grader serve`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Serve {
    /// The folder of a course or an assignment, or a bundled assignment
    #[arg(value_name = "COURSE-OR-ASSIGNMENT")]
    served: String,
    /// For a course: serve only this round
    #[arg(long = "round", value_name = "NAME")]
    rounds: Vec<String>,
    /// The address and the port to listen on
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// The folder for the key and for A+'s submissions [default: in ~/.local/share/grader/serve]
    #[arg(long, value_name = "FOLDER")]
    state: Option<PathBuf>,
    /// A reverse proxy on another machine, whose X-Forwarded-For tells who sent a check
    #[arg(long = "proxy", value_name = "ADDRESS")]
    proxies: Vec<IpAddr>,
    /// The language until a student chooses one [default: the assignment's, or else the browser's]
    #[arg(long, value_parser = lang_parser())]
    lang: Option<Lang>,
    /// The kind of sandbox
    #[arg(long, value_name = "KIND", default_value = "auto", env = "GRADER_SANDBOX")]
    sandbox: Sandbox,

    /// How many checks run at once, beside the slow ones [default: the number of cores]
    #[arg(long, short, value_name = "N", help_heading = "Limits")]
    jobs: Option<NonZeroUsize>,
    /// How many checks may be in the queue. One sender may have a tenth of them
    #[arg(long, value_name = "N", default_value = "300", help_heading = "Limits")]
    queue: NonZeroUsize,
    /// How many checks one sender may make in a minute
    #[arg(long, value_name = "N", default_value = "300", help_heading = "Limits")]
    rate: NonZeroUsize,
    /// The largest upload, in megabytes
    #[arg(long, value_name = "MB", default_value = "2", help_heading = "Limits")]
    max_upload: NonZeroU16,

    /// Grade for the A+ at this address
    #[arg(long, value_name = "URL", requires = "aplus_key", help_heading = "A+")]
    aplus: Option<String>,
    /// The public key of that A+
    #[arg(long, value_name = "FILE", requires = "aplus", help_heading = "A+")]
    aplus_key: Option<PathBuf>,
    /// A+'s own name in its tokens
    #[arg(long, value_name = "NAME", default_value = "aplus", help_heading = "A+")]
    aplus_issuer: String,
    /// A+'s name for this server in its tokens
    #[arg(long, value_name = "NAME", default_value = "unknown", help_heading = "A+")]
    aplus_audience: String,
}

/// Writes one line of the log, whatever `text` holds.
fn log(text: &str) {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    note(&format!("{} {}", Time::now(), visible::line(&words)));
}

impl Serve {
    /// Serves until Ctrl-C.
    pub(super) fn run(self) -> Result<Exit> {
        interrupt::catch()?;
        let (issuer, audience) = (self.aplus_issuer, self.aplus_audience);
        let aplus = self.aplus.zip(self.aplus_key);
        let aplus = aplus.map(|(address, key)| AplusOptions { address, key, issuer, audience });
        let has_aplus = aplus.is_some();
        let options = ServeOptions {
            served: self.served,
            rounds: self.rounds,
            listen: self.listen,
            proxies: self.proxies,
            state: self.state,
            jobs: Jobs::new(self.jobs).threads,
            queue: self.queue.get(),
            rate: self.rate.get(),
            upload_megabytes: self.max_upload.get().into(),
            lang: self.lang,
            running: Settings { sandbox: self.sandbox, ..Settings::default() },
            log,
        };
        serve::serve(options, aplus, |address, state| {
            let mut text = format!("Give your students this address: {address}\n");
            if has_aplus {
                text += &format!("An exercise's service URL in A+ is {address}/aplus/EXERCISE\n");
            }
            print(&format!(
                "{text}The key is kept in {}. Ctrl-C stops the server.\n",
                state.display()
            ))
        })?;
        Ok(Exit::Success)
    }
}
