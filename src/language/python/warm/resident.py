"""Plays many cases of one program in one process: python -c THIS [FILE] SOCKET.

It forks for each program, whose FILE the request names if the command does not, and only the child reads that.
It takes only a program that can keep no state outside its own globals, can see none, and does the
same for the same input. run/resident.rs describes the messages.
"""

from __future__ import annotations

import sys

# No file of the program's may be taken for a module of ours.
if sys.path[:1] == [""]:
    del sys.path[0]

import _ast  # noqa: E402
import _signal  # type: ignore[import-not-found]  # noqa: E402
import _string  # type: ignore[import-not-found]  # noqa: E402
import builtins  # noqa: E402
import datetime  # noqa: E402
import io  # noqa: E402
import math  # noqa: E402
import os  # noqa: E402
import random  # noqa: E402

from forks import serve  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any, NoReturn

# There is no `with`, `yield` or `finally`, so no code of a program runs once its case has ended.
NODES = frozenset(
    """Module Expr Assign AugAssign AnnAssign NamedExpr Delete Pass If IfExp While For Break Continue Try ExceptHandler
    Raise Assert FunctionDef Lambda Return arguments arg Global Nonlocal ClassDef Import ImportFrom alias Call keyword
    Starred Name Attribute Subscript Slice Index Constant JoinedStr FormattedValue List Tuple Set Dict ListComp SetComp
    DictComp GeneratorExp comprehension Load Store Del BoolOp And Or UnaryOp Not UAdd USub Invert BinOp Add Sub Mult
    Div FloorDiv Mod Pow LShift RShift BitAnd BitOr BitXor Compare Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn
    Match match_case MatchValue MatchSingleton MatchSequence MatchStar MatchAs MatchOr""".split()
)
BUILTINS = frozenset(
    """abs all any bin bool chr classmethod complex dict divmod enumerate exit filter float format frozenset hex input
    int isinstance iter len list map max min next object oct ord pow print property quit range repr reversed round set
    slice sorted staticmethod str sum super tuple zip __name__ ArithmeticError AssertionError AttributeError EOFError
    Exception IndexError KeyboardInterrupt KeyError LookupError NameError NotImplemented NotImplementedError OSError
    OverflowError RuntimeError StopIteration SystemExit TypeError ValueError ZeroDivisionError""".split()
)
SPECIAL_NAMES = frozenset(
    f"__{name}__"
    for name in "name init str repr eq ne lt le gt ge len bool add sub mul contains getitem setitem iter next".split()
)
MODULES = frozenset("datetime math os random string sys time".split())
MEMBERS = frozenset(
    """sys.exit sys.maxsize sys.stdin.read sys.stdin.readline sys.stdin.readlines sys.stdout.write sys.stdout.flush
    sys.stderr.write sys.stderr.flush string.ascii_letters string.ascii_lowercase string.ascii_uppercase string.digits
    string.punctuation string.whitespace random.choice random.choices random.randint random.random random.randrange
    random.sample random.seed random.shuffle random.uniform datetime.date datetime.date.today datetime.datetime
    datetime.timedelta""".split()
    + [f"math.{name}" for name in dir(math) if name[0] != "_"]
)
VALUES = (str, int, float, complex, list, tuple, dict, set, range, datetime.datetime, datetime.timedelta)
METHODS = {name for kind in VALUES for name in dir(kind) if name[0] != "_"} | {"args", "setter"}
# A format can name attributes, and a generator's lead to frames. No other value leads anywhere.
LEADING_OUT = {"format", "format_map"} | {name for name in dir(_ for _ in ()) if name not in SPECIAL_NAMES}
# These import a module or warn, which is done once in a process.
LEADING_OUT |= {"strptime", "utcnow", "utcfromtimestamp"}
# The time of day is as good as a random number, so only the date may be taken from the clock.
LEADING_OUT |= {"now", "today"}
CLOCKS = ("datetime.datetime.now", "datetime.datetime.today")
DATE_PARTS = ("year", "month", "day", "date", "weekday", "isoweekday")
# A name that no program can write, for the errors that no program may catch.
UNCAUGHT = "<uncaught>"
MOST_OUTPUT = 1 << 16
# A longer case gains little from the fork that it saves.
MOST_SECONDS = 0.1
leave = os._exit


class Stop(BaseException):
    """Unwinds a program whose case has ended."""


def require(holds: object) -> None:
    """Declines the program, which then gets a process for each case."""
    if not holds:
        leave(1)


def fields(node: Any) -> Iterator[Any]:
    if type(node) is not _ast.Constant:
        for name in node._fields:
            value = getattr(node, name, None)
            yield from value if type(value) is list else [value]


def walk(top: Any) -> list[Any]:
    nodes = [top]
    for node in nodes:
        nodes += [child for child in fields(node) if isinstance(child, _ast.AST)]
    return nodes


def is_plain_format(text: object) -> bool:
    if not isinstance(text, str):
        return False
    parts = [(field, inner) for _, field, inner, _ in _string.formatter_parser(text) if field is not None]
    return all("." not in field and is_plain_format(inner) for field, inner in parts)


class Inspector:
    """Exits unless all that a program uses is on the lists above."""

    def __init__(self, nodes: list[Any]) -> None:
        self.own: set[str] = set()
        self.imported: dict[str, str] = {}
        for node in nodes:
            kind = type(node).__name__
            require(kind in NODES)
            for name in fields(node):
                require(not (isinstance(name, str) and name[:2] == name[-2:] == "__") or name in SPECIAL_NAMES)
            if kind in ("Import", "ImportFrom"):
                self.note_import(node)
            elif kind == "ClassDef":
                require(not node.keywords and not any(type(inner) is _ast.alias for inner in walk(node)))
            elif kind == "Try":
                require(not node.finalbody)
            if type(getattr(node, "ctx", None)) is _ast.Store:
                self.own.add(getattr(node, "id", "") or getattr(node, "attr", ""))
            elif kind != "keyword":
                self.own.add(getattr(node, "name", "") or getattr(node, "arg", ""))

    def note_import(self, node: Any) -> None:
        module = getattr(node, "module", None)
        require(not getattr(node, "level", 0))
        for alias in node.names:
            require((module or alias.name) in MODULES)
            path = f"{module}.{alias.name}" if module else alias.name
            require(alias.name != "*" or module == "math")
            require(self.imported.setdefault(alias.asname or alias.name, path) == path)
            self.own.add(alias.asname or alias.name)

    def path(self, node: Any) -> str:
        """Such as `sys.stdin.read`, for what is imported. Otherwise it is empty."""
        if type(node) is _ast.Attribute and type(node.ctx) is _ast.Load:
            start = self.path(node.value)
            return start and f"{start}.{node.attr}"
        return self.imported.get(node.id, "") if type(node) is _ast.Name else ""

    def is_call_of(self, node: Any, name: str) -> bool:
        return type(node) is _ast.Call and getattr(node.func, "id", "") == name and name not in self.own

    def is_safe_in_place(self, node: Any, parent: Any) -> bool:
        """For what must not get into the program's hands, but is harmless where it stands."""
        path = self.path(node)
        if path == "sys.stdin":
            return node is getattr(parent, "iter", None)
        if path == "os._exit":
            return node is getattr(parent, "func", None)
        if type(node) is _ast.keyword and self.is_call_of(parent, "print"):
            return node.arg == "file" and self.path(node.value) in ("sys.stdout", "sys.stderr")
        if type(node) is _ast.Attribute and node.attr == "format":
            return type(node.value) is _ast.Constant and is_plain_format(node.value.value)
        if type(node) is _ast.Attribute and node.attr in DATE_PARTS and type(call := node.value) is _ast.Call:
            return self.path(call.func) in CLOCKS and not call.args and not call.keywords
        return path in MEMBERS

    def inspect(self, parent: Any) -> None:
        for node in fields(parent):
            if not isinstance(node, _ast.AST) or self.is_safe_in_place(node, parent):
                continue
            if type(node) is _ast.Name:
                require(node.id not in self.imported and (node.id in BUILTINS or not hasattr(builtins, node.id)))
            elif type(node) is _ast.Attribute:
                require(node.attr not in LEADING_OUT)
                require(node.attr in METHODS or node.attr in SPECIAL_NAMES or node.attr in self.own)
            self.inspect(node)


def compiled(path: str, source: bytes) -> CodeType:
    source.decode("utf-8")
    sys.stderr = warnings = io.StringIO()
    tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    nodes = walk(tree)
    inspector = Inspector(nodes)
    inspector.inspect(tree)
    for module in {name.partition(".")[0] for name in inspector.imported.values()}:
        __import__(module)
    beside = os.listdir(os.path.dirname(os.path.realpath(path)))
    require(not any(entry.partition(".")[0] in sys.modules for entry in beside))
    for node in nodes:
        if type(node) is _ast.Try:
            place = {name: getattr(node, name) for name in node._attributes}
            uncaught = _ast.Name(UNCAUGHT, _ast.Load(), **place)
            node.handlers.insert(0, _ast.ExceptHandler(uncaught, None, [_ast.Raise(None, None, **place)], **place))
    code: CodeType = compile(tree, path, "exec", dont_inherit=True)
    require(not warnings.getvalue())
    return code


def message(kind: bytes, body: bytes = b"") -> bytes:
    return kind + len(body).to_bytes(4, "big") + body


class Chance:
    """Tells whether a case drew a number that no seed had fixed. Such a case counts for nothing here, however it
    went: if only its failures were run again, a faulty program would have two tries."""

    def __init__(self) -> None:
        self.real_seed = random.seed
        self.start = random.getstate()
        self.is_seeded = self.has_drawn = False
        vars(random)["seed"] = self.seed

    def restart(self) -> None:
        random.setstate(self.start)
        self.is_seeded = self.has_drawn = False
        if "grader_seed" in sys.modules:
            sys.modules["grader_seed"].restart()

    def was_used(self) -> bool:
        return self.has_drawn or not self.is_seeded and random.getstate() != self.start

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.has_drawn = self.was_used()
        self.is_seeded = a is not None
        if self.is_seeded:
            # Any other seed is hashed, perhaps by its address.
            self.has_drawn |= type(a) not in (int, str)
            self.real_seed(a, version)
        else:
            random.setstate(self.start)


class Play(io.RawIOBase):
    """One case: its standard input, and the record of what the program did."""

    def __init__(self, requests: Any) -> None:
        self.inputs: list[bytes] = []
        self.program: bytes | None = None
        self.closes = self.at_end = False
        self.output, self.errors = io.BytesIO(), io.BytesIO()
        self.heard = 0
        self.answer: list[bytes] = []
        self.ending = message(b"U")
        kind = b""
        while kind != b"G":
            header = requests.read(5)
            require(header)
            kind, body = header[:1], requests.read(int.from_bytes(header[1:], "big"))
            if kind == b"I":
                self.inputs.append(body)
            elif kind == b"P":
                self.program = body
            self.closes |= kind == b"C"
        self.inputs.reverse()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.at_end:
            return 0
        self.hear()
        self.answer.append(message(b"W"))
        if self.inputs:
            line = self.inputs.pop()
            if len(line) > len(buffer):
                raise Stop
            buffer[: len(line)] = line
            return len(line)
        if self.closes:
            self.at_end = True
            return 0
        self.ending = message(b"S")
        raise Stop

    def hear(self) -> None:
        self.output.seek(self.heard)
        self.answer.append(message(b"O", self.output.read()))
        self.heard = self.output.tell()

    def exit(self, status: int) -> NoReturn:
        if type(status) is int and abs(status) < 2**31:
            self.ending = message(b"X", bytes([status & 0xFF]))
        raise Stop

    def run(self, code: CodeType) -> bytes:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(self), "utf-8", "strict", "\n")
        sys.stdout = io.TextIOWrapper(self.output, "utf-8", "strict", "\n", write_through=True)
        sys.stderr = io.TextIOWrapper(self.errors, "utf-8", "backslashreplace", "\n", write_through=True)
        vars(os)["_exit"] = self.exit
        for name in ("exit", "quit"):
            setattr(builtins, name, type(exit)(name, "Ctrl-D (i.e. EOF)"))
        try:
            try:
                exec(code, {"__name__": "__main__", "__builtins__": builtins})
            except SystemExit as stop:
                status: Any = 0 if stop.code is None else stop.code
                self.exit(status)
            self.exit(0)
        except BaseException:
            # Unless the case has an ending by now, the interpreter must say in its own words what happened.
            pass
        self.hear()
        if self.heard + self.errors.tell() > MOST_OUTPUT:
            return message(b"U")
        return b"".join([*self.answer, message(b"E", self.errors.getvalue()), self.ending])


def main() -> None:
    descriptor = int(sys.argv.pop())
    require(sys.stdout.encoding == "utf-8" and sys.stdout.errors == "strict")
    # What the first inspection makes ready need not be made again in each child.
    Inspector(walk(compile("pass", "", "exec", _ast.PyCF_ONLY_AST)))
    chance = Chance()
    arguments = sys.argv[1:] + serve(descriptor)
    require(len(arguments) == 1)
    requests, answers = open(0, "rb", closefd=False), open(1, "wb", closefd=False)
    with open(arguments[0], "rb") as file:
        code = compiled(arguments[0], file.read())
    setattr(builtins, UNCAUGHT, (Stop, RecursionError, MemoryError))
    # A program that comes near the true limit would meet it a few calls early here.
    sys.setrecursionlimit(sys.getrecursionlimit() // 2)
    answer = message(b"R")
    while True:
        answers.write(answer)
        answers.flush()
        play = Play(requests)
        _signal.setitimer(_signal.ITIMER_PROF, MOST_SECONDS)
        if play.program is None:
            chance.restart()
            answer = play.run(code)
            # A warning names the file in another way here.
            if chance.was_used() or b"Warning: " in play.errors.getvalue():
                answer = message(b"U")
        else:
            code, answer = compiled(arguments[0], play.program), message(b"R")


main()
