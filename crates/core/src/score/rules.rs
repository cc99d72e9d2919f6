//! The price of broken rules. It depends on the states of the behaviours, and on nothing else.

use crate::points::Points;

/// What a rule keeps with `bad` of its `count` behaviours broken or unreached.
pub fn rule_earns(points: Points, least_loss: f64, bad: usize, count: usize) -> Points {
    if bad == 0 {
        return points;
    }
    let kept = points.fraction((1.0 - least_loss) * (count - bad) as f64 / count as f64);
    // With no least loss and very many behaviours, a fault must still cost something.
    kept.min(points.share(count - bad, count))
}

/// What a group keeps that only shows other rules at work, such as the example runs. A program
/// that holds half of all the behaviours can be played, and keeps it all.
pub fn examples_earn(points: Points, bad: usize, count: usize) -> Points {
    if 2 * bad <= count { points } else { points.share(count - bad, count) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::prelude::*;

    #[test]
    fn a_third_goes_at_once_and_the_rest_by_shares() {
        let earns = |bad| rule_earns(Points::whole(90), 1.0 / 3.0, bad, 6).to_string();
        assert_eq!([0, 1, 3, 6].map(earns), ["90", "50", "30", "0"]);
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded(2000))]

        #[test]
        fn holding_one_more_behaviour_never_lowers_a_score(
            hundredths in 0..20_000u32,
            least_loss in 0.0..=1.0f64,
            (count, bad) in (1..400usize).prop_flat_map(|count| (Just(count), 1..=count)),
        ) {
            let points = Points::new(f64::from(hundredths) / 100.0).unwrap();
            let earns = |bad| rule_earns(points, least_loss, bad, count);
            prop_assert!(earns(bad - 1) >= earns(bad));
            prop_assert!(examples_earn(points, bad - 1, count) >= examples_earn(points, bad, count));
            prop_assert!(earns(bad).as_f64() <= points.as_f64() * (1.0 - least_loss) + 0.001);
        }
    }
}
