//! The formats that authors write.

use serde_json::json;

use crate::support::*;

fn printing(text: &str) -> String {
    format!("print({text:?}, end='')")
}

#[test]
fn a_bare_folder_gives_a_point_a_case_and_subfolders_are_groups() {
    let desk = Desk::new();
    desk.pair("a/easy/1", "1\n", "2\n").write("a/hard/2.in", "2\n").write("a/hard/2.ans", "4\n");
    let result = desk.check_python("a", HALF_RIGHT);
    assert_eq!(
        (&result["score"], &result["max_score"], each(&result["groups"], "name")),
        (&json!(1), &json!(2), vec!["easy", "hard"])
    );
}

#[test]
fn files_saved_on_windows_mean_the_same() {
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [Save; 4] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(&text.replace('\n', "\r\n")),
        &|text| text.trim_end().into(),
    ];
    for (save, batch) in ways.into_iter().flat_map(|save| [(save, false), (save, true)]) {
        let desk = Desk::new();
        desk.write("a/assignment.toml", save(&format!("compare = 'exact'\nbatch = {batch}\n")))
            .write("a/1.in", save("ä\n"))
            .write("a/1.out", save("?\n'ä\\n'\n"));
        desk.write("a/2.transcript", save("?\n<<ö>>\n'ö\\n'\n"));
        assert_full_marks(
            &desk.check_python("a", "import sys\nprint('?')\nprint(repr(sys.stdin.readline()))"),
        );
    }
}

#[test]
fn settings_may_be_pasted_from_a_web_page_and_points_may_be_quoted() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "title = ''\n\u{a0}pass_mark\u{a0}=\u{a0}'1,5'\n");
    let result = desk.check_python("double", RIGHT);
    assert_eq!((&result["pass_mark"], &result["title"]), (&json!(1.5), &json!("double")));
    for (value, complaint) in [("'many'", "is not a number"), ("true", "expected a number")] {
        desk.write("double/assignment.toml", format!("pass_mark = {value}"));
        desk.run("check double main.py").exits(2).says("assignment.toml:1").says(complaint);
    }
}

#[test]
#[ignore = "slow"]
fn each_way_of_comparing_ignores_what_it_says_and_no_more() {
    let desk = Desk::new();
    desk.pair("a/1", "", "a b\n1.5 é\n");
    for (settings, output, passes) in [
        ("compare = 'exact'", "a b\r\n1.5 é\r\n", true),
        ("compare = 'exact'", "a b \n1.5 é\n", false),
        ("", "a b \n1.5 é\n\n", true),
        ("", "a  b\n1.5 é\n", false),
        ("compare = 'words'", " a\nb 1.5\té", true),
        ("compare = 'words'", "ab\n1.5 é\n", false),
        ("", "A B\n1.5 É\n", false),
        ("ignore_case = true", "A B\n1.5 É\n", true),
        ("", "a b\n1.5 e\u{301}\n", false),
        ("normalize_unicode = true", "a b\n1.5 e\u{301}\n", true),
        ("tolerance = 0.01", "a b\n1.509 é\n", true),
        ("tolerance = 0.01", "a b\n1.514 é\n", false),
        ("relative_tolerance = 0.01", "a b\n1.514 é\n", true),
        ("relative_tolerance = 0.01", "a b\n1.52 é\n", false),
        ("tolerance = 0.01", "a b\nnan é\n", false),
    ] {
        for batch in [false, true] {
            desk.write("a/assignment.toml", format!("batch = {batch}\n{settings}"));
            let result = desk.check_python("a", &format!("print({}, end='')", json!(output)));
            assert_verdicts(&result, &[if passes { "passed" } else { "wrong-output" }]);
        }
    }
}

#[test]
fn a_no_break_space_that_was_pasted_into_a_case_costs_no_student_a_point() {
    let desk = Desk::new();
    desk.pair("a/1", "", "1\u{a0}000\n");
    assert_full_marks(&desk.check_python("a", "print('1 000')"));
    assert_full_marks(&desk.check_python("a", "print('1\\u00a0000')"));
}

#[test]
fn wildcards_try_every_way_to_match_and_markers_can_be_literal() {
    let desk = Desk::new();
    desk.write("a/1.transcript", "pi is [..].\n...\nend\n\\[..] \\<<x>>\n");
    assert_verdicts(
        &desk.check_python("a", &printing("pi is 3.14.\nend\nx\nend\n[..] <<x>>\n")),
        &["passed"],
    );
    assert_verdicts(
        &desk.check_python("a", &printing("pi is 3\n.\nend\n[..] <<x>>\n")),
        &["wrong-output"],
    );
}

#[test]
fn a_pair_may_be_read_to_its_end_but_a_transcript_demands_turns() {
    let desk = Desk::new();
    desk.pair("a/1", "1\n2\n", "? ? 3\n").write("a/2.transcript", "? <<1>>\n? <<2>>\n3\n");
    assert_verdicts(
        &desk.check_python("a", "import sys\nprint('? ?', sum(map(int, sys.stdin)))"),
        &["passed", "wants-more-input"],
    );
    assert_verdicts(
        &desk.check_python("a", "print(int(input('? ')) + int(input('? ')))\ninput()"),
        &["wants-more-input"; 2],
    );
    assert_verdicts(&desk.check_python("a", "print(int(input('? ')) + int(input('? ')))\nwhile True:\n  try: input('More? ')\n  except EOFError: pass"), &["wants-more-input"; 2]);
    assert_verdicts(&desk.check_python("a", "print('? ? 3')"), &["passed", "wrong-output"]);
}

#[test]
fn cases_can_have_arguments_exit_codes_and_files() {
    let desk = Desk::new();
    desk.write("a/files/factor.txt", "3")
        .write("a/1.toml", "args = ['in put.txt']\nexit_code = 4")
        .write("a/1.out", "done\n");
    desk.write("a/1.files/in put.txt", "5").write("a/1.written/out.txt", "15\n");
    let right = "import sys\nprint(int(open(sys.argv[1]).read()) * int(open('factor.txt').read()), file=open('out.txt', 'w'))\nprint('done')\nsys.exit(4)";
    assert_full_marks(&desk.check_python("a", right));
    assert_full_marks(&desk.check("a -- python3 main.py"));
    assert!(!desk.path("out.txt").exists());
    let link = format!(
        "import os\nos.symlink({:?}, 'out.txt')\nprint('done')\nexit(4)",
        desk.path("a/1.written/out.txt")
    );
    for (program, message) in [
        (right.replace("exit(4)", "exit(0)"), "exit code 0"),
        (right.replace('*', "+"), "out.txt differs"),
        (link, "did not write"),
    ] {
        desk.write("main.py", program).run("check a main.py").exits(1).says(message);
    }
}

#[test]
fn an_assignment_can_add_a_language() {
    let desk = Desk::with_double();
    desk.write(
        "double/assignment.toml",
        "[languages.shell]\nextensions = ['sh']\nrun = ['sh', '{file}']",
    );
    assert_full_marks(&desk.write("a.sh", "read n; echo $((2 * n))").check("double a.sh"));
    assert_full_marks(
        &desk.write("b.awk", "{ print 2 * $1 }").check("double b.awk -- awk -f {file}"),
    );
}

#[test]
fn a_command_may_run_the_file_itself() {
    let desk = Desk::with_double();
    assert_full_marks(
        &desk
            .write("a.sh", "#!/bin/sh\nread n; echo $(($1 * n))")
            .check("double a.sh -- ./{file} 2"),
    );
    desk.write("a.py", RIGHT)
        .run("check double a.py -- {file}")
        .exits(1)
        .says("Put its interpreter first");
}

#[test]
fn all_or_nothing_and_shares_round_down() {
    let desk = Desk::new();
    desk.write(
        "a/assignment.toml",
        "[groups.all]\npoints = 10\nscoring = 'all-or-nothing'\n[groups.share]\npoints = 10",
    );
    for (name, input) in
        [("all/1", "1"), ("all/2", "2"), ("share/1", "1"), ("share/2", "1"), ("share/3", "2")]
    {
        desk.pair(&format!("a/{name}"), input, &(2 * input.parse::<i32>().unwrap()).to_string());
    }
    assert_eq!(desk.check_python("a", HALF_RIGHT)["score"], 6);
}

#[test]
fn an_authors_mistake_is_located_and_is_never_a_zero() {
    for (file, content, message) in [
        (
            "assignment.toml",
            "title = 'x'\npas_mark = 1",
            "assignment.toml:2: unknown key `pas_mark`. Did you mean `pass_mark`?",
        ),
        ("assignment.toml", "format = 3\nnew_key = 1", "Install a newer grader"),
        ("assignment.toml", "pass_mark = 3", "the groups add up to 2"),
        ("assignment.toml", "[groups.typo]\npoints = 1", "the group `typo` has no cases"),
        ("assignment.toml", "[limits]\ncpu = 0", "must be more than 0"),
        ("3.in", "1", "3.out is missing"),
        ("1.out", "2\0\n\0", "1.out: it looks like UTF-16"),
        ("1.out", "2\r3\r", "1.out: its lines end with a carriage return"),
        ("3.transcript", "ok\n<<1", "3.transcript:2:"),
    ] {
        let desk = Desk::with_double();
        let ran = desk
            .write(&format!("double/{file}"), content)
            .write("a.py", RIGHT)
            .run("check double a.py --format json")
            .exits(2)
            .says(message);
        assert_eq!(ran.json()["score"], json!(null));
    }
}

#[test]
fn assignments_of_format_2_keep_their_cases_points_and_verdicts() {
    let (desk, release) = (Desk::new(), format!("{ROOT}/tests/data/release-2"));
    let facts = |result: &serde_json::Value| {
        let cases = &result["cases"];
        let passed: Vec<bool> = each(cases, "verdict").iter().map(|got| *got == "passed").collect();
        json!([result["max_score"], each(&result["groups"], "name"), each(cases, "name"), passed])
    };
    for name in ["markers", "generated", "code"] {
        for label in ["accepted", "rejected"] {
            let folder = format!("{release}/assignments/{name}");
            let now = desk.check(&format!("{folder} {folder}/submissions/{label}/main.py"));
            let then = desk.json(&format!("{release}/checks/{name}/{label}.json"));
            assert_eq!(facts(&now), facts(&then), "{name} {label}");
            assert_eq!(now["score"] == now["max_score"], label == "accepted", "{name} {label}");
        }
    }
}
