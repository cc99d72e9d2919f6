//! Picks out the characters in which two lines differ. It draws a difference, and decides none.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::prelude::*;
use crate::result::outcome::Difference;
use crate::text::visible;

/// Beyond this many characters, all from the first difference on is picked out.
const LONGEST_DIFFED: usize = 1500;

/// One character, as it is safe to show.
pub struct Glyph {
    pub text: String,
    pub differs: bool,
}

/// A line, and for each of its characters whether it differs.
struct Side {
    characters: Vec<char>,
    marks: Vec<bool>,
}

/// How much two lines have in common.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// One is a variant of the other, so any space that differs matters.
    Alike,
    Unrelated,
}

impl Glyph {
    /// Whether a row may end after it.
    pub fn is_space(&self) -> bool {
        self.text == " "
    }
}

/// The expected line and the actual one.
pub fn glyphs(difference: &Difference) -> [Vec<Glyph>; 2] {
    let pairs = difference.expected.chars().zip(difference.actual.chars());
    let common = pairs.take_while(|(expected, actual)| expected == actual).count();
    let mut expected = Side::new(&difference.expected, common);
    let mut actual = Side::new(&difference.actual, common);
    let is_variant = unmark_shared(&mut expected, &mut actual, common);
    let is_alike = is_variant || common * 2 > expected.characters.len();
    let likeness = if is_alike { Likeness::Alike } else { Likeness::Unrelated };
    [expected, actual].map(|side| side.glyphs(common, likeness))
}

/// The text of `glyphs` in runs, each with whether it differs.
pub fn runs(glyphs: &[Glyph]) -> Vec<(String, bool)> {
    let run = |run: &[Glyph]| (run.iter().map(|glyph| &*glyph.text).collect(), run[0].differs);
    glyphs.chunk_by(|a, b| a.differs == b.differs).map(run).collect()
}

/// Takes the marks off what the lines share after their `common` start, if that is most of them.
fn unmark_shared(expected: &mut Side, actual: &mut Side, common: usize) -> bool {
    let longer = expected.characters.len().max(actual.characters.len());
    let shorter = expected.characters.len().min(actual.characters.len());
    if longer - common > LONGEST_DIFFED {
        return false;
    }
    let mut shared = capture_diff_slices(
        Algorithm::Myers,
        &expected.characters[common..],
        &actual.characters[common..],
    );
    shared.retain(|operation| operation.tag() == DiffTag::Equal);
    let same = common + shared.iter().map(|equal| equal.old_range().len()).sum::<usize>();
    // Letters that two different messages happen to share are only noise.
    if same * 10 < longer * 6 && (same < shorter || same == 0) {
        return false;
    }
    for equal in shared {
        expected.marks[common..][equal.old_range()].fill(false);
        actual.marks[common..][equal.new_range()].fill(false);
    }
    true
}

impl Side {
    /// With all marked from the character `common` on.
    fn new(line: &str, common: usize) -> Self {
        let characters: Vec<char> = line.chars().collect();
        Self { marks: (0..characters.len()).map(|at| at >= common).collect(), characters }
    }

    fn glyphs(&self, common: usize, likeness: Likeness) -> Vec<Glyph> {
        let last_letter = self.characters.iter().rposition(|c| !c.is_whitespace());
        let mut glyphs = Vec::new();
        for (at, (&character, &differs)) in self.characters.iter().zip(&self.marks).enumerate() {
            let is_between_words = character == ' ' && at != common && Some(at) < last_letter;
            let matters = differs && (likeness == Likeness::Alike || !is_between_words);
            let text = if matters || character == '\n' {
                visible::spelled_out(character)
            } else {
                visible::line(&character.to_string())
            };
            glyphs.push(Glyph { text, differs });
        }
        glyphs
    }
}
