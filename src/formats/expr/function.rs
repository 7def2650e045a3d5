//! The functions that an expression may call. Each evaluator takes those that it has.

use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};
use crate::base::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// The sign `-` and the word `not`, which are never written as calls.
    Negate,
    Not,
    If,
    Min,
    Max,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Pow,
    OnlyDigits,
    OneOf,
    Ln,
    Exp,
    Random,
    Lag,
    Sum,
    Sma,
    Ema,
    Stdev,
    Highest,
    Lowest,
    First,
    CrossesAbove,
    CrossesBelow,
    Rsi,
    Atr,
}

/// Where a function may be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Rule files and game files, which become a graph.
    Graph,
    /// The events of `investment`, which are worked out in exact fractions.
    Exact,
}

const BOTH: &[Dialect] = &[Dialect::Graph, Dialect::Exact];
const GRAPH: &[Dialect] = &[Dialect::Graph];
const MANY: RangeInclusive<usize> = 2..=usize::MAX;

/// A call to show, which starts with the name; how many arguments it takes; and who has it.
const FUNCTIONS: &[(Function, &str, RangeInclusive<usize>, &[Dialect])] = &[
    (Function::If, "if(condition, a, b)", 3..=3, BOTH),
    (Function::Min, "min(a, b)", MANY, BOTH),
    (Function::Max, "max(a, b)", MANY, BOTH),
    (Function::Abs, "abs(x)", 1..=1, BOTH),
    (Function::Floor, "floor(x)", 1..=1, BOTH),
    (Function::Ceil, "ceil(x)", 1..=1, BOTH),
    (Function::Round, "round(x)", 1..=1, BOTH),
    (Function::Sqrt, "sqrt(x)", 1..=1, BOTH),
    (Function::Pow, "pow(base, exponent)", 2..=2, BOTH),
    (Function::OnlyDigits, "only_digits(day, 2, 3, 5, 7)", MANY, &[Dialect::Exact]),
    (Function::OneOf, "one_of(x, 1, 2, 3)", MANY, GRAPH),
    (Function::Ln, "ln(x)", 1..=1, GRAPH),
    (Function::Exp, "exp(x)", 1..=1, GRAPH),
    (Function::Random, "random()", 0..=0, GRAPH),
    (Function::Lag, "lag(x, days)", 1..=2, GRAPH),
    (Function::Sum, "sum(x, days)", 2..=2, GRAPH),
    (Function::Sma, "sma(x, days)", 2..=2, GRAPH),
    (Function::Ema, "ema(x, days)", 2..=2, GRAPH),
    (Function::Stdev, "stdev(x, days)", 2..=2, GRAPH),
    (Function::Highest, "highest(x, days)", 2..=2, GRAPH),
    (Function::Lowest, "lowest(x, days)", 2..=2, GRAPH),
    (Function::First, "first(x)", 1..=1, GRAPH),
    (Function::CrossesAbove, "crosses_above(a, b)", 2..=2, GRAPH),
    (Function::CrossesBelow, "crosses_below(a, b)", 2..=2, GRAPH),
    (Function::Rsi, "rsi(x, days)", 2..=2, GRAPH),
    (Function::Atr, "atr(days)", 1..=1, GRAPH),
];

impl Dialect {
    fn functions(
        self,
    ) -> impl Iterator<Item = (&'static str, Function, &'static str, RangeInclusive<usize>)> {
        let own = FUNCTIONS.iter().filter(move |(.., dialects)| dialects.contains(&self));
        own.map(|(function, usage, arguments, _)| {
            (usage.split('(').next().unwrap_or(usage), *function, *usage, arguments.clone())
        })
    }

    /// How to call the function of that name, if there is one.
    pub fn usage(self, name: &str) -> Option<&'static str> {
        self.functions().find(|function| function.0 == name).map(|function| function.2)
    }

    /// What a call of `name` with so many arguments means. An indicator of an asset's bars may take
    /// the asset's name, as in `goog.atr(14)`.
    pub fn function(self, name: &str, arguments: usize) -> Result<Function> {
        let name = if name.ends_with(".atr") { "atr" } else { name };
        match self.functions().find(|function| function.0 == name) {
            Some((_, function, _, allowed)) if allowed.contains(&arguments) => Ok(function),
            Some((_, _, usage, _)) => {
                let given = text::counted(arguments as u64, "argument");
                Err(Error::input(format!("`{name}` does not take {given}"))
                    .help(format!("write {usage}")))
            }
            None => Err(Error::unknown("function", name, self.functions().map(|it| it.0))),
        }
    }
}
