//! Messages with descriptors, between the grader and a spawner.
//!
//! The grader sends a case's arguments, each after a NUL, with its three streams. The first is the
//! program's file, if the spawner serves any program. The spawner
//! answers `STATUS CPU_MICROSECONDS PEAK_KILOBYTES DONE` when the case's first process has ended,
//! and if DONE is 0, once more when all its processes have. A message that starts with `!` is a
//! failure to start, and one with `?` a failure that lies in the submitted file. A warm start's
//! spawner first says `warm`, once it is ready.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};

/// The longest message that a socket takes by default.
pub const LONGEST: usize = 200_000;

/// Sends one message, with up to three descriptors.
pub fn send(socket: impl AsFd, message: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    retry_on_intr(|| {
        net::sendmsg(&socket, &[IoSlice::new(message)], &mut attached, SendFlags::NOSIGNAL)
    })?;
    Ok(())
}

/// Fails if the other end has closed.
pub fn receive(socket: impl AsFd, buffer: &mut [u8]) -> io::Result<(&[u8], Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        net::recvmsg(
            &socket,
            &mut [IoSliceMut::new(buffer)],
            &mut attached,
            RecvFlags::CMSG_CLOEXEC,
        )
    })?;
    if received.bytes == 0 {
        return Err(io::Error::other("the helper process has ended"));
    }
    let descriptors = attached.drain().flat_map(|message| match message {
        RecvAncillaryMessage::ScmRights(descriptors) => descriptors.collect(),
        _ => Vec::new(),
    });
    Ok((&buffer[..received.bytes], descriptors.collect()))
}
