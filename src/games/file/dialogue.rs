//! Any game file for a person, who types a day's orders on one line and sees what a strategy reads.

use std::sync::Arc;

use num_traits::{Signed, Zero};

use super::FileGame;
use super::words::{balances, money_words};
use crate::base::error::Error;
use crate::base::money::{Amount, CEILING_CENTS, Currency, Fraction, whole};
use crate::base::text;
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{
    ChosenAction, Conversation, Dialogue, Interactive, Request, downcast,
};
use crate::players::replay::DayRow;
use crate::sim::game::{Kind, RunResult};
use crate::sim::strategy::Observation;

pub const HOST: Interactive = Interactive {
    question: |_| Ok(None),
    dialogue: |game, talk| {
        Box::new(Player { game: downcast(game), talk, last: Vec::new(), told: 0 })
    },
    in_steps: false,
};

struct Player {
    game: Arc<FileGame>,
    talk: Conversation,
    /// The last orders that were typed.
    last: Vec<ChosenAction>,
    /// The days whose result has been told.
    told: u32,
}

impl Dialogue for Player {
    fn welcome(&self, day_limit: u32) {
        self.talk.heading(&format!("Welcome to {}!", self.game.file.name));
        self.instruct(day_limit);
    }

    fn decide(&mut self, observation: &Observation) -> Option<Request> {
        let row = self.tell_last_day(observation);
        let day = text::grouped(observation.day);
        self.talk.heading(&format!("Day {day}. You have {}.", balances(&row)));
        self.tell_fields(observation);
        loop {
            let typed = self.talk.ask("Your orders: ")?;
            let word = typed.trim().to_lowercase();
            let is_command = self.action(&word).is_none();
            match word.as_str() {
                "" => return Some(Request::EndDay),
                "q" | "quit" if is_command => return None,
                "?" | "help" if is_command => self.instruct(observation.day_limit),
                "a" | "again" if is_command => return Some(Request::DoAll(self.last.clone())),
                _ => match self.orders(&word, &row.amount("cash")) {
                    Ok(orders) => {
                        self.last.clone_from(&orders);
                        return Some(Request::DoAll(orders));
                    }
                    Err(reason) => self.talk.warn(&reason),
                },
            }
        }
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) {
        self.tell_last_day(observation);
        self.talk.tell_ending(observation.schema, result, "You are ruined.");
    }
}

impl Player {
    /// The name and the description of each thing that can be ordered.
    fn offers(&self) -> Vec<(&str, &str)> {
        let file = &self.game.file;
        let bets = file.bets.iter().map(|bet| (&*bet.name.text, &*bet.about));
        bets.chain(file.actions.iter().map(|it| (&*it.name.text, &*it.about))).collect()
    }

    fn action(&self, typed: &str) -> Option<usize> {
        let (name, _) = self.offers().into_iter().find(|it| it.0.eq_ignore_ascii_case(typed))?;
        self.game.schema.action(name)
    }

    fn instruct(&self, day_limit: u32) {
        let (talk, offers) = (&self.talk, self.offers());
        talk.say(&self.game.file.about);
        let rules = self.game.rules.resolved(&self.game.file);
        let rules = rules.entries().unwrap_or_default().iter();
        let rules = rules.filter_map(|rule| Some(format!("{} {}", rule.key, rule.text().ok()?)));
        talk.say(&text::printable(&format!("The rules: {}.", Vec::from_iter(rules).join(", "))));
        talk.tell_day_limit(day_limit);
        let (plain, described): (Vec<_>, Vec<_>) = offers.iter().partition(|it| it.1.is_empty());
        if let Some((first, _)) = offers.first() {
            talk.say(&format!("Each day, type your orders on one line, such as: {first} 5"));
        }
        described.iter().for_each(|(name, about)| talk.say(&format!("  {name}: {about}")));
        if !plain.is_empty() {
            let names = Vec::from_iter(plain.iter().map(|(name, _)| *name)).join(", ");
            let also = if described.is_empty() { "" } else { "also " };
            talk.say(&format!("You can {also}order: {names}."));
        }
        talk.say(
            "Press Enter to give no orders. Type again to repeat your last ones, help to see \
             this, or quit.",
        );
    }

    fn tell_last_day<'a>(&mut self, observation: &Observation<'a>) -> DayRow<'a> {
        let &Observation { schema, view, lane, .. } = observation;
        let row = DayRow::new(schema, view.days_played(lane), view, lane);
        if std::mem::replace(&mut self.told, row.day) < row.day {
            let (style, parts) = money_words(&row);
            let words = if parts.is_empty() { "no change".into() } else { parts.join("; ") };
            self.talk.say_in(style, &format!("{}: {words}.", row.title()));
            if row.is_corrected() {
                self.talk.warn("An order was changed to fit the game's limits.");
            }
        }
        row
    }

    fn tell_fields(&self, observation: &Observation) {
        let (file, schema) = (&self.game.file, observation.schema);
        let shown = file.states.iter().chain(&file.draws).filter(|it| it.is_shown);
        let fields = shown.flat_map(|it| schema.field(&it.name.text));
        let value = |field| (observation.number(field, 0) * 1e6).round() / 1e6 + 0.0;
        let told = Vec::from_iter(fields.map(|field| format!("{} {}", field.name, value(field))));
        if !told.is_empty() {
            self.talk.say(&told.join(", "));
        }
    }

    /// Reads names, each with its amount. The name may be left out where there is only one.
    fn orders(&self, typed: &str, cash: &Amount) -> Result<Vec<ChosenAction>, String> {
        let (words, offers) = (split(typed), self.offers());
        let (mut words, mut orders) = (words.iter().peekable(), Vec::<ChosenAction>::new());
        while let Some(&word) = words.peek() {
            let action = match (self.action(word), &offers[..]) {
                (Some(action), _) => words.next().map_or(action, |_| action),
                (None, [(only, _)]) if orders.is_empty() => self.action(only).unwrap_or_default(),
                _ => {
                    let error = Error::unknown("order", word, offers.iter().map(|it| it.0));
                    return Err(text::printable(&format!("That is an {}.", error.brief())));
                }
            };
            let amount = words.next_if(|word| self.action(word).is_none());
            let amount = self.amount(action, amount.map(String::as_str), cash)?;
            if orders.iter().any(|order| order.action == action) {
                return Err(format!("{} is there twice.", self.game.schema.actions[action].name));
            }
            orders.push(ChosenAction { action, amount, choice: 0 });
        }
        Ok(orders)
    }

    fn amount(
        &self,
        action: usize,
        typed: Option<&str>,
        cash: &Amount,
    ) -> Result<Fraction, String> {
        let action = &self.game.schema.actions[action];
        let is_flag =
            self.game.file.actions.iter().any(|it| it.is_flag && it.name.text == action.name);
        let typed = match typed {
            None | Some("y" | "yes" | "true") if is_flag => return Ok(whole(1)),
            Some("n" | "no" | "false") if is_flag => return Ok(Fraction::zero()),
            None => return Err(format!("Please give an amount, such as: {} 5", action.name)),
            Some(typed) => typed,
        };
        let amount = match (amounts::read(typed)?, action.kind) {
            (Typed::Share(share), Kind::Money) => {
                (share * whole(cash.to_big())).floor() / whole(Currency::Cents.per_dollar())
            }
            (Typed::Number(number), _) | (Typed::Share(number), Kind::Number) => number,
            (Typed::Share(_), _) => return Err("Please give a number, or max.".into()),
            (Typed::Most, _) => whole(CEILING_CENTS),
        };
        match action.kind {
            _ if amount.is_negative() && action.allowed.low >= 0.0 => {
                Err(format!("{} cannot be negative.", action.name))
            }
            Kind::Count if !amount.is_integer() => Err(format!("{} must be whole.", action.name)),
            Kind::Money => amounts::exact(&amount, Currency::Cents).map(|_| amount),
            _ => Ok(amount),
        }
    }
}

/// The words of a line. A comma parts them too, unless it stands between digits.
fn split(typed: &str) -> Vec<String> {
    let letters: Vec<char> = typed.chars().collect();
    let is_digit = |at: usize| letters.get(at).is_some_and(char::is_ascii_digit);
    let spaced = letters.iter().enumerate().map(|(at, &letter)| match letter {
        ',' if is_digit(at.wrapping_sub(1)) && is_digit(at + 1) => letter,
        ',' | ';' | '=' | ':' => ' ',
        _ => letter,
    });
    String::from_iter(spaced).split_whitespace().map(str::to_owned).collect()
}
