//! One output gets one verdict, whatever kind of case holds it.

use crate::support::*;

#[test]
fn a_transcript_a_pair_a_batch_and_a_written_file_agree() {
    for (settings, expected, printed, verdict) in [
        ("tolerance = 0.01", "x=1.000", "x=1.001", "passed"),
        ("tolerance = 0.01", "1.000, 2.000", "1.001, 2.001", "passed"),
        ("tolerance = 0.01", "x=1.000", "x=1.1", "wrong-output"),
        ("ignore_case = true", "ΟΔΟΣ", "οδοσ", "passed"),
        ("", "5\u{a0}kg", "5 kg", "passed"),
        ("", "5 kg", "5  kg", "wrong-output"),
        ("compare = 'words'", "5 kg", "5  kg", "passed"),
    ] {
        let desk = Desk::new();
        let expected = format!("{expected}\n");
        desk.write("a/assignment.toml", settings).write("a/1.transcript", &expected);
        desk.pair("a/2", &"1\n".repeat(200), &expected).pair("a/3", &"1\n".repeat(201), &expected);
        desk.write("a/4.toml", "args = ['file']").write("a/4.out", "");
        desk.write("a/4.written/file", &expected);
        let program = format!(
            "import sys\nprint({printed:?}, file=open('file', 'w') if sys.argv[1:] else None)"
        );
        assert_verdicts(&desk.check_python("a", &program), &[verdict; 4]);
    }
}

#[test]
fn a_binary_file_is_compared_byte_for_byte() {
    let desk = Desk::new();
    desk.pair("a/1", "", "").write("a/1.written/data.bin", Vec::from_iter(0..=255u8));
    for (change, verdict) in
        [("", "passed"), ("data[200] = 201", "wrong-output"), ("del data[13]", "wrong-output")]
    {
        let program =
            format!("data = bytearray(range(256))\n{change}\nopen('data.bin', 'wb').write(data)");
        assert_verdicts(&desk.check_python("a", &program), &[verdict]);
    }
}

#[test]
fn bytes_adds_no_line_break_and_a_last_one_is_named_in_any_mode() {
    let desk = Desk::new();
    desk.pair("a/1", "ab", "2").write("a/assignment.toml", "compare = 'bytes'");
    let finding = |program: &str| desk.check_python("a", program)["findings"][0]["message"].clone();
    assert_eq!(
        finding("import sys\nprint(len(sys.stdin.read()), end='')"),
        serde_json::Value::Null
    );
    assert_eq!(finding("print(2)"), "The output ends with a line break, and it should not.");
    desk.pair("a/1", "ab", "2\n");
    let missing = "The output should end with a line break, and it does not.";
    assert_eq!(finding("print(2, end='')"), missing);
    desk.write("a/assignment.toml", "compare = 'exact'");
    assert_eq!(finding("print(2, end='')"), missing);
}

#[test]
fn a_long_trace_in_a_hidden_case_is_no_syntax_error_and_shows_nothing() {
    let desk = Desk::with_double();
    desk.pair("double/secret/1", "HIDDEN-7731\n", "no number\n");
    desk.write("double/assignment.toml", "groups.cases = {}\ngroups.secret.hidden = true");
    desk.write(
        "main.py",
        "import sys
def even(text, depth): return odd(text, depth - 1) if depth else int(text)
def odd(text, depth): return even(text, depth - 1)
line = input()
for step in range(300): print('debug: step', step, 'of', line.ljust(17), file=sys.stderr)
print(even(line, 120) * 2)",
    );
    assert_verdicts(&desk.check("double main.py --show-hidden"), &["passed", "passed", "crashed"]);
    assert!(!desk.run("check double main.py").exits(1).out.contains("HIDDEN"));
}
