//! What an expression means, as values of a graph. Rule files and game files both come through here.
//!
//! A [`Lowering`] walks an expression, asks its caller's [`Names`] for each name, and gives a
//! [`Number`], which stays exact for as long as it is made of money, counts and written decimals.

mod fixed_list;
mod indicators;
mod lets;
mod list;
mod lowering;
mod names;
mod number;
mod ratio;
#[cfg(test)]
mod tests;
mod variable;

pub use fixed_list::FixedList;
pub use lets::{Expansion, Lets};
pub use list::{Assignment, List, Outside};
pub use lowering::Lowering;
pub use names::Names;
pub use number::Number;
pub use variable::{Exactness, Variable, with_variables};
