//! Dialogues that leave more to the student: their own prompts, and the markers of format 2.

use crate::support::*;

fn with_transcript(settings: &str, transcript: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/assignment.toml", settings).write("a/1.transcript", transcript);
    desk
}

/// Each program gets its verdict, on every path and under either scoring.
#[track_caller]
fn assert_judged(transcript: &str, programs: &[(&str, &str)]) {
    for scoring in ["share", "rules"] {
        let desk = with_transcript(&format!("format = 2\nscoring = '{scoring}'"), transcript);
        for (program, verdict) in programs {
            desk.write("main.py", program);
            for how in ["", "--cold", "--portable"] {
                let result = desk.check(&format!("a main.py {how}"));
                assert_eq!(result["cases"][0]["verdict"], *verdict, "{scoring} {how}\n{program}");
            }
        }
    }
}

#[test]
fn free_prompts_cost_nothing_and_an_answer_must_still_be_refused() {
    let desk = with_transcript("prompts = 'any'", "Height: <<0>>\nHeight: <<2>>\n#\n##\n");
    let draw = "for row in range(height): print('#' * (row + 1))";
    for ask in [
        "while (height := int(input('How tall? '))) < 1: pass",
        "while (height := int(input())) < 1: print('At least one, please.')",
    ] {
        assert_full_marks(&desk.check_python("a", &format!("{ask}\n{draw}")));
    }
    let takes_zero = format!("height = int(input('How tall? '))\n{draw}");
    assert_verdicts(&desk.check_python("a", &takes_zero), &["ended-early"]);
    let draws_wrong = "while int(input('How tall? ')) < 1: pass\nprint('##\\n#')";
    assert_verdicts(&desk.check_python("a", draws_wrong), &["wrong-output"]);
}

#[test]
#[ignore = "slow"]
fn a_number_has_a_tolerance_of_its_own() {
    assert_judged(
        "Radius: <<2>>\n2 gives [[number 12.57 0.01]] square metres.\n",
        &[
            ("print(input('Radius: '), 'gives 12.566370 square metres.')", "passed"),
            ("print(input('Radius: '), 'gives 12.59 square metres.')", "wrong-output"),
            ("input('Radius: ')\nprint('2.001 gives 12.57 square metres.')", "wrong-output"),
        ],
    );
}

#[test]
fn a_regular_expression_takes_any_length_that_fits_and_students_see_its_example() {
    let transcript = "It is [[regex /\\d+:\\d\\d( \\w+)?/ 12:30]] now, says the clock.\n";
    assert_judged(
        transcript,
        &[
            ("print('It is 9:05 now, says the clock.')", "passed"),
            ("print('It is 9:05 am now, says the clock.')", "passed"),
            ("print('It is 12.30 now, says the clock.')", "wrong-output"),
        ],
    );
    let desk = with_transcript("format = 2", transcript);
    let ran = desk.write("main.py", "print('It is late')").run("check a main.py").exits(1);
    assert!(!ran.says("It is 12:30 now").out.contains("regex"));
}

#[test]
#[ignore = "slow"]
fn the_input_can_end() {
    let sums = "total = 0\ntry:\n    while True: total += int(input('Item: '))\n";
    assert_judged(
        "Item: <<3>>\nItem: <<4>>\nItem: [[eof]]\nTotal: 7\n",
        &[
            (&format!("{sums}except EOFError: print('Total:', total)"), "passed"),
            (&format!("{sums}except EOFError: print('\\nTotal:', total)"), "passed"),
            (&format!("{sums}except ValueError: print('Total:', total)"), "crashed"),
            (&format!("{sums}except EOFError: print('Total:', total + 1)"), "wrong-output"),
        ],
    );
}

#[test]
#[ignore = "slow"]
fn standard_error_and_a_failing_exit_can_be_expected() {
    assert_judged(
        "[[stderr Usage: [..] FILE]]\n[[fails]]\n",
        &[
            ("exit('Usage: main.py FILE')", "passed"),
            ("import sys\nprint('debug\\nUsage: x FILE\\n', file=sys.stderr)\nexit(7)", "passed"),
            ("exit('No file')", "wrong-output"),
            ("import sys\nprint('Usage: x FILE', file=sys.stderr)", "wrong-output"),
            ("raise ValueError('Usage: x FILE')", "crashed"),
        ],
    );
    assert_judged(
        "No such file.\n[[exit 2]]\n",
        &[
            ("print('No such file.')\nexit(2)", "passed"),
            ("print('No such file.')", "wrong-output"),
        ],
    );
}

#[test]
fn in_format_1_the_new_markers_are_text_with_a_warning() {
    let desk = with_transcript("", "[[number 1 2]]\n");
    desk.write("main.py", "print('[[number 1 2]]')");
    desk.run("check a main.py").exits(0).says("Put `format = 2`");
}

#[test]
fn a_mistake_in_a_marker_is_the_authors_with_its_line() {
    for (settings, marker, mistake) in [
        ("", "[[eof]] Bye", "must end its line"),
        ("format = 2", "[[number 3.14]]", "[[number 3.14 0.01]]"),
        ("format = 2", "[[regex /(/ x]]", "no regular expression"),
        ("format = 2", "[[regex /\\d/ x]]", "does not match"),
        ("format = 2", "[[exit one]]", "[[exit 1]]"),
        ("format = 2", "Bye [[fails]]", "a line of its own"),
    ] {
        let desk = with_transcript(settings, &format!("Hello\n{marker}\n"));
        let ran = desk.write("main.py", "").run("check a main.py").exits(2);
        ran.says("1.transcript:2: ").says(mistake);
    }
}

#[test]
fn a_wrong_word_after_a_wildcard_is_wrong_text() {
    assert_judged(
        "It took [..] whole seconds.\n",
        &[
            ("print('It took 12 long minutes.')", "wrong-output"),
            ("print('It took 12 whole seconds.')", "passed"),
        ],
    );
}

#[test]
fn without_a_terminal_the_advice_names_getpass() {
    let desk = with_transcript("", "Password: <<swordfish>>\nLength 9\n");
    desk.write("main.py", "import getpass\nprint('Length', len(getpass.getpass('Password: ')))");
    desk.run("check a main.py").exits(1).says("`getpass` works only in a terminal");
}
