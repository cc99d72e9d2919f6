//! Points that staff add or take, and the scores of single members of a group.

use super::{GRADE, class_of};
use crate::support::*;

#[test]
fn an_adjustment_stays_on_top_of_a_score_that_still_moves() {
    let desk = class_of(2);
    desk.run(GRADE).exits(0);
    desk.run("review r score s0 +2 --reason Style").exits(2).says("use `adjust`");
    desk.run("review r adjust s0 +2 --reason Style --by 'Assistant A'")
        .exits(0)
        .says("s0: 1 -> 3 (adjustment)");
    desk.run("review r adjust s0 -0,5 --reason Names").exits(0).says("s0: 3 -> 2.5");
    desk.run("review r adjust s1 -9 --reason Copied").exits(0).says("s1: 2 -> 0");
    let entry = &desk.read("r/overrides.toml").parse::<toml::Table>().unwrap()["adjustments"]["s0"];
    assert_eq!(entry["Style"]["by"].as_str(), Some("Assistant A"));
    assert!(entry["Style"]["at"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());

    desk.write("class/s0.py", RIGHT).run(GRADE).exits(0).says("s0: 2.5 -> 3.5");
    let feedback = desk.read("r/feedback/s0.txt");
    assert!(feedback.contains("+2 (Style)") && feedback.contains("-0.5 (Names)"), "{feedback}");
    desk.run("review r adjust s0 1 --reason Style").exits(0).says("s0: 3.5 -> 2.5");
    desk.run("review r adjust s0 0 --reason Names").exits(0).says("s0: 2.5 -> 3");
    desk.run("review r undo adjustment s0 s1").exits(0);
    assert_eq!(rows(&desk.json("r/results.json")), ["s0 2", "s1 2"]);
    desk.run("review r adjust s9 1 --reason Style").exits(2).says("there is no student s9");
}

#[test]
fn one_member_of_a_group_can_get_another_score() {
    let sheet = |grades: [&str; 3]| {
        let rows = (1..)
            .zip(grades)
            .map(|(id, grade)| format!("Participant {id},Student {id},Red,{grade},10.00,Yes\n"));
        format!(
            "Identifier,Full name,Group,Grade,Maximum grade,Grade can be changed\n{}",
            String::from_iter(rows)
        )
    };
    let desk = Desk::with_double();
    desk.zip("d.zip", &[("Red_55_assignsubmission_file/a.py", HALF_RIGHT)])
        .write("sheet.csv", sheet([""; 3]))
        .run("grade double d.zip --out r --no-sandbox --gradebook sheet.csv")
        .exits(0);
    desk.run("review r score 2 0 --reason 'Took no part'").exits(0);
    desk.run("review r adjust 3 1 --reason Presented").exits(0);
    desk.run("review r adjust 55 0.5 --reason Style").exits(0).says("no grade above the maximum");
    assert_eq!(rows(&desk.json("r/results.json")), ["2 0", "3 2.5", "55 1.5"]);
    assert_eq!(desk.read("r/gradebook.csv"), sheet(["7.5", "0", "10"]));
    assert!(desk.read("r/feedback/3.txt").contains("Presented"));
    assert!(!desk.read("r/feedback/55.txt").contains("Presented"));
    desk.run("review r undo score 2").exits(0);
    assert_eq!(desk.read("r/gradebook.csv"), sheet(["7.5", "7.5", "10"]));
    assert!(!desk.path("r/feedback/2.txt").exists());
}
