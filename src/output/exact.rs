//! What only an exact answer has to write, and what a sampled one says of that.

use super::document::{Block, InTerminal, Section};
use super::numbers;
use super::tabular::{self, Cell};
use crate::base::money::{Amount, Currency};
use crate::sim::stats::{Score, joined, quoted};
use crate::study::command::{ExactOffer, Results};
use crate::study::scenario::Scenario;

/// Below this, a chance is written with an exponent.
const LEAST_PLAIN: f64 = 1e-6;

/// `distribution.csv`: the chance of each final worth.
pub fn distribution_csv(scores: &[Score], currency: Currency) -> Vec<u8> {
    let rows = scores.iter().flat_map(|score| {
        score.chances.iter().flat_map(|chances| &chances.finals.0).map(|&(worth, chance)| {
            let chance: f64 = format!("{chance:.11e}").parse().unwrap_or(chance);
            let chance =
                if chance < LEAST_PLAIN { format!("{chance:e}") } else { chance.to_string() };
            vec![
                Cell::Text(score.label.clone()),
                Cell::Literal(currency.plain(&Amount::truncated(worth))),
                Cell::Literal(chance),
            ]
        })
    });
    tabular::csv(&["strategy", "final", "chance"], rows)
}

/// The last line of a sampled run, if it could have been exact.
pub fn offer(results: &Results, scenario: &Scenario) -> Option<Section> {
    let ExactOffer { is_quick, means } = results.exact_offer(scenario);
    let mean = |(label, mean): &(String, _)| {
        format!("{} for {}", numbers::money(mean, results.summary.context.currency), quoted(label))
    };
    let means = (!means.is_empty())
        .then(|| format!("The exact mean is {}.", joined(&Vec::from_iter(means.iter().map(mean)))));
    let hint = is_quick.then(|| "Add --exact for these figures with no luck in them.".to_owned());
    let line = Vec::from_iter(means.into_iter().chain(hint)).join(" ");
    (!line.is_empty())
        .then(|| Section::new("An exact answer", InTerminal::Untitled, [Block::Text(line)]))
}
