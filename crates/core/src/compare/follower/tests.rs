//! Whatever a program prints, a follower comes to an outcome.

use proptest::prelude::*;

use super::*;
use crate::compare::Context;
use crate::plan::Mode;
use crate::prelude::*;
use crate::result::outcome::{Outcome, Verdict};
use crate::run::{Ending, Run};

const EXPECTED: &str =
    r"(Päivä on 1\.|Yö on 22!|Mitä\? |\[\.\.\]|\n|\n\.\.\.\n| |<<1>>\n|<<>>\n){1,7}(\[\[stop\]\])?";
const PRINTED: &str =
    "(Päivä on 1|Paiva on 1|Yö on 22!|Mitä\\? |\\.|>|a\u{308}|ä|1|\n|\r\n|\r| |\u{feff}){0,5}";

/// A program that prints each of `outputs` and reads after all but the last.
fn play(mut follower: Follower, outputs: &[Vec<u8>], waits_at_end: bool, wait: Wait) -> Outcome {
    let mut ending = Ending::Exited(0);
    for (step, output) in outputs.iter().enumerate() {
        let flow = follower.hear(output).unwrap();
        follower.readiness();
        let waits = step + 1 < outputs.len() || waits_at_end;
        let is_open = !matches!(follower.afterwards, Afterwards::Closed { .. });
        if flow == Flow::Stop || waits && is_open && follower.answer(wait).unwrap() == Reply::Stop {
            ending = Ending::Stopped;
            break;
        }
    }
    let (stderr, usage, refusals) = Default::default();
    let run = Run { ending, stderr, usage, refusals, input_left: false };
    follower.outcome(
        &run,
        Context { last_words: &Default::default(), exit_code: None },
        Keep::Dialogue,
    )
}

proptest! {
    #![proptest_config(crate::seeded::seeded(3000))]

    #[test]
    fn the_expected_text_passes_and_no_output_breaks_the_judge(
        source in EXPECTED,
        printed in prop::collection::vec((PRINTED, 0..3usize), 1..4),
        mode in prop::sample::select(&[Mode::Exact, Mode::Lines, Mode::Words][..]),
        (ordered, is_pair, waits_at_end, loose, lenient) in any::<(bool, bool, bool, bool, bool)>(),
    ) {
        let Ok(transcript) = Transcript::parse(&source, crate::plan::transcript::Syntax::Format1) else { return Ok(()) };
        let compare = Compare { mode, normalize_unicode: loose, absolute_tolerance: loose.then_some(0.1), ..Default::default() };
        let texts: Vec<String> = transcript.steps.iter().map(|step| step.text()).collect();
        let mut messages = Messages::from_lines(["Päivä on 1.", "Yö on 22!", "Mitä?"].into_iter());
        messages.presentation = if lenient { Presentation::Lenient } else { Presentation::Strict };
        let inputs: Vec<String> = transcript.inputs().map(str::to_owned).collect();
        let expected = texts.concat();
        let script = if is_pair { Script::Pair { inputs: inputs.clone(), expected: expected.clone() } } else { Script::Transcript(transcript.clone()) };
        let dialogue = Dialogue::new(&script, compare, &messages);
        let follower = || Follower::new(&dialogue, &messages, Delivery { ordered, reads_ahead: false });
        let wait = if ordered { Wait::Known } else { Wait::Guessed };

        let right: Vec<Vec<u8>> = texts.iter().map(|text| text.clone().into()).collect();
        prop_assert_eq!(play(follower(), &right, dialogue.stops, wait).verdict(), Verdict::Passed);

        // Some pieces end in the middle of a character.
        let cut = |(text, lost): &(String, usize)| text.as_bytes()[..text.len().saturating_sub(*lost)].to_vec();
        let outcome = play(follower(), &printed.iter().map(cut).collect::<Vec<_>>(), waits_at_end, wait);
        prop_assert!(outcome.failure.is_none_or(|failure| failure.inputs().count() <= dialogue.inputs.len()));
    }
}
