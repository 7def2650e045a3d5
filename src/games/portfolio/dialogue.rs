//! The portfolio game for a person.

use std::sync::Arc;

use anstyle::Style;
use num_traits::Signed;

use super::Portfolio;
use super::orders::Order;
use super::terms::Fill;
use super::words::{events, number};
use crate::base::money::{Currency, Fraction, parse_number, whole};
use crate::base::text;
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{
    ChosenAction, Conversation, Dialogue, Interactive, Request, downcast,
};
use crate::players::replay::DayRow;
use crate::sim::game::{End, RunResult};
use crate::sim::strategy::Observation;

pub const HOST: Interactive = Interactive {
    question: |_| Ok(None),
    dialogue: |rules, talk| Box::new(Investor { game: downcast(rules), talk, waits_until: 0 }),
    in_steps: false,
};

const HELP: &str = "  buy N          buy N units; also buy max, buy half, buy 10%
  sell N         sell N units; also sell all, sell half, sell 10%
  invest 500     buy as much as $500 pays for
  weight 60%     trade to that share of your worth
  stop_loss P    close the position at the price P; also take_profit P
  hold           do nothing today, as an empty line does; hold 20 waits 20 days
  stop           end the game
Put a semicolon between orders. With several assets, name one: buy 10 bonds.";

struct Investor {
    game: Arc<Portfolio>,
    talk: Conversation,
    /// The next day on which to ask.
    waits_until: u32,
}

enum Command {
    Orders(Vec<ChosenAction>),
    Wait(u32),
    Stop,
}

impl Investor {
    fn field(&self, observation: &Observation, asset: usize, name: &str) -> f64 {
        let name = format!("{}.{name}", observation.schema.assets[asset]);
        observation.schema.field(&name).map_or(f64::NAN, |field| observation.number(field, 0))
    }

    fn command(&self, observation: &Observation, typed: &str) -> Result<Command, String> {
        let lower = typed.to_lowercase();
        match Vec::from_iter(lower.split_whitespace())[..] {
            [] | ["hold"] => return Ok(Command::Wait(1)),
            ["hold", days] => {
                let days = days.parse().ok().filter(|&days| days > 0);
                return days.map(Command::Wait).ok_or("Please give a number of days.".into());
            }
            ["stop"] => return Ok(Command::Stop),
            ["help" | "?"] => return Err("Each day, give your orders on one line.".into()),
            _ => {}
        }
        let mut orders: Vec<ChosenAction> = Vec::new();
        for part in lower.split(';').filter(|part| !part.trim().is_empty()) {
            let order = self.order(observation, part.trim())?;
            if orders.iter().any(|earlier| earlier.action == order.action) {
                return Err("Please give each order once.".into());
            }
            orders.push(order);
        }
        Ok(Command::Orders(orders))
    }

    fn order(&self, observation: &Observation, typed: &str) -> Result<ChosenAction, String> {
        let (assets, mut words) =
            (&observation.schema.assets, Vec::from_iter(typed.split_whitespace()));
        let verb = words.remove(0);
        let order = Order::NAMES.iter().position(|name| *name == verb).map(|at| Order::ALL[at]);
        let order = order.ok_or_else(|| format!("{} is not a command.", amounts::quoted(typed)))?;
        let is_named = |asset: &String| words.contains(&&*asset.to_lowercase());
        let asset = assets.iter().position(is_named).or((assets.len() == 1).then_some(0));
        let asset = asset.ok_or_else(|| format!("Please name one of: {}.", assets.join(", ")))?;
        words.retain(|word| *word != assets[asset].to_lowercase());
        let of = |name| {
            let value = self.field(observation, asset, name).max(0.0);
            parse_number(&format!("{value:e}")).unwrap_or_default()
        };
        let all = |order| match order {
            Order::Buy => Ok(of("affordable")),
            Order::Sell => Ok(of("units")),
            Order::Weight => Ok(whole(1)),
            _ => Err("Please give an amount in dollars.".to_owned()),
        };
        let amount: Fraction = match amounts::read(&words.join(" "))? {
            Typed::Number(number) => number,
            Typed::Share(share) => share * all(order)?,
            Typed::Most => all(order)?,
        };
        if amount.is_negative() && !matches!(order, Order::Weight) {
            return Err("Only a weight can be negative.".into());
        }
        if amount.is_negative() && !self.game.terms.is_short_chosen {
            return Err("A negative weight is a short position, which needs rules.short.".into());
        }
        Ok(ChosenAction { action: order.action(asset), amount, choice: 0 })
    }

    /// Tells what the last day brought, and gives its row.
    fn tell_events<'a>(&self, observation: &Observation<'a>) -> DayRow<'a> {
        let &Observation { schema, view, lane, .. } = observation;
        let row = DayRow::new(schema, view.days_played(lane), view, lane);
        events(&row).iter().for_each(|event| self.talk.say(&format!("  {event}")));
        row
    }

    fn tell_position(&self, row: &DayRow) {
        let record = &self.game.record;
        for asset in &record.assets {
            let cell = |name| row.shown(&record.qualified(asset, name));
            let [close, units] =
                ["close", "units"].map(|it| number(cell(it).parse().unwrap_or(0.0)));
            let (name, value) = (&asset.name, cell("value"));
            self.talk
                .say(&format!("{name} closed at {close}. You hold {units}, valued at {value}."));
        }
        self.talk.say(&format!("Cash {}, and {} in all.", row.shown("cash"), row.shown("worth")));
    }
}

impl Dialogue for Investor {
    fn welcome(&self, day_limit: u32) {
        let Portfolio { terms, schema, .. } = &*self.game;
        let when = if terms.fill == Fill::Close { "that close" } else { "the next open" };
        let costs = if terms.has_costs() { " Each order has a cost." } else { "" };
        self.talk.heading("Welcome to the portfolio game!");
        self.talk.say(&format!(
            "You start with {}. Each day you see the close, and your orders are filled at {when}.{costs}",
            Currency::Cents.pretty(&schema.start)
        ));
        self.talk.tell_day_limit(day_limit);
        self.talk.say("");
        self.talk.show(Style::new(), HELP);
    }

    fn decide(&mut self, observation: &Observation) -> Option<Request> {
        let row = self.tell_events(observation);
        if observation.day < self.waits_until {
            return Some(Request::EndDay);
        }
        let date = Some(row.shown("date")).filter(|it| !it.is_empty()).map(|it| format!(", {it}"));
        self.talk.heading(&format!(
            "Day {}{}.",
            text::grouped(observation.day),
            date.unwrap_or_default()
        ));
        self.tell_position(&row);
        let help = |why| format!("{why} The commands are:\n{HELP}");
        match self
            .talk
            .ask_until("Your orders: ", |typed| self.command(observation, typed).map_err(help))?
        {
            Command::Orders(orders) => Some(Request::DoAll(orders)),
            Command::Wait(days) => {
                self.waits_until = observation.day.saturating_add(days);
                Some(Request::EndDay)
            }
            Command::Stop => None,
        }
    }

    fn end(&mut self, observation: &Observation, result: &RunResult) {
        let &Observation { schema, view, lane, .. } = observation;
        let row = match result.end {
            End::Quit => DayRow::new(schema, result.days, view, lane),
            _ => self.tell_events(observation),
        };
        self.talk.tell_ending(schema, result, "You are ruined: the money has run out.");
        self.tell_position(&row);
    }
}
