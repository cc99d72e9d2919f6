//! Python's short cuts past the start of the interpreter. Both need CPython 3.8 or later.

/// The spawner that forks for each case. `command` is `PYTHON FILE ARGUMENTS...`.
pub fn spawner(command: &[String]) -> Vec<String> {
    through(include_str!("zygote.py"), command)
}

/// The resident, which plays cases without a fork if the program cannot tell.
pub fn resident(command: &[String]) -> Vec<String> {
    through(include_str!("resident.py"), command)
}

fn through(script: &str, command: &[String]) -> Vec<String> {
    let mut command = command.to_vec();
    command.splice(1..1, ["-c".to_owned(), script.to_owned()]);
    command
}
