"""How a course scales: python3 benches/course.py [STUDENTS [ROUNDS [EXERCISES]]], by default 400 12 5.

Adding the last round is given against adding the first. A decision is given against the same
decision in a copy of its exercise's folder that belongs to no course.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

from common import GRADER, Bench, Word

SIZES = [int(word) for word in sys.argv[1:]]
STUDENTS, ROUNDS, EXERCISES = SIZES + [400, 12, 5][len(SIZES) :]
DECISIONS = 5


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(bench: Bench, *arguments: Word) -> Cost:
    """One command's time, and the most memory that any of its processes held."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    child = subprocess.Popen([GRADER, *arguments], cwd=bench.folder, env=bench.environment, stdout=quiet, stderr=quiet)
    _, status, used = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"grader {arguments} ended with {os.waitstatus_to_exitcode(status)}")
    return Cost(time.perf_counter() - start, used.ru_maxrss / 1024)


def write(bench: Bench, name: str, text: str) -> None:
    path = bench.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def names(week: int) -> list[str]:
    return [f"w{week}e{number}" for number in range(1, EXERCISES + 1)]


def write_course(bench: Bench) -> None:
    settings = "late = { per_day = 10, days = 3 }\ngrades = { pass = 1 }\n"
    for week in range(1, ROUNDS + 1):
        settings += f"[rounds.week{week}]\nexercises = {names(week)}\ndeadline = 2027-01-15T23:59:00+02:00\n"
        for name in names(week):
            write(bench, f"course/{name}/assignment.toml", f"file = '{name}.py'\ngroups.cases.points = 10")
            for number in (1, 21):
                write(bench, f"course/{name}/{number}.in", f"{number}\n")
                write(bench, f"course/{name}/{number}.out", f"{2 * number}\n")
    write(bench, "course/course.toml", settings)
    write(bench, "sheet.csv", "id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(STUDENTS)))
    times = (f"s{n},2027-01-{15 + (n % 10 == 0)}T12:00\n" for n in range(STUDENTS))
    write(bench, "times.csv", "id,time\n" + "".join(times))


def add_round(bench: Bench, week: int) -> Cost:
    """A quarter of the programs are wrong, and every seventh is skipped."""
    shutil.rmtree(bench.folder / "download", ignore_errors=True)
    for student in range(STUDENTS):
        for number, name in enumerate(names(week)):
            factor = 3 if (student + number) % 4 == 0 else 2
            if number == 0 or (student + number) % 7:
                write(
                    bench,
                    f"download/s{student}/{name}.py",
                    f"n{student} = int(input())\nprint({factor} * n{student})\n",
                )
    lists = ["--gradebook", "sheet.csv", "--times", "times.csv"]
    return measure(bench, "grade", "course", "download", "--round", f"week{week}", "--out", "results", *lists)


def decide(bench: Bench, folder: str, *decision: str) -> Cost:
    """The median of some decisions, each of which has its number in the place of `N`."""
    commands = ([word.replace("N", str(number)) for word in decision] for number in range(1, DECISIONS + 1))
    costs = [measure(bench, "review", folder, *command) for command in commands]
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def show(what: str, cost: Cost, baseline: Cost, against: str) -> None:
    ratio = cost.seconds / baseline.seconds
    print(f"{what:28}{cost.seconds:8.2f} s {cost.megabytes:6.0f} MB  {ratio:5.2f} of {against}", flush=True)


def main() -> None:
    bench = Bench()
    write_course(bench)
    print(f"{STUDENTS} students, {ROUNDS} rounds, {EXERCISES} exercises a round")
    rounds = []
    for week in range(1, ROUNDS + 1):
        rounds.append(add_round(bench, week))
        show(f"add round {week}", rounds[-1], rounds[0], "the first")
    last = f"week{ROUNDS}"
    exercise = f"results/{last}/{names(ROUNDS)[0]}"
    shutil.copytree(bench.folder / exercise, bench.folder / "lone")
    score = ["score", "s1", "N", "--reason", "Appeal"]
    baseline = decide(bench, "lone", *score)
    for what, cost in [
        ("score one exercise", decide(bench, exercise, *score)),
        ("adjust a round", decide(bench, "results", "adjust", "s1", "N", "--round", last, "--reason", "Style")),
        ("extend a deadline", decide(bench, "results", "extend", "s0", last, "2027-02-0N")),
    ]:
        show(what, cost, baseline, "a score in a lone folder")


main()
