//! [`BestPolicy`]: the best play of a game, as a strategy and as the answer of `solve`.

use super::induction::Plan;
use super::lessons::Lessons;
use super::menu::{Menu, QUIT};
use super::picture::picture;
use super::policy::{Policy, Sign, Situations, Solved};
use super::stationary::Stationary;
use super::term::Term;
use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::base::money::to_f64;
use crate::base::sync::side_by_side;
use crate::base::total::Total;
use crate::sim::exact::budget::{Budget, Effort};
use crate::sim::exact::components::Components;
use crate::sim::exact::explore::{Explored, explore};
use crate::sim::exact::results::Results;
use crate::sim::exact::to_the_end::is_surely_over;
use crate::sim::exact::transition::{Transition, Wanted};
use crate::sim::exact::work_out::Question;
use crate::sim::game::{FieldSet, Objective, Optimum, Outcome, Schema};
use crate::sim::model::{Participant, Parts};
use crate::sim::stats::trusted_digits;
use crate::sim::strategy::{
    Needs, Picture, Player, PlayerConfig, PolicyTable, Progress, Solution, Strategy,
};

/// Of a table of the policy.
const MOST_ROWS: usize = 1_000_000;
/// With more, a second thread pays for its start.
const MANY_STATES: usize = 20_000;

pub struct BestPolicy {
    schema: Schema,
    day_limit: u32,
    optimum: Optimum,
    policy: Policy,
    lessons: Lessons,
}

impl BestPolicy {
    /// It makes the win rate highest where there is a target, and else the mean final worth. Like any
    /// strategy, it may quit.
    pub fn find(problem: Question, progress: Progress) -> Result<Self> {
        let (effort, (game, endings)) = (&Effort::new(Budget::FULL, progress), problem.graphs()?);
        let (schema, endings, has_target) =
            (problem.game.schema(), endings.as_ref(), problem.has_target());
        if !has_target && !problem.game.has_money() {
            return Err(Error::input(
                "this game has neither money nor a way to win, so no play is best",
            )
            .help("say what is to be reached, as with --set 'rules.win_when=score >= 100'"));
        }
        let parts = Parts {
            schema,
            game: &game,
            participant: Participant::Outside,
            endings,
            is_watched: false,
            is_traced: false,
        };
        let wanted =
            Wanted { is_bare: true, has_day_limit: problem.has_day_limit, ..Wanted::default() };
        let transition = Transition::new(&parts, wanted)?;
        let mut menu = Menu::new(schema, &game, &transition, progress.path)?;
        let explored = explore(&transition, &mut menu, problem.horizon(), effort)?;
        problem.check_is_closed(&explored)?;

        let (chain, path) = (&explored.chain, progress.path);
        let objective = if has_target { Objective::WinRate } else { Objective::MeanFinal };
        let (planned, situations) = side_by_side(
            || best_plan(problem, &transition, &explored, effort),
            || Situations::new(&transition, &explored, path),
            chain.states() > MANY_STATES,
        );
        let (plan, days) = planned?;
        let value = Total::of(
            chain.start.iter().map(|&(state, chance)| chance * plan.values[state as usize]),
        );
        let unit = if has_target { 1.0 } else { schema.currency.per_dollar() as f64 };
        let optimum =
            Optimum { objective, value: Some(to_f64(&trusted_digits(value / unit))), exact: true };
        let solved = Solved {
            transition: &transition,
            explored: &explored,
            plan: &plan,
            objective,
            days,
            has_day_limit: problem.has_day_limit,
        };
        let policy = Policy::new(&solved, situations?, menu)?;
        let lessons = Lessons::new(&policy, (chain, &plan), schema, problem.day_limit);
        Ok(Self { schema: schema.clone(), day_limit: problem.day_limit, optimum, policy, lessons })
    }
}

/// The best moves, and the day limit if they go by the days left.
fn best_plan(
    problem: Question,
    transition: &Transition,
    explored: &Explored,
    effort: &Effort,
) -> Result<(Plan, Option<u32>)> {
    let has_target = problem.has_target();
    let (chain, results) =
        (&explored.chain, Results::new(transition, &explored.states, has_target, effort)?);
    let of_stopping = |&result: &u32| match has_target {
        true => f64::from(results.outcome(result) == Outcome::Won),
        false => results.worth(result),
    };
    let stops = Vec::from_iter(results.of_state.iter().map(of_stopping));
    // A run may quit, so no day limit lets it do better than it can without one.
    let is_timeless = !problem.has_day_limit || transition.day.is_some();
    let mut stationary = None;
    if is_timeless || explored.is_closed {
        let components = Components::new(chain);
        let best = Stationary::find(chain, &components, &stops, effort)?;
        let is_in_time =
            || is_surely_over(chain, &components, |state| best.chosen(state), problem.day_limit);
        stationary = (is_timeless || is_in_time()).then_some(best);
    }
    let days = stationary.is_none().then_some(problem.day_limit);
    let plan = match stationary {
        Some(best) => Plan::from(best),
        None => Plan::find(chain, &stops, problem.day_limit, effort)?,
    };
    Ok((plan, days))
}

impl Strategy for BestPolicy {
    fn needs(&self) -> Needs {
        let mut reads = FieldSet::default();
        for sign in &self.policy.signs {
            if let Sign::Column(column) = *sign {
                reads.insert(column);
            }
        }
        Needs {
            reads,
            has_graph: false,
            most_lanes: 32 * LANES,
            has_luck: false,
            narrated: false,
            external: false,
        }
    }

    fn player(&self, _config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        Ok(Box::new(self.policy.player(self.day_limit)))
    }
}

impl Solution for BestPolicy {
    fn optimum(&self) -> Optimum {
        self.optimum
    }

    fn reads_day(&self) -> bool {
        self.policy.signs.contains(&Sign::Day) || self.policy.has_stages()
    }

    fn sentences(&self) -> Vec<String> {
        self.lessons.sentences.clone()
    }

    /// A row for each stage of each situation in which there is something to decide.
    fn table(&self) -> PolicyTable {
        let Self { policy, schema, .. } = self;
        let mut situations = Vec::from_iter(
            (0..policy.rules.len() as u32).filter(|&at| policy.rules[at as usize].is_decision),
        );
        let values = |situation: u32| {
            (0..policy.signs.len()).map(move |sign| policy.situations.get(situation, sign))
        };
        situations.sort_by(|&a, &b| values(a).partial_cmp(values(b)).unwrap_or(a.cmp(&b)));
        let rules = situations.iter().flat_map(|&situation| {
            policy.stages(situation).iter().map(move |stage| (situation, stage))
        });
        let (signs, parts) = (
            policy.signs.iter().map(|&sign| Term::of_sign(schema, sign)),
            Term::of_decisions(schema),
        );
        let is_used = |&part: &usize| match part {
            QUIT => rules.clone().any(|(_, stage)| policy.decisions.get(stage.choice, QUIT) != 0.0),
            _ => policy.uses(part),
        };
        let (signs, has_stages) = (Vec::from_iter(signs), policy.has_stages());
        let used = Vec::from_iter(
            (0..parts.len()).filter(|&part| part != QUIT).chain([QUIT]).filter(is_used),
        );
        let mut columns = Vec::from_iter(signs.iter().map(|sign| sign.name.clone()));
        columns.extend(has_stages.then(|| Term::days_left().name));
        columns.extend(used.iter().map(|&part| parts[part].name.clone()));
        let stride = rules.clone().count().div_ceil(MOST_ROWS).max(1);
        let rows = rules.step_by(stride).map(|(situation, stage)| {
            let seen = signs.iter().zip(values(situation)).map(|(sign, value)| sign.cell(value));
            let orders =
                used.iter().map(|&part| parts[part].cell(policy.decisions.get(stage.choice, part)));
            seen.chain(has_stages.then(|| stage.days_left.to_string())).chain(orders).collect()
        });
        PolicyTable { columns, rows: rows.collect(), thinned: stride > 1 }
    }

    fn picture(&self) -> Option<Picture> {
        picture(&self.policy, &self.lessons.leading_signs, &self.schema)
    }
}
