//! `grader check` on tikkupeli, as a student uses it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use predicates::prelude::*;
use serde_json::json;

use crate::support::*;

const PATHS: [&str; 3] = ["", "--portable", "--portable --no-sandbox"];

#[test]
fn the_reference_prints_the_three_examples() {
    for example in 1..=3 {
        let read = |extension| {
            std::fs::read_to_string(format!(
                "{ROOT}/fixtures/tikkupeli/examples/{example}.{extension}"
            ))
            .unwrap()
        };
        assert_cmd::Command::new(env!("CARGO_BIN_EXE_tikkupeli"))
            .write_stdin(read("in"))
            .assert()
            .success()
            .stdout(read("out"));
        assert_cmd::Command::new(GRADER)
            .args(["play", "tikkupeli"])
            .write_stdin(read("in"))
            .assert()
            .success()
            .stdout(read("out"));
    }
}

#[test]
fn a_students_own_command_gets_a_score_in_the_contracts_json() {
    let desk = Desk::new();
    desk.write("tikkupeli.py", sample("wrong-output/refuses_40.py"));
    let result = desk.run("check tikkupeli --format json -- python3 tikkupeli.py").exits(1).json();
    for (field, value) in [
        ("format", json!(1)),
        ("assignment", json!("tikkupeli")),
        ("status", json!("graded")),
        ("max_score", json!(300)),
    ] {
        assert_eq!(result[field], value);
    }
    assert_eq!(
        (&result["pass_mark_reached"], &result["isolation"]),
        (&json!(true), &json!("none"))
    );
    assert_eq!(
        each(&result["groups"], "name"),
        ["examples", "pile", "starter", "strategy", "illegal", "ending"]
    );
    assert_eq!(each(&result["findings"], "kind"), ["wrong-output"]);
    assert_eq!(
        (&result["findings"][0]["inputs"], &result["findings"][0]["cases"][0]),
        (&json!(["40"]), &json!("pile/40"))
    );
    desk.run("check tikkupeli --fail-under 250").exits(0);
    desk.run("check tikkupeli --case pile/40").exits(1).says("0 of the 1 chosen");
    desk.run("check tikkupeli --case pile/39 --verbose").exits(0).says("input > 39");
    desk.run("check tikkupeli --case pile/400").exits(2).says("Did you mean");
}

fn right_on_every_path(file: &str) {
    let desk = Desk::new();
    for path in PATHS {
        // `verify` runs the whole suite on the usual path. These cases have every kind of step.
        let cases = "--case examples --case pile/19 --case starter/20-empty --case illegal/20-kayttaja-4 --case strategy/21-tietokone";
        assert_full_marks(&desk.check(&format!(
            "tikkupeli {ROOT}/fixtures/tikkupeli/submissions/accepted/{file} {cases} {path}"
        )));
    }
}

#[test]
#[ignore = "slow"]
fn right_python_and_rust_programs_pass_on_every_path() {
    ["loop.py", "classes.py", "bare_prompts.py", "readline.py", "notepad.py", "tikkupeli.rs"]
        .into_iter()
        .for_each(right_on_every_path);
}

#[test]
#[ignore = "slow"]
fn right_programs_in_other_languages_pass_on_every_path() {
    for (tool, file) in [
        ("gcc", "tikkupeli.c"),
        ("g++", "tikkupeli.cpp"),
        ("javac", "Tikkupeli.java"),
        ("node", "tikkupeli.js"),
    ] {
        if has(tool) {
            right_on_every_path(file);
        }
    }
}

#[test]
fn node_drops_no_line_while_it_waits_for_a_timer() {
    let slow = "pelaa({ question: (p) => new Promise((go) => setTimeout(go, 300)).then(() => paate.question(p)) })";
    let desk = Desk::new();
    desk.write(
        "a.js",
        sample("accepted/tikkupeli.js").replace("pelaa(paate).", &format!("{slow}.")),
    );
    for path in PATHS.into_iter().filter(|_| has("node")) {
        assert_full_marks(
            &desk.check(&format!("tikkupeli a.js --case examples/3 --case pile/19 {path}")),
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_node_program_ends_when_it_would_in_a_terminal() {
    if !has("node") {
        return;
    }
    let program = |close: &str| {
        format!(
            "const ask = () => new Promise((done) => {{
               const lines = require('readline').createInterface({{ input: process.stdin }});
               lines.question('', (line) => {{ {close}; done(line) }});
             }});
             ask().then((a) => ask().then((b) => console.log(a * b)));"
        )
    };
    let desk = Desk::new();
    desk.write("a/1.transcript", "<<2>>\n<<3>>\n6")
        .write("closes.js", program("lines.close()"))
        .write("stays.js", program(""))
        .write("whole.js", "console.log(require('fs').readFileSync(0).length)")
        .pair("b/1", "2\n3\n", "4\n");
    for path in PATHS {
        assert_verdicts(&desk.check(&format!("a closes.js {path}")), &["passed"]);
        assert_verdicts(&desk.check(&format!("b whole.js {path}")), &["passed"]);
        desk.run(&format!("check a stays.js {path}")).exits(1).says("readline's close()");
    }
    desk.run("check a -- node closes.js").exits(0);
}

#[test]
fn a_java_program_that_needs_a_terminal_is_told_what_to_use() {
    let source = "class A { public static void main(String[] a) { System.console().readLine(); } }";
    if has("javac") {
        Desk::with_double().write("A.java", source).run("check double A.java").says("Scanner");
    }
}

#[test]
fn a_ready_executable_scores_in_full() {
    let desk = Desk::new();
    // With its debugging tables it would be larger than a submission may be.
    Ran::of(desk.tool("strip").args(["-S", "-o", "game", env!("CARGO_BIN_EXE_tikkupeli")]))
        .exits(0);
    let result = desk.check("tikkupeli game");
    assert_eq!(
        (&result["score"], &result["program"]["language"]),
        (&json!(300), &json!("executable"))
    );
}

#[test]
#[ignore = "slow"]
fn other_ways_to_read_and_to_save_pass() {
    let desk = Desk::new();
    let with_input = |definition: &str| format!("{definition}\n{}", sample("accepted/loop.py"));
    let programs = [
        with_input(
            "import os\ndef input(p):\n    print(p)\n    return b''.join(iter(lambda: os.read(0, 1), b'\\n')).decode()",
        ),
        with_input(
            "f = open('/dev/stdin')\ndef input(p):\n    print(p)\n    return f.readline()[:-1]",
        ),
        with_input(
            "import select, sys\ndef input(p):\n    print(p)\n    select.select([0], [], [])\n    return sys.stdin.readline()[:-1]",
        ),
        with_input(
            "import queue, sys, threading\nq = queue.Queue()\nimport os\ndef feed():\n    while True: q.put(os.read(0, 99).decode()[:-1])\nthreading.Thread(target=feed, daemon=True).start()\ndef input(p):\n    print(p)\n    return q.get()",
        ),
        with_input("import time\ntime.sleep(0.4)"),
    ];
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(sample("accepted/loop.py").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let ansi = [&b"# Teht\xe4v\xe4\r\n"[..], sample("accepted/loop.py").as_bytes()].concat();
    for program in programs.into_iter().map(String::into_bytes).chain([utf16, ansi]) {
        desk.write("tikkupeli.py", program);
        for path in PATHS {
            assert_full_marks(&desk.check(&format!(
                "tikkupeli --case examples --case pile/19 --case illegal/20-kayttaja-4 {path}"
            )));
        }
    }
}

#[test]
fn what_a_buffered_program_prints_after_a_case_has_stopped_is_no_slip() {
    let desk = Desk::new();
    desk.write(
        "a/assignment.toml",
        "compare = 'words'\nwording = { cost = 0.5, max = 1 }\nlanguages.python.unbuffered = false",
    )
    .write("a/1.transcript", "How many apples?<<1>>\nHow many pears?[[stop]]")
    .write(
        "main.py",
        "import sys\nsys.stdin.read()\nprint('How many apples?How many pears?Goodbye')",
    );
    for path in PATHS {
        assert_verdicts(&desk.check(&format!("a main.py {path}")), &["passed"]);
    }
}

#[test]
fn mistakes_that_look_right_in_a_terminal_are_named() {
    let bold =
        "print = lambda *text, say=print: say('\\x1b[1m\\x1b[32m\\x1b[44m', *text, '\\x1b[0m')\n";
    let echo =
        "def input(prompt, ask=input):\n    print(answer := ask(prompt))\n    return answer\n";
    let stderr = "import sys\nprint = lambda *text, say=print: (sys.exit if 'Laiton' in str(text) else say)(*text)\n";
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args(["-R", &format!("{ROOT}/fixtures/tikkupeli"), "strict"])).exits(0);
    let manifest = desk.read("strict/assignment.toml").replace("scoring = \"rules\"", "");
    desk.write("strict/assignment.toml", manifest);
    for (mistake, note) in
        [(bold, "a code for a colour"), (echo, "the input itself"), (stderr, "went to stderr")]
    {
        let source = format!("{mistake}{}", sample("accepted/loop.py"));
        let findings = &desk.check_python("./strict", &source)["findings"];
        let has_note = |finding: &serde_json::Value| finding["notes"].to_string().contains(note);
        assert!(has_note(&findings[0]), "{findings:#}");
        // A short input before a message is also a slip of that message.
        assert!(
            mistake != echo || findings.as_array().unwrap().iter().all(has_note),
            "{findings:#}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_script_runs_by_its_first_line_and_one_that_cannot_start_is_never_a_zero() {
    let desk = Desk::with_double();
    for options in ["", "--no-sandbox"] {
        let run = |program: &[u8]| {
            desk.write("program", program).run(&format!("check double program {options}"))
        };
        run(b"#!/bin/sh\r\nread n\r\necho $((2 * n))\r\n").exits(0);
        run(format!("#!/opt/my/own/python3\n{RIGHT}").as_bytes()).exits(0);
        run(b"#!/usr/bin/env -S no-such-language -x\n").exits(3).says("needs `no-such-language`");
        run(b"#!/usr/bin/no-such-language\n").exits(3).says("not installed");
        run(b"MZ\x90\0rest").exits(1).says("built for Windows");
        run(b"\x7fELF and the rest of a header").exits(1).says("Its source is needed");
    }
    desk.write("a.kt", "fun main() {}").run("check double a.kt").exits(1).says("knows (.py, .c,");
}

#[test]
fn the_users_terminal_settings_do_not_reach_their_own_command() {
    let desk = Desk::new();
    desk.pair("a/1", "", "None None\n")
        .write("main.py", "import os\nprint(os.getenv('TERM'), os.getenv('COLUMNS'))");
    Ran::of(desk.command("check a -- python3 main.py").envs([("TERM", "xterm"), ("COLUMNS", "9")]))
        .exits(0);
}

#[test]
#[ignore = "slow"]
fn faulty_programs_lose_points_on_the_portable_path_too() {
    let desk = Desk::new();
    for (file, case, verdict) in [
        ("presentation/press_enter.py", "illegal/20-kayttaja-4", "wording"),
        ("presentation/press_enter.py", "examples/3", "wording"),
        ("wants-more-input/reads_everything.py", "illegal/20-kayttaja-0", "wants-more-input"),
        ("wrong-output/refuses_40.py", "pile/40", "wrong-output"),
        ("wording/typos.py", "strategy/21-tietokone", "wording"),
        ("below-pass-mark/empty.py", "pile/20", "ended-early"),
    ] {
        desk.write("tikkupeli.py", sample(file));
        for path in PATHS {
            assert_verdicts(&desk.check(&format!("tikkupeli --case {case} {path}")), &[verdict]);
        }
    }
}

#[test]
fn failure_reports_read_well() {
    let desk = Desk::new();
    for file in [
        "wrong-output/two_faults.py",
        "wording/umlauts.py",
        "presentation/press_enter.py",
        "wants-more-input/reads_everything.py",
        "ended-early/no_result.py",
        "time-limit/never_asks_again.py",
        "output-limit/computer_never_moves.py",
        "below-pass-mark/main_not_called.py",
        "below-pass-mark/always_takes_one.py",
    ] {
        let report = desk.write("tikkupeli.py", sample(file)).run("check tikkupeli").exits(1).out;
        insta::assert_snapshot!(file.split(['/', '.']).nth(1).unwrap(), report);
    }
    insta::assert_snapshot!(
        "finnish",
        desk.write("tikkupeli.py", sample("wrong-output/two_faults.py"))
            .run("check tikkupeli --lang fi")
            .out
    );
}

#[test]
fn one_fault_is_one_finding_wherever_it_shows() {
    for (right, faulty, message) in [
        ("tikut - maara", "tikut - maara; print('debug', tikut)", "extra line \"debug 17\""),
        ("print(\"Tikkuja on jaljella 0 kpl.\")", "", "left out \"Tikkuja on jaljella 0 kpl.\""),
        ("ottaa?\\n", "ottaa? > ", "added \">\""),
    ] {
        let result = Desk::new()
            .check_python("tikkupeli", &sample("accepted/loop.py").replace(right, faulty));
        assert!(
            matches!(each(&result["findings"], "message")[..], [only] if only.contains(message)),
            "{:#}",
            result["findings"]
        );
    }
}

#[test]
fn invisible_characters_and_escape_codes_are_shown_safely() {
    let desk = Desk::new();
    desk.pair("greet/1", "", "Hello, world\n");
    desk.write("main.py", "import sys\nsys.stdout.buffer.write(b'Hello,\\xc2\\xa0w\\x1b[2Jorld\\xff\\n')\nsys.stderr.write('\\x1b]0;title\\x07')");
    insta::assert_snapshot!(desk.run("check greet main.py").out);
}

#[test]
fn a_crash_names_the_students_own_line_in_every_language() {
    let desk = Desk::with_double();
    for (tool, file, source) in [
        ("python3", "a.py", "import json\ndef f():\n    json.loads('x')\nf()\n"),
        ("gcc", "a.c", "int main(void) {\n  volatile int *p = 0;\n  *p = 1;\n}\n"),
        (
            "javac",
            "A.java",
            "public class A {\n  public static void main(String[] a) {\n    Integer.parseInt(\"x\");\n  }\n}\n",
        ),
        ("node", "a.js", "function f() {\n  let x = null;\n  x.y();\n}\nf();\n"),
        ("rustc", "a.rs", "fn main() {\n  let x: Option<u8> = None;\n  x.unwrap();\n}\n"),
    ] {
        if has(tool) {
            let result = desk.write(file, source).check(&format!("double {file}"));
            assert_verdicts(&result, &["crashed"; 2]);
            assert!(
                result["findings"][0]["message"]
                    .as_str()
                    .unwrap()
                    .contains(&format!("in {file}, line 3")),
                "{result:#}"
            );
        }
    }
}

#[test]
fn a_syntax_error_is_said_once() {
    let desk = Desk::with_double();
    for (tool, file, source) in [
        ("python3", "a.py", "x = 1\nif x\n"),
        ("gcc", "a.c", "int main() {\n  x = ;\n}\n"),
        ("node", "a.js", "let x;\nif )\n"),
    ] {
        if has(tool) {
            let result = desk.write(file, source).check(&format!("double {file}"));
            assert_verdicts(&result, &["build-failed"; 2]);
            assert_eq!(
                (
                    result["findings"].as_array().unwrap().len(),
                    &result["findings"][0]["location"]["line"]
                ),
                (1, &json!(2))
            );
        }
    }
}

#[test]
fn a_missing_interpreter_gives_advice_and_no_score() {
    let desk = Desk::with_double();
    let ran = Ran::of(
        desk.write("a.py", RIGHT)
            .command("check double a.py --format json")
            .env("PATH", "/nowhere"),
    )
    .exits(3)
    .says("Install Python");
    assert_eq!(
        (&ran.json()["status"], &ran.json()["score"], &ran.json()["error"]["kind"]),
        (&json!("error"), &json!(null), &json!("missing-tool"))
    );
}

#[test]
fn a_language_that_does_not_work_here_is_never_a_zero() {
    let desk = Desk::with_double();
    desk.write("a.py", RIGHT).write("a.rs", "fn main() {}");
    for (settings, file, code) in [
        ("languages.python.run = ['false']", "a.py", 3),
        ("languages.rust.build = ['false', '{out}']", "a.rs", 2),
        ("limits.memory_mb = 1", "a.py", 3),
    ] {
        desk.write("double/assignment.toml", settings)
            .run(&format!("check double {file}"))
            .exits(code)
            .says("even a program that does nothing");
    }
}

#[test]
fn wrong_usage_says_the_way_out() {
    let desk = Desk::new();
    desk.run("check tikkupli").exits(2).says("Did you mean `tikkupeli`?");
    desk.run("check tikkupeli").exits(2).says("there is no tikkupeli.py in this folder");
    desk.run("check tikkupeli -- python3 tikkupeli.py").exits(2).says("no such file");
    desk.run("check tikkupeli --report xml=a").exits(2).says("Choose from");
}

#[test]
fn the_language_comes_from_the_flag_the_assignment_or_the_locale() {
    let desk = Desk::with_double();
    desk.write("a.py", RIGHT);
    let in_finland = |line| Ran::of(desk.command(line).env("LANG", "fi_FI.UTF-8"));
    in_finland("check double a.py").says("Pisteet: 2 / 2");
    desk.write("double/assignment.toml", "lang = 'en'");
    in_finland("check double a.py").says("Score: 2 / 2");
    in_finland("check double a.py --lang fi").says("Pisteet");
}

#[test]
fn colour_is_used_only_where_it_is_wanted_and_a_closed_pipe_is_quiet() {
    let desk = Desk::with_double();
    desk.write("a.py", HALF_RIGHT);
    let coloured = predicate::str::contains("\x1b[");
    desk.command("check double a.py")
        .env("CLICOLOR_FORCE", "1")
        .env_remove("NO_COLOR")
        .assert()
        .stdout(coloured.clone());
    desk.command("check double a.py")
        .env("CLICOLOR_FORCE", "1")
        .env("NO_COLOR", "1")
        .assert()
        .stdout(coloured.not());
    for (line, code) in [("check double a.py", 1), ("completions bash", 0), ("man", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        desk.command(line)
            .stdout(writer)
            .assert()
            .code(code)
            .stderr(predicate::str::contains("pipe").not());
    }
}

#[test]
fn watch_checks_again_on_each_save() {
    let desk = Desk::with_double();
    let mut child = desk
        .write("a.py", HALF_RIGHT)
        .command("check double a.py --watch")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut scores = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.starts_with("Score"));
    assert_eq!(scores.next().unwrap(), "Score: 1 / 2.");
    desk.write("a.py", RIGHT);
    assert!(scores.any(|score| score.starts_with("Score: 2 / 2")));
    signal(&child, rustix::process::Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
