"""Runs statements with a submission's names in scope: python THIS [FILE MODULE [NAMES]].

Each line of standard input is a request. Each message to the grader is MARK and a line of JSON,
among what the submission prints; compare/calls/protocol.rs describes them. No expected result
ever comes here. Without FILE, the statements are only compiled. NAMES are those in the statements that
the reference defines, with commas between them.
"""

from __future__ import annotations

import ast
import builtins
import io
import json
import os
import sys
import traceback

from grader_loading import Loaded, WantsInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MARK = b"\0grader\0"
CALL = "<call>"
OUR_FILES = (__file__, Loaded.run.__code__.co_filename, CALL)
LONGEST_VALUE = 200_000
DEEPEST_VALUE = 100
OUR_FRAMES = 10
MEANINGS = {SystemExit: "exit", EOFError: "end-of-input", MemoryError: "memory", AssertionError: "assertion"}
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


def is_built_in(value: Any) -> bool:
    """Whether a value that has a literal is shown as that. A named tuple anywhere in it is not."""
    if type(value).__module__ != "builtins":
        return False
    members = value.items() if type(value) is dict else value if type(value) in (list, tuple, set, frozenset) else ()
    return all(map(is_built_in, members))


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

    def __init__(self, loaded: Loaded, of_reference: set[str] | None = None) -> None:
        super().__init__(__name__="__main__")
        self.loaded = loaded
        self.program = loaded.names
        self.of_reference = of_reference
        # The variables of the statements that have used the submission, and whether the last one did.
        self.from_program: set[str] = set()
        self.uses_program = False
        # For each variable that a call has changed: its first value, and that call.
        self.changed: dict[str, dict[str, str]] = {}

    def begin(self, names: set[str]) -> None:
        """A statement with these names is about to be run."""
        others = {name for name in names if not hasattr(builtins, name)}
        self.uses_program = any(
            name in self.from_program or name in self.program and name not in self for name in others
        )
        if self.uses_program:
            self.from_program |= others

    def means_built_in(self, name: str) -> bool:
        """Without a reference, `max(scores())` means the built-in, and `max(1, 2)` the submission's own."""
        if self.of_reference is not None:
            return name not in self.of_reference
        return self.uses_program or not callable(self.program.get(name))

    def __missing__(self, name: str) -> object:
        if hasattr(builtins, name):
            if self.means_built_in(name):
                raise KeyError(name)
            if name not in self.program:
                raise NameError(f"name '{name}' is not defined")
        return self.program[name]

    def skipped_line(self, names: set[str]) -> int | None:
        """The first skipped line that has to do with a variable that a statement with `names` may use."""
        skipped = self.loaded.skipped
        variables = self.loaded.variables_behind(names - set(self)) if skipped else ()
        return min((skipped[name] for name in variables if name in skipped), default=None)


def load(path: str, name: str, of_reference: str | None = None) -> Scope:
    """Makes the file a module, as an import would."""
    own = {entry.partition(".")[0] for entry in os.listdir()} - set(sys.builtin_module_names) - {"__main__"}
    for module_name in [known for known in sys.modules if known.partition(".")[0] in own]:
        del sys.modules[module_name]
    sys.path[:1] = [os.path.abspath(os.path.dirname(path))]
    sys.argv = [path]
    module = type(sys)("submission" if name in sys.modules else name)
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    scope = Scope(Loaded(vars(module)), None if of_reference is None else set(of_reference.split(",")))
    scope.loaded.run(path)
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
    if isinstance(error, NameError) and name in scope.loaded.failed:
        return describe_error(scope.loaded.failed[name], Scope(Loaded({})))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename not in OUR_FILES]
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
    found["meaning"] = next((meaning for kind, meaning in MEANINGS.items() if isinstance(error, kind)), None)
    if not frames and type(error) is TypeError and any(words in message for words in ARGUMENT_ERRORS):
        found["meaning"] = "arguments"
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
    if value is not None:
        scope["_"] = value
    shown = None if text is not None and is_built_in(value) else repr(value)[:LONGEST_VALUE]
    return {"kind": "value", "literal": text, "shown": shown, "type": type(value).__name__}


def run(source: str, tree: ast.Module, scope: Scope) -> None:
    function = function_of(tree.body[-1]) if tree.body else ""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in scope]
    assigned = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    before = {node.id: literal(scope[node.id]) for node in names if node.id not in assigned}
    change = next((scope.changed[name] for name in before if name in scope.changed), None)
    mentioned = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    scope.begin(mentioned)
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
    send("done", function=function or None, result=result, change=change, skipped=scope.skipped_line(mentioned))


def main() -> None:
    requests = open(0, "rb", closefd=False)
    keyboard = sys.stdin = Keyboard()
    sys.setrecursionlimit(sys.getrecursionlimit() + OUR_FRAMES)
    scope = load(*sys.argv[1:]) if sys.argv[1:] else None
    send("ready")
    for line in requests:
        source, *keyboard.lines = [bytes.fromhex(word).decode() for word in line.decode().split(" ")[1:]]
        keyboard.has_end = bool(keyboard.lines)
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
