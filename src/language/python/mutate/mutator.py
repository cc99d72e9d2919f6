"""mutator.py EXEMPTION FILE...: prints as JSON each file with one small change, for every such change."""

from __future__ import annotations

import ast
import json
import re
import sys
import tokenize
import warnings
from typing import Any, Iterator, Tuple

# The bytes from one offset to another, and what replaces them.
Edit = Tuple[int, int, str]

MOST = 400
OPERATORS: dict[type[ast.AST], tuple[str, list[str]]] = {
    ast.Lt: ("<", ["<=", ">", "!="]),
    ast.LtE: ("<=", ["<", ">=", "=="]),
    ast.Gt: (">", [">=", "<", "!="]),
    ast.GtE: (">=", [">", "<=", "=="]),
    ast.Eq: ("==", ["!=", "<=", ">="]),
    ast.NotEq: ("!=", ["==", "<", ">"]),
    ast.In: ("in", ["not in"]),
    ast.NotIn: ("not in", ["in"]),
    ast.Add: ("+", ["-", "*"]),
    ast.Sub: ("-", ["+"]),
    ast.Mult: ("*", ["+"]),
    ast.Div: ("/", ["//", "*"]),
    ast.FloorDiv: ("//", ["/", "%"]),
    ast.Mod: ("%", ["//"]),
    ast.Pow: ("**", ["*"]),
    ast.And: ("and", ["or"]),
    ast.Or: ("or", ["and"]),
}
FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any", "abs": "", "sorted": "list", "float": "int"}
FORGOTTEN_METHODS = {"lower", "upper", "casefold", "title", "capitalize", "copy"}
REMOVABLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Return, ast.Raise, ast.Delete)


class Source:
    """A file's text as UTF-8, in which the parser counts columns."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.line_starts = [0, *(match.end() for match in re.finditer(b"\n", self.data))]

    def start(self, node: Any) -> int:
        return int(self.line_starts[node.lineno - 1] + node.col_offset)

    def end(self, node: Any) -> int:
        return int(self.line_starts[node.end_lineno - 1] + node.end_col_offset)

    def text(self, node: ast.AST) -> str:
        return self.data[self.start(node) : self.end(node)].decode(errors="replace")

    def replace(self, node: ast.AST, text: str) -> Edit:
        return self.start(node), self.end(node), text

    def swaps(self, left: ast.AST, operator: ast.AST, right: ast.AST) -> Iterator[Edit]:
        symbol, others = OPERATORS.get(type(operator), ("", []))
        at = self.data.find(symbol.encode(), self.end(left), self.start(right))
        if at >= 0:
            yield from ((at, at + len(symbol), other) for other in others)


def other_values(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    if isinstance(value, float):
        step = 10 ** -len(repr(value).partition(".")[2])
        return [round(value - step, 9), round(value + step, 9)]
    if isinstance(value, str) and value.isalnum():
        return [value[:-1], value[1:]]
    return []


def edits(source: Source, node: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.Compare):
        operands = [node.left, *node.comparators]
        for at, operator in enumerate(node.ops):
            yield from source.swaps(operands[at], operator, operands[at + 1])
    elif isinstance(node, ast.BinOp):
        yield from source.swaps(node.left, node.op, node.right)
    elif isinstance(node, ast.AugAssign):
        yield from source.swaps(node.target, node.op, node.value)
        yield source.replace(node, f"{source.text(node.target)} = {source.text(node.value)}")
    elif isinstance(node, ast.BoolOp):
        for at in range(len(node.values) - 1):
            yield from source.swaps(node.values[at], node.op, node.values[at + 1])
        yield from (source.replace(value, str(isinstance(node.op, ast.And))) for value in node.values)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.Not, ast.USub)):
        yield source.replace(node, f"({source.text(node.operand)})")
    elif isinstance(node, ast.Constant) and source.text(node).strip("\"'") == str(node.value):
        yield from (source.replace(node, repr(value)) for value in other_values(node.value))
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in FUNCTIONS:
        yield source.replace(node.func, FUNCTIONS[node.func.id])
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in FORGOTTEN_METHODS:
        yield source.replace(node, source.text(node.func.value))
    elif isinstance(node, ast.While) and not isinstance(node.test, ast.Constant):
        yield source.start(node), source.start(node) + len("while"), "if"
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if isinstance(node, REMOVABLE) and not is_docstring:
        yield source.replace(node, "pass")


def nodes(node: ast.AST, exempt: set[int]) -> Iterator[ast.AST]:
    """Every node but the exempt ones, and the test for being the main module."""
    is_guard = isinstance(node, ast.Compare) and getattr(node.left, "id", "") == "__name__"
    if getattr(node, "lineno", None) not in exempt and not is_guard:
        yield node
        for child in ast.iter_child_nodes(node):
            yield from nodes(child, exempt)


def mutants(file: str, exemption: str) -> Iterator[dict[str, Any]]:
    with tokenize.open(file) as original:
        # The result is written as UTF-8, whatever the file has declared.
        text = re.sub(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", original.read())
    source = Source(text)
    tree = ast.parse(text)
    exempt = {number for number, line in enumerate(text.split("\n"), 1) if exemption in line.partition("#")[2]}
    seen = {ast.dump(tree)}
    for start, end, new in sorted(edit for node in nodes(tree, exempt) for edit in edits(source, node)):
        changed = (source.data[:start] + new.encode() + source.data[end:]).decode(errors="replace")
        try:
            compile(changed, file, "exec", dont_inherit=True)
        except SyntaxError:
            continue
        meaning = ast.dump(ast.parse(changed))
        if meaning not in seen:
            seen.add(meaning)
            line = source.data.count(b"\n", 0, start)
            yield {"file": file, "line": line + 1, "changed": changed.split("\n")[line].strip(), "source": changed}


def main() -> None:
    warnings.simplefilter("ignore")
    made = [mutant for file in sys.argv[2:] for mutant in mutants(file, sys.argv[1])]
    kept = min(len(made), MOST)
    json.dump([made[number * len(made) // kept] for number in range(kept)], sys.stdout)


main()
