//! Reading and setting a [`List`] by position.
//!
//! A graph has no branches, so both sides of an `if` are worked out. A position outside a list thus
//! gives some entry, and is noted as [`Outside`] with the condition under which it counts.

use std::sync::Arc;

use super::fixed_list::{FixedList, of_row};
use super::number::Number;
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::document::{Node, Value};
use crate::formats::expr::{self, Expr, Form};
use crate::sim::kernel::{Builder, Id, Mask};

#[derive(Clone)]
pub enum List {
    Fixed(Arc<FixedList>),
    /// Values of the graph.
    Of(Vec<Number>),
}

/// A position that may be none of its list's.
#[derive(Clone)]
pub struct Outside {
    /// It counts where all of these hold. The first is its being outside.
    pub(super) conditions: Vec<Mask>,
    pub position: Id,
    /// As in "`strip`" or "a row of `chart`".
    what: String,
    length: Option<f64>,
    place: Place,
}

impl Outside {
    /// `None` if `position`, which is written at `place`, is always below `length`.
    pub(super) fn new(
        g: &Builder,
        (position, place): (Id, &Place),
        length: Id,
        what: impl FnOnce() -> String,
    ) -> Option<Self> {
        let is_between = g.and(g.at_most(0.0, position), g.less(position, length));
        let when = g.not(g.and(is_between, g.equal(g.floor(position), position)));
        (when != g.mask(false)).then(|| Self {
            conditions: vec![when],
            position,
            what: what(),
            length: g.value(length),
            place: place.clone(),
        })
    }

    pub fn when(&self, g: &Builder) -> Mask {
        self.conditions.iter().rev().fold(g.mask(true), |all, &condition| g.and(all, condition))
    }

    /// `all` without those that count only where another does, as when a name of `[let]` is read twice.
    pub(super) fn distinct(all: Vec<Self>) -> Vec<Self> {
        const MOST_COMPARED: usize = 64;
        let mut distinct = Vec::<Self>::new();
        let implies = |one: &Self, other: &Self| {
            other.conditions.iter().all(|own| one.conditions.contains(own))
        };
        for outside in all {
            let mut recent = distinct.split_off(distinct.len().saturating_sub(MOST_COMPARED));
            if !recent.iter().any(|known| implies(&outside, known)) {
                recent.retain(|known| !implies(known, &outside));
                recent.push(outside);
            }
            distinct.append(&mut recent);
        }
        distinct
    }

    /// The error for a `position` that was met on some `occasion`, such as " on day 3 of run 0".
    pub fn error(&self, position: f64, occasion: &str) -> Error {
        let Self { what, length, place, .. } = self;
        let ends = length.map_or("from 0".into(), |length| format!("from 0 to {}", length - 1.0));
        let problem = format!("{what} has no position {}{occasion}", position + 0.0);
        let error =
            if occasion.is_empty() { Error::input(problem) } else { Error::failure(problem) };
        error
            .at(place)
            .help(format!("positions are whole numbers {ends}: rule out the others with if(…)"))
    }
}

/// A list as an expression names it, with the positions that follow, each with its place.
pub(super) struct Access<'a> {
    pub g: &'a Builder,
    pub name: &'a str,
    pub list: &'a List,
    pub positions: &'a [(Id, &'a Place)],
}

impl Access<'_> {
    /// The entry, after any positions that may be `outside`.
    pub fn entry(&self, outside: &mut Vec<Outside>) -> Result<Number> {
        let Self { g, name, list, positions } = *self;
        match (list, list.rows(), positions) {
            (List::Of(entries), _, &[(position, _)]) => {
                outside.extend(self.first_outside());
                let earlier = (0..entries.len() - 1).rev();
                Ok(earlier.fold(entries[entries.len() - 1], |later, at| {
                    Number::select(g, g.at_most(position, at as f64), entries[at], later)
                }))
            }
            (List::Fixed(fixed), None, &[(position, _)]) => {
                outside.extend(self.first_outside());
                Ok(fixed.get(g, fixed.places(), position))
            }
            (List::Fixed(fixed), Some(rows), &[(row, _), column]) => {
                outside.extend(self.first_outside());
                let length = of_row(g, rows, row, |row| row.len());
                outside.extend(Outside::new(g, column, length, || format!("a row of `{name}`")));
                Ok(match g.value(row).and_then(|row| rows.get(row as usize)) {
                    Some(places) => fixed.get(g, places.clone(), column.0),
                    None => {
                        let place = g.add(of_row(g, rows, row, |row| row.start), column.0);
                        fixed.get(g, fixed.places(), place)
                    }
                })
            }
            _ => Err(list.misread(name)),
        }
    }

    /// The length of the list, or of one row of a table.
    pub fn length(&self, outside: &mut Vec<Outside>) -> Result<Number> {
        let length = match (self.list.rows(), self.positions) {
            (_, []) => self.g.constant(self.list.len() as f64),
            (Some(rows), &[(row, _)]) => {
                outside.extend(self.first_outside());
                of_row(self.g, rows, row, |row| row.len())
            }
            _ => {
                return Err(
                    Error::input("this is a number, and has no length").help("write len(list)")
                );
            }
        };
        Ok(Number::whole(self.g, length))
    }

    fn first_outside(&self) -> Option<Outside> {
        let length = self.g.constant(self.list.len() as f64);
        Outside::new(self.g, self.positions[0], length, || format!("`{}`", self.name))
    }
}

impl List {
    /// What an entry is called where everything has a name of its own, as in a trace.
    pub fn entry_name(list: &str, position: usize) -> String {
        format!("{list}_{position}")
    }

    fn rows(&self) -> Option<&[std::ops::Range<usize>]> {
        if let Self::Fixed(fixed) = self { fixed.rows.as_deref() } else { None }
    }

    /// Its entries, or the rows of a table.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Fixed(fixed) => self.rows().map_or(fixed.places().len(), <[_]>::len),
            Self::Of(entries) => entries.len(),
        }
    }

    /// All the entries of a list that is called `name`, and is no table.
    pub(super) fn entries(self, g: &Builder, name: &str) -> Result<Vec<Number>> {
        match &self {
            Self::Of(entries) => Ok(entries.clone()),
            Self::Fixed(_) if self.rows().is_some() => Err(self.misread(name)),
            Self::Fixed(fixed) => {
                Ok(fixed.places().map(|at| fixed.get(g, at..at + 1, g.constant(0.0))).collect())
            }
        }
    }

    /// The error for reading it with too few positions or too many.
    pub(super) fn misread(&self, name: &str) -> Error {
        let (kind, example) =
            if self.rows().is_some() { ("table", "[0][0]") } else { ("list", "[0]") };
        Error::input(format!("`{name}` is a {kind}"))
            .help(format!("read one number of it, as in {name}{example}"))
    }
}

/// An entry of the table `set` in a step or a rule: `NAME = …` or `"NAME[position]" = …`.
pub struct Assignment {
    pub name: String,
    pub position: Option<Expr>,
    pub value: Expr,
    /// That of the name.
    pub place: Place,
}

impl Assignment {
    /// The name and the position in the key of `entry`.
    fn target(entry: &Node) -> Result<(String, Option<Expr>)> {
        if !entry.key.contains('[') {
            return Ok((entry.key.clone(), None));
        }
        let key = Node { place: entry.key_place.clone(), ..Node::of_text("set", &entry.key) };
        match expr::parse(&key)?.form {
            Form::Entry(name, mut positions) if positions.len() == 1 => Ok((name, positions.pop())),
            _ => Err(Error::input(format!("`{}` cannot be set", text::shorten(&entry.key, 80)))
                .at(&entry.key_place)
                .help("name a list and one position, as in set.\"hand[0]\" = 1")),
        }
    }

    pub fn read(entry: &Node) -> Result<Self> {
        if let Value::Table(_) = entry.value {
            let remedy = format!("set an entry of a list as in set.\"{}[0]\" = 1", entry.key);
            return Err(entry.error("has no keys of its own").help(remedy));
        }
        let (name, position) = Self::target(entry)?;
        Ok(Self { name, position, value: expr::parse_list(entry)?, place: entry.key_place.clone() })
    }
}

/// What an [`Assignment`] does to a list, once its expressions are worked out.
pub enum Change {
    All(Vec<Number>),
    One { position: Id, value: Number },
}

impl Change {
    /// Changes `entries` where `happens` holds.
    pub fn apply(&self, g: &Builder, happens: Mask, entries: &mut [Number]) {
        for (at, entry) in entries.iter_mut().enumerate() {
            *entry = match *self {
                Self::All(ref values) => Number::select(g, happens, values[at], *entry),
                Self::One { position, value } => {
                    Number::select(g, g.and(happens, g.equal(position, at as f64)), value, *entry)
                }
            };
        }
    }
}
