//! What can be read off a game's graph before any strategy is joined to it.

use crate::sim::game::{GameGraph, Given, Schema};
use crate::sim::kernel::{Builder, Copier, Graph, Mask, Op, State, Term};

/// Of daily states that each follow from the one before. Any later ones are kept in every lane.
const LONGEST_CHAIN: usize = 8;

/// What a game's graph tells about its states, whoever plays.
pub struct GameFacts {
    pub starts_live: bool,
    /// For each state, whether anything reads it. Where nothing is traced, most of a portfolio's are not.
    pub is_used: Vec<bool>,
    /// For each state, the ends that it lies between while the checks let a run go on.
    pub live_bounds: Vec<[f64; 2]>,
    /// For each state, whether it is read once a run is over, and would change if it were let.
    pub needs_holding: Vec<bool>,
    /// Whether a run that does not act stakes nothing and is never corrected, even if it is let.
    pub is_quiet: bool,
    /// Those that are the same in all live runs, such as a history's price, each after those that
    /// it follows from.
    pub daily_states: Vec<usize>,
    /// For each value of the graph, whether it is the same in all live runs.
    pub is_daily: Vec<bool>,
}

impl GameFacts {
    /// Somebody outside the kernel `is_watching`, and reads the fields of a run that has ended.
    pub fn new(game: &GameGraph, schema: &Schema, is_watching: bool, is_traced: bool) -> Self {
        let graph = &game.graph;
        let ends = game.ends.iter().map(|(_, holds)| holds.0);
        let seen = [game.cash, game.worth].into_iter().chain(game.break_even).chain(ends);
        let watched = game.fields.iter().chain(&game.trace).filter(|_| is_watching);
        let seen = graph.needed(seen.chain(game.figures.iter().chain(watched).copied()), false);
        let (daily_states, is_daily) = daily_states(graph);
        let g = Builder::like(graph);
        let mut idle = Copier::new(graph, &g);
        let states = graph
            .states
            .iter()
            .map(|state| g.state_in(state.initial, state.bounds, state.bounds).value);
        let states: Vec<_> = states.collect();
        states.iter().enumerate().for_each(|(state, &value)| idle.bind_state(state, value));
        idle.bind_parameter(Given::Acts.parameter(), g.mask(false).0);
        // Where the day is the same for a run that does not act, a large one need not be copied.
        let acts = Term::Parameter(Given::Acts.parameter());
        let can_idle = graph.ids().any(|id| graph.term(id) == acts);
        let mut needs_holding = |state: &State| {
            seen[state.value.index()]
                && match can_idle {
                    true => idle.copy(state.next) != states[state.index],
                    false => state.next != state.value,
                }
        };
        let needs_holding = graph.states.iter().map(&mut needs_holding).collect();
        let ends: Vec<Mask> = game.ends.iter().map(|&(_, holds)| idle.copy_mask(holds)).collect();
        let live_bounds = live_bounds(&g.graph(), &ends);
        Self {
            is_used: used_states(game, is_watching || is_traced || schema.assets.is_empty()),
            needs_holding,
            live_bounds,
            is_quiet: [game.staked, game.corrected.0].into_iter().all(|id| {
                let value = if can_idle { g.value(idle.copy(id)) } else { graph.value(id) };
                value.map(f64::to_bits) == Some(0)
            }),
            starts_live: starts_live(game, schema),
            daily_states,
            is_daily,
        }
    }
}

fn used_states(game: &GameGraph, keeps_all: bool) -> Vec<bool> {
    let graph = &game.graph;
    if keeps_all {
        return vec![true; graph.states.len()];
    }
    let ends = game.ends.iter().map(|(_, holds)| holds.0);
    let faults = game.faults.iter().flat_map(|fault| [fault.when.0, fault.value]);
    let shown = game.fields.iter().chain(&game.figures).chain(&game.break_even).copied();
    let roots = [game.cash, game.worth, game.staked, game.corrected.0].into_iter();
    let needed = graph.needed(roots.chain(ends).chain(faults).chain(shown), true);
    graph.states.iter().map(|state| needed[state.value.index()]).collect()
}

fn starts_live(game: &GameGraph, schema: &Schema) -> bool {
    let g = Builder::like(&game.graph);
    let mut opening = Copier::new(&game.graph, &g);
    game.graph
        .states
        .iter()
        .for_each(|state| opening.bind_state(state.index, g.constant(state.initial)));
    opening.bind_parameter(Given::Peak.parameter(), g.constant(schema.start.to_f64()));
    opening.bind_parameter(Given::Days.parameter(), g.constant(0.0));
    game.ends.iter().all(|&(_, holds)| opening.copy_mask(holds) != g.mask(true))
}

/// What follows from the checks that compare a state with a constant.
fn live_bounds(graph: &Graph, ends: &[Mask]) -> Vec<[f64; 2]> {
    let mut bounds = vec![[f64::NEG_INFINITY, f64::INFINITY]; graph.states.len()];
    for holds in ends {
        let Term::Apply(op @ (Op::Less | Op::AtMost), [a, b, _]) = graph.term(holds.0) else {
            continue;
        };
        let is_strict = op == Op::AtMost;
        match (graph.term(a), graph.value(b), graph.value(a), graph.term(b)) {
            (Term::State(state), Some(low), ..) => {
                bounds[state][0] = bounds[state][0].max(if is_strict { low.next_up() } else { low })
            }
            (.., Some(high), Term::State(state)) => {
                bounds[state][1] =
                    bounds[state][1].min(if is_strict { high.next_down() } else { high })
            }
            _ => {}
        }
    }
    bounds
}

fn daily_states(graph: &Graph) -> (Vec<usize>, Vec<bool>) {
    let (mut states, mut is_daily) = (Vec::new(), vec![false; graph.len()]);
    for _ in 0..LONGEST_CHAIN {
        for id in graph.ids() {
            is_daily[id.index()] |= graph.is_daily(id)
                || matches!(graph.term(id), Term::Apply(..) | Term::Assume(..) | Term::Lookup(..))
                    && graph.operands(id).all(|operand| is_daily[operand.index()]);
        }
        let is_new =
            |state: &&State| !is_daily[state.value.index()] && is_daily[state.next.index()];
        let found: Vec<&State> = graph.states.iter().filter(is_new).collect();
        if found.is_empty() {
            break;
        }
        found.iter().for_each(|state| is_daily[state.value.index()] = true);
        states.extend(found.iter().map(|state| state.index));
    }
    (states, is_daily)
}
