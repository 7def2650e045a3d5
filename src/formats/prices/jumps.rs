//! Telling a real move of the price from a split and from a slipped decimal point.
//!
//! The splits that the key `splits` names are undone. A jump that could be another stops the command,
//! since only the user can know. All other jumps are moves.

use jiff::civil::Date;

use super::checks::{first_of, median};
use super::series::{BarRole, PriceSeries};
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::{money, text};
use crate::formats::data::{DataFile, NotedRows};
use crate::formats::document::{Node, Value};

/// A jump is by at least this factor, and this many times the file's median move.
const LEAST_JUMP: f64 = 1.4;
const TIMES_THE_USUAL: f64 = 12.0;
/// A spike is over within this many rows.
const SPIKE_ROWS: usize = 5;
/// A jump within this many rows of a split that the file lists is taken for that split.
const NEAR_ROWS: usize = 10;
/// A spike by this factor or more is worth a warning.
const ODD_SPIKE: f64 = 3.0;
/// The day's own move that a split may come with.
const SPLIT_LEEWAY: f64 = 0.03;
/// The same for a slip by a power of ten, which a real move resembles far less often.
const SLIP_LEEWAY: f64 = 0.1;

/// A large move from the row before `row`.
struct Jump {
    row: usize,
    /// The old price over the new one: 10 for a split of 10 to 1.
    ratio: f64,
    /// The row on which the price is back, if this is a spike.
    back: Option<usize>,
}

/// Undoes the named splits and gives their number, leaves out slips, and refuses what may be a split.
pub fn settle(
    series: &mut PriceSeries,
    file: &DataFile,
    source: &Source,
    is_adjusted: bool,
) -> Result<u64> {
    let named = match source.splits {
        Some(key) if key.text().is_ok_and(|word| word.trim().eq_ignore_ascii_case("none")) => {
            return Ok(0);
        }
        Some(key) => undo_splits(series, key)?,
        None => Vec::new(),
    };
    let first = series.first_from(source.options.from);
    let is_named = |row: usize| {
        let date = |row: usize| series.dates[row].civil.date();
        named.iter().any(|&(named_row, _)| date(named_row) == date(row))
    };
    let (mut kept, mut slips) = (vec![true; series.prices.len()], NotedRows::default());
    let (mut splits, mut spikes, mut three_for_twos) = (Vec::new(), Vec::new(), Vec::new());
    for Jump { row, ratio, back } in jumps(&series.prices) {
        let (line, factor) = (series.lines[row], ratio.max(1.0 / ratio));
        let split = declared_split(series, row).or_else(|| split_ratio(series, row, is_adjusted));
        match (back, split) {
            _ if is_named(row) => {}
            (Some(back), _) if is_power_of_ten(factor) => {
                kept[row..back].fill(false);
                series.lines[row..back].iter().for_each(|&line| slips.add(line.into()));
            }
            (Some(_), _) if factor >= ODD_SPIKE && row > first => spikes.push(format!(
                "the price on line {line} is {} its neighbours; check it for a typing error",
                times(1.0 / ratio)
            )),
            // Earlier rows only fill windows, so those before the jump can be done without.
            (None, Some(_)) if row <= first => kept[..row].fill(false),
            (None, Some(ratio)) => splits.push((row, ratio)),
            (None, None) if !is_adjusted && row > first && is_near(factor, 1.5, SPLIT_LEEWAY) => {
                three_for_twos.push(format!(
                    "the price on line {line} is {} the one before, and is played as a move; if it \
                     was a split of 3 to 2, name it in `splits`",
                    times(1.0 / ratio)
                ))
            }
            _ => {}
        }
    }
    if !splits.is_empty() {
        let warning = source.refuse(likely_splits(series, &splits, file, source))?;
        series.warnings.push(warning);
    }
    series.warnings.extend(slips.warning("skipped", "whose price is off by a power of ten"));
    series.warnings.extend(first_of(spikes, "spike"));
    series.warnings.extend(first_of(three_for_twos, "jump"));
    series.retain(&kept);
    Ok(named.iter().filter(|(_, ratio)| *ratio != 1.0).count() as u64)
}

/// Puts all rows in the units of the last. Gives the row and the ratio of each split within them.
fn undo_splits(series: &mut PriceSeries, key: &Node) -> Result<Vec<(usize, f64)>> {
    let Value::Table(entries) = &key.value else {
        return Err(key
            .error("must be a table of dates, or \"none\"")
            .help("give the new shares for each old one, as in splits = { \"2024-06-10\" = 10 }"));
    };
    if series.dates.is_empty() && !entries.is_empty() {
        return Err(key.error("needs a file with dates").help("add a column headed Date"));
    }
    let mut splits = Vec::new();
    for entry in entries {
        let (date, ratio) = read_split(entry)?;
        let row = series.dates.partition_point(|moment| moment.civil.date() < date);
        if row == 0 || row == series.prices.len() {
            continue;
        }
        let [before, after] = [series.prices[row - 1], series.prices[row]];
        let is_clear = libm::log(ratio).abs() >= libm::log(LEAST_JUMP);
        if is_clear && libm::log(before / ratio / after).abs() > libm::log(before / after).abs() {
            let problem = format!("is no split: the price goes from {before} to {after} there");
            return Err(entry.error(problem).help(
                "give the first date at the new price, and the new shares for each old one; \
                 adjusted prices need no `splits`",
            ));
        }
        splits.push((row, ratio));
    }
    splits.sort_by_key(|&(row, _)| row);
    let (mut to_come, mut ratio) = (&splits[..], 1.0);
    for row in (0..series.prices.len()).rev() {
        while let [earlier @ .., (split_row, split_ratio)] = to_come
            && *split_row > row
        {
            (to_come, ratio) = (earlier, ratio * split_ratio);
        }
        series.prices[row] /= ratio;
        for column in &mut series.columns {
            match &column.role {
                BarRole::Volume => column.values[row] *= ratio,
                role if role.is_like_a_price() => column.values[row] /= ratio,
                _ => {}
            }
        }
    }
    Ok(splits)
}

/// The date and the ratio of an entry such as `"2024-06-10" = 10`, `"1/10"` or `"3:2"`.
fn read_split(entry: &Node) -> Result<(Date, f64)> {
    let date = entry.key.trim().parse().map_err(|_| {
        let error = Error::input(format!("`{}` is not a date", text::shorten(&entry.key, 40)));
        error.at(&entry.key_place).help("write year, month and day, such as \"2024-06-10\"")
    })?;
    let ratio = money::parse_number(&entry.text()?.replace(':', "/")).ok();
    match ratio.map(|ratio| money::to_f64(&ratio)) {
        Some(ratio) if (1e-6..=1e6).contains(&ratio) => Ok((date, ratio)),
        _ => Err(entry
            .error("must be the new shares for each old one")
            .help("give a ratio such as 10, \"3/2\", or \"1/10\" for a reverse split")),
    }
}

fn jumps(prices: &[f64]) -> Vec<Jump> {
    // Most histories have no move that is nearly large enough, and logarithms are slow.
    let is_small = |(a, b): (&f64, &f64)| (1.01 * a < LEAST_JUMP * b) & (1.01 * b < LEAST_JUMP * a);
    if prices.iter().zip(prices.iter().skip(1)).fold(true, |all, pair| all & is_small(pair)) {
        return Vec::new();
    }
    let size = |from: usize, to: usize| libm::log(prices[to] / prices[from]).abs();
    let moves = (1..prices.len()).map(|row| size(row - 1, row)).filter(|size| size.is_finite());
    let least = libm::log(LEAST_JUMP).max(TIMES_THE_USUAL * median(moves.collect()).unwrap_or(0.0));
    let (mut jumps, mut row) = (Vec::new(), 1);
    while row < prices.len() {
        let jump = size(row - 1, row);
        if jump.is_finite() && jump >= least {
            let mut later = (row + 1..prices.len()).take(SPIKE_ROWS);
            let back = later.find(|&later| size(row - 1, later) < jump / 4.0);
            jumps.push(Jump { row, ratio: prices[row - 1] / prices[row], back });
            row = back.unwrap_or(row);
        }
        row += 1;
    }
    jumps
}

/// The ratio of the split that the move to `row` may be, as TOML. The open shows it before the day's
/// own move does. Adjusted prices have no splits, but may still change from pounds to pence.
fn split_ratio(series: &PriceSeries, row: usize, is_adjusted: bool) -> Option<String> {
    let open = series.column(&BarRole::Open).filter(|_| !is_adjusted).map(|open| open.values[row]);
    let whole = |price: f64| {
        let ratio = series.prices[row - 1] / price;
        let factor = ratio.max(1.0 / ratio);
        let whole = match is_adjusted {
            true => [100.0, 1000.0].into_iter().find(|&unit| is_near(factor, unit, SLIP_LEEWAY))?,
            false => Some(factor.round())
                .filter(|&whole| whole >= 2.0 && is_near(factor, whole, SPLIT_LEEWAY))?,
        };
        Some(as_toml(whole, ratio > 1.0))
    };
    open.and_then(whole).or_else(|| whole(series.prices[row]))
}

/// The ratio of a split that the file itself lists near the jump to `row`. yfinance lists those that
/// it has adjusted for, but at times it misses one, or puts it on another day.
fn declared_split(series: &PriceSeries, row: usize) -> Option<String> {
    let listed = &series.column(&declared_splits())?.values;
    let near = &listed[row.saturating_sub(NEAR_ROWS)..listed.len().min(row + NEAR_ROWS + 1)];
    let factors = near.iter().filter(|&&ratio| ratio > 0.0).map(|&ratio| ratio.max(1.0 / ratio));
    let factor = factors.reduce(f64::max).filter(|&factor| factor >= LEAST_JUMP)?;
    Some(as_toml((factor * 1e4).round() / 1e4, series.prices[row] < series.prices[row - 1]))
}

/// The column in which a file lists its splits.
pub fn declared_splits() -> BarRole {
    BarRole::Other("stock_splits".into())
}

fn as_toml(factor: f64, is_fall: bool) -> String {
    if is_fall { format!("{factor}") } else { format!("\"1/{factor}\"") }
}

fn likely_splits(
    series: &PriceSeries,
    splits: &[(usize, String)],
    file: &DataFile,
    source: &Source,
) -> Error {
    let date = |row: usize| series.dates.get(row).map(|moment| moment.text(false));
    let describe = |&(row, _): &(usize, String)| {
        let on = date(row).map(|date| format!(" on {date}")).unwrap_or_default();
        let size = times(series.prices[row] / series.prices[row - 1]);
        format!("to {size} the one before{on} (line {})", series.lines[row])
    };
    let listed = Vec::from_iter(splits.iter().map(describe)).join(", and ");
    let cause = format!("the price jumps as after a split: {listed}");
    let as_written = format!("`splits = \"none\"` ({})", source.flag("splits", "none"));
    let given = source.splits.and_then(|key| key.entries().ok()).unwrap_or_default();
    let given = given.iter().map(|entry| (entry.key.clone(), entry.to_json().to_string()));
    let found = splits.iter().filter_map(|(row, ratio)| Some((date(*row)?, ratio.clone())));
    let pairs =
        Vec::from_iter(given.chain(found).map(|(date, ratio)| format!("\"{date}\" = {ratio}")));
    let table = format!("{{ {} }}", pairs.join(", "));
    let help = match series.dates.is_empty() {
        true => format!("use adjusted prices, or play the file as written with {as_written}"),
        false => format!(
            "check the new shares for each old one, and give them as the asset's `splits`:\n{}\n\
             A real move has the ratio 1. To play the whole file as written, give {as_written}",
            source.flag("splits", &table)
        ),
    };
    file.error(series.lines[splits[0].0].into(), cause).help(help)
}

fn is_near(value: f64, to: f64, leeway: f64) -> bool {
    (value / to - 1.0).abs() <= leeway
}

fn is_power_of_ten(factor: f64) -> bool {
    let power = libm::log10(factor).round();
    power >= 1.0 && is_near(factor, libm::pow(10.0, power), SLIP_LEEWAY)
}

/// Such as "about 3 times" or "about a hundredth of".
fn times(ratio: f64) -> String {
    let parts = [(2, "half"), (3, "a third"), (4, "a quarter"), (10, "a tenth")];
    let parts = parts.into_iter().chain([(100, "a hundredth"), (1000, "a thousandth")]);
    let mut near = parts.filter(|(part, _)| is_near(ratio * f64::from(*part), 1.0, 0.06));
    match near.next() {
        Some((_, part)) => format!("about {part} of"),
        None if ratio >= 10.0 => format!("about {ratio:.0} times"),
        None if ratio >= 0.3 => format!("about {ratio:.1} times"),
        None => format!("about 1/{:.0} of", 1.0 / ratio),
    }
}
