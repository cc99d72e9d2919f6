//! Whether an interpreted program compiles. Its interpreter is asked only once a run has failed,
//! so a right program pays nothing.

use std::sync::{Arc, OnceLock};

use super::builder::{Builder, use_tool};
use super::places::as_path;
use super::program::{Complaint, Program, SyntaxCheck};
use crate::error::Result;
use crate::language::crash::CrashKind;
use crate::language::tool::Tool;
use crate::language::{self, read_crash};
use crate::run::{Ending, Job, Launch, Run};

impl Program {
    /// Notes how to have `tool`, which starts the program, compile its main file.
    pub(super) fn plan_syntax_check(&mut self, tool: &Tool, main: &str) {
        let support = language::support(self.language.as_deref());
        let Some(mut command) = support.syntax_check(&as_path(main)) else { return };
        if tool.language != Some(support.name()) {
            return;
        }
        command.insert(0, String::new());
        let mut launch = Launch::new(command, self.launch.place.clone(), self.launch.limits);
        launch.confined = self.launch.confined;
        use_tool(&mut launch, tool);
        self.syntax_check = Some(Arc::new(SyntaxCheck { launch, answer: OnceLock::new() }));
    }
}

impl Builder {
    /// The interpreter's complaint, if `run` failed because the program does not compile. No case
    /// has a part in the answer or in its text.
    pub fn syntax_error(&self, program: &Program, run: &Run) -> Result<Option<Complaint>> {
        let language = program.language.as_deref();
        let Some(check) = program.syntax_check.as_ref().filter(|_| is_suspect(language, run))
        else {
            return Ok(None);
        };
        let ask = || {
            let (run, _) = self.tool_executor(check.launch.clone())?.run_alone(Job::default())?;
            if run.ending != Ending::Exited(1) {
                return Ok(None);
            }
            let location = language::locate(language, &run.stderr, &program.sources);
            Ok(Some(Complaint { text: run.stderr, location }))
        };
        check.answer.get_or_init(ask).clone()
    }
}

fn is_suspect(language: Option<&str>, run: &Run) -> bool {
    run.ending == Ending::Exited(1)
        && read_crash(language, &run.stderr).is_some_and(|crash| crash.kind == CrashKind::Syntax)
}
