"""Whether tikkupelis get the score that a teacher would give: bands.py [--mutants] [--all] [NAME...].

The programs under bands/ are model-written and model-labelled. A program's folder is its band, and its first comment
says how it differs from a right one.
"""

import argparse
import ast
import random
import shutil
import signal
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import Bench, sample
from mutants import ORIGINALS, behaviour, mutants

PASS_MARK = 250
# The lowest and the highest score of each band.
BANDS = {
    "right": (300, 300),
    "presentation": (270, 299),
    "narrow-fault": (180, 290),
    "one-fault": (180, 290),
    "several-faults": (0, 290),
    "failing": (0, PASS_MARK - 1),
    "mutant: plays alike": (300, 300),
    "mutant: greets otherwise": (270, 299),
    "mutant: right in most games": (180, 290),
    "mutant: wrong in most games": (0, 290),
}


@dataclass
class Program:
    band: str
    name: str
    path: Path


def written() -> list[Program]:
    paths = sorted((Path(__file__).parent / "bands").glob("*/*"))
    return [Program(path.parent.name, f"{path.parent.name}/{path.stem}", path) for path in paths]


def random_game(chance: random.Random) -> list[str]:
    refused = [chance.choice([19, 41, chance.randint(-50, 18), chance.randint(42, 500)]) for _ in range(2)]
    starter = chance.choice(["kayttaja", "kayttaja", "tietokone", "tietokone", "KAYTTAJA", "", "a", "z"])
    moves = [chance.randint(1, 3) if chance.random() < 0.95 else chance.randint(-1, 5) for _ in range(20)]
    return [*map(str, refused[: chance.choice([0, 0, 1, 2])]), str(chance.randint(20, 40)), starter, *map(str, moves)]


def play(code: Any, game: list[str]) -> list[str]:
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
    words = behaviour(code, game)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return words


def band_of(mutant: str, games: list[list[str]], expected: list[list[str]]) -> str:
    """Found by playing, with no help from the suite or the grader."""

    def after_greeting(words: list[str]) -> list[str]:
        return words[words.index("Monellako") :] if "Monellako" in words else words

    code = compile(mutant, "mutant", "exec")
    wrong = 0
    greets_otherwise = False
    for played, (game, right) in enumerate(zip(games, expected, strict=True), start=1):
        words = play(code, game)
        wrong += after_greeting(words) != after_greeting(right)
        greets_otherwise |= words != right
        if wrong and played >= 40:
            return "mutant: right in most games" if wrong * 2 < played else "mutant: wrong in most games"
    return "mutant: greets otherwise" if greets_otherwise else "mutant: plays alike"


def mutated(folder: Path) -> list[Program]:
    chance = random.Random(1)
    games = [random_game(chance) for _ in range(1500)]
    programs: list[Program] = []
    for name in ORIGINALS:
        original = ast.unparse(ast.parse(sample(name).read_text()))
        expected = [behaviour(compile(original, name, "exec"), game) for game in games]
        for mutant in mutants(original):
            path = folder / f"mutant-{len(programs)}.py"
            path.write_text(mutant)
            before, after = (set(map(str.strip, source.splitlines())) for source in (original, mutant))
            change = f"{Path(name).stem}: {sorted(before - after)} -> {sorted(after - before)}"
            programs.append(Program(band_of(mutant, games, expected), change, path))
    return programs


def grade(bench: Bench, assignment: str, programs: list[Program]) -> list[float | None]:
    folder = bench.folder / "class"
    folder.mkdir()
    for number, program in enumerate(programs):
        if program.path.is_dir():
            shutil.copytree(program.path, folder / str(number))
        else:
            shutil.copy(program.path, folder / f"{number}{program.path.suffix}")
    results = bench.grade(assignment, folder)
    return [results[number]["score"] for number in range(len(programs))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only the programs whose band/name holds one of these")
    parser.add_argument("--mutants", action="store_true", help="also the mechanical mutants of mutants.py")
    parser.add_argument("--all", action="store_true", help="show every score, not only those outside their band")
    parser.add_argument("--assignment", type=Path, help="a folder to grade with, in place of the bundled tikkupeli")
    options = parser.parse_args()
    bench = Bench()
    programs = written() + (mutated(bench.folder) if options.mutants else [])
    if options.names:
        programs = [one for one in programs if any(name in f"{one.band} {one.name}" for name in options.names)]
    if not programs:
        parser.error("no program has such a name")
    scores = grade(bench, str(options.assignment.resolve()) if options.assignment else "tikkupeli", programs)
    outside = 0
    for band, (lowest, highest) in BANDS.items():
        members = [(one.name, score) for one, score in zip(programs, scores, strict=True) if one.band == band]
        if not members:
            continue
        known = [score for _, score in members if score is not None]
        inside = sum(lowest <= score <= highest for score in known)
        outside += len(members) - inside
        passing = sum(score >= PASS_MARK for score in known)
        spread = f"{min(known, default=0):g} to {max(known, default=0):g}"
        print(f"{band} ({lowest} to {highest}): {inside} of {len(members)} inside. Scores {spread}; {passing} pass.")
        for name, score in members:
            fits = score is not None and lowest <= score <= highest
            if options.all or not fits:
                print(f"  {'' if fits else 'OUTSIDE':7} {score!s:>6}  {name}")
    print(f"\n{len(programs) - outside} of {len(programs)} are in their band.")
    sys.exit(outside > 0)


main()
