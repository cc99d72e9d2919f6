//! Tells a pause, at which a person would only press Enter, from a question.

use crate::prelude::*;
use crate::text::{last_line, pattern};

const REQUEST: &str =
    r"(please )?(press|hit|paina) (enter\S*|return|any key|mitä tahansa)( key| näppäintä)?";
const PURPOSE: &str =
    r"(to (continue|start|begin|play|proceed|exit|quit|close)|jatka\S+|aloitta\S+|lopetta\S+)";

/// Whether `output` ends by asking for Enter and nothing else. A prompt such as "Type a number and
/// press Enter" must never pass, since an empty line would be a wrong answer to it.
pub fn asks_for_enter(output: &str) -> bool {
    let line = last_line(output).to_lowercase();
    let words: Vec<&str> =
        line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let pause = pattern!(&format!(r"^({REQUEST}( {PURPOSE}( \S+){{0,2}})?|{PURPOSE} {REQUEST})$"));
    pause.is_match(&words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_asks_for_nothing_but_enter() {
        for pause in [
            "Hi!\nPress Enter to start the game...",
            "[Paina enteriä jatkaaksesi]\n",
            "Press <ENTER>",
        ] {
            assert!(asks_for_enter(pause), "{pause}");
        }
        for question in
            ["Enter a number: ", "Type 1-3 and press Enter", "Press Enter to quit, or type a name:"]
        {
            assert!(!asks_for_enter(question), "{question}");
        }
    }
}
