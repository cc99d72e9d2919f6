//! The distribution of a class's scores.

use crate::points::Points;

const MOST_BARS: u64 = 12;
/// The drawing's size, in its own units.
const WIDTH: usize = 440;
const TALLEST: usize = 130;
const BASELINE: usize = 175;

/// The students from one score up to the next bar's.
pub struct Bar {
    pub from: Points,
    pub students: usize,
    pub passes: bool,
    pub left: usize,
    pub width: usize,
    pub height: usize,
}

impl Bar {
    /// The bar's upper edge in the drawing.
    pub fn top(&self) -> usize {
        BASELINE - self.height
    }
}

fn of_hundredths(hundredths: u64) -> Points {
    Points::new(hundredths as f64 / 100.0).unwrap_or_default()
}

/// Where the bars start: at round numbers, and at the pass mark, so that no bar lies across it.
fn lower_edges(max_score: Points, pass_mark: Points) -> Vec<Points> {
    let max = max_score.hundredths();
    let steps = (0..12).flat_map(|power| [10, 20, 25, 50].map(|step| step * 10u64.pow(power) / 10));
    // Whole points read best, where there are several to give.
    let mut round = steps.filter(|step| max < 500 || step.is_multiple_of(100));
    let step = round.find(|step| step * MOST_BARS >= max).unwrap_or(max);
    let mut edges: Vec<Points> =
        (0..max.max(1)).step_by(step as usize).map(of_hundredths).chain([pass_mark]).collect();
    edges.sort();
    edges.dedup();
    edges
}

/// The bars of a class's chart. The last one takes in full marks.
pub fn bars(scores: &[Points], max_score: Points, pass_mark: Points) -> Vec<Bar> {
    let edges = lower_edges(max_score, pass_mark);
    let mut counts = vec![0; edges.len()];
    for score in scores {
        counts[edges.partition_point(|edge| edge <= score) - 1] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    let width = WIDTH / edges.len();
    let bar = |(index, (from, students)): (usize, (Points, usize))| Bar {
        from,
        students,
        passes: from >= pass_mark,
        left: index * width,
        width,
        height: (students * TALLEST).div_ceil(most),
    };
    edges.into_iter().zip(counts).enumerate().map(bar).collect()
}

/// The median of scores that are in ascending order.
pub fn median(sorted: &[Points]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    let lower = sorted[(sorted.len() - 1) / 2];
    Some((lower.hundredths() + upper.hundredths()) as f64 / 200.0)
}
