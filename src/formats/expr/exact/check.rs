//! From an expression to a formula: names resolved, and calls checked.

use super::{ExactTerm, Formula, Function, Meaning, Shortcut, Small};
use crate::base::error::{Error, Result};
use crate::base::money::{Fraction, whole};
use crate::formats::expr::{Dialect, Expr, Form};

impl Formula {
    /// Checks `expr`, which may use `names` and the functions of [`Dialect::Exact`].
    pub fn new(expr: &Expr, names: &[(String, Meaning)]) -> Result<Self> {
        let term = term(&expr.form, names).map_err(|error| error.at(&expr.place))?;
        Ok(Self { shortcut: Shortcut::of(&term), term, place: expr.place.clone() })
    }
}

fn term(form: &Form, names: &[(String, Meaning)]) -> Result<ExactTerm> {
    let inner = |expr: &Expr| Formula::new(expr, names);
    Ok(match form {
        Form::Number(number) => constant(number),
        Form::Name(name) => match names.iter().find(|(known, _)| known == name) {
            Some((_, Meaning::Slot(slot))) => ExactTerm::Slot(*slot),
            Some((_, Meaning::Constant(amount))) => constant(&whole(amount.to_big())),
            None => return Err(Error::unknown("name", name, names.iter().map(|(name, _)| name))),
        },
        Form::Negate(operand) => match &operand.form {
            Form::Number(number) => constant(&-number),
            _ => ExactTerm::Call(Function::Negate, [inner(operand)?].into()),
        },
        Form::Not(operand) => ExactTerm::Call(Function::Not, [inner(operand)?].into()),
        Form::Chain(first, rest) => {
            let rest = rest.iter().map(|(operator, right)| Ok((*operator, inner(right)?)));
            ExactTerm::Chain(inner(first)?.into(), rest.collect::<Result<_>>()?)
        }
        Form::Entry(..) | Form::List(_) => {
            return Err(Error::input("an event has no lists").help("choose with if(…)"));
        }
        Form::Call(name, arguments) => ExactTerm::Call(
            function(name, arguments.len())?,
            arguments.iter().map(inner).collect::<Result<_>>()?,
        ),
    })
}

fn constant(number: &Fraction) -> ExactTerm {
    Small::of(number).map_or_else(|| ExactTerm::Big(number.clone().into()), ExactTerm::Small)
}

fn function(name: &str, arguments: usize) -> Result<Function> {
    if name == "random" {
        let error = Error::input("`random()` is for strategies only");
        return Err(error.help("give the event a chance, such as: chance = \"5%\""));
    }
    Dialect::Exact.function(name, arguments)
}
