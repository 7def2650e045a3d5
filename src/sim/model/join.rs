//! Joining a game, a strategy and the user's endings into one [`Model`].
//!
//! The graphs are copied into one several times over. Each [`Pass`] assumes a range for every state
//! and learns what the state can become, so the last pass simplifies with ranges that always hold.

use super::facts::GameFacts;
use super::step::{Flows, Model, OutsideStates, PlayerInputs, counted};
use super::turns::{TurnClock, bind_windows};
use crate::base::money::CEILING_CENTS;
use crate::sim::game::{Amounts, DayTurns, End, EndingsGraph, GameGraph, Given, Schema};
use crate::sim::kernel::{
    Builder, Copier, Graph, Id, Mask, Op, Range, Reduce, State, Term, Window,
};
use crate::sim::strategy::{Decided, StrategyGraph};

/// After this many passes, a state is assumed to be whatever its bounds allow.
const MOST_PASSES: usize = 8;
/// In a game of more values, that is assumed at once. Narrower ranges save less than two more passes cost.
const LARGE_GAME: usize = 20_000;

/// Who plays the game.
#[derive(Clone, Copy)]
pub enum Participant<'a> {
    Graph(&'a StrategyGraph),
    /// A player outside the graph, whose orders are copied in.
    Outside,
    /// The same, with each lane on a day of its own.
    Staggered,
}

pub struct Parts<'a> {
    pub schema: &'a Schema,
    pub game: &'a GameGraph,
    pub participant: Participant<'a>,
    pub endings: Option<&'a EndingsGraph>,
    /// Whether somebody outside the graph reads the fields of a run that has ended.
    pub is_watched: bool,
    /// Whether somebody reads the trace and the trades.
    pub is_traced: bool,
}

/// What one pass makes of the day of a live run that acts.
struct Pass {
    g: Builder,
    /// The game's states and then the strategy's, each with what it becomes as its `next`.
    states: Vec<State>,
    live: State,
    peak: State,
    days: State,
    /// Whether the run is live and does not quit.
    stays: Mask,
    /// With what a run would stake if it were let. The worth and the peak are not yet filled in.
    flows: Flows,
    inputs: OutsideStates,
    clock: Option<TurnClock>,
}

impl<'a> Parts<'a> {
    /// The step that plays a day of them all.
    pub fn join(&self) -> Model<'a> {
        self.join_for(matches!(self.participant, Participant::Staggered))
    }

    /// The same for lanes that are each on a day of their own, whoever plays.
    pub fn join_staggered(&self) -> Model<'a> {
        self.join_for(true)
    }

    fn join_for(&self, is_staggered: bool) -> Model<'a> {
        let facts = GameFacts::new(self.game, self.schema, self.is_watched, self.is_traced);
        let memory = match self.participant {
            Participant::Graph(strategy) => &strategy.graph.states[..],
            Participant::Outside | Participant::Staggered => &[],
        };
        let states: Vec<&State> = self.game.graph.states.iter().chain(memory).collect();
        let allowed = |state: &State, range: Range| {
            range.within(state.bounds).union(Range::of(state.initial))
        };
        let mut ranges = Vec::from_iter(states.iter().map(|state| Range::of(state.initial)));
        if self.game.graph.len() > LARGE_GAME {
            let moves = |state: &&State| !stays_put(&self.game.graph, state);
            for state in self.game.graph.states.iter().filter(moves) {
                ranges[state.index] = allowed(state, Range::ANY);
            }
        }
        // A turn has many flags and small counts, whose ranges are worth finding before they are widened.
        let patience = if self.game.turns.is_some() { 6 } else { 0 };
        for number in 1usize.. {
            let pass = self.pass(&facts, &states, &ranges, is_staggered);
            let grown = pass.states.iter().zip(&ranges).map(|(state, range)| {
                let next = pass.g.range(state.next).within(state.bounds);
                allowed(
                    state,
                    if number <= patience { range.union(next) } else { range.widened(next) },
                )
            });
            let grown = Vec::from_iter(grown);
            if grown == ranges {
                return self.finish(&facts, pass);
            }
            ranges = match number.saturating_sub(patience) {
                MOST_PASSES => states.iter().map(|state| allowed(state, Range::ANY)).collect(),
                _ => grown,
            };
        }
        unreachable!("the widest ranges cannot grow")
    }

    /// Copies the day, on the assumption that each of `originals` lies in its one of `ranges`.
    fn pass(
        &self,
        facts: &GameFacts,
        originals: &[&State],
        ranges: &[Range],
        is_staggered: bool,
    ) -> Pass {
        let game = self.game;
        let g = Builder::like(&game.graph)
            .with_day_zero(self.endings.is_some())
            .staggered(is_staggered);
        let copy = |(state, &range): (&&State, _)| g.state_in(state.initial, state.bounds, range);
        let mut states = Vec::from_iter(originals.iter().zip(ranges).map(copy));
        let (own, memory) = states.split_at_mut(game.graph.states.len());
        let start = self.schema.start.to_f64();
        let peak = g.state_in(start, Range::ANY, Range::whole(start, CEILING_CENTS as f64));
        let days = g.state(0.0, Range::ANY);

        let mut today = Copier::new(&game.graph, &g);
        today.bind_parameter(Given::Peak.parameter(), peak.value);
        let day = if game.turns.is_some() { g.add(counted(&g, days.value), 1.0) } else { g.day() };
        today.bind_day(day);
        today.bind_parameter(Given::Days.parameter(), g.max(g.subtract(day, 1.0), 0.0));
        self.bind_live_states(&g, facts, own, &mut today);
        let is_outside = !matches!(self.participant, Participant::Graph(_));
        let clock =
            game.turns.map(|turns| TurnClock::new(&g, day, copied(turns, &mut today), is_outside));
        let (decided, inputs) = match self.participant {
            Participant::Graph(strategy) => {
                let column = |column| game.column(column).map_or(peak.value, |id| today.copy(id));
                decision_of_graph(&g, strategy, memory, column, clock)
            }
            Participant::Outside | Participant::Staggered => decision_from_outside(&g, self.schema),
        };

        let live = g.state(g.value(g.mask(facts.starts_live).0).unwrap_or(0.0), Range::ANY);
        let quits = clock.map_or(decided.quit, |clock| g.and(clock.begins_day(&g), decided.quit));
        let stays = g.and(Mask(live.value), g.not(g.and(has_begun(&g), quits)));
        let acts =
            g.and(g.and(stays, has_begun(&g)), clock.map_or(g.mask(true), |clock| clock.is_due));
        today.bind_parameter(Given::Acts.parameter(), acts.0);
        today.bind_parameter(Given::Choice.parameter(), decided.choice);
        for (action, &order) in decided.orders.iter().enumerate() {
            today.bind_parameter(Given::Order(action).parameter(), order);
        }
        for (state, original) in own.iter_mut().zip(&game.graph.states) {
            if facts.is_used[state.index] {
                state.next = today.copy(original.next);
            }
        }
        today.copy_seldom();
        let mut faults = decided.faults;
        if let Some(clock) = clock {
            faults
                .iter_mut()
                .for_each(|fault| fault.when = g.and(clock.turns.is_asked, fault.when));
        }
        faults.extend(game.faults.iter().map(|fault| fault.copied(&mut today)));
        let (staked, corrected) = (today.copy(game.staked), today.copy_mask(game.corrected));
        let played = |amounts: &Amounts| match *amounts {
            Amounts::Steps { played, .. } => Some(today.copy(played)),
            Amounts::Repeated | Amounts::Any => None,
        };
        let amounts = game.amounts.iter().map(played).collect();
        let weights = game.draws.iter().map(|draw| draw.weight.map(|id| today.copy(id))).collect();
        let sayings = game.sayings.iter().map(|saying| saying.map(|id| today.copy(id))).collect();
        let worth = peak.value;
        let flows = Flows {
            acts,
            staked,
            corrected,
            worth,
            peak: worth,
            faults,
            amounts,
            weights,
            sayings,
        };
        Pass { g, states, live, peak, days, stays, flows, inputs, clock }
    }

    /// Has the game read its `states` with all that is known of them in a live run.
    fn bind_live_states(
        &self,
        g: &Builder,
        facts: &GameFacts,
        states: &[State],
        today: &mut Copier,
    ) {
        for (state, [low, high]) in states.iter().zip(&facts.live_bounds) {
            let is_bounded = (low.is_finite() || high.is_finite()) && !g.range(state.value).has_nan;
            let value = if is_bounded { g.assume(state.value, *low, *high) } else { state.value };
            // A constant would overwrite what an ended run keeps, where the game holds that still.
            let is_lost = g.value(value).is_some() && !facts.needs_holding[state.index];
            today.bind_state(state.index, if is_lost { state.value } else { value });
        }
        if g.graph().is_staggered || self.game.turns.is_some() {
            return;
        }
        // What is the same in all live runs is worked out once, and not read from each lane.
        for &state in &facts.daily_states {
            let State { next, initial, .. } = self.game.graph.states[state];
            let yesterday = g.window(Window::new(Reduce::Lag, 1), today.copy(next));
            let value = g.select(g.at_most(g.day(), 1.0), initial, yesterday);
            let (range, [low, high]) = (g.range(states[state].value), facts.live_bounds[state]);
            let bounded = || g.assume(value, range.low.max(low), range.high.min(high));
            today.bind_state(state, if range.has_nan { value } else { bounded() });
        }
    }

    /// Holds still the runs that do not act, and ends those that are over by the evening.
    fn finish(&self, facts: &GameFacts, pass: Pass) -> Model<'a> {
        let Pass { g, mut states, live, peak, days, stays, flows, inputs, clock } = pass;
        let (game, acts) = (self.game, flows.acts);
        // Between two days of a game with turns, a run waits for the others only if somebody looks on.
        let is_outside = !matches!(self.participant, Participant::Graph(_));
        let waits = clock.is_some() && (self.is_traced || self.is_watched || is_outside);
        for state in &mut states {
            let changes = match (clock, facts.needs_holding.get(state.index)) {
                // The strategy's memory.
                (Some(clock), None) => g.and(acts, clock.turns.is_asked),
                (_, Some(true)) => acts,
                _ if waits => acts,
                _ => has_begun(&g),
            };
            state.next = g.select(changes, state.next, state.value);
            g.set(*state, state.next);
        }
        states.truncate(game.graph.states.len());

        let mut evening = Copier::new(&game.graph, &g);
        states.iter().for_each(|state| evening.bind_state(state.index, state.next));
        let turns = game.turns.map(|turns| copied(turns, &mut evening));
        let is_day_over = turns.map_or(g.mask(true), |turns| g.not(turns.is_under_way(&g)));
        let ends_day = g.and(acts, is_day_over);
        let new_days = g.apply(Op::Count, &[days.value, ends_day.0]);
        g.set(days, new_days);
        evening.bind_parameter(Given::Days.parameter(), counted(&g, new_days));
        let day = if turns.is_some() { counted(&g, new_days) } else { g.day() };
        evening.bind_day(g.add(day, 1.0));
        let worth = g.select(is_day_over, evening.copy(game.worth), peak.value);
        let new_peak = g.max(peak.value, worth);
        g.set(peak, new_peak);
        evening.bind_parameter(Given::Peak.parameter(), new_peak);

        let counts = if facts.is_quiet { g.mask(true) } else { acts };
        let (staked, corrected) =
            (g.select(counts, flows.staked, 0.0), g.and(counts, flows.corrected));
        let mut goes_on = stays;
        for &(_, ends) in &game.ends {
            goes_on = g.and(goes_on, g.not(evening.copy_mask(ends)));
        }
        let mut users_end = g.constant(End::NONE);
        if let Some(endings) = self.endings {
            bind_tomorrows_draws(&g, game, &mut evening);
            let column = |column| match column {
                EndingsGraph::STAKED => total(&g, staked),
                _ => game.column(column).map_or(new_peak, |id| evening.copy(id)),
            };
            let met = end_met(&g, endings, ends_day, turns.map(|_| day), column);
            goes_on = g.and(goes_on, g.less(met.next, 0.0));
            users_end = met.value;
        }
        g.set(live, goes_on.0);

        let controls = |(clock, turns): (TurnClock, DayTurns)| {
            clock.controls(&g, g.and(goes_on, g.not(turns.is_asked)))
        };
        let turns = clock.zip(turns).map(controls);
        let flows = Flows { staked, corrected, worth, peak: new_peak, ..flows };
        let (live, days, peak) = (live.value, days.value, peak.value);
        Model { g, game, game_states: states, live, days, peak, users_end, flows, inputs, turns }
    }
}

/// Whether `state` plainly keeps its first value: it only ever chooses between that and itself.
fn stays_put(graph: &Graph, state: &State) -> bool {
    const MOST_CHOICES: usize = 32;
    let mut open = vec![state.next];
    for _ in 0..MOST_CHOICES {
        let Some(id) = open.pop() else { return true };
        match graph.term(id) {
            Term::Apply(Op::Select, [_, then, otherwise]) => open.extend([then, otherwise]),
            term if id == state.value || term == Term::Constant(state.initial.to_bits()) => {}
            _ => return false,
        }
    }
    false
}

/// The sum of the cents `staked` up to this evening, which stops at the ceiling.
fn total(g: &Builder, staked: Id) -> Id {
    let most = CEILING_CENTS as f64;
    let sum = g.state_in(0.0, Range::ANY, Range::whole(0.0, most));
    let next = g.min(g.add(sum.value, staked), most);
    g.set(sum, next);
    next
}

fn copied(turns: DayTurns, copier: &mut Copier) -> DayTurns {
    DayTurns { number: copier.copy(turns.number), is_asked: copier.copy_mask(turns.is_asked) }
}

/// Whether any warm-up is over.
fn has_begun(g: &Builder) -> Mask {
    g.at_most(1.0, g.day())
}

/// What `strategy` decides, given each `column` of the game. Sets the `next` of its `memory`.
fn decision_of_graph(
    g: &Builder,
    strategy: &StrategyGraph,
    memory: &mut [State],
    mut column: impl FnMut(usize) -> Id,
    clock: Option<TurnClock>,
) -> (Decided, OutsideStates) {
    let mut copier = Copier::new(&strategy.graph, g);
    for read in strategy.columns() {
        copier.bind_parameter(StrategyGraph::parameter(read), column(read));
    }
    let has_points = !strategy.graph.lists.is_empty();
    let point = has_points.then(|| input(g, Range::whole(0.0, u32::MAX.into())));
    point.iter().for_each(|&point| copier.bind_parameter(StrategyGraph::POINT, point));
    memory.iter().enumerate().for_each(|(index, state)| copier.bind_state(index, state.value));
    clock.inspect(|clock| clock.bind_strategy(g, &strategy.graph, &mut copier));
    let decided = strategy.copied(&mut copier);
    copier.copy_seldom();
    for (state, original) in memory.iter_mut().zip(&strategy.graph.states) {
        state.next = copier.copy(original.next);
    }
    (decided, OutsideStates { point, player: None })
}

fn decision_from_outside(g: &Builder, schema: &Schema) -> (Decided, OutsideStates) {
    let choices = schema.choices.as_ref().map_or(1, |choices| choices.options.len()) as f64;
    // Ranges of more than one number keep these states from being taken for constants.
    let player = PlayerInputs {
        choice: input(g, Range::whole(0.0, choices)),
        quit: input(g, Range::whole(0.0, 1.0)),
        orders: schema.actions.iter().map(|action| input(g, action.allowed)).collect(),
    };
    let decided = Decided {
        choice: g.assume(player.choice, 0.0, choices - 1.0),
        quit: g.unequal(player.quit, 0.0),
        orders: player.orders.clone(),
        faults: Vec::new(),
    };
    (decided, OutsideStates { point: None, player: Some(player) })
}

/// A state that is set from outside, within `range`.
fn input(g: &Builder, range: Range) -> Id {
    g.state_in(0.0, Range::ANY, range).value
}

/// Has `evening` read the draws that the next morning will show. Day 0 has those of day 1 already.
fn bind_tomorrows_draws(g: &Builder, game: &GameGraph, evening: &mut Copier) {
    for id in game.graph.ids() {
        if let Term::Input(input) = game.graph.term(id) {
            let input = &game.graph.inputs[input];
            evening.bind(id, g.select(has_begun(g), g.input(&input.tomorrow()), g.input(input)));
        }
    }
}

/// The state that keeps the end that `endings` give on day 0, or where a step `ends_day`. In a game
/// with turns, each run has its `own_day`.
fn end_met(
    g: &Builder,
    endings: &EndingsGraph,
    ends_day: Mask,
    own_day: Option<Id>,
    mut column: impl FnMut(usize) -> Id,
) -> State {
    let mut copier = Copier::new(&endings.graph, g);
    for id in endings.graph.ids() {
        if let Term::Parameter(read) = endings.graph.term(id) {
            copier.bind(id, column(read));
        }
    }
    let met = g.state(End::NONE, Range::ANY);
    let is_checked = g.or(ends_day, g.equal(g.day(), 0.0));
    if let Some(day) = own_day {
        copier.bind_day(day);
        bind_windows(g, &endings.graph, &mut copier, is_checked);
    }
    let next = g.select(is_checked, copier.copy(endings.end), met.value);
    g.set(met, next);
    State { next, ..met }
}
