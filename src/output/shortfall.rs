//! The solver's value, and how far each strategy falls short of it, in words and in JSON.

use num_traits::{Signed, Zero};
use serde::Serialize;

use super::numbers;
use super::tabular::{Cell, NamedCells};
use crate::base::money::{Currency, Fraction, whole};
use crate::base::text;
use crate::games::Optimal;
use crate::sim::game::{Objective, Optimum};
use crate::sim::stats::{Estimate, Figure, Shortfall, Summary, Unit, quoted};

const MOST_TOLD: usize = 12;

/// What the best play achieves, in a sentence or two.
pub fn headline(optimum: &Optimum, currency: Currency) -> String {
    let Some(value) = optimum.fraction() else {
        return match optimum.exact {
            true => "No plan reaches the target within the day limit.",
            false => "No plan was found that reaches the target in time, though one may exist.",
        }
        .to_owned();
    };
    let (who, at_least) = match optimum.exact {
        true => ("The best possible play", ""),
        false => ("The best play found", "at least "),
    };
    let feat = match optimum.objective {
        Objective::WinRate => {
            format!("reaches the target in {at_least}{}% of runs", percent(&value))
        }
        Objective::MeanFinal => {
            format!("ends with {at_least}{} on average", numbers::money(&value, currency))
        }
        Objective::Days => format!("reaches the target in {}", days(&value)),
    };
    let doubt = if optimum.exact { "" } else { " This is not exact: better play may exist." };
    format!("{who} {feat}.{doubt}")
}

/// A computed rate deserves more digits than a sampled one.
fn percent(rate: &Fraction) -> String {
    let is_middling = rate * whole(1000) >= whole(1) && rate * whole(1000) <= whole(999);
    if is_middling { numbers::decimal(&(rate * whole(100)), 0, 3) } else { numbers::points(rate) }
}

fn days(count: &Fraction) -> String {
    let plural = if *count == whole(1) { "" } else { "s" };
    format!("{} day{plural}", numbers::figure(count, Unit::Days, Currency::Units))
}

/// An opening line, and a point for each strategy, the closest first.
pub fn sentences(summary: &Summary) -> Option<(String, Vec<String>)> {
    let (optimum, currency) = (summary.context.optimum.as_ref()?, summary.context.currency);
    let mut shortfalls = summary.shortfalls();
    shortfalls.retain(|_| optimum.value.is_some());
    shortfalls.sort_by(|a, b| optimum.figure().best_first(a.row, b.row));
    let told = shortfalls.iter().take(MOST_TOLD);
    let mut points: Vec<String> =
        told.map(|shortfall| sentence(shortfall, optimum.figure(), currency)).collect();
    if shortfalls.len() > MOST_TOLD {
        let others = text::counted((shortfalls.len() - MOST_TOLD) as u64, "other");
        points.push(format!("See summary.json or --json for {others}."));
    }
    points.splice(0..0, defeat(optimum, &shortfalls));
    Some((headline(optimum, currency), points))
}

/// Says so if a strategy did better than a solution that is not exact. The best comes first.
fn defeat(optimum: &Optimum, shortfalls: &[Shortfall]) -> Option<String> {
    let gap = |shortfall: &Shortfall| shortfall.gap.as_ref().map(|gap| gap.value.clone());
    let own = shortfalls.iter().find(|shortfall| shortfall.row.label == Optimal::NAME);
    let (best, to_beat) = (shortfalls.first()?, own.and_then(gap).unwrap_or_default());
    (!optimum.exact && gap(best)? < to_beat).then(|| {
        format!(
            "{} did better than the solver's play. That play is not exact, so this need not be luck.",
            quoted(&best.row.label)
        )
    })
}

fn sentence(Shortfall { row, gap }: &Shortfall, figure: Figure, currency: Currency) -> String {
    let label = quoted(&row.label);
    let Some(Estimate { value, interval }) = gap else {
        return format!("{label} never reaches the target.");
    };
    let plain = |size: &Fraction| match (&row.exact, figure.unit()) {
        (Some(_), Unit::Rate) => numbers::exact_points(size),
        _ => numbers::gap(size, figure.unit(), currency),
    };
    let size = match figure.unit() {
        Unit::Rate => format!("{} points", plain(&value.abs())),
        Unit::Money | Unit::Count | Unit::Number => plain(&value.abs()),
        Unit::Days => days(&value.abs()),
    };
    let when = if figure == Figure::MeanDaysToWin && row.win_rate.value < whole(1) {
        " when it wins"
    } else {
        ""
    };
    let side = if value.is_negative() { "ahead" } else { "short" };
    let standing = format!("{label} is {size} {side}{when}");
    let is_nothing = |best: &Fraction| value.abs() * whole(10_u64.pow(10)) <= best.abs();
    match interval {
        _ if row.exact.is_some() && row.get(figure).is_some_and(|own| is_nothing(&own.value)) => {
            format!("{label} matches that.")
        }
        _ if row.exact.is_some() => format!("{standing}."),
        _ if value.is_zero() => format!("{label} matches that{when}."),
        _ if figure == Figure::MeanFinal && !row.mean_reliable => {
            format!("{standing} in these runs, but its mean is unreliable.")
        }
        Some([low, high]) if low.is_positive() => {
            format!("{standing} ({} to {}).", plain(low), plain(high))
        }
        Some([_, high]) if !high.is_negative() => format!("{standing}, which may be luck."),
        _ => format!("{standing} in these runs."),
    }
}

/// What `summary.json` has under `optimal`.
#[derive(Serialize)]
pub struct OptimumJson<'a> {
    #[serde(flatten)]
    optimum: &'a Optimum,
    shortfalls: Vec<NamedCells<'static>>,
}

impl<'a> OptimumJson<'a> {
    pub fn new(summary: &'a Summary) -> Option<Self> {
        let optimum = summary.context.optimum.as_ref()?;
        let (unit, currency) = (optimum.figure().unit(), summary.context.currency);
        let record = |Shortfall { row, gap }: Shortfall| {
            let [value, low, high] = Cell::estimate(gap.as_ref(), unit, currency);
            let exact = gap.filter(|_| row.exact.is_some());
            let value = exact.map_or(value, |gap| Cell::exact(&gap.value, unit, currency));
            let strategy = Cell::Text(row.label.clone());
            NamedCells(vec![
                ("strategy", strategy),
                ("shortfall", value),
                ("low", low),
                ("high", high),
            ])
        };
        Some(Self { optimum, shortfalls: summary.shortfalls().into_iter().map(record).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::money::Amount;
    use crate::sim::stats::Context;
    use crate::sim::stats::tests::{context, scores};

    #[test]
    fn a_solution_that_is_not_exact_says_when_it_is_beaten() {
        let is_told = |exact: bool, rival: i64| {
            let optimum =
                Some(Optimum { objective: Objective::MeanFinal, value: Some(110.0), exact });
            let scores = scores(&["flat", "optimal"], 50, |at, _| Amount::new([rival, 120][at]));
            let summary = Summary::new(Context { optimum, ..context(true) }, &scores);
            sentences(&summary).unwrap().1[0].starts_with("`flat` did better than the solver")
        };
        assert_eq!(
            [is_told(false, 130), is_told(false, 115), is_told(true, 130)],
            [true, false, false]
        );
    }
}
