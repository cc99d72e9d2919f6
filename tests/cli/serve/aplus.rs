//! A+'s grader protocol, against a stand-in for A+ that is written from its documents.

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::client::*;
use super::with_hidden_case;
use crate::support::*;

const TAKEN: &str = "200 OK\r\n\r\n{\"success\": true, \"errors\": []}";
/// Right in the open cases, and prints what a hidden one typed.
const LEAKY: &str = "n = int(input())\nprint(2 * n if n < 100 else n)";

type Form = HashMap<String, String>;

/// Signs requests as A+ does, and takes the results that are posted to it.
struct StandIn<'a> {
    desk: &'a Desk,
    address: String,
    posted: Receiver<(String, Form)>,
}

fn read_post(stream: &TcpStream) -> (String, Form) {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    (head[0].split(' ').nth(1).unwrap().to_owned(), serde_urlencoded::from_bytes(&body).unwrap())
}

/// The meta tags of an answer. A+ takes any status but 200 for a failure.
fn tags(answer: &Reply) -> Vec<String> {
    assert_eq!(answer.status, 200, "{}", answer.body);
    let tag = regex_lite::Regex::new(r#"<meta name="(\w+)" value="(.*)">"#).unwrap();
    tag.captures_iter(&answer.body).map(|tag| format!("{} {}", &tag[1], &tag[2])).collect()
}

impl<'a> StandIn<'a> {
    /// Gives the `replies` to the first posts, and takes the rest. An empty reply hangs up.
    fn new(desk: &'a Desk, replies: &[&str]) -> Option<Self> {
        if !has("openssl") || !has("curl") {
            return None;
        }
        let openssl = |line: &str| Ran::of(desk.tool("openssl").args(line.split(' '))).exits(0);
        openssl("genrsa -out private.pem 2048");
        openssl("rsa -in private.pem -pubout -out public.pem");
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let mut replies =
            VecDeque::from_iter(replies.iter().map(|reply| reply.replace("SELF", &address)));
        let (sender, posted) = channel();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let post = read_post(&stream);
                let reply = replies.pop_front().unwrap_or(TAKEN.to_owned());
                if !reply.is_empty() {
                    write!(stream, "HTTP/1.0 {reply}").unwrap();
                }
                let _ = sender.send(post);
            }
        });
        Some(Self { desk, address, posted })
    }

    fn serve(&self) -> Option<Server> {
        Server::start(
            self.desk,
            &format!("double --aplus {}/ --aplus-key public.pem", self.address),
        )
    }

    /// The header of a request, with A+'s own claims but for the `changed` ones.
    fn token(&self, changed: Value) -> String {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs_f64();
        let mut claims = json!({ "iss": "aplus", "sub": "aplus", "aud": "unknown", "exp": now + 60.0, "permissions": [] });
        claims.as_object_mut().unwrap().extend(changed.as_object().unwrap().clone());
        let parts = [json!({ "alg": "RS256", "typ": "JWT" }), claims];
        let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let mut openssl = self.desk.write("signed", &signed).tool("openssl");
        let signature =
            openssl.args(["dgst", "-sha256", "-sign", "private.pem", "signed"]).output().unwrap();
        format!(
            "Authorization: Bearer {signed}.{}\r\n",
            BASE64_URL_SAFE_NO_PAD.encode(signature.stdout)
        )
    }

    fn path(server: &Server, submission_url: &str) -> String {
        let query = [
            ("submission_url", submission_url),
            ("post_url", "/c/1/"),
            ("uid", "7-12"),
            ("lang", "fi"),
            ("max_points", "50"),
        ];
        format!("/{}/aplus/double?{}", server.key, serde_urlencoded::to_string(query).unwrap())
    }

    fn request(&self, server: &Server, number: u32, name: &str, program: &str) -> Vec<u8> {
        let url =
            format!("{}/api/v2/submissions/{number}/grader?token=s{number}.abc", self.address);
        post(&Self::path(server, &url), &self.token(json!({})), &form(name, program))
    }

    fn submit(&self, server: &Server, number: u32, program: &str) -> Reply {
        server.send(&self.request(server, number, "double.py", program))
    }

    fn next_post(&self) -> (String, Form) {
        self.posted.recv_timeout(Duration::from_secs(120)).expect("a result is posted")
    }
}

#[test]
fn only_a_request_that_the_named_aplus_has_signed_is_served() {
    let desk = with_hidden_case();
    let Some(aplus) = StandIn::new(&desk, &[]) else { return };
    let Some(server) = aplus.serve() else { return };
    let (path, token) =
        (StandIn::path(&server, &format!("{}/1", aplus.address)), aplus.token(json!({})));
    let page = server.send(&get(&path, &token)).body;
    assert!(
        page.contains("id=\"exercise\"")
            && page.contains("action=\"/c/1/\"")
            && page.contains("Lähetä"),
        "{page}"
    );

    let others = aplus.token(json!({ "exp": 9e9 }));
    let (claims, signature) =
        (token.rsplit_once('.').unwrap().0, others.rsplit_once('.').unwrap().1);
    let wrong = [
        json!({ "exp": 1 }),
        json!({ "iss": "x", "sub": "x" }),
        json!({ "sub": "user:7" }),
        json!({ "aud": "x" }),
    ];
    let forged = [String::new(), format!("{claims}.\r\n"), format!("{claims}.{signature}")];
    for token in wrong.map(|claims| aplus.token(claims)).into_iter().chain(forged) {
        assert_eq!(server.send(&get(&path, &token)).status, 401, "{token}");
        assert_eq!(server.send(&post(&path, &token, &form("double.py", RIGHT))).status, 401);
    }
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let other = other.local_addr().unwrap();
    let own = &aplus.address;
    for url in [
        format!("http://{other}/1"),
        format!("{own}@{other}/1"),
        format!("{own}/\"\nurl=\"{other}"),
        String::new(),
    ] {
        let answer =
            server.send(&post(&StandIn::path(&server, &url), &token, &form("double.py", RIGHT)));
        assert_eq!(answer.status, 400, "{url}");
    }
    assert_eq!(server.health()["unsent"], 0);
    let serve = format!("serve double --aplus {own} --aplus-key private.pem");
    desk.run(&serve).exits(2).says("no public RSA key");
}

#[test]
fn a_quick_result_comes_at_once_with_hidden_cases_counted_and_a_repeat_is_graded_once() {
    let desk = with_hidden_case();
    let Some(aplus) = StandIn::new(&desk, &[]) else { return };
    let Some(server) = aplus.serve() else { return };
    // On a busy machine the first answer may be "wait", and then A+ asks again.
    let settled = |request: &[u8]| loop {
        let answer = server.send(request);
        if !tags(&answer).contains(&"wait 1".to_owned()) {
            break answer;
        }
    };
    let request = aplus.request(&server, 1, "double.py", LEAKY);
    let twin = server.open(&request);
    for answer in [settled(&request), settled(&request)] {
        assert_eq!(tags(&answer), ["status accepted", "points 6", "max_points 10"]);
        assert!(!answer.body.contains("7777") && !answer.body.contains("15554"), "{}", answer.body);
    }
    assert_eq!(tags(&Reply::read(twin))[0], "status accepted");
    assert_eq!(server.log().matches(" 6/10").count(), 1, "{}", server.log());
    assert_eq!(
        tags(&settled(&aplus.request(&server, 2, "essay.pdf", "%PDF"))),
        ["status rejected"]
    );

    desk.write("double/secret/1.in", "50\n").write("double/secret/1.out", "100\n");
    eventually("the change is in service", || server.log().contains("double has changed"));
    assert_eq!(tags(&settled(&request))[1], "points 10");
}

#[test]
fn a_submission_survives_a_kill_and_our_own_fault_is_an_error() {
    let desk = with_hidden_case();
    let manifest = desk.read("double/assignment.toml")
        + "\nlanguages.c.build = ['no-such-compiler', '{file}', '-o', '{out}/{exe}']";
    let Some(aplus) = StandIn::new(desk.write("double/assignment.toml", manifest), &[]) else {
        return;
    };
    let Some(mut server) = aplus.serve() else { return };
    let unbuildable = aplus.request(&server, 1, "double.c", "int main(void) {}");
    assert_eq!(tags(&server.send(&unbuildable)), ["status error"]);
    eventually("the error is closed", || server.health()["unsent"] == 0);

    let slow = format!("import time\ntime.sleep(0.5)\n{RIGHT}");
    let waiting = server.open(&aplus.request(&server, 2, "double.py", &slow));
    eventually("it is stored", || server.health()["unsent"] == 1);
    server.end(Signal::KILL);
    assert!(Reply::try_read(waiting).is_none());
    let server = aplus.serve().unwrap();
    let (path, result) = aplus.next_post();
    assert_eq!(path, "/api/v2/submissions/2/grader?token=s2.abc");
    assert_eq!([&result["points"], &result["max_points"]], ["10", "10"]);
    assert!(!result.contains_key("error") && result["feedback"].contains("10 / 10"));
    assert_eq!(tags(&aplus.submit(&server, 2, &slow))[1], "points 10");
    assert_eq!(server.log().matches(" 10/10").count(), 1, "{}", server.log());
    assert!(!server.log().contains("s2.abc"));
}

#[test]
#[ignore = "slow"]
fn a_slow_result_is_posted_later_until_aplus_takes_it() {
    let desk = with_hidden_case();
    let manifest = desk.read("double/assignment.toml") + "\nlimits.wall = 30";
    desk.write("double/assignment.toml", manifest);
    let replies = ["302 Found\r\nLocation: SELF/elsewhere\r\n\r\n", "502 Bad Gateway\r\n\r\n", ""];
    let Some(aplus) = StandIn::new(&desk, &replies) else { return };
    let Some(mut server) = aplus.serve() else { return };
    let slow = "import time\nn = int(input())\ntime.sleep(0 if n > 1 else 12)\nprint(2 * n)";
    let waiting = server.open(&aplus.request(&server, 1, "double.py", slow));
    waiting.set_read_timeout(Some(Duration::from_secs(15))).unwrap();
    assert_eq!(tags(&Reply::read(waiting)), ["status accepted", "wait 1"]);

    let mut posts = vec![aplus.next_post(), aplus.next_post()];
    assert_eq!(server.end(Signal::TERM), Some(0));
    let server = aplus.serve().unwrap();
    posts.extend([aplus.next_post(), aplus.next_post()]);
    assert!(
        posts.iter().all(|post| *post == posts[0]) && posts[0].1["points"] == "10",
        "{posts:?}"
    );
    eventually("nothing is unsent", || server.health()["unsent"] == 0);
    assert_eq!(server.log().matches(" 10/10").count(), 1, "{}", server.log());
}

#[test]
#[ignore = "slow"]
fn a_stop_gives_no_result_and_an_exercise_that_is_gone_is_posted_as_an_error() {
    let desk = with_hidden_case();
    let Some(aplus) = StandIn::new(&desk, &[]) else { return };
    let Some(mut server) = aplus.serve() else { return };
    let _waiting =
        server.open(&aplus.request(&server, 1, "double.py", "import time\ntime.sleep(9)"));
    eventually("it runs", || server.health()["running"] == 1);
    assert_eq!(server.end(Signal::TERM), Some(0));
    let serve = format!("tikkupeli --aplus {} --aplus-key public.pem", aplus.address);
    let _server = Server::start(&desk, &serve);
    assert_eq!(aplus.next_post().1["error"], "error");
}
