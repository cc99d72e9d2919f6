//! When a download was made and its work handed in, so that older work replaces no newer.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::submission::archive::is_junk;
use crate::time::Time;

/// What is known of a submission's age.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Dated {
    /// When the student handed it in, if the download or the worksheet tells.
    pub handed_in: Option<Time>,
    /// When the download that brought it was made.
    pub downloaded: Option<Timestamp>,
}

impl Dated {
    /// By the times of handing in, where both have one and they differ, and else by the downloads.
    pub fn is_older_than(&self, other: &Self) -> bool {
        let handed_in = self.handed_in.map(Time::instant).zip(other.handed_in.map(Time::instant));
        let times = handed_in.filter(|(own, other)| own != other);
        times.or(self.downloaded.zip(other.downloaded)).is_some_and(|(own, other)| own < other)
    }
}

/// The date of a zip file's newest entry, which a copy of the file keeps.
fn newest_entry(path: &Path) -> Option<Timestamp> {
    let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
    let count = zip.len();
    let date = |index| {
        // A writer that has no date gives the first that the format can hold.
        let at = zip.by_index_raw(index).ok()?.last_modified().filter(|at| at.year() > 1980)?;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|part| part as i8);
        jiff::civil::DateTime::new(at.year() as i16, month, day, hour, minute, second, 0).ok()
    };
    let newest = (0..count).filter_map(date).max()?;
    // The format rounds down to even seconds.
    TimeZone::system().to_timestamp(newest).ok()?.checked_add(SignedDuration::from_secs(2)).ok()
}

/// When the archive or the folder at `path` was made or last changed. `leave_out` is the staff's own.
pub fn made(path: &Path, leave_out: &[&Path]) -> Option<Timestamp> {
    let path = path.canonicalize().ok()?;
    let walk = WalkDir::new(&path).into_iter().filter_entry(|entry| {
        entry.depth() == 0
            || !is_junk(&entry.file_name().to_string_lossy()) && !leave_out.contains(&entry.path())
    });
    let changed = walk.flatten().filter_map(|entry| entry.metadata().ok()?.modified().ok()).max();
    let changed = Timestamp::try_from(changed?).ok()?;
    [changed, Timestamp::now()].into_iter().chain(newest_entry(&path)).min()
}
