//! Compares a program's answers with the stored ones, and shows the smallest auction that it
//! got wrong.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::MESSAGES;
use super::auction::{Item, number};
use crate::games::{feedback_lang, invalid};
use crate::run::referee::{ACCEPTS, REJECTS};
use crate::text::catalogue::{Lang, say};
use crate::text::decode;

const SHOWN_ITEMS: usize = 6;
const QUOTED_CHARACTERS: usize = 30;

/// An auction of the input, with the right answer and the program's.
struct Answered<'a> {
    /// Its place in the input, from 1.
    number: usize,
    items: Vec<Item>,
    right: &'a str,
    given: &'a str,
}

impl Answered<'_> {
    fn largest_number(&self) -> u64 {
        let numbers = self.items.iter().flat_map(|item| [item.start, item.target, item.raise]);
        numbers.max().unwrap_or(0)
    }

    fn has_a_sold_item(&self) -> bool {
        self.items.iter().any(|item| item.start >= item.target)
    }
}

/// Checks the output on `output` by the Kattis protocol, and returns the exit code.
pub fn check(arguments: &[String], mut output: impl Read) -> io::Result<u8> {
    let [input, answers, feedback, ..] = arguments else {
        return Err(invalid("give INPUT ANSWER FEEDBACK_FOLDER"));
    };
    let mut printed = Vec::new();
    output.read_to_end(&mut printed)?;
    let printed = decode::output(&printed);
    let answers = fs::read_to_string(answers)?;
    let given: Vec<&str> = printed.split_whitespace().collect();
    let right: Vec<&str> = answers.split_whitespace().collect();
    if given == right {
        return Ok(ACCEPTS as u8);
    }
    let lang = feedback_lang();
    let message = match misshapen(&given, right.len(), lang) {
        Some(message) => message,
        None => smallest_wrong(&wrong_auctions(Path::new(input), &right, &given)?, lang),
    };
    fs::write(Path::new(feedback).join("teammessage.txt"), message)?;
    Ok(REJECTS as u8)
}

/// What is wrong with output that is not one answer for each of the auctions.
fn misshapen(given: &[&str], auctions: usize, lang: Lang) -> Option<String> {
    if let Some(word) = given.iter().find(|word| !["First", "Second"].contains(word)) {
        let start: String = word.chars().take(QUOTED_CHARACTERS).collect();
        let cut = if start == *word { "" } else { " …" };
        return Some(say!(lang, "other-word", word = start, cut = cut));
    }
    (given.len() != auctions)
        .then(|| say!(lang, "other-count", given = given.len(), auctions = auctions))
}

fn wrong_auctions<'a>(
    input: &Path,
    right: &[&'a str],
    given: &[&'a str],
) -> io::Result<Vec<Answered<'a>>> {
    let input = &mut BufReader::new(File::open(input)?);
    number(input)?;
    let mut wrong = Vec::new();
    for (at, (right, given)) in right.iter().zip(given).enumerate() {
        let items = (0..number(input)?).map(|_| Item::read(input)).collect::<io::Result<_>>()?;
        if right != given {
            wrong.push(Answered { number: at + 1, items, right, given });
        }
    }
    Ok(wrong)
}

fn smallest_wrong(wrong: &[Answered], lang: Lang) -> String {
    let size = |auction: &&Answered| (auction.items.len(), auction.largest_number());
    let Some(auction) = wrong.iter().min_by_key(size) else { return String::new() };
    let Answered { number, items, right, given } = auction;
    let mut lines = vec![say!(lang, "wrong-winner"), say!(lang, "smallest", number = number)];
    lines.push(format!("  {}", items.len()));
    lines.extend(items.iter().take(SHOWN_ITEMS).map(|item| format!("  {item}")));
    if items.len() > SHOWN_ITEMS {
        lines.push(say!(lang, "more-items", count = items.len() - SHOWN_ITEMS));
    }
    lines.push(say!(lang, "answers", right = right, given = given));
    lines.push(if wrong.iter().all(|auction| auction.largest_number() > i32::MAX as u64) {
        say!(lang, "hint-large")
    } else if wrong.iter().all(Answered::has_a_sold_item) {
        say!(lang, "hint-sold")
    } else if items.len() == 1 {
        say!(lang, "hint-one-item")
    } else {
        say!(lang, "hint-several-items")
    });
    lines.join("\n")
}
