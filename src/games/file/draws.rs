//! The day's luck: what each entry of `[luck]` means, and where its value comes from today.

use super::data::Data;
use super::decks::{Deck, NO_CARD};
use super::ledger::Ledger;
use super::parts::{ColumnTerms, Declared, FileDeal};
use super::scope::Scope;
use crate::base::error::{Error, Place, Result};
use crate::base::luck::Key;
use crate::sim::formula::Number;
use crate::sim::game::{Distribution, Draw, Schema, TurnLuck};
use crate::sim::kernel::{Builder, Id, Mask, Term};

/// What the input of a deal is.
#[derive(Clone, Copy)]
pub enum Dealing {
    /// A word of luck, as in a sample.
    ByWord,
    /// The kind of the card, as an exact answer tries it and a ledger tells it.
    ByKind,
}

/// That of `draw`, whose arguments are read in `rules`.
pub fn distribution(draw: &Declared, rules: &Scope) -> Result<Distribution> {
    let ColumnTerms { least, most, values, .. } = draw.column.clone();
    Ok(match Distribution::read(&draw.expr, &|argument| rules.constant(argument))? {
        Distribution::Recorded { .. } => Distribution::Recorded { least, most, values },
        stated => stated,
    })
}

/// The draws of a day, or of a turn, as they are made.
pub struct DayDraws<'a> {
    pub all: &'a [Declared],
    pub rules: &'a Scope<'a>,
    pub data: Option<&'a Data>,
    pub decks: Vec<Deck<'a>>,
    pub dealing: Dealing,
    /// Only in a game with turns.
    pub turn_luck: Option<TurnLuck>,
    /// Those that are left to chance and have an input of the graph.
    pub drawn: Vec<Draw>,
    /// How many of the deals have been made.
    pub dealt: usize,
}

impl<'a> DayDraws<'a> {
    /// Gives their names in `today` their values, up to the first deal that waits for the orders.
    pub fn before_orders(&mut self, today: &mut Scope, ledger: &mut Ledger) -> Result<()> {
        for (number, draw) in self.all.iter().enumerate().filter(|(_, draw)| draw.deal.is_none()) {
            let value = match self.data.and_then(|data| data.today(today.g, number)) {
                Some(recorded) => recorded,
                None => self.unrecorded(draw)?,
            };
            today.set(&draw.name.text, value);
        }
        // What cannot be read yet is an order, or else fails again after them.
        self.deal_rest(today, ledger).or_else(|error| match self.deals().find(|(draw, _)| draw.is_shown) {
            Some((shown, _)) if error.message().contains("cannot be read here") => Err(error.help(format!(
                "`{}` is shown, so it is dealt before the orders, and so are the deals above it",
                shown.name.text
            ))),
            Some(_) => Err(error),
            None => Ok(()),
        })
    }

    /// Makes the deals that are still to be made.
    pub fn deal_rest(&mut self, today: &mut Scope, ledger: &mut Ledger) -> Result<()> {
        let g = today.g;
        for (draw, FileDeal { deck, when }) in self.deals() {
            let when = when.as_ref().map(|when| today.between_days(when)).transpose()?;
            let is_dealt = when.map_or(g.mask(true), |when| when.truth(g));
            self.decks[*deck].prepare(is_dealt, &draw.expr.place, ledger);
            let kind = self.card(draw, *deck, is_dealt)?;
            today.set(&draw.name.text, kind);
            self.decks[*deck].define(today);
            self.dealt += 1;
        }
        Ok(())
    }

    /// Those that are still to be made.
    fn deals(&self) -> impl Iterator<Item = (&'a Declared, &'a FileDeal)> + use<'a> {
        self.all.iter().filter_map(|draw| Some((draw, draw.deal.as_ref()?))).skip(self.dealt)
    }

    fn card(&mut self, draw: &Declared, deck: usize, is_dealt: Mask) -> Result<Number> {
        let g = self.rules.g;
        let outcomes = self.decks[deck].kinds() as i64 + 1;
        let kind = match self.dealing {
            Dealing::ByKind if self.turn_luck.is_none() => {
                let wished = self.by_chance(
                    draw,
                    Distribution::Integer { low: NO_CARD as i64, count: outcomes },
                )?;
                let (kind, chance) = self.decks[deck].deal_kind(is_dealt, wished.nearest);
                if let Some(drawn) = self.drawn.last_mut() {
                    drawn.weight = Some(g.multiply(chance, outcomes as f64));
                }
                kind
            }
            _ => {
                let share = self.by_chance(draw, Distribution::Uniform)?;
                self.decks[deck].deal(is_dealt, share.nearest)
            }
        };
        Ok(Number::whole(g, kind))
    }

    fn by_chance(&mut self, draw: &Declared, distribution: Distribution) -> Result<Number> {
        let (g, name) = (self.rules.g, &draw.name.text);
        let value = match self.turn_luck {
            Some(luck) => distribution.of_word(g, luck.word(g, name)),
            None => {
                let event = name.clone();
                let value = distribution.drawn(g, move |seed| Key::of_event(seed, &event));
                self.drawn.push(Draw::of_last_input(g, name, distribution));
                value
            }
        };
        value.ok_or_else(|| {
            let error =
                Error::input("a game with turns cannot have this draw").at(&draw.expr.place);
            error.help("use `uniform`, `integer`, `pick` or `deal`")
        })
    }

    /// Today's value of a `draw` that no data file gives.
    fn unrecorded(&mut self, draw: &Declared) -> Result<Number> {
        let (name, distribution) = (&draw.name.text, distribution(draw, self.rules)?);
        if !matches!(distribution, Distribution::Recorded { .. }) {
            return self.by_chance(draw, distribution);
        }
        match (&draw.column.default, self.data) {
            (Some(default), _) => Ok(Number::of_fraction(self.rules.g, default)),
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
}

/// The draws that were `drawn`, each with its column and with whether any of `fields` tells of it.
pub fn described(g: &Builder, mut drawn: Vec<Draw>, fields: &[Id], schema: &Schema) -> Vec<Draw> {
    let graph = g.graph();
    let read = graph.needed(fields.iter().copied(), false);
    let terms = graph.ids().filter(|id| read[id.index()]).map(|id| graph.term(id));
    let shown = Vec::from_iter(terms.filter(|term| matches!(term, Term::Input(_))));
    for draw in &mut drawn {
        (draw.column, draw.is_shown) =
            (schema.column(&draw.name), shown.contains(&Term::Input(draw.input)));
    }
    Draw::with_rows(drawn, &graph)
}
