//! What `stock` adds to the referee: its words, and the leeway of a price that was not rounded.

use super::{Stock, day};
use crate::base::money::to_f64;
use crate::games::common::CEILING;
use crate::games::referee::{
    Breach, Case, Counsel, GraphReferee, LedgerRow, Leeway, NeededColumns, Rounding, RowOrders,
};
use crate::sim::game::{Bracket, Evening, GameGraph, WORTH};

/// How far the money of a day's trade may stray.
struct TradeLeeway {
    of_fee: Leeway,
    of_cash: Leeway,
}

/// The shares that `row` has bought, or sold if negative.
fn traded(row: &LedgerRow) -> f64 {
    row.amount("traded").to_f64().clamp(-1e30, 1e30)
}

impl Stock {
    /// The judge of its ledgers.
    pub fn referee(&self, day_limit: u32) -> GraphReferee<'_> {
        GraphReferee::new(day::graph(self, day_limit), self)
    }

    fn trade_leeway(&self, row: &LedgerRow) -> TradeLeeway {
        let is_price_exact = row.day == 1 && self.market.opening.fract() == 0.0;
        // Nobody trades more shares than there are cents, so a wild order earns no wild leeway.
        let uncertain = if is_price_exact { 0.0 } else { traded(row).abs().min(CEILING) };
        let rate = to_f64(&self.fees.rate());
        let rounded_up = if rate > 0.0 && uncertain != 0.0 { 1.0 } else { 0.0 };
        let [of_fee, of_cash] =
            [rate, 1.0 + rate].map(|share| Leeway::of_product(uncertain * share, rounded_up));
        // No rounding explains a debt.
        let of_cash = if row.amount("cash").is_negative() { Leeway::CENT } else { of_cash };
        TradeLeeway { of_fee, of_cash }
    }

    fn worth_leeway(&self, evening: &Evening) -> Leeway {
        let shares = self.schema.column("shares").map_or(0.0, |at| evening.ledger[at].low);
        Leeway::of_product(shares, 0.0)
    }

    fn rule(&self, case: &Case, column: &str) -> String {
        let (row, morning, ledger) = (case.row, &case.morning.amounts(), &case.evening.amounts());
        let before = |column| row.cell(morning, column);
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
            "price" if self.market.has_luck() => {
                "A price is in whole cents, and never below 0.".into()
            }
            "price" => "The scenario leaves nothing about the price to luck.".into(),
            _ => "The worth is the cash plus the shares at the price after the day's move.".into(),
        }
    }
}

impl Counsel for &Stock {
    fn needs(&self, _: &GameGraph, _: &dyn Fn(&str) -> bool) -> NeededColumns {
        NeededColumns::of(["traded"])
    }

    fn orders(&self, row: &LedgerRow, _: &Evening) -> Result<RowOrders, Breach> {
        let amounts = [traded(row), -traded(row)].map(|shares| Bracket::exactly(shares.max(0.0)));
        let credit = row.allows(self.trade_leeway(row).of_cash);
        Ok(RowOrders { choice: 0, amounts: amounts.into(), credit })
    }

    fn compare(&self, case: &Case) -> Result<(), Breach> {
        let (row, ledger) = (case.row, &case.evening.amounts());
        let count = |column| row.expect(ledger, column, || self.rule(case, column));
        let money = |ledger, column, leeway| {
            row.expect_near(ledger, column, leeway, || self.rule(case, column))
        };
        let TradeLeeway { of_fee, of_cash } = self.trade_leeway(row);
        count("traded")?;
        // Without a trade, it does not matter what a row gives as its price.
        if traded(row) != 0.0 {
            money(ledger, "trade_price", Leeway::CENT)?;
        }
        money(ledger, "fee", of_fee)?;
        count("shares")?;
        money(ledger, "cash", of_cash)?;
        money(ledger, "price", Leeway::CENT)?;
        money(&case.carried.amounts(), "worth", self.worth_leeway(case.evening))
    }

    fn counts_at_opening(&self, column: &str) -> bool {
        !["trade_price", "fee"].contains(&column)
    }

    fn rounding(&self) -> Option<Rounding> {
        Some(Rounding { columns: &["cash", "price", "worth"], most_cash: CEILING })
    }

    fn is_near_end(&self, evening: &Evening) -> bool {
        let (worth, leeway) = (evening.ledger[WORTH].low, self.worth_leeway(evening).cents());
        let mut bounds = self.target.into_iter().chain([self.ruin_at]);
        bounds.any(|bound| (worth - bound as f64).abs() <= leeway)
    }
}
