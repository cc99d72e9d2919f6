//! Opens the review in a browser without showing its address to the machine's other users.

use std::io::Write;
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Doing, Result};

/// Starts a browser on a page that leads to `address`, and that only its owner can read: anyone can
/// read a command line. The page is removed when the result is dropped.
pub fn open_in_browser(address: &str, results: &Path) -> Result<NamedTempFile> {
    // A confined browser, such as Ubuntu's, cannot read the system's temporary folder.
    let page = tempfile::Builder::new().prefix("open-").suffix(".html").tempfile_in(results);
    let mut page = page.on("write in", results)?;
    write!(
        page,
        "<!doctype html><title>Review</title><meta http-equiv=\"refresh\" content=\"0;url={address}\">"
    )
    .on("write in", results)?;
    open::that_detached(page.path()).doing("start a browser")?;
    Ok(page)
}
