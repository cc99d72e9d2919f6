"""What the tests' process tells the grader. compare/suites/protocol.rs describes the messages."""

from __future__ import annotations

import builtins
import io
import os
import re
import sys
import traceback
from collections import Counter
from os import _exit, write
from time import monotonic

from . import BUILT_INS, OUR_FOLDER
from .absent import Absences
from .link import from_json, to_json
from .loading import first_cause, no_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

globals()["__builtins__"] = BUILT_INS

FRAMEWORKS = re.compile(r"[/\\](unittest|_pytest|pluggy|importlib|gradescope_utils)[/\\]|^<frozen ")
NOT_FOUND = re.compile(r"cannot import name '(?P<a>\w+)' from '(?P<b>[\w.]+)'|has no attribute '(?P<c>\w+)'")
MAY_SKIP = re.compile(r"skipTest|SkipTest|\bskip\(|importorskip|\bxfail\(|skipif\(['\"]")
MEANINGS = [(SystemExit, "exit"), (EOFError, "end-of-input"), (MemoryError, "memory")]
# How much of what a test printed is shown.
SHOWN = 4000


class Entry:
    """A test, as its framework found it."""

    def __init__(self, test: Any, name: str, function: Any, is_left_out: bool, place: Any = ()) -> None:
        self.test = test
        self.name = name
        self.key = ""
        # Gradescope's decorators leave their marks on it.
        self.function = function
        self.is_left_out = is_left_out or hasattr(function, "__leaderboard_column__")
        # Where it stands in its file.
        self.place = place
        self.error: dict[str, Any] | None = None
        # Those of the sub-test that failed.
        self.values = ""

    def listed(self) -> dict[str, Any]:
        is_hidden = getattr(self.function, "__visibility__", "visible") != "visible"
        weight = getattr(self.function, "__weight__", None)
        return {"key": self.key, "name": self.name, "weight": weight, "is_hidden": is_hidden}


class Silent(io.TextIOBase):
    """Standard input where a test gives none."""

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        return no_input()

    def read(self, size: int | None = -1, /) -> str:
        return no_input()

    def close(self) -> None:
        """`exit()` closes standard input, which later tests still need."""


def as_text(text: str, length: int) -> str:
    return text[:length].encode("utf-8", "replace").decode()


class Progress:
    """Chooses the tests that were asked for, and tells how each ends."""

    def __init__(self) -> None:
        self.incoming, self.outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        self.request = from_json(self.incoming.readline().decode())
        self.work = os.getcwd()
        self.stdin = sys.stdin = Silent()
        self.unwatched = self.streams()
        self.staff: dict[str, str] = {}
        self.absences = Absences()
        self.waiting: list[Entry] = []
        self.start = monotonic()
        self.printed: list[str] = []
        self.printed_length = 0
        # The errors that the submission raised last, with their places in it.
        self.traces: list[tuple[BaseException, str]] = []
        # A failure may come of running apart from the submission.
        self.is_doubtful = False
        self.must_restart = False

    def streams(self) -> list[Any]:
        return [sys.stdin, sys.stdout, builtins.input, builtins.print]

    def is_watching(self) -> bool:
        """Whether a test has taken over the submission's input or output."""
        return any(now is not own for now, own in zip(self.streams(), self.unwatched))

    def tell(self, event: str, **fields: object) -> None:
        self.outgoing.write(f"\n{self.request['mark']}{to_json({'event': event, **fields})}\n".encode())
        self.outgoing.flush()

    def note_printed(self, text: str) -> None:
        if self.printed_length < SHOWN:
            self.printed.append(text)
        self.printed_length += len(text)
        if self.printed_length > self.request["most_output"]:
            self.stop("flood")

    def take_printed(self) -> str:
        printed, self.printed, self.printed_length = self.printed, [], 0
        return as_text("".join(printed), SHOWN)

    def note_trace(self, error: BaseException, trace: str) -> None:
        self.traces[:] = [*self.traces[-20:], (error, trace)]

    def choose(self, entries: list[Entry]) -> list[Any]:
        """Takes the tests in the order in which they run, and returns those that were asked for."""
        counts: Counter[str] = Counter()
        for entry in entries:
            # Parameters may show a solution's values, so they are no part of the key.
            base = entry.name.partition("[")[0]
            counts[base] += 1
            entry.key = f"{base} {counts[base]}"
        listed = [entry.listed() for entry in sorted(entries, key=lambda entry: entry.place) if not entry.is_left_out]
        self.tell("loaded", tests=listed, may_skip=bool(MAY_SKIP.search("".join(self.staff.values()))))
        self.absences.take_away()
        wanted = set(self.request["tests"])
        self.waiting = [entry for entry in entries if entry.key in wanted and not entry.is_left_out]
        self.take_printed()
        self.start = monotonic()
        self.begin_next()
        return [entry.test for entry in self.waiting]

    def begin_next(self) -> None:
        if self.must_restart:
            _exit(0)
        if self.waiting:
            self.tell("started", key=self.waiting[0].key)

    def entry(self, test: object) -> Entry | None:
        return next((entry for entry in self.waiting if entry.test is test), None)

    def note(self, test: object, error: BaseException, kind: str = "", values: str = "") -> None:
        """Keeps a test's first error. `values` are those of its sub-test."""
        entry = self.entry(test)
        if entry is None or entry.error and entry.error["kind"] != "skipped":
            return
        message = getattr(entry.function, "__hide_errors__", None)
        if kind == "skipped" or message:
            entry.error = {
                "kind": kind or "failed",
                "text": as_text(str(error if kind == "skipped" else message), 2000),
            }
            return
        entry.values = as_text(values, 200)
        described = self.describe(error)
        if kind == "failed" or isinstance(error, AssertionError):
            entry.error = {"kind": "failed", "text": described["trace"]}
        else:
            entry.error = {"kind": "raised", **described}

    def finish(self, test: object) -> None:
        entry = self.entry(test)
        if entry is None:
            return
        self.waiting.remove(entry)
        score: Any = getattr(entry.function, "__score__", None)
        self.tell(
            "tested",
            key=entry.key,
            error=entry.error,
            values=entry.values,
            score=float(score) if type(score) in (int, float, bool) and abs(score) < 1e9 else None,
            printed=self.take_printed(),
            seconds=monotonic() - self.start,
            is_doubtful=self.is_doubtful,
        )
        self.begin_next()

    def stop(self, why: object) -> NoReturn:
        """Ends in the middle of a test, or of loading."""
        self.tell("stopped", why=why, printed=self.take_printed(), is_doubtful=self.is_doubtful)
        _exit(0)

    def give_up(self, error: BaseException) -> NoReturn:
        """Ends as a program does that cannot start."""
        if isinstance(error, ModuleNotFoundError) and str(error.name).startswith("gradescope_utils"):
            self.lack("gradescope-utils")
        described = self.describe(error)
        self.tell("unloadable", error=described, is_doubtful=self.is_doubtful)
        write(2, str(described["trace"]).encode())
        _exit(1)

    def lack(self, package: str) -> NoReturn:
        self.tell("lacks", tool=package, advice=f"Install it: python3 -m pip install {package}")
        _exit(0)

    def describe(self, error: BaseException) -> dict[str, Any]:
        error = first_cause(error)
        # The submission chose all that its own errors hold, so they never make us read a file.
        theirs = next((trace for raised, trace in self.traces if raised is error), None)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_shown(frame.filename)]
        try:
            message = as_text(str(error), 2000)
        except BaseException:
            message = ""
        line = f"{type(error).__name__}: {message}" if message else type(error).__name__
        last = traceback.format_exception_only(type(error), error) if type(error) is SyntaxError and not theirs else []
        trace = "".join(traceback.format_list(frames[-8:])) + (theirs or "")[-3000:] + ("".join(last) or line + "\n")
        trace = as_text(trace.replace(self.work + os.sep, ""), 8000)
        meaning = next((name for kind, name in MEANINGS if isinstance(error, kind)), None)
        found: dict[str, Any] = {
            "types": [type(error).__name__],
            "message": message,
            "trace": trace,
            "meaning": meaning,
        }
        in_test = bool(frames) and os.path.abspath(frames[-1].filename) in self.staff and not theirs
        if isinstance(error, ModuleNotFoundError):
            found["module"] = error.name if type(error.name) is str else None
        elif in_test and type(error) is NameError and (variable := message.split("'")[1:2]):
            if variable[0] in self.absences.origins:
                owner, name = self.absences.origins[variable[0]]
                found["missing"] = {"name": name, "known": names_in(owner)}
        elif in_test and isinstance(error, (ImportError, AttributeError)) and (named := NOT_FOUND.search(message)):
            owner = sys.modules.get(named["b"]) if named["b"] else getattr(error, "obj", None)
            if owner is not None:
                found["missing"] = {"name": named["a"] or named["c"], "known": names_in(owner)}
        return found


def is_shown(path: str) -> bool:
    return not path.startswith(OUR_FOLDER) and not FRAMEWORKS.search(path)


def names_in(owner: object) -> list[str]:
    try:
        return [as_text(name, 200) for name in dir(owner)[:1000]]
    except Exception:
        return []
