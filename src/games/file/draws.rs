//! The day's luck. [`Distribution`] is what a draw's call means, and [`today`] makes its value.

use std::ops::Range as Span;

use num_traits::{Signed, ToPrimitive, Zero};

use super::data::{Data, Possible};
use super::scope::Scope;
use super::syntax::Declared;
use crate::base::error::{Error, Place, Result};
use crate::base::luck::normal::quantiles;
use crate::base::luck::{self, Key, WORDS};
use crate::base::money::{CEILING_CENTS, Fraction, to_f64};
use crate::base::{limits, text};
use crate::formats::expr::{Expr, Form};
use crate::sim::formula::Number;
use crate::sim::kernel::{Builder, Input, Op, Range, Source};

const CALLS: [&str; 5] = ["uniform()", "integer(1, 6)", "pick(1, 2, 3)", "normal()", "data()"];
/// No word has a normal quantile this far from 0.
const FARTHEST: f64 = 6.4;

pub enum Distribution {
    Uniform,
    /// `count` whole numbers, from `low` up.
    Integer {
        low: i64,
        count: i64,
    },
    Pick {
        /// The value is the place of the first that the word is below.
        thresholds: Vec<u64>,
        /// The chance of each value or a lower one, as the weights have it.
        shares: Vec<f64>,
    },
    Normal,
    /// Only a data file has its values.
    Data,
}

/// Today's value of `draw`, which no data file gives. Its arguments are read in `rules`.
pub fn today(draw: &Declared, rules: &Scope, data: Option<&Data>) -> Result<Number> {
    let (name, default) = (&draw.name.text, draw.column.default.as_ref());
    let drawn = Distribution::read(&draw.expr, rules)?.drawn(rules.g, name);
    drawn.or_else(|| Some(Number::of_fraction(rules.g, default?))).ok_or_else(|| match data {
        None => Error::input(format!("`{name}` comes only from a data file"))
            .at(&draw.expr.place)
            .help("name one with --data FILE, or as `file` under [rules.data]"),
        Some(data) => Error::input(format!("the file has no column `{name}`"))
            .at(&Place::named(data.records.file.path.display().to_string()))
            .help(format!(
                "head one so, or say which it is: --set rules.data.columns.{name}=HEADING"
            )),
    })
}

/// What a data file may give for `draw`.
pub fn possible(draw: &Declared, rules: &Scope) -> Result<Possible> {
    let between = |low: f64, high: f64, words: String| Possible {
        allows: Box::new(move |value| (low..=high).contains(&value)),
        words,
        extremes: [low, high].into_iter().filter(|end| end.abs() < f64::MAX).collect(),
    };
    let one_of = |values: Vec<f64>| Possible {
        words: format!(
            "one of {}",
            text::shorten(&Vec::from_iter(values.iter().map(f64::to_string)).join(", "), 200)
        ),
        extremes: values.clone(),
        allows: Box::new(move |value| values.contains(&value)),
    };
    let terms = &draw.column;
    Ok(match Distribution::read(&draw.expr, rules)? {
        Distribution::Uniform => Possible {
            allows: Box::new(|value| (0.0..1.0).contains(&value)),
            ..between(0.0, 1.0, "at least 0 and below 1".into())
        },
        Distribution::Integer { low, count } => {
            let [low, high] = [low, low + count - 1].map(|end| end as f64);
            Possible {
                allows: Box::new(move |value| {
                    (low..=high).contains(&value) && value.fract() == 0.0
                }),
                ..between(low, high, format!("a whole number from {low} to {high}"))
            }
        }
        Distribution::Pick { thresholds, .. } => {
            let has_chance =
                |&at: &usize| thresholds[at] > at.checked_sub(1).map_or(0, |it| thresholds[it]);
            one_of((0..thresholds.len()).filter(has_chance).map(|at| at as f64).collect())
        }
        Distribution::Normal => Possible {
            extremes: vec![-FARTHEST, FARTHEST],
            ..between(f64::MIN, f64::MAX, "a finite number".into())
        },
        Distribution::Data => terms.values.clone().map(one_of).unwrap_or_else(|| {
            let words = match (terms.least, terms.most) {
                (Some(least), Some(most)) => format!("from {least} to {most}"),
                (Some(least), None) => format!("at least {least}"),
                (None, Some(most)) => format!("at most {most}"),
                (None, None) => "a finite number".into(),
            };
            between(terms.least.unwrap_or(f64::MIN), terms.most.unwrap_or(f64::MAX), words)
        }),
    })
}

impl Distribution {
    pub fn read(call: &Expr, rules: &Scope) -> Result<Self> {
        let Form::Call(name, arguments) = &call.form else {
            let error = Error::input("a draw is one call and nothing more").at(&call.place);
            return Err(error.help(format!(
                "write one of {}; do any arithmetic on it under [let]",
                CALLS.join(", ")
            )));
        };
        let names = CALLS.map(|usage| usage.split('(').next().unwrap_or(usage));
        let Some(usage) = names.iter().position(|known| known == name).map(|at| CALLS[at]) else {
            return Err(Error::unknown("draw", name, names).at(&call.place));
        };
        match (name.as_str(), &arguments[..]) {
            ("uniform", []) => Ok(Self::Uniform),
            ("normal", []) => Ok(Self::Normal),
            ("data", []) => Ok(Self::Data),
            ("integer", [low, high]) => Self::integer(low, high, rules),
            ("pick", [_, ..]) => Self::pick(arguments, rules),
            _ => {
                let given = text::counted(arguments.len() as u64, "argument");
                Err(Error::input(format!("`{name}` does not take {given}"))
                    .help(format!("write {usage}")))
            }
        }
        .map_err(|error| error.at(&call.place))
    }

    fn integer(low: &Expr, high: &Expr, rules: &Scope) -> Result<Self> {
        let end = |expr: &Expr| {
            let whole = Some(rules.constant(expr)?).filter(Fraction::is_integer);
            let small = whole.filter(|it| it.abs().to_integer() <= CEILING_CENTS.into());
            small.and_then(|it| it.to_i64()).ok_or_else(|| {
                let error = Error::input("an end of `integer` must be a whole number");
                error.at(&expr.place).help("give one of up to 15 digits")
            })
        };
        let (low, high) = (end(low)?, end(high)?);
        let count = high - low + 1;
        if count < 1 {
            let error = Error::input(format!("there is no whole number from {low} up to {high}"));
            return Err(error.help("give the lower end first"));
        }
        if count > WORDS as i64 {
            let limit = text::grouped(WORDS as i64);
            let error = Error::input(format!("this draw is past the limit of {limit} values"));
            return Err(error.help("bring its ends closer, or add up two draws"));
        }
        Ok(Self::Integer { low, count })
    }

    fn pick(weights: &[Expr], rules: &Scope) -> Result<Self> {
        if weights.len() > limits::PICK_WEIGHTS {
            let limit = limits::PICK_WEIGHTS;
            let error = Error::input(format!("`pick` is past the limit of {limit} weights"));
            return Err(error.help("use integer(…), which takes any number of equal ones"));
        }
        let (mut total, mut running) = (Fraction::zero(), Vec::new());
        for expr in weights {
            let weight = rules.constant(expr)?;
            if weight.is_negative() {
                let error = Error::input("a weight cannot be negative").at(&expr.place);
                return Err(error.help("give 0 or more"));
            }
            total += weight;
            running.push(total.clone());
        }
        if total.is_zero() {
            return Err(Error::input("these weights are all 0").help("give one of them more"));
        }
        let shares = running.iter().map(|sum| sum / &total);
        let (thresholds, shares) =
            shares.map(|share| (luck::threshold(&share), to_f64(&share))).unzip();
        Ok(Self::Pick { thresholds, shares })
    }

    /// How many outcomes it has, which are numbered from the lowest. Those of a normal draw are
    /// narrow strips of equal width.
    pub fn outcomes(&self) -> u64 {
        match self {
            Self::Integer { count, .. } => *count as u64,
            Self::Pick { thresholds, .. } => thresholds.len() as u64,
            Self::Uniform | Self::Normal | Self::Data => WORDS as u64,
        }
    }

    /// The chance of one of these outcomes.
    pub fn chance_of(&self, outcomes: &Span<u64>) -> f64 {
        let below = |outcome: u64| match self {
            Self::Pick { shares, .. } => {
                outcome.checked_sub(1).map_or(0.0, |last| shares[last as usize])
            }
            Self::Normal => libm::erfc(-strip_edge(outcome) / std::f64::consts::SQRT_2) / 2.0,
            _ => outcome as f64 / self.outcomes() as f64,
        };
        below(outcomes.end) - below(outcomes.start)
    }

    /// Values of the graph's input that give just these outcomes.
    pub fn input_in(&self, outcomes: &Span<u64>) -> Range {
        let first_word = |outcome: u64| match self {
            Self::Pick { thresholds, .. } => {
                outcome.checked_sub(1).map_or(0, |last| thresholds[last as usize])
            }
            _ => (u128::from(outcome) << 32).div_ceil(self.outcomes().into()) as u64,
        };
        let centred = |outcome| first_word(outcome) as f64 + f64::from(i32::MIN);
        match self {
            Self::Normal => Range::between(strip_edge(outcomes.start), strip_edge(outcomes.end)),
            _ => Range::whole(centred(outcomes.start), centred(outcomes.end - 1)),
        }
    }

    /// Today's value from the luck of that `name`, which is its own.
    fn drawn(&self, g: &Builder, name: &str) -> Option<Number> {
        let name = name.to_owned();
        let key = move |seed| Key::of_event(seed, &name);
        Some(match *self {
            Self::Uniform => Number::in_units(g, g.word(key), WORDS as u64),
            Self::Integer { low, count } => {
                // A word has 32 of the 53 bits that a product may have and stay exact.
                let place = match count <= 1 << 21 {
                    true => g.floor(g.multiply(g.word(key), count as f64 / WORDS)),
                    false => g.apply(Op::Scale(count, WORDS as i64), &[g.word(key)]),
                };
                Number::whole(g, g.add(place, low as f64))
            }
            Self::Pick { ref thresholds, .. } => {
                let (word, last) = (g.word(key), thresholds.len() - 1);
                let choose = |later, (place, &threshold): (usize, &u64)| {
                    g.select(g.less(word, threshold as f64), place as f64, later)
                };
                let earlier = thresholds[..last].iter().enumerate().rev();
                Number::whole(g, earlier.fold(g.constant(last as f64), choose))
            }
            Self::Normal => Number::inexact(g.input(&Input::Wide(Source::of_words(
                "normal quantiles".into(),
                Range::between(-FARTHEST, FARTHEST),
                key,
                quantiles,
            )))),
            Self::Data => return None,
        })
    }
}

/// Where the outcome of this number begins in a normal draw.
fn strip_edge(outcome: u64) -> f64 {
    FARTHEST * (2.0 * outcome as f64 / WORDS - 1.0)
}
