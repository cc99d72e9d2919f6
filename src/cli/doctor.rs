//! `grader doctor`.

use super::{Exit, print};
use crate::error::Result;
use crate::language::Languages;
use crate::language::toolchain::Toolchain;
use crate::report::text::{BOLD, mark, paint};
use crate::run::{Runner, Sandbox, Settings};

pub fn run() -> Result<Exit> {
    let mut out = format!(
        "grader {}\n\n{}\n",
        env!("CARGO_PKG_VERSION"),
        paint(BOLD, "Sandbox (one is enough)")
    );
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
    let knows =
        Runner::new(Settings { sandbox: Sandbox::Off, ..Default::default() })?.knows_waits();
    let waits = if knows {
        "the kernel tells when a program waits"
    } else {
        "waits are guessed from prompts and silence, which is slower"
    };
    out += &format!(
        "\n{}\n  {} {waits}\n\n{}\n",
        paint(BOLD, "Conversation"),
        mark(knows),
        paint(BOLD, "Languages")
    );
    let toolchain = Toolchain::default();
    for (name, language) in Languages::built_in().iter() {
        let commands = [&language.build, &language.run]
            .into_iter()
            .filter_map(|command| command.as_ref()?.first());
        let tools: Vec<_> =
            commands.filter(|tool| !tool.contains('{')).map(|tool| toolchain.find(tool)).collect();
        out += &match tools.into_iter().collect::<Option<Vec<_>>>().as_deref() {
            None => format!(
                "  {} {name:<11} {}\n",
                mark(false),
                language.install.as_deref().unwrap_or_default()
            ),
            Some([]) => continue,
            Some([tool, ..]) => {
                let version = tool
                    .python
                    .as_ref()
                    .map(|python| format!(" ({}.{})", python.version.0, python.version.1));
                format!(
                    "  {} {name:<11} {}{}\n",
                    mark(true),
                    tool.path.display(),
                    version.unwrap_or_default()
                )
            }
        };
    }
    print(&out).map(|()| Exit::Success)
}
