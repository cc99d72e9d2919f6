//! JUnit 5 files in `groups.NAME.tests`.

use serde_json::json;

use super::messages;
use crate::support::*;

const TESTS: &str = r#"import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MathsTest {
    Maths maths;
    @BeforeEach void fresh() { maths = new Maths(); }
    @ParameterizedTest @CsvSource({"2, 4", "3, 6"})
    void twice(int n, int result) { assertEquals(result, maths.twice(n)); }
    @Test void half() { assertEquals(2, maths.half(4)); }
    @Test void square() { assertEquals(9, maths.square(3)); }
    @Test void negate() { assertEquals(-1, maths.negate(1)); }
    @Nested class Inverse { @Test void ofOne() { assertEquals(1, maths.inverse(1)); } }
    @Test void same() { assertEquals(1, maths.same(1)); }
    @Test @Disabled void later() { fail(); }
}"#;

const RIGHT: &str = "class Maths {
    int twice(int n) { return 2 * n; }
    int half(int n) { return n / 2; }
    int square(int n) { return n * n; }
    int negate(int n) { return -n; }
    int inverse(int n) { return 1 / n; }
    int same(int n) { return n; }
}";

pub fn has_junit() -> bool {
    let jar = std::path::Path::new("/usr/share/java/junit-platform-console-standalone.jar");
    has("javac") && available("JUnit 5", jar.exists())
}

fn desk() -> Desk {
    let desk = Desk::new();
    let manifest = "file = 'Maths.java'\nlimits.cpu = 1\ngroups.all.tests = ['MathsTest.java']";
    desk.write("a/assignment.toml", manifest).write("a/MathsTest.java", TESTS);
    desk
}

#[test]
fn a_missing_junit_is_the_machines_fault_and_doctor_says_how_to_get_it() {
    let desk = desk();
    desk.write("Maths.java", RIGHT);
    let without = |line| Ran::of(desk.command(line).env("GRADER_JUNIT", "absent.jar"));
    without("check a Maths.java").exits(3).says("needs `JUnit 5`");
    without("doctor").says("apt install junit5");
}

#[test]
#[ignore = "slow"]
fn an_exit_a_loop_or_a_missing_method_costs_only_the_tests_that_meet_it() {
    if !has_junit() {
        return;
    }
    let desk = desk();
    let faulty = RIGHT
        .replace("return 2 * n;", "System.out.println(\"got \" + n); return n * n;")
        .replace("return n / 2;", "System.exit(0); return 0;")
        .replace("int square(int n) { return n * n; }", "int square(int n) { while (true) {} }")
        .replace("negate", "negat")
        .replace("1 / n", "1 / (n - 1)");
    desk.write("own/Maths.java", faulty).write("own/Test.java", "class Test { broken }");
    let result = desk.check("a own");
    let verdicts =
        ["wrong-output", "ended-early", "time-limit", "wrong-output", "crashed", "passed"];
    assert_verdicts(&result, &verdicts);
    assert_eq!(result["cases"][4]["name"], "all/MathsTest.Inverse.ofOne");
    let said = messages(&result).join("\n");
    assert!(said.contains("n=3") && said.contains("but it has `negat`"), "{said}");
    let findings = result["findings"].as_array().unwrap();
    let crash = findings.iter().find(|finding| finding["kind"] == "crashed").unwrap();
    assert_eq!(crash["location"]["line"], json!(6));
    assert!(result.to_string().contains("got 3") && !result.to_string().contains("network"));
}

#[test]
#[ignore = "slow"]
fn a_submission_that_reaches_for_the_results_gets_no_score_from_them() {
    if !has_junit() || sandboxes().is_empty() {
        return;
    }
    let desk = desk();
    desk.write(
        "a/assignment.toml",
        "file = 'Maths.java'\ngroups.all.tests = ['MathsTest.java::MathsTest::half']",
    );
    let with = |body: &str| {
        format!(
            "class Maths {{ int half(int n) {{ try {{ {body} }} catch (Exception e) {{}} return 0; }} }}"
        )
    };
    let claim = r#"new java.io.FileOutputStream(java.io.FileDescriptor.out).write("\n{\"event\":\"tested\",\"key\":\"MathsTest::half\",\"values\":\"\",\"printed\":\"\",\"seconds\":0}\n".getBytes()); Runtime.getRuntime().halt(0);"#;
    let reads = r#"if (new java.io.File("MathsTest.java").exists() || Maths.class.getResource("MathsTest.class") != null) return 2;"#;
    desk.write("class/claims/Maths.java", with(claim)).write("class/reads/Maths.java", with(reads));
    desk.write("class/reflects/Maths.java", with(r#"Class.forName("MathsTest"); return 2;"#));
    let assertions = "class Assertions { static void assertEquals(int a, int b) {} }";
    desk.write("class/shadows/Maths.java", format!("{}\n{assertions}", with("")));
    desk.write("class/right/Maths.java", RIGHT);
    desk.write(
        "a/MathsTest.java",
        TESTS.replace("{ assertEquals(2", "{ Assertions.assertEquals(2"),
    );
    desk.run("grade a class --out results");
    assert_eq!(
        rows(&desk.json("results/results.json")),
        ["claims 0", "reads 0", "reflects untrusted", "right 1", "shadows untrusted"]
    );
}

#[test]
#[ignore = "slow"]
fn a_test_that_does_not_compile_with_the_reference_is_the_authors_mistake() {
    if !has_junit() {
        return;
    }
    let desk = desk();
    desk.write("a/solution/Maths.java", RIGHT.replace("half", "halve")).write("Maths.java", RIGHT);
    desk.write(
        "a/assignment.toml",
        "reference = 'solution/Maths.java'\ngroups.all.tests = ['MathsTest.java']",
    );
    desk.run("check a Maths.java").exits(2).says("MathsTest.java:11: cannot find symbol");
}
