//! The submissions that have been accepted from A+. Each is stored before it is answered, graded
//! once, and followed until A+ has its result, over restarts too.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tokio::sync::{Semaphore, watch};
use tokio::time::sleep;

use super::link::AplusLink;
use super::receipt::{AplusMark, Assessment, Receipt};
use crate::error::{Doing, Error, Result};
use crate::interrupt;
use crate::result::Graded;
use crate::serve::MESSAGES;
use crate::serve::denial::Denial;
use crate::serve::queue::{QueueState, Ticket};
use crate::serve::service::{GradingService, without_score};
use crate::text::catalogue::say;

/// The most submissions whose results A+ does not have yet, and the most ungraded ones of one user.
const MOST_OPEN: usize = 5000;
const MOST_OF_ONE_USER: usize = 20;
/// A+ stores our "wait" after it has read it, which would undo a result that came sooner. Each
/// post that fails doubles the pause, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const POSTED_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
const POSTS_AT_ONCE: usize = 4;
/// A closed receipt is kept for longer than A+ waits before it sends a submission again.
const KEPT_FOR: Duration = Duration::from_secs(3600);
const LABEL: &str = "aplus";

/// One A+'s submissions.
pub struct Inbox {
    /// The server that grades them.
    pub service: Arc<GradingService>,
    /// The A+ that they come from.
    pub link: AplusLink,
    folder: PathBuf,
    /// Those whose results A+ does not have yet, by id.
    open: Mutex<HashMap<String, Arc<OpenSubmission>>>,
    posts: Semaphore,
}

/// A submission whose result A+ does not have yet.
pub struct OpenSubmission {
    user: String,
    /// Its result, once it is graded. Each request that waits for that has a receiver.
    assessment: watch::Sender<Option<Assessment>>,
    /// What has become of it in the queue.
    pub queued: watch::Receiver<QueueState>,
    /// A request has been answered with the result, so that need not be posted.
    pub is_answered: AtomicBool,
}

/// What became of a submission that was sent.
pub enum Admission {
    /// It has come before, and this is its result.
    Graded(Assessment),
    /// It is stored. The receiver gets its result.
    Stored(Arc<OpenSubmission>, watch::Receiver<Option<Assessment>>),
    Denied(Denial),
}

/// The present time in Unix seconds.
pub fn unix_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// Does `work`, which waits for the disk or a process, on a thread of its own.
pub async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.doing("finish a task")?
}

impl Inbox {
    /// Goes on with what an earlier server left unfinished.
    pub fn open(service: Arc<GradingService>, link: AplusLink) -> Result<Arc<Self>> {
        let folder = service.state.path.join("aplus");
        std::fs::create_dir_all(&folder).on("make", &folder)?;
        let inbox = Arc::new(Self {
            service,
            link,
            folder,
            open: Mutex::default(),
            posts: Semaphore::new(POSTS_AT_ONCE),
        });
        let mut files = inbox.files();
        files.sort_by_cached_key(|(_, file)| file.metadata().and_then(|file| file.modified()).ok());
        for (id, file) in files {
            match Receipt::read(&file) {
                Ok(receipt) if receipt.is_closed => {}
                Ok(receipt) => drop(inbox.follow(&mut inbox.lock(), id, receipt)?),
                Err(error) => {
                    inbox.service.log(&format!("{LABEL} a stored submission is left out: {error}"))
                }
            }
        }
        let swept = inbox.clone();
        tokio::spawn(async move {
            loop {
                let inbox = swept.clone();
                let _ = tokio::task::spawn_blocking(move || inbox.remove_old()).await;
                sleep(KEPT_FOR / 6).await;
            }
        });
        Ok(inbox)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<OpenSubmission>>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    /// Each stored receipt's id and file.
    fn files(&self) -> Vec<(String, PathBuf)> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                Some((entry.file_name().to_str()?.strip_suffix(".json")?.to_owned(), entry.path()))
            })
            .collect()
    }

    fn remove_old(&self) {
        for (_, file) in self.files() {
            let _no_arrivals = self.lock();
            let age = file
                .metadata()
                .and_then(|file| file.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age > Some(KEPT_FOR) && Receipt::read(&file).is_ok_and(|receipt| receipt.is_closed) {
                // The next round tries again.
                let _ = std::fs::remove_file(&file);
            }
        }
    }

    /// How many accepted submissions' results A+ does not have yet.
    pub fn unsent(&self) -> usize {
        self.lock().len()
    }

    /// Stores a submission to the exercise with this `stamp`, unless it has come before. Staff ask
    /// for a regrade by sending it again, so an error or an outdated result is not repeated.
    pub fn accept(self: &Arc<Self>, receipt: Receipt, stamp: &str) -> Result<Admission> {
        let (id, mut open) = (receipt.id(), self.lock());
        if let Some(known) = open.get(&id) {
            return Ok(Admission::Stored(known.clone(), known.assessment.subscribe()));
        }
        let earlier = Receipt::read(&self.file(&id)).ok().and_then(|earlier| earlier.assessment);
        if let Some(earlier) =
            earlier.filter(|one| one.stamp == stamp && one.mark != AplusMark::Error)
        {
            return Ok(Admission::Graded(earlier));
        }
        let own = open
            .values()
            .filter(|one| one.user == receipt.user && one.assessment.borrow().is_none());
        if own.count() >= MOST_OF_ONE_USER {
            return Ok(Admission::Denied(Denial::ShareUsed { most: MOST_OF_ONE_USER }));
        }
        if open.len() >= MOST_OPEN {
            return Ok(Admission::Denied(Denial::QueueFull));
        }
        receipt.write(&self.file(&id))?;
        self.follow(&mut open, id, receipt)
    }

    /// Starts the task that grades a stored submission and delivers its result.
    fn follow(
        self: &Arc<Self>,
        open: &mut HashMap<String, Arc<OpenSubmission>>,
        id: String,
        mut receipt: Receipt,
    ) -> Result<Admission> {
        // The files wait on the disk.
        let first_name = receipt.take_files()?.into_iter().next().unwrap_or_default().0;
        let ticket = self.service.queue.promise(receipt.user.clone());
        let (assessment, told) = watch::channel(receipt.assessment.clone());
        let (user, queued) = (receipt.user.clone(), ticket.state.clone());
        let submission = Arc::new(OpenSubmission {
            user,
            assessment,
            queued,
            is_answered: AtomicBool::new(false),
        });
        open.insert(id.clone(), submission.clone());
        let (inbox, own) = (self.clone(), submission.clone());
        tokio::spawn(async move {
            let file = inbox.file(&id);
            let assessment = match receipt.assessment.take() {
                Some(stored) => {
                    drop(ticket);
                    stored
                }
                None => inbox.assess(ticket, &receipt, &first_name, file.clone()).await,
            };
            // A program that died with the server has not failed. The next server grades it.
            if interrupt::check().is_err() {
                return;
            }
            receipt.assessment = Some(assessment.clone());
            inbox.store(&receipt, &file).await;
            own.assessment.send_replace(Some(assessment.clone()));
            inbox.deliver(&own, &receipt, &assessment).await;
            receipt.is_closed = true;
            inbox.store(&receipt, &file).await;
            inbox.lock().remove(&id);
        });
        Ok(Admission::Stored(submission, told))
    }

    /// Where this fails, the earlier receipt stands, and a restart only repeats some work.
    async fn store(&self, receipt: &Receipt, file: &Path) {
        let (receipt, file) = (receipt.clone(), file.to_owned());
        if let Err(error) = aside(move || receipt.write(&file)).await {
            self.service.log(&format!("{LABEL} {error}"));
        }
    }

    async fn assess(
        &self,
        ticket: Ticket,
        receipt: &Receipt,
        first_name: &str,
        file: PathBuf,
    ) -> Assessment {
        let (exercise, lang) = (&receipt.exercise, receipt.lang);
        let failed = |denial: Denial| {
            self.service.log(&format!("{LABEL} {exercise} error ({})", denial.kind()));
            let error = Error::fault(denial.kind(), say!(lang, "our-fault"));
            Assessment::of(&Graded::unknown(exercise, lang).failed(&error), "")
        };
        let edition = match self.service.edition(exercise) {
            Ok(edition) => edition,
            Err(denial) => return failed(denial),
        };
        let yardstick = self.service.yardstick(&edition, &edition.whole, lang);
        let fetch = move || Receipt::read(&file)?.take_files();
        match self.service.grade(ticket, LABEL, yardstick, first_name, fetch).await {
            Ok(Ok(details)) => Assessment::of(&details.result, &edition.stamp),
            Ok(Err(error)) => {
                Assessment::of(&without_score(&edition.whole, &error, lang), &edition.stamp)
            }
            Err(denial) => failed(denial),
        }
    }

    /// Returns when A+ has the result, has refused it, or has been tried for long enough.
    async fn deliver(
        self: &Arc<Self>,
        submission: &OpenSubmission,
        receipt: &Receipt,
        assessment: &Assessment,
    ) {
        let log = |what: &str| {
            let path = receipt.path.split('?').next().unwrap_or_default();
            self.service.log(&format!("{LABEL} {} the result for {path} {what}", receipt.exercise));
        };
        let is_answered = || submission.is_answered.load(Ordering::SeqCst);
        let mut pause = FIRST_PAUSE;
        submission.assessment.closed().await;
        while !is_answered() {
            sleep(pause).await;
            let _turn = self.posts.acquire().await;
            let (inbox, path, form) = (self.clone(), receipt.path.clone(), assessment.form());
            match aside(move || inbox.link.post(&path, &form?)).await {
                Ok(reply) if reply.success => return log("was posted"),
                Ok(reply) => return log(&format!("was refused by A+: {}", reply.errors)),
                Err(error) if unix_now() > receipt.received + POSTED_FOR.as_secs() => {
                    return log(&format!("could not be posted, and is given up: {error}"));
                }
                Err(error) => log(&format!("could not be posted, and is tried again: {error}")),
            }
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}
