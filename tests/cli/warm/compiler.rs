//! One running compiler for a class: no build sees another's files, and each gives what `javac` does.

use std::collections::BTreeSet;

use crate::support::*;

const STUDENTS: usize = 8;

/// Grades the class from an empty cache. Returns the rows, every class file, and the tasks started.
fn graded(desk: &Desk, name: &str, how: &str) -> (Vec<String>, BTreeSet<Vec<u8>>, usize) {
    let line =
        format!("{GRADER} grade a class --out {name} --jobs 1 {how}; sh -c 'echo $$' >count");
    let cache = desk.path(&format!("{name}-cache"));
    let mut unshare = desk.tool("unshare");
    unshare.env("GRADER_CACHE_DIR", &cache).args(["-rpf", "--mount-proc", "sh", "-c", &line]);
    Ran::of(&mut unshare).exits(0);
    let built = walkdir::WalkDir::new(cache).into_iter().flatten();
    let classes = built.filter(|entry| entry.file_name().to_string_lossy().ends_with(".class"));
    let classes = classes.map(|entry| std::fs::read(entry.path()).unwrap()).collect();
    let rows = rows(&desk.json(&format!("{name}/results.json")));
    (rows, classes, desk.read("count").trim().parse().unwrap())
}

#[test]
#[ignore = "slow"]
fn no_build_sees_the_source_or_the_classes_of_another() {
    let desk = Desk::new();
    let works = desk.tool("unshare").args(["-rpf", "--mount-proc", "true"]).status();
    if !has("javac") || !available("a process namespace", works.is_ok_and(|end| end.success())) {
        return;
    }
    desk.pair("a/1", "", "2\n");
    for student in 0..STUDENTS {
        let main = format!(
            "public class Main {{ int own{student}; public static void main(String[] a) {{ System.out.println(Helper.two()); }} }}"
        );
        desk.write(&format!("class/s{student}/Main.java"), main);
        // Two lack the helper that the student before them had, and one has a wrong one.
        if ![4, 6].contains(&student) {
            let two = if student == 3 { 3 } else { 2 };
            let helper = format!("class Helper {{ static int two() {{ return {two}; }} }}");
            desk.write(&format!("class/s{student}/Helper.java"), helper);
        }
    }
    let (rows, classes, tasks) = graded(&desk, "warm", "");
    let (cold_rows, cold_classes, cold_tasks) = graded(&desk, "cold", "--cold");
    assert_eq!(rows, ["s0 1", "s1 1", "s2 1", "s3 0", "s4 0", "s5 1", "s6 0", "s7 1"]);
    assert_eq!(rows, cold_rows);
    assert!(classes == cold_classes);
    assert_eq!(desk.read("warm/feedback/s4.txt"), desk.read("cold/feedback/s4.txt"));
    // A virtual machine has a dozen threads.
    assert!(tasks + 30 < cold_tasks, "{tasks} tasks, and {cold_tasks} cold");
}
