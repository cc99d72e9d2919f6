"""Speed, as ratios to baselines in the same run: speed.py [--quick] [PART...].

The parts are python, pairs, forking, compiled, java, node, calls, lines, check, sandbox, batch and scale.
By default, all run. With --quick, classes are smaller, and the shell loop is timed on every eighth case.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from common import CORES, FIXTURES, GRADER, Bench, Word, on_all_cores, sample, seconds_to_start, smaller_suite

QUICK = "--quick" in sys.argv
STUDENTS = 4 if QUICK else 12
# The shell loop takes half a minute for each of these.
SLOW_STUDENTS = 2 if QUICK else 4
PYTHON_SAMPLES = ["accepted/loop.py", "accepted/classes.py", "accepted/readline.py", "wrong-output/refuses_40.py"]
NODE_DOUBLER = """
const reader = require("readline").createInterface({ input: process.stdin, output: process.stdout });
reader.question("Number: ", (number) => {
  console.log(`Twice that is ${2 * number}.`);
  reader.close();
});
"""
BARE_FORK = """
import os, time
start = time.perf_counter()
for _ in range(1000):
    os.waitpid(os.fork() or os._exit(0), 0)
print(time.perf_counter() - start)
"""


def as_pairs(bench: Bench) -> list[Path]:
    """Tikkupeli's cases as the files that a shell loop needs."""
    folder = bench.folder / "pairs"
    if not folder.exists():
        shutil.copytree(FIXTURES / "tikkupeli" / "examples", folder)
        for number, path in enumerate(sorted((FIXTURES / "tikkupeli").glob("*/*.transcript"))):
            text = path.read_text()
            (folder / f"t{number}.in").write_text("".join(f"{line}\n" for line in re.findall(r"<<(.*)>>", text)))
            (folder / f"t{number}.out").write_text(re.sub(r"(<<.*>>|\[\[.*\]\])\n", "", text))
    return [path.with_suffix("") for path in sorted(folder.glob("*.in"))]


def shell_loop(bench: Bench, commands: list[str], cases: list[Path]) -> tuple[float, int]:
    """The seconds that `COMMAND < in | diff - out` takes for all the cases, and their number."""
    timed = cases[::8] if QUICK else cases
    lines = [
        f"{command} <{case}.in 2>/dev/null | diff - {case}.out >/dev/null" for command in commands for case in timed
    ]
    return on_all_cores(bench, lines) * len(cases) / len(timed), len(commands) * len(cases)


def grade_with_peak(bench: Bench, *arguments: Word) -> tuple[float, float]:
    """Seconds, and the grader's own peak memory in MB."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [GRADER, "grade", *arguments], cwd=bench.folder, env=bench.environment, stdout=quiet, stderr=quiet
    ) as grader:
        while grader.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{grader.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.01)
    assert grader.returncode == 0, arguments
    return time.perf_counter() - start, peak / 1024


def distinct(count: int) -> list[str]:
    return [f"STUDENT = {number}\n{sample(PYTHON_SAMPLES[number % 4]).read_text()}" for number in range(count)]


def compare(what: str, loop: tuple[float, int], grader: tuple[float, float]) -> None:
    (slow, cases), (fast, peak) = loop, grader
    print(f"{what}: {slow / fast:.1f} times the shell loop, over {cases} cases")
    print(f"  shell loop {cases / slow:.0f} cases/s, grader {cases / fast:.0f} cases/s and {peak:.0f} MB at peak")
    print(f"  one case takes a core {1000 * CORES * slow / cases:.2f} ms and {1000 * CORES * fast / cases:.2f} ms")


def python(bench: Bench) -> None:
    folder = bench.write_class("python", distinct(STUDENTS))
    loop = shell_loop(bench, [f"{bench.python} {path}" for path in folder.iterdir()], as_pairs(bench))
    compare("Python", loop, grade_with_peak(bench, "tikkupeli", folder, "--out", "python-results"))


def doubling(bench: Bench, count: int) -> list[Path]:
    """A pair ends with the end of its input, so none is the beginning of another."""
    suite = bench.folder / f"doubling{count}"
    suite.mkdir()
    for number in range(count):
        (suite / f"{number}.in").write_text(f"{number}\n")
        (suite / f"{number}.out").write_text(f"Number: Twice that is {2 * number}.\n")
    return [suite / str(number) for number in range(count)]


def pairs(bench: Bench) -> None:
    source = "print(f\"Twice that is {2 * int(input('Number: '))}.\")"
    folder = bench.write_class("doublers", [f"STUDENT = {number}\n{source}" for number in range(STUDENTS)])
    cases = doubling(bench, 300)
    loop = shell_loop(bench, [f"{bench.python} {path}" for path in folder.iterdir()], cases)
    compare("Python, on pairs", loop, grade_with_peak(bench, cases[0].parent, folder, "--out", "pairs-results"))


def forking(bench: Bench) -> None:
    folder = bench.write_class("forking", [f"getattr(0, 'real')\n{source}" for source in distinct(STUDENTS)])
    loop = shell_loop(bench, [f"{bench.python} {path}" for path in folder.iterdir()], as_pairs(bench))
    compare("Python that must fork", loop, grade_with_peak(bench, "tikkupeli", folder, "--out", "forking-results"))
    print(f"  a bare fork of Python takes {float(bench.run(bench.python, '-c', BARE_FORK).stdout):.2f} ms")


def java(bench: Bench) -> None:
    source = sample("accepted/Tikkupeli.java").read_text()
    folder = bench.write_class("java", [])
    students = [folder / str(number) for number in range(SLOW_STUDENTS)]
    for student in students:
        student.mkdir()
        (student / "Tikkupeli.java").write_text(f"{source}\nclass Student{student.name} {{}}\n")
    building = on_all_cores(bench, [f"javac -d classes{path.name} {path}/Tikkupeli.java" for path in students])
    commands = [f"java -cp classes{student.name} tehtava10_1.Tikkupeli" for student in students]
    seconds, cases = shell_loop(bench, commands, as_pairs(bench))
    graded = grade_with_peak(bench, "tikkupeli", folder, "--out", "java-results")
    compare("Java, compiling included", (building + seconds, cases), graded)
    timed = ["/usr/bin/time", "-o", "peak", "-f", "%M"]
    bench.run(*timed, GRADER, "check", "tikkupeli", students[0])
    print(f"  the virtual machine of one worker takes {int((bench.folder / 'peak').read_text()) / 1024:.0f} MB at peak")


def node(bench: Bench) -> None:
    source = sample("accepted/tikkupeli.js").read_text()
    folder = bench.write_class("node", [f"// {number}\n{source}" for number in range(SLOW_STUDENTS)], "js")
    loop = shell_loop(bench, [f"node {path}" for path in folder.iterdir()], as_pairs(bench))
    compare("Node", loop, grade_with_peak(bench, "tikkupeli", folder, "--out", "node-results"))
    folder = bench.write_class("doublers-js", [f"// {number}\n{NODE_DOUBLER}" for number in range(SLOW_STUDENTS)], "js")
    cases = doubling(bench, 126)
    loop = shell_loop(bench, [f"node {path}" for path in folder.iterdir()], cases)
    compare("Node, on pairs", loop, grade_with_peak(bench, cases[0].parent, folder, "--out", "node-pairs"))
    compare("The same, cold", loop, grade_with_peak(bench, cases[0].parent, folder, "--cold", "--out", "node-cold"))


def compiled(bench: Bench) -> None:
    sources = [f"int student = {number};\n{sample('accepted/tikkupeli.c').read_text()}" for number in range(STUDENTS)]
    folder = bench.write_class("c", sources, "c")
    for number in range(STUDENTS):
        bench.run("gcc", "-O2", "-o", f"program{number}", folder / f"{number}.c")
    bench.grade("tikkupeli", folder)  # Fills the build cache.
    loop = shell_loop(bench, [f"./program{number}" for number in range(STUDENTS)], as_pairs(bench))
    compare("C, built beforehand", loop, grade_with_peak(bench, "tikkupeli", folder, "--out", "c-results"))


def calls(bench: Bench) -> None:
    (bench.folder / "twice.py").write_text("def twice(number):\n    return 2 * number\n")
    (bench.folder / "calls").mkdir()
    session = "".join(f">>> twice({number})\n{2 * number}\n" for number in range(20))
    (bench.folder / "calls" / "twice.calls").write_text(session)
    starts = [f"{bench.python} -c 'from twice import *; assert twice({n}) == {2 * n}'" for n in range(20)]

    def ratio() -> float:
        slow = bench.run("sh", "-c", "\n".join(starts)).seconds
        return slow / bench.run(GRADER, "check", "./calls", "twice.py").seconds

    print(f"20 calls: {statistics.median(ratio() for _ in range(9)):.1f} times as fast as starting Python for each")
    source = (bench.folder / "twice.py").read_text()
    folder = bench.write_class("callers", [f"STUDENT = {number}\n{source}" for number in range(5 * STUDENTS)])
    slow = on_all_cores(bench, starts * 5 * STUDENTS)
    fast, _ = grade_with_peak(bench, "./calls", folder, "--out", "calls-results")
    print(f"  {slow / fast:.1f} times for a class of {5 * STUDENTS}, on all cores")


def lines(bench: Bench) -> None:
    """A hidden case gives no lines, so the same suite with every group hidden is the baseline."""
    for name in ("open", "hidden"):
        shutil.copytree(FIXTURES / "tikkupeli", bench.folder / name, ignore=shutil.ignore_patterns("submissions"))
    manifest = bench.folder / "hidden" / "assignment.toml"
    manifest.write_text(re.sub(r"(?m)^\[groups\.[\w-]+\]$", "\\g<0>\nhidden = true", manifest.read_text()))
    faulty = [path.read_text() for path in sorted(sample("wrong-output").glob("*.py"))]
    for what, sources in (("a quarter", distinct(STUDENTS * 2)), ("all", faulty)):
        folder = bench.write_class(what, sources)

        def seconds(suite: str, folder: Path = folder) -> float:
            shutil.rmtree(bench.folder / "traced", ignore_errors=True)
            return bench.run(GRADER, "grade", suite, folder, "--out", "traced").seconds

        added = statistics.median(seconds("./open") / seconds("./hidden") - 1 for _ in range(9))
        print(f"Finding the lines, where {what} of the programs have a fault: {added:+.0%}")


def check(bench: Bench) -> None:
    seconds = statistics.median(
        bench.run(GRADER, "check", "tikkupeli", sample("accepted/loop.py")).seconds for _ in range(7)
    )
    print(f"One check: {seconds:.2f} s, which is {seconds / seconds_to_start(bench.python):.0f} cold starts of Python")
    (bench.folder / "loops.py").write_text("while True: pass")
    print(f"  a program that loops in every case: {bench.run(GRADER, 'check', 'tikkupeli', 'loops.py').seconds:.1f} s")


def sandbox(bench: Bench) -> None:
    modes = ["--no-sandbox", "--sandbox=namespaces", "--sandbox=landlock"]
    command: list[Word] = [GRADER, "check", "tikkupeli", sample("accepted/loop.py"), "--cold"]
    rounds = [[bench.run(*command, mode).seconds for mode in modes] for _ in range(7)]
    added = [
        f"{mode[10:]} {statistics.median(row[at] / row[0] for row in rounds) - 1:+.1%}"
        for at, mode in enumerate(modes)
        if at
    ]
    print("The sandbox, on a cold Python run:", ", ".join(added))


def scale(bench: Bench) -> None:
    suite = smaller_suite(bench)
    for count in (300, 3000):
        arguments: list[Word] = [suite, bench.write_class(f"class{count}", distinct(count)), f"--out=results{count}"]
        (first, peak), (again, _) = grade_with_peak(bench, *arguments), grade_with_peak(bench, *arguments)
        print(f"{count} students: {first:.0f} s, {peak:.0f} MB at peak; unchanged again, {again / first:.1%} of that")


def batch(bench: Bench) -> None:
    largest = [bench.check("bidding", GRADER.with_name("bidding"), "--case=large/largest") for _ in range(9)]
    seconds, megabytes = (max(run["cases"][0][key] for run in largest) for key in ("cpu_seconds", "peak_memory_mb"))
    print(f"The bidding reference, worst of 9: {seconds} s, {megabytes} MB")
    (bench.folder / "heavy").mkdir()
    for name, text in {"assignment.toml": "batch = true", "1.in": "", "1.out": ""}.items():
        (bench.folder / "heavy" / name).write_text(text)
    (bench.folder / "heavy.py").write_text("x = b'x' * 50_000_000\nsum(range(50_000_000))")
    timed: list[Word] = ["/usr/bin/time", "-o", "time.json", "-f", "[%U, %S, %M]", bench.python, "heavy.py"]

    def by_grader(*how: Word) -> tuple[float, float]:
        case = bench.check("./heavy", *how)["cases"][0]
        return case["cpu_seconds"], case["peak_memory_mb"]

    def by_time() -> tuple[float, float]:
        user, system, kilobytes = json.loads((bench.folder / "time.json").read_text())
        return user + system, kilobytes / 1024

    rounds = []
    for _ in range(15):
        together = [by_grader("--", *timed), by_time()]
        bench.run(*timed)
        rounds.append([*together, by_grader("heavy.py"), by_time()])
    for at, how in ((0, "the same run"), (2, "separate runs")):
        ratio = statistics.median(row[at][0] / row[at + 1][0] for row in rounds)
        extra = statistics.median(row[at][1] - row[at + 1][1] for row in rounds)
        print(f"  against GNU time, {how} of {rounds[0][at][0]:.1f} s: CPU {ratio - 1:+.1%}, memory {extra:+.2f} MB")


def main() -> None:
    parts: list[Callable[[Bench], None]] = [python, pairs, forking, compiled, java, node]
    parts += [calls, lines, check, sandbox, batch, scale]
    named = set(sys.argv[1:]) - {"--quick"}
    chosen = [part for part in parts if part.__name__ in named]
    if len(chosen) != len(named):
        raise SystemExit(__doc__)
    bench = Bench()
    for part in chosen or parts:
        part(bench)
        sys.stdout.flush()


main()
