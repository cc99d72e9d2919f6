//! The faults of a class, by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;

use super::standing::Standing;
use crate::points::Points;
use crate::result::Finding;

/// One finding of one student, by their places in the class and in the result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sighting {
    pub student: usize,
    pub finding: usize,
}

/// A broken behaviour or a slip, which staff can decide about.
pub struct Part<'a> {
    pub key: &'a str,
    pub title: &'a str,
}

/// What one cause costs one student.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub broke: Points,
    pub blocked: Points,
}

/// Faults that always come together, in one finding, are one cause.
pub struct CommonFault<'a> {
    /// None, for a result that was stored before findings named their faults.
    pub parts: Vec<Part<'a>>,
    /// By the student's place in the class.
    pub losses: BTreeMap<usize, Loss>,
    pub example: Sighting,
    /// The finding of the example.
    pub finding: &'a Finding,
}

impl CommonFault<'_> {
    /// A line that holds for everyone who has it.
    pub fn title(&self) -> String {
        match &self.parts[..] {
            [] => self.finding.message.clone(),
            [only] => only.title.to_owned(),
            [first, rest @ ..] if rest.iter().all(|part| part.title == first.title) => {
                first.title.to_owned()
            }
            [first, rest @ ..] => format!("{} (and {} more with it)", first.title, rest.len()),
        }
    }

    /// What names it in a link.
    pub fn name(&self) -> &str {
        self.parts.first().map_or(&self.finding.signature, |part| part.key)
    }

    /// What it costs the whole class, without what it only blocks.
    pub fn cost(&self) -> Points {
        self.losses.values().map(|loss| loss.broke).sum()
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Reason<'a> {
    Fault(&'a str),
    Signature(&'a str),
}

/// The commonest first.
pub fn of(class: &[Standing]) -> Vec<CommonFault<'_>> {
    let mut sightings: IndexMap<Reason, Vec<Sighting>> = IndexMap::new();
    for (student, standing) in class.iter().enumerate() {
        for (finding, found) in standing.result.findings.iter().enumerate() {
            let faults = found.faults.iter().map(|fault| Reason::Fault(&fault.key));
            let unnamed = found.faults.is_empty().then_some(Reason::Signature(&found.signature));
            for cause in faults.chain(unnamed) {
                let seen = sightings.entry(cause).or_default();
                if seen.last() != Some(&Sighting { student, finding }) {
                    seen.push(Sighting { student, finding });
                }
            }
        }
    }
    let mut together: IndexMap<Vec<Sighting>, Vec<&str>> = IndexMap::new();
    for (cause, seen) in sightings {
        let keys = together.entry(seen).or_default();
        if let Reason::Fault(key) = cause {
            keys.push(key);
        }
    }
    let mut common: Vec<CommonFault> =
        together.iter().map(|(seen, keys)| gather(class, seen, keys)).collect();
    common.sort_by_key(|fault| Reverse(fault.losses.len()));
    common
}

fn gather<'a>(class: &'a [Standing], seen: &[Sighting], keys: &[&'a str]) -> CommonFault<'a> {
    let finding_of = |at: &Sighting| &class[at.student].result.findings[at.finding];
    let mut losses: BTreeMap<usize, Loss> = BTreeMap::new();
    for at in seen {
        let loss = losses.entry(at.student).or_default();
        for fault in finding_of(at).faults.iter().filter(|fault| keys.contains(&&*fault.key)) {
            loss.broke += fault.broke;
            loss.blocked += fault.blocked;
        }
    }
    let (mut of_kind, mut of_signature) = (HashMap::new(), HashMap::new());
    for found in seen.iter().map(finding_of) {
        *of_kind.entry(found.kind.name()).or_insert(0) += 1;
        *of_signature.entry(&found.signature).or_insert(0) += 1;
    }
    // The example shows the fault as most have it, in a finding that stands for little else.
    let rank = |at: &&Sighting| {
        let found = finding_of(at);
        (Reverse((of_kind[&found.kind.name()], of_signature[&found.signature])), found.faults.len())
    };
    let example = *seen.iter().min_by_key(rank).unwrap_or(&seen[0]);
    let finding = finding_of(&example);
    let part = |&key: &&'a str| {
        let fault = finding.faults.iter().find(|fault| fault.key == key)?;
        Some(Part { key, title: &fault.title })
    };
    CommonFault { parts: keys.iter().filter_map(part).collect(), losses, example, finding }
}
