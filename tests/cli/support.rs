use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Doubles the number that it reads.
pub const RIGHT: &str = "print(2 * int(input()))\n";
/// Right for 1 alone.
pub const HALF_RIGHT: &str = "input()\nprint(2)\n";

pub fn sample(path: &str) -> String {
    fs::read_to_string(format!("{ROOT}/fixtures/tikkupeli/submissions/{path}")).unwrap()
}

/// Whether the test can run here. If not, it says so by name; CI allows no skip.
pub fn available(what: &str, present: bool) -> bool {
    if !present {
        assert!(
            std::env::var_os("GRADER_TEST_ALL").is_none(),
            "{what} is needed, and no test may be skipped"
        );
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // Written directly, since the harness hides what a passing test prints.
        std::io::stderr()
            .write_all(format!("SKIPPED {test}: it needs {what}\n").as_bytes())
            .unwrap();
    }
    present
}

pub fn has(tool: &str) -> bool {
    available(tool, which::which(tool).is_ok())
}

/// The user's `PATH`, with the real Python first: a version manager's script takes longer to start than most checks.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = PathBuf::from(String::from_utf8(asked.unwrap().stdout).unwrap().trim_end());
    let own = std::env::var_os("PATH").unwrap_or_default();
    let shims = which::which("python3").unwrap().parent().map(Path::to_owned);
    let folders = std::env::split_paths(&own).flat_map(|folder| {
        let real = python.parent().map(Path::to_owned).filter(|_| Some(&folder) == shims.as_ref());
        real.into_iter().chain([folder])
    });
    std::env::join_paths(folders).unwrap()
});

/// A folder to work in, with a build cache and a temporary folder of its own.
pub struct Desk(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path(".tmp")).unwrap();
        desk
    }

    /// With the assignment `double`, of two cases.
    pub fn with_double() -> Self {
        let desk = Self::new();
        desk.pair("double/1", "1\n", "2\n").pair("double/2", "21\n", "42\n");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn pair(&self, name: &str, input: &str, output: &str) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.out"), output)
    }

    pub fn zip<N: AsRef<str>, B: AsRef<[u8]>>(&self, name: &str, files: &[(N, B)]) -> &Self {
        self.write(name, zipped(files))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// In a user's environment, not this machine's.
    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.path(""))
            .env("GRADER_CACHE_DIR", self.path(".cache"))
            .env("TMPDIR", self.path(".tmp"))
            .env("PATH", &*PATH);
        for name in [
            "PYTHONUNBUFFERED",
            "PYTHONDONTWRITEBYTECODE",
            "LC_ALL",
            "LC_MESSAGES",
            "LANG",
            "GITHUB_STEP_SUMMARY",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(name);
        }
        command.stdin(Stdio::null());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.tool(GRADER);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }

    pub fn check(&self, arguments: &str) -> Value {
        self.run(&format!("check --format json {arguments}")).json()
    }

    /// Checks `source` as `main.py`.
    pub fn check_python(&self, assignment: &str, source: &str) -> Value {
        self.write("main.py", source).check(&format!("{assignment} main.py"))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON:\n{}\n{}", self.out, self.err))
    }
}

pub fn zipped<N: AsRef<str>, B: AsRef<[u8]>>(files: &[(N, B)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}

#[track_caller]
pub fn assert_verdicts(result: &Value, expected: &[&str]) {
    assert_eq!(
        each(&result["cases"], "verdict"),
        expected,
        "{:#}\n{}",
        result["findings"],
        result["error"]
    );
}

#[track_caller]
pub fn assert_full_marks(result: &Value) {
    assert!(
        result["score"] == result["max_score"],
        "{:#}\n{}",
        result["findings"],
        result["error"]
    );
}

/// `id score`, or `id kind-of-error`, for each student.
pub fn rows(results: &Value) -> Vec<String> {
    let row = |student: &Value| {
        format!(
            "{} {}",
            student["id"].as_str().unwrap(),
            student["error"]["kind"].as_str().map_or(student["score"].to_string(), str::to_owned)
        )
    };
    results["students"].as_array().unwrap().iter().map(row).collect()
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// How many processes have `mark` in their command line.
pub fn processes_with(mark: &str) -> usize {
    let listing = Command::new("ps").args(["-A", "-ww", "-o", "args="]).output().unwrap().stdout;
    String::from_utf8_lossy(&listing).lines().filter(|line| line.contains(mark)).count()
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

/// The kinds of sandbox that work here.
pub fn sandboxes() -> Vec<&'static str> {
    static DOCTOR: LazyLock<String> = LazyLock::new(|| Desk::new().run("doctor").out);
    ["namespaces", "landlock"]
        .into_iter()
        .filter(|kind| {
            available(&format!("the {kind} sandbox"), DOCTOR.contains(&format!("✓ {kind}")))
        })
        .collect()
}
