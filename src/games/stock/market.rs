//! The models of the price, as a scenario sets them up.

use std::sync::Arc;

use num_traits::Signed;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::money::{self, Fraction, whole};
use crate::formats::document::Node;
use crate::formats::prices::History;
use crate::games::common::CEILING;
use crate::games::rows;
use crate::sim::game::{Order, Rows};

const MODELS: [&str; 4] = ["gauss", "lognormal", "history", "bootstrap"];

pub struct Market {
    /// The first price in cents, unrounded.
    pub opening: f64,
    pub model: PriceModel,
}

pub enum PriceModel {
    /// In dollars a day.
    Gauss {
        mean: Fraction,
        sd: Fraction,
    },
    Lognormal {
        drift: Fraction,
        volatility: Fraction,
    },
    /// A row is the move from one price to the next. The order is never rolling.
    Record {
        history: Arc<History>,
        rows: Rows,
    },
}

impl Market {
    pub fn read(rules: &Node) -> Result<Self> {
        let default = Node::of_table::<Node>("market", []);
        let model = PriceModel::read(rules.get("market").unwrap_or(&default))?;
        let opening = match (&model, rules.get("price")) {
            (PriceModel::Gauss { .. } | PriceModel::Lognormal { .. }, _) => {
                rules.read("price", |price| price.cents(1))?.unwrap_or(5000) as f64
            }
            (_, Some(price)) => {
                return Err(price
                    .error("cannot be set, since the price file gives it")
                    .help("remove it"));
            }
            (PriceModel::Record { history, .. }, None) => history.prices[0].min(CEILING),
        };
        Ok(Self { opening, model })
    }

    /// The prices and the rows of them that are played, if the model is a record.
    pub fn record(&self) -> Option<(&Arc<History>, Rows)> {
        match &self.model {
            PriceModel::Record { history, rows } => Some((history, *rows)),
            PriceModel::Gauss { .. } | PriceModel::Lognormal { .. } => None,
        }
    }

    pub fn history(&self) -> Option<&History> {
        self.record().map(|(history, _)| &**history)
    }

    /// The date of the price after so many days, if the days follow a history.
    pub fn dates(&self) -> Option<impl Fn(usize) -> String + Send + Sync + use<>> {
        let (history, rows) = self.record().filter(|(_, rows)| rows.order == Order::History)?;
        let history = history.clone();
        Some(move |days| history.date(rows.first as usize + days))
    }

    /// The same record on other `rows`, if it can be played in their order.
    pub fn with_rows(&self, rows: Rows) -> Option<Self> {
        let history = self.record()?.0.clone();
        let can_play =
            rows.order == Order::History || rows.order.resamples() && has_returns(&history);
        let opening = history.prices[rows.first as usize].min(CEILING);
        can_play.then_some(Self { opening, model: PriceModel::Record { history, rows } })
    }

    /// Whether each day multiplies the price by a factor whose mean is at least 1.
    pub fn compounds_gains(&self) -> bool {
        let PriceModel::Lognormal { drift, volatility } = &self.model else { return false };
        drift * whole(2) + volatility * volatility >= whole(0)
    }

    pub fn has_luck(&self) -> bool {
        match &self.model {
            PriceModel::Gauss { sd: spread, .. }
            | PriceModel::Lognormal { volatility: spread, .. } => spread.is_positive(),
            PriceModel::Record { rows, .. } => rows.has_luck(),
        }
    }

    /// The entries `price` and `market` of the rules.
    pub fn resolved(&self) -> impl Iterator<Item = Node> {
        let number = Node::of_number;
        let (name, keys) = match &self.model {
            PriceModel::Gauss { mean, sd } => {
                ("gauss", vec![number("mean", mean), number("sd", sd)])
            }
            PriceModel::Lognormal { drift, volatility } => {
                ("lognormal", vec![number("drift", drift), number("volatility", volatility)])
            }
            PriceModel::Record { history, rows } => {
                (rows.order.name(), [&history.resolved(), &rows::resolved(*rows)[1..]].concat())
            }
        };
        let price = self.history().is_none().then(|| Node::of_cents("price", self.opening as i64));
        let entries = [Node::of_text("model", name)].into_iter().chain(keys);
        price.into_iter().chain([Node::of_table("market", entries)])
    }
}

impl PriceModel {
    fn read(market: &Node) -> Result<Self> {
        let named = market.read("model", |model| {
            let name = model.text()?;
            let known = MODELS.into_iter().find(|known| known.eq_ignore_ascii_case(name));
            known.ok_or_else(|| Error::unknown("model", name, MODELS).at(&model.place))
        })?;
        let name = named.unwrap_or("gauss");
        check_keys(market, name)?;
        let number =
            |key, default: Fraction| Ok(market.read(key, within_reason)?.unwrap_or(default));
        let spread = |key, default| match (number(key, default)?, market.get(key)) {
            (spread, Some(node)) if spread.is_negative() => {
                Err(node.error("cannot be negative").help("give 0 or more"))
            }
            (spread, _) => Ok(spread),
        };
        Ok(match name {
            "gauss" => {
                for amount in ["mean", "sd"].into_iter().filter_map(|key| market.get(key)) {
                    amount.number()?;
                    amount.dollars().map_err(|error| {
                        error.help("write it in dollars, or use `model = \"lognormal\"`")
                    })?;
                }
                Self::Gauss { mean: number("mean", whole(1))?, sd: spread("sd", whole(5))? }
            }
            "lognormal" => Self::Lognormal {
                drift: number("drift", whole(0))?,
                volatility: spread("volatility", whole(1) / whole(100))?,
            },
            "history" => Self::record(History::shared(market)?, Order::History),
            _ => {
                let block = market.read("block", |block| block.count(1, limits::DAYS.into()))?;
                let block = block.unwrap_or(20) as u32;
                let history = History::shared(market)?;
                if !has_returns(&history) {
                    let error = market
                        .require("file", "")?
                        .error("has a price of 0, after which there is no return");
                    return Err(error.help("end the prices there with `to`"));
                }
                Self::record(history, Order::Bootstrap { block })
            }
        })
    }

    fn record(history: Arc<History>, order: Order) -> Self {
        let rows = Rows { are_moves: true, ..Rows::new(order, history.prices.len() - 1) };
        Self::Record { rows, history }
    }
}

fn has_returns(history: &History) -> bool {
    history.prices.iter().rev().skip(1).all(|&price| price != 0.0)
}

/// A market that has a file keeps all else. Any other becomes a history.
pub fn use_data(rules: &mut Node, file: Node) -> Result<()> {
    if rules.get("market").is_some_and(|market| market.get("file").is_some()) {
        return rules.set("market.file", file);
    }
    rules.entries_mut()?.retain(|entry| entry.key != "price");
    let place = file.place.clone();
    rules.insert(Node {
        place,
        ..Node::of_table("market", [Node::of_text("model", "history"), file])
    })
}

fn keys_of(model: &str) -> Vec<&'static str> {
    match model {
        "gauss" => vec!["model", "mean", "sd"],
        "lognormal" => vec!["model", "drift", "volatility"],
        "history" => [&["model"], History::KEYS].concat(),
        _ => [&["model", "block"], History::KEYS].concat(),
    }
}

fn check_keys(market: &Node, model: &str) -> Result<()> {
    market.allow_keys(&keys_of(model)).map_err(|error| {
        let is_key_of = |model: &str, entry: &Node| keys_of(model).contains(&entry.key.as_str());
        let entries = market.entries().unwrap_or_default();
        let stray = entries.iter().find(|entry| !is_key_of(model, entry));
        match stray.and_then(|stray| MODELS.iter().find(|other| is_key_of(other, stray))) {
            Some(other) => error
                .help(format!("it is a key of `model = \"{other}\"`, and this model is `{model}`")),
            None => error,
        }
    })
}

fn within_reason(node: &Node) -> Result<Fraction> {
    let number = node.number()?;
    if money::to_f64(&number).abs() > 1e13 {
        return Err(node.error("is out of range").help("give a number between -1e13 and 1e13"));
    }
    Ok(number)
}
