//! JUnit 5 files, and the staff's own classes that a command runs.

use std::path::PathBuf;
use std::time::Duration;

use super::Java;
use crate::language::braces::code;
use crate::language::suites::{Framework, SuiteDrivers, SuiteSupport, Watch, driver_files};
use crate::text::pattern;

const VARIABLE: &str = "GRADER_JUNIT";
const DEBIANS: &str = "/usr/share/java/junit-platform-console-standalone.jar";
const OPTIONS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -Xshare:auto -Xlog:disable \
    -Djava.io.tmpdir={tmp} -Duser.language=en -Duser.country=US -Dfile.encoding=UTF-8";

fn junit() -> Option<PathBuf> {
    let named = std::env::var_os(VARIABLE).map_or(PathBuf::from(DEBIANS), PathBuf::from);
    std::path::absolute(named).ok().filter(|path| path.is_file())
}

impl SuiteSupport for Java {
    fn framework(&self) -> Option<Framework> {
        let advice = "Install it (apt install junit5), or download junit-platform-console-standalone \
            from Maven Central and set GRADER_JUNIT to the path of the jar.";
        Some(Framework { name: "JUnit 5", path: junit(), advice })
    }

    fn drivers(&self, runtime: &str) -> SuiteDrivers {
        let junit = junit().unwrap_or_default().to_string_lossy().into_owned();
        let words = |line: &str| Vec::from_iter(line.split_whitespace().map(str::to_owned));
        let driver = |options: &str, class: &str| {
            let path = format!("{{out}}{}{junit}", if cfg!(windows) { ';' } else { ':' });
            let end = vec!["-cp".to_owned(), path, format!("grader.suites.{class}")];
            [vec![runtime.to_owned()], words(OPTIONS), words(options), end].concat()
        };
        let files = driver_files!("source": "Classes.java", "Compiler.java", "Listing.java",
            "Messages.java", "Runner.java", "Source.java", "Suspicion.java");
        let mut build = words("javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -nowarn -proc:none");
        build.extend(words("-XDstringConcat=inline -d . -cp"));
        build.push(junit.clone());
        build.extend(files.iter().map(|(path, _)| path.clone()));
        SuiteDrivers {
            files,
            build,
            compiler: Some(driver("-XX:TieredStopAtLevel=1 -Xmx1g", "Compiler")),
            tester: driver("-Xss{stack_mb}m -Xms8m -Xmx{memory_mb}m", "Runner"),
            subject: None,
            start_up: Duration::from_secs(3),
        }
    }

    fn stub(&self) -> &'static str {
        ""
    }

    fn file_of(&self, class: &str) -> String {
        format!("{}.java", class.replace('.', "/"))
    }
}

/// `text` with a class that keeps the log, if it has a main method or tests.
pub(super) fn watched(text: &str, watch: &Watch) -> Option<String> {
    let code = code(text);
    pattern!(r"\bvoid\s+main\s*\(|@\w*Test\b").find(&code)?;
    let class = pattern!(r"\bclass\s+(\w+)[^{]*\{").captures(&code)?;
    let (start, rest) = text.split_at(class.get(0)?.end());
    let name = format!("{}Watch", &class[1]);
    let watcher =
        watch.fill(include_str!("Watch.java")).replace("class Watch", &format!("class {name}"));
    Some(format!("{start} static {{ {name}.begin(); }}{rest}\n{watcher}"))
}
