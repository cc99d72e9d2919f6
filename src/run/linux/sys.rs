//! The system calls that no safe crate wraps. All of the project's `unsafe` is here.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

fn checked(result: impl Into<i64>) -> io::Result<i64> {
    let result = result.into();
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The child's process id in the parent, `None` in the child. Only the keeper and the spawner
/// call this, and they have one thread.
pub fn fork() -> io::Result<Option<i32>> {
    // SAFETY: with one thread, the child inherits no lock that another thread holds.
    let pid = checked(unsafe { libc::fork() })?;
    Ok((pid != 0).then_some(pid as i32))
}

/// Ends the process at once.
pub fn exit(code: i32) -> ! {
    // SAFETY: it only ends the process.
    unsafe { libc::_exit(code) }
}

/// Moves the process to new namespaces.
pub fn unshare(flags: i32) -> io::Result<()> {
    // SAFETY: it takes no pointer, and no caller unshares the table of descriptors.
    checked(unsafe { libc::unshare(flags) }).map(drop)
}

/// Closes what the grader's own caller left open. The keeper does this before it opens anything.
pub fn close_inherited() -> io::Result<()> {
    // SAFETY: nothing in this process owns a descriptor above 2 yet.
    checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) }).map(drop)
}

/// Undoes what `nohup`, a shell or Rust's runtime ignored, since that is inherited.
pub fn reset_signals() {
    for signal in 1..32 {
        // SAFETY: the default action involves no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

/// The words as C wants them. The pointers live as long as `words`.
fn pointers(words: &[CString]) -> Vec<*mut libc::c_char> {
    words.iter().map(|word| word.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect()
}

/// Returns only if it fails.
pub fn execute(arguments: &[CString], environment: &[CString]) -> io::Error {
    let arguments = pointers(arguments);
    let environment = pointers(environment);
    // SAFETY: both arrays end in null, and their strings outlive the call.
    unsafe { libc::execve(arguments[0], arguments.as_ptr().cast(), environment.as_ptr().cast()) };
    io::Error::last_os_error()
}

/// Starts a program in a session of its own, with `streams` as its 0, 1 and 2, and returns its
/// process id. That is quicker than a fork, but our own memory then counts towards its peak.
pub fn spawn(
    arguments: &[CString],
    environment: &[CString],
    streams: &[OwnedFd],
) -> io::Result<i32> {
    let arguments = pointers(arguments);
    let environment = pointers(environment);
    let mut process = 0;
    // SAFETY: both structures are initialised before use and destroyed after it. The arrays end in
    // null, and their strings outlive the call.
    let errno = unsafe {
        let mut actions = std::mem::zeroed();
        let mut attributes = std::mem::zeroed();
        libc::posix_spawn_file_actions_init(&raw mut actions);
        libc::posix_spawnattr_init(&raw mut attributes);
        let mut errno =
            libc::posix_spawnattr_setflags(&raw mut attributes, libc::POSIX_SPAWN_SETSID);
        for (number, stream) in (0..).zip(streams) {
            let added = libc::posix_spawn_file_actions_adddup2(
                &raw mut actions,
                stream.as_raw_fd(),
                number,
            );
            errno = errno.max(added);
        }
        if errno == 0 {
            errno = libc::posix_spawn(
                &raw mut process,
                arguments[0],
                &raw const actions,
                &raw const attributes,
                arguments.as_ptr(),
                environment.as_ptr(),
            );
        }
        libc::posix_spawn_file_actions_destroy(&raw mut actions);
        libc::posix_spawnattr_destroy(&raw mut attributes);
        errno
    };
    if errno == 0 { Ok(process) } else { Err(io::Error::from_raw_os_error(errno)) }
}

/// The CPU time of all the threads that a process has had.
pub fn cpu_time(process: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live values of the right type.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process, &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// What to do while every child still runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Wait,
    Return,
}

/// A child that has ended, and what it and its own reaped children used.
pub struct Reaped {
    pub pid: i32,
    pub status: i32,
    pub cpu: Duration,
    pub peak_kilobytes: u64,
}

/// Reaps any child. `Ok(None)` if all still run and we do not wait; an error if there are none.
pub fn reap(patience: Patience) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    let flags = libc::__WALL | if patience == Patience::Wait { 0 } else { libc::WNOHANG };
    // SAFETY: both pointers are to live values of the right type.
    let pid = checked(unsafe { libc::wait4(-1, &raw mut status, flags, &raw mut usage) })? as i32;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Ok((pid != 0).then_some(Reaped { pid, status, cpu, peak_kilobytes: usage.ru_maxrss as u64 }))
}

/// What may be done in a mount.
pub enum Rights {
    /// In it and in all below it.
    ReadOnly,
    /// In that mount alone.
    Writable,
}

/// Changes the rights of the mount at `path`.
pub fn set_rights(path: &Path, rights: Rights) -> io::Result<()> {
    const READ_ONLY: u64 = 1;
    const NO_SETUID: u64 = 2;
    let path = CString::new(path.as_os_str().as_bytes())?;
    let (attributes, flags) = match rights {
        Rights::ReadOnly => ([READ_ONLY | NO_SETUID, 0, 0, 0], libc::AT_RECURSIVE),
        Rights::Writable => ([0, READ_ONLY, 0, 0], 0),
    };
    // SAFETY: `attributes` has the layout of `struct mount_attr`, and both pointers outlive the call.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            attributes.as_ptr(),
            size_of_val(&attributes),
        )
    })
    .map(drop)
}

/// Installs a seccomp filter on this process and returns its listener.
pub fn install_filter(program: &[libc::sock_filter]) -> io::Result<OwnedFd> {
    const WAIT_KILLABLE: libc::c_ulong = 1 << 5;
    let program =
        libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
    // The filter is no defence against speculation, so it should not switch those slow ones on.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let install = |flags: libc::c_ulong| {
        // SAFETY: the kernel only reads the program, which outlives the call.
        checked(unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &raw const program,
            )
        })
    };
    let listener = install(flags | WAIT_KILLABLE).or_else(|_| install(flags))?;
    // SAFETY: the descriptor is new, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
}

/// A system call that waits for our answer.
#[derive(Clone, Copy)]
pub struct Call {
    id: u64,
    pub thread: i32,
    pub number: i64,
    pub arguments: [u64; 6],
}

/// What becomes of a system call that was handed to us.
pub enum Answer {
    Proceed,
    /// The call is not made, and returns 0.
    Pretend,
    Fail(i32),
    /// The call is not made, and returns this file.
    File(OwnedFd),
    /// The call is not made, and returns 0 with this file in the place of one of the caller's.
    Replace {
        descriptor: i32,
        file: OwnedFd,
        flags: u32,
    },
}

/// Where the calls that the filter hands over arrive.
pub struct Listener(pub OwnedFd);

impl Listener {
    /// Takes over the descriptor that the spawner sent.
    pub fn new(listener: OwnedFd) -> Self {
        const SET_FLAGS: u32 = 0x4008_2104;
        const SAME_CORE_WAKE_UP: libc::c_ulong = 1;
        // SAFETY: the argument is a number. Kernels before 6.6 refuse it, and are only slower.
        unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS as _, SAME_CORE_WAKE_UP) };
        Self(listener)
    }

    /// `None` if the caller was interrupted or killed meanwhile.
    pub fn receive(&self) -> Option<Call> {
        const RECEIVE: u32 = 0xc050_2100;
        // SAFETY: the structure is plain numbers, and the kernel demands that it is zero.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request writes one `seccomp_notif`.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), RECEIVE as _, &raw mut notice) }).ok()?;
        Some(Call {
            id: notice.id,
            thread: notice.pid as i32,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }

    /// Whether the caller still waits. If so, its thread's number has not passed to another.
    pub fn is_waiting(&self, call: &Call) -> bool {
        const IS_VALID: u32 = 0x4008_2102;
        // SAFETY: the request reads one `u64`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), IS_VALID as _, &raw const call.id) == 0 }
    }

    /// A caller that has been killed needs no answer, so failures are ignored.
    pub fn answer(&self, call: &Call, answer: Answer) {
        const SEND: u32 = 0xc018_2101;
        const PROCEED: u32 = 1;
        const AT_NUMBER: u32 = 1;
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        let lending = |file: &OwnedFd| libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: libc::O_CLOEXEC as u32,
        };
        match &answer {
            Answer::Proceed => response.flags = PROCEED,
            Answer::Pretend => {}
            Answer::Fail(errno) => response.error = -errno,
            Answer::File(file) => match self.lend(lending(file)) {
                Ok(descriptor) => response.val = descriptor,
                Err(_) => response.error = -libc::EMFILE,
            },
            Answer::Replace { descriptor, file, flags } => {
                let request = libc::seccomp_notif_addfd {
                    flags: AT_NUMBER,
                    newfd: *descriptor as u32,
                    newfd_flags: flags & libc::O_CLOEXEC as u32,
                    ..lending(file)
                };
                if self.lend(request).is_err() {
                    response.error = -libc::EBADF;
                }
            }
        }
        // SAFETY: the request reads one `seccomp_notif_resp`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), SEND as _, &raw const response) };
    }

    fn lend(&self, request: libc::seccomp_notif_addfd) -> io::Result<i64> {
        const ADD_DESCRIPTOR: u32 = 0x4018_2103;
        // SAFETY: the request reads one `seccomp_notif_addfd`.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), ADD_DESCRIPTOR as _, &raw const request) })
    }
}
