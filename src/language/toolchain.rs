//! Finds interpreters and compilers, once: a version manager's shim costs more than a whole case.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use crate::error::{Error, Result};

/// An installed program, with the shims in front of it resolved.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// What it needs to read, beyond the system's own folders.
    pub needs: Vec<PathBuf>,
    pub python: Option<Python>,
}

#[derive(Clone, Debug)]
pub struct Python {
    pub version: (u32, u32),
    pub is_cpython: bool,
    /// Where `pip install --user` puts packages, which Python otherwise finds from the home folder.
    pub user_base: String,
}

#[derive(Default)]
pub struct Toolchain(Mutex<HashMap<String, Option<Arc<Tool>>>>);

impl Toolchain {
    /// The first of `names`, which `|` separates, that is installed and works.
    pub fn find(&self, names: &str) -> Option<Arc<Tool>> {
        let mut known = self.0.lock().expect("no thread panics while it looks for a tool");
        let search = || {
            let mut names: Vec<&str> = names.split('|').collect();
            if cfg!(windows) {
                // `python3` there is usually an advertisement for the Microsoft Store.
                names.sort_by_key(|name| *name == "python3");
            }
            names.into_iter().find_map(resolve).map(Arc::new)
        };
        known.entry(names.to_owned()).or_insert_with(search).clone()
    }

    /// What each tool that has been used says of itself.
    pub fn versions(&self) -> Vec<String> {
        let known = self.0.lock().expect("no thread panics while it looks for a tool");
        let version =
            |tool: &Arc<Tool>| Some(ask(&tool.path, &["--version"])?.lines().next()?.to_owned());
        known.values().flatten().filter_map(version).collect()
    }

    pub fn require(&self, names: &str, advice: &str) -> Result<Arc<Tool>> {
        self.find(names).ok_or_else(|| {
            let name = names.split('|').next().unwrap_or(names);
            let message =
                format!("`{name}` is not installed, not on the PATH, or does not start. {advice}");
            Error::fault("missing-tool", message.trim_end())
        })
    }
}

fn resolve(name: &str) -> Option<Tool> {
    let path = std::path::absolute(which::which(name).ok()?).ok()?;
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    let real = match stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "py" | "pypy" => return resolve_python(&path, name.contains(['/', '\\'])),
        "rustc" => {
            let sysroot = PathBuf::from(ask(&path, &["--print", "sysroot"])?.trim());
            which::which(sysroot.join("bin/rustc")).unwrap_or(path)
        }
        "node" if is_shim(&path) => ask(&path, &["-p", "process.execPath"])?.trim().into(),
        "java" | "javac" if is_shim(&path) => {
            let java = Command::new(path.with_file_name("java"))
                .args(["-XshowSettings:properties", "-version"])
                .output()
                .ok()?;
            let settings = String::from_utf8_lossy(&java.stderr).into_owned();
            let home =
                settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
            Path::new(home).join("bin").join(stem)
        }
        _ => path,
    };
    Some(Tool { needs: installation(&real), path: real, python: None })
}

/// A script or link that chooses the real program, as asdf, mise, jenv and Volta install.
fn is_shim(path: &Path) -> bool {
    let renamed = fs::canonicalize(path).is_ok_and(|real| real.file_stem() != path.file_stem());
    renamed || path.parent().is_some_and(|folder| folder.ends_with("shims"))
}

fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    command.args(arguments).env_remove("PYTHONPATH").env("PYTHONIOENCODING", "utf-8");
    let output = command.stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn resolve_python(path: &Path, named_by_path: bool) -> Option<Tool> {
    let answer = ask(path, &["-c", include_str!("describe.py")])?;
    let mut lines = answer.lines();
    let real = PathBuf::from(lines.next()?);
    let (major, minor) = lines.next()?.split_once('.')?;
    let python = Python {
        version: (major.parse().ok()?, minor.parse().ok()?),
        is_cpython: lines.next()? == "True",
        user_base: lines.next()?.to_owned(),
    };
    // Where `python` is still Python 2, a right program would fail for no fault of its own.
    if python.version.0 < 3 && !named_by_path && !path.to_string_lossy().contains("python2") {
        return None;
    }
    let mut needs = installation(&real);
    needs.extend(
        lines.map(PathBuf::from).filter(|folder| folder.is_absolute() && !holds_home(folder)),
    );
    Some(Tool { path: real, needs, python: Some(python) })
}

fn holds_home(folder: &Path) -> bool {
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
