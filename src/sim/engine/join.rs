//! Joining a game's graph, a strategy's and the figures of a run into one kernel.
//!
//! The graphs are copied into one several times over. Each pass assumes a range for every state and
//! learns what the state can become, so the last pass simplifies with ranges that always hold.

use std::sync::Arc;

use super::game_facts::GameFacts;
use crate::base::lanes::VectorPath;
use crate::base::money::CEILING_CENTS;
use crate::sim::game::{FaultCheck, FieldSet, GameGraph, Given, Schema, Trade};
use crate::sim::kernel::{
    Builder, Copier, Evaluator, Id, Kernel, Mask, Op, Range, Reduce, State, Window,
};
use crate::sim::strategy::{Decided, StrategyGraph};

/// After this many passes, a state is assumed to be whatever its bounds allow.
const MOST_PASSES: usize = 8;

/// Who plays the game.
#[derive(Clone, Copy)]
pub enum Participant<'a> {
    Graph(&'a StrategyGraph),
    /// A player outside the kernel, whose orders are copied in.
    Outside,
    /// The same, with each lane on a day of its own. Only for a game without windows.
    Staggered,
}

/// A kernel that plays whole days, and the numbers of its outputs.
pub struct Joined {
    pub kernel: Arc<Kernel>,
    pub live: usize,
    /// The bits of an integer, as `corrected` is.
    pub days: usize,
    pub worth: usize,
    pub peak: usize,
    pub drawdown: usize,
    pub staked: usize,
    /// What has been set aside from `staked`, if that can outgrow an `f64`'s whole numbers.
    pub staked_carry: Option<usize>,
    /// That is done on each day that has none of these bits.
    pub carry_mask: u32,
    pub corrected: usize,
    /// The [`crate::sim::game::End`] that the checks give, as a number, or -1.
    pub end: usize,
    pub break_even: Option<usize>,
    pub figures: Vec<usize>,
    /// One for each of the schema's columns, if the kernel is traced.
    pub trace: Vec<usize>,
    pub trades: Vec<Trade<usize>>,
    /// One for each column that a strategy can read, if any is shown.
    pub fields: Vec<usize>,
    pub variant: Option<usize>,
    pub outside: Option<Outside>,
    pub faults: Option<FaultCheck>,
}

/// The outputs that take the orders of a player outside the kernel.
pub struct Outside {
    pub orders: Vec<usize>,
    pub choice: usize,
    pub quit: usize,
}

pub struct Join<'a> {
    pub schema: &'a Schema,
    pub game: &'a GameGraph,
    pub participant: Participant<'a>,
    /// The columns that somebody outside the kernel reads.
    pub shown: FieldSet,
    pub traced: bool,
}

impl Join<'_> {
    pub fn compile(&self, path: VectorPath, evaluator: Evaluator) -> Joined {
        let facts = GameFacts::new(self.game, self.schema, !self.shown.is_empty());
        let memory = match self.participant {
            Participant::Graph(strategy) => &strategy.graph.states[..],
            Participant::Outside | Participant::Staggered => &[],
        };
        let states: Vec<&State> = self.game.graph.states.iter().chain(memory).collect();
        let mut ranges: Vec<Range> = states.iter().map(|it| Range::of(it.initial)).collect();
        for pass in 1.. {
            let g = Builder::like(&self.game.graph);
            let copies = states
                .iter()
                .zip(&ranges)
                .map(|(it, &range)| g.state_in(it.initial, it.bounds, range));
            let copies: Vec<State> = copies.collect();
            let day = self.day(&g, &facts, &copies);
            let allowed = |state: &State, range: Range| {
                range.within(state.bounds).union(Range::of(state.initial))
            };
            let mut is_settled = true;
            for ((state, range), &next) in states.iter().zip(&mut ranges).zip(&day.next) {
                let grown = allowed(state, range.widened(g.range(next).within(state.bounds)));
                is_settled &= grown == *range;
                *range = grown;
            }
            if is_settled {
                return self.finish(g, &facts, &copies, day, path, evaluator);
            }
            if pass == MOST_PASSES {
                ranges = states.iter().map(|state| allowed(state, Range::ANY)).collect();
            }
        }
        unreachable!("the widest ranges cannot grow")
    }

    /// The day of a live run, given the game's states and then the strategy's.
    fn day(&self, g: &Builder, facts: &GameFacts, states: &[State]) -> Day {
        let (game, (own, memory)) = (self.game, states.split_at(self.game.graph.states.len()));
        let (start, ceiling) = (self.schema.start.to_f64(), CEILING_CENTS as f64);
        let peak = g.state_in(start, Range::ANY, Range::whole(start, ceiling));
        let days = g.state(0.0, Range::ANY);
        let mut copier = Copier::new(&game.graph, g);
        copier.bind_parameter(Given::Peak.parameter(), peak.value);
        let is_staggered = matches!(self.participant, Participant::Staggered);
        let today = match is_staggered {
            true => g.min(g.add(counted(g, days.value), 1.0), f64::from(g.day_limit())),
            false => g.day(),
        };
        copier.bind_day(today);
        copier.bind_parameter(Given::Days.parameter(), g.max(g.subtract(today, 1.0), 0.0));
        for (state, [low, high]) in own.iter().zip(&facts.live_bounds) {
            let is_bounded = (low.is_finite() || high.is_finite()) && !g.range(state.value).has_nan;
            let value = if is_bounded { g.assume(state.value, *low, *high) } else { state.value };
            // A constant would overwrite what an ended run keeps, where the game holds that still.
            let is_lost = g.value(value).is_some() && !facts.needs_holding[state.index];
            copier.bind_state(state.index, if is_lost { state.value } else { value });
        }
        for &state in facts.daily_states.iter().filter(|_| !is_staggered) {
            let State { next, initial, .. } = game.graph.states[state];
            let yesterday = g.window(Window { reduce: Reduce::Lag, days: 1 }, copier.copy(next));
            let value = g.select(g.at_most(g.day(), 1.0), initial, yesterday);
            let (range, [low, high]) = (g.range(own[state].value), facts.live_bounds[state]);
            let value = if range.has_nan {
                value
            } else {
                g.assume(value, range.low.max(low), range.high.min(high))
            };
            copier.bind_state(state, value);
        }
        let (mut variant, mut inputs, mut remembered) = (None, Vec::new(), Vec::new());
        let mut input = |range| {
            inputs.push(g.state_in(0.0, Range::ANY, range).value);
            inputs[inputs.len() - 1]
        };
        let choices = self.schema.choices.as_ref().map_or(1, |choices| choices.options.len());
        let decided = match self.participant {
            Participant::Graph(strategy) => {
                let mut theirs = Copier::new(&strategy.graph, g);
                for column in strategy.columns() {
                    let value = game.column(column).map_or(peak.value, |id| copier.copy(id));
                    theirs.bind_parameter(StrategyGraph::parameter(column), value);
                }
                if !strategy.graph.lists.is_empty() {
                    variant = Some(input(Range::whole(0.0, u32::MAX.into())));
                    theirs.bind_parameter(StrategyGraph::VARIANT, inputs[0]);
                }
                memory
                    .iter()
                    .enumerate()
                    .for_each(|(index, state)| theirs.bind_state(index, state.value));
                let decided = strategy.copied(&mut theirs);
                remembered
                    .extend(strategy.graph.states.iter().map(|state| theirs.copy(state.next)));
                decided
            }
            Participant::Outside | Participant::Staggered => Decided {
                // Ranges of more than one number keep these states from being taken for constants.
                choice: g.assume(
                    input(Range::whole(0.0, choices as f64)),
                    0.0,
                    (choices - 1) as f64,
                ),
                quit: g.unequal(input(Range::whole(0.0, 1.0)), 0.0),
                orders: self.schema.actions.iter().map(|action| input(action.allowed)).collect(),
                faults: Vec::new(),
            },
        };
        let live = g.state(g.value(g.mask(facts.starts_live).0).unwrap_or(0.0), Range::ANY);
        let has_begun = g.at_most(1.0, g.day());
        let stays = g.and(Mask(live.value), g.not(g.and(has_begun, decided.quit)));
        let acts = g.and(stays, has_begun);
        copier.bind_parameter(Given::Acts.parameter(), acts.0);
        copier.bind_parameter(Given::Choice.parameter(), decided.choice);
        for (action, &order) in decided.orders.iter().enumerate() {
            copier.bind_parameter(Given::Order(action).parameter(), order);
        }
        let mut next: Vec<Id> =
            game.graph.states.iter().map(|state| copier.copy(state.next)).collect();
        next.extend(remembered);
        let mut faults = decided.faults;
        faults.extend(game.faults.iter().map(|fault| fault.copied(&mut copier)));
        let (staked, corrected) = (copier.copy(game.staked), copier.copy_mask(game.corrected));
        Day { next, live, stays, acts, staked, corrected, faults, peak, days, variant, inputs }
    }

    /// Holds still the runs that do not act, and adds the figures and the checks.
    fn finish(
        &self,
        g: Builder,
        facts: &GameFacts,
        states: &[State],
        day: Day,
        path: VectorPath,
        evaluator: Evaluator,
    ) -> Joined {
        let (game, Day { peak, days, .. }) = (self.game, &day);
        let (&Day { live, stays, acts, .. }, has_begun) = (&day, g.at_most(1.0, g.day()));
        let mut evening = Copier::new(&game.graph, &g);
        for (&state, &next) in states.iter().zip(&day.next) {
            let is_held = facts.needs_holding.get(state.index) == Some(&true);
            let next = g.select(if is_held { acts } else { has_begun }, next, state.value);
            g.set(state, next);
            if state.index < game.graph.states.len() {
                evening.bind_state(state.index, next);
            }
        }
        let new_days = g.apply(Op::Count, &[days.value, acts.0]);
        evening.bind_parameter(Given::Days.parameter(), counted(&g, new_days));
        let worth = evening.copy(game.worth);
        let new_peak = g.max(peak.value, worth);
        g.set(*peak, new_peak);
        g.set(*days, new_days);
        evening.bind_parameter(Given::Peak.parameter(), new_peak);
        let goes_on =
            |so_far, &(_, ends): &(_, Mask)| g.and(so_far, g.not(evening.copy_mask(ends)));
        g.set(live, game.ends.iter().fold(stays, goes_on).0);

        let mut outputs = Vec::new();
        let mut output = |id: Id| {
            outputs.push(id);
            outputs.len() - 1
        };
        let counter = |next: &dyn Fn(Id) -> Id| {
            let state = g.state_in(0.0, Range::ANY, Range::whole(0.0, f64::MAX));
            g.set(state, next(state.value));
            state.value
        };
        let counts = if facts.is_quiet { g.mask(true) } else { acts };
        let (is_corrected, corrected) = (g.and(counts, day.corrected), g.state(0.0, Range::ANY));
        g.set(corrected, g.apply(Op::Count, &[corrected.value, is_corrected.0]));
        // The days whose stakes, with what an earlier carry has left, still add up exactly.
        let exact_days = (((1u64 << 53) - (1 << 40)) as f64
            / g.range(day.staked).high.clamp(1.0, CEILING_CENTS as f64))
            as u32;
        let can_overflow = exact_days < game.graph.day_limit;

        let mut now = Copier::new(&game.graph, &g);
        states
            .iter()
            .take(game.graph.states.len())
            .for_each(|it| now.bind_state(it.index, it.value));
        now.bind_parameter(Given::Peak.parameter(), peak.value);
        now.bind_parameter(Given::Days.parameter(), counted(&g, days.value));
        // The next morning of each run, even of one that has ended.
        now.bind_day(g.add(counted(&g, days.value), 1.0));
        let end = game.ends.iter().rev().fold(g.constant(-1.0), |later, &(end, holds)| {
            g.select(now.copy_mask(holds), f64::from(end as u8), later)
        });
        let mut trace = Vec::new();
        if self.traced {
            trace.extend(
                [game.cash, game.worth].iter().chain(&game.trace).map(|&id| output(now.copy(id))),
            );
            trace.push(output(g.kept(0.0, g.flag(is_corrected))));
        }
        let trades = game.trades.iter().filter(|_| self.traced);
        let trades = trades.map(|trade| trade.map(|id| output(now.copy(id)))).collect();
        let mut field = |column| match game.column(column) {
            _ if !self.shown.contains(column) => g.constant(f64::NAN),
            Some(id) => now.copy(id),
            None => peak.value,
        };
        let columns = if self.shown.is_empty() { 0 } else { game.columns() };
        let fields = (0..columns).map(|column| output(field(column))).collect();
        let outside = (!matches!(self.participant, Participant::Graph(_))).then(|| {
            let inputs: Vec<usize> = day.inputs.iter().map(|&id| output(id)).collect();
            Outside { choice: inputs[0], quit: inputs[1], orders: inputs[2..].to_vec() }
        });
        Joined {
            live: output(live.value),
            days: output(days.value),
            worth: output(now.copy(game.worth)),
            peak: output(peak.value),
            drawdown: output(counter(&|most| g.max(most, g.subtract(new_peak, worth)))),
            staked: output(counter(&|sum| g.add(sum, g.select(counts, day.staked, 0.0)))),
            staked_carry: can_overflow.then(|| output(counter(&|same| same))),
            carry_mask: (1 << exact_days.ilog2()) - 1,
            corrected: output(corrected.value),
            end: output(end),
            break_even: game.break_even.map(|id| output(now.copy(id))),
            figures: game.figures.iter().map(|&id| output(now.copy(id))).collect(),
            trace,
            trades,
            fields,
            variant: day.variant.map(&mut output),
            outside,
            faults: FaultCheck::new(&g, day.faults, acts, |next| output(g.kept(0.0, next))),
            kernel: Kernel::compile(&g.graph(), &outputs, path, evaluator).into(),
        }
    }
}

/// The days that the bits of `count` stand for.
fn counted(g: &Builder, count: Id) -> Id {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let number = g.subtract(g.apply(Op::Xor, &[count, g.constant(SHIFT)]), SHIFT);
    g.floor(g.assume(number, 0.0, g.day_limit().into()))
}

/// What one pass makes of the day of a live run that acts.
struct Day {
    /// What each of the game's states becomes, and then each of the strategy's.
    next: Vec<Id>,
    live: State,
    /// Whether the run is live and does not quit.
    stays: Mask,
    /// The same, once any warm-up is over.
    acts: Mask,
    staked: Id,
    corrected: Mask,
    faults: Vec<crate::sim::game::Fault>,
    peak: State,
    days: State,
    variant: Option<Id>,
    /// The states that are set from outside: the variant, or the choice, the quit and the orders.
    inputs: Vec<Id>,
}
