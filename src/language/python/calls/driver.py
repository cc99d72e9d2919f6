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
from types import CodeType, FunctionType, ModuleType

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

    def __init__(self, program: dict[str, object], of_reference: set[str] | None = None) -> None:
        super().__init__(__name__="__main__")
        self.program = program
        self.of_reference = of_reference
        # The variables of the statements that have used the submission, and whether the last one did.
        self.from_program: set[str] = set()
        self.uses_program = False
        # For each of the submission's variables that a skipped statement has to do with, its line.
        self.skipped: dict[str, int] = {}
        # For each name that loading failed to define, the error.
        self.failed: dict[str, BaseException] = {}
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

    def variables_behind(self, names: set[str]) -> set[str]:
        """`names`, and those in the submission's functions and classes that they lead to, but for those of code."""
        found, unread = set(names), list(names)
        while unread:
            new = names_in(self.program.get(unread.pop())) - found
            found |= new
            unread += new
        return {name for name in found if not is_code(self.program.get(name, getattr(builtins, name, None)))}

    def skipped_line(self, names: set[str]) -> int | None:
        """The first skipped line that has to do with a variable that a statement with `names` may use."""
        variables = self.variables_behind(names - set(self)) if self.skipped else ()
        return min((self.skipped[name] for name in variables if name in self.skipped), default=None)


def is_code(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def names_in(value: object) -> set[str]:
    """The global names and the attributes that a function or a class mentions."""
    if isinstance(value, CodeType):
        return set(value.co_names).union(*map(names_in, value.co_consts))
    if isinstance(value, FunctionType):
        return names_in(value.__code__)
    if isinstance(value, type):
        return set().union(*[names_in(member) for member in vars(value).values() if isinstance(member, FunctionType)])
    return set()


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


def names_read_by(statement: ast.stmt) -> set[str]:
    """A loop's own variable is not read from before the loop."""
    nodes = list(ast.walk(statement))
    targets = [node.target for node in nodes if isinstance(node, (ast.For, ast.comprehension))]
    own = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    return {node.id for node in nodes if isinstance(node, ast.Name)} - own


def is_set_up(statement: ast.stmt, scope: Scope, unknown: set[str]) -> bool:
    """Whether a statement after the first input makes something ready, and needs none of the `unknown` variables."""
    if isinstance(statement, (*DEFINITIONS, ast.Assign, ast.AnnAssign)):
        return True
    is_endless = isinstance(statement, ast.While) and isinstance(statement.test, ast.Constant)
    names = names_read_by(statement)
    variables = scope.variables_behind(names)
    has_effect = any(names_bound_by(statement)) or not variables.isdisjoint(scope.program)
    is_about_class = any(isinstance(scope.program.get(name), type) for name in names)
    return (has_effect or is_about_class) and not is_endless and variables.isdisjoint(unknown)


def load(path: str, name: str, of_reference: str | None = None) -> Scope:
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
    scope = Scope(vars(module), None if of_reference is None else set(of_reference.split(",")))
    in_main_program = False
    # The variables that would have had other values, had there been input.
    unknown: set[str] = set()
    for statement in tree.body:
        bound = set(names_bound_by(statement))
        is_run = not is_main_call(statement) and (not in_main_program or is_set_up(statement, scope, unknown))
        if is_run:
            try:
                exec(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), vars(module))
            except (WantsInput, SystemExit):
                in_main_program, is_run = True, False
            except BaseException as error:
                scope.failed.update(dict.fromkeys(bound, error))
                is_run = not in_main_program
        if not is_run:
            unknown |= bound
            for variable in bound | (scope.variables_behind(names_read_by(statement)) & changeable(vars(module))):
                scope.skipped.setdefault(variable, statement.lineno)
        elif isinstance(statement, ast.Assign) and unknown.isdisjoint(names_read_by(statement) - bound):
            unknown -= bound
    return scope


def changeable(variables: dict[str, object]) -> set[str]:
    """The variables that a statement could have filled in, since they are still empty."""
    return {
        name for name, value in variables.items() if value is None or type(value) in (list, dict, set) and not value
    }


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
