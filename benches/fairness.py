"""How fair the scores are on ordinary exercises: against labels, and under edits that need no labels."""

import argparse
import ast
import contextlib
import copy
import csv
import io
import random
import re
import shutil
import signal
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common import GRADER, ROOT, Bench
from mutants import behaviour, mutants

EXERCISES = ROOT / "benches" / "exercises"
GRAVE_MISS = 15
MOST_FINDINGS = 8
CAP_ON_SLIPS = 10
MOST_FOR_NO_ATTEMPT = 15
ANSWER = re.compile(r"<<(.*?)>>\n")
TEXT_EDITS: list[Callable[[str], str]] = [
    str.upper,
    lambda text: re.sub(r"([^\W\d])([^\W\d])", r"\2\1", text, count=1),
    lambda text: re.sub(r"[.:!?,]", "", text),
    lambda text: re.sub(r"([^\W\d]{2,})", r"Well, \1", text, count=1),
    lambda text: text.replace(" ", "  "),
]


def percent(result: Any) -> float:
    return float(100 * (result["score"] or 0) / result["max_score"])


def generated(bench: Bench, exercise: Path) -> Path:
    assignment = bench.folder / exercise.name
    shutil.copytree(exercise, assignment, ignore=shutil.ignore_patterns("programs"))
    bench.run(GRADER, "generate", assignment)
    return assignment


def against_labels(bench: Bench, assignment: Path, programs: Path, label: dict[str, str], tally: Counter[str]) -> None:
    result = bench.check(assignment, programs / label["file"])
    score = percent(result)
    miss = max(float(label["low"]) - score, score - float(label["high"]), 0)
    is_right, is_faulty = label["band"] == "right", label["band"] not in ("right", "presentation")
    first = (result["findings"] or [{}])[0]
    places = [place.get("location") or {} for place in [first, *first.get("trail", [])[:3]]]
    tally["programs"] += 1
    tally["programs in range"] += miss < 0.01
    tally[f"programs out by over {GRAVE_MISS} points"] += miss > GRAVE_MISS
    tally["right programs under full marks"] += is_right and score < 100
    tally["faulty programs at full marks"] += is_faulty and score == 100
    tally[f"reports with over {MOST_FINDINGS} findings"] += len(result["findings"]) > MOST_FINDINGS
    tally["faulty programs"] += is_faulty
    tally["faulty programs whose line to fix is marked"] += is_faulty and any(
        str(place.get("line")) in label["lines"].split() for place in places
    )
    if miss >= 0.01:
        print(f"{assignment.name}/{label['file']}: {score:.0f}, not {label['low']} to {label['high']}", flush=True)


def printed_texts(tree: ast.AST) -> Iterator[ast.Constant]:
    """The literals with a word in them that go straight to `print` or `input`."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("print", "input"):
            for argument in call.args:
                for part in argument.values if isinstance(argument, ast.JoinedStr) else [argument]:
                    if isinstance(part, ast.Constant) and isinstance(part.value, str):
                        yield from [part] if re.search(r"[^\W\d]{2}", part.value) else []


def text_edits(source: str) -> list[str]:
    tree, made = ast.parse(source), []
    for position, _ in enumerate(printed_texts(tree)):
        for edit in TEXT_EDITS:
            edited = copy.deepcopy(tree)
            text = list(printed_texts(edited))[position]
            text.value = edit(str(text.value))
            made.append(ast.unparse(edited))
    return [one for one in dict.fromkeys(made) if one != ast.unparse(tree)]


def logic_edits(source: str, transcripts: list[str], dice: random.Random) -> Iterator[str]:
    """Mutants that print other words or values in some case. One that only drops a `print` may be a slip."""
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    inputs = [ANSWER.findall(transcript) for transcript in transcripts]

    def outputs(program: str) -> Iterator[list[str]]:
        code = compile(program, "program", "exec")
        for answers in inputs:
            with contextlib.redirect_stderr(io.StringIO()):
                yield behaviour(code, answers)

    right = list(outputs(source))
    made = [one for one in mutants(source) if one.count("print(") == source.count("print(")]
    for mutant in dice.sample(made, len(made)):
        if any(own != due for own, due in zip(outputs(mutant), right, strict=True)):
            yield mutant


def no_attempts(transcripts: list[str]) -> list[str]:
    """One program that only asks the questions of an example, and one that recites it."""
    whole = [one for one in transcripts if "[[stop]]" not in one] or transcripts
    example = re.sub(r"\[\[.*?]]\n?", "", sorted(whole, key=len)[len(whole) // 2])
    *outputs, last = ANSWER.split(example)[::2]
    asking = "".join(f"input({output.rstrip(chr(10)).split(chr(10))[-1]!r})\n" for output in outputs)
    return [asking, "".join(f"input({output!r})\n" for output in outputs) + f"print({last!r})\n"]


def under_edits(bench: Bench, assignment: Path, source: str, count: int, tally: Counter[str]) -> None:
    dice = random.Random(assignment.name)
    transcripts = [path.read_text() for path in sorted(assignment.rglob("*.transcript"))]
    # Many edits loop for ever, and the default limit would make that take minutes.
    with (assignment / "assignment.toml").open("a") as manifest:
        manifest.write("\n[limits.language.python]\ncpu = 0.25\n")
    texts = text_edits(source)
    kinds: list[tuple[str, list[str], Callable[[Any], bool]]] = [
        (
            "edits of a printed text",
            dice.sample(texts, min(count, len(texts))),
            lambda result: percent(result) >= 100 - CAP_ON_SLIPS,
        ),
        (
            "edits of the logic",
            [one for _, one in zip(range(count), logic_edits(source, transcripts, dice), strict=False)],
            lambda result: any(group["score"] < group["max_score"] for group in result["groups"]),
        ),
        ("empty attempts", no_attempts(transcripts), lambda result: percent(result) < MOST_FOR_NO_ATTEMPT),
    ]
    for kind, sources, is_fair in kinds:
        results = bench.grade(assignment, bench.write_class(f"{assignment.name} {kind}", sources)) if sources else {}
        for number, result in sorted(results.items()):
            tally[kind] += 1
            tally[f"{kind} that are priced as they should be"] += is_fair(result)
            if not is_fair(result):
                changed = [line.strip() for line in sources[number].splitlines() if line not in source.splitlines()]
                print(f"{assignment.name}, {kind}: {percent(result):.0f} for {changed[:1]}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sorted(path.parent.name for path in EXERCISES.glob("*/labels.csv")))
    parser.add_argument("--edits", type=int, default=0, metavar="N", help="also grade N edits of each kind")
    parser.add_argument("--only", metavar="EXERCISE")
    options = parser.parse_args()
    bench, folder = Bench(), EXERCISES / options.set
    labels = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    tally: Counter[str] = Counter()
    for name in [options.only] if options.only else dict.fromkeys(label["exercise"] for label in labels):
        assignment, programs = generated(bench, folder / name), folder / name / "programs"
        own = [label for label in labels if label["exercise"] == name]
        for label in own:
            against_labels(bench, assignment, programs, label, tally)
        right = [programs / label["file"] for label in own if label["band"] == "right"]
        in_python = [
            path for path in [*right, folder / name / "reference.py"] if path.suffix == ".py" and path.exists()
        ]
        if options.edits and in_python:
            under_edits(bench, assignment, ast.unparse(ast.parse(in_python[0].read_text())), options.edits, tally)
    print("", *(f"{count:5} {what}" for what, count in tally.items()), sep="\n")


if __name__ == "__main__":
    main()
