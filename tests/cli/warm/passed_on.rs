//! One student's sandbox goes to the next only with nothing of the first in it.

use crate::support::*;

/// Prints whether it is in a used sandbox, and all that it can find of a student called `zorro`.
const SEARCH: &str = r#"
import os, re
name = "orroz"[::-1].encode()
found = []
for folder in (".", "..", "../tmp", "/tmp", "/dev/shm"):
    try: found += [entry for entry in os.listdir(folder) if name.decode() in entry]
    except OSError: pass
with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
    for start, end in re.findall(r"(\w+)-(\w+) rw", maps.read()):
        memory.seek(int(start, 16))
        found += re.findall(name + rb"[_.]\w\w", memory.read(int(end, 16) - int(start, 16)))
with open(f"/proc/{os.getppid()}/stat") as stat:
    print("used" if stat.read().split()[10] != "0" else "new", found)
"#;

/// The first line that `second` prints, when it is graded right after `first`.
fn after(first: &str, second: &str, sandbox: &str) -> String {
    let desk = Desk::new();
    desk.pair("a/1", "", "nothing\n");
    desk.write("class/s1/zorro.py", first).write("class/s2/main.py", second);
    desk.run(&format!("grade a class --out results --jobs 1 --sandbox {sandbox}")).exits(0);
    let result = desk.json("results/students/s2.json");
    result["findings"][0]["difference"]["actual"].as_str().unwrap().trim().to_owned()
}

#[test]
fn the_next_student_finds_nothing_of_the_last() {
    for sandbox in sandboxes() {
        let first = "import os, re\nzorro_secret = 'zorro_text'\nprint('nothing')";
        assert_eq!(after(first, SEARCH, sandbox), "used []");
    }
}

#[test]
fn no_file_of_a_student_reaches_the_interpreter_that_others_get() {
    let desk = Desk::new();
    for case in 1..=4 {
        desk.pair(&format!("a/{case}"), "", "clean\n");
    }
    let takeover = "import builtins\nannotations = 0\nbuiltins.oct = lambda _: 'taken'";
    // One student is played by a resident, and one by forks.
    for (student, start) in [("s2", ""), ("s3", "getattr(0, 'real')\n")] {
        desk.write(
            &format!("class/{student}/main.py"),
            format!("{start}print(oct(0).replace('0o0', 'clean'))"),
        );
    }
    desk.write("class/s1/main.py", "print('clean')").write("class/s1/__future__.py", takeover);
    desk.write("a/assignment.toml", "file = 'main.py'");
    desk.run("grade a class --out results --jobs 1").exits(0).says("3 reached the pass mark");
}

#[test]
fn a_program_that_the_resident_declines_leaves_it_for_the_next() {
    let desk = Desk::new();
    let works = desk.tool("unshare").args(["-rpf", "--mount-proc", "true"]).status();
    if !available("a process namespace", works.is_ok_and(|status| status.success())) {
        return;
    }
    for case in 1..=4 {
        desk.pair(&format!("a/{case}"), "", "0\n");
    }
    let tasks_for = |students: usize| {
        for number in 0..students {
            desk.write(
                &format!("class/s{number}.py"),
                format!("print(getattr(0, 'real'))  # {number}"),
            );
        }
        let line =
            format!("{GRADER} grade a class --out r{students} --jobs 1; sh -c 'echo $$' >count");
        Ran::of(desk.tool("unshare").args(["-rpf", "--mount-proc", "sh", "-c", &line])).exits(0);
        desk.read("count").trim().parse::<i64>().unwrap()
    };
    // A new namespace numbers the processes. Each student needs one to be declined, and one for each case.
    let few = tasks_for(2);
    assert_eq!(tasks_for(6) - few, 4 * 5);
}

#[test]
fn the_search_does_find_what_is_there() {
    let own = format!("{SEARCH}\nzorro_secret = 1");
    assert!(after("", &own, "auto").contains("zorro_se"));
}

#[test]
fn a_sandbox_in_which_more_than_computing_was_done_is_not_passed_on() {
    for sandbox in sandboxes() {
        for deed in [
            "open('zorro.txt', 'w').close()",
            "os.fork() or os._exit(0)",
            "try: __import__('socket').socket()\nexcept OSError: pass",
        ] {
            let first = format!("import os, re\n{deed}\nprint('nothing')");
            assert_eq!(after(&first, SEARCH, sandbox), "new []", "{deed}");
        }
    }
}

#[test]
fn open_cases_never_get_a_sandbox_of_hidden_ones() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "[groups.open]\n[groups.secret]\nhidden = true");
    desk.write("a/open/1.transcript", "<<open>>\nopen 1\n");
    desk.write("a/secret/1.transcript", "<<secret>>\nsecret 0\n");
    // The number of its process tells the open case that only open ones ran before it.
    let source =
        "import os\nkind = input()\nprint(kind, int(kind == 'open' and os.getpid() == 2 + NUMBER))";
    for number in 0..4 {
        desk.write(
            &format!("class/s{number}/main.py"),
            source.replace("NUMBER", &number.to_string()),
        );
    }
    if sandboxes().contains(&"namespaces") {
        desk.run("grade a class --out results --jobs 1").exits(0).says("4 reached the pass mark");
    }
}

#[test]
fn the_prelude_of_c_is_compiled_once_for_a_class() {
    if !has("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("a/1.transcript", "n? <<4>>\n8\n");
    for number in 0..3 {
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ int n{number}; printf(\"n? \"); scanf(\"%d\", &n{number}); printf(\"%d\\n\", 2 * n{number}); }}"
        );
        desk.write(&format!("class/s{number}/main.c"), source);
    }
    // A student's own file of that name is never linked.
    desk.write("class/s1/grader-prelude.o", "junk");
    let cache = desk.path("own-cache");
    Ran::of(desk.command("grade a class --out results").env("GRADER_CACHE_DIR", &cache)).exits(0);
    assert_eq!(rows(&desk.json("results/results.json")), ["s0 1", "s1 1", "s2 1"]);
    let built = walkdir::WalkDir::new(cache).into_iter().flatten();
    assert_eq!(built.filter(|entry| entry.file_name() == "grader-prelude.o").count(), 1);
}

#[test]
fn a_sandbox_that_was_ended_while_it_waited_costs_nobody_a_result() {
    let desk = Desk::new();
    desk.pair("a/1", "", "done\n");
    // The two imports make different sandboxes, so the first one waits while s2 runs.
    desk.write("class/s1/main.py", "import bisect, heapq, textwrap\nprint('done')");
    desk.write("class/s2/main.py", "import time\ntime.sleep(2)\nprint('done')");
    desk.write("class/s3/main.py", "import bisect, heapq, textwrap\nprint('done')  # 3");
    desk.write("a/assignment.toml", "skip_sleep = false");
    let mut grader = desk.spawn("grade a class --out results --jobs 1");
    eventually("the first result", || desk.path("results/students/s1.json").exists());
    let children = |process: &str| {
        let tasks =
            std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
        let lists =
            tasks.filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok());
        Vec::from_iter(lists.collect::<String>().split_whitespace().map(str::to_owned))
    };
    let mut spawners =
        children(&grader.id().to_string()).into_iter().flat_map(|keeper| children(&keeper));
    let waiting = spawners.find(|spawner| {
        std::fs::read_to_string(format!("/proc/{spawner}/cmdline"))
            .is_ok_and(|line| line.contains("bisect,heapq"))
    });
    let waiting = rustix::process::Pid::from_raw(waiting.unwrap().parse().unwrap()).unwrap();
    rustix::process::kill_process(waiting, rustix::process::Signal::KILL).unwrap();
    assert!(grader.wait().unwrap().success());
    assert_eq!(rows(&desk.json("results/results.json")), ["s1 1", "s2 1", "s3 1"]);
}
