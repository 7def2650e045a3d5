//! [`Names`]: what the names in an expression stand for.

use super::list::List;
use super::number::Number;
use crate::base::error::{Error, Result};
use crate::formats::expr::Dialect;

pub trait Names {
    fn number(&self, name: &str) -> Result<Option<Number>>;

    fn list(&self, _name: &str) -> Result<Option<List>> {
        Ok(None)
    }

    /// All that there are, for an error to suggest from.
    fn known(&self) -> Vec<String>;

    /// What the game calls `name`, even where the file has given that name to something else.
    fn field(&self, name: &str) -> Result<Option<Number>> {
        self.number(name)
    }

    /// The asset whose fields the plain names stand for, if there is one.
    fn asset(&self) -> Option<usize> {
        None
    }

    /// What `read` gives with the plain names standing for each asset in turn. `None` if they cannot.
    fn of_each_asset(&self, _read: &dyn Fn() -> Result<Number>) -> Option<Result<Vec<Number>>> {
        None
    }

    /// The names as they stand at the start of the day, if these are of a later time.
    fn morning(&self) -> Option<&dyn Names> {
        None
    }
}

/// The number that `name` stands for.
pub(super) fn number(name: &str, names: &dyn Names) -> Result<Number> {
    names
        .number(name)
        .and_then(|found| found.ok_or_else(|| unknown(name, &names.known())))
        .map_err(|error| names.list(name).ok().flatten().map_or(error, |list| list.misread(name)))
}

/// The list that `name` stands for.
pub(super) fn list(name: &str, names: &dyn Names) -> Result<List> {
    names.list(name)?.ok_or_else(|| match number(name, names) {
        Ok(_) => {
            Error::input(format!("`{name}` is a number, not a list")).help("give it no position")
        }
        Err(error) => error,
    })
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
