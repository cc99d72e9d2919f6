"""The submission's process. It does what the tests ask, and never sees them."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from operator import getitem
from os import _exit, chdir, environ, write
from os.path import dirname, sep

from . import BUILT_INS, OUR_FOLDER, loading, values
from .folders import Folders, own_roots
from .link import Link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

globals()["__builtins__"] = BUILT_INS

# Room for our own frames, below the submission's and between them.
OUR_FRAMES = 60
# So much of what is printed waits for the next message.
HELD_BACK = 1 << 16
ABSENT = object()
ModuleType = type(sys)


class Screen(io.TextIOBase):
    """Standard output or error. What is written goes to the stream that the test has in its place."""

    encoding = "utf-8"

    def __init__(self, link: Subject, name: str, number: int) -> None:
        self.link = link
        self.stream = name
        self.number = number

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self.link.print(self.stream, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.number

    def reconfigure(self, **settings: object) -> None:
        pass


class Keyboard(io.TextIOBase):
    """Standard input, which reads from the stream that the test has in its place."""

    def __init__(self, link: Subject) -> None:
        self.link = link

    def take(self, method: str, size: int | None) -> Any:
        text = self.link.ask("read", method, size)
        return loading.no_input() if text is None else text

    def readline(self, size: int | None = -1, /) -> Any:
        return self.take("readline", size)

    def read(self, size: int | None = -1, /) -> Any:
        return self.take("read", size)

    def close(self) -> None:
        """`exit()` closes standard input, which later tests still need."""


class Subject(Link):
    prefix = b""
    sign = -1

    def __init__(self) -> None:
        outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        roots = own_roots(os.getcwd(), environ)
        super().__init__(open(0, "rb", closefd=False), outgoing, Folders(roots, lambda path: True))
        self.printed: list[tuple[str, list[str]]] = []
        self.unsent = 0
        self.originals: dict[str, Any] = {}

    def give_up(self, why: str) -> NoReturn:
        write(2, why.encode())
        _exit(1)

    def end(self) -> NoReturn:
        _exit(0)

    def print(self, stream: str, text: str) -> None:
        if not self.printed or self.printed[-1][0] != stream:
            self.printed.append((stream, []))
        self.printed[-1][1].append(text)
        self.unsent += len(text)
        if self.unsent > HELD_BACK:
            self.ask("listen")

    def news(self) -> list[list[Any]]:
        printed, self.printed, self.unsent = self.printed, [], 0
        return [["printed", stream, "".join(texts)] for stream, texts in printed] + super().news()

    def crosses_by_name(self, value: Any) -> str | None:
        if not issubclass(type(value), type):
            return None
        name = values.name_of(value)
        return name if name and values.is_common(name, value) else None

    def find_named(self, name: str) -> Any:
        if name in self.originals:
            return self.originals[name]
        return import_module(name[:-1]) if name.endswith(".") else values.named(name)

    def explained(self, error: BaseException) -> tuple[BaseException, str]:
        """The error, and the places in the submission that it came through."""
        error = loading.first_cause(error)
        places = []
        step = error.__traceback__
        while step:
            code = step.tb_frame.f_code
            if not code.co_filename.startswith((OUR_FOLDER, "<frozen ")):
                places.append((code.co_filename, step.tb_lineno, code.co_name))
            step = step.tb_next
        if isinstance(error, SyntaxError) and error.filename:
            places = [(error.filename, error.lineno or 1, "<module>")]
        trace = "".join([describe_place(*place) for place in places[-8:]])
        return error, trace.replace(self.folders.roots[0] + sep, "")

    def perform(self, request: str, arguments: list[Any]) -> Any:
        return (REQUESTS.get(request) or getattr(self, request))(*arguments)

    def inherit(self, name: str, bases: tuple[type, ...], members: Any) -> int:
        new_class = import_module("types").new_class
        return self.keep(new_class(name, bases, exec_body=lambda body: body.update(members)))

    def module(self, name: str, path: str, is_new: bool) -> tuple[int, bool]:
        """The key of the module for a file, and whether the submission has loaded it itself."""
        module = sys.modules.get(name)
        is_loaded = not is_new and getattr(module, "__file__", None) == path
        if not is_loaded:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = path
            module.__package__ = name.rpartition(".")[0]
            if path.endswith("__init__.py"):
                module.__path__, module.__package__ = [dirname(path)], name
        return self.key_of_ours.get(id(module)) or self.keep(module), is_loaded

    def load(self, module: Any, is_watched: bool) -> None:
        if not module.__package__ and dirname(module.__file__) not in sys.path:
            sys.path.insert(0, dirname(module.__file__))
        loading.load(module.__file__, vars(module), is_watched)

    def run(self, path: str, given: Any, is_watched: bool) -> Any:
        """Runs a file as `exec` and `runpy` do, and returns its names."""
        names = dict(given)
        loading.load(path, names, is_watched)
        return public(names)

    def start(self, arguments: Any, options: Any) -> Any:
        """Starts a process for the test. It must not read our messages."""
        subprocess = import_module("subprocess")
        options = dict(options)
        if options.get("stdin") is None:
            options["stdin"] = subprocess.DEVNULL
        return subprocess.Popen(*arguments, **options)

    def hear_patch(self, name: str, *value: Any) -> None:
        """Gives a library's name a value, or with none its own back."""
        module_name, _, own = name.rpartition(".")
        try:
            names = vars(import_module(module_name))
        except ImportError:
            return
        names[own] = (*value, self.originals.setdefault(name, names.get(own, ABSENT)))[0]
        if names[own] is ABSENT:
            del names[own]

    def hear_seed(self, *arguments: Any) -> None:
        import_module("random").seed(*arguments)

    def hear_arguments(self, *words: str) -> None:
        sys.argv = list(words)

    def hear_folder(self, path: str) -> None:
        try:
            chdir(path)
        except OSError:
            pass

    def hear_variable(self, name: str, value: str | None) -> None:
        environ.pop(name, None)
        if value is not None:
            environ[name] = value


def describe_place(path: str, line: int, function: str) -> str:
    place = f'  File "{path}", line {line}, in {function}\n'
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return f"{place}    {file.readlines()[line - 1].strip()}\n"
    except (OSError, IndexError, TypeError):
        return place


def public(names: Any) -> Any:
    return tuple([pair for pair in names.items() if not pair[0].startswith("__")])


def bind(owner: type, name: str, target: Any, kind: Any) -> Any:
    member = next(vars(base)[name] for base in owner.__mro__ if name in vars(base))
    return type(member).__get__(member, target, kind) if hasattr(type(member), "__get__") else member


def operate(owner: type, name: str, target: Any, arguments: Any, options: Any) -> Any:
    return bind(owner, name, target, type(target))(*arguments, **dict(options))


REQUESTS: dict[str, Any] = {
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "getitem": getitem,
    "dir": lambda target: tuple(dir(target)),
    "list": tuple,
    "bind": bind,
    "operate": operate,
    "call": lambda target, arguments, options: target(*arguments, **dict(options)),
    "names": lambda module: public(vars(module)),
    "system": lambda command: os.system(f"({command}) <{os.devnull}"),
}


def main() -> None:
    link = Subject()
    own = {entry.partition(".")[0] for entry in os.listdir()} - set(sys.builtin_module_names) - {"__main__"}
    for name in [known for known in sys.modules if known.partition(".")[0] in own]:
        del sys.modules[name]
    sys.path[0] = os.getcwd()
    sys.stdin, sys.stdout, sys.stderr = Keyboard(link), Screen(link, "stdout", 1), Screen(link, "stderr", 2)
    sys.setrecursionlimit(sys.getrecursionlimit() + OUR_FRAMES)
    sys.addaudithook(link.folders.notice)
    with link.turn:
        link.serve()
