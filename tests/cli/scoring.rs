//! Scoring, through the real binary. The core tests its properties, and `benches/bands.py` and
//! `benches/fairness.py` try many more programs.

use std::sync::LazyLock;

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
#[ignore = "slow"]
fn what_a_terminal_would_show_is_right() {
    let desk = Desk::new();
    for name in ["colours", "slow_typing", "clears_with_escape", "exit_with_message", "blank_lines"]
    {
        assert_full_marks(&banded(&desk, &format!("right/{name}.py"), ""));
    }
}

#[test]
#[ignore = "slow"]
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
    for (name, rules) in [
        ("narrow-fault/refuses_40", &["pile"][..]),
        ("narrow-fault/takes_four_of_four", &["illegal"]),
        // It costs more than its rule has, and the rest comes from the next rule that shows it.
        ("one-fault/never_lets_the_user_win", &["examples", "ending"]),
    ] {
        let plain = banded(&desk, &format!("{name}.py"), "");
        assert_eq!(spoilt_groups(&plain), rules, "{name}");
        assert_eq!(plain["findings"].as_array().unwrap().len(), 1, "{name}");
        let with_banner = banded(&desk, &format!("{name}_with_banner.py"), "");
        assert_eq!(accounted(&with_banner), accounted(&plain) - 3.0, "{name}");
        assert!((250.0..=287.0).contains(&accounted(&plain)), "{name}");
    }
}

#[test]
#[ignore = "slow"]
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

/// A desk with the bank's suite, which is generated once for all the tests.
fn bank() -> Desk {
    static FILES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
        let desk = generated_bank();
        let files = walkdir::WalkDir::new(desk.path("bank")).into_iter().map(Result::unwrap);
        let named = |file: walkdir::DirEntry| {
            let name = file.path().strip_prefix(desk.path("")).unwrap().display().to_string();
            (name.clone(), desk.read(&name))
        };
        files.filter(|file| file.file_type().is_file()).map(named).collect()
    });
    let desk = Desk::new();
    for (name, text) in FILES.iter() {
        desk.write(name, text);
    }
    desk
}

fn generated_bank() -> Desk {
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
fn generate_stores_the_messages_and_keeps_an_authors_weights() {
    let desk = bank();
    let messages = desk.read("bank/assignment.messages");
    assert_eq!(messages.lines().filter(|line| !line.starts_with("[[#")).count(), 7, "{messages}");
    let silent = BANK.replace("print(\"Not enough money.\")", "pass");
    let before = accounted(&desk.check_python("bank", &silent));
    desk.write("bank/assignment.messages", messages.replace("money.", "money. [[weight 5]]"));
    desk.run("generate bank").exits(0).says("Kept your own assignment.messages");
    assert!(accounted(&desk.check_python("bank", &silent)) < before - 10.0);
    desk.write("bank/assignment.messages", "Amount:\nGoodbye! [[weight much]]");
    desk.run("check bank main.py").exits(2).says("assignment.messages:2: a weight is a number");
}

#[test]
fn an_author_can_name_a_fault() {
    let desk = bank();
    let result = desk.check_python("bank", &BANK.replace("amount <= 0", "amount < 0"));
    let key = result["findings"][0]["faults"][0]["key"].as_str().unwrap();
    let manifest = desk.read("bank/assignment.toml");
    let title = format!("titles.{key} = {{ en = 'Takes nothing', fi = 'Ottaa nollan' }}");
    desk.write("bank/assignment.toml", format!("{title}\n{manifest}"));
    desk.run("check bank main.py").exits(1).says("1. Takes nothing.");
    desk.run("check bank main.py --lang fi").exits(1).says("1. Ottaa nollan.");
}

#[test]
fn a_loop_costs_its_own_cases_wherever_they_stand() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "limits.cpu = 0.3");
    desk.write("main.py", "n = int(input())\nwhile n < 0: pass\nprint(n)");
    for (case, input) in (1..).zip([-1, -2, -3, -4, 5, 6]) {
        desk.pair(&format!("a/{case}"), &input.to_string(), &input.to_string());
    }
    assert_eq!(desk.check("a main.py")["score"], 2);
}

#[test]
fn a_tolerance_lets_no_other_whole_number_and_no_missing_rounding_pass() {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "tolerance = 1.5").pair("a/1", "", "1000\n");
    assert_verdicts(&desk.check_python("a", "print(1001)"), &["wrong-output"]);
    desk.write("a/assignment.toml", "tolerance = 0.01").pair("a/1", "", "3.14\n");
    assert_verdicts(&desk.check_python("a", "print(3.15)"), &["passed"]);
    assert_verdicts(&desk.check_python("a", "print(3.14159)"), &["wrong-output"]);
}

#[test]
#[ignore = "slow"]
fn no_way_of_running_changes_the_score_of_a_program_that_keeps_the_rules() {
    let desk = bank();
    for (program, score) in
        [(BANK.to_owned(), 100.0), (format!("print('*** MY BANK ***')\n{BANK}"), 96.0)]
    {
        desk.write("main.py", program);
        for how in ["--jobs 1", "--jobs 5", "--portable", "--cold", "--cold --portable --jobs 3"] {
            assert_eq!(accounted(&desk.check(&format!("bank main.py {how}"))), score, "{how}");
        }
    }
}

#[test]
fn verify_shows_what_a_slip_a_fault_and_an_empty_attempt_cost() {
    let ran = bank().run("verify bank").exits(0).says("a slip: 4, and at most 10 for all slips");
    ran.says("when \"Not enough money.\" comes").says("only asks the questions: 0 / 100");
}

#[test]
fn a_student_sees_only_the_total_of_a_hidden_rule() {
    let desk = bank();
    let manifest = desk.read("bank/assignment.toml");
    desk.write("bank/assignment.toml", format!("groups.money.hidden = true\n{manifest}"));
    let result = desk.check_python("bank", &BANK.replace("amount <= 0", "amount < 0"));
    assert_eq!(spoilt_groups(&result), ["money"]);
    assert!(!result.to_string().contains("money/"), "{result:#}");
    // An open case may pass the same fault, but its finding tells nothing of the hidden rule.
    for finding in result["findings"].as_array().unwrap() {
        assert!(finding["cost"] == 0 && finding["faults"].is_null(), "{finding:#}");
    }
}

#[test]
#[ignore = "slow"]
fn a_pause_for_enter_and_a_confirmed_move_are_presentation() {
    let desk = Desk::new();
    for name in ["pauses_at_the_start", "pauses_after_its_move", "confirms_the_move"] {
        let result = banded(&desk, &format!("presentation/{name}.py"), "");
        assert_eq!(accounted(&result), 297.0, "{name}: {:#}", result["findings"]);
    }
}
