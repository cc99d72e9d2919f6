//! Compares plain values as values.

use core::mem::discriminant;

use crate::plan::Compare;
use crate::plan::calls::Value;
use crate::prelude::*;

/// Without a tolerance, a right formula in another order must still give the same number.
const ROUNDING: f64 = 1e-9;
/// The rounding of a number that has only about seven digits.
const SINGLE_ROUNDING: f64 = 1e-5;

/// Whether `actual` will do for `expected`. A whole number equals its float, but no truth value.
pub fn same(expected: &Value, actual: &Value, compare: &Compare) -> bool {
    match (expected, actual) {
        (Value::Int(expected), Value::Int(actual)) => expected == actual,
        (Value::List(expected), Value::List(actual))
        | (Value::Tuple(expected), Value::Tuple(actual)) => {
            expected.len() == actual.len()
                && expected.iter().zip(actual).all(|(one, other)| same(one, other, compare))
        }
        (Value::Set(expected), Value::Set(actual))
        | (Value::List(expected) | Value::Unordered(expected), Value::Unordered(actual))
        | (Value::Dict(expected), Value::Dict(actual)) => same_members(expected, actual, compare),
        _ => match (number(expected), number(actual)) {
            (Some(wanted), Some(found)) => {
                same_number((expected, wanted), (actual, found), compare)
            }
            _ => expected == actual,
        },
    }
}

/// Whether the two could be equal, by their types alone.
pub fn same_kind(expected: &Value, actual: &Value) -> bool {
    let are_numbers = number(expected).and(number(actual)).is_some();
    let fits_all = matches!(
        (expected, actual),
        (Value::Null, _) | (_, Value::Null) | (Value::List(_), Value::Unordered(_))
    );
    are_numbers || fits_all || discriminant(expected) == discriminant(actual)
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(digits) => digits.parse().ok(),
        Value::Float(number) | Value::Single(number) => Some(*number),
        _ => None,
    }
}

fn same_number(
    (expected, wanted): (&Value, f64),
    (actual, found): (&Value, f64),
    compare: &Compare,
) -> bool {
    if !wanted.is_finite() || !found.is_finite() {
        let is_float = matches!(expected, Value::Float(_));
        return is_float && (wanted == found || wanted.is_nan() && found.is_nan());
    }
    if compare.has_tolerance() {
        // A value is not printed, so it is not asked to be rounded as the expected one is.
        return compare.is_within_tolerance(wanted, found);
    }
    let scale = match expected {
        // However large a whole number is, the next one is another.
        Value::Int(_) if wanted.abs() > 2f64.powi(53) => return false,
        Value::Int(_) => wanted.abs().clamp(1.0, 1e6),
        _ if wanted == 0.0 => 1.0,
        _ => wanted.abs(),
    };
    let is_single = matches!((expected, actual), (Value::Single(_), _) | (_, Value::Single(_)));
    let rounding = if is_single { (SINGLE_ROUNDING * scale).min(0.5) } else { ROUNDING * scale };
    (wanted - found).abs() <= rounding
}

/// Sorted alike, each member finds its match at once unless numbers differ within the tolerance.
fn same_members(expected: &[Value], actual: &[Value], compare: &Compare) -> bool {
    fn sorted(values: &[Value]) -> Vec<&Value> {
        let mut sorted = Vec::from_iter(values);
        sorted.sort_by_cached_key(|value| format!("{value:?}"));
        sorted
    }
    if expected.len() != actual.len() {
        return false;
    }
    let mut unmatched = sorted(actual);
    for member in sorted(expected).into_iter().rev() {
        match unmatched.iter().rposition(|other| same(member, other, compare)) {
            Some(index) => unmatched.remove(index),
            None => return false,
        };
    }
    true
}
