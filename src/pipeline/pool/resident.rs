//! Has a program's resident play all the cases that it can, before any is run in the plain way.

use std::collections::VecDeque;
use std::sync::Arc;

use super::taped::Replayed;
use crate::assignment::{Selection, Visibility};
use crate::build::Program;
use crate::error::Result;
use crate::pipeline::Grader;
use crate::pipeline::case::CaseRunner;
use crate::result::outcome::Outcome;
use crate::run::{Followed, Played, Reply, Resident};

/// Fewer cases do not pay for its start.
const LEAST_CASES: usize = 4;
/// A case that takes too long ends a resident. This many are started for a program, at most.
const MOST_STARTS: usize = 8;
/// A case is played again when its follower wants to type something that is not in its script.
const MOST_PLAYS: usize = 4;

enum Attempt {
    Judged(Box<Outcome>),
    Unsure,
    Gone,
}

/// Fills in the `outcomes` that a resident can give.
pub fn settle(
    grader: &Grader,
    program: &Program,
    selection: &Selection,
    outcomes: &mut [Option<Outcome>],
) -> Result<()> {
    for visibility in [Visibility::Everyone, Visibility::Staff] {
        let mut waiting = VecDeque::new();
        for (case, outcome) in outcomes.iter().enumerate() {
            if let Some(script) = grader.scripts.get(case)
                && selection.has(case)
                && outcome.is_none()
                && script.visibility == visibility
                && script.args.is_empty()
            {
                waiting.push_back((case, &script.replies[..]));
            }
        }
        for (case, outcome) in play_all(grader, program, waiting)? {
            outcomes[case] = Some(outcome);
        }
    }
    Ok(())
}

fn play_all(
    grader: &Grader,
    program: &Program,
    mut waiting: VecDeque<(usize, &[Reply])>,
) -> Result<Vec<(usize, Outcome)>> {
    let cases = &grader.assignment.cases;
    let launch = program.launch(Default::default());
    let mut settled = Vec::new();
    let mut case_runner = CaseRunner::new(grader, program);
    for _ in 0..MOST_STARTS {
        if waiting.len() < LEAST_CASES {
            break;
        }
        let Some(mut executor) = Resident::executor(&grader.builder.runner, &launch)? else {
            break;
        };
        let Some(mut resident) = Resident::start(&mut executor, launch.limits)? else { break };
        let mut judged = Vec::new();
        while let Some((case, replies)) = waiting.pop_front() {
            match attempt(&mut resident, &mut case_runner, case, replies.to_vec())? {
                Attempt::Judged(outcome) => judged.push((case, *outcome)),
                Attempt::Unsure => {}
                Attempt::Gone => {
                    if judged.is_empty() {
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
        settled.extend(judged);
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
            Played::Trace(trace) => Arc::new(trace),
            Played::Unsure => break,
            Played::Gone => return Ok(Attempt::Gone),
        };
        match case_runner.judge_replayed(case, &trace)? {
            Replayed::Judged(outcome) => return Ok(Attempt::Judged(Box::new(outcome))),
            Replayed::Open(Followed::Partly(waits)) => replies.truncate(waits),
            Replayed::Open(Followed::Departed(waits, reply)) => replies.insert(waits, reply),
            Replayed::Open(Followed::Wholly | Followed::Lost) => break,
        }
    }
    Ok(Attempt::Unsure)
}
