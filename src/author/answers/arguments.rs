//! The calls that a pattern such as `median({}, {}, {})` stands for.

use indexmap::IndexSet;

use super::field::Field;
use super::form::{AnswerForm, ListEnd};
use super::rows;
use crate::assignment::generate::CallPattern;
use crate::random::Random;
use crate::text::{count, pattern};

const MANY: &str = "{...}";
const ROWS_BEFORE_THRESHOLDS: usize = 16;
/// No value has it.
const BREAK: &str = "\n";

/// The calls to try, the most telling first. `thresholds` are numbers at which the result may
/// turn. An error says what is wrong with the pattern.
pub fn calls(pattern: &CallPattern, thresholds: &[i64]) -> Result<Vec<String>, String> {
    let places: Vec<_> = pattern!(r#"["']?\{(\.\.\.)?\}["']?"#).find_iter(&pattern.call).collect();
    if places.is_empty() || places.len() != pattern.fields.len() {
        return Err(format!(
            "it has {} and {}. Write {{}} for each field, or {MANY} for many values of one",
            count(places.len(), "place"),
            count(pattern.fields.len(), "field")
        ));
    }
    let skipped: Vec<String> = pattern.skip.iter().map(ToString::to_string).collect();
    let fields = pattern.fields.iter().map(|values| Field::new(values.answers(), &skipped));
    let fields: Vec<Field> = fields.collect::<Result<_, _>>()?;
    let random = &mut Random::seeded(3);
    let mut rows = rows::rows(&fields, random);
    let first = rows.len().min(ROWS_BEFORE_THRESHOLDS);
    rows.splice(first..first, rows::at_thresholds(&fields, thresholds, random));
    let mut lists = Vec::new();
    for (place, field) in places.iter().zip(&fields) {
        let is_list = place.as_str().contains(MANY);
        lists.push(if is_list { lists_of(field, &skipped, random) } else { Vec::new() });
    }
    let mut calls = IndexSet::new();
    for turn in 0..lists.iter().map(Vec::len).fold(rows.len(), usize::max) {
        let mut call = String::new();
        let mut copied = 0;
        for (number, place) in places.iter().enumerate() {
            let values = match &lists[number][..] {
                [] => std::slice::from_ref(&rows[turn % rows.len()][number]),
                lists => &lists[(turn + number) % lists.len()],
            };
            let spelt: Vec<String> =
                values.iter().map(|value| spell(place.as_str(), value)).collect();
            call += &pattern.call[copied..place.start()];
            call += &spelt.join(", ");
            copied = place.end();
        }
        calls.insert(call + &pattern.call[copied..]);
    }
    Ok(calls.into_iter().collect())
}

fn lists_of(field: &Field, skipped: &[String], random: &mut Random) -> Vec<Vec<String>> {
    let may_be_empty = !skipped.iter().any(|kind| kind == "empty");
    let list = Some(ListEnd { separator: BREAK.to_owned(), sentinel: String::new(), may_be_empty });
    let form = AnswerForm { fields: vec![field.clone()], separator: String::new(), list };
    let items = |answer: &String| answer.split_terminator(BREAK).map(str::to_owned).collect();
    form.answers(random).iter().map(items).collect()
}

/// A place in quotes takes its value as a string.
fn spell(place: &str, value: &str) -> String {
    let (before, rest) = place.split_once('{').unwrap_or_default();
    let after = rest.split_once('}').unwrap_or_default().1;
    if before.is_empty() && after.is_empty() {
        return value.to_owned();
    }
    let quote = if before.is_empty() { after } else { before };
    let escaped = value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    format!("{before}{escaped}{after}")
}
