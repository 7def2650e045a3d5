//! The stock game for a person, and its days in words.

use std::sync::Arc;

use anstyle::Style;
use num_traits::Zero;

use super::Stock;
use super::market::PriceModel;
use super::rules::AFFORDABLE;
use crate::base::money::{Amount, Currency, Fraction, fraction_text, percent_text, things, whole};
use crate::base::text;
use crate::games::common::dollars;
use crate::players::person::{
    ChosenAction, Conversation, Host, Reply, Scene, Script, amounts, downcast,
};
use crate::players::replay::{DayRow, signed, tone};
use crate::sim::game::{Order, Rows, RunResult};

pub const HOST: Host = Host::new(
    |game| Box::new(StockScript { stock: downcast(game), refusal: String::new() }),
    words,
);

/// The places of the two actions in the schema.
const BUY: usize = 0;
const SELL: usize = 1;

const HELP: &str = "  buy N    buy N whole shares at today's price; also buy max, buy half, buy 10%
  sell N   sell N of your shares; also sell all, sell half, sell 10%
  hold     do nothing today; an empty line does the same
  stop     end the game";

fn pretty(cents: &Amount) -> String {
    Currency::Cents.pretty(cents)
}

struct StockScript {
    stock: Arc<Stock>,
    /// Why the last order was ignored, if it was.
    refusal: String,
}

impl Script for StockScript {
    fn welcome(&self, talk: &Conversation, day_limit: u32) {
        let stock = &self.stock;
        let mut words = format!(
            "You start with {}. Each day, buy or sell whole shares at today's price, or hold. {}",
            dollars(stock.start),
            market(&stock.market.model)
        );
        let flat = (stock.fees.flat > 0.0).then(|| pretty(&Amount::truncated(stock.fees.flat)));
        let rate = Some(stock.fees.rate()).filter(|rate| !rate.is_zero());
        let rate = rate.map(|rate| format!("{} of its value", percent_text(&rate)));
        let fees: Vec<String> = flat.into_iter().chain(rate).collect();
        if !fees.is_empty() {
            words += &format!(" Each order costs {}.", fees.join(" plus "));
        }
        if let Some(target) = stock.target {
            words += &format!(" You win once you are worth {}.", dollars(target));
        }
        if stock.ruin_at > 0 {
            words += &format!(" You are ruined at {} or less.", dollars(stock.ruin_at));
        }
        talk.heading("Welcome to the stock game!");
        talk.say(&words);
        talk.tell_day_limit(day_limit);
        talk.say("");
        talk.show(Style::new(), HELP);
    }

    fn tell_day(&mut self, Scene { talk, row, .. }: &Scene) {
        let [traded, trade_price, price] =
            ["traded", "trade_price", "price"].map(|at| row.amount(at));
        if row.is_corrected() {
            talk.warn(&format!("Your order was ignored: {}.", self.refusal));
        } else if traded.is_zero() {
            talk.say("You made no trade.");
        } else {
            let verb = if traded.is_negative() { "sold" } else { "bought" };
            let (shares, value) =
                (things(&traded.abs(), "share"), pretty(&(&traded.abs() * &trade_price)));
            let fee = match row.amount("fee").is_zero() {
                true => String::new(),
                false => format!(", and paid a fee of {}", row.shown("fee")),
            };
            talk.say(&format!("You {verb} {shares} for {value}{fee}."));
        }
        let change = &price - &trade_price;
        let (way, price) = (if change.is_negative() { "down" } else { "up" }, pretty(&price));
        let words = match change.is_zero() {
            true => format!("The price stayed at {price}."),
            false => format!("The price went {way} by {} to {price}.", pretty(&change.abs())),
        };
        talk.say_in(tone(&change), &words);
    }

    fn show_position(&self, scene: &Scene) -> String {
        scene.talk.heading(&format!(
            "{}. The price is {}.",
            scene.today(),
            scene.row.shown("price")
        ));
        tell_holdings(scene);
        format!("Your order (you can buy {}): ", text::grouped(affordable(scene)))
    }

    fn read(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String> {
        self.command(scene, typed).map_err(|why| format!("{why} The commands are:\n{HELP}"))
    }

    fn end(&mut self, scene: &Scene, result: &RunResult) {
        let least = dollars(self.stock.ruin_at);
        let ruin = format!("You are ruined: your worth is down to {least} or less.");
        scene.talk.tell_ending(scene.row.schema, result, &ruin);
        tell_holdings(scene);
    }
}

impl StockScript {
    fn command(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String> {
        let (verb, count) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
        let (action, most) = match (verb.to_lowercase().as_str(), count.is_empty()) {
            ("stop", true) => return Ok(Reply::Quit),
            ("hold" | "", true) => return Ok(Reply::Wait(1)),
            ("buy" | "sell", true) => return Err("Please say how many shares.".into()),
            ("buy", _) => (BUY, affordable(scene)),
            ("sell", _) => (SELL, scene.row.amount("shares")),
            ("help" | "?", true) => return Err("Each day, give one order.".into()),
            _ => return Err(format!("{} is not a command.", amounts::quoted(typed))),
        };
        let count = amounts::count(count.trim(), "shares", &most)?;
        self.refusal = match action {
            BUY => format!("you can afford only {}", things(&most, "share")),
            _ if count > most => format!("you own only {}", things(&most, "share")),
            _ => "you cannot pay its fee".into(),
        };
        let order = (!count.is_zero()).then(|| ChosenAction::new(action, whole(count.to_big())));
        Ok(Reply::Orders(order.into_iter().collect()))
    }
}

fn affordable(Scene { observation, .. }: &Scene) -> Amount {
    observation.view.exact(observation.lane, AFFORDABLE)
}

fn tell_holdings(Scene { talk, row, .. }: &Scene) {
    let shares = row.amount("shares");
    talk.say(&format!(
        "Cash {}, and {} valued at {}: {} in all.",
        row.shown("cash"),
        things(&shares, "share"),
        pretty(&(&shares * &row.amount("price"))),
        row.shown("worth")
    ));
}

fn market(model: &PriceModel) -> String {
    let money = |amount: &Fraction| match Currency::Cents.amount(amount) {
        Some(cents) => pretty(&cents),
        None => format!("{} dollars", fraction_text(amount)),
    };
    match model {
        PriceModel::Gauss { mean, sd } => {
            format!(
                "Then the price moves by {} on average, give or take {}.",
                money(mean),
                money(sd)
            )
        }
        PriceModel::Lognormal { drift, volatility } => format!(
            "Then the price moves, with a daily drift of {} and a volatility of {}.",
            percent_text(drift),
            percent_text(volatility)
        ),
        PriceModel::Record { history, rows: Rows { order: Order::Bootstrap { block }, .. } } => {
            format!(
                "The price follows stretches of {}, drawn by chance from {}.",
                text::counted((*block).into(), "day"),
                history.file.name()
            )
        }
        PriceModel::Record { history, .. } => format!("The price follows {}.", history.file.name()),
    }
}

/// For a replay.
fn words(row: &DayRow) -> Vec<(Style, String)> {
    let [traded, price, trade_price] = ["traded", "price", "trade_price"].map(|at| row.amount(at));
    let verb = if traded.is_negative() { "sold" } else { "bought" };
    let trade = match row.day {
        0 => format!("cash {}", row.shown("cash")),
        _ if row.is_corrected() => "order ignored".to_owned(),
        _ if traded.is_zero() => format!("held {}", things(&row.amount("shares"), "share")),
        _ => format!("{verb} {} at {}", text::grouped(traded.abs()), pretty(&trade_price)),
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
        pretty(&price),
        row.shown("worth"),
        date.map(|date| format!("  {date}")).unwrap_or_default(),
        fee.unwrap_or_default()
    );
    vec![(tone(&change), line)]
}
