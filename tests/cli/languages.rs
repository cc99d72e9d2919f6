//! Finding and building programs, and what is particular to a language.

use serde_json::Value;

use crate::support::*;

const READS_AND_CALLS_TWICE: &str = r#"#include <stdio.h>
#include "twice.h"
int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
"#;

/// The assignment `double`, with a manifest.
fn double_with(manifest: &str) -> Desk {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", manifest);
    desk
}

/// The file that is graded in a folder of right programs, or why none is.
fn chosen(wanted: &str, names: &[&str]) -> String {
    let desk = double_with(&format!("file = '{wanted}'"));
    for name in names {
        desk.write(&format!("s/{name}"), format!("{RIGHT}# {name}"));
    }
    let result = desk.check("double s");
    result["error"]["kind"].as_str().or(result["program"]["file"].as_str()).unwrap().to_owned()
}

#[test]
fn a_counter_is_told_from_a_number_in_the_wanted_name() {
    assert_eq!(chosen("ex-2.py", &["ex-2.py", "ex-3.py", "ex.py"]), "ex-2.py");
    assert_eq!(chosen("ex-2.py", &["ex-2-1.py", "ex-3-1.py"]), "ex-2-1.py");
    for name in ["b-2.main.py", "b (1).main.py", "b.main-2.py", "b.main.py (1).txt"] {
        assert_eq!(chosen("b.main.py", &[name, "other.py"]), name);
    }
    assert_eq!(chosen("game.py", &["game.py", "game (1).py"]), "ambiguous");
}

#[test]
fn a_staff_file_never_replaces_the_students_main_file() {
    let desk = Desk::with_double();
    desk.write("double/files/main.py", RIGHT).write("double/2.files/game.py", RIGHT);
    for name in ["main.py", "game.py"] {
        let check = |source| desk.write(name, source).check(&format!("double {name}"));
        assert_verdicts(&check(HALF_RIGHT), &["passed", "wrong-output"]);
    }
}

#[test]
fn a_students_mistake_under_an_authors_driver_is_the_students() {
    let desk = double_with("file = 'solution.py'\nlanguages.python.run = ['python3', 'driver.py']");
    desk.write("double/files/driver.py", "from solution import twice\nprint(twice(int(input())))");
    let check = |name, source| desk.write(name, source).run(&format!("check double '{name}'"));
    check("solution (1).py", "def twice(n): return 2 * n").exits(0);
    check("solution.py", "def twice(n): return n // 0").exits(1).says("ZeroDivisionError");
    check("solution.py", "def twice(n) return n").exits(1).says("solution.py, line 1");
    check("driver.py", "def double(n): return 2 * n").exits(1).says("ImportError");
}

#[test]
fn no_name_in_a_submission_is_the_graders_fault() {
    let desk = Desk::with_double();
    desk.write("double/files/data/a.txt", "").write("double/1.files/notes", "");
    desk.write("s/main.py", format!("{RIGHT}# helper")).write("s/data", "");
    desk.write("s/notes/a.txt", "").write("s/helper (1).py", "").write("s/helper.py/a.txt", "");
    assert_full_marks(&desk.check("double s"));
    if has("gcc") {
        desk.write("c/main.c", "int main() { return 0; }").write("c/grader-prelude.c/a.txt", "");
        assert_verdicts(&desk.check("double c"), &["ended-early"; 2]);
    }
    if has("javac") {
        let name = "ä".repeat(150);
        let source =
            format!("package {name}; class {name} {{ void main( {}", "/* \"\"".repeat(9999));
        desk.write("java/A.java", source);
        assert_verdicts(&desk.check("double java"), &["build-failed"; 2]);
    }
}

/// A C project that is right if `FACTOR` is 2.
fn c_project(factor: &str, makefile: Option<&str>) -> Value {
    let desk = Desk::with_double();
    desk.write("p/include/twice.h", "int twice(int n);")
        .write("p/src/main.c", READS_AND_CALLS_TWICE);
    let module = format!("/* For main(). */\n{factor}\nint twice(int n) {{ return FACTOR * n; }}");
    desk.write("p/src/twice.c", module);
    if let Some(makefile) = makefile {
        desk.write("p/Makefile", makefile).write("p/main", "an old build");
    }
    desk.check("double p")
}

#[test]
fn a_c_project_builds_with_its_include_folder_or_its_makefile() {
    if !has("gcc") || !has("make") {
        return;
    }
    let rule = |name: &str| format!("{name}:\n\tgcc -DFACTOR=2 -Iinclude -o $@ src/*.c\n");
    assert_full_marks(&c_project("#define FACTOR 2", None));
    assert_full_marks(&c_project("#define FACTOR 2", Some("main:\n\tno-such-cc -DX src/*.c")));
    assert_full_marks(&c_project("#ifndef FACTOR\n#define FACTOR 1\n#endif", Some(&rule("main"))));
    assert_full_marks(&c_project("", Some(&format!("all: tests game\n{}", rule("tests game")))));
    let several = c_project("", Some(&format!("all: one two\n{}", rule("one two"))));
    assert_eq!(several["error"]["kind"], "ambiguous");
    let broken = c_project("int x = ;", Some(&rule("main")));
    assert_eq!(broken["findings"][0]["location"]["file"], "src/twice.c");
}

#[test]
fn c_modules_are_linked_once_under_the_names_that_a_download_gives_them() {
    let desk = Desk::with_double();
    desk.write("s/main-1.c", READS_AND_CALLS_TWICE).write("s/twice-1.h", "int twice(int n);");
    desk.write("s/twice-1.c", "int twice(int n) { return 2 * n; }");
    if has("gcc") {
        assert_full_marks(&desk.check("double s"));
    }
}

/// Sleeps for longer than a case may last, and is right only if the clocks say so.
const SLEEPS: [(&str, &str, &str); 3] = [
    (
        "python3",
        "a.py",
        "import os, time\nfrom datetime import datetime\nfrom time import sleep\n\
         read = lambda: [time.time(), time.monotonic(), time.perf_counter_ns() / 1e9, \
         datetime.now().timestamp(), time.mktime(time.localtime())]\n\
         os.system('clear' if os.name == 'posix' else 'cls')\n\
         before = read(); sleep(100); time.sleep(200.5)\n\
         assert all(299 < now - then < 400 for then, now in zip(before, read()))\n\
         print(2 * int(input()))",
    ),
    (
        "gcc",
        "a.c",
        "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n\
         int main() { int n; time_t before = time(NULL); sleep(100); usleep(200000000);\n\
         scanf(\"%d\", &n); printf(\"%ld\\n\", (time(NULL) - before) / 150 * n); }",
    ),
    (
        "g++",
        "a.cpp",
        "#include <chrono>\n#include <cstdio>\n#include <thread>\nusing namespace std::chrono;\n\
         int main() { int n; auto before = steady_clock::now(); std::this_thread::sleep_for(300s);\n\
         scanf(\"%d\", &n); printf(\"%ld\\n\", (steady_clock::now() - before) / 150s * n); }",
    ),
];

#[test]
fn skipped_pauses_take_no_time_and_move_the_clocks() {
    let desk = double_with("skip_sleep = true");
    for (tool, file, source) in SLEEPS {
        if has(tool) {
            assert_full_marks(&desk.write(file, source).check(&format!("double {file}")));
        }
    }
    for way in ["a.py --cold", "a.py --portable", "-- python3 a.py"] {
        assert_full_marks(&desk.check(&format!("double {way}")));
    }
}

#[test]
fn a_pause_is_real_if_it_never_ends_or_could_be_noticed() {
    let desk = double_with("skip_sleep = true\nlimits = { cpu = 1, wall = 1 }");
    desk.write("a.py", "import time\nwhile True: time.sleep(1)");
    assert_verdicts(&desk.check("double a.py --case 1"), &["time-limit"]);
    if has("gcc") {
        desk.write("a.c", "int main() { sleep(1000000); puts(\"2\"); }");
        assert_verdicts(&desk.check("double a.c --case 1"), &["time-limit"]);
    }
    desk.write("double/assignment.toml", "skip_sleep = true");
    let timer = "import threading, time\nn = []\nthreading.Timer(0.05, n.append, [2]).start()\n\
                 for _ in range(50):\n    n or time.sleep(0.1)\nprint(n[0] * int(input()))";
    assert_full_marks(&desk.check_python("double", timer));
}

#[test]
fn java_keeps_the_message_of_an_exception_that_is_thrown_often() {
    let desk = Desk::new();
    let program = "class Main { public static void main(String[] a) { String said = \"\";
        for (int i = 0; i < 1000000; i++) try { Math.floorMod(i, i % 50); } catch (ArithmeticException e) { said = e.getMessage(); }
        System.out.println(said); } }";
    desk.pair("a/1", "", "/ by zero\n").write("Main.java", program);
    if has("javac") {
        assert_full_marks(&desk.check("a Main.java --cold"));
    }
}

#[test]
fn what_a_build_or_an_editor_left_does_not_matter() {
    let desk = Desk::with_double();
    let main = "public class Main { public static void main(String[] a) { System.out.println(Helper.twice(new java.util.Scanner(System.in).nextInt())); } }";
    desk.write("java/src/Main.java", main)
        .write("java/src/Helper.java", "class Helper { static int twice(int n) { return 2 * n; } }")
        .write("java/src/Helper.class", "stale")
        .write("java/src/module-info.java", "module exercise {}")
        .write("java/src/Attempts/Helper.java", "class Helper {}")
        .write("java/old/Main.java", main.replace("Helper.twice", ""));
    let main = "#include <stdio.h>\n#include \"twice.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    desk.write("c/run.c", main)
        .write("c/twice.h", "int twice(int);")
        .write("c/twice.c", "int twice(int n) { return 2 * n; }")
        .write("c/backup 2/twice.c", "int twice(int n) { return n; }")
        .write("c/cmake-build-debug/CMakeFiles/Id.c", "int main() {}");
    desk.write("python/main.py", RIGHT).write("python/old/main.py", HALF_RIGHT);
    for (folder, tool) in [("java", "javac"), ("c", "gcc"), ("python", "python3")] {
        if has(tool) {
            assert_full_marks(&desk.check(&format!("double {folder}")));
        }
    }
}

#[test]
fn a_linkers_complaint_is_the_same_each_time() {
    if !has("gcc") {
        return;
    }
    let desk = Desk::with_double();
    desk.write("main.c", "int twice(int);\nint main() { return twice(1); }");
    let result = desk.check("double main.c");
    assert!(result.to_string().contains("twice"), "{result}");
    assert_eq!(result["findings"], desk.check("double main.c")["findings"]);
}

#[test]
fn a_scratch_main_does_not_take_the_place_of_the_class_that_is_asked_for() {
    let desk = Desk::new();
    desk.write(
        "a/assignment.toml",
        "file = 'Box.java'\ngroups.tests.command = 'grep -q Box Box.java'",
    );
    desk.write("work/Box.java", "public class Box {}")
        .write("work/Item.java", "public class Item {}")
        .write("work/Main.java", "public class Main { public static void main(String[] a) {} }");
    if has("javac") {
        assert_full_marks(&desk.check("a work"));
    }
}

#[test]
fn a_courses_c_library_needs_no_build_line_and_a_wrong_one_is_the_authors() {
    let desk = Desk::new();
    desk.pair("a/1", "", "4\n")
        .write("a/files/course.h", "int twice(int);")
        .write("a/files/course.c", "int twice(int n) { return 2 * n; }")
        .write(
            "p.c",
            "#include <course.h>\n#include <stdio.h>\nint main() { printf(\"%d\\n\", twice(2)); }",
        );
    if !has("gcc") {
        return;
    }
    assert_full_marks(&desk.check("a p.c"));
    for (words, complaint) in [
        ("'-I.', '-o', '{exe}'", "must leave the program in {out}"),
        ("'-I.', 'absent.c', '-o', '{out}/{exe}'", "`languages.c.build`"),
    ] {
        desk.write(
            "a/assignment.toml",
            format!("languages.c.build = ['gcc', '{{file}}', 'course.c', {words}]"),
        );
        desk.run("check a p.c").exits(2).says(complaint);
    }
}

#[test]
fn a_courses_jar_needs_no_build_line() {
    let desk = Desk::with_double();
    desk.write("In.java", "package course; public class In { public static int read() { return new java.util.Scanner(System.in).nextInt(); } }");
    desk.write("work/Main.java", "public class Main { public static void main(String[] a) { System.out.println(2 * course.In.read()); } }");
    if !has("javac") {
        return;
    }
    Ran::of(desk.tool("javac").args(["-d", ".", "In.java"])).exits(0);
    let class = std::fs::read(desk.path("course/In.class")).unwrap();
    desk.zip("double/files/lib/course.jar", &[("course/In.class", class)]);
    assert_full_marks(&desk.check("double work"));
}

#[test]
fn with_a_seed_two_ways_to_throw_dice_agree() {
    let java = |start: &str, throw: &str| {
        format!("import java.util.*; public class Dice {{ public static void main(String[] a) {{ {start}
            for (int i = 0; i < 30; i++) System.out.println({throw} + 1); }} }}")
    };
    let c = |start: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>
            int main() {{ {start} for (int i = 0; i < 30; i++) printf(\"%d\\n\", rand() % 6 + 1); }}")
    };
    let python =
        |throw: &str| format!("import random\nrandom.seed()\nfor _ in range(30): print({throw})");
    for (tool, file, reference, other) in [
        (
            "python3",
            "dice.py",
            python("random.randint(1, 6)"),
            python("int(random.Random().random() * 6) + 1"),
        ),
        (
            "javac",
            "Dice.java",
            java("Random r = new Random();", "r.nextInt(6)"),
            java("", "(int) (Math.random() * 6)"),
        ),
        ("gcc", "dice.c", c(""), c("srand(time(NULL));")),
    ] {
        if !has(tool) {
            continue;
        }
        let desk = Desk::new();
        desk.write("a/assignment.toml", format!("seed = 7\nreference = '{file}'"));
        desk.write(&format!("a/{file}"), reference).write(file, other);
        for case in 1..=4 {
            desk.write(&format!("a/{case}.in"), "");
        }
        desk.run("generate a").exits(0);
        let throws = desk.read("a/1.out");
        assert!(('1'..='6').all(|face| throws.contains(face)), "{file}: {throws}");
        assert_full_marks(&desk.check(&format!("a {file}")));
    }
}
