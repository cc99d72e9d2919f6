//! Python's short cuts past the start of the interpreter. Both need CPython 3.8 or later.

use std::path::Path;

use super::imports;
use crate::files::{Blob, ReadBlob};
use crate::run::{Launch, Place, WarmStart};

/// The spawner that forks for each case. The launch's command is `PYTHON FILE ARGUMENTS...`.
pub fn spawner(launch: &Launch) -> WarmStart {
    let source = script_of(launch).and_then(|script| script.text().ok()).unwrap_or_default();
    let mut start = through(include_str!("zygote.py"), &launch.command);
    start.command.push(imports::first(&source).join(","));
    start
}

fn script_of(launch: &Launch) -> Option<Blob> {
    let file = &launch.command[1];
    match &launch.place {
        Place::Own(folder) => Some(Blob::at(folder.join(file))),
        // That is a driver of ours, or the user's own program.
        Place::Fresh(_) if Path::new(file).is_absolute() => {
            Some(Blob::at(Path::new(file).to_owned()))
        }
        Place::Fresh(files) => files.get(file.trim_start_matches("./")).cloned(),
    }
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
