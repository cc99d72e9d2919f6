//! Gradescope: folders `submission_N`, with their submitters in a YAML file.

use std::collections::HashMap;

use serde_json::Value;

use super::claim::{Claim, Reading, read_all};
use crate::class::identity::IdSource;
use crate::error::Result;
use crate::submission::archive::Entry;
use crate::text::pattern;
use crate::time::Time;

const LIST: &str = "submission_metadata.yml";

/// By folder. The file also holds every earlier result, with Ruby's tags, so only these are parsed.
fn submitters(list: &str) -> HashMap<&str, Vec<Value>> {
    let mut blocks: HashMap<&str, String> = HashMap::new();
    let mut folder = "";
    let mut inside = false;
    for line in list.lines() {
        let indent = line.len() - line.trim_start().len();
        if indent == 0 {
            folder = line.trim_end().trim_end_matches(':');
        } else if indent == 2 && !line.trim_start().starts_with('-') {
            inside = line.trim_start().starts_with(":submitters:");
        } else if inside {
            *blocks.entry(folder).or_default() += &format!("{line}\n");
        }
    }
    blocks
        .iter()
        .map(|(folder, block)| (*folder, serde_saphyr::from_str(block).unwrap_or_default()))
        .collect()
}

/// When each folder's submission was made. The earlier ones in its history are indented further.
fn times(list: &str) -> HashMap<&str, Time> {
    let mut times = HashMap::new();
    let mut folder = "";
    for line in list.lines() {
        if !line.starts_with(' ') {
            folder = line.trim_end().trim_end_matches(':');
        } else if let Some(time) = line.strip_prefix("  :created_at:") {
            times.extend(
                time.trim().trim_matches(['\'', '"']).parse().ok().map(|time| (folder, time)),
            );
        }
    }
    times
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn claim(
    path: &str,
    submitters: &HashMap<&str, Vec<Value>>,
    times: &HashMap<&str, Time>,
) -> Option<Claim> {
    let parts = pattern!(r"(?s)^(submission_\d+)/?(.*)$").captures(path)?;
    let folder = &parts[1];
    if !parts[2].is_empty() && !path.starts_with(&format!("{folder}/")) {
        return None;
    }
    let people = submitters.get(folder).map_or(&[][..], Vec::as_slice);
    let ids: Vec<String> = people
        .iter()
        .filter_map(|person| text(&person[":sid"]).or(text(&person[":email"])))
        .collect();
    let names: Vec<String> = people.iter().filter_map(|person| text(&person[":name"])).collect();
    let joined = |parts: &[String], with| {
        if parts.is_empty() { folder.to_owned() } else { parts.join(with) }
    };
    let mut claim =
        Claim::new(IdSource::Listed, &joined(&ids, "+"), &joined(&names, ", "), &parts[2]);
    claim.origin = folder.to_owned();
    claim.time = times.get(folder).copied();
    if ids.len() > 1 {
        claim.who.members = ids;
    }
    Some(claim)
}

/// Nothing, if the list of submitters is not there.
pub fn read(entries: &[Entry]) -> Result<Vec<Reading>> {
    let Some(list) = entries.iter().find(|entry| entry.path == LIST) else {
        return Ok(Vec::new());
    };
    let list = list.text()?;
    let (submitters, times) = (submitters(&list), times(&list));
    Ok(read_all(entries, Some(LIST), |entry| claim(&entry.path, &submitters, &times).into()))
}
