//! From a game and a strategy to their exact [`Chances`].

use super::budget::{Budget, Effort};
use super::by_day::{self, NEGLIGIBLE};
use super::chain::Chain;
use super::deciders::{ByPolicy, InGraph};
use super::explore::{Explored, explore};
use super::results::{Flow, Results};
use super::to_the_end;
use super::transition::{Transition, Wanted, no_chances};
use crate::base::error::{Error, Result};
use crate::base::total::Total;
use crate::sim::game::{Dynamics, End, Endings, EndingsGraph, Game, GameGraph, Outcome};
use crate::sim::model::{Participant, Parts};
use crate::sim::stats::{Chances, Outcomes};
use crate::sim::strategy::{PlayerConfig, Progress, Strategy};

/// Without a day limit, the days are followed for a chart until so little play goes on, or for so
/// many steps.
const CHARTED: (f64, usize) = (1e-3, 300_000_000);

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub game: &'a dyn Game,
    pub endings: Option<&'a Endings>,
    /// The day limit that the strategy was made for, and whether it holds.
    pub day_limit: u32,
    pub has_day_limit: bool,
}

impl Question<'_> {
    /// The graphs of the game and of the user's endings.
    pub(super) fn graphs(&self) -> Result<(Box<GameGraph>, Option<EndingsGraph>)> {
        let (schema, dynamics) =
            (self.game.schema(), self.game.dynamics_by_outcome(self.day_limit));
        let Dynamics::Graph(game) = dynamics else {
            let problem =
                format!("`{}` is played by code, whose outcomes cannot be listed", schema.game);
            return Err(Error::input(problem).help("play a sample of runs"));
        };
        if game.turns.is_some() {
            return Err(Error::input(format!(
                "a day of `{}` has turns, which only a sample can play",
                schema.game
            ))
            .help("play a sample of runs, or write the game with a day for each decision"));
        }
        if self.game.rows().is_some() || game.graph.warm_up > 0 {
            return Err(no_chances());
        }
        Ok((game, self.endings.map(|endings| endings.graph(schema, self.day_limit)).transpose()?))
    }

    /// Whether a run is won only by reaching a target.
    pub(super) fn has_target(&self) -> bool {
        self.game.schema().target.is_some() || self.endings.is_some_and(Endings::has_target)
    }

    /// Refuses states that have no end, where the days have none either.
    pub(super) fn check_is_closed(&self, explored: &Explored) -> Result<()> {
        if self.has_day_limit || explored.is_closed {
            return Ok(());
        }
        Err(Error::input("play without a day limit keeps reaching new states")
            .help("give a number of --days, or an end that every run meets, such as a `target`"))
    }

    /// The days that are explored.
    pub(super) fn horizon(&self) -> u32 {
        if self.has_day_limit { self.day_limit } else { self.day_limit / 2 }
    }
}

/// A `strategy` that plays a solution must have been prepared. The `drawdown` takes more states, and
/// the chances `by_day` take more work where there is no day limit.
pub fn work_out(
    question: Question,
    strategy: &dyn Strategy,
    [drawdown, by_day]: [bool; 2],
    budget: Budget,
    progress: Progress,
) -> Result<Chances> {
    let effort = &Effort::new(budget, progress);
    let (transition, explored) = states_of(question, strategy, drawdown, effort)?;
    let Explored { states, mut chain, .. } = explored;
    let mut results = Results::new(&transition, &states, question.has_target(), effort)?;
    drop(states);
    // A state that holds its day is stepped through only once, so fewer of them would save nothing.
    if transition.day.is_none() {
        chain.lump(&mut results.of_state);
    }
    let mut flow = match question.has_day_limit {
        true => {
            by_day::flow(&chain, &results, (question.day_limit, NEGLIGIBLE, usize::MAX), effort)?
        }
        false => to_the_end::flow(&chain, &results, effort)?,
    };
    if by_day && !question.has_day_limit {
        let days = (question.horizon(), CHARTED.0 + flow.endless, CHARTED.1);
        flow.by_day = by_day::flow(&chain, &results, days, effort)?.by_day;
    }
    Ok(chances(&chain, &results, flow, drawdown))
}

/// Whether a look at up to so many `states` shows that [`work_out`] would take at most about a second.
pub fn is_quick(
    question: Question,
    strategy: &dyn Strategy,
    states: usize,
    progress: Progress,
) -> bool {
    let found =
        states_of(question, strategy, false, &Effort::new(Budget::for_states(states), progress));
    found.is_ok_and(|(transition, explored)| {
        let days = if transition.day.is_some() { 1 } else { question.day_limit };
        explored.chain.targets.len() as u64 * u64::from(days) <= Budget::QUICK.steps
    })
}

fn states_of(
    question: Question,
    strategy: &dyn Strategy,
    drawdown: bool,
    effort: &Effort,
) -> Result<(Transition, Explored)> {
    let (game, endings) = question.graphs()?;
    let (graph, solution) = (strategy.rules()?, strategy.solution());
    let mut wanted =
        Wanted { drawdown, has_day_limit: question.has_day_limit, ..Wanted::default() };
    let participant = match (&graph, solution) {
        (Some(graph), _) => Participant::Graph(graph),
        (None, Some(solution)) => {
            (wanted.columns, wanted.day) = (solution.needs().reads, solution.reads_day());
            Participant::Outside
        }
        (None, None) => {
            return Err(Error::input(
                "it is a program or a person, whose memory cannot be looked into",
            )
            .help("write it as a rule file, or play a sample of runs"));
        }
    };
    let (schema, endings) = (question.game.schema(), endings.as_ref());
    let parts =
        Parts { schema, game: &game, participant, endings, is_watched: false, is_traced: false };
    let transition = Transition::new(&parts, wanted)?;
    let explored = match solution {
        None => explore(&transition, &mut InGraph, question.horizon(), effort)?,
        Some(solution) => {
            let config =
                PlayerConfig { seed: 0, day_limit: question.day_limit, path: effort.path() };
            let mut decider = ByPolicy::new(solution.player(&config)?, &transition, effort.path())?;
            explore(&transition, &mut decider, question.horizon(), effort)?
        }
    };
    question.check_is_closed(&explored)?;
    Ok((transition, explored))
}

fn chances(chain: &Chain, results: &Results, flow: Flow, has_drawdown: bool) -> Chances {
    let (mut of_result, mut totals) =
        (vec![Total::default(); results.len()], [Total::default(); 3]);
    for (state, &result) in results.of_state.iter().enumerate() {
        of_result[result as usize].add(flow.stops[state]);
        for [staked, corrected] in &chain.flows[chain.moves(state)] {
            let each = totals.iter_mut().zip([1.0, *staked, *corrected]);
            each.for_each(|(total, amount)| total.add(flow.visits[state] * amount));
        }
    }
    let possible =
        (0..).zip(of_result.iter().map(Total::value)).filter(|(_, chance)| *chance > 0.0);
    let possible: Vec<(u32, f64)> = possible.collect();
    let mean = |value: &dyn Fn(u32) -> f64| {
        Total::of(possible.iter().map(|&(result, chance)| chance * value(result)))
    };
    let outcomes = |value: &dyn Fn(u32) -> f64| {
        Outcomes::new(possible.iter().map(|&(result, chance)| (value(result), chance)))
    };
    let ends = End::ALL.map(|end| mean(&|result| (results.end(result) == end).into()));
    let rates =
        Outcome::ALL.map(|outcome| mean(&|result| (results.outcome(result) == outcome).into()));
    // The day on which a run quits is not played.
    let is_won_by_quitting =
        |result| results.end(result) == End::Quit && results.outcome(result) == Outcome::Won;
    let days_won = flow.days_won - mean(&|result| is_won_by_quitting(result).into());
    let is_won_endlessly =
        |result| results.end(result) == End::Days && results.outcome(result) == Outcome::Won;
    let has_days_to_win =
        flow.endless == 0.0 || mean(&|result| is_won_endlessly(result).into()) == 0.0;
    let won = rates[Outcome::Won as usize];
    let [mornings, staked, corrected] = totals.map(|total| total.value());
    let unless_endless = |value: f64| (flow.endless == 0.0).then_some(value);
    Chances {
        states: chain.states() as u64,
        rates,
        ends,
        endless: flow.endless,
        finals: outcomes(&|result| results.worth(result)),
        own: (0..results.figures())
            .map(|figure| outcomes(&|result| results.figure(result, figure)))
            .collect(),
        drawdown: has_drawdown.then(|| mean(&|result| results.drawdown(result))),
        days: unless_endless((mornings - ends[End::Quit as usize]).max(0.0)),
        days_to_win: (won > 0.0 && has_days_to_win).then(|| days_won.max(0.0) / won),
        staked: unless_endless(staked),
        corrected: unless_endless(corrected),
        by_day: flow.by_day,
    }
}
