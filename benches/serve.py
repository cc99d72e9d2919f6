"""`grader serve` on the evening of a deadline, and over many checks.

serve.py deadline [--students 300] [--seconds 60]
serve.py endurance [--checks 10000]
"""

import argparse
import http.client
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import CORES, GRADER, Bench, sample

ORDINARY = ["accepted/loop.py", "accepted/classes.py", "wrong-output/refuses_40.py", "wrong-output/takes_zero.py"]
LOOPING = "time-limit/never_asks_again.py"
WANTED_SECONDS = 3


@dataclass
class Server:
    pid: int
    port: int
    key: str
    folders: list[Path]

    def check(self, exercise: str, name: str, source: str, sender: int) -> Any:
        """One check, as a reverse proxy would pass it on from the student with this number."""
        disposition = f'Content-Disposition: form-data; name="file"; filename="{name}"'
        body = f"--edge\r\n{disposition}\r\n\r\n{source}\r\n--edge--\r\n".encode()
        headers = {
            "Content-Type": "multipart/form-data; boundary=edge",
            "X-Forwarded-For": f"2001:db8:{sender % 0x10000:x}::1",
        }
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        try:
            connection.request("POST", f"/{self.key}/check/{exercise}", body, headers)
            return json.load(connection.getresponse())
        finally:
            connection.close()

    def use(self) -> tuple[int, int, int]:
        """Kilobytes of memory, open files, and kilobytes on the disk."""
        memory = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]
        disk = sum(path.lstat().st_size for folder in self.folders for path in folder.rglob("*"))
        return int(memory), len(list(Path(f"/proc/{self.pid}/fd").iterdir())), disk // 1024


@contextmanager
def serving(bench: Bench, assignment: str) -> Iterator[Server]:
    state, scratch = bench.folder / "state", bench.folder / "tmp"
    scratch.mkdir()
    command = [str(GRADER), "serve", assignment, "--listen", "127.0.0.1:0", "--state", str(state)]
    environment = bench.environment | {"TMPDIR": str(scratch)}
    with (
        (bench.folder / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            port, key = re.findall(r":(\d+)/(\S+)", next(iter(server.stdout or [])))[0]
            yield Server(server.pid, int(port), key, [state, scratch, bench.folder / "cache"])
        finally:
            server.terminate()


def verdicts(result: Any) -> Any:
    return result["score"], [case["verdict"] for case in result["cases"]]


def deadline(bench: Bench, students: int, seconds: float) -> bool:
    """Students come at random times. Every tenth program loops, and every file has a name of its own."""
    alone = {path: bench.run(GRADER, "check", "tikkupeli", sample(path), "--format", "json") for path in ORDINARY}
    baseline = statistics.mean(one.seconds for one in alone.values())
    expected = {path: verdicts(json.loads(one.stdout)) for path, one in alone.items()}
    expected[LOOPING] = verdicts(bench.check("tikkupeli", sample(LOOPING)))
    chance = random.Random(1)
    arrivals = sorted(chance.uniform(0, seconds) for _ in range(students))
    paths = [LOOPING if number % 10 == 5 else chance.choice(ORDINARY) for number in range(students)]

    with serving(bench, "tikkupeli") as server, ThreadPoolExecutor(students) as threads:
        start = time.perf_counter()

        def student(number: int) -> tuple[float, bool]:
            time.sleep(max(0, start + arrivals[number] - time.perf_counter()))
            name = f"student{number}.py"
            result = server.check("tikkupeli", name, f"{sample(paths[number]).read_text()}# {number}\n", number)
            is_right = verdicts(result) == expected[paths[number]] and result["program"]["file"] == name
            return time.perf_counter() - start - arrivals[number], is_right

        waits, rights = zip(*threads.map(student, range(students)), strict=True)
    others = sorted(wait for wait, path in zip(waits, paths, strict=True) if path != LOOPING)
    within = sum(wait <= WANTED_SECONDS for wait in others) / len(others)
    print(f"{sum(rights)} of {students} students got their own right result.")
    print(f"One `grader check` alone takes {baseline:.2f} s.")
    for label, share in [("median", 0.5), ("95th percentile", 0.95), ("slowest", 1)]:
        wait = others[min(len(others) - 1, int(share * len(others)))]
        print(f"Programs that do not loop, {label}: {wait:.2f} s, {wait / baseline:.1f} times that.")
    print(f"Within {WANTED_SECONDS} s: {within:.1%}. The longest wait, with those that loop: {max(waits):.0f} s.")
    return all(rights) and within >= 0.95


def endurance(bench: Bench, checks: int) -> bool:
    """Right, wrong, crashing and unusable uploads, no two alike, and one in twenty in C."""
    in_c = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }\n//'
    uploads = [("a.py", "print(2 * int(input()))\n#"), ("a.py", "print(input())\n#"), ("a.py", "1 / 0\n#")] * 6
    uploads += [("a.zip", "no zip"), ("a.c", in_c)]
    uses = []
    with serving(bench, "example-course") as server, ThreadPoolExecutor(2 * CORES) as threads:

        def is_answered(number: int) -> bool:
            name, source = uploads[number % len(uploads)]
            status = server.check("double", name, f"{source} {number}\n", number)["status"]
            return bool(status == ("needs-review" if name == "a.zip" else "graded"))

        print("| Checks | Memory, kB | Open files | Disk, kB |\n| --- | --- | --- | --- |")
        for part in range(10):
            numbers = range(part * checks // 10, (part + 1) * checks // 10)
            assert all(threads.map(is_answered, numbers)), (bench.folder / "log").read_text()[-2000:]
            uses.append(server.use())
            print(f"| {numbers.stop} | {' | '.join(map(str, uses[-1]))} |", flush=True)
    ratios = [last / early for last, early in zip(uses[-1], uses[1], strict=True)]
    print("The last row is {:.2f}, {:.2f} and {:.2f} times the second.".format(*ratios))
    return max(ratios) <= 1.25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["deadline", "endurance"])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--checks", type=int, default=10_000)
    asked = parser.parse_args()
    if asked.what == "deadline":
        raise SystemExit(not deadline(Bench(), asked.students, asked.seconds))
    raise SystemExit(not endurance(Bench(), asked.checks))


if __name__ == "__main__":
    main()
