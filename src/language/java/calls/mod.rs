//! Calls in Java: how its statements, values and errors are written.

mod harness;

use grader_core::plan::calls::{Notation, Outline, Value};

use super::Java;
use crate::language::braces::{code, line_at, outermost};
use crate::language::calls::literal::{self, Reader};
use crate::language::calls::{CallDriver, CallSupport, Definition, statement};
use crate::text::pattern;

impl Notation for Java {
    fn comment(&self) -> &'static str {
        "//"
    }

    fn nothing(&self) -> &'static str {
        "void"
    }

    fn literal(&self, text: &str) -> Option<Value> {
        literal::read(text, value)
    }

    fn type_name(&self, value: &Value) -> &'static str {
        match value {
            Value::Nothing => "void",
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Int(_) => "int",
            Value::Float(_) => "double",
            Value::Single(_) => "float",
            Value::Str(_) | Value::Bytes(_) => "String",
            Value::List(_) | Value::Tuple(_) => "List",
            Value::Set(_) | Value::Unordered(_) => "Set",
            Value::Dict(_) => "Map",
        }
    }

    fn outline(&self, source: &str) -> Outline {
        statement::outline(source)
    }

    fn is_error(&self, line: &str) -> bool {
        pattern!(r"^([a-z]\w*\.)*(\w+(Error|Exception)|Exception)(:|$)").is_match(line)
    }

    fn with_wildcards(&self, shown: &str) -> String {
        pattern!(r"[\w.$]+@[0-9a-f]{1,8}\b").replace_all(shown, "[..]").into_owned()
    }
}

impl CallSupport for Java {
    fn driver(&self) -> CallDriver {
        CallDriver::Compiled(&Self)
    }

    fn definitions(&self, text: &str) -> Vec<Definition> {
        let code = code(text);
        let outer = outermost(&code);
        let definition = pattern!(
            r"\b(?:class|enum|interface|record)\s+([^\s<({]+)|([^\s(){};.]+)\s*\([^;(){}]*\)\s*(?:throws[^;{]*)?\{"
        );
        let read = |found: regex_lite::Captures| {
            let name = found.get(1).or(found.get(2))?;
            Some(Definition {
                name: name.as_str().to_owned(),
                line: line_at(&code, name.start()),
                is_global: found.get(1).is_some() && !outer[name.start()..].starts_with(' '),
            })
        };
        definition.captures_iter(&code).take(Definition::MOST).filter_map(read).collect()
    }

    fn naming(&self, argument: &str, name: &str) -> Option<String> {
        Some(format!("{} {name} = {argument}", harness::type_of_new(argument)?))
    }
}

fn value(reader: &mut Reader) -> Option<Value> {
    let words = [
        ("void", Value::Nothing),
        ("null", Value::Null),
        ("true", Value::Bool(true)),
        ("false", Value::Bool(false)),
        ("Infinity", Value::Float(f64::INFINITY)),
        ("-Infinity", Value::Float(f64::NEG_INFINITY)),
        ("NaN", Value::Float(f64::NAN)),
    ];
    if reader.rest.starts_with(['\'', '"']) {
        reader.string().map(Value::Str)
    } else if reader.takes("[") {
        reader.items("]").map(Value::List)
    } else if reader.takes("{") {
        reader.in_braces(&["=", ":"], Value::List)
    } else if reader.takes("Set.of(") {
        reader.items(")").map(Value::Unordered)
    } else {
        reader.word(words).or_else(|| reader.typed_number()).or_else(|| bare_words(reader))
    }
}

/// Java prints the strings in a collection without quotes: `[Emma, Oliver Twist]`.
fn bare_words(reader: &mut Reader) -> Option<Value> {
    let end = reader.rest.find(|c: char| !c.is_alphanumeric() && !" _-".contains(c))?;
    let (words, rest) = reader.rest.split_at(end);
    reader.rest = rest;
    let is_member = reader.depth > 1 && words.starts_with(char::is_alphabetic);
    is_member.then(|| Value::Str(words.trim_end().chars().map(u32::from).collect()))
}
