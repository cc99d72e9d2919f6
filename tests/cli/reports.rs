//! What a report must hold for a fault to be repeated, and the commands around it.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

const TRIPLES: &str = "print('Twice that is %d.' % (int(input('Number: ')) * 3))";

/// The assignment `a`, of one transcript, and a `main.py` that gets it wrong.
fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("a/sums/four.transcript", "Number: <<4>>\nTwice that is 8.\n")
        .write("main.py", TRIPLES);
    desk
}

fn typing(desk: &Desk, line: &str, keys: &str) -> Ran {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(keys.as_bytes()).unwrap();
    drop(writer);
    Ran::of(desk.command(line).stdin(reader))
}

#[test]
fn every_kind_of_report_says_what_a_finding_costs() {
    let desk = doubling();
    desk.write("a/assignment.toml", "groups.sums.points = 1");
    for kind in ["text", "junit", "markdown", "github", "gradescope", "aplus", "vpl"] {
        desk.run(&format!("check a main.py --format {kind}")).exits(1).says("It costs 1 point.");
    }
    desk.write("a/assignment.toml", "groups.sums.points = 2.5");
    assert_eq!(desk.check("a main.py")["findings"][0]["cost"], json!(2.5));
    desk.run("check a main.py --lang fi").says("Vähennys on 2,5 pistettä.");
}

#[test]
fn a_pair_and_a_batch_show_their_input() {
    let desk = Desk::new();
    desk.pair("pair/1", "4242\n", "Number: Twice that is 8484.\n").write("main.py", TRIPLES);
    desk.run("check pair main.py").says("After 4242, ").says("input > 4242");
    desk.pair("batch/1", &format!("4242\n{}", "0\n".repeat(99)), "8484\n")
        .write("batch/assignment.toml", "batch = true");
    let report = desk.run("check batch main.py").says("all input > 4242").out;
    let shown = report.lines().filter(|line| line.trim() == "> 0").count();
    assert!(report.contains(&format!("{} lines are left out.", 99 - shown)), "{report}");
}

#[test]
fn a_difference_is_placed_by_line_and_column_and_a_cut_is_stated() {
    let desk = Desk::new();
    desk.pair("a/1", "", &"####\n".repeat(300))
        .write("a/assignment.toml", "compare = 'exact'")
        .write("main.py", "for row in range(1, 301): print('####' + ' ' * (row == 217))");
    let report = desk.run("check a main.py").says("line 217 of the output, in column 5");
    let report = report.says("####·").says("83 more lines").says("lines are left out").out;
    assert!(report.lines().count() <= 40, "{report}");
}

#[test]
fn a_quote_holds_only_the_text_itself() {
    let desk = Desk::new();
    let line = "Level one ".repeat(49) + "Level last";
    let result = desk.pair("a/1", "", &line).check_python("a", "print('Something else')");
    let message = result["findings"][0]["message"].as_str().unwrap();
    let [_, _, _, quoted, after] = message.split('"').collect::<Vec<_>>()[..] else {
        panic!("{message}")
    };
    assert!(line.starts_with(quoted), "{message}");
    assert_eq!(after, format!(" (and {} more characters).", line.len() - quoted.len()));
}

#[test]
fn a_long_game_is_cut_to_a_screen_and_keeps_all_its_inputs() {
    let desk = Desk::new();
    let turns: String = (101..=130).map(|n| format!("Number?\n<<{n}>>\nYou said {n}.\n")).collect();
    desk.write("a/1.transcript", turns + "Done.\n")
        .write("main.py", "for _ in range(30): print('You said', input('Number?\\n') + '.')");
    let report = Ran::of(desk.command("check a main.py").env("COLUMNS", "80")).exits(1).out;
    assert!(report.lines().count() <= 40, "{report}");
    assert!((101..=130).all(|input| report.contains(&input.to_string())), "{report}");
    let whole = desk.run("check a main.py --verbose").says("You said 101.").out;
    assert!(!whole.contains("left out"), "{whole}");
}

#[test]
fn the_report_fits_the_width_that_is_asked_for() {
    let desk = doubling();
    let hint = "Read the number first, then multiply it by two, and print it in a whole sentence.";
    desk.write("a/assignment.toml", format!("groups.sums.hint = '{hint}'"));
    let report = Ran::of(desk.command("check a main.py").env("COLUMNS", "50")).out;
    assert!(report.lines().all(|line| line.chars().count() <= 50), "{report}");
    assert!(report.split_whitespace().collect::<Vec<_>>().join(" ").contains(hint), "{report}");
}

#[test]
fn the_replay_command_keeps_the_options_that_matter_and_works() {
    let desk = doubling();
    let report = desk.run("check a main.py --lang fi --cold --jobs 1 --fail-under 1").out;
    let replay = report.lines().find_map(|line| line.split_once("Toista: grader ")).unwrap().1;
    assert_eq!(replay, "check a main.py --lang fi --cold --case sums/four");
    desk.run(replay).exits(1).says("Twice that is 12.");
}

#[test]
fn an_annotation_names_the_file_from_the_root_of_the_repository() {
    let desk = Desk::with_double();
    desk.write(".git/HEAD", "")
        .write("week1/src/main.py", "import helper\nhelper.run()")
        .write("week1/src/helper.py", "def run():\n    1 // 0");
    for (folder, arguments) in [("", "double week1/src"), ("week1", "../double src/main.py")] {
        let mut command = desk.command(&format!("check {arguments} --format github"));
        Ran::of(command.current_dir(desk.path(folder)))
            .says("::error file=week1/src/helper.py,line=2,");
    }
}

#[test]
fn a_beginners_mistakes_get_the_command_that_was_meant() {
    let desk = Desk::new();
    desk.write("tikkupeli.py", "");
    for line in ["tikkupeli.py", "check tikkupeli.py", "check tikkupeli.py tikkupeli"] {
        desk.run(line).exits(2).says("Did you mean: grader check tikkupeli tikkupeli.py");
    }
    desk.run("tikkupeli").exits(2).says("Did you mean: grader check tikkupeli\n");
    desk.run("check tikkupeli tikupeli.py").exits(2).says("grader check tikkupeli tikkupeli.py");
    desk.run("chek").exits(2).says("'check'");
    let desk = Desk::new();
    desk.write("my game.py", "").run("check tikkupeli").exits(2).says("tikkupeli 'my game.py'");
    let desk = Desk::new();
    desk.write("tikkupeli.ipynb", "{}");
    for line in ["check tikkupeli", "check tikkupeli tikkupeli.ipynb"] {
        desk.run(line).says("jupyter nbconvert --to script tikkupeli.ipynb");
    }
}

#[test]
fn the_handout_is_shown_in_the_language_asked_for() {
    let desk = doubling();
    for lang in ["en", "fi"] {
        let path = format!("{ROOT}/fixtures/tikkupeli/handout.{lang}.md");
        let shown = desk.run(&format!("handout tikkupeli --lang {lang}")).exits(0).out;
        assert_eq!(shown, std::fs::read_to_string(path).unwrap());
    }
    desk.run("handout bidding --lang fi").exits(0).says("there are no prompts");
    desk.run("handout a").exits(2).says("has no handout");
    desk.write("a/handout.pdf", "%PDF").run("handout a").exits(0).says("handout.pdf");
}

#[test]
fn play_runs_the_students_program_after_typing_a_findings_inputs() {
    let desk = Desk::new();
    desk.write("a/1.transcript", "First? <<2>>\nGot 2.\nSecond? <<3>>\nGot 3.\n").write(
        "main.py",
        "input('First? ')\nprint('Got it.\\x1b[2J')\nprint('Got', input('Second? '))",
    );
    for path in ["", "--portable"] {
        let play = |options| typing(&desk, &format!("play a main.py {options} {path}"), "7\n8\n");
        assert_eq!(play("").exits(0).out, "First? Got it.\nSecond? Got 8\n");
    }
    let played = typing(&desk, "play a main.py --finding 1", "7\n").exits(0);
    assert_eq!(played.out, "First? 2\nGot it.\nSecond? Got 7\n");
    desk.run("play a main.py --case 1").exits(0).says("Second? 3\nGot 3");
    desk.run("play a main.py").exits(1).says("EOFError");
    desk.run("play a main.py --finding 9").exits(2).says("there is no finding 9");
    desk.run("play a").exits(2).says("without a model solution");
    desk.run("play tikkupeli --case pile/40").says("40\nValitse aloittaja");
}

#[test]
fn play_types_nothing_of_a_hidden_case() {
    let desk = doubling();
    desk.write("a/assignment.toml", "groups.sums.hidden = true");
    for option in ["--case sums/four", "--finding 1"] {
        assert_eq!(desk.run(&format!("play a main.py {option}")).exits(2).out, "");
    }
}

/// Runs the grader on a terminal of 24 rows. At each "Ctrl-C", it saves the next of `saves` as
/// `main.py`, or ends the run. Returns all that the terminal got.
#[cfg(unix)]
fn on_a_terminal(desk: &Desk, line: &str, saves: &[&str]) -> String {
    let script = "import fcntl, json, os, pty, struct, sys, termios
saves, seen, answered = json.loads(sys.argv[1]), b'', 0
child, terminal = pty.fork()
if child == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('4H', 24, 80, 0, 0))
    os.execv(sys.argv[2], sys.argv[2:])
try:
    while chunk := os.read(terminal, 4096):
        seen += chunk
        if seen.count(b'Ctrl-C') > answered:
            answered += 1
            if saves:
                with open('main.py', 'w') as file: file.write(saves.pop(0))
            else: os.write(terminal, b'\\x03')
except OSError: pass
os.waitpid(child, 0)
sys.stdout.buffer.write(seen)";
    let mut command = desk.tool("python3");
    command.args(["-c", script, &json!(saves).to_string(), GRADER]).args(line.split(' '));
    command.env("TERM", "xterm").env("NO_COLOR", "1").env_remove("COLUMNS").stdin(Stdio::null());
    Ran::of(&mut command).exits(0).out
}

#[cfg(unix)]
#[test]
fn watch_keeps_the_first_finding_in_view_and_says_what_was_mended() {
    let desk = Desk::new();
    let story = "Once upon a time.\n".repeat(30);
    desk.write("a/1.transcript", format!("{story}<<1>>\nOne."))
        .write("a/2.transcript", format!("{story}<<2>>\nTwo."));
    let program = |one: &str| {
        format!("print(end={})\nif input() == '1': print('{one}')\nelse: 1 / 0", json!(story))
    };
    desk.write("main.py", program("Uno."));
    let seen = on_a_terminal(&desk, "check a main.py --watch", &["if", &program("One.")]);
    let [_, first, broken, mended] = seen.split("\x1b[2J").collect::<Vec<_>>()[..] else {
        panic!("{seen}")
    };
    for screen in [first, broken, mended] {
        assert!(screen.contains("Score: ") && screen.contains("\n1. "), "{screen}");
        assert!(screen.lines().count() <= 24, "{screen}");
    }
    assert!(first.contains("1 more finding is") && !broken.contains("Mended"), "{seen}");
    assert!(mended.contains("Mended: After 1, the program printed \"Uno.\""), "{mended}");
}

#[cfg(unix)]
#[test]
fn a_slow_check_shows_progress_on_a_terminal_alone() {
    let desk = Desk::with_double();
    desk.write("main.py", format!("import time\ntime.sleep(1.5)\n{RIGHT}"));
    assert!(on_a_terminal(&desk, "check double main.py", &[]).contains("Checking 0/2"));
    assert_eq!(desk.run("check double main.py").exits(0).err, "");
}
