//! Whose each file of an assignment is: what is exported, regraded and warned of.

use crate::support::*;

const SECRET: &str = "HIDDEN-7731\n";

fn exported(desk: &Desk) -> Vec<String> {
    desk.run("export student a --out public").exits(0);
    let root = desk.path("public");
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.unwrap().path().to_owned();
        if path.is_file() {
            assert!(!std::fs::read_to_string(&path).unwrap().contains(SECRET), "{path:?}");
            names.push(path.strip_prefix(&root).unwrap().display().to_string());
        }
    }
    names
}

#[test]
fn the_students_copy_has_only_what_is_known_to_be_public() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "groups.statements.hidden = true\ngroups.large.hidden = true");
    desk.pair("a/statements/1", SECRET, SECRET).pair("a/large/1", SECRET, SECRET);
    desk.write("a/open/1.IN", "2\n").write("a/open/1.out", "4\n");
    desk.write("a/open/2.toml", "input_from = ['python3', 'make.py', 'large']");
    desk.write("a/open/2.out", "6\n").write("a/make.py", "print(3)");
    desk.write("a/notes.txt", SECRET).write("a/statement.md", "Double it.");
    assert_eq!(
        exported(&desk),
        [
            "assignment.toml",
            "make.py",
            "open/1.IN",
            "open/1.out",
            "open/2.out",
            "open/2.toml",
            "statement.md"
        ]
    );
    assert_full_marks(&desk.check_python("public", RIGHT));
}

#[test]
fn results_inside_the_assignment_are_no_part_of_it() {
    let desk = Desk::with_double();
    desk.write("class/s1.py", RIGHT).write("class/s2.py", HALF_RIGHT);
    for _ in 0..2 {
        let ran = desk.run("grade double class --out double/results --no-sandbox").exits(0);
        assert!(!ran.err.contains("not read"), "{}", ran.err);
        assert_eq!(rows(&desk.json("double/results/results.json")), ["s1 2", "s2 1"]);
    }
}

#[test]
fn a_change_to_a_file_that_a_checker_could_read_is_a_regrade() {
    let desk = Desk::new();
    desk.pair("a/1", "1\n", "").write("a/assignment.toml", "checker = ['python3', 'check.py']");
    desk.write("a/check.py", "exit(42 if input() == open('data/wanted').read() else 43)");
    desk.write("class/s1.py", RIGHT);
    for (wanted, row) in [("2", "s1 1"), ("3", "s1 0")] {
        desk.write("a/data/wanted", wanted)
            .run("grade a class --out results --no-sandbox")
            .exits(0);
        assert_eq!(rows(&desk.json("results/results.json")), [row]);
    }
}

#[test]
fn a_file_that_looks_like_a_case_and_a_setting_that_does_nothing_get_a_warning() {
    let desk = Desk::with_double();
    desk.write("main.py", RIGHT).write("double/submissions/accepted/main.py", RIGHT);
    desk.write("double/3.transcirpt", "<<1>>\n2\n");
    desk.write("double/assignment.toml", "ignore_case = true\nchecker = 'check.py'");
    desk.write("double/check.py", "exit(42 if input() in ('2', '42') else 43)");
    for command in ["check double main.py", "verify double"] {
        let ran = desk.run(command).says("3.transcirpt looks like a case");
        ran.says("`ignore_case` applies to no case");
    }
}
