//! Judging a ledger of `risk`: the day's graph is played once for each outcome of the level.

use super::{Level, Risk, day};
use crate::base::luck::WORDS;
use crate::base::money::{Amount, CEILING_CENTS, Fraction, fraction_text, to_f64, whole};
use crate::games::referee::{Breach, LedgerRow, Leeway, Luck, OPENING, Referee};
use crate::sim::game::{CASH, End, Evening, Stepper};

pub struct RiskReferee<'a> {
    risk: &'a Risk,
    stepper: Stepper,
    /// For each level, the ways in which a bet can go.
    draws: Vec<Vec<Draw>>,
    position: Vec<f64>,
    evening: Evening,
    /// Whether this run has rounded otherwise than the rules do.
    has_strayed: bool,
}

struct Draw {
    reward: Fraction,
    /// One word of luck that leads to it.
    word: u64,
    chance: f64,
    what: String,
}

impl Draw {
    /// How far the cash may be from what the rules make of a `stake` of cents.
    fn leeway(&self, stake: &Amount) -> Leeway {
        let gain = &self.reward * whole(stake.to_big());
        Leeway::of_product(to_f64(&self.reward), to_f64(&(&gain - gain.floor())))
    }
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
        let evening = stepper.evening(&position, 0);
        Self { risk, draws, evening, stepper, position, has_strayed: false }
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
        self.has_strayed = false;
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
        row.expect_near(ledger, "stake", Leeway::CENT, || self.stake_rule(row))?;
        let stake = row.cell(ledger, "stake");
        // A day without a stake stands whatever the reward might have been.
        let leeway = |draw: &Draw| if stake.is_zero() { Leeway::CENT } else { draw.leeway(stake) };
        for column in ["cash", "worth", "result"] {
            row.expect_near(ledger, column, leeway(&draws[drawn]), || match column {
                "worth" => "In this game the worth is the cash.".into(),
                _ => self.result_rule(row, level, &ends),
            })?;
        }

        // A tiny stake, or the cap, can make two outcomes look alike.
        let span = |((_, evening), draw): (&(_, Evening), &Draw)| {
            let (cash, leeway) = (evening.ledger[0].to_f64(), row.allows(leeway(draw)));
            cash - leeway..=cash + leeway
        };
        let mut spans = Vec::from_iter(ends.iter().zip(draws).map(span));
        spans.sort_by(|a, b| a.start().total_cmp(b.start()));
        if spans.windows(2).all(|pair| pair[0].end() < pair[1].start()) {
            let counted = if draws.len() == 2 { 1 } else { draws.len() };
            for (index, draw) in draws.iter().enumerate().take(counted) {
                luck.record(&draw.what, draw.chance, index == drawn);
            }
        }
        self.has_strayed |= row.strays_from(ledger, &["cash", "stake"]);
        let cash = row.own_cash(ledger).min(self.risk.limits.cap.unwrap_or(CEILING_CENTS) as f64);
        self.position = ends.swap_remove(drawn).0;
        self.stepper.set(&mut self.position, CASH, cash);
        self.evening = self.stepper.evening(&self.position, row.day);
        Ok(())
    }

    fn standing(&self) -> (Amount, Option<End>) {
        (self.evening.ledger[1].clone(), self.evening.end)
    }

    fn is_end_in_doubt(&self) -> bool {
        let cash = self.evening.ledger[0].to_f64() as i64;
        self.has_strayed && self.risk.limits.end(cash - 1) != self.risk.limits.end(cash + 1)
    }
}
