//! The folder and the environment in which a launcher starts a program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::{Isolation, Launch, Place};

/// Where a sandboxed program finds commands, after those beside its own interpreter.
pub const SANDBOX_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// All that a stranger's program inherits where there is no sandbox.
const NEEDED: [&str; 6] = ["PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "APPDATA", "SDKROOT"];
/// These would change what a program prints.
const UNWANTED: [&str; 6] =
    ["LANGUAGE", "FORCE_COLOR", "CLICOLOR_FORCE", "TERM", "COLUMNS", "LINES"];
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// Where and how a launcher starts the program.
pub struct Start {
    #[cfg_attr(not(linux_kernel), expect(dead_code, reason = "only Linux has a sandbox"))]
    pub isolation: Isolation,
    pub work: PathBuf,
    pub environment: BTreeMap<String, String>,
}

impl Start {
    /// For `launch`, with `folder` as the place that it may write in.
    pub fn new(launch: &Launch, isolation: Isolation, folder: &Folder) -> Self {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let mut environment = inherited(launch, isolation);
        let mut set = |name: &str, value: &str| {
            environment.insert(name.to_owned(), value.to_owned());
        };
        if launch.confined {
            if isolation != Isolation::None {
                let own = Path::new(&launch.command[0]).parent().map(text).unwrap_or_default();
                set("PATH", &format!("{own}:{SANDBOX_PATH}"));
            }
            for name in ["HOME", "TMPDIR", "TEMP", "TMP"] {
                set(name, &text(&folder.tmp()));
            }
        }
        set("LANG", LOCALE);
        set("LC_ALL", LOCALE);
        if launch.has_terminal() {
            set("TERM", "dumb");
        }
        for (name, value) in &launch.environment {
            set(name, value);
        }
        Self { isolation, work: work_folder(launch, folder), environment }
    }
}

/// The program's current folder.
pub fn work_folder(launch: &Launch, folder: &Folder) -> PathBuf {
    match &launch.place {
        Place::Fresh(_) => folder.work(),
        Place::Own(own) => own.clone(),
    }
}

fn inherited(launch: &Launch, isolation: Isolation) -> BTreeMap<String, String> {
    let mut kept = BTreeMap::new();
    for (name, value) in std::env::vars_os() {
        let Ok(name) = name.into_string() else { continue };
        let Ok(value) = value.into_string() else { continue };
        let passes = if launch.confined {
            isolation == Isolation::None && NEEDED.contains(&&*name.to_uppercase())
        } else {
            !UNWANTED.contains(&&*name)
        };
        if passes && !launch.unset.contains(&name) {
            kept.insert(name, value);
        }
    }
    kept
}
