//! From an expression to a formula: names resolved, and calls checked.

use super::{Formula, Function, Meaning, Shortcut, Small, Term};
use crate::base::error::{Error, Result};
use crate::base::money::{Fraction, whole};
use crate::formats::expr::{Expr, Form};

/// Each function's name, its least and most arguments, and a call to show.
const FUNCTIONS: [(&str, Function, usize, usize, &str); 10] = [
    ("if", Function::If, 3, 3, "if(condition, a, b)"),
    ("min", Function::Min, 2, usize::MAX, "min(a, b)"),
    ("max", Function::Max, 2, usize::MAX, "max(a, b)"),
    ("abs", Function::Abs, 1, 1, "abs(a)"),
    ("floor", Function::Floor, 1, 1, "floor(a)"),
    ("ceil", Function::Ceil, 1, 1, "ceil(a)"),
    ("round", Function::Round, 1, 1, "round(a)"),
    ("sqrt", Function::Sqrt, 1, 1, "sqrt(a)"),
    ("pow", Function::Pow, 2, 2, "pow(a, 2)"),
    ("only_digits", Function::OnlyDigits, 2, usize::MAX, "only_digits(day, 2, 3, 5, 7)"),
];

impl Formula {
    pub fn new(expr: &Expr, names: &[(String, Meaning)]) -> Result<Self> {
        let term = term(&expr.form, names).map_err(|error| error.at(&expr.place))?;
        Ok(Self { shortcut: Shortcut::of(&term), term, place: expr.place.clone() })
    }
}

fn term(form: &Form, names: &[(String, Meaning)]) -> Result<Term> {
    let inner = |expr: &Expr| Formula::new(expr, names);
    Ok(match form {
        Form::Number(number) => constant(number),
        Form::Name(name) => match names.iter().find(|(known, _)| known == name) {
            Some((_, Meaning::Slot(slot))) => Term::Slot(*slot),
            Some((_, Meaning::Constant(amount))) => constant(&whole(amount.to_big())),
            None => return Err(Error::unknown("name", name, names.iter().map(|(name, _)| name))),
        },
        Form::Negate(operand) => match &operand.form {
            Form::Number(number) => constant(&-number),
            _ => Term::Call(Function::Negate, [inner(operand)?].into()),
        },
        Form::Not(operand) => Term::Call(Function::Not, [inner(operand)?].into()),
        Form::Chain(first, rest) => {
            let rest = rest.iter().map(|(operator, right)| Ok((*operator, inner(right)?)));
            Term::Chain(inner(first)?.into(), rest.collect::<Result<_>>()?)
        }
        Form::Call(name, arguments) => Term::Call(
            function(name, arguments.len())?,
            arguments.iter().map(inner).collect::<Result<_>>()?,
        ),
    })
}

fn constant(number: &Fraction) -> Term {
    Small::of(number).map_or_else(|| Term::Big(number.clone().into()), Term::Small)
}

fn function(name: &str, arguments: usize) -> Result<Function> {
    match FUNCTIONS.iter().find(|(known, ..)| *known == name) {
        Some(&(_, function, least, most, _)) if (least..=most).contains(&arguments) => Ok(function),
        Some((.., example)) => {
            let given = crate::base::text::counted(arguments as u64, "argument");
            Err(Error::input(format!("`{name}` does not take {given}"))
                .help(format!("write {example}")))
        }
        None if name == "random" => Err(Error::input("`random()` is for strategies only")
            .help("give the event a chance, such as: chance = \"5%\"")),
        None => Err(Error::unknown("function", name, FUNCTIONS.map(|(name, ..)| name))),
    }
}
