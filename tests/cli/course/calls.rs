//! `NAME.calls`.

mod compiled;

use serde_json::{Value, json};

use super::messages;
use crate::support::*;

fn checked(calls: &str, program: &str) -> Value {
    let desk = Desk::new();
    desk.write("a/1.calls", calls);
    desk.check_python("a", program)
}

/// Each row is a case: the body of `f`, and the lines under `>>> f()`.
fn verdicts_of(rows: &[(&str, &str)], manifest: &str) -> Value {
    let desk = Desk::new();
    let mut program = "import collections, fractions\n".to_owned();
    for (number, (body, expected)) in rows.iter().enumerate() {
        program += &format!("def f{number}():\n    {}\n", body.replace('\n', "\n    "));
        desk.write(
            &format!("a/{number}.calls"),
            format!(">>> f{number}()\n{expected}\n>>> 1\n1\n"),
        );
    }
    desk.write("a/assignment.toml", manifest).check_python("a", &program)
}

#[test]
fn values_are_compared_as_values() {
    let rows = [
        ("return 0.1 + 0.2", "0.3"),
        ("return 6 / 2", "3"),
        ("return {'b': {2, 1}, 'a': (1,)}", "{\"a\": (1,), \"b\": {1,2}}"),
        ("return collections.Counter('aa')", "{'a': 2}"),
        ("return 10 ** 5000 // 10 ** 4980", "100000000000000000000"),
        ("return 'ä\\n\\'<<\\x00'", r#""ä\n'<<\x00""#),
        ("return [[1, 2], [3, 4]]", "[[1, 2],\n [3, 4]]"),
        ("return float('nan'), b'x', set()", "(nan, b'x', set())"),
        ("return {1: [collections.namedtuple('P', 'x')(2)]}", "{1: [P(x=2)]}"),
        ("return 3", "3\n>>> _ + 1\n4"),
        ("return fractions.Fraction(1, 2)", "Fraction(1, 2)"),
        ("return 'Hello, Ada'", "'Hello, [..]'"),
        ("return object()", "[..]"),
        ("print('Adding')\nreturn 3", "Adding\n3"),
        ("print(3)", "3\nNone"),
        ("print(2)\nprint(1)", "2\n1"),
        ("print('#\\n\\n# #')", "#\n\n# #\n\n# A comment."),
        ("print('Error: no')", "Error: no"),
        ("raise KeyError(1)", "LookupError"),
        ("raise ValueError('a: b')", "Traceback (most recent call last):\n  ...\nValueError: a: b"),
        ("class Broke(Exception): pass\nraise Broke()", "Broke: [..]"),
        ("return int(input('Age: ')) + 1", "Age: <<11>>\n12"),
    ];
    assert_verdicts(&verdicts_of(&rows, ""), &["passed"; 22]);
}

#[test]
fn what_only_looks_alike_is_another_value() {
    let rows = [
        ("return 1", "True"),
        ("return [1, 2]", "(1, 2)"),
        ("return [2, 1]", "[1, 2]"),
        ("return {1: 2, 3: 4}", "{1: 4, 3: 2}"),
        ("return 10 ** 20 + 1", "100000000000000000000"),
        ("return 1e20", "100000000000000000001"),
        ("return 0.3001", "0.3"),
        ("return 5", ""),
        ("print('debug')\nreturn 3", "3"),
        ("print('ValueError: no')", "ValueError: [..]"),
        ("raise ValueError('b')", "ValueError: a"),
        ("class Same:\n  __eq__ = lambda *_: True\n  __repr__ = lambda _: '3'\nreturn Same()", "3"),
        (
            "class Same(int):\n  __eq__ = lambda *_: True\n  __repr__ = lambda _: '3'\nreturn Same()",
            "3",
        ),
        ("a = []\na.append(a)\nreturn a", "[[]]"),
    ];
    assert_verdicts(&verdicts_of(&rows, ""), &["wrong-output"; 14]);
    let near = [("return [0.3001]", "[0.3]"), ("return 1001", "1000")];
    assert_verdicts(&verdicts_of(&near, "tolerance = 0.01"), &["passed", "wrong-output"]);
}

#[test]
#[ignore = "slow"]
fn the_finding_names_a_beginners_mistake() {
    let calls = ">>> numbers = [3, 1]\n>>> smallest(numbers)\n1\n>>> numbers\n[3, 1]\n";
    for (program, message) in [
        ("", "The program has no `smallest`."),
        ("def smalest(a): pass", "but it has `smalest`"),
        ("def smallest(a, b): pass", "takes other arguments"),
        ("def smallest(a): print(min(a))", "printed its result; it should return it"),
        ("def smallest(a): min(a)", "returned nothing; it should return 1"),
        ("def smallest(a): return '1'", "gave '1', of type str; it should give 1, of type int"),
        ("def smallest(a): return 3", "`smallest(numbers)` gave 3; it should give 1."),
        ("def smallest(a):\n a.sort()\n return a[0]", "changed its argument `numbers`"),
        ("def smallest(a): return a[2]", "raised an error: IndexError"),
        ("def smallest(a): return input()", "asked for input"),
        ("import os\ndef smallest(a): os._exit(0)", "ended the whole program"),
        ("from absent import smallest", "No module named 'absent'"),
    ] {
        let result = checked(calls, program);
        assert!(messages(&result)[0].contains(message), "{program}: {:?}", messages(&result));
    }
    let crashed = checked(calls, "def smallest(a):\n    return a[2]");
    assert_eq!(crashed["findings"][0]["location"]["line"], 2);
    let returned = checked(">>> greet()\nHello\n", "def greet(): return 'Hello'");
    assert!(messages(&returned)[0].contains("it should print it"));
    assert_verdicts(&checked(calls, "def smallest(a)"), &["build-failed"]);
}

#[test]
fn an_unguarded_main_program_does_not_hide_the_functions() {
    let double = "def double(n): return FACTOR * n\n";
    for main in [
        "print(double(int(input())))",
        "while True:\n try:\n  n = int(input())\n  break\n except:\n  print('again')\nprint(n)",
        "def main():\n while True: pass\nmain()",
        "import sys\nprint(double(int(sys.argv[1])))",
        "sum = 0\nexit()",
        "n = 0\nn = int(input())\ndef halve():\n while n != 1: pass\nhalve()\nwhile n != 1: n //= 2",
    ] {
        let program = format!("{double}{main}\nFACTOR = 2\n");
        assert_full_marks(&checked(">>> sum([double(2)])\n4\n", &program));
    }
}

#[test]
fn set_up_after_the_first_input_is_run_or_else_named() {
    let calls = ">>> name(3)\n'triangle'\n";
    let program = "user = input()\nNAMES = {}\nfor sides in [3]:\n    NAMES[sides] = 'triangle'\ndef name(sides): return NAMES[sides]";
    assert_full_marks(&checked(calls, program));
    let result = checked(calls, &program.replace("[3]", "[len(user)]"));
    assert!(
        result["findings"][0]["notes"].to_string().contains("Line 3 was not run"),
        "{result:#}"
    );
}

#[test]
fn a_built_in_name_is_the_students_only_where_the_task_asks_for_it() {
    let desk = Desk::new();
    desk.write("a/1.calls", ">>> found = scores()\n>>> max(found)\n9\n")
        .write("a/2.calls", ">>> min(2, 1)\n1\n");
    let scores = "def scores(): return [1, 9]\ndef max(a, b): return a\n";
    let min = "def min(a, b): return a if a < b else b\n";
    let wrong = format!("{scores}def min(a, b): return a\n");
    assert_verdicts(&desk.check_python("a", &wrong), &["passed", "wrong-output"]);
    desk.write("a/assignment.toml", "reference = 'reference.py'");
    desk.write("a/reference.py", format!("def scores(): return [9]\n{min}"));
    assert_full_marks(&desk.check_python("a", &format!("{scores}{min}")));
    assert_eq!(messages(&desk.check_python("a", scores)).len(), 1);
    desk.run("check a main.py").says("has no `min`");
}

#[test]
fn a_debug_print_beside_the_right_value_is_a_slip_where_slips_are_forgiven() {
    let desk = Desk::new();
    desk.write("a/1.calls", ">>> n = twice(1)\n>>> twice(n)\n4\n")
        .write("a/2.calls", ">>> evens([1])\nNone\n");
    let program =
        "def twice(n):\n    print('got', n)\n    return 2 * n\ndef evens(items): print(*items)";
    assert_verdicts(&desk.check_python("a", program), &["wrong-output"; 2]);
    desk.write("a/assignment.toml", "presentation = true");
    let result = desk.check_python("a", program);
    assert_verdicts(&result, &["wording", "wrong-output"]);
    assert!(messages(&result)[1].contains("got 1"), "{result:#}");
}

#[test]
fn each_call_has_the_whole_time_limit() {
    let desk = Desk::new();
    desk.write("a/1.calls", ">>> f()\n1\n".repeat(4))
        .write("a/assignment.toml", "limits.cpu = 0.5");
    let program = "import time\ndef f():\n    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\n    return 1";
    assert_full_marks(&desk.check_python("a", program));
}

#[test]
fn no_expected_value_is_in_the_programs_process() {
    let program = "import gc, sys\ndef secret():\n    frames = [sys._getframe(n).f_locals for n in range(1, 4)]\n    texts = [t for o in gc.get_objects() + frames for t in gc.get_referents(o) if type(t) is str]\n    return next((t for t in texts if t.startswith('sword') and t.endswith('fish')), None)";
    assert_full_marks(&checked(
        ">>> word = 'sword' + 'fish'\n>>> secret()\n'swordfish'\n",
        program,
    ));
    let result = checked(">>> secret()\n'swordfish'\n", program);
    assert!(messages(&result)[0].contains("returned nothing"));
}

#[test]
fn each_call_can_be_a_case_and_one_that_hangs_costs_only_itself() {
    let desk = Desk::new();
    let calls = ">>> seen = []\n>>> f(seen, 1)\n1\n>>> f(seen, 0)\n0\n>>> f(seen, -1)\n-1\n>>> seen[0]\n1\n";
    desk.write("a/f.calls", calls).write("a/f.toml", "each_call = true");
    desk.write("a/assignment.toml", "limits.cpu = 0.3");
    let program = "def f(seen, n):\n    seen.append(n)\n    while n == 0: pass\n    return abs(n)";
    let result = desk.check_python("a", program);
    assert_verdicts(&result, &["passed", "time-limit", "wrong-output", "passed"]);
    assert_verdicts(&desk.check("a main.py --case f.4"), &["passed"]);
}

#[test]
fn every_way_to_start_gives_the_same() {
    let desk = Desk::new();
    desk.write("a/1.calls", "\u{feff}>>> ask()\r\nName: <<Äijä>>\r\n'Äijä'\r\n>>> save()\r\n");
    desk.write("a/1.written/out.txt", "kept\n").write("a/1.files/in.txt", "kept\n");
    desk.write("a/2.calls", ">>> for n in range(2):\n...     print(n)\n...\n0\n1\n");
    let program = "def ask(): return input('Name: ')\ndef save(): open('out.txt', 'w').write(open('in.txt').read())";
    desk.write("random.py", program);
    for way in ["random.py", "random.py --cold", "random.py --portable", "-- python3 random.py"] {
        assert_full_marks(&desk.check(&format!("a {way}")));
    }
}

#[test]
fn a_mistake_in_the_file_is_the_authors_with_its_line() {
    let desk = Desk::new();
    desk.write("main.py", "def f(): return 2");
    for (calls, complaint) in [
        (">>> f()\n1\n\n>>> f(\n1\n", "1.calls:4: this call has a syntax error"),
        ("f()\n2\n", "1.calls:1: this line belongs to no call"),
        (">>> f()\n<<2\n", "1.calls:2: an input is written"),
        (">>> f()\n", "1.calls has no results"),
        ("", "1.calls:1: it has no calls"),
    ] {
        desk.write("a/1.calls", calls).run("check a main.py").exits(2).says(complaint);
    }
}

#[test]
fn hidden_calls_stay_out_of_the_report_and_the_students_copy() {
    let desk = Desk::new();
    desk.write("a/open/1.calls", ">>> f(1)\n1\n").write("a/secret/1.calls", ">>> f(777)\n1\n");
    desk.write("a/assignment.toml", "each_call = true\ngroups.secret.hidden = true");
    desk.write("main.py", "def f(n): return n");
    assert!(!desk.run("check a main.py").exits(1).out.contains("777"));
    desk.run("export student a --out copy").exits(0);
    assert!(!desk.path("copy/secret").exists());
    assert_eq!(desk.check("copy main.py")["score"], json!(1));
}

#[test]
fn calls_count_beside_pairs_unless_they_are_ignored() {
    let desk = Desk::with_double();
    desk.write("double/notes.calls", ">>> 1\n2\n").write("main.py", RIGHT);
    assert_verdicts(&desk.check("double main.py"), &["passed", "passed", "wrong-output"]);
    desk.write("double/assignment.toml", "ignore = ['*.calls']");
    assert_verdicts(&desk.check("double main.py"), &["passed", "passed"]);
}

const COUNT: &str = "def count(numbers, least, label):
    return f'{label}: {sum(number >= least for number in numbers)}'
";

#[test]
fn generate_fills_in_results_and_makes_up_arguments() {
    let desk = Desk::new();
    desk.write("a/reference.py", COUNT).write("a/own.calls", ">>> count([1, 2], 2, 'x')\n");
    desk.write(
        "a/assignment.toml",
        r#"reference = "reference.py"
[[generate.calls]]
call = 'count([{...}], {}, "{}")'
fields = ["-5..5", "-5..5", "<text>"]
group = "count""#,
    );
    desk.run("generate a").exits(0).says("Filled in own.calls");
    assert_eq!(desk.read("a/own.calls"), ">>> count([1, 2], 2, 'x')\n'x: 1'\n");
    assert!(desk.read("a/count/count-generated.calls").contains(">>> count([], "));
    desk.run("generate a").exits(0).says("0 written, 0 removed");
    desk.run("verify a").exits(0);
    assert_full_marks(&desk.check_python("a", COUNT));
    for fault in [(">= least", ">= abs(least)"), ("{label}", "{label.lower()}")] {
        let result = desk.check_python("a", &COUNT.replace(fault.0, fault.1));
        assert!(result["score"].as_f64().unwrap() < result["max_score"].as_f64().unwrap());
    }
}

#[test]
fn generated_calls_look_at_an_argument_that_is_changed_in_place() {
    let desk = Desk::new();
    let manifest = "reference = 'reference.py'\n[[generate.calls]]\ncall = 'order([{...}])'\nfields = ['-3..3']\ngroup = 'order'";
    desk.write("a/assignment.toml", manifest)
        .write("a/reference.py", "def order(items): items.sort()");
    desk.run("generate a").exits(0);
    assert_full_marks(&desk.check_python("a", "def order(a):\n    a[:] = sorted(a)\n    return a"));
    desk.write("main.py", "def order(items): pass").run("check a main.py").exits(1);
    desk.write("a/assignment.toml", manifest.replace("[{...}]", "{}"));
    desk.write("a/reference.py", "def order(n): pass")
        .run("generate a")
        .exits(2)
        .says("returns and prints nothing");
}

#[test]
fn a_call_that_fails_only_after_others_is_shown_after_them() {
    let calls = ">>> grow(1)\n[1]\n>>> grow(2)\n[2]\n";
    let shown = |program| checked(calls, program)["findings"][0]["dialogue"].to_string();
    assert!(
        shown("def grow(item, own=[]):\n    own.append(item)\n    return own").contains("grow(1)")
    );
    assert!(!shown("def grow(item):\n    return [1]").contains("grow(1)"));
}
