"""Notices what a test changes around the submission, so that the submission's process gets the same."""

from __future__ import annotations

import sys
from os import environ, getcwd
from types import ModuleType

from . import BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .layout import Layout

globals()["__builtins__"] = BUILT_INS

ABSENT = object()
# The streams are reached in another way, and the rest is each process's own.
NOT_PASSED_ON = frozenset(f"sys.{name}" for name in "stdin stdout stderr argv path modules".split())


class Patches:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        # By full name: a library's own value, the one that it has now, and the one that was sent.
        self.originals: dict[str, Any] = {}
        self.current: dict[str, Any] = {}
        self.sent: dict[str, Any] = {}
        self.waiting: list[list[Any]] = []
        self.arguments: list[str] = []
        self.folder = getcwd()
        self.variables = dict(environ)
        self.has_moved = False
        patches = self

        class Watched(ModuleType):
            def __setattr__(self, name: str, value: Any) -> None:
                patches.note(self, name, value)
                super().__setattr__(name, value)

            def __delattr__(self, name: str) -> None:
                patches.note(self, name, ABSENT)
                super().__delattr__(name)

        self.watched = Watched

    def watch(self, module: Any) -> None:
        if type(module) is ModuleType and vars(module).get("__file__") not in self.layout.staff:
            module.__class__ = self.watched

    def watch_seed(self, random: Any) -> None:
        seed = random.seed

        def seed_both(a: Any = None, version: int = 2) -> None:
            seed(a, version)
            self.waiting.append(["seed", a, version])

        random.seed = seed_both

    def note(self, module: ModuleType, name: str, value: Any) -> None:
        whole = f"{module.__name__}.{name}"
        if whole not in NOT_PASSED_ON and self.layout.acts_for_staff(sys._getframe(2)):
            self.originals.setdefault(whole, vars(module).get(name, ABSENT))
            self.current[whole] = value

    def notice(self, event: str) -> None:
        """Takes an audit event."""
        self.has_moved |= event in ("os.chdir", "os.putenv", "os.unsetenv")

    def original_name(self, value: Any) -> str | None:
        return next((name for name, original in self.originals.items() if original is value), None)

    def news(self) -> list[list[Any]]:
        news, self.waiting = self.waiting, []
        for name, value in self.current.items():
            if value is not self.sent.get(name, self.originals[name]):
                self.sent[name] = value
                is_undone = value is self.originals[name] or value is ABSENT
                news.append(["patch", name] if is_undone else ["patch", name, value])
        if sys.argv != self.arguments:
            self.arguments = list(sys.argv)
            news.append(["arguments", *self.arguments])
        if self.has_moved:
            self.has_moved = False
            news += self.moves()
        return news

    def moves(self) -> list[list[Any]]:
        before, self.variables = self.variables, dict(environ)
        # The framework's own variable names the test and its parameters.
        names = [name for name in {*before, *self.variables} if not name.startswith("PYTEST")]
        news: list[list[Any]] = [
            ["variable", name, self.variables.get(name)] for name in names if before.get(name) != environ.get(name)
        ]
        if getcwd() != self.folder:
            self.folder = getcwd()
            news.append(["folder", self.folder])
        return news
