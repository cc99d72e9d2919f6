//! Sandboxes that wait for the next program, since setting one up costs more than a small exercise does.
//!
//! One is passed on only as it was made. Its spawner has seen nothing of any program, and every process that
//! did is gone, having written no file, started no other and been refused nothing.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::folder::Folder;
use crate::error::Result;

/// A thread takes turns with a resident, a fork and a tracer, for open and for hidden cases.
const ROOMS_FOR_A_LEASE: usize = 6;

/// A folder, and the sandbox that has been set up around it.
pub(super) struct Room {
    #[cfg(linux_kernel)]
    pub launcher: Option<super::linux::Launcher>,
    pub folder: Folder,
}

impl Room {
    fn new(scratch: &Path) -> Result<Self> {
        Ok(Self {
            #[cfg(linux_kernel)]
            launcher: None,
            folder: Folder::new(scratch)?,
        })
    }

    /// Removes the last program's files. It gives false if more than those could be left of it.
    fn clear(&mut self) -> bool {
        #[cfg(linux_kernel)]
        if self.launcher.as_ref().is_some_and(super::linux::Launcher::can_be_passed_on) {
            return self.folder.reset(&[]).is_ok();
        }
        self.folder.is_unused()
    }
}

/// The rooms that no program is in, each with what it was set up for. The oldest is first.
#[derive(Default)]
pub(super) struct Rooms {
    idle: Mutex<VecDeque<(String, Room)>>,
    lent: AtomicUsize,
    most_lent: AtomicUsize,
}

impl Rooms {
    fn idle(&self) -> MutexGuard<'_, VecDeque<(String, Room)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A room for `purpose`, which comes back when the lease is dropped.
    pub fn lend(&self, purpose: String, scratch: &Path) -> Result<Lease<'_>> {
        let mut idle = self.idle();
        let found =
            idle.iter().rposition(|(own, _)| *own == purpose).and_then(|at| idle.remove(at));
        drop(idle);
        let room = found.map_or_else(|| Room::new(scratch), |(_, room)| Ok(room))?;
        self.most_lent.fetch_max(self.lent.fetch_add(1, Ordering::Relaxed) + 1, Ordering::Relaxed);
        Ok(Lease { room: Some(room), lender: Some((self, purpose)) })
    }

    fn take_back(&self, purpose: String, room: Room) {
        let most = ROOMS_FOR_A_LEASE * self.most_lent.load(Ordering::Relaxed);
        let mut idle = self.idle();
        idle.push_back((purpose, room));
        let _oldest = (idle.len() > most).then(|| idle.pop_front());
        // Taking a room down is slow, so nobody waits for it.
        drop(idle);
    }
}

/// One executor's room.
pub(super) struct Lease<'a> {
    room: Option<Room>,
    lender: Option<(&'a Rooms, String)>,
}

impl<'a> Lease<'a> {
    /// A new room, which goes with the lease.
    pub fn private(scratch: &Path) -> Result<Self> {
        Ok(Self { room: Some(Room::new(scratch)?), lender: None })
    }

    /// Whether another program may get the room.
    #[cfg(linux_kernel)]
    pub fn is_lent(&self) -> bool {
        self.lender.is_some()
    }

    /// The room no longer suits what it was lent for.
    pub fn keep(&mut self) {
        self.end();
    }

    fn end(&mut self) -> Option<(&'a Rooms, String)> {
        self.lender.take().inspect(|(rooms, _)| {
            rooms.lent.fetch_sub(1, Ordering::Relaxed);
        })
    }
}

impl Deref for Lease<'_> {
    type Target = Room;

    fn deref(&self) -> &Room {
        self.room.as_ref().expect("a lease has its room until it is dropped")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Room {
        self.room.as_mut().expect("a lease has its room until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(((rooms, purpose), mut room)) = self.end().zip(self.room.take())
            && room.clear()
        {
            rooms.take_back(purpose, room);
        }
    }
}
