//! Java's short cut past the start of the virtual machine: one for many cases.

use std::path::Path;

/// The resident's `Host.java`, which is compiled once on each machine.
pub const SOURCE: &str = include_str!("Host.java");

/// The resident for `command`, if that is `JAVA OPTIONS... -cp FOLDER CLASS`. `classes` holds the
/// compiled [`SOURCE`].
pub fn resident(command: &[String], classes: &Path) -> Option<Vec<String>> {
    let [start @ .., option, folder, class] = command else { return None };
    if option != "-cp" {
        return None;
    }
    // The second compiler costs more than it gains here, and drops the messages of exceptions.
    let own = ["-XX:TieredStopAtLevel=1", "-cp", classes.to_str()?, "grader.Host", folder, class];
    Some([start, &own.map(str::to_owned)].concat())
}
