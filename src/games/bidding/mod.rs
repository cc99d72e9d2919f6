//! The bidding game, with its checker and the generator of its tests.

mod auction;
pub mod checker;

use std::io::{self, BufRead, Write};

use self::auction::{Item, number, winner};
use super::invalid;
use crate::random::Random;

crate::text::catalogue::catalogue!("messages.toml");

/// The model solution.
pub fn solve(input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
    for _ in 0..number(input)? {
        let mut sum = 0;
        for _ in 0..number(input)? {
            sum ^= Item::read(input)?.grundy();
        }
        writeln!(output, "{}", winner(sum))?;
    }
    Ok(())
}

/// Prints the input of a case. The same arguments must always give the same input.
pub fn generate(arguments: &[String], output: &mut impl Write) -> io::Result<()> {
    let numbers: Vec<u64> = arguments.iter().map_while(|argument| argument.parse().ok()).collect();
    let &[
        seed,
        auctions,
        items @ 1..=1_000_000,
        price @ 2..=1_000_000_000_000_000_000,
        most_raise @ 1..=1_000_000_000_000_000_000,
        sold_percent,
    ] = &numbers[..]
    else {
        return Err(invalid(
            "give SEED AUCTIONS ITEMS HIGHEST_PRICE LARGEST_RAISE PERCENT_ALREADY_SOLD",
        ));
    };
    let mut random = Random::seeded(seed);
    writeln!(output, "{auctions}")?;
    for _ in 0..auctions {
        writeln!(output, "{items}")?;
        let mut sum = 0;
        for place in 1..=items {
            let low = random.between(0, price - 1);
            let raise = random.between(1, most_raise);
            let high = random.between(low + 1, price);
            // A random auction is nearly always the first bidder's, so half are balanced.
            let can_balance = place == items && (1..=price).contains(&sum);
            let item = if can_balance && random.between(0, 1) == 0 {
                Item { start: price - sum, target: price, raise: sum.max(raise) }
            } else if random.between(1, 100) <= sold_percent {
                let target = if random.between(0, 3) == 0 { high } else { low };
                Item { start: high, target, raise }
            } else {
                Item { start: low, target: high, raise }
            };
            sum ^= item.grundy();
            writeln!(output, "{item}")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;

    fn can_win(items: &[(u64, u64, u64)], known: &mut HashMap<Vec<(u64, u64, u64)>, bool>) -> bool {
        if let Some(&wins) = known.get(items) {
            return wins;
        }
        let open = (0..items.len()).filter(|&item| items[item].0 < items[item].1);
        let wins = open.flat_map(|item| (1..=items[item].2).map(move |raise| (item, raise))).any(
            |(item, raise)| {
                let mut next = items.to_vec();
                next[item].0 += raise;
                !can_win(&next, known)
            },
        );
        *known.entry(items.to_vec()).or_insert(wins)
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(300))]

        #[test]
        fn agrees_with_a_search_of_every_game(items in prop::collection::vec((0..6u64, 0..9u64, 1..6u64), 1..4)) {
            let lines: String = items.iter().map(|(start, target, raise)| format!("{start} {target} {raise}\n")).collect();
            let mut output = Vec::new();
            solve(&mut format!("1\n{}\n{lines}", items.len()).as_bytes(), &mut output).unwrap();
            prop_assert_eq!(&output[..], if can_win(&items, &mut HashMap::new()) { &b"First\n"[..] } else { b"Second\n" });
        }
    }
}
