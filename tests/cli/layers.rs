//! The invariants of docs/architecture.md that the compiler does not hold.

use crate::support::ROOT;

/// A module may use only those before it.
const ORDER: [&str; 23] = [
    "error",
    "random",
    "points",
    "sets",
    "limits",
    "interrupt",
    "text",
    "files",
    "run",
    "language",
    "assignment",
    "submission",
    "build",
    "result",
    "compare",
    "score",
    "feedback",
    "pipeline",
    "report",
    "class",
    "author",
    "games",
    "cli",
];

#[test]
fn imports_run_one_way() {
    let import = regex_lite::Regex::new(r"crate::(\w+|\{[\w, ]+\})").unwrap();
    let mut imports = 0;
    for entry in walkdir::WalkDir::new(format!("{ROOT}/src")) {
        let path = entry.unwrap().path().to_owned();
        let module = path
            .strip_prefix(format!("{ROOT}/src"))
            .unwrap()
            .iter()
            .next()
            .unwrap_or_default()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if path.extension().is_none_or(|extension| extension != "rs")
            || ["lib", "bin", "fuzz"].contains(&module)
        {
            continue;
        }
        let rank = |name: &str| ORDER.iter().position(|known| *known == name);
        let source = std::fs::read_to_string(&path).unwrap();
        for used in import
            .captures_iter(&source)
            .flat_map(|used| used.get(1).unwrap().as_str().split([',', ' ', '{', '}']))
            .filter(|used| rank(used).is_some())
        {
            imports += 1;
            assert!(rank(used) <= rank(module), "{path:?} uses {used}");
        }
        assert!(
            !["result", "compare", "score", "feedback"].contains(&module)
                || !["std::fs", "std::process", "std::time"]
                    .iter()
                    .any(|impure| source.contains(impure)),
            "{path:?}"
        );
    }
    assert!(imports > 100);
}
