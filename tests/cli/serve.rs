//! `grader serve`, through its own port on loopback.

mod aplus;
mod client;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;

use serde_json::{Value, json};

use self::client::*;
use crate::support::*;

/// The assignment `double` with two open cases worth 6 points, and a hidden one worth 4.
fn with_hidden_case() -> Desk {
    let desk = Desk::new();
    desk.pair("double/open/1", "1\n", "2\n").pair("double/open/2", "21\n", "42\n");
    desk.pair("double/secret/1", "7777\n", "15554\n").write(
        "double/assignment.toml",
        "file = 'double.py'\ngroups.open.points = 6\ngroups.secret = { points = 4, hidden = true }",
    );
    desk.write("double/submissions/accepted/double.py", RIGHT);
    desk
}

/// A program that sleeps until it is stopped, with `mark` in the command line of a process.
fn sleeper(mark: &str) -> String {
    format!(
        "import os, sys\nos.execv(sys.executable, [sys.executable, '-c', 'import time; time.sleep(9)', '{mark}'])"
    )
}

fn files_under(folder: &Path) -> Vec<String> {
    let walk = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = walk.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| String::from_utf8_lossy(&std::fs::read(file.path()).unwrap_or_default()).into())
        .collect()
}

#[test]
fn a_self_check_gives_what_check_gives_on_the_students_copy() {
    let desk = with_hidden_case();
    let Some(server) = Server::start(&desk, "double") else { return };
    desk.run("export student double --out public").exits(0);
    for (program, score) in [(RIGHT, 6), (HALF_RIGHT, 3)] {
        let served = server.check("double", "double.py", program).json();
        let own = desk.write("double.py", program).check("public double.py");
        assert_eq!([&served["score"], &served["max_score"]], [score, 6]);
        for field in ["score", "partial", "groups", "findings", "program"] {
            assert_eq!(served[field], own[field], "{field}");
        }
        assert_eq!(each(&served["cases"], "name"), ["open/1", "open/2"]);
        assert!(served["notes"][0].as_str().unwrap().contains("the full score is 10"));
    }
    let zip = zipped(&[("work/double.py", HALF_RIGHT), ("work/notes.txt", "")]);
    let finnish = server.check("double?lang=fi", "työ.zip", zip).json();
    assert_eq!((&finnish["score"], &finnish["lang"]), (&json!(3), &json!("fi")));
    assert_eq!(server.log().matches(" check double ").count(), 3, "{}", server.log());
}

#[test]
fn nothing_is_served_without_the_key_which_lasts_until_staff_change_it() {
    let desk = Desk::with_double();
    let Some(first) = Server::start(&desk, "double") else { return };
    for path in ["/", "/check/double", "/wrong/check/double", "/wrong/assets/check.js"] {
        assert_eq!(first.send(&post(path, "", &form("a.py", RIGHT))).status, 403, "{path}");
    }
    assert_eq!(first.get("/aplus/double").status, 404);
    assert_eq!(first.health()["status"], "ok");
    desk.run("serve double --state state --listen 127.0.0.1:0").exits(2).says("another server");
    let key = first.key.clone();
    drop(first);
    assert_eq!(Server::start(&desk, "double").unwrap().key, key);
    desk.write("state/key", "\u{feff}our-own-key-2027\r\n");
    assert_eq!(Server::start(&desk, "double").unwrap().key, "our-own-key-2027");
    desk.write("state/key", "short").run("serve double --state state").exits(2).says("12 to 100");
}

#[test]
fn without_a_sandbox_it_refuses_to_start() {
    // Inside a case, the kernel gives no second listener, as in a locked-down container.
    let desk = Desk::with_double();
    let serve = format!("{GRADER} serve double --state state --listen 127.0.0.1:0 2>&1");
    desk.write("script", format!("{serve} | grep -c 'has no sandbox'")).pair("outer/1", "", "1\n");
    desk.write("outer/assignment.toml", "batch = true\nlimits = { cpu = 60, wall = 60 }");
    if !sandboxes().is_empty() {
        assert_full_marks(&desk.check("outer -- bash script"));
    }
}

#[test]
fn no_exercise_can_be_read_by_the_programs_of_another_even_in_a_folder_that_they_see() {
    let desk = Desk::new();
    Ran::of(desk.tool("python3").args(["-m", "venv", "--without-pip", "env"])).exits(0);
    let mut python = desk.tool(desk.path("env/bin/python3"));
    let seen = Ran::of(python.args(["-c", "import site; print(site.getsitepackages()[0])"])).out;
    let seen = seen.trim();
    let course = "[rounds.one]\nexercises = ['peek']\n[rounds.two]\nexercises = ['other']";
    desk.write(&format!("{seen}/course/course.toml"), course)
        .write(&format!("{seen}/plain.txt"), "");
    desk.pair(&format!("{seen}/course/other/1"), "1\n", "2\n");
    desk.pair(&format!("{seen}/course/peek/1"), "", "plain.txt\n");
    let path = format!("{}:{}", desk.path("env/bin").display(), std::env::var("PATH").unwrap());
    let program = format!(
        "for name in 'plain.txt', 'course/other/1.out', 'course/course.toml', 'state/key':
    try:
        open({seen:?} + '/' + name)
        print(name)
    except OSError:
        pass"
    );
    for sandbox in sandboxes() {
        let mut command =
            desk.command(&format!("serve {seen}/course --state {seen}/state --sandbox {sandbox}"));
        let server = Server::of(&desk, command.env("PATH", &path));
        assert_full_marks(&server.check("peek", "peek.py", &program).json());
    }
}

#[test]
fn nothing_of_a_checked_program_is_kept() {
    let desk = Desk::with_double();
    let Some(server) = Server::start(&desk, "double").filter(|_| has("gcc")) else { return };
    let program = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); fputs(\"PRIVATE-WORDS\", stderr); }";
    assert_eq!(server.check("double", "PRIVATE-NAME.c", program).json()["score"], 0);
    assert_eq!(
        server.check("double", "PRIVATE-NAME.pdf", "%PDF").json()["error"]["kind"],
        "no-program"
    );
    let files = files_under(&desk.path(""));
    assert!(files.len() > 5 && !files.iter().any(|text| text.contains("PRIVATE")));
}

#[test]
fn a_change_is_picked_up_and_a_broken_one_leaves_the_old_in_service() {
    let desk = with_hidden_case();
    desk.write("c/course.toml", "[rounds.one]\nexercises = ['double']");
    std::fs::rename(desk.path("double"), desk.path("c/double")).unwrap();
    let Some(server) = Server::start(&desk, "c") else { return };
    let cases =
        || server.check("double", "double.py", RIGHT).json()["cases"].as_array().unwrap().len();
    desk.write("c/double/open/2.out", "43\n");
    eventually("the change is refused", || {
        server.log().contains("change to double is not in service")
    });
    assert_full_marks(&server.check("double", "double.py", RIGHT).json());
    assert_eq!((cases(), &server.health()["refused_changes"]), (2, &json!(1)));

    desk.write("c/double/open/2.out", "42\n").pair("c/double/open/3", "0\n", "0\n");
    desk.pair("c/more/1", "1\n", "2\n")
        .write("c/course.toml", "[rounds.one]\nexercises = ['double', 'more']");
    eventually("the new exercise is served", || server.get("/").body.contains("check/more"));
    assert_eq!((cases(), &server.health()["refused_changes"]), (3, &json!(0)));
}

#[test]
fn a_sender_is_refused_past_a_limit_and_a_check_that_nobody_waits_for_stops() {
    let desk = Desk::with_double();
    let Some(server) = Server::start(&desk, "double --queue 2 --rate 3") else { return };
    let path = format!("/{}/check/double", server.key);
    let from = |sender: u8, program: &str| {
        post(&path, &format!("X-Forwarded-For: 192.0.2.{sender}\r\n"), &form("a.py", program))
    };
    let refusal = |sender| {
        let answer = server.send(&from(sender, RIGHT));
        assert!(answer.head.contains("retry-after: "), "{}", answer.head);
        (answer.status, answer.json()["error"]["kind"].as_str().unwrap().to_owned())
    };
    let uploading =
        [1, 2].map(|sender| server.open(from(sender, RIGHT).split_last_chunk::<9>().unwrap().0));
    eventually("both have a place", || server.health()["waiting"] == 2);
    assert_eq!([refusal(1), refusal(3)], [(429, "too-many".into()), (503, "busy".into())]);
    drop(uploading);
    eventually("the places are free", || server.health()["waiting"] == 0);

    let mark = format!("mark-{}", server.key);
    let waiting = server.open(&from(1, &sleeper(&mark)));
    eventually("the program runs", || processes_with(&mark) > 0);
    assert_full_marks(&server.send(&from(2, RIGHT)).json());
    drop(waiting);
    eventually("the check stops", || server.health()["running"] == 0 && processes_with(&mark) == 0);
    assert_eq!(server.log().matches("s 0/2").count(), 0, "{}", server.log());
    assert_eq!(refusal(1), (429, "too-often".into()));
}

#[test]
#[ignore = "slow"]
fn stuck_programs_let_a_later_one_pass_and_still_get_their_results() {
    let desk = Desk::with_double();
    desk.write("double/assignment.toml", "limits.wall = 2");
    let Some(server) = Server::start(&desk, "double --jobs 1") else { return };
    let stuck = form("a.py", "import threading\nthreading.Event().wait(60)");
    let stuck = post(&format!("/{}/check/double", server.key), "", &stuck);
    let stuck = [server.open(&stuck), server.open(&stuck)];
    eventually("one is in the slow lane, and one in the shared place", || {
        server.health()["running"] == 2
    });
    assert_full_marks(&server.check("double", "a.py", RIGHT).json());
    for waiting in stuck {
        assert_verdicts(&Reply::read(waiting).json(), &["time-limit"; 2]);
    }
    assert!(server.log().trim_end().ends_with(" 0/2"), "{}", server.log());
}

#[test]
fn uploads_that_are_large_malformed_or_full_of_markup_do_no_harm() {
    let desk = Desk::with_double();
    let handout = "# Double\n<script>a()</script>\n\n[x](javascript:a()) ![far](http://far.invalid/a.png) ![near](handout.png)<!-- note -->";
    desk.write("double/handout.md", handout).write("double/handout.png", "picture");
    let Some(server) = Server::start(&desk, "double --max-upload 1") else { return };
    let path = format!("/{}/check/double", server.key);
    let kind = |answer: Reply| {
        format!("{} {}", answer.status, answer.json()["error"]["kind"].as_str().unwrap())
    };
    let large = form("a.py", vec![b'#'; 8 << 20]);
    let mut chunked = post(&path, "", b"");
    chunked = String::from_utf8(chunked)
        .unwrap()
        .replace("Content-Length: 0", "Transfer-Encoding: chunked")
        .into();
    chunked
        .extend([format!("{:x}\r\n", large.len()).as_bytes(), &large, b"\r\n0\r\n\r\n"].concat());
    let bomb = zipped(&[("a.py", vec![b' '; 51 << 20])]);
    for (request, expected) in [
        (post(&path, "", &large), "413 too-large"),
        (chunked, "413 too-large"),
        (post(&path, "", &form("a.py", vec![b'#'; (1 << 20) + 1])), "413 too-large"),
        (post(&path, "", &form("a.py", RIGHT)[..90]), "400 bad-request"),
        (post(&path, "", b"\xff\0\xfe"), "400 bad-request"),
        (post(&path, "", &form("", RIGHT)), "400 bad-request"),
        (post(&path, "", &form("a.zip", "no zip")), "200 unreadable"),
        (post(&path, "", &form("a.zip", bomb)), "200 too-large"),
        (post(&path, "", &form("a.zip", zipped(&[("../a.py", RIGHT)]))), "200 unsafe-archive"),
        (post(&path, "", &form("..", RIGHT)), "200 unsafe-archive"),
        (post(&format!("{path}x"), "", &form("a.py", RIGHT)), "404 no-exercise"),
    ] {
        assert_eq!(kind(server.send(&request)), expected);
    }
    assert!(server.peak_megabytes() < 400, "{} MB", server.peak_megabytes());

    let markup =
        form("<img src=x>.py", "input()\nprint('<script>a()</script>')  # </div><img src=x>");
    let lines = server.send(&post(&path, "Accept: application/x-ndjson\r\n", &markup)).body;
    let last: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
    let report = last["html"].as_str().unwrap();
    assert!(
        report.contains("&#60;img src=x")
            && !report.contains("<img")
            && !report.contains("<script"),
        "{report}"
    );
    let page = server.get("/check/double").body;
    assert!(
        page.contains("<h2>Double</h2>")
            && page.contains("<img src=\"../handout/double/handout.png\""),
        "{page}"
    );
    assert!(
        !["<script>a", "javascript:", "far.invalid", "note --"]
            .iter()
            .any(|bad| page.contains(bad)),
        "{page}"
    );
    assert_eq!(server.get("/handout/double/handout.png").body, "picture");
    for secret in ["1.out", "../double/1.out", "%2e%2e/1.out"] {
        assert_eq!(server.get(&format!("/handout/double/{secret}")).status, 404);
    }
}

#[test]
#[ignore = "slow"]
fn a_request_that_comes_too_slowly_is_ended() {
    let desk = Desk::with_double();
    let Some(server) = Server::start(&desk, "double") else { return };
    let request = post(&format!("/{}/check/double", server.key), "", &form("a.py", RIGHT));
    let (mut head, mut body): (TcpStream, _) =
        (server.open(&request[..20]), server.open(&request[..request.len() - 20]));
    body.write_all(b"2").unwrap();
    assert_full_marks(&server.check("double", "a.py", RIGHT).json());
    head.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(Reply::read(body).json()["error"]["kind"], "slow-upload");
    assert_eq!(server.health()["waiting"], 0);
}

#[test]
#[ignore = "slow"]
fn the_students_page_works_in_chromium() {
    let desk = with_hidden_case();
    desk.write(
        "c/course.toml",
        "title = 'First steps'\n[rounds.one]\nexercises = ['tikkupeli', 'double']",
    );
    std::fs::rename(desk.path("double"), desk.path("c/double")).unwrap();
    let Some(server) = Server::start(&desk, "c --jobs 1").filter(|_| has("chromedriver")) else {
        return;
    };
    let mut python = desk.tool("python3");
    python.args(["-B", &format!("{ROOT}/tests/cli/serve/page.py"), &server.address()]);
    python.env("PYTHONPATH", format!("{ROOT}/tests")).env_remove("TMPDIR");
    python.args(std::env::var_os("AXE_CORE"));
    Ran::of(&mut python).exits(0).says("all checks passed");
}
