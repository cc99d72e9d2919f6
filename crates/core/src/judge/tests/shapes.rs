//! What is a slip and what is a fault, in exercises of different shapes.

use proptest::prelude::*;

use super::console::{Console, Marked, Program, assignment, grade};
use crate::plan::{Mode, Plan, Presentation};
use crate::prelude::*;
use crate::result::outcome::Verdict;

const PAIRS: [&str; 8] = ["1|2", "7|2", "9|4", "3|8", "10|5", "5|3", "2|7", "11|6"];

#[track_caller]
fn assert_only_slips(marked: Marked) {
    let findings = &marked.result.findings;
    assert!(
        !findings.is_empty() && findings.iter().all(|one| one.kind == Verdict::Wording),
        "{:?}",
        marked.titles()
    );
    assert!((90.0..100.0).contains(&marked.points()));
}

#[track_caller]
fn assert_fault(marked: Marked, title: &str) {
    assert_eq!(marked.titles().first(), Some(&title));
    assert!(marked.points() < 90.0);
}

/// Asks for two numbers, and shows their sum and their ratio with these texts.
fn arithmetic(
    sum: &'static str,
    ratio: impl Fn(&mut Console, f64),
) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let (first, second) = (console.number("First: ")?, console.number("Second: ")?);
        console.say(sum, &[&(first + second)]);
        ratio(console, first as f64 / second as f64);
        None
    }
}

fn two_decimals(console: &mut Console, ratio: f64) {
    console.say("Ratio: {}", &[&format!("{ratio:.2}")]);
}

fn arithmetic_plan() -> Plan {
    assignment(&arithmetic("Sum: {}", two_decimals), &PAIRS, 1)
}

#[test]
fn another_label_spacing_or_number_format_is_a_slip() {
    let plan = arithmetic_plan();
    for sum in
        ["Sum : {}", "Total = {}.", "{}", "The numbers make {} together", "Sum:\n{}", "Sum: {}.0"]
    {
        assert_only_slips(grade(&plan, &arithmetic(sum, two_decimals)));
    }
    let formats: [fn(f64) -> String; 3] =
        [|n| format!("{n:.1}"), |n| format!("{n:.5}"), |n| format!("{n:.2}").replace('.', ",")];
    for format in formats {
        assert_only_slips(grade(
            &plan,
            &arithmetic("Sum: {}", |console, ratio| console.say("Ratio: {}", &[&format(ratio)])),
        ));
    }
}

#[test]
fn a_wrong_value_is_a_fault_under_any_label() {
    for label in ["Ratio: {}", "Divided they make {}"] {
        let floored = arithmetic("Sum: {}", |console, ratio| {
            console.say(label, &[&format!("{:.2}", ratio.floor())])
        });
        assert_fault(grade(&arithmetic_plan(), &floored), "\"Ratio\" has the wrong value");
    }
}

#[test]
fn questions_or_results_in_another_order_are_a_slip() {
    let reordered = |console: &mut Console| {
        let (second, first) = (console.number("Second: ")?, console.number("First: ")?);
        two_decimals(console, first as f64 / second as f64);
        console.say("Sum: {}", &[&(first + second)]);
        None
    };
    assert_only_slips(grade(&arithmetic_plan(), &reordered));
}

#[test]
fn a_prompt_that_is_printed_after_its_answer_is_one_slip_that_says_so() {
    let late = |console: &mut Console| {
        let (first, second) = (console.number("First: ")?, console.number("")?);
        console.say("Second: ", &[]);
        console.say("Sum: {}", &[&(first + second)]);
        two_decimals(console, first as f64 / second as f64);
        None
    };
    assert_eq!(
        grade(&arithmetic_plan(), &late).titles(),
        ["Reads the answer before it prints the question \"Second\""]
    );
}

#[test]
fn a_long_line_that_is_printed_in_parts_is_one_slip() {
    let greeting = |lines: &'static [&'static str]| {
        move |console: &mut Console| {
            lines.iter().for_each(|line| console.say(line, &[]));
            arithmetic("Sum: {}", two_decimals)(console)
        }
    };
    let whole = greeting(&["Welcome to the calculator. It adds two numbers. It divides them too."]);
    let parts =
        greeting(&["Welcome to the calculator!", "It adds two numbers,", "it divides them too."]);
    assert_eq!(grade(&assignment(&whole, &PAIRS, 1), &parts).titles().len(), 1);
}

#[test]
fn a_fault_that_only_decimals_bring_about_is_narrow_however_many_cases_have_them() {
    let doubling = |takes_decimals: bool, factor: f64| {
        move |console: &mut Console| {
            let answer = console.ask("Number: ").filter(|own| takes_decimals || !own.contains('.'));
            console.say("Twice that is {}", &[&(factor * answer?.parse::<f64>().ok()?)]);
            None
        }
    };
    let numbers = ["3", "7", "1.5", "2.25", "4.5", "0.5", "8.5", "9.75", "6.5", "5.5", "3.25"];
    let plan = assignment(&doubling(true, 2.0), &numbers, 1);
    let narrow = grade(&plan, &doubling(false, 2.0)).points();
    assert!((70.0..85.0).contains(&narrow), "{narrow}");
    assert!(grade(&plan, &doubling(false, 3.0)).points() < 30.0);
}

#[test]
fn a_threshold_of_a_verdict_is_not_called_a_limit_of_the_input() {
    let grading = |least: i64| {
        move |console: &mut Console| {
            let mut points = console.number("Points: ")?;
            while points < 0 {
                console.say("Try again.", &[]);
                points = console.number("Points: ")?;
            }
            match points < least {
                true => console.say("Failed.", &[]),
                false => console.say("Your grade is {}", &[&(points / 20)]),
            }
            None
        }
    };
    let cases = ["-1|70", "-5|10", "0", "20", "49", "50", "51", "65", "85", "100"];
    let plan = assignment(&grading(50), &cases, 1);
    let marked = grade(&plan, &grading(51));
    assert!(marked.titles()[0].contains("\"Failed.\""), "{:?}", marked.titles());
}

#[test]
fn a_winner_that_is_spelt_out_is_no_rewording_of_a_tie() {
    let reference = |console: &mut Console| {
        let (first, second) = (console.number("Red: ")?, console.number("Blue: ")?);
        match first == second {
            true => console.say("It is a tie.", &[]),
            false => {
                console.say("The winner is {}.", &[&if first > second { "red" } else { "blue" }])
            }
        }
        None
    };
    let without_ties = |console: &mut Console| {
        let (first, second) = (console.number("Red: ")?, console.number("Blue: ")?);
        console.say(if first > second { "The winner is red." } else { "The winner is blue." }, &[]);
        None
    };
    let cases = ["1|1", "2|2", "0|0", "5|5", "7|7", "3|1", "4|2", "9|0", "1|2", "3|8"];
    assert!(grade(&assignment(&reference, &cases, 1), &without_ties).points() < 85.0);
}

fn winner(texts: [&'static str; 2]) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let (first, second) = (console.number("First: ")?, console.number("Second: ")?);
        console.say(texts[usize::from(first < second)], &[]);
        None
    }
}

#[test]
fn swapped_verdicts_are_a_fault_and_wholly_other_words_cost_all_that_slips_can() {
    let plan =
        assignment(&winner(["The first player wins.", "The second player wins."]), &PAIRS, 1);
    assert!(
        grade(&plan, &winner(["The second player wins!", "The frist player wins!"])).points()
            < 50.0
    );
    assert!(grade(&plan, &winner(["Game over.", "Game over."])).points() < 50.0);
    let own_words = grade(&plan, &winner(["Hurrah", "Bad luck"]));
    assert_eq!(own_words.points(), 90.0);
    assert!(own_words.result.findings[0].message.contains("was taken to mean"));
}

fn day(
    literal: &'static str,
    names: [&'static str; 4],
    shift: i64,
) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let number = console.number("Number: ")?;
        names.iter().for_each(|name| console.note(name));
        console.say(literal, &[&names[((number + shift) % 4) as usize]]);
        None
    }
}

#[test]
fn a_computed_word_is_a_value_of_one_message() {
    let names = ["Monday", "Tuesday", "Wednesday", "Thursday"];
    let plan =
        assignment(&day("It is {}.", names, 0), &["0", "1", "2", "3", "4", "5", "6", "7"], 1);
    assert_eq!(
        Vec::from_iter(plan.messages.iter().map(|one| one.template.as_str())),
        ["Number:", "It is {}."]
    );
    assert_only_slips(grade(&plan, &day("Today: {}", names, 0)));
    assert_only_slips(grade(&plan, &day("It is {}.", ["Mon", "Tue", "Wed", "Thu"], 0)));
    assert_fault(grade(&plan, &day("It is {}.", names, 1)), "\"It is ….\" has the wrong value");
    assert!(grade(&plan, &day("It is {}.", ["Mon", "Tue", "Wed", "Thu"], 1)).points() < 50.0);
}

fn triangle(pen: &'static str, indent: usize) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let height = console.number("Height: ")? as usize;
        for row in 1..=height {
            console.say("{}", &[&(" ".repeat(indent * (height - row)) + &pen.repeat(row))]);
        }
        None
    }
}

#[test]
fn a_picture_may_have_another_pen_and_must_have_its_layout() {
    let plan = assignment(&triangle("*", 1), &["1", "2", "3", "5"], 1);
    assert_only_slips(grade(&plan, &triangle("#", 1)));
    assert_fault(grade(&plan, &triangle("*", 0)), "Draws the picture wrongly");
}

fn chart(
    literal: &'static str,
    pen: &'static str,
    more: i64,
) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let count = console.number("Votes: ")?;
        console.say(literal, &[&count, &pen.repeat((count + more) as usize)]);
        None
    }
}

#[test]
fn a_bar_is_a_value() {
    let plan = assignment(&chart("{}: {}", "*", 0), &["1", "2", "4", "7"], 1);
    assert_only_slips(grade(&plan, &chart("{} : {}", "#", 0)));
    assert_fault(grade(&plan, &chart("{}: {}", "*", 1)), "Prints a wrong result");
}

fn counting(separator: &'static str, first: i64) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        for number in first..=console.number("Count to: ")? {
            console.write(if number % 3 == 0 { "Fizz" } else { "{}" }, &[&number]);
            console.write(separator, &[]);
        }
        None
    }
}

#[test]
fn the_right_lines_joined_into_one_are_a_slip() {
    let plan = assignment(&counting("\n", 1), &["2", "3", "7", "10"], 1);
    assert_only_slips(grade(&plan, &counting(", ", 1)));
    assert!(grade(&plan, &counting("\n", 0)).points() < 90.0);
}

fn shouting(shout: fn(&str) -> String) -> impl Fn(&mut Console) -> Option<()> {
    move |console| {
        let text = console.ask("Text: ")?;
        console.say("Loud: {}", &[&shout(&text)]);
        None
    }
}

#[test]
fn the_letter_case_and_the_marks_of_a_computed_text_are_the_answer() {
    let cases = ["hello", "good day", "well, then", "loud text"];
    for plan in [true, false].map(|is_stored| {
        let plan = assignment(&shouting(str::to_uppercase), &cases, 1);
        Plan { messages: if is_stored { plan.messages.clone() } else { Vec::new() }, ..plan }
    }) {
        assert_fault(grade(&plan, &shouting(str::to_owned)), "\"Loud\" has the wrong value");
        assert_fault(
            grade(&plan, &shouting(|text| text.to_uppercase().replace(',', ""))),
            "\"Loud\" has the wrong value",
        );
    }
}

const PRINTED: &str = "(Sum|Ratio|First|Second|: | |\n|\n\n|3|9|0\\.50|ä|\\*\\*|-|\\.|,){0,8}";

proptest! {
    #![proptest_config(crate::seeded::seeded(400))]

    #[test]
    fn whatever_is_printed_the_actual_line_is_one_that_the_program_printed(
        outputs in prop::collection::vec(PRINTED, 1..5),
        mode in prop::sample::select(&[Mode::Exact, Mode::Lines, Mode::Words][..]),
        is_strict: bool,
    ) {
        let mut plan = arithmetic_plan();
        plan.cases.iter_mut().for_each(|case| case.compare.mode = mode);
        if is_strict {
            (plan.presentation, plan.wording) = (Presentation::Strict, None);
        }
        let program: Program = &|console| {
            for output in &outputs[1..] {
                console.ask(output)?;
            }
            console.write(&outputs[0], &[]);
            None
        };
        let marked = grade(&plan, program);
        prop_assert!(marked.points() < 50.0 && marked.result.findings.len() <= 8);
        for both in marked.result.findings.iter().filter_map(|finding| finding.difference.as_ref()) {
            let actual = both.actual.strip_suffix('\n').unwrap_or(&both.actual);
            let mut lines = marked.printed.iter().flat_map(|output| output.split('\n'));
            prop_assert!(actual.is_empty() || lines.any(|line| line == actual), "{:?}", actual);
        }
    }
}
