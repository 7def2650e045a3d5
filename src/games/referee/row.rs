//! A [`LedgerRow`] holds a [`Claim`] for each number in a row, and compares them with the rules' own.
//!
//! An assignment may name no rounding. So unless a row is strict, a game may let its money stray
//! within a [`Leeway`].

use crate::base::money::Amount;
use crate::sim::game::{Bracket, Kind, Schema};

/// How far a plain number may be off when another program has done the arithmetic: by this share
/// of itself, and by this much more where large numbers have cancelled.
const NOISE_SHARE: f64 = 1e-12;
const LEAST_NOISE: f64 = 1e-9;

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

    pub fn cents(self) -> f64 {
        self.0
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
    /// In place of all that, the cell of a column that holds plain numbers.
    pub decimal: Option<Decimal>,
}

/// A plain number, which may have been rounded to the digits that it shows.
#[derive(Clone, Copy)]
pub struct Decimal {
    pub value: f64,
    /// How far the number may have been before it was rounded.
    pub blur: f64,
    /// Whether it has more digits than anybody would choose for an order.
    pub is_long: bool,
}

impl Claim {
    /// All that the true number may be.
    pub fn bracket(&self) -> Bracket {
        let (value, margin) = match self.decimal {
            Some(Decimal { value, .. }) if !value.is_finite() => return Bracket::exactly(value),
            Some(Decimal { value, blur, .. }) => {
                (value, blur + NOISE_SHARE * value.abs() + LEAST_NOISE)
            }
            // No amount comes near a number that is too large to hold.
            None if self.value.to_f64().abs() > 1e300 => (self.value.to_f64(), 0.0),
            None => (self.value.to_f64(), self.slack.to_f64()),
        };
        Bracket::between(value - margin, value + margin)
    }

    fn distance(&self, amount: &Amount) -> Amount {
        (&self.value - amount).abs()
    }

    /// Whether it may stand for `amount`.
    pub fn admits(&self, amount: &Amount) -> bool {
        !self.is_fraction && self.distance(amount) <= self.slack
    }

    fn breach(&self, column: &str, right: Right, rule: &str) -> Breach {
        let whole = if self.is_fraction { "This amount cannot be divided so finely. " } else { "" };
        Breach { column: column.to_owned(), right: Some(right), rule: format!("{whole}{rule}") }
    }
}

/// One row of a ledger, with its numbers read.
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
    pub right: Option<Right>,
    pub rule: String,
}

/// What belongs in a cell.
pub enum Right {
    /// Money in the game's smallest unit, or a count.
    Amount(Amount),
    Number(f64),
}

impl Breach {
    /// `right` is the amount that belongs in `column`, if there is one.
    pub fn new(column: &str, right: Option<Amount>, rule: impl Into<String>) -> Self {
        Self { column: column.to_owned(), right: right.map(Right::Amount), rule: rule.into() }
    }
}

pub const OPENING: &str = "Day 0 is the scenario's opening position.";

impl LedgerRow<'_> {
    /// The number in `column`, if the row gives one.
    pub fn claim(&self, column: &str) -> Option<&Claim> {
        self.claims[self.schema.column(column)?].as_ref()
    }

    /// An empty cell is 0.
    pub fn amount(&self, column: &str) -> Amount {
        self.claim(column).map(|claim| claim.value.clone()).unwrap_or_default()
    }

    /// The cell `column` of a `ledger` that is in the order of the schema.
    pub fn cell<'a>(&self, ledger: &'a [Amount], column: &str) -> &'a Amount {
        &ledger[self.schema.column(column).expect("a referee names only its game's columns")]
    }

    /// Whether the row agrees with `ledger` in every number that it gives.
    pub fn agrees(&self, ledger: &[Amount]) -> bool {
        let mut cells = self.claims.iter().zip(ledger);
        cells.all(|(claim, right)| claim.as_ref().is_none_or(|claim| claim.admits(right)))
    }

    /// Compares `column` with that of `ledger`, for which `rule` is the reason.
    pub fn expect(
        &self,
        ledger: &[Amount],
        column: &str,
        rule: impl FnOnce() -> String,
    ) -> Result<(), Breach> {
        let right = self.cell(ledger, column);
        match self.claim(column).filter(|claim| !claim.admits(right)) {
            Some(claim) => Err(claim.breach(column, Right::Amount(right.clone()), &rule())),
            None => Ok(()),
        }
    }

    /// The same for the column at this `place`, whose `right` value may be known only roughly.
    pub fn expect_within(
        &self,
        place: usize,
        right: Bracket,
        rule: impl FnOnce() -> String,
    ) -> Result<(), Breach> {
        let is_wrong = |claim: &&Claim| claim.is_fraction || !claim.bracket().meets(right);
        let Some(claim) = self.claims[place].as_ref().filter(is_wrong) else { return Ok(()) };
        let column = &self.schema.columns[place];
        let right = match column.kind {
            Kind::Number => Right::Number(right.plainest()),
            _ if right.is_exact() => Right::Amount(Amount::truncated(right.low)),
            _ => Right::Amount(Amount::truncated(
                claim.value.to_f64().max(right.low).min(right.high),
            )),
        };
        Err(claim.breach(&column.name, right, &rule()))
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

    /// The cents with which the next day starts, where the rules leave `right` ones.
    pub fn own_cash(&self, right: f64) -> f64 {
        let claim = self.claim("cash").filter(|claim| claim.slack.is_zero());
        claim.map_or(right, |claim| claim.value.to_f64()).max(0.0)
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

    /// `amount` as a sentence shows it.
    pub fn money(&self, amount: &Amount) -> String {
        self.schema.currency.pretty(amount)
    }
}
