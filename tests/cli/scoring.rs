//! Scoring by rules. `benches/bands.py` tries many more programs.

use serde_json::Value;

use crate::support::*;

fn banded(desk: &Desk, program: &str, options: &str) -> Value {
    desk.check(&format!("tikkupeli {ROOT}/benches/bands/{program} {options}"))
}

fn hundredths(points: &Value) -> i64 {
    (points.as_f64().unwrap() * 100.0).round() as i64
}

/// The score, once it is seen that the findings' costs add up to what it lacks.
#[track_caller]
fn accounted(result: &Value) -> f64 {
    let costs: i64 =
        result["findings"].as_array().unwrap().iter().map(|one| hundredths(&one["cost"])).sum();
    let lost = hundredths(&result["max_score"]) - hundredths(&result["score"]);
    assert_eq!(costs, lost, "{:#}", result["findings"]);
    result["score"].as_f64().unwrap()
}

fn spoilt_groups(result: &Value) -> Vec<&str> {
    let groups = result["groups"].as_array().unwrap().iter();
    let spoilt = groups.filter(|group| group["score"] != group["max_score"]);
    spoilt.map(|group| group["name"].as_str().unwrap()).collect()
}

#[test]
fn what_a_terminal_would_show_is_right() {
    let desk = Desk::new();
    for name in ["colours", "slow_typing", "clears_with_escape", "exit_with_message", "blank_lines"]
    {
        assert_full_marks(&banded(&desk, &format!("right/{name}.py"), ""));
    }
}

#[test]
fn presentation_is_charged_once_and_grading_goes_on_past_it() {
    let desk = Desk::new();
    for name in
        ["banner", "debug_line", "drawn_sticks", "no_greeting", "goodbye", "waits_for_enter"]
    {
        let result = banded(&desk, &format!("presentation/{name}.py"), "");
        assert_eq!(accounted(&result), 297.0, "{name}: {:#}", result["findings"]);
    }
}

#[test]
fn one_fault_is_one_finding_in_one_rule_with_or_without_a_banner() {
    let desk = Desk::new();
    for (name, rule) in [
        ("narrow-fault/refuses_40", "pile"),
        ("narrow-fault/takes_four_of_four", "illegal"),
        ("one-fault/never_lets_the_user_win", "ending"),
    ] {
        let plain = banded(&desk, &format!("{name}.py"), "");
        assert_eq!(spoilt_groups(&plain), [rule], "{name}");
        assert_eq!(plain["findings"].as_array().unwrap().len(), 1, "{name}");
        let with_banner = banded(&desk, &format!("{name}_with_banner.py"), "");
        assert_eq!(accounted(&with_banner), accounted(&plain) - 3.0, "{name}");
        assert!((250.0..=287.0).contains(&accounted(&plain)), "{name}");
    }
}

#[test]
fn leniency_hides_no_fault_of_logic() {
    let desk = Desk::new();
    for name in ["game_over_for_both", "no_prompts_and_any_pile", "move_without_its_number"] {
        let score = accounted(&banded(&desk, &format!("one-fault/{name}.py"), ""));
        assert!((180.0..=290.0).contains(&score), "{name}: {score}");
    }
    for name in ["only_prompts", "prints_every_message", "recites_the_examples", "four_faults"] {
        let score = accounted(&banded(&desk, &format!("failing/{name}.py"), ""));
        assert!(score < 250.0, "{name}: {score}");
    }
    assert_eq!(accounted(&banded(&desk, "failing/empty.py", "")), 0.0);
}

#[test]
fn a_loop_costs_no_more_than_a_crash_in_its_place() {
    let desk = Desk::new();
    let [looping, crashing] = ["loops", "crashes"].map(|how| {
        accounted(&banded(&desk, &format!("narrow-fault/{how}_on_empty_starter.py"), ""))
    });
    assert_eq!(looping, crashing);
}

const BANK: &str = r#"balance = 0
while (choice := input("deposit, withdraw or quit? ")) != "quit":
    if choice not in ("deposit", "withdraw"):
        print("Unknown choice.")
        continue
    amount = int(input("Amount: "))
    if amount <= 0:
        print("The amount must be positive.")
    elif choice == "withdraw" and amount > balance:
        print("Not enough money.")
    else:
        balance += amount if choice == "deposit" else -amount
    print(f"Balance: {balance}")
print("Goodbye!")
"#;

/// Changes to the bank, each of which breaks one behaviour or is one slip.
const CHANGES: [(&str, &str); 6] = [
    ("amount <= 0", "amount < 0"),
    ("amount > balance", "amount > balance + 1"),
    ("Unknown choice.\")\n        continue", "Unknown choice.\")\n        exit()"),
    ("balance = 0\n", "balance = 0\nprint('*** MY BANK ***')\n"),
    ("\"Amount: \"", "\"How much? \""),
    ("Not enough money", "Not enugh money"),
];

fn bank() -> Desk {
    let desk = Desk::new();
    desk.write("bank/reference.py", BANK).write(
        "bank/assignment.toml",
        "reference = 'reference.py'\ncompare = 'words'\nscoring = 'rules'
groups.menu.points = 30\ngroups.money.points = 70
generate = { max_situations = 8, max_cases = 60, prompts = [
  { text = 'or quit?', answers = ['deposit', 'withdraw', 'quit'], group = 'menu' },
  { text = 'Amount:', answers = [1, 50], group = 'money' },
] }",
    );
    desk.run("generate bank").exits(0);
    desk
}

#[test]
fn the_costs_add_up_and_mending_anything_never_lowers_a_score() {
    let desk = bank();
    let mut scores = Vec::new();
    for chosen in 0..1usize << CHANGES.len() {
        let mut program = BANK.to_owned();
        for (bit, (from, to)) in CHANGES.iter().enumerate() {
            if chosen & 1 << bit != 0 {
                program = program.replace(from, to);
            }
        }
        scores.push(accounted(&desk.check_python("bank", &program)));
        for bit in (0..CHANGES.len()).filter(|bit| chosen & 1 << bit != 0) {
            assert!(scores[chosen ^ 1 << bit] >= scores[chosen], "{chosen:b} without {bit}");
        }
    }
    assert_eq!([scores[0], scores[8], scores[16], scores[32]], [100.0, 99.0, 99.0, 99.0]);
    for fault in [1, 2, 4] {
        assert!((60.0..=90.0).contains(&scores[fault]), "{fault}: {}", scores[fault]);
    }
}

#[test]
fn no_way_of_running_changes_the_score_of_a_program_that_keeps_the_rules() {
    let desk = bank();
    for (program, score) in
        [(BANK.to_owned(), 100.0), (BANK.replace(CHANGES[3].0, CHANGES[3].1), 99.0)]
    {
        desk.write("main.py", program);
        for how in ["--jobs 1", "--jobs 5", "--portable", "--cold", "--cold --portable --jobs 3"] {
            assert_eq!(accounted(&desk.check(&format!("bank main.py {how}"))), score, "{how}");
        }
    }
}

#[test]
fn verify_shows_what_each_rule_is_made_of() {
    let ran = bank().run("verify bank").exits(0).says("the rule money: 70 points. A fault costs ");
    ran.says("\"Amount:\" answered").says("\"Not enough money.\"");
}

#[test]
fn a_student_sees_only_the_total_of_a_hidden_rule() {
    let desk = bank();
    let manifest = desk.read("bank/assignment.toml");
    desk.write("bank/assignment.toml", format!("groups.money.hidden = true\n{manifest}"));
    let result = desk.check_python("bank", &BANK.replace(CHANGES[0].0, CHANGES[0].1));
    assert_eq!(spoilt_groups(&result), ["money"]);
    assert!(!result.to_string().contains("money/"), "{result:#}");
    // An open case may pass the same fault, but its finding tells nothing of the hidden rule.
    for finding in result["findings"].as_array().unwrap() {
        assert!(finding["cost"] == 0 && finding["faults"].is_null(), "{finding:#}");
    }
}

#[test]
fn a_pause_for_enter_and_a_confirmed_move_are_presentation() {
    let desk = Desk::new();
    for name in ["pauses_at_the_start", "pauses_after_its_move", "confirms_the_move"] {
        let result = banded(&desk, &format!("presentation/{name}.py"), "");
        assert_eq!(accounted(&result), 297.0, "{name}: {:#}", result["findings"]);
    }
}
