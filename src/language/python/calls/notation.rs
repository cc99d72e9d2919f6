//! How Python's prompt writes statements, values and errors.

use grader_core::plan::calls::{Notation, Outline, Value};

use crate::language::braces::{line_at, names};
use crate::language::calls::literal::{self, Reader};
use crate::language::calls::statement::free_names;
use crate::language::calls::{CallDriver, CallSupport, Definition};
use crate::language::python::Python;
use crate::text::pattern;

impl Notation for Python {
    fn comment(&self) -> &'static str {
        "#"
    }

    fn nothing(&self) -> &'static str {
        "None"
    }

    fn literal(&self, text: &str) -> Option<Value> {
        literal::read(text, value)
    }

    fn type_name(&self, value: &Value) -> &'static str {
        match value {
            Value::Nothing | Value::Null => "NoneType",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Float(_) | Value::Single(_) => "float",
            Value::Str(_) => "str",
            Value::Bytes(_) => "bytes",
            Value::List(_) => "list",
            Value::Tuple(_) => "tuple",
            Value::Set(_) | Value::Unordered(_) => "set",
            Value::Dict(_) => "dict",
        }
    }

    fn outline(&self, source: &str) -> Outline {
        let code = pattern!(r#""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|#.*"#).replace_all(source, "''");
        let bound_by = |binding: &regex_lite::Regex| {
            let targets = binding
                .captures_iter(&code)
                .flat_map(|found| found.iter().skip(1).flatten().next());
            Vec::from_iter(
                targets
                    .flat_map(|targets| names(targets.as_str()))
                    .map(|(_, name)| name.to_owned()),
            )
        };
        let makes = bound_by(pattern!(r"(?m)(?:^|;)\s*([^=(\[.;:\n<>!+\-*/%]+)=[^=]"));
        let local = bound_by(pattern!(r"\bfor\b(.*?)\bin\b|\blambda\b(.*?):|[(,]\s*(\w+)=[^=]"));
        let names = free_names(&code).map(|(_, name)| name.to_owned());
        let uses =
            Vec::from_iter(names.filter(|name| !makes.contains(name) && !local.contains(name)));
        Outline {
            uses_last_value: uses.iter().any(|name| name == "_"),
            asserts: pattern!(r"(?m)(^|;)\s*assert\b").is_match(&code),
            function: bound_by(pattern!(r"(\w+)\(")).pop().unwrap_or_default(),
            makes,
            uses,
        }
    }

    fn opens_block(&self, line: &str) -> bool {
        line.ends_with(':')
    }

    fn is_error(&self, line: &str) -> bool {
        pattern!(r"^([a-z_]\w*\.)*(\w+(Error|Exception)|Exception|SystemExit|StopIteration)(:|$)")
            .is_match(line)
    }

    fn trace_heading(&self) -> Option<&'static str> {
        Some("Traceback (most recent call last):")
    }

    fn with_wildcards(&self, shown: &str) -> String {
        pattern!(r"<.* at 0x[0-9a-fA-F]+>").replace_all(shown, "[..]").into_owned()
    }
}

impl CallSupport for Python {
    fn driver(&self) -> CallDriver {
        CallDriver::Script(&[("grader_calls.py", include_str!("driver.py")), super::LOADING])
    }

    fn definitions(&self, text: &str) -> Vec<Definition> {
        let definition =
            pattern!(r"(?m)^([ \t]*)(?:def|class)[ \t]+([^\s(:]+)|^()(\w+) *= *lambda\b");
        let read = |found: regex_lite::Captures| {
            let name = found.get(2).or(found.get(4))?;
            let is_global = found.get(1).is_none_or(|indent| indent.is_empty());
            Some(Definition {
                name: name.as_str().to_owned(),
                line: line_at(text, name.start()),
                is_global,
            })
        };
        definition.captures_iter(text).take(Definition::MOST).filter_map(read).collect()
    }

    fn naming(&self, argument: &str, name: &str) -> Option<String> {
        argument.starts_with(['[', '{']).then(|| format!("{name} = {argument}"))
    }

    fn for_effect(&self, call: &str) -> String {
        format!("result = {call}")
    }
}

fn value(reader: &mut Reader) -> Option<Value> {
    let words = [
        ("None", Value::Nothing),
        ("True", Value::Bool(true)),
        ("False", Value::Bool(false)),
        ("inf", Value::Float(f64::INFINITY)),
        ("-inf", Value::Float(f64::NEG_INFINITY)),
        ("nan", Value::Float(f64::NAN)),
        ("set()", Value::Set(Vec::new())),
        ("frozenset()", Value::Set(Vec::new())),
    ];
    if reader.rest.starts_with(['\'', '"']) {
        reader.string().map(Value::Str)
    } else if reader.rest.starts_with("b'") || reader.rest.starts_with("b\"") {
        reader.takes("b");
        reader.string().map(Value::Bytes)
    } else if reader.takes("[") {
        reader.items("]").map(Value::List)
    } else if reader.takes("(") {
        tuple(reader)
    } else if reader.takes("{") {
        reader.in_braces(&[":"], Value::Set)
    } else if let Some(value) = reader.word(words) {
        Some(value)
    } else if reader.takes("frozenset(") {
        reader.value().filter(|set| matches!(set, Value::Set(_)) && reader.takes(")"))
    } else {
        reader.number()
    }
}

/// `(3)` is text that a program printed.
fn tuple(reader: &mut Reader) -> Option<Value> {
    let start = reader.rest;
    let items = reader.items(")")?;
    let written = &start[..start.len() - reader.rest.len() - 1];
    (items.len() != 1 || written.trim_end().ends_with(',')).then_some(Value::Tuple(items))
}
