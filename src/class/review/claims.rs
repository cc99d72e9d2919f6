//! Which student each assistant has open, so that two are not sent to mark the same one.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A tab that has asked for nothing for this long is taken to be closed.
const LIFETIME: Duration = Duration::from_secs(15 * 60);

/// A student's page: the results folder that it is in, and the student's key.
pub type OpenPage = (PathBuf, String);

struct OpenTab {
    page: OpenPage,
    /// The assistant's name.
    by: String,
    since: Instant,
}

/// The page that each tab has open, by a name that the tab has made up.
#[derive(Default)]
pub struct Claims(HashMap<String, OpenTab>);

impl Claims {
    /// Who has `page` open in another tab than `tab`.
    pub fn holder(&self, page: &OpenPage, tab: &str) -> Option<&str> {
        let mut others =
            self.0.iter().filter(|(other, claim)| *other != tab && claim.page == *page);
        others.find(|(_, claim)| claim.since.elapsed() < LIFETIME).map(|(_, claim)| &*claim.by)
    }

    /// Notes that `tab` has `page` open, and no other.
    pub fn take(&mut self, page: OpenPage, tab: &str, by: &str) {
        self.0.insert(tab.to_owned(), OpenTab { page, by: by.to_owned(), since: Instant::now() });
    }
}
