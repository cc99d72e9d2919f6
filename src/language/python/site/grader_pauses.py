"""Makes time.sleep take no time, and moves the clocks on by as much."""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# Past this many seconds, pauses are real again, so a program that sleeps for ever is stopped.
MOST_SKIPPED = 3600


class Clock:
    """Its methods replace those of `time`. Like them, they do not bind to a class that stores them."""

    def __init__(self) -> None:
        self.skipped = 0.0
        self.has_forked = False
        self.real_sleep = time.sleep
        self.get_timer = getattr(sys.modules.get("_signal") or __import__("_signal"), "getitimer", None)

    def is_alone(self) -> bool:
        """Whether nothing else of the program's could happen during a pause."""
        has_alarm = self.get_timer is not None and self.get_timer(0)[0]
        return not (_thread._count() or self.has_forked or has_alarm)

    def sleep(self, seconds: float, /) -> None:
        if type(seconds) in (int, float) and 0 <= seconds < MOST_SKIPPED - self.skipped and self.is_alone():
            self.skipped += seconds
        else:
            self.real_sleep(seconds)

    def note_fork(self) -> None:
        # The warm start forks too, and it has no file.
        self.has_forked |= "__file__" in sys._getframe(1).f_globals


class Reading:
    """A function that tells the time, in so many units to a second."""

    def __init__(self, real: Callable[[], float], units: int) -> None:
        self.real = real
        self.units = units

    def __call__(self) -> float:
        now = self.real()
        return now + type(now)(clock.skipped * self.units)


class Defaulting:
    """A function whose last argument is the present, unless it is given."""

    def __init__(self, real: Callable[..., object], place: int, present: Callable[[], object]) -> None:
        self.real = real
        self.place = place
        self.present = present

    def __call__(self, *arguments: object) -> object:
        if len(arguments) == self.place:
            return self.real(*arguments, self.present())
        return self.real(*arguments)


def move_datetime() -> None:
    """`datetime.now` asks the system, and its class takes no assignment."""

    def now(kind: Any, tz: object = None) -> object:
        return kind.fromtimestamp(time.time(), tz)

    def utcnow(kind: Any) -> object:
        return kind.fromtimestamp(time.time(), module.timezone.utc).replace(tzinfo=None)

    try:
        module = __import__("_datetime")
    except ImportError:
        return
    methods = gc.get_referents(vars(module.datetime))[0]
    # The interpreter's caches may still point at the old ones.
    replaced.extend([methods["now"], methods["utcnow"]])
    methods.update(now=classmethod(now), utcnow=classmethod(utcnow))
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()


def install() -> None:
    functions = vars(time)
    functions["sleep"] = clock.sleep
    for name in ("time", "monotonic", "perf_counter"):
        functions[name] = Reading(functions[name], 1)
        functions[name + "_ns"] = Reading(functions[name + "_ns"], 10**9)
    for name in ("localtime", "gmtime", "ctime"):
        functions[name] = Defaulting(functions[name], 0, time.time)
    functions["asctime"] = Defaulting(time.asctime, 0, time.localtime)
    functions["strftime"] = Defaulting(time.strftime, 1, time.localtime)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=clock.note_fork)
    if sys.implementation.name == "cpython":
        move_datetime()


clock = Clock()
replaced: list[object] = []
install()
