//! The syntax of expressions, shared by rule files, game files and events. [`parse`] gives an
//! [`Expr`], whose calls are each of a [`Function`] that its [`Dialect`] has. Names get their meaning
//! from the code that compiles the expression.

pub mod exact;
mod function;
mod parser;
mod token;

use crate::base::error::Place;
use crate::base::money::Fraction;

pub use function::{Dialect, Function};
pub use parser::{parse, parse_list};

/// An expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Form,
    pub place: Place,
}

impl Expr {
    /// Whether it reads or calls `name` anywhere.
    pub fn mentions(&self, name: &str) -> bool {
        match &self.form {
            Form::Number(_) => false,
            Form::Name(own) => own == name,
            Form::Negate(inner) | Form::Not(inner) => inner.mentions(name),
            Form::Chain(first, rest) => {
                first.mentions(name) || rest.iter().any(|(_, term)| term.mentions(name))
            }
            Form::Call(own, arguments) | Form::Entry(own, arguments) => {
                own == name || arguments.iter().any(|argument| argument.mentions(name))
            }
            Form::List(entries) => entries.iter().any(|entry| entry.mentions(name)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Form {
    /// `true` and `false` are 1 and 0.
    Number(Fraction),
    Name(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators of one precedence, applied from the left. A long sum is flat, so the depth of a
    /// tree is bounded by the nesting that was written.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(String, Vec<Expr>),
    /// The name of a list, and one position or more: `chart[total][up]`.
    Entry(String, Vec<Expr>),
    /// A list of TOML, which is never a part of another expression.
    List(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// With the sign of the divisor, as in Python and spreadsheets.
    Remainder,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}
