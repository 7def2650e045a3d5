//! How each model moves the price by a day. Prices are in cents.

use std::sync::Arc;

use super::market::{Market, PriceModel};
use crate::base::luck::Key;
use crate::base::money::{to_f64, whole};
use crate::formats::prices::History;
use crate::games::common::CEILING;
use crate::games::rows;
use crate::games::running::running;
use crate::sim::game::{Distribution, Rows};
use crate::sim::kernel::{Builder, Id, Input, Range, Source, Table};

const FACTORS: Range = Range { has_negative_zero: false, ..Range::between(0.0, f64::MAX) };

/// That of a day's move.
pub fn distribution(model: &PriceModel) -> Distribution {
    match model {
        PriceModel::Gauss { mean, sd } => {
            let [mean, sd] = [mean, sd].map(|dollars| to_f64(&(dollars * whole(100))));
            Distribution::Step { mean, sd }
        }
        PriceModel::Lognormal { drift, volatility } => {
            let [drift, volatility] = [drift, volatility].map(to_f64);
            Distribution::Growth { drift, volatility, most: FACTORS.high }
        }
        PriceModel::Record { .. } => Distribution::RECORDED,
    }
}

/// The evening's quote, given the morning's; 0 for a company that has failed.
pub fn next_price(g: &Builder, market: &Market, price: Id) -> Id {
    let quote = |unrounded| g.round_ties_even(g.min(g.max(unrounded, 0.0), CEILING));
    let multiplied = |factor: &dyn Fn() -> Id| {
        let next = |unrounded| g.min(g.multiply(unrounded, factor()), CEILING);
        quote(running(g, market.opening, Range::between(0.0, CEILING), next).next)
    };
    let drawn = || {
        let number = distribution(&market.model).drawn(g, Key::of_game);
        number.expect("only a record is not drawn").float
    };
    match &market.model {
        PriceModel::Gauss { .. } => quote(g.add(price, drawn())),
        PriceModel::Lognormal { .. } => multiplied(&drawn),
        PriceModel::Record { history, rows } => match resampled_factors(history.clone(), *rows) {
            Some(factors) => multiplied(&|| g.input(&Input::Wide(factors.clone()))),
            None => {
                let played = &history.prices[rows.first as usize..];
                quote(g.lookup(&Table::new(&played[..=g.day_limit() as usize]), g.day()))
            }
        },
    }
}

fn resampled_factors(history: Arc<History>, rows: Rows) -> Option<Source<f64>> {
    let name = format!("returns of {:p}", Arc::as_ptr(&history));
    let factor = move |row: usize| history.prices[row + 1] / history.prices[row];
    rows::resampled_values(rows, (&name, FACTORS), factor)
}
