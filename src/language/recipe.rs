//! The ways in which a language can have a program built.

use crate::files::{Blob, Tree};

/// The files of one program.
#[derive(Clone, Debug)]
pub struct Sources {
    pub files: Tree,
    /// The main file's name in `files`.
    pub main: String,
}

impl Sources {
    /// The files that stand in the way of one at `path`: itself, one where it needs a folder, and
    /// those in a folder of its name.
    pub fn in_the_way(&self, path: &str) -> Vec<String> {
        let above = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        let mut names: Vec<&str> = above.filter(|name| self.files.contains_key(*name)).collect();
        let folder = format!("{path}/");
        let later = self.files.range(folder.clone()..).map(|(name, _)| name.as_str());
        names.extend(later.take_while(|name| name.starts_with(&folder)));
        names.into_iter().map(str::to_owned).collect()
    }

    /// Adds a file, unless another stands in its way.
    pub fn add(&mut self, path: &str, blob: Blob) {
        if self.in_the_way(path).is_empty() {
            self.files.insert(path.to_owned(), blob);
        }
    }

    /// Puts a file in the place of those in its way, and returns them. The main file stays.
    pub fn replace(&mut self, path: &str, blob: Blob) -> Tree {
        let names = self.in_the_way(path);
        if names.contains(&self.main) {
            return Tree::new();
        }
        let removed = names.iter().filter_map(|name| self.files.remove_entry(name)).collect();
        self.files.insert(path.to_owned(), blob);
        removed
    }

    /// Gives the main file another name.
    pub fn rename_main(&mut self, name: &str) {
        let Some(blob) = self.files.remove(&self.main) else { return };
        for other in self.in_the_way(name) {
            self.files.remove(&other);
        }
        self.main = name.to_owned();
        self.files.insert(name.to_owned(), blob);
    }
}

/// What a recipe runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// The language's `build` command, on the main file.
    Alone,
    /// That command, on the main file and each other source of the language that has no main function.
    WithModules,
    /// `sh -c SCRIPT sh TOOL COMPILER_FOLDER MAIN_STEM`, for a project that says how it is built.
    /// It leaves [`Method::PRODUCT`] in its folder, or exits with [`Method::UNCLEAR`] or another code.
    Script { tool: &'static str, script: &'static str },
}

impl Method {
    /// The program that a script made.
    pub const PRODUCT: &str = "grader-program";
    /// A script's exit code where a person must choose. Its last line of output says why.
    pub const UNCLEAR: i32 = 90;
}

/// One attempt to build a program.
pub struct Recipe<'a> {
    pub sources: &'a Sources,
    pub method: Method,
    /// Whether it could mend what the attempt before it complained of.
    pub could_mend: fn(&str) -> bool,
    /// Variables for the compiler.
    pub environment: Vec<(String, String)>,
}

impl<'a> Recipe<'a> {
    /// The main file by itself, since the files beside it may be unrelated exercises.
    pub(super) fn alone(sources: &'a Sources) -> Self {
        Self { sources, method: Method::Alone, could_mend: |_| true, environment: Vec::new() }
    }

    /// The main file with its modules.
    pub(super) fn with_modules(sources: &'a Sources, could_mend: fn(&str) -> bool) -> Self {
        Self { method: Method::WithModules, could_mend, ..Self::alone(sources) }
    }
}
