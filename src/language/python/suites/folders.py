"""Keeps the working folder and the temporary folder alike on both sides."""

from __future__ import annotations

from io import open
from os import O_RDWR, O_WRONLY, makedirs, remove, rmdir, scandir, sep
from os.path import dirname, join, normpath

from . import BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

globals()["__builtins__"] = BUILT_INS

# A file's time is too coarse to show a quick change, so a file of up to this size is read again.
SMALL = 1 << 16
CHANGING_EVENTS = frozenset(
    "os.mkdir os.remove os.rename os.rmdir os.truncate os.system subprocess.Popen sqlite3.connect".split()
)
FOLDER = True
GONE = None


class Folders:
    def __init__(self, roots: list[str], is_shared: Callable[[str], bool]) -> None:
        self.roots = roots
        self.is_shared = is_shared
        # Each path with its size and time, from the moment that anything is about to be written.
        self.stamps: dict[str, Any] | None = None
        # The content of the files that have crossed.
        self.contents: dict[str, bytes] = {}

    def notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Takes an audit event. Until one writes, the folders need no looking at."""
        if self.stamps is None:
            if event in CHANGING_EVENTS or event == "open" and arguments[2] & (O_WRONLY | O_RDWR):
                self.stamps = self.scan()

    def scan(self) -> dict[str, Any]:
        stamps: dict[str, Any] = {}
        folders = list(self.roots)
        while folders:
            try:
                for entry in scandir(folders.pop()):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                        stamps[entry.path] = FOLDER
                    elif entry.is_file(follow_symlinks=False):
                        stamps[entry.path] = (entry.stat().st_size, entry.stat().st_mtime_ns)
            except OSError:
                continue
        return stamps

    def changes(self) -> list[tuple[str, Any]]:
        """What is new since the last time: each path with its content, FOLDER or GONE."""
        if self.stamps is None:
            return []
        before, self.stamps = self.stamps, self.scan()
        changes: list[tuple[str, Any]] = [(path, GONE) for path in reversed(before) if path not in self.stamps]
        for path, _ in changes:
            self.contents.pop(path, None)
        for path, stamp in self.stamps.items():
            is_new = stamp != before.get(path)
            if stamp is FOLDER:
                changes += [(path, FOLDER)] if is_new else []
            elif is_new or path in self.contents and stamp[0] <= SMALL:
                try:
                    with open(path, "rb") as file:
                        content = file.read()
                except OSError:
                    continue
                if content != self.contents.get(path):
                    self.contents[path] = content
                    changes.append((path, content))
        return [change for change in changes if self.is_shared(change[0])]

    def apply(self, changes: list[tuple[str, Any]]) -> None:
        for path, content in changes:
            path = normpath(path)
            if not any(path.startswith(root + sep) for root in self.roots) or not self.is_shared(path):
                continue
            self.contents.pop(path, None)
            try:
                self.change(path, content)
            except OSError:
                continue
        self.stamps = self.scan()

    def change(self, path: str, content: Any) -> None:
        if content is FOLDER:
            makedirs(path, exist_ok=True)
        elif content is GONE:
            try:
                remove(path)
            except OSError:
                rmdir(path)
        else:
            makedirs(dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)
            self.contents[path] = content


def own_roots(work: str, environment: Any) -> list[str]:
    """The working folder, and a new temporary one. The grader's own may hold the sandbox's mounts."""
    temporary = join(dirname(work), "tmp", "files")
    makedirs(temporary, exist_ok=True)
    environment.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), temporary))
    return [work, temporary]
