//! An assignment as a Gradescope autograder.

use std::io::{self, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use crate::assignment::Assignment;
use crate::error::{Result, bad_file};
use crate::files::{self, ReadBlob};

/// `binary` is the grader that the autograder runs.
pub fn gradescope(assignment: &Assignment, binary: &Path, out: &Path) -> Result<()> {
    let grader = std::fs::read(binary).map_err(|cause| bad_file(binary, cause))?;
    if !grader.starts_with(b"\x7fELF") {
        return Err(bad_file(
            binary,
            "Gradescope runs Linux. Download the grader for Linux, and name it with --binary",
        ));
    }
    let own = assignment.files_for_grading();
    let mut members: Vec<(String, Vec<u8>)> = own
        .iter()
        .map(|(path, blob)| Ok((format!("assignment/{path}"), blob.bytes()?)))
        .collect::<Result<_>>()?;
    let scripts = [
        ("setup.sh", &include_bytes!("gradescope/setup.sh")[..]),
        ("run_autograder", include_bytes!("gradescope/run_autograder")),
    ];
    members.extend(
        scripts
            .map(|(name, script)| (name.to_owned(), script.to_vec()))
            .into_iter()
            .chain([("grader".to_owned(), grader)]),
    );
    files::replace_with(out, |file| {
        let mut zip = zip::ZipWriter::new(io::BufWriter::new(file));
        for (name, bytes) in &members {
            zip.start_file(name.as_str(), SimpleFileOptions::default().unix_permissions(0o755))?;
            zip.write_all(bytes)?;
        }
        zip.finish()?.flush()
    })
}
