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
    Len,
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
    Rank,
    Total,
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
const EXACT: &[Dialect] = &[Dialect::Exact];
const MANY: RangeInclusive<usize> = 2..=usize::MAX;

/// How a function is called, and who has it.
struct Signature {
    function: Function,
    /// A call to show, which starts with the name.
    usage: &'static str,
    arguments: RangeInclusive<usize>,
    dialects: &'static [Dialect],
}

impl Signature {
    const fn new(
        function: Function,
        usage: &'static str,
        arguments: RangeInclusive<usize>,
        dialects: &'static [Dialect],
    ) -> Self {
        Self { function, usage, arguments, dialects }
    }

    fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or(self.usage)
    }

    fn is_called(&self, name: &str) -> bool {
        self.usage.as_bytes().get(name.len()) == Some(&b'(') && self.usage.starts_with(name)
    }
}

const FUNCTIONS: &[Signature] = &[
    Signature::new(Function::If, "if(condition, a, b)", 3..=3, BOTH),
    Signature::new(Function::Min, "min(a, b)", MANY, BOTH),
    Signature::new(Function::Max, "max(a, b)", MANY, BOTH),
    Signature::new(Function::Abs, "abs(x)", 1..=1, BOTH),
    Signature::new(Function::Floor, "floor(x)", 1..=1, BOTH),
    Signature::new(Function::Ceil, "ceil(x)", 1..=1, BOTH),
    Signature::new(Function::Round, "round(x)", 1..=1, BOTH),
    Signature::new(Function::Sqrt, "sqrt(x)", 1..=1, BOTH),
    Signature::new(Function::Pow, "pow(base, exponent)", 2..=2, BOTH),
    Signature::new(Function::OnlyDigits, "only_digits(day, 2, 3, 5, 7)", MANY, EXACT),
    Signature::new(Function::OneOf, "one_of(x, 1, 2, 3)", MANY, GRAPH),
    Signature::new(Function::Len, "len(list)", 1..=1, GRAPH),
    Signature::new(Function::Ln, "ln(x)", 1..=1, GRAPH),
    Signature::new(Function::Exp, "exp(x)", 1..=1, GRAPH),
    Signature::new(Function::Random, "random()", 0..=0, GRAPH),
    Signature::new(Function::Lag, "lag(x, days)", 1..=2, GRAPH),
    Signature::new(Function::Sum, "sum(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Sma, "sma(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Ema, "ema(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Stdev, "stdev(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Highest, "highest(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Lowest, "lowest(x, days)", 2..=2, GRAPH),
    Signature::new(Function::First, "first(x)", 1..=1, GRAPH),
    Signature::new(Function::CrossesAbove, "crosses_above(a, b)", 2..=2, GRAPH),
    Signature::new(Function::CrossesBelow, "crosses_below(a, b)", 2..=2, GRAPH),
    Signature::new(Function::Rsi, "rsi(x, days)", 2..=2, GRAPH),
    Signature::new(Function::Atr, "atr(days)", 1..=1, GRAPH),
    Signature::new(Function::Rank, "rank(x)", 1..=1, GRAPH),
    Signature::new(Function::Total, "total(x)", 1..=1, GRAPH),
];

impl Dialect {
    fn signatures(self) -> impl Iterator<Item = &'static Signature> {
        FUNCTIONS.iter().filter(move |signature| signature.dialects.contains(&self))
    }

    /// How to call the function of that name, if there is one.
    pub fn usage(self, name: &str) -> Option<&'static str> {
        Some(self.signatures().find(|signature| signature.is_called(name))?.usage)
    }

    /// What a call of `name` with so many arguments means. An indicator of an asset's bars may take
    /// the asset's name, as in `goog.atr(14)`.
    pub fn function(self, name: &str, arguments: usize) -> Result<Function> {
        let name = if name.ends_with(".atr") { "atr" } else { name };
        match self.signatures().find(|signature| signature.is_called(name)) {
            Some(signature) if signature.arguments.contains(&arguments) => Ok(signature.function),
            Some(Signature { usage, .. }) => {
                let given = text::counted(arguments as u64, "argument");
                Err(Error::input(format!("`{name}` does not take {given}"))
                    .help(format!("write {usage}")))
            }
            None => Err(Error::unknown("function", name, self.signatures().map(Signature::name))),
        }
    }
}
