//! Fixes a program's random numbers. Java has no way to seed its generators from outside, so the
//! source is given one of ours in their place.

use crate::files::{Blob, ReadBlob};
use crate::language::braces::code;
use crate::language::recipe::Sources;
use crate::text::pattern;

/// Has the usual generators in `sources` draw from the stream that `seed` gives.
pub(super) fn fix(sources: &mut Sources, seed: u32) {
    let has_own = sources.files.keys().any(|name| crate::files::file_name(name) == "Random.java");
    let generator = pattern!(
        r"\b(?:(new +(?:java\.util\.)?Random *\()|((?:java\.lang\.)?Math\.random *\()|((?:java\.util\.concurrent\.)?ThreadLocalRandom\.current\(\)\.)|(?:java\.util\.)?Collections\.shuffle *\()"
    );
    for (_, blob) in sources.files.iter_mut().filter(|(name, _)| name.ends_with(".java")) {
        let mut text = blob.text().unwrap_or_default();
        let code = code(&text);
        for found in Vec::from_iter(generator.captures_iter(&code)).into_iter().rev() {
            let ours = match (1..=3).find(|&group| found.get(group).is_some()) {
                Some(1) if has_own => continue,
                Some(1) => "new grader.Seeded(",
                Some(2) => "new grader.Seeded().nextDouble(",
                Some(_) => "new grader.Seeded().",
                None => "new grader.Seeded().shuffle(",
            };
            text.replace_range(found.get(0).expect("a match has a whole").range(), ours);
        }
        *blob = Blob::of(text);
    }
    let seeded = include_str!("Seeded.java").replace("SEED = 0", &format!("SEED = {seed}L"));
    sources.replace("grader/Seeded.java", Blob::of(seeded));
}
