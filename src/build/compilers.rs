//! The compilers that are kept running, while no build is using them.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::run::Service;

/// After this many have been lost, the machine is taken not to suit them.
const MOST_LOST: usize = 8;

/// The idle compilers of each language.
#[derive(Default)]
pub(super) struct Compilers {
    pools: Mutex<HashMap<String, Pool>>,
    /// Enough builds are coming to pay for the start of a compiler.
    expects_many: AtomicBool,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Service>,
    builds: usize,
    lost: usize,
}

/// What a build may use.
pub(super) enum Offer {
    Running(Service),
    StartOne,
    /// It takes the plain command.
    Nothing,
}

impl Compilers {
    /// Has the first build start a compiler too.
    pub fn expect_many(&self) {
        self.expects_many.store(true, Ordering::Relaxed);
    }

    /// Whether that was asked for.
    pub fn expects_many(&self) -> bool {
        self.expects_many.load(Ordering::Relaxed)
    }

    /// For one build.
    pub fn offer(&self, language: &str) -> Offer {
        self.with(language, |pool| {
            pool.builds += 1;
            // A lone build, as in `check`, is over sooner than a compiler is ready.
            if pool.builds == 1 && !self.expects_many() || pool.lost >= MOST_LOST {
                return Offer::Nothing;
            }
            pool.idle.pop().map_or(Offer::StartOne, Offer::Running)
        })
    }

    /// After a build. `None` stands for a compiler that ended, or never started.
    pub fn give_back(&self, language: &str, service: Option<Service>) {
        self.with(language, |pool| match service {
            Some(service) => pool.idle.push(service),
            None => pool.lost += 1,
        });
    }

    fn with<T>(&self, language: &str, work: impl FnOnce(&mut Pool) -> T) -> T {
        let mut pools = self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        work(pools.entry(language.to_owned()).or_default())
    }
}
