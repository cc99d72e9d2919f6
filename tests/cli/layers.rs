//! The invariants of docs/architecture.md that the compiler does not hold.

use crate::support::ROOT;

/// A module may use only those before it.
const ORDER: &[&str] = &[
    "error",
    "random",
    "points",
    "sets",
    "limits",
    "interrupt",
    "text",
    "time",
    "files",
    "run",
    "language",
    "plan",
    "assignment",
    "submission",
    "course",
    "build",
    "result",
    "compare",
    "score",
    "judge",
    "feedback",
    "pipeline",
    "report",
    "class",
    "serve",
    "author",
    "games",
    "cli",
];

#[test]
fn imports_run_one_way() {
    let import = regex_lite::Regex::new(r"crate::(\w+|\{[\w, ]+\})").unwrap();
    let mut imports = 0;
    for (path, source) in sources() {
        let module = path.split('/').next().unwrap();
        if ["lib", "bin", "fuzz"].contains(&module) {
            continue;
        }
        let rank = |name: &str| ORDER.iter().position(|known| *known == name);
        for used in import
            .captures_iter(&source)
            .flat_map(|used| used.get(1).unwrap().as_str().split([',', ' ', '{', '}']))
            .filter(|used| rank(used).is_some())
        {
            imports += 1;
            assert!(rank(used) <= rank(module), "{path:?} uses {used}");
        }
    }
    assert!(imports > 100);
}

/// Each Rust file's path under `src`, with its code before any tests.
fn sources() -> Vec<(String, String)> {
    let roots = [format!("{ROOT}/src/"), format!("{ROOT}/crates/core/src/")];
    let mut sources = Vec::new();
    for (root, entry) in roots
        .iter()
        .flat_map(|root| walkdir::WalkDir::new(root).into_iter().map(move |entry| (root, entry)))
    {
        let path = entry.unwrap().path().display().to_string();
        let name = path.strip_prefix(root).and_then(|name| name.strip_suffix(".rs"));
        if let Some(name) = name.filter(|name| !name.contains("/tests")) {
            let source = std::fs::read_to_string(&path).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests").next().unwrap().to_owned();
            sources.push((name.trim_end_matches("/mod").to_owned(), code));
        }
    }
    assert!(sources.len() > 100);
    sources
}

#[test]
fn no_two_files_side_by_side_import_each_other() {
    let sources = sources();
    let imports = |(own, code): &(String, String), other: &str| {
        let (folder, name) = other.rsplit_once('/').unwrap_or_default();
        let paths = [format!("super::{name}::"), format!("crate::{}::", other.replace('/', "::"))];
        own.rsplit_once('/').is_some_and(|(own, _)| own == folder)
            && paths.iter().any(|path| code.contains(path))
    };
    let mut cycles = Vec::new();
    for one in &sources {
        for other in sources.iter().filter(|other| one.0 < other.0) {
            if imports(one, &other.0) && imports(other, &one.0) {
                cycles.push((&one.0, &other.0));
            }
        }
    }
    assert_eq!(cycles, []);
}

#[test]
fn only_its_module_names_a_language_and_only_games_an_assignment() {
    let language = regex_lite::Regex::new(r#""(python3?|javac?|node|javascript|cpp|rust|gcc)""#);
    let game = regex_lite::Regex::new(r#""(tikkupeli|minesweeper|bidding)""#);
    let (language, game) = (language.unwrap(), game.unwrap());
    for (name, code) in sources() {
        assert!(name.starts_with("language") || !language.is_match(&code), "{name}");
        let is_a_games = name.starts_with("games") || name.starts_with("bin");
        assert!(is_a_games || !game.is_match(&code), "{name}");
    }
}
