//! A finding points at the line to fix.

use serde_json::Value;

use crate::support::*;

const DIALOGUE: &str = "Age? <<18>>\nWelcome in.\n";

fn door(name: &str, program: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/1.transcript", DIALOGUE).write(name, program);
    desk
}

fn line(result: &Value) -> Option<u64> {
    result["findings"][0]["location"]["line"].as_u64()
}

const PYTHON: &str = "age = int(input('Age? '))
if age > 18:
    print('Welcome in.')
else:
    print('Too young.')
";

#[test]
fn wrong_output_points_at_the_decision_and_shows_the_line_that_printed() {
    let desk = door("main.py", PYTHON);
    let result = desk.check("a main.py");
    assert_eq!(
        (line(&result), &result["findings"][0]["location"]["file"]),
        (Some(2), &"main.py".into())
    );
    let ran = desk.run("check a main.py").exits(1).says("print('Too young.')");
    ran.says("`age > 18` was false, with `age` = 18");
}

#[test]
fn a_slip_a_wrong_question_and_an_early_end_have_lines_too() {
    for (program, expected) in [
        ("input('Age? ')\n\nprint('Welcom in.')", 3),
        ("input('Age? ')\ninput('Name? ')\nprint('Welcome in.')", 2),
        ("if input('Age? '):\n    exit()\nprint('Welcome in.')", 2),
    ] {
        let desk = door("main.py", program);
        desk.write("a/assignment.toml", "wording = { cost = 0.1, max = 1 }");
        assert_eq!(line(&desk.check("a main.py")), Some(expected), "{program}");
    }
}

#[test]
fn a_hidden_case_gives_no_line() {
    let desk = door("main.py", PYTHON);
    desk.write("a/assignment.toml", "groups.cases.hidden = true");
    for options in ["", "--show-hidden"] {
        assert_eq!(line(&desk.check(&format!("a main.py {options}"))), None);
    }
}

#[test]
fn a_program_that_acts_otherwise_when_traced_gets_no_line_and_the_same_verdict() {
    let program = "import sys\ninput('Age? ')\nprint('Welcome in.' if sys.gettrace() else 'No.')";
    let result = door("main.py", program).check("a main.py");
    assert_verdicts(&result, &["wrong-output"]);
    assert_eq!(line(&result), None);
}

#[test]
fn c_and_java_point_at_the_decision_too() {
    let c = "#include <stdio.h>
int main(void) {
    int age;
    printf(\"Age? \");
    scanf(\"%d\", &age);
    if (age > 18) puts(\"Welcome in.\");
    else puts(\"Too young.\");
}";
    let java = "public class Main {
    public static void main(String[] arguments) {
        System.out.print(\"Age? \");
        int age = new java.util.Scanner(System.in).nextInt();
        if (age > 18)
            System.out.println(\"Welcome in.\");
        else System.out.println(\"Too young.\");
    }
}";
    for (tool, name, program) in [("gcc", "main.c", c), ("javac", "Main.java", java)] {
        if has(tool) {
            let finding = &door(name, program).check(&format!("a {name}"))["findings"][0];
            assert_eq!(finding["trail"][0]["note"], "`age > 18` was false, with `age` = 18.");
            assert_eq!(finding["trail"][1]["location"]["line"], 7, "{name}");
        }
    }
}

#[test]
fn the_line_is_the_cause_and_not_the_last_that_ran() {
    let java = "class Main { public static void main(String[] arguments) {
        String word = new java.util.Scanner(System.in).nextLine();
        int price = 1;
        if (word == \"b\") price = 2;
        System.out.println(\"Price \" + price);
    } }";
    let c = "#include <stdio.h>\nint main(void) { getchar();\nfor (int i = 1; i < 2; i++)\n  printf(\"%d\\n\", i);\nputs(\"Done\"); }";
    let priced = |code: &str| format!("word = input()\nprice = 2\n{code}\nprint('Price', price)");
    let price = "<<b>>\nPrice 2\n";
    for (tool, name, program, transcript, expected, note) in [
        (
            "python3",
            "main.py",
            priced("if word == 'a' or 'A':\n    price = 1"),
            price,
            3,
            "always true",
        ),
        (
            "python3",
            "main.py",
            priced("if word.lower != 'b':\n    price = 1"),
            price,
            3,
            "not called",
        ),
        (
            "python3",
            "main.py",
            priced("word.upper()\nprice = len(word.strip('b')) * 2"),
            price,
            3,
            "does not keep",
        ),
        (
            "python3",
            "main.py",
            "input()\nprint('Age?')".to_owned(),
            "Age?\n<<1>>\n",
            1,
            "Print first",
        ),
        ("javac", "Main.java", java.to_owned(), price, 4, "`equals`"),
        ("gcc", "main.c", c.to_owned(), "<<b>>\n1\n2\nDone\n", 3, "`i < 2` was false"),
    ] {
        if has(tool) {
            let desk = Desk::new();
            let result = desk
                .write("a/1.transcript", transcript)
                .write(name, &program)
                .check(&format!("a {name}"));
            let trail = &result["findings"][0]["trail"];
            assert_eq!(line(&result), Some(expected), "{program}\n{trail:#}");
            assert!(trail[0]["note"].as_str().unwrap().contains(note), "{program}\n{trail:#}");
        }
    }
}

#[test]
fn a_refereed_game_gets_lines() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "referee = 'referee.py'").write("a/1.in", "");
    desk.write("a/referee.py", "for n in range(30):\n    print(n, flush=True)\n    if int(input()) != 2 * n:\n        exit(43)\nexit(42)");
    let program = "while True:\n    n = int(input())\n    twice = n * 2 % 50\n    print(twice)";
    assert_eq!(line(&desk.check_python("a", program)), Some(3));
    let random = "import random\nwhile True:\n    twice = int(input()) - random.randint(1, 10**9)\n    print(twice)";
    assert_eq!(line(&desk.check_python("a", random)), Some(3));
}

#[test]
fn the_classic_causes_are_named() {
    let java = "public class Main { public static void main(String[] arguments) {
        var in = new java.util.Scanner(System.in);
        System.out.print(\"Age? \");
        in.nextInt();
        System.out.println(in.nextLine().isEmpty() ? \"Who?\" : \"Welcome in.\");
    } }";
    let unset = "#include <stdio.h>
int main(void) { int age, sum; printf(\"Age? \"); scanf(\"%d\", &age); printf(\"%d\\n\", sum + age); }";
    let no_return = "#include <iostream>
int next(int age) { if (age > 18) return 1; }
int main() { int age; std::cout << \"Age? \"; std::cin >> age; std::cout << next(age); }";
    for (tool, name, program, cause) in [
        ("python3", "main.py", "input(print('Age? '))\nprint('Welcome in.')", "input(print("),
        ("javac", "Main.java", java, "nextLine"),
        ("gcc", "main.c", unset, "`sum`"),
        ("g++", "main.cpp", no_return, "return"),
    ] {
        if has(tool) {
            let result = door(name, program).check(&format!("a {name}"));
            let notes = result["findings"][0]["notes"].to_string();
            assert!(notes.contains(cause), "{name}: {notes}");
        }
    }
}

#[test]
fn a_loop_that_swallows_the_end_of_input_is_named() {
    let desk = Desk::new();
    desk.pair("a/1", "x\n", "Not a number.\n");
    let program = "while True:\n    try: int(input()); break\n    except: print('Not a number.')";
    let notes = desk.check_python("a", program)["findings"][0]["notes"].to_string();
    assert!(notes.contains("input"), "{notes}");
}

#[test]
fn the_findings_of_one_line_become_one_and_those_of_two_lines_do_not() {
    let desk = Desk::new();
    let right = sample("accepted/loop.py");
    let both_ends = right.replace("tikut < 20 or tikut > 40", "tikut <= 20 or tikut > 41");
    let result = desk.check_python("tikkupeli", &both_ends);
    let [finding] = &result["findings"].as_array().unwrap()[..] else { panic!("{result}") };
    assert!(finding["notes"].to_string().contains("also leads to this: After 41,"));
    assert_eq!(finding["faults"].as_array().unwrap().len(), 2);
    assert_eq!(finding["cost"].as_f64().unwrap(), 300.0 - result["score"].as_f64().unwrap());

    let two_lines = right.replace("(tikut - 1) % 4", "tikut % 4").replace(".lower()", "");
    let result = desk.check_python("tikkupeli", &two_lines);
    assert_eq!(result["findings"].as_array().unwrap().len(), 2, "{result}");
}

#[test]
fn a_printed_prompt_is_named_where_it_is_only_a_slip() {
    let desk = door("main.py", "input(print('Age? '))\nprint('Welcome in.')");
    desk.write("a/assignment.toml", "scoring = 'rules'");
    desk.run("check a main.py").says("`input(print(...))` shows None");
}

#[test]
fn a_finding_shows_the_arguments_and_what_was_typed_before_a_file_was_written() {
    let desk = Desk::new();
    desk.pair("a/1", "sunny\n", "").write("a/1.toml", "args = ['my diary']");
    desk.write("a/1.written/out.txt", "sunny\n");
    desk.write("main.py", "input()\nopen('out.txt', 'w').write('rainy')");
    let ran = desk.run("check a main.py").exits(1);
    ran.says("with the arguments: 'my diary'").says("> sunny");
}
