//! What the first bytes of a file say of how it is run.

use std::io::Read;

use crate::files::{Blob, ReadBlob, file_name};

/// Enough for any system's limit on a `#!` line.
const LENGTH: u64 = 512;

/// How a file that is run by itself starts.
#[derive(Debug, PartialEq)]
pub enum Header {
    /// `#!`, with the interpreter as it is written, or as it is given to `env`.
    Script(String),
    /// Machine code that this system can run.
    Native,
    /// Machine code for another system or processor.
    Foreign(&'static str),
}

impl Header {
    /// `None` if the file does not start like a program.
    pub fn of(blob: &Blob) -> Option<Self> {
        let mut start = Vec::new();
        blob.open().ok()?.take(LENGTH).read_to_end(&mut start).ok()?;
        let (system, is_ours) = match &start[..] {
            [b'#', b'!', line @ ..] => return interpreter(line).map(Self::Script),
            [0x7f, b'E', b'L', b'F', ..] if cfg!(any(windows, target_os = "macos")) => {
                ("Linux", false)
            }
            [0x7f, b'E', b'L', b'F', ..] => ("another processor", is_our_processor(&start)),
            [b'M', b'Z', 0x90 | b'x', 0, ..] => ("Windows", cfg!(windows)),
            [0xcf, 0xfa, 0xed, 0xfe, ..] => ("macOS", cfg!(target_os = "macos")),
            _ => return None,
        };
        Some(if is_ours { Self::Native } else { Self::Foreign(system) })
    }
}

fn interpreter(rest: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(rest);
    let mut words = text.lines().next()?.split_whitespace();
    let first = words.next()?;
    let is_command = |word: &&str| !word.starts_with('-') && !word.contains('=');
    Some(if file_name(first) == "env" { words.find(is_command)? } else { first }.to_owned())
}

fn is_our_processor(elf: &[u8]) -> bool {
    let machine = match std::env::consts::ARCH {
        "x86_64" => 62,
        "aarch64" => 183,
        _ => return true,
    };
    elf.get(18..20) == Some(&[machine, 0])
}
