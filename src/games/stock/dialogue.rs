//! The stock game for a person, and its days in words.

use std::sync::Arc;

use anstyle::Style;
use num_traits::Zero;

use super::Stock;
use super::day::{AFFORDABLE, PRICE, SHARES};
use super::market::Model;
use crate::base::money::{Amount, Currency, Fraction, fraction_text, percent_text, things, whole};
use crate::base::text;
use crate::players::person::{
    ChosenAction, Conversation, Dialogue, Interactive, Request, amounts, downcast,
};
use crate::players::replay::{DayRow, signed, tone};
use crate::sim::game::CASH;
use crate::sim::game::RunResult;
use crate::sim::game::{Order, Rows};
use crate::sim::strategy::Observation;

pub const HOST: Interactive = Interactive {
    question: |_| Ok(None),
    dialogue: |rules, talk| Box::new(Trader { stock: downcast(rules), talk, placed: None }),
    in_steps: false,
};

const HELP: &str = "  buy N    buy N whole shares at today's price; also buy max, buy half, buy 10%
  sell N   sell N of your shares; also sell all, sell half, sell 10%
  hold     do nothing today; an empty line does the same
  stop     end the game";

fn dollars(cents: &Amount) -> String {
    Currency::Cents.pretty(cents)
}

struct Position {
    cash: Amount,
    shares: Amount,
    price: Amount,
    affordable: Amount,
}

impl Position {
    fn of(observation: &Observation) -> Self {
        let [cash, shares, price, affordable] = [CASH, SHARES, PRICE, AFFORDABLE]
            .map(|column| observation.view.exact(observation.lane, column));
        Self { cash, shares, price, affordable }
    }

    /// The shares that a command buys, or sells if negative. `None` stops the game.
    fn order(&self, typed: &str) -> Result<Option<Amount>, String> {
        let (verb, count) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        let shares = |most| amounts::count(count.trim(), "shares", most);
        match (verb.to_lowercase().as_str(), count.is_empty()) {
            ("stop", true) => Ok(None),
            ("hold" | "", true) => Ok(Some(Amount::ZERO)),
            ("buy" | "sell", true) => Err("Please say how many shares.".into()),
            ("buy", _) => shares(&self.affordable).map(Some),
            ("sell", _) => shares(&self.shares).map(|count| Some(-&count)),
            ("help" | "?", true) => Err("Each day, give one order.".into()),
            _ => Err(format!("{} is not a command.", amounts::quoted(typed))),
        }
    }
}

struct Trader {
    stock: Arc<Stock>,
    talk: Conversation,
    /// The order whose fate is not yet told, and the position from which it was given.
    placed: Option<(Amount, Position)>,
}

impl Dialogue for Trader {
    fn welcome(&self, day_limit: u32) {
        let Self { stock, talk, .. } = self;
        let mut words = format!(
            "You start with {}. Each day, buy or sell whole shares at today's price, or hold. {}",
            dollars(&Amount::new(stock.start)),
            market(&stock.market.model)
        );
        let flat = (stock.fees.flat > 0.0).then(|| dollars(&Amount::truncated(stock.fees.flat)));
        let rate = Some(stock.fees.rate()).filter(|rate| !rate.is_zero());
        let rate = rate.map(|rate| format!("{} of its value", percent_text(&rate)));
        if !stock.fees.are_none() {
            let fees: Vec<String> = flat.into_iter().chain(rate).collect();
            words += &format!(" Each order costs {}.", fees.join(" plus "));
        }
        if let Some(target) = stock.target {
            words += &format!(" You win once you are worth {}.", dollars(&Amount::new(target)));
        }
        if stock.ruin_at > 0 {
            words +=
                &format!(" You are ruined at {} or less.", dollars(&Amount::new(stock.ruin_at)));
        }
        talk.heading("Welcome to the stock game!");
        talk.say(&words);
        talk.tell_day_limit(day_limit);
        talk.say("");
        talk.show(Style::new(), HELP);
    }

    fn decide(&mut self, observation: &Observation) -> Option<Request> {
        let now = Position::of(observation);
        self.settle(&now);
        let date = self.stock.market.dates().map(|date| date(observation.day as usize - 1));
        let date = date.filter(|date| !date.is_empty()).map(|date| format!(", {date}"));
        let (day, date) = (text::grouped(observation.day), date.unwrap_or_default());
        self.talk.heading(&format!("Day {day}{date}. The price is {}.", dollars(&now.price)));
        self.tell_position(observation, &now);
        let prompt = format!("Your order (you can buy {}): ", text::grouped(&now.affordable));
        let help = |why| format!("{why} The commands are:\n{HELP}");
        let order = self.talk.ask_until(&prompt, |typed| now.order(typed).map_err(help))??;
        let (action, amount) = (order.is_negative().into(), whole(order.abs().to_big()));
        self.placed = Some((order, now));
        Some(if amount.is_zero() {
            Request::EndDay
        } else {
            Request::Do(ChosenAction { action, amount, choice: 0 })
        })
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) {
        let now = Position::of(observation);
        self.settle(&now);
        let least = dollars(&Amount::new(self.stock.ruin_at));
        let ruin = format!("You are ruined: your worth is down to {least} or less.");
        self.talk.tell_ending(observation.schema, result, &ruin);
        self.tell_position(observation, &now);
    }
}

impl Trader {
    fn tell_position(&self, observation: &Observation, now: &Position) {
        self.talk.say(&format!(
            "Cash {}, and {} valued at {}: {} in all.",
            dollars(&now.cash),
            things(&now.shares, "share"),
            dollars(&(&now.shares * &now.price)),
            dollars(&observation.view.worth(observation.lane))
        ));
    }

    /// Tells what became of the last order, and how the price then moved.
    fn settle(&mut self, now: &Position) {
        let Some((order, before)) = self.placed.take() else { return };
        let (shares, value) = (things(&order.abs(), "share"), &order * &before.price);
        if order.is_zero() {
            self.talk.say("You made no trade.");
        } else if now.shares == before.shares {
            self.talk.warn(&format!("Your order was ignored: {}.", refusal(&order, &before)));
        } else {
            let verb = if order.is_negative() { "sold" } else { "bought" };
            let fee = Some(&(&before.cash - &value) - &now.cash).filter(|fee| !fee.is_zero());
            let fee = fee.map(|fee| format!(", and paid a fee of {}", dollars(&fee)));
            let (value, fee) = (dollars(&value.abs()), fee.unwrap_or_default());
            self.talk.say(&format!("You {verb} {shares} for {value}{fee}."));
        }
        let change = &now.price - &before.price;
        let (way, price) = (if change.is_negative() { "down" } else { "up" }, dollars(&now.price));
        let words = match change.is_zero() {
            true => format!("The price stayed at {price}."),
            false => format!("The price went {way} by {} to {price}.", dollars(&change.abs())),
        };
        self.talk.say_in(tone(&change), &words);
    }
}

fn refusal(order: &Amount, before: &Position) -> String {
    match order {
        _ if !order.is_negative() => {
            format!("you can afford only {}", things(&before.affordable, "share"))
        }
        _ if order.abs() > before.shares => {
            format!("you own only {}", things(&before.shares, "share"))
        }
        _ => "you cannot pay its fee".into(),
    }
}

fn market(model: &Model) -> String {
    let money = |amount: &Fraction| match Currency::Cents.amount(amount) {
        Some(cents) => dollars(&cents),
        None => format!("{} dollars", fraction_text(amount)),
    };
    match model {
        Model::Gauss { mean, sd } => {
            format!(
                "Then the price moves by {} on average, give or take {}.",
                money(mean),
                money(sd)
            )
        }
        Model::Lognormal { drift, volatility } => format!(
            "Then the price moves, with a daily drift of {} and a volatility of {}.",
            percent_text(drift),
            percent_text(volatility)
        ),
        Model::Record { history, rows: Rows { order: Order::Bootstrap { block }, .. } } => format!(
            "The price follows stretches of {}, drawn by chance from {}.",
            text::counted((*block).into(), "day"),
            history.file.name()
        ),
        Model::Record { history, .. } => format!("The price follows {}.", history.file.name()),
    }
}

pub fn words(row: &DayRow) -> Vec<(Style, String)> {
    let [traded, price, trade_price] = ["traded", "price", "trade_price"].map(|at| row.amount(at));
    let verb = if traded.is_negative() { "sold" } else { "bought" };
    let trade = match row.day {
        0 => format!("cash {}", row.shown("cash")),
        _ if row.is_corrected() => "order ignored".to_owned(),
        _ if traded.is_zero() => format!("held {}", things(&row.amount("shares"), "share")),
        _ => format!("{verb} {} at {}", text::grouped(traded.abs()), dollars(&trade_price)),
    };
    let change = &price - &trade_price;
    let moved = if row.day == 0 { String::new() } else { signed(&change, Currency::Cents) };
    // A trade is made on the date that the day starts with, and the price is that of the next.
    let date = if row.day == 0 { row.shown("date") } else { row.morning.clone() };
    let quote = if row.day > 0 && !date.is_empty() { "next" } else { "price" };
    let date = Some(date).filter(|date| !date.is_empty());
    let fee = (!row.amount("fee").is_zero()).then(|| format!("  fee {}", row.shown("fee")));
    let line = format!(
        "{:<8} {trade:<20} {quote:<5} {:>7} {moved:>7}  worth {:>9}{}{}",
        row.title(),
        dollars(&price),
        row.shown("worth"),
        date.map(|date| format!("  {date}")).unwrap_or_default(),
        fee.unwrap_or_default()
    );
    vec![(tone(&change), line)]
}
