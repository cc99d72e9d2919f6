//! Python's short cuts past the start of the interpreter. Both need CPython 3.8 or later.

use super::imports;
use crate::run::WarmStart;

/// The spawner that forks for each case. `command` is `PYTHON FILE ARGUMENTS...`, and `source` is that file's.
pub fn spawner(command: &[String], source: &str) -> WarmStart {
    let mut start = through(include_str!("zygote.py"), command);
    start.command.push(imports::first(source).join(","));
    start
}

/// The spawner of the resident, which plays cases without a fork if the program cannot tell.
pub fn resident(command: &[String]) -> WarmStart {
    through(include_str!("resident.py"), command)
}

fn through(script: &str, command: &[String]) -> WarmStart {
    let script = script.replace("from forks import serve", include_str!("forks.py"));
    WarmStart {
        command: vec![command[0].clone(), "-c".to_owned(), script],
        program: command[1..].to_vec(),
    }
}
