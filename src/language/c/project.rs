//! Programs with folders of their own, or a Makefile.

use std::collections::BTreeSet;

use crate::files::{self, Blob, ReadBlob, Tree, split_extension};
use crate::language::recipe::{Method, Recipe, Sources};
use crate::text::pattern;

const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
const FOLDERS: [&str; 6] = ["include", "includes", "inc", "headers", "src", "source"];
/// An environment variable cannot be of any length.
const MOST_HEADER_FOLDERS: usize = 40;

/// Whether a file is one that sources include.
pub(super) fn is_header(path: &str) -> bool {
    ["h", "hh", "hpp", "hxx"].contains(&split_extension(path).1)
}

/// Whether a file says how the sources beside it are built.
pub(super) fn is_makefile(path: &str) -> bool {
    MAKEFILES.contains(&files::file_name(path))
}

/// The nearest folder above `path` that has a Makefile, or a folder such as `include`.
pub(super) fn folder<'a>(tree: &Tree, path: &'a str) -> Option<&'a str> {
    let marks_a_project = |name: &String| match name.split_once('/') {
        Some((folder, _)) => FOLDERS.contains(&folder.to_lowercase().as_str()),
        None => is_makefile(name),
    };
    let mut folder = path;
    while !folder.is_empty() {
        folder = files::parent(folder);
        if files::subtree(tree, folder).keys().any(marks_a_project) {
            return Some(folder);
        }
    }
    None
}

/// Our own command comes first, since it links in the prelude, unless the Makefile defines
/// macros: the same sources could then mean another program.
pub(super) fn recipes<'a>(own: &'a Sources, project: Option<&'a Sources>) -> Vec<Recipe<'a>> {
    let mut recipes = vec![Recipe::alone(own), Recipe::with_modules(own, lacks_a_definition)];
    // The course's header may be in a folder beside a lone file.
    let (makefiles, project) = (project.map_or(&[][..], |_| &MAKEFILES), project.unwrap_or(own));
    let environment = vec![("CPATH".to_owned(), header_path(project))];
    let lacks_a_header = |complaint: &str| missing_header(complaint).is_some();
    let alone = Recipe { could_mend: lacks_a_header, ..Recipe::alone(project) };
    for recipe in [alone, Recipe::with_modules(project, lacks_a_definition)] {
        recipes.push(Recipe { environment: environment.clone(), ..recipe });
    }
    if let Some(makefile) = makefiles.iter().find_map(|name| project.files.get(*name)) {
        let method = Method::Script { tool: "make", script: include_str!("make.sh") };
        let position = if defines_macros(makefile) { 0 } else { recipes.len() };
        recipes.insert(position, Recipe { method, ..Recipe::alone(project) });
    }
    recipes
}

/// The header that a compiler could not find.
pub(super) fn missing_header(complaint: &str) -> Option<&str> {
    let lacks = pattern!(r"fatal error: '?([^\s']+?)(?:: No such file|' file not found)");
    Some(lacks.captures(complaint)?.get(1)?.as_str())
}

fn lacks_a_definition(complaint: &str) -> bool {
    pattern!(r"(?i)undefined (reference|symbol)|symbol\(s\) not found").is_match(complaint)
}

fn defines_macros(makefile: &Blob) -> bool {
    let text = makefile.text().unwrap_or_default();
    let words =
        text.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    // Those that start with an underscore only choose what the system's headers declare.
    let mut macros = words.filter_map(|word| word.rsplit_once("-D")).map(|(_, name)| name);
    macros.any(|name| !name.starts_with('_') && !name.contains("DEBUG"))
}

/// The project's folder, and each one in it that holds a header or a folder of them.
fn header_path(project: &Sources) -> String {
    let mut folders = BTreeSet::from(["."]);
    for header in project.files.keys().filter(|name| is_header(name) && !name.contains([':', ';']))
    {
        folders.extend(header.match_indices('/').map(|(end, _)| &header[..end]));
    }
    let folders: Vec<&str> = folders.into_iter().take(MOST_HEADER_FOLDERS).collect();
    folders.join(if cfg!(windows) { ";" } else { ":" })
}
