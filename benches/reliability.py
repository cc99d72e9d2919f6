"""Whether results hold from run to run: reliability.py load|minesweeper [RUNS [PART OF A NAME]].

load: every right tikkupeli, on every path, beside twice as many busy loops as there are cores.
  A program that is named gets the whole suite; all of them together get an eighth of it.
minesweeper: the right programs 2 * RUNS times each, and the faulty ones RUNS times.
"""

import subprocess
import sys
from pathlib import Path

from common import CORES, Bench, Word, sample, smaller_suite

PATHS = {"kernel": [], "portable": ["--portable"], "portable launcher": ["--portable", "--no-sandbox"]}


def named(folder: Path, part: str) -> list[Path]:
    return sorted(path for path in folder.rglob("*.*") if part in path.name)


def full_marks(bench: Bench, assignment: Word, program: Path, runs: int, options: list[str]) -> int:
    """A class of copies is many runs, since nothing is shared between students."""
    folder = bench.write_class(f"{program.stem}-{program.suffix[1:]}-{len(options)}", [], "")
    for run in range(runs):
        (folder / str(run)).mkdir()
        (folder / str(run) / program.name).write_bytes(program.read_bytes())
    results = bench.grade(assignment, folder, *options).values()
    assert [result["status"] for result in results] == ["graded"] * runs
    return sum(result["score"] == result["max_score"] for result in results)


def load(bench: Bench, runs: int, only: str) -> bool:
    busy = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(2 * CORES)]
    counts = []
    suite: Word = "tikkupeli" if only else smaller_suite(bench)
    try:
        for program in named(sample("accepted"), only):
            for path, options in PATHS.items():
                counts.append(full_marks(bench, suite, program, runs, options))
                print(f"{program.name}, {path}: 300 in {counts[-1]} of {runs}", flush=True)
    finally:
        for loop in busy:
            loop.kill()
    return set(counts) == {runs}


def minesweeper(bench: Bench, runs: int, only: str) -> bool:
    held = True
    for program in named(sample("", "minesweeper"), only):
        right = program.parent.name == "accepted"
        count = 2 * runs if right else runs
        # Their games mostly wait for the clock, so many can run at once.
        waits = program.stem in ("same_board", "seeded_by_the_clock")
        passed = full_marks(bench, "minesweeper", program, count, ["--jobs", str(CORES * (12 if waits else 1))])
        print(
            f"{program.name}:",
            f"passed {passed} of {count}" if right else f"caught {count - passed} of {count}",
            flush=True,
        )
        held &= passed == count if right else passed * 100 <= count
    return held


def main() -> None:
    if sys.argv[1:2] not in (["load"], ["minesweeper"]):
        raise SystemExit(__doc__)
    part, runs = (load, 20) if sys.argv[1] == "load" else (minesweeper, 100)
    sys.exit(not part(Bench(), int(sys.argv[2]) if sys.argv[2:] else runs, "".join(sys.argv[3:])))


main()
