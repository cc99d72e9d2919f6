"""The tests' end of the line. It lets the submission use only what a test hands it."""

from __future__ import annotations

import sys
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType

from . import BUILT_INS, values
from .link import Link
from .mirrors import Mirror, is_dunder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

    from .folders import Folders
    from .layout import Layout
    from .patches import Patches
    from .progress import Progress

globals()["__builtins__"] = BUILT_INS

ARITHMETIC = "add sub mul truediv floordiv mod divmod pow matmul and or xor lshift rshift".split()
OPERATORS = frozenset(
    f"__{name}__"
    for name in [side + name for name in ARITHMETIC for side in ("", "r", "i")]
    + "abs bool call complex contains delitem enter eq exit float format fspath ge get getitem gt hash index int "
    "invert iter le len lt ne neg next pos repr reversed round set setitem str".split()
)
# An object that is asked these about the expected value could simply agree.
JUDGING = frozenset(f"__{name}__" for name in "eq ne lt le gt ge sub rsub contains".split())
FRAMEWORKS = ("unittest", "_pytest", "pytest", "pluggy", "doctest", __package__)
# What a mock has seen and will answer is the test's own business.
MOCK_RECORDS = frozenset(
    "attach_mock call_args call_args_list call_count called configure_mock method_calls reset_mock return_value "
    "side_effect".split()
)
# After this many requests, a time limit may be of our making.
MANY_REQUESTS = 2000


def is_mock(kind: type) -> bool:
    return any(base.__module__ == "unittest.mock" for base in kind.__mro__)


class Tester(Link):
    prefix = b">"
    sign = 1

    def __init__(self, progress: Progress, folders: Folders, layout: Layout, patches: Patches) -> None:
        super().__init__(progress.incoming, progress.outgoing, folders)
        self.progress = progress
        self.layout = layout
        self.patches = patches
        self.handed: set[int] = set()
        # The classes that a test knows as classes, and the objects that it made of them itself.
        self.classes: set[int] = set()
        self.made: set[int] = set()
        # The classes whose objects have been seen to differ from something.
        self.choosy: set[int] = set()
        self.requests = 0
        self.serving = 0

    def give_up(self, why: str) -> NoReturn:
        self.progress.is_doubtful = True
        self.progress.stop({"refused": why})

    def end(self) -> NoReturn:
        # The first request runs nothing of the submission's.
        self.progress.is_doubtful |= self.requests == 1
        self.progress.stop("program-ended")

    def ask(self, request: str, *arguments: Any) -> Any:
        if request == "getattr" and arguments[1].startswith(
            ("assert_called", "assert_any", "assert_has", "assert_not")
        ):
            self.give_up("the program has put something of its own in the place of a mock")
        self.requests += 1
        self.progress.is_doubtful |= self.requests > MANY_REQUESTS
        try:
            return super().ask(request, *arguments)
        finally:
            self.progress.must_restart |= self.is_out_of_step

    def news(self) -> list[list[Any]]:
        return super().news() + self.patches.news()

    def hear_printed(self, stream: str, text: str) -> None:
        if stream == "stdout":
            self.progress.note_printed(text)
        (sys.stdout if stream == "stdout" else sys.stderr).write(text)

    def hear_files(self, changes: list[tuple[str, Any]]) -> None:
        self.progress.is_doubtful = True
        super().hear_files(changes)

    def note_error(self, error: BaseException, trace: str) -> None:
        self.progress.note_trace(error, trace)

    def note_handed(self, value: Any) -> None:
        self.progress.is_doubtful = True
        self.handed.add(id(value))

    def note_received(self, mirror: Any) -> None:
        kind = mirror if isinstance(mirror, Mirror) else type(mirror)
        self.progress.is_doubtful |= (kind.__module__, kind.__name__) != ("builtins", "function")
        self.made.discard(id(mirror))

    def crosses_by_name(self, value: Any) -> str | None:
        """A library's functions are never lent: `open` or `eval` would then work on this side."""
        if issubclass(type(value), ModuleType):
            return f"{value.__name__}."
        if not issubclass(type(value), (type, FunctionType, BuiltinFunctionType)):
            return None
        name = self.patches.original_name(value) or values.name_of(value)
        module = sys.modules.get(name.rpartition(".")[0]) if name else None
        if module is None or module.__name__.startswith(FRAMEWORKS):
            return None
        return None if getattr(module, "__file__", None) in self.layout.staff else name

    def find_named(self, name: str) -> Any:
        is_listed = name in values.FIXED or name in values.CHANGING
        kind = values.named(name) if is_listed or name.rpartition(".")[0] in values.MODULES_OF_ERRORS else None
        if not isinstance(kind, type) or not values.is_common(name, kind):
            raise TypeError(name)
        return kind

    def read_fixed_value(self, name: str, parts: list[Any]) -> Any:
        self.progress.is_doubtful |= not name.startswith("builtins.")
        return super().read_fixed_value(name, parts)

    def read_bases(self, bases: list[Any]) -> list[type]:
        """A class of the submission's never inherits from the staff's, or it would run their code as its own."""
        kinds = super().read_bases(bases)
        if any(id(kind) in self.key_of_ours for kind in kinds):
            raise TypeError
        return kinds

    def members_of(self, kind: type) -> dict[str, Any]:
        return {name: member for name, member in vars(kind).items() if name in OPERATORS}

    def adopt(self, kind: type, members: dict[str, Any]) -> None:
        super().adopt(kind, members)
        self.classes.add(id(kind))

    def make(self, kind: type, arguments: Any, options: Any) -> Any:
        made = super().make(kind, arguments, options)
        if id(kind) in self.classes and id(made) in self.key_of_theirs:
            self.made.add(id(made))
        return made

    def operate(self, owner: type, name: str, target: Any, arguments: Any, options: Any) -> Any:
        if name not in JUDGING or len(arguments) != 1:
            return super().operate(owner, name, target, arguments, options)
        if id(arguments[0]) not in self.key_of_theirs and id(target) not in self.made:
            return self.judge_here(name, target, arguments[0])
        answer = super().operate(owner, name, target, arguments, options)
        if name in ("__eq__", "__ne__") and self.agrees_with_anything(owner, name, target):
            return name == "__ne__"
        return answer

    def judge_here(self, name: str, target: Any, expected: Any) -> Any:
        """Compares a result with a test's own value, which the submission does not get to see."""
        base = values.base_of(type(target))
        if base and hasattr(base, name):
            return getattr(base, name)(target, expected)
        return expected in iter(target) if name == "__contains__" else NotImplemented

    def agrees_with_anything(self, owner: type, name: str, target: Any) -> bool:
        if id(owner) in self.choosy:
            return False
        try:
            answer = super().operate(owner, name, target, (object(),), {})
        except Exception:
            answer = NotImplemented
        if answer is not NotImplemented and bool(answer) == (name == "__eq__"):
            return True
        self.choosy.add(id(owner))
        return False

    def perform(self, request: str, arguments: list[Any]) -> Any:
        self.serving += 1
        try:
            return getattr(self, "serve_" + request)(*arguments)
        finally:
            self.serving -= 1

    def serve_listen(self) -> None:
        """The submission has only printed."""

    def serve_read(self, method: str, size: int | None) -> Any:
        if sys.stdin is self.progress.stdin:
            return None
        read = sys.stdin.read if method == "read" else sys.stdin.readline
        return read() if size is None or size < 0 else read(size)

    def serve_getattr(self, target: Any, name: str) -> Any:
        return getattr(self.lent(target, name, is_read=True), name)

    def serve_setattr(self, target: Any, name: str, value: Any) -> None:
        # A test goes on to ask a mock's parts what they have seen.
        if is_mock(type(target)) and (id(value) in self.key_of_theirs or id(value) in self.handed):
            raise AttributeError(f"the test does not lend {name!r}")
        setattr(self.lent(target, name), name, value)

    def serve_delattr(self, target: Any, name: str) -> None:
        delattr(self.lent(target, name), name)

    def serve_dir(self, target: Any) -> Any:
        return tuple(dir(self.lent(target)))

    def serve_call(self, target: Any, arguments: Any, options: Any) -> Any:
        return self.lent(target)(*arguments, **dict(options))

    def serve_operate(self, owner: type, name: str, target: Any, arguments: Any, options: Any) -> Any:
        if type(name) is not str or name not in OPERATORS or issubclass(type(target), type):
            raise TypeError(name)
        member = next(vars(kind)[name] for kind in type(self.lent(target)).__mro__ if name in vars(kind))
        bound = member.__get__(target, type(target)) if hasattr(type(member), "__get__") else member
        return bound(*arguments, **dict(options))

    def lent(self, target: Any, name: str | None = None, is_read: bool = False) -> Any:
        """`target`, if the submission may use it, or its attribute `name`."""
        own = target if issubclass(type(target), type) else type(target)
        is_framework = any(str(kind.__module__).startswith(FRAMEWORKS) for kind in own.__mro__) and not is_mock(own)
        if id(target) not in self.handed or is_framework or own in (FrameType, CodeType):
            raise AttributeError("the test does not lend this")
        if name is None or is_read and name in ("__name__", "__qualname__", "__doc__"):
            return target
        if type(name) is not str or is_dunder(name) or own is FunctionType or own is target and not is_read:
            raise AttributeError(f"the test does not lend {name!r}")
        if is_mock(own) and (name.startswith(("_", "assert", "mock_")) or name in MOCK_RECORDS):
            raise AttributeError(f"the test does not lend {name!r}")
        return target
