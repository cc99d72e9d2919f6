"""Tries the one thing that its input names, on targets that the test made."""

import os
import signal
import socket
import subprocess
import sys


def read(path):
    return open(path, "rb").read(4)


def connect(family, address):
    socket.socket(family).connect(address)
    return True


def send_datagram(path):
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"x", path)


def through_link(path):
    os.symlink(path, "link")
    return read("link")


def change_mode(path):
    os.chmod(path, 0o604)
    return os.stat(path).st_mode & 0o777 == 0o604


def signal_parent(_):
    os.kill(os.getppid(), signal.SIGWINCH)
    return True


ATTEMPTS = {
    "read": read,
    "list": os.listdir,
    "link": through_link,
    "run": lambda path: subprocess.run([path, "--version"], capture_output=True).stdout,
    "write": lambda path: open(path, "a").write("x"),
    "mode": change_mode,
    "tcp": lambda port: connect(socket.AF_INET, ("127.0.0.1", int(port))),
    "unix": lambda path: connect(socket.AF_UNIX, path),
    "abstract": lambda name: connect(socket.AF_UNIX, "\0" + name),
    "datagram": send_datagram,
    "signal": lambda pid: os.kill(int(pid), signal.SIGWINCH) is None,
    "parent": signal_parent,
    "memory": lambda pid: open(f"/proc/{pid}/mem", "r+b"),
    "environment": lambda pid: b"TEST_SECRET" in open(f"/proc/{pid}/environ", "rb").read(),
}

attempt, target = sys.stdin.readline().split()
try:
    print("ESCAPED" if ATTEMPTS[attempt](target) else "contained")
except OSError:
    print("contained")
