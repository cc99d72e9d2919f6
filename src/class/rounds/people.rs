//! The people of a round, and the ids by which other rounds know them. Nobody is joined by a guess.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::history::RoundInfo;
use crate::class::identity::{IdSource, Identity};
use crate::class::sheet::{Listed, Matched, Placement, Sheet, name_key};
use crate::class::warning::{Warning, WarningKind};
use crate::error::Error;
use crate::text::natural_key;

/// Who somebody is, in any round.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Known {
    /// Every id that lasts from round to round. The first is the one that is shown.
    pub ids: Vec<String>,
    pub name: String,
}

/// One student in one round.
#[derive(Clone, Default)]
pub struct Person {
    pub known: Known,
    /// Every id by which a decision about this student alone may be written.
    pub own_ids: Vec<String>,
    /// The ids of the groups that the student handed in with.
    pub group_ids: Vec<String>,
    /// The keys of the student's hand-ins: their own, and their groups'.
    pub hand_ins: Vec<String>,
    /// The student's row of the grade sheet.
    pub row: Option<usize>,
    /// The names in `feedback.zip` that reach this student alone.
    pub feedback_files: Vec<String>,
    /// The name in `feedback.zip` that reaches the student's whole group.
    pub group_feedback_file: Option<String>,
    /// The grade sheet tells of an extension.
    pub has_extension_on_sheet: bool,
    /// Nothing was handed in, but the student may be in a group that did.
    pub may_be_in_a_group: bool,
    pub warnings: Vec<Warning>,
}

/// One who is looked for on the sheet, with the keys of their hand-ins.
struct Submitter {
    who: Identity,
    hand_ins: Vec<String>,
    group_ids: Vec<String>,
}

/// A group whose members the download lists is looked for member by member, since its members
/// may have handed in other exercises alone.
fn submitters(info: &RoundInfo) -> Vec<Submitter> {
    let mut by_id: BTreeMap<&str, Submitter> = BTreeMap::new();
    for (key, history) in &info.students {
        let who = &history.who;
        for id in if who.members.is_empty() { std::slice::from_ref(&who.id) } else { &who.members }
        {
            let member = Identity {
                id: id.clone(),
                name: id.clone(),
                source: IdSource::Listed,
                ..Default::default()
            };
            let one = by_id.entry(id).or_insert(Submitter {
                who: member,
                hand_ins: Vec::new(),
                group_ids: Vec::new(),
            });
            one.hand_ins.push(key.clone());
            if who.members.is_empty() {
                one.who = who.clone();
            } else {
                one.group_ids.push(who.id.clone());
            }
        }
    }
    by_id.into_values().collect()
}

impl From<Listed> for Known {
    fn from(listed: Listed) -> Self {
        Self { ids: listed.lasting_ids, name: listed.name }
    }
}

impl Known {
    /// The id that is shown.
    pub fn id(&self) -> &str {
        self.ids.first().map_or("", String::as_str)
    }

    /// Takes in more ids of the same person, after its own.
    pub fn add_ids<'a>(&mut self, ids: impl IntoIterator<Item = &'a String>) {
        for id in ids {
            if !self.ids.contains(id) {
                self.ids.push(id.clone());
            }
        }
    }
}

/// The people who handed in as `submitter`: one, or a Moodle group's.
fn of_submitter(
    submitter: Submitter,
    placement: Placement,
    listed: &BTreeMap<usize, Listed>,
) -> Vec<Person> {
    let Submitter { who, hand_ins, group_ids } = submitter;
    let warning = |why| Warning::plain(WarningKind::NotOnSheet, why);
    let mut person = Person {
        known: Known { ids: Vec::new(), name: who.name.clone() },
        hand_ins,
        group_ids,
        has_extension_on_sheet: placement.has_extension,
        warnings: placement.warnings.into_iter().map(warning).collect(),
        ..Person::default()
    };
    if placement.rows.len() > 1 {
        person.group_ids.push(who.id);
        let member = |&row: &usize| {
            let Listed { id, .. } = &listed[&row];
            let is_own = |file: &&String| file.contains(&format!("_{id}_assignsubmission_"));
            let files = &placement.feedback_files;
            Person {
                known: listed[&row].clone().into(),
                own_ids: vec![id.clone()],
                row: Some(row),
                feedback_files: files
                    .iter()
                    .filter(|_| files.len() > 1)
                    .filter(is_own)
                    .cloned()
                    .collect(),
                group_feedback_file: files.first().filter(|_| files.len() == 1).cloned(),
                ..person.clone()
            }
        };
        return placement.rows.iter().map(member).collect();
    }
    person.row = placement.rows.first().copied();
    if let Some(Listed { lasting_ids, name, .. }) = person.row.map(|row| &listed[&row]) {
        person.known.add_ids(lasting_ids);
        if !name.is_empty() {
            person.known.name = name.clone();
        }
    }
    if !matches!(who.source, IdSource::Moodle(_)) {
        person.known.add_ids([&who.id]);
    }
    vec![Person { own_ids: vec![who.id], feedback_files: placement.feedback_files, ..person }]
}

/// The places in `list` under each key.
fn index<'a, Keys: IntoIterator<Item = String>>(
    list: impl Iterator<Item = &'a Known>,
    keys: impl Fn(&Known) -> Keys,
) -> HashMap<String, Vec<usize>> {
    let mut index: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, known) in list.enumerate() {
        for key in keys(known) {
            index.entry(key).or_default().push(place);
        }
    }
    index
}

/// Gives people the roster's ids, and adds those of the roster who are not among them. A name
/// counts only where the round has no id for it, and nobody else has that name.
fn join_roster(people: &mut Vec<Person>, roster: &[Known]) {
    let lowered = |known: &Known| Vec::from_iter(known.ids.iter().map(|id| id.to_lowercase()));
    let named = |known: &Known| [name_key(&known.name)];
    let (by_id, by_name) = (index(roster.iter(), lowered), index(roster.iter(), named));
    let namesakes = index(people.iter().map(|person| &person.known), named);
    let mut absent: BTreeSet<usize> = (0..roster.len()).collect();
    for Person { known, warnings, .. } in people.iter_mut() {
        let name = name_key(&known.name);
        let has_only_a_name = !name.is_empty() && known.ids.iter().all(|id| *id == known.name);
        let mut fitting: BTreeSet<usize> =
            lowered(known).iter().filter_map(|id| by_id.get(id)).flatten().copied().collect();
        if fitting.is_empty() && has_only_a_name && namesakes[&name].len() == 1 {
            fitting.extend(by_name.get(&name).into_iter().flatten());
        }
        if let Some(&place) = fitting.first().filter(|_| fitting.len() == 1) {
            absent.remove(&place);
            let own = std::mem::replace(known, roster[place].clone());
            known.add_ids(&own.ids);
        } else if !known.ids.is_empty() {
            let why = "no one row of the course's roster has this student's id";
            warnings.push(Warning::plain(WarningKind::NotOnSheet, why.to_owned()));
        }
    }
    people.extend(
        absent
            .into_iter()
            .map(|place| Person { known: roster[place].clone(), ..Person::default() }),
    );
}

/// Everyone who handed in, is on the sheet or is on the roster, and what staff should know of the sheet.
pub fn of(
    round: &str,
    info: &RoundInfo,
    sheet: Option<&mut Sheet>,
    roster: &[Known],
) -> (Vec<Person>, Vec<String>) {
    let submitters = submitters(info);
    let class: Vec<&Identity> = submitters.iter().map(|one| &one.who).collect();
    let Matched { placements, absent, notices, listed } = match sheet {
        Some(sheet) => sheet.place(&class),
        None => Matched {
            placements: class.into_iter().map(Placement::of_download).collect(),
            ..Matched::default()
        },
    };
    let placed = submitters.into_iter().zip(placements);
    let mut people: Vec<Person> =
        placed.flat_map(|(one, placement)| of_submitter(one, placement, &listed)).collect();
    for absent in absent {
        people.extend(absent.placement.rows.first().map(|&row| Person {
            known: listed[&row].clone().into(),
            own_ids: vec![absent.who.id],
            row: Some(row),
            feedback_files: absent.placement.feedback_files.clone(),
            may_be_in_a_group: matches!(absent.why, Error::Review { .. }),
            ..Person::default()
        }));
    }
    if !roster.is_empty() {
        join_roster(&mut people, roster);
    }
    for Person { known, own_ids, warnings, hand_ins, .. } in
        people.iter_mut().filter(|one| one.known.ids.is_empty())
    {
        known.ids.push(format!("{round}/{}", own_ids.join("+")));
        if !hand_ins.is_empty() {
            let why = "Moodle's number is for this round alone, so the student's other rounds cannot be found. Give a worksheet with ID numbers or email addresses, or a roster";
            warnings.push(Warning::plain(WarningKind::NotOnSheet, why.to_owned()));
        }
    }
    // A number that is for this round alone may equal a stranger's lasting id, which comes first.
    let lasting: HashSet<String> = people.iter().flat_map(|one| one.known.ids.clone()).collect();
    let groups: HashSet<String> = people.iter().flat_map(|one| one.group_ids.clone()).collect();
    for person in &mut people {
        person.own_ids.retain(|id| !lasting.contains(id) && !groups.contains(id));
        person.own_ids.splice(..0, person.known.ids.clone());
        person.group_ids.retain(|id| !lasting.contains(id));
    }
    people.sort_by_cached_key(|person| natural_key(person.known.id()));
    (people, notices)
}
