//! The day's luck. [`Distribution`] is what a draw's call means, and [`today`] makes its value.

use num_traits::{Signed, ToPrimitive, Zero};

use super::scope::Scope;
use super::syntax::Declared;
use crate::base::error::{Error, Result};
use crate::base::luck::normal::quantiles;
use crate::base::luck::{self, Key, WORDS};
use crate::base::money::{CEILING_CENTS, Fraction};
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
    /// The place of the first threshold that the word is below.
    Pick(Vec<u64>),
    Normal,
    /// Only a data file has its values.
    Data,
}

/// Today's value of `draw`, whose arguments are read in `rules`.
pub fn today(draw: &Declared, rules: &Scope) -> Result<Number> {
    let distribution = Distribution::read(&draw.expr, rules)?;
    distribution.drawn(rules.g, &draw.name.text).ok_or_else(|| {
        let error = Error::input(format!("`{}` comes only from a data file", draw.name.text));
        error.at(&draw.expr.place).help("give it a draw of its own, such as uniform()")
    })
}

impl Distribution {
    fn read(call: &Expr, rules: &Scope) -> Result<Self> {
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
        Ok(Self::Pick(running.iter().map(|sum| luck::threshold(&(sum / &total))).collect()))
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
            Self::Pick(ref thresholds) => {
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
                #[inline(always)]
                |cpu, words, out| quantiles(cpu, words, out),
            )))),
            Self::Data => return None,
        })
    }
}
