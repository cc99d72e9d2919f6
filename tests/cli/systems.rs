//! With real outside systems: a browser, and Slurm.

use std::path::Path;

use crate::class::class_of;
use crate::review::graded_class;
use crate::review::marking::unmarked_class;
use crate::support::*;

/// Runs one of the checks in `tests/browser_checks.py` on the results folder `r`.
#[track_caller]
fn in_chromium(desk: &Desk, check: &str, arguments: &[&str]) {
    let mut python = desk.tool("python3");
    python.arg("-B").arg(format!("{ROOT}/tests/browser_checks.py")).args([check, GRADER]);
    python.arg(desk.path("r")).args(arguments).env_remove("TMPDIR");
    Ran::of(&mut python).exits(0).says("all checks passed");
}

#[test]
#[ignore = "slow"]
fn the_html_report_works_in_chromium_with_3000_students() {
    if has("chromedriver") {
        let desk = class_of(3);
        let roster: String =
            (0..3000).map(|student| format!("s{student},Student {student}\n")).collect();
        desk.write("roster.csv", format!("id,name\n{roster}"))
            .run("grade double class --out r --gradebook roster.csv --no-sandbox")
            .exits(0);
        let absent =
            (10..19).map(|at| format!("students.s{at} = {{ score = 0, reason = 'Absent' }}\n"));
        desk.write("r/overrides.toml", absent.collect::<String>())
            .run("review r looked-at s1")
            .exits(0);
        in_chromium(&desk, "large", &[]);
    }
}

#[test]
#[ignore = "slow"]
fn the_html_report_leads_through_a_class_offline_and_prints_whole() {
    if has("chromedriver") {
        in_chromium(&graded_class(), "reading", &[]);
    }
}

#[test]
#[ignore = "slow"]
fn the_html_report_decides_and_undoes_across_tabs_and_a_restart() {
    if has("chromedriver") {
        let desk = graded_class();
        desk.write("class/stranger.py", "print(input())  \npass")
            .run("grade three class --out r --gradebook roster.csv --no-sandbox")
            .exits(1);
        in_chromium(&desk, "deciding", &[]);
    }
}

#[test]
#[ignore = "slow"]
fn the_html_report_keeps_a_board_in_shape_on_a_phone_and_on_a_few_sheets() {
    if has("chromedriver") {
        let desk = Desk::new();
        for (student, program) in [("s1", "swaps_rows_and_columns"), ("s2", "misses_diagonals")] {
            let path = format!("{ROOT}/fixtures/minesweeper/submissions/wrong-output/{program}.py");
            desk.write(&format!("class/{student}.py"), std::fs::read(path).unwrap());
        }
        // The games are random, and now and then each fault shows in a single way.
        let has_several_parts = |_| {
            desk.run("grade minesweeper class --out r --regrade").exits(0);
            desk.read("r/index.html").contains("more with it")
                && desk.read("r/students/s2.html").contains("Points lost in each group")
        };
        assert!((0..20).any(has_several_parts));
        in_chromium(&desk, "boards", &[]);
    }
}

#[test]
#[ignore = "slow"]
fn the_html_report_lets_two_assistants_mark_and_comment_at_once() {
    if has("chromedriver") {
        in_chromium(&unmarked_class(), "marking", &[]);
    }
}

/// One round of [`unmarked_class`]'s exercise. `s1` is a day late, and `s3` skipped the exercise.
fn unmarked_course() -> Desk {
    let desk = unmarked_class();
    let round = "[rounds.'viikko 1']\nexercises = ['double']\ndeadline = 2027-01-15T23:59:00Z\nlate = { per_day = 10, days = 3 }";
    desk.write("course/course.toml", round)
        .write("times.csv", "id,time\ns1,2027-01-16T12:00Z\ns2,2027-01-15T12:00Z\n")
        .write("roster.csv", "id\ns1\ns2\ns3\n");
    std::fs::rename(desk.path("double"), desk.path("course/double")).unwrap();
    std::fs::remove_dir_all(desk.path("r")).unwrap();
    std::fs::remove_file(desk.path("class/s3.py")).unwrap();
    desk.run(
        "grade course class --round 'viikko 1' --out r --times times.csv --gradebook roster.csv",
    )
    .exits(1);
    desk
}

#[test]
#[ignore = "slow"]
fn the_html_report_opens_on_a_course_and_leads_to_each_round_and_exercise() {
    if has("chromedriver") {
        in_chromium(&unmarked_course(), "course", &[]);
    }
}

#[test]
#[ignore = "slow"]
fn the_html_report_is_accessible_and_fits_a_phone() {
    if !has("chromedriver") || !has("npm") {
        return;
    }
    let installed = || {
        let modules = Ran::of(Desk::new().tool("npm").args(["root", "-g"])).out;
        Path::new(modules.trim()).join("axe-core/axe.min.js")
    };
    let axe = std::env::var_os("AXE_CORE").map_or_else(installed, Into::into);
    if available("axe-core (npm install -g axe-core)", axe.exists()) {
        let desk = graded_class();
        desk.run("review r score s1 250 --reason Appeal").exits(0);
        let axe = axe.to_str().unwrap();
        in_chromium(
            &desk,
            "accessible",
            &[axe, "index.html", "students/s2.html", "students/paper.html"],
        );
        in_chromium(
            &unmarked_course(),
            "accessible",
            &[axe, "index.html", "viikko%201/double/students/s1.html"],
        );
    }
}

#[test]
#[ignore = "slow"]
fn a_slurm_job_array_gives_the_result_of_a_single_run() {
    if has("slurmctld") && available("root, to start Slurm", rustix::process::geteuid().is_root()) {
        let desk = class_of(12);
        desk.run("grade double class --out single").exits(0);
        let mut slurm = desk.tool(format!("{ROOT}/scripts/with-local-slurm"));
        Ran::of(
            slurm
                .args([&format!("{ROOT}/scripts/grade-on-slurm"), "3", "double", "class", "merged"])
                .env("GRADER", GRADER),
        )
        .exits(0);
        assert_eq!(desk.read("merged/results.json"), desk.read("single/results.json"));
    }
}
