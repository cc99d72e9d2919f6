//! Has a program's resident play all the cases that it can, before any is run in the plain way.

use std::collections::VecDeque;

use crate::assignment::{Selection, Visibility};
use crate::build::Program;
use crate::error::Result;
use crate::judge::Recorded;
use crate::pipeline::Grader;
use crate::pipeline::case::{CaseRunner, Replayed};
use crate::run::{Followed, Played, Reply, Resident};

/// Fewer cases do not pay for its start.
const LEAST_CASES: usize = 4;
/// A case that takes too long ends a resident. This many are started for a program, at most.
const MOST_STARTS: usize = 8;
/// A case is played again when its typist wants to type something that is not in its script.
const MOST_PLAYS: usize = 4;

enum Attempt {
    Recorded(Box<Recorded>),
    Unsure,
    Gone,
}

/// Fills in the `runs` that a resident can give.
pub fn settle(
    grader: &Grader,
    program: &Program,
    selection: &Selection,
    runs: &mut [Option<Recorded>],
) -> Result<()> {
    for visibility in [Visibility::Everyone, Visibility::Staff] {
        let mut waiting = VecDeque::new();
        for (case, recorded) in runs.iter().enumerate() {
            if let Some(script) = grader.scripts.get(case)
                && selection.has(case)
                && recorded.is_none()
                && script.visibility == visibility
                && script.args.is_empty()
            {
                waiting.push_back((case, &script.replies[..]));
            }
        }
        for (case, recorded) in play_all(grader, program, visibility, waiting)? {
            runs[case] = Some(recorded);
        }
    }
    Ok(())
}

fn play_all(
    grader: &Grader,
    program: &Program,
    visibility: Visibility,
    mut waiting: VecDeque<(usize, &[Reply])>,
) -> Result<Vec<(usize, Recorded)>> {
    let cases = &grader.assignment.cases;
    let launch = program.launch(Default::default());
    let mut settled = Vec::new();
    let mut case_runner = CaseRunner::new(grader, program);
    for _ in 0..MOST_STARTS {
        if waiting.len() < LEAST_CASES {
            break;
        }
        let Some(mut executor) = Resident::executor(&grader.builder.runner, &launch, visibility)?
        else {
            break;
        };
        let Some(mut resident) = Resident::start(&mut executor, launch.limits)? else { break };
        let mut played = Vec::new();
        while let Some((case, replies)) = waiting.pop_front() {
            match attempt(&mut resident, &mut case_runner, case, replies.to_vec())? {
                Attempt::Recorded(recorded) => played.push((case, *recorded)),
                Attempt::Unsure => {}
                Attempt::Gone => {
                    if played.is_empty() {
                        // The rest of its group is likely to be as slow.
                        waiting.retain(|&(other, _)| cases[other].group != cases[case].group);
                    }
                    break;
                }
            }
        }
        if !resident.kept_within_memory()? {
            break;
        }
        settled.extend(played);
        if settled.is_empty() {
            break;
        }
    }
    Ok(settled)
}

fn attempt(
    resident: &mut Resident,
    case_runner: &mut CaseRunner,
    case: usize,
    mut replies: Vec<Reply>,
) -> Result<Attempt> {
    for _ in 0..MOST_PLAYS {
        let trace = match resident.play(&replies)? {
            Played::Trace(trace) => trace,
            Played::Unsure => break,
            Played::Gone => return Ok(Attempt::Gone),
        };
        match case_runner.replay(case, &trace)? {
            Replayed::Recorded(recorded) => return Ok(Attempt::Recorded(Box::new(recorded))),
            Replayed::Open(Followed::Partly(waits)) => replies.truncate(waits),
            Replayed::Open(Followed::Departed(waits, reply)) => replies.insert(waits, reply),
            Replayed::Open(Followed::Wholly | Followed::Lost) => break,
        }
    }
    Ok(Attempt::Unsure)
}
