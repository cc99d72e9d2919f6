"""Lists or runs the tests of a unittest or pytest file: python THIS FILE.

Standard input has one request. Each message to the grader is MARK and a line of JSON, among what
the tests print; compare/calls/protocol.rs describes them. A test's key is its name without its
parameters and its number among those of that name, since parameters may show a solution's values.
"""

from __future__ import annotations

import importlib
import json
import os
import random
import re
import sys
import time
import traceback
import unittest
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

MARK = b"\0grader\0"
FRAMEWORKS = re.compile(r"[/\\](unittest|_pytest|pluggy|importlib)[/\\]|^<frozen ")
NEEDS_PYTEST = re.compile(r"^\s*(import|from) pytest\b|^def test|^class Test\w*(\((object)?\))?:", re.MULTILINE)
NOT_FOUND = re.compile(r"cannot import name '(?P<a>\w+)' from '(?P<b>[\w.]+)'|has no attribute '(?P<c>\w+)'")

stream = os.fdopen(os.dup(1), "wb")
request = json.loads(sys.stdin.readline())


def tell(event: str, **fields: object) -> None:
    stream.write(MARK + json.dumps({"event": event, **fields}).encode() + b"\n")
    stream.flush()


def describe(error: BaseException) -> dict[str, object]:
    frames = traceback.extract_tb(error.__traceback__)
    kept = [frame for frame in frames if frame.filename != __file__ and not FRAMEWORKS.search(frame.filename)]
    trace = "".join(traceback.format_list(kept[-8:]) + traceback.format_exception_only(type(error), error))
    message = str(error)[:2000].encode("utf-8", "replace").decode()
    found: dict[str, object] = {
        "types": [kind.__name__ for kind in type(error).__mro__],
        "message": message,
        "trace": trace.replace(os.getcwd() + os.sep, "")[:6000].encode("utf-8", "replace").decode(),
    }
    in_test = bool(kept) and os.path.relpath(kept[-1].filename) in request["given"]
    if isinstance(error, ModuleNotFoundError):
        found["module"] = error.name
    elif in_test and isinstance(error, (ImportError, AttributeError)) and (named := NOT_FOUND.search(message)):
        owner = sys.modules.get(named["b"]) if named["b"] else getattr(error, "obj", None)
        if owner is not None:
            found["missing"] = {"name": named["a"] or named["c"], "known": dir(owner)[:1000]}
    return found


class Progress:
    """Chooses the tests that were asked for, and tells how each ends."""

    def __init__(self) -> None:
        self.keys: dict[int, str] = {}
        self.errors: dict[int, BaseException] = {}
        self.start = time.monotonic()

    def choose(self, tests: Iterable[tuple[Any, str, bool]]) -> list[Any]:
        """Takes each test with its name, and whether the suite itself always skips it."""
        counts: Counter[str] = Counter()
        by_key = {}
        listed = []
        for test, name, is_skipped in tests:
            base = name.partition("[")[0]
            counts[base] += 1
            key = self.keys[id(test)] = f"{base} {counts[base]}"
            by_key[key] = test
            if not is_skipped:
                listed.append({"key": key, "name": name})
        tell("loaded", tests=listed)
        self.start = time.monotonic()
        return [by_key[key] for key in request["tests"] if key in by_key]

    def give_up(self, error: BaseException) -> None:
        """Ends as a program does that cannot start."""
        described = describe(error)
        tell("unloadable", error=described)
        os.write(2, str(described["trace"]).encode())
        os._exit(1)

    def note(self, test: object, error: BaseException | None) -> None:
        self.errors.setdefault(id(test), error or AssertionError())

    def finish(self, test: object) -> None:
        error = self.errors.get(id(test))
        seconds = time.monotonic() - self.start
        tell("tested", key=self.keys[id(test)], error=None if error is None else describe(error), seconds=seconds)


progress = Progress()


class Result(unittest.TestResult):
    def __init__(self, tests: list[Any]) -> None:
        super().__init__()
        self.waiting = list(tests)

    def fail(self, test: Any, error: BaseException | None) -> None:
        if isinstance(test, unittest.TestCase):
            progress.note(getattr(test, "test_case", test), error)
            return
        # A class's or the module's set-up failed, so its tests will not start.
        for other in list(self.waiting):
            kind = type(other)
            if str(test) in (f"setUpClass ({kind.__module__}.{kind.__qualname__})", f"setUpModule ({kind.__module__})"):
                progress.note(other, error)
                self.stopTest(other)

    def addError(self, test: Any, err: Any) -> None:
        self.fail(test, err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.fail(test, err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        self.fail(test, unittest.SkipTest(reason))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.fail(test, AssertionError("The test was expected to fail."))

    def stopTest(self, test: Any) -> None:
        self.waiting = [other for other in self.waiting if other is not test]
        progress.finish(test)


def flatten(suite: Any) -> Iterator[tuple[Any, str, bool]]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
            continue
        method = getattr(test, test._testMethodName)
        is_skipped = any(getattr(part, "__unittest_skip__", False) for part in (test, method))
        is_plain = test._testMethodName != "runTest"
        yield test, f"{type(test).__name__}::{test._testMethodName}" if is_plain else test.id(), is_skipped


def run_unittest(path: str) -> None:
    folder, name = os.path.split(os.path.splitext(path)[0])
    while folder and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, os.path.abspath(folder))
    # Some files start their own run without a guard.
    vars(unittest)["main"] = lambda *arguments, **options: None
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromModule(importlib.import_module(name))
    if loader.errors:
        raise RuntimeError(loader.errors[0])
    tests = progress.choose(flatten(suite))
    unittest.TestSuite(tests).run(Result(tests))


def run_pytest(path: str, pytest: Any) -> None:
    def is_skipped(item: Any) -> bool:
        conditional = any(mark.args[:1] == (True,) for mark in item.iter_markers("skipif"))
        by_unittest = any(getattr(getattr(item, part, None), "__unittest_skip__", False) for part in ("cls", "obj"))
        return conditional or by_unittest or item.get_closest_marker("skip") is not None

    class Plugin:
        def pytest_collection_finish(self, session: Any) -> None:
            if not session.testsfailed:
                tests = [(item, item.nodeid.partition("::")[2], is_skipped(item)) for item in session.items]
                session.items[:] = progress.choose(tests)
                self.items = {item.nodeid: item for item in session.items}

        def pytest_exception_interact(self, node: Any, call: Any) -> None:
            error = call.excinfo.value
            if call.when == "collect":
                progress.give_up(error.__cause__ or error)
            else:
                progress.errors[id(node)] = error

        def pytest_runtest_logreport(self, report: Any) -> None:
            if report.failed:
                progress.note(self.items[report.nodeid], AssertionError(report.longreprtext))
            elif report.skipped and not hasattr(report, "wasxfail"):
                progress.note(self.items[report.nodeid], unittest.SkipTest(report.longrepr[2]))

        def pytest_runtest_logfinish(self, nodeid: str) -> None:
            progress.finish(self.items[nodeid])

    # A student's own settings and fixtures are no part of the suite.
    folder = path
    while folder:
        folder = os.path.dirname(folder)
        fixtures = os.path.join(folder, "conftest.py")
        if os.path.isfile(fixtures) and fixtures not in request["given"]:
            os.remove(fixtures)
    options = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider", "-qq", "-s", "--tb=line"]
    pytest.main([*options, "--color=no", "--no-summary", path], plugins=[Plugin()])


def main() -> None:
    path = sys.argv[1]
    request["given"] = [os.path.normpath(name) for name in request["given"]]
    with open(path, encoding="utf-8", errors="replace") as file:
        source = file.read()
    # Only `def test_...(self)` in a TestCase is for unittest to find.
    needs_pytest = NEEDS_PYTEST.search(source) or "unittest" not in source and "TestCase" not in source
    try:
        pytest = importlib.import_module("pytest") if needs_pytest else None
    except ImportError:
        tell("lacks", tool="pytest")
        return
    sys.path[:1] = [os.getcwd()]
    sys.argv = [path]
    sys.modules.pop(request["module"], None)
    # A suite that draws its tests at random must have the same ones in every run.
    random.seed(0)
    try:
        if pytest:
            run_pytest(path, pytest)
        else:
            run_unittest(path)
    except BaseException as error:
        progress.give_up(error)


main()
# Nothing that a submission left running may hold the result up.
os._exit(0)
