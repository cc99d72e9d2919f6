//! Sentences as HTML.

use askama::filters::{Html, Safe, escape};

use crate::text::{pattern, visible};

/// `text` with its line breaks, and with what stands between backticks as code.
pub fn prose(text: &str) -> Safe<String> {
    let Ok(escaped) = escape(visible::lines(text), Html);
    let marked = pattern!("`([^`\n]+)`")
        .replace_all(&escaped.to_string(), "<code>$1</code>")
        .replace('\n', "<br>");
    Safe(marked)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_and_line_breaks_become_markup() {
        let shown = super::prose("`<b>` and\n<i>`\x1b").0;
        assert_eq!(shown, "<code>&#60;b&#62;</code> and<br>&#60;i&#62;`\\e");
    }
}
