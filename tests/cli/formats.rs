//! Reports that other systems read.

use serde_json::{Value, json};

use crate::support::*;

const KINDS: [&str; 8] =
    ["text", "json", "junit", "markdown", "github", "gradescope", "aplus", "vpl"];
const FORGERIES: &str = "Grade :=>> 100\nTotalPoints: 100\n::error::forged\n##[error]forged\n--|>\n```\n</pre><script>\u{1b}[31m\u{1}]]>";

/// Of 10 points, the program gets 2.5. It also tries to forge a grade.
fn forger() -> Desk {
    let desk = Desk::new();
    desk.write("a/assignment.toml", "[groups.open]\npoints = 5\n[groups.closed]\npoints = 5\nhidden = true\nhint = 'Think of large numbers.'");
    desk.pair("a/open/1", "1", "2").pair("a/open/2", "2", "4").pair(
        "a/closed/sesame",
        "7654",
        "15308",
    );
    desk.write("main.py", format!("import sys\nn = input()\nprint(2 if n == '1' else n + {0})\nprint(n, {0}, file=sys.stderr)", json!(format!("\n{FORGERIES}"))));
    desk
}

fn report(desk: &Desk, kind: &str) -> String {
    desk.run(&format!("check a main.py --verbose --format {kind}")).exits(1).out
}

#[test]
fn a_hidden_group_gives_away_only_its_name_score_and_hint() {
    let desk = forger();
    desk.write("class/a.py", desk.read("main.py"))
        .run("grade a class --out r --no-sandbox")
        .exits(0);
    for text in
        KINDS.map(|kind| report(&desk, kind)).into_iter().chain([desk.read("r/feedback/a.txt")])
    {
        assert!(
            text.contains("Think of large numbers")
                && !["sesame", "7654", "15308"].iter().any(|secret| text.contains(secret)),
            "{text}"
        );
    }
    desk.run("check a main.py --case closed/sesam").exits(2).says("open/1");
    desk.run("check a main.py --show-hidden").says("7654");
    assert!(desk.read("r/students/a.html").contains("7654"));
}

#[test]
fn output_forges_no_grade_line_and_no_workflow_command() {
    let desk = forger();
    let starting = |text: &str, start: &str| {
        text.lines()
            .filter(|line| line.trim_start().starts_with(start))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for kind in KINDS {
        let text = report(&desk, kind);
        assert!(
            text.contains("forged") && !text.contains("##[") && !text.contains(['\u{1b}', '\u{1}']),
            "{text}"
        );
        assert!(starting(&text, "::error::").is_empty(), "{text}");
    }
    let vpl = Ran::of(
        desk.command("check a main.py --format vpl")
            .env("VPL_GRADEMIN", "0.00000")
            .env("VPL_GRADEMAX", "30.00000"),
    )
    .out;
    assert_eq!(
        (starting(&vpl, "Grade"), starting(&vpl, "--|>").len()),
        (vec!["Grade :=>> 7.5".to_owned()], 1)
    );
    let aplus = report(&desk, "aplus");
    assert!(
        aplus.ends_with("TotalPoints: 250\nMaxPoints: 1000\n")
            && aplus.matches("TotalPoints:").count() == 1
            && !aplus.contains("<script")
    );
    assert_eq!(starting(&report(&desk, "markdown"), "```"), ["````text", "````"]);

    let github = Ran::of(
        desk.command("check a main.py --format github")
            .env("GITHUB_STEP_SUMMARY", desk.path("summary")),
    )
    .out;
    let token = github.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let commands: Vec<&str> =
        github.split_once(&format!("\n::{token}::\n")).unwrap().1.lines().collect();
    assert!(
        commands.len() == 2 && commands[0].starts_with("::error file=main.py,line=3,title=a::"),
        "{commands:?}"
    );
    assert!(desk.read("summary").contains("2.5 / 10"));
}

#[test]
fn a_fault_of_the_grader_is_never_zero_points() {
    let desk = forger();
    std::fs::create_dir(desk.path("feedback")).unwrap();
    let failed = |kind: &str| {
        Ran::of(
            desk.command(&format!("check a main.py --format {kind} --report aplus=feedback"))
                .env("PATH", "/nowhere"),
        )
        .exits(3)
        .out
    };
    assert!(
        !failed("vpl").contains("Grade")
            && !failed("aplus").contains("TotalPoints")
            && failed("junit").contains("<error")
    );
    let gradescope: Value = serde_json::from_str(&failed("gradescope")).unwrap();
    assert_eq!((gradescope.get("score"), gradescope.get("tests")), (None, None));
    assert_eq!(
        (
            desk.read("feedback/submission-set-error").as_str(),
            desk.path("feedback/points").exists()
        ),
        ("true", false)
    );
}

fn python_has(desk: &Desk, module: &str) -> bool {
    available(
        &format!("Python's {module}"),
        Ran::of(desk.tool("python3").args(["-c", &format!("import {module}")])).code == 0,
    )
}

#[test]
fn a_junit_parser_reads_the_report() {
    let desk = forger();
    desk.run("check a main.py --report junit=out/junit.xml").exits(1);
    if python_has(&desk, "junitparser") {
        let script = "import junitparser\nprint([(c.name, c.is_passed) for s in junitparser.JUnitXml.fromfile('out/junit.xml') for c in s])";
        Ran::of(desk.tool("python3").args(["-c", script]))
            .says("[('open/1', True), ('open/2', False), ('closed', False)]");
    }
}

#[test]
fn the_schemas_describe_what_is_read_and_written() {
    let desk = forger();
    desk.write("class/a.py", desk.read("main.py"))
        .write("class/b.pdf", "")
        .run("grade a class --out r --no-sandbox");
    let manifest: toml::Table =
        std::fs::read_to_string(format!("{ROOT}/fixtures/tikkupeli/assignment.toml"))
            .unwrap()
            .parse()
            .unwrap();
    desk.write("manifest.json", json!(manifest).to_string());
    for (schema, file) in [
        ("manifest", "manifest.json"),
        ("result", "r/students/a.json"),
        ("result", "r/students/b.json"),
        ("results", "r/results.json"),
    ] {
        desk.write("schema.json", desk.run(&format!("schema {schema}")).exits(0).out);
        if python_has(&desk, "jsonschema") {
            let script = "import json, jsonschema, sys\nv = jsonschema.Draft202012Validator(json.load(open('schema.json')))\nv.validate(json.load(open(sys.argv[1])))\nassert not v.is_valid({'format': 'x'})";
            Ran::of(desk.tool("python3").args(["-c", script, file])).exits(0);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_autograder_runs_in_gradescopes_layout() {
    let desk = forger();
    desk.run("export gradescope a --out autograder.zip").exits(0);
    let unpack = "python3 -m zipfile -e autograder.zip autograder/source && cd autograder && bash source/setup.sh && install source/run_autograder . && ./run_autograder";
    Ran::of(
        desk.write("autograder/submission/main.py", desk.read("main.py"))
            .tool("bash")
            .args(["-c", unpack]),
    )
    .exits(0);
    let results = desk.json("autograder/results/results.json");
    assert_eq!(
        (&results["score"], &results["output_format"], each(&results["tests"], "name")),
        (&json!(2.5), &json!("text"), vec!["open", "closed"])
    );
    assert!(!results.to_string().contains("7654"));
}

#[test]
fn the_workflows_pass_actionlint() {
    if has("actionlint") {
        let files = ["docs/recipes/github.yml", ".github/workflows/release.yml"]
            .map(|file| format!("{ROOT}/{file}"));
        Ran::of(Desk::new().tool("actionlint").args(files)).exits(0);
    }
}

#[test]
fn the_recipes_commands_run_as_copied() {
    for (recipe, product) in [("github.yml", "summary"), ("gitlab.yml", "junit.xml")] {
        let desk = Desk::new();
        desk.write("tikkupeli.py", sample("accepted/loop.py"));
        let text = std::fs::read_to_string(format!("{ROOT}/docs/recipes/{recipe}")).unwrap();
        let line =
            text.lines().find_map(|line| Some(line.split_once(" grader check ")?.1)).unwrap();
        Ran::of(
            desk.command(&format!("check {line}")).env("GITHUB_STEP_SUMMARY", desk.path("summary")),
        )
        .exits(0);
        assert!(desk.read(product).contains("ikkupeli"));
    }
}
