"""Lets a test file import a name that the submission lacks, so that it costs only the tests that use it."""

from __future__ import annotations

import builtins
import sys
from types import SimpleNamespace

from . import BUILT_INS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .layout import Layout

globals()["__builtins__"] = BUILT_INS


class Absent:
    """Holds the place of a name until the tests have been loaded. Using it fails as using the name would."""

    def __init__(self, module: Any, name: str) -> None:
        self._origin = module, name

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return getattr(*self._origin)

    def __getattr__(self, name: str) -> Any:
        return self()


class Absences:
    def __init__(self) -> None:
        # The variables of each file that has imported such a name.
        self.importers: list[dict[str, Any]] = []
        # For each variable that has been taken away again: the module, and the name that it lacks.
        self.origins: dict[str, tuple[Any, str]] = {}

    def allow(self, layout: Layout) -> None:
        def importing(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
            module = BUILT_INS["__import__"](name, globals, locals, fromlist, level)
            if not fromlist or "*" in fromlist or not layout.is_staffs(importer := sys._getframe(1)):
                return module
            # An indented import may be in a `try`, which wants to hear of the error.
            source = layout.staff[layout.path(importer.f_code.co_filename)].split("\n")
            is_plain = source[importer.f_lineno - 1].startswith("from")
            if not is_plain or not layout.is_theirs(getattr(module, "__file__", None)):
                return module
            self.importers.append(globals)
            return SimpleNamespace(**{own: getattr(module, own, Absent(module, own)) for own in fromlist})

        vars(builtins)["__import__"] = importing

    def take_away(self) -> None:
        """A test that only looks at a name must not find it."""
        for variables in self.importers:
            for variable in [name for name, value in variables.items() if type(value) is Absent]:
                self.origins[variable] = variables.pop(variable)._origin
