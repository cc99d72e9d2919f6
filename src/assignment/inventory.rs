//! Every file of an assignment, and whose it is. A loader decides that once; exports, regrades and
//! the sandbox only read it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Helper;
use crate::files::{self, Blob, Tree};
use crate::text::catalogue::Lang;
use crate::text::json_name;

/// The folder of sample programs, by the outcome that each must get.
pub const SAMPLES: &str = "submissions";

/// What `grade` writes, for a results folder that is the assignment's own.
const RESULT_NAMES: [&str; 10] = [
    "index.html",
    "results.json",
    "grades.csv",
    "gradebook.csv",
    "overrides.toml",
    "feedback.zip",
    "feedback",
    "students",
    "similarity",
    "store",
];

/// How the name of the main handout starts, the likeliest first.
const HANDOUT_STARTS: [&str; 4] = ["handout", "statement", "problem", "readme"];
const TEXT_ENDINGS: [&str; 5] = ["md", "txt", "rst", "tex", ""];

/// Whose a file is.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// It says how to grade, and holds no case.
    Settings,
    /// A part of the case of this name.
    Case(String),
    /// A part of the test suites or the commands of these groups.
    Checks(Vec<String>),
    /// It is put beside the program in every case.
    Given,
    /// A checker's or a referee's.
    Judge,
    /// A part of a command that prints a case's input.
    InputMaker,
    Reference,
    Sample,
    Handout,
    /// A part of a results folder of ours.
    Results,
    /// A hidden file of an editor, a tool or the system. It is never read as anything else.
    Dotfile,
    Unknown,
}

/// The files of an assignment, by their paths in it.
pub struct Inventory(BTreeMap<String, (Blob, Role)>);

/// Whether `word` is the path of `file`, or of a folder that holds it.
pub fn names(word: &str, file: &str) -> bool {
    let word = word.trim_start_matches("./").trim_end_matches('/');
    file.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The lowest is shown: text before anything else, then by its name, then by its language.
fn handout_rank(path: &str, lang: Lang) -> Option<[usize; 3]> {
    let name = files::file_name(path).to_lowercase();
    let start = HANDOUT_STARTS.iter().position(|start| name.starts_with(start))?;
    let is_in = |lang: &Lang| name.split(['.', '-', '_']).any(|part| part == json_name(lang));
    let language = match Lang::ALL.iter().find(|lang| is_in(lang)) {
        Some(own) if *own == lang => 0,
        None => 1,
        Some(_) => 2,
    };
    Some([usize::from(!Inventory::is_plain_text(path)), start, language])
}

impl Inventory {
    /// With the roles that every kind of assignment has. A loader claims the rest.
    pub(super) fn new(tree: Tree) -> Self {
        let mut results = Vec::new();
        for path in tree.keys() {
            let is_mark = ["lock", "run.json"].contains(&files::file_name(path));
            let store = files::parent(path);
            if is_mark && store == "store" {
                results.extend(RESULT_NAMES.map(str::to_owned));
            } else if is_mark && files::file_name(store) == "store" {
                results.push(files::parent(store).to_owned());
            }
        }
        let unknown = tree.into_iter().map(|(path, blob)| (path, (blob, Role::Unknown)));
        let mut inventory = Self(unknown.collect());
        inventory.claim(Role::Results, |path| results.iter().any(|word| names(word, path)));
        inventory.claim(Role::Dotfile, |path| path.starts_with('.') || path.contains("/."));
        inventory.claim(Role::Sample, |path| names(SAMPLES, files::parent(path)));
        inventory
    }

    /// Gives `role` to the files that fit and have none yet, and returns them.
    pub(super) fn claim(&mut self, role: Role, fits: impl Fn(&str) -> bool) -> Tree {
        let mut claimed = Tree::new();
        for (path, (blob, own)) in &mut self.0 {
            if *own == Role::Unknown && fits(path) {
                *own = role.clone();
                claimed.insert(path.clone(), blob.clone());
            }
        }
        claimed
    }

    /// Gives `role` to one file, if it exists and has none yet.
    pub(super) fn claim_file(&mut self, role: Role, path: &str) -> Option<Blob> {
        let (blob, own) = self.0.get_mut(path).filter(|(_, own)| *own == Role::Unknown)?;
        *own = role;
        Some(blob.clone())
    }

    /// Gives `role` to one file, if it exists, in the place of the one that it has.
    pub(super) fn reclaim(&mut self, role: Role, path: &str) -> Option<Blob> {
        let (blob, own) = self.0.get_mut(path)?;
        *own = role;
        Some(blob.clone())
    }

    /// Makes the files that fit a part of `group`'s checks, unless they have another use.
    pub(super) fn share_among_checks(&mut self, group: &str, fits: impl Fn(&str) -> bool) -> Tree {
        self.claim(Role::Checks(Vec::new()), &fits);
        let mut shared = Tree::new();
        for (path, (blob, role)) in &mut self.0 {
            if let Role::Checks(groups) = role
                && fits(path)
            {
                groups.push(group.to_owned());
                shared.insert(path.clone(), blob.clone());
            }
        }
        shared
    }

    /// Gives `role` to the files in `folder` that have none yet, and returns them by their paths in it.
    pub(super) fn claim_folder(&mut self, role: Role, folder: &str) -> Tree {
        let prefix = format!("{folder}/");
        let mut claimed = Tree::new();
        for (path, (blob, own)) in self.0.range_mut(prefix.clone()..) {
            let Some(inner) = path.strip_prefix(&prefix) else { break };
            if *own == Role::Unknown {
                *own = role.clone();
                claimed.insert(inner.to_owned(), blob.clone());
            }
        }
        claimed
    }

    /// Each file with its path and role.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Blob, &Role)> {
        self.0.iter().map(|(path, (blob, role))| (path.as_str(), blob, role))
    }

    /// The file at `path`, whatever its role.
    pub fn get(&self, path: &str) -> Option<&Blob> {
        self.0.get(path).map(|(blob, _)| blob)
    }

    /// The files that `wanted` takes, by their path and role.
    pub fn select(&self, wanted: impl Fn(&str, &Role) -> bool) -> Tree {
        let taken = self.iter().filter(|(path, _, role)| wanted(path, role));
        taken.map(|(path, blob, _)| (path.to_owned(), blob.clone())).collect()
    }

    /// The files that have `role`.
    pub fn with_role(&self, role: &Role) -> Tree {
        self.select(|_, own| own == role)
    }

    /// The path and the content of the main handout, in `lang` if there is a choice.
    pub fn handout(&self, lang: Lang) -> Option<(String, Blob)> {
        let handouts = self.with_role(&Role::Handout).into_iter();
        let ranked = handouts.filter_map(|file| Some((handout_rank(&file.0, lang)?, file)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, file)| file)
    }

    /// Whether the handout at `path` can be read as it is, with no viewer.
    pub fn is_plain_text(path: &str) -> bool {
        let ending = files::split_extension(files::file_name(path)).1;
        TEXT_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
    }

    /// The files that a helper's path or command names, whoever's they are.
    pub fn named_by(&self, helper: &Helper) -> Tree {
        self.select(|path, role| {
            !matches!(role, Role::Results | Role::Dotfile)
                && helper.words().iter().any(|word| names(word, path))
        })
    }

    /// Where the answers and solutions really are that links lead to from `folder`.
    pub fn linked_secrets(&self, folder: &Path) -> Vec<PathBuf> {
        let mut targets = Vec::new();
        for (path, blob, role) in self.iter() {
            let is_secret = match role {
                Role::Case(_) => !path.contains(".files/"),
                Role::Sample | Role::Checks(_) => true,
                // A command may name a link to an interpreter, which submissions need too.
                Role::Reference | Role::Judge => !files::parent(path).ends_with("bin"),
                _ => false,
            };
            if is_secret && let Blob::Disk(link) = blob {
                let link: &Path = link.as_ref();
                targets.extend(link.canonicalize().ok().filter(|real| !real.starts_with(folder)));
            }
        }
        targets
    }
}
