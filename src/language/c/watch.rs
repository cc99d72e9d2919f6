//! Has a staff's driver tell whether it came to its own end.

use crate::language::braces::code;
use crate::language::suites::Watch;
use crate::text::pattern;

/// They come before the driver's own first line, so they may include nothing.
const DECLARATIONS: &str = "static void grader_ended(int *);\n\
    static void grader_exit(int) __attribute__((noreturn, unused));\n#line 1\n";
/// Its clean-up runs when `main` returns, and not when something calls `exit`.
const VARIABLE: &str = " int grader_watch __attribute__((cleanup(grader_ended), unused)) = 0;";

/// `text` with the code that keeps the log, if it has a main function.
pub(super) fn watched(text: &str, watch: &Watch) -> Option<String> {
    let code = code(text);
    let places = pattern!(r"(\bint\s+main\s*\([^(){};]*\)\s*\{)|(?:std::)?\bexit\s*\(");
    let (mut marked, mut done, mut has_main) = (String::new(), 0, false);
    for found in places.captures_iter(&code) {
        let place = found.get(0)?;
        let is_main = found.get(1).is_some();
        marked += &text[done..if is_main { place.end() } else { place.start() }];
        marked += if is_main { VARIABLE } else { "grader_exit(" };
        (done, has_main) = (place.end(), has_main || is_main);
    }
    marked += &text[done..];
    has_main.then(|| format!("{DECLARATIONS}{marked}\n{}", watch.fill(include_str!("watch.h"))))
}
