//! What a walk forward says: the joined result first, then each fold.

use std::ops::Range;

use serde::Serialize;

use super::tabular::{Cell, NamedCells};
use super::text_table::TextTable;
use super::{luck_test, numbers};
use crate::base::money::{Amount, Currency, Fraction};
use crate::base::text;
use crate::sim::game::Game;
use crate::sim::stats::{Claims, LuckTest, Unit};
use crate::study::experiment::{Fold, Grid, Trial, WalkForward};

#[derive(Clone, Copy)]
pub struct WalkReport<'a> {
    pub grid: &'a Grid,
    pub walk: &'a WalkForward,
    /// Those that the test of the joined spans is one of.
    pub claims: Claims,
}

#[derive(Serialize)]
pub struct WalkJson<'a> {
    joined: JoinedJson,
    folds: Vec<FoldJson<'a>>,
}

#[derive(Serialize)]
struct JoinedJson {
    start: Cell,
    r#final: Cell,
    baseline_final: Cell,
    luck_test: Option<NamedCells<'static>>,
}

#[derive(Serialize)]
struct FoldJson<'a> {
    strategy: &'a str,
    best: NamedCells<'a>,
    searched_rows: u32,
    played_rows: usize,
    from: Option<String>,
    to: Option<String>,
    r#final: Cell,
    baseline_final: Cell,
}

impl<'a> WalkReport<'a> {
    pub fn currency(self) -> Currency {
        self.grid.base.game.schema().currency
    }

    pub fn dollars(self, amount: &Amount) -> Fraction {
        self.currency().dollars(amount)
    }

    fn money(self, amount: &Amount) -> String {
        numbers::money(&self.dollars(amount), self.currency())
    }

    pub fn start(self) -> &'a Amount {
        &self.grid.base.game.schema().start
    }

    /// Of the winners, and of the starting parameters.
    pub fn finals(self) -> [&'a Amount; 2] {
        let last = self.walk.folds.last();
        [0, 1].map(|side| last.map_or(self.start(), |fold| &fold.accounts[side].worth))
    }

    pub fn lead(self) -> String {
        let [winners, baseline] = self.finals().map(|worth| self.money(worth));
        format!(
            "Walking forward over {} {}, each played by the winner of a search of the rows before \
             it, {} becomes {winners}. With the starting parameters it becomes {baseline}.",
            text::counted(self.walk.folds.len() as u64, "span"),
            self.period(&self.walk.folds),
            self.money(self.start())
        )
    }

    /// `from 2019-01-02 to 2020-06-30`, of some `folds` in a row.
    pub fn period(self, folds: &[Fold]) -> String {
        let rows = folds
            .first()
            .zip(folds.last())
            .map_or(0..1, |(first, last)| first.rows.start..last.rows.end);
        let [from, to] = self.ends(rows);
        format!("from {from} to {to}")
    }

    /// The first and the last date of `rows`.
    fn ends(self, rows: Range<u32>) -> [String; 2] {
        let game = &*self.grid.base.game;
        let are_moves = game.rows().is_some_and(|rows| rows.are_moves);
        [rows.start, rows.end - u32::from(!are_moves)].map(|row| when(game, row))
    }

    pub fn luck(self) -> Option<String> {
        Some(luck_test::sentence(self.walk.finding.as_ref()?, self.claims, "the winners"))
    }

    pub fn table(self) -> TextTable {
        let row = |Fold { best, rows, accounts }: &Fold| {
            let [winners, baseline] = accounts.each_ref().map(|account| self.money(&account.worth));
            let winner = self.grid.name(&best.point, best.strategy);
            let [from, to] = self.ends(rows.clone());
            vec![winner, from, to, winners, baseline]
        };
        let titles = ["winner", "played from", "to", "worth after", "as given"];
        TextTable::new(titles, self.walk.folds.iter().map(row))
    }

    /// `settings` gives the values of the keys in a trial.
    pub fn document(self, settings: fn(&'a Grid, &'a Trial) -> NamedCells<'a>) -> WalkJson<'a> {
        let (grid, game) = (self.grid, &self.grid.base.game);
        let cell = |amount| Cell::figure(Some(&self.dollars(amount)), Unit::Money, self.currency());
        let (first, are_moves) =
            game.rows().map_or((0, false), |rows| (rows.first, rows.are_moves));
        let fold = |Fold { best, rows, accounts }: &'a Fold| FoldJson {
            strategy: grid.labels()[best.strategy],
            best: settings(grid, best),
            searched_rows: rows.start - first,
            played_rows: rows.len(),
            from: game.date_of(rows.start),
            to: game.date_of(rows.end - u32::from(!are_moves)),
            r#final: cell(&accounts[0].worth),
            baseline_final: cell(&accounts[1].worth),
        };
        let test = |finding| LuckTest { strategy: "the winners".into(), finding };
        let [r#final, baseline_final] = self.finals().map(cell);
        let luck_test =
            self.walk.finding.clone().map(|finding| luck_test::record(&test(finding), self.claims));
        WalkJson {
            joined: JoinedJson { start: cell(self.start()), r#final, baseline_final, luck_test },
            folds: self.walk.folds.iter().map(fold).collect(),
        }
    }
}

/// The date on which `row` begins, or else its number from 1.
pub fn when(game: &dyn Game, row: u32) -> String {
    game.date_of(row).unwrap_or_else(|| format!("row {}", text::grouped(row + 1)))
}
