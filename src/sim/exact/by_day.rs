//! Carrying the chances through a [`Chain`] one day at a time.

use std::ops::Range;

use super::arrivals::Arrivals;
use super::budget::Effort;
use super::chain::Chain;
use super::results::{Flow, Results};
use crate::base::error::Result;
use crate::base::total::Total;
use crate::sim::game::{End, Outcome};

/// A smaller chance counts as none. Processors are slow at numbers that are smaller still.
const TINY: f64 = 1e-290;
/// Work stops once play goes on with less than this chance, which even the ceiling of money makes
/// into nothing.
pub const NEGLIGIBLE: f64 = 1e-30;
/// The days between two looks at that chance.
const LOOK_EVERY: u32 = 16;

/// The flow of a chain with one move a state, over so many `days`. It stops early once the chance of
/// going on is below `least`, or it has taken `most_steps`.
pub fn flow(
    chain: &Chain,
    results: &Results,
    (days, least, most_steps): (u32, f64, usize),
    effort: &Effort,
) -> Result<Flow> {
    let (states, layout, arrivals) =
        (chain.states(), Layout::new(chain, results), Arrivals::new(chain));
    let (mut today, mut tomorrow, mut visits) =
        (chain.first_morning(), vec![0.0; states], vec![0.0; states]);
    let mut window = 0..chain.reached[0] as usize;
    let (mut by_day, mut ended, mut days_won, mut steps) =
        (Vec::new(), [0.0; 2], Total::default(), 0);
    let mut day = 0_u32;
    loop {
        for stop in layout.stops_in(&window) {
            let chance = today[stop.state];
            ended[0] += if stop.end == End::Ruin { chance } else { 0.0 };
            ended[1] += if stop.end == End::Target { chance } else { 0.0 };
            days_won.add(if stop.is_won { chance * f64::from(day) } else { 0.0 });
        }
        by_day.push(ended);
        let is_look = day.is_multiple_of(LOOK_EVERY);
        let is_over = || today[window.clone()].iter().sum::<f64>() < least || steps > most_steps;
        if day == days || is_look && is_over() {
            break;
        }
        let edges = chain.edges_from(window.clone());
        effort.spend(edges.len() + window.len(), f64::from(day) / f64::from(days))?;
        steps += edges.len() + window.len();
        let next = layout.after(&window);
        arrivals.carry(&next, &today, &mut tomorrow);
        effort.path().run(
            #[inline(always)]
            |_| {
                for (visits, chance) in
                    visits[window.clone()].iter_mut().zip(&mut today[window.clone()])
                {
                    *visits += std::mem::take(chance);
                }
                if is_look {
                    tomorrow[next.clone()]
                        .iter_mut()
                        .for_each(|chance| *chance *= f64::from(*chance >= TINY));
                }
            },
        );
        (today, tomorrow, window, day) = (tomorrow, today, next, day + 1);
    }
    // What is left before the last day is too little to count.
    let (mut stops, is_last_day) = (today, day == days);
    for state in 0..states {
        let result = results.of_state[state];
        if results.end(result) != End::Days {
            stops[state] += std::mem::take(&mut visits[state]);
        } else if !is_last_day {
            stops[state] = 0.0;
        } else if stops[state] > 0.0 && results.outcome(result) == Outcome::Won {
            days_won.add(stops[state] * f64::from(days));
        }
    }
    Ok(Flow { stops, visits, days_won: days_won.value(), endless: 0.0, by_day })
}

/// A state in which a run has ended.
struct Stop {
    state: usize,
    end: End,
    is_won: bool,
}

/// What makes a day of a chain quick.
struct Layout {
    /// For each state, the lowest target of it and of all later ones, and one more than the highest
    /// of it and of all earlier ones. Where the day is a part of the state, these bound one day's.
    bounds: Vec<[u32; 2]>,
    stops: Vec<Stop>,
}

impl Layout {
    fn new(chain: &Chain, results: &Results) -> Self {
        let (mut bounds, mut stops) = (Vec::new(), Vec::new());
        let mut highest = 0;
        for (state, &result) in results.of_state.iter().enumerate() {
            let targets = &chain.targets[chain.edges_of(state)];
            highest = targets.iter().fold(highest, |highest, target| highest.max(target + 1));
            bounds.push([targets.iter().copied().min().unwrap_or(u32::MAX), highest]);
            let end = if targets.is_empty() { results.end(result) } else { End::Days };
            if end != End::Days {
                stops.push(Stop { state, end, is_won: results.outcome(result) == Outcome::Won });
            }
        }
        for state in (1..bounds.len()).rev() {
            bounds[state - 1][0] = bounds[state - 1][0].min(bounds[state][0]);
        }
        Self { bounds, stops }
    }

    fn stops_in(&self, states: &Range<usize>) -> &[Stop] {
        let [start, end] = [states.start, states.end]
            .map(|edge| self.stops.partition_point(|stop| stop.state < edge));
        &self.stops[start..end]
    }

    /// The states that a day can lead to from `states`.
    fn after(&self, states: &Range<usize>) -> Range<usize> {
        let Some(last) = states.clone().last() else { return 0..0 };
        let end = self.bounds[last][1] as usize;
        (self.bounds[states.start][0] as usize).min(end)..end
    }
}
