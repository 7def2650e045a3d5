//! Whether the test of timing can judge a rule that reads one of a file's own columns.
//!
//! A shuffle moves a column with its bar. That is honest unless the column was worked out from the
//! prices: from later ones, it knows what no trader could, and from earlier ones, it loses its tie to
//! them.

use super::asset::{Asset, AssetPrices};
use super::columns::{BarValues, Motion};
use super::record::JoinedAssets;
use crate::sim::game::Rows;

/// The bars ahead that a column is compared with.
const HORIZONS: [usize; 6] = [1, 2, 5, 10, 20, 60];
/// Real signals have rank correlations of a few hundredths with the next return.
const TOO_WELL: f64 = 0.25;
/// Standard errors. Luck gives so many about once in 100,000 tries.
const BEYOND_DOUBT: f64 = 4.5;

/// Why a rule that reads `column` of `asset` gets no verdict, if it gets none.
pub fn obstacle(
    record: &JoinedAssets,
    asset: &Asset,
    column: &BarValues,
    rows: Rows,
) -> Option<String> {
    let (name, bars) = (&column.name, rows.numbers().start..rows.numbers().end + 1);
    let values = &column.values.numbers[bars.clone()];
    let path = |asset: &Asset| asset.file.as_ref().map(|file| file.path.clone());
    let of_its_file = record.assets.iter().filter(|other| path(other) == path(asset));
    let closes = of_its_file.filter_map(|asset| match &asset.prices {
        AssetPrices::Recorded { close, .. } => Some(&close.values.numbers[bars.clone()]),
        AssetPrices::Lognormal { .. } => None,
    });
    let closes = Vec::from_iter(closes);
    let is_a_price = closes.contains(&values);
    if !is_a_price && closes.iter().any(|closes| foretells(values, closes)) {
        return Some(format!(
            "the column `{name}` foretells later prices too well, as one does that was made from them"
        ));
    }
    let follows = |closes: &&[f64]| match column.motion {
        Motion::Index => is_an_average(values, closes),
        _ => is_an_average(values, closes) || follows_the_moves(values, closes),
    };
    if !is_a_price && name != "volume" && closes.iter().any(follows) {
        return Some(format!(
            "the column `{name}` follows the prices, and would not follow their shuffles. If it was \
             worked out from them, work it out in the rule instead"
        ));
    }
    matches!(column.motion, Motion::Unknown(_)).then(|| {
        format!(
            "a shuffle cannot move the column `{name}` until rules.data lists it in `indexes`, if it \
             grows by returns, or in `values`"
        )
    })
}

fn foretells(values: &[f64], closes: &[f64]) -> bool {
    let mut signs = vec![ranks(values), ranks(&changes(values))];
    signs.extend(beside(values, closes).map(|ratios| ranks(&ratios)));
    HORIZONS.into_iter().any(|ahead| {
        let later =
            |bar: usize| closes.get(bar + ahead).map_or(f64::NAN, |late| late / closes[bar]);
        let returns = ranks(&Vec::from_iter((0..closes.len()).map(later)));
        // Returns that overlap count only once.
        signs.iter().any(|sign| is_correlated(sign, &returns, TOO_WELL, ahead))
    })
}

/// Whether the column is slow, and yet changes as the price does, as an oscillator or a ratio does.
fn follows_the_moves(values: &[f64], closes: &[f64]) -> bool {
    let (level, moves) = (ranks(values), ranks(&changes(closes)));
    is_correlated(&level[1..], &level, 0.5, 1)
        && is_correlated(&ranks(&changes(values)), &moves, 0.2, 1)
}

/// Whether the column stays near the price, and keeps moving towards it.
fn is_an_average(values: &[f64], closes: &[f64]) -> bool {
    beside(values, closes)
        .is_some_and(|ratios| is_correlated(&ranks(&changes(values)), &ranks(&ratios), 0.5, 1))
}

/// Each value over its close, if the column is mostly of the prices' size.
fn beside(values: &[f64], closes: &[f64]) -> Option<Vec<f64>> {
    let ratios = Vec::from_iter(values.iter().zip(closes).map(|(value, close)| value / close));
    let near = ratios.iter().filter(|ratio| (0.5..2.0).contains(*ratio)).count();
    (2 * near > ratios.len()).then_some(ratios)
}

fn changes(values: &[f64]) -> Vec<f64> {
    [f64::NAN].into_iter().chain(values.windows(2).map(|pair| pair[1] - pair[0])).collect()
}

/// Equal values share their mean rank, and NaN has none.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order = Vec::from_iter((0..values.len()).filter(|&at| !values[at].is_nan()));
    order.sort_by(|&one, &other| values[one].total_cmp(&values[other]));
    let (mut ranks, mut below) = (vec![f64::NAN; values.len()], 0.0);
    for equal in order.chunk_by(|&one, &other| values[one] == values[other]) {
        equal.iter().for_each(|&at| ranks[at] = below + equal.len() as f64 / 2.0);
        below += equal.len() as f64;
    }
    ranks
}

/// Whether the correlation is beyond doubt and at least `least` either way, where only one pair in
/// `overlap` is independent.
fn is_correlated(these: &[f64], those: &[f64], least: f64, overlap: usize) -> bool {
    let pairs = these.iter().zip(those).filter(|(x, y)| !x.is_nan() && !y.is_nan());
    let count = pairs.clone().count() as f64;
    let mean = |term: &dyn Fn(f64, f64) -> f64| {
        pairs.clone().map(|(&x, &y)| term(x, y)).sum::<f64>() / count
    };
    let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
    let covariance = mean(&|x, y| (x - mean_x) * (y - mean_y));
    let spreads =
        mean(&|x, _| (x - mean_x) * (x - mean_x)) * mean(&|_, y| (y - mean_y) * (y - mean_y));
    let (square, freedom) = (covariance * covariance / spreads, count / overlap as f64 - 2.0);
    let is_beyond_doubt = square * freedom >= BEYOND_DOUBT * BEYOND_DOUBT * (1.0 - square);
    freedom >= 8.0 && square >= least * least && is_beyond_doubt
}
