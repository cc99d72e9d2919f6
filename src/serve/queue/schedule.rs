//! Decides which checks run. It reads no clock and starts nothing.
//!
//! Nobody can tell a looping program before it runs, so every check starts in one of the shared
//! places. One that takes much longer than is usual for its kind needs a seat in the slow lane.
//! Without one it goes on only while no new check wants its place, and is then stopped, to start
//! again later.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::interrupt::Cancel;
use crate::serve::denial::Denial;

/// A check is slow after this many times the median of its kind, within the two bounds below.
const TIMES_USUAL: u32 = 4;
const LEAST_ALLOWANCE: Duration = Duration::from_millis(500);
const MOST_ALLOWANCE: Duration = Duration::from_secs(20);
/// The allowance while no check of the kind has ended.
const FIRST_ALLOWANCE: Duration = Duration::from_secs(3);
/// The median is of this many of the latest checks.
const REMEMBERED: usize = 15;
/// In the slow lane a check first gets this many allowances, so that a right but slow program does
/// not wait for every loop to run to its end.
const SECOND_ALLOWANCES: u32 = 6;
/// Idle places are lent to slow checks only after this long with no new check, since what they do
/// there is lost when one comes.
const CALM: Duration = Duration::from_secs(5);
/// No check runs for longer.
pub const LONGEST_CHECK: Duration = Duration::from_secs(600);
/// One sender may have one part in this many of the queue, and as many slow checks beside them.
const SHARES: usize = 10;

/// What has become of a check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QueueState {
    /// It waits behind `ahead` others, for the slow lane if it `is_slow`.
    Waiting {
        ahead: usize,
        is_slow: bool,
    },
    Running {
        is_slow: bool,
    },
    /// It was slow, and too many slow ones already waited.
    CrowdedOut,
    /// It ran for [`LONGEST_CHECK`].
    Abandoned,
}

/// Who waits for a check.
#[derive(Clone, Debug, PartialEq)]
pub enum Requester {
    /// Somebody at this address, who checks their own program.
    Student(IpAddr),
    /// A+, for the user with this number. The check has been promised, so it is never refused.
    Aplus(String),
}

/// How long a check is known to take. The quicker goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slowness {
    New,
    Slow,
    Slowest,
}

/// One try at running a check.
struct Stint {
    since: Instant,
    cancel: Cancel,
    has_seat: bool,
    is_stopped: bool,
}

struct Waiter {
    requester: Requester,
    /// The checks that take about as long as this one. It has none while its files are on the way.
    kind: Option<String>,
    /// Each of a sender's checks is in a later lap than their last, so senders take turns.
    lap: u64,
    slowness: Slowness,
    stint: Option<Stint>,
    state: watch::Sender<QueueState>,
}

/// The checks that wait or run.
pub struct Schedule {
    /// The shared places. The slow lane has half as many seats beside them.
    places: usize,
    /// The most students' checks that may be new at once. Half as many may be slow.
    capacity: usize,
    waiters: BTreeMap<u64, Waiter>,
    next_id: u64,
    /// The latest lap in which a check has started.
    lap: u64,
    /// When the last new check started.
    last_start: Option<Instant>,
    /// For each kind, how long its latest checks took.
    usual: HashMap<String, VecDeque<Duration>>,
}

impl Waiter {
    fn is_students(&self) -> bool {
        matches!(self.requester, Requester::Student(_))
    }

    fn is_slow(&self) -> bool {
        self.slowness > Slowness::New
    }

    fn has_seat(&self) -> bool {
        self.stint.as_ref().is_some_and(|stint| stint.has_seat)
    }

    fn is_ended(&self) -> bool {
        matches!(*self.state.borrow(), QueueState::CrowdedOut | QueueState::Abandoned)
    }

    fn is_leaving(&self) -> bool {
        self.is_ended() || self.stint.as_ref().is_some_and(|stint| stint.is_stopped)
    }

    fn stop(&mut self) {
        if let Some(stint) = &mut self.stint {
            stint.is_stopped = true;
            stint.cancel.cancel();
        }
    }

    fn tell(&self, state: QueueState) {
        self.state.send_if_modified(|old| std::mem::replace(old, state) != state);
    }
}

impl Schedule {
    /// With no check in it.
    pub fn new(places: usize, capacity: usize) -> Self {
        let (waiters, usual) = Default::default();
        Self { places, capacity, waiters, next_id: 0, lap: 0, last_start: None, usual }
    }

    fn count(&self, counts: impl Fn(&Waiter) -> bool) -> usize {
        self.waiters.values().filter(|waiter| counts(waiter)).count()
    }

    fn share(&self) -> usize {
        self.capacity.div_ceil(SHARES)
    }

    /// How many checks wait, and how many run.
    pub fn load(&self) -> (usize, usize) {
        let running = self.count(|one| one.stint.is_some());
        (self.waiters.len() - running, running)
    }

    /// Lets a self-check [`join`](Self::join), unless the queue or `sender`'s share of it is full.
    pub fn admit(&mut self, sender: IpAddr) -> Result<(u64, watch::Receiver<QueueState>), Denial> {
        let (requester, most) = (Requester::Student(sender), self.share());
        if self.count(|one| one.requester == requester && !one.is_slow()) >= most {
            return Err(Denial::ShareUsed { most });
        }
        if self.count(|one| one.is_students() && !one.is_slow()) >= self.capacity {
            return Err(Denial::QueueFull);
        }
        Ok(self.join(requester))
    }

    /// Keeps a place for a check whose files are still to come, and returns its id.
    pub fn join(&mut self, requester: Requester) -> (u64, watch::Receiver<QueueState>) {
        let (state, told) = watch::channel(QueueState::Waiting { ahead: 0, is_slow: false });
        let waiter =
            Waiter { requester, kind: None, lap: 0, slowness: Slowness::New, stint: None, state };
        self.next_id += 1;
        self.waiters.insert(self.next_id, waiter);
        (self.next_id, told)
    }

    fn waiter(&mut self, id: u64) -> &mut Waiter {
        self.waiters.get_mut(&id).expect("a check is in the schedule until it leaves")
    }

    /// The check's files have come, so it can run.
    pub fn enter(&mut self, id: u64, kind: String) {
        let requester = &self.waiters[&id].requester;
        let own = self.waiters.values().filter(|one| one.requester == *requester);
        let lap = own.map(|one| one.lap).fold(self.lap, u64::max) + 1;
        let waiter = self.waiter(id);
        (waiter.kind, waiter.lap) = (Some(kind), lap);
    }

    /// What stops the check, if it is to run now.
    pub fn switch(&self, id: u64) -> Option<Cancel> {
        Some(self.waiters[&id].stint.as_ref()?.cancel.clone())
    }

    /// Stops the check if it runs. It keeps its place until its programs have ended.
    pub fn stop(&mut self, id: u64) {
        self.waiter(id).stop();
    }

    /// Ends the check's try, and returns whether it had been stopped. It then waits for another.
    pub fn end_stint(&mut self, id: u64) -> bool {
        let crowd = self.count(|one| one.is_students() && one.is_slow());
        let requester = &self.waiters[&id].requester;
        let own = self.count(|one| one.requester == *requester && one.is_slow());
        let is_crowded = crowd > self.capacity.div_ceil(2) || own > self.share();
        let waiter = self.waiter(id);
        let was_stopped = waiter.stint.take_if(|stint| stint.is_stopped).is_some();
        if was_stopped && is_crowded && waiter.is_students() && !waiter.is_ended() {
            waiter.tell(QueueState::CrowdedOut);
        }
        was_stopped
    }

    /// Takes the time of the check, which has ended, as a usual one for its kind.
    pub fn learn_from(&mut self, id: u64, now: Instant) {
        let Waiter { kind: Some(kind), stint: Some(stint), .. } = &self.waiters[&id] else {
            return;
        };
        let latest = self.usual.entry(kind.clone()).or_default();
        latest.push_front(now - stint.since);
        latest.truncate(REMEMBERED);
    }

    /// Gives up the check's place.
    pub fn leave(&mut self, id: u64) {
        self.waiters.remove(&id);
    }

    /// Starts and stops checks as is due at `now`, and tells each what has become of it.
    pub fn advance(&mut self, now: Instant) {
        self.note_overruns(now);
        let seats = self.places.div_ceil(2).saturating_sub(self.count(Waiter::has_seat));
        for id in self.in_order(|one| one.is_slow() && !one.has_seat()).into_iter().take(seats) {
            self.start(id, now).has_seat = true;
        }
        let new = self.in_order(|one| !one.is_slow() && one.stint.is_none());
        let shares = |one: &Waiter| one.stint.is_some() && !one.has_seat();
        let lacking = (self.count(|one| shares(one) && !one.is_leaving()) + new.len())
            .saturating_sub(self.places);
        for id in self.in_order(|one| shares(one) && one.is_slow()).into_iter().rev().take(lacking)
        {
            self.stop(id);
        }
        for &id in new.iter().take(self.places.saturating_sub(self.count(shares))) {
            self.start(id, now);
            self.last_start = Some(now);
            self.lap = self.lap.max(self.waiters[&id].lap);
        }
        let is_calm = self.last_start.is_none_or(|last| now - last > CALM);
        let idle = if is_calm { self.places.saturating_sub(self.load().1) } else { 0 };
        for id in self.in_order(|one| one.stint.is_none()).into_iter().take(idle) {
            self.start(id, now);
        }
        self.tell_all();
    }

    /// The checks that can run and are `chosen`, the first in line first.
    fn in_order(&self, chosen: impl Fn(&Waiter) -> bool) -> Vec<u64> {
        let ready = self.waiters.iter().filter(|(_, one)| one.kind.is_some() && !one.is_leaving());
        let mut line = Vec::from_iter(ready.filter(|(_, one)| chosen(one)));
        line.sort_by_key(|(_, one)| (one.slowness, one.stint.is_none(), one.lap));
        line.into_iter().map(|(&id, _)| id).collect()
    }

    fn start(&mut self, id: u64, since: Instant) -> &mut Stint {
        let fresh =
            || Stint { since, cancel: Cancel::default(), has_seat: false, is_stopped: false };
        self.waiter(id).stint.get_or_insert_with(fresh)
    }

    fn note_overruns(&mut self, now: Instant) {
        for waiter in self.waiters.values_mut() {
            let (Some(kind), Some(stint)) = (&waiter.kind, &mut waiter.stint) else { continue };
            let mut latest = Vec::from_iter(self.usual.get(kind).into_iter().flatten());
            latest.sort();
            let allowance = latest.get(latest.len() / 2).map_or(FIRST_ALLOWANCE, |&&median| {
                (median * TIMES_USUAL).clamp(LEAST_ALLOWANCE, MOST_ALLOWANCE)
            });
            let taken = now - stint.since;
            let slowness = match taken {
                _ if taken > allowance * SECOND_ALLOWANCES => Slowness::Slowest,
                _ if taken > allowance => Slowness::Slow,
                _ => Slowness::New,
            };
            if slowness > waiter.slowness {
                (waiter.slowness, stint.has_seat) = (slowness, false);
            }
            if taken > LONGEST_CHECK {
                waiter.stop();
                waiter.tell(QueueState::Abandoned);
            }
        }
    }

    fn tell_all(&self) {
        for (ahead, id) in self.in_order(|one| one.stint.is_none()).into_iter().enumerate() {
            let waiter = &self.waiters[&id];
            waiter.tell(QueueState::Waiting { ahead, is_slow: waiter.is_slow() });
        }
        for waiter in self.waiters.values().filter(|one| one.stint.is_some() && !one.is_leaving()) {
            waiter.tell(QueueState::Running { is_slow: waiter.is_slow() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: Duration = Duration::from_millis(50);

    fn student(number: usize) -> IpAddr {
        std::net::Ipv4Addr::from_bits(number as u32).into()
    }

    /// Plays checks, each a sender, the step at which it comes and the steps that it takes alone,
    /// on two cores that the running ones share. Returns how many steps each took in all.
    fn play(checks: &[(usize, usize, f64)]) -> Vec<usize> {
        let (mut schedule, start) = (Schedule::new(2, 300), Instant::now());
        let mut open: BTreeMap<u64, (usize, f64)> = BTreeMap::new();
        let mut took = vec![0; checks.len()];
        for step in 0..100_000 {
            let now = start + STEP * step as u32;
            for (index, check) in checks.iter().enumerate().filter(|(_, check)| check.1 == step) {
                let (id, _) = schedule.admit(student(check.0)).unwrap();
                schedule.enter(id, String::new());
                open.insert(id, (index, 0.0));
            }
            schedule.advance(now);
            let running = schedule.load().1;
            assert!(running <= 4, "{running} checks run at once");
            open.retain(|&id, (index, done)| {
                if schedule.switch(id).is_some() {
                    *done = if schedule.end_stint(id) {
                        0.0
                    } else {
                        *done + (2.0 / running as f64).min(1.0)
                    };
                }
                let (_, came, needs) = checks[*index];
                if *done >= needs {
                    took[*index] = step + 1 - came;
                    if needs < 100.0 {
                        schedule.learn_from(id, now + STEP);
                    }
                    schedule.leave(id);
                }
                *done < needs
            });
            if !took.contains(&0) {
                return took;
            }
        }
        panic!("some check never ended");
    }

    #[test]
    fn loops_hold_nobody_up_and_are_still_graded() {
        let check = |number| (number, number * 4, if number % 10 == 5 { 260.0 } else { 3.0 });
        let took = play(&Vec::from_iter((0..300).map(check)));
        let others = took.iter().enumerate().filter(|(number, _)| number % 10 != 5);
        assert!(others.map(|(_, steps)| *steps).max() < Some(20), "{took:?}");
    }

    #[test]
    fn a_slow_program_goes_before_the_loops_that_came_earlier() {
        let loops = (1..11).map(|number| (number, 10, 260.0));
        let took =
            play(&Vec::from_iter([(0, 0, 3.0)].into_iter().chain(loops).chain([(11, 400, 40.0)])));
        assert!(took[11] < 600 && took[1..11].iter().max() > Some(&1500), "{took:?}");
    }

    #[test]
    fn a_sender_with_many_checks_takes_turns_with_the_others() {
        let took = play(&Vec::from_iter([(1, 0, 4.0); 30].into_iter().chain([(2, 1, 4.0)])));
        assert!(took[30] <= 16 && took[29] >= 60, "{took:?}");
    }

    #[test]
    fn neither_one_sender_nor_all_can_pass_their_bound() {
        let mut schedule = Schedule::new(2, 20);
        for number in 0..20 {
            schedule.admit(student(number / 2)).unwrap();
        }
        assert_eq!(schedule.admit(student(0)).err(), Some(Denial::ShareUsed { most: 2 }));
        assert_eq!(schedule.admit(student(99)).err(), Some(Denial::QueueFull));
    }

    #[test]
    fn loops_do_not_lock_out_the_others_who_share_their_address() {
        let (mut schedule, now) = (Schedule::new(1, 10), Instant::now());
        let (id, _) = schedule.admit(student(0)).unwrap();
        schedule.enter(id, String::new());
        schedule.advance(now);
        assert!(schedule.admit(student(0)).is_err());
        schedule.advance(now + FIRST_ALLOWANCE + STEP);
        assert!(schedule.admit(student(0)).is_ok());
    }

    #[test]
    fn slow_checks_are_bounded_in_number_and_in_time() {
        let (mut schedule, mut now) = (Schedule::new(1, 2), Instant::now());
        let mut told = Vec::new();
        for number in 0..3 {
            let (id, state) = schedule.admit(student(number)).unwrap();
            schedule.enter(id, String::new());
            schedule.advance(now);
            told.push((id, state));
            now += FIRST_ALLOWANCE + STEP;
        }
        assert!(schedule.end_stint(told[1].0));
        assert_eq!(*told[1].1.borrow(), QueueState::CrowdedOut);
        schedule.advance(now + LONGEST_CHECK);
        assert_eq!(*told[0].1.borrow(), QueueState::Abandoned);
    }
}
