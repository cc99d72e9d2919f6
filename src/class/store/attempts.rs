//! `store/attempts/KEY/TAG.record`: the records of a student's submissions that do not count now.

use std::fs;

use super::Store;
use super::record::Record;
use crate::error::{Doing, Result};
use crate::files;
use crate::result::Status;

/// The name in the store of the record of one submission, without its ending.
fn attempt(key: &str, tag: &str) -> String {
    format!("attempts/{key}/{tag}")
}

impl Store {
    /// The record of a submission that was put aside, by its tag.
    pub fn attempt(&self, key: &str, tag: &str) -> Option<Record> {
        self.record(&attempt(key, tag))
    }

    fn copy_record(&self, from: &str, to: &str) -> Result<()> {
        let from = self.path(&format!("{from}.record"));
        files::replace(&self.path(&format!("{to}.record")), fs::read(&from).on("read", &from)?)
    }

    /// Keeps a copy of `counting`, a student's present record, before another takes its place.
    pub fn put_aside(&self, counting: &Record) -> Result<()> {
        let key = counting.who.key();
        match counting.result.status {
            Status::Missing => Ok(()),
            _ => self.copy_record(&key, &attempt(&key, &counting.submission_tag())),
        }
    }

    /// Makes the submission with this tag the one that counts, if it was ever graded. Returns the
    /// record that counts then.
    pub fn bring_forward(&self, key: &str, tag: &str) -> Result<Option<Record>> {
        let counting = self.record(key);
        if counting.as_ref().is_some_and(|counting| counting.submission_tag() == tag) {
            return Ok(counting);
        }
        let Some(wanted) = self.attempt(key, tag) else { return Ok(counting) };
        if let Some(counting) = &counting {
            self.put_aside(counting)?;
        }
        self.copy_record(&attempt(key, tag), key)?;
        Ok(Some(wanted))
    }

    /// Removes every record of a student.
    pub fn remove_student(&self, key: &str) -> Result<()> {
        self.remove(&format!("store/attempts/{key}"))?;
        self.remove(&format!("store/{key}.record"))
    }
}
