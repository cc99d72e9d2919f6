//! The parts that the literals of all languages are made of.

use grader_core::plan::calls::Value;

use crate::text::pattern;

/// Deeper nesting is no literal, so that no text can exhaust the stack.
const DEEPEST: usize = 110;

/// Reads one value of a language, at a reader's place.
pub(in crate::language) type Grammar = fn(&mut Reader) -> Option<Value>;

/// A place in a literal.
pub(in crate::language) struct Reader<'a> {
    /// What is still to be read.
    pub rest: &'a str,
    /// How many values the place is inside of. The whole literal counts.
    pub depth: usize,
    grammar: Grammar,
}

/// The value, if all of `text` is one literal of `grammar`.
pub(in crate::language) fn read(text: &str, grammar: Grammar) -> Option<Value> {
    let mut reader = Reader { rest: text, depth: 0, grammar };
    let value = reader.value()?;
    reader.rest.trim().is_empty().then_some(value)
}

impl Reader<'_> {
    /// Goes past `text`, if it comes next.
    pub fn takes(&mut self, text: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(text);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Any value.
    pub fn value(&mut self) -> Option<Value> {
        self.rest = self.rest.trim_start();
        self.depth += 1;
        let value = if self.depth > DEEPEST { None } else { (self.grammar)(self) };
        self.depth -= 1;
        value
    }

    /// The value of the one of `words` that comes next, as a whole word.
    pub fn word<const N: usize>(&mut self, words: [(&str, Value); N]) -> Option<Value> {
        let (word, value) = words.into_iter().find(|(word, _)| {
            self.rest
                .strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        })?;
        self.takes(word).then_some(value)
    }

    /// A number. `007` is none: it is text that a program printed.
    pub fn number(&mut self) -> Option<Value> {
        let found =
            pattern!(r"^-?(?:0|[1-9]\d*)((?:\.\d+)?(?:[eE][-+]?\d+)?)").captures(self.rest)?;
        let digits = &found[0];
        self.rest = &self.rest[digits.len()..];
        Some(match &found[1] {
            "" if digits != "-0" => Value::Int(digits.to_owned()),
            _ => Value::Float(digits.parse().ok()?),
        })
    }

    /// A number that may have the letter of its type after it, as in `2.5f` and `3L`.
    pub fn typed_number(&mut self) -> Option<Value> {
        let number = self.number()?;
        let Some(rest) = self.rest.strip_prefix(['f', 'L']) else { return Some(number) };
        self.rest = rest;
        Some(if let Value::Float(single) = number { Value::Single(single) } else { number })
    }

    /// The values up to `close`, with commas between them.
    pub fn items(&mut self, close: &str) -> Option<Vec<Value>> {
        self.list(close, Self::value)
    }

    /// A dictionary or, if nothing in it has one of `signs` after it, the members of `alone`.
    pub fn in_braces(&mut self, signs: &[&str], alone: fn(Vec<Value>) -> Value) -> Option<Value> {
        let mut pairs = 0;
        let members = self.list("}", |reader| {
            let key = reader.value()?;
            if !signs.iter().any(|sign| reader.takes(sign)) {
                return Some(key);
            }
            pairs += 1;
            Some(Value::Tuple(vec![key, reader.value()?]))
        })?;
        if pairs == members.len() {
            return Some(Value::Dict(members));
        }
        (pairs == 0).then(|| alone(members))
    }

    fn list(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while !self.takes(close) {
            items.push(item(self)?);
            if !self.takes(",") {
                return self.takes(close).then_some(items);
            }
        }
        Some(items)
    }

    /// The code points between the quote that comes next and its pair.
    pub fn string(&mut self) -> Option<Vec<u32>> {
        let mut characters = self.rest.chars();
        let quote = characters.next()?;
        let mut text = Vec::new();
        loop {
            match characters.next().filter(|&character| character != '\n')? {
                character if character == quote => break,
                '\\' => unescape(&mut characters, &mut text)?,
                character => text.push(character.into()),
            }
        }
        self.rest = characters.as_str();
        Some(text)
    }
}

/// Reads what follows a backslash into `text`.
fn unescape(characters: &mut std::str::Chars, text: &mut Vec<u32>) -> Option<()> {
    let letter = characters.next()?;
    let mut hexadecimal = |length| {
        let digits: String = characters.take(length).collect();
        u32::from_str_radix(&digits, 16).ok()
    };
    match letter {
        'x' => text.push(hexadecimal(2)?),
        'u' => text.push(hexadecimal(4)?),
        'U' => text.push(hexadecimal(8)?),
        'n' => text.push('\n'.into()),
        'r' => text.push('\r'.into()),
        't' => text.push('\t'.into()),
        '0' => text.push(0),
        '\\' | '\'' | '"' => text.push(letter.into()),
        other => text.extend([u32::from('\\'), other.into()]),
    }
    Some(())
}
