//! Plain values, as a `.calls` file writes them and as the driver describes them.

use crate::prelude::*;
use crate::text::pattern;

/// Deeper nesting is no literal, so that no text can exhaust the stack.
const DEEPEST: usize = 110;

/// A value that is made only of the built-in types.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    /// Its digits, since it may be of any size.
    Int(String),
    Float(f64),
    /// By code points, which need not be valid characters.
    Str(Vec<u32>),
    Bytes(Vec<u32>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// Each entry is a tuple of its key and its value.
    Dict(Vec<Value>),
}

impl Value {
    /// `None` unless all of `text` is one literal.
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader { rest: text };
        let value = reader.value(0)?;
        reader.rest.trim().is_empty().then_some(value)
    }

    /// The name of its type, as students know it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
        }
    }
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn takes(&mut self, word: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(word);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        self.rest = self.rest.trim_start();
        if depth > DEEPEST {
            return None;
        }
        match self.rest.chars().next()? {
            '\'' | '"' => self.string().map(Value::Str),
            'b' if self.rest[1..].starts_with(['\'', '"']) => {
                self.rest = &self.rest[1..];
                self.string().map(Value::Bytes)
            }
            '[' => self.items("[", "]", depth).map(Value::List),
            '(' => self.tuple(depth),
            '{' => self.set_or_dict(depth),
            _ => self.word(depth),
        }
    }

    fn word(&mut self, depth: usize) -> Option<Value> {
        let words = [
            ("None", Value::None),
            ("True", Value::Bool(true)),
            ("False", Value::Bool(false)),
            ("inf", Value::Float(f64::INFINITY)),
            ("-inf", Value::Float(f64::NEG_INFINITY)),
            ("nan", Value::Float(f64::NAN)),
            ("set()", Value::Set(Vec::new())),
            ("frozenset()", Value::Set(Vec::new())),
        ];
        for (word, value) in words {
            if self.takes(word) {
                return Some(value);
            }
        }
        if self.takes("frozenset(") {
            let set = self.value(depth + 1)?;
            return (self.takes(")") && matches!(set, Value::Set(_))).then_some(set);
        }
        // `007` is text that a program printed.
        let end = self.rest.find(|c| !"0123456789+-.eE".contains(c)).unwrap_or(self.rest.len());
        let (number, rest) = self.rest.split_at(end);
        self.rest = rest;
        if pattern!(r"^(0|-?[1-9]\d*)$").is_match(number) {
            return Some(Value::Int(number.to_owned()));
        }
        let is_float = pattern!(r"^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$").is_match(number);
        number.parse().ok().filter(|_| is_float).map(Value::Float)
    }

    fn items(&mut self, open: &str, close: &str, depth: usize) -> Option<Vec<Value>> {
        self.takes(open);
        let mut items = Vec::new();
        while !self.takes(close) {
            items.push(self.value(depth + 1)?);
            if !self.takes(",") {
                return self.takes(close).then_some(items);
            }
        }
        Some(items)
    }

    /// `(3)` is text that a program printed.
    fn tuple(&mut self, depth: usize) -> Option<Value> {
        let start = self.rest;
        let items = self.items("(", ")", depth)?;
        let written = &start[..start.len() - self.rest.len() - 1];
        (items.len() != 1 || written.trim_end().ends_with(',')).then_some(Value::Tuple(items))
    }

    fn set_or_dict(&mut self, depth: usize) -> Option<Value> {
        self.takes("{");
        let mut members = Vec::new();
        let mut entries = Vec::new();
        while !self.takes("}") {
            let key = self.value(depth + 1)?;
            if self.takes(":") {
                entries.push(Value::Tuple(vec![key, self.value(depth + 1)?]));
            } else {
                members.push(key);
            }
            if !self.takes(",") && !self.rest.trim_start().starts_with('}') {
                return None;
            }
        }
        if members.is_empty() {
            return Some(Value::Dict(entries));
        }
        entries.is_empty().then_some(Value::Set(members))
    }

    fn string(&mut self) -> Option<Vec<u32>> {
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
fn unescape(characters: &mut core::str::Chars, text: &mut Vec<u32>) -> Option<()> {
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
