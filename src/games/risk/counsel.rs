//! What `risk` adds to the referee: its words, and the leeway of a gain that was not rounded down.

use super::{Risk, day};
use crate::base::money::{Amount, CEILING_CENTS, fraction_text, to_f64, whole};
use crate::games::common::dollars;
use crate::games::referee::{
    Breach, Case, Counsel, GraphReferee, LedgerRow, Leeway, NeededColumns, Rounding, RowOrders,
};
use crate::sim::game::{Bracket, CASH, Evening, GameGraph};

impl Risk {
    /// The judge of its ledgers.
    pub fn referee(&self, day_limit: u32) -> GraphReferee<'_> {
        GraphReferee::new(day::graph(self, day_limit), self)
    }

    fn level_of(&self, row: &LedgerRow) -> Result<usize, Breach> {
        let (levels, typed) = (&self.levels, row.choice.to_lowercase());
        let named = levels.iter().position(|level| level.is_called(&typed));
        let needs_none = row.amount("stake").is_zero() || typed.is_empty() && levels.len() == 1;
        named.or(needs_none.then_some(0)).ok_or_else(|| {
            let names = Vec::from_iter(levels.iter().map(|level| level.name.as_str())).join(", ");
            Breach::new("level", None, format!("A bet is made on one of these levels: {names}."))
        })
    }

    fn stake_rule(&self, row: &LedgerRow, cash: &Amount) -> String {
        let limits = &self.limits;
        let most = limits.max_stake.map(|most| format!(" nor than {}", dollars(most)));
        format!(
            "A stake is 0, or at least {} in steps of {}, and no more than the cash of {}{}.",
            dollars(limits.min_stake),
            dollars(limits.stake_step),
            row.money(cash),
            most.unwrap_or_default()
        )
    }

    fn result_rule(&self, case: &Case) -> String {
        let Case { row, morning, ways, choice, .. } = *case;
        let (stake, cash) = (row.amount("stake"), row.money(&morning.amounts()[CASH]));
        if stake.is_zero() {
            return format!("A day without a stake leaves the cash at {cash}.");
        }
        let results = ways.iter().take(8).map(|way| row.money(row.cell(&way.amounts(), "result")));
        let cap = self.limits.cap.map(dollars);
        format!(
            "A stake of {} on {} adds {}{} to the cash of {cash}. A gain is rounded down to a cent{}.",
            row.money(&stake),
            self.levels[choice].name,
            Vec::from_iter(results).join(" or "),
            if ways.len() > 8 { " or another of its payouts" } else { "" },
            cap.map(|cap| format!(", and the cash is cut to {cap}")).unwrap_or_default()
        )
    }
}

impl Counsel for &Risk {
    fn needs(&self, _: &GameGraph, _: &dyn Fn(&str) -> bool) -> NeededColumns {
        NeededColumns::of(["stake"].into_iter().chain((self.levels.len() > 1).then_some("level")))
    }

    fn orders(&self, row: &LedgerRow, _: &Evening) -> Result<RowOrders, Breach> {
        let stake = Bracket::exactly(row.amount("stake").to_f64().max(0.0) / 100.0);
        Ok(RowOrders { choice: self.level_of(row)?, amounts: vec![stake], credit: 0.0 })
    }

    fn compare(&self, case: &Case) -> Result<(), Breach> {
        let (row, ledger) = (case.row, &case.evening.amounts());
        let stake_rule = || self.stake_rule(row, &case.morning.amounts()[CASH]);
        row.expect_near(ledger, "stake", Leeway::CENT, stake_rule)?;
        let leeway = self.cash_leeway(case, case.word);
        row.expect_near(ledger, "cash", leeway, || self.result_rule(case))?;
        row.expect_near(ledger, "worth", leeway, || "In this game the worth is the cash.".into())?;
        row.expect_near(ledger, "result", leeway, || self.result_rule(case))
    }

    fn outcome_name(&self, choice: usize, word: u64) -> String {
        let level = &self.levels[choice];
        match level.reward_of(word) {
            reward if level.outcomes.len() == 1 && reward != whole(-1) => {
                format!("`{}` won", level.name)
            }
            reward => format!("`{}` paid {} to 1", level.name, fraction_text(&reward)),
        }
    }

    fn cash_leeway(&self, case: &Case, word: u64) -> Leeway {
        let stake = case.row.cell(&case.evening.amounts(), "stake").to_big();
        // A day without a stake stands whatever the reward might have been.
        if stake == 0.into() {
            return Leeway::CENT;
        }
        let reward = self.levels[case.choice].reward_of(word);
        let gain = &reward * whole(stake);
        Leeway::of_product(to_f64(&reward), to_f64(&(&gain - gain.floor())))
    }

    fn rounding(&self) -> Option<Rounding> {
        let most_cash = self.limits.cap.unwrap_or(CEILING_CENTS) as f64;
        Some(Rounding { columns: &["cash", "stake"], most_cash })
    }

    fn is_near_end(&self, evening: &Evening) -> bool {
        let cash = evening.ledger[CASH].low as i64;
        self.limits.end(cash - 1) != self.limits.end(cash + 1)
    }
}
