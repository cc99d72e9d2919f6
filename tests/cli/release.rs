//! What users stored with a release still opens whole and scores as it did. These stay for good.

use serde_json::Value;

use crate::support::*;

/// A desk with a copy of all that the release of format 1 stored.
fn format_1() -> Desk {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args(["-R", &format!("{ROOT}/tests/data/release-1/."), "."])).exits(0);
    desk
}

fn names_in(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = desk.path(folder).read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// A later grader may divide failures into faults otherwise, but it tells of them in the same fields.
#[track_caller]
fn assert_same_fields(then: &Value, now: &Value, path: &str) {
    assert_eq!(then.is_null(), now.is_null(), "{path}");
    for key in then.as_object().into_iter().flat_map(|fields| fields.keys()) {
        assert!(now.get(key).is_some(), "{path}.{key} is gone");
    }
}

/// Every field that was there still is, with its value unless that is for people or of the machine.
#[track_caller]
fn assert_kept(then: &Value, now: &Value, path: &str) {
    const MAY_CHANGE: [&str; 15] = [
        "message",
        "notes",
        "why",
        "stderr",
        "details",
        "hint",
        "dialogue",
        "difference",
        "location",
        "signature",
        "isolation",
        "cpu_seconds",
        "peak_memory_mb",
        "grading",
        "grader_version",
    ];
    match then {
        Value::Object(fields) => {
            for (key, value) in fields {
                let path = format!("{path}.{key}");
                let kept = now.get(key).unwrap_or_else(|| panic!("{path} is gone"));
                // A finding may now show inputs where it showed none.
                let shows_more = key == "inputs" && value.as_array().is_some_and(Vec::is_empty);
                if ["findings", "faults"].contains(&key.as_str()) {
                    assert_same_fields(&value[0], &kept[0], &path);
                } else if !MAY_CHANGE.contains(&key.as_str()) && !shows_more {
                    assert_kept(value, kept, &path);
                }
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}: {now:#}");
            for (index, item) in items.iter().enumerate() {
                assert_kept(item, &now[index], &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(then, now, "{path}"),
    }
}

#[test]
fn every_kind_of_assignment_gives_the_json_that_it_gave() {
    let desk = format_1();
    let mut checked = 0;
    for name in names_in(&desk, "assignments") {
        for program in names_in(&desk, &format!("classes/{name}")) {
            let now =
                desk.check(&format!("assignments/{name} classes/{name}/{program} --show-hidden"));
            let stored = format!("checks/{name}/{}.json", program.split('.').next().unwrap());
            let mut then = desk.json(&stored);
            // A package's secret data has become hidden, and nothing else about it may change.
            if name == "package" {
                then["groups"][1]["hidden"] = true.into();
            }
            assert_kept(&then, &now, &stored);
            checked += 1;
        }
    }
    assert_eq!(checked, 15);
}

#[test]
#[ignore = "slow"]
fn what_was_verified_still_verifies() {
    let desk = format_1();
    desk.run("verify assignments/dialogues").exits(0);
    desk.run("verify assignments/package").exits(0);
}

#[test]
fn a_results_folder_keeps_its_scores_and_its_override() {
    if sandboxes().is_empty() {
        return;
    }
    // Those who are not in the later download are known from the store alone, and are
    // pointed out, since an earlier grader judged them.
    for (class, exit) in [("classes/dialogues", 0), ("late", 1)] {
        let desk = format_1();
        let mut then = desk.json("results/results.json");
        let sheet = desk.read("results/grades.csv");
        desk.write("late/student1.py", desk.read("classes/dialogues/student1.py"));
        desk.run(&format!("grade assignments/dialogues {class} --out results")).exits(exit);
        for student in then["students"].as_array_mut().unwrap().iter_mut().filter(|_| exit == 1) {
            student.as_object_mut().unwrap().remove("warnings");
        }
        assert_kept(&then, &desk.json("results/results.json"), class);
        for (old, new) in sheet.lines().zip(desk.read("results/grades.csv").lines()) {
            assert!(new.split(',').take(5).eq(old.split(',').take(5)), "{old} became {new}");
        }
        assert!(desk.read("results/feedback/student5.txt").contains("checked by hand"));
        assert!(desk.read("results/students/student3.html").contains("How many apples?"));
    }
}

#[test]
fn shards_still_merge() {
    let desk = format_1();
    desk.run("merge shard1 shard2 --out merged").exits(0);
    assert_eq!(
        rows(&desk.json("merged/results.json")),
        ["student1 26", "student2 24", "student3 18", "student4 22", "student5 0"]
    );
}

/// A desk with a copy of all that the release of format 2 stored.
fn format_2() -> Desk {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args(["-R", &format!("{ROOT}/tests/data/release-2/."), "."])).exits(0);
    desk
}

/// The folder has the scores, the decisions and the sheet that the release of format 2 published.
#[track_caller]
fn assert_whole(desk: &Desk, then: &Value, sheet: &str) {
    // A decision that moves nothing has every file written again.
    desk.run("review results looked-at 708").exits(0);
    assert_kept(&then["students"], &desk.json("results/results.json")["students"], "students");
    assert_eq!(desk.read("results/gradebook.csv"), sheet);
    assert_eq!(desk.json("results/results.json")["warnings"], Value::Null);
    assert_eq!(desk.json("results/store/run.json")["format"], 3);
    assert!(desk.read("results/feedback/702.txt").contains("The limit was unclear"));
    assert!(desk.read("results/students/703.html").contains("# Three"));
    assert!(!names_in(desk, "results/store").iter().any(|name| name.starts_with("migrat")));
}

#[test]
fn a_folder_of_format_2_opens_with_every_kind_of_decision() {
    let desk = format_2();
    assert_whole(&desk, &desk.json("results/results.json"), &desk.read("results/gradebook.csv"));
    desk.run("review results undo fault behaviour-6f7fcf61").exits(0).says("(702): 18 -> 14");
}

#[test]
fn a_migration_that_is_stopped_anywhere_loses_nothing() {
    let migrated = format_2();
    let (then, sheet) =
        (migrated.json("results/results.json"), migrated.read("results/gradebook.csv"));
    migrated.run("review results faults").exits(0);
    let mut new_files = names_in(&migrated, "results/store");
    new_files.retain(|name| !name.ends_with("lock"));
    new_files.sort();
    let new =
        |name: &String| std::fs::read(migrated.path(&format!("results/store/{name}"))).unwrap();
    // While the new files are written aside, and after each number of them has been moved into place.
    for moved in [None].into_iter().chain((0..=new_files.len()).map(Some)) {
        let desk = format_2();
        for (place, name) in new_files.iter().rev().enumerate() {
            match moved {
                None => {
                    desk.write(&format!("results/store/migrating/store/{name}"), &new(name)[..9])
                }
                Some(moved) if place < moved => {
                    desk.write(&format!("results/store/{name}"), new(name))
                }
                Some(_) => desk.write(&format!("results/store/migrated/{name}"), new(name)),
            };
        }
        assert_whole(&desk, &then, &sheet);
    }
    for attempt in 0..4 {
        let desk = format_2();
        let mut grader = desk.spawn("review results faults");
        let has_begun = || {
            ["migrating", "migrated"]
                .iter()
                .any(|name| desk.path(&format!("results/store/{name}")).exists())
        };
        while !has_begun() && grader.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        std::thread::sleep(std::time::Duration::from_millis(5 * attempt));
        grader.kill().and_then(|()| grader.wait()).unwrap();
        assert_whole(&desk, &then, &sheet);
    }
}

#[test]
fn a_sheet_of_an_older_folder_is_filled_again_and_an_edit_of_it_is_kept() {
    let desk = format_1();
    desk.write("results/gradebook.csv", "id,Score\nstudent1,26\nstudent2,24\n");
    desk.run("review results score student2 25 --reason Appeal").exits(0);
    assert_eq!(desk.read("results/gradebook.csv"), "id,Score\nstudent1,26\nstudent2,25\n");
    assert!(!desk.path("results/gradebook.edited-1.csv").exists());

    let desk = format_2();
    let edited = desk.read("results/gradebook.csv").replace(",90,", ",91,");
    desk.write("results/gradebook.csv", &edited)
        .run("review results looked-at 701")
        .says("edited by hand");
    assert_eq!(desk.read("results/gradebook.edited-1.csv"), edited);
}

const REGRADE: &str = "grade graded/assignment graded/class --out results --no-sandbox --gradebook graded/worksheet.csv";

#[test]
fn a_cost_follows_its_fault_through_a_regrade_or_staff_are_told() {
    let desk = format_2();
    // The slip now shows in other cases than it did, and the fault of 10 tickets does not.
    std::fs::remove_file(desk.path("graded/assignment/small/3.transcript")).unwrap();
    let lost = "the cost 0 (\"Any thanks will do\") no longer reaches 704";
    desk.run(REGRADE).exits(1).says("behaviour-6f7fcf61 is now").says(lost);
    let scores = rows(&desk.json("results/results.json"));
    let expected = ["701 20", "702 18", "704 19", "706 12", "707 18"];
    assert_eq!([0, 1, 3, 5, 6].map(|at| &*scores[at]), expected);
    desk.run(REGRADE).exits(1).says(lost);
    desk.run("review results undo fault slip-e6a424a6 behaviour-993c6340").exits(0);
    desk.run(REGRADE).exits(0);
}

#[test]
fn an_older_folder_that_has_lost_its_run_file_is_known_by_its_records() {
    let desk = format_2();
    std::fs::remove_file(desk.path("results/store/run.json")).unwrap();
    std::fs::remove_dir_all(desk.path("graded/class/Student 8_708_assignsubmission_file")).unwrap();
    desk.run(REGRADE).exits(1).says("slip-e6a424a6 is now");
    let scores = rows(&desk.json("results/results.json"));
    assert_eq!([3, 7].map(|at| &*scores[at]), ["704 20", "708 13"]);
}
