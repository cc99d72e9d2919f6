//! `grader doctor`.

use super::{Exit, print};
use crate::error::Result;
use crate::language::toolchain::Toolchain;
use crate::language::{Languages, support};
use crate::report::text::{BOLD, mark, paint};
use crate::run::{Runner, Sandbox, Settings};

/// Prints what works on this machine, and what to do about the rest.
pub fn run() -> Result<Exit> {
    let sections = [
        ("Sandbox (one is enough)", sandboxes()),
        ("Conversation", conversation()?),
        ("Languages", languages()),
        ("Test frameworks", frameworks()),
    ];
    let mut out = format!("grader {}\n", env!("CARGO_PKG_VERSION"));
    for (title, lines) in sections {
        out += &format!("\n{}\n{lines}", paint(BOLD, title));
    }
    print(&out).map(|()| Exit::Success)
}

fn sandboxes() -> String {
    let ways = [
        (
            "namespaces",
            Sandbox::Namespaces,
            "It needs Linux 5.13 or later that lets ordinary users make user namespaces.",
        ),
        (
            "landlock",
            Sandbox::Landlock,
            "It needs Linux 5.13 or later with `landlock` in its lsm= list. On Windows, use WSL 2.",
        ),
    ];
    let mut out = String::new();
    for (name, sandbox, advice) in ways {
        out += &match Runner::new(Settings { sandbox, ..Default::default() }) {
            Ok(_) => format!("  {} {name}\n", mark(true)),
            Err(error) => format!(
                "  {} {}\n    {advice}\n",
                mark(false),
                error.to_string().split(". `grader doctor`").next().unwrap_or(name)
            ),
        };
    }
    out
}

fn conversation() -> Result<String> {
    let knows =
        Runner::new(Settings { sandbox: Sandbox::Off, ..Default::default() })?.knows_waits();
    let waits = if knows {
        "the kernel tells when a program waits"
    } else {
        "waits are guessed from prompts and silence, which is slower"
    };
    Ok(format!("  {} {waits}\n", mark(knows)))
}

fn frameworks() -> String {
    let mut out = String::new();
    for language in Languages::built_in().names() {
        if let Some(framework) = support(Some(language)).suites().and_then(|own| own.framework()) {
            let path = framework.path.as_ref().map(|path| path.display().to_string());
            let said = path.as_deref().unwrap_or(framework.advice);
            out += &format!("  {} {:<11} {said}\n", mark(path.is_some()), framework.name);
        }
    }
    out
}

fn languages() -> String {
    let toolchain = Toolchain::default();
    let mut out = String::new();
    for (name, language) in Languages::built_in().iter() {
        let commands = language.build.iter().chain(&language.run);
        let names = commands.filter_map(|command| command.first());
        let tools: Option<Vec<_>> =
            names.filter(|tool| !tool.contains('{')).map(|tool| toolchain.find(tool)).collect();
        match tools.as_deref() {
            None => {
                let advice = language.install.as_deref().unwrap_or_default();
                out += &format!("  {} {name:<11} {advice}\n", mark(false));
            }
            Some([]) => {}
            Some([tool, ..]) => {
                let version = tool.version.map(|(major, minor)| format!(" ({major}.{minor})"));
                let path = tool.path.display();
                out +=
                    &format!("  {} {name:<11} {path}{}\n", mark(true), version.unwrap_or_default());
            }
        }
    }
    out
}
