//! A server that a test has started, and plain HTTP to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::Signal;
use serde_json::Value;

use crate::support::*;

pub struct Server {
    child: Child,
    host: String,
    pub key: String,
    log: PathBuf,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

/// A multipart form with one file.
pub fn form(name: &str, content: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!(
        "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n"
    );
    [head.as_bytes(), content.as_ref(), b"\r\n--edge--\r\n"].concat()
}

pub fn post(path: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: test\r\n{headers}Content-Type: multipart/form-data; boundary=edge\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    [head.as_bytes(), body].concat()
}

pub fn get(path: &str, headers: &str) -> Vec<u8> {
    format!("GET {path} HTTP/1.0\r\n{headers}\r\n").into()
}

impl Reply {
    pub fn try_read(mut stream: TcpStream) -> Option<Self> {
        let mut text = String::new();
        stream.read_to_string(&mut text).ok()?;
        let (head, body) = text.split_once("\r\n\r\n")?;
        let mut body = body.to_owned();
        if head.contains("chunked") {
            body = body.split("\r\n").skip(1).step_by(2).collect();
        }
        Some(Self { status: head[9..12].parse().ok()?, head: head.to_owned(), body })
    }

    pub fn read(stream: TcpStream) -> Self {
        Self::try_read(stream).expect("an answer")
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body)
            .unwrap_or_else(|_| panic!("not JSON: {}\n{}", self.head, self.body))
    }
}

impl Server {
    /// Serves with `arguments`, unless the machine has no sandbox.
    pub fn start(desk: &Desk, arguments: &str) -> Option<Self> {
        static HAS_SANDBOX: std::sync::LazyLock<bool> =
            std::sync::LazyLock::new(|| !sandboxes().is_empty());
        available("a sandbox", *HAS_SANDBOX)
            .then(|| Self::of(desk, &mut desk.command(&format!("serve {arguments} --state state"))))
    }

    pub fn of(desk: &Desk, command: &mut Command) -> Self {
        let log = desk.path("log");
        let file = std::fs::File::options().create(true).append(true).open(&log).unwrap();
        command.args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped()).stderr(file);
        let mut child = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().split_once("http://").and_then(|(_, rest)| rest.split_once('/'));
        let (host, key) = address.unwrap_or_else(|| panic!("{}", desk.read("log")));
        Self { child, host: host.to_owned(), key: key.to_owned(), log }
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}", self.host, self.key)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// Sends `bytes`, and leaves the answer unread. The time limit only keeps a broken test from hanging.
    pub fn open(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    pub fn send(&self, request: &[u8]) -> Reply {
        Reply::read(self.open(request))
    }

    /// What is at `path` after the key.
    pub fn get(&self, path: &str) -> Reply {
        self.send(&get(&format!("/{}{path}", self.key), ""))
    }

    pub fn health(&self) -> Value {
        self.send(&get("/health", "")).json()
    }

    pub fn check(&self, exercise: &str, name: &str, content: impl AsRef<[u8]>) -> Reply {
        let path = format!("/{}/check/{exercise}", self.key);
        self.send(&post(&path, "Accept: application/json\r\n", &form(name, content)))
    }

    pub fn peak_megabytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        peak.unwrap().parse::<u64>().unwrap() / 1024
    }

    /// Ends the server, and returns its exit code.
    pub fn end(&mut self, how: Signal) -> Option<i32> {
        signal(&self.child, how);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
