//! The answers to try at each kind of prompt: the author's, and the traps made from them.

use crate::assignment::generate::{Answer, Generate, Prompt};
use crate::error::{Error, Result};
use crate::text::pattern;

const LONGEST_RANGE: i64 = 1000;

#[derive(Clone, Debug)]
pub struct Choice {
    pub text: String,
    pub is_trap: bool,
    pub group: String,
    pub trap_group: String,
}

/// The entries of the manifest that share a text.
pub struct PromptKind {
    pub text: String,
    pub choices: Vec<Choice>,
}

fn range(answer: &Answer) -> Option<(i64, i64)> {
    match answer {
        Answer::Number(number) => Some(((*number).into(), (*number).into())),
        Answer::Text(text) => {
            let ends = pattern!(r"^(-?\d{1,18})\s*\.\.=?\s*(-?\d{1,18})$").captures(text)?;
            Some((ends[1].parse().ok()?, ends[2].parse().ok()?))
        }
    }
}

fn spell(answers: &[Answer], prompt: &Prompt) -> Result<Vec<String>> {
    let mistake = |what: String| {
        Error::Author(format!("assignment.toml: at the prompt \"{}\", {what}", prompt.text))
    };
    let mut spelled = Vec::new();
    for answer in answers {
        match (range(answer), answer) {
            (Some((low, high)), _)
                if low > high
                    || high - low >= LONGEST_RANGE
                    || i32::try_from(low).and(i32::try_from(high)).is_err() =>
            {
                return Err(mistake(format!(
                    "{low}..{high} must hold 1 to {LONGEST_RANGE} numbers within 32 bits. List a few values of a wide range, with its edges"
                )));
            }
            (Some((low, high)), _) => spelled.extend((low..=high).map(|number| number.to_string())),
            (None, Answer::Text(text)) if !text.contains(['\n', '\r']) => {
                spelled.push(text.clone())
            }
            (None, _) => {
                return Err(mistake(
                    "an answer has a line break. Give one line at a time".to_owned(),
                ));
            }
        }
    }
    Ok(spelled)
}

/// Each trap with the name of its kind, by which `skip` can leave it out.
fn traps(prompt: &Prompt) -> Vec<(&'static str, String)> {
    let mut traps = Vec::new();
    let ranges: Vec<(i64, i64)> = prompt.answers.iter().filter_map(range).collect();
    if let Some((low, high)) =
        ranges.iter().map(|range| range.0).min().zip(ranges.iter().map(|range| range.1).max())
    {
        // Values that are merely listed are samples: only the outermost are edges.
        let edges = ranges.iter().copied().filter(|(low, high)| low < high).chain([(low, high)]);
        let mut numbers: Vec<_> =
            edges.flat_map(|(low, high)| [("below", low - 1), ("above", high + 1)]).collect();
        // Compared as text, 3 and 200 both lie between 20 and 40.
        numbers.extend([
            ("zero", 0),
            ("negative", -1),
            ("negative", -high.abs()),
            ("digits", (low + high) / 20),
            ("digits", low * 10),
            ("digits", high * 11),
        ]);
        traps.extend(
            numbers
                .into_iter()
                .filter(|(_, number)| i32::try_from(*number).is_ok())
                .map(|(kind, number)| (kind, number.to_string())),
        );
    }
    for word in prompt.answers.iter().filter_map(|answer| match answer {
        Answer::Text(word) if range(answer).is_none() => Some(word),
        _ => None,
    }) {
        let letters: Vec<char> = word.chars().collect();
        let upper_where = |test: fn(usize) -> bool| -> String {
            letters
                .iter()
                .enumerate()
                .map(|(at, c)| {
                    if test(at) {
                        c.to_uppercase().to_string()
                    } else {
                        c.to_lowercase().to_string()
                    }
                })
                .collect()
        };
        traps.extend(
            [|_| false, |_| true, |at| at == 0, |at| at % 2 == 1]
                .map(|test| ("case", upper_where(test))),
        );
        if letters.len() > 1 {
            traps.extend(
                [&letters[..1], &letters[..letters.len() - 1], &letters[1..]]
                    .map(|part| ("part", String::from_iter(part).trim().to_owned())),
            );
        }
        traps.extend([
            ("more", format!("{word}x")),
            ("other", "xyz".to_owned()),
            ("empty", String::new()),
        ]);
    }
    traps
}

pub fn prompt_kinds(generate: &Generate) -> Result<Vec<PromptKind>> {
    let mut kinds: Vec<PromptKind> = Vec::new();
    for is_trap in [false, true] {
        for prompt in &generate.prompts {
            let mut texts = spell(if is_trap { &prompt.traps } else { &prompt.answers }, prompt)?;
            if is_trap {
                let (skipped, made) = (spell(&prompt.skip, prompt)?, traps(prompt));
                let is_known = |skip: &&String| {
                    skip.parse::<i32>().is_ok()
                        || made.iter().any(|(kind, trap)| kind == skip || trap == *skip)
                };
                if let Some(unknown) = skipped.iter().find(|skip| !is_known(skip)) {
                    let advice = crate::text::suggest(
                        unknown,
                        made.iter()
                            .map(|(kind, _)| *kind)
                            .collect::<std::collections::BTreeSet<_>>(),
                    );
                    return Err(Error::Author(format!(
                        "assignment.toml: the prompt \"{}\" has no trap `{unknown}` to skip. {advice}",
                        prompt.text
                    )));
                }
                let ruled_out = |trap: &String| {
                    skipped.contains(trap)
                        || made.iter().any(|(kind, same)| {
                            same == trap && skipped.iter().any(|skip| skip == kind)
                        })
                };
                texts.extend(
                    made.iter().map(|(_, trap)| trap).filter(|trap| !ruled_out(trap)).cloned(),
                );
            } else if texts.is_empty() {
                return Err(Error::Author(format!(
                    "assignment.toml: the prompt \"{}\" needs `answers`",
                    prompt.text
                )));
            }
            let at = kinds.iter().position(|kind| kind.text == prompt.text).unwrap_or_else(|| {
                kinds.push(PromptKind { text: prompt.text.clone(), choices: Vec::new() });
                kinds.len() - 1
            });
            let trap_group = prompt.trap_group.as_ref().unwrap_or(&prompt.group);
            for text in texts {
                if !kinds[at].choices.iter().any(|choice| choice.text == text) {
                    kinds[at].choices.push(Choice {
                        text,
                        is_trap,
                        group: prompt.group.clone(),
                        trap_group: trap_group.clone(),
                    });
                }
            }
        }
    }
    Ok(kinds)
}
