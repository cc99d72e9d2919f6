//! The stick game.

use std::io::{self, BufRead, Write};
use std::num::IntErrorKind;

use super::{ask, invalid};

const INSTRUCTIONS: &str = "Tervetuloa pelaamaan tikkupelia. Saat ottaa kerralla 1-3 tikkua, korkeintaan kuitenkin niin \
    paljon kuin tikkuja on jaljella. Viimeisen tikun ottaja haviaa pelin.";

fn ask_number(prompt: &str, input: &mut impl BufRead, output: &mut impl Write) -> io::Result<i64> {
    let answer = ask(prompt, input, output)?;
    answer.trim().parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => Ok(i64::MAX),
        _ => Err(invalid(format!("{answer:?} is not a whole number"))),
    })
}

/// The model solution.
pub fn play(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{INSTRUCTIONS}")?;
    let mut sticks = 0;
    while !(20..=40).contains(&sticks) {
        sticks = ask_number("Monellako tikulla aloitetaan (20-40)?", input, output)?;
    }
    let mut users_turn = ask("Valitse aloittaja (tietokone/kayttaja).", input, output)?
        .eq_ignore_ascii_case("kayttaja");
    loop {
        writeln!(output, "Tikkuja on jaljella {sticks} kpl.")?;
        sticks -= match (sticks, users_turn) {
            (0, true) => return writeln!(output, "Onnittelut, voitit pelin!"),
            (0, false) => return writeln!(output, "Otit viimeisen tikun. Tietokone voitti."),
            (_, true) => match ask_number("Montako tikkua haluat ottaa?", input, output)? {
                taken if (1..=sticks.min(3)).contains(&taken) => taken,
                _ => return writeln!(output, "Laiton maara tikkuja. Havisit!"),
            },
            (_, false) => {
                let taken = ((sticks - 1) % 4).max(1);
                writeln!(output, "Otin {taken} tikkua.")?;
                taken
            }
        };
        users_turn = !users_turn;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(inputs: &str) -> String {
        let mut output = Vec::new();
        let ending = play(&mut inputs.as_bytes(), &mut output);
        String::from_utf8(output).unwrap()
            + &ending.err().map_or(String::new(), |error| error.to_string())
    }

    /// The rules, searched for and not computed: what follows when the computer faces `sticks`.
    fn computers_turn(sticks: i64) -> (String, i64) {
        if sticks == 0 {
            return (
                "Tikkuja on jaljella 0 kpl.\nOtit viimeisen tikun. Tietokone voitti.\n".to_owned(),
                0,
            );
        }
        let taken = (1..=3).find(|taken| sticks > *taken && (sticks - taken) % 4 == 1).unwrap_or(1);
        let next = if sticks == taken {
            "Onnittelut, voitit pelin!"
        } else {
            "Montako tikkua haluat ottaa?"
        };
        (
            format!(
                "Tikkuja on jaljella {sticks} kpl.\nOtin {taken} tikkua.\nTikkuja on jaljella {} kpl.\n{next}\n",
                sticks - taken
            ),
            sticks - taken,
        )
    }

    #[test]
    fn follows_the_rules_for_every_move_from_every_pile() {
        for pile in 20..=40 {
            let (reply, left) = computers_turn(pile);
            assert!(played(&format!("{pile}\n\n")).contains(&reply));
            let mut open =
                vec![(format!("{pile}\nKayTTaja\n"), pile), (format!("{pile}\n\n"), left)];
            let mut seen = std::collections::BTreeSet::new();
            while let Some((inputs, sticks)) = open.pop() {
                for taken in (-1..=4).filter(|&taken| sticks > 0 && seen.insert((sticks, taken))) {
                    let inputs = format!("{inputs}{taken}\n");
                    let legal = (1..=3).contains(&taken) && taken <= sticks;
                    let (reply, left) = if legal {
                        computers_turn(sticks - taken)
                    } else {
                        ("Laiton maara tikkuja. Havisit!\n".to_owned(), 0)
                    };
                    let waiting = if left > 0 { "the input ended before the game did" } else { "" };
                    assert!(
                        played(&inputs).ends_with(&format!("ottaa?\n{reply}{waiting}")),
                        "{inputs}"
                    );
                    open.push((inputs, left));
                }
            }
        }
    }

    #[test]
    fn asks_again_for_a_pile_out_of_range_and_explains_bad_input() {
        assert_eq!(played("19\n41\n99999999999999999999\n20\n").matches("Monellako").count(), 4);
        assert!(played("twenty\n").ends_with("\"twenty\" is not a whole number"));
    }
}
