//! A results folder over its life: interruptions, regrades, overrides and shards.

use std::time::Duration;

use rustix::process::Signal;

use crate::support::*;

const GRADE: &str = "grade double class --out r --no-sandbox";

pub fn class_of(students: usize) -> Desk {
    let desk = Desk::with_double();
    for student in 0..students {
        desk.write(
            &format!("class/s{student}.py"),
            format!("n = {student}\n{}", if student % 3 == 0 { HALF_RIGHT } else { RIGHT }),
        );
    }
    desk
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let desk = class_of(60);
    desk.run("grade double class --out unbroken --no-sandbox").exits(0);
    let mut seed = 1u64;
    for round in 0..12 {
        let done = || desk.path("r/store").read_dir().map_or(0, Iterator::count);
        let (mut grader, before) = (desk.spawn(GRADE), done());
        eventually("the run gets further", || {
            done() > before || grader.try_wait().unwrap().is_some()
        });
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        std::thread::sleep(Duration::from_micros(seed >> 48));
        if grader.try_wait().unwrap().is_none() {
            signal(&grader, if round % 3 == 0 { Signal::INT } else { Signal::KILL });
        }
        grader.wait().unwrap();
    }
    desk.run(GRADE).exits(0);
    for file in ["results.json", "grades.csv", "index.html", "students/s3.html", "feedback/s3.txt"]
    {
        assert_eq!(desk.read(&format!("r/{file}")), desk.read(&format!("unbroken/{file}")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_fault_and_the_same_command_goes_on() {
    let desk = class_of(20);
    let script = format!(
        "mkdir r && mount -t tmpfs -o size=4100k none r && head -c 4096000 /dev/zero >r/filler && {{ {GRADER} {GRADE}; echo code $?; rm r/filler; {GRADER} {GRADE}; }}"
    );
    let in_namespace =
        |script: &str| Ran::of(desk.tool("unshare").args(["-rm", "sh", "-c", script]));
    if has("unshare")
        && available("user namespaces", in_namespace("mount -t tmpfs none .tmp").code == 0)
    {
        in_namespace(&script)
            .exits(0)
            .says("No space left")
            .says("code 3")
            .says("20 of 20 students graded");
    }
}

#[test]
fn a_second_run_on_the_same_folder_is_turned_away() {
    let desk = class_of(0);
    desk.write(
        "class/a.py",
        format!(
            "import os, time\nwhile not os.path.exists({:?}): time.sleep(0.01)\n{RIGHT}",
            desk.path("go")
        ),
    );
    let mut first = desk.spawn(GRADE);
    eventually("the first run starts", || desk.path("r/store/run.json").exists());
    desk.run(GRADE).exits(3).says("another grader is using");
    desk.write("go", "");
    assert!(first.wait().unwrap().success());
    desk.pair("other/1", "", "x")
        .run("grade other class --out r --no-sandbox")
        .exits(2)
        .says("it holds the results of double");
}

#[test]
fn a_regrade_runs_only_what_changed_and_says_whose_score_moved() {
    let desk = class_of(3);
    desk.run(GRADE).exits(0).says("Ran 6 cases for 3 submissions");
    desk.run(GRADE).exits(0).says("Ran 0 cases for 0 submissions");
    assert!(desk.json("r/store/run.json")["tools"][0].as_str().unwrap().starts_with("Python 3."));
    desk.write("class/s0.py", RIGHT)
        .write("class/late.py", HALF_RIGHT)
        .run(GRADE)
        .says("Ran 4 cases for 2")
        .says("s0: 1 -> 2")
        .says("late: new -> 1");
    desk.pair("double/2", "1\n", "2\n")
        .run(GRADE)
        .says("Ran 4 cases for 4")
        .says("Scores that moved (1)")
        .says("late: 1 -> 2");
    desk.write("double/assignment.toml", "groups.cases.points = 10")
        .run(GRADE)
        .says("Ran 0 cases for 4")
        .says("s1: 2 -> 10");
    desk.write("more/later.py", RIGHT)
        .run("grade double more --out r --no-sandbox")
        .exits(0)
        .says("5 of 5 students");
}

#[test]
fn a_fault_of_the_grader_never_replaces_a_score() {
    let desk = class_of(1);
    desk.run(GRADE).exits(0);
    desk.write("class/s0.py", RIGHT).write("class/s1.py", RIGHT);
    Ran::of(desk.command(GRADE).env("PATH", "/nowhere"))
        .exits(3)
        .says("the score is an earlier run's");
    assert_eq!(rows(&desk.json("r/results.json")), ["s0 1", "s1 missing-tool"]);
    desk.run(GRADE).exits(0);
    assert_eq!(rows(&desk.json("r/results.json")), ["s0 2", "s1 2"]);
}

#[test]
fn overrides_survive_a_regrade_and_show_in_the_reports() {
    let desk = class_of(1);
    desk.write("class/paper.pdf", "%PDF").run(GRADE).exits(1);
    desk.write("r/overrides.toml", "[students.paper]\nscore = 1.5\nreason = 'Read by hand'")
        .run(GRADE)
        .exits(0)
        .says("paper: needs-review -> 1.5");
    desk.pair("double/3", "2", "4").run(GRADE).exits(0);
    for file in
        ["results.json", "grades.csv", "index.html", "students/paper.html", "feedback/paper.txt"]
    {
        assert!(desk.read(&format!("r/{file}")).contains("Read by hand"), "{file}");
    }
    desk.write("r/overrides.toml", "[students.paper]\nscore = 1")
        .run(GRADE)
        .exits(2)
        .says("reason");
    desk.write("r/overrides.toml", "[students.papr]\nscore = 1\nreason = 'x'")
        .run(GRADE)
        .exits(1)
        .says("match nobody");
    assert_eq!(rows(&desk.json("r/results.json")), ["paper no-program", "s0 1"]);
}

#[test]
fn shards_merge_into_the_result_of_a_single_run() {
    let desk = class_of(12);
    desk.run(GRADE).exits(0);
    for shard in 1..=3 {
        desk.run(&format!("grade double class --out {shard} --shard {shard}/3 --no-sandbox"))
            .exits(0);
    }
    desk.run("merge 1 3 --out m").exits(2).says("a shard is missing: 2/3");
    desk.run("merge 3 1 2 --out m").exits(0);
    for file in ["results.json", "index.html", "students/s3.html"] {
        assert_eq!(desk.read(&format!("m/{file}")), desk.read(&format!("r/{file}")));
    }
    desk.run("grade double class --out m --no-sandbox").says("Ran 0 cases");
    desk.pair("double/3", "2", "4")
        .run("grade double class --out 2 --shard 2/3 --no-sandbox")
        .exits(0);
    desk.run("merge 1 2 3 --out m").exits(2).says("different cases");
}

#[test]
fn copies_are_pointed_out_and_exported() {
    let desk = class_of(2);
    desk.write("class/copy.py", format!("# mine\nn=1  # too\n\n{RIGHT}"))
        .run(GRADE)
        .says("copy, s1");
    assert_eq!(desk.json("r/results.json")["copies"], serde_json::json!([["copy", "s1"]]));
    assert_eq!(desk.read("r/similarity/jplag/s1/s1.py"), desk.read("r/similarity/dolos/s1.py"));
    assert!(
        desk.read("r/similarity/dolos/info.csv")
            .starts_with("filename,id,full_name\ncopy.py,copy,copy\n")
    );
}

#[test]
fn what_a_student_wrote_or_named_stays_text_in_every_file() {
    let desk = Desk::with_double();
    let nasty = "=cmd|<script>x\u{1b}[31m\u{202e}";
    desk.write(&format!("class/{nasty}/{nasty}.py"), format!("print('{nasty}')\nexit('{nasty}')"));
    let ran = desk
        .write("class/other.py", RIGHT)
        .write("sheet.csv", "id\nother\n")
        .run(&format!("{GRADE} --gradebook sheet.csv"))
        .says("=cmd");
    assert!(!ran.out.contains(['\u{1b}', '\u{202e}']));
    let mut seen = 0;
    for entry in walkdir::WalkDir::new(desk.path("r")) {
        let path = entry.unwrap().path().to_owned();
        let kind = path.extension().unwrap_or_default().to_string_lossy();
        if ["html", "csv", "txt", "json"].contains(&&*kind) {
            let text = std::fs::read_to_string(&path).unwrap();
            seen += usize::from(text.contains("cmd|"));
            assert!(!text.contains(['\u{1b}', '\u{202e}']), "{path:?}");
            assert!(kind != "html" || !text.contains("<script>x"), "{path:?}");
            assert!(
                kind != "csv"
                    || !text
                        .split(['\n', ','])
                        .any(|cell| cell.trim_start_matches('"').starts_with('=')),
                "{path:?}"
            );
        }
    }
    assert_eq!(seen, 7);
}
