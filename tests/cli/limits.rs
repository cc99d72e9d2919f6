//! Limits, and that nothing is left running. Every flood here ends by itself.

use rustix::process::Signal;

use crate::support::*;

fn limited() -> Desk {
    let desk = Desk::new();
    desk.pair("a/1", "", "done\n").write(
        "a/assignment.toml",
        "[limits]\ncpu = 1\nwall = 2\nmemory_mb = 100\ndisk_mb = 2\nprocesses = 12",
    );
    desk
}

const SPIN: &str = "import time\ndef spin(s):\n    while time.process_time() < s: pass\n";

#[test]
#[ignore = "slow"]
fn each_limit_holds_over_the_whole_process_tree() {
    let desk = limited();
    let in_children = |count: usize, work: &str| {
        format!(
            "import os, time\n{SPIN}for _ in range({count}):\n    if not os.fork():\n        {work}\n        os._exit(0)\nfor _ in range({count}): os.wait()\n"
        )
    };
    for sandbox in sandboxes() {
        for (program, verdict, message) in [
            (format!("{SPIN}spin(5)"), "time-limit", "kept computing"),
            (in_children(4, "spin(0.6)"), "time-limit", "kept computing"),
            ("import time\ntime.sleep(30)".to_owned(), "time-limit", "Does it sleep"),
            ("import os, time\nfor fd in 0, 1, 2: os.close(fd)\ntime.sleep(30)".to_owned(), "time-limit", "Does it sleep"),
            ("x = b'x' * 300_000_000".to_owned(), "memory-limit", "100 MB"),
            ("import mmap\nkept = [mmap.mmap(-1, 20_000_000) for _ in range(9)]".to_owned(), "memory-limit", "100 MB"),
            ("import socket\nkept = [socket.socketpair() for _ in range(400)]".to_owned(), "memory-limit", "100 MB"),
            (in_children(4, "x = b'x' * 50_000_000; time.sleep(1.5)"), "memory-limit", "100 MB"),
            ("for _ in range(10000): print('x' * 1000)".to_owned(), "output-limit", "kept printing"),
            ("for n in range(20): open(f'f{n}', 'w').write('x' * 500_000)".to_owned(), "output-limit", "2 MB to files"),
            ("open('f', 'w').write('x' * 10_000_000)".to_owned(), "output-limit", "2 MB to files"),
            ("import tempfile, time\nfs = [tempfile.TemporaryFile() for _ in range(9)]\nfor f in fs: f.write(b'x' * 10**6)\ntime.sleep(1.5)".to_owned(), "output-limit", "2 MB"),
            (in_children(40, "time.sleep(1)"), "crashed", "more than 12 processes"),
        ] {
            let result = desk.write("main.py", format!("{program}\nprint('done')")).check(&format!("a main.py --sandbox {sandbox}"));
            assert_verdicts(&result, &[verdict]);
            assert!(result["findings"][0]["message"].as_str().unwrap().contains(message), "{program}\n{result:#}");
        }
    }
}

#[test]
fn the_portable_launcher_has_limits_too() {
    let desk = limited();
    for (program, verdict) in [
        (format!("{SPIN}spin(5)"), "time-limit"),
        ("import time\ntime.sleep(30)".to_owned(), "time-limit"),
        ("import time\nx = b'x' * 300_000_000\ntime.sleep(1)".to_owned(), "memory-limit"),
        ("for _ in range(10000): print('x' * 1000)".to_owned(), "output-limit"),
    ] {
        desk.write("main.py", format!("{program}\nprint('done')"));
        assert_verdicts(&desk.check("a main.py --portable --no-sandbox"), &[verdict]);
    }
}

#[test]
#[ignore = "slow"]
fn limits_are_for_each_case_and_every_case_is_run_at_any_jobs() {
    let desk = limited();
    for case in 1..=8 {
        desk.pair(&format!("a/{case}"), &case.to_string(), "done\n");
    }
    desk.write("main.py", format!("{SPIN}spin(5 if input() in '245' else 0.4)\nprint('done')"));
    for jobs in [1, 8] {
        let expected = [
            "passed",
            "time-limit",
            "passed",
            "time-limit",
            "time-limit",
            "passed",
            "passed",
            "passed",
        ];
        assert_verdicts(&desk.check(&format!("a main.py --jobs {jobs}")), &expected);
    }
}

#[test]
fn nothing_outlives_its_case_or_the_grader() {
    let desk = Desk::new();
    desk.pair("a/1", "", "done\n");
    let modes = sandboxes()
        .into_iter()
        .map(|kind| format!("--sandbox {kind}"))
        .chain(cfg!(target_os = "linux").then(|| "--no-sandbox".to_owned()));
    for (number, mode) in modes.enumerate() {
        let mark = format!("59.{}{number}", std::process::id());
        let daemon = format!(
            "import subprocess, time\nsubprocess.Popen(['sleep', '{mark}'], start_new_session=True)\n"
        );
        assert_full_marks(
            &desk
                .write("main.py", format!("{daemon}print('done')"))
                .check(&format!("a main.py {mode}")),
        );
        assert_eq!(processes_with(&mark), 0);
        desk.write("main.py", format!("{daemon}time.sleep(9)"));
        for ending in [Signal::INT, Signal::KILL] {
            let mut grader = desk.spawn(&format!("check a main.py {mode}"));
            eventually("the daemon starts", || processes_with(&mark) > 0);
            signal(&grader, ending);
            assert_eq!(grader.wait().unwrap().code(), (ending == Signal::INT).then_some(130));
            let start = std::time::Instant::now();
            eventually("the daemon ends", || processes_with(&mark) == 0);
            assert!(start.elapsed().as_secs() < 45, "it ended by itself");
        }
    }
}

#[test]
#[ignore = "slow"]
fn time_and_disk_count_however_they_were_obtained() {
    let desk = Desk::new();
    desk.pair("a/1", "", "done\n")
        .write("a/assignment.toml", "[limits]\ncpu = 0.3\nwall = 0.5\ndisk_mb = 2");
    let unreaped = |children: usize, seconds: f64| {
        format!(
            "signal(SIGCHLD, SIG_IGN);
            for (int i = 0; i < {children}; i++) {{
                if (!fork()) {{ while (clock() < {seconds} * CLOCKS_PER_SEC); _exit(0); }}
                wait(0);
            }}"
        )
    };
    let mapped = |files: usize, kind: &str| {
        format!(
            "for (int i = 0; i < {files}; i++) {{
                int file = open(\"f\", O_RDWR | O_CREAT, 0600);
                unlink(\"f\");
                mmap(0, 4096, PROT_READ, {kind}, file, 0);
                write(file, calloc(1, 1 << 19), 1 << 19);
                close(file);
            }}
            usleep(300000);"
        )
    };
    let programs = [
        (unreaped(8, 0.1), "time-limit"),
        (unreaped(100, 0.012), "time-limit"),
        (unreaped(2, 0.01), "passed"),
        ("if (!vfork()) { sleep(3); _exit(0); }".to_owned(), "time-limit"),
        (mapped(9, "MAP_SHARED"), "output-limit"),
        (mapped(9, "MAP_PRIVATE"), "output-limit"),
        (mapped(2, "MAP_SHARED"), "passed"),
    ];
    let headers = ["fcntl", "signal", "stdio", "stdlib", "sys/mman", "sys/wait", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    for sandbox in sandboxes().into_iter().filter(|_| has("gcc")) {
        for (body, verdict) in &programs {
            desk.write("main.c", format!("{headers}int main() {{ {body} puts(\"done\"); }}"));
            let result = desk.check(&format!("a main.c --sandbox {sandbox}"));
            assert_eq!(result["cases"][0]["verdict"], *verdict, "{sandbox}: {body}");
        }
    }
}

#[test]
fn sleep_is_limited_over_a_whole_case_too() {
    let desk = Desk::new();
    desk.pair("a/1", &"1\n".repeat(100), &"2\n".repeat(100))
        .write("a/assignment.toml", "limits.wall = 0.2");
    let program =
        "import time\nfor _ in range(100):\n    input()\n    time.sleep(0.1)\n    print(2)";
    assert_verdicts(&desk.check_python("a", program), &["time-limit"]);
}

#[test]
fn a_limit_that_the_grader_was_started_under_is_never_a_zero() {
    let desk = Desk::with_double();
    let careful = |work: &str| {
        format!("try:\n    {work}\nexcept (OSError, MemoryError):\n    exit()\n{RIGHT}")
    };
    for (limit, work) in [
        ("-f 1000", "open('f', 'w').write('x' * 2_000_000)"),
        ("-n 100", "kept = [open('main.py') for _ in range(200)]"),
        ("-d 200000", "kept = bytes(300_000_000)"),
    ] {
        let under = |options: &str| {
            let line = format!(
                "ulimit {options} && exec {GRADER} check double main.py --jobs 1 --format json"
            );
            Ran::of(desk.tool("bash").args(["-c", &line]))
        };
        desk.write("main.py", careful(work));
        assert_full_marks(&under(&format!("-S {limit}")).json());
        let result = under(limit).exits(3).says("ulimit").json();
        assert_eq!(result["error"]["kind"], "machine-limit");
        desk.write("main.py", RIGHT);
        assert_full_marks(&under(limit).json());
    }
}

#[test]
fn a_full_disk_is_never_a_zero_although_the_program_hides_it() {
    let desk = Desk::with_double();
    let mounts =
        desk.tool("unshare").args(["-rm", "true"]).status().is_ok_and(|status| status.success());
    if !available("a mount namespace", mounts) {
        return;
    }
    let save = "import os\ntry: open('f', 'w').write('x' * 2_000_000)\nexcept OSError: exit(os.remove('f'))\n";
    for sandbox in sandboxes() {
        // With two jobs, the grader may meet the full disk by itself, while it sets up the other case.
        let line = format!(
            "mount -t tmpfs -o size=512k tmpfs .tmp && exec {GRADER} check double main.py --jobs 1 --sandbox {sandbox}"
        );
        let check = || Ran::of(desk.tool("unshare").args(["-rm", "bash", "-c", &line]));
        desk.write("main.py", format!("{save}{RIGHT}"));
        check().exits(3).says("TMPDIR");
        desk.write("main.py", HALF_RIGHT);
        check().exits(1);
    }
}

#[test]
fn a_program_that_sleeps_shares_memory_between_its_cases_and_still_gets_all_that_it_may() {
    let desk = Desk::new();
    for case in 1..=12 {
        desk.pair(&format!("a/{case:02}"), &case.to_string(), "done\n");
    }
    desk.write("a/assignment.toml", "limits.memory_mb = 100");
    let program = "import time\nheld = b'x' * (70 << 20) * (int(input()) > 9)\ntime.sleep(0.3)\nprint('done')";
    assert_full_marks(&desk.check_python("a", program));
}

#[test]
fn a_program_whose_cases_together_take_too_long_goes_to_a_person() {
    let desk = Desk::new();
    for case in 1..=8 {
        desk.pair(&format!("a/{case}"), &"1\n".repeat(60), &"2\n".repeat(60));
    }
    desk.write("a/assignment.toml", "limits = { cpu = 0.3, wall = 0.2 }");
    desk.write(
        "main.py",
        "import time\nfor _ in range(60):\n    input()\n    time.sleep(0.06)\n    print(2)",
    );
    let result = desk.check("a main.py --jobs 8");
    assert_eq!(result["error"]["kind"], "too-slow", "{result:#}");
    assert_eq!(result["status"], "needs-review");
}
