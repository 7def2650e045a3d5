//! [`Policy`]: a plan by what a player can see, and its player.

use std::ops::Range;

use super::induction::{Plan, Stage, choice};
use super::menu::{CHOICE, IDLE, Menu, ORDERS, QUIT, QUITS};
use super::stationary::STOPS;
use crate::base::error::{Error, Result};
use crate::base::lanes::{Column, VectorPath};
use crate::sim::exact::explore::Explored;
use crate::sim::exact::function::Function;
use crate::sim::exact::rows::{RowSet, bits};
use crate::sim::exact::transition::Transition;
use crate::sim::game::{Choice, OWN_COLUMNS, Objective, Orders, Turn, View};
use crate::sim::kernel::Id;
use crate::sim::strategy::{Decision, Player};

/// Something that a policy reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    /// The game's column of this number.
    Column(usize),
    Day,
}

pub struct Policy {
    pub signs: Vec<Sign>,
    /// Their values in each situation that a player can be in.
    pub situations: RowSet,
    /// For each of those, its stages among all. Their choices are rows of `decisions`.
    pub rules: Vec<Rule>,
    stages: Vec<Stage>,
    pub decisions: RowSet,
    /// The situation of each state that has a move.
    pub of_state: Vec<u32>,
}

#[derive(Clone)]
pub struct Rule {
    stages: Range<u32>,
    /// The most days left that it has been worked out for.
    most_days_left: u32,
    weight: Weight,
    /// Whether the orders make any difference, or it ever quits.
    pub is_decision: bool,
}

/// How much it matters what is done in a state.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Weight {
    /// Nothing wins from there.
    Hopeless,
    /// All orders do the same.
    Forced,
    Firm,
}

/// A solved chain, with all that it was made from.
pub struct Solved<'a> {
    pub transition: &'a Transition,
    pub explored: &'a Explored,
    pub plan: &'a Plan,
    pub objective: Objective,
    /// The day limit, if the plan goes by the days left.
    pub days: Option<u32>,
    pub has_day_limit: bool,
}

/// What a player can see in the states that have a move.
pub struct Situations {
    signs: Vec<Sign>,
    situations: RowSet,
    /// Those states, and the situation of each.
    deciding: Vec<u32>,
    of_deciding: Vec<u32>,
}

impl Situations {
    pub fn new(transition: &Transition, explored: &Explored, path: VectorPath) -> Result<Self> {
        let Explored { states, chain, .. } = explored;
        let (signs, values): (Vec<Sign>, Vec<Id>) = signs(transition).into_iter().unzip();
        let deciding = Vec::from_iter(
            (0..states.len() as u32).filter(|&state| !chain.moves(state as usize).is_empty()),
        );
        let mut seen = Function::new(&transition.graph, &transition.values(), &values, path)?;
        let (situations, of_deciding) = seen.of_rows(states, &deciding)?;
        Ok(Self { signs, situations, deciding, of_deciding })
    }
}

impl Policy {
    /// Fails if the plan does different things in states that look alike.
    pub fn new(solved: &Solved, seen: Situations, menu: Menu) -> Result<Self> {
        let &Solved { transition, explored: Explored { states, chain, .. }, plan, days, .. } =
            solved;
        let Situations { signs, situations, deciding, of_deciding } = seen;
        let (mut rules, mut stages) = (Vec::<Rule>::new(), Vec::<Stage>::new());
        let (mut of_state, mut firsts, mut days_before) = (vec![0; states.len()], Vec::new(), 0);
        for (&state, &situation) in deciding.iter().zip(&of_deciding) {
            of_state[state as usize] = situation;
            while chain.reached[days_before] <= state {
                days_before += 1;
            }
            let (own, moves) = (plan.stages(state as usize), chain.moves(state as usize));
            let weight = match solved.objective {
                Objective::WinRate if own.iter().all(|stage| stage.choice == STOPS) => {
                    Weight::Hopeless
                }
                Objective::WinRate if moves.len() == 1 => Weight::Forced,
                _ => Weight::Firm,
            };
            // A run that cannot be won plays on to its ruin, unless it might then never end.
            let plays_on = solved.objective == Objective::WinRate
                && (solved.has_day_limit || moves.len() == 1);
            let stop = if plays_on { IDLE } else { QUITS };
            let decision =
                |choice: u32| if choice == STOPS { stop } else { menu.of_move[choice as usize] };
            let first = stages.len();
            for stage in own {
                let stage = Stage { choice: decision(stage.choice), ..*stage };
                stages.extend(
                    (stages[first..].last().map(|last| last.choice) != Some(stage.choice))
                        .then_some(stage),
                );
            }
            let rule = Rule {
                stages: first as u32..stages.len() as u32,
                most_days_left: days.map_or(u32::MAX, |days| days - days_before as u32),
                weight,
                is_decision: weight == Weight::Firm
                    && (moves.len() > 1 || own.iter().any(|stage| stage.choice == STOPS)),
            };
            match rules.get_mut(situation as usize) {
                None => {
                    rules.push(rule);
                    firsts.push(state);
                }
                Some(held) if held.weight < weight => {
                    (*held, firsts[situation as usize]) = (rule, state)
                }
                Some(held) if weight == Weight::Firm && !rule.agrees_with(held, &stages) => {
                    return Err(hidden(transition, states, [firsts[situation as usize], state]));
                }
                Some(_) => stages.truncate(first),
            }
        }
        Ok(Self { signs, situations, rules, stages, decisions: menu.kept, of_state })
    }

    pub fn stages(&self, situation: u32) -> &[Stage] {
        self.rules[situation as usize].own(&self.stages)
    }

    /// Whether the days left make a difference anywhere.
    pub fn has_stages(&self) -> bool {
        self.rules.iter().any(|rule| rule.stages.len() > 1)
    }

    /// Whether any decision has something in this `part`.
    pub fn uses(&self, part: usize) -> bool {
        (0..self.decisions.len() as u32).any(|decision| self.decisions.get(decision, part) != 0.0)
    }

    pub fn player(&self, day_limit: u32) -> impl Player {
        let actions = (ORDERS..self.decisions.width()).collect();
        PolicyPlayer {
            policy: self,
            day_limit,
            columns: vec![Column::default(); self.decisions.width()],
            actions,
        }
    }
}

impl Rule {
    fn own<'a>(&self, stages: &'a [Stage]) -> &'a [Stage] {
        &stages[self.stages.start as usize..self.stages.end as usize]
    }

    fn agrees_with(&self, other: &Self, stages: &[Stage]) -> bool {
        let (own, theirs, most) =
            (self.own(stages), other.own(stages), self.most_days_left.min(other.most_days_left));
        let mut changes = own.iter().chain(theirs).filter(|stage| stage.days_left <= most);
        changes.all(|stage| choice(own, stage.days_left) == choice(theirs, stage.days_left))
    }
}

/// What a player can read of the variables, without what only repeats the rest.
fn signs(transition: &Transition) -> Vec<(Sign, Id)> {
    let columns = transition.columns.iter().map(|&(column, value)| (Sign::Column(column), value));
    let mut all =
        Vec::from_iter(transition.day.map(|day| (Sign::Day, day)).into_iter().chain(columns));
    // A variable itself comes before what is made of it.
    let values = transition.values();
    all.sort_by_cached_key(|(sign, value)| {
        (transition.unknowns(*value).len(), *sign != Sign::Day && !values.contains(value))
    });
    let mut known = Vec::new();
    all.retain(|(_, value)| {
        let unknowns = transition.unknowns(*value);
        let is_new = unknowns.iter().any(|unknown| !known.contains(unknown));
        known.extend(unknowns.iter().filter(|_| unknowns.len() == 1));
        is_new
    });
    all.sort_by_key(|(sign, _)| match *sign {
        Sign::Day => (0, 0),
        Sign::Column(column) => (1 + usize::from(column >= OWN_COLUMNS), column),
    });
    all
}

/// The refusal of two `states` that look alike and call for different play.
fn hidden(transition: &Transition, states: &RowSet, [one, other]: [u32; 2]) -> Error {
    let differs = |&place: &usize| states.row(one)[place] != states.row(other)[place];
    let name = (0..states.width())
        .find(differs)
        .map_or("a value", |place| &transition.variables[place].name);
    Error::input(format!("the best play depends on {name}, which a strategy cannot read"))
        .help("see what knowing it is worth by moving it to [state] or naming it in `shown`, or search with `wagerlab tune`")
}

struct PolicyPlayer<'a> {
    policy: &'a Policy,
    day_limit: u32,
    /// One for each part of a decision.
    columns: Vec<Column>,
    actions: Vec<usize>,
}

impl Player for PolicyPlayer<'_> {
    fn reset(&mut self, _runs: Range<u64>) -> Result<()> {
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, view: &dyn View) -> Result<Decision<'_>> {
        let (policy, day) = (self.policy, Column::filled(f64::from(turn.day)));
        let column = |sign: &Sign| match *sign {
            Sign::Column(column) => view.column(turn.tile, column),
            Sign::Day => &day,
        };
        let (signs, mut row) = (Vec::from_iter(policy.signs.iter().map(column)), Vec::new());
        let days_left = (self.day_limit + 1).saturating_sub(turn.day);
        for lane in 0..turn.runs.len() {
            row.clear();
            row.extend(signs.iter().map(|values| bits(values[lane])));
            // Only a run that has ended is in no situation.
            let decision = policy
                .situations
                .find(&row)
                .map_or(IDLE, |found| choice(policy.stages(found), days_left));
            for (place, column) in self.columns.iter_mut().enumerate() {
                column[lane] = policy.decisions.get(decision, place);
            }
        }
        let (columns, actions) = (&self.columns[..], &self.actions[..]);
        let (choice, quit) = (Choice::Each(&columns[CHOICE]), Some(&columns[QUIT]));
        Ok(Decision::Orders(Orders { columns, actions, choice, quit }))
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}
}
