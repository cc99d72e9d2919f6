//! The differences that were found in a class, and taking them into the suite.

use crate::assignment::Assignment;
use crate::author::case_files::GeneratedFiles;
use crate::error::{Error, Result};
use crate::result::outcome::Outcome;
use crate::text::{count, json_name, shorten, suggest};

const MOST_NAMED: usize = 8;

/// One way in which some programs differ from the reference.
pub struct Lesson {
    /// The name that its case would have.
    pub name: String,
    pub case: GeneratedFiles,
    /// The reference's side, as a transcript.
    pub dialogue: String,
    /// What the first student's program did there.
    pub outcome: Outcome,
    pub students: Vec<String>,
}

/// What the search found, and how far it got.
pub struct Lessons {
    pub submissions: usize,
    pub passing: usize,
    pub roads: usize,
    pub ran_out_of_time: bool,
    /// The differences that concern the most students come first.
    pub differences: Vec<Lesson>,
}

impl Lesson {
    fn account(&self) -> String {
        let mut named = self
            .students
            .iter()
            .take(MOST_NAMED)
            .map(|id| format!("{id:?}"))
            .collect::<Vec<_>>()
            .join(", ");
        if self.students.len() > MOST_NAMED {
            named += " and others";
        }
        let mut account =
            format!("\n{}: {} ({named})\n", self.name, count(self.students.len(), "student"));
        for line in self.dialogue.lines() {
            account += &format!("    {line}\n");
        }
        let verdict = json_name(self.outcome.verdict());
        match self.outcome.failure.as_ref().and_then(|failure| failure.difference.as_ref()) {
            Some(lines) => {
                let [actual, expected] =
                    [&lines.actual, &lines.expected].map(|line| shorten(line, 200));
                account
                    + &format!("  {verdict}: {actual:?}, where the reference has {expected:?}\n")
            }
            None => account + &format!("  {verdict}\n"),
        }
    }
}

impl Lessons {
    /// For the staff to read before they take any of it.
    pub fn account(&self) -> String {
        let concerned: usize =
            self.differences.iter().map(|difference| difference.students.len()).sum();
        let mut account = format!(
            "Programs that pass the suite: {} of {}. They were tried in up to {}.\nPrograms that differ from the reference there: {concerned}.\n",
            self.passing,
            self.submissions,
            count(self.roads, "further run"),
        );
        if self.ran_out_of_time {
            account += "The time ran out before every program had been tried in full. --seconds gives more.\n";
        }
        account.extend(self.differences.iter().map(Lesson::account));
        account
    }

    /// Writes the named cases, or all if none is named, as the author's own. Returns how many.
    pub fn take(&self, assignment: &Assignment, names: &[String]) -> Result<usize> {
        let found = || self.differences.iter().map(|difference| difference.name.as_str());
        if let Some(unknown) = names.iter().find(|name| !found().any(|known| known == *name)) {
            let advice = suggest(unknown, found());
            return Err(Error::Usage(format!(
                "no difference is named {unknown}, so none was added. {advice}"
            )));
        }
        let mut taken = 0;
        for difference in &self.differences {
            if names.is_empty() || names.contains(&difference.name) {
                difference.case.write(assignment, GeneratedFiles::default())?;
                taken += 1;
            }
        }
        Ok(taken)
    }
}
