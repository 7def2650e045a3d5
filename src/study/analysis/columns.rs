//! What the columns of a trace are. Those of a game that is not built in are judged by their cells.

use std::sync::Arc;

use super::result_table::ResultTable;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::games::{self, GameKind, Ledger};
use crate::sim::game::Game;

const COMMON: [&str; 8] =
    ["run", "strategy", "day", "cash", "worth", "corrected", "end", "outcome"];

const UNKNOWN: Ledger = Ledger { positions: &[], counts: &[], stakes: &[(1, &["stake"])] };

pub struct Columns {
    pub game: Option<&'static GameKind>,
    pub run: usize,
    pub strategy: usize,
    pub day: usize,
    pub worth: usize,
    pub corrected: usize,
    pub end: usize,
    pub outcome: usize,
    /// The game's own numbers that are read: the flows, then what else a stake needs.
    pub numbers: Vec<usize>,
    /// How many of them are flows, whose sum means something.
    pub flows: usize,
    /// The flows that count things, not money.
    pub counts: Vec<usize>,
    /// The columns of words, such as a level.
    pub kinds: Vec<usize>,
    /// As in [`Ledger::stakes`], by place in `numbers`.
    pub stakes: Vec<(Amount, Vec<usize>)>,
}

impl Columns {
    /// Also gives `sheet` the currency of the game that it shows.
    pub fn of(table: &mut ResultTable) -> Result<Self> {
        let [run, strategy, day, _, worth, corrected, end, outcome] = table.find(COMMON)?;
        let known = recognise(&table.columns);
        let (game, schema) = (
            known.as_ref().map(|(game, _)| *game),
            known.as_ref().map(|(_, rules)| rules.schema()),
        );
        table.format.currency = schema.map_or(table.format.currency, |schema| schema.currency);
        let ledger = game.map_or(&UNKNOWN, |game| &game.ledger);
        let name = |column: usize| table.columns[column].as_str();
        let is_the_games = |column| {
            schema.is_some_and(|schema| schema.columns.iter().any(|own| own == name(column)))
        };
        let is_number = |&column: &usize| match schema.and_then(|schema| schema.choices.as_ref()) {
            Some(choices) if choices.name == name(column) => false,
            _ => {
                is_the_games(column)
                    || table.head.iter().all(|row| table.format.number(row.cell(column)).is_some())
            }
        };
        // What stands outside the game's part of the row is a reader's own addition.
        let own = (0..table.columns.len()).filter(|&column| {
            let is_inside = (worth..corrected).contains(&column) && !name(column).is_empty();
            (is_inside || is_the_games(column))
                && !COMMON.contains(&name(column))
                && !ledger.positions.contains(&name(column))
        });
        let (mut numbers, kinds): (Vec<usize>, _) = own.partition(is_number);
        let counts = numbers
            .iter()
            .copied()
            .filter(|&column| ledger.counts.contains(&name(column)))
            .collect();
        let (flows, mut stakes) = (numbers.len(), Vec::new());
        for &(sign, factors) in ledger.stakes {
            match factors.iter().map(|factor| table.column(factor)).collect::<Result<Vec<_>>>() {
                Ok(factors) => stakes.push((Amount::new(sign), places(&factors, &mut numbers))),
                Err(error) if game.is_some() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(Self {
            game,
            run,
            strategy,
            day,
            worth,
            corrected,
            end,
            outcome,
            numbers,
            flows,
            counts,
            kinds,
            stakes,
        })
    }

    /// What a row with these `numbers`, all read as money, has staked.
    #[inline]
    pub fn staked(&self, numbers: &[Amount], currency: Currency) -> Amount {
        let mut staked = Amount::ZERO;
        for (sign, factors) in self.stakes.iter().filter(|(_, all)| !numbers[all[0]].is_zero()) {
            let mut product = sign * &numbers[factors[0]];
            for &factor in &factors[1..] {
                product = &in_dollars(&product, currency) * &numbers[factor];
            }
            staked += &product.max(Amount::ZERO);
        }
        staked
    }
}

/// A count that was read as money.
#[inline]
fn in_dollars(count: &Amount, currency: Currency) -> Amount {
    match count.to_i64() {
        Some(small) => Amount::new(small / currency.per_dollar()),
        None => (count.to_big() / currency.per_dollar()).into(),
    }
}

/// The place of each of `columns` in `numbers`, to which the missing ones are added.
fn places(columns: &[usize], numbers: &mut Vec<usize>) -> Vec<usize> {
    let place = |column: &usize| {
        numbers.iter().position(|known| known == column).unwrap_or_else(|| {
            numbers.push(*column);
            numbers.len() - 1
        })
    };
    columns.iter().map(place).collect()
}

/// The built-in game that has most of its first columns among `names`, with its usual rules.
fn recognise(names: &[String]) -> Option<(&'static GameKind, Arc<dyn Game>)> {
    let mut all = games::ALL.iter().filter_map(|game| Some((game, game.default_game()?)));
    all.find(|(_, rules)| {
        rules.schema().columns.iter().take(3).filter(|own| names.contains(own)).count() >= 2
    })
}
