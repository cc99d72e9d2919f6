//! The docs' own commands. A `console` block is run, in order, in a folder that has the
//! repository's samples. Each line of output that it shows must come, and `...` skips some. A
//! block whose first line is `# File: NAME` is written there first.

use crate::support::*;

fn follow(page: &str) {
    let desk = Desk::new();
    Ran::of(desk.tool("cp").args([
        "-R",
        &format!("{ROOT}/samples"),
        &format!("{ROOT}/fixtures"),
        ".",
    ]))
    .exits(0);
    desk.write("tikkupeli.py", sample("wrong-output/refuses_40.py"));
    let path = format!(
        "{}:{}",
        std::path::Path::new(GRADER).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let mut commands = 0;
    for (language, body) in
        text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((name, _)) =
            body.strip_prefix("# File: ").and_then(|rest| rest.split_once('\n'))
        {
            desk.write(name, body);
        }
        for (command, shown) in format!("\n{body}")
            .split("\n$ ")
            .skip(1)
            .filter(|_| language == "console")
            .map(|part| part.split_once('\n').unwrap_or((part, "")))
        {
            let command = command.replace("cargo run --release --", "grader");
            let ran = Ran::of(
                desk.tool("bash").args(["-c", &format!("{command} 2>&1")]).env("PATH", &path),
            );
            // Only a grading that shows its own shortfall may end with 1.
            let may_fall_short = !shown.trim().is_empty() || command.contains("grader check");
            assert!(ran.code == 0 || ran.code == 1 && may_fall_short, "{command}\n{}", ran.out);
            let mut printed = ran.out.lines();
            for line in shown.lines().filter(|line| !["", "..."].contains(&line.trim())) {
                assert!(
                    printed.any(|printed| printed == line),
                    "{command} did not print {line:?}:\n{}",
                    ran.out
                );
            }
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_works() {
    if !sandboxes().is_empty() {
        follow("README.md");
    }
}

#[test]
fn the_guide_for_students_works() {
    follow("docs/students.md");
}

#[test]
#[ignore = "slow"]
fn the_guide_for_staff_works() {
    if !sandboxes().is_empty() {
        follow("docs/staff.md");
    }
}

#[test]
fn the_guide_to_courses_works() {
    if !sandboxes().is_empty() {
        follow("docs/course.md");
    }
}

#[test]
#[ignore = "slow"]
fn the_guide_for_authors_works() {
    follow("docs/authors.md");
}

#[test]
fn the_guide_to_calls_works() {
    follow("docs/code.md");
}

#[test]
fn the_guide_to_suites_works() {
    follow("docs/suites.md");
}

#[test]
#[ignore = "slow"]
fn the_guide_to_generating_works() {
    if !sandboxes().is_empty() {
        follow("docs/generate.md");
    }
}

#[test]
fn the_worked_example_of_scoring_adds_up() {
    follow("docs/scoring.md");
}

#[test]
fn the_guide_to_reviewing_works() {
    follow("docs/review.md");
    follow("docs/marking.md");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = regex_lite::Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let root = std::path::Path::new(ROOT);
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for page in docs.chain([root.join("README.md")]) {
        let Ok(text) = std::fs::read_to_string(&page) else { continue };
        for found in link.captures_iter(&text) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{page:?}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let target = std::fs::read_to_string(target).unwrap().to_lowercase().replace(' ', "-");
            let headings = target.lines().filter_map(|line| line.rsplit_once("#-"));
            let mut anchors = headings.map(|(_, title)| title.replace(['`', '.', ','], ""));
            assert!(anchors.any(|own| own == anchor.as_str()), "{page:?}: {}", &found[0]);
        }
    }
}

#[test]
fn the_guide_for_ci_works() {
    follow("docs/ci.md");
}

#[test]
fn the_docs_name_every_key_of_the_manifest() {
    let schema = Desk::new().run("schema manifest").json();
    let pages = std::fs::read_dir(format!("{ROOT}/docs")).unwrap();
    let page: String =
        pages.filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok()).collect();
    // A key counts only where it is set as code, since many keys are ordinary words too.
    let code =
        Vec::from_iter(page.replace("```", "`").split('`').skip(1).step_by(2).map(String::from));
    let code = code.join(" ");
    let tables = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    for key in
        tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys())
    {
        assert!(
            code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == key),
            "{key}"
        );
    }
}
