//! With real outside systems: a browser, and Slurm.

use crate::class::class_of;
use crate::support::*;

#[test]
fn the_html_report_works_in_chromium_with_3000_students() {
    if has("chromedriver") {
        let desk = class_of(3);
        let roster: String =
            (0..3000).map(|student| format!("s{student},Student {student}\n")).collect();
        desk.write("roster.csv", format!("id,name\n{roster}"))
            .run("grade double class --out r --gradebook roster.csv --no-sandbox")
            .exits(0);
        Ran::of(
            desk.tool("python3")
                .arg(format!("{ROOT}/tests/browser.py"))
                .arg(desk.path("r/index.html"))
                .env_remove("TMPDIR"),
        )
        .exits(0)
        .says("all checks passed");
    }
}

#[test]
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
