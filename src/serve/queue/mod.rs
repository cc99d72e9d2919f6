//! The queue of checks: each waits for its turn, runs on a thread of its own, and may be stopped and run again.

mod schedule;

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;

pub use self::schedule::{LONGEST_CHECK, QueueState};
use self::schedule::{Requester, Schedule};
use super::denial::Denial;
use crate::interrupt::Cancel;

/// How often the running checks are held against their allowances.
const TICK: Duration = Duration::from_millis(50);

/// The checks of one server. Its clones are the same queue.
#[derive(Clone)]
pub struct CheckQueue(Arc<Mutex<Schedule>>);

/// One check's place. It is given up when both its ticket and its thread are done with it.
struct Reservation {
    queue: CheckQueue,
    id: u64,
}

/// A check that has been let into the queue. Dropping it stops the check.
pub struct Ticket {
    reservation: Arc<Reservation>,
    /// Tells what has become of the check.
    pub state: watch::Receiver<QueueState>,
}

/// Why a check that was let in has no result.
pub enum Unfinished {
    /// It was slow, and too many slow ones already waited.
    CrowdedOut,
    /// It ran for [`LONGEST_CHECK`].
    Abandoned,
    /// Its thread panicked.
    Bug,
}

impl CheckQueue {
    /// For `places` checks at once, and at most `capacity` students' checks that wait.
    pub fn new(places: usize, capacity: usize) -> Self {
        Self(Arc::new(Mutex::new(Schedule::new(places, capacity))))
    }

    /// Makes a `change`, and then starts and stops what is due.
    fn change<T>(&self, change: impl FnOnce(&mut Schedule) -> T) -> T {
        let mut schedule = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut schedule);
        schedule.advance(Instant::now());
        result
    }

    /// Notices the checks that turn slow. It never returns.
    pub async fn keep_time(&self) {
        loop {
            tokio::time::sleep(TICK).await;
            self.change(|_| ());
        }
    }

    /// How many checks wait, and how many run.
    pub fn load(&self) -> (usize, usize) {
        self.change(|schedule| schedule.load())
    }

    /// Keeps a place for a self-check, if `sender` may have one more.
    pub fn admit(&self, sender: IpAddr) -> Result<Ticket, Denial> {
        self.change(|schedule| schedule.admit(sender)).map(|joined| self.ticket(joined))
    }

    /// Keeps a place for a submission that has been accepted from A+'s `user`.
    pub fn promise(&self, user: String) -> Ticket {
        self.ticket(self.change(|schedule| schedule.join(Requester::Aplus(user))))
    }

    fn ticket(&self, (id, state): (u64, watch::Receiver<QueueState>)) -> Ticket {
        Ticket { reservation: Arc::new(Reservation { queue: self.clone(), id }), state }
    }
}

impl Ticket {
    /// Does `work` when its turn comes, and again whenever it has been stopped. Checks of one
    /// `kind` take about equally long, if their result `is_usual`.
    pub async fn run<T: Send + 'static>(
        mut self,
        kind: String,
        work: impl Fn(Cancel) -> T + Send + Sync + 'static,
        is_usual: impl Fn(&T) -> bool,
    ) -> Result<T, Unfinished> {
        let (queue, id, work) =
            (self.reservation.queue.clone(), self.reservation.id, Arc::new(work));
        queue.change(|schedule| schedule.enter(id, kind));
        loop {
            match *self.state.borrow_and_update() {
                QueueState::CrowdedOut => return Err(Unfinished::CrowdedOut),
                QueueState::Abandoned => return Err(Unfinished::Abandoned),
                QueueState::Waiting { .. } | QueueState::Running { .. } => {}
            }
            let Some(cancel) = queue.change(|schedule| schedule.switch(id)) else {
                self.state.changed().await.map_err(|_| Unfinished::Bug)?;
                continue;
            };
            let (work, reservation) = (work.clone(), self.reservation.clone());
            let thread = tokio::task::spawn_blocking(move || (work(cancel), reservation).0);
            let result = thread.await.map_err(|_| Unfinished::Bug)?;
            if !queue.change(|schedule| schedule.end_stint(id)) {
                if is_usual(&result) {
                    queue.change(|schedule| schedule.learn_from(id, Instant::now()));
                }
                return Ok(result);
            }
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.reservation.queue.change(|schedule| schedule.stop(self.reservation.id));
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.queue.change(|schedule| schedule.leave(self.id));
    }
}
