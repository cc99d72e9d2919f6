"""Writes what a program does to standard output, in the place of what it prints.

GRADER_TRACE names the files to follow, where a full stop is the script. trace.rs describes the records.
Nothing here calls the program's code.
"""

from __future__ import annotations

import _ast
import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any, TextIO

# Past this many lines, only printing and reading are followed.
MOST_LINES = 20000
# Of the steps between one print or read and the next, the last ones are kept.
KEPT_STEPS = 200
SIMPLE = (bool, int, float, str, type(None))
ASSIGNMENTS = (_ast.Assign, _ast.AugAssign, _ast.AnnAssign)
DEFINITIONS = (_ast.FunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)
CHANGING_METHODS = set("append extend insert remove pop clear sort reverse add discard update".split())
# These change nothing, so a statement that only calls one does nothing.
TEXT_METHODS = set("lower upper strip lstrip rstrip capitalize casefold split swapcase isdigit isalpha".split())
PURE_METHODS = TEXT_METHODS | {"title", "replace"}
PURE_FUNCTIONS = set("int float str round abs sorted reversed len sum min max".split())
SEPARATORS = dict.fromkeys(range(0x1D, 0x20), "?")
NAMES = os.environ["GRADER_TRACE"].split("\n")
FILES = {os.path.realpath(name): name for name in NAMES}


def children(node: Any) -> Iterator[Any]:
    for field in node._fields:
        value = getattr(node, field, None)
        yield from (child for child in (value if isinstance(value, list) else [value]) if isinstance(child, _ast.AST))


def dotted(node: Any) -> str:
    """`a.b.c`, or nothing for any other expression."""
    if isinstance(node, _ast.Attribute):
        return dotted(node.value) and f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, _ast.Name) else ""


def names_in(node: Any) -> list[str]:
    """The variables that an expression reads, and the functions that it calls with `()` after them."""
    if isinstance(node, _ast.Call) and isinstance(node.func, (_ast.Name, _ast.Attribute)):
        owner = names_in(node.func.value) if isinstance(node.func, _ast.Attribute) else []
        called = node.func.attr if isinstance(node.func, _ast.Attribute) else node.func.id
        return owner + [called + "()"] + [name for part in [*node.args, *node.keywords] for name in names_in(part)]
    if dotted(node):
        return [dotted(node)]
    names = [name for child in children(node) for name in names_in(child)]
    # What the expression itself sets has no value yet, or an old one.
    is_binding = isinstance(node, _ast.NamedExpr)
    bound = names_in(node.target) if is_binding else []
    for generator in getattr(node, "generators", []):
        bound += names_in(generator.target)
    return [name for name in names if name not in bound]


def parts_of(node: Any) -> list[Any]:
    parts = [node]
    for part in parts:
        parts += children(part)
    return parts


def variable_of(target: Any) -> str:
    """The variable that an assignment to `target` changes."""
    return variable_of(target.value) if isinstance(target, _ast.Subscript) else dotted(target)


def is_true_constant(node: Any) -> bool:
    return isinstance(node, _ast.Constant) and type(node.value) in (str, int) and bool(node.value)


def doubt_in(statement: Any, expression: Any) -> str:
    """The kind of classic mistake that a statement's text shows, if any."""
    parts = parts_of(expression)
    called = [part.func for part in parts if isinstance(part, _ast.Call)]
    for part in parts:
        is_method = isinstance(part, _ast.Attribute) and part.attr in TEXT_METHODS
        # A method may be handed to a function, as `key=str.lower` is.
        if is_method and part not in called and dotted(part.value) not in ("str", "self"):
            return "not-called"
        is_or = isinstance(part, _ast.BoolOp) and isinstance(part.op, _ast.Or)
        if is_or and isinstance(part.values[0], _ast.Compare) and any(map(is_true_constant, part.values)):
            return "always-true"
    if not isinstance(statement, _ast.Expr):
        return ""
    if isinstance(expression, _ast.Call):
        function = expression.func
        is_pure = getattr(function, "attr", "") in PURE_METHODS or getattr(function, "id", "") in PURE_FUNCTIONS
        return "result-ignored" if is_pure else ""
    if dotted(expression):
        return "not-called"
    return "result-ignored" if isinstance(expression, (_ast.BinOp, _ast.Compare)) else ""


def compares_text_with_number(test: Any, frame: FrameType) -> bool:
    for part in parts_of(test):
        if isinstance(part, _ast.Compare) and isinstance(part.left, _ast.Name):
            value = frame.f_locals.get(part.left.id, frame.f_globals.get(part.left.id))
            other = part.comparators[0]
            kinds = {type(value), type(other.value) if isinstance(other, _ast.Constant) else None}
            if kinds == {str, int} and isinstance(part.ops[0], (_ast.Eq, _ast.NotEq)):
                return True
    return False


def shown(value: Any) -> str:
    """Nothing for a value that is long, or whose `repr` is the program's code."""
    is_small = type(value) in (list, tuple, set, dict) and len(value) <= 12
    parts = [*value, *(value.values() if type(value) is dict else [])] if is_small else [value]
    if all(type(part) in SIMPLE and sys.getsizeof(part) < 200 for part in parts):
        return repr(value)
    return ""


def values_of(names: list[str], frame: FrameType) -> str:
    lines = []
    for name in dict.fromkeys(names):
        first, *attributes = name.split(".")
        value = frame.f_locals.get(first, frame.f_globals.get(first, shown))
        for attribute in attributes:
            try:
                value = object.__getattribute__(value, "__dict__").get(attribute, shown)
            except AttributeError:
                value = shown
        lines.append(f"{name}={shown(value)}")
    return "\n".join(lines)


def extent(block: list[Any]) -> str:
    return f"{block[0].lineno} {block[-1].end_lineno}" if block else "0 0"


class Source:
    """A file of the program, with the statement that each line belongs to."""

    def __init__(self, path: str, name: str) -> None:
        self.name = name
        self.statements: dict[int, Any] = {}
        # For each statement that has run: the names that it reads, and the mistake that it shows.
        self.studies: dict[Any, tuple[list[str], str]] = {}
        with open(path, "rb") as file:
            text = file.read()
        self.lines = text.splitlines()
        nodes: list[Any] = [compile(text, path, "exec", _ast.PyCF_ONLY_AST)]
        while nodes:
            node = nodes.pop()
            if isinstance(node, _ast.stmt):
                header: Any = getattr(node, "test", None) or getattr(node, "iter", node)
                last = node.lineno if hasattr(header, "body") else header.end_lineno
                for line in range(node.lineno, last + 1):
                    self.statements.setdefault(line, node)
            nodes += [child for child in children(node) if not isinstance(child, _ast.expr)][::-1]

    def study(self, statement: Any) -> tuple[list[str], str]:
        if statement not in self.studies:
            expression = next(
                filter(None, (getattr(statement, name, None) for name in ("test", "iter", "value"))), None
            )
            targets = getattr(statement, "targets", [])
            read = [expression, *(target for target in targets if isinstance(target, _ast.Subscript))]
            read += [statement.target] if isinstance(statement, _ast.AugAssign) else []
            names = [name for part in read if part for name in names_in(part)]
            self.studies[statement] = names, doubt_in(statement, expression) if expression else ""
        return self.studies[statement]

    def text_of(self, node: Any) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return " ".join(line.decode(errors="replace").strip() for line in lines)


class Call:
    """One running function. What a statement did is known when the next one begins."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.statement: Any = None
        self.seen = ""

    def __call__(self, frame: FrameType, event: str, argument: Any) -> Call | None:
        if log.lines > MOST_LINES:
            return None
        statement = self.source.statements.get(frame.f_lineno)
        if event == "exception":
            log.step("raised", f"{self.source.name}:{frame.f_lineno}", "", self.seen)
            self.statement = None
        elif event == "return":
            if isinstance(self.statement, _ast.Return) and self.statement.value:
                self.returned(frame, argument)
            self.finish(frame, 0)
        elif event == "line":
            if statement is not self.statement:
                self.finish(frame, frame.f_lineno)
                self.begin(frame, statement)
            log.count_line()
        return self

    def place(self) -> str:
        return f"{self.source.name}:{self.statement.lineno}"

    def begin(self, frame: FrameType, statement: Any) -> None:
        self.statement = statement
        if statement is not None:
            log.last_place = "" if isinstance(statement, DEFINITIONS) else self.place()
            names, doubt = self.source.study(statement)
            self.seen = values_of(names, frame)
            if not doubt and hasattr(statement, "test") and compares_text_with_number(statement.test, frame):
                doubt = "text-and-number"
            if doubt:
                log.step(doubt, self.place(), "", self.seen)

    def note_set(self, values: str) -> None:
        is_typed = "input()=" in self.seen or "readline()=" in self.seen
        log.step("typed" if is_typed else "set", self.place(), values, self.seen)

    def returned(self, frame: FrameType, value: object) -> None:
        name = frame.f_code.co_name
        self.note_set(f"{name}()={shown(value)}")
        caller = frame.f_back and frame.f_back.f_trace
        if isinstance(caller, Call) and isinstance(caller.statement, _ast.Expr) and value is not None:
            called = getattr(caller.statement.value, "func", None)
            if name in (getattr(called, "id", ""), getattr(called, "attr", "")):
                log.step("result-ignored", caller.place(), "", caller.seen)

    def finish(self, frame: FrameType, following: int) -> None:
        node = self.statement
        if isinstance(node, (_ast.If, _ast.While)) and not isinstance(node.test, _ast.Constant):
            # With its body on the same line, which way it went does not show.
            if node.body[0].lineno > (node.test.end_lineno or 0):
                held = node.body[0].lineno <= following <= (node.body[-1].end_lineno or 0)
                extents = f"{extent([node])} {extent(node.orelse if held else node.body)}"
                kind = "round" if held and isinstance(node, _ast.While) else str(held).lower()
                log.step(kind, self.place(), self.source.text_of(node.test), self.seen, extents)
        elif isinstance(node, _ast.While):
            log.step("round", self.place(), "", "", extent([node]))
        elif isinstance(node, _ast.Pass):
            log.step("idle", self.place())
        elif isinstance(node, _ast.For):
            if node.body[0].lineno <= following <= (node.body[-1].end_lineno or 0):
                log.step("lap", self.place(), values_of(names_in(node.target), frame), self.seen, extent([node]))
            else:
                log.step("exhausted", self.place(), "", self.seen, f"{extent([node])} {extent(node.body)}")
        elif isinstance(node, ASSIGNMENTS):
            targets = node.targets if isinstance(node, _ast.Assign) else [node.target]
            names = [variable_of(part) for target in targets for part in getattr(target, "elts", [target])]
            self.note_set(values_of([name for name in names if name], frame))
        elif isinstance(node, _ast.Expr) and isinstance(node.value, _ast.Call):
            method = node.value.func
            if isinstance(method, _ast.Attribute) and method.attr in CHANGING_METHODS and variable_of(method.value):
                self.note_set(values_of([variable_of(method.value)], frame))


class Log:
    def __init__(self) -> None:
        self.sources: dict[str, Source | None] = {}
        self.steps: list[str] = []
        self.lines = 0
        self.last_place = ""

    def source_of(self, frame: FrameType) -> Source | None:
        path = frame.f_code.co_filename
        if path not in self.sources:
            is_script = frame.f_globals.get("__name__") == "__main__" and frame.f_globals.get("__file__") == path
            name = sys.argv[0] if is_script and "." in NAMES else FILES.get(os.path.realpath(path))
            self.sources[path] = Source(path, name) if name else None
        return self.sources[path]

    def enter(self, frame: FrameType, event: str, argument: object) -> Call | None:
        source = self.source_of(frame)
        is_expression = frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"
        if not source or is_expression:
            return None
        caller = frame.f_back and frame.f_back.f_trace
        parameters = list(frame.f_code.co_varnames[: frame.f_code.co_argcount])
        if parameters and isinstance(caller, Call) and caller.statement:
            self.step("passed", caller.place(), values_of(parameters, frame), caller.seen)
        return Call(source)

    def count_line(self) -> None:
        self.lines += 1
        if self.lines > MOST_LINES:
            sys.settrace(None)
            self.last_place = ""
            self.write("busy", "")

    def step(self, *fields: str) -> None:
        self.steps.append("\x1e" + "\x1f".join(field.translate(SEPARATORS) for field in fields) + "\x1d")

    def write(self, *fields: str) -> None:
        self.step(*fields)
        records = "".join(self.steps[-KEPT_STEPS:]).encode(errors="replace")
        self.steps.clear()
        while records:
            records = records[os.write(1, records) :]

    def exchange(self, kind: str, text: str) -> None:
        """The program printed or read `text`."""
        places: list[str] = []
        seen = ""
        frame: FrameType | None = sys._getframe(1)
        while frame and len(places) < 4:
            source = self.source_of(frame)
            if source:
                seen = seen if places else getattr(frame.f_trace, "seen", "")
                places.append(f"{source.name}:{frame.f_lineno}")
            frame = frame.f_back
        self.write(kind, "\n".join(places), text, seen if self.lines <= MOST_LINES else "")


class Stream:
    """Stands for standard input or output."""

    def __init__(self, real: TextIO) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.readline, "")

    def __next__(self) -> str:
        return next(iter(self))

    def write(self, text: str) -> int:
        log.exchange("printed", text)
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def readline(self, size: int = -1) -> str:
        text = self._real.readline(size)
        log.exchange("read", text)
        return text

    def read(self, size: int = -1) -> str:
        text = self._real.read(size)
        log.exchange("read-all" if size < 0 else "read", text)
        return text

    def readlines(self) -> list[str]:
        return self.read().splitlines(keepends=True)


log = Log()
sys.stdin = Stream(sys.stdin)
sys.stdout = Stream(sys.stdout)
atexit.register(lambda: log.write("ended", log.last_place))
sys.settrace(log.enter)
