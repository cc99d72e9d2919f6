//! When two ways of writing a name are one person's.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::class::moodle;

fn split(name: &str) -> Vec<String> {
    let name = name.nfkc().collect::<String>().to_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// A name with its words in any order, and as Canvas runs them together.
pub fn lookup_keys(name: &str) -> [String; 2] {
    let mut words = split(name);
    let joined = words.concat();
    words.sort_unstable();
    [words.join(" "), joined]
}

/// What two names share if they have the same words, in any order.
pub fn name_key(name: &str) -> String {
    let [words, _] = lookup_keys(name);
    words
}

/// The words of a name, without the characters that Moodle drops from a folder's.
pub fn words(name: &str) -> BTreeSet<String> {
    split(&moodle::as_label(name)).into_iter().collect()
}

/// One has all the words of the other: a site may add a user name, and a roster leave a name out.
pub fn words_agree(label: &str, name: &str) -> bool {
    let label = words(label);
    let name = words(name);
    label.is_subset(&name) || name.is_subset(&label)
}

/// They have the same letters, since Canvas drops the gaps and may put the surname first.
/// Older releases also drop the letters outside ASCII.
pub fn letters_agree(label: &str, name: &str) -> bool {
    let sorted = |name: &str| {
        let mut letters: Vec<char> = split(name).concat().chars().collect();
        letters.sort_unstable();
        letters
    };
    let label = sorted(label);
    let name = sorted(name);
    label == name || label.iter().eq(name.iter().filter(|letter| letter.is_ascii()))
}
