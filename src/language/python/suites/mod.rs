//! `unittest` and `pytest` files, and the staff's own scripts.

use std::time::Duration;

use super::Python;
use super::calls::LOADING;
use crate::files::file_name;
use crate::language::suites::{SuiteDrivers, SuiteSupport, Watch, driver_files, quoted};
use crate::text::pattern;

impl SuiteSupport for Python {
    fn drivers(&self, runtime: &str) -> SuiteDrivers {
        let command = |words: &[&str]| {
            Vec::from_iter([runtime].iter().chain(words).map(|word| word.to_string()))
        };
        // The current folder is off the path before anything is imported.
        let driver = |name: &str| {
            let start = format!(
                "import sys; sys.path[:sys.path[0] == ''] = [sys.argv.pop()]; \
                 from grader_suites.{name} import main; main()"
            );
            command(&["-c", &start, "{out}"])
        };
        let compile = ["-I", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."];
        let mut files = driver_files!("grader_suites": "__init__.py", "absent.py", "apart.py", "copies.py",
            "folders.py", "frameworks.py", "layout.py", "link.py", "loading.py", "mirrors.py",
            "patches.py", "progress.py", "runner.py", "subject.py", "tester.py", "values.py");
        files.push((LOADING.0.to_owned(), LOADING.1));
        SuiteDrivers {
            files,
            build: command(&compile),
            compiler: None,
            tester: driver("runner"),
            subject: Some(driver("subject")),
            start_up: Duration::ZERO,
        }
    }

    fn stub(&self) -> &'static str {
        include_str!("stub.py")
    }

    fn file_of(&self, module: &str) -> String {
        format!("{}.py", module.replace('.', "/"))
    }

    fn companions(&self) -> &'static [&'static str] {
        &["conftest.py", "__init__.py"]
    }
}

/// `text` with the code that keeps the log, if the command runs it as a script or as tests.
pub(super) fn watched(text: &str, watch: &Watch) -> Option<String> {
    if watch.command.iter().any(|word| ["unittest", "pytest"].contains(&file_name(word))) {
        return watched_tests(text, watch);
    }
    let is_file = |word: &String| word.trim_start_matches("./") == watch.file;
    let before = &watch.command[..watch.command.iter().position(is_file)?];
    let starter = before.iter().rfind(|word| !word.starts_with('-'))?;
    let script = watch.fill(include_str!("watched.py")).replace("\"@source\"", &quoted(text));
    file_name(starter).starts_with("python").then_some(script)
}

/// A framework fails a test that asks to exit, so only an end with no shutdown is left to notice.
fn watched_tests(text: &str, watch: &Watch) -> Option<String> {
    let code = r#"_log = open("@log", "ab", 0); _log.write(b"("); __import__("atexit").register(_log.write, b")"); "#;
    let mut imports = pattern!(r"(?m)^(?:import \w|from [\w.]+ import\b)").find_iter(text);
    let first = imports.find(|found| !found.as_str().contains("__future__"))?;
    let (start, rest) = text.split_at(first.start());
    Some(format!("{start}{}{rest}", watch.fill(code)))
}
