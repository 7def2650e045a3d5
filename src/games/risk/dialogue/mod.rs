//! Run the Risk for a person, and its days in words.

mod instructions;
mod record;

use std::sync::Arc;

use anstyle::Style;
use num_traits::Signed;

use super::{Level, Risk};
use crate::base::money::{Amount, Currency, whole};
use crate::base::text;
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{
    ChosenAction, Conversation, Dialogue, Interactive, Request, downcast,
};
use crate::players::replay::{DayRow, signed, tone};
use crate::sim::game::{End, RunResult};
use crate::sim::strategy::Observation;
use record::{Bet, Record};

pub const HOST: Interactive = Interactive {
    question: |_| Ok(None),
    dialogue: |rules, talk| {
        let risk: Arc<Risk> = downcast(rules);
        Box::new(Gambler { record: Record::new(risk.limits.start), risk, talk, placed: None })
    },
    in_steps: false,
};

const MENU: &str = "(P)lay  (I)nstructions  (D)isplay report  (S)how statistics  (Q)uit";

fn dollars(cents: i64) -> String {
    Currency::Cents.pretty(&Amount::new(cents))
}

struct Gambler {
    risk: Arc<Risk>,
    talk: Conversation,
    record: Record,
    /// The bet whose result is not yet told.
    placed: Option<Bet>,
}

impl Dialogue for Gambler {
    fn welcome(&self, day_limit: u32) {
        self.talk.heading("Welcome to Run the Risk!");
        instructions::tell(&self.risk, day_limit, &self.talk);
    }

    fn decide(&mut self, observation: &Observation) -> Option<Request> {
        self.settle(observation);
        loop {
            let (day, balance) = (text::grouped(observation.day), dollars(self.record.balance()));
            self.talk.heading(&format!("Turn {day}. Your balance is {balance}."));
            self.talk.say(MENU);
            match self.talk.ask("Your choice: ")?.to_lowercase().as_str() {
                "p" | "play" => return self.place_bet(),
                "i" | "instructions" => {
                    self.talk.heading("Instructions");
                    instructions::tell(&self.risk, observation.day_limit, &self.talk);
                }
                "d" | "display" | "display report" => self.record.report(&self.talk),
                "s" | "show" | "show statistics" => self.record.statistics(&self.talk),
                "q" | "quit" => return None,
                _ => self.talk.warn("That choice is invalid. Please type P, I, D, S or Q."),
            }
        }
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) {
        self.settle(observation);
        self.record.report(&self.talk);
        if result.end != End::Quit && result.days > 0 {
            self.record.statistics(&self.talk);
        }
        let least = dollars(self.risk.limits.min_stake);
        let ruin = format!("You are ruined: you cannot pay the smallest stake, {least}.");
        self.talk.tell_ending(observation.schema, result, &ruin);
    }
}

impl Gambler {
    fn place_bet(&mut self) -> Option<Request> {
        let (least, most) = (dollars(self.risk.limits.min_stake), dollars(self.most_stake()));
        let prompt = format!("Stake ({least} to {most}, or 0): ");
        let stake = self.talk.ask_until(&prompt, |typed| self.stake(typed))?;
        if stake == 0 {
            self.placed = Some(Bet { stake, level: String::new() });
            return Some(Request::EndDay);
        }
        let choice = self.ask_level()?;
        self.placed = Some(Bet { stake, level: self.risk.levels[choice].name.clone() });
        let amount = Currency::Cents.dollars(&Amount::new(stake));
        Some(Request::Do(ChosenAction { action: 0, amount, choice }))
    }

    fn most_stake(&self) -> i64 {
        let limits = self.risk.limits;
        let most = self.record.balance().min(limits.max_stake.unwrap_or(i64::MAX));
        most - most % limits.stake_step
    }

    /// A stake in cents that the table will take as it is.
    fn stake(&self, typed: &str) -> Result<i64, String> {
        let (limits, cash) = (self.risk.limits, self.record.balance());
        let read =
            amounts::read(typed).map_err(|why| why + " Try 25, $12.50, 10%, half or all.")?;
        let stake = match read {
            Typed::Number(number) | Typed::Share(number) if number.is_negative() => {
                return Err("A stake cannot be negative.".into());
            }
            Typed::Number(number) | Typed::Share(number) if !number.is_positive() => return Ok(0),
            Typed::Number(number) => amounts::exact(&number, Currency::Cents)?,
            Typed::Share(share) => {
                let chips = (share * whole(cash) / whole(limits.stake_step)).to_integer();
                (chips * limits.stake_step).into()
            }
            Typed::Most => Amount::new(self.most_stake()),
        };
        match (stake.to_i64().filter(|&stake| stake <= cash), limits.max_stake) {
            (None, _) => Err(format!("That is more than your balance of {}.", dollars(cash))),
            (Some(stake), Some(most)) if stake > most => {
                Err(format!("The largest stake is {}. Type max to stake it.", dollars(most)))
            }
            (Some(stake), _) if stake < limits.min_stake => {
                Err(format!("The smallest stake is {}.", dollars(limits.min_stake)))
            }
            (Some(stake), _) if stake % limits.stake_step != 0 => {
                Err(format!("A stake must be a multiple of {}.", dollars(limits.stake_step)))
            }
            (Some(stake), _) => Ok(stake),
        }
    }

    fn ask_level(&self) -> Option<usize> {
        let levels = &self.risk.levels;
        if levels.len() == 1 {
            return Some(0);
        }
        let names = levels.iter().map(instructions::title).collect::<Vec<_>>().join(", ");
        self.talk.ask_until(&format!("Level, {names}: "), |typed| {
            find_level(levels, &typed.to_lowercase())
                .ok_or_else(|| format!("That level is invalid. Please choose from {names}."))
        })
    }

    /// Tells and notes the result of the last bet.
    fn settle(&mut self, observation: &Observation) {
        let Some(bet) = self.placed.take() else { return };
        let balance = observation.view.worth(observation.lane).to_i64().unwrap_or_default();
        let result = balance - self.record.balance();
        let staked = format!("You staked {} on {}", dollars(bet.stake), bet.level);
        let words = match result {
            _ if bet.stake == 0 => "You sat this turn out.".to_owned(),
            1.. => format!("{staked} and won {}!", dollars(result)),
            0 => format!("{staked} and got it back."),
            _ => format!("{staked} and lost {}.", dollars(-result)),
        };
        self.talk.say_in(tone(&Amount::new(result)), &words);
        if bet.stake > 0 && Some(balance) == self.risk.limits.cap {
            self.talk.say(&format!("Your balance is at its cap of {}.", dollars(balance)));
        }
        self.record.add(bet, balance);
    }
}

/// The level with this key or name, or else the only one whose name starts so.
fn find_level(levels: &[Level], typed: &str) -> Option<usize> {
    let is_called = |level: &Level| {
        level.key.iter().chain([&level.name]).any(|word| word.to_lowercase() == typed)
    };
    let mut begun =
        (0..levels.len()).filter(|&at| levels[at].name.to_lowercase().starts_with(typed));
    levels.iter().position(is_called).or(begun.next().filter(|_| begun.next().is_none()))
}

pub fn words(row: &DayRow) -> Vec<(Style, String)> {
    let (stake, result) = (row.amount("stake"), row.amount("result"));
    let (bet, change) = match row.day {
        0 => Default::default(),
        _ if stake.is_zero() => ("sat out".to_owned(), String::new()),
        _ => (
            format!("staked {} on {}", row.shown("stake"), row.shown("level")),
            signed(&result, Currency::Cents),
        ),
    };
    let (title, cash) = (row.title(), row.shown("cash"));
    let note = if row.is_corrected() { " (corrected)" } else { "" };
    vec![(tone(&result), format!("{title:<8} {bet:<32} {change:>10}  cash {cash:>9}{note}"))]
}
