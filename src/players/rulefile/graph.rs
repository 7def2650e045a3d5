//! The values of a rule file as a graph. Equal terms are shared, constants are folded, and common
//! pairs of operations are fused; none of which changes a bit of any value.

use rustc_hash::FxHashMap;

use super::op::{Op, Test};
use super::window::Window;
use crate::base::lanes::{Cpu, Divisor};
use crate::base::money::CEILING_CENTS;

/// A term's place in the graph. A term's inputs come before it.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// The bits of an `f64`.
    Constant(u64),
    Day,
    /// A column of the table, as the table holds it.
    Column(usize),
    Memory(usize),
    /// The file's call of `random()` with this number.
    Random(usize),
    Window(Window, Id),
    /// Inputs that the operation does not use repeat the first.
    Apply(Op, [Id; 4]),
}

impl Term {
    pub fn inputs(&self) -> &[Id] {
        match self {
            Self::Window(_, input) => std::slice::from_ref(input),
            Self::Apply(_, inputs) => inputs,
            _ => &[],
        }
    }
}

/// The coarsest steps that a term's values are known to come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    /// 1 or 0.
    Truth,
    Whole,
    /// Dollars and cents, but for the error of `f64`.
    Cents,
    Any,
}

struct Vertex {
    term: Term,
    grain: Grain,
    /// The same in every lane.
    uniform: bool,
    /// A finite number that no value is above, if none is negative or NaN either.
    bound: Option<f64>,
}

#[derive(Default)]
pub struct Graph {
    vertices: Vec<Vertex>,
    known: FxHashMap<Term, Id>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.vertices.len()
    }

    pub fn term(&self, id: Id) -> Term {
        self.vertices[id].term
    }

    pub fn grain(&self, id: Id) -> Grain {
        self.vertices[id].grain
    }

    pub fn is_uniform(&self, id: Id) -> bool {
        self.vertices[id].uniform
    }

    /// Whether every value of `id` is a legal amount.
    pub fn is_bounded(&self, id: Id) -> bool {
        self.vertices[id].bound.is_some()
    }

    /// Declares that `id`, before anything is made of it, lies from 0 to `bound`.
    pub fn set_bound(&mut self, id: Id, bound: f64) {
        self.vertices[id].bound = Some(bound);
    }

    fn bound_of(&self, term: Term) -> Option<f64> {
        let bound = match term {
            Term::Constant(bits) => f64::from_bits(bits),
            Term::Day => u32::MAX.into(),
            Term::Random(_) => 1.0,
            Term::Apply(op, inputs) => match (op, inputs.map(|input| self.vertices[input].bound)) {
                (Op::Test(_) | Op::Both(..), _) => 1.0,
                (Op::Select(_), [_, _, c, d]) => c?.max(d?),
                (Op::Negate | Op::Subtract | Op::Divide | Op::Remainder | Op::Pow, _) => {
                    return None;
                }
                // The others never fall when an input rises.
                (_, [a, b, ..]) => op.apply(Cpu::PORTABLE, [a?, b?, 0.0, 0.0]),
            },
            Term::Column(_) | Term::Memory(_) | Term::Window(..) => return None,
        };
        (0.0..f64::INFINITY).contains(&bound).then_some(bound)
    }

    pub fn value(&self, id: Id) -> Option<f64> {
        match self.term(id) {
            Term::Constant(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn add(&mut self, term: Term, grain: Grain) -> Id {
        let uniform = match term {
            Term::Constant(_) | Term::Day => true,
            Term::Apply(_, inputs) => inputs.iter().all(|&input| self.is_uniform(input)),
            _ => false,
        };
        let bound = self.bound_of(term);
        *self.known.entry(term).or_insert_with(|| {
            self.vertices.push(Vertex { term, grain, uniform, bound });
            self.vertices.len() - 1
        })
    }

    pub fn constant(&mut self, value: f64) -> Id {
        let grain = match value {
            _ if value.to_bits() == 0 || value == 1.0 => Grain::Truth,
            _ if value.fract() == 0.0 => Grain::Whole,
            _ if whole_cents(value).is_some() => Grain::Cents,
            _ => Grain::Any,
        };
        self.add(Term::Constant(value.to_bits()), grain)
    }

    pub fn apply(&mut self, op: Op, given: &[Id]) -> Id {
        let inputs = std::array::from_fn(|index| *given.get(index).unwrap_or(&given[0]));
        if let [Some(a), Some(b), Some(c), Some(d)] = inputs.map(|input| self.value(input)) {
            return self.constant(op.apply(Cpu::PORTABLE, [a, b, c, d]));
        }
        self.simplified(op, inputs)
            .unwrap_or_else(|| self.add(Term::Apply(op, inputs), self.grain_of(op, inputs)))
    }

    pub fn with_constant(&mut self, op: Op, input: Id, value: f64) -> Id {
        let constant = self.constant(value);
        self.apply(op, &[input, constant])
    }

    /// 1 where `id` is neither 0 nor NaN.
    pub fn truth(&mut self, id: Id) -> Id {
        match self.grain(id) {
            Grain::Truth => id,
            _ => self.with_constant(Op::Test(Test::Unequal), id, 0.0),
        }
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        let condition = self.truth(condition);
        if let Some(value) = self.value(condition) {
            return if value == 1.0 { then } else { otherwise };
        }
        let is_truth = |id, truth: f64| self.term(id) == Term::Constant(truth.to_bits());
        match self.term(condition) {
            _ if then == otherwise => then,
            _ if is_truth(then, 1.0) && is_truth(otherwise, 0.0) => condition,
            Term::Apply(Op::Test(test), [a, b, ..]) => {
                self.apply(Op::Select(test), &[a, b, then, otherwise])
            }
            _ => {
                let zero = self.constant(0.0);
                self.apply(Op::Select(Test::Less), &[zero, condition, then, otherwise])
            }
        }
    }

    pub fn and(&mut self, left: Id, right: Id) -> Id {
        let (left, no) = (self.truth(left), self.constant(0.0));
        let as_below = |id| match self.term(id) {
            Term::Apply(Op::Test(test @ (Test::Less | Test::AtMost)), [a, b, ..]) => {
                Some((test == Test::AtMost, a, b))
            }
            _ => None,
        };
        match (as_below(left), as_below(right)) {
            (Some((first, a, b)), Some((second, c, d))) => {
                self.apply(Op::Both(first, second), &[a, b, c, d])
            }
            _ => self.select(right, left, no),
        }
    }

    pub fn or(&mut self, left: Id, right: Id) -> Id {
        let (left, yes) = (self.truth(left), self.constant(1.0));
        self.select(right, yes, left)
    }

    pub fn dollars(&mut self, cents: Id) -> Id {
        self.apply(Op::Over(Divisor::new(100)), &[cents])
    }

    /// The exact cents of a table's amount of money, or of a constant that is one.
    pub fn cents(&mut self, dollars: Id) -> Option<Id> {
        match self.term(dollars) {
            Term::Apply(Op::Over(divisor), [cents, ..]) if divisor == Divisor::new(100) => {
                matches!(self.term(cents), Term::Column(_)).then_some(cents)
            }
            _ => self.value(dollars).and_then(whole_cents).map(|cents| self.constant(cents)),
        }
    }

    /// A cheaper term with the same value, if there is one.
    fn simplified(&mut self, op: Op, [a, b, ..]: [Id; 4]) -> Option<Id> {
        if let Op::Test(_) = op {
            let cents = [self.cents(a)?, self.cents(b)?];
            return Some(self.apply(op, &cents));
        }
        [(a, b), (b, a)].into_iter().find_map(|(x, y)| match (op, self.term(x), self.value(y)) {
            (Op::Multiply, _, Some(1.0)) => Some(x),
            (Op::Multiply, Term::Apply(Op::Over(divisor), [whole, ..]), _) => {
                Some(self.apply(Op::OverTimes(divisor), &[whole, y]))
            }
            (Op::Add, Term::Apply(Op::Over(divisor), [whole, ..]), _) => {
                Some(self.apply(Op::OverPlus(divisor), &[whole, y]))
            }
            _ => None,
        })
    }

    fn grain_of(&self, op: Op, inputs: [Id; 4]) -> Grain {
        let [a, b, c, d] = inputs.map(|input| self.grain(input));
        let product =
            |a: Grain, b: Grain| if a.min(b) <= Grain::Whole { a.max(b) } else { Grain::Any };
        let over = |divisor| if divisor == Divisor::new(100) { Grain::Cents } else { Grain::Any };
        match op {
            Op::Test(_) | Op::Both(..) => Grain::Truth,
            Op::Floor | Op::Ceil | Op::Round => Grain::Whole,
            Op::Copy | Op::Negate | Op::Abs | Op::Add | Op::Subtract | Op::Min | Op::Max => {
                a.max(b).max(Grain::Whole)
            }
            Op::Multiply => product(a, b).max(Grain::Whole),
            Op::Select(_) => c.max(d),
            Op::Over(divisor) => over(divisor),
            Op::OverTimes(divisor) => product(over(divisor), b),
            Op::OverPlus(divisor) => over(divisor).max(b),
            Op::Sqrt | Op::Divide | Op::Remainder | Op::Pow => Grain::Any,
        }
    }
}

fn whole_cents(dollars: f64) -> Option<f64> {
    let cents = (dollars * 100.0).round();
    (cents / 100.0 == dollars && cents.abs() <= CEILING_CENTS as f64).then_some(cents)
}
