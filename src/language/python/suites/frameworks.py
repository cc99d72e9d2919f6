"""Finds and runs the tests of a file, with unittest or with pytest."""

from __future__ import annotations

import importlib
import os
import sys
import unittest

from .progress import Entry, Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def is_left_out(*parts: Any) -> bool:
    """Whether unittest always skips a test, or expects it to fail."""
    marks = ("__unittest_skip__", "__unittest_expecting_failure__")
    return any(getattr(part, mark, False) for part in parts for mark in marks)


def place_in_file(kind: type, method: str) -> tuple[int, int]:
    """Modules and classes keep their names in the order in which they were written."""
    classes = list(vars(sys.modules[kind.__module__]))
    methods = [name for base in reversed(kind.__mro__) for name in vars(base)]
    return classes.index(kind.__name__) if kind.__name__ in classes else 0, methods.index(method)


class Result(unittest.TestResult):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress = progress

    def fail(self, test: Any, error: Any, kind: str = "", values: str = "") -> None:
        if isinstance(test, unittest.TestCase):
            self.progress.note(getattr(test, "test_case", test), error, kind, values)
            return
        # A class's or the module's set-up failed, so its tests will not start.
        for other in [entry.test for entry in self.progress.waiting]:
            own = type(other)
            if str(test) in (f"setUpClass ({own.__module__}.{own.__qualname__})", f"setUpModule ({own.__module__})"):
                self.progress.note(other, error, kind)
                self.stopTest(other)

    def addError(self, test: Any, err: Any) -> None:
        self.fail(test, err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.fail(test, err[1], values=subtest._subDescription().replace("(<subtest>)", ""))

    def addSkip(self, test: Any, reason: str) -> None:
        self.fail(test, unittest.SkipTest(reason), "skipped")

    def stopTest(self, test: Any) -> None:
        self.progress.finish(test)


def flatten(suite: Any) -> Iterator[Entry]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
            continue
        kind, name = type(test), test._testMethodName
        method = getattr(test, name)
        if name == "runTest":
            yield Entry(test, test.id(), method, is_left_out(test, method), (sys.maxsize, 0))
        else:
            yield Entry(test, f"{kind.__name__}::{name}", method, is_left_out(test, method), place_in_file(kind, name))


def run_unittest(path: str, progress: Progress) -> None:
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
    unittest.TestSuite(progress.choose(list(flatten(suite)))).run(Result(progress))


class Plugin:
    def __init__(self, progress: Progress, pytest: Any) -> None:
        self.progress = progress
        self.pytest = pytest
        self.items: dict[str, Any] = {}
        # What pytest says of each failed test. It is shown only where no error tells more.
        self.complaints: dict[str, str] = {}

    def entry(self, item: Any) -> Entry:
        function = getattr(item, "obj", None)
        marks = [mark for mark in item.iter_markers() if mark.name in ("skip", "skipif", "xfail")]
        conditions = [mark.args[:1] or [mark.kwargs.get("condition", True)] for mark in marks if mark.name != "skip"]
        is_marked = len(conditions) < len(marks) or any(own and not isinstance(own, str) for (own,) in conditions)
        name = item.nodeid.partition("::")[2]
        return Entry(item, name, function, is_marked or is_left_out(getattr(item, "cls", None), function))

    def pytest_collection_finish(self, session: Any) -> None:
        if not session.testsfailed:
            entries = [self.entry(item) for item in session.items]
            starts: dict[Any, int] = {}
            for number, entry in enumerate(entries):
                item = entry.test
                entry.place = (number, 0)
                # The tests of such a class come by the alphabet.
                if issubclass(getattr(item, "cls", None) or object, unittest.TestCase):
                    entry.place = (starts.setdefault(item.cls, number), place_in_file(item.cls, item.name)[1])
            session.items[:] = self.progress.choose(entries)
            self.items = {item.nodeid: item for item in session.items}

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        error = call.excinfo.value
        if call.when == "collect":
            self.progress.give_up(error.__cause__ or error)
        values = getattr(report, "_sub_test_description", str)()
        self.progress.note(node, error, "failed" if isinstance(error, self.pytest.fail.Exception) else "", values)

    def pytest_runtest_logreport(self, report: Any) -> None:
        item = self.items[report.nodeid]
        if report.failed:
            self.complaints.setdefault(report.nodeid, report.longreprtext)
        elif report.skipped:
            reason = report.wasxfail if hasattr(report, "wasxfail") else report.longrepr[2]
            self.progress.note(item, unittest.SkipTest(reason), "skipped")

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        if nodeid in self.complaints:
            self.progress.note(self.items[nodeid], AssertionError(self.complaints[nodeid]))
        self.progress.finish(self.items[nodeid])


def run_pytest(path: str, progress: Progress, pytest: Any) -> None:
    options = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider", "-qq", "-s", "--tb=line"]
    pytest.main([*options, "--color=no", "--no-summary", path], plugins=[Plugin(progress, pytest)])
