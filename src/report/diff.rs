//! Picks out the characters in which two lines differ. It draws a difference, and decides none.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::result::outcome::Difference;
use crate::text::visible;

/// Beyond this many characters, all from the first difference on is picked out.
const LONGEST_DIFFED: usize = 1500;

/// One character, as it is safe to show.
pub struct Glyph {
    pub text: String,
    pub differs: bool,
}

/// The expected line and the actual one.
pub fn glyphs(difference: &Difference) -> [Vec<Glyph>; 2] {
    let sides =
        [&difference.expected, &difference.actual].map(|side| side.chars().collect::<Vec<char>>());
    let [old, new] = &sides;
    let common = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let mut marks =
        [old, new].map(|side| (0..side.len()).map(|at| at >= common).collect::<Vec<bool>>());
    let mut alike = common * 2 > old.len();
    if old.len().max(new.len()) - common <= LONGEST_DIFFED {
        let operations = capture_diff_slices(Algorithm::Myers, &old[common..], &new[common..]);
        let equal: Vec<_> = operations
            .iter()
            .map(|operation| operation.as_tag_tuple())
            .filter(|(tag, ..)| *tag == DiffTag::Equal)
            .collect();
        let same = common + equal.iter().map(|(_, range, _)| range.len()).sum::<usize>();
        // Letters that two different messages happen to share are only noise.
        if same * 10 >= old.len().max(new.len()) * 6 || old.len().min(new.len()) == same && same > 0
        {
            alike = true;
            for (_, in_old, in_new) in equal {
                marks[0][common..][in_old].fill(false);
                marks[1][common..][in_new].fill(false);
            }
        }
    }
    [0, 1].map(|side| {
        let last_letter = sides[side].iter().rposition(|c| !c.is_whitespace());
        let glyph = |(at, (&character, &differs)): (usize, (&char, &bool))| {
            let spelled = differs
                && (alike || character != ' ' || at == common || Some(at) > last_letter)
                || character == '\n';
            Glyph {
                text: if spelled {
                    visible::spelled_out(character)
                } else {
                    visible::line(&character.to_string())
                },
                differs,
            }
        };
        sides[side].iter().zip(&marks[side]).enumerate().map(glyph).collect()
    })
}
