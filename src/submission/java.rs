//! Java ties a file's name and folder to what is in it, and downloads rename both.

use crate::files::{self, Tree, file_name, split_extension};
use crate::text::pattern;

/// The files from the root of the packages, and the main file named after the class to start.
pub fn arrange(tree: &Tree, path: &str, text: &str) -> (Tree, String) {
    let folder = files::parent(path);
    let root = folder
        .strip_suffix(&package_folder(&code(text)))
        .filter(|root| root.is_empty() || root.ends_with('/'));
    let root = root.map_or(folder, |root| root.trim_end_matches('/'));
    let (mut arranged, mut main) = (Tree::new(), String::new());
    for (name, blob) in files::subtree(tree, root) {
        let is_main = files::join(root, &name) == path;
        let place = match is_main || name.ends_with(".java") {
            true => place_of(&name, &blob.text().unwrap_or_default()),
            false => name,
        };
        if is_main {
            main.clone_from(&place);
        }
        if is_main || place != main {
            arranged.insert(place, blob);
        }
    }
    (arranged, main)
}

fn code(text: &str) -> String {
    pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'"#)
        .replace_all(text, " ")
        .into_owned()
}

fn package_folder(code: &str) -> String {
    let package = pattern!(r"(?m)^\s*package\s+([^\s;/\\:]+)\s*;").captures(code);
    package.map_or(String::new(), |package| {
        package[1].split('.').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
    })
}

fn place_of(name: &str, text: &str) -> String {
    let code = code(text);
    let depth =
        |at: usize| code[..at].matches('{').count().saturating_sub(code[..at].matches('}').count());
    let declared = pattern!(r"(\bpublic\s+)?(?:(?:final|abstract)\s+)*\b(?:class|enum|interface|record)\s+([^\s<({/\\.:]{1,200})").captures_iter(&code);
    let classes: Vec<_> = declared
        .take(200)
        .filter_map(|found| Some((found.get(2)?, found.get(1).is_some())))
        .collect();
    let classes: Vec<_> =
        classes.into_iter().filter(|(class, _)| depth(class.start()) == 0).collect();
    let main = pattern!(r"\bvoid\s+main\s*\(").find(&code).map_or(0, |main| main.start());
    let public = classes.iter().find(|(_, public)| *public);
    let chosen = public.or(classes.iter().rfind(|(class, _)| class.start() < main));
    let class = chosen.map_or(split_extension(file_name(name)).0, |(class, _)| class.as_str());
    files::join(&package_folder(&code), &format!("{class}.java"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn no_source_can_place_its_file_outside_the_folder(
            text in r#"(package |public |class |void main\(|\.|/|\\|ä|;|\{|\}|"|\n|C:){0,12}"#,
        ) {
            let place = place_of("A.java", &text);
            prop_assert!(place.split('/').all(|part| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':'])), "{}", place);
        }
    }
}
