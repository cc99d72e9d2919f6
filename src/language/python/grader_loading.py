"""Runs a submission's file a statement at a time, so that a main program cannot keep its functions from us."""

from __future__ import annotations

import ast
import builtins
from types import CodeType, FunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A test may patch a built-in, and our own code must not notice.
globals()["__builtins__"] = dict(vars(builtins))

FUTURE_ANNOTATIONS = 0x1100000
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class WantsInput(BaseException):
    """Leaves a statement that asks for more input than there is."""


class Loaded:
    """A file's names, and what loading it left undone."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        # For each of the submission's variables that a skipped statement has to do with, its line.
        self.skipped: dict[str, int] = {}
        # For each name that loading failed to define, the error.
        self.failed: dict[str, BaseException] = {}

    def variables_behind(self, names: set[str]) -> set[str]:
        """`names`, and those in the submission's functions and classes that they lead to, but for those of code."""
        found, unread = set(names), list(names)
        while unread:
            new = names_in(self.names.get(unread.pop())) - found
            found |= new
            unread += new
        return {name for name in found if not is_code(self.names.get(name, getattr(builtins, name, None)))}

    def run(self, path: str, is_script: bool = False) -> None:
        """With `is_script` the main program is meant too, for as long as there is input for it."""
        with open(path, "rb") as file:
            source = file.read()
        flags = compile(source, path, "exec", dont_inherit=True).co_flags & FUTURE_ANNOTATIONS
        tree = ast.parse(source, path)
        if b"except" in source:
            # A bare `except` around `input` would ask again for ever.
            passing: Any = ast.parse("try: pass\nexcept __wants_input__: raise").body[0]
            for node in [node for node in ast.walk(tree) if isinstance(node, ast.Try) and node.handlers]:
                node.handlers[:0] = passing.handlers
        vars(builtins)["__wants_input__"] = WantsInput
        self.names["__builtins__"] = vars(builtins)
        in_main_program = False
        # The variables that would have had other values, had there been input.
        unknown: set[str] = set()
        for statement in tree.body:
            # On its own, any string would become the file's documentation.
            if (
                isinstance(statement, ast.Expr)
                and isinstance(statement.value, ast.Constant)
                and statement is not tree.body[0]
            ):
                continue
            bound = set(names_bound_by(statement))
            is_run = is_script or not is_main_call(statement)
            is_run &= not in_main_program or is_set_up(statement, self, unknown)
            if is_run:
                try:
                    exec(compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True), self.names)
                except BaseException as error:
                    if is_script and not in_main_program and not isinstance(error, WantsInput):
                        raise
                    if isinstance(error, (WantsInput, SystemExit)):
                        in_main_program = True
                    else:
                        self.failed.update(dict.fromkeys(bound, error))
                    is_run = not in_main_program
            if not is_run:
                unknown |= bound
                for variable in bound | (self.variables_behind(names_read_by(statement)) & changeable(self.names)):
                    self.skipped.setdefault(variable, statement.lineno)
            elif isinstance(statement, ast.Assign) and unknown.isdisjoint(names_read_by(statement) - bound):
                unknown -= bound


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


def is_set_up(statement: ast.stmt, loaded: Loaded, unknown: set[str]) -> bool:
    """Whether a statement after the first input makes something ready, and needs none of the `unknown` variables."""
    if isinstance(statement, (*DEFINITIONS, ast.Assign, ast.AnnAssign)):
        return True
    is_endless = isinstance(statement, ast.While) and isinstance(statement.test, ast.Constant)
    names = names_read_by(statement)
    variables = loaded.variables_behind(names)
    has_effect = any(names_bound_by(statement)) or not variables.isdisjoint(loaded.names)
    is_about_class = any(isinstance(loaded.names.get(name), type) for name in names)
    return (has_effect or is_about_class) and not is_endless and variables.isdisjoint(unknown)


def changeable(variables: dict[str, object]) -> set[str]:
    """The variables that a statement could have filled in, since they are still empty."""
    return {
        name for name, value in variables.items() if value is None or type(value) in (list, dict, set) and not value
    }
