//! The title of a fault or a slip: what is wrong, in plain words that hold for every program that has it.

use crate::plan::Plan;
use crate::prelude::*;
use crate::result::slip::SlipKind;
use crate::result::symptom::{Answers, Symptom};
use crate::run::Limit;
use crate::text::catalogue::{Lang, catalogue, say};
use crate::text::{pattern, words};

catalogue!("messages.toml");

/// A longer message is quoted up to the last whole word within so many characters.
const LONGEST_QUOTE: usize = 60;

/// Makes titles in one language.
#[derive(Clone, Copy)]
pub struct Titler<'a> {
    /// The author's own titles, and what the prompts ask for.
    pub plan: &'a Plan,
    /// The language of the titles.
    pub lang: Lang,
}

/// `template` in quotes, with an ellipsis for each value, unless it has no words.
fn quoted(template: &str) -> Option<String> {
    let text = words(&template.replace("{}", "…"));
    let mut text = pattern!(r"[\s:=…]*[:=][\s…]*$|\s*…$").replace(&text, "").into_owned();
    if let Some((end, _)) = text.char_indices().nth(LONGEST_QUOTE) {
        text = format!("{} …", &text[..text[..end].rfind(' ').unwrap_or(end)]);
    }
    (text.contains(char::is_alphabetic) && template != "{picture}").then(|| format!("\"{text}\""))
}

impl Titler<'_> {
    fn named(self, key: &str) -> Option<String> {
        self.plan.fault_titles.get(key).map(|title| title.get(self.lang).to_owned())
    }

    fn message(self, template: &str) -> String {
        quoted(template).unwrap_or_else(|| match template {
            "{picture}" => say!(self.lang, "a-row"),
            _ => say!(self.lang, "a-value"),
        })
    }

    /// Where an answer was given, by what the author says that the prompt asks for.
    fn at(self, prompt: &str) -> String {
        let mut described =
            self.plan.questions.iter().filter(|question| prompt.contains(&question.text));
        match described.find_map(|question| question.asks.as_ref()) {
            Some(what) => say!(self.lang, "when-asking", what = what.get(self.lang)),
            None => quoted(prompt)
                .map_or(String::new(), |prompt| say!(self.lang, "at-prompt", prompt = prompt)),
        }
    }

    fn after(self, prompt: &Option<String>) -> String {
        let prompt = prompt.as_deref().and_then(quoted);
        prompt.map_or(String::new(), |prompt| say!(self.lang, "after-prompt", prompt = prompt))
    }

    fn answers(self, answers: &Answers) -> String {
        let lang = self.lang;
        match answers {
            Answers::Any => say!(lang, "allowed-answer"),
            Answers::Below(limit) => say!(lang, "below", limit = lang.number(limit)),
            Answers::Above(limit) => say!(lang, "above", limit = lang.number(limit)),
            Answers::Lowest(limit) => say!(lang, "lowest", limit = lang.number(limit)),
            Answers::Highest(limit) => say!(lang, "highest", limit = lang.number(limit)),
            Answers::Zero => say!(lang, "zero"),
            Answers::Negative => say!(lang, "negative"),
            Answers::Decimal => say!(lang, "decimal"),
            Answers::Empty => say!(lang, "empty"),
            Answers::Capitals => say!(lang, "capitals"),
            Answers::Text => say!(lang, "text"),
        }
    }

    /// The title of the fault with this `key`, which the `trigger` answers bring about.
    pub fn fault(self, key: &str, symptom: &Symptom, trigger: Option<&Answers>) -> String {
        self.named(key).unwrap_or_else(|| match trigger {
            Some(answers) => say!(
                self.lang,
                "triggered",
                title = self.symptom(symptom),
                answers = self.answers(answers)
            ),
            None => self.symptom(symptom),
        })
    }

    fn symptom(self, symptom: &Symptom) -> String {
        let lang = self.lang;
        match symptom {
            Symptom::DoesNotBuild => say!(lang, "does-not-build"),
            Symptom::PrintsNothing => say!(lang, "prints-nothing"),
            Symptom::ReadsAhead => say!(lang, "reads-ahead"),
            Symptom::Accepts { prompt, answers } => {
                say!(lang, "accepts", answers = self.answers(answers), at = self.at(prompt))
            }
            Symptom::Refuses { prompt, answers } => {
                say!(lang, "refuses", answers = self.answers(answers), at = self.at(prompt))
            }
            Symptom::WrongValue { message, place } => match (quoted(message), place) {
                (Some(message), Some(place)) => {
                    say!(lang, "wrong-value-at", message = message, place = place)
                }
                (Some(message), None) => say!(lang, "wrong-value", message = message),
                (None, _) if message == "{picture}" => say!(lang, "wrong-picture"),
                (None, _) => say!(lang, "wrong-result"),
            },
            Symptom::Replaces { due, printed } if printed.is_empty() => {
                say!(lang, "other-text", due = self.message(due))
            }
            Symptom::Replaces { due, printed } => {
                say!(lang, "replaces", due = self.message(due), printed = self.message(printed))
            }
            Symptom::LeavesOut { message } => {
                say!(lang, "leaves-out", message = self.message(message))
            }
            Symptom::PrintsUndue { message } => {
                say!(lang, "prints-undue", message = self.message(message))
            }
            Symptom::EndsEarly { due: Some(due), .. } => {
                say!(lang, "ends-before", due = self.message(due))
            }
            Symptom::EndsEarly { after, due: None } => {
                say!(lang, "ends-early", after = self.after(after))
            }
            Symptom::GoesOn { due: Some(due), .. } => {
                say!(lang, "goes-on-instead", due = self.message(due))
            }
            Symptom::GoesOn { after, due: None } => {
                say!(lang, "goes-on", after = self.after(after))
            }
            Symptom::AsksInstead { due: Some(due), asked: Some(asked) } => {
                say!(lang, "asks-instead", due = self.message(due), asked = self.message(asked))
            }
            Symptom::AsksInstead { .. } => say!(lang, "asks-wrongly"),
            Symptom::Slip { kind, subject } => self.slip("", *kind, subject),
            Symptom::Crashes { error, after } if error.is_empty() => {
                say!(lang, "crashes", after = self.after(after))
            }
            Symptom::Crashes { error, after } => say!(
                lang,
                "crashes-with",
                error = error.replace('#', "…"),
                after = self.after(after)
            ),
            Symptom::Exceeds { limit, after } => self.limit(*limit) + &self.after(after),
            Symptom::Breaks(name) => say!(lang, "breaks", rule = name.replace(['-', '_'], " ")),
            Symptom::Rejected(reason) if reason.is_empty() => say!(lang, "rejected"),
            Symptom::Rejected(reason) => reason.trim_end_matches('.').replace('#', "…"),
            Symptom::Other { during, cause, subject } => self.other(during, cause, subject),
        }
    }

    fn limit(self, limit: Limit) -> String {
        match limit {
            Limit::Cpu | Limit::Wall => say!(self.lang, "runs-out-of-time"),
            Limit::Output => say!(self.lang, "floods"),
            Limit::Memory | Limit::Disk | Limit::Processes => say!(self.lang, "uses-too-much"),
        }
    }

    fn other(self, during: &str, cause: &str, name: &str) -> String {
        let lang = self.lang;
        let name = &words(name);
        match (during, cause) {
            (_, "missing") => say!(lang, "lacks", name = name),
            (_, "file-missing") => say!(lang, "file-missing", name = name),
            (_, "file-differs") => say!(lang, "file-differs", name = name),
            (_, "no-result") => say!(lang, "no-result"),
            ("test", _) => say!(lang, "fails-test", name = name),
            ("command", _) => say!(lang, "fails-check", name = name),
            ("loading", _) => say!(lang, "does-not-load"),
            ("call", "wrong-value") => say!(lang, "returns-wrong-value", name = name),
            ("call", "wrong-type") => say!(lang, "returns-wrong-type", name = name),
            ("call", "returned-nothing") => say!(lang, "returns-nothing", name = name),
            ("call", "printed-instead") => say!(lang, "prints-instead", name = name),
            ("call", "returned-instead") => say!(lang, "returns-instead", name = name),
            ("call", "wrong-text") => say!(lang, "prints-wrong-text", name = name),
            ("call", "changed-argument") => say!(lang, "changes-argument", name = name),
            ("call", "wrong-error") => say!(lang, "lacks-error", name = name),
            ("call", "crashed" | "signalled") => say!(lang, "call-crashes", name = name),
            ("call", "exceeded") => say!(lang, "call-exceeds", name = name),
            ("call", "ended-early") => say!(lang, "call-exits", name = name),
            ("call", "wants-more" | "left-input") => say!(lang, "call-reads", name = name),
            ("call", _) => say!(lang, "cannot-be-called", name = name),
            (_, "exit-code" | "did-not-fail") => say!(lang, "wrong-exit-code"),
            (_, "stderr-lacks") => say!(lang, "stderr-lacks"),
            (_, "ended-early") => say!(lang, "ends-early", after = ""),
            (_, "deadlock") => say!(lang, "deadlock"),
            (_, "extra-line") => say!(lang, "own-text"),
            _ => say!(lang, "wrong-output"),
        }
    }

    /// The title of the slip with this `key`.
    pub fn slip(self, key: &str, kind: SlipKind, subject: &str) -> String {
        let (lang, message) = (self.lang, self.message(subject));
        self.named(key).unwrap_or_else(|| match kind {
            SlipKind::Unchecked | SlipKind::Reworded => say!(lang, "reworded", message = message),
            SlipKind::Typo => say!(lang, "typo", message = message),
            SlipKind::NumberFormat => say!(lang, "number-format", message = message),
            SlipKind::Late => say!(lang, "late", message = message),
            SlipKind::LeftOut if quoted(subject).is_none() => say!(lang, "decoration-left-out"),
            SlipKind::LeftOut => say!(lang, "left-out", message = message),
            SlipKind::Order => say!(lang, "order"),
            SlipKind::OwnText if subject.is_empty() => say!(lang, "own-text-at-end"),
            SlipKind::OwnText => say!(lang, "own-text-before", message = message),
            SlipKind::WaitAtEnd => say!(lang, "wait-at-end"),
            SlipKind::Spacing => say!(lang, "spacing"),
            SlipKind::Named => say!(lang, "named", name = subject.replace(['-', '_'], " ")),
        })
    }
}
