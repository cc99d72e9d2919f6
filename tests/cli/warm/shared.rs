//! One run for cases that start alike.

use std::collections::HashSet;

use serde_json::Value;

use crate::support::*;

/// Each case types the digits of its name, and the program answers each with a mark of its run.
fn write_cases(desk: &Desk, names: &[&str]) {
    for name in names {
        let digits = name.rsplit('/').next().unwrap().chars().filter(char::is_ascii_digit);
        let turns: String = digits.map(|digit| format!("? <<{digit}>>\n{digit} [..]\n")).collect();
        desk.write(&format!("a/{name}.transcript"), format!("{turns}? [[stop]]\n"));
    }
}

const MARKS: &str =
    "import random, sys\nrun = random.random()\nwhile True:\n    digit = input('? ')\n";

fn runs(result: &Value) -> usize {
    let mark = |case: &Value| case["dialogue"][1]["output"].as_str().unwrap()[1..].to_owned();
    result["cases"].as_array().unwrap().iter().map(mark).collect::<HashSet<_>>().len()
}

#[test]
fn a_beginning_shares_a_run_but_not_across_visibility_or_with_its_own_repeat() {
    let desk = Desk::new();
    write_cases(
        &desk,
        &[
            "open/1",
            "open/12",
            "open/123",
            "open/123again",
            "open/2",
            "secret/1",
            "secret/1234",
            "secret/23",
        ],
    );
    desk.write("a/assignment.toml", "[groups.open]\n[groups.secret]\nhidden = true");
    // Hidden cases show no dialogue, so the program keeps a log.
    desk.write("main.py", format!("open('log', 'a').write('.')\n{MARKS}    print(digit, run)"));
    for (how, expected) in [("", 5), ("--cold", 8)] {
        desk.write("log", "");
        assert_full_marks(&desk.check(&format!("a {how} -- python3 main.py")));
        assert_eq!(desk.read("log").len(), expected);
    }
    assert_eq!(runs(&desk.check("a --verbose --case open -- python3 main.py")), 3);
}

#[test]
fn each_case_of_a_shared_run_has_its_own_verdict_limits_and_errors() {
    let desk = Desk::new();
    write_cases(&desk, &["1", "12", "123"]);
    desk.write("a/assignment.toml", "limits.cpu = 0.4");
    for (turn, verdicts) in [
        ("print('no' if digit == '2' else digit, 0)", ["passed", "wrong-output", "wrong-output"]),
        ("print(digit, 1 / (digit != '3'))", ["passed", "passed", "crashed"]),
        ("while digit == '3': pass\n    print(digit, 0)", ["passed", "passed", "time-limit"]),
        (
            "print(digit, file=sys.stderr)\n    print('no' if digit == '3' else digit, 0)",
            ["passed", "passed", "wrong-output"],
        ),
    ] {
        desk.write("main.py", format!("{MARKS}    {turn}"));
        let [shared, cold] =
            ["", "--cold"].map(|how| desk.check(&format!("a main.py --verbose {how}")));
        assert_verdicts(&shared, &verdicts);
        assert_eq!(shared, cold);
    }
}

#[test]
fn a_program_that_hangs_before_its_input_is_run_twice_and_no_more() {
    let desk = Desk::new();
    write_cases(&desk, &["x/1", "x/2", "x/3", "y/4", "z/5"]);
    desk.write("a/assignment.toml", "limits.cpu = 0.3");
    desk.write("main.py", "open('log', 'a').write('.')\nwhile True: pass");
    // One more run looks for the line of the loop.
    for how in ["", "--cold"] {
        desk.write("log", "");
        assert_verdicts(
            &desk.check(&format!("a --jobs 1 {how} -- python3 main.py")),
            &["time-limit"; 5],
        );
        assert_eq!(desk.read("log").len(), 2 + 1);
    }
}

#[test]
fn node_starts_without_a_heap_limit_until_it_needs_one() {
    let desk = Desk::new();
    desk.pair("a/1", "", "limited\n").write("a/assignment.toml", "limits.memory_mb = 100");
    let is_limited = "process.execArgv.join().includes('old-space')";
    if has("node") {
        desk.write("main.js", format!("console.log({is_limited} ? 'limited' : 'quick')"));
        desk.run("check a main.js").exits(1).says("quick");
        assert_full_marks(&desk.check("a main.js --cold"));
        desk.write(
            "main.js",
            format!("if (!{is_limited}) Buffer.alloc(150e6, 1); console.log('limited')"),
        );
        assert_full_marks(&desk.check("a main.js"));
    }
}
