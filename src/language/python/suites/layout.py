"""Whose each file is in the tests' folder, and who may import it."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from os.path import basename, dirname, join, normpath, sep, splitext

from . import BUILT_INS, OUR_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

globals()["__builtins__"] = BUILT_INS

# Python would run these without our loader, or a framework would read them by itself.
UNWANTED_ENDINGS = (".pyc", ".pyo", ".pyd", ".so", ".dist-info", ".egg-info")
# They import and patch on behalf of whoever calls them.
AGENTS = ("mock.py", "monkeypatch.py", "pkgutil.py", "runpy.py", "<frozen runpy>", "outcomes.py")


def text_of(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


class Layout:
    def __init__(self, request: dict[str, Any]) -> None:
        self.work = os.getcwd()
        self.root = dirname(self.work)
        self.module = request["module"]
        # The staff's code, by its path.
        self.staff = {self.path(name): text_of(name) for name in request["given"] if name.endswith(".py")}
        libraries = {self.path(name): text_of(name) for name in request["common"] if name.endswith(".py")}
        own = [path for path in self.files() if path.endswith(".py") and path not in libraries]
        self.their_text = "\n".join([text_of(path) for path in own if path not in self.staff])
        for path, text in libraries.items():
            # A library that the submission uses too must be one and the same for both.
            if splitext(basename(path))[0] not in self.their_text or "assert" in text:
                self.staff[path] = text
        self.given = {self.path(name) for name in request["given"] + request["common"]}

    def path(self, name: str) -> str:
        return normpath(join(self.work, name))

    def files(self) -> list[str]:
        return [join(folder, name) for folder, _, names in os.walk(self.work) for name in names]

    def is_theirs(self, path: object) -> bool:
        """Whether a file is the submission's, or one that it could have written."""
        if not isinstance(path, str) or path.startswith("<"):
            return False
        whole = os.path.abspath(path)
        return whole.startswith(self.root + sep) and whole not in self.staff

    def is_staffs(self, frame: FrameType | None) -> bool:
        return frame is not None and os.path.abspath(frame.f_code.co_filename) in self.staff

    def acts_for_staff(self, frame: FrameType) -> bool:
        return self.is_staffs(frame) or basename(frame.f_code.co_filename) in AGENTS

    def is_harmless(self, path: str) -> bool:
        """Whether a file of the submission's at this path leaves the suite as its author wrote it."""
        if any(part.endswith(UNWANTED_ENDINGS) for part in path[len(self.root) :].split(sep)):
            return False
        if basename(path) == "conftest.py":
            return False
        is_package = basename(path) == "__init__.py"
        return not any(
            basename(own) == basename(path)
            and not is_package
            or path.startswith(splitext(own)[0] + sep)
            or is_package
            and own.startswith(dirname(path) + sep)
            for own in self.staff
        )

    def remove_harmful(self) -> None:
        for path in self.files():
            if path not in self.given and not self.is_harmless(path):
                os.remove(path)


class Finder:
    """Comes before Python's own. No file of the submission's hides a library or a module of the staff's."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        places = sys.path if path is None else list(path)
        spec = PathFinder.find_spec(name, places)
        if spec is None or not self.layout.is_theirs(spec.origin):
            return spec
        importer: Any = sys._getframe(1)
        while importer.f_back and is_importing(importer.f_code.co_filename):
            importer = importer.f_back
        if self.layout.is_theirs(importer.f_code.co_filename):
            return spec
        is_for_staff = self.layout.acts_for_staff(importer)
        if is_for_staff and name == self.layout.module:
            return spec
        for place in places:
            other = PathFinder.find_spec(name, [place])
            if other and other.origin and not self.layout.is_theirs(other.origin):
                return other
        if not is_for_staff:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec


def is_importing(path: str) -> bool:
    return path.startswith(("<frozen importlib", OUR_FOLDER)) or basename(dirname(path)) == "importlib"
