//! The server of `grader serve`: students check their programs in a browser, and A+ has its
//! submissions graded. `docs/serve.md` describes what it promises.

mod aplus;
mod connections;
mod denial;
mod exercises;
mod graders;
mod pages;
mod queue;
mod routes;
mod self_check;
mod senders;
mod service;
mod state;
mod upload;

use std::path::Path;
use std::sync::Arc;

pub use self::aplus::AplusOptions;
use self::aplus::Inbox;
use self::exercises::Stocker;
use self::service::GradingService;
pub use self::service::ServeOptions;
use self::state::StateFolder;
use crate::error::{Doing, Error, Result};

crate::text::catalogue::catalogue!("messages.toml");

/// Serves until Ctrl-C. `announce` gets the students' address and the server's own folder.
pub fn serve(
    options: ServeOptions,
    aplus: Option<AplusOptions>,
    announce: impl FnOnce(&str, &Path) -> Result<()>,
) -> Result<()> {
    let aplus = aplus.map(AplusOptions::checked).transpose()?;
    let mut stocker =
        Stocker::new(&options.served, &options.rounds, &options.running, options.log)?;
    let state = StateFolder::open(options.state.as_deref(), &options.served)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.doing("start the server")?;
    let listener = runtime.block_on(tokio::net::TcpListener::bind(options.listen));
    let listener = listener.map_err(|cause| {
        let address = options.listen;
        Error::Usage(format!("{address} cannot be used ({cause}). Choose another with --listen"))
    })?;
    let address = connections::address(&listener)?;
    let offering = stocker.first_offering(&state)?;
    let service = Arc::new(GradingService::new(options, state, offering));
    runtime.block_on(async {
        let inbox = aplus.map(|link| Inbox::open(service.clone(), link)).transpose()?;
        announce(&format!("{address}/{}", service.state.key), &service.state.path)?;
        let (stocked, timed) = (service.clone(), service.clone());
        tokio::task::spawn_blocking(move || {
            stocker.follow_changes(&stocked.state, &stocked.offering)
        });
        tokio::spawn(async move { timed.queue.keep_time().await });
        let router = routes::router(service.clone(), inbox);
        connections::accept(listener, router, &service.senders).await;
        Ok(())
    })
}
