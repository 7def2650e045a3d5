//! Run the Risk for a person, and its days in words.

use std::sync::Arc;

use anstyle::Style;
use num_traits::Signed;

use super::Risk;
use super::instructions;
use super::level::Level;
use super::report::TurnsSoFar;
use crate::base::money::{Amount, Currency, whole};
use crate::base::text;
use crate::games::common::dollars;
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{ChosenAction, Conversation, Host, Reply, Scene, Script, downcast};
use crate::players::replay::{DayRow, signed, tone};
use crate::sim::game::{End, RunResult};

pub const HOST: Host = Host::new(|game| Box::new(RiskScript::new(downcast(game))), words);

const MENU: &str = "(P)lay  (I)nstructions  (D)isplay report  (S)how statistics  (Q)uit";

struct RiskScript {
    risk: Arc<Risk>,
    report: TurnsSoFar,
}

impl Script for RiskScript {
    fn welcome(&self, talk: &Conversation, day_limit: u32) {
        talk.heading("Welcome to Run the Risk!");
        instructions::tell(&self.risk, day_limit, talk);
    }

    fn tell_day(&mut self, Scene { talk, row, .. }: &Scene) {
        let (result, has_staked) = (row.amount("result"), !row.amount("stake").is_zero());
        let staked = format!("You staked {} on {}", row.shown("stake"), row.shown("level"));
        let words = match result.to_i64().unwrap_or_default() {
            _ if !has_staked => "You sat this turn out.".to_owned(),
            0 => format!("{staked} and got it back."),
            gain @ 1.. => format!("{staked} and won {}!", dollars(gain)),
            loss => format!("{staked} and lost {}.", dollars(-loss)),
        };
        talk.say_in(tone(&result), &words);
        self.report.add(row);
        if has_staked && Some(self.report.balance()) == self.risk.limits.cap {
            talk.say(&format!("Your balance is at its cap of {}.", row.shown("cash")));
        }
    }

    fn show_position(&self, Scene { talk, observation, row }: &Scene) -> String {
        let (day, balance) = (text::grouped(observation.day), row.shown("cash"));
        talk.heading(&format!("Turn {day}. Your balance is {balance}."));
        talk.say(MENU);
        "Your choice: ".into()
    }

    fn read(
        &mut self,
        Scene { talk, observation, .. }: &Scene,
        typed: &str,
    ) -> Result<Reply, String> {
        match typed.to_lowercase().as_str() {
            "p" | "play" => return Ok(self.ask_bet(talk).map_or(Reply::Quit, Reply::Orders)),
            "i" | "instructions" => {
                talk.heading("Instructions");
                instructions::tell(&self.risk, observation.day_limit, talk);
            }
            "d" | "display" | "display report" => self.report.show_turns(talk),
            "s" | "show" | "show statistics" => self.report.show_statistics(talk),
            "q" | "quit" => return Ok(Reply::Quit),
            _ => talk.warn("That choice is invalid. Please type P, I, D, S or Q."),
        }
        Ok(Reply::Position)
    }

    fn end(&mut self, Scene { talk, row, .. }: &Scene, result: &RunResult) {
        self.report.show_turns(talk);
        if result.end != End::Quit && result.days > 0 {
            self.report.show_statistics(talk);
        }
        let least = dollars(self.risk.limits.min_stake);
        let ruin = format!("You are ruined: you cannot pay the smallest stake, {least}.");
        talk.tell_ending(row.schema, result, &ruin);
    }
}

impl RiskScript {
    fn new(risk: Arc<Risk>) -> Self {
        Self { report: TurnsSoFar::new(risk.limits.start), risk }
    }

    /// The turn's orders. `None` if the person has left.
    fn ask_bet(&self, talk: &Conversation) -> Option<Vec<ChosenAction>> {
        let (least, most) = (dollars(self.risk.limits.min_stake), dollars(self.most_stake()));
        let prompt = format!("Stake ({least} to {most}, or 0): ");
        let stake = talk.ask_until(&prompt, |typed| self.stake(typed))?;
        if stake == 0 {
            return Some(Vec::new());
        }
        let amount = Currency::Cents.dollars(&Amount::new(stake));
        Some(vec![ChosenAction { action: 0, amount, choice: self.ask_level(talk)? }])
    }

    fn most_stake(&self) -> i64 {
        self.risk.limits.largest_stake(self.report.balance())
    }

    /// A stake in cents that the table will take as it is.
    fn stake(&self, typed: &str) -> Result<i64, String> {
        let (limits, cash) = (self.risk.limits, self.report.balance());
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

    fn ask_level(&self, talk: &Conversation) -> Option<usize> {
        let levels = &self.risk.levels;
        if levels.len() == 1 {
            return Some(0);
        }
        let names = levels.iter().map(instructions::title).collect::<Vec<_>>().join(", ");
        talk.ask_until(&format!("Level, {names}: "), |typed| {
            find_level(levels, &typed.to_lowercase())
                .ok_or_else(|| format!("That level is invalid. Please choose from {names}."))
        })
    }
}

/// The level with this key or name, or else the only one whose name starts so.
fn find_level(levels: &[Level], typed: &str) -> Option<usize> {
    let mut begun =
        (0..levels.len()).filter(|&at| levels[at].name.to_lowercase().starts_with(typed));
    let only_begun = begun.next().filter(|_| begun.next().is_none());
    levels.iter().position(|level| level.is_called(typed)).or(only_begun)
}

/// For a replay.
fn words(row: &DayRow) -> Vec<(Style, String)> {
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
