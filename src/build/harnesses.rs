//! The harnesses that have been built of one program. Its threads share them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Result;
use crate::language::calls::{CallId, Objection};
use crate::language::crash::Location;

/// How building a harness ended.
pub(super) enum Harnessed {
    /// `run` starts the file `main` from `out`. The calls with `objections` are not in it.
    Built { out: PathBuf, run: Vec<String>, main: String, objections: BTreeMap<CallId, Objection> },
    /// The program does not compile even without a statement.
    Refused { text: String, location: Option<Location> },
}

/// The harnesses of one program, by a hash of their calls.
#[derive(Default)]
pub(super) struct Harnesses(Mutex<HashMap<String, Result<Arc<Harnessed>>>>);

impl Harnesses {
    /// The harness for `key`. The first thread to ask builds it, and the others wait.
    pub fn find_or_build(
        &self,
        key: String,
        build: impl FnOnce() -> Result<Harnessed>,
    ) -> Result<Arc<Harnessed>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(|| build().map(Arc::new)).clone()
    }
}
