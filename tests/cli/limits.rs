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
fn limits_are_for_each_case_and_the_cutoff_is_the_same_at_any_jobs() {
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
            "not-run",
            "not-run",
            "not-run",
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
