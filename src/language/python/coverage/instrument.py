"""instrument.py LOG EXEMPTION FILE...: makes each file note in LOG what it runs, and prints the spots as JSON."""

from __future__ import annotations

import ast
import json
import marshal
import sys
import tokenize
from typing import Any

# A spot is written at once: a run that waits for input may be killed.
WRAPPER = """\
def _grader_reach(spot, seen=set(), os=__import__("os"), log=[]):
    if spot not in seen:
        seen.add(spot)
        if not log:
            log.append(os.open({log!a}, os.O_WRONLY | os.O_APPEND | os.O_CREAT))
        os.write(log[0], b"%d\\n" % spot)
def _grader_branch(spot, condition):
    holds = True if condition else False
    _grader_reach(spot if holds else spot + 1)
    return holds
exec(__import__("marshal").loads({code!r}))
"""


def call(function: str, spot: int, *more: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [ast.Constant(spot), *more], [])


def does_nothing(statement: ast.stmt) -> bool:
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
    return is_docstring or is_future or isinstance(statement, (ast.Global, ast.Nonlocal))


def is_settled(test: ast.expr) -> bool:
    """Whether no input can make the condition go the other way."""
    names = [node.id for node in ast.walk(test) if isinstance(node, ast.Name)]
    return isinstance(test, ast.Constant) or names == ["__name__"]


class Probes:
    def __init__(self, file: str, exempt: set[int], spots: list[dict[str, Any]]) -> None:
        self.file = file
        self.exempt = exempt
        self.spots = spots

    def spot(self, line: int, kind: str) -> int:
        self.spots.append({"file": self.file, "line": line, "kind": kind})
        return len(self.spots) - 1

    def condition(self, test: ast.expr) -> ast.expr:
        if is_settled(test):
            return test
        first = self.spot(test.lineno, "when-true")
        self.spot(test.lineno, "when-false")
        return ast.copy_location(call("_grader_branch", first, test), test)

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for statement in statements:
            if not does_nothing(statement) and statement.lineno not in self.exempt:
                probe = ast.Expr(call("_grader_reach", self.spot(statement.lineno, "statement")))
                probed.append(ast.copy_location(probe, statement))
            probed.append(statement)
        return probed

    def add_to(self, node: ast.AST) -> None:
        if getattr(node, "lineno", None) in self.exempt:
            return
        for child in ast.iter_child_nodes(node):
            self.add_to(child)
        if isinstance(node, (ast.If, ast.While)):
            if not any(block and block[0].lineno in self.exempt for block in (node.body, node.orelse)):
                node.test = self.condition(node.test)
        elif isinstance(node, ast.IfExp):
            node.test = self.condition(node.test)
        elif isinstance(node, ast.comprehension):
            node.ifs = [self.condition(test) for test in node.ifs]
        for field in ("body", "orelse", "finalbody"):
            statements = getattr(node, field, None)
            if isinstance(statements, list):
                setattr(node, field, self.block(statements))


def main() -> None:
    log, exemption, *files = sys.argv[1:]
    spots: list[dict[str, Any]] = []
    for file in files:
        with tokenize.open(file) as original:
            source = original.read()
        exempt = {number for number, line in enumerate(source.split("\n"), 1) if exemption in line.partition("#")[2]}
        tree = ast.parse(source, file)
        Probes(file, exempt, spots).add_to(tree)
        code = compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
        with open(file, "w", encoding="ascii") as copy:
            copy.write(WRAPPER.format(log=log, code=marshal.dumps(code)))
    json.dump(spots, sys.stdout)


main()
