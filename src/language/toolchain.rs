//! Finds interpreters and compilers, once: a version manager's shim costs more than a whole case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::list::BUILT_IN;
use super::tool::{Tool, ask};
use crate::error::{Error, Result};

/// The tools that have been looked for, by the names that were asked for.
#[derive(Default)]
pub struct Toolchain(Mutex<HashMap<String, Option<Arc<Tool>>>>);

impl Toolchain {
    /// The first of `names`, which `|` separates, that is installed and works.
    pub fn find(&self, names: &str) -> Option<Arc<Tool>> {
        let mut known = self.0.lock().expect("no thread panics while it looks for a tool");
        let search = || names.split('|').find_map(resolve).map(Arc::new);
        known.entry(names.to_owned()).or_insert_with(search).clone()
    }

    /// What each tool that has been used says of itself.
    pub fn versions(&self) -> Vec<String> {
        let known = self.0.lock().expect("no thread panics while it looks for a tool");
        let version =
            |tool: &Arc<Tool>| Some(ask(&tool.path, &["--version"])?.lines().next()?.to_owned());
        known.values().flatten().filter(|tool| tool.tells_version).filter_map(version).collect()
    }

    /// As `find`, where a missing tool is the machine's fault.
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
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match BUILT_IN.iter().find(|language| language.tools().contains(&stem)) {
        Some(language) => {
            Some(Tool { language: Some(language.name()), ..language.resolve(&path, name)? })
        }
        None => Some(Tool::at(behind_shim(&path).unwrap_or(path))),
    }
}

/// The program that a version manager's shim would start. The shim cannot, in the sandbox.
fn behind_shim(path: &Path) -> Option<PathBuf> {
    let shims = path.parent().filter(|folder| folder.ends_with("shims"))?;
    let name = path.file_name()?.to_str()?;
    ["pyenv", "asdf", "mise", "rbenv"].into_iter().find_map(|manager| {
        let own = shims.with_file_name("bin").join(manager);
        let manager = which::which(own).or_else(|_| which::which(manager)).ok()?;
        Some(PathBuf::from(ask(&manager, &["which", name])?.trim()))
    })
}
