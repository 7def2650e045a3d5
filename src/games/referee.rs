//! Judging a ledger that another program wrote. A game's [`Referee`] plays each [`LedgerRow`]'s moves
//! by the game's own rules, and tries each way that the luck could have gone. A [`Claim`] that none
//! of them bears out is a [`Breach`]. The luck that the rows imply is counted in [`Luck`].
//!
//! An assignment may name no rounding. So unless a row is strict, the referees of games in cents let
//! its money stray within a [`Leeway`], and play the next day from the money that it shows.

use crate::base::money::Amount;
use crate::sim::game::{End, Schema};

pub trait Referee {
    /// The columns that it cannot do without, besides `day` and `cash`.
    fn needs(&self) -> Vec<&'static str>;

    /// Goes back to the opening position.
    fn restart(&mut self);

    /// Plays the day of `row`. A row of day 0 is only compared with the opening position.
    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach>;

    /// The worth, and how the run has ended if it has.
    fn standing(&self) -> (Amount, Option<End>);

    /// Whether the ledger's own rounding may decide if the run has ended.
    fn is_end_in_doubt(&self) -> bool {
        false
    }
}

/// How far an amount of money may be from the one that the rules give, in cents.
#[derive(Clone, Copy)]
pub struct Leeway(f64);

impl Leeway {
    pub const CENT: Self = Self(1.0);

    /// A cent, and what follows from an amount that is known only to within half a cent and counts
    /// so many `times`, where the rules have rounded `dropped` cents away.
    pub fn of_product(times: f64, dropped: f64) -> Self {
        Self((1.0 + times.abs() / 2.0 + dropped).floor())
    }
}

/// A number in a ledger, in the game's smallest unit.
#[derive(Clone, Default)]
pub struct Claim {
    pub value: Amount,
    /// How far the true amount may be, since a spreadsheet has dropped its last digits.
    pub slack: Amount,
    /// Whether it is a fraction of the unit, which `value` only comes near.
    pub is_fraction: bool,
}

impl Claim {
    pub fn distance(&self, amount: &Amount) -> Amount {
        (&self.value - amount).abs()
    }

    pub fn admits(&self, amount: &Amount) -> bool {
        !self.is_fraction && self.distance(amount) <= self.slack
    }
}

pub struct LedgerRow<'a> {
    pub schema: &'a Schema,
    pub day: u32,
    /// For each of the schema's columns, its number if the row gives one.
    pub claims: &'a [Option<Claim>],
    /// The cell of the game's choice, such as a level.
    pub choice: &'a str,
    /// Whether its money must be rounded just as the rules round it.
    pub is_strict: bool,
}

/// Why a row is impossible.
pub struct Breach {
    pub column: String,
    /// The amount that belongs there, if there is one.
    pub right: Option<Amount>,
    pub rule: String,
}

impl Breach {
    pub fn new(column: &str, right: Option<Amount>, rule: impl Into<String>) -> Self {
        Self { column: column.to_owned(), right, rule: rule.into() }
    }
}

pub const OPENING: &str = "Day 0 is the scenario's opening position.";

impl LedgerRow<'_> {
    fn place(&self, column: &str) -> Option<usize> {
        self.schema.columns.iter().position(|own| own.name == column)
    }

    pub fn claim(&self, column: &str) -> Option<&Claim> {
        self.claims[self.place(column)?].as_ref()
    }

    /// An empty cell is 0.
    pub fn amount(&self, column: &str) -> Amount {
        self.claim(column).map(|claim| claim.value.clone()).unwrap_or_default()
    }

    /// The cell `column` of a `ledger` that is in the order of the schema.
    pub fn cell<'a>(&self, ledger: &'a [Amount], column: &str) -> &'a Amount {
        &ledger[self.place(column).expect("a referee names only its game's columns")]
    }

    /// Whether the row agrees with `ledger` in every number that it gives.
    pub fn agrees(&self, ledger: &[Amount]) -> bool {
        self.claims
            .iter()
            .zip(ledger)
            .all(|(claim, right)| claim.as_ref().is_none_or(|it| it.admits(right)))
    }

    /// Compares `column` with that of `ledger`, for which `rule` is the reason.
    pub fn expect(
        &self,
        ledger: &[Amount],
        column: &str,
        rule: impl FnOnce() -> String,
    ) -> Result<(), Breach> {
        let right = self.cell(ledger, column);
        let Some(claim) = self.claim(column).filter(|claim| !claim.admits(right)) else {
            return Ok(());
        };
        let whole =
            if claim.is_fraction { "This amount cannot be divided so finely. " } else { "" };
        Err(Breach::new(column, Some(right.clone()), format!("{whole}{}", rule())))
    }

    /// The cents of `leeway` that this row gets.
    pub fn allows(&self, leeway: Leeway) -> f64 {
        if self.is_strict { 0.0 } else { leeway.0 }
    }

    /// Like [`Self::expect`] for money, which may stray within `leeway`.
    pub fn expect_near(
        &self,
        ledger: &[Amount],
        column: &str,
        leeway: Leeway,
        rule: impl FnOnce() -> String,
    ) -> Result<(), Breach> {
        let right = self.cell(ledger, column);
        match self.claim(column) {
            Some(claim) if !self.is_strict => {
                match (&claim.distance(right) - &claim.slack).to_f64() <= leeway.0 {
                    true => Ok(()),
                    false => Err(Breach::new(column, Some(right.clone()), rule())),
                }
            }
            _ => self.expect(ledger, column, rule),
        }
    }

    /// Whether any of its money is not just as in `ledger`.
    pub fn strays_from(&self, ledger: &[Amount], columns: &[&str]) -> bool {
        let strays = |column: &&str| {
            self.claim(column).is_some_and(|claim| !claim.admits(self.cell(ledger, column)))
        };
        columns.iter().any(strays)
    }

    /// The cents with which the next day starts, where the rules leave those of `ledger`.
    pub fn own_cash(&self, ledger: &[Amount]) -> f64 {
        let claim = self.claim("cash").filter(|claim| claim.slack.is_zero());
        claim.map_or(&ledger[0], |claim| &claim.value).to_f64().max(0.0)
    }

    /// Compares every column, in order.
    pub fn expect_all(
        &self,
        ledger: &[Amount],
        rule: impl Fn(&str) -> String,
    ) -> Result<(), Breach> {
        let mut columns = self.schema.columns.iter().take(ledger.len());
        columns.try_for_each(|column| self.expect(ledger, &column.name, || rule(&column.name)))
    }

    pub fn money(&self, amount: &Amount) -> String {
        self.schema.currency.pretty(amount)
    }
}

/// How often each thing that is left to chance came about.
#[derive(Default)]
pub struct Luck {
    pub counts: Vec<LuckCount>,
    /// Whether today's luck has been counted already, under another strategy.
    pub is_known: bool,
    /// Whether anything was counted today.
    pub has_counted: bool,
}

#[derive(Default)]
pub struct LuckCount {
    /// What came about, as in "`red` won".
    pub what: String,
    pub tries: u64,
    pub hits: u64,
    /// The sum of the tries' chances.
    pub expected: f64,
}

impl Luck {
    pub fn record(&mut self, what: &str, chance: f64, came_about: bool) {
        if self.is_known || chance <= 0.0 || chance >= 1.0 {
            return;
        }
        let index = self.counts.iter().position(|count| count.what == what).unwrap_or_else(|| {
            self.counts.push(LuckCount { what: what.to_owned(), ..LuckCount::default() });
            self.counts.len() - 1
        });
        let count = &mut self.counts[index];
        count.tries += 1;
        count.hits += u64::from(came_about);
        count.expected += chance;
        self.has_counted = true;
    }
}
