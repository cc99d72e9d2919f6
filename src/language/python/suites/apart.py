"""Keeps the submission's code out of the tests' process. Each way of running it goes to the other process."""

from __future__ import annotations

import builtins
import importlib
import os
import random
import re
import sys
from importlib.machinery import SourceFileLoader
from os.path import abspath, basename
from types import CodeType, ModuleType

from grader_loading import FUTURE_ANNOTATIONS

from . import BUILT_INS
from .folders import Folders, own_roots
from .layout import text_of
from .mirrors import Mirror
from .patches import Patches
from .tester import Tester

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .layout import Layout
    from .progress import Progress

globals()["__builtins__"] = BUILT_INS

# These events start or load something that we cannot follow.
REFUSED = frozenset("os.exec os.fork os.forkpty os.posix_spawn os.spawn pickle.find_class subprocess.Popen".split())
# The import system reads and sets these.
OWN_OF_A_MODULE = frozenset("__cached__ __class__ __file__ __loader__ __name__ __package__ __path__ __spec__".split())
# A framework would take these names of the submission's for a part of the suite.
HOOKS = re.compile(r"_|load_tests$|(setUp|tearDown)Module$|(setup|teardown)(_module|_function)?$|pytest|[tT]est")
SAFE_BUILT_INS = frozenset(
    "abs bool dict float frozenset int len list print range repr round set str sum tuple".split()
)

# A suite that imports only these and has none of those words can tell a result by nothing but its value.
PLAIN_MODULES = frozenset("__future__ copy gradescope_utils itertools math pytest string typing unittest".split())
IMPORTS = re.compile(r"^\s*(?:from\s+(\w+)|import\s+(.+))", re.MULTILINE)
INVOLVED = re.compile(
    r"mock|monkeypatch|[wW]arn|Logs|caplog|capfd|__(?!name|main|future)\w+__|\bid\("
    r"|assertIs\((?!.*(True|False|None)\))|assert .* is (?!not |True|False|None)"
)


class StandIn(ModuleType):
    """A module of the submission's, whose names are in the other process."""

    def __getattribute__(self, name: str) -> Any:
        link: Any = Mirror.link
        if name in OWN_OF_A_MODULE:
            return super().__getattribute__(name)
        if name == "__dict__":
            return dict(link.ask("names", self))
        if name == "__all__":
            return names_for_star(self, sys._getframe(1))
        value = link.ask("getattr", self, name)
        if name[:1].isupper() and isinstance(value, Mirror):
            link.classes.add(id(value))
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in OWN_OF_A_MODULE:
            super().__setattr__(name, value)
        else:
            Mirror.link.ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        Mirror.link.ask("delattr", self, name)

    def __dir__(self) -> Any:
        return Mirror.link.ask("dir", self)


def names_for_star(module: StandIn, importer: Any) -> list[str]:
    names = [name for name in dir(module) if not HOOKS.match(name)]
    return usable([(name, getattr(module, name)) for name in names if name not in importer.f_globals], importer)


def usable(offered: list[tuple[str, Any]], importer: Any) -> list[str]:
    """The submission's names that a test file may take in at once: none that changes what its own words mean."""
    words = set(re.findall(r"(?<![.\w])\w+(?=\()", text_of(importer.f_code.co_filename)))
    for name, value in offered:
        if name in BUILT_INS and name in words and callable(value):
            Mirror.link.give_up(f"the program has a `{name}` of its own, and the tests use one")
    return [name for name, _ in offered if name not in BUILT_INS and not HOOKS.match(name)]


def is_plain(layout: Layout) -> bool:
    source = "\n".join(layout.staff.values())
    lines = [one or several for one, several in IMPORTS.findall(source)]
    imported = {re.split(r"\W", part.strip())[0] for line in lines for part in line.split(",")}
    return imported <= PLAIN_MODULES | {layout.module} and not INVOLVED.search(source)


class Apart:
    def __init__(self, layout: Layout, progress: Progress) -> None:
        self.layout = layout
        self.progress = progress
        self.folders = Folders(own_roots(layout.work, os.environ), layout.is_harmless)
        self.patches = Patches(layout)
        self.link = Tester(progress, self.folders, layout, self.patches)
        self.loaded: set[str] = set()
        # The source that was compiled last.
        self.compiled: Any = None
        progress.is_doubtful = not is_plain(layout)

    def install(self) -> None:
        run_module = SourceFileLoader.exec_module
        bootstrap: Any = importlib._bootstrap
        find_and_load = bootstrap._find_and_load

        def exec_module(loader: Any, module: Any) -> None:
            if self.layout.is_theirs(loader.path):
                self.load(module, abspath(loader.path))
            else:
                run_module(loader, module)

        def watched_import(name: str, *arguments: Any) -> Any:
            module = find_and_load(name, *arguments)
            self.watch(name, module)
            return module

        SourceFileLoader.exec_module = exec_module  # type: ignore[method-assign, assignment]
        bootstrap._find_and_load = watched_import
        vars(builtins)["exec"] = self.exec
        vars(os)["system"] = lambda command: self.link.ask("system", command)
        if "tempfile" in sys.modules:
            vars(sys.modules["tempfile"])["tempdir"] = None
        if "random" in self.layout.their_text:
            self.patches.watch_seed(random)
        for name, module in list(sys.modules.items()):
            self.watch(name, module)
        sys.addaudithook(self.audit)

    def watch(self, name: str, module: Any) -> None:
        if name == "subprocess" and type(module) is ModuleType:

            def start(kind: type, *arguments: Any, **options: Any) -> Any:
                return self.link.ask("start", arguments, tuple(options.items()))

            vars(module)["Popen"] = type("Popen", (module.Popen,), {"__new__": start})
        self.patches.watch(module)

    def load(self, module: Any, path: str) -> None:
        if type(module) is not StandIn:
            key, is_loaded = self.link.ask("module", module.__name__, path, path in self.loaded)
            self.loaded.add(path)
            module.__class__ = StandIn
            self.link.stand_for(key, module)
            if is_loaded:
                return
        self.link.ask("load", module, self.progress.is_watching() or module.__name__ == "__main__")

    def exec(self, code: Any, /, globals: Any = None, locals: Any = None, **options: Any) -> None:
        """Takes the place of the built-in, which `runpy` uses too."""
        caller = sys._getframe(1)
        if globals is None:
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        path = self.their_file(code, caller)
        if path is None:
            if not isinstance(code, CodeType):
                flags = caller.f_code.co_flags & FUTURE_ANNOTATIONS
                code = compile(code.lstrip(" \t") if isinstance(code, str) else code, "<string>", "exec", flags, True)
            self.check_written(code, caller)
            globals.setdefault("__builtins__", vars(builtins))
            return BUILT_INS["exec"](code, globals, locals, **options)  # type: ignore[no-any-return]
        is_tests_own = globals is caller.f_globals
        given = [pair for pair in globals.items() if pair[0] in ("__name__", "__file__") or not is_tests_own]
        given = [pair for pair in given if pair[0] not in ("__builtins__", "__spec__", "__loader__")]
        is_watched = self.progress.is_watching() or globals.get("__name__") == "__main__"
        names = dict(self.link.ask("run", path, tuple(given), is_watched))
        if is_tests_own:
            new = [pair for pair in names.items() if pair[0] not in globals]
            names = {name: names[name] for name in usable(new, caller)}
        (globals if locals is None else locals).update(names)

    def their_file(self, code: Any, caller: Any) -> str | None:
        """The submission's file that `code` is, if it is one."""
        if isinstance(code, CodeType):
            if self.layout.is_theirs(code.co_filename) and os.path.isfile(code.co_filename):
                return abspath(code.co_filename)
            code = self.compiled
        if not isinstance(code, (str, bytes)) or not self.layout.is_staffs(caller):
            return None
        text = (code if isinstance(code, str) else code.decode(errors="replace")).strip()
        sources = [path for path in self.layout.files() if path.endswith(".py") and self.layout.is_theirs(path)]
        return next((path for path in sources if text_of(path).strip() == text), None)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "builtins.id" or event == "sys._getframe" or event == "object.__getattr__":
            return
        self.folders.notice(event, arguments)
        self.patches.notice(event)
        if event == "compile":
            self.compiled = arguments[0]
        elif event == "exec" and isinstance(arguments[0], CodeType):
            name = arguments[0].co_filename
            if self.layout.is_theirs(name) and os.path.isfile(name):
                self.link.give_up("the test runs the program's code by itself")
            self.check_written(arguments[0], sys._getframe(1))
        elif event == "open" and isinstance(arguments[0], (str, bytes, os.PathLike)):
            if abspath(os.fsdecode(arguments[0])) in self.layout.staff:
                self.check_opener(sys._getframe(1))
        elif event in REFUSED:
            self.link.give_up(f"the test uses {event}, which cannot be kept apart from the program")

    def check_opener(self, opener: Any) -> None:
        """The submission may have chosen the path that a test opens, and the test may show what it reads."""
        while opener.f_back and "pathlib" in opener.f_code.co_filename:
            opener = opener.f_back
        if self.link.serving or self.layout.is_staffs(opener):
            raise PermissionError("a test's own file is not to be read")

    def check_written(self, code: CodeType, caller: Any) -> None:
        """Text that a test runs may have come from the submission. It may then use only the submission's own names."""
        if not self.layout.is_staffs(caller) and basename(caller.f_code.co_filename) != "doctest.py":
            return
        source = self.compiled.decode(errors="replace") if isinstance(self.compiled, bytes) else self.compiled
        if isinstance(source, str) and any(source.strip() in text for text in self.layout.staff.values()):
            return
        scope = {**vars(builtins), **caller.f_globals, **caller.f_locals}

        def is_safe(name: str) -> bool:
            if name in scope:
                return name in SAFE_BUILT_INS or id(scope[name]) in self.link.key_of_theirs
            return not name.startswith("_") and name not in ("format", "format_map") and name not in sys.modules

        has_code = any(isinstance(constant, CodeType) for constant in code.co_consts)
        if has_code or not isinstance(source, str) or "import" in source or not all(map(is_safe, code.co_names)):
            self.link.give_up("the test runs text that may be the program's")
