"""How many mechanically made faults the tikkupeli suite finds, and how well its reports point at them."""

import argparse
import ast
import builtins
import contextlib
import copy
import io
import itertools
import math
import random
import signal
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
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
SCREEN_COLUMNS = 80
SHOWN_LINES = 3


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


def changed_line(mutant: str, original: str) -> int:
    """Both are as `ast.unparse` writes them, so the first line that differs is the changed one."""
    pairs = itertools.zip_longest(mutant.splitlines(), original.splitlines())
    return next(number for number, (new, old) in enumerate(pairs, 1) if new != old)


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


def share(passing: list[bool]) -> str:
    return f"{sum(passing)} of {len(passing)} ({sum(passing) / max(len(passing), 1):.0%})"


def print_feedback(bench: Bench, pairs: list[tuple[str, str]], caught: dict[int, Any], verbose: bool) -> None:
    """How well the reports of the caught mutants serve a beginner."""
    shown: dict[bool, list[bool]] = {False: [], True: []}
    for number, result in caught.items():
        line = changed_line(*pairs[number])
        source = pairs[number][0].splitlines()[line - 1].strip()
        lines = [note["location"]["line"] for note in result["findings"][0].get("trail", [])[:SHOWN_LINES]]
        shown[source == "pass"].append(line in lines)
        if verbose and line not in lines:
            print(f"  mutant {number}, line {line} `{source}`: shown {lines}. {result['findings'][0]['message']}")
    print(f"The changed line is among the {SHOWN_LINES} of the first finding: {share(shown[False] + shown[True])}.")
    # A `pass` that ran is a clue by itself, which a statement that a student forgot is not.
    print(f"  Changed expressions: {share(shown[False])}. Statements replaced by `pass`: {share(shown[True])}.")
    findings = [len(result["findings"]) for result in caught.values()]
    print(f"Exactly one finding: {share([count == 1 for count in findings])}. The most is {max(findings)}.")
    heights = []
    for number in caught:
        report = (bench.folder / "results" / "feedback" / f"{number}.txt").read_text()
        heights.append(sum(math.ceil(len(line) / SCREEN_COLUMNS) or 1 for line in report.splitlines()))
    fitting = share([height <= SCREEN_LINES for height in heights])
    median = statistics.median(heights)
    print(f"The report fits {SCREEN_LINES} lines of {SCREEN_COLUMNS} columns: {fitting}. The median is {median:g}.")


def caught_by_examples(bench: Bench, folder: Path) -> int:
    examples = bench.folder / "examples"
    examples.mkdir()
    for path in (FIXTURES / "tikkupeli" / "examples").iterdir():
        (examples / path.name).write_bytes(path.read_bytes())
    (examples / "assignment.toml").write_text("compare = 'words'\nlimits.cpu = 1")
    return sum(result["score"] < result["max_score"] for result in bench.grade(examples, folder).values())


def count_missed(survivors: list[tuple[str, str]]) -> int:
    missed = 0
    for mutant, original in survivors:
        game = breaks_the_rules(mutant, original)
        missed += game is not None
        line = changed_line(mutant, original)
        before, after = (source.splitlines()[line - 1].strip() for source in (original, mutant))
        print(f"  survivor: `{before}` -> `{after}`:", f"MISSED, {game}" if game else "no game differs")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cold", action="store_true", help="every mutant and sample must get the same verdicts cold")
    parser.add_argument("--samples", action="store_true", help="only the samples must, and no mutant is made")
    parser.add_argument("--some", type=int, metavar="N", help="a seeded choice of N mutants, for the reports alone")
    parser.add_argument("--verbose", action="store_true", help="list the mutants whose line is not shown")
    options = parser.parse_args()
    bench = Bench()
    if options.cold or options.samples:
        same_cold(bench, "samples", [path.read_text() for path in sorted(sample("").glob("*/*.py"))])
    if options.samples:
        return
    originals = [ast.unparse(ast.parse(sample(name).read_text())) for name in ORIGINALS]
    pairs = [(mutant, original) for original in originals for mutant in mutants(original)]
    if options.some:
        pairs = random.Random(1).sample(pairs, min(options.some, len(pairs)))
    folder = bench.write_class("class", [mutant for mutant, _ in pairs])
    results = bench.grade("tikkupeli", folder)
    caught = {number: result for number, result in sorted(results.items()) if result["score"] < result["max_score"]}
    print(f"{len(pairs)} mutants. The suite catches {len(caught)}.")
    print_feedback(bench, pairs, caught, options.verbose)
    if options.some:
        return
    print(f"The three examples alone catch {caught_by_examples(bench, folder)}.")
    missed = count_missed([pairs[number] for number in sorted(results.keys() - caught.keys())])
    if options.cold:
        same_cold(bench, "mutants", [mutant for mutant, _ in pairs])
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
