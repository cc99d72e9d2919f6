//! The kinds of case beyond dialogues: calls, test suites, commands, and other tools' layouts.

mod calls;
mod classroom;
mod commands;
mod corpus;
mod dialogues;
mod junit;
mod layouts;
mod suites;

use serde_json::Value;

use crate::support::*;

/// The sentences of a result's findings.
fn messages(result: &Value) -> Vec<&str> {
    each(&result["findings"], "message")
}

#[test]
#[ignore = "slow"]
fn the_bundled_examples_are_sound_and_hold_no_solution() {
    let desk = Desk::new();
    for name in ["example-calls", "example-suite"] {
        let folder = format!("{ROOT}/fixtures/{name}");
        desk.run(&format!("verify {folder}")).exits(0).says("wrong-output/");
        assert_full_marks(&desk.check(&format!("{name} {folder}/submissions/accepted/plain.py")));
        desk.run(&format!("export student {folder} --out {name}-copy")).exits(0);
        assert!(!desk.path(&format!("{name}-copy/submissions")).exists());
    }
}
