//! A program must not be able to tell a warm start from a cold one.
#![cfg(target_os = "linux")]

mod compiler;
mod passed_on;
mod resident;
mod shared;

use std::path::{Path, PathBuf};

use crate::support::*;

const PROGRAMS: [&str; 23] = [
    "import os, sys\nprint(__name__, sys.argv, os.path.relpath(__file__), os.path.relpath(sys.path[0]), __spec__, __package__, __doc__, sorted(globals()))",
    "import __main__, pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))), __main__.A, type(__builtins__), type(__loader__))",
    "import random, resource, gc\nprint(random.OWN, resource.OWN)",
    "import statistics\nprint('reached')",
    "import atexit\natexit.register(print, 'at exit')\nraise SystemExit(3)",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.1), print('late'))).start()",
    "f = open(1, 'w', closefd=False)\nf.write('never closed')",
    "class A:\n    def __del__(self): print('deleted')\na = A()",
    "def g():\n    try: yield\n    finally: print('closed')\nx = g()\nnext(x)",
    "import io, sys\nsys.stdout = io.TextIOWrapper(open(1, 'wb', closefd=False))\nprint('buffered')",
    "def f(): raise ValueError('x')\ntry: f()\nexcept ValueError: 1 / 0",
    "exit('a message')",
    "exit(256 + 7)",
    "import sys\nsys.excepthook = lambda *a: print('hooked')\nundefined",
    "import sys\ndef deep(n):\n    try: return deep(n + 1)\n    except RecursionError: return n\nprint(deep(0), sys.getrecursionlimit())\nsys.setrecursionlimit(200)\nprint(deep(0))",
    "import os, sys\nprint(os.listdir('/proc/self/fd'), sys.stdin.isatty(), sys.stdout.encoding, sys.stdin.seekable(), hash('a'), sys.flags.utf8_mode)\nos.system('echo child')",
    "def f(x: int): pass\nprint(f.__annotations__, 1 is 1)",
    "import signal, os\nprint(signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGPIPE))\nos.abort()",
    "print('a')\n  print('b')",
    "import collections\nstatistics = []\nprint(hasattr(collections, 'abc'))\nimport typing",
    "import sys, typing\nage: int = 1\nprint(typing.get_type_hints(sys.modules[__name__]))",
    "import sys\nprint([name in sys.modules for name in ('_socket', 'resource', 'gc')])",
    "import traceback\nprint(len(traceback.extract_stack()))",
];

/// Fails unless the programs that `how` starts are forked from a warm interpreter.
#[track_caller]
fn assert_starts_warm(desk: &Desk, how: &str) {
    desk.pair("probe/1", "", "warm\n");
    desk.write(
        "probe.py",
        "import sys\nprint('warm' if hasattr(sys.getrecursionlimit, '__code__') else 'cold')",
    );
    assert_full_marks(&desk.check(&format!("probe probe.py {how}")));
    desk.run(&format!("check probe probe.py --cold {how}")).exits(1).says("cold");
}

/// The Python on the path, and every Python 3 that pyenv has.
fn pythons() -> Vec<PathBuf> {
    let mut pythons = vec!["python3".into()];
    let versions = std::env::home_dir().unwrap().join(".pyenv/versions");
    for version in versions.read_dir().into_iter().flatten().flatten() {
        if version.file_name().to_string_lossy().starts_with("3.") {
            pythons.push(version.path().join("bin/python3"));
        }
    }
    pythons
}

fn starts_warm(python: &Path) -> bool {
    !["/3.6.", "/3.7."].iter().any(|old| python.to_string_lossy().contains(old))
}

/// A replay reads its input from a file, so a program that looks at its streams may get no line.
fn without_lines(mut result: serde_json::Value) -> serde_json::Value {
    for finding in result["findings"].as_array_mut().unwrap() {
        if finding["kind"] != "crashed" {
            finding["location"].take();
            finding["trail"].take();
        }
    }
    result
}

#[test]
#[ignore = "slow"]
fn every_python_behaves_the_same_warm_and_cold() {
    let desk = Desk::new();
    desk.write("a/1.toml", "args = ['-x', 'ä b']\nexit_code = 99").write("a/1.out", "?");
    desk.write("work/random.py", "OWN = 1").write("work/resource.py", "OWN = 2");
    for python in pythons() {
        if starts_warm(&python) {
            assert_starts_warm(&desk, &format!("-- {} {{file}}", python.display()));
        }
        for program in PROGRAMS {
            desk.write("work/main.py", program);
            let [warm, cold] = ["", "--cold"].map(|start| {
                desk.check(&format!("a work --verbose {start} -- {} {{file}}", python.display()))
            });
            assert_eq!(without_lines(warm), without_lines(cold), "{python:?}\n{program}");
        }
    }
}

#[test]
fn the_start_is_warm_and_each_case_is_fresh() {
    let desk = Desk::new();
    for case in 1..=4 {
        desk.write(&format!("a/{case}.transcript"), "fresh warm [..]\n");
    }
    let program = "import math, random, sys\nprint('stale' if hasattr(math, 'x') else 'fresh', 'warm' if hasattr(sys.getrecursionlimit, '__code__') else 'cold', random.random())\nmath.x = 1";
    desk.write("main.py", program);
    for how in ["main.py", "-- python3 main.py"] {
        let result = desk.check(&format!("a --jobs 1 --verbose {how}"));
        assert_full_marks(&result);
        let outputs: std::collections::HashSet<_> = result["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["dialogue"].to_string())
            .collect();
        assert_eq!(outputs.len(), 4);
    }
    desk.run("check a main.py --cold").exits(1).says("fresh cold");
}

#[test]
#[ignore = "slow"]
fn the_samples_get_the_same_verdicts_warm_and_cold() {
    let desk = Desk::new();
    assert_starts_warm(&desk, "");
    // All of the suite is slow cold. CI runs it all, through benches/mutants.py.
    let cases = "--case examples --case pile/40 --case pile/19 --case strategy/21-tietokone --case illegal/20-kayttaja-0";
    for entry in walkdir::WalkDir::new(format!("{ROOT}/fixtures/tikkupeli/submissions")) {
        let path = entry.unwrap().path().to_owned();
        if path.extension().is_some_and(|extension| extension == "py") {
            let [warm, cold] = ["", "--cold"]
                .map(|start| desk.check(&format!("tikkupeli {} {cases} {start}", path.display())));
            assert_eq!(warm["cases"], cold["cases"], "{path:?}");
        }
    }
}

#[test]
fn a_program_that_is_hard_to_compile_is_judged_as_it_is_cold() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "limits.memory_mb = 64");
    for (start, verdict) in [
        (format!("f = {}0\n", "lambda: ".repeat(1500)), None),
        (format!("x = 1\n{}", "y = x is 1\n".repeat(2000)), Some("passed")),
        (format!("if 0: x = [{}]\n", "a,".repeat(150_000)), Some("memory-limit")),
    ] {
        desk.write("main.py", start + RIGHT);
        let [warm, cold] = ["", "--cold"].map(|how| desk.check(&format!("double main.py {how}")));
        assert_eq!(warm["cases"], cold["cases"]);
        assert!(warm["score"].is_number());
        if let Some(verdict) = verdict {
            assert_verdicts(&warm, &[verdict; 2]);
        }
    }
}
