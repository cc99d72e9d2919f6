//! The seccomp filter: which system calls are refused, and which are handed to the grader.

use libc::*;

use super::plan::SandboxPlan;
use crate::run::Isolation;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const ASK: u32 = SECCOMP_RET_USER_NOTIF;
const REFUSE: u32 = SECCOMP_RET_ERRNO | EPERM as u32;
/// Callers fall back to an older call that the filter can see into.
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | EOPNOTSUPP as u32;

const WRITING: i32 = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
/// `fchmodat2`. Calls newer than this were not reviewed, so they do not exist in the sandbox.
const NEWEST: c_long = 452;

#[cfg(target_arch = "x86_64")]
mod architecture {
    use libc::*;
    pub const AUDIT: u32 = 0xc000_003e;
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const FORK: &[c_long] = &[SYS_clone, SYS_fork, SYS_vfork];
    pub const OLD_CHANGES: &[c_long] = &[
        SYS_creat,
        SYS_mkdir,
        SYS_rmdir,
        SYS_unlink,
        SYS_rename,
        SYS_link,
        SYS_symlink,
        SYS_mknod,
    ];
    pub const OLD_ATTRIBUTES: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const OLD_REFUSED: &[c_long] = &[SYS_inotify_init, SYS_iopl, SYS_ioperm];
    pub const OLD_LINK: &[c_long] = &[SYS_link];
    pub const OLD_UNLINK: &[c_long] = &[SYS_unlink];
    pub const RENAME_AT: c_long = SYS_renameat;
    pub const EPOLL: &[c_long] = &[SYS_epoll_wait, SYS_epoll_pwait];
    pub const OLD_POLL: &[c_long] = &[SYS_poll];
    pub const SELECT: &[c_long] = &[SYS_select, SYS_pselect6];
}
#[cfg(target_arch = "aarch64")]
mod architecture {
    use libc::*;
    pub const AUDIT: u32 = 0xc000_00b7;
    pub const OPEN: &[c_long] = &[];
    pub const FORK: &[c_long] = &[SYS_clone];
    pub const OLD_CHANGES: &[c_long] = &[];
    pub const OLD_ATTRIBUTES: &[c_long] = &[];
    pub const OLD_REFUSED: &[c_long] = &[];
    pub const OLD_LINK: &[c_long] = &[];
    pub const OLD_UNLINK: &[c_long] = &[];
    pub const RENAME_AT: c_long = 38;
    pub const EPOLL: &[c_long] = &[SYS_epoll_pwait];
    pub const OLD_POLL: &[c_long] = &[];
    pub const SELECT: &[c_long] = &[SYS_pselect6];
}
pub use architecture::*;

const CHANGES: &[c_long] = &[
    SYS_mkdirat,
    SYS_unlinkat,
    RENAME_AT,
    SYS_renameat2,
    SYS_linkat,
    SYS_symlinkat,
    SYS_mknodat,
    SYS_truncate,
    SYS_bind,
];
/// Landlock does not cover these.
pub const ATTRIBUTES: &[c_long] =
    &[SYS_fchmod, SYS_fchmodat, NEWEST, SYS_fchown, SYS_fchownat, SYS_utimensat];
/// They would outlast the emptying of a folder: a message to the next case, or rights that lock us out.
const EXTENDED_ATTRIBUTES: &[c_long] = &[
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];
/// Their first argument is the process that they act on, or 0 for the caller.
pub const TARGETED: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
    SYS_pidfd_open,
    SYS_prlimit64,
    SYS_sched_setaffinity,
];
/// A program that gave up its share of the cores would look like a machine that is too busy.
const SCHEDULING: &[c_long] = &[SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];
/// The `ioctl` requests that only concern the caller's own descriptor.
pub const HARMLESS_REQUESTS: [u32; 4] =
    [FIONREAD as u32, FIONBIO as u32, FIOCLEX as u32, FIONCLEX as u32];
/// The `ioctl` requests that read or set the modes of a terminal.
pub const TERMINAL_REQUESTS: [u32; 11] = [
    TCGETS as u32,
    TCSETS as u32,
    TCSETSW as u32,
    TCSETSF as u32,
    TCGETS2 as u32,
    TCSETS2 as u32,
    TCSETSW2 as u32,
    TCSETSF2 as u32,
    TCFLSH as u32,
    TCSBRK as u32,
    TIOCGWINSZ as u32,
];
/// The calls that look into another process.
pub const TRACING: &[c_long] = &[
    SYS_ptrace,
    SYS_process_vm_readv,
    SYS_process_vm_writev,
    SYS_pidfd_getfd,
    SYS_process_madvise,
];
const REFUSED: &[c_long] = &[
    // Ways out of the sandbox, and parts of the kernel that coursework has no use for.
    SYS_unshare,
    SYS_setns,
    SYS_mount,
    SYS_umount2,
    SYS_pivot_root,
    SYS_chroot,
    SYS_open_tree,
    SYS_move_mount,
    SYS_fsopen,
    SYS_fspick,
    SYS_mount_setattr,
    SYS_open_by_handle_at,
    SYS_seccomp,
    SYS_bpf,
    SYS_perf_event_open,
    SYS_userfaultfd,
    SYS_syslog,
    SYS_fanotify_init,
    SYS_inotify_init1,
    SYS_kcmp,
    // State that is shared with the user's other processes, or that outlives a case.
    SYS_keyctl,
    SYS_add_key,
    SYS_request_key,
    SYS_shmget,
    SYS_shmat,
    SYS_shmctl,
    SYS_semget,
    SYS_semop,
    SYS_semtimedop,
    SYS_semctl,
    SYS_msgget,
    SYS_msgsnd,
    SYS_msgrcv,
    SYS_msgctl,
    SYS_mq_open,
    SYS_mq_unlink,
    SYS_setpriority,
    SYS_ioprio_set,
    SYS_migrate_pages,
    SYS_move_pages,
];
/// They would get past the filter, or take memory and disk that sampling does not see in time.
const HIDDEN: &[c_long] = &[SYS_memfd_create, SYS_memfd_secret, SYS_pidfd_send_signal];

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn jump(test: u32, k: u32, jt: usize, jf: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: jt as u8, jf: jf as u8, k }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

/// `then` if the low half of an argument, masked, is one of `values`.
fn if_argument(
    index: u32,
    mask: i32,
    values: &[u32],
    then: u32,
    otherwise: u32,
) -> Vec<sock_filter> {
    let mut code = vec![load(16 + 8 * index), statement(BPF_ALU | BPF_AND | BPF_K, mask as u32)];
    code.extend(
        values.iter().enumerate().map(|(at, &value)| jump(BPF_JEQ, value, values.len() - at, 0)),
    );
    code.extend([give(otherwise), give(then)]);
    code
}

/// The filter for the cases of `plan`.
pub fn program(plan: &SandboxPlan) -> Vec<sock_filter> {
    let confined = plan.isolation != Isolation::None;
    let foreign = give(if confined { UNKNOWN } else { ALLOW });
    let mut code = vec![
        load(4),
        jump(BPF_JEQ, AUDIT, 1, 0),
        foreign,
        load(0),
        jump(BPF_JGT, NEWEST as u32, 0, 1),
        foreign,
    ];
    let mut rule = |calls: &[c_long], body: &[sock_filter]| {
        for &call in calls {
            code.push(jump(BPF_JEQ, call as u32, 0, body.len()));
            code.extend(body);
        }
    };
    if plan.watch_reads {
        rule(&[SYS_read, SYS_readv], &if_argument(0, -1, &[0], ASK, ALLOW));
    }
    rule(&[SYS_openat], &if_argument(2, WRITING, &[0], ALLOW, ASK));
    rule(OPEN, &if_argument(1, WRITING, &[0], ALLOW, ASK));
    rule(&[SYS_rt_sigaction], &if_argument(0, -1, &[SIGCHLD as u32], ASK, ALLOW));
    if plan.terminal {
        rule(&[SYS_ioctl], &[give(ASK)]);
    }
    for calls in [FORK, CHANGES, OLD_CHANGES, ATTRIBUTES, OLD_ATTRIBUTES] {
        rule(calls, &[give(ASK)]);
    }
    rule(&[SYS_clone3, SYS_openat2, SYS_io_uring_setup], &[give(UNKNOWN)]);
    if confined {
        rule(TARGETED, &if_argument(0, -1, &[0], ALLOW, ASK));
        rule(TRACING, &[give(ASK)]);
        rule(&[SYS_socket], &[give(ASK)]);
        rule(&[SYS_mmap], &if_argument(3, MAP_SHARED, &[0], ALLOW, ASK));
        // A datagram socket can send to any named socket, with no `connect`.
        rule(
            &[SYS_socketpair],
            &if_argument(1, 0xf, &[SOCK_STREAM as u32, SOCK_SEQPACKET as u32], ASK, REFUSE),
        );
        if plan.isolation == Isolation::Landlock {
            rule(&[SYS_connect], &[give(ASK)]);
        }
        // F_SETOWN, F_SETOWN_EX and leases send signals, and a larger pipe is uncounted memory.
        rule(
            &[SYS_fcntl],
            &if_argument(1, -1, &[8, 15, F_SETLEASE as u32, F_SETPIPE_SZ as u32], REFUSE, ALLOW),
        );
        rule(
            &[SYS_ioctl],
            &if_argument(1, -1, &HARMLESS_REQUESTS, ALLOW, SECCOMP_RET_ERRNO | ENOTTY as u32),
        );
        // A process that is not dumpable cannot be watched.
        rule(
            &[SYS_prctl],
            &if_argument(0, -1, &[PR_SET_DUMPABLE as u32, PR_SET_SECCOMP as u32], REFUSE, ALLOW),
        );
        rule(&[SYS_fallocate], &[give(UNSUPPORTED)]);
        rule(EXTENDED_ATTRIBUTES, &[give(UNSUPPORTED)]);
        rule(SCHEDULING, &[give(REFUSE)]);
        rule(REFUSED, &[give(REFUSE)]);
        rule(OLD_REFUSED, &[give(REFUSE)]);
        rule(HIDDEN, &[give(UNKNOWN)]);
    }
    code.push(give(ALLOW));
    code
}
