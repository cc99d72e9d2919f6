"""What the benchmarks share: the release build, the fastest Python, and a clean environment."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
GRADER = Path(os.environ.get("GRADER") or ROOT / "target" / "release" / "grader").resolve()
CORES = len(os.sched_getaffinity(0))
Word = str | Path


@dataclass
class Timed:
    seconds: float
    stdout: str


def seconds_to_start(python: Path) -> float:
    def once() -> float:
        start = time.perf_counter()
        subprocess.run([python, "-c", "pass"], check=True, env={})
        return time.perf_counter() - start

    return sorted(once() for _ in range(15))[7]


def fastest_python() -> Path:
    """Among the real interpreters, 3.8 or later, on the PATH and in pyenv. Never a shim."""
    folders = [*map(Path, os.get_exec_path()), *Path.home().glob(".pyenv/versions/3.*/bin")]
    found = {(folder / "python3").resolve() for folder in folders if (folder / "python3").exists()}
    real = [path for path in found if re.fullmatch(r"python3\.(8|9|\d\d)", path.name)]
    return min(real, key=seconds_to_start)


class Bench:
    """A scratch folder, in which `python3` is the fastest Python."""

    def __init__(self) -> None:
        if not os.environ.get("GRADER"):
            subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.python = fastest_python()
        (self.folder / "bin").mkdir()
        (self.folder / "bin" / "python3").symlink_to(self.python)
        # Such settings can slow the shell loop's programs, and never reach the grader's.
        runtimes = ("PYTHON", "NODE_", "JAVA_TOOL")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(runtimes)}
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.environment["GRADER_CACHE_DIR"] = str(self.folder / "cache")
        print(f"{CORES} cores, {self.python}\n", flush=True)

    def run(self, *command: Word) -> Timed:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        if done.returncode > 1:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return Timed(time.perf_counter() - start, done.stdout)

    def check(self, *arguments: Word) -> Any:
        return json.loads(self.run(GRADER, "check", "--format", "json", *arguments).stdout)

    def write_class(self, name: str, sources: Sequence[str], extension: str = "py") -> Path:
        folder = self.folder / name
        folder.mkdir()
        for number, source in enumerate(sources):
            (folder / f"{number}.{extension}").write_text(source)
        return folder

    def grade(self, assignment: Word, submissions: Path, *options: Word) -> dict[int, Any]:
        """Each submission's whole result, by its number."""
        out = self.folder / "results"
        shutil.rmtree(out, ignore_errors=True)
        self.run(GRADER, "grade", assignment, submissions, "--out", out, *options)
        return {int(path.stem): json.loads(path.read_text()) for path in out.glob("students/*.json")}


def on_all_cores(bench: Bench, lines: list[str]) -> float:
    """The seconds that one shell for each core takes to run its share of the lines."""
    for core in range(CORES):
        (bench.folder / f"loop{core}.sh").write_text("\n".join(lines[core::CORES]) + "\ntrue\n")
    return bench.run("sh", "-c", f"ls loop*.sh | xargs -n 1 -P {CORES} sh").seconds


def sample(path: str, assignment: str = "tikkupeli") -> Path:
    return FIXTURES / assignment / "submissions" / path


def smaller_suite(bench: Bench) -> Path:
    """Tikkupeli's three examples and every eighth of its other cases, for what takes too long with all."""
    suite = bench.folder / "smaller"
    shutil.copytree(FIXTURES / "tikkupeli", suite, ignore=shutil.ignore_patterns("submissions"))
    for number, path in enumerate(sorted(suite.glob("*/*.transcript"))):
        if number % 8:
            path.unlink()
    return suite
