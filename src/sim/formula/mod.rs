//! What an expression means, as values of a graph. Rule files and game files both come through here.
//!
//! A [`Lowering`] walks an expression, asks its caller's [`Names`] for each name, and gives a
//! [`Number`], which stays exact for as long as it is made of money, counts and written decimals.

mod indicators;
mod lets;
mod lowering;
mod number;
mod ratio;
#[cfg(test)]
mod tests;
mod variable;

pub use lets::{Expansion, Lets};
pub use lowering::{Lowering, Names};
pub use number::Number;
pub use variable::{Exactness, Variable, with_variables};
