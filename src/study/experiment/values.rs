//! What `--vary KEY=VALUES` says: a list, a range in steps, or a range to search.

use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashSet;

use crate::base::error::{Error, Place, Result};
use crate::base::money::{Fraction, fraction_text, parse_number, plus, ratio, whole};
use crate::base::{limits, text};

#[derive(Clone)]
pub struct Varied {
    pub key: String,
    /// `KEY=VALUES`.
    pub typed: String,
    values: Values,
}

#[derive(Clone)]
enum Values {
    List(Vec<String>),
    /// The last step is shorter where it would pass `high`.
    Range {
        low: Fraction,
        high: Fraction,
        step: Fraction,
        is_searched: bool,
    },
}

impl Varied {
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let parts = typed.split_once('=').filter(|(key, _)| !key.trim().is_empty());
        let (key, values) = parts.ok_or_else(|| {
            Error::input("this is not KEY=VALUES")
                .at(&place(typed))
                .help("write a list, as in base=1,2,5, or a range, as in base=1..10:0.5")
        })?;
        let is_path = values.contains("../") || values.contains("..\\");
        let values = match values.split_once("..").filter(|_| !is_path) {
            Some((low, rest)) => range(low, rest),
            None => list(values),
        };
        let values = values.map_err(|error| error.at(&place(typed)))?;
        Ok(Self { key: key.trim().to_owned(), typed: typed.to_owned(), values })
    }

    /// The flag as it was typed, for an error.
    pub fn place(&self) -> Place {
        place(&self.typed)
    }

    /// The number of values, or `usize::MAX` if there are more.
    pub fn count(&self) -> usize {
        match &self.values {
            Values::List(values) => values.len(),
            Values::Range { low, high, step, .. } => {
                let steps = ((high - low) / step).ceil().to_integer();
                steps.to_usize().map_or(usize::MAX, |steps| steps.saturating_add(1))
            }
        }
    }

    /// A value as a scenario or a spec would hold it.
    pub fn value(&self, index: usize) -> String {
        match &self.values {
            Values::List(values) => values[index].clone(),
            Values::Range { low, high, step, .. } => {
                let value = plus(low, &ratio(step.numer() * index, step.denom().clone()));
                fraction_text((&value).min(high))
            }
        }
    }

    /// Whether the values are two numbers or more, each above the one before.
    pub(super) fn rises(&self) -> bool {
        let Values::List(values) = &self.values else { return self.count() > 1 };
        let numbers = values.iter().map(|value| parse_number(value)).collect::<Result<Vec<_>>>();
        numbers.is_ok_and(|numbers| numbers.len() > 1 && numbers.is_sorted())
    }

    /// Whether this is `LOW..HIGH`, which leaves the step open.
    pub fn is_searched(&self) -> bool {
        matches!(self.values, Values::Range { is_searched: true, .. })
    }

    /// This range in ever coarser steps, for a key that takes only cents or whole numbers. A range
    /// such as `1..10` looks like a count, so it gets whole steps at once.
    pub(super) fn grains(&self) -> Vec<Self> {
        let Values::Range { low, high, step, is_searched: true } = &self.values else {
            return vec![self.clone()];
        };
        let is_written_whole = self.typed.rsplit('=').next().is_some_and(|range| {
            !range.replace("..", "").contains(['.', '%', '/']) && low.is_integer()
        });
        let is_count = is_written_whole
            && low.is_positive()
            && (whole(3)..whole(1_000_000_000)).contains(&(high - low));
        let finest = if is_count { whole(1) } else { step.clone() };
        let coarser = [whole(1) / whole(100), whole(1)].into_iter().filter(|step| *step > finest);
        let with = |step| {
            let (low, high) = (low.clone(), high.clone());
            Self { values: Values::Range { low, high, step, is_searched: true }, ..self.clone() }
        };
        [finest.clone()].into_iter().chain(coarser).map(with).collect()
    }
}

fn place(typed: &str) -> Place {
    Place::named(format!("--vary {typed}"))
}

fn range(low: &str, rest: &str) -> Result<Values> {
    if rest.starts_with(['.', '=']) {
        return Err(Error::input("a range has two dots and nothing else between its ends")
            .help("write LOW..HIGH, with a 0 before a decimal point, as in 0..0.5"));
    }
    let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
    let (low, high) = (parse_number(low)?, parse_number(high)?);
    if high < low {
        let [low, high] = [&low, &high].map(fraction_text);
        return Err(Error::input("the range runs backward")
            .help(format!("put the lower end first: {high}..{low}")));
    }
    let step = step.map(parse_number).transpose()?;
    if step.as_ref().is_some_and(|step| !step.is_positive()) {
        return Err(Error::input("the step must be more than zero")
            .help("write LOW..HIGH:STEP, as in 0.05..0.4:0.05"));
    }
    let is_searched = step.is_none();
    let step = step.unwrap_or_else(|| fine_step(&(&high - &low)));
    Ok(Values::Range { low, high, step, is_searched })
}

/// The power of ten that cuts `width` into 200 to 2,000 steps.
fn fine_step(width: &Fraction) -> Fraction {
    let (most, mut step) = (width / whole(200), whole(1));
    while most.is_positive() && step > most {
        step /= whole(10);
    }
    while &step * whole(10) <= most {
        step *= whole(10);
    }
    step
}

fn list(typed: &str) -> Result<Values> {
    let values: Vec<String> = typed.split(',').map(|value| value.trim().to_owned()).collect();
    if values.iter().any(String::is_empty) {
        return Err(Error::input("a value is missing").help("write the values as in 1,2,5"));
    }
    if let Some([before, after]) = values.windows(2).find(|pair| are_one_number(&pair[0], &pair[1]))
    {
        return Err(Error::input(format!("`{before},{after}` may be one value or two"))
            .help(format!("a comma ends a value here, so write {before}{after} for one")));
    }
    let mut seen = FxHashSet::default();
    let plain = |value: &String| parse_number(value).map_or(value.clone(), |n| fraction_text(&n));
    match values.iter().find(|value| !seen.insert(plain(value))) {
        Some(again) => Err(Error::input(format!("`{again}` is given twice")).help("give it once")),
        None => Ok(Values::List(values)),
    }
}

/// `1,000` and `$1,500`.
fn are_one_number(before: &str, after: &str) -> bool {
    let integer = after.split('.').next().unwrap_or(after);
    let is_group = integer.len() == 3 && integer.bytes().all(|byte| byte.is_ascii_digit());
    is_group && (after.starts_with('0') || before.starts_with('$'))
}

/// The points of a grid with these counts of values, if they are within the limit.
pub(super) fn count_points(counts: impl IntoIterator<Item = usize>) -> Result<usize> {
    let points = counts.into_iter().fold(1, usize::saturating_mul);
    if points > limits::SWEEP_POINTS {
        let limit = text::grouped(limits::SWEEP_POINTS);
        return Err(Error::input(format!("--vary asks for more than the limit of {limit} points"))
            .help("take longer steps, or vary fewer keys at once"));
    }
    Ok(points)
}

/// Point number `index` of a grid with these counts of values. The last key changes fastest.
pub(super) fn point_at(counts: &[usize], mut index: usize) -> Vec<usize> {
    let mut point = counts.to_vec();
    for slot in point.iter_mut().rev() {
        (index, *slot) = (index / *slot, index % *slot);
    }
    point
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn values(varied: &Varied) -> Vec<String> {
        (0..varied.count()).map(|index| varied.value(index)).collect()
    }

    #[test]
    fn values_are_exact_and_include_both_ends() {
        for (typed, all) in [
            ("x=0.1..0.3:0.1", "0.1 0.2 0.3"),
            ("x=1..10:4", "1 5 9 10"),
            ("x=-1..-1:5", "-1"),
            ("x=45%..55%:5%", "0.45 0.5 0.55"),
            ("x= silly , 18/37", "silly 18/37"),
            ("x=../a.csv,b.csv", "../a.csv b.csv"),
        ] {
            assert_eq!(values(&Varied::parse(typed).unwrap()).join(" "), all);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn steps_count_as_whole_thousandths_do(low in -999..999i64, step in 1..99i64, n in 0..40i64) {
            let typed = format!("x={low}e-3..{}e-3:{step}e-3", low + n * step);
            let counted = (0..=n).map(|at| ((low + at * step) as f64 / 1000.0).to_string());
            prop_assert_eq!(values(&Varied::parse(&typed)?), counted.collect::<Vec<_>>());
        }
    }
}
