//! Java's short cut past the start of the virtual machine: one for many cases.

use std::path::Path;

/// The resident's `Host.java`, which is compiled once on each machine.
pub const SOURCE: &str = include_str!("Host.java");

/// The second compiler costs more than it gains here, and so does compiling what only the start calls.
const COMPILING: [&str; 4] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:Tier3InvocationThreshold=3000",
    "-XX:Tier3MinInvocationThreshold=1500",
    "-XX:Tier3CompileThreshold=30000",
];

/// The resident for `command`, if that is `JAVA OPTIONS... -cp FOLDER CLASS`. `classes` holds the
/// compiled [`SOURCE`].
pub fn resident(command: &[String], classes: &Path) -> Option<Vec<String>> {
    let [start @ .., option, folder, class] = command else { return None };
    // The resident cannot look into a library.
    if option != "-cp" || std::env::split_paths(folder).count() > 1 {
        return None;
    }
    // Code that an earlier case had compiled needs less stack. A recursion that could overflow a
    // plain start must overflow here, and is then run again in the plain way.
    let megabytes = start.iter().find_map(|word| word.strip_prefix("-Xss")?.strip_suffix('m'))?;
    let stack = format!("-Xss{}k", (megabytes.parse::<u64>().ok()? * 1024 / 16).max(256));
    let own = [&stack, "-cp", classes.to_str()?, "grader.Host", folder, class];
    Some([start, &COMPILING.map(str::to_owned), &own.map(str::to_owned)].concat())
}
