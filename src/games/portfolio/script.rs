//! The portfolio game for a person.

use std::sync::Arc;

use anstyle::Style;
use num_traits::Signed;

use super::Portfolio;
use super::actions::{self, AssetOrder};
use super::terms::FillAt;
use super::words::{events, number, words};
use crate::base::money::{Currency, Fraction, parse_number, whole};
use crate::players::person::amounts::{self, Typed};
use crate::players::person::{ChosenAction, Conversation, Host, Reply, Scene, Script, downcast};
use crate::sim::game::RunResult;
use crate::sim::strategy::Observation;

pub const HOST: Host = Host::new(|game| Box::new(PortfolioScript { game: downcast(game) }), words);

const HELP: &str = "  buy N          buy N units; also buy max, buy half, buy 10%
  sell N         sell N units; also sell all, sell half, sell 10%
  invest 500     buy as much as $500 pays for
  weight 60%     trade to that share of your worth
  stop_loss P    close the position at the price P; also take_profit P
  limit P        fill the order only at P or better; trigger P waits for that price
  withdraw 500   take $500 out before the orders are filled
  hold           do nothing today, as an empty line does; hold 20 waits 20 days
  stop           end the game
Put a semicolon between orders. With several assets, name one: buy 10 bonds.";

struct PortfolioScript {
    game: Arc<Portfolio>,
}

impl PortfolioScript {
    fn field(&self, observation: &Observation, asset: usize, name: &str) -> f64 {
        let name = format!("{}.{name}", observation.schema.assets[asset]);
        observation.schema.field(&name).map_or(f64::NAN, |field| observation.number(field, 0))
    }

    fn command(&self, observation: &Observation, typed: &str) -> Result<Reply, String> {
        let lower = typed.to_lowercase();
        match Vec::from_iter(lower.split_whitespace())[..] {
            [] | ["hold"] => return Ok(Reply::Wait(1)),
            ["hold", days] => {
                let days = days.parse().ok().filter(|&days| days > 0);
                return days.map(Reply::Wait).ok_or("Please give a number of days.".into());
            }
            ["stop"] => return Ok(Reply::Quit),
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
        Ok(Reply::Orders(orders))
    }

    fn order(&self, observation: &Observation, typed: &str) -> Result<ChosenAction, String> {
        let (assets, mut words) =
            (&observation.schema.assets, Vec::from_iter(typed.split_whitespace()));
        let verb = words.remove(0);
        if verb == "withdraw" {
            return self.withdrawal(&words.join(" "));
        }
        let order =
            AssetOrder::NAMES.iter().position(|name| *name == verb).map(|at| AssetOrder::ALL[at]);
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
            AssetOrder::Buy => Ok(of("affordable")),
            AssetOrder::Sell => Ok(of("units")),
            AssetOrder::Weight => Ok(whole(1)),
            _ => Err("Please give an amount in dollars.".to_owned()),
        };
        let amount: Fraction = match amounts::read(&words.join(" "))? {
            Typed::Number(number) => number,
            Typed::Share(share) => share * all(order)?,
            Typed::Most => all(order)?,
        };
        if amount.is_negative() && !matches!(order, AssetOrder::Weight) {
            return Err("Only a weight can be negative.".into());
        }
        if amount.is_negative() && !self.game.terms.is_short_chosen {
            return Err("A negative weight is a short position, which needs rules.short.".into());
        }
        Ok(ChosenAction::new(order.action(asset), amount))
    }

    fn withdrawal(&self, typed: &str) -> Result<ChosenAction, String> {
        let action = actions::withdraw(self.game.record.assets.len());
        match amounts::read(typed)? {
            _ if self.game.schema.actions[action].refusal.is_some() => {
                Err("The scenario withdraws already.".into())
            }
            Typed::Number(dollars) if !dollars.is_negative() => {
                Ok(ChosenAction::new(action, dollars))
            }
            _ => Err("Please give an amount in dollars.".into()),
        }
    }

    fn tell_position(&self, Scene { talk, row, .. }: &Scene) {
        let record = &self.game.record;
        for asset in &record.assets {
            let cell = |name| row.shown(&record.qualified(asset, name));
            let [close, units] =
                ["close", "units"].map(|name| number(cell(name).parse().unwrap_or(0.0)));
            let (name, value) = (&asset.name, cell("value"));
            if close == "NaN" {
                talk.say(&format!("{name} is not listed."));
                continue;
            }
            talk.say(&format!("{name} closed at {close}. You hold {units}, valued at {value}."));
        }
        talk.say(&format!("Cash {}, and {} in all.", row.shown("cash"), row.shown("worth")));
    }
}

impl Script for PortfolioScript {
    fn welcome(&self, talk: &Conversation, day_limit: u32) {
        let Portfolio { terms, schema, .. } = &*self.game;
        let when = if terms.fill == FillAt::Close { "that close" } else { "the next open" };
        let costs = if terms.has_costs() { " Each order has a cost." } else { "" };
        talk.heading("Welcome to the portfolio game!");
        talk.say(&format!(
            "You start with {}. Each day you see the close, and your orders are filled at {when}.{costs}",
            Currency::Cents.pretty(&schema.start)
        ));
        talk.tell_day_limit(day_limit);
        talk.say("");
        talk.show(Style::new(), HELP);
    }

    fn tell_day(&mut self, Scene { talk, row, .. }: &Scene) {
        events(row).iter().for_each(|event| talk.say(&format!("  {event}")));
    }

    fn show_position(&self, scene: &Scene) -> String {
        scene.talk.heading(&format!("{}.", scene.today()));
        self.tell_position(scene);
        "Your orders: ".into()
    }

    fn read(&mut self, scene: &Scene, typed: &str) -> Result<Reply, String> {
        let with_help = |why| format!("{why} The commands are:\n{HELP}");
        self.command(scene.observation, typed).map_err(with_help)
    }

    fn end(&mut self, scene: &Scene, result: &RunResult) {
        scene.talk.tell_ending(scene.row.schema, result, "You are ruined: the money has run out.");
        self.tell_position(scene);
    }
}
