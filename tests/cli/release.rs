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
                if !MAY_CHANGE.contains(&key.as_str()) && !shows_more {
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
            assert_kept(&desk.json(&stored), &now, &stored);
            checked += 1;
        }
    }
    assert_eq!(checked, 15);
}

#[test]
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
