//! How each course system names the files of its download.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::Claim;
use crate::error::Result;
use crate::submission::archive::Entry;
use crate::text::pattern;

pub enum Reading {
    Student(Box<Claim>),
    /// The download's own list of submissions.
    List,
    Unknown,
}

type System = fn(&[Entry]) -> Result<Vec<Reading>>;

/// The first system whose names fit at least half of the files.
pub fn recognise(entries: &[Entry]) -> Result<(&'static str, Vec<Reading>)> {
    let systems: [(&str, System); 5] = [
        ("Moodle", moodle),
        ("Gradescope", gradescope),
        ("A+", aplus),
        ("Blackboard", blackboard),
        ("Canvas", canvas),
    ];
    for (name, system) in systems {
        let readings = system(entries)?;
        let students =
            readings.iter().filter(|reading| matches!(reading, Reading::Student(_))).count();
        if students > 0
            && students
                >= readings.iter().filter(|reading| matches!(reading, Reading::Unknown)).count()
        {
            return Ok((name, readings));
        }
    }
    Ok(("plain", entries.iter().map(|_| Reading::Unknown).collect()))
}

fn each(entries: &[Entry], list: &str, read: impl Fn(&Entry) -> Option<Claim>) -> Vec<Reading> {
    let reading = |entry: &Entry| {
        if entry.path == list {
            Reading::List
        } else {
            read(entry).map_or(Reading::Unknown, |claim| Reading::Student(Box::new(claim)))
        }
    };
    entries.iter().map(reading).collect()
}

fn claim(id: &str, name: &str, path: &str) -> Claim {
    Claim {
        id: id.to_owned(),
        name: name.to_owned(),
        path: path.to_owned(),
        origin: name.to_owned(),
        ..Default::default()
    }
}

fn moodle(entries: &[Entry]) -> Result<Vec<Reading>> {
    Ok(each(entries, "", |entry| {
        let parts = pattern!(r"(?s)^([^/]*?)_(\d+)_assignsubmission_[a-z]+(_/|/|_|$)(.*)")
            .captures(&entry.path)?;
        let separator = if entry.is_folder() && !parts[3].contains('/') {
            format!("{}/", &parts[3])
        } else {
            parts[3].to_owned()
        };
        let feedback_prefix =
            Some(format!("{}_{}_assignsubmission_file{separator}", &parts[1], &parts[2]));
        Some(Claim { feedback_prefix, ..claim(&parts[2], &parts[1], &parts[4]) })
    }))
}

fn canvas(entries: &[Entry]) -> Result<Vec<Reading>> {
    let readings = each(entries, "", |entry| {
        let anonymous =
            pattern!(r"^(?:LATE_)?(anon)_([A-Za-z0-9]{5})_(?:\d+_([^/]+)|((?:text|link)\.html))$")
                .captures(&entry.path);
        let parts = anonymous.or(pattern!(
            r"^([^A-Z/ ]*?)(?:_LATE)?_(\d+)_(?:\d+_([^/]+)|((?:text|link)\.html))$"
        )
        .captures(&entry.path))?;
        Some(claim(&parts[2], &parts[1], parts.get(3).or(parts.get(4))?.as_str()))
    });
    // Names like ada_2031_02_lab.py fit the pattern too, but there many names share one "id".
    let mut names = HashMap::new();
    let fits = |reading: &Reading| matches!(reading, Reading::Student(claim) if *names.entry(claim.id.clone()).or_insert(claim.name.clone()) != claim.name);
    Ok(if readings.iter().any(fits) { Vec::new() } else { readings })
}

fn blackboard(entries: &[Entry]) -> Result<Vec<Reading>> {
    let attempt = pattern!(r"^([^/]+)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$");
    let mut people = HashMap::new();
    let mut true_names = HashMap::new();
    for (entry, parts) in entries
        .iter()
        .filter_map(|entry| Some((entry, attempt.captures(&entry.path)?)))
        .filter(|(_, parts)| parts.get(3).is_none())
    {
        // The labels follow the locale, so only the shape of the receipt is read.
        let receipt = entry.text().unwrap_or_default();
        let person = pattern!(r"\A[^:\n]+: *(.*) \((.+)\)")
            .captures(&receipt)
            .filter(|person| parts[1].ends_with(&person[2]));
        people.extend(
            person
                .map(|person| (parts[1].to_owned(), (person[2].to_owned(), person[1].to_owned()))),
        );
        let stem = entry.path.trim_end_matches(".txt");
        let files = pattern!(r"(?m)^\t[^:\n]+: *(.+)\n\t[^:\n]+: *(.+)$")
            .captures_iter(&receipt)
            .filter(|file| file[2].starts_with(stem));
        true_names.extend(files.map(|file| (file[2].to_owned(), file[1].to_owned())));
    }
    let stems: Vec<&str> = entries
        .iter()
        .filter_map(|entry| Some(attempt.captures(&entry.path)?.get(1)?.as_str()))
        .collect();
    let first = stems.first().copied().unwrap_or_default();
    let title = first
        .rmatch_indices('_')
        .map(|(at, _)| &first[..=at])
        .find(|title| stems.iter().all(|stem| stem.starts_with(title)))
        .unwrap_or_default();
    Ok(each(entries, "", |entry| {
        let parts = attempt.captures(&entry.path)?;
        let username = parts[1].strip_prefix(title)?.to_owned();
        let (id, name) = people.get(&parts[1]).cloned().unwrap_or((username.clone(), username));
        let path = true_names
            .get(&entry.path)
            .map_or(parts.get(3).map_or("receipt.txt", |name| name.as_str()), String::as_str);
        Some(Claim {
            attempt: parts[2].to_owned(),
            origin: parts[1].to_owned(),
            ..claim(&id, &name, path)
        })
    }))
}

fn aplus(entries: &[Entry]) -> Result<Vec<Reading>> {
    let list = entries
        .iter()
        .find(|entry| entry.path == "info.csv")
        .map(Entry::text)
        .transpose()?
        .unwrap_or_default();
    // It is written without quoting, so the fields are found from both ends.
    let row = pattern!(r"(?m)^([^,]+),[^,]*,([^,]*),(.*?)(?:,\d+(?:,\d+(?:,(.*),[^,]*,\d+)?)?)?$");
    let rows: HashMap<&str, regex_lite::Captures> =
        row.captures_iter(&list).filter_map(|row| Some((row.get(1)?.as_str(), row))).collect();
    Ok(each(entries, "info.csv", |entry| {
        let parts = pattern!(r"^([^/]+)_file\d+_submission(\d+)$").captures(&entry.path)?;
        let field = |number| rows.get(&*entry.path)?.get(number).map(|field| field.as_str());
        let name = field(4).unwrap_or(&parts[1]);
        // Students without an id are all called None.
        let id = if &parts[1] == "None" && name != "None" { name } else { &parts[1] };
        let attempt = format!(
            "{} {:0>9}",
            field(2).unwrap_or_default().split('.').next().unwrap_or_default(),
            &parts[2]
        );
        let members = id.split('+').filter(|_| id.contains('+')).map(str::to_owned).collect();
        Some(Claim {
            attempt,
            members,
            origin: String::new(),
            ..claim(id, name, field(3).unwrap_or(&entry.path))
        })
    }))
}

fn gradescope(entries: &[Entry]) -> Result<Vec<Reading>> {
    const LIST: &str = "submission_metadata.yml";
    let Some(list) =
        entries.iter().find(|entry| entry.path == LIST).map(Entry::text).transpose()?
    else {
        return Ok(Vec::new());
    };
    // The file also holds every earlier result, with Ruby's tags. Only the submitters are parsed.
    let mut blocks: BTreeMap<&str, String> = BTreeMap::new();
    let (mut folder, mut inside) = ("", false);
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
    let submitters: HashMap<&str, Vec<Value>> = blocks
        .iter()
        .map(|(folder, block)| (*folder, serde_saphyr::from_str(block).unwrap_or_default()))
        .collect();
    Ok(each(entries, LIST, |entry| {
        let parts = pattern!(r"(?s)^(submission_\d+)(?:/(.*))?$").captures(&entry.path)?;
        let people = submitters.get(&parts[1]).map_or(&[][..], Vec::as_slice);
        let text = |value: &Value| {
            value
                .as_str()
                .map(str::to_owned)
                .or(value.as_u64().map(|number| number.to_string()))
                .filter(|text| !text.is_empty())
        };
        let ids: Vec<String> = people
            .iter()
            .filter_map(|person| text(&person[":sid"]).or(text(&person[":email"])))
            .collect();
        let names: Vec<String> =
            people.iter().filter_map(|person| text(&person[":name"])).collect();
        let joined = |parts_of: &[String], with| {
            if parts_of.is_empty() { parts[1].to_owned() } else { parts_of.join(with) }
        };
        let claim = claim(
            &joined(&ids, "+"),
            &joined(&names, ", "),
            parts.get(2).map_or("", |path| path.as_str()),
        );
        Some(Claim {
            members: if ids.len() > 1 { ids } else { Vec::new() },
            origin: parts[1].to_owned(),
            ..claim
        })
    }))
}
