"""A spawner's loop, whose messages channel.rs describes. mod.rs puts this text in the place of its import."""

import _socket
import gc
import os
import resource  # noqa: F401 (os.wait4 imports it on first use)

LONGEST_REQUEST = 200_000


def report(channel: _socket.socket, case: int) -> None:
    """keeper.rs has the same loop."""
    status, cpu, peak, told = None, 0.0, 0, False
    while True:
        try:
            pid, ending, usage = os.wait4(-1, 0 if status is None or told else os.WNOHANG)
        except ChildProcessError:
            channel.send(b"%d %d %d 1" % (status or 0, cpu * 1e6, peak))
            return
        if pid:
            cpu += usage[0] + usage[1]
            peak = max(peak, usage[2])
            status = ending if pid == case else status
        else:
            channel.send(b"%d %d %d 0" % (status or 0, cpu * 1e6, peak))
            told = True


def serve(descriptor: int) -> "list[str]":
    """Returns only in a child, with the words of its request."""
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, descriptor)
    for stream in (0, 1, 2):
        os.close(stream)
    space = _socket.CMSG_SPACE(12)
    request = bytearray(LONGEST_REQUEST)
    gc.freeze()
    channel.send(b"warm")
    while True:
        # The streams arrive as the lowest free descriptors: 0, 1 and 2.
        length = channel.recvmsg_into([request], space)[0]
        if not length:
            os._exit(0)
        case = os.fork()
        if not case:
            os.setsid()
            channel.close()
            return [os.fsdecode(word) for word in bytes(request[:length]).split(b"\0")[1:]]
        # A later child may be another student's, and a file's name can tell whose this was.
        memoryview(request)[:length] = bytes(length)
        os.closerange(0, 3)
        report(channel, case)
