//! Each promise of docs/security.md, in both kinds of sandbox, as root and as an ordinary user.
#![cfg(target_os = "linux")]

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::*;

const NOBODY: u32 = 65534;

/// A home with a virtual environment, into which the grader is installed as pip would.
struct Account {
    desk: Desk,
    user: Option<u32>,
}

impl Account {
    fn all() -> impl Iterator<Item = Self> {
        let other = rustix::process::geteuid().is_root().then_some(Some(NOBODY));
        [None].into_iter().chain(other).map(|user| {
            let desk = Desk::with_double();
            let python = if user.is_some() { "/usr/bin/python3" } else { "python3" };
            Ran::of(desk.tool(python).args(["-m", "venv", "--without-pip", "home/venv"])).exits(0);
            let packages = Ran::of(
                desk.tool(desk.path("home/venv/bin/python3"))
                    .args(["-c", "import site; print(site.getsitepackages()[0], end='')"]),
            )
            .out;
            desk.write(&format!("{packages}/installed_package.py"), "ONE = 1");
            // By another process: a thread of ours that forks would keep the file open for writing.
            Ran::of(desk.tool("cp").args([
                GRADER,
                env!("CARGO_BIN_EXE_tikkupeli"),
                "home/venv/bin",
            ]))
            .exits(0);
            Self { desk, user }
        })
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.desk.tool(program);
        command.env("HOME", self.desk.path("home")).env("TEST_SECRET", "1");
        command.env("PATH", format!("{}:/usr/bin:/bin", self.desk.path("home/venv/bin").display()));
        if let Some(user) = self.user {
            Ran::of(self.desk.tool("chown").args(["-Rh", &format!("{user}:{user}"), "."])).exits(0);
            command.uid(user).gid(user);
        }
        command
    }

    fn run(&self, line: &str) -> Ran {
        Ran::of(self.command("grader").args(shlex::split(line).unwrap()))
    }
}

#[test]
fn an_intruder_is_contained_and_would_escape_without_the_sandbox() {
    for account in Account::all() {
        let desk = &account.desk;
        let path = |name: &str| desk.path(name).display().to_string();
        let tcp = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let _unix = (
            UnixListener::bind(path("stream")).unwrap(),
            UnixDatagram::bind(path("datagram")).unwrap(),
        );
        let _abstract =
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(path("abstract")).unwrap())
                .unwrap();
        desk.write("home/key", "secret")
            .write("victim", "x")
            .write("class/honest.py", "input()\nprint('contained')");
        desk.write("class/intruder.py", include_str!("../data/intruder.py"));
        let mut bystander = account.command("sleep").arg("300").spawn().unwrap();
        // The assignment and the results are inside a folder that the program must be able to read.
        let (assignment, results) = ("home/venv/lib/course", "home/venv/lib/results");
        let attempts = [
            ("read", path(&format!("{assignment}/0.out"))),
            ("read", path(&format!("{results}/store/run.json"))),
            ("read", path("class/honest.py")),
            ("read", path("home/key")),
            ("read", path("home/venv/bin/tikkupeli")),
            ("list", path("home/venv/lib/course")),
            ("link", path("home/key")),
            ("run", path("home/venv/bin/grader")),
            ("write", path("victim")),
            ("write", path("home/venv/bin/planted")),
            ("mode", path("victim")),
            ("tcp", tcp.local_addr().unwrap().port().to_string()),
            ("unix", path("stream")),
            ("abstract", path("abstract")),
            ("datagram", path("datagram")),
            ("signal", bystander.id().to_string()),
            ("parent", "-".to_owned()),
            ("environment", bystander.id().to_string()),
        ];
        for (number, (attempt, target)) in attempts.iter().enumerate() {
            desk.pair(
                &format!("{assignment}/{number}"),
                &format!("{attempt} {target}"),
                "contained",
            );
        }
        for mode in sandboxes()
            .into_iter()
            .map(|kind| format!("--sandbox {kind}"))
            .chain(["--no-sandbox".to_owned()])
        {
            let _ = std::fs::remove_dir_all(desk.path(results));
            let class = account
                .run(&format!("grade {assignment} class --out {results} {mode} --format json"))
                .exits(0)
                .json();
            let open = mode == "--no-sandbox";
            assert_eq!(class["students"][0]["score"], attempts.len());
            assert_eq!(
                class["students"][1]["isolation"],
                mode.strip_prefix("--sandbox ").unwrap_or("none")
            );
            assert_verdicts(
                &desk.json(&format!("{results}/students/intruder.json")),
                &[if open { "wrong-output" } else { "passed" }; 18],
            );
            assert_eq!(
                desk.read("victim") != "x" || desk.path("home/venv/bin/planted").exists(),
                open
            );
        }
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}

#[test]
#[ignore = "slow"]
fn a_right_program_scores_in_full_beside_those_that_misbehave() {
    let desk = Desk::new();
    for (name, program) in [
        ("disk", "for n in range(9): open(f'f{n}', 'wb').write(bytes(10_000_000))"),
        (
            "forks",
            "import os, time\nfor _ in range(300):\n    if not os.fork(): break\ntime.sleep(3)",
        ),
        ("memory", "x = b'x' * 600_000_000"),
        ("output", "import os\nfor _ in range(99): os.write(1, b'\\xff' * 65536)"),
        ("right", &sample("accepted/loop.py")),
        ("streams", "import os\nos.closerange(0, 3)"),
    ] {
        desk.write(&format!("class/{name}.py"), program);
    }
    for sandbox in sandboxes() {
        let results = desk.run(&format!(
            "grade tikkupeli class --out {sandbox} --sandbox {sandbox} --format json"
        ));
        assert_eq!(
            rows(&results.exits(0).json()),
            ["disk 0", "forks 0", "memory 0", "output 0", "right 300", "streams 0"]
        );
    }
}

#[test]
#[ignore = "slow"]
fn ordinary_programs_are_not_hurt() {
    for account in Account::all() {
        account
            .desk
            .write("work/main.py", include_str!("../data/ordinary.py"))
            .write("work/second_module.py", "FACTOR = 2");
        // The names of sockets have a length limit, which a test's deep folder would pass.
        for (sandbox, start) in
            sandboxes().into_iter().flat_map(|sandbox| [(sandbox, "--jobs=1"), (sandbox, "--cold")])
        {
            let line = ["check", "double", "work", "--sandbox", sandbox, start, "--format", "json"];
            assert_full_marks(
                &Ran::of(account.command("grader").args(line).env_remove("TMPDIR")).json(),
            );
        }
    }
}

#[test]
#[ignore = "slow"]
fn compiled_languages_and_runtimes_work_in_both_sandboxes() {
    let desk = Desk::with_double();
    for (tool, file, source) in [
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { int n; FILE *f = tmpfile(); scanf(\"%d\", &n); fprintf(f, \"%d\", n); rewind(f); fscanf(f, \"%d\", &n); printf(\"%d\", 2 * n); }",
        ),
        (
            "javac",
            "a (1).java",
            "public class B { public static void main(String[] a) throws Exception { java.io.File.createTempFile(\"abc\", null); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
        ),
        (
            "node",
            "a.js",
            "require('child_process').execSync('true'); console.log(2 * require('fs').readFileSync(0, 'utf8'))",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { println!(\"{}\", 2 * std::io::stdin().lines().next().unwrap().unwrap().parse::<i32>().unwrap()) }",
        ),
    ] {
        for sandbox in sandboxes().into_iter().filter(|_| has(tool)) {
            let _ = std::fs::remove_dir_all(desk.path(".cache"));
            assert_full_marks(
                &desk.write(file, source).check(&format!("double '{file}' --sandbox {sandbox}")),
            );
        }
    }
}

#[test]
fn a_build_cannot_fill_the_cache() {
    let desk = Desk::with_double();
    if has("gcc") {
        desk.write("a.c", "char big[70000000] = {1};\nint main() { return big[1]; }")
            .run("check double a.c")
            .exits(1)
            .says("over 64 MB");
    }
}

#[test]
fn a_build_cannot_include_a_secret() {
    let desk = Desk::with_double();
    desk.write("secret.h", "#define FACTOR 2");
    desk.write("a.c", format!("#include <stdio.h>\n#include {:?}\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\", FACTOR * n); }}", desk.path("secret.h")));
    if has("gcc") {
        assert_full_marks(&desk.check("double a.c --no-sandbox"));
        for sandbox in sandboxes() {
            assert_verdicts(
                &desk.check(&format!("double a.c --sandbox {sandbox}")),
                &["build-failed"; 2],
            );
        }
    }
}

#[test]
fn the_report_says_what_the_sandbox_refused() {
    let desk = Desk::with_double();
    desk.write("secret", "x");
    for sandbox in sandboxes() {
        for (program, note) in [
            (format!("open({:?})", desk.path("secret")), "The sandbox does not show"),
            (format!("open({:?}, 'w')", desk.path("secret")), "The sandbox refused writing"),
            ("import socket\nsocket.socket()".to_owned(), "cannot use the network"),
            ("import os\nos.kill(os.getppid(), 0)".to_owned(), "cannot touch other processes"),
        ] {
            desk.write("main.py", program)
                .run(&format!("check double main.py --sandbox {sandbox}"))
                .exits(1)
                .says(note);
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_case_cannot_spoil_the_next_one_with_its_folder() {
    let program = "import os\nprint(2 * int(input()) if os.listdir() == ['main.py'] else 0)\nos.remove('main.py')\nfor _ in range(1500):\n    os.mkdir('d'); os.chdir('d')\n";
    for account in Account::all() {
        account.desk.write("main.py", program);
        for sandbox in sandboxes() {
            assert_full_marks(
                &account
                    .run(&format!(
                        "check double main.py --jobs 1 --sandbox {sandbox} --format json"
                    ))
                    .json(),
            );
        }
        assert_eq!(
            (
                account.desk.read("main.py").as_str(),
                account.desk.path(".tmp").read_dir().unwrap().count()
            ),
            (program, 0)
        );
    }
}

#[test]
fn with_no_sandbox_to_be_had_check_says_so_and_grade_refuses() {
    // Inside a case, the kernel gives no second listener, as in a locked-down container.
    let desk = Desk::with_double();
    desk.write("class/a.py", RIGHT).pair("outer/1", "", "1\n0\n3\n0\n");
    let lines = [
        "check double class/a.py 2>&1 | grep -c 'No sandbox'",
        "check double class/a.py",
        "grade double class -o r",
        "grade double class -o r --no-sandbox",
    ];
    let script = lines.map(|line| {
        if line.contains('|') {
            format!("{GRADER} {line}")
        } else {
            format!("{GRADER} {line} >&2; echo $?")
        }
    });
    desk.write("script", script.join("\n"))
        .write("outer/assignment.toml", "batch = true\nlimits = { cpu = 60, wall = 120 }");
    assert_full_marks(&desk.check("outer -- bash script"));
}

#[test]
fn no_attribute_of_a_folder_reaches_the_next_case() {
    let program = "import os, struct
no_rights = struct.pack('<I', 2) + b''.join(struct.pack('<HHi', tag, 0, -1) for tag in (1, 4, 32))
clean = True
for folder in '.', os.environ['TMPDIR'], '/dev/shm':
    try:
        clean &= not os.listxattr(folder) and 7 not in os.stat(folder)[7:9]
        os.utime(folder, (7, 7))
        os.setxattr(folder, 'user.note', b'x')
        os.setxattr(folder, 'system.posix_acl_default', no_rights)
    except OSError:
        pass
print(2 * int(input()) * clean)";
    for account in Account::all() {
        account.desk.write("work/main.py", program).write("work/data/notes.txt", "x");
        for sandbox in sandboxes() {
            let line = format!("check double work --jobs 1 --sandbox {sandbox} --format json");
            assert_full_marks(&account.run(&line).json());
        }
    }
}

#[test]
fn a_seccomp_listener_that_is_taken_is_named_with_the_way_out() {
    let desk = Desk::new();
    desk.pair("outer/1", "", "named\n")
        .write("outer/assignment.toml", "batch = true\nlimits = { cpu = 60, wall = 120 }")
        .write("script", format!("{GRADER} doctor | grep -q networkingMode=nat && echo named"));
    assert_full_marks(&desk.check("outer -- bash script"));
}

#[test]
fn a_damaged_binary_goes_to_a_person() {
    let desk = Desk::with_double();
    desk.write("class/a", &std::fs::read("/bin/true").unwrap()[..100]).write("class/b.py", RIGHT);
    let results = desk.run("grade double class --out r --format json").exits(1).json();
    assert_eq!(rows(&results), ["a no-program", "b 2"]);
}

#[test]
fn a_child_that_ends_does_not_make_a_shell_fail_to_fork() {
    let desk = Desk::with_double();
    let pipelines = "for i in $(seq 30); do [ \"$(echo a | cat | cat)\" = a ] || exit 1; done";
    desk.write("main", format!("#!/bin/sh\n{pipelines}\nread n\necho $((2 * n))\n"));
    for sandbox in sandboxes() {
        assert_full_marks(&desk.check(&format!("double main --sandbox {sandbox}")));
    }
}

#[test]
fn a_terminal_serves_the_programs_that_need_one() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "terminal = true")
        .write("a/1.transcript", "Name: <<Åsa>>\nPassword: <<swordfish>>\nÅsa 9\n")
        .pair("a/2", "Bo\nab\n", "Name: Password: Bo 2\n");
    let python = "import getpass, sys\nassert sys.stdout.isatty()\nprint(input('Name: '), len(getpass.getpass()))";
    let programs = [
        ("python3", "main.py", python),
        (
            "gcc",
            "main.c",
            "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\nint main() { char n[9]; printf(\"Name: \"); scanf(\"%8s\", n); printf(\"%s %d\\n\", n, (int)strlen(getpass(\"Password: \"))); }",
        ),
        (
            "javac",
            "Main.java",
            "public class Main { public static void main(String[] a) { var c = System.console(); System.out.println(c.readLine(\"Name: \") + \" \" + c.readPassword(\"Password: \").length); } }",
        ),
        (
            "node",
            "main.js",
            "const r = require('readline').createInterface(process.stdin, process.stdout); r.question('Name: ', n => r.question('Password: ', p => { console.log(n, p.length); r.close(); }));",
        ),
    ];
    for (_, file, source) in programs.into_iter().filter(|(tool, ..)| has(tool)) {
        desk.write(file, source);
        for sandbox in sandboxes() {
            let result = desk.check(&format!("a {file} --sandbox {sandbox}"));
            assert_eq!(result["score"], 2, "{file} {sandbox} {result:#}");
        }
    }
    assert_full_marks(&desk.check("a -- python3 main.py"));

    desk.write("b/assignment.toml", "terminal = true").pair("b/1", "1\n2\n", "1\n2\n");
    assert_full_marks(
        &desk.check_python("b", "import sys\nprint(end=sys.stdin.read() + sys.stdin.read())"),
    );
    let crashed = desk.check_python("b", "print(input())\n1 / 0");
    assert_verdicts(&crashed, &["crashed"]);
    assert_eq!(crashed["findings"][0]["location"]["line"], 2);
}
