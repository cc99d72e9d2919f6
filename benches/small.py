"""A class on an exercise of eight cases, against a shell loop: small.py [python | imports | forks | java | c]...

Both sides compile every submission. Each figure is the median of three rounds, in which the two sides take turns.
"""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from common import GRADER, Bench, on_all_cores

PROGRAMS = Path(__file__).parent / "small"
INPUTS = ["70 -1", "-1", "50 49 -1", "100 0 -5", "101 80 -1", "10 20 30 -1", "90 50 64 12 -1", "200 33 -1"]
ROUNDS = 3
SEEDED = "import datetime\nimport random\nrandom.seed(7)\nLUCKY = random.randint(1, 6), datetime.date.today()\n"
# A resident does not know this function, and so declines the program.
DECLINED = SEEDED.replace("randint", "gauss")


@dataclass
class Kind:
    """The class of one language. `commands` gives the loop's build and start for a student's folder."""

    title: str
    file: str
    students: int
    goal: float
    own_line: str
    commands: Callable[[Bench, Path], tuple[str, str]]
    first_lines: str = ""


def python(bench: Bench, folder: Path) -> tuple[str, str]:
    return "true", f"{bench.python} {folder}/marks.py"


def java(_: Bench, folder: Path) -> tuple[str, str]:
    return f"javac -d built/{folder.name} {folder}/Marks.java", f"java -cp built/{folder.name} Marks"


def c(_: Bench, folder: Path) -> tuple[str, str]:
    return f"gcc -O2 -o built/{folder.name} {folder}/marks.c -lm", f"built/{folder.name}"


KINDS = {
    "python": Kind("Python", "marks.py", 200, 8, "STUDENT = {}", python),
    "imports": Kind("Python with random and datetime", "marks.py", 100, 6, "STUDENT = {}", python, SEEDED),
    "forks": Kind("Python that must fork", "marks.py", 100, 0, "STUDENT = {}", python, DECLINED),
    "java": Kind("Java", "Marks.java", 32, 8, "class Student{} {{}}", java),
    "c": Kind("C", "marks.c", 100, 1, "int student = {};", c),
}


def write_suite(bench: Bench) -> Path:
    suite = bench.folder / "marks"
    suite.mkdir()
    for number, words in enumerate(INPUTS):
        typed = words.replace(" ", "\n") + "\n"
        done = subprocess.run([bench.python, PROGRAMS / "marks.py"], input=typed, capture_output=True, text=True)
        (suite / f"{number}.in").write_text(typed)
        (suite / f"{number}.out").write_text(done.stdout)
    return suite


def write_class(bench: Bench, kind: Kind, faulty: range) -> Path:
    folder = bench.folder / "class"
    shutil.rmtree(folder, ignore_errors=True)
    right = (PROGRAMS / kind.file).read_text()
    for number in range(kind.students):
        source = right.replace(">= 50", "> 50") if number in faulty else right
        (folder / f"s{number}").mkdir(parents=True)
        (folder / f"s{number}" / kind.file).write_text(f"{kind.first_lines}{source}{kind.own_line.format(number)}\n")
    return folder


def by_loop(bench: Bench, kind: Kind, suite: Path, folder: Path) -> float:
    shutil.rmtree(bench.folder / "built", ignore_errors=True)
    (bench.folder / "built").mkdir()
    lines = []
    for student in sorted(folder.iterdir()):
        build, start = kind.commands(bench, student)
        cases = [f"{start} <{case} | diff - {case.with_suffix('.out')} >/dev/null" for case in suite.glob("*.in")]
        lines.append("; ".join([build, *cases]))
    return on_all_cores(bench, lines)


def by_grader(bench: Bench, kind: Kind, suite: Path, folder: Path, faulty: range) -> float:
    for name in ("results", "cache"):
        shutil.rmtree(bench.folder / name, ignore_errors=True)
    seconds = bench.run(GRADER, "grade", suite, folder, "--out", "results").seconds
    students = json.loads((bench.folder / "results" / "results.json").read_text())["students"]
    full = sum(student["score"] == student["max_score"] for student in students)
    assert (len(students), full) == (kind.students, kind.students - len(faulty))
    return seconds


def measure(bench: Bench, kind: Kind, suite: Path) -> bool:
    """Prints the figures of one language, and returns whether the class of right programs meets the goal."""
    ratios = []
    for what, faulty in (("all right", range(0)), ("a quarter faulty", range(0, kind.students, 4))):
        folder = write_class(bench, kind, faulty)
        rounds = [
            (by_loop(bench, kind, suite, folder), by_grader(bench, kind, suite, folder, faulty)) for _ in range(ROUNDS)
        ]
        ratios.append(statistics.median(loop / grader for loop, grader in rounds))
        loop, grader = (1000 * statistics.median(side) / kind.students for side in zip(*rounds, strict=True))
        print(f"{kind.title}, {what}: {ratios[-1]:.1f} times the loop ({loop:.1f} ms a student, against {grader:.1f})")
        sys.stdout.flush()
    return ratios[0] >= kind.goal


def main() -> None:
    names = sys.argv[1:] or list(KINDS)
    if not set(names) <= set(KINDS):
        raise SystemExit(__doc__)
    bench = Bench()
    suite = write_suite(bench)
    sys.exit(not all([measure(bench, KINDS[name], suite) for name in names]))


main()
