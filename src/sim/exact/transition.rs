//! [`Transition`]: a model's day as a function of plain values, and of no more than it needs.
//!
//! The day's number, what windows remember and a draw that is shown a day early all become states
//! like any other. Those that no result depends on are then left out.

use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::sim::game::{Distribution, Draw, Fault, FieldSet, Schema};
use crate::sim::kernel::{Builder, Copier, Graph, Id, Range, State, Term, Window};
use crate::sim::model::{Model, Participant, Parts, PlayerInputs, counted};

/// What is asked of a transition besides the end of a run.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// The game's columns that a player outside the graph reads, and whether it reads the day.
    pub columns: FieldSet,
    pub day: bool,
    pub drawdown: bool,
    /// Whether only the end and the worth count, as they do for a solver.
    pub is_bare: bool,
    pub has_day_limit: bool,
}

/// A value that lasts from day to day.
pub struct Variable {
    /// For a message.
    pub name: String,
    pub value: Id,
    /// On the first morning, and on the next.
    pub first: Id,
    pub next: Id,
}

/// A draw of the day, as the value of its input.
pub struct Luck {
    pub draw: Draw,
    pub value: Id,
}

pub struct Transition {
    pub graph: Graph,
    /// The first is the mask that holds while the run goes on.
    pub variables: Vec<Variable>,
    pub luck: Vec<Luck>,
    /// What the chance of that luck is multiplied by: before the first morning, and on any day.
    pub weights: [Id; 2],
    /// The choice, the quit and each order of a player outside the graph.
    pub decisions: Vec<Id>,
    pub staked: Id,
    /// 1 or 0.
    pub corrected: Id,
    pub faults: Vec<Fault>,
    /// What each action is played with, where a solver may choose that.
    pub amounts: Vec<Option<Id>>,
    /// Made of the variables: the end, the worth, the worth that breaks even, the drawdown, and the
    /// game's own figures.
    pub results: Vec<Id>,
    /// The game's columns that are made of the variables too, with their numbers.
    pub columns: Vec<(usize, Id)>,
    /// If the future depends on it.
    pub day: Option<Id>,
}

/// The states of the new graph, with those that stand in for windows and for draws.
struct Memory {
    /// For each of the model's, and then any others.
    states: Vec<(String, State)>,
    /// The places among those of what each window remembers.
    windows: Vec<(Id, Window, std::ops::Range<usize>)>,
    luck: Vec<Luck>,
    /// For each of `luck`, the place of the state that keeps it for tomorrow, if one does.
    carried: Vec<Option<usize>>,
    /// For each of `luck`, the model's values of it today and tomorrow, where it has them.
    inputs: Vec<[Option<Id>; 2]>,
}

impl Transition {
    pub fn new(parts: &Parts, wanted: Wanted) -> Result<Self> {
        let model = parts.join_staggered();
        let results = results(&model, parts.schema, wanted);
        let mut morning = model.morning();
        let columns =
            Vec::from_iter((0..model.game.columns()).map(|column| morning.column(column)));
        let is_read = |column: &usize| wanted.columns.contains(*column);
        let read = (0..columns.len()).filter(is_read).map(|column| columns[column]);
        let flows = &model.flows;
        // A draw that is shown early is weighted as the next morning would have it.
        let draws = model.game.draws.iter();
        let early_weights = Vec::from_iter(
            draws.map(|draw| draw.weight.filter(|_| draw.is_shown).map(|id| morning.value(id))),
        );
        let mut roots = Vec::from_iter(results.iter().copied().chain(read).chain([model.live]));
        roots.extend([flows.staked, flows.corrected.0].into_iter().filter(|_| !wanted.is_bare));
        roots.extend(flows.faults.iter().flat_map(|fault| [fault.when.0, fault.value]));
        roots.extend(flows.amounts.iter().flatten().filter(|_| wanted.is_bare));
        roots.extend(wanted.day.then_some(model.days));
        roots.extend(flows.weights.iter().chain(&early_weights).flatten());

        let (old, g) = (model.g.graph(), Builder::new(model.g.day_limit(), 0));
        let needed = old.needed(roots.iter().copied(), true);
        let mut memory = Memory::new(&g, parts, &model, &needed)?;
        let live = state_of(&old, model.live);
        // Without a limit, no run comes near the last day that the graph was made for.
        let last_day = f64::from(old.day_limit) / if wanted.has_day_limit { 1.0 } else { 2.0 };
        let days = memory.states[state_of(&old, model.days).unwrap_or_default()].1.value;
        let day = g.add(counted(&g, days), 1.0);

        let initial =
            Vec::from_iter(memory.states.iter().map(|(_, state)| g.constant(state.initial)));
        let (_, mut firsts) = memory.day(&g, &old, &initial, None);
        let mornings = Vec::from_iter(memory.states.iter().map(|(_, state)| state.value));
        let (mut between, _) = memory.day(&g, &old, &mornings, Some(day));
        let mut of_live_run = mornings.clone();
        live.inspect(|&live| of_live_run[live] = g.mask(true).0);
        let (mut today, nexts) =
            memory.day(&g, &old, &of_live_run, Some(g.assume(day, 1.0, last_day)));
        if !old.has_day_zero {
            firsts[..old.states.len()].copy_from_slice(&initial[..old.states.len()]);
        }
        memory.states.iter().zip(&nexts).for_each(|((_, state), &next)| g.set(*state, next));

        let (results, columns): (Vec<Id>, Vec<Id>) = (
            results.iter().map(|&id| between.copy(id)).collect(),
            columns.iter().map(|&id| between.copy(id)).collect(),
        );
        let weights = [&firsts, &nexts]
            .map(|values| memory.early_weight(&g, &old, (values, day), &early_weights));
        let late =
            flows.weights.iter().zip(&memory.carried).filter(|(_, carried)| carried.is_none());
        let late = late.filter_map(|(weight, _)| *weight);
        let weights = [
            weights[0],
            late.fold(weights[1], |product, weight| g.multiply(product, today.copy(weight))),
        ];
        let [staked, corrected] = match wanted.is_bare {
            true => [g.constant(0.0); 2],
            false => [today.copy(flows.staked), g.flag(today.copy_mask(flows.corrected))],
        };
        let acts = today.copy_mask(flows.acts);
        let faults = flows.faults.iter().map(|fault| fault.copied(&mut today));
        let faults = faults.map(|fault| Fault { when: g.and(acts, fault.when), ..fault });
        let faults = Vec::from_iter(faults.filter(|fault| fault.when != g.mask(false)));
        let amounts = flows.amounts.iter().filter(|_| wanted.is_bare);
        let amounts = Vec::from_iter(amounts.map(|amount| amount.map(|amount| today.copy(amount))));
        let decisions =
            model.inputs.player.iter().flat_map(|PlayerInputs { choice, quit, orders }| {
                [choice, quit].into_iter().chain(orders)
            });
        let decisions = Vec::from_iter(decisions.map(|&id| today.copy(id)));

        let live = live.expect("a run can always end");
        let mut roots = [&results[..], &[mornings[live], staked, corrected, weights[1]]].concat();
        roots.extend((0..columns.len()).filter(is_read).map(|column| columns[column]));
        roots.extend(faults.iter().flat_map(|fault| [fault.when.0, fault.value]));
        roots.extend(amounts.iter().flatten().chain(wanted.day.then_some(&days)));
        let graph = g.take();
        let needed = graph.needed(roots, true);
        let is_variable = |&place: &usize| {
            let value = mornings[place];
            needed[value.index()] && graph.value(value).is_none() && !decisions.contains(&value)
        };
        let places = [live].into_iter().chain((0..mornings.len()).filter(|&place| place != live));
        let variables = Vec::from_iter(places.filter(is_variable).map(|place| Variable {
            name: std::mem::take(&mut memory.states[place].0),
            value: mornings[place],
            first: firsts[place],
            next: nexts[place],
        }));
        let at_first = graph.needed(variables.iter().map(|variable| variable.first), false);
        memory.luck.retain(|luck| needed[luck.value.index()] || at_first[luck.value.index()]);
        memory.luck.iter().try_for_each(|luck| check_is_finite(&luck.draw))?;
        let mut transition = Self {
            graph,
            variables,
            luck: memory.luck,
            weights,
            decisions,
            staked,
            corrected,
            faults,
            amounts,
            results,
            columns: Vec::new(),
            day: needed[days.index()].then_some(day),
        };
        let values = transition.values();
        let is_known = |(_, column): &(usize, Id)| {
            transition.unknowns(*column).iter().all(|id| values.contains(id))
        };
        transition.columns = columns.into_iter().enumerate().filter(is_known).collect();
        Ok(transition)
    }

    /// Those of the variables.
    pub fn values(&self) -> Vec<Id> {
        self.variables.iter().map(|variable| variable.value).collect()
    }

    /// The variables, draws and decisions that `value` is made of.
    pub fn unknowns(&self, value: Id) -> Vec<Id> {
        crate::sim::kernel::unknowns(&self.graph, &[value])
    }
}

fn state_of(graph: &Graph, value: Id) -> Option<usize> {
    if let Term::State(state) = graph.term(value) { Some(state) } else { None }
}

/// As [`Transition::results`] lists them.
fn results(model: &Model, schema: &Schema, wanted: Wanted) -> Vec<Id> {
    let (g, game, mut morning) = (&model.g, model.game, model.morning());
    let drawdown = g.state_in(0.0, Range::ANY, Range::whole(0.0, f64::MAX));
    g.set(drawdown, g.max(drawdown.value, g.subtract(model.flows.peak, model.flows.worth)));
    let mut results = vec![
        morning.end(),
        morning.value(game.worth),
        game.break_even.map_or(g.constant(schema.start.to_f64()), |worth| morning.value(worth)),
        if wanted.drawdown { drawdown.value } else { g.constant(0.0) },
    ];
    let figures = game.figures.iter().filter(|_| !wanted.is_bare);
    results.extend(figures.map(|&figure| morning.value(figure)));
    results
}

fn check_is_finite(Draw { name, distribution, .. }: &Draw) -> Result<()> {
    let help = match distribution {
        Distribution::Integer { .. } | Distribution::Pick { .. } => return Ok(()),
        Distribution::Recorded { .. } => return Err(no_chances()),
        Distribution::Uniform => {
            "draw it with `integer` or `pick`: pick(4, 1) is 1 with a chance of 20%"
        }
        Distribution::Normal => "draw it with `integer` or `pick`, or play a sample of runs",
        Distribution::Step { .. } | Distribution::Growth { .. } => "play a sample of runs",
    };
    Err(Error::input(format!("the draw `{name}` is continuous, so its outcomes cannot be listed"))
        .help(help))
}

/// The refusal of a game that plays a record.
pub fn no_chances() -> Error {
    Error::input("a record of the past has no stated chances to work with")
        .help("play a sample of runs, or the game without its data")
}

impl Memory {
    /// `needed` tells the values of the model that bear on anything.
    fn new(g: &Builder, parts: &Parts, model: &Model, needed: &[bool]) -> Result<Self> {
        let old = model.g.graph();
        let own = |state: &State| {
            (
                name(parts, model, state),
                g.state_in(state.initial, state.bounds, old.range(state.value)),
            )
        };
        let mut states = Vec::from_iter(old.states.iter().map(own));
        let (mut windows, mut remembered) = (Vec::new(), 0);
        for id in old.ids().filter(|id| needed[id.index()]) {
            match old.term(id) {
                Term::Window(window, _) => {
                    remembered += window.remembered();
                    check_windows(remembered)?;
                    let name = format!("a window of {}", text::counted(window.days.into(), "day"));
                    windows.push((id, window, states.len()..states.len() + window.remembered()));
                    states.extend(
                        (0..window.remembered())
                            .map(|_| (name.clone(), g.state(f64::NAN, Range::ANY))),
                    );
                }
                Term::Random(_) => {
                    return Err(Error::input(
                        "`random()` is continuous, so its outcomes cannot be listed",
                    )
                    .help("play a sample of runs, or a strategy without it"));
                }
                Term::Run => return Err(no_chances()),
                _ => {}
            }
        }
        let is_outside = !matches!(parts.participant, Participant::Graph(_));
        let (mut luck, mut carried) = (Vec::new(), Vec::new());
        for draw in &model.game.draws {
            let input = &model.game.graph.inputs[draw.input];
            let early = input_named(&old, input.tomorrow().name());
            let is_early =
                early.is_some_and(|id| needed[id.index()]) || draw.is_shown && is_outside;
            let value = || g.state_in(0.0, Range::ANY, input.range());
            carried.push(is_early.then_some(states.len()));
            states.extend(is_early.then(|| (format!("`{}`", draw.name), value())));
            luck.push((Luck { draw: draw.clone(), value: value().value }, input));
        }
        let names = luck
            .iter()
            .map(|(_, input)| [input.name().to_owned(), input.tomorrow().name().to_owned()]);
        let inputs = names.map(|names| names.map(|name| input_named(&old, &name))).collect();
        Ok(Self {
            states,
            windows,
            luck: luck.into_iter().map(|(luck, _)| luck).collect(),
            carried,
            inputs,
        })
    }

    /// The product of the `weights` of the draws that are carried, on a morning with these `values`.
    fn early_weight(
        &self,
        g: &Builder,
        old: &Graph,
        (values, day): (&[Id], Id),
        weights: &[Option<Id>],
    ) -> Id {
        let early = Vec::from_iter(
            weights.iter().zip(&self.carried).filter_map(|(weight, carried)| carried.and(*weight)),
        );
        let mut morning = (!early.is_empty()).then(|| self.day(g, old, values, Some(day)).0);
        let copies = early.into_iter().filter_map(|weight| Some(morning.as_mut()?.copy(weight)));
        copies.fold(g.constant(1.0), |product, weight| g.multiply(product, weight))
    }

    /// Copies the model's `day`, or else day 0, from a morning on which the states have these `values`.
    /// Gives the copier, and their values in the evening.
    fn day<'g>(
        &self,
        g: &'g Builder,
        old: &'g Graph,
        values: &[Id],
        day: Option<Id>,
    ) -> (Copier<'g>, Vec<Id>) {
        let (mut copier, mut evening) = (Copier::new(old, g), values.to_vec());
        copier.bind_day(day.unwrap_or(g.constant(0.0)));
        (0..old.states.len()).for_each(|state| copier.bind_state(state, values[state]));
        for ((luck, &carried), [today, tomorrow]) in
            self.luck.iter().zip(&self.carried).zip(&self.inputs)
        {
            let kept = carried.filter(|_| day.is_some()).map(|place| values[place]);
            today.inspect(|&today| copier.bind(today, kept.unwrap_or(luck.value)));
            tomorrow.inspect(|&tomorrow| copier.bind(tomorrow, luck.value));
            carried.inspect(|&place| evening[place] = luck.value);
        }
        for (id, window, places) in &self.windows {
            let (mut result, input) = (g.constant(f64::NAN), old.operands(*id).next());
            if let Some(input) = input.filter(|_| day.is_some() || window.starts_on_day_zero) {
                result = window.step(g, copier.copy(input), &mut evening[places.clone()]);
            }
            copier.bind(*id, result);
        }
        old.states.iter().for_each(|state| evening[state.index] = copier.copy(state.next));
        (copier, evening)
    }
}

fn check_windows(remembered: usize) -> Result<()> {
    let limit = limits::EXACT_WINDOW_DAYS;
    if remembered <= limit {
        return Ok(());
    }
    Err(Error::input(format!("the windows are past the limit of {limit} days for an exact answer"))
        .help("shorten them, or keep what they tell in a memory"))
}

fn input_named(graph: &Graph, name: &str) -> Option<Id> {
    let is_it = |&id: &Id| matches!(graph.term(id), Term::Input(input) if graph.inputs[input].name() == name);
    graph.ids().find(is_it)
}

/// What a message calls a `state` of the model.
fn name(parts: &Parts, model: &Model, state: &State) -> String {
    let game = parts.game;
    let own = match (game.graph.states.get(state.index), parts.participant) {
        (Some(original), _) => game.graph.name_of(state.index).or_else(|| {
            let is_it = |column| game.column(column) == Some(original.value);
            (0..game.columns())
                .filter(|&column| is_it(column))
                .find_map(|column| Some(&*parts.schema.field_of(column)?.name))
        }),
        (None, Participant::Graph(strategy)) => {
            strategy.graph.name_of(state.index - game.graph.states.len())
        }
        _ => None,
    };
    match own {
        Some(name) => format!("`{name}`"),
        None if state.value == model.days => "`day`".into(),
        None if state.value == model.peak => "`peak`".into(),
        None => "a total over the run, such as `staked` or the drawdown".into(),
    }
}
