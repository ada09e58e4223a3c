//! Where a chart's marks go, in percent of its length, so that it is sharp at any width.

use portal_model::Amount;
use rust_decimal::prelude::ToPrimitive;

pub(crate) struct Span {
    pub start: f64,
    pub length: f64,
}

fn approximate(amount: &Amount) -> f64 {
    amount.decimal().to_f64().unwrap_or_default()
}

fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole * 10_000.0).round() / 100.0 } else { 0.0 }
}

/// Parts of a whole, end to end. A negative part has no length.
pub(crate) fn stacked(parts: &[Amount]) -> Vec<Span> {
    let sizes = || parts.iter().map(|part| approximate(part).max(0.0));
    let whole = sizes().sum();
    let span = |before: &mut f64, size| {
        let start = percent(*before, whole);
        *before += size;
        Some(Span { start, length: percent(size, whole) })
    };
    sizes().scan(0.0, span).collect()
}

/// Columns that rise from the bottom, the largest to the top.
pub(crate) fn columns(values: &[Amount]) -> Vec<Span> {
    let sizes = || values.iter().map(|value| approximate(value).max(0.0));
    let largest = sizes().fold(0.0, f64::max);
    sizes().map(|size| Span { start: percent(largest - size, largest), length: percent(size, largest) }).collect()
}

/// Each step starts where the one before ended. The last span runs from the very start to the very end.
pub(crate) fn waterfall(steps: &[Amount]) -> Vec<Span> {
    let mut levels = vec![0.0];
    for step in steps {
        levels.push(levels[levels.len() - 1] + approximate(step));
    }
    let (low, high) = levels.iter().fold((0.0, 0.0), |(low, high), level| (level.min(low), level.max(high)));
    let span = |from: f64, to: f64| Span {
        start: percent(from.min(to) - low, high - low),
        length: percent((to - from).abs(), high - low),
    };
    levels.windows(2).map(|pair| span(pair[0], pair[1])).chain([span(0.0, levels[levels.len() - 1])]).collect()
}
