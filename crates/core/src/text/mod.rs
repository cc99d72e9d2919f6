//! Text as programs print it, and as people are shown it.

pub mod catalogue;
pub mod printed;
pub mod visible;

/// A regular expression that is compiled on first use.
#[macro_export]
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: $crate::prelude::LazyLock<regex_lite::Regex> =
            $crate::prelude::LazyLock::new(|| {
                regex_lite::Regex::new($source).expect("a valid pattern")
            });
        &*PATTERN
    }};
}
use crate::prelude::*;
pub use pattern;

/// "Did you mean" for a mistyped name, or else the list to choose from.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "There are none to choose from.".to_owned(),
        Some(best) if likeness(best) > 0.8 || known.len() > 30 => format!("Did you mean `{best}`?"),
        Some(_) => format!("Choose from: {}.", known.join(", ")),
    }
}

/// "1 case", "2 cases": for the messages to staff and authors, which are in English.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A plain enum's value, as the JSON reports spell it.
pub fn json_name(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// Orders `2` before `10`.
pub fn natural_key(name: &str) -> (String, String) {
    let pad = |digits: &regex_lite::Captures| format!("{:0>20}", &digits[0]);
    (pattern!(r"\d+").replace_all(name, pad).to_lowercase(), name.to_owned())
}

/// The first `most` characters, with an ellipsis if there were more.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// One word of a command line that the user can paste into a shell.
pub fn shell_word(word: &str) -> String {
    let plain =
        |c: char| c.is_alphanumeric() || "/._-=+:,@".contains(c) || cfg!(windows) && c == '\\';
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\"\""))
    } else {
        shlex::try_quote(&word.replace('\0', ""))
            .map(|quoted| quoted.into_owned())
            .unwrap_or_default()
    }
}

/// The last line that is not blank.
pub fn last_line(text: &str) -> &str {
    text.trim_end().lines().last().unwrap_or_default()
}

/// `text` with one space between its words, and none around them.
pub fn words(text: &str) -> String {
    let words = text.split([' ', '\t', '\n', '\x0b', '\x0c', '\r']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// What lines that differ only in numbers and spacing have in common: each number becomes `#`.
pub fn template(line: &str) -> String {
    let mut template = String::with_capacity(line.len());
    for character in words(line).chars() {
        if !character.is_ascii_digit() {
            template.push(character);
        } else if !template.ends_with('#') {
            if template == "-" || template.ends_with(" -") {
                template.pop();
            }
            template.push('#');
        }
    }
    template
}
