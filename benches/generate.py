"""How good the generated suites are, and how long they take: generate.py [EXERCISE... | time].

`time` only generates the suite of each exercise under exercises/, and says how long that takes.

Each exercise under generate/ is model-written: a reference, and two right programs that are built differently. The
faults are mutants of those two, which `generate` never sees. Whether one that passes the suite changes behaviour is
found by playing it on random legal inputs, with no help from the grader.
"""

import ast
import contextlib
import io
import random
import resource
import shutil
import signal
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import GRADER, Bench
from mutants import mutants

EXERCISES = Path(__file__).parent / "generate"
GAMES = 3000
LEAST_CAUGHT = 0.98
MOST_SECONDS = 5


def numbers(chance: random.Random) -> list[str]:
    most = chance.choice([2, 99])
    return [" ".join(str(chance.randint(-most, most)) for _ in range(4))]


def decimals(chance: random.Random) -> list[str]:
    weight = chance.choice([chance.randint(1, 3500), chance.choice([200, 1250, 3000]) + chance.randint(-2, 2)])
    distance = chance.choice([chance.randint(0, 9000), 5000 + chance.randint(-12, 12)])
    return [f"{weight / 100:.2f}", f"{distance / 10:.1f}"]


def text(chance: random.Random) -> list[str]:
    letters = chance.choice(["ab", "aAbB1!", "abcdefghijklmnopqrstuvwxyzäöAEIOUYÄÖ,."])
    return [" ".join("".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(chance.randint(0, 4)))]


def sentinel(chance: random.Random) -> list[str]:
    most = chance.choice([2, 60])
    return [*(str(chance.randint(-min(5, most), most)) for _ in range(chance.randint(0, 7))), "999"]


def board(chance: random.Random) -> list[str]:
    return [str(chance.randint(1, 9) if chance.random() < 0.9 else chance.randint(-2, 12)) for _ in range(60)]


def menu(chance: random.Random) -> list[str]:
    inputs = []
    for command in chance.choices(
        ["add", "take", "list", "", "zap", "ADD"], [8, 6, 3, 1, 1, 1], k=chance.randint(0, 14)
    ):
        inputs.append(command)
        if command in ("add", "take"):
            inputs.append(f"{chance.choice(['nut', 'bolt', 'nail'])} {chance.randint(1, 12)}")
    return [*inputs, "quit"]


LEGAL_INPUTS: dict[str, Callable[[random.Random], list[str]]] = {
    inputs.__name__: inputs for inputs in (numbers, decimals, text, sentinel, board, menu)
}


def play(code: Any, inputs: list[str]) -> list[str]:
    output = io.StringIO()
    sys.stdin = io.StringIO("".join(line + "\n" for line in inputs))
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    try:
        with contextlib.redirect_stdout(output), contextlib.suppress(SystemExit):
            exec(code, {"__name__": "__main__"})
    except (Exception, KeyboardInterrupt) as error:
        output.write(f" {type(error).__name__}")
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return output.getvalue().split()


def is_alike(word: str, right: str, tolerance: float) -> bool:
    """As the manifest defines it: a number may be off by the tolerance."""
    with contextlib.suppress(ValueError):
        if tolerance:
            return abs(float(word) - float(right)) <= tolerance * (1 + 1e-9)
    return word == right


def witness(name: str, mutant: str, original: str, tolerance: float) -> list[str] | None:
    """Legal inputs on which the two differ."""
    chance = random.Random(1)
    codes = [compile(source, name, "exec") for source in (mutant, original)]
    for _ in range(GAMES):
        inputs = LEGAL_INPUTS[name](chance)
        words, right = (play(code, inputs) for code in codes)
        if len(words) != len(right) or not all(is_alike(*pair, tolerance) for pair in zip(words, right, strict=True)):
            return inputs
    return None


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(bench: Bench, name: str) -> bool:
    """Prints one exercise's figures, and returns whether they meet the goals."""
    folder = bench.folder / name
    shutil.copytree(EXERCISES / name, folder)
    manifest = (folder / "assignment.toml").read_text()
    cpu_before = cpu_seconds()
    made = bench.run(GRADER, "generate", folder)
    cpu = cpu_seconds() - cpu_before
    cases = len(list(folder.glob("*/*.transcript")))
    lines = len(manifest.splitlines())
    print(f"{name}: {lines} lines of manifest give {cases} cases in {made.seconds:.1f} s ({cpu:.1f} s of CPU time).")
    # Many mutants loop for ever.
    (folder / "assignment.toml").write_text(f"limits.cpu = 0.2\n{manifest}")
    originals = [ast.unparse(ast.parse(path.read_text())) for path in sorted(folder.glob("submissions/accepted/*.py"))]
    pairs = [(mutant, original) for original in originals for mutant in mutants(original)]
    results = bench.grade(folder, bench.write_class(f"{name}-class", [mutant for mutant, _ in pairs] + originals))
    is_full = [results[number]["score"] == results[number]["max_score"] for number in range(len(results))]
    missed = 0
    for (mutant, original), passes in zip(pairs, is_full, strict=False):
        inputs = witness(name, mutant, original, tomllib.loads(manifest).get("tolerance", 0)) if passes else None
        if inputs is not None:
            missed += 1
            print(f"  MISSED {sorted(set(mutant.splitlines()) - set(original.splitlines()))} on {inputs}")
    caught = is_full[: len(pairs)].count(False)
    right = is_full[len(pairs) :]
    share = caught / (caught + missed)
    print(f"  {caught} of the {caught + missed} mutants that change behaviour are caught: {share:.1%}.")
    print(f"  {sum(right)} of {len(right)} right programs get full marks.", flush=True)
    return share >= LEAST_CAUGHT and all(right) and made.seconds < MOST_SECONDS


def time_one(bench: Bench, source: Path) -> bool:
    """Prints how long one of the labelled exercises takes, and returns whether that meets the goal."""
    folder = bench.folder / source.name
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("programs"))
    cpu_before = cpu_seconds()
    seconds = bench.run(GRADER, "generate", folder).seconds
    cases = len(list(folder.glob("*/*.transcript")))
    print(f"{source.name}: {cases} cases in {seconds:.1f} s ({cpu_seconds() - cpu_before:.1f} s of CPU time).")
    return seconds < MOST_SECONDS


def main() -> None:
    if sys.argv[1:] == ["time"]:
        bench = Bench()
        manifests = sorted(EXERCISES.parent.glob("exercises/*/*/assignment.toml"))
        sys.exit(not all([time_one(bench, manifest.parent) for manifest in manifests]))
    names = sys.argv[1:] or list(LEGAL_INPUTS)
    if not set(names) <= set(LEGAL_INPUTS):
        raise SystemExit(f"Choose from: {', '.join(LEGAL_INPUTS)}")
    bench = Bench()
    met = [measure(bench, name) for name in names]
    sys.exit(not all(met))


main()
