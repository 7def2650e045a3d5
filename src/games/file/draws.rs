//! The day's luck: what each entry of `[luck]` means, and where its value comes from today.

use super::data::Data;
use super::scope::Scope;
use super::syntax::{ColumnTerms, Declared};
use crate::base::error::{Error, Place, Result};
use crate::base::luck::Key;
use crate::sim::formula::Number;
use crate::sim::game::{Distribution, Draw};

/// That of `draw`, whose arguments are read in `rules`.
pub fn distribution(draw: &Declared, rules: &Scope) -> Result<Distribution> {
    let ColumnTerms { least, most, values, .. } = draw.column.clone();
    Ok(match Distribution::read(&draw.expr, &|argument| rules.constant(argument))? {
        Distribution::Recorded { .. } => Distribution::Recorded { least, most, values },
        stated => stated,
    })
}

/// Today's value of `draw`, which no data file gives. If it is left to chance, it joins `drawn`.
pub fn today(
    draw: &Declared,
    rules: &Scope,
    data: Option<&Data>,
    drawn: &mut Vec<Draw>,
) -> Result<Number> {
    let (g, name, distribution) = (rules.g, &draw.name.text, distribution(draw, rules)?);
    let event = name.clone();
    if let Some(value) = distribution.drawn(g, move |seed| Key::of_event(seed, &event)) {
        drawn.push(Draw { is_shown: draw.is_shown, ..Draw::of_last_input(g, name, distribution) });
        return Ok(value);
    }
    match (&draw.column.default, data) {
        (Some(default), _) => Ok(Number::of_fraction(g, default)),
        (None, None) => Err(Error::input(format!("`{name}` comes only from a data file"))
            .at(&draw.expr.place)
            .help("name one with --data FILE, or as `file` under [rules.data]")),
        (None, Some(data)) => Err(Error::input(format!("the file has no column `{name}`"))
            .at(&Place::named(data.records.file.path.display().to_string()))
            .help(format!(
                "head one so, or say which it is: --set rules.data.columns.{name}=HEADING"
            ))),
    }
}
