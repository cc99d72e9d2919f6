//! Cases as other tools keep them.

use serde_json::json;

use crate::support::*;

#[test]
fn pairs_are_found_under_their_usual_names() {
    for (input, output) in [
        ("input/input0#.txt", "output/output0#.txt"),
        ("input/#.in", "output/#.out"),
        ("in/#.txt", "expected/#.txt"),
        ("Input#.TXT", "Output#.TXT"),
        ("tests/#/input.txt", "tests/#/expected_output.txt"),
        ("test#_in.txt", "test#_out.txt"),
        ("#.in", "#.expected"),
        ("tests/0#", "tests/0#.a"),
        ("input.#", "output.#"),
    ] {
        let desk = Desk::new();
        for (number, answer) in [("1", "2"), ("3", "6")] {
            desk.write(&format!("a/{}", input.replace('#', number)), number);
            desk.write(&format!("a/{}", output.replace('#', number)), answer);
        }
        assert_verdicts(&desk.check_python("a", HALF_RIGHT), &["passed", "wrong-output"]);
    }
}

#[test]
fn pairs_in_every_layout_count_unless_they_are_ignored() {
    let desk = Desk::with_double();
    desk.write("double/input3.txt", "3").write("double/output3.txt", "7").write("main.py", RIGHT);
    desk.write("double/autograding.json", r#"{"tests": [{"name": "no", "run": "false"}]}"#);
    desk.run("check double main.py").exits(1).says("autograding.json is not read");
    desk.write("double/old/1.in", "1").write("double/old/9.files/a.txt", "");
    desk.write("double/assignment.toml", "ignore = ['*put3.txt', './old/']");
    let ran = desk.run("check double main.py").exits(0);
    assert!(!ran.err.contains("like a case") && !ran.err.contains("like cases"), "{}", ran.err);
}

#[test]
fn classrooms_tests_keep_their_points_and_comparisons() {
    let test = |name: &str, output: &str, comparison: &str, points: u32| {
        json!({ "name": name, "setup": "sudo -H pip3 install numpy && echo ready", "run": "python3 main.py",
            "input": "3", "output": output, "comparison": comparison, "timeout": 10, "points": points })
    };
    let own = json!({ "name": "own", "run": "python3 main_test.py", "input": "", "points": 8 });
    let tests = [
        test("a", "Got 6\r\n", "exact", 1),
        test("b", "6", "included", 2),
        test("c", r"^Got \d$", "regex", 4),
        own,
    ];
    let desk = Desk::new();
    desk.write("a/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
    desk.write("a/main.py", "# Write your program here.");
    desk.write("a/main_test.py", "assert 'Got' in open('main.py').read()");
    desk.write("mine.py", "print('Got', 2 * int(input()))");
    desk.run("check a mine.py").exits(0).says("15 / 15").says("is not run");
    assert_eq!(desk.check_python("a", "print('Got 9')")["score"], json!(12));
    assert_eq!(desk.check_python("a", RIGHT)["score"], json!(2));
    assert_eq!(desk.check_python("a", "print(6)\nexit(1)")["score"], json!(0));
    desk.run("export student a --out copy").exits(0);
    assert_full_marks(&desk.check("copy mine.py"));
    desk.write("b/autograding.json", "{\"tests\": [\n{\"name\": \"x\"}]}");
    desk.run("check b mine.py").exits(2).says("autograding.json:2: missing field `run`");
}

#[test]
fn a_cases_own_files_never_replace_the_main_file() {
    let desk = Desk::with_double();
    desk.write("double/2.files/main.py", RIGHT);
    assert_verdicts(&desk.check_python("double", HALF_RIGHT), &["passed", "wrong-output"]);
}
