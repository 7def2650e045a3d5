//! Judging a ledger of `stock`: the day's graph is played, and a price that is left to luck is
//! taken from the row.

use std::f64::consts::SQRT_2;

use super::market::Model;
use super::{Stock, day};
use crate::base::money::{Amount, CEILING_CENTS, to_f64};
use crate::games::referee::{Breach, LedgerRow, Luck, OPENING, Referee};
use crate::sim::game::{End, Evening, Stepper};

/// The moves that are counted: those past so many standard deviations from the mean one.
const MOVES: [(f64, &str); 5] = [
    (0.0, "the price did better than its mean move"),
    (1.0, "the price did better than its mean move by a standard deviation"),
    (-1.0, "the price did worse than its mean move by a standard deviation"),
    (2.0, "the price did better than its mean move by two standard deviations"),
    (-2.0, "the price did worse than its mean move by two standard deviations"),
];
/// A model that multiplies keeps fractions of a cent, which blur moves of fewer cents than this.
const LEAST_SPREAD: f64 = 5.0;

pub struct StockReferee<'a> {
    stock: &'a Stock,
    stepper: Stepper,
    input: f64,
    /// The mean and the standard deviation of a model with normal moves.
    normal: [f64; 2],
    position: Vec<f64>,
    evening: Evening,
}

impl<'a> StockReferee<'a> {
    pub fn new(stock: &'a Stock, day_limit: u32) -> Self {
        let stepper = Stepper(day::graph(stock, day_limit));
        let normal = match &stock.market.model {
            Model::Gauss { mean, sd } => [mean, sd].map(|dollars| to_f64(dollars) * 100.0),
            Model::Lognormal { drift, volatility } => [drift, volatility].map(to_f64),
            _ => [0.0; 2],
        };
        let (position, input) = (stepper.opening(), stepper.any_input());
        Self { stock, input, normal, evening: stepper.evening(&position, 0), stepper, position }
    }

    /// Counts a move between two quotes, in cents.
    fn count(&self, before: f64, after: f64, luck: &mut Luck) {
        let ([mean, sd], adds) =
            (self.normal, matches!(self.stock.market.model, Model::Gauss { .. }));
        if sd == 0.0 || !adds && before * sd < LEAST_SPREAD {
            return;
        }
        for (deviations, what) in MOVES {
            let step = mean + sd * deviations;
            // Half way between two quotes, so that rounding decides nothing.
            let edge = if adds { before + step } else { before * libm::exp(step) }.floor() + 0.5;
            let step = if adds { edge - before } else { libm::log(edge / before) };
            let above = libm::erfc((step - mean) / sd / SQRT_2) / 2.0;
            match deviations < 0.0 {
                _ if edge < 0.0 || edge > CEILING_CENTS as f64 => {}
                true => luck.record(what, 1.0 - above, after < edge),
                false => luck.record(what, above, after > edge),
            }
        }
    }

    fn rule(&self, row: &LedgerRow, ledger: &[Amount], column: &str) -> String {
        let before = |column| row.cell(&self.evening.ledger, column);
        let [cash, price] = ["cash", "price"].map(|column| row.money(before(column)));
        let (traded, shares) = (row.cell(ledger, "traded"), before("shares"));
        match column {
            "traded" => format!(
                "Only whole shares are traded. An order that costs more than the cash of {cash} at \
                 {price} a share, fee included, or sells more than the {shares} held, is ignored."
            ),
            "trade_price" => "Shares are traded at the price from before the day's move.".into(),
            "fee" => {
                "An order costs `fee`, plus `fee_rate` of its value rounded up to a cent.".into()
            }
            "shares" => format!("The {shares} shares held change by the {traded} traded."),
            "cash" => format!(
                "The cash of {cash} pays for {traded} shares at {price}, the price from before the \
                 day's move, and a fee of {}.",
                row.money(row.cell(ledger, "fee"))
            ),
            "price" if self.stock.market.has_luck() => {
                "A price is in whole cents, and never below 0.".into()
            }
            "price" => "The scenario leaves nothing about the price to luck.".into(),
            _ => "The worth is the cash plus the shares at the price after the day's move.".into(),
        }
    }
}

impl Referee for StockReferee<'_> {
    fn needs(&self) -> Vec<&'static str> {
        ["traded"].into_iter().chain(self.stock.market.has_luck().then_some("price")).collect()
    }

    fn restart(&mut self) {
        self.position = self.stepper.opening();
        self.evening = self.stepper.evening(&self.position, 0);
    }

    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach> {
        if row.day == 0 {
            let mut opening = ["cash", "worth", "traded", "shares", "price"].into_iter();
            return opening
                .try_for_each(|it| row.expect(&self.evening.ledger, it, || OPENING.into()));
        }
        let traded = row.amount("traded").to_f64().clamp(-1e30, 1e30);
        let orders = [traded.max(0.0), (-traded).max(0.0)];
        let mut position = self.stepper.play(&self.position, row.day, 0, &orders, self.input);
        if self.stock.market.has_luck() {
            let missing = || Breach::new("price", None, "Every day ends with a price.");
            let price = row.claim("price").ok_or_else(missing)?.value.to_f64();
            self.stepper.set(&mut position, day::PRICE, price.clamp(0.0, CEILING_CENTS as f64));
        }
        let evening = self.stepper.evening(&position, row.day);
        for column in ["traded", "trade_price", "fee", "shares", "cash", "price", "worth"] {
            // Without a trade, it does not matter what a row gives as its price.
            if column != "trade_price" || traded != 0.0 {
                row.expect(&evening.ledger, column, || self.rule(row, &evening.ledger, column))?;
            }
        }
        let [before, after] =
            [&self.evening, &evening].map(|it| row.cell(&it.ledger, "price").to_f64());
        self.count(before, after, luck);
        (self.position, self.evening) = (position, evening);
        Ok(())
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (self.evening.ledger[1].clone(), self.evening.end)
    }
}
