"""What keeping suites apart costs a class: python3 benches/apart.py EARLIER_GRADER [STUDENTS].

The baseline is a release that runs a suite in the student's process. A third of each class is faulty.
"""

import re
import subprocess
import sys
from pathlib import Path

from common import GRADER, ROOT, Bench

EARLIER = Path(sys.argv[1]).resolve()
STUDENTS = int(sys.argv[2]) if sys.argv[2:] else 150
STYLES = ["plain-unittest", "patched-input", "classes-with-state", "parametrized", "operators"]


def styles() -> dict[str, dict[str, str]]:
    """The files of each suite in the tests' corpus."""
    found = {}
    for suite in (ROOT / "tests/data/suites/styles.txt").read_text().split("\n##### ")[1:]:
        name, *files = suite.split("\n----- ")
        found[name] = {file.partition("\n")[0]: file.partition("\n")[2] + "\n" for file in files}
    return found


def main() -> None:
    bench = Bench()
    has_pytest = subprocess.run([bench.python, "-c", "import pytest"], capture_output=True).returncode == 0
    if not has_pytest:
        # The fastest Python need not be the one that has it.
        (bench.folder / "bin" / "python3").unlink()
        (bench.folder / "bin" / "python3").symlink_to(sys.executable)
        print(f"That Python has no pytest, so {sys.executable} is used.\n")
    print("| Suite | Framework | Together | Apart | Ratio |\n| --- | --- | --- | --- | --- |")
    for name in STYLES:
        files = styles()[name]
        assignment = bench.folder / name
        assignment.mkdir()
        (assignment / "test_work.py").write_text(files["test_work.py"])
        (assignment / "assignment.toml").write_text('file = "work.py"\ngroups.all.tests = ["test_work.py"]\n')
        sources = [f"{files['right' if number % 3 else 'faulty']}# {number}\n" for number in range(STUDENTS)]
        submissions = bench.write_class(f"{name}-class", sources)
        before, now = [
            bench.run(grader, "grade", assignment, submissions, "--out", f"{name}-{number}").seconds
            for number, grader in enumerate([EARLIER, GRADER])
        ]
        framework = "pytest" if re.search("^import pytest", files["test_work.py"], re.MULTILINE) else "unittest"
        print(f"| {name} | {framework} | {before:.1f} s | {now:.1f} s | {now / before:.2f} |", flush=True)


main()
