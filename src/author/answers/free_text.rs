//! What is typed where any word or any text will do.

use crate::random::Random;

/// The single words that are always tried, the plainest first.
pub const WORDS: [&str; 13] = [
    "apple",
    "Ada",
    "level",
    "a",
    "banana",
    "LOUD",
    "Äiti",
    "Anna",
    "rhythm",
    "café",
    "MP3",
    "AA",
    "Unquestionably",
];

/// The whole lines that are always tried, the plainest first. None has a space at an end: rules
/// seldom say what that means.
pub const TEXTS: [&str; 16] = [
    "milk",
    "hello world",
    "Green Tea",
    "",
    "The quick brown fox jumps over the lazy dog.",
    "two  spaces here",
    "Hyvää yötä, señor Müller",
    "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS",
    "Never odd or even",
    "one two six",
    "to be or not to be",
    "longest word first",
    "I am 42 years old, and you?",
    "Stop! Go. Wait; what?",
    "1234567890",
    "?",
];

/// More words to draw from. They have every letter of the alphabet,
/// double letters, palindromes, anagrams and digits.
const MORE_WORDS: &str = "I an at be go if it no of up we ant art bob cab cat dog egg eye fox gem \
    ice jam key mom owl pup rat sky tar yes zoo aqua bell book deed echo fizz golf high idea kiwi \
    menu noon quiz taxi tree undo wasp civic kayak music night queue radar river thing water xenon \
    yacht coffee listen silent window balloon racecar education Mississippi programming Eve Otto \
    Oslo Yoda Zoe iPad McCoy EU OK NASA HELLO 4K B12 R2D2 2024 yö sää öljy Åland naïve";

/// A real word.
pub fn word(random: &mut Random) -> String {
    let words: Vec<&str> = WORDS.into_iter().chain(MORE_WORDS.split(' ')).collect();
    random.pick(&words).copied().unwrap_or_default().to_owned()
}

/// One of the usual texts, or a few words.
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
