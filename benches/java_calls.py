"""Times 20 calls in Java against JUnit's console launcher with the same 20 tests, compiling included.

    python3 benches/java_calls.py [STUDENTS]

It needs a JDK, and JUnit 5 as Debian's `junit5` installs it. Every student's source is different, so
neither side can reuse a build. What the grader builds once on a machine is built beforehand.
"""

import shutil
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import CORES, GRADER, Bench

GOAL = 3
NUMBERS = range(1, 21)
LONE_CHECKS = 5
JUNIT_JARS = ("junit-jupiter-*", "junit-platform-*", "opentest4j*", "apiguardian-api*", "picocli*", "univocity*")
JARS = {jar.resolve() for name in JUNIT_JARS for jar in Path("/usr/share/java").glob(f"{name}.jar")}
CLASS_PATH = ":".join([".", *map(str, sorted(JARS))])


def solution(student: int) -> str:
    return f"""public class Maths {{
    static final int STUDENT = {student};

    public static int sumTo(int last) {{
        int sum = 0;
        for (int number = 1; number <= last; number++) sum += number;
        return sum;
    }}
}}
"""


def write_exercise(bench: Bench) -> None:
    (bench.folder / "sums").mkdir()
    (bench.folder / "sums/assignment.toml").write_text('file = "Maths.java"\neach_call = true\n')
    (bench.folder / "sums/sum.calls").write_text("".join(f">>> sumTo({n})\n{n * (n + 1) // 2}\n" for n in NUMBERS))
    tests = [
        f"@Test void to{n}() {{ Assertions.assertEquals({n * (n + 1) // 2}, Maths.sumTo({n})); }}" for n in NUMBERS
    ]
    source = "import org.junit.jupiter.api.*;\nclass MathsTest {\n" + "\n".join(tests) + "\n}\n"
    (bench.folder / "MathsTest.java").write_text(source)


def hand_in(bench: Bench, folder: str, student: int) -> Path:
    own = bench.folder / folder / str(student)
    own.mkdir(parents=True)
    (own / "Maths.java").write_text(solution(student))
    return own


def junit(bench: Bench, student: int) -> float:
    own = hand_in(bench, "junit", student)
    shutil.copy(bench.folder / "MathsTest.java", own)
    built = bench.run("javac", "-cp", CLASS_PATH, "-proc:none", own / "Maths.java", own / "MathsTest.java")
    launcher = "org.junit.platform.console.ConsoleLauncher"
    ran = bench.run("java", "-cp", f"{own}:{CLASS_PATH}", launcher, "-c", "MathsTest")
    if f"{len(NUMBERS)} tests successful" not in ran.stdout:
        raise SystemExit(f"JUnit did not pass every test:\n{ran.stdout}")
    return built.seconds + ran.seconds


def check(bench: Bench, student: int) -> float:
    ran = bench.run(GRADER, "check", "./sums", hand_in(bench, "lone", student))
    if f"{len(NUMBERS)} / {len(NUMBERS)}" not in ran.stdout:
        raise SystemExit(f"the grader did not pass every call:\n{ran.stdout}")
    return ran.seconds


def report(what: str, baseline: float, ours: float) -> None:
    print(f"{what}: JUnit {baseline:.2f} s, the grader {ours:.2f} s, {baseline / ours:.1f} times as fast (goal {GOAL})")


def main() -> None:
    students = int(sys.argv[1]) if sys.argv[1:] else 24
    bench = Bench()
    write_exercise(bench)
    check(bench, 0)
    pairs = [(junit(bench, -turn), check(bench, -turn)) for turn in range(1, min(LONE_CHECKS, students) + 1)]
    report("One check", *map(statistics.median, zip(*pairs, strict=True)))

    everyone = range(1, students + 1)
    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda student: junit(bench, student), everyone))
    baseline = time.perf_counter() - start
    for student in everyone:
        hand_in(bench, "class", student)
    start = time.perf_counter()
    results = bench.grade("./sums", bench.folder / "class")
    if [result["score"] for result in results.values()] != [len(NUMBERS)] * students:
        raise SystemExit("the grader did not pass every student")
    report(f"A class of {students}", baseline, time.perf_counter() - start)


if __name__ == "__main__":
    main()
