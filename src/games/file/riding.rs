//! The edge of a bet whose stake may ride from day to day, as one on the pass line of craps does.
//!
//! The states that decide the bet, such as the point, make a small Markov chain. The edge in a state
//! is what a dollar that is placed there gains on average by the time that it is settled.

use super::expectation::{Expectation, UnseenDraw};
use super::ledger::Wager;
use crate::sim::game::Expected;
use crate::sim::kernel::{Graph, Id, Range, State, Term};
use crate::sim::kernel::{Narrowed, unknowns};

/// A bet counts as settled once its chance of still riding is below this.
const STILL_RIDING: f64 = 1e-12;
const MOST_DAYS: usize = 5_000;
const MOST_POSITIONS: usize = 200;

/// One outcome of the day's luck, in one position of the states.
struct Transition {
    chance: f64,
    /// The number of the next day's position.
    to: usize,
    /// What a dollar gains, unless it stays.
    pays: Option<Range>,
}

struct ChainLink {
    is_open: bool,
    moves: Vec<Transition>,
}

/// The least and the most edge of `wager` wherever it can be placed, for about as much `work` as
/// copying so many terms. `None` if the bet depends on more than `draws` and a few states.
pub fn edge(graph: &Graph, wager: Wager, draws: &[UnseenDraw], work: usize) -> Option<Expectation> {
    let chain = chain(graph, wager, draws, work)?;
    let [least, most] =
        [|pays: Range| pays.low, |pays: Range| pays.high].map(|end| values(&chain, end));
    let where_open = |values: Vec<f64>| {
        chain.iter().zip(values).filter(|(position, _)| position.is_open).map(|(_, value)| value)
    };
    let mean = [where_open(least?).reduce(f64::min)?, where_open(most?).reduce(f64::max)?];
    let moves = chain.iter().flat_map(|position| &position.moves);
    Some(Expectation {
        mean: mean.map(|edge| if edge.abs() < Expected::TOLERANCE { 0.0 } else { edge }),
        outcomes: moves.filter_map(|step| step.pays).collect(),
    })
}

/// Every position that the states can reach, the first day's first.
fn chain(graph: &Graph, wager: Wager, draws: &[UnseenDraw], work: usize) -> Option<Vec<ChainLink>> {
    let own = [wager.is_open, wager.stays, wager.pays];
    let read = graph.needed(own, true);
    let states = Vec::from_iter(graph.states.iter().filter(|state| read[state.value.index()]));
    let draws = Vec::from_iter(draws.iter().filter(|draw| read[draw.input.index()]));
    let values = Vec::from_iter(own.into_iter().chain(states.iter().map(|state| state.next)));
    let is_followed = |&id: &Id| {
        matches!(graph.term(id), Term::State(_)) || draws.iter().any(|draw| draw.input == id)
    };
    if !unknowns(graph, &values).iter().all(is_followed) {
        return None;
    }
    let luck = outcomes(&draws, work / graph.len())?;
    let most_positions = MOST_POSITIONS.min(work / (graph.len() * luck.len()));

    let mut reached = vec![Vec::from_iter(states.iter().map(|state| state.initial))];
    let mut chain = Vec::new();
    while let Some(morning) = reached.get(chain.len()).cloned() {
        let mut position = ChainLink { is_open: false, moves: Vec::new() };
        for (chance, inputs) in &luck {
            let day = Narrowed::new(graph, &values, |id| {
                let of_state = |(state, &value): (&&State, &f64)| {
                    (state.value == id).then(|| Range::of(value))
                };
                let of_draw =
                    |(draw, &input): (&&UnseenDraw, &Range)| (draw.input == id).then_some(input);
                let state = states.iter().zip(&morning).find_map(of_state);
                state.or_else(|| draws.iter().zip(inputs).find_map(of_draw))
            });
            let fixed = |place| {
                let range = day.range(place);
                (range.low == range.high && !range.has_nan).then_some(range.low)
            };
            let evening = (own.len()..values.len()).map(fixed).collect::<Option<Vec<f64>>>()?;
            let to = reached.iter().position(|known| *known == evening).unwrap_or(reached.len());
            reached.extend((to == reached.len()).then_some(evening));
            position.is_open |= day.range(0).high > 0.0;
            position.moves.push(Transition {
                chance: *chance,
                to,
                pays: (fixed(1)? == 0.0).then(|| day.range(2)),
            });
        }
        chain.push(position);
        if reached.len() > most_positions {
            return None;
        }
    }
    Some(chain)
}

/// The chance of each way in which `draws` can fall, and their inputs then. `None` beyond `most` ways.
fn outcomes(draws: &[&UnseenDraw], most: usize) -> Option<Vec<(f64, Vec<Range>)>> {
    let mut all = vec![(1.0, Vec::new())];
    for UnseenDraw { distribution, .. } in draws {
        if distribution.outcomes() > (most / all.len()) as u64 {
            return None;
        }
        let spans = (0..distribution.outcomes()).map(|outcome| outcome..outcome + 1);
        let spans = Vec::from_iter(spans.filter(|span| distribution.chance_of(span) > 0.0));
        let extended = all.iter().flat_map(|(chance, inputs): &(f64, Vec<Range>)| {
            spans.iter().map(move |span| {
                let inputs = [&inputs[..], &[distribution.input_in(span)]].concat();
                (chance * distribution.chance_of(span), inputs)
            })
        });
        all = extended.collect();
    }
    Some(all)
}

/// What a dollar gains from each position on, by one `end` of each payout. `None` if it may ride for ever.
fn values(chain: &[ChainLink], end: fn(Range) -> f64) -> Option<Vec<f64>> {
    // For each position: the mean gain within so many days, and the chance of riding for longer.
    let mut within = vec![(0.0, 1.0); chain.len()];
    for _ in 0..MOST_DAYS {
        let one_day_more = |position: &ChainLink| {
            position.moves.iter().fold((0.0, 0.0), |(gain, riding), step| {
                let later = step.pays.map_or(within[step.to], |pays| (end(pays), 0.0));
                (gain + step.chance * later.0, riding + step.chance * later.1)
            })
        };
        within = chain.iter().map(one_day_more).collect();
        if within.iter().all(|&(_, riding)| riding < STILL_RIDING) {
            return Some(within.iter().map(|&(gain, _)| gain).collect());
        }
    }
    None
}
