//! Java ties a file's name and folder to what is in it, and downloads rename both.

use crate::files::{self, ReadBlob, Tree, file_name, split_extension};
use crate::language::braces::code;
use crate::language::recipe::Sources;
use crate::text::pattern;

/// In bytes, for a class and for a whole package. No file system takes much more.
const LONGEST_NAME: usize = 200;
/// A file with more declarations than this is no exercise.
const MOST_CLASSES: usize = 200;
const KEYWORDS: &str = "_ abstract assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for goto if implements import \
    instanceof int interface long native new null package permits private protected public record \
    return sealed short static strictfp super switch synchronized this throw throws transient true \
    try var void volatile while yield";

/// The files from the root of the packages, and the main file named after the class to start.
pub(super) fn by_package(tree: &Tree, path: &str) -> Sources {
    let text = tree[path].text().unwrap_or_default();
    let folder = files::parent(path);
    let root = folder
        .strip_suffix(&package_folder(&code(&text)))
        .filter(|root| root.is_empty() || root.ends_with('/'));
    let root = root.map_or(folder, |root| root.trim_end_matches('/'));
    let mut sources = Sources { files: Tree::new(), main: place_of(path, &text) };
    sources.files.insert(sources.main.clone(), tree[path].clone());
    let mut placed = Vec::new();
    for (name, blob) in files::subtree(tree, root) {
        if files::join(root, &name) == path {
            continue;
        }
        let is_source = name.ends_with(".java");
        let place = is_source.then(|| place_of(&name, &blob.text().unwrap_or_default()));
        let place = place.unwrap_or(name.clone());
        placed.push((place != name, place, blob));
    }
    // A file that is already in its class's place comes before a copy of it from elsewhere.
    placed.sort_by_key(|(is_moved, ..)| *is_moved);
    for (_, place, blob) in placed {
        sources.add(&place, blob);
    }
    sources
}

/// Whether a class or a package can have this name.
pub(super) fn is_identifier(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|character| character.is_alphanumeric() || "_$".contains(character))
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}

fn package_folder(code: &str) -> String {
    match pattern!(r"(?m)^[ \t]*package\s+([^\s;]+)\s*;").captures(code) {
        Some(found) if found[1].len() <= LONGEST_NAME && found[1].split('.').all(is_identifier) => {
            found[1].replace('.', "/")
        }
        _ => String::new(),
    }
}

fn depth_at(code: &str, at: usize) -> usize {
    code[..at].matches('{').count().saturating_sub(code[..at].matches('}').count())
}

fn place_of(name: &str, text: &str) -> String {
    let code = code(text);
    let stem = split_extension(file_name(name)).0;
    let main = pattern!(r"\bvoid\s+main\s*\(").find(&code).map(|main| main.start());
    let class = match main {
        Some(main) if depth_at(&code, main) == 0 => compact_class(stem, &code),
        _ => declared_class(&code, main.unwrap_or(0)).unwrap_or(stem).to_owned(),
    };
    files::join(&package_folder(&code), &format!("{class}.java"))
}

/// The public class, or else the one around the main method at `main`.
fn declared_class(code: &str, main: usize) -> Option<&str> {
    let declaration = pattern!(
        r"(\bpublic\s+)?(?:(?:final|abstract|sealed)\s+){0,3}\b(?:class|enum|interface|record)\s+([^\s<({]+)"
    );
    let mut around_main = None;
    for found in declaration.captures_iter(code).take(MOST_CLASSES) {
        let class = found.get(2)?;
        if depth_at(code, class.start()) > 0 || !is_identifier(class.as_str()) {
            continue;
        }
        if found.get(1).is_some() {
            return Some(class.as_str());
        }
        if class.start() < main {
            around_main = Some(class.as_str());
        }
    }
    around_main
}

/// A compact source file has no class of its own, so its name becomes one. That must be an
/// identifier, and must hide no type that the file uses.
fn compact_class(stem: &str, code: &str) -> String {
    let plain = stem.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_type_in_use = |name: &str| {
        let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
        name.starts_with(char::is_uppercase) && words.any(|word| word == name)
    };
    let is_free = |name: &&str| is_identifier(name) && !is_type_in_use(name);
    [plain, "Main"].into_iter().find(is_free).unwrap_or("Main_").to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_compact_source_file_gets_a_name_that_a_class_can_have() {
        let compact = "record Point(int x) {}\nvoid main() { IO.println(\"class A\"); }";
        for (name, place) in [
            ("Game (1).java", "Game.java"),
            ("Game-1.java", "Game.java"),
            ("1st try.java", "Main.java"),
            ("switch.java", "Main.java"),
            ("Point-2.java", "Main.java"),
        ] {
            assert_eq!(place_of(name, compact), place);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(1000))]

        #[test]
        fn no_source_can_place_its_file_outside_the_folder(
            text in r#"(package |public |class |void main\(|\.|/|\\|ä|;|\{|\}|"|\n|C:){0,12}"#,
        ) {
            let place = place_of("A.java", &text);
            prop_assert!(place.split('/').all(|part| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':'])), "{}", place);
        }
    }
}
