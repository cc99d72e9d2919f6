//! Reads a statement of a `.calls` file, in a language that ends its statements with semicolons.

use grader_core::plan::calls::Outline;

use crate::language::braces::{code, is_in_name, names, outermost};
use crate::text::pattern;

/// A part that starts with one of these is neither a declaration nor an expression.
const KEYWORDS: [&str; 13] = [
    "for", "if", "else", "while", "do", "switch", "try", "throw", "assert", "return", "import",
    "break", "continue",
];
/// These stand before a name as a type does.
const OPERATORS: [&str; 3] = ["new", "instanceof", "sizeof"];
/// A statement that calls one of these is about something else.
const HELPERS: [&str; 14] = [
    "print", "println", "printf", "puts", "toString", "equals", "of", "asList", "sizeof", "strcmp",
    "strcpy", "malloc", "free", "fabs",
];

/// A statement, cut at its outermost semicolons.
pub(in crate::language) struct Parts<'a> {
    /// Those that are run for their effect, without their semicolons.
    pub effects: Vec<&'a str>,
    /// The last one, if it is an expression without a semicolon: the call gives its value.
    pub expression: Option<&'a str>,
}

/// One variable of a declaration.
pub(in crate::language) struct Declared<'a> {
    pub name: &'a str,
    /// What stands before the declaration's first name, and the brackets after this one.
    pub type_name: String,
    /// What it is first given, if anything.
    pub value: Option<&'a str>,
}

/// The pieces of `source` between the `separator`s of `outer`, its outermost code.
fn split<'a>(source: &'a str, outer: &str, separator: char) -> Vec<&'a str> {
    let mut start = 0;
    let piece = |piece: &str| {
        let range = start..start + piece.len();
        start = range.end + 1;
        let before = piece.len() - piece.trim_start().len();
        &source[range.start + before..range.start + piece.trim_end().len().max(before)]
    };
    outer.split(separator).map(piece).collect()
}

fn starts_with_keyword(part: &str) -> bool {
    KEYWORDS.contains(&part.split(|character| !is_in_name(character)).next().unwrap_or_default())
}

/// The parts of the statement `source`.
pub(in crate::language) fn parts(source: &str) -> Parts<'_> {
    let mut effects = split(source, &outermost(&code(source)), ';');
    let last = effects.pop().filter(|last| !last.is_empty());
    let has_value = |last: &&str| {
        let assigns = pattern!(r"(^|[^=!<>])=([^=]|$)|<<=|>>=|(\+\+|--)$");
        let prints = pattern!(r"^(System\.out\.print\w*|printf|puts|putchar)\s*\(|^[{#]");
        let is_effect = assigns.is_match(&outermost(&code(last))) || prints.is_match(last);
        !is_effect && !starts_with_keyword(last) && declared(last).is_empty()
    };
    let expression = last.filter(has_value);
    effects.extend(last.filter(|_| expression.is_none()));
    Parts { effects, expression }
}

/// The variables of one part of a statement, if it is a declaration.
pub(in crate::language) fn declared(part: &str) -> Vec<Declared<'_>> {
    // The commas between type arguments part no variables.
    let arguments = pattern!(r"<[^=;()&|]*>");
    let blank = |found: &regex_lite::Captures| format!("<{}>", " ".repeat(found[0].len() - 2));
    let outer = arguments.replace_all(&outermost(&code(part)), blank).into_owned();
    let head = pattern!(r"^((?:[^\s*<\[(=+\-/%&|!?:,]+(?:\s*<\s*>)?(?:\s*\[\s*\])*\s*?[\s*]+)+)");
    let declarator =
        pattern!(r#"^[\s*]*([^\s\[=*(){}."'+\-/%<>&|!?:]+)\s*((?:\[\s*\]\s*)*)(=[^=]|$)"#);
    let Some(head) = head.find(&outer).filter(|_| !starts_with_keyword(part)) else {
        return Vec::new();
    };
    // In `int a = 1`, the name too looks like a word of the type.
    let mut ends = head.as_str().match_indices([' ', '*', '\n']).map(|(at, _)| at + 1).rev();
    let starts_declarator =
        |at: &usize| declarator.is_match(outer[*at..].split(',').next().unwrap_or_default());
    let Some(start) = ends.find(|at| outer[*at..].starts_with(is_in_name) && starts_declarator(at))
    else {
        return Vec::new();
    };
    // `a * b` is a product, and `A *b` a declaration.
    let is_product = outer[..start].contains('*')
        && !outer.contains('=')
        && !pattern!(r"\s\*+$").is_match(&outer[..start]);
    let is_operation = names(&outer[..start]).any(|(_, word)| OPERATORS.contains(&word));
    if is_product || is_operation {
        return Vec::new();
    }
    let mut variables = Vec::new();
    for piece in split(&part[start..], &outer[start..], ',') {
        let outer = outermost(&code(piece));
        let Some(found) = declarator.captures(&outer) else { break };
        let name = found.get(1).map_or("", |name| &piece[name.range()]);
        let value = found.get(3).filter(|sign| !sign.is_empty());
        variables.push(Declared {
            name,
            type_name: format!("{}{}", part[..start].trim(), found[2].trim()),
            value: value.map(|sign| piece[sign.start() + 1..].trim()),
        });
    }
    variables
}

/// The names in `code` that are no member of something.
pub(in crate::language) fn free_names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    names(code).filter(|(at, _)| {
        let before = code[..*at].trim_end();
        !before.ends_with('.') && !before.ends_with("::") && !code[..*at].ends_with("->")
    })
}

/// Whether the name at the offset `at` of `code` is called.
pub(in crate::language) fn is_called(code: &str, (at, name): (usize, &str)) -> bool {
    code[at + name.len()..].trim_start().starts_with('(')
        && !starts_with_keyword(name)
        && !["catch", "synchronized"].contains(&name)
}

/// What the statement `source` has to do with others.
pub(in crate::language) fn outline(source: &str) -> Outline {
    let Parts { effects, expression } = parts(source);
    let makes = effects.iter().flat_map(|part| declared(part)).map(|made| made.name.to_owned());
    let makes = Vec::from_iter(makes);
    let whole = code(source);
    let uses = free_names(&whole).map(|(_, name)| name.to_owned());
    let subject = |part: &str| {
        let code = code(part);
        let mut called = names(&code).filter(|name| is_called(&code, *name));
        called.find(|(_, name)| !HELPERS.contains(name)).map(|(_, name)| name.to_owned())
    };
    Outline {
        uses: uses.filter(|name| !makes.contains(name)).collect(),
        makes,
        uses_last_value: false,
        asserts: names(&whole).any(|(_, name)| name == "assert"),
        function: effects.into_iter().chain(expression).rev().find_map(subject).unwrap_or_default(),
    }
}

/// The arguments of the call that ends `source`, and what stands before them. This holds for any
/// language with quotes and brackets.
pub fn last_arguments(source: &str) -> Option<(&str, Vec<&str>)> {
    let outer = outermost(&code(source));
    let start = outer.strip_suffix(')')?.rfind('(')? + 1;
    let inside = &source[start..source.len() - 1];
    Some((&source[..start], split(inside, &outermost(&code(inside)), ',')))
}

/// The members of the last list in braces in `source`.
pub fn last_list(source: &str) -> Vec<&str> {
    let code = code(source);
    let list = code.rfind('}').and_then(|end| Some(code[..end].rfind('{')? + 1..end));
    let mut members =
        list.map_or(Vec::new(), |list| split(&source[list.clone()], &outermost(&code[list]), ','));
    members.retain(|member| !member.is_empty());
    members
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_told_from_expressions() {
        for (part, expected) in [
            ("int a = 1, b[] = {1, 2}, c", "int a|int[] b|int c"),
            (
                "Map<String, List<Integer>> m = new HashMap<String, X>()",
                "Map<String, List<Integer>> m",
            ),
            ("final int[][] ä = {{1}}", "final int[][] ä"),
            ("struct node *head = NULL, *tail", "struct node * head|struct node * tail"),
            ("char name[20] = \"a, b\"", "char[  ] name"),
            ("Node *p", "Node * p"),
            ("a * b", ""),
            ("a*b", ""),
            ("x = 3", ""),
            ("*p = 3", ""),
            ("a < b", ""),
            ("a == b", ""),
            ("new Box(1)", ""),
            ("new int[3]", ""),
            ("s instanceof Shape", ""),
            ("assert ok", ""),
            ("sizeof v", ""),
        ] {
            let variables = declared(part);
            let shown = variables.iter().map(|one| format!("{} {}", one.type_name, one.name));
            assert_eq!(Vec::from_iter(shown).join("|"), expected, "{part}");
        }
    }

    #[test]
    fn only_a_last_expression_without_a_semicolon_gives_a_value() {
        for (source, expected) in [
            ("f(\";\") // Why; not", Some("f(\";\")")),
            ("int a = 1; a <= 2", Some("a <= 2")),
            ("new int[] {1}", Some("new int[] {1}")),
            ("f(1);", None),
            ("a[0] += 2", None),
            ("for (;;) { f(); }", None),
            ("printf(\"%d\", 1)", None),
        ] {
            assert_eq!(parts(source).expression, expected, "{source}");
        }
    }
}
