//! From an expression to terms of the graph: the meaning of every name and function.

use rustc_hash::FxHashMap;

use super::graph::{Grain, Graph, Id, Term};
use super::op::{Op, Test};
use super::window::{Reduce, Window};
use crate::base::error::{Error, Result};
use crate::base::lanes::Divisor;
use crate::base::money::{self, Currency};
use crate::base::{limits, text};
use crate::formats::document::Node;
use crate::formats::expr::{Expr, Form, Operator};
use crate::sim::game::{Field, FieldSet, Kind, Reading, Schema};

/// The window days of one file, which cost each thread a column each.
const MOST_WINDOW_COLUMNS: usize = 100_000;

#[derive(Clone, Copy)]
enum Function {
    Unary(Op),
    /// Two arguments or more.
    Fold(Op),
    Pow,
    If,
    Random,
    Window(Reduce),
}

const FUNCTIONS: [(&str, &str, Function); 16] = [
    ("if", "if(condition, a, b)", Function::If),
    ("min", "min(a, b)", Function::Fold(Op::Min)),
    ("max", "max(a, b)", Function::Fold(Op::Max)),
    ("abs", "abs(x)", Function::Unary(Op::Abs)),
    ("floor", "floor(x)", Function::Unary(Op::Floor)),
    ("ceil", "ceil(x)", Function::Unary(Op::Ceil)),
    ("round", "round(x)", Function::Unary(Op::Round)),
    ("sqrt", "sqrt(x)", Function::Unary(Op::Sqrt)),
    ("pow", "pow(base, exponent)", Function::Pow),
    ("random", "random()", Function::Random),
    ("lag", "lag(x, days)", Function::Window(Reduce::Lag)),
    ("sma", "sma(x, days)", Function::Window(Reduce::Sum)),
    ("ema", "ema(x, days)", Function::Window(Reduce::Ema)),
    ("stdev", "stdev(x, days)", Function::Window(Reduce::Stdev)),
    ("highest", "highest(x, days)", Function::Window(Reduce::Highest)),
    ("lowest", "lowest(x, days)", Function::Window(Reduce::Lowest)),
];

pub struct Lowering<'a> {
    pub graph: Graph,
    pub reads: FieldSet,
    /// The calls of `random()` so far.
    pub randoms: usize,
    /// The choice of the rule being lowered.
    pub choice: usize,
    schema: &'a Schema,
    day_limit: u32,
    /// The file's parameters and memory.
    names: FxHashMap<String, Id>,
    window_columns: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(schema: &'a Schema, day_limit: u32) -> Self {
        let (graph, reads, names) = Default::default();
        Self { graph, reads, randoms: 0, choice: 0, schema, day_limit, names, window_columns: 0 }
    }

    /// Gives the key of `entry` a meaning.
    pub fn define(&mut self, entry: &Node, id: Id) -> Result<()> {
        let name = &entry.key;
        let problem = if self.schema.field(name).is_some() {
            "is a name that the game already gives"
        } else if self.names.insert(name.clone(), id).is_some() {
            "is both a parameter and a memory"
        } else {
            return Ok(());
        };
        let error = Error::input(format!("`{name}` {problem}")).at(&entry.key_place);
        Err(error.help(format!("choose another name, such as `my_{name}`")))
    }

    pub fn expr(&mut self, expr: &Expr) -> Result<Id> {
        let id = match &expr.form {
            Form::Number(number) => Ok(self.graph.constant(money::to_f64(number))),
            Form::Name(name) => self.name(name),
            Form::Negate(inner) => {
                self.expr(inner).map(|inner| self.graph.apply(Op::Negate, &[inner]))
            }
            Form::Not(inner) => {
                let inner = self.condition(inner)?;
                Ok(self.graph.with_constant(Op::Test(Test::Equal), inner, 0.0))
            }
            Form::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(first)?, |left, (operator, right)| {
                    let right = self.expr(right)?;
                    Ok(self.binary(*operator, left, right))
                })
            }
            Form::Call(name, arguments) => self.call(name, arguments),
        };
        id.map_err(|error| error.at(&expr.place))
    }

    pub fn condition(&mut self, expr: &Expr) -> Result<Id> {
        self.expr(expr).map(|id| self.graph.truth(id))
    }

    pub fn name(&mut self, name: &str) -> Result<Id> {
        if let Some(&id) = self.names.get(name) {
            return Ok(id);
        }
        if let Some(field) = self.schema.field(name) {
            return Ok(self.field(field));
        }
        let mut own: Vec<&String> = self.names.keys().collect();
        own.sort();
        let error = Error::unknown(
            "name",
            name,
            self.schema.fields.iter().map(|field| &field.name).chain(own),
        );
        Err(match FUNCTIONS.iter().find(|function| function.0 == name) {
            Some((_, usage, _)) => error.help(format!("it is a function: write {usage}")),
            None => error,
        })
    }

    fn field(&mut self, field: &Field) -> Id {
        let graph = &mut self.graph;
        match &field.reading {
            Reading::Constant(value) => graph.constant(*value),
            Reading::OfChoice(values) => graph.constant(values[self.choice]),
            Reading::Day => graph.add(Term::Day, Grain::Whole),
            Reading::DaysLeft => {
                let inputs = [
                    graph.constant(f64::from(self.day_limit) + 1.0),
                    graph.add(Term::Day, Grain::Whole),
                ];
                graph.apply(Op::Subtract, &inputs)
            }
            &Reading::Column(column) => {
                self.reads.insert(column);
                let grain = if field.kind == Kind::Number { Grain::Any } else { Grain::Whole };
                let held = graph.add(Term::Column(column), grain);
                if field.is_bounded {
                    graph.set_bound(held, (1u64 << 53) as f64);
                }
                let in_cents = field.kind == Kind::Money && self.schema.currency == Currency::Cents;
                if in_cents { graph.dollars(held) } else { held }
            }
        }
    }

    pub fn binary(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let graph = &mut self.graph;
        let (op, inputs) = match operator {
            Operator::Add => (Op::Add, [left, right]),
            Operator::Subtract => (Op::Subtract, [left, right]),
            Operator::Multiply => (Op::Multiply, [left, right]),
            Operator::Divide => (Op::Divide, [left, right]),
            Operator::Remainder => (Op::Remainder, [left, right]),
            Operator::Less => (Op::Test(Test::Less), [left, right]),
            Operator::AtMost => (Op::Test(Test::AtMost), [left, right]),
            Operator::Greater => (Op::Test(Test::Less), [right, left]),
            Operator::AtLeast => (Op::Test(Test::AtMost), [right, left]),
            Operator::Equal => (Op::Test(Test::Equal), [left, right]),
            Operator::Unequal => (Op::Test(Test::Unequal), [left, right]),
            Operator::And => return graph.and(left, right),
            Operator::Or => return graph.or(left, right),
        };
        graph.apply(op, &inputs)
    }

    fn call(&mut self, name: &str, arguments: &[Expr]) -> Result<Id> {
        let Some(&(_, usage, function)) = FUNCTIONS.iter().find(|function| function.0 == name)
        else {
            return Err(Error::unknown("function", name, FUNCTIONS.map(|function| function.0)));
        };
        let inputs =
            arguments.iter().map(|argument| self.expr(argument)).collect::<Result<Vec<_>>>()?;
        Ok(match (function, &inputs[..]) {
            (Function::Unary(op), [_]) => self.graph.apply(op, &inputs),
            (Function::Fold(op), [first, rest @ ..]) if !rest.is_empty() => {
                rest.iter().fold(*first, |so_far, &next| self.graph.apply(op, &[so_far, next]))
            }
            (Function::Pow, [_, _]) => self.graph.apply(Op::Pow, &inputs),
            (Function::If, &[condition, then, otherwise]) => {
                self.graph.select(condition, then, otherwise)
            }
            (Function::Random, []) => {
                self.randoms += 1;
                self.graph.add(Term::Random(self.randoms - 1), Grain::Any)
            }
            (Function::Window(Reduce::Lag), &[input]) => self.window(Reduce::Lag, input, 1)?,
            (Function::Window(reduce), &[input, length]) => {
                let days =
                    self.length(reduce, length).map_err(|error| error.at(&arguments[1].place))?;
                self.window(reduce, input, days)?
            }
            _ => {
                let given = text::counted(inputs.len() as u64, "argument");
                return Err(Error::input(format!("`{name}` does not take {given}"))
                    .help(format!("write {usage}")));
            }
        })
    }

    fn length(&self, reduce: Reduce, length: Id) -> Result<u32> {
        let least = match reduce {
            Reduce::Lag => 0,
            Reduce::Stdev => 2,
            _ => 1,
        };
        let most = text::grouped(limits::WINDOW_DAYS);
        let problem = match self.graph.value(length) {
            None => "a window's length must be a constant or a parameter".to_owned(),
            Some(days) if days > f64::from(limits::WINDOW_DAYS) => {
                format!("a window of {days} days is past the limit of {most}")
            }
            Some(days) if days.fract() == 0.0 && days >= f64::from(least) => return Ok(days as u32),
            Some(days) => format!("this window cannot be {days} days long"),
        };
        Err(Error::input(problem).help(format!("give a whole number from {least} to {most}")))
    }

    fn window(&mut self, reduce: Reduce, input: Id, days: u32) -> Result<Id> {
        if days == 0 {
            return Ok(input);
        }
        let graph = &mut self.graph;
        let grain = graph.grain(input).max(Grain::Whole);
        let (reduce, input, grain) = match (reduce, grain) {
            // Whole cents add up exactly, so that equal averages are equal.
            (Reduce::Sum, Grain::Cents) => {
                let cents = graph.cents(input).unwrap_or_else(|| {
                    let scaled = graph.with_constant(Op::Multiply, input, 100.0);
                    graph.apply(Op::Round, &[scaled])
                });
                (Reduce::Mean(Divisor::new(100 * days)), cents, Grain::Any)
            }
            (Reduce::Lag | Reduce::Highest | Reduce::Lowest, _) => (reduce, input, grain),
            _ => (reduce, input, Grain::Any),
        };
        let (window, terms_before) = (Window { reduce, days }, graph.len());
        let mut id = graph.add(Term::Window(window, input), grain);
        if id >= terms_before {
            self.window_columns += window.columns();
        }
        if reduce == Reduce::Sum {
            id = graph.with_constant(Op::Divide, id, days.into());
        }
        if self.window_columns > MOST_WINDOW_COLUMNS {
            let most = text::grouped(MOST_WINDOW_COLUMNS);
            let error = Error::input(format!(
                "this file's windows are past the limit of {most} days in all"
            ));
            return Err(error.help("use fewer or shorter windows"));
        }
        Ok(id)
    }
}
