//! A results folder over its life: interruptions, regrades, overrides and shards.

mod adjusting;
mod guards;
mod history;
mod rounds;

use std::time::Duration;

use rustix::process::Signal;

use crate::support::*;

const GRADE: &str = "grade double class --out r --no-sandbox";

/// Random choices that are the same on every run.
pub struct Seeded(pub u64);

impl Seeded {
    /// The usual seeds, or as many as `PROPTEST_CASES` asks for.
    pub fn seeds(usual: u64) -> std::ops::Range<u64> {
        0..std::env::var("PROPTEST_CASES").map_or(usual, |count| count.parse().unwrap())
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 33) as usize % end
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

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
#[ignore = "slow"]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let desk = class_of(60);
    desk.run("grade double class --out unbroken --no-sandbox").exits(0);
    let mut random = Seeded(1);
    for round in 0..12 {
        let done = || desk.path("r/store").read_dir().map_or(0, Iterator::count);
        let (mut grader, before) = (desk.spawn(GRADE), done());
        eventually("the run gets further", || {
            done() > before || grader.try_wait().unwrap().is_some()
        });
        std::thread::sleep(Duration::from_micros(random.below(1 << 16) as u64));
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
        .says("s0: 1 -> 2 (changed submission)")
        .says("late: new -> 1");
    desk.pair("double/2", "1\n", "2\n")
        .run(GRADE)
        .says("Ran 4 cases for 4")
        .says("Scores that moved (1)")
        .says("late: 1 -> 2 (changed cases)");
    desk.write("double/assignment.toml", "groups.cases.points = 10")
        .run(GRADE)
        .says("Ran 0 cases for 4")
        .says("s1: 2 -> 10 (changed scoring)");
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
        .says("paper: no score -> 1.5 (override)");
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

#[test]
fn regrade_runs_everyone_again_or_those_named() {
    let desk = class_of(3);
    desk.run(GRADE).exits(0);
    desk.run(&format!("{GRADE} --regrade")).exits(0).says("Ran 6 cases for 3");
    desk.run(&format!("{GRADE} --regrade s1 s2")).exits(0).says("Ran 4 cases for 2");
    desk.run(&format!("{GRADE} --regrade s9")).exits(2).says("no student s9");
    assert!(desk.path("r/results.json").exists());
}

#[test]
fn what_failed_on_a_missing_module_is_tried_again() {
    let desk = class_of(2);
    desk.write("class/s2.py", "import coursetools\nprint(coursetools.double(int(input())))");
    Ran::of(desk.tool("python3").args(["-m", "venv", "--without-pip", "venv"])).exits(0);
    let mut site = desk.tool(desk.path("venv/bin/python3"));
    let site =
        Ran::of(site.args(["-c", "import site; print(site.getsitepackages()[0], end='')"])).out;
    let grade = || Ran::of(desk.command(GRADE).env("PATH", desk.path("venv/bin")));
    grade();
    desk.write(&format!("{site}/coursetools.py"), "def double(n): return 2 * n");
    grade().exits(0).says("Ran 2 cases for 1").says("s2: 0 -> 2 (run again)");
}

#[test]
fn a_folder_of_format_1_is_run_again_and_says_why_scores_moved() {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args(["-R", &format!("{ROOT}/tests/data/release-1/."), "."])).exits(0);
    let manifest = desk.read("assignments/dialogues/assignment.toml");
    desk.write(
        "assignments/dialogues/assignment.toml",
        manifest.replace("cost = 1.5", "cost = 0.5"),
    )
    .write("classes/dialogues/student3.py", desk.read("classes/dialogues/student1.py"))
    .write("classes/dialogues/student5.py", "print()")
    .run("grade assignments/dialogues classes/dialogues --out results --no-sandbox")
    .exits(1)
    .says("Ran 70 cases for 5")
    .says("student2: 24 -> 25 (changed scoring)")
    .says("student3: 18 -> 26 (changed submission: ")
    .says("student5: override: One missing value; checked by hand; the override may be outdated");
}

#[test]
fn no_file_to_upload_outlives_its_run() {
    let desk = class_of(2);
    desk.write("roster.tsv", "id\tname\ns0\tA\ns1\tB\ns2\tC\n");
    let with_sheet = format!("{GRADE} --gradebook roster.tsv");
    desk.run(&with_sheet).exits(0);
    desk.run(GRADE).exits(0).says("Removed:   r/gradebook.tsv");
    assert!(!desk.path("r/gradebook.tsv").exists() && !desk.path("r/students/s2.html").exists());

    desk.run(&with_sheet).exits(0);
    let mut stopped = desk.write("class/s0.py", "import time\ntime.sleep(60)").spawn(&with_sheet);
    eventually("the old feedback goes", || !desk.path("r/feedback/s0.txt").exists());
    signal(&stopped, Signal::INT);
    stopped.wait().unwrap();
    for file in ["gradebook.tsv", "grades.csv", "results.json", "feedback.zip"] {
        assert!(!desk.path(&format!("r/{file}")).exists(), "{file}");
    }
    assert!(desk.read("r/index.html").contains("was stopped"));
}

#[test]
fn a_lost_record_is_graded_again_or_named() {
    let desk = class_of(4);
    desk.run(GRADE).exits(0);
    let damage = || {
        std::fs::remove_file(desk.path("r/store/s1.record")).unwrap();
        let mut record = std::fs::read(desk.path("r/store/s3.record")).unwrap();
        let score = record.windows(9).position(|bytes| bytes == b"\"score\":1").unwrap();
        record[score + 8] = b'2';
        desk.write("r/store/s3.record", record);
    };
    damage();
    desk.run(GRADE).exits(0).says("Ran 4 cases for 2");
    damage();
    let late = "grade double late --out r --no-sandbox";
    desk.write("late/s4.py", RIGHT).run(late).exits(3);
    desk.run(late).exits(3).says("s1: store/s1.record is missing or damaged");
    assert_eq!(
        rows(&desk.json("r/results.json")),
        ["s0 1", "s1 lost-record", "s2 2", "s3 lost-record", "s4 2"]
    );
    desk.run("review r forget s1").exits(0);
    desk.run("review r score s3 1 --reason 'From the backup'").exits(0);
    desk.run(late).exits(0);
    assert_eq!(rows(&desk.json("r/results.json")), ["s0 1", "s2 2", "s3 1", "s4 2"]);
}

#[test]
fn a_folder_that_is_removed_during_the_run_is_a_fault() {
    let desk = class_of(1);
    let remover = format!("import shutil\nshutil.rmtree({:?}, True)\n{RIGHT}", desk.path("r"));
    desk.write("class/s1.py", remover)
        .run(&format!("{GRADE} --jobs 1"))
        .exits(3)
        .says("was removed");
}

#[test]
fn shards_of_another_download_or_split_and_damaged_ones_are_refused() {
    let desk = class_of(6);
    let shard = |out: &str, share: &str| {
        desk.run(&format!("grade double class --out {out} --shard {share} --no-sandbox"))
    };
    shard("1", "1/2").exits(0);
    desk.write("class/s0.py", RIGHT);
    shard("2", "2/2").exits(0);
    desk.run("merge 1 2 --out m").exits(2).says("a different download");
    desk.run("merge 2 2 --out m").exits(2).says("named twice");
    shard("1", "1/3").exits(2).says("it holds shard 1/2, not shard 1/3");
    shard("1", "1/2").exits(0);
    let id = desk.json("1/results.json")["students"][0]["id"].as_str().unwrap().to_owned();
    std::fs::remove_file(desk.path(&format!("1/store/{id}.record"))).unwrap();
    desk.run("merge 1 2 --out m").exits(2).says("missing or damaged");
    assert!(!desk.path("m").exists());

    // A score that a shard could not renew does not pass for a new one.
    shard("1", "1/2").exits(0);
    let line = format!("grade double class --out 1 --shard 1/2 --no-sandbox --regrade {id}");
    Ran::of(desk.command(&line).env("PATH", "/nowhere")).exits(3);
    desk.run("merge 1 2 --out m").exits(3).says("the score is an earlier run's");
}

#[test]
fn the_overview_counts_what_a_fault_kept_from_being_tested() {
    let desk = Desk::new();
    desk.write("class/s1.py", "if 1\n").run("grade tikkupeli class --out r").exits(0);
    assert!(desk.read("r/index.html").contains("costs 0, and 300 untested"));
}
