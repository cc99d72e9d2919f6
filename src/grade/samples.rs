//! An assignment's sample programs: each file or folder in `submissions/LABEL/` is one.

use std::collections::BTreeMap;

use crate::assignment::{Assignment, SAMPLES};
use crate::files::{Tree, subtree};

/// By label and name.
pub fn of(assignment: &Assignment) -> BTreeMap<(String, String), Tree> {
    let mut samples: BTreeMap<_, Tree> = BTreeMap::new();
    for (path, blob) in subtree(&assignment.tree, SAMPLES) {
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
