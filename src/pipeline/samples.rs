//! An assignment's sample programs: each file or folder in `submissions/LABEL/` is one.

use std::collections::BTreeMap;

use crate::assignment::{Assignment, Role, SAMPLES, SampleRules};
use crate::files::{Tree, subtree};
use crate::language::{Header, is_other_dialect};

/// By label and name.
pub fn of(assignment: &Assignment) -> BTreeMap<(String, String), Tree> {
    let mut samples: BTreeMap<_, Tree> = BTreeMap::new();
    for (path, blob) in subtree(&assignment.inventory.with_role(&Role::Sample), SAMPLES) {
        if let Some((label, inner)) = path.split_once('/') {
            let name = inner.split('/').next().unwrap_or(inner);
            samples
                .entry((label.to_owned(), name.to_owned()))
                .or_default()
                .insert(inner.to_owned(), blob);
        }
    }
    samples
}

/// A problem package has samples in a judge's many languages, and no way to describe them to us.
pub fn is_in_another_language(assignment: &Assignment, sample: &Tree) -> bool {
    let has_source = sample.keys().any(|path| assignment.languages.of_file(path).is_some());
    let is_dialect = sample.values().filter_map(Header::of).any(|header| is_other_dialect(&header));
    assignment.sample_rules != SampleRules::Ours && (!has_source || is_dialect)
}
