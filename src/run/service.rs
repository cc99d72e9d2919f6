//! A tool of ours that stays in its sandbox and answers request after request, such as a compiler.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use super::conversation::{Patience, converse};
use super::folder::Folder;
use super::linux::Launcher;
use super::start::Start;
use super::{Flow, Launch, Partner, Place, Process, Readiness, Reply, Runner, Wait};
use crate::error::{Doing, Result};

/// A running service. Dropping it ends it.
pub struct Service {
    requests: Option<Sender<Vec<u8>>>,
    answers: Receiver<Vec<u8>>,
    thread: Option<JoinHandle<()>>,
}

/// Passes requests in at the tool's waits. An answer is all that it prints before the next one.
struct Relay {
    requests: Receiver<Vec<u8>>,
    answers: Sender<Vec<u8>>,
    heard: Vec<u8>,
    longest_answer: usize,
}

impl Service {
    /// `None` where waits cannot be known. The wall limit is for each request.
    pub fn start(runner: &Runner, launch: &Launch, longest_answer: usize) -> Result<Option<Self>> {
        if !runner.knows_waits() {
            return Ok(None);
        }
        let mut folder = Folder::new(runner.scratch())?;
        if let Place::Fresh(files) = &launch.place {
            folder.reset(&[files])?;
        }
        let start = Start::new(launch, runner.isolation, &folder);
        let mut launcher = Launcher::new(runner, launch, &start, &folder)?;
        folder.keep_mount_points();
        let patience = Patience::new(launch, Wait::Known);
        let (requests, their_requests) = channel();
        let (their_answers, answers) = channel();
        let mut relay = Relay {
            requests: their_requests,
            answers: their_answers,
            heard: Vec::new(),
            longest_answer,
        };
        let serve = move || {
            // However it ends, the asker sees only that no answer comes, and does without.
            if let Ok(mut process) = launcher.start(&[], None, &folder) {
                process.expect_plain_reads();
                let _ = converse(&mut process, &mut relay, patience);
            }
            drop(launcher);
        };
        let thread = std::thread::Builder::new().spawn(serve).doing("start a thread")?;
        let service = Self { requests: Some(requests), answers, thread: Some(thread) };
        // What it prints before its first wait answers nothing.
        Ok(service.answers.recv().is_ok().then_some(service))
    }

    /// `None` if the service has ended.
    pub fn ask(&mut self, request: Vec<u8>) -> Option<Vec<u8>> {
        self.requests.as_ref()?.send(request).ok()?;
        self.answers.recv().ok()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Partner for Relay {
    fn hear(&mut self, output: &[u8]) -> Result<Flow> {
        self.heard.extend(output);
        Ok(if self.heard.len() > self.longest_answer { Flow::Stop } else { Flow::Continue })
    }

    fn readiness(&mut self) -> Readiness {
        Readiness::Due
    }

    fn answer(&mut self, wait: Wait) -> Result<Reply> {
        if wait == Wait::Guessed {
            return Ok(Reply::Later);
        }
        let _ = self.answers.send(std::mem::take(&mut self.heard));
        Ok(self.requests.recv().map_or(Reply::Stop, Reply::Send))
    }
}
