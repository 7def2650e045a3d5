//! From an expression to a number: the meaning of every function.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::indicators;
use super::list::{Access, Assignment, Change, List, Outside};
use super::names::{self, Names, unknown};
use super::number::Number;
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::expr::{Dialect, Expr, Form, Function, Operator};
use crate::sim::kernel::{Builder, Id, Mask, Op, Reduce, Window};

/// Lowers the expressions of one file into one graph.
pub struct Lowering<'a> {
    g: &'a Builder,
    /// The different windows so far, each with its input, and their days together.
    windows: RefCell<(FxHashSet<(Window, Id)>, usize)>,
    /// The positions so far that may be outside their lists.
    outside: RefCell<Vec<Outside>>,
    /// The entries of all the lists so far that were read or set whole.
    list_uses: Cell<usize>,
    /// The days that all windows may have together.
    most_window_days: usize,
    /// The ranking or the total of each argument so far, by its address. Every asset's action reads
    /// the same one, so its cost must not be paid for each.
    across_assets: RefCell<FxHashMap<*const Expr, Number>>,
}

impl<'a> Lowering<'a> {
    pub fn new(g: &'a Builder) -> Self {
        Self {
            g,
            windows: RefCell::default(),
            outside: RefCell::default(),
            list_uses: Cell::new(0),
            most_window_days: limits::ALL_WINDOW_DAYS,
            across_assets: RefCell::default(),
        }
    }

    /// With room for the windows of so many `assets`.
    pub fn for_assets(self, assets: usize) -> Self {
        Self {
            most_window_days: self.most_window_days.max(assets * limits::ASSET_WINDOW_DAYS),
            ..self
        }
    }

    pub fn condition(&self, expr: &Expr, names: &dyn Names) -> Result<Mask> {
        Ok(self.expr(expr, names)?.truth(self.g))
    }

    pub fn expr(&self, expr: &Expr, names: &dyn Names) -> Result<Number> {
        let g = self.g;
        let number = match &expr.form {
            Form::Number(number) => Ok(Number::of_fraction(g, number)),
            Form::Name(name) => names::number(name, names),
            Form::Entry(name, positions) => {
                self.access(name, positions, names, |list, outside| list.entry(outside))
            }
            Form::List(_) => Err(Error::input("this is a list").help("give one number")),
            Form::Negate(inner) => Ok(self.expr(inner, names)?.map(g, |value| g.negate(value))),
            Form::Not(inner) => Ok(Number::flag(g, g.not(self.condition(inner, names)?))),
            Form::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(first, names)?, |left, (operator, right)| {
                    let counts = || match operator {
                        Operator::And => left.truth(g),
                        Operator::Or => g.not(left.truth(g)),
                        _ => g.mask(true),
                    };
                    Ok(left.binary(
                        g,
                        *operator,
                        self.only_where(counts, || self.expr(right, names))?,
                    ))
                })
            }
            Form::Call(name, arguments) => self.call(name, arguments, names),
        };
        number.map_err(|error| error.at(&expr.place))
    }

    /// What `lower` gives, in which a position outside a list is a mistake only where `counts` holds.
    pub fn only_where<T>(&self, counts: impl FnOnce() -> Mask, lower: impl FnOnce() -> T) -> T {
        let earlier = self.outside.borrow().len();
        let lowered = lower();
        let mut outside = self.outside.borrow_mut();
        if outside.len() > earlier {
            match counts() {
                never if never == self.g.mask(false) => outside.truncate(earlier),
                always if always == self.g.mask(true) => {}
                counts => outside[earlier..].iter_mut().for_each(|own| own.conditions.push(counts)),
            }
        }
        lowered
    }

    /// What `lower` gives, where no day is played that could meet a position outside a list.
    pub fn beforehand<T>(&self, lower: impl FnOnce() -> Result<T>) -> Result<T> {
        let earlier = self.outside.borrow().len();
        let lowered = lower()?;
        // Such an expression need not outlast this call, and another may get its address.
        self.across_assets.take();
        let Some(outside) = self.outside.borrow().get(earlier).cloned() else { return Ok(lowered) };
        let error = outside.error(self.g.value(outside.position).unwrap_or(f64::NAN), "");
        Err(match self.g.value(outside.position) {
            Some(_) => error,
            None => error
                .reword("has no position NaN", "needs a fixed position here")
                .help("give a number"),
        })
    }

    /// What `lower` gives, and a copy of the positions that it may meet outside their lists.
    pub fn with_outside<T>(&self, lower: impl FnOnce() -> T) -> (T, Vec<Outside>) {
        let earlier = self.outside.borrow().len();
        let lowered = lower();
        let own = Outside::distinct(self.outside.borrow_mut().split_off(earlier));
        self.outside.borrow_mut().extend_from_slice(&own);
        (lowered, own)
    }

    /// Notes such a copy for another use of the same value.
    pub fn note_again(&self, outside: &[Outside]) -> Result<()> {
        self.outside.borrow_mut().extend_from_slice(outside);
        self.count_uses(outside.len())
    }

    /// Hands over the positions so far that may be outside their lists.
    pub fn take_outside(&self) -> Vec<Outside> {
        Outside::distinct(self.outside.take())
    }

    /// The entries of `expr`, which is a list or the name of one.
    pub fn entries(&self, expr: &Expr, names: &dyn Names) -> Result<Vec<Number>> {
        match &expr.form {
            Form::List(entries) => entries.iter().map(|entry| self.expr(entry, names)).collect(),
            Form::Name(name) => names::list(name, names).and_then(|list| {
                self.count_uses(list.len())?;
                list.entries(self.g, name)
            }),
            _ => Err(Error::input("this must be a list").help("write it in [square brackets]")),
        }
        .map_err(|error| error.at(&expr.place))
    }

    /// What `assignment` does to a list of that `length`, or else to a number.
    pub fn change(
        &self,
        assignment: &Assignment,
        length: Option<usize>,
        names: &dyn Names,
    ) -> Result<Change> {
        let Assignment { name, position, value, place } = assignment;
        self.count_uses(length.unwrap_or(0)).map_err(|error| error.at(place))?;
        match (position, length) {
            (None, None) => Ok(Change::All(vec![self.expr(value, names)?])),
            (Some(_), None) => Err(Error::input(format!("`{name}` is a number, not a list"))
                .at(place)
                .help("give it no position, or start it as a list: [0, 0, 0]")),
            (Some(expr), Some(length)) => {
                let (position, length) =
                    (self.expr(expr, names)?.nearest, self.g.constant(length as f64));
                let outside =
                    Outside::new(self.g, (position, &expr.place), length, || format!("`{name}`"));
                self.outside.borrow_mut().extend(outside);
                Ok(Change::One { position, value: self.expr(value, names)? })
            }
            (None, Some(length)) => {
                let is_list = matches!(value.form, Form::List(_) | Form::Name(_));
                let entries = is_list.then(|| self.entries(value, names)).transpose()?;
                entries.filter(|entries| entries.len() == length).map(Change::All).ok_or_else(
                    || {
                        Error::input(format!("`{name}` is a list of {length}"))
                            .at(&value.place)
                            .help(format!("give as many values, or set one: set.\"{name}[0]\" = 1"))
                    },
                )
            }
        }
    }

    /// What `read` finds in the list `name` at these `positions`.
    fn access(
        &self,
        name: &str,
        positions: &[Expr],
        names: &dyn Names,
        read: impl FnOnce(&Access, &mut Vec<Outside>) -> Result<Number>,
    ) -> Result<Number> {
        let list = &names::list(name, names)?;
        self.count_uses(if let List::Of(entries) = list { entries.len() } else { 0 })?;
        let positions = positions.iter().map(|at| Ok((self.expr(at, names)?.nearest, &at.place)));
        let positions = &positions.collect::<Result<Vec<_>>>()?;
        read(&Access { g: self.g, name, list, positions }, &mut self.outside.borrow_mut())
    }

    fn count_uses(&self, entries: usize) -> Result<()> {
        self.list_uses.set(self.list_uses.get() + entries);
        if self.list_uses.get() <= limits::LIST_USES {
            return Ok(());
        }
        let most = text::grouped(limits::LIST_USES);
        Err(Error::input(format!(
            "this file's lists are past the limit of {most} entries over all their uses"
        ))
        .help("use shorter lists, or read them fewer times"))
    }

    /// `len(list)`, or `len(table[row])`.
    fn length(&self, of: &Expr, names: &dyn Names) -> Result<Number> {
        let (name, positions) = match &of.form {
            Form::Name(name) => (name, &[][..]),
            Form::Entry(name, positions) => (name, &positions[..]),
            _ => return Err(Error::input("`len` takes the name of a list").help("write len(list)")),
        };
        self.access(name, positions, names, |list, outside| list.length(outside))
    }

    /// `if(condition, then, otherwise)`.
    fn choice(
        &self,
        [condition, then, otherwise]: &[Expr; 3],
        names: &dyn Names,
    ) -> Result<Number> {
        let (g, holds) = (self.g, self.condition(condition, names)?);
        let then = self.only_where(|| holds, || self.expr(then, names))?;
        let otherwise = self.only_where(|| g.not(holds), || self.expr(otherwise, names))?;
        Ok(Number::select(g, holds, then, otherwise))
    }

    /// `total(argument)` or `rank(argument)`.
    fn across_assets(
        &self,
        function: Function,
        argument: &Expr,
        names: &dyn Names,
    ) -> Result<Number> {
        let (g, address) = (self.g, std::ptr::from_ref(argument));
        if !self.across_assets.borrow().contains_key(&address) {
            let values =
                names.of_each_asset(&|| self.expr(argument, names)).ok_or_else(|| {
                    Error::input("only a rule of `portfolio` can look across assets")
                        .help("name each value that you mean")
                })??;
            let zero = Number::of_float(g, 0.0);
            let add = |sum: Number, &value: &Number| {
                let is_number = g.equal(value.float, value.float);
                sum.binary(g, Operator::Add, Number::select(g, is_number, value, zero))
            };
            let all = match function {
                Function::Total => values.iter().fold(zero, add),
                _ => Number::inexact(g.ranking(values.iter().map(|value| value.nearest).collect())),
            };
            self.across_assets.borrow_mut().insert(address, all);
        }
        let all = self.across_assets.borrow()[&address];
        match (function, names.asset()) {
            (Function::Total, _) => Ok(all),
            (_, Some(asset)) => Ok(Number::whole(g, g.rank(all.nearest, asset))),
            (_, None) => Err(Error::input("`rank` is that of one asset, and this is of none")
                .help("use it in an asset's action, as in each.weight = \"if(rank(close) <= 3, 1 / 3, 0)\"")),
        }
    }

    fn call(&self, name: &str, arguments: &[Expr], names: &dyn Names) -> Result<Number> {
        let or_list =
            |error| names.list(name).ok().flatten().map_or(error, |list| list.misread(name));
        let (g, function) =
            (self.g, Dialect::Graph.function(name, arguments.len()).map_err(or_list)?);
        match (function, arguments.try_into()) {
            (Function::If, Ok(parts)) => return self.choice(parts, names),
            (Function::Len, _) => return self.length(&arguments[0], names),
            (Function::Rank | Function::Total, _) => {
                return self.across_assets(function, &arguments[0], names);
            }
            _ => {}
        }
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
            Function::Negate
            | Function::Not
            | Function::Random
            | Function::OnlyDigits
            | Function::If
            | Function::Len
            | Function::Rank
            | Function::Total => {
                unreachable!("{function:?} is no call on numbers")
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
        if *total > self.most_window_days {
            let most = text::grouped(self.most_window_days);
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
