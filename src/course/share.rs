//! Tells which of the files that a student handed in for a round are one exercise's.

use super::{Course, Exercise, Round};
use crate::error::{Error, Result};
use crate::files::{self, Fingerprint, HashFiles, Tree, split_extension};
use crate::language::Languages;
use crate::submission::{self, Accept, Found, has_name, is_in_folder, is_wanted};

/// One exercise, among the others whose files may be handed in with its own.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub course: &'a Course,
    pub round: &'a Round,
    pub exercise: &'a Exercise,
    /// The languages of the exercise's assignment.
    pub languages: &'a Languages,
}

impl Share<'_> {
    fn rivals(&self) -> impl Iterator<Item = &Exercise> {
        self.course.exercises().filter(|other| other.name != self.exercise.name)
    }

    /// Whether `path` is the program that `exercise` asks for, by its name.
    fn is_named(&self, path: &str, exercise: &Exercise) -> bool {
        let has_asked_ending = split_extension(path).1 == split_extension(&exercise.file).1;
        is_wanted(path, &exercise.file)
            && (has_asked_ending || submission::is_program(path, self.languages))
    }

    /// The folder of `exercise` that `path` is in: the one that it asks for, or one of its name.
    fn folder<'e>(&self, path: &str, exercise: &'e Exercise) -> Option<&'e str> {
        let asked = files::parent(&exercise.file);
        // Several exercises may ask for files of one folder, such as src.
        let askers = self.round.exercises.iter().filter(|one| files::parent(&one.file) == asked);
        let asked = Some(asked).filter(|asked| !asked.is_empty() && askers.count() <= 1);
        asked.into_iter().chain([&*exercise.name]).find(|folder| is_in_folder(path, folder))
    }

    fn is_rivals(&self, path: &str) -> bool {
        self.rivals().any(|rival| self.is_named(path, rival) || self.folder(path, rival).is_some())
    }

    /// The paths among `all` that are this exercise's by their names or their folders.
    fn own<'t>(&self, all: &'t Tree) -> Vec<&'t String> {
        let rival_folder = |path| self.rivals().find(|rival| self.folder(path, rival).is_some());
        let is_named_as_rival = |path| {
            let mut rivals =
                self.round.exercises.iter().filter(|one| one.name != self.exercise.name);
            rivals.any(|rival| self.is_named(path, rival))
        };
        let is_own = |path: &&'t String| match self.folder(path, self.exercise) {
            Some(_) => self.is_named(path, self.exercise) || !is_named_as_rival(path),
            None => self.is_named(path, self.exercise) && rival_folder(path).is_none(),
        };
        let own: Vec<&String> = all.keys().filter(is_own).collect();
        if !own.is_empty() {
            return own;
        }
        // A student may pack a whole round under the name of one exercise.
        let is_beside_rivals_program = |path: &&'t String| {
            let has_its_own =
                |rival| all.keys().any(|other| other != *path && self.is_named(other, rival));
            self.is_named(path, self.exercise) && rival_folder(path).is_some_and(has_its_own)
        };
        all.keys().filter(is_beside_rivals_program).collect()
    }

    /// Without the other rounds' folders, where the student keeps a folder for each round.
    fn of_this_round(&self, all: &Tree) -> Tree {
        let mut files = all.clone();
        let is_in_own = |path: &str| is_in_folder(path, &self.round.name);
        if all.keys().any(|path| is_in_own(path)) {
            let is_in_any =
                |path: &str| self.course.rounds.iter().any(|round| is_in_folder(path, &round.name));
            files.retain(|path, _| is_in_own(path) || !is_in_any(path));
        }
        files
    }

    /// Whether something among `files` is the exercise's by its name or its folder.
    pub fn has_own(&self, files: &Tree) -> bool {
        !self.own(&self.of_this_round(files)).is_empty()
    }

    /// Whether the exercise's [`files`](Self::files) hold it, and not only what is nobody's. The
    /// only exercise of a round is whatever was handed in.
    pub fn is_among(&self, files: &Tree) -> bool {
        let is_alone = self.round.exercises.len() == 1;
        let is_it =
            |path: &String| self.is_named(path, self.exercise) || is_alone && !self.is_rivals(path);
        self.has_own(files) || files.keys().any(is_it)
    }

    /// The exercise's own files and what they may need: those that are no other exercise's, and
    /// the other exercises' sources that they use.
    pub fn files(&self, all: &Tree) -> Result<Tree> {
        let all = self.of_this_round(all);
        let mut users = self.own(&all);
        let mut unused: Vec<&String> = all.keys().filter(|path| !users.contains(path)).collect();
        // A namesake in another exercise's folder is never what the program means.
        unused.retain(|path| !self.is_rivals(path) || !users.iter().any(|own| has_name(path, own)));
        let mut kept = Tree::new();
        while let Some(user) = users.pop() {
            kept.insert(user.clone(), all[user].clone());
            if submission::is_program(user, self.languages) {
                let is_used = submission::uses(&all[user])?;
                users.extend(unused.extract_if(.., |path| is_used(path)));
            }
        }
        let nobodys = unused.into_iter().filter(|path| !self.is_rivals(path));
        kept.extend(nobodys.map(|path| (path.clone(), all[path].clone())));
        let may_be_it = |path: &String| {
            submission::is_program(path, self.languages) || has_name(path, &self.exercise.file)
        };
        // Where nothing at all is an exercise's, a person must see what it is.
        let is_skipped =
            kept.len() < all.len() && !self.is_among(&kept) && !kept.keys().any(may_be_it);
        if is_skipped { Err(submission::not_handed_in(&self.exercise.file)) } else { Ok(kept) }
    }

    /// A hash of an exercise's [`files`](Self::files) that stays when they are handed in again
    /// beside another exercise's new ones: in another archive, or with a counter in their names.
    pub fn hash(files: &Tree) -> Result<String> {
        let first = files.keys().next().map_or("", |path| files::parent(path));
        let holds_all =
            |folder: &&str| files.keys().all(|path| path.starts_with(&format!("{folder}/")));
        let mut folders = std::iter::successors(Some(first), |folder| {
            folder.rsplit_once('/').map(|(above, _)| above)
        });
        let top = folders.find(holds_all).map_or(0, |folder| folder.len() + 1);
        let plain = |path: &str| {
            Vec::from_iter(path[top..].split('/').map(submission::undecorated)).join("/")
        };
        let mut named = Vec::from_iter(files.iter().map(|(path, file)| (plain(path), file)));
        named.sort_by(|(one, _), (other, _)| one.cmp(other));
        let hash = named
            .into_iter()
            .try_fold(Fingerprint::default(), |hash, (path, file)| hash.add(path).add_blob(file));
        Ok(hash?.hex())
    }

    /// The program among the exercise's [`files`](Self::files).
    pub fn find(&self, files: &Tree, accept: Accept) -> Result<Found> {
        let Exercise { file, .. } = self.exercise;
        if !files.is_empty() && !self.is_among(files) {
            let listed = submission::listing(files.keys().map(String::as_str));
            let message = format!(
                "there is no {file}, and it may be among the files that are no exercise's ({listed})"
            );
            return Err(Error::review("misnamed", message));
        }
        let folder = self.own(files).into_iter().find_map(|path| self.folder(path, self.exercise));
        let wanted =
            folder.map_or(file.clone(), |folder| files::join(folder, files::file_name(file)));
        submission::find(files, Some(&wanted), self.languages, accept)
    }
}
