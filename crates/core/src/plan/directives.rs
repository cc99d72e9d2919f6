//! The markers of a transcript that describe a value, or how the program ends.

use regex_lite::Regex;
use serde::Serialize;

use crate::prelude::*;
use crate::text::pattern;

/// A marker that describes a value, or how the program ends.
pub enum Directive {
    Like(Like),
    /// `[[eof]]`
    EndOfInput,
    /// `[[stderr TEXT]]`
    Stderr(String),
    /// `[[exit CODE]]` or `[[fails]]`
    Exit(Exit),
}

/// A value that may come in more than one form.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Like {
    /// What a report shows in its place.
    pub example: String,
    pub rule: Rule,
}

/// Which texts a [`Like`] takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Rule {
    Near {
        value: f64,
        allowed: f64,
    },
    /// A valid regular expression, anchored at its start.
    Regex(String),
}

/// How a program must end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Exit {
    Code(i32),
    /// With any code but 0.
    Failing,
}

impl Directive {
    /// Whether `text` starts with a directive, well formed or not.
    pub fn starts(text: &str) -> bool {
        pattern!(r"^\[\[((number|regex|stderr|exit) .*|eof|fails)\]\]").is_match(text)
    }

    /// The directive that `text` starts with, and the rest of the text.
    pub fn parse(text: &str) -> Result<(Self, &str), String> {
        let inner = &text[2..];
        if let Some(regex) = inner.strip_prefix("regex ") {
            let parts = pattern!(r"^/((?:[^/\\]|\\.)+)/ ?(.*?)\]\]").captures(regex).ok_or(
                "a regular expression is written [[regex /\\d+/ EXAMPLE]], with \\/ for a slash",
            )?;
            return Ok((Self::Like(like_regex(&parts[1], &parts[2])?), &regex[parts[0].len()..]));
        }
        if let Some(stderr) = inner.strip_prefix("stderr ") {
            let (wanted, rest) = stderr.rsplit_once("]]").unwrap_or_default();
            return Ok((Self::Stderr(wanted.trim().to_owned()), rest));
        }
        let (words, rest) = inner.split_once("]]").unwrap_or_default();
        let directive = match words.split_whitespace().collect::<Vec<_>>()[..] {
            ["eof"] => Self::EndOfInput,
            ["fails"] => Self::Exit(Exit::Failing),
            ["exit", code] if let Ok(code) = code.parse::<u8>() => {
                Self::Exit(Exit::Code(code.into()))
            }
            ["number", example, allowed]
                if let (Some(value), Some(allowed @ 0.0..)) =
                    (finite(example), finite(allowed)) =>
            {
                let rule = Rule::Near { value, allowed };
                Self::Like(Like { example: example.to_owned(), rule })
            }
            ["exit", ..] => return Err("an exit code is written [[exit 1]], from 0 to 255".into()),
            _ => {
                return Err(
                    "a number is written [[number 3.14 0.01]]: its value, and how far from it the program's may be".into(),
                );
            }
        };
        Ok((directive, rest))
    }
}

fn finite(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn like_regex(source: &str, example: &str) -> Result<Like, String> {
    Regex::new(source).map_err(|cause| format!("/{source}/ is no regular expression: {cause}"))?;
    let anchored = format!("^(?:{source})");
    let fits = Regex::new(&format!("{anchored}$")).is_ok_and(|whole| whole.is_match(example));
    if !fits {
        return Err(format!(
            "students see an example in place of /{source}/, and \"{example}\" does not match it. Write [[regex /{source}/ EXAMPLE]]"
        ));
    }
    Ok(Like { example: example.to_owned(), rule: Rule::Regex(anchored) })
}
