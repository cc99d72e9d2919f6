"""Whether time grows in line with the work: growth.py [cases | students | findings | output]...

Each kind of work is graded at its usual size and at ten times that, for a right and for a wrong program. The figure is
the ratio of the CPU times, each the least of three runs. What the smallest such work costs is taken off both, so
that a fixed cost hides no growth.
"""

import random
import resource
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from common import GRADER, Bench, Word

MOST_GROWTH = 13
LETTERS = "abcdefghijklmnopqrstuvwxyz"
# Writes work of one size into a folder, and returns the grader's arguments for each kind of program.
Work = Callable[[Path, int], dict[str, list[Word]]]


def words(count: int, length: int = 12) -> list[str]:
    chance = random.Random(length)
    return ["".join(chance.choices(LETTERS, k=length)) for _ in range(count)]


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def checks(folder: Path, suites: list[str], programs: dict[str, str]) -> dict[str, list[Word]]:
    write(folder, {f"{name}.py": source for name, source in programs.items()})
    return {
        f"{name} program, {suite}": ["check", folder / suite, folder / f"{name}.py"]
        for suite in suites
        for name in programs
    }


def cases(folder: Path, count: int) -> dict[str, list[Word]]:
    for number, word in enumerate(words(count)):
        write(folder / "pairs", {f"{number}.in": f"{word}\n", f"{number}.out": f"Word: {word[::-1]}\n"})
        write(folder / "transcripts", {f"{number}.transcript": f"Word: <<{word}>>\nBackwards it is {word[::-1]}.\n"})
        write(folder / "numbers", {f"{number}.transcript": f"Number: <<{number}>>\nIts square is {number**2}.\n"})
    for suite in ("transcripts", "numbers"):
        write(folder / suite, {"assignment.toml": 'scoring = "rules"'})
    say = "print(f\"Backwards it is {{input('Word: ')[{}]}}.\")".format
    square = "print(f\"Its square is {{int(input('Number: ')) {} 2}}.\")".format
    return {
        **checks(folder / "1", ["../pairs"], {"right": "print(input('Word: ')[::-1])"}),
        **checks(folder / "1", ["../pairs"], {"wrong": "print(input('Word: ')[1:])"}),
        **checks(folder / "2", ["../transcripts"], {"right": say("::-1"), "wrong": say("1:")}),
        **checks(folder / "3", ["../numbers"], {"right": square("**"), "wrong": square("*")}),
    }


def students(folder: Path, count: int) -> dict[str, list[Word]]:
    write(folder / "pairs", {f"{number}.in": f"{number}\n" for number in range(8)})
    write(folder / "pairs", {f"{number}.out": f"Number: Twice that is {2 * number}.\n" for number in range(8)})
    source = "print(f\"Twice that is {{2 * int(input('Number: ')) + {}}}.\")  # {}".format
    write(folder / "right", {f"{number}.py": source(0, number) for number in range(count)})
    write(folder / "wrong", {f"{number}.py": source(number + 1, number) for number in range(count)})
    return {
        f"{kind} programs": ["grade", folder / "pairs", folder / kind, "--out", "results"]
        for kind in ("right", "wrong")
    }


def findings(folder: Path, count: int) -> dict[str, list[Word]]:
    """Each command has a message of its own, and so each wrong value is another fault."""
    commands = dict(zip(words(count, 6), zip(words(count, 7), words(count, 8), strict=True), strict=True))
    for command, (first, second) in commands.items():
        for number in (3, 14):
            text = f"Command: <<{command}>>\nNumber: <<{number}>>\nThe {first} of {second} is {2 * number}.\n"
            write(folder / "transcripts", {f"{command}{number}.transcript": text})
    write(folder / "transcripts", {"assignment.toml": 'scoring = "rules"'})
    asks = "first, second = {}[input('Command: ')]\nnumber = int(input('Number: '))\n"
    source = (asks + "print('{}', first, 'of', second, f'is {{{} * number}}.')").format
    programs = {"right": source(commands, "The", 2), "wrong": source(commands, "The", 3)}
    return checks(folder, ["transcripts"], {**programs, "reworded": source(commands, "Our own", 2)})


def output(folder: Path, count: int) -> dict[str, list[Word]]:
    for step in range(2, 6):
        table = "".join(f"{row} times {step} is {row * step}\n" for row in range(count))
        write(folder / "pairs", {f"{step}.in": f"{step}\n", f"{step}.out": f"Step: {table}"})
        write(folder / "transcripts", {f"{step}.transcript": f"Step: <<{step}>>\n{table}"})
    write(folder / "transcripts", {"assignment.toml": 'scoring = "rules"'})
    source = (
        "step = int(input('Step: '))\nfor row in range({}):\n    print(row, 'times', step, 'is', row {} step)".format
    )
    programs = {"right": source(count, "*"), "wrong": source(count, "+"), "shifted": source(f"1, {count + 1}", "*")}
    programs |= {"halved": source(f"1, {count}, 2", "+"), "doubled": source(f"-{count}, {count}", "*")}
    return checks(folder, ["pairs", "transcripts"], programs)


USUAL: dict[str, tuple[Work, int]] = {
    "cases": (cases, 300),
    "students": (students, 200),
    "findings": (findings, 30),
    "output": (output, 200),
}


def cpu_seconds(bench: Bench, arguments: list[Word]) -> float:
    shutil.rmtree(bench.folder / "results", ignore_errors=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    bench.run(GRADER, *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(bench: Bench, name: str) -> bool:
    work, usual = USUAL[name]
    sizes = [work(bench.folder / f"{name}{size}", size) for size in (4, usual, 10 * usual)]
    is_in_line = True
    for what in sizes[0]:
        least, small, large = (min(cpu_seconds(bench, size[what]) for _ in range(3)) for size in sizes)
        # Under this, the noise of a start is more than the work.
        growth = (large - least) / max(small - least, 0.01)
        is_in_line &= growth < MOST_GROWTH
        title = what.replace("../", "")
        print(f"{name}, {title}: {small:.2f} s, and {large:.2f} s at ten times. The work grew {growth:.1f} times.")
        sys.stdout.flush()
    return is_in_line


def main() -> None:
    names = sys.argv[1:] or list(USUAL)
    if not set(names) <= set(USUAL):
        raise SystemExit(__doc__)
    bench = Bench()
    sys.exit(not all([measure(bench, name) for name in names]))


main()
