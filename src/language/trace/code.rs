//! Reads the source of a language with braces, such as C or Java, without its compiler.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::Doubt;
use crate::text::pattern;

/// The source with spaces for its comments, its preprocessor lines and the insides of its
/// literals. It is ASCII, and every byte keeps its place.
pub(super) fn masked(source: &str) -> String {
    let hidden = pattern!(
        r#"(?s)//[^\n]*|/\*.*?(?:\*/|$)|""".*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#(?:[^\\\n]|\\\r?.)*"#
    );
    let mut code: Vec<u8> =
        source.bytes().map(|byte| if byte.is_ascii() { byte } else { b'$' }).collect();
    for found in hidden.find_iter(source) {
        let quotes = usize::from(found.as_str().starts_with(['"', '\'']));
        let inside = &mut code[found.start() + quotes..found.end() - quotes];
        inside.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    code.into_iter().map(char::from).collect()
}

/// The first of the `wanted` characters from `start` on that is in no brackets.
pub(super) fn find_outside(code: &str, start: usize, wanted: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in code.bytes().enumerate().skip(start) {
        match byte {
            _ if depth == 0 && wanted.contains(&byte) => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// The parts of `code` between its outermost commas.
pub(super) fn between_commas(code: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    while let Some(comma) = find_outside(code, start, b",") {
        parts.push(&code[start..comma]);
        start = comma + 1;
    }
    parts.push(&code[start..]);
    parts
}

/// The variables that an expression reads, and the functions that it calls with `()` after them.
pub(super) fn names_in(code: &str) -> IndexSet<String> {
    let name = pattern!(r"(\.|->)?\s*([A-Za-z_$][\w$]*|\d[\w.]*)(\s*\()?");
    let is_word = pattern!(
        r"^(\d.*|[A-Z][a-z]\w*|new|return|true|false|null|this|final|const|sizeof|unsigned|int|long|double|float|char|boolean|var)$"
    );
    let mut names = IndexSet::new();
    for found in name.captures_iter(code).filter(|found| !is_word.is_match(&found[2])) {
        // A field is known by its own name, after a dot, whichever object it is of.
        let dot = if found.get(1).is_some() && found.get(3).is_none() { "." } else { "" };
        let call = if found.get(3).is_some() { "()" } else { "" };
        names.insert(format!("{dot}{}{call}", &found[2]));
    }
    names
}

/// The variables of a file that are declared with one of the types that `types` matches.
fn declared<'a>(code: &'a str, types: &regex_lite::Regex) -> HashSet<&'a str> {
    let mut names = HashSet::new();
    for found in types.find_iter(code) {
        let end = find_outside(code, found.end(), b";){").unwrap_or(found.end());
        for part in between_commas(&code[found.end()..end]) {
            let name = pattern!(r"^\s*([A-Za-z_]\w*)\s*(?:[=:]|$)").captures(part);
            names.extend(name.and_then(|name| name.get(1)).map(|name| name.as_str()));
        }
    }
    names
}

/// What the declarations of a file say of its variables.
pub(super) struct Variables<'a> {
    /// The variables whose values can be shown.
    pub simple: HashSet<&'a str>,
    strings: HashSet<&'a str>,
}

impl<'a> Variables<'a> {
    /// The variables of the masked file `code`.
    pub fn of(code: &'a str) -> Self {
        let simple = pattern!(r"\b(int|long|short|double|float|char|bool|boolean|String|var)\s+");
        Self { simple: declared(code, simple), strings: declared(code, pattern!(r"\bString\s+")) }
    }

    /// What is likely a mistake in a condition.
    pub fn doubt_in_condition(&self, condition: &str) -> Option<Doubt> {
        let equality = pattern!(r#"(\w+|"|\))\s*[=!]=\s*(\w+|")"#);
        let is_text = |side: &str| side == "\"" || self.strings.contains(side);
        let compares_texts = |sides: regex_lite::Captures| {
            &sides[2] != "null" && (is_text(&sides[1]) || is_text(&sides[2]))
        };
        if equality.captures_iter(condition).any(compares_texts) {
            Some(Doubt::SameObject)
        } else if pattern!(r#"^\s*\w+\s*=\s*(\w+|'\s*')\s*$"#).is_match(condition) {
            Some(Doubt::Assigns)
        } else {
            pattern!(r"\|\|\s*(\d+|'\s*')\s*($|\|\||\))")
                .is_match(condition)
                .then_some(Doubt::AlwaysTrue)
        }
    }
}

/// Whether a statement only computes a value, and drops it.
pub(super) fn drops_its_result(statement: &str) -> bool {
    pattern!(
        r"^(\w+\.(toLowerCase|toUpperCase|trim|strip|replace\w*|substring|concat)|Math\.\w+|toupper|tolower|abs|pow|sqrt|round)\s*\(|^\w+\s*(==|[-+*/])\s*\w+$"
    )
    .is_match(statement)
}

/// Whether a statement takes a value from the input.
pub(super) fn reads_input(statement: &str) -> bool {
    pattern!(r"\b(f?scanf|fgets|getchar|readLine|next(Line|Int|Long|Double|Float)?)\s*\(")
        .is_match(statement)
}

/// What a simple statement sets, and the code that it reads.
#[derive(Default)]
pub(super) struct Effect {
    /// The variables that it gives a value, or changes a part of.
    pub sets: IndexSet<String>,
    pub reads: String,
}

impl Effect {
    /// The effect of a statement without its semicolon.
    pub fn of(statement: &str) -> Self {
        let assignment = pattern!(
            r"(?s)^[^=(]*?(\.|->)?([A-Za-z_]\w*)\s*((?:\[[^=]*\])*)\s*([-+*/%&|^]?)=([^=].*)$"
        );
        let change = pattern!(
            r"^(?:(?:\+\+|--)\s*(\w+)|(?:this\.)?(\w+)(?:\[.*\])*\s*(?:\+\+|--|\.(?:add\w*|remove\w*|put|set|append|insert|clear|sort|push|pop)\s*\()|(?:str(?:n?cpy|n?cat)|sprintf|fgets)\s*\(\s*(\w+))"
        );
        let mut effect = Self::default();
        for part in between_commas(statement).into_iter().map(str::trim) {
            if let Some(found) = assignment.captures(part) {
                let dot = if found.get(1).is_some() { "." } else { "" };
                effect.sets.insert(format!("{dot}{}", &found[2]));
                let is_partial = !found[3].is_empty() || !found[4].is_empty();
                let target = if is_partial {
                    format!("{dot}{}{}", &found[2], &found[3])
                } else {
                    String::new()
                };
                effect.reads += &format!("{target} {} ", &found[5]);
            } else if part.contains(['(', '+', '-']) {
                let changed = change.captures(part);
                let name = changed.and_then(|found| found.iter().skip(1).flatten().next());
                effect.sets.extend(name.map(|name| name.as_str().to_owned()));
                let address = pattern!(r"([(,]\s*)&\s*(\w+)");
                effect.sets.extend(address.captures_iter(part).map(|found| found[2].to_owned()));
                effect.reads += &format!("{} ", address.replace_all(part, "$1"));
            }
        }
        effect
    }
}
