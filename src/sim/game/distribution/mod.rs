//! [`Distribution`]: the kinds of draw, and all that is known of each.
//!
//! Its methods say how a game file spells it, how it is made of a word of luck, and what its
//! outcomes and their chances are. `outcomes` numbers the words, and `trials` tests a ledger's luck
//! against those chances.

mod outcomes;
mod trials;

use std::f64::consts::SQRT_2;
use std::ops::Range as Span;

use num_traits::{Signed, ToPrimitive, Zero};

use super::bracket::Bracket;
use super::normal::{self, FARTHEST};
use crate::base::error::{Error, Result};
use crate::base::luck::{self, Key, WORDS};
use crate::base::money::{CEILING_CENTS, Fraction, to_f64};
use crate::base::{limits, text};
use crate::formats::expr::{Expr, Form};
use crate::sim::formula::Number;
use crate::sim::kernel::{Builder, Id, Range};

const CALLS: [&str; 6] =
    ["uniform()", "integer(1, 6)", "pick(1, 2, 3)", "normal()", "data()", "deal(pack)"];

/// Works out an argument of a draw.
type Constant<'a> = dyn Fn(&Expr) -> Result<Fraction> + 'a;

/// The values that a draw can take, and their chances.
#[derive(Clone)]
pub enum Distribution {
    /// From 0 to just under 1.
    Uniform,
    /// `count` whole numbers, from `low` up.
    Integer { low: i64, count: i64 },
    /// A place in a list of weights, from 0.
    Pick {
        /// The value is the place of the first that the word is below.
        thresholds: Vec<u64>,
        /// The chance of each value or a lower one, as the weights have it.
        shares: Vec<f64>,
        /// That of each alone, which a difference of shares would have with fewer digits.
        chances: Vec<f64>,
    },
    /// The standard one.
    Normal,
    /// A normal number of cents, rounded, that is added to a price.
    Step { mean: f64, sd: f64 },
    /// A lognormal factor by which a price is multiplied. The graph takes it to be at most `most`.
    Growth { drift: f64, volatility: f64, most: f64 },
    /// Only a record has its values, which keep within these limits and have no stated chances.
    Recorded { least: Option<f64>, most: Option<f64>, values: Option<Vec<f64>> },
}

impl Distribution {
    /// That of a record which may hold any number.
    pub const RECORDED: Self = Self::Recorded { least: None, most: None, values: None };

    /// What a `call` in a game file means.
    pub fn read(call: &Expr, constant: &Constant) -> Result<Self> {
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
            ("data", []) => Ok(Self::RECORDED),
            ("integer", [low, high]) => Self::integer(low, high, constant),
            ("pick", [_, ..]) => Self::pick(arguments, constant),
            _ => {
                let given = text::counted(arguments.len() as u64, "argument");
                Err(Error::input(format!("`{name}` does not take {given}"))
                    .help(format!("write {usage}")))
            }
        }
        .map_err(|error| error.at(&call.place))
    }

    fn integer(low: &Expr, high: &Expr, constant: &Constant) -> Result<Self> {
        let end = |expr: &Expr| {
            let whole = Some(constant(expr)?).filter(Fraction::is_integer);
            let small = whole.filter(|end| end.abs().to_integer() <= CEILING_CENTS.into());
            small.and_then(|end| end.to_i64()).ok_or_else(|| {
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

    fn pick(weights: &[Expr], constant: &Constant) -> Result<Self> {
        if weights.len() > limits::PICK_WEIGHTS {
            let limit = limits::PICK_WEIGHTS;
            let error = Error::input(format!("`pick` is past the limit of {limit} weights"));
            return Err(error.help("use integer(…), which takes any number of equal ones"));
        }
        let (mut total, mut running) = (Fraction::zero(), Vec::new());
        for expr in weights {
            let weight = constant(expr)?;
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
        Ok(Self::of_shares(&Vec::from_iter(running.iter().map(|sum| sum / &total))))
    }

    /// A place in `shares`, which are the chances of each place or an earlier one.
    pub fn of_shares(shares: &[Fraction]) -> Self {
        let zero = Fraction::zero();
        let steps = shares.iter().zip([&zero].into_iter().chain(shares));
        Self::Pick {
            thresholds: shares.iter().map(luck::threshold).collect(),
            shares: shares.iter().map(to_f64).collect(),
            chances: steps.map(|(share, before)| to_f64(&(share - before))).collect(),
        }
    }

    /// Today's value, from the luck whose key `key` makes of the seed. A record has none of its own.
    pub fn drawn(
        &self,
        g: &Builder,
        key: impl Fn(u64) -> Key + Send + Sync + 'static,
    ) -> Option<Number> {
        Some(match *self {
            Self::Uniform => Number::in_units(g, self.outcome(g, key), WORDS as u64),
            Self::Integer { .. } | Self::Pick { .. } => {
                Number::whole(g, g.add(self.outcome(g, key), self.first_value()))
            }
            Self::Normal => Number::inexact(g.input(&normal::standard(key))),
            Self::Step { mean, sd } => Number::inexact(g.input(&normal::steps(mean, sd, key))),
            Self::Growth { drift, volatility, most } => {
                Number::inexact(g.input(&normal::factors(drift, volatility, most, key)))
            }
            Self::Recorded { .. } => return None,
        })
    }

    /// Its value for a `word` of luck that is a value of the graph, unless it is made of normal numbers
    /// or of a record.
    pub fn of_word(&self, g: &Builder, word: Id) -> Option<Number> {
        const HALF: i64 = 1 << 16;
        let share = |count: i64| g.multiply(word, count as f64);
        let outcome = match *self {
            Self::Uniform => return Some(Number::in_units(g, word, WORDS as u64)),
            Self::Integer { count: count @ ..HALF, .. } => {
                g.floor(g.multiply(g.divide(word, WORDS), count as f64))
            }
            // In two halves, since the whole product may not fit an `f64`.
            Self::Integer { count, .. } => {
                let low = g.floor(g.divide(share(count % HALF), HALF as f64));
                g.floor(g.divide(g.add(share(count / HALF), low), HALF as f64))
            }
            Self::Pick { ref thresholds, .. } => {
                thresholds.iter().fold(g.constant(0.0), |passed, &threshold| {
                    g.add(passed, g.flag(g.at_most(threshold as f64, word)))
                })
            }
            _ => return None,
        };
        Some(Number::whole(g, g.add(outcome, self.first_value())))
    }

    /// The number of today's outcome, in a draw that is not made of normal numbers or of a record.
    pub fn outcome(&self, g: &Builder, key: impl Fn(u64) -> Key + Send + Sync + 'static) -> Id {
        let input = match self {
            Self::Pick { thresholds, shares, .. } => {
                let first_possible = shares.partition_point(|&share| share == 0.0);
                outcomes::of_thresholds(thresholds, first_possible, key)
            }
            _ => outcomes::of_equal_shares(self.outcomes(), key),
        };
        g.add(g.input(&input), 0.0 - outcomes::first_input(self.outcomes()))
    }

    /// How many outcomes it has, which are numbered from the lowest. One that is continuous has an
    /// outcome for each word, and those of a normal draw are narrow strips of equal width.
    pub fn outcomes(&self) -> u64 {
        match self {
            Self::Integer { count, .. } => *count as u64,
            Self::Pick { thresholds, .. } => thresholds.len() as u64,
            Self::Uniform
            | Self::Normal
            | Self::Step { .. }
            | Self::Growth { .. }
            | Self::Recorded { .. } => WORDS as u64,
        }
    }

    /// The chance of one of these outcomes, as the rules state it.
    pub fn chance_of(&self, outcomes: &Span<u64>) -> f64 {
        let below = |outcome: u64| match self {
            Self::Pick { shares, .. } => {
                outcome.checked_sub(1).map_or(0.0, |last| shares[last as usize])
            }
            Self::Normal => chance_above(-strip_edge(outcome)),
            Self::Uniform
            | Self::Integer { .. }
            | Self::Step { .. }
            | Self::Growth { .. }
            | Self::Recorded { .. } => outcome as f64 / self.outcomes() as f64,
        };
        below(outcomes.end) - below(outcomes.start)
    }

    /// The same with all its digits however small it is, in a draw of whole numbers.
    pub fn exact_chance_of(&self, outcomes: &Span<u64>) -> f64 {
        match self {
            Self::Pick { chances, .. } => {
                chances[outcomes.start as usize..outcomes.end as usize].iter().sum()
            }
            _ => (outcomes.end - outcomes.start) as f64 / self.outcomes() as f64,
        }
    }

    /// The words that give these outcomes, in a draw that has an [`Self::outcome`].
    pub fn words_of(&self, outcomes: &Span<u64>) -> Span<u64> {
        let first_word = |outcome: u64| match self {
            Self::Pick { thresholds, .. } => {
                outcome.checked_sub(1).map_or(0, |last| thresholds[last as usize])
            }
            Self::Uniform
            | Self::Integer { .. }
            | Self::Normal
            | Self::Step { .. }
            | Self::Growth { .. }
            | Self::Recorded { .. } => {
                (u128::from(outcome) << 32).div_ceil(self.outcomes().into()) as u64
            }
        };
        first_word(outcomes.start)..first_word(outcomes.end)
    }

    /// Values of the graph's input that give just these outcomes. It is not for the move of a price.
    pub fn input_in(&self, outcomes: &Span<u64>) -> Range {
        if matches!(self, Self::Normal) {
            return Range::between(strip_edge(outcomes.start), strip_edge(outcomes.end));
        }
        let first = outcomes::first_input(self.outcomes());
        Range::whole(first + outcomes.start as f64, first + (outcomes.end - 1) as f64)
    }

    /// Whether it can have this `value`.
    pub fn allows(&self, value: f64) -> bool {
        let is_among = |low: f64, count: u64| {
            value.fract() == 0.0 && (low..low + count as f64).contains(&value)
        };
        match self {
            Self::Uniform => (0.0..1.0).contains(&value),
            Self::Integer { low, .. } => is_among(*low as f64, self.outcomes()),
            Self::Pick { .. } => {
                let outcome = value as u64;
                is_among(0.0, self.outcomes()) && !self.words_of(&(outcome..outcome + 1)).is_empty()
            }
            Self::Recorded { values: Some(values), .. } => values.contains(&value),
            Self::Recorded { least, most, .. } => {
                (least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX)).contains(&value)
            }
            Self::Normal | Self::Step { .. } | Self::Growth { .. } => value.is_finite(),
        }
    }

    /// Some of its values, among them the lowest and the highest as far as it has them.
    pub fn extremes(&self) -> Vec<f64> {
        match self {
            Self::Uniform => vec![0.0, 1.0],
            Self::Integer { low, count } => vec![*low as f64, (low + count - 1) as f64],
            Self::Pick { .. } => {
                let places = (0..self.outcomes()).map(|place| place as f64);
                places.filter(|&place| self.allows(place)).collect()
            }
            Self::Normal => vec![-FARTHEST, FARTHEST],
            Self::Recorded { values: Some(values), .. } => values.clone(),
            Self::Recorded { least, most, .. } => {
                least.iter().chain(most).copied().filter(|end| end.abs() < f64::MAX).collect()
            }
            Self::Step { .. } | Self::Growth { .. } => Vec::new(),
        }
    }

    /// Its values in words, to follow "it is".
    pub fn describe(&self) -> String {
        match self {
            Self::Uniform => "at least 0 and below 1".into(),
            Self::Integer { low, count } => {
                format!("a whole number from {low} to {}", low + count - 1)
            }
            Self::Pick { .. } | Self::Recorded { values: Some(_), .. } => {
                let values = Vec::from_iter(self.extremes().iter().map(f64::to_string));
                format!("one of {}", text::shorten(&values.join(", "), 200))
            }
            Self::Recorded { least: Some(least), most: Some(most), .. } => {
                format!("from {least} to {most}")
            }
            Self::Recorded { least: Some(least), .. } => format!("at least {least}"),
            Self::Recorded { most: Some(most), .. } => format!("at most {most}"),
            _ => "a finite number".into(),
        }
    }

    /// The same for a value that was drawn, and not taken from a record.
    pub fn describe_drawn(&self) -> String {
        if let Self::Normal = self { "a standard normal number".into() } else { self.describe() }
    }

    /// The graph's input on a day whose draw is `value`, give or take `blur` if it is continuous.
    /// `None` if no word of luck gives that.
    pub fn input_for(&self, value: f64, blur: f64) -> Option<Bracket> {
        let (low, high) = (value - blur, value + blur);
        let outcomes = match self {
            Self::Normal if high >= -FARTHEST && low <= FARTHEST => {
                return Some(Bracket::between(low.max(-FARTHEST), high.min(FARTHEST)));
            }
            Self::Uniform if high >= 0.0 && low < 1.0 => {
                (low * WORDS) as u64..((high * WORDS).ceil() + 1.0).min(WORDS) as u64
            }
            Self::Integer { .. } | Self::Pick { .. } if self.allows(value) => {
                let outcome = (value - self.first_value()) as u64;
                outcome..outcome + 1
            }
            Self::Normal | Self::Uniform | Self::Integer { .. } | Self::Pick { .. } => return None,
            Self::Step { .. } | Self::Growth { .. } | Self::Recorded { .. } => return None,
        };
        let inputs = self.input_in(&outcomes);
        Some(Bracket::between(inputs.low, inputs.high))
    }

    /// The value of outcome 0, in a draw of whole numbers.
    fn first_value(&self) -> f64 {
        if let Self::Integer { low, .. } = self { *low as f64 } else { 0.0 }
    }
}

/// The chance that a standard normal number is above `edge`.
fn chance_above(edge: f64) -> f64 {
    libm::erfc(edge / SQRT_2) / 2.0
}

/// Where the outcome of this number begins in a normal draw.
fn strip_edge(outcome: u64) -> f64 {
    FARTHEST * (2.0 * outcome as f64 / WORDS - 1.0)
}
