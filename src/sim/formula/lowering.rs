//! From an expression to a number: the meaning of every function.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::indicators;
use super::number::Number;
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::expr::{Dialect, Expr, Form, Function};
use crate::sim::kernel::{Builder, Id, Mask, Op, Reduce, Window};

/// What the names in an expression stand for.
pub trait Names {
    fn number(&self, name: &str) -> Result<Option<Number>>;

    /// All that there are, for an error to suggest from.
    fn known(&self) -> Vec<String>;

    /// What the game calls `name`, even where the file has given that name to something else.
    fn field(&self, name: &str) -> Result<Option<Number>> {
        self.number(name)
    }

    /// The names as they stand at the start of the day, if these are of a later time.
    fn morning(&self) -> Option<&dyn Names> {
        None
    }
}

/// Lowers the expressions of one file into one graph.
pub struct Lowering<'a> {
    g: &'a Builder,
    /// The different windows so far, each with its input, and their days together.
    windows: RefCell<(FxHashSet<(Window, Id)>, usize)>,
}

impl<'a> Lowering<'a> {
    pub fn new(g: &'a Builder) -> Self {
        Self { g, windows: RefCell::default() }
    }

    pub fn condition(&self, expr: &Expr, names: &dyn Names) -> Result<Mask> {
        Ok(self.expr(expr, names)?.truth(self.g))
    }

    pub fn expr(&self, expr: &Expr, names: &dyn Names) -> Result<Number> {
        let g = self.g;
        let number = match &expr.form {
            Form::Number(number) => Ok(Number::of_fraction(g, number)),
            Form::Name(name) => names
                .number(name)
                .and_then(|known| known.ok_or_else(|| unknown(name, &names.known()))),
            Form::Negate(inner) => Ok(self.expr(inner, names)?.map(g, |value| g.negate(value))),
            Form::Not(inner) => Ok(Number::flag(g, g.not(self.condition(inner, names)?))),
            Form::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(first, names)?, |left, (operator, right)| {
                    Ok(left.binary(g, *operator, self.expr(right, names)?))
                })
            }
            Form::Call(name, arguments) => self.call(name, arguments, names),
        };
        number.map_err(|error| error.at(&expr.place))
    }

    fn call(&self, name: &str, arguments: &[Expr], names: &dyn Names) -> Result<Number> {
        let (g, function) = (self.g, Dialect::Graph.function(name, arguments.len())?);
        let names = names.morning().filter(|_| function == Function::First).unwrap_or(names);
        let inputs = arguments
            .iter()
            .map(|argument| self.expr(argument, names))
            .collect::<Result<Vec<_>>>()?;
        let Some((&x, rest)) = inputs.split_first() else { return Ok(Number::inexact(g.random())) };
        let inexact =
            |op| Number::inexact(g.apply(op, &[x.float, rest.first().unwrap_or(&x).float]));
        let window_of = |reduce, x, at: usize| {
            let Some(length) = inputs.get(at) else { return self.window(reduce, x, 1.0) };
            let days = g.value(length.nearest).ok_or_else(|| {
                bad_length(reduce, "a window's length must be a constant or a parameter".into())
            });
            days.and_then(|days| self.window(reduce, x, days))
                .map_err(|error| error.at(&arguments[at].place))
        };
        let window = |reduce| window_of(reduce, x, 1);
        let keeping = |window: Window| x.map(g, |value| g.window(window, value));
        Ok(match function {
            Function::If => Number::select(g, x.truth(g), rest[0], rest[1]),
            Function::Min => {
                // A limit that is not set changes nothing, and must cost neither time nor exactness.
                let is_set = |number: &Number| g.value(number.nearest) != Some(f64::INFINITY);
                let lower = |a: Number, b| a.choose(g, b, |a, b| g.lowest(a, b));
                inputs.iter().copied().filter(is_set).reduce(lower).unwrap_or(x)
            }
            Function::Max => {
                rest.iter().fold(x, |so_far, &next| so_far.choose(g, next, |a, b| g.highest(a, b)))
            }
            Function::Abs => x.map(g, |value| g.abs(value)),
            Function::Floor => x.rounded(g, Builder::floor),
            Function::Ceil => x.rounded(g, Builder::ceil),
            Function::Round => x.rounded(g, Builder::round_ties_away),
            Function::Sqrt => inexact(Op::Sqrt),
            Function::Pow => inexact(Op::Pow),
            Function::Ln => inexact(Op::Ln),
            Function::Exp => inexact(Op::Exp),
            Function::OneOf => Number::flag(g, x.is_one_of(g, rest)),
            Function::Lag => {
                Some(window(Reduce::Lag)?).filter(|window| window.days > 0).map_or(x, keeping)
            }
            Function::Highest => keeping(window(Reduce::Highest)?),
            Function::Lowest => keeping(window(Reduce::Lowest)?),
            Function::Sum => x.moving_sum(g, window(Reduce::Sum)?.days, 1),
            Function::Sma => {
                window(Reduce::Sum).map(|window| x.moving_sum(g, window.days, window.days))?
            }
            Function::Ema => Number::inexact(g.window(window(Reduce::Ema)?, x.float)),
            Function::Stdev => Number::inexact(g.window(window(Reduce::Stdev)?, x.float)),
            Function::First => indicators::first(g, x),
            Function::CrossesAbove => indicators::crosses_above(g, x, rest[0]),
            Function::CrossesBelow => indicators::crosses_above(g, rest[0], x),
            Function::Rsi => Number::inexact(indicators::rsi(g, x.float, window(Reduce::Wilder)?)),
            Function::Atr => {
                let part = |part| {
                    let name = format!("{}{part}", name.trim_end_matches("atr"));
                    names
                        .field(&name)?
                        .ok_or_else(|| unknown(&name, &names.known()).within("`atr` needs bars"))
                };
                let bar = [part("high")?, part("low")?, part("close")?];
                let average = window_of(Reduce::Wilder, bar[2], 0)?;
                Number::inexact(indicators::atr(g, bar.map(|part| part.float), average))
            }
            Function::Negate | Function::Not | Function::Random | Function::OnlyDigits => {
                unreachable!("no call with arguments gives {function:?}")
            }
        })
    }

    /// Checks a window's length, and counts it against the file's limit.
    fn window(&self, reduce: Reduce, input: Number, days: f64) -> Result<Window> {
        if days > f64::from(limits::WINDOW_DAYS) {
            let most = text::grouped(limits::WINDOW_DAYS);
            return Err(bad_length(
                reduce,
                format!("a window of {days} days is past the limit of {most}"),
            ));
        }
        if days.fract() != 0.0 || days < f64::from(shortest(reduce)) {
            return Err(bad_length(reduce, format!("this window cannot be {days} days long")));
        }
        let window = Window::new(reduce, days as u32);
        let (known, total) = &mut *self.windows.borrow_mut();
        if known.insert((window, input.float)) {
            let is_average = matches!(reduce, Reduce::Ema | Reduce::Wilder);
            *total += if is_average { 1 } else { window.days as usize };
        }
        if *total > limits::ALL_WINDOW_DAYS {
            let most = text::grouped(limits::ALL_WINDOW_DAYS);
            let problem = format!("this file's windows are past the limit of {most} days in all");
            return Err(Error::input(problem).help("use fewer or shorter windows"));
        }
        Ok(window)
    }
}

fn shortest(reduce: Reduce) -> u32 {
    match reduce {
        Reduce::Lag => 0,
        Reduce::Stdev => 2,
        _ => 1,
    }
}

fn bad_length(reduce: Reduce, problem: String) -> Error {
    let (least, most) = (shortest(reduce), text::grouped(limits::WINDOW_DAYS));
    Error::input(problem).help(format!("give a whole number from {least} to {most}"))
}

pub(super) fn unknown(name: &str, known: &[String]) -> Error {
    let error = Error::unknown("name", name, known);
    let is_of_asset =
        |known: &&String| known.split_once('.').is_some_and(|(_, field)| field == name);
    match (Dialect::Graph.usage(name), known.iter().find(is_of_asset)) {
        (Some(usage), _) => error.help(format!("it is a function: write {usage}")),
        (_, Some(full)) => error.help(format!("say of which asset, as in `{full}`")),
        _ => error,
    }
}
