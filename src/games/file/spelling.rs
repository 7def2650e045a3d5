//! A [`Name`] in a game file, and how it may be spelled.

use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::formats::document::Node;

/// A name, and where it is given.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub place: Place,
}

impl Name {
    /// The key of an `entry`.
    pub fn of(entry: &Node) -> Self {
        Self { text: entry.key.clone(), place: entry.key_place.clone() }
    }
}

/// Refuses a name that no expression could read.
pub fn check_spelling(name: &Name) -> Result<()> {
    let is_plain = name.text.chars().all(text::continues_name);
    let is_short = name.text.chars().count() <= limits::NAME_LETTERS;
    let starts_well = name.text.starts_with(char::is_alphabetic);
    if is_plain && is_short && starts_well { Ok(()) } else { Err(misspelled(name)) }
}

/// The error for such a name.
pub fn misspelled(Name { text, place }: &Name) -> Error {
    let error = Error::input(format!("`{}` cannot be a name", text::shorten(text, 80))).at(place);
    error.help(format!(
        "use up to {} letters, digits and _, and start with a letter",
        limits::NAME_LETTERS
    ))
}

/// A game's name is never part of an expression, so it may also have hyphens and spaces.
pub fn of_game(node: &Node) -> Result<String> {
    let name = text::composed(node.text()?.trim());
    check_spelling(&Name { text: name.replace(['-', ' '], "_"), place: node.place.clone() })?;
    if crate::games::ALL.iter().any(|game| game.name.eq_ignore_ascii_case(&name)) {
        let error = node.error("is that of a game which is built in");
        return Err(error.help(format!("choose another, such as \"my-{name}\"")));
    }
    Ok(name)
}
