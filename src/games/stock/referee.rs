//! Judging a ledger of `stock`: the day's graph is played, and a price that is left to luck is
//! taken from the row.

use std::f64::consts::SQRT_2;

use super::market::Model;
use super::{Stock, day};
use crate::base::money::{Amount, CEILING_CENTS, to_f64};
use crate::games::referee::{Breach, LedgerRow, Leeway, Luck, OPENING, Referee};
use crate::sim::game::{CASH, End, Evening, Stepper};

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
    /// Whether this run has rounded otherwise than the rules do.
    has_strayed: bool,
    /// How far the true worth may be from that of `evening`, in cents.
    worth_leeway: f64,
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
        let evening = stepper.evening(&position, 0);
        let (has_strayed, worth_leeway) = (false, 0.0);
        Self { stock, input, normal, evening, stepper, position, has_strayed, worth_leeway }
    }

    /// The position after the row's trade and the day's move. An order may cost `leeway` more than
    /// the cash.
    fn play(&self, row: &LedgerRow, traded: f64, leeway: Leeway) -> Result<Vec<f64>, Breach> {
        let lent = row.allows(leeway);
        let mut morning = self.position.clone();
        self.stepper.set(&mut morning, CASH, self.evening.ledger[0].to_f64() + lent);
        let orders = [traded.max(0.0), (-traded).max(0.0)];
        let mut position = self.stepper.play(&morning, row.day, 0, &orders, self.input);
        let cash = self.stepper.evening(&position, row.day).ledger[0].to_f64() - lent;
        self.stepper.set(&mut position, CASH, cash.max(0.0));
        if self.stock.market.has_luck() {
            let missing = || Breach::new("price", None, "Every day ends with a price.");
            let price = row.claim("price").ok_or_else(missing)?.value.to_f64();
            self.stepper.set(&mut position, day::PRICE, price.clamp(0.0, CEILING_CENTS as f64));
        }
        Ok(position)
    }

    /// The leeway of the fee and of the cash, on a `day` on which so many shares are `traded`.
    fn leeways(&self, day: u32, traded: f64) -> [Leeway; 2] {
        let is_price_exact = day == 1 && self.stock.market.opening.fract() == 0.0;
        let uncertain = if is_price_exact { 0.0 } else { traded };
        let rate = to_f64(&self.stock.fees.rate());
        let rounded_up = if rate > 0.0 && uncertain != 0.0 { 1.0 } else { 0.0 };
        [rate, 1.0 + rate].map(|share| Leeway::of_product(uncertain * share, rounded_up))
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
        self.has_strayed = false;
    }

    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach> {
        if row.day == 0 {
            let mut opening = ["cash", "worth", "traded", "shares", "price"].into_iter();
            return opening
                .try_for_each(|it| row.expect(&self.evening.ledger, it, || OPENING.into()));
        }
        let traded = row.amount("traded").to_f64().clamp(-1e30, 1e30);
        // Nobody trades more shares than there are cents, so a wild order earns no wild leeway.
        let [of_fee, of_cash] = self.leeways(row.day, traded.abs().min(CEILING_CENTS as f64));
        // No rounding explains a debt.
        let of_cash = if row.amount("cash").is_negative() { Leeway::CENT } else { of_cash };
        let mut position = self.play(row, traded, of_cash)?;
        let ledger = &self.stepper.evening(&position, row.day).ledger;
        let count = |column| row.expect(ledger, column, || self.rule(row, ledger, column));
        let money = |ledger, column, leeway| {
            row.expect_near(ledger, column, leeway, || self.rule(row, ledger, column))
        };
        count("traded")?;
        // Without a trade, it does not matter what a row gives as its price.
        if traded != 0.0 {
            money(ledger, "trade_price", Leeway::CENT)?;
        }
        money(ledger, "fee", of_fee)?;
        count("shares")?;
        money(ledger, "cash", of_cash)?;
        money(ledger, "price", Leeway::CENT)?;
        self.stepper.set(&mut position, CASH, row.own_cash(ledger).min(CEILING_CENTS as f64));
        let evening = self.stepper.evening(&position, row.day);
        let of_worth = Leeway::of_product(row.cell(ledger, "shares").to_f64(), 0.0);
        money(&evening.ledger, "worth", of_worth)?;
        self.has_strayed |= row.strays_from(ledger, &["cash", "price", "worth"]);
        self.worth_leeway = row.allows(of_worth);
        let [before, after] =
            [&self.evening, &evening].map(|it| row.cell(&it.ledger, "price").to_f64());
        self.count(before, after, luck);
        (self.position, self.evening) = (position, evening);
        Ok(())
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (self.evening.ledger[1].clone(), self.evening.end)
    }

    fn is_end_in_doubt(&self) -> bool {
        let worth = self.evening.ledger[1].to_f64();
        let mut bounds = self.stock.target.into_iter().chain([self.stock.ruin_at]);
        let is_near = |bound: i64| (worth - bound as f64).abs() <= self.worth_leeway;
        self.has_strayed && bounds.any(is_near)
    }
}
