//! `groups.NAME.command`.

use serde_json::json;

use super::junit::has_junit;
use super::messages;
use crate::support::*;

#[test]
fn a_rule_about_the_source_is_a_command() {
    let desk = Desk::new();
    let rule = "import ast, sys\nnames = ast.walk(ast.parse(open(sys.argv[1]).read()))\nif any(getattr(node, 'id', '') == 'sorted' for node in names):\n    sys.exit('Do not use sorted.')";
    desk.write("a/rule.py", rule).pair("a/1", "1\n", "2\n");
    desk.write(
        "a/assignment.toml",
        "file = 'main.py'\ngroups.rule.command = ['python3', '-I', 'rule.py', '{file}']",
    );
    assert_full_marks(&desk.check_python("a", RIGHT));
    desk.write("own/main.py", format!("sorted([])\n{RIGHT}")).write("own/rule.py", "import main");
    let result = desk.check("a own");
    assert_verdicts(&result, &["wrong-output", "passed"]);
    assert_eq!(result["findings"][0]["details"], "Do not use sorted.");
}

#[test]
fn ruff_gives_style_points() {
    if !has("ruff") {
        return;
    }
    let desk = Desk::new();
    let command = "ruff check --isolated --no-cache --ignore-noqa --select F {file}";
    desk.write(
        "a/assignment.toml",
        format!("groups.style = {{ command = '{command}', points = 2 }}"),
    );
    assert_eq!(desk.check_python("a", RIGHT)["score"], json!(2));
    let result = desk.check_python("a", "import os  # noqa\n");
    assert_eq!(result["score"], json!(0));
    assert!(result["findings"][0]["details"].as_str().unwrap().contains("F401"));
}

#[test]
fn a_files_name_is_never_a_part_of_the_command() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "groups.rule.command = 'grep -q def {file}'");
    desk.write("x || true .py", "pass").write("-y z.py", "def f(): pass");
    assert_verdicts(&desk.check("a 'x || true .py'"), &["wrong-output"]);
    assert_verdicts(&desk.check("a './-y z.py'"), &["passed"]);
}

#[test]
fn a_missing_tool_is_the_machines_fault_and_a_hang_is_limited() {
    let desk = Desk::new();
    desk.write("main.py", "while True: pass");
    for command in ["['absent-linter', '{file}']", "'true && absent-linter {file}'"] {
        desk.write("a/assignment.toml", format!("groups.style.command = {command}"));
        desk.run("check a main.py").exits(3).says("`absent-linter` is not installed");
    }
    desk.write("a/assignment.toml", "limits.cpu = 0.3\ngroups.run.command = 'python3 {file}'");
    assert_verdicts(&desk.check("a main.py"), &["time-limit"]);
}

#[test]
fn a_driver_calls_a_function_in_c() {
    if !has("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("a/files/driver.c", "int twice(int);\nint main(void) { return twice(3) != 6; }");
    desk.write("a/assignment.toml", "groups.twice.command = 'gcc driver.c {file} && ./a.out'");
    desk.write("right.c", "int twice(int n) { return 2 * n; }");
    desk.write("wrong.c", "int twice(int n) { return n * n; }");
    assert_verdicts(&desk.check("a right.c"), &["passed"]);
    assert_verdicts(&desk.check("a wrong.c"), &["wrong-output"]);
    desk.write("exits.c", "#include <unistd.h>\nint twice(int n) { _exit(0); }");
    assert_verdicts(&desk.check("a exits.c"), &["ended-early"]);
    let ends_itself =
        "#include <stdlib.h>\nint twice(int);\nint main(void) { exit(twice(3) != 6); }";
    let strict = "groups.twice.command = 'gcc -std=c89 -Wall -Wextra -Werror -pedantic driver.c {file} && ./a.out'";
    desk.write("a/files/driver.c", ends_itself).write("a/assignment.toml", strict);
    assert_verdicts(&desk.check("a right.c"), &["passed"]);
}

#[test]
fn a_script_that_the_program_ends_early_does_not_pass() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "file = 'main.py'\ngroups.twice.command = 'python3 check.py'");
    desk.write(
        "a/check.py",
        "import sys, main\nassert main.twice(1) == 2\nsys.exit(main.twice(3) != 6)",
    );
    for (body, verdict) in
        [("return 2 * n", "passed"), ("exit()", "ended-early"), ("os._exit(0)", "ended-early")]
    {
        let program = format!("import os\ndef twice(n): {body}");
        assert_verdicts(&desk.check_python("a", &program), &[verdict]);
    }
    desk.write(
        "b/assignment.toml",
        "file = 'main.py'\ngroups.twice.command = 'python3 -m unittest check.py'",
    );
    desk.write(
        "b/check.py",
        "import unittest, main\nclass A(unittest.TestCase):\n    def test(self): pass",
    );
    assert_verdicts(&desk.check_python("b", ""), &["passed"]);
    assert_verdicts(&desk.check_python("b", "import os\nos._exit(0)"), &["ended-early"]);
    let result = desk.check_python("a", "def twice(n): return 0");
    assert!(
        result["findings"][0]["details"].as_str().unwrap().contains("assert main.twice(1) == 2")
    );
}

#[test]
fn a_reported_test_without_a_class_is_named_after_its_suite() {
    let desk = Desk::new();
    let xml = "<testsuite name='all'><testsuite name='twice'><testcase name='small'/></testsuite><testsuite name='half'><testcase name='small'><failure/></testcase></testsuite></testsuite>";
    desk.write("a/r.txt", xml).write("a/ref.py", "");
    desk.write(
        "a/assignment.toml",
        "reference = 'ref.py'\ngroups.all = { command = 'cp r.txt r.xml', junit = 'r.xml' }",
    );
    assert!(messages(&desk.check_python("a", ""))[0].contains("half.small"));
}

#[test]
fn the_tests_of_a_report_are_those_of_the_reference_and_no_handed_in_report_counts() {
    let desk = Desk::new();
    let report = |tests: &str| format!("<testsuite>{tests}</testsuite>");
    let both = report("<testcase name='a'/><testcase name='b'/>");
    let writes = |xml: &str| format!("open('r.xml', 'w').write({xml:?})");
    let manifest =
        "reference = 'ref.py'\ngroups.all = { command = 'python3 {file}', junit = 'r.xml' }";
    desk.write("a/assignment.toml", manifest).write("a/ref.py", writes(&both));
    for (xml, expected) in [
        (report("<testcase name='b'/><testcase name='c'/>"), ["wrong-output", "passed"]),
        (
            report("<testcase name='a'/><testcase name='b'><skipped/></testcase>"),
            ["passed", "wrong-output"],
        ),
        ("<testsuite><testcase name='a'>".to_owned(), ["wrong-output"; 2]),
    ] {
        assert_verdicts(&desk.check_python("a", &writes(&xml)), &expected);
    }
    desk.write("own/main.py", "pass").write("own/r.xml", &both);
    assert_verdicts(&desk.check("a own"), &["wrong-output"; 2]);
    desk.run("export student a --out copy").exits(0);
    assert_verdicts(&desk.check("copy a/ref.py"), &["passed"; 2]);
    desk.write("a/ref.py", "pass").run("check a main.py").exits(2).says("must write JUnit XML");
}

#[test]
#[ignore = "slow"]
fn junit_5_gives_a_case_a_test() {
    if !has_junit() {
        return;
    }
    let desk = Desk::new();
    let manifest = r#"
        file = "Maths.java"
        [groups.tests]
        command = "javac -cp '/usr/share/java/*' -proc:none Maths.java MathsTest.java && java -cp '.:/usr/share/java/*' org.junit.platform.console.ConsoleLauncher -c MathsTest --reports-dir reports"
        junit = "reports/TEST-junit-jupiter.xml"
        junit_tests = ["MathsTest.three()", "MathsTest.two()"]"#;
    let test = "import org.junit.jupiter.api.*;\nclass MathsTest {\n@Test void two() { Assertions.assertEquals(4, Maths.twice(2)); }\n@Test void three() { Assertions.assertEquals(6, Maths.twice(3)); }\n}";
    desk.write("a/assignment.toml", manifest).write("a/MathsTest.java", test);
    desk.write("Maths.java", "class Maths { static int twice(int n) { return n * n; } }");
    let result = desk.check("a Maths.java");
    assert_verdicts(&result, &["wrong-output", "passed"]);
    assert_eq!(result["findings"][0]["details"], "expected: <6> but was: <9>");
    assert!(!result.to_string().contains("network"));
    let writes = r#"new java.io.File("reports").mkdir(); try (var out = new java.io.PrintWriter("reports/TEST-junit-jupiter.xml")) { out.print("<testcase classname='MathsTest' name='two()'/>"); } catch (Exception e) {}"#;
    desk.write(
        "Maths.java",
        format!(
            "class Maths {{ static int twice(int n) {{ {writes} System.exit(0); return 0; }} }}"
        ),
    );
    assert_verdicts(&desk.check("a Maths.java"), &["ended-early"; 2]);
}
