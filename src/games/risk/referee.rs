//! Judging a ledger of `risk`: the day's graph is played once for each outcome of the level.

use super::{Level, Risk, day};
use crate::base::luck::WORDS;
use crate::base::money::{Amount, Fraction, fraction_text, whole};
use crate::games::referee::{Breach, LedgerRow, Luck, OPENING, Referee};
use crate::sim::game::{End, Evening, Stepper};

pub struct RiskReferee<'a> {
    risk: &'a Risk,
    stepper: Stepper,
    /// For each level, the ways in which a bet can go.
    draws: Vec<Vec<Draw>>,
    position: Vec<f64>,
    evening: Evening,
}

struct Draw {
    reward: Fraction,
    /// One word of luck that leads to it.
    word: u64,
    chance: f64,
    what: String,
}

/// One for each reward that can come up, the loss of the stake last.
fn draws(level: &Level) -> Vec<Draw> {
    let payouts = level.outcomes.iter().map(|payout| (payout.reward.fraction(), payout.threshold));
    let (mut draws, mut word) = (Vec::<Draw>::new(), 0);
    for (reward, threshold) in payouts.chain([(whole(-1), WORDS as u64)]) {
        let chance = (threshold - word) as f64 / WORDS;
        let what = match level.outcomes.len() {
            1 => format!("`{}` won", level.name),
            _ => format!("`{}` paid {} to 1", level.name, fraction_text(&reward)),
        };
        match draws.iter_mut().find(|draw| draw.reward == reward) {
            Some(same) => same.chance += chance,
            None => draws.extend((chance > 0.0).then_some(Draw { reward, word, chance, what })),
        }
        word = threshold;
    }
    draws
}

impl<'a> RiskReferee<'a> {
    pub fn new(risk: &'a Risk, day_limit: u32) -> Self {
        let stepper = Stepper(day::graph(risk, day_limit));
        let (position, draws) = (stepper.opening(), risk.levels.iter().map(draws).collect());
        Self { risk, draws, evening: stepper.evening(&position, 0), stepper, position }
    }

    fn level(&self, row: &LedgerRow) -> Result<usize, Breach> {
        let (levels, typed) = (&self.risk.levels, row.choice.to_lowercase());
        let is_meant = |level: &Level| {
            level.key.iter().chain([&level.name]).any(|it| it.to_lowercase() == typed)
        };
        let needs_none = row.amount("stake").is_zero() || typed.is_empty() && levels.len() == 1;
        levels.iter().position(is_meant).or(needs_none.then_some(0)).ok_or_else(|| {
            let names = Vec::from_iter(levels.iter().map(|level| level.name.as_str())).join(", ");
            Breach::new("level", None, format!("A bet is made on one of these levels: {names}."))
        })
    }

    fn stake_rule(&self, row: &LedgerRow) -> String {
        let (limits, cash) = (&self.risk.limits, &self.evening.ledger[0]);
        let money = |cents: i64| row.money(&Amount::new(cents));
        let most = limits.max_stake.map(|most| format!(" nor than {}", money(most)));
        format!(
            "A stake is 0, or at least {} in steps of {}, and no more than the cash of {}{}.",
            money(limits.min_stake),
            money(limits.stake_step),
            row.money(cash),
            most.unwrap_or_default()
        )
    }

    fn result_rule(&self, row: &LedgerRow, level: usize, ends: &[(Vec<f64>, Evening)]) -> String {
        let (stake, cash) = (row.amount("stake"), row.money(&self.evening.ledger[0]));
        if stake.is_zero() {
            return format!("A day without a stake leaves the cash at {cash}.");
        }
        let results = ends.iter().take(8).map(|(_, it)| row.money(row.cell(&it.ledger, "result")));
        let cap = self.risk.limits.cap.map(|cap| row.money(&Amount::new(cap)));
        format!(
            "A stake of {} on {} adds {}{} to the cash of {cash}. A gain is rounded down to a cent{}.",
            row.money(&stake),
            self.risk.levels[level].name,
            Vec::from_iter(results).join(" or "),
            if ends.len() > 8 { " or another of its payouts" } else { "" },
            cap.map(|cap| format!(", and the cash is cut to {cap}")).unwrap_or_default()
        )
    }
}

impl Referee for RiskReferee<'_> {
    fn needs(&self) -> Vec<&'static str> {
        ["stake"].into_iter().chain((self.risk.levels.len() > 1).then_some("level")).collect()
    }

    fn restart(&mut self) {
        self.position = self.stepper.opening();
        self.evening = self.stepper.evening(&self.position, 0);
    }

    fn follow(&mut self, row: &LedgerRow, luck: &mut Luck) -> Result<(), Breach> {
        if row.day == 0 {
            return row.expect_all(&self.evening.ledger, |_| OPENING.into());
        }
        let (level, stepper) = (self.level(row)?, &self.stepper);
        let order = [row.amount("stake").to_f64().max(0.0) / 100.0];
        let play = |draw: &Draw| {
            let input = stepper.input_of_word(draw.word);
            let position = stepper.play(&self.position, row.day, level, &order, input);
            let evening = stepper.evening(&position, row.day);
            (position, evening)
        };
        let (draws, cash) = (&self.draws[level], row.amount("cash"));
        let mut ends: Vec<_> = draws.iter().map(play).collect();
        let distance = |&draw: &usize| (&ends[draw].1.ledger[0] - &cash).abs();
        let drawn = (0..ends.len()).min_by_key(distance).unwrap_or(0);
        let ledger = &ends[drawn].1.ledger;
        row.expect(ledger, "stake", || self.stake_rule(row))?;
        row.expect_all(ledger, |column| match column {
            "worth" => "In this game the worth is the cash.".into(),
            _ => self.result_rule(row, level, &ends),
        })?;

        // A tiny stake, or the cap, can make two outcomes look alike.
        let cashes =
            std::collections::BTreeSet::from_iter(ends.iter().map(|(_, it)| &it.ledger[0]));
        if cashes.len() == ends.len() {
            let counted = if draws.len() == 2 { 1 } else { draws.len() };
            for (index, draw) in draws.iter().enumerate().take(counted) {
                luck.record(&draw.what, draw.chance, index == drawn);
            }
        }
        (self.position, self.evening) = ends.swap_remove(drawn);
        Ok(())
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (self.evening.ledger[1].clone(), self.evening.end)
    }
}
