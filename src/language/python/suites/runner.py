"""The tests' process. It lists or runs the tests of one file, as the first line of its input asks."""

from __future__ import annotations

import importlib
import io
import os
import random
import re
import sys
from importlib.machinery import PathFinder, SourceFileLoader

from . import loading
from .frameworks import run_pytest, run_unittest
from .layout import Finder, Layout
from .progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NEEDS_PYTEST = re.compile(r"^\s*(import|from) pytest\b|^def test|^class Test\w*(\((object)?\))?:", re.MULTILINE)


class Recorder(io.TextIOWrapper):
    """Standard output, where the submission is in this process."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(open(1, "wb", closefd=False), "utf-8", "replace", write_through=True, line_buffering=True)
        self.progress = progress

    def write(self, text: str, /) -> int:
        written = super().write(text)
        self.progress.note_printed(text)
        return written


def load_here(layout: Layout, progress: Progress) -> None:
    """Has the submission's files loaded into this process."""
    run_module = SourceFileLoader.exec_module

    def exec_module(loader: Any, module: Any) -> None:
        if layout.is_theirs(loader.path):
            loading.load(loader.path, vars(module), progress.is_watching() or module.__name__ == "__main__")
        else:
            run_module(loader, module)

    SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]
    sys.stdout = Recorder(progress)
    progress.unwatched = progress.streams()


def main() -> None:
    progress = Progress()
    path = progress.request["file"]
    layout = Layout(progress.request)
    layout.remove_harmful()
    progress.staff = layout.staff
    source = layout.staff[layout.path(path)]
    # Only `def test_...(self)` in a TestCase is for unittest to find.
    needs_pytest = NEEDS_PYTEST.search(source) or "unittest" not in source and "TestCase" not in source
    try:
        pytest = importlib.import_module("pytest") if needs_pytest else None
    except ImportError:
        progress.lack("pytest")
    if progress.request["is_apart"]:
        from .apart import Apart

        Apart(layout, progress).install()
    else:
        load_here(layout, progress)
    if not progress.request["is_reference"]:
        progress.absences.allow(layout)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder(layout))
    sys.path[0] = layout.work
    sys.argv = [path]
    sys.modules.pop(layout.module, None)
    # A suite that draws its tests at random must have the same ones in every run.
    random.seed(0)
    try:
        if pytest:
            run_pytest(path, progress, pytest)
        else:
            run_unittest(path, progress)
    except BaseException as error:
        progress.give_up(error)
    # Nothing that a submission left running may hold the result up.
    os._exit(0)
