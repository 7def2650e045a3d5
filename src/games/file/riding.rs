//! The edge of a bet whose stake may ride from day to day, as one on the pass line of craps does.
//!
//! The states that decide the bet, such as the point, make a small Markov chain. The edge in a state
//! is what a dollar that is placed there gains on average by the time that it is settled. A state
//! may follow whether a bet is on the table, as the point of a come bet does.

use super::expectation::{Expectation, UnseenDraw};
use super::ledger::Wager;
use crate::games::common::CEILING;
use crate::sim::game::Expected;
use crate::sim::kernel::{Builder, Copier, Graph, Id, Narrowed, Range, State, unknowns};

/// A bet counts as settled once its chance of still riding is below this.
const STILL_RIDING: f64 = 1e-12;
const MOST_DAYS: usize = 5_000;
const MOST_POSITIONS: usize = 200;
/// Of the stakes that the deciding states read.
const MOST_STAKES: usize = 3;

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

/// What decides one bet, in a graph of its own.
struct Decider<'a> {
    graph: Graph,
    /// Whether the bet is open, whether it stays and what it pays, and then the next `states`.
    values: Vec<Id>,
    states: Vec<State>,
    draws: Vec<UnseenDraw<'a>>,
    /// The stakes that those values read, each with whether it is the bet's own.
    stakes: Vec<(Id, bool)>,
}

/// The least and the most edge of the wager of this `number` wherever it can be placed, for about as much `work` as
/// copying so many terms. `None` if the bet depends on more than `draws` and a few states.
pub fn edge(
    graph: &Graph,
    (wagers, number): (&[Wager], usize),
    draws: &[UnseenDraw],
    work: usize,
) -> Option<Expectation> {
    let chain = Decider::new(graph, wagers, number, draws)?.chain(work)?;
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

impl<'a> Decider<'a> {
    /// `None` if the bet reads anything but states, stakes and `draws`.
    fn new(
        from: &Graph,
        wagers: &[Wager],
        number: usize,
        draws: &[UnseenDraw<'a>],
    ) -> Option<Self> {
        let g = Builder::like(from);
        let mut copier = Copier::new(from, &g);
        let unknown = || g.state(0.0, Range::ANY).value;
        let mornings = Vec::from_iter(from.states.iter().map(|_| unknown()));
        mornings.iter().enumerate().for_each(|(state, &value)| copier.bind_state(state, value));
        let mut stakes =
            Vec::from_iter((0..wagers.len()).map(|other| (unknown(), other == number)));
        wagers.iter().zip(&stakes).for_each(|(wager, &(stake, _))| copier.bind(wager.stake, stake));

        let Wager { is_open, stays, pays, .. } = wagers[number];
        let mut values = Vec::from_iter([is_open, stays, pays].map(|value| copier.copy(value)));
        let (mut states, mut read) = (Vec::<State>::new(), unknowns(&g.graph(), &values));
        let is_new = |state: &State, states: &[State], read: &[Id]| {
            read.contains(&mornings[state.index])
                && states.iter().all(|known| known.index != state.index)
        };
        while let Some(&state) = from.states.iter().find(|state| is_new(state, &states, &read)) {
            values.push(copier.copy(state.next));
            states.push(State { value: mornings[state.index], ..state });
            read = unknowns(&g.graph(), &values);
        }
        let mut draws = UnseenDraw::moved(
            draws,
            &Vec::from_iter(draws.iter().map(|draw| copier.copy(draw.input))),
        );
        draws.retain(|draw| read.contains(&draw.input));
        stakes.retain(|(stake, _)| read.contains(stake));
        (read.len() == states.len() + draws.len() + stakes.len() && stakes.len() <= MOST_STAKES)
            .then(|| Self { graph: g.take(), values, states, draws, stakes })
    }

    /// Every position that the states can reach, the first day's first.
    fn chain(&self, work: usize) -> Option<Vec<ChainLink>> {
        let size =
            self.graph.needed(self.values.iter().copied(), false).iter().filter(|&&is| is).count();
        // Most of a day folds away as it is copied, which is quick.
        let tries = (4 * work / size) >> self.stakes.len();
        let luck = outcomes(&Vec::from_iter(&self.draws), tries)?;
        let mut reached = vec![Vec::from_iter(self.states.iter().map(|state| state.initial))];
        let mut chain = Vec::new();
        while let Some(morning) = reached.get(chain.len()).cloned() {
            let mut position = ChainLink { is_open: false, moves: Vec::new() };
            for (chance, inputs) in &luck {
                let mut own_move = None;
                for on_table in 0..1 << self.stakes.len() {
                    let (is_open, pays, evening) = self.day(&morning, inputs, on_table)?;
                    let to =
                        reached.iter().position(|known| *known == evening).unwrap_or(reached.len());
                    reached.extend((to == reached.len()).then_some(evening));
                    position.is_open |= is_open;
                    let is_made = (0..)
                        .zip(&self.stakes)
                        .all(|(bit, (_, is_own))| !is_own || on_table >> bit & 1 == 1);
                    // The bet's own fate must not depend on which others are made.
                    let fate = (pays, if pays.is_some() { 0 } else { to });
                    if is_made && *own_move.get_or_insert(fate) != fate {
                        return None;
                    }
                }
                position.moves.extend(own_move.map(|(pays, to)| Transition {
                    chance: *chance,
                    to,
                    pays,
                }));
            }
            chain.push(position);
            if reached.len() > MOST_POSITIONS.min(tries / luck.len()) {
                return None;
            }
        }
        Some(chain)
    }

    /// Whether the bet is open, what it pays unless it stays, and the states of the evening. The bits of
    /// `on_table` tell which of the stakes are above 0.
    fn day(
        &self,
        morning: &[f64],
        inputs: &[Range],
        on_table: usize,
    ) -> Option<(bool, Option<Range>, Vec<f64>)> {
        let states =
            self.states.iter().zip(morning).map(|(state, &value)| (state.value, Range::of(value)));
        let draws = self.draws.iter().map(|draw| draw.input).zip(inputs.iter().copied());
        let stakes = (0..).zip(&self.stakes).map(|(bit, &(stake, _))| {
            (
                stake,
                if on_table >> bit & 1 == 1 { Range::whole(1.0, CEILING) } else { Range::of(0.0) },
            )
        });
        let given = Vec::from_iter(states.chain(draws).chain(stakes));
        let day = Narrowed::new(&self.graph, &self.values, |id| {
            Some(given.iter().find(|(own, _)| *own == id)?.1)
        });
        let fixed = |place| {
            let range = day.range(place);
            (range.low == range.high && !range.has_nan).then_some(range.low)
        };
        let evening = (3..self.values.len()).map(fixed).collect::<Option<_>>()?;
        Some((day.range(0).high > 0.0, (fixed(1)? == 0.0).then(|| day.range(2)), evening))
    }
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
