//! An installed compiler or interpreter, and the files that it needs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// An installed program, with the shims in front of it resolved.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// What it needs to read, beyond the system's own folders.
    pub needs: Vec<PathBuf>,
    /// The built-in language that it belongs to.
    pub language: Option<&'static str>,
    /// Its major and minor version, where finding it told them.
    pub version: Option<(u32, u32)>,
    /// Variables by which it finds what it would otherwise find from the home folder.
    pub environment: Vec<(String, String)>,
    /// Its language's warm start works with it.
    pub starts_warm: bool,
    /// Its version is worth asking for.
    pub tells_version: bool,
}

impl Tool {
    /// The program at `path`, which is no shim.
    pub(super) fn at(path: PathBuf) -> Self {
        Self {
            needs: installation(&path),
            path,
            language: None,
            version: None,
            environment: Vec::new(),
            starts_warm: false,
            tells_version: true,
        }
    }
}

/// A script or link that chooses the real program, as asdf, mise, jenv and Volta install.
pub(super) fn is_shim(path: &Path) -> bool {
    let renamed = fs::canonicalize(path).is_ok_and(|real| real.file_stem() != path.file_stem());
    renamed || path.parent().is_some_and(|folder| folder.ends_with("shims"))
}

/// What `program` prints, if it succeeds.
pub(super) fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    answer_of(Command::new(program).args(arguments))
}

/// What `command` prints, if it succeeds.
pub(super) fn answer_of(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Whether showing `folder` to a program would show it the user's home.
pub(super) fn holds_home(folder: &Path) -> bool {
    folder.parent().is_none() || std::env::home_dir().is_some_and(|home| home.starts_with(folder))
}

/// The parts of the installations that `program` and the links to it belong to. Never a whole
/// prefix: a virtual environment can be made in a folder that holds a course.
fn installation(program: &Path) -> Vec<PathBuf> {
    const PARTS: [&str; 11] = [
        "bin",
        "lib",
        "lib64",
        "libexec",
        "include",
        "share",
        "conf",
        "ssl",
        "jre",
        "release",
        "pyvenv.cfg",
    ];
    let mut needs = Vec::new();
    let links = std::iter::successors(Some(program.to_owned()), |link| {
        Some(link.parent()?.join(fs::read_link(link).ok()?))
    });
    for link in links.take(16).chain(fs::canonicalize(program)) {
        let prefix = link.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        if let Some(prefix) =
            prefix.filter(|prefix| !holds_home(prefix) && !prefix.ends_with(".local"))
        {
            let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
            needs.extend(entries.map(|entry| entry.path()).filter(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                PARTS.contains(&&*name) || name.ends_with("-linux-gnu")
            }));
        }
        needs.push(link);
    }
    needs
}
