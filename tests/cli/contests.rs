//! Referees, checkers, batches and problem packages.

use serde_json::json;

use crate::support::*;

const GUESS_REFEREE: &str = "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(8):
    line = sys.stdin.readline()
    if not line: break
    if int(line) == secret:
        print('correct', flush=True)
        sys.exit(42)
    print('lower' if int(line) > secret else 'higher', flush=True)
open(sys.argv[3] + 'judgemessage.txt', 'w').write('Too many guesses.')
sys.exit(43)
";
const GUESSER: &str = "low, high = 1, 100
while True:
    guess = (low + high) // 2
    print(guess)
    reply = input()
    if reply == 'correct': break
    low, high = (low, guess - 1) if reply == 'lower' else (guess + 1, high)
";
/// Accepts any two numbers whose sum is the input.
const SUM_CHECKER: &str = "import sys
if sum(map(int, sys.stdin.read().split())) == int(open(sys.argv[1]).read()): sys.exit(42)
open(sys.argv[3] + 'teammessage.txt', 'w').write('The sum is wrong. ' + ' '.join(sys.argv[4:]))
sys.exit(43)
";

fn guessing() -> Desk {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "referee = 'referee.py'\nlimits = { cpu = 1, wall = 1 }")
        .write("a/referee.py", GUESS_REFEREE)
        .write("a/1.in", "77");
    desk
}

#[test]
fn a_referee_gives_the_verdict_and_the_report_shows_why() {
    let desk = guessing();
    for path in ["", "--portable", "--portable --no-sandbox"] {
        let result = desk.write("main.py", GUESSER).check(&format!("a main.py {path}"));
        assert_full_marks(&result);
        assert_eq!(
            result["cases"][0]["dialogue"][0],
            json!({ "output": "50\n", "input": "higher" })
        );
    }
    desk.write("main.py", "while True:\n    print(1)\n    input()")
        .run("check a main.py")
        .exits(1)
        .says("Too many guesses.")
        .says("input > higher");
    assert_verdicts(&desk.check_python("a", "print(1)\n1 / 0"), &["crashed"]);
    assert_verdicts(&desk.check_python("a", "print('1\\n' * 8, end='')\n1 / 0"), &["wrong-output"]);
}

#[cfg(target_os = "linux")]
#[test]
fn two_sides_that_wait_for_each_other_are_noticed_without_a_timeout() {
    guessing()
        .write("main.py", "input()")
        .run("check a main.py")
        .exits(1)
        .says("while the referee waited");
}

#[test]
fn a_referee_that_crashes_or_hangs_is_the_assignments_fault() {
    let desk = guessing();
    for (referee, message) in [
        ("1 / 0", "ZeroDivisionError"),
        ("import time\ntime.sleep(60)", "hung"),
        ("input()", "exited with code 0"),
    ] {
        let ran = desk
            .write("a/referee.py", referee)
            .write("main.py", GUESSER)
            .run("check a main.py --format json")
            .exits(2)
            .says(message);
        assert_eq!(ran.json()["score"], json!(null));
    }
}

#[test]
fn a_checker_accepts_any_right_answer() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "checker = 'check.py'")
        .write("a/check.py", SUM_CHECKER)
        .write("a/1.in", "10");
    assert_full_marks(&desk.check_python("a", "print(3, int(input()) - 3)"));
    desk.write("main.py", "print(1, 1)").run("check a main.py").exits(1).says("The sum is wrong.");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hundred_megabytes_are_compared_in_constant_memory() {
    let desk = Desk::new();
    desk.pair("a/1", "", &format!("{}\n", "x".repeat(999)).repeat(100_000))
        .write("a/assignment.toml", "limits = { cpu = 20, wall = 200 }");
    desk.write("main.py", "for n in range(100_000): print('x' * 999 if n < 99_999 else 'y')");
    let measure = "import resource, subprocess, sys\nsubprocess.run(sys.argv[1:])\nprint(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024, file=sys.stderr)";
    let ran = Ran::of(desk.tool("python3").args(["-c", measure, GRADER, "check", "a", "main.py"]))
        .says("On line 100000 of the output");
    assert!(ran.err.trim().parse::<u32>().unwrap() < 60, "{} MB", ran.err);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_the_programs_own_and_limits_differ_by_language() {
    let desk = Desk::new();
    desk.pair("a/1", "", "").write(
        "a/assignment.toml",
        "batch = true\n[limits]\nmemory_mb = 20\nlanguage.python.memory_mb = 200",
    );
    let peak = |result: serde_json::Value| result["cases"][0]["peak_memory_mb"].as_f64().unwrap();
    // Until it starts the program, the child maps pages of our binary, which a debug build has many of.
    assert!(peak(desk.check("a -- true")) < 14.0);
    let result = desk.check_python("a", "x = b'x' * (64 << 20)");
    assert_full_marks(&result);
    assert!((64.0..100.0).contains(&peak(result)));
}

fn package(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", settings);
    for (name, input, answer) in [("sample/1", "1", "Half 0.5"), ("secret/deep/2", "3", "Half 1.5")]
    {
        desk.write(&format!("p/data/{name}.in"), input)
            .write(&format!("p/data/{name}.ans"), answer);
    }
    desk
}

#[test]
#[ignore = "slow"]
fn a_legacy_package_runs_with_its_flags_and_its_samples_verify() {
    let desk = package(
        "name: Half\nvalidator_flags: float_tolerance 1e-3\nlimits:\n  time_multiplier: 2\n",
    );
    for (name, source) in [
        ("accepted/a.py", "print('HALF\\n', int(input()) / 2 + 1e-4)"),
        ("wrong_answer/a.py", "print('Half 0.5')"),
        ("time_limit_exceeded/a.py", "while True: pass"),
        ("run_time_error/a.py", "exit(1)"),
    ] {
        desk.write(&format!("p/submissions/{name}"), source);
    }
    desk.run("verify p").exits(0).says("1 s of CPU time");
    desk.write("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive")
        .run("verify p")
        .exits(1)
        .says("✗ accepted/a.py");
}

#[test]
fn custom_and_interactive_validators_run_in_both_formats() {
    let new = "problem_format_version: 2025-09\nname: x\nlimits: {time_limit: 2}\n";
    for (settings, folder) in
        [("validation: custom", "output_validators/v"), (new, "output_validator")]
    {
        let desk = package(settings);
        desk.write(&format!("p/{folder}/v.py"), SUM_CHECKER)
            .write("p/data/secret/test_group.yaml", "output_validator_args: [strict]");
        assert_verdicts(
            &desk.check_python("p --show-hidden", "print(1)"),
            &["passed", "wrong-output"],
        );
        desk.run("check p main.py --show-hidden").says("The sum is wrong. strict");
        for format in ["text", "json", "junit", "markdown", "github"] {
            let ran = desk.run(&format!("check p main.py --format {format}")).exits(1);
            assert!(!ran.out.contains("strict"), "{}", ran.out);
        }
    }
    for (settings, folder) in [
        ("validation: custom interactive", "output_validators/v"),
        (&format!("{new}type: interactive"), "output_validator"),
    ] {
        let desk = package(settings);
        desk.write(&format!("p/{folder}/v.py"), GUESS_REFEREE)
            .write(&format!("p/{folder}/build"), "#!/bin/sh\ncp start run\n");
        desk.write(
            &format!("p/{folder}/start"),
            "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/v.py\" \"$@\"\n",
        );
        assert_verdicts(&desk.check_python("p --show-hidden", GUESSER), &["passed"; 2]);
    }
}

#[test]
fn a_packages_samples_in_other_languages_are_skipped_by_name() {
    let desk = package("name: Half");
    desk.write("p/submissions/accepted/a.kt", "fun main() {}")
        .write("p/submissions/accepted/a.rb", "#!/usr/bin/no-such-language\n")
        .write(
            "p/submissions/accepted/old.py",
            "#!/usr/bin/env python2\nprint 'Half', input() / 2.0",
        );
    desk.run("verify p").exits(1).says("nothing shows that it can be solved");
    desk.write("p/submissions/accepted/a.py", "print('Half', int(input()) / 2)");
    let ran = desk.run("verify p").exits(0).says("✓ accepted/a.py");
    assert_eq!(ran.out.matches("skipped, its language is not supported").count(), 3, "{}", ran.out);
    desk.write(
        "p/submissions/submissions.yaml",
        "accepted/a.py: {authors: A, model_solution: true}",
    );
    desk.run("verify p").exits(0);
    desk.write("p/submissions/submissions.yaml", "accepted/*: {permitted: [AC, WA]}");
    desk.run("verify p").exits(1).says("`permitted` is not supported");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interactive_package_wants_its_output_flushed_and_allows_deep_recursion() {
    let desk = package("validation: custom interactive\nlimits: {time_limit: 2, memory: 300}");
    let unflushed = GUESSER.replace("input()", "__import__('sys').stdin.readline().strip()");
    let deep =
        "import resource\nassert resource.getrlimit(resource.RLIMIT_STACK)[0] == 300 << 20\n";
    desk.write("p/output_validators/v.py", GUESS_REFEREE)
        .write("p/submissions/accepted/a.py", format!("{deep}{GUESSER}"))
        .write("p/submissions/time_limit_exceeded/a.py", unflushed);
    desk.run("verify p").exits(0);
    desk.run("check p p/submissions/time_limit_exceeded/a.py --show-hidden")
        .exits(1)
        .says("is the output flushed?");
}

#[test]
fn the_default_validator_folds_only_ascii_and_reads_numbers_as_kattis_does() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "validator_flags: float_tolerance 0.1");
    let cases = [
        ("Yes", "yES", "passed"),
        ("Ä", "ä", "wrong-output"),
        ("1", "1.", "passed"),
        ("100", "+1.0E2", "passed"),
        ("1.5", "1.5.", "wrong-output"),
        ("1.5.", "1.5", "wrong-output"),
        ("1", "nan", "wrong-output"),
    ];
    for (number, (answer, printed, _)) in cases.iter().enumerate() {
        desk.write(&format!("p/data/secret/{number}.in"), printed)
            .write(&format!("p/data/secret/{number}.ans"), answer);
    }
    assert_verdicts(
        &desk.check_python("p --show-hidden", "print(input())"),
        &cases.map(|(.., verdict)| verdict),
    );
}

#[test]
fn what_a_package_needs_and_we_lack_is_refused_by_name() {
    for (settings, name) in [
        ("type: scoring", "`scoring`"),
        ("validator_flags: fuzzy", "`fuzzy`"),
        ("constants: {n: 1}", "`constants`"),
        ("limts: {}", "`limits`"),
    ] {
        package(settings).write("a.py", RIGHT).run("check p a.py").exits(2).says(name);
    }
}

/// The right Minesweeper with some replacements, as `a.py`.
fn minesweeper(edits: &[(&str, &str)]) -> Desk {
    let path = format!("{ROOT}/fixtures/minesweeper/submissions/accepted/minesweeper.py");
    let mut source = std::fs::read_to_string(path).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{old}");
        source = source.replace(old, new);
    }
    let desk = Desk::new();
    desk.write("a.py", source);
    desk
}

#[test]
fn the_minesweeper_referee_says_what_it_missed() {
    for (old, new, advice) in [
        ("You quit.", "Bye.", r#"should print "You quit.""#),
        ("len(flags) < len(mines)", "False", "as many flags as mines"),
    ] {
        let desk = minesweeper(&[(old, new)]);
        desk.run("check minesweeper a.py --case flags --case start/tall").exits(1).says(advice);
    }
}

#[test]
fn minesweeper_charges_one_fault_once_and_shows_its_turn() {
    let result = minesweeper(&[("len(flags) < len(mines)", "True")]).check("minesweeper a.py");
    let finding = &result["findings"][0];
    assert_eq!((&result["score"], &finding["cost"]), (&json!(84), &json!(16)), "{finding:#}");
    // The game went on to its end, and the last command that is shown is the one too many.
    let last = finding["inputs"].as_array().unwrap().last().unwrap().as_str().unwrap();
    let (row, column) = last.strip_prefix("flag ").unwrap().split_once(' ').unwrap();
    let message = finding["message"].as_str().unwrap();
    assert!(message.contains(&format!("row {row}, column {column}")), "{finding:#}");
}

#[test]
fn minesweeper_catches_mines_that_are_laid_at_zero_percent() {
    minesweeper(&[("< percent", "<= percent")])
        .run("check minesweeper a.py --case start/no-mines")
        .exits(1)
        .says("0 percent of mines had a mine");
}

#[test]
fn minesweeper_takes_presentation_for_slips_and_colours_for_nothing() {
    let banner = (
        "rows, columns, percent =",
        "print('Ready? Hit a mine and you lost!')\nrows, columns, percent =",
    );
    let goodbye = ("print(ending)", "print(ending)\ninput('Bye. Press Enter. ')");
    let prompt = (r"Command?\n", "Your move: ");
    let colours = (r#"return "*""#, r#"return "\x1b[31m*\x1b[0m""#);
    let pauses = ("    show(False)", "    show(False)\n    __import__('time').sleep(0.3)");
    for (edits, score) in [(&[banner, goodbye, prompt][..], 97), (&[colours, pauses], 100)] {
        let result = minesweeper(edits).check("minesweeper a.py");
        assert_eq!(result["score"], json!(score), "{:#}", result["findings"]);
    }
}

#[test]
fn bidding_shows_the_smallest_wrong_auction_with_a_hint_that_fits() {
    let desk = Desk::new();
    for (state, case, auction, hint) in [
        ("x ^ (t - s) % (k + 1)", "small", "2 1 1", "at or over its target"),
        ("x + max(t - s, 0) % (k + 1)", "small", "0 1 3", "several items"),
        ("x ^ max(t - s, 0) % k", "small", "0 1 1", "only one item"),
        ("(x ^ max(t - s, 0) % (k + 1)) % 2**32", "large", "0 4294967296 4294967296", "32 bits"),
    ] {
        let source = format!(
            "for _ in range(int(input())):
    x = 0
    for _ in range(int(input())):
        s, t, k = map(int, input().split())
        x = {state}
    print('First' if x else 'Second')"
        );
        let findings =
            &desk.write("a.py", source).check(&format!("bidding a.py --case {case}"))["findings"];
        let details = findings[0]["details"].as_str().unwrap();
        assert!(details.contains(hint) && details.contains(auction), "{findings:#}");
        assert_eq!(findings.as_array().unwrap().len(), 1);
    }
    desk.write("a.py", "input('How many? ')")
        .run("check bidding a.py --case examples")
        .says("no prompts");
}

#[test]
fn the_other_bundled_assignments_grade_a_class_from_any_folder() {
    for (name, right, faulty) in [
        ("minesweeper", "minesweeper.py", "mines_move.py"),
        ("bidding", "bidding.py", "ignores_k.py"),
    ] {
        let desk = Desk::new();
        let read = |path: String| {
            std::fs::read(format!("{ROOT}/fixtures/{name}/submissions/{path}")).unwrap()
        };
        desk.write("class/a.py", read(format!("accepted/{right}")))
            .write("class/b.py", read(format!("wrong-output/{faulty}")));
        let students = &desk
            .run(&format!("grade {name} class --out r --format json --no-sandbox"))
            .exits(0)
            .json()["students"];
        assert_eq!(
            (&students[0]["score"], &students[1]["pass_mark_reached"]),
            (&json!(100), &json!(false))
        );
    }
}
