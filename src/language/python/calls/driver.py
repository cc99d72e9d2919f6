"""Runs statements with a submission's names in scope: python THIS [FILE MODULE].

Each line of standard input is a request. Each message to the grader is MARK and a line of JSON,
among what the submission prints; compare/calls/protocol.rs describes them. No expected result
ever comes here. Without FILE, the statements are only compiled.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import os
import sys
import traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MARK = b"\0grader\0"
CALL = "<call>"
LONGEST_VALUE = 200_000
DEEPEST_VALUE = 100
OUR_FRAMES = 10
FUTURE_ANNOTATIONS = 0x1100000
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
ARGUMENT_ERRORS = (
    "positional argument",
    "keyword argument",
    "keyword-only argument",
    "takes no arg",
    "multiple values",
)

channel = os.fdopen(os.dup(1), "wb")


def send(event: str, **fields: object) -> None:
    for stream in (sys.stdout, sys.__stdout__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            pass
    text = json.dumps({"event": event, **fields}, ensure_ascii=False)
    channel.write(MARK + text.encode("utf-8", "replace") + b"\n")
    channel.flush()


class WantsInput(BaseException):
    """Leaves a statement that asks for more input than there is."""


class Keyboard(io.TextIOBase):
    """Standard input, which has the lines of the call that is being run."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.has_end = False

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        if not self.lines:
            raise WantsInput
        send("input")
        return self.lines.pop(0) + "\n"

    def __next__(self) -> str:  # type: ignore[override]
        if self.has_end and not self.lines:
            raise StopIteration
        return self.readline()

    def read(self, size: int | None = -1, /) -> str:
        return "".join(self)

    def close(self) -> None:
        """`exit()` closes standard input, which later calls still need."""


def written(value: Any, room: list[int], depth: int = 0) -> str:
    """A value as a literal. Only the built-in types' own methods are asked."""
    kind = type(value)
    if room[0] < 0 or depth > DEEPEST_VALUE:
        raise ValueError
    if value is None or kind is bool:
        return repr(value)
    for plain in (int, float, str, bytes):
        if issubclass(kind, plain):
            text = plain.__repr__(value)
            room[0] -= len(text)
            return text
    if kind.__module__ == "numpy" and value.shape == ():
        return written(value.item(), room, depth + 1)

    def inner(item: object) -> str:
        room[0] -= 2
        return written(item, room, depth + 1)

    if issubclass(kind, dict):
        return "{" + ", ".join([f"{inner(key)}: {inner(item)}" for key, item in dict.items(value)]) + "}"
    if issubclass(kind, list):
        return "[" + ", ".join(map(inner, list.__iter__(value))) + "]"
    if issubclass(kind, tuple):
        items = list(map(inner, tuple.__iter__(value)))
        return "(" + ", ".join(items) + ("," if len(items) == 1 else "") + ")"
    if issubclass(kind, (set, frozenset)):
        items = sorted(map(inner, (set if issubclass(kind, set) else frozenset).__iter__(value)))
        return "{" + ", ".join(items) + "}" if items else "set()"
    raise ValueError


def literal(value: object) -> str | None:
    """None for an object that has no literal, or a very long one."""
    digits = getattr(sys, "get_int_max_str_digits", lambda: 0)()
    try:
        if digits:
            sys.set_int_max_str_digits(0)
        text = written(value, [LONGEST_VALUE])
        return text if len(text) <= LONGEST_VALUE else None
    except Exception:
        return None
    finally:
        if digits:
            sys.set_int_max_str_digits(digits)


class Scope(dict):  # type: ignore[type-arg]
    """The calls' own variables. Behind them are the submission's, which they never overwrite."""

    def __init__(self, program: dict[str, object]) -> None:
        super().__init__(__name__="__main__")
        self.program = program
        # For each name that loading failed to define, the error.
        self.failed: dict[str, BaseException] = {}
        # For each variable that a call has changed: its first value, and that call.
        self.changed: dict[str, dict[str, str]] = {}

    def __missing__(self, name: str) -> object:
        value = self.program[name]
        # A variable named `sum` or `list` is not what a call means by that name.
        if hasattr(builtins, name) and not callable(value):
            raise KeyError(name)
        return value


def is_main_call(statement: ast.stmt) -> bool:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "main"


def names_bound_by(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            yield node.name


def load(path: str, name: str) -> Scope:
    """Runs the file a statement at a time, so that a main program cannot keep its functions from us."""
    with open(path, "rb") as file:
        source = file.read()
    flags = compile(source, path, "exec", dont_inherit=True).co_flags & FUTURE_ANNOTATIONS
    tree = ast.parse(source, path)
    if b"except" in source:
        # A bare `except` around `input` would ask again for ever.
        let_through = ast.parse("try: pass\nexcept __wants_input__: raise").body[0].handlers  # type: ignore[attr-defined]
        for node in [node for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers]:
            node.handlers[:0] = let_through
    own = {entry.partition(".")[0] for entry in os.listdir()} - set(sys.builtin_module_names) - {"__main__"}
    for module_name in [known for known in sys.modules if known.partition(".")[0] in own]:
        del sys.modules[module_name]
    sys.path[:1] = [os.path.abspath(os.path.dirname(path))]
    sys.argv = [path]
    module = type(sys)("submission" if name in sys.modules else name)
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    vars(builtins)["__wants_input__"] = WantsInput
    scope = Scope(vars(module))
    in_main_program = False
    for statement in tree.body:
        defines = isinstance(statement, (*DEFINITIONS, ast.Assign, ast.AnnAssign))
        if is_main_call(statement) or in_main_program and not defines:
            continue
        try:
            exec(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), vars(module))
        except (WantsInput, SystemExit):
            in_main_program = True
        except BaseException as error:
            scope.failed.update(dict.fromkeys(names_bound_by(statement), error))
    return scope


def function_of(tree: ast.AST) -> str:
    """The name of the submission's function, class or member that a statement is about."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and not isinstance(node.value, ast.Constant):
            return node.attr
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not hasattr(builtins, node.func.id):
            return node.func.id
    return ""


def describe_error(error: BaseException, scope: Scope) -> dict[str, object]:
    quoted = str(error).split("'") if type(error) in (NameError, AttributeError) else []
    name = quoted[1 if isinstance(error, NameError) else 3] if len(quoted) > 3 - isinstance(error, NameError) else ""
    if isinstance(error, NameError) and name in scope.failed:
        return describe_error(scope.failed[name], Scope({}))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in (__file__, CALL)]
    lines = traceback.format_list(frames[-8:]) + traceback.format_exception_only(type(error), error)
    trace = "".join(["Traceback (most recent call last):\n", *lines]).replace(os.getcwd() + os.sep, "")
    try:
        message = str(error)[:2000]
    except Exception:
        message = ""
    found: dict[str, object] = {"kind": "error", "types": [kind.__name__ for kind in type(error).__mro__]}
    found.update(message=message, trace=trace[-4000:] if frames else "")
    owner = getattr(error, "obj", scope)
    if name and not frames and owner is not None:
        found["missing"] = {"name": name, "known": (list(scope.program) if owner is scope else dir(owner))[:1000]}
    found["is_about_arguments"] = not frames and type(error) is TypeError and any(w in message for w in ARGUMENT_ERRORS)
    return found


def evaluate(tree: ast.Module, scope: Scope) -> dict[str, object]:
    statements = list(tree.body)
    last = statements[-1].value if statements and isinstance(statements[-1], ast.Expr) else None
    if isinstance(last, ast.Call) and isinstance(last.func, ast.Name) and last.func.id == "print":
        last = None
    if last is not None:
        statements.pop()
    if statements:
        exec(compile(ast.Interactive(statements), CALL, "single", dont_inherit=True), scope)
    if last is None:
        return {"kind": "statement"}
    value = eval(compile(ast.Expression(last), CALL, "eval", dont_inherit=True), scope)
    text = literal(value)
    is_built_in = text is not None and type(value).__module__ == "builtins"
    shown = None if is_built_in else repr(value)[:LONGEST_VALUE]
    return {"kind": "value", "literal": text, "shown": shown, "type": type(value).__name__}


def run(source: str, tree: ast.Module, scope: Scope) -> None:
    function = function_of(tree.body[-1]) if tree.body else ""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in scope]
    assigned = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    before = {node.id: literal(scope[node.id]) for node in names if node.id not in assigned}
    change = next((scope.changed[name] for name in before if name in scope.changed), None)
    try:
        result = evaluate(tree, scope)
    except WantsInput:
        result = {"kind": "wants-input"}
    except BaseException as error:
        result = describe_error(error, scope)
    for name in assigned:
        scope.changed.pop(name, None)
    for name, old in before.items():
        if old is not None and function and name in scope and literal(scope[name]) != old:
            scope.changed.setdefault(name, {"variable": name, "was": old, "source": source, "function": function})
    send("done", function=function, result=result, change=change)


def main() -> None:
    requests = open(0, "rb", closefd=False)
    keyboard = sys.stdin = Keyboard()
    sys.setrecursionlimit(sys.getrecursionlimit() + OUR_FRAMES)
    scope = load(*sys.argv[1:]) if sys.argv[1:] else None
    send("ready")
    for line in requests:
        request = json.loads(line)
        keyboard.lines = request["inputs"]
        keyboard.has_end = bool(keyboard.lines)
        source = request["source"]
        try:
            compile(source, CALL, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            line_number = getattr(error, "lineno", None) or 1
            send("done", result={"kind": "syntax", "line": line_number, "message": str(error.args[0])})
            continue
        if scope is None:
            send("done", result={"kind": "statement"})
        else:
            run(source, ast.parse(source), scope)


main()
