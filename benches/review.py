"""How the report copes with 3000 students: python3 benches/review.py [STUDENTS]. It needs chromedriver.

Each figure is also given against a baseline from the same run: for the list, drawing all of its rows;
for a decision, a `grader grade` that has nothing to run and writes every report.
"""

import importlib
import json
import shutil
import statistics
import sys
import time
import urllib.request
from pathlib import Path
from typing import Any

from common import GRADER, ROOT, Bench, Word, sample, smaller_suite

sys.path.append(str(ROOT / "tests"))
browser_tools = importlib.import_module("browser")

STUDENTS = int(sys.argv[1]) if sys.argv[1:] else 3000
ROUNDS = 5
# Half of the class is right, and the commonest fault is a quarter's.
PROGRAMS = ["accepted/loop.py"] * 4 + ["wrong-output/refuses_40.py"] * 2
PROGRAMS += ["wrong-output/asks_only_twice.py", "wrong-output/two_spellings.py"]

TIME_THE_LIST = """
const type = (text) => { search.value = text; search.dispatchEvent(new Event("input")); };
const press = (selector) => document.querySelector(selector).click();
const actions = {
  "search": (round) => type(String(round + 1)),
  "sort by name": () => { type(""); press("[data-sort=name] button"); },
  "sort by score": () => press("[data-sort=score] button"),
  "filter by a fault": (round) => press(round % 2 ? "#having" : "#faults .having"),
  "baseline": () => { view.delete("fault"); draw(Infinity); },
};
return Object.entries(actions).map(([name, action]) => [name, [0, 1, 2, 3, 4].map((round) => {
  const start = performance.now();
  action(round);
  document.body.offsetHeight; // Forces the layout.
  return performance.now() - start;
})]);
"""


def post(address: str, changes: list[dict[str, Any]]) -> float:
    origin = "/".join(address.split("/")[:3])
    request = urllib.request.Request(address, json.dumps(changes).encode(), {"Origin": origin})
    start = time.perf_counter()
    with browser_tools.DIRECT.open(request) as response:
        response.read()
    return time.perf_counter() - start


def time_the_list(results: Path) -> None:
    with browser_tools.started() as browser:
        start = time.perf_counter()
        browser.open(results / "index.html")
        print(f"{'open the overview':32}{(time.perf_counter() - start) * 1000:8.0f} ms")
        times = {name: statistics.median(rounds) for name, rounds in browser.run(TIME_THE_LIST)}
    baseline = times.pop("baseline")
    for name, milliseconds in times.items():
        print(f"{name:32}{milliseconds:8.0f} ms  {milliseconds / baseline:5.2f} of drawing every row")


def time_decisions(results: Path, baseline: float) -> None:
    fault = json.loads((results / "results.json").read_text())["faults"][0]

    def score(points: int) -> list[dict[str, Any]]:
        return [{"action": "score", "student": "7", "score": points, "reason": "Appeal"}]

    def cost(points: int) -> list[dict[str, Any]]:
        return [{"action": "cost", "fault": key, "cost": points, "note": "Ours"} for key in fault["keys"]]

    decisions = [
        ("preview a fault's cost", "preview", cost),
        ("save a score", "save", score),
        (f"save a cost, for {len(fault['students'])} students", "save", cost),
    ]
    with browser_tools.reviewing(GRADER, results) as address:
        for name, path, changes in decisions:
            url = address.replace("index.html", path)
            seconds = statistics.median(post(url, changes(points)) for points in range(ROUNDS))
            print(f"{name:32}{seconds * 1000:8.0f} ms  {seconds / baseline:5.2f} of writing every report")


def time_marking(results: Path, baseline: float) -> None:
    changes: dict[str, dict[str, Any]] = {
        "save a mark": {"action": "mark", "met": ["names"]},
        "save a comment": {"action": "comment", "place": "1", "text": "Unused", "cost": 1},
    }
    with browser_tools.reviewing(GRADER, results) as address:
        url = address.replace("index.html", "save")
        for name, change in changes.items():
            seconds = statistics.median(post(url, [{**change, "student": str(number)}]) for number in range(ROUNDS))
            print(f"{name:32}{seconds * 1000:8.0f} ms  {seconds / baseline:5.2f} of writing every report")


def main() -> None:
    bench = Bench()
    suite = smaller_suite(bench)
    # The report is what is measured, so a few cases of each rule will do.
    for group in suite.iterdir():
        for case in sorted(group.glob("*.transcript"))[2:]:
            case.unlink()
    sources = [sample(path).read_text() for path in PROGRAMS]
    submissions = bench.write_class("class", [f"n{n} = 0\n{sources[n % len(sources)]}" for n in range(STUDENTS)])
    roster = bench.folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{number},Student {number}\n" for number in range(STUDENTS)))
    results = bench.folder / "results"
    grade: list[Word] = [GRADER, "grade", suite, submissions, "--out", results, "--gradebook", roster]
    bench.run(*grade)
    shutil.rmtree(results / "students")
    shutil.rmtree(results / "feedback")
    baseline = bench.run(*grade).seconds
    print(f"{STUDENTS} students, the median of {ROUNDS}")
    time_the_list(results)
    time_decisions(results, baseline)
    with (suite / "assignment.toml").open("a") as manifest:
        manifest.write('\n[groups.style.criteria]\nnames = { title = "Clear names", points = 5 }\n')
    bench.run(*grade)
    time_marking(results, baseline)


main()
