//! What `generate` types, which endings it reaches, and the evidence for its suites.

use std::collections::BTreeSet;

use crate::support::*;

/// An assignment `a` whose reference is the file `name`.
fn with_reference(name: &str, source: &str, manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write(&format!("a/{name}"), source);
    desk.write("a/assignment.toml", format!("reference = '{name}'\n{manifest}"));
    desk
}

/// An assignment `a` whose Python reference is only a command, so nothing is measured.
fn with_command(reference: &str, manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a/r.py", reference);
    desk.write("a/assignment.toml", format!("reference = ['python3', 'r.py', '--']\n{manifest}"));
    desk
}

/// Generates the suite of [`with_command`].
fn explored(reference: &str, manifest: &str) -> Desk {
    let desk = with_command(reference, manifest);
    desk.run("generate a").exits(0);
    desk
}

fn prompt(keys: &str) -> String {
    format!("[[generate.prompts]]\ngroup = 'g'\n{keys}\n")
}

fn transcripts(desk: &Desk) -> Vec<String> {
    let paths = desk.path("a/g").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().unwrap() == "transcript");
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// The lines that each case types.
fn inputs(desk: &Desk) -> Vec<Vec<String>> {
    let input = |line: &str| Some(line.split_once("<<")?.1.strip_suffix(">>")?.to_owned());
    transcripts(desk).iter().map(|case| case.lines().filter_map(input).collect()).collect()
}

fn is_caught(desk: &Desk, program: &str) -> bool {
    desk.check_python("a", program)["pass_mark_reached"] == false
}

#[test]
fn fields_come_in_every_order_with_every_tie_and_stay_in_their_ranges() {
    let desk = explored(
        "print(input())",
        &prompt("fields = ['-9..9', '-9..9', '-9..9']\nseparator = ','"),
    );
    let rows: Vec<Vec<i32>> = inputs(&desk)
        .iter()
        .map(|case| case[0].split(',').map(|value| value.parse().unwrap()).collect())
        .collect();
    let orders: BTreeSet<_> =
        rows.iter().map(|row| [(0, 1), (0, 2), (1, 2)].map(|(a, b)| row[a].cmp(&row[b]))).collect();
    assert_eq!(orders.len(), 13);
    for place in 0..3 {
        assert!([-9, 0, 9].iter().all(|edge| rows.iter().any(|row| row[place] == *edge)));
    }
    assert!(rows.iter().flatten().all(|value| value.abs() <= 9));
    assert!(rows.iter().any(|row| row.iter().all(|&value| value < 0)));
}

#[test]
fn decimals_are_tried_on_both_sides_of_a_threshold() {
    let desk = explored(
        "print('fever' if float(input()) > 37.46 else 'well')",
        &prompt("fields = ['30.00..45.00']"),
    );
    let typed = inputs(&desk).concat();
    assert!(
        ["30.00", "37.46", "37.47", "45.00"]
            .iter()
            .all(|value| typed.contains(&(*value).to_owned()))
    );
    assert!(typed.iter().any(|value| !value.contains('.')), "{typed:?}");
}

#[test]
fn a_threshold_of_two_inputs_is_met_exactly_and_a_small_exercise_gets_few_cases() {
    let reference = "w = float(input('W'))\nh = float(input('H')) / 100\nprint('low' if w / h ** 2 < 18.5 else 'high')";
    let tables = prompt("text = 'W'\nanswers = ['30.0..200.0']")
        + &prompt("text = 'H'\nanswers = ['120.0..220.0']\nskip = ['zero']");
    let desk = explored(reference, &tables);
    assert!(is_caught(&desk, &reference.replace('<', "<=")));
    assert!(transcripts(&desk).len() < 100);
}

#[test]
fn a_win_on_the_last_try_is_a_case() {
    let reference = "for _ in range(4):\n    if input('?') == '7':\n        print('Won')\n        break\nelse:\n    print('Lost')";
    let desk =
        explored(reference, &format!("generate.max_cases = 12\n{}", prompt("answers = ['1..9']")));
    assert!(inputs(&desk).iter().any(|case| case.len() == 4 && case[3] == "7"));
}

#[test]
fn a_group_is_optional_and_only_what_is_refused_is_among_the_traps() {
    let reference = "n = int(input('?'))\nprint('Too small' if n < 2 else n * n)";
    let table = "[[generate.prompts]]\nanswers = ['2..9']\ntrap_group = 'g'";
    let desk = explored(reference, table);
    assert!(transcripts(&desk).iter().all(|case| case.ends_with("Too small\n")));
    assert!(desk.path("a/cases/2.transcript").exists() && !is_caught(&desk, reference));
    // Nothing is refused here, so the group has the traps and no legal answer.
    let desk = explored("print(int(input('?')) ** 2)", table);
    assert!(inputs(&desk).iter().all(|case| !(2..=9).contains(&case[0].parse().unwrap())));
}

#[test]
fn free_text_is_empty_long_and_beyond_ascii_unless_that_is_skipped() {
    let typed = |skip: &str| {
        inputs(&explored(
            "print(len(input()))",
            &prompt(&format!("answers = ['<text>']\nskip = [{skip}]")),
        ))
        .concat()
    };
    let all = typed("");
    assert!(all.iter().any(String::is_empty) && !all.concat().is_ascii());
    assert!(all.iter().any(|text| text.contains("o  s")));
    let plain = typed("'empty', 'non-ascii', 'spaces'");
    assert!(!plain.iter().any(|text| text.contains("  ")));
    assert!(!plain.iter().any(String::is_empty) && plain.concat().is_ascii());
    assert!(plain.iter().any(|text| text.split(' ').count() > 3));
}

#[test]
fn a_list_has_any_length_and_its_sentinel_only_at_the_end() {
    let desk = explored(
        "print(*iter(lambda: input('n? '), '0'))",
        &prompt("text = 'n?'\nanswers = ['-3..3']\nuntil = 0"),
    );
    let lists = inputs(&desk);
    assert!(
        lists.iter().all(|list| list.iter().position(|item| item == "0") == Some(list.len() - 1))
    );
    assert!([1, 2, 3, 4, 13].iter().all(|&length| lists.iter().any(|list| list.len() == length)));
}

#[test]
fn arguments_are_generated_and_stay_with_a_case_that_is_taken_over() {
    let reference = "import sys\nprint(sys.argv[-2] * int(sys.argv[-1]))";
    let manifest =
        "[generate]\nmax_cases = 20\narguments = { fields = [['a b', 'c'], '0..3'], group = 'g' }";
    let desk = explored(reference, manifest);
    assert!(
        !is_caught(&desk, reference) && is_caught(&desk, &reference.replace("[-2]", "[-2][0]"))
    );
    let path = desk
        .path("a/g")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .with_extension("transcript");
    let case = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, format!("[[# Mine. ]]\n{}", case.split_once('\n').unwrap().1)).unwrap();
    desk.write("a/assignment.toml", desk.read("a/assignment.toml").replace("0..3", "4..5"));
    desk.run("generate a").exits(0);
    assert!(path.with_extension("toml").exists() && !is_caught(&desk, reference));
}

#[test]
fn a_seed_is_a_case_and_the_search_goes_on_from_it() {
    let reference =
        "if input('?') == 'sesame':\n    print(['', 'gold', 'dust'][int(input('Chest:'))])";
    let chest =
        prompt("text = 'Chest'\nanswers = [1, 2]\nskip = ['below', 'above', 'negative', 'digits']");
    let desk = explored(
        reference,
        &format!(
            "generate.seeds = [['sesame', 1]]\n{}{chest}",
            prompt("text = '?'\nanswers = ['no']")
        ),
    );
    assert!(desk.read("a/g/sesame-1.transcript").ends_with("gold\n"));
    assert!(desk.read("a/g/sesame-2.transcript").ends_with("dust\n"));
    desk.write("a/assignment.toml", desk.read("a/assignment.toml").replace("1]]", "1, 1]]"));
    desk.run("generate a").exits(2).says("seed 1 is too long");
}

#[test]
fn mistakes_in_the_answers_are_named() {
    for (keys, message) in [
        ("fields = ['9..1']", "smaller end first"),
        ("fields = [[]]", "no values"),
        ("fields = ['1..2']\nanswers = [1]", "not both"),
        ("answers = ['1..5000']", "put it in `fields`"),
        ("answers = ['0.0000001..1.0']", "too wide"),
        ("answers = [1]\nskip = ['shwon']", "Did you mean `shown`?"),
        ("", "`answers` or `fields`"),
    ] {
        with_reference("r.py", "input()", &prompt(keys)).run("generate a").exits(2).says(message);
    }
}

#[test]
fn a_small_budget_holds_every_ending_of_a_board_game_by_several_roads() {
    let reference =
        std::fs::read_to_string(format!("{ROOT}/benches/generate/board/reference.py")).unwrap();
    let budget = "generate.max_situations = 3\ngenerate.max_cases = 12\n";
    let cases =
        transcripts(&explored(&reference, &format!("{budget}{}", prompt("answers = ['1..9']"))));
    assert!(cases.len() <= 12);
    for ending in ["X wins.\n", "O wins.\n", "A draw.\n"] {
        assert!(cases.iter().filter(|case| case.ends_with(ending)).count() >= 3, "{ending}");
    }
    let is_full = |case: &str| (1..=9).all(|square| case.contains(&format!("<<{square}>>")));
    assert!(cases.iter().any(|case| case.ends_with("X wins.\n") && is_full(case)));
}

#[test]
fn a_trap_is_tried_where_it_is_all_that_is_left() {
    let reference = "n = 19\nwhile n:\n    print('Left', n)\n    k = int(input('?'))\n    if not 0 < k <= min(n, 2): break\n    n -= k\nprint('Bye')";
    let desk = explored(reference, &prompt("text = '?'\nanswers = ['1..2']"));
    assert!(is_caught(
        &desk,
        &reference.replace(": break", " and k != n: break\n    if k > 2: print('Oops')")
    ));
    assert!(desk.path("a/g/19.transcript").exists() && desk.path("a/g/20.transcript").exists());
}

#[test]
fn a_log_hears_of_a_slow_reference_within_one_piece_of_work() {
    let reference = "import time\nn = int(input('?'))\nend = time.time() + 0.25\nwhile time.time() < end: pass\nprint(n % 2)";
    let desk = with_command(reference, &prompt("answers = ['1..14']"));
    desk.run("generate a").exits(0).says("situations: 0 of at most 100 (run ");
}

/// Two lines print alike, so only measuring shows that 77 is treated apart.
const LUCKY: &str = "n = int(input('?'))\nif n == 77:\n    n = 700\nprint(n * 2)\n";

#[test]
fn verify_names_what_is_never_run_and_generate_finds_it() {
    let lucky_c = "#include <stdio.h>\nint main(void) { int n, m; printf(\"?\"); scanf(\"%d\", &n); if (n == 77)\n    n = 700;\nprintf(\"%d\\n\", n * 2); scanf(\"%d\", &m); /* no cover */\n}\n";
    for (name, source, end) in [("r.py", LUCKY, ""), ("r.c", lucky_c, "[[stop]]\n")] {
        if name == "r.c" && !has("gcov") {
            continue;
        }
        let desk = with_reference(name, source, "");
        desk.write("a/g/one.transcript", format!("?<<1>>\n2\n{end}"));
        let ran =
            desk.run("verify a").exits(0).says(&format!("{name}, line 3 is never run: n = 700"));
        assert!(!ran.out.contains("sound") && !ran.out.contains("line 1 "), "{}", ran.out);
        let table = format!(
            "reference = '{name}'\ngenerate.max_cases = 30\n{}",
            prompt("fields = ['1..1000']")
        );
        desk.write("a/assignment.toml", table).run("generate a").exits(0);
        assert!(desk.read("a/g/77.transcript").contains("Added to run more"), "{name}");
        desk.run("verify a").exits(0).says("The assignment is sound.");
    }
}

#[test]
fn a_line_that_is_marked_is_not_asked_for() {
    let desk = with_reference("r.py", &LUCKY.replace("700", "700  # no cover"), "");
    desk.write("a/one.transcript", "?<<1>>\n2\n").run("verify a").exits(0).says("is sound");
}

#[test]
fn verify_lists_the_mutants_that_get_through_and_generate_catches_them() {
    let reference = "n = int(input('?'))\nprint(n * (2 if n < 613 else 3))\n";
    let desk = with_reference("r.py", reference, "");
    desk.write("a/g/low.transcript", "?<<1>>\n2\n")
        .write("a/g/high.transcript", "?<<900>>\n2700\n");
    desk.run("verify a").exits(0).says("is sound");
    desk.run("verify a --mutants").exits(0).says("line 2 as: print(n * (2 if n <= 613 else 3))");
    desk.write(
        "a/assignment.toml",
        format!("reference = 'r.py'\n{}", prompt("fields = ['1..1000']")),
    );
    desk.run("generate a").exits(0);
    assert!(desk.read("a/g/613.transcript").contains("Added to catch"));
    desk.run("verify a --mutants").exits(0).says("is sound");
}

#[test]
#[ignore = "slow"]
fn a_fault_in_one_program_of_thirty_is_found_shrunk_and_taken() {
    if sandboxes().is_empty() {
        return;
    }
    let right = "print(sum(map(int, iter(lambda: input('?'), '0'))))";
    let desk = explored(
        right,
        &format!(
            "generate.max_cases = 5\n{}",
            prompt("text = '?'\nanswers = ['1..500']\nuntil = 0")
        ),
    );
    let planted = right.replace("map(int,", "map(lambda n: int(n) * (int(n) != 437),");
    assert!(!is_caught(&desk, &planted));
    for number in 0..28 {
        // Only the programs that pass the suite are searched, and few do, to keep the test quick.
        desk.write(&format!("class/s{number}.py"), if number < 2 { right } else { "print(0)" });
    }
    desk.write("class/planted.py", &planted).write("class/broken.py", "print(");
    desk.run("generate a --against class --take g/437-0")
        .exits(0)
        .says("pass the suite: 3 of 30")
        .says("g/437-0: 1 student (\"planted\")\n    ?<<437>>\n    ?<<0>>\n    437\n")
        .says("Added 1 case");
    desk.run("generate a").exits(0).says("0 removed");
    assert!(is_caught(&desk, &planted) && !is_caught(&desk, right));
}

#[test]
fn exit_codes_are_demanded_only_if_the_author_asks() {
    let reference = "if int(input('Number: ')) < 1:\n    print('Too small.')\n    exit(3)";
    let ends_well = reference.replace("exit(3)", "exit(0)");
    let table = prompt("answers = [0, 1]\nskip = ['empty']");
    let desk = explored(reference, &table);
    desk.run("generate a").says("generate.exit_codes = true");
    assert!(!is_caught(&desk, &ends_well));
    let desk = explored(reference, &format!("generate.exit_codes = true\n{table}"));
    assert!(is_caught(&desk, &ends_well) && !is_caught(&desk, reference));
    desk.run("verify a").exits(0);
}

#[test]
fn calls_are_tried_at_the_numbers_of_the_reference() {
    let reference = "def is_time(hour, minute):\n    return 0 <= hour <= 23 and 0 <= minute < 60";
    let table =
        "[[generate.calls]]\ncall = 'is_time({}, {})'\nfields = ['-9..40', '-9..99']\ngroup = 'g'";
    let desk = with_reference("r.py", reference, table);
    desk.run("generate a").exits(0);
    for (right, wrong) in [("<= 23", "< 23"), ("<= 23", "<= 24"), ("< 60", "<= 60")] {
        assert!(is_caught(&desk, &reference.replace(right, wrong)), "{wrong}");
    }
    desk.write("class/one.py", reference);
    desk.run("generate a --against class").exits(2).says("describes only calls");
}

#[test]
fn a_relation_among_small_numbers_is_found() {
    let reference = "a, b, c = sorted(map(int, input().split()))\nif a * a + b * b == c * c:\n    print('right-angled')\nelse:\n    print('other')";
    let desk =
        with_reference("r.py", reference, &prompt("fields = ['1..100', '1..100', '1..100']"));
    desk.run("generate a").exits(0);
    assert!(transcripts(&desk).concat().contains("right-angled"));
}
