//! Puts the calling process into a view, by namespaces or by Landlock, and checks that it is there.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetStatus, Scope,
};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{getegid, geteuid};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::sys::{self, Rights};
use super::view::{DEVICES, View};

/// An error here is sent to the grader as text.
pub type Confined<T = ()> = Result<T, Box<dyn Error>>;

fn step<T, E: std::fmt::Display>(
    what: impl std::fmt::Display,
    result: Result<T, E>,
) -> Confined<T> {
    result.map_err(|cause| format!("could not {what}: {cause}").into())
}

/// The next child is the first process of the new namespaces.
pub fn enter_namespaces() -> Confined {
    let user = geteuid().as_raw();
    let group = getegid().as_raw();
    let spaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC;
    step("make namespaces", sys::unshare(spaces))?;
    step("give up groups", fs::write("/proc/self/setgroups", "deny"))?;
    step("map the user", fs::write("/proc/self/uid_map", format!("{user} {user} 1")))?;
    step("map the group", fs::write("/proc/self/gid_map", format!("{group} {group} 1")))
}

/// A new root that holds the view and nothing else.
pub fn mount_view(view: &View) -> Confined {
    let root = view.root.join("root");
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let empty_folder =
        |at: &Path| mount::mount("tmpfs", at, "tmpfs", MountFlags::NOSUID, c"mode=755,size=1m");
    let bind = |source: &Path, path: &Path| -> Confined {
        let target = inside(path);
        if source.is_dir() {
            fs::create_dir_all(&target)?;
        } else if !target.exists() {
            fs::create_dir_all(target.parent().unwrap_or(&root))?;
            File::create(&target)?;
        }
        step(format_args!("mount {}", path.display()), mount::mount_bind_recursive(source, &target))
    };
    step(
        "make the mounts private",
        mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC),
    )?;
    fs::create_dir_all(&root)?;
    step("mount a new root", empty_folder(&root))?;

    // The copies of the program's own folders come first: they must not hold the mounts below.
    let own =
        [(view.tmp.as_path(), Path::new("/tmp")), (view.shm.as_path(), Path::new("/dev/shm"))];
    for (source, path) in own {
        bind(source, path)?;
    }
    let mut paths: Vec<&PathBuf> = view
        .readable
        .iter()
        .chain(&view.hidden)
        .chain(&view.writable)
        .chain(view.links.keys())
        .collect();
    paths.sort();
    let mut tops = BTreeSet::new();
    for path in paths {
        // What is shown under /tmp gets a mount of its own, so that emptying /tmp leaves it.
        let top = own.iter().find_map(|(_, folder)| {
            Some(folder.join(path.strip_prefix(folder).ok()?.iter().next()?))
        });
        if let Some(top) = top
            && tops.insert(top.clone())
            && top != *path
        {
            // An earlier sandbox may have left it.
            fs::create_dir_all(inside(&top))?;
            empty_folder(&inside(&top))?;
        }
        match view.links.get(path) {
            Some(_) if fs::symlink_metadata(inside(path)).is_ok() => {}
            Some(target) => {
                fs::create_dir_all(inside(path.parent().unwrap_or(path)))?;
                symlink(target, inside(path))?;
            }
            None if !view.hidden.contains(path) => bind(path, path)?,
            None if path.is_dir() => empty_folder(&inside(path))?,
            None => bind(Path::new("/dev/null"), path)?,
        }
    }
    for device in DEVICES {
        bind(Path::new(device), Path::new(device))?;
    }
    for (name, target) in [("fd", "fd"), ("stdin", "fd/0"), ("stdout", "fd/1"), ("stderr", "fd/2")]
    {
        symlink(format!("/proc/self/{target}"), root.join("dev").join(name))?;
    }
    fs::create_dir(root.join("proc"))?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    step("mount /proc", mount::mount("proc", root.join("proc"), "proc", plain, None))?;
    step("make the root read-only", sys::set_rights(&root, Rights::ReadOnly))?;
    for path in view.writable.iter().map(PathBuf::as_path).chain(own.map(|(_, path)| path)) {
        step("make a folder writable", sys::set_rights(&inside(path), Rights::Writable))?;
    }
    std::env::set_current_dir(&root)?;
    step("change the root", rustix::process::pivot_root(".", "."))?;
    step("drop the old root", mount::unmount(".", UnmountFlags::DETACH))
}

/// Denies all that is not in the view.
pub fn landlock_view(view: &View) -> Confined {
    // What an older kernel lacks of this, the seccomp filter covers.
    let abi = ABI::V6;
    let handled = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    let mut rules =
        handled.handle_access(AccessNet::from_all(abi))?.scope(Scope::from_all(abi))?.create()?;
    for path in view.readable.iter().map(PathBuf::as_path).chain([Path::new("/proc")]) {
        allow_around_hidden(&mut rules, path, view, AccessFs::from_read(abi))?;
    }
    for path in view.writable.iter().map(PathBuf::as_path).chain(DEVICES.map(Path::new)) {
        allow(&mut rules, path, AccessFs::from_all(abi))?;
    }
    match step("apply Landlock", rules.restrict_self())?.ruleset {
        RulesetStatus::NotEnforced => {
            Err("the kernel has no Landlock, or it is switched off".into())
        }
        RulesetStatus::PartiallyEnforced | RulesetStatus::FullyEnforced => Ok(()),
    }
}

fn allow(rules: &mut RulesetCreated, path: &Path, access: BitFlags<AccessFs>) -> Confined {
    let access = if path.is_dir() { access } else { access & AccessFs::from_file(ABI::V6) };
    // What the user cannot open needs no rule.
    if let Ok(opened) = PathFd::new(path) {
        rules.add_rule(PathBeneath::new(opened, access))?;
    }
    Ok(())
}

/// Landlock cannot deny a path under an allowed folder, so its siblings are allowed one by one.
fn allow_around_hidden(
    rules: &mut RulesetCreated,
    path: &Path,
    view: &View,
    access: BitFlags<AccessFs>,
) -> Confined {
    let below: Vec<&PathBuf> =
        view.hidden.iter().filter(|hidden| hidden.starts_with(path)).collect();
    if below.is_empty() {
        return allow(rules, path, access);
    }
    if view.hidden.contains(path) {
        return Ok(());
    }
    if below.iter().all(|hidden| hidden.is_file()) {
        allow(rules, path, AccessFs::ReadDir.into())?;
    }
    for entry in fs::read_dir(path)?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
    {
        allow_around_hidden(rules, &entry.path(), view, access)?;
    }
    Ok(())
}

/// Root keeps its user id, but none of its powers, and `exec` cannot bring them back.
pub fn drop_privileges() -> Confined {
    let none = CapabilitySet::empty();
    step(
        "drop capabilities",
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        ),
    )?;
    // Otherwise a case could read our binary through /proc.
    step(
        "hide from /proc",
        rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable),
    )
}

/// Tries what must now be impossible.
pub fn check_view(view: &View) -> Confined {
    let readable = |path: &PathBuf| {
        fs::read_dir(path).map_or_else(
            |_| {
                File::open(path)
                    .and_then(|file| file.metadata())
                    .is_ok_and(|metadata| metadata.is_file())
            },
            |mut entries| {
                entries.next().is_some()
                    && !view
                        .readable
                        .iter()
                        .chain(&view.writable)
                        .any(|shown| shown.starts_with(path))
            },
        )
    };
    if let Some(path) = view.hidden.iter().chain([&view.canary]).find(|path| readable(path)) {
        return Err(format!("{} can still be read", path.display()).into());
    }
    if File::create(view.canary.with_extension("written")).is_ok() {
        return Err("files can still be written outside the sandbox".into());
    }
    if !rustix::thread::capabilities(None)?.permitted.is_empty() {
        return Err("the process still has capabilities".into());
    }
    Ok(())
}
