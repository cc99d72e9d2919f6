//! The properties of a score, on a bank with any choice of faults and slips.

use proptest::prelude::*;

use super::console::{Console, Marked, assignment, grade};
use crate::plan::{Plan, Presentation, Scoring};
use crate::prelude::*;

/// The changes that can be made to the bank, as bits. No fault keeps another thing from being tested.
const TAKES_ZERO: u8 = 1;
const REFUSES_LARGEST: u8 = 2;
const HIDES_UNKNOWN: u8 = 4;
const BANNER: u8 = 8;
const OWN_PROMPT: u8 = 16;
const TYPO: u8 = 32;
const ALL: u8 = 63;
const CHANGES: [u8; 6] = [TAKES_ZERO, REFUSES_LARGEST, HIDES_UNKNOWN, BANNER, OWN_PROMPT, TYPO];

const CASES: [&str; 16] = [
    "quit",
    "help|quit",
    "x|deposit|3|quit",
    "deposit|0",
    "deposit|-1|7|quit",
    "deposit|51|50",
    "deposit|50",
    "deposit|1|quit",
    "deposit|20|withdraw|5|quit",
    "deposit|20|withdraw|21|quit",
    "deposit|30|withdraw|30|quit",
    "deposit|9|deposit|8|withdraw|40|quit",
    "withdraw|1|quit",
    "withdraw|60|2|quit",
    "deposit|12|help|withdraw|2|quit",
    "deposit|49|withdraw|-5|4|quit",
];

fn bank(changes: u8) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let has = |change: u8| changes & change != 0;
        if has(BANNER) {
            console.say("*** MY BANK ***", &[]);
        }
        let mut balance = 0;
        loop {
            let choice = console.ask("deposit, withdraw or quit? ")?;
            if choice == "quit" {
                console.say("Goodbye!", &[]);
                return None;
            }
            if choice != "deposit" && choice != "withdraw" {
                if !has(HIDES_UNKNOWN) {
                    console.say("Unknown choice.", &[]);
                }
                continue;
            }
            let allowed = i64::from(!has(TAKES_ZERO))..=50 - i64::from(has(REFUSES_LARGEST));
            let amount = loop {
                let amount =
                    console.number(if has(OWN_PROMPT) { "How much? " } else { "Amount: " })?;
                if allowed.contains(&amount) {
                    break amount;
                }
            };
            if choice == "withdraw" && amount > balance {
                console.say(if has(TYPO) { "Not enugh money." } else { "Not enough money." }, &[]);
            } else {
                balance += if choice == "deposit" { amount } else { -amount };
            }
            console.say("Balance: {}", &[&balance]);
        }
    }
}

fn plan(groups: usize) -> Plan {
    assignment(&bank(0), &CASES, groups)
}

fn marked(changes: u8) -> Marked {
    grade(&plan(2), &bank(changes))
}

fn key_of(change: u8) -> String {
    marked(change).result.findings[0].signature.clone()
}

#[test]
fn each_change_is_one_finding_with_a_plain_title() {
    let titles = [
        "Accepts zero at the question \"Amount\"",
        "Refuses the highest allowed number, 50, at the question \"Amount\"",
        "Leaves out \"Unknown choice.\" where it should come",
        "Prints an extra line before \"deposit, withdraw or quit?\"",
        "Uses its own words for \"Amount\"",
        "Has other spelling, spacing or punctuation in \"Not enough money.\"",
    ];
    for (change, title) in CHANGES.into_iter().zip(titles) {
        assert_eq!(marked(change).titles(), [title]);
    }
    assert_eq!(
        [0, BANNER, OWN_PROMPT, TYPO].map(|change| marked(change).points()),
        [100.0, 96.0, 96.0, 96.0]
    );
}

#[test]
fn a_narrow_fault_costs_a_tenth_to_a_quarter_however_the_cases_are_grouped() {
    for groups in [1, 2, 4, 10] {
        for fault in [TAKES_ZERO, REFUSES_LARGEST] {
            let points = grade(&plan(groups), &bank(fault)).points();
            assert!((75.0..=90.0).contains(&points), "{points} in {groups} groups");
        }
    }
}

#[test]
fn mending_anything_never_lowers_a_score() {
    let scores = Vec::from_iter((0..=ALL).map(|changes| marked(changes).points()));
    for changes in 0..=ALL {
        for change in CHANGES {
            assert!(
                scores[usize::from(changes & !change)] >= scores[usize::from(changes)],
                "{changes:b} without {change:b}"
            );
        }
    }
}

#[test]
fn a_suite_without_stored_messages_gets_the_same_scores_by_its_guess() {
    let guessed = Plan { messages: Vec::new(), ..plan(2) };
    for changes in CHANGES.into_iter().chain([ALL]) {
        assert_eq!(
            grade(&guessed, &bank(changes)).points(),
            marked(changes).points(),
            "{changes:b}"
        );
    }
}

#[test]
fn strict_comparison_fails_just_the_cases_that_show_a_slip() {
    let mut strict = Plan { presentation: Presentation::Strict, wording: None, ..plan(1) };
    strict.groups[0].scoring = Scoring::Share;
    let marked = grade(&strict, &bank(TYPO));
    assert_eq!(marked.result.findings[0].cases.len(), 4);
    assert_eq!(marked.points(), 75.0);
}

#[test]
fn only_asking_or_reciting_an_example_earns_next_to_nothing() {
    let only_asking = |console: &mut Console| loop {
        console.ask("deposit, withdraw or quit? ")?;
        console.ask("Amount: ")?;
    };
    let reciting = |console: &mut Console| {
        console.ask("deposit, withdraw or quit? ")?;
        console.ask("Amount: ")?;
        console.ask("Balance: 1\ndeposit, withdraw or quit? ")?;
        console.say("Goodbye!", &[]);
        None
    };
    assert!(grade(&plan(2), &only_asking).points() < 15.0);
    assert!(grade(&plan(2), &reciting).points() < 15.0);
    assert_eq!(grade(&plan(2), &|_| None).points(), 0.0);
}

proptest! {
    #![proptest_config(crate::seeded::seeded(48))]

    #[test]
    fn forgiving_what_blocks_nothing_gives_the_score_of_the_mended_program(changes in 0..=ALL, change in prop::sample::select(&CHANGES[..])) {
        let forgiven = marked(changes | change).points_with(&[(&key_of(change), 0)]);
        prop_assert_eq!(forgiven, marked(changes & !change).points());
    }

    #[test]
    fn decisions_give_the_same_score_in_any_order(
        changes in 0..=ALL,
        order in Just(CHANGES.to_vec()).prop_shuffle(),
        costs in prop::collection::vec(0..40usize, 6),
    ) {
        let marked = marked(changes);
        let keys = CHANGES.map(key_of);
        let decision = |change: &u8| {
            let index = change.trailing_zeros() as usize;
            (keys[index].as_str(), costs[index])
        };
        let points = marked.points_with(&Vec::from_iter(order.iter().map(decision)));
        prop_assert_eq!(points, marked.points_with(&Vec::from_iter(CHANGES.iter().map(decision))));
        // With every price decided, the score is what those prices leave.
        let decided: usize = CHANGES.iter().filter(|change| changes & **change != 0).map(|change| decision(change).1).sum();
        prop_assert_eq!(points, 100usize.saturating_sub(decided) as f64);
    }

    #[test]
    fn the_order_of_the_cases_moves_no_score(changes in 0..=ALL, cases in Just(CASES.to_vec()).prop_shuffle(), is_share: bool) {
        let points = |cases: &[&str]| {
            let mut plan = assignment(&bank(0), cases, 1);
            plan.groups[0].scoring = if is_share { Scoring::Share } else { Scoring::Rules };
            grade(&plan, &bank(changes)).points()
        };
        prop_assert_eq!(points(&cases), points(&CASES));
    }
}
