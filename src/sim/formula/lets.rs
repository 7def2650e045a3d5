//! The table `[let]`: expressions with names.
//!
//! [`Lets`] holds a file's table, checked for circles and depth. An [`Expansion`] writes a name out
//! afresh wherever it is used, so that it reads whatever can be read there.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::names::unknown;
use super::{List, Lowering, Names, Number};
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::document::Node;
use crate::formats::expr::{self, Dialect, Expr, Form};

#[derive(Default)]
pub struct Lets {
    /// In the order written.
    entries: Vec<(Node, Expr)>,
    places: FxHashMap<String, usize>,
}

impl Lets {
    /// Reads the table `let` of `root`, if it has one.
    pub fn read(root: &Node) -> Result<Self> {
        let mut lets = Self::default();
        for entry in root.read("let", Node::entries)?.unwrap_or_default() {
            lets.places.insert(entry.key.clone(), lets.entries.len());
            lets.entries.push((entry.clone(), expr::parse_list(entry)?));
        }
        let mut depths = vec![None; lets.entries.len()];
        for index in 0..lets.entries.len() {
            lets.depth(index, &mut Vec::new(), &mut depths)?;
        }
        Ok(lets)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Node> {
        self.entries.iter().map(|(entry, _)| entry)
    }

    /// Refuses a name or a function that is unknown, even where nothing uses the expression.
    pub fn check(&self, known: &[String]) -> Result<()> {
        // In an action of one asset, a field needs no asset's name.
        let endings = known.iter().filter_map(|name| name.rsplit('.').next());
        let is_known =
            rustc_hash::FxHashSet::from_iter(known.iter().map(String::as_str).chain(endings));
        for (part, _) in self.entries.iter().flat_map(|(_, expr)| parts(expr)) {
            match &part.form {
                Form::Name(name) | Form::Entry(name, _) if !is_known.contains(name.as_str()) => {
                    Err(unknown(name, known))
                }
                Form::Call(name, inputs) => Dialect::Graph.function(name, inputs.len()).map(drop),
                _ => Ok(()),
            }
            .map_err(|error| error.at(&part.place))?;
        }
        Ok(())
    }

    /// How deep an entry is when written out. `open` holds those that are waiting for it.
    fn depth(
        &self,
        index: usize,
        open: &mut Vec<usize>,
        depths: &mut [Option<usize>],
    ) -> Result<usize> {
        if let Some(depth) = depths[index] {
            return Ok(depth);
        }
        let (entry, expr) = &self.entries[index];
        let too_deep = || {
            let limit = limits::LET_DEPTH;
            let error = entry.error(format_args!("is nested past the limit of {limit} deep"));
            error.help("use fewer names of [let] within each other")
        };
        if open.len() == limits::LET_DEPTH {
            return Err(too_deep());
        }
        open.push(index);
        let mut deepest = 0;
        for (part, depth) in parts(expr) {
            let inner = match &part.form {
                Form::Name(name) | Form::Entry(name, _) => self.places.get(name),
                _ => None,
            };
            let below = match inner {
                Some(inner) if open.contains(inner) => {
                    return Err(self.circle(open, *inner).at(&part.place));
                }
                Some(&inner) => self.depth(inner, open, depths)?,
                None => 0,
            };
            deepest = deepest.max(depth + below);
        }
        open.pop();
        depths[index] = Some(deepest);
        if deepest > limits::LET_DEPTH { Err(too_deep()) } else { Ok(deepest) }
    }

    fn circle(&self, open: &[usize], first: usize) -> Error {
        let circle = open.iter().skip_while(|&&index| index != first).chain([&first]);
        let names = Vec::from_iter(circle.map(|&index| self.entries[index].0.key.as_str()));
        let names = names.join("` uses `");
        Error::input(format!("[let] goes in a circle: `{}`", text::shorten(&names, 400))).help(
            "write one of them without the other; a value that builds on yesterday's belongs in \
             [memory], or in a game's [state]",
        )
    }
}

/// `expr` and all that it is made of, from the left, each with its depth from 1.
fn parts(expr: &Expr) -> impl Iterator<Item = (&Expr, usize)> {
    let mut open = vec![(expr, 1)];
    std::iter::from_fn(move || {
        let (part, depth) = open.pop()?;
        let inner: Vec<&Expr> = match &part.form {
            Form::Negate(inner) | Form::Not(inner) => vec![inner],
            Form::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, next)| next)).collect()
            }
            Form::Call(_, inputs) | Form::Entry(_, inputs) | Form::List(inputs) => {
                inputs.iter().collect()
            }
            Form::Number(_) | Form::Name(_) => Vec::new(),
        };
        open.extend(inner.into_iter().rev().map(|inner| (inner, depth + 1)));
        Some((part, depth))
    })
}

/// Writes out the [`Lets`] of one graph. Names that each use the last one twice would never end.
pub struct Expansion<'a> {
    lets: &'a Lets,
    written: Cell<usize>,
}

impl<'a> Expansion<'a> {
    pub fn new(lets: &'a Lets) -> Self {
        Self { lets, written: Cell::new(0) }
    }

    /// The value of `name` among `names`, if it is one of the table's.
    pub fn number(
        &self,
        name: &str,
        lowering: &Lowering,
        names: &dyn Names,
    ) -> Result<Option<Number>> {
        self.write_out(name, false)?.map(|expr| lowering.expr(expr, names)).transpose()
    }

    /// The same for a list.
    pub fn list(&self, name: &str, lowering: &Lowering, names: &dyn Names) -> Result<Option<List>> {
        self.write_out(name, true)?
            .map(|expr| lowering.entries(expr, names).map(List::Of))
            .transpose()
    }

    /// The expression of `name`, if the table has one that `is_list` or is none, as asked.
    fn write_out(&self, name: &str, is_list: bool) -> Result<Option<&Expr>> {
        let found = self.lets.places.get(name).map(|&index| &self.lets.entries[index].1);
        let Some(expr) = found.filter(|expr| matches!(expr.form, Form::List(_)) == is_list) else {
            return Ok(None);
        };
        self.written.set(self.written.get() + parts(expr).count());
        if self.written.get() > limits::LET_PARTS {
            let limit = text::grouped(limits::LET_PARTS);
            let problem = format!("written out, [let] is past the limit of {limit} parts");
            return Err(Error::input(problem).help("use its names fewer times within each other"));
        }
        Ok(Some(expr))
    }
}
