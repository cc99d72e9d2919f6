//! Groups that are marked by hand, must pass or only deduct, and comments on lines.

use crate::support::*;

const GRADE: &str = "grade double class --out r --gradebook roster.csv --no-sandbox";
const STYLE: &str = "groups.cases.points = 10
[groups.style]
title = 'Style'
[groups.style.criteria]
names = { title = 'Names say what they hold', points = 3 }
short = { title = 'No line is needless', points = 1 }
";

/// Ten points for cases and four for style. `s1` and `s3` are right, and `s2` is half right.
pub fn unmarked_class() -> Desk {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", STYLE)
        .write("class/s1.py", "x = int(input())\ny = x\nprint(2 * y)\n")
        .write("class/s2.py", HALF_RIGHT)
        .write("class/s3.py", RIGHT)
        .write("roster.csv", "id\ns1\ns2\ns3\naway\n")
        .run(GRADE)
        .exits(1)
        .says("Await marking in `grader review`, and have no grade yet (3)");
    desk
}

fn scores(desk: &Desk) -> Vec<String> {
    rows(&desk.json("r/results.json"))
}

#[test]
fn no_grade_is_exported_until_the_submission_and_every_criterion_are_marked() {
    let desk = unmarked_class();
    assert_eq!(desk.read("r/gradebook.csv"), "id,Score\ns1,\ns2,\ns3,\naway,\n");
    assert!(desk.read("r/feedback/s1.txt").contains("have yet to mark it"));
    desk.run("review r mark s1 naems").exits(2).says("Did you mean `names`?");
    desk.run("review r mark away").exits(2).says("has no program to mark");
    desk.run("review r mark s1 names --by Assistant").exits(0).says("s1: unmarked -> 13");
    desk.run("review r mark s2").exits(0);
    desk.run("review r score s3 14 --reason Seen").exits(0);
    desk.run(&format!("{GRADE} --regrade")).exits(0);
    assert_eq!(desk.read("r/gradebook.csv"), "id,Score\ns1,13\ns2,5\ns3,14\naway,\n");
    assert!(desk.read("r/overrides.toml").contains("by = \"Assistant\""));
    let feedback = desk.read("r/feedback/s1.txt");
    for line in ["✓ Names say what they hold (3)", "✗ No line is needless (1)", "Score: 13 / 14."]
    {
        assert!(feedback.contains(line), "{feedback}");
    }

    desk.write("class/s2.py", RIGHT).run(GRADE).exits(1);
    assert_eq!(scores(&desk)[1..], ["s1 13", "s2 awaits-marking", "s3 14"]);
    desk.write("double/assignment.toml", format!("{STYLE}more = {{ title = 'New', points = 1 }}"));
    desk.run(GRADE).exits(1).says("s1: 13 -> unmarked");
}

#[test]
fn a_comment_reaches_the_feedback_beside_its_line_and_takes_its_points() {
    let desk = unmarked_class();
    desk.run("review r mark s1 names short").exits(0);
    desk.run("review r comment s1 4 Here").exits(2).says("s1.py has only 3 lines");
    desk.run("review r comment s1 s2.py:1 Here").exits(2).says("has no file `s2.py`");
    desk.run("review r comment s1 2 ' '").exits(2).says("needs a text");
    desk.run("review r comment s1 2 'A needless copy.\nUse x.' --cost 1.5").says("s1: 14 -> 12.5");
    desk.run("review r comment s1 s1.py:1 'What is x?'").exits(0);
    desk.run("review r adjust s1 1 --reason 'Early.\nThank you.'").says("12.5 -> 13.5");
    let feedback = desk.read("r/feedback/s1.txt");
    let lines: Vec<&str> = feedback.lines().map(str::trim).collect();
    let comment = ["2 │ y = x", "┆ A needless copy.", "┆ Use x.", "┆ It costs 1.5 points."];
    assert!(lines.ends_with(&comment) && lines.contains(&"Thank you.)"), "{feedback}");

    desk.run("review r undo comment s1 1").exits(0);
    assert!(!desk.read("r/feedback/s1.txt").contains("What is x?"));
    desk.write("class/s1.py", RIGHT).run(GRADE).says("the comment on s1.py:2, which costs 1.5");
    assert!(!desk.read("r/feedback/s1.txt").contains("needless copy"));
    desk.run("review r undo comment s1 s1.py:2").exits(0);
}

#[test]
fn a_students_own_check_leaves_out_what_staff_will_mark() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", STYLE).write("a.py", RIGHT);
    desk.run("check double a.py")
        .exits(0)
        .says("Score: 10 / 10.")
        .says("will mark \"Style\" by hand");
}

#[test]
fn an_empty_program_earns_nothing_for_style_and_a_must_pass_group_takes_everything() {
    let desk = Desk::with_double();
    let groups = "groups.cases.points = 10
[groups.tidy]
points = 3
only_deducts = true
command = ['python3', '-c', 'import sys; sys.exit(\";\" in open(sys.argv[1]).read())', '{file}']
[groups.zero]
title = 'Zero'
points = 0
must_pass = true
";
    desk.pair("double/zero/1", "0\n", "0\n").write("double/assignment.toml", groups);
    for (program, score) in [
        (RIGHT, 10),
        ("x = int(input()); print(2 * x)", 7),
        ("input()\nprint(0)", 0),
        ("print(2 * int(input()) or 1)", 0),
    ] {
        let result = desk.check_python("double", program);
        assert_eq!([&result["score"], &result["max_score"]], [score, 10], "{program}");
    }
    desk.write("a.py", "print(2 * int(input()) or 1)")
        .run("check double a.py")
        .says("\"Zero\" must pass.");
}

#[test]
fn mistakes_in_criteria_name_the_way_out() {
    let desk = Desk::with_double();
    desk.write("a.py", RIGHT);
    let criterion = "criteria.names = { title = 'Names', points = 1 }";
    for (manifest, advice) in [
        (format!("[groups.style]\npoints = 2\n{criterion}"), "Remove its `points`"),
        (format!("[groups.cases]\n{criterion}"), "has both cases and criteria"),
        (
            format!("[groups.a]\n{criterion}\n[groups.b]\n{criterion}"),
            "both have a criterion `names`",
        ),
        ("groups.style.criteria.names = 2".to_owned(), "{ title = "),
    ] {
        desk.write("double/assignment.toml", manifest)
            .run("check double a.py")
            .exits(2)
            .says(advice);
    }
}
