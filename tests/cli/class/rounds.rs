//! A course: rounds, lateness, totals, and the commands that take a course.

mod model;

use crate::support::*;

const SQUARE: &str = "print(int(input()) ** 2)\n";
const WEEK: &str = "exercises = ['double', 'square']\ndeadline = 2027-01-15T23:59:00+02:00\nlate = { per_day = 10, days = 3 }\n";

/// With the course `c`, whose exercises `double` and `square` give 10 points each.
fn course(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.pair("c/double/1", "1\n", "2\n").pair("c/double/2", "21\n", "42\n");
    desk.pair("c/square/1", "3\n", "9\n").pair("c/square/2", "4\n", "16\n");
    for name in ["double", "square"] {
        let manifest = format!("file = '{name}.py'\npass_mark = 5\ngroups.cases.points = 10");
        desk.write(&format!("c/{name}/assignment.toml"), manifest);
    }
    desk.write("c/course.toml", settings);
    desk
}

fn grade(desk: &Desk, arguments: &str) -> Ran {
    desk.run(&format!("grade c --out r --no-sandbox {arguments}"))
}

fn totals(desk: &Desk) -> Vec<String> {
    desk.read("r/totals.csv").lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn each_exercise_finds_its_own_file_and_a_skipped_one_needs_nobody() {
    let desk = course("rounds.week1.exercises = ['double', 'square']");
    desk.write("d/all/Double (1).py", RIGHT)
        .write("d/all/square.py", SQUARE)
        .write("d/folders/double/main.py", RIGHT)
        .write("d/folders/square/main.py", SQUARE)
        .write(
            "d/imports/double.py",
            format!("def times(a, b): return a * b\nif __name__ == '__main__': {RIGHT}"),
        )
        .write(
            "d/imports/square.py",
            "from double import times\nn = int(input())\nprint(times(n, n))",
        )
        .zip("d/packed/double.zip", &[("double.py", RIGHT), ("square.py", SQUARE)])
        .write("d/skipped/double.py", RIGHT)
        .write("d/skipped/notes.txt", "No time for the other")
        .write("d/skipped/scratch.py", "print('test')");
    grade(&desk, "d").exits(0).says("week1: 5 of 5 students graded");
    assert!(desk.read("r/totals.csv").starts_with("id,name,week1,total,grade\n"));
    let full = |id| format!("{id},{id},20,20,");
    assert_eq!(totals(&desk)[..4], ["all", "folders", "imports", "packed"].map(full));
    assert_eq!(totals(&desk)[4], "skipped,skipped,10,10,");
    let feedback = desk.read("r/week1/feedback/skipped.txt");
    assert!(
        feedback.starts_with("week1: 10 / 20") && feedback.contains("square.py was not handed in")
    );

    desk.run("review r/week1/double score all 7 --reason Appeal").exits(0);
    assert_eq!(totals(&desk)[0], "all,all,17,17,");
    desk.write("d/all/square.py", "print(9)").write("d/skipped/sqare.py", SQUARE);
    grade(&desk, "d").exits(1).says("all: 17 -> 12").says("there is no square.py");
    assert_eq!(totals(&desk)[4], "skipped,skipped,,,");
    // The same file in an archive and under another name keeps its decision.
    desk.zip("later/all/again.zip", &[("Double-2.py", RIGHT)])
        .write("later/folders/double/main.py", RIGHT);
    grade(&desk, "later").exits(1).says("there is no square.py");
    assert_eq!(totals(&desk)[0], "all,all,12,12,");
    desk.run("review r forget skipped --round week1").exits(0);
    assert_eq!(totals(&desk).len(), 4);
}

/// A Moodle download and its worksheet, for students given as number, name, email and time.
fn moodle(desk: &Desk, students: &[(u32, &str, &str, &str)]) {
    let mut sheet = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade)\n".to_owned();
    let mut files = Vec::new();
    for (number, name, email, time) in students {
        sheet +=
            &format!("Participant {number},{name},{email},Submitted,,100.00,Yes,\"{time}\",-\n");
        for (file, source) in [("double.py", RIGHT), ("square.py", SQUARE)] {
            files.push((format!("{name}_{number}_assignsubmission_file/{file}"), source));
        }
    }
    desk.zip("d.zip", &files).write("sheet.csv", sheet);
}

#[test]
fn moodles_rounds_are_joined_by_the_sheet_and_dated_by_it() {
    let desk = course(&format!(
        "grades = {{ 1 = 20, 5 = 55 }}\n[rounds.week1]\n{WEEK}[rounds.week2]\n{WEEK}weight = 2\nmust_pass = true"
    ));
    let (on_time, late) =
        ("Friday, 15 January 2027, 11:59 PM", "Sunday, 17 January 2027, 12:00 AM");
    moodle(
        &desk,
        &[(1, "Same Name", "a@x.invalid", on_time), (2, "Same Name", "b@x.invalid", late)],
    );
    grade(&desk, "d.zip --round week1").exits(1).says("for this round alone").says("is not known");
    assert_eq!(totals(&desk), ["week1/1,Same Name,20,,20,", "week1/2,Same Name,20,,20,"]);
    grade(&desk, "d.zip --round week1 --gradebook sheet.csv").exits(0).says("Ran 0 cases");
    assert!(desk.read("r/week1/gradebook.csv").contains("b@x.invalid,Submitted,80,"));
    let zip = std::fs::read(desk.path("r/week1/feedback.zip")).unwrap();
    let zip = String::from_utf8_lossy(&zip);
    assert!(
        zip.contains("Same Name_2_assignsubmission_file/feedback.txt")
            && zip.contains("2 days late: -2")
    );

    desk.run("review r extend a@x.invalid week2 2027-01-16").exits(0).says("no results yet");
    let too_late = "Tuesday, 19 January 2027, 12:00 AM";
    moodle(
        &desk,
        &[(1, "Same Name", "B@x.invalid", too_late), (2, "Same Name", "a@x.invalid", late)],
    );
    grade(&desk, "d.zip --round week2 --gradebook sheet.csv").exits(0);
    assert_eq!(
        totals(&desk),
        ["a@x.invalid,Same Name,20,18,56,5", "b@x.invalid,Same Name,16,0,16,fail"]
    );
    desk.run("review r adjust 1 9 --round week2 --reason Project").exits(0).says("0 -> 9");
    assert_eq!(totals(&desk)[1], "b@x.invalid,Same Name,16,9,34,fail");
    desk.run("review r score b@x.invalid 1 --round week2 --reason Oral").exits(0);
    assert_eq!(totals(&desk)[1], "b@x.invalid,Same Name,16,10,36,1");
    desk.run("review r adjust c@x.invalid 1 --round week2 --reason x").exits(2).says("no student");
}

#[test]
fn a_roster_joins_rounds_by_any_of_its_ids_or_by_a_name_that_nobody_shares() {
    let rounds = "rounds.a.exercises = ['double']\nrounds.b.exercises = ['square']";
    let desk = course(&format!("roster = 'roster.csv'\n{rounds}"));
    desk.write(
        "c/roster.csv",
        "id;name;email\nx1;One, Student;1@x.invalid\nx2;Twin;2@x.invalid\nx3;Twin;3@x.invalid\n",
    );
    moodle(&desk, &[(7, "Student One", "1@x.invalid", "-"), (8, "Twin", "3@x.invalid", "-")]);
    grade(&desk, "d.zip --round a").exits(1).says("Twin (a/8): Moodle's number");
    grade(&desk, "d.zip --round a --gradebook sheet.csv").exits(0);
    desk.write("d/x1/square.py", SQUARE).write("d/x2/square.py", SQUARE);
    grade(&desk, "d --round b").exits(0);
    assert_eq!(
        totals(&desk),
        ["x1,\"One, Student\",10,10,20,", "x2,Twin,0,10,10,", "x3,Twin,10,0,10,"]
    );
    desk.run("export student c --out public --round a").exits(0);
    assert!(
        !desk.read("public/course.toml").contains("roster") && !desk.path("public/square").exists()
    );
}

#[test]
fn canvas_takes_its_own_penalty_and_a_groups_members_all_get_their_points() {
    let desk = course(&format!("[rounds.week1]\n{WEEK}"));
    let sheet = |grades: [&str; 3]| {
        let rows = (1..).zip(grades).map(|(id, grade)| format!("Student {id},400{id},{grade}\n"));
        format!("Student,ID,Week 1 (88)\n    Points Possible,,20.00\n{}", String::from_iter(rows))
    };
    desk.zip(
        "d.zip",
        &[("red_LATE_4001_1_double.py", RIGHT), ("student3_4003_2_square.py", SQUARE)],
    )
    .write("sheet.csv", sheet([""; 3]))
    .write(
        "groups.csv",
        "name,canvas_user_id,user_id,group_name\nA,4001,X1,Red\nB,4002,X2,Red\nC,4003,X3,\n",
    )
    .write("times.csv", "\u{feff}ID;Time\r\n4002;16.1.2027 10:00\r\n");
    let line = "d.zip --gradebook sheet.csv --groups groups.csv";
    grade(&desk, line).exits(1).says("does not tell by how much");
    desk.run("review r settle 4001 4002 --round week1").exits(0);
    grade(&desk, line).exits(0);
    grade(&desk, &format!("{line} --times times.csv")).exits(0).says("Canvas takes its own");
    assert_eq!(desk.read("r/week1/gradebook.csv"), sheet(["10"; 3]));
    assert_eq!(
        totals(&desk),
        ["4001,Student 1,9,9,", "4002,Student 2,9,9,", "4003,Student 3,10,10,"]
    );

    desk.write(
        "c/course.toml",
        format!("[rounds.week1]\n{}", WEEK.replace("days = 3", "on_sheet = true")),
    );
    grade(&desk, line).exits(0);
    desk.run("review r adjust 4002 -4 --round week1 --reason Absent").exits(0);
    assert_eq!(desk.read("r/week1/gradebook.csv"), sheet(["9", "5", "10"]));

    desk.run(
        "grade c/double d.zip --out lone --no-sandbox --gradebook sheet.csv --groups groups.csv",
    )
    .exits(0);
    assert!(desk.read("lone/gradebook.csv").contains("4001,20\nStudent 2,4002,20\n"));
}

#[test]
fn of_the_attempts_in_one_download_the_chosen_one_counts_and_an_extension_chooses_again() {
    let desk = course("");
    let attempts = [("14", HALF_RIGHT), ("16", RIGHT), ("17", "print(0)")];
    let mut files =
        vec![("info.csv".to_owned(), "filename,label,created_at,original_name\n".to_owned())];
    for (number, (day, source)) in (1..).zip(attempts) {
        let name = format!("X1+X2_file1_submission{number}");
        files[0].1 += &format!("{name},group1,2027-01-{day} 10:00:00 +0000,double.py\n");
        files.push((name, source.to_owned()));
    }
    desk.zip("d.zip", &files);
    for (attempt, points) in [("latest", 0), ("best", 9), ("last-before-deadline", 5)] {
        desk.write("c/course.toml", format!("attempt = '{attempt}'\n[rounds.week1]\n{WEEK}"));
        grade(&desk, "d.zip").exits(0);
        assert_eq!(
            totals(&desk),
            ["X1", "X2"].map(|id| format!("{id},{id},{points},{points},")),
            "{attempt}"
        );
    }
    desk.write("c/course.toml", format!("attempt = 'best'\n[rounds.week1]\n{WEEK}"));
    grade(&desk, "d.zip").says("A+ takes its own late penalties");
    assert!(
        desk.read("r/week1/grades.csv").contains("points,without_penalty,note\nX1,X1,10,0,9,10,")
    );
    desk.write(
        "c/course.toml",
        format!("attempt = 'last-before-deadline'\n[rounds.week1]\n{WEEK}"),
    );
    grade(&desk, "d.zip").exits(0).says("Ran 0 cases");
    let extend = "review r extend X2 week1 2027-01-16T12:00";
    Ran::of(desk.command(extend).env("PATH", "/nowhere")).exits(0).says("X1: 5 -> 10");
    assert_eq!(rows(&desk.json("r/week1/double/results.json")), ["X1+X2 10"]);
    desk.run("review r undo extension X2 --round week1").exits(0).says("X2: 10 -> 5");
}

#[test]
fn a_mistake_in_the_course_gets_its_line_and_nothing_is_graded() {
    let desk = course("");
    desk.write("d/s1/double.py", RIGHT).write("d/s2/double.py", RIGHT);
    let round = "[rounds.week1]\nexercises = ['double']\n";
    for (settings, told) in [
        (
            "[rounds.week1]\nexercises = ['duoble']".to_owned(),
            "course.toml:2: there is no folder `duoble` beside course.toml. Did you mean `double`?",
        ),
        (
            format!("{round}dedline = 2027-01-15"),
            "course.toml:3: unknown key `dedline`. Did you mean `deadline`?",
        ),
        (
            format!("{round}deadline = 2027-01-15T23:59:00"),
            "course.toml:3: the deadline is in no time zone",
        ),
        (format!("{round}deadline = '1/2/2027'"), "course.toml:3: \"1/2/2027\" is not a time"),
        (
            format!("timezone = 'Europe/Helsinki'\n{round}deadline = 2027-04-15T23:59:00+02:00"),
            "course.toml:4: the course's time zone is at +03:00",
        ),
        (format!("{round}late = {{ per_day = 10 }}"), "course.toml:3: the round has no deadline"),
        (format!("{round}weights.square = 2"), "course.toml:3: the round has no exercise `square`"),
        ("rounds.store.exercises = ['double', 'double']".to_owned(), "`double` is named twice"),
        ("format = 2".to_owned(), "Install a newer grader"),
        (String::new(), "it has no rounds"),
    ] {
        desk.write("c/course.toml", settings);
        grade(&desk, "d").exits(2).says(told);
    }
    desk.write("c/course.toml", round).write("times.csv", "id,time\ns1,1/2/2027\n");
    grade(&desk, "d --times times.csv").exits(2).says("the row of s1");
    grade(&desk, "d --round week2").exits(2).says("Did you mean `week1`?");
    assert!(!desk.path("r").exists());
    grade(&desk, "d").exits(0);
    desk.run("grade c/double d --out r --no-sandbox").exits(2).says("the results of a course");
}

#[test]
fn a_student_checks_the_exercises_that_are_there_and_gets_their_sum() {
    let desk = Desk::new();
    desk.run("check example-course").exits(2).says("none of the course's files is here");
    let solution = format!("{ROOT}/fixtures/example-course/double/submissions/accepted/double.py");
    desk.write("double.py", std::fs::read(solution).unwrap());
    let ran = desk
        .run("check example-course")
        .exits(0)
        .says("week1: 10 / 20")
        .says("square.py is not here yet");
    assert!(!ran.out.contains("week2"));
    desk.write("square.py", "print()")
        .run("check example-course")
        .exits(1)
        .says("check example-course/square square.py");
}

#[test]
fn verify_takes_a_course_and_finds_a_limit_that_nobody_can_reach() {
    let desk = course("grades.5 = 21\nrounds.week1.exercises = ['double', 'square']");
    desk.write("c/double/submissions/accepted/double.py", RIGHT);
    desk.run("verify c").exits(1).says("square is not shown to be sound");
    desk.write("c/square/submissions/accepted/square.py", SQUARE);
    desk.run("verify c").exits(1).says("the grade 5 needs 21 points, and the course gives 20");
    desk.run("export student c --out public").exits(0).says("2 exercises in 1 round");
    assert!(!desk.path("public/double/submissions").exists());
    desk.write("double.py", RIGHT).run("check public").exits(0).says("week1: 10 / 20");
}
