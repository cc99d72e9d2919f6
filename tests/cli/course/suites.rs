//! `groups.NAME.tests`.

use serde_json::json;

use super::messages;
use crate::support::*;

const RIGHT: &str = "def half(n):\n    return n / 2\n";

const UNITTEST: &str = "import unittest
from maths import half

class Halves(unittest.TestCase):
    def test_1(self): self.assertEqual(half(1), 0.5)
    def test_2(self): self.assertEqual(half(2), 1)
    def test_3(self): self.assertEqual(half(3), 1.5)
    def test_4(self): self.assertEqual(half(4), 2)
    def test_5(self):
        with self.subTest(): self.assertEqual(half(5), 2.5)
    @unittest.skip('not this year')
    def test_6(self): self.fail()

unittest.main()
";

const PYTEST: &str = "import pytest
from maths import half

@pytest.mark.parametrize('n', [1, 2, 3, 4, 5])
def test_half(n, divisor):
    assert half(n) == pytest.approx(n / divisor)

@pytest.mark.skip
def test_later():
    assert False
";

pub fn has_pytest() -> bool {
    let asked = Ran::of(Desk::new().tool("python3").args(["-c", "import pytest"]));
    available("pytest", asked.code == 0)
}

/// The assignment `a`, whose five tests are in `suite`.
fn desk_with(suite: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "limits.cpu = 2\ngroups.all.tests = ['maths_test.py']");
    desk.write("a/conftest.py", "import pytest\n@pytest.fixture\ndef divisor(): return 2");
    desk.write("a/maths_test.py", suite);
    desk
}

fn each_test_is_a_case(suite: &str) {
    let desk = desk_with(suite);
    desk.write("right/maths (1).py", RIGHT).write("right/conftest.py", "raise SystemExit");
    desk.write("right/maths_test.py", "def test_own(): pass");
    let result = desk.check("a right");
    assert_verdicts(&result, &["passed"; 5]);
    assert_eq!(result["score"], json!(5));

    let faulty = "import os, unittest\ndef half(n):\n    if n == 1: os._exit(0)\n    while n == 2: pass\n    if n == 3: return 1 / 0\n    return n // 2";
    let result = desk.check_python("a", faulty);
    assert_verdicts(&result, &["ended-early", "time-limit", "crashed", "passed", "wrong-output"]);
    let findings = result["findings"].as_array().unwrap();
    let crash = findings.iter().find(|finding| finding["kind"] == "crashed").unwrap();
    assert_eq!(
        (&crash["location"]["file"], &crash["location"]["line"]),
        (&json!("main.py"), &json!(5))
    );

    let skips = "import unittest\ndef half(n): raise unittest.SkipTest";
    for program in ["import sys\nsys.exit(0)", "import os\nos._exit(0)", "input()", skips] {
        let result = desk.check_python("a", program);
        assert_eq!((&result["score"], &result["max_score"]), (&json!(0), &json!(5)), "{program}");
    }
    assert!(messages(&desk.check_python("a", "def halff(n): pass"))[0].contains("has `halff`"));
    assert_verdicts(&desk.check_python("a", "def half(n)"), &["build-failed"; 5]);
}

#[test]
#[ignore = "slow"]
fn each_unittest_test_is_a_case() {
    each_test_is_a_case(UNITTEST);
}

#[test]
#[ignore = "slow"]
fn each_pytest_test_is_a_case() {
    if has_pytest() {
        each_test_is_a_case(PYTEST);
    }
}

#[test]
fn tests_that_hang_never_cost_the_later_ones() {
    let desk = desk_with(UNITTEST);
    desk.write("a/assignment.toml", "limits.cpu = 0.5\ngroups.all.tests = ['maths_test.py']");
    let result = desk.check_python("a", "def half(n):\n    while n < 5: pass\n    return n / 2");
    assert_verdicts(&result, &["time-limit", "time-limit", "time-limit", "time-limit", "passed"]);
}

#[test]
fn a_failed_set_up_fails_its_class_alone() {
    let suite = "import unittest, maths\nclass A(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): maths.half(None)\n    def test_1(self): pass\n    def test_2(self): pass\nclass B(unittest.TestCase):\n    def test_3(self): pass\n";
    assert_verdicts(&desk_with(suite).check_python("a", RIGHT), &["crashed", "crashed", "passed"]);
}

#[test]
fn a_suite_that_does_not_load_is_the_authors_mistake() {
    let desk = desk_with("import unittest\nfrom maths import third\n");
    desk.write("a/solution.py", RIGHT).write("main.py", RIGHT);
    let manifest =
        |tests: &str| format!("reference = 'solution.py'\ngroups.all.tests = ['{tests}']");
    desk.write("a/assignment.toml", manifest("maths_test.py"));
    desk.run("check a main.py").exits(2).says("maths_test.py:2: it does not load");
    desk.write("a/maths_test.py", "import unittest\n\ndef broken(:\n");
    desk.run("check a main.py").exits(2).says("maths_test.py:3: it does not load");
    desk.write("a/maths_test.py", "import unittest");
    desk.run("check a main.py").exits(2).says("has no tests");
    desk.write("a/maths_test.py", UNITTEST).write("a/assignment.toml", manifest("math_test.py"));
    desk.run("check a main.py").exits(2).says("Did you mean `maths_test.py`?");
    desk.write("a/assignment.toml", manifest("maths_test.py::Halfs"));
    desk.run("check a main.py").exits(2).says("has no `Halfs`");
}

#[test]
fn a_missing_pytest_is_the_machines_fault() {
    let desk = desk_with(PYTEST);
    Ran::of(desk.tool("python3").args(["-m", "venv", "--without-pip", "bare"])).exits(0);
    let path = format!("{}:/usr/bin:/bin", desk.path("bare/bin").display());
    desk.write("main.py", RIGHT);
    Ran::of(desk.command("check a main.py").env("PATH", &path)).exits(3).says("needs `pytest`");
    desk.write("a/maths_test.py", UNITTEST);
    Ran::of(desk.command("check a main.py").env("PATH", &path)).exits(0);
}

#[test]
fn no_test_file_is_beside_the_program_and_a_changed_one_is_regraded() {
    let desk = desk_with(UNITTEST);
    let manifest = "reference = 'maths.py'\ngroups.all.tests = ['maths_test.py']\ngroups.more = { tests = ['secret_test.py'], hidden = true }";
    desk.write("a/assignment.toml", manifest).write("a/maths.py", RIGHT);
    desk.write("a/secret_test.py", UNITTEST);
    let spy = "import os\ndef half(n):\n    return 0 if os.path.exists('secret_test.py') or not n else n / 2";
    desk.write("class/ada.py", RIGHT).write("class/bo.py", spy);
    let grade = || {
        desk.run("grade a class --out results").exits(0);
        rows(&desk.json("results/results.json"))
    };
    assert_eq!(grade(), ["ada 10", "bo 10"]);
    desk.write("a/secret_test.py", UNITTEST.replace("half(1), 0.5", "str(half(0)), '0.0'"));
    assert_eq!(grade(), ["ada 10", "bo 9"]);
    desk.run("export student a --out copy").exits(0);
    assert!(!desk.path("copy/secret_test.py").exists() && !desk.path("copy/maths.py").exists());
    assert_verdicts(&desk.check("copy class/ada.py"), &["passed"; 5]);
}

const SPLIT: &str = "import unittest
from maths import half
class Open(unittest.TestCase):
    def test_small(self): self.assertEqual(half(2), 1)
class Secret(unittest.TestCase):
    def test_large(self): self.assertEqual(half(29324), 14662)
";

#[test]
fn a_forged_pass_goes_to_a_person_unless_the_group_runs_in_one_process() {
    let desk = desk_with(UNITTEST);
    let forger = "from unittest.mock import ANY\ndef half(n): return ANY";
    let result = desk.check_python("a", forger);
    assert_eq!((&result["score"], &result["error"]["kind"]), (&json!(null), &json!("untrusted")));
    desk.write(
        "a/assignment.toml",
        "groups.all = { tests = ['maths_test.py'], same_process = true }",
    );
    assert_full_marks(&desk.check_python("a", forger));
}

#[test]
fn a_beginners_main_program_and_neighbours_do_not_keep_the_functions_from_the_tests() {
    let desk = desk_with(if has_pytest() { PYTEST } else { UNITTEST });
    let asks = "while True:\n    try: n = int(input())\n    except: continue\n";
    desk.write("own/maths.py", format!("{asks}{RIGHT}def main():\n    while True: pass\nmain()\n"));
    desk.write("own/code.py", "print(input('Door code: '))");
    assert_full_marks(&desk.check("a own"));
}

#[test]
fn a_missing_function_costs_only_the_tests_that_use_it() {
    let suite = "import unittest
from maths import half, third as part
class Parts(unittest.TestCase):
    def test_half(self): self.assertEqual(half(1), 0.5)
    def test_exists(self): self.assertTrue(callable(part))";
    let result = desk_with(suite).check_python("a", RIGHT);
    assert_verdicts(&result, &["passed", "wrong-output"]);
    assert!(messages(&result)[0].contains("has no `third`"));
}

#[test]
fn a_report_has_the_files_order_a_sub_tests_values_and_what_was_printed() {
    let suite = "import unittest, maths
class Halves(unittest.TestCase):
    def test_one(self):
        for n in (2, 3):
            with self.subTest(n=n): self.assertEqual(maths.half(n), n / 2)
    def test_big(self): self.assertEqual(maths.half(71), 35.5)";
    let desk = desk_with(suite);
    desk.write("main.py", "def half(n):\n    print('seen', 4000 + n)\n    return n // 2");
    desk.run("check a main.py").says("1. Fails the test Halves.test_one (n=3).").says("seen 4003");
    let floods = "def half(n):\n    while n < 9: print('x' * 1000)\n    return n / 2";
    assert_verdicts(&desk.check_python("a", floods), &["output-limit", "passed"]);
}

#[test]
fn a_skip_or_an_expected_failure_earns_nothing_and_costs_nothing() {
    let suite = "import unittest, maths
class Halves(unittest.TestCase):
    def test_half(self): self.assertEqual(maths.half(1), 0.5)
    def test_elsewhere(self): self.skipTest('not on this machine')
    @unittest.expectedFailure
    def test_hard(self): self.fail()
    def test_third(self):
        if not hasattr(maths, 'third'): self.skipTest('not written')";
    let desk = desk_with(suite);
    let whole = format!("{RIGHT}def third(n): pass");
    desk.write("main.py", &whole).run("check a main.py").exits(0);
    desk.write("main.py", RIGHT).run("check a main.py").exits(1);
    desk.write("a/solution.py", &whole);
    desk.write(
        "a/assignment.toml",
        "reference = 'solution.py'\ngroups.all.tests = ['maths_test.py']",
    );
    desk.run("check a main.py").exits(1).says("1 / 2");
    if has_pytest() {
        let marked = "import pytest, maths\ndef test_a(): pass\n@pytest.mark.xfail\ndef test_b(): pass\ndef test_c(): pytest.xfail()";
        desk.write("a/maths_test.py", marked).run("check a main.py").exits(0).says("1 / 1");
    }
}

#[test]
fn gradescopes_decorators_mean_what_they_mean_there() {
    let asked = Ran::of(Desk::new().tool("python3").args(["-c", "import gradescope_utils"]));
    if !available("gradescope-utils", asked.code == 0) {
        return;
    }
    let suite = "import unittest, maths
from gradescope_utils.autograder_utils.decorators import *
class Halves(unittest.TestCase):
    @weight(1.5)
    def test_a(self): self.assertEqual(maths.half(2), 1)
    @weight(9)
    @visibility('after_published')
    def test_b(self): self.assertEqual(maths.half(7311), 3655.5)
    @partial_credit(8)
    def test_c(self, set_score=None): set_score(2 * sum(maths.half(n) == n / 2 for n in range(4)))
    @weight(2)
    @hide_errors('Try odd numbers.')
    def test_d(self): self.assertEqual(maths.half(5551), 2775.5)
    def test_e(self): pass";
    let desk = desk_with(suite);
    desk.write("main.py", "def half(n): return n // 2");
    let ran = desk.run("check a main.py").says("5.5 / 20.5").says("Try odd numbers.");
    assert!(!ran.out.contains("3655") && !ran.out.contains("2775"), "{}", ran.out);
    desk.run("export student a --out copy").exits(2).says("both open and hidden");
}

#[test]
fn hidden_tests_in_an_open_file_reach_no_student() {
    let desk = desk_with(SPLIT);
    let manifest = |more: &str| {
        format!(
            "groups.open = {{ tests = ['maths_test.py::Open']{more} }}\ngroups.secret = {{ tests = ['maths_test.py::Secret'], hidden = true }}"
        )
    };
    desk.write("a/assignment.toml", manifest(""));
    desk.run("export student a --out copy").exits(2).says("both open and hidden");
    let result =
        desk.check_python("a", "def half(n): raise ValueError(open('maths_test.py').read())");
    assert!(result["score"] == json!(0) && !result.to_string().contains("14662"), "{result:#}");
    desk.write("a/maths_test.py", SPLIT.replace("half(2), 1", "open(half(2)).read(), ''"));
    let result = desk.check_python("a", "def half(n): return 'maths_test.py'");
    assert!(result["score"] == json!(0) && !result.to_string().contains("14662"), "{result:#}");
    desk.write("a/assignment.toml", manifest(", same_process = true"));
    desk.run("check a main.py").exits(2).says("Move them to a file of their own");
}
