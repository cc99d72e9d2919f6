//! Calls in C: how its statements and values are written.

mod harness;

use grader_core::plan::calls::{Notation, Outline, Value};

use crate::language::braces::{code, line_at, outermost};
use crate::language::calls::literal::{self, Reader};
use crate::language::calls::{CallDriver, CallSupport, Definition, statement};
use crate::text::pattern;

/// Calls in C, which are not those of C++.
pub(super) struct CCalls;

impl Notation for CCalls {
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
            Value::Null => "pointer",
            Value::Bool(_) | Value::Int(_) => "int",
            Value::Float(_) => "double",
            Value::Single(_) => "float",
            Value::Str(_) | Value::Bytes(_) => "char *",
            Value::List(_)
            | Value::Tuple(_)
            | Value::Set(_)
            | Value::Unordered(_)
            | Value::Dict(_) => "array",
        }
    }

    fn outline(&self, source: &str) -> Outline {
        statement::outline(source)
    }

    fn with_wildcards(&self, shown: &str) -> String {
        shown.replace("(a struct)", "[..]")
    }
}

impl CallSupport for CCalls {
    fn driver(&self) -> CallDriver {
        CallDriver::Compiled(&Self)
    }

    fn definitions(&self, text: &str) -> Vec<Definition> {
        let outer = outermost(&code(text));
        // In the oldest style, the types of the parameters stand before the brace.
        let definition =
            pattern!(r"(\w+)\s*\(\s*\)\s*(?:[A-Za-z][^(){}#]*;\s*)?\{|#\s*define\s+(\w+)\(");
        let read = |found: regex_lite::Captures| {
            let name = found.get(1).or(found.get(2))?;
            let line = line_at(&outer, name.start());
            Some(Definition { name: name.as_str().to_owned(), line, is_global: true })
        };
        definition.captures_iter(&outer).take(Definition::MOST).filter_map(read).collect()
    }

    fn naming(&self, argument: &str, name: &str) -> Option<String> {
        if argument.starts_with('"') {
            return Some(format!("char {name}[{}] = {argument}", 2 * argument.len() + 100));
        }
        let array = pattern!(r"^\(([^()\[]+?)\s*(\[[^()]*\])\)\s*(\{.*)").captures(argument)?;
        Some(format!("{} {name}{} = {}", &array[1], &array[2], &array[3]))
    }
}

/// A character and a truth value are numbers, as they are to C.
fn value(reader: &mut Reader) -> Option<Value> {
    let whole = |number: u32| Value::Int(number.to_string());
    let words = [
        ("void", Value::Nothing),
        ("NULL", Value::Null),
        ("true", whole(1)),
        ("false", whole(0)),
        ("INFINITY", Value::Float(f64::INFINITY)),
        ("-INFINITY", Value::Float(f64::NEG_INFINITY)),
        ("NAN", Value::Float(f64::NAN)),
    ];
    if reader.rest.starts_with('"') {
        reader.string().map(Value::Str)
    } else if reader.rest.starts_with('\'') {
        <[u32; 1]>::try_from(reader.string()?).ok().map(|[character]| whole(character))
    } else if reader.takes("{") {
        reader.items("}").map(Value::List)
    } else if reader.takes("[") {
        reader.items("]").map(Value::List)
    } else {
        reader.word(words).or_else(|| reader.typed_number())
    }
}
