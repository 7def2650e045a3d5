//! The fastest plan as a solution: played, told and drawn.

use std::ops::Range;
use std::sync::Arc;

use super::plan::{Fastest, PlanMove, fastest_plan};
use super::{Action, Investment};
use crate::base::error::Result;
use crate::base::lanes::Column;
use crate::base::money::{Currency, things};
use crate::base::text::{counted, grouped};
use crate::games::solver::{self, Solver};
use crate::players::person::downcast;
use crate::sim::game::{Choice, Game, Objective, Optimum, Orders, Turn, View};
use crate::sim::strategy::{
    Decision, Needs, Picture, Player, PlayerConfig, PolicyTable, Progress, Solution, Strategy,
};

pub const SOLVER: Solver = Solver {
    about: "The solver's plan: the fewest days to the target, in rules without luck.",
    takes_luck: false,
    needs_day_limit: false,
    solve: Some(solve),
};

/// The days with moves that sentences tell; the table has all.
const MOST_TOLD: usize = 12;

fn solve(rules: &Arc<dyn Game>, day_limit: u32, progress: Progress) -> Result<Box<dyn Solution>> {
    Ok(Box::new(fastest_plan(&downcast::<Investment>(rules), day_limit, progress.report)?))
}

impl Fastest {
    fn moves(&self) -> &[PlanMove] {
        self.plan.as_ref().map_or(&[], |plan| &plan.moves)
    }

    /// Each day with moves, and what is done on it.
    fn busy_days(&self) -> Vec<(u32, String)> {
        let entry = |moves: &[PlanMove]| {
            (moves[0].day, moves.iter().map(told).collect::<Vec<_>>().join(", then "))
        };
        self.moves().chunk_by(|a, b| a.day == b.day).map(entry).collect()
    }
}

fn told(PlanMove { action, count, .. }: &PlanMove) -> String {
    match action {
        Action::SellGold => format!("sell {} of gold", things(count, "bar")),
        Action::SellRealEstate => format!("sell {} of real estate", things(count, "unit")),
        Action::BuyRealEstate => "buy real estate".into(),
        Action::Loan => "take a loan".into(),
        Action::BuyGold => format!("buy {} of gold", things(count, "bar")),
    }
}

impl Solution for Fastest {
    fn optimum(&self) -> Optimum {
        let value = self.plan.as_ref().map(|plan| plan.days.into());
        Optimum { objective: Objective::Days, value, exact: self.exact }
    }

    fn sentences(&self) -> Vec<String> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let busy_days = self.busy_days();
        let days = busy_days.iter().take(MOST_TOLD);
        let mut sentences: Vec<String> =
            days.map(|(day, moves)| format!("Day {}: {moves}.", grouped(day))).collect();
        if busy_days.len() > MOST_TOLD {
            let more = counted((busy_days.len() - MOST_TOLD) as u64, "more day");
            sentences.push(format!("It acts on {more}, which the policy's table lists."));
        }
        let days = if busy_days.is_empty() { "every day" } else { "all other days" };
        let cash = Currency::Units.pretty(&plan.cash);
        sentences.push(format!("It lets {days} pass, and ends with {cash} in cash."));
        sentences
    }

    fn table(&self) -> PolicyTable {
        let row = |planned: &PlanMove| {
            vec![planned.day.to_string(), planned.action.name().into(), planned.count.to_string()]
        };
        let rows = self.moves().iter().map(row).collect();
        PolicyTable {
            columns: ["day", "action", "count"].map(String::from).into(),
            rows,
            thinned: false,
        }
    }

    fn picture(&self) -> Option<Picture> {
        let plan = self.plan.as_ref().filter(|plan| !plan.moves.is_empty())?;
        let arrival = (plan.days, "the target is reached".to_owned());
        Some(Picture::Timeline(self.busy_days().into_iter().chain([arrival]).collect()))
    }
}

impl Strategy for Fastest {
    fn needs(&self) -> Needs {
        solver::needs()
    }

    fn player(&self, _seat: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        let actions = Action::ALL.map(|action| action as usize);
        Ok(Box::new(PlanPlayer { moves: self.moves(), counts: Default::default(), actions }))
    }
}

struct PlanPlayer<'a> {
    moves: &'a [PlanMove],
    counts: [Column; Action::ALL.len()],
    actions: [usize; Action::ALL.len()],
}

impl Player for PlanPlayer<'_> {
    fn reset(&mut self, _runs: Range<u64>) -> Result<()> {
        Ok(())
    }

    fn decide(&mut self, turn: &Turn, _view: &dyn View) -> Result<Decision<'_>> {
        self.counts.fill(Column::default());
        let from_today =
            &self.moves[self.moves.partition_point(|planned| planned.day < turn.day)..];
        for today in from_today.iter().take_while(|planned| planned.day == turn.day) {
            self.counts[today.action as usize].fill(today.count.to_f64());
        }
        let (columns, actions) = (&self.counts, &self.actions);
        Ok(Decision::Orders(Orders { columns, actions, choice: Choice::Same(0), quit: None }))
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}
}
