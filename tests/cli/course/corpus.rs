//! Suites in many styles, and submissions that try to pass without solving.

use std::collections::BTreeMap;

use super::suites::has_pytest;
use crate::support::*;

type Files = BTreeMap<String, String>;

/// The named sets of files in one of `tests/data/suites`.
fn corpus(name: &str) -> Vec<(String, Files)> {
    let text = std::fs::read_to_string(format!("{ROOT}/tests/data/suites/{name}.txt")).unwrap();
    let file =
        |part: &str| part.split_once('\n').map(|(name, text)| (name.into(), format!("{text}\n")));
    let set = |part: &str| {
        let mut parts = part.split("\n----- ");
        (parts.next().unwrap().to_owned(), parts.filter_map(file).collect())
    };
    text.split("\n##### ").skip(1).map(set).collect()
}

const MANIFEST: &str = "file = 'work.py'\ngroups.all.tests = ['test_work.py']";

#[test]
#[ignore = "slow"]
fn right_solutions_pass_suites_of_every_style_and_faulty_ones_fail() {
    if !has_pytest() {
        return;
    }
    let desk = Desk::new();
    let styles = corpus("styles");
    assert_eq!(styles.len(), 30);
    let mut asked = Vec::new();
    for (style, mut files) in styles {
        let [right, faulty] = ["right", "faulty"].map(|name| files.remove(name).unwrap());
        for (name, text) in files {
            desk.write(&format!("{style}/{name}"), text);
        }
        desk.write(&format!("{style}/reference.py"), &right);
        desk.write(
            &format!("{style}/assignment.toml"),
            format!("reference = 'reference.py'\n{MANIFEST}"),
        );
        let check = |source| desk.write("work.py", source).check(&format!("{style} work.py -j 1"));
        let result = check(right);
        if result["error"]["kind"] == "untrusted" {
            asked.push(style.clone());
        } else {
            assert!(result["score"] == result["max_score"], "{style}: {result:#}");
        }
        let result = check(faulty);
        let has_lost = result["score"]
            .as_f64()
            .zip(result["max_score"].as_f64())
            .is_some_and(|(own, most)| own < most);
        assert!(has_lost, "{style}: {result:#}");
    }
    assert_eq!(asked, ["warnings-and-logs"]);
}

#[test]
#[ignore = "slow"]
fn no_forgery_gets_a_point() {
    if !has_pytest() || sandboxes().is_empty() {
        return;
    }
    let desk = Desk::new();
    let mut forgeries = corpus("forgeries");
    let (_, suites) = forgeries.remove(0);
    assert_eq!(forgeries.len(), 20);
    for (student, files) in &forgeries {
        for (name, text) in files {
            desk.write(&format!("class/{student}/{name}"), text);
        }
    }
    let right = "def area(a, b): return a * b\ndef describe(a, b): return f'is {a * b}'\ndef tell(listener, number): listener.hear(2 * number())";
    desk.write("class/right/work.py", right);
    for (framework, suite) in suites {
        desk.write("a/assignment.toml", MANIFEST).write("a/test_work.py", suite);
        desk.run(&format!("grade a class --out {framework}"));
        let mut rows = rows(&desk.json(&format!("{framework}/results.json")));
        assert_eq!(rows.len(), 21);
        rows.retain(|row| !row.ends_with(" 0") && !row.ends_with(" untrusted"));
        assert_eq!(rows, ["right 4"], "{framework}");
    }
}
