//! `new`, `generate`, `record`, `import`, `verify` and the students' copy.

mod generate;

use std::fs::File;

use crate::support::*;

fn explorable(reference: &str, prompts: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/reference.py", reference).write(
        "a/assignment.toml",
        format!("reference = 'reference.py'\nlimits = {{ cpu = 1, wall = 1 }}\n{prompts}"),
    );
    desk
}

const ASK: &str = "[[generate.prompts]]\ntext = '?'\nanswers = ['1..2']\ngroup = 'g'\n";

fn tikkupeli_without_cases() -> Desk {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "reference = ['{grader}', 'play', 'tikkupeli']");
    desk
}

#[test]
#[ignore = "slow"]
fn every_bundled_assignment_is_sound() {
    let all_languages = ["gcc", "g++", "javac", "node"].map(has).iter().all(|&present| present);
    for name in ["tikkupeli", "minesweeper", "bidding"] {
        let ran = Desk::new().run(&format!("verify {ROOT}/fixtures/{name}"));
        assert!(!ran.out.contains('✗') && ran.out.contains("✓ accepted/"), "{}", ran.out);
        assert!(ran.code == 0 || !all_languages && ran.code == 3, "{}", ran.out);
    }
}

#[test]
fn the_binary_holds_no_sample_solution() {
    let binary = std::fs::read(GRADER).unwrap();
    let holds = |text: &str| binary.windows(text.len()).any(|window| window == text.as_bytes());
    assert!(holds("[groups.strategy]") && !holds("kayttajan_vuoro"));
}

#[test]
fn a_new_assignment_is_sound_and_verify_notices_what_spoils_it() {
    let desk = Desk::new();
    desk.run("new a").exits(0);
    desk.run("verify a").exits(0);
    desk.run("new a").exits(2).says("not empty");
    desk.run("generate a").exits(0).says("0 written, 0 removed");
    desk.write("a/submissions/accepted/x.py", "").run("verify a").exits(1).says("✗ accepted/x.py");
    desk.write("a/submissions/acepted/x.py", "")
        .run("verify a")
        .exits(1)
        .says("Did you mean `accepted`?");
    desk.write("a/reference.py", desk.read("a/reference.py").replace("<= 10", "<= 9"))
        .run("verify a")
        .exits(1)
        .says("✗ the reference")
        .says("Run `grader generate`");
    desk.pair("b/1", "", "").run("verify b").exits(1).says("✗ an empty program");
}

#[test]
fn generate_finds_a_situation_that_only_later_inputs_reveal() {
    // The prompt never changes, and the third 2 in a row ends the program.
    let reference = "n = 0\nwhile n < 3:\n    n = n + 1 if input('?') == '2' else 0\nprint('open')";
    let desk = explorable(reference, ASK);
    desk.run("generate a").exits(0).says("Found 3 situations");
    assert!(desk.read("a/g/2-2-2.transcript").ends_with("?<<2>>\n?<<2>>\n?<<2>>\nopen\n"));
    assert!(
        desk.check_python("a", &reference.replace("else 0", "else n"))["pass_mark_reached"]
            == false
    );
}

#[test]
fn traps_are_added_and_can_be_ruled_out_and_edited_cases_are_kept() {
    let desk = explorable(
        "print(input('?'))",
        "[[generate.prompts]]\ntext = '?'\nanswers = ['20..21', 'yes']\ngroup = 'g'\nskip = ['negative', 22]",
    );
    desk.write("a/g/20.transcript", "?<<20>>\n[..]\n").run("generate a").exits(0);
    for (case, exists) in [
        ("19", true),
        ("0", true),
        ("200", true),
        ("ye", true),
        ("yesx", true),
        ("empty", true),
        ("22", false),
        ("minus1", false),
    ] {
        assert_eq!(desk.path(&format!("a/g/{case}.transcript")).exists(), exists, "{case}");
    }
    assert_eq!(desk.read("a/g/20.transcript"), "?<<20>>\n[..]\n");
}

#[test]
fn skipping_the_lookalikes_keeps_an_edge_that_is_one_of_them() {
    let desk = explorable("print(input('?'))", &format!("{ASK}skip = ['digits']"));
    desk.run("generate a").exits(0);
    assert!(desk.path("a/g/0.transcript").exists() && !desk.path("a/g/10.transcript").exists());
}

#[test]
fn a_reference_that_cannot_be_explored_gets_a_clear_message_or_a_budget() {
    for (reference, message) in [
        ("import random\ninput(f'{random.random()}?')\ninput('?')", "random reference"),
        ("input('?')\nwhile True: pass", "hung"),
        ("print(1 / int(input('?')))", "`skip`"),
        ("input('?')\ninput('Name:')", "\"Name:\", which no prompt describes"),
    ] {
        explorable(reference, ASK).run("generate a").exits(2).says(message);
    }
    let endless = explorable(
        "n = 0\nwhile True: n += int(input(f'{n}?'))",
        &format!("[generate]\nmax_situations = 5\nmax_cases = 20\n{ASK}"),
    );
    endless
        .run("generate a")
        .exits(0)
        .says("Not covered: the reference has more situations than the 5");
    assert!((10..=20).contains(&endless.path("a/g").read_dir().unwrap().count()));
}

#[test]
fn record_saves_a_game_and_stops_where_the_input_ends() {
    let desk = tikkupeli_without_cases();
    let typed = || File::open(desk.write("typed", "41\n40\n").path("typed")).unwrap();
    Ran::of(desk.command("record a pile/edge").stdin(typed())).exits(0).says("Valitse aloittaja");
    assert!(
        desk.read("a/pile/edge.transcript")
            .ends_with("<<40>>\nValitse aloittaja (tietokone/kayttaja).\n[[stop]]\n")
    );
    Ran::of(desk.command("record a pile/edge").stdin(typed())).exits(2).says("exists");
}

#[test]
fn import_recovers_the_inputs_of_pasted_runs_with_or_without_markers() {
    let example = |number: usize, extension| {
        std::fs::read_to_string(format!("{ROOT}/fixtures/tikkupeli/examples/{number}.{extension}"))
            .unwrap()
    };
    let pasted = |number| {
        let (inputs, output) = (example(number, "in"), example(number, "out"));
        let mut inputs = inputs.lines();
        let lines = output.lines().map(|line| {
            if line.ends_with('?') || line.starts_with("Valitse") {
                format!("{line} {}", inputs.next().unwrap())
            } else {
                line.to_owned()
            }
        });
        format!("[starts] {} [ends]\n", lines.collect::<Vec<_>>().join(" "))
    };
    for markers in ["", "--start [starts] --end [ends]"] {
        let desk = tikkupeli_without_cases();
        let text: String = (1..=3).map(pasted).collect();
        desk.write("runs.txt", text.replace("Otin 3", "Otin 2"))
            .run(&format!("import a runs.txt {markers}"))
            .exits(2)
            .says("run 1 does not match");
        assert!(!desk.path("a/examples").exists());
        let ran =
            desk.write("runs.txt", text).run(&format!("import a runs.txt {markers}")).exits(0);
        (1..=3).fold(ran, |ran, number| {
            ran.says(&format!("{:?}", example(number, "in").lines().collect::<Vec<_>>()))
        });
        desk.run("verify a").exits(0);
    }
}

#[test]
fn the_students_copy_works_and_has_no_secrets() {
    let desk = Desk::with_double();
    desk.write(
        "double/assignment.toml",
        "reference = 'model.py'\npass_mark = 3\n[groups.private]\nhidden = true",
    )
    .write("double/handout.md", "Double it.");
    desk.pair("double/private/1", "5", "10")
        .write("double/model.py", RIGHT)
        .write("double/old_solution.py", RIGHT)
        .write("double/submissions/accepted/a.py", RIGHT);
    desk.run("export student double --out public").exits(0);
    let mut names: Vec<_> =
        desk.path("public").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["1.in", "1.out", "2.in", "2.out", "assignment.toml", "handout.md"]);
    assert_verdicts(&desk.check_python("public", RIGHT), &["passed"; 2]);
}

#[test]
fn record_keeps_arguments_and_the_files_that_were_written() {
    let reference = "import sys\nword = input('Word: ')\nprint(*sys.argv[1:])\nopen('note.txt', 'w').write(word)";
    let desk = explorable(reference, "");
    desk.write("a/files/given.txt", "untouched");
    let typed = File::open(desk.write("typed", "cat\n").path("typed")).unwrap();
    Ran::of(desk.command("record a g/v1.2 -- --loud x").stdin(typed)).exits(0);
    assert_eq!(desk.read("a/g/v1.2.written/note.txt"), "cat");
    assert!(!desk.path("a/g/v1.2.written/given.txt").exists());
    assert_full_marks(&desk.check_python("a", reference));
    for (right, wrong) in [("[1:]", "[2:]"), ("write(word)", "write('dog')")] {
        assert_verdicts(
            &desk.check_python("a", &reference.replace(right, wrong)),
            &["wrong-output"],
        );
    }
}

#[test]
fn generate_answers_the_inputs_and_says_which_answers_changed() {
    let desk = explorable("print(24 // int(input()))", "");
    desk.pair("a/1", "4", "7").write("a/2.in", "3").pair("a/3", "2", "12\r\n");
    desk.write("a/4.in", "0").run("generate a").exits(2).says("on 4, the reference");
    assert!(!desk.path("a/2.out").exists());
    desk.write("a/4.in", "1")
        .run("generate a")
        .exits(0)
        .says("Changed 1.out\nWrote 2.out\nWrote 4.out");
    assert_eq!(
        ["a/1.out", "a/2.out", "a/3.out"].map(|name| desk.read(name)),
        ["6\n", "8\n", "12\r\n"]
    );
    desk.run("generate a").exits(0).says("0 files written");
}

#[test]
fn a_problem_packages_unknown_folder_of_samples_is_passed_over_by_name() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: Double").write("p/data/secret/1.in", "4\n");
    desk.write("p/data/secret/1.ans", "8\n").write("p/submissions/accepted/a.py", RIGHT);
    desk.write("p/submissions/slow_accepted/b.py", "")
        .run("verify p")
        .exits(0)
        .says("- slow_accepted/: skipped");
}

#[test]
fn a_label_for_a_band_holds_the_score_to_it() {
    let desk = Desk::new();
    for number in 0..40 {
        desk.pair(&format!("a/{number}"), &number.to_string(), &number.to_string());
    }
    let wrong_below = |limit: usize| format!("print(max({limit}, int(input())))");
    desk.write("a/submissions/accepted/a.py", wrong_below(0));
    desk.write("a/submissions/one-fault/fits.py", wrong_below(5));
    desk.write("a/submissions/one-fault/cheap.py", wrong_below(1));
    desk.write("a/submissions/one-fault/dear.py", wrong_below(17));
    desk.write("a/submissions/breaks-a-rule/dear.py", wrong_below(17));
    desk.write("a/submissions/presentation/wrong.py", wrong_below(1));
    desk.run("verify a")
        .exits(1)
        .says("✓ one-fault/fits.py")
        .says("✗ one-fault/cheap.py: it should score from 24 to 38.6")
        .says("✗ one-fault/dear.py")
        .says("✓ breaks-a-rule/dear.py")
        .says("✗ presentation/wrong.py");
}

#[test]
fn stale_cases_fail_unless_another_version_wrote_them() {
    let desk = explorable("print(input('?'))", ASK);
    desk.run("generate a").exits(0);
    desk.write("a/assignment.toml", desk.read("a/assignment.toml").replace("1..2", "1..5"));
    desk.run("verify a").exits(1).says("✗ the generated cases are up to date");
    for entry in desk.path("a/g").read_dir().unwrap() {
        let path = entry.unwrap().path();
        std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(" Method 3.", ""))
            .unwrap();
    }
    desk.run("verify a")
        .exits(0)
        .says("! the generated cases are up to date")
        .says("see the 1 warning");
}
