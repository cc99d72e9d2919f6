//! The files that a confined program sees. Both kinds of sandbox enforce the same view.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::run::folder::Folder;
use crate::run::{Launch, Runner};

const SYSTEM: [&str; 8] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu"];
/// The parts of `/etc` that runtimes read, by how their names start.
const SETTINGS: [&str; 11] = [
    "ld.so.",
    "ld-musl",
    "alternatives",
    "localtime",
    "timezone",
    "passwd",
    "group",
    "nsswitch.conf",
    "locale.alias",
    "mime.types",
    "crypto-policies",
];
/// Some runtimes do not start if this exists and cannot be read. The keys beside it stay unseen.
const OPENSSL: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];
/// The devices that a program may read and write.
pub const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// What a sandbox shows, and what it hides.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct View {
    /// Real paths, none inside another.
    pub readable: BTreeSet<PathBuf>,
    pub writable: BTreeSet<PathBuf>,
    /// What must stay unseen although it is inside something readable.
    pub hidden: BTreeSet<PathBuf>,
    /// The symbolic links on the way to what is readable.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The executor's own folder.
    pub root: PathBuf,
    pub tmp: PathBuf,
    pub shm: PathBuf,
    /// A file that exists, and that the sandbox must make unreadable.
    pub canary: PathBuf,
}

impl View {
    /// For a program that runs in `folder`.
    pub fn of(runner: &Runner, launch: &Launch, folder: &Folder) -> Self {
        let mut view = Self {
            writable: launch.writable.iter().filter_map(|path| path.canonicalize().ok()).collect(),
            root: folder.root().to_owned(),
            tmp: folder.tmp(),
            shm: folder.shm(),
            canary: runner.scratch().join("lock"),
            ..Default::default()
        };
        view.writable.extend([folder.work(), folder.tmp()]);
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            let name = entry.file_name();
            let mut starts = SETTINGS.into_iter().chain(launch.etc.iter().map(String::as_str));
            starts.any(|start| name.to_string_lossy().starts_with(start))
                && !name.to_string_lossy().ends_with('-')
        });
        let wanted = SYSTEM
            .iter()
            .chain(&OPENSSL)
            .map(PathBuf::from)
            .chain(settings.map(|entry| entry.path()));
        let real: BTreeSet<PathBuf> = wanted
            .chain(launch.readable.iter().cloned())
            .filter_map(|path| view.follow(&path, 0))
            .collect();

        let secrets = runner
            .settings
            .hidden
            .iter()
            .cloned()
            .chain(std::env::home_dir())
            .chain(std::env::current_exe());
        let folders =
            real.iter().flat_map(|path| [path.clone(), path.join("bin"), path.join("local/bin")]);
        let folders = folders
            .filter(|folder| folder.ends_with("bin") && folder.is_dir())
            .chain(std::env::current_exe().ok().and_then(|own| Some(own.parent()?.to_owned())));
        let programs = folders.flat_map(|folder| {
            runner.settings.hidden_programs.iter().map(move |name| folder.join(name))
        });
        let secrets: BTreeSet<PathBuf> = secrets
            .chain(programs.filter(|path| path.exists()))
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        // Sorted by path, a folder comes before what it holds, so the nearest rule above decides.
        for path in real.union(&secrets) {
            let nearest = path
                .ancestors()
                .find(|above| view.readable.contains(*above) || view.hidden.contains(*above));
            let visible = nearest.is_some_and(|above| view.readable.contains(above));
            let is_secret =
                secrets.contains(path) && !SYSTEM.iter().any(|system| path == Path::new(system));
            if is_secret && visible {
                view.hidden.insert(path.clone());
            } else if !is_secret && !visible {
                view.readable.insert(path.clone());
            }
        }
        view
    }

    /// The real path of `path`, noting each link on the way.
    fn follow(&mut self, path: &Path, depth: usize) -> Option<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if fs::symlink_metadata(&real).ok()?.is_symlink() {
                let target = fs::read_link(&real).ok().filter(|_| depth < 16)?;
                self.links.insert(real.clone(), target.clone());
                real = self.follow(&real.parent()?.join(target), depth + 1)?;
            }
        }
        Some(real)
    }
}
