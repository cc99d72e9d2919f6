//! What is typed where any word or any text will do.

use crate::random::Random;

/// Single words, the plainest first.
pub const WORDS: [&str; 12] = [
    "cat",
    "Ada",
    "level",
    "a",
    "banana",
    "LOUD",
    "Äiti",
    "Anna",
    "rhythm",
    "café",
    "x2",
    "Unquestionably",
];

/// Whole lines. None has a space at an end or two in a row: rules seldom say what those mean.
pub const TEXTS: [&str; 14] = [
    "hello world",
    "",
    "The quick brown fox jumps over the lazy dog.",
    "Hyvää yötä, señor Müller",
    "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS",
    "Never odd or even",
    "one two six",
    "to be or not to be",
    "longest word first",
    "I am 42 years old, and you?",
    "Stop! Go. Wait; what?",
    "1234567890",
    "a b",
    "?",
];

/// One of the words above, or one that is made up.
pub fn word(random: &mut Random) -> String {
    if random.between(0, 1) == 0 {
        return random.pick(&WORDS).copied().unwrap_or_default().to_owned();
    }
    let alphabets = ["abcdefghijklmnopqrstuvwxyz", "aAbBeEyYzZ", "ab", "aZ0189", "aoäöÅé"];
    let letters: Vec<char> = random.pick(&alphabets).copied().unwrap_or_default().chars().collect();
    (0..random.between(1, 12)).filter_map(|_| random.pick(&letters)).collect()
}

/// One of the texts above, or a few words.
pub fn text(random: &mut Random) -> String {
    if random.between(0, 5) == 0 {
        return random.pick(&TEXTS).copied().unwrap_or_default().to_owned();
    }
    let most = if random.between(0, 3) == 0 { 14 } else { 4 };
    let mut words = Vec::new();
    for _ in 0..random.between(1, most) {
        let mark = random.pick(&["", "", "", "", "", "", ",", ".", "!", "?"]).copied();
        words.push(word(random) + mark.unwrap_or_default());
    }
    words.join(" ")
}
