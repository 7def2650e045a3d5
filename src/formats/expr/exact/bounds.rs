//! Bounds on a formula whose slots are known only to lie between two values: interval arithmetic.
//!
//! Bounds may be loose but are never wrong. `None` means that none are known, or that the formula
//! might fail.

use super::{ExactTerm, Formula, Function, Small, settled};
use crate::base::money::Amount;
use crate::formats::expr::Operator;

#[derive(Clone, Copy)]
struct Span {
    low: Small,
    high: Small,
}

impl Span {
    fn point(value: Small) -> Self {
        Self { low: value, high: value }
    }

    /// The span of a condition: 0, 1, or either.
    fn of_truth(truth: Option<bool>) -> Self {
        Self { low: Small::flag(truth == Some(true)), high: Small::flag(truth != Some(false)) }
    }

    fn is_point(self) -> bool {
        self.low.compare(self.high).is_eq()
    }

    fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    fn below(self, other: Self) -> Option<bool> {
        let always = self.high.compare(other.low).is_lt();
        (always || self.low.compare(other.high).is_ge()).then_some(always)
    }

    fn differs(self, other: Self) -> Option<bool> {
        either(self.below(other), other.below(self))
    }

    fn truth(self) -> Option<bool> {
        self.differs(Self::point(Small::whole(0)))
    }

    fn combine(self, operator: Operator, other: Self) -> Option<Self> {
        if self.is_point() && other.is_point() {
            return self.low.combine(operator, other.low).map(Self::point);
        }
        Some(Self::of_truth(match operator {
            Operator::Divide if other.truth() != Some(true) => return None,
            Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide => {
                let corner = |a: Small, b| a.combine(operator, b).map(Self::point);
                let side = |a| Some(corner(a, other.low)?.hull(corner(a, other.high)?));
                return Some(side(self.low)?.hull(side(self.high)?));
            }
            Operator::Remainder => {
                return other.truth()?.then(|| other.hull(Self::point(Small::whole(0))));
            }
            Operator::Less => self.below(other),
            Operator::AtMost => not(other.below(self)),
            Operator::Greater => other.below(self),
            Operator::AtLeast => not(self.below(other)),
            Operator::Equal => not(self.differs(other)),
            Operator::Unequal => self.differs(other),
            Operator::And => not(either(not(self.truth()), not(other.truth()))),
            Operator::Or => either(self.truth(), other.truth()),
        }))
    }

    /// A function of one argument.
    fn apply(self, function: Function) -> Option<Self> {
        let [low, high] = [self.low, self.high].map(|end| end.apply(function).map(Self::point));
        let ends = low?.hull(high?);
        Some(match function {
            Function::Not => Self::of_truth(not(self.truth())),
            Function::Abs if self.truth().is_none() => ends.hull(Self::point(Small::whole(0))),
            _ => ends,
        })
    }
}

fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|holds| !holds)
}

fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}

impl Formula {
    /// The least and the most that [`Self::floor`] can give for slots from `low` to `high`.
    pub fn floor_between(&self, low: &[Amount], high: &[Amount]) -> Option<[Amount; 2]> {
        let span = self.span(low, high)?;
        Some([span.low, span.high].map(|end| Amount::new(end.floor())))
    }

    /// What [`Self::holds`] gives for all slots from `low` to `high`, if that is sure to be one.
    pub fn holds_between(&self, low: &[Amount], high: &[Amount]) -> Option<bool> {
        self.span(low, high)?.truth()
    }

    fn span(&self, low: &[Amount], high: &[Amount]) -> Option<Span> {
        let ends = || Some(Span { low: self.small(low)?, high: self.small(high)? });
        match &self.term {
            ExactTerm::Slot(_) | ExactTerm::Small(_) | ExactTerm::Big(_) => ends(),
            ExactTerm::Chain(first, rest) => {
                rest.iter().try_fold(first.span(low, high)?, |left, (operator, right)| {
                    match left.truth().and_then(|holds| settled(*operator, holds)) {
                        Some(holds) => Some(Span::of_truth(Some(holds))),
                        None => left.combine(*operator, right.span(low, high)?),
                    }
                })
            }
            ExactTerm::Call(Function::Sqrt | Function::Pow | Function::OnlyDigits, _) => {
                let varies = self.reads(&|slot| low[slot] != high[slot]);
                if varies { None } else { Small::of(&self.big(low).ok()?).map(Span::point) }
            }
            ExactTerm::Call(function, arguments) => call(*function, arguments, low, high),
        }
    }
}

fn call(
    function: Function,
    arguments: &[Formula],
    low: &[Amount],
    high: &[Amount],
) -> Option<Span> {
    let span = |argument: &Formula| argument.span(low, high);
    let first = span(&arguments[0])?;
    let each = |pick: fn(Small, Small) -> Small| {
        arguments[1..].iter().try_fold(first, |so_far, argument| {
            let next = span(argument)?;
            Some(Span { low: pick(so_far.low, next.low), high: pick(so_far.high, next.high) })
        })
    };
    match function {
        Function::If => match first.truth() {
            Some(holds) => span(&arguments[if holds { 1 } else { 2 }]),
            None => Some(span(&arguments[1])?.hull(span(&arguments[2])?)),
        },
        Function::Min => each(Small::min),
        Function::Max => each(Small::max),
        _ => first.apply(function),
    }
}
