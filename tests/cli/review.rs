//! Decisions about a graded class: by command, and through the server.

pub mod marking;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::json;

use crate::support::*;

const GRADE: &str = "grade three class --out r --gradebook roster.csv --no-sandbox";

/// Three rules of 100 points. `s2` and `s3` crash in the last two, on different lines.
pub fn graded_class() -> Desk {
    let desk = Desk::new();
    let mut manifest = "pass_mark = 260\n".to_owned();
    for (group, number) in [("a", "1\n"), ("b", "2\n"), ("c", "3\n")] {
        desk.pair(&format!("three/{group}/1"), number, number);
        manifest += &format!("groups.{group}.points = 100\n");
    }
    let crash = "n = int(input())\nprint(n if n == 1 else 1 / 0)\n";
    desk.write("three/assignment.toml", manifest)
        .write("class/Mäki.py", "print(input())")
        .write("class/s1.py", format!("print(min(int(input()), 2))  # {}", "long".repeat(40)))
        .write("class/s2.py", crash)
        .write("class/s3/other.py", format!("pass\n{crash}"))
        .write("class/paper.pdf", "%PDF")
        .write("roster.csv", "id\nMäki\ns1\ns2\ns3\npaper\naway\n")
        .run(GRADE)
        .exits(1);
    desk
}

fn scores(desk: &Desk) -> Vec<String> {
    rows(&desk.json("r/results.json"))
}

/// The keys of the commonest fault.
fn commonest(desk: &Desk) -> Vec<String> {
    serde_json::from_value(desk.json("r/results.json")["faults"][0]["keys"].clone()).unwrap()
}

fn quoted(keys: &[String]) -> String {
    shlex::try_join(keys.iter().map(String::as_str)).unwrap()
}

#[test]
fn a_page_gives_the_place_of_a_difference_once() {
    let page = graded_class().read("r/students/s1.html");
    assert_eq!(page.matches("The first difference is on line").count(), 1, "{page}");
}

#[test]
fn a_score_reaches_every_file_with_no_program_run_and_can_be_undone() {
    let desk = graded_class();
    let files = ["gradebook.csv", "grades.csv", "results.json", "index.html", "students/away.html"];
    let untouched = files.map(|file| desk.read(&format!("r/{file}")));
    desk.write("r/overrides.toml", "# Ours\nformat = 1\n");
    let decide =
        |line: &str| Ran::of(desk.command(&format!("review r {line}")).env("PATH", "/nowhere"));
    decide("score away 300 --reason 'On \"paper\"' --dry-run")
        .exits(0)
        .says("Now reach the pass mark (1)");
    assert_eq!(desk.read("r/overrides.toml"), "# Ours\nformat = 1\n");
    decide("score away 300 --reason 'On \"paper\"'")
        .exits(0)
        .says("away: nothing handed in -> 300 (override)");
    assert!(desk.read("r/gradebook.csv").contains("away,300"));
    let feedback = desk.read("r/feedback/away.txt");
    assert!(feedback.contains("On \"paper\"") && !feedback.contains("Everything"), "{feedback}");
    assert!(desk.read("r/overrides.toml").starts_with("# Ours\nformat = 3\n"));

    decide("score awey 1 --reason x").exits(2).says("Did you mean `away`?");
    decide("score s1 301 --reason x").exits(2).says("a score from 0 to 300");
    decide("score s1 1 --reason ' '").exits(2).says("a reason");
    decide("forgive nothing --note x").exits(2).says("nobody has the fault");
    decide("undo score s1").exits(2).says("no such decision");
    desk.run("review class").exits(2).says("not a results folder");

    decide("undo score away").exits(0);
    assert_eq!(files.map(|file| desk.read(&format!("r/{file}"))), untouched);
    assert!(!desk.path("r/feedback/away.txt").exists());
}

#[test]
fn a_fault_is_repriced_for_everyone_who_has_it_and_stays_so() {
    let desk = graded_class();
    let fault = &desk.json("r/results.json")["faults"][0];
    assert_eq!((&fault["students"], &fault["cost"]), (&json!(["s2", "s3"]), &json!(400)));
    assert!(!fault["message"].as_str().unwrap().contains(".py"));
    let keys = commonest(&desk);
    desk.run("review r faults")
        .exits(0)
        .says("2 students, 400 points in all")
        .says(&quoted(&keys[..1]));

    desk.run(&format!("review r forgive {} --note 'Our mistake'", quoted(&keys)))
        .exits(0)
        .says("s3: 100 -> 300 (changed cost of a fault)");
    assert!(desk.read("r/feedback/s2.txt").contains("Our mistake"));
    assert!(!desk.read("r/feedback/s1.txt").contains("Our mistake"));
    desk.run(&format!("review r cost {} 7.5 --note Small", quoted(&keys[..1]))).exits(0);
    let whole = desk.json("r/students/s2.json");
    let groups: f64 =
        whole["groups"].as_array().unwrap().iter().filter_map(|one| one["score"].as_f64()).sum();
    assert_eq!((groups, &whole["findings"][0]["cost"]), (292.5, &json!(7.5)));

    desk.write("class/s1.py", desk.read("class/s2.py")).run(&format!("{GRADE} --regrade")).exits(1);
    assert_eq!(scores(&desk)[3..], ["s1 292.5", "s2 292.5", "s3 292.5"]);
    assert!(desk.read("r/gradebook.csv").contains("s3,292.5"));
    desk.run(&format!("review r undo fault {}", quoted(&keys))).exits(0);
    assert_eq!(scores(&desk)[3..], ["s1 100", "s2 100", "s3 100"]);
}

#[test]
fn a_decision_that_a_later_submission_has_outdated_is_flagged() {
    let desk = graded_class();
    desk.write("r/overrides.toml", "students.s3 = { score = 5, reason = 'By hand' }\n");
    for decision in ["score s1 250 --reason Appeal", "score away 0 --reason Absent", "looked-at s2"]
    {
        desk.run(&format!("review r {decision}")).exits(0);
    }
    for file in ["s1.py", "s2.py", "s3/other.py", "away.py"] {
        desk.write(&format!("class/{file}"), "print(input())");
    }
    desk.run(GRADE).exits(1);
    desk.run(GRADE)
        .says("s1: the override (250: Appeal) is outdated")
        .says("away: the override (0: Absent) is outdated")
        .says("s2: only an earlier submission was looked at")
        .says("s3: override: By hand; the override may be outdated");
    assert_eq!(
        scores(&desk),
        ["away 300", "Mäki 300", "paper no-program", "s1 300", "s2 300", "s3 5"]
    );
    for decision in [
        "undo score s1 away",
        "looked-at s2",
        "score s3 5 --reason Still",
        "score paper 1 --reason Read",
    ] {
        desk.run(&format!("review r {decision}")).exits(0);
    }
    desk.run(GRADE).exits(0);
}

#[test]
fn decisions_made_at_once_and_during_a_run_are_all_kept() {
    let desk = graded_class();
    let waiter = format!(
        "import os, time\nwhile not os.path.exists({:?}): time.sleep(0.01)\nprint(input())",
        desk.path("go")
    );
    let mut run = desk.write("class/Mäki.py", waiter).spawn(GRADE);
    eventually("the run starts", || !desk.path("r/results.json").exists());
    let decide = |id| desk.spawn(&format!("review r score {id} 7 --reason x"));
    for mut decider in ["s1", "s2", "paper"].map(decide) {
        assert!(decider.wait().unwrap().success());
    }
    desk.write("go", "");
    for mut decider in ["s3", "away"].map(decide) {
        assert!(decider.wait().unwrap().success());
    }
    run.wait().unwrap();
    assert_eq!(scores(&desk), ["away 7", "Mäki 300", "paper 7", "s1 7", "s2 7", "s3 7"]);
}

#[test]
fn a_folder_of_format_1_can_be_reviewed_as_it_is() {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args(["-R", &format!("{ROOT}/tests/data/release-1/results"), "r"]))
        .exits(0);
    desk.run("review r score student3 20 --reason Appeal").exits(0).says("Scores that moved (1)");
    assert_eq!(
        scores(&desk),
        ["student1 26", "student2 24", "student3 20", "student4 22", "student5 21.5"]
    );
}

/// A `grader review` of the test's own.
struct Server {
    process: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(desk: &Desk) -> Self {
        let mut process = desk.command("review r").stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let parts: Vec<&str> = line.split('/').collect();
        Self { process, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    /// The status of the answer.
    fn ask(&self, request: &str, headers: &str, body: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        let request = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut answer = [0; 12];
        stream.read_exact(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..]).parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        signal(&self.process, rustix::process::Signal::INT);
        self.process.wait().unwrap();
    }
}

#[test]
fn the_server_gives_only_the_report_and_only_to_its_own_pages() {
    let desk = graded_class();
    let server = Server::start(&desk);
    let Server { host, token, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32);
    std::os::unix::fs::symlink(desk.path("roster.csv"), desk.path("r/students/link.html")).unwrap();
    let own = format!("Host: {host}");
    for (path, status) in [
        ("index.html", 200),
        ("students/s1.html", 200),
        ("store/run.json", 404),
        ("overrides.toml", 404),
        ("students/../../roster.csv", 404),
        ("students/%2e%2e/index.html", 404),
        ("students/link.html", 404),
    ] {
        assert_eq!(server.ask(&format!("GET /{token}/{path}"), &own, ""), status, "{path}");
    }
    for path in ["/", "/index.html", "//index.html", &format!("/{}/index.html", &token[1..])] {
        assert_eq!(server.ask(&format!("GET {path}"), &own, ""), 403, "{path}");
    }
    assert_eq!(server.ask(&format!("GET /{token}/index.html"), "Host: other.invalid", ""), 403);

    let save = format!("POST /{token}/save");
    let decision =
        json!([{ "action": "score", "student": "s1", "score": 1, "reason": "x" }]).to_string();
    for origin in
        ["", "\r\nOrigin: null", "\r\nOrigin: http://other.invalid", "\r\nOrigin: http://127.0.0.1"]
    {
        assert_eq!(server.ask(&save, &format!("{own}{origin}"), &decision), 403, "{origin}");
    }
    let from_page = format!("{own}\r\nOrigin: http://{host}");
    assert_eq!(server.ask(&save, &from_page, "[{"), 400);
    assert!(scores(&desk).contains(&"s1 200".to_owned()));
    assert_eq!(server.ask(&save, &from_page, &decision), 200);
    assert!(scores(&desk).contains(&"s1 1".to_owned()));
}

#[test]
fn a_reason_keeps_its_lines_and_a_cost_that_could_not_rise_is_not_announced() {
    let desk = graded_class();
    desk.run("review r score s1 250 --reason 'Good names.\nLine 1 is long.'").exits(0);
    assert!(desk.read("r/feedback/s1.txt").contains("Good names.\nLine 1 is long.\n"));
    desk.run(&format!("review r cost {} 250 --note Grave", quoted(&commonest(&desk)))).exits(0);
    assert!(!desk.read("r/feedback/s2.txt").contains("changed the cost"));
}

#[test]
fn a_new_cost_names_those_whom_it_does_not_reach_in_full() {
    let desk = graded_class();
    let keys = commonest(&desk);
    desk.run("review r score s2 105 --reason Appeal").exits(0);
    desk.run(&format!("review r forgive {} --note Ours", quoted(&keys)))
        .says("s3: 100 -> 300")
        .says("s2: 105 by hand, and 300 after `undo score`");
    desk.run(&format!("review r cost {} 250 --note Grave --dry-run", quoted(&keys[..1])))
        .says("s3: loses 200");
}

#[test]
fn a_preview_has_the_moves_of_an_edit_by_hand_too() {
    let desk = graded_class();
    desk.write("r/overrides.toml", "students.s3 = { score = 5, reason = 'By hand' }\n");
    desk.run("review r score s1 1 --reason x --dry-run").says("Scores that would move: 2.");
    desk.run("review r score s1 1 --reason x").says("Scores that moved (2)");
}

#[test]
fn a_warning_that_was_dealt_with_needs_no_look_until_the_score_changes() {
    let desk = graded_class();
    desk.run("review r score paper 1 --reason Read").exits(0);
    desk.run("review r score away 0 --reason Absent").says("Handed in nothing (1)");
    desk.run("review r settle s1").exits(2).says("no warning to settle");
    desk.write("roster.csv", "id\nMäki\ns2\ns3\npaper\naway\n").run(GRADE).exits(1);
    desk.run("review r settle s1").exits(0);
    desk.run(GRADE).exits(0);
    desk.run("review r score s1 7 --reason Appeal").says("Need a person's look (1)");
    desk.run("review r settle s1").exits(0);
    desk.run("review r undo settled s1").says("Need a person's look (1)");
}

#[test]
fn staff_are_told_of_a_grade_that_moodle_will_skip_and_of_copies_by_name() {
    let desk = Desk::with_double();
    let mut sheet = "Identifier,Full name,Grade,Maximum grade,Grade can be changed\n".to_owned();
    for (id, name, is_open) in [(701, "Student One", "Yes"), (702, "Student Two", "No")] {
        desk.write(&format!("class/{name}_{id}_assignsubmission_file/a.py"), RIGHT);
        sheet += &format!("Participant {id},{name},,10.00,{is_open}\n");
    }
    desk.write("sheet.csv", sheet)
        .run("grade double class --out r --gradebook sheet.csv --no-sandbox")
        .exits(1)
        .says("Need a person's look (1)")
        .says("Student Two (702): the grade sheet says that this grade cannot be changed")
        .says("Student One (701), Student Two (702)");
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_started_on_a_private_page_and_not_on_the_secret_address() {
    let desk = graded_class();
    // It stands in for the desktop's opener, and tells what it was given.
    let opener =
        "#!/bin/sh\n{ echo \"$@\"; ls -l \"$1\"; cat \"$1\"; } > seen.part; mv seen.part seen\n";
    Ran::of(desk.write("bin/xdg-open", opener).tool("chmod").args(["+x", "bin/xdg-open"])).exits(0);
    let on_a_terminal = "
import os, pty, subprocess, sys, time
os.environ['PATH'] = os.path.abspath('bin') + ':' + os.environ['PATH']
_, terminal = pty.openpty()
with subprocess.Popen([sys.argv[1], 'review', 'r'], stdout=terminal) as review:
    for _ in range(3000):
        if not os.path.exists('seen'): time.sleep(0.02)
    review.terminate()";
    Ran::of(desk.tool("python3").args(["-c", on_a_terminal, GRADER])).exits(0);
    let seen = desk.read("seen");
    let [arguments, listing, page] = seen.lines().collect::<Vec<_>>()[..] else { panic!("{seen}") };
    assert!(!arguments.contains("127.0.0.1") && listing.starts_with("-rw-------"), "{seen}");
    assert!(page.contains("url=http://127.0.0.1:"), "{seen}");
    assert!(!desk.path(arguments).exists());
}
