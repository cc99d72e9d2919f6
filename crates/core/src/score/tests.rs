//! Groups that are marked by hand, must pass, or only take points away.

use super::*;

/// Ten points of cases, beside `other`. A fault `wrong` loses half of each group in `failed`.
fn evidence(other: GroupTerms, failed: &[usize]) -> Evidence {
    let half = |&group: &usize| Stake {
        group: Some(group),
        points: if group == 0 { 10.0 } else { other.points.as_f64() },
        attempt: Some(0.0),
        losses: vec![Loss { fault: 0, share: 0.5, is_blocked: false }],
    };
    Evidence {
        stakes: failed.iter().map(half).collect(),
        groups: vec![worth(10), other],
        faults: vec![FaultTerms { key: "wrong".into(), least_loss: 0.0, groups: failed.to_vec() }],
        ..Evidence::default()
    }
}

fn worth(points: usize) -> GroupTerms {
    GroupTerms { points: Points::whole(points), unit: Points::HUNDREDTH, ..GroupTerms::default() }
}

fn style() -> GroupTerms {
    let criteria = vec![("names".into(), Points::whole(3)), ("short".into(), Points::whole(1))];
    GroupTerms { criteria, ..worth(4) }
}

fn marks(names: bool, short: bool) -> Decisions {
    let criteria = BTreeMap::from([("names".into(), names), ("short".into(), short)]);
    Decisions { criteria, ..Decisions::default() }
}

fn points(evidence: &Evidence, decisions: &Decisions) -> String {
    let scored = score(evidence, decisions);
    format!("{} / {}", scored.total(), scored.most)
}

#[test]
fn a_group_counts_once_all_its_criteria_are_marked() {
    let evidence = evidence(style(), &[0]);
    assert_eq!(points(&evidence, &Decisions::default()), "5 / 10");
    let mut decisions = marks(true, false);
    assert_eq!(points(&evidence, &decisions), "8 / 14");
    decisions.criteria.remove("short");
    assert_eq!(points(&evidence, &decisions), "5 / 10");
}

#[test]
fn a_group_that_only_deducts_earns_nothing_and_stops_at_zero() {
    let lint = |points| GroupTerms { only_deducts: true, ..worth(points) };
    let undecided = Decisions::default();
    assert_eq!(points(&evidence(lint(4), &[]), &undecided), "10 / 10");
    assert_eq!(points(&evidence(lint(4), &[1]), &undecided), "8 / 10");
    assert_eq!(points(&evidence(lint(40), &[0, 1]), &undecided), "0 / 10");
    let by_hand = evidence(GroupTerms { only_deducts: true, ..style() }, &[]);
    assert_eq!(points(&by_hand, &undecided), "10 / 10");
    assert_eq!(points(&by_hand, &marks(false, true)), "7 / 10");
}

#[test]
fn a_must_pass_group_takes_everything_until_its_fault_is_forgiven() {
    let gate = |failed_by| GroupTerms { must_pass: true, failed_by, ..worth(0) };
    assert_eq!(points(&evidence(gate(vec![]), &[0]), &Decisions::default()), "5 / 10");
    let failed = evidence(gate(vec![0]), &[1]);
    assert_eq!(points(&failed, &Decisions::default()), "0 / 10");
    let costs = BTreeMap::from([("wrong".into(), Points::ZERO)]);
    assert_eq!(points(&failed, &Decisions { costs, ..Decisions::default() }), "10 / 10");

    let by_hand = evidence(GroupTerms { must_pass: true, ..style() }, &[]);
    assert_eq!(points(&by_hand, &marks(true, true)), "14 / 14");
    assert_eq!(points(&by_hand, &marks(true, false)), "0 / 14");
}

#[test]
fn comments_take_points_down_to_zero() {
    let taking =
        |points| Decisions { cost_of_comments: Points::whole(points), ..marks(true, true) };
    assert_eq!(points(&evidence(style(), &[]), &taking(3)), "11 / 14");
    assert_eq!(points(&evidence(style(), &[]), &taking(30)), "0 / 14");
}
