//! Landlock cannot give a program its own `/dev/shm`, `/tmp` or sockets. Process pools and
//! `tmpfile` need them, so the grader makes those few calls for it, inside the executor's folder.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{self, AtFlags, Mode, OFlags, ResolveFlags};
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::sys::{Answer, Call};
use super::tree;
use crate::run::folder::Folder;

/// Acts for the programs of one executor. A method gives `None` for a path that is not its own.
pub struct Broker {
    root_path: PathBuf,
    root: OwnedFd,
    /// The program itself has no right to this folder, so only regular files are in it.
    shm: OwnedFd,
}

fn shared_name(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/shm/")
        .filter(|name| !name.contains('/') && !name.starts_with('.') && !name.is_empty())
}

fn outcome<T>(result: rustix::io::Result<T>, success: impl FnOnce(T) -> Answer) -> Answer {
    result.map_or_else(|errno| Answer::Fail(errno.raw_os_error()), success)
}

/// `procfs` has no reader for this file.
fn open_flags(thread: i32, descriptor: i32) -> Option<u32> {
    let text = std::fs::read_to_string(format!("/proc/{thread}/fdinfo/{descriptor}")).ok()?;
    u32::from_str_radix(text.lines().find_map(|line| line.strip_prefix("flags:"))?.trim(), 8).ok()
}

impl Broker {
    /// For the programs that run in `folder`.
    pub fn new(folder: &Folder) -> rustix::io::Result<Self> {
        let open = |path: &Path| fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty());
        Ok(Self {
            root_path: folder.root().to_owned(),
            root: open(folder.root())?,
            shm: open(&folder.shm())?,
        })
    }

    /// Opens shared memory, or a file with no name in `/tmp`.
    pub fn open(&self, path: &str, flags: i32) -> Option<Answer> {
        let flags = OFlags::from_bits_truncate(flags as u32);
        let name = if flags.contains(OFlags::TMPFILE) && path == "/tmp" {
            "."
        } else {
            shared_name(path)?
        };
        let understood =
            OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::TMPFILE;
        let flags = flags & understood | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        Some(outcome(fs::openat(&self.shm, name, flags, Mode::RUSR | Mode::WUSR), Answer::File))
    }

    /// Gives shared memory a second name.
    pub fn link(&self, old: &str, new: &str) -> Option<Answer> {
        Some(outcome(
            fs::linkat(
                &self.shm,
                shared_name(old)?,
                &self.shm,
                shared_name(new)?,
                AtFlags::empty(),
            ),
            |()| Answer::Pretend,
        ))
    }

    /// Removes a name of shared memory.
    pub fn unlink(&self, path: &str) -> Option<Answer> {
        Some(outcome(fs::unlinkat(&self.shm, shared_name(path)?, AtFlags::empty()), |()| {
            Answer::Pretend
        }))
    }

    /// Connects to a socket in the executor's folder. For any other, returns its path.
    pub fn connect(&self, call: &Call) -> Result<Answer, String> {
        let [socket, address, length, ..] = call.arguments;
        let address =
            tree::read_memory(call.thread, address, (length as usize).min(110)).unwrap_or_default();
        let name = address
            .get(2..)
            .and_then(|name| name.split(|&byte| byte == 0).next())
            .unwrap_or_default();
        let path = String::from_utf8_lossy(name).into_owned();
        let Ok(inner) = Path::new(&path).strip_prefix(&self.root_path) else { return Err(path) };
        let connect = || {
            let contained = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
            let target = fs::openat2(
                &self.root,
                inner,
                OFlags::PATH | OFlags::CLOEXEC,
                Mode::empty(),
                contained,
            )?;
            // Containers refuse to let us borrow the program's socket, so it gets a new one.
            let file = net::socket_with(
                AddressFamily::UNIX,
                SocketType::STREAM,
                SocketFlags::CLOEXEC,
                None,
            )?;
            let descriptor = socket as i32;
            let flags = open_flags(call.thread, descriptor).ok_or(rustix::io::Errno::BADF)?;
            // A listener that never accepts must not hold the grader up.
            set_socket_timeout(&file, Timeout::Send, Some(Duration::from_millis(50)))?;
            net::connect(
                &file,
                &SocketAddrUnix::new(format!("/proc/self/fd/{}", target.as_raw_fd()))?,
            )?;
            set_socket_timeout(&file, Timeout::Send, None)?;
            rustix::io::ioctl_fionbio(&file, flags & libc::O_NONBLOCK as u32 != 0)?;
            Ok(Answer::Replace { descriptor, file, flags })
        };
        Ok(outcome(connect(), |answer| answer))
    }
}
