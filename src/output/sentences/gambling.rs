//! What a gambler needs to hear where no bet gains: what each system loses of its stakes, and who
//! pays for a high median.

use num_traits::Signed;

use super::horizon;
use crate::base::money::{Fraction, whole};
use crate::output::numbers;
use crate::sim::game::Expected;
use crate::sim::stats::{Figure, OnAverage, Row, Summary, quoted};

/// Of more strategies than this, only the first have their yields told.
const MOST_TOLD: usize = 6;

pub fn sentences(summary: &Summary, ranked: &[&Row], start: &Fraction) -> Vec<String> {
    if summary.runs == 1 || !(summary.has_luck() || summary.context.is_exact) {
        return Vec::new();
    }
    let staking =
        Vec::from_iter(ranked.iter().copied().filter(|row| row.yield_on_stakes.is_some()));
    let riding = riding_stakes(&staking, start);
    if !summary.nothing_gains() {
        // An exact yield is the return of a machine, whichever way it points, and one that only the
        // runs can tell is what a counter of cards asks for.
        let context = &summary.context;
        let is_open = context.record.is_none() && staking.iter().all(|row| row.expected.is_none());
        let yields =
            each_yield(&staking).filter(|_| context.has_bets && (context.is_exact || is_open));
        return yields.into_iter().chain(riding).collect();
    }
    let yields = same_edge(&staking).or_else(|| each_yield(&staking));
    yields.into_iter().chain(riding).chain(high_median(summary, &staking, start)).collect()
}

/// Why the figures are better than the rules allow, where that shows.
fn riding_stakes(rows: &[&Row], start: &Fraction) -> Option<String> {
    let is_flattered = |row: &&Row| match &row.exact {
        Some(exact) => exact.at_day_limit > 1e-4 || row.mean_final.value > *start,
        None => row.bounds(Figure::MeanFinal).is_some_and(|[low, _]| low > start),
    };
    rows.iter().filter(|row| row.may_ride).any(is_flattered).then(|| {
        "These figures count a stake that still rides when a run ends at its face value, which may be \
         more than it is worth."
            .into()
    })
}

/// `2.7%`, of a share with either sign.
fn percent(share: &Fraction) -> String {
    numbers::decimal(&(share.abs() * whole(100)), 0, 2) + "%"
}

fn exact_edge(row: &Row) -> Option<f64> {
    row.expected?.only_edge()
}

fn same_edge(rows: &[&Row]) -> Option<String> {
    let edge = exact_edge(rows.first()?)?;
    let is_same =
        |row: &&Row| exact_edge(row).is_some_and(|own| (own - edge).abs() < Expected::TOLERANCE);
    let share = percent(&Fraction::from_float(edge)?);
    rows.iter().all(is_same).then(|| match rows {
        _ if edge == 0.0 => {
            "These bets are fair, so a system changes only the spread of the results.".into()
        }
        [only] => format!(
            "{} loses {share} of what it stakes, as any system does on these bets.",
            quoted(&only.label)
        ),
        _ => format!(
            "Every system here loses the same share of what it stakes, {share}, so the one that \
             stakes least loses least."
        ),
    })
}

/// By the rules where they give it, and else by the runs.
fn each_yield(rows: &[&Row]) -> Option<String> {
    let signed = |share: &Fraction| {
        format!("{}{}", if share.is_negative() { "-" } else { "+" }, percent(share))
    };
    let told = |row: &&Row| {
        let of_runs = row.yield_on_stakes.as_ref()?;
        let share = match (exact_edge(row).and_then(Fraction::from_float), &of_runs.interval) {
            (Some(edge), _) => signed(&edge),
            (None, Some([low, high])) => {
                format!("{} ({} to {})", signed(&of_runs.value), signed(low), signed(high))
            }
            (None, None) => signed(&of_runs.value),
        };
        Some(format!("{share} for {}", quoted(&row.label)))
    };
    let yields = Vec::from_iter(rows.iter().take(MOST_TOLD).filter_map(told));
    (!yields.is_empty())
        .then(|| format!("The yield, or gain on what is staked, is {}.", super::joined(&yields)))
}

/// Of the strategy with the highest median, if that is clearly a gain and its mean is none.
fn high_median(summary: &Summary, rows: &[&Row], start: &Fraction) -> Option<String> {
    let seems_to_gain = |row: &&&Row| {
        let is_ahead = row.bounds(Figure::MedianFinal).is_some_and(|[low, _]| low > start);
        is_ahead && matches!(row.on_average, OnAverage::Loses | OnAverage::Even)
    };
    let row =
        rows.iter().filter(seems_to_gain).min_by(|a, b| Figure::MedianFinal.best_first(a, b))?;
    let money = |amount| numbers::money(amount, summary.context.currency);
    let payers = match [&row.ruin_rate, &row.loss_rate].map(|rate| rate.value.is_positive()) {
        [false, false] => "losses so rare that none of these runs met one".to_owned(),
        [false, _] => format!(
            "the runs that lose, which end with as little as {}",
            money(&row.min_final.value)
        ),
        _ => format!(
            "the {}% of its runs that are ruined{}",
            numbers::points(&row.ruin_rate.value),
            horizon::within(Figure::RuinRate, row, summary.context.clock)
        ),
    };
    let (label, median) = (quoted(&row.label), money(&row.median_final.value));
    Some(format!("The high median of {label}, {median}, is paid for by {payers}."))
}
