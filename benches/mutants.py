"""How many mechanically made faults the tikkupeli suite finds: mutants.py [--cold | --samples].

With --cold, every mutant and every Python sample is also graded cold, and must get the same verdicts.
With --samples, only the samples are.
"""

import ast
import builtins
import contextlib
import copy
import io
import random
import signal
import statistics
import sys
from collections.abc import Iterator
from typing import Any

from common import FIXTURES, Bench, sample

ORIGINALS = ["accepted/loop.py", "accepted/classes.py"]
SWAPS: list[list[type[ast.AST]]] = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.Add, ast.Sub, ast.Mod, ast.Mult, ast.FloorDiv],
    [ast.And, ast.Or],
    [ast.In, ast.NotIn],
]
SCREEN_LINES = 40


def replacements(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """The fields of a node that can be changed, each with a new value."""

    def others(operator: ast.AST) -> list[ast.AST]:
        return [kind() for family in SWAPS if type(operator) in family for kind in family if kind is not type(operator)]

    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            yield from (("ops", [*node.ops[:at], other, *node.ops[at + 1 :]]) for other in others(operator))
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (("op", other) for other in others(node.op))
    if isinstance(node, ast.BoolOp):
        yield from (("values", [*node.values[:at], *node.values[at + 1 :]]) for at in range(len(node.values)))
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield from (("value", node.value + step) for step in (-1, 1))
    for field in ("body", "orelse"):
        block = getattr(node, field, None)
        for at, statement in enumerate(block if isinstance(block, list) else []):
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import):
                yield field, [*getattr(node, field)[:at], ast.Pass(), *getattr(node, field)[at + 1 :]]


def mutants(source: str) -> list[str]:
    tree, made = ast.parse(source), []
    for position, node in enumerate(ast.walk(tree)):
        for field, value in replacements(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[position], field, value)
            made.append(ast.unparse(mutant) + "\n")
    return list(dict.fromkeys(made))


def behaviour(code: Any, inputs: list[str]) -> list[str]:
    """The words that a program prints, with a mark where it reads and at its end."""
    output, left = io.StringIO(), iter(inputs)

    def read(prompt: str = "") -> str:
        output.write(f"{prompt} <read> ")
        return next(left)

    signal.alarm(2)
    try:
        with contextlib.redirect_stdout(output), contextlib.suppress(SystemExit):
            exec(code, {"__name__": "__main__", "__builtins__": {**vars(builtins), "input": read}})
    except (Exception, KeyboardInterrupt) as error:
        output.write(type(error).__name__)
    signal.alarm(0)
    return output.getvalue().split()


def breaks_the_rules(mutant: str, original: str) -> list[str] | None:
    """A game in which the two differ. This search knows nothing of the suite or of the grader."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    dice, codes = random.Random(1), [compile(source, "program", "exec") for source in (mutant, original)]
    for _ in range(20000):
        refused = [dice.choice([dice.randint(-50, 19), dice.randint(41, 500)]) for _ in range(dice.randint(0, 2))]
        moves = [dice.randint(1, 3) if dice.random() < 0.93 else dice.randint(-3, 45) for _ in range(20)]
        starter = dice.choice(["kayttaja", "KAYTTAJA", "tietokone", "", "a", "kayttajat", "z"])
        inputs = [*map(str, refused), str(dice.randint(20, 40)), starter, *map(str, moves)]
        if behaviour(codes[0], inputs) != behaviour(codes[1], inputs):
            return inputs
    return None


def same_cold(bench: Bench, name: str, sources: list[str]) -> None:
    folder = bench.write_class(name, sources)
    warm, cold = bench.grade("tikkupeli", folder), bench.grade("tikkupeli", folder, "--cold")
    different = [sources[number] for number in warm if warm[number]["cases"] != cold[number]["cases"]]
    print(
        f"{name}: {len(warm) - len(different)} of {len(sources)} get the same verdict warm and cold, in every case",
        flush=True,
    )
    if different:
        raise SystemExit(different[0])


def main() -> None:
    bench = Bench()
    if {"--cold", "--samples"} & set(sys.argv):
        same_cold(bench, "samples", [path.read_text() for path in sorted(sample("").glob("*/*.py"))])
    if "--samples" in sys.argv:
        return
    originals = [ast.unparse(ast.parse(sample(name).read_text())) for name in ORIGINALS]
    pairs = [(mutant, original) for original in originals for mutant in mutants(original)]
    folder = bench.write_class("class", [mutant for mutant, _ in pairs])
    examples = bench.folder / "examples"
    examples.mkdir()
    for path in (FIXTURES / "tikkupeli" / "examples").iterdir():
        (examples / path.name).write_bytes(path.read_bytes())
    (examples / "assignment.toml").write_text("compare = 'words'\nlimits.cpu = 1")
    by_examples = sum(result["score"] < 3 for result in bench.grade(examples, folder).values())
    results = bench.grade("tikkupeli", folder)
    caught = [number for number, result in results.items() if result["score"] < 300]
    reports = bench.folder / "results" / "feedback"
    findings = [len(results[number]["findings"]) for number in caught]
    lines = [len((reports / f"{number}.txt").read_text().splitlines()) for number in caught]
    print(f"{len(pairs)} mutants. The suite catches {len(caught)}, the three examples alone {by_examples}.")
    print(f"Findings: median {statistics.median(findings):g}, most {max(findings)}; {findings.count(1)} get one.")
    fitting = sum(count <= SCREEN_LINES for count in lines)
    print(f"Lines of report: median {statistics.median(lines):g}; {fitting} fit in {SCREEN_LINES}.")
    missed = 0
    for mutant, original in (pairs[number] for number in sorted(results.keys() - caught)):
        game = breaks_the_rules(mutant, original)
        missed += game is not None
        before, after = (set(map(str.strip, source.splitlines())) for source in (original, mutant))
        print(
            f"  survivor: {sorted(before - after)} -> {sorted(after - before)}:",
            f"MISSED, {game}" if game else "no game differs",
        )
    if "--cold" in sys.argv:
        same_cold(bench, "mutants", [mutant for mutant, _ in pairs])
    sys.exit(missed > 0)


main()
