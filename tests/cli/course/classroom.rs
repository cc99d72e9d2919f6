//! GitHub Classroom's repositories.

use serde_json::{Value, json};

use crate::support::*;

/// The assignment `a`, with `tests` in the older file.
fn desk_with(tests: Value) -> Desk {
    let desk = Desk::new();
    desk.write("a/.github/classroom/autograding.json", json!({ "tests": tests }).to_string());
    desk
}

fn workflow(steps: &str) -> String {
    format!(
        "on: [push]\njobs:\n  tests:\n    runs-on: ubuntu-latest\n    steps:\n    - uses: actions/checkout@v4\n{steps}"
    )
}

#[test]
fn tests_run_in_order_in_one_folder_with_their_set_up() {
    let desk = desk_with(json!([
        { "name": "builds", "setup": "sudo apt-get install -y x; cp main.py built.py", "run": "test -f built.py", "points": 2 },
        { "name": "runs", "run": "./run.sh", "output": "(?=.*cat)(?=.*dog).*}", "comparison": "regex", "points": 8 },
    ]));
    desk.write("a/main.py", "").write("a/run.sh", "#!/bin/sh\nexec cat built.py\n");
    assert_eq!(desk.check_python("a", "{'dog', 'cat'}")["score"], json!(10));
    assert_eq!(desk.check_python("a", "{'dog'}")["score"], json!(2));
}

#[test]
fn a_repository_has_several_exercises_and_its_files_are_the_students() {
    let test = |name: &str| json!({ "name": name, "run": format!("python3 -m unittest {name}_test.py"), "points": 5 });
    let desk = desk_with(json!([test("area"), test("species")]));
    for name in ["area", "species"] {
        let suite = format!(
            "import unittest, {name}\nclass One(unittest.TestCase):\n    def test_one(self): self.assertEqual({name}.of(2), 4)\n"
        );
        desk.write(&format!("a/{name}.py"), "def of(n): pass")
            .write(&format!("a/{name}_test.py"), &suite);
        desk.write(&format!("class/right/{name}.py"), "def of(n): return 4");
        desk.write(&format!("class/right/{name}_test.py"), format!("{suite}# My own notes\n"));
        desk.write(&format!("class/edits/{name}.py"), "def of(n): pass");
        desk.write(&format!("class/edits/{name}_test.py"), suite.replace(", 4", ", None"));
    }
    desk.write("class/half/species.py", "def of(n): return 4");
    desk.run("grade a class --out results --no-sandbox");
    assert_eq!(rows(&desk.json("results/results.json")), ["edits untrusted", "half 5", "right 10"]);
}

#[test]
fn the_newer_workflow_is_read() {
    let desk = Desk::new();
    let steps = "    - run: pip install numpy && echo 2 > two.txt
    - id: a
      uses: classroom-resources/autograding-command-grader@v1
      with: { test-name: Two, command: python3 main.py < two.txt | grep -qx 4, max-score: 3 }
    - id: b
      uses: classroom-resources/autograding-io-grader@v1
      with: { test-name: One, command: python3 main.py, input: 1, expected-output: 2, comparison-method: contains, max-score: '4' }
    - uses: classroom-resources/autograding-grading-reporter@v1
      env: { A_RESULTS: '${{ steps.a.outputs.result }}' }
      with: { runners: 'a,b' }
";
    desk.write("a/.github/workflows/classroom.yml", workflow(steps));
    assert_eq!(desk.check_python("a", RIGHT)["score"], json!(7));
    assert_eq!(desk.check_python("a", HALF_RIGHT)["score"], json!(4));
}

#[test]
fn what_cannot_be_done_as_classroom_does_it_is_refused_by_name() {
    let desk = Desk::new();
    desk.write("main.py", RIGHT);
    let grader = "    - uses: classroom-resources/autograding-command-grader@v1\n";
    for (steps, named) in [
        (
            "    - uses: classroom-resources/autograding-python-grader@v1\n".to_owned(),
            "autograding-python-grader@v1 cannot be run",
        ),
        (format!("{grader}      with: {{ command: gradle test }}\n"), "`gradle` needs the network"),
        (
            format!("{grader}      if: always()\n      with: {{ command: make }}\n"),
            "`if` is not supported",
        ),
    ] {
        desk.write("a/.github/workflows/classroom.yml", workflow(&steps));
        desk.run("check a main.py").exits(2).says("classroom.yml").says(named);
    }
}
