//! A fault of the set-up is never a class of zeros, and newer work and staff's work stay.

use std::time::{Duration, SystemTime};

use super::{GRADE, class_of};
use crate::support::*;

#[test]
fn nobody_is_scored_where_a_right_solution_fails() {
    let lacking = format!("import course_table_library\n{RIGHT}");
    let desk = class_of(2);
    desk.run(GRADE).exits(0);
    let before = desk.read("r/results.json");
    desk.write("double/submissions/accepted/a.py", &lacking);
    desk.run(GRADE).exits(3).says("the accepted sample a.py").says("course_table_library");
    desk.write("double/reference.py", &lacking)
        .write("double/assignment.toml", "reference = 'reference.py'");
    desk.run(GRADE).exits(3).says("the reference of double fails on this machine");
    assert_eq!(desk.read("r/results.json"), before);
}

#[test]
fn a_well_known_library_that_the_machine_lacks_sends_the_student_to_a_person() {
    let desk = class_of(2);
    desk.write("class/s2.py", format!("import winsound\n{RIGHT}"))
        .write("class/s3.py", format!("import forgotten_helper\n{RIGHT}"))
        .run(GRADE)
        .exits(1)
        .says("the program needs winsound");
    assert_eq!(rows(&desk.json("r/results.json")), ["s0 1", "s1 2", "s2 missing-library", "s3 0"]);
}

#[test]
fn a_class_that_fails_in_one_way_is_pointed_out_until_staff_have_looked() {
    let desk = Desk::with_double();
    for student in 0..4 {
        desk.write(&format!("class/s{student}.py"), format!("import course_tables\nn = {student}"));
    }
    desk.write("class/s4.py", RIGHT);
    desk.run(GRADE).exits(1).says("4 of 5 programs fail in the same way").says("course_tables");
    desk.run("review r looked-at s0 s1").exits(0);
    desk.run(GRADE).exits(0);
}

#[test]
fn an_older_download_replaces_no_newer_work_unless_staff_ask() {
    let desk = Desk::with_double();
    for (name, source, days_ago) in [("old.zip", HALF_RIGHT, 9), ("new.zip", RIGHT, 1)] {
        desk.zip(name, &[("One_11_assignsubmission_file/a.py", source)]);
        let made = SystemTime::now() - Duration::from_secs(days_ago * 86_400);
        std::fs::File::open(desk.path(name)).unwrap().set_modified(made).unwrap();
    }
    let grade = |download: &str| desk.run(&format!("grade double --out r --no-sandbox {download}"));
    grade("new.zip").exits(0);
    grade("old.zip").exits(1).says("an older submission");
    assert_eq!(rows(&desk.json("r/results.json")), ["11 2"]);
    grade("old.zip --allow-older").exits(0).says("2 -> 1");
    grade("new.zip").exits(0).says("Ran 0 cases").says("1 -> 2");

    // Where attempts have times, a download that was made later may still be older.
    let attempt = |day: u8| format!("Lab_s1_attempt_2031-02-0{day}-10-00-00_a.py");
    desk.zip("9.zip", &[(attempt(9), RIGHT)]).zip("1.zip", &[(attempt(1), HALF_RIGHT)]);
    grade("9.zip").exits(0);
    grade("1.zip").exits(1).says("an older submission");
}

#[test]
fn an_edit_of_the_filled_in_sheet_is_kept_and_told_of() {
    let desk = class_of(2);
    let grade = format!("{GRADE} --gradebook roster.csv");
    desk.write("roster.csv", "id\ns0\ns1\n").run(&grade).exits(0);
    let edited = desk.read("r/gradebook.csv").replace("s0,1", "s0,0.75");
    desk.write("r/gradebook.csv", &edited);
    desk.run("review r score s1 1 --reason Appeal").says("kept as gradebook.edited-1.csv");
    desk.run(&grade).exits(1);
    assert_eq!(desk.read("r/gradebook.edited-1.csv"), edited);
    std::fs::remove_file(desk.path("r/gradebook.edited-1.csv")).unwrap();
    desk.run(&grade).exits(0);
}

#[test]
fn programs_of_other_exercises_need_no_look_but_a_misnamed_one_does() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "file = 'ex2/double.py'")
        .write("class/did/ex1/double.py", "print(0)")
        .write("class/did/ex2/double.py", RIGHT)
        .write("class/skipped/ex1/double.py", "print(0)")
        .write("class/skipped/ex3/greet.py", "print('Hello')")
        .write("class/slipped/greet.py", "print('Hello')")
        .write("class/slipped/dubble.py", RIGHT)
        .run(GRADE)
        .exits(1);
    assert_eq!(
        rows(&desk.json("r/results.json")),
        ["did 2", "skipped missing", "slipped ambiguous"]
    );
}
