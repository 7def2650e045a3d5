//! Labouchère's system. It keeps a list, which a rule file cannot.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Risk;
use super::rules::LAST_RESULT;
use crate::base::error::Result;
use crate::base::lanes::LANES;
use crate::base::money;
use crate::games::RustBot;
use crate::sim::game::{Field, FieldSet, Game, OrderRanges, Reading, Turns};
use crate::sim::strategy::{Bot, BotStrategy, Move, Needs, Observation, Params};

pub const BOT: RustBot = RustBot {
    name: "labouchere",
    about: "Stake the two ends of a list; cross them off after a win, append the stake after a loss.",
    defaults: &[("base", 5), ("length", 4)],
    make,
};

/// The list starts as `base`, twice `base`, and so on to `length` times `base`.
fn make(game: &Arc<dyn Game>, params: Params) -> Result<BotStrategy> {
    let base = params.number("base")?.cents(1)?;
    let length = params.number("length")?.count(1, 1000)? as i64;
    let first_list = (1..=length).map(|step| step * base).collect();
    let [_, stake_to_cap] = Risk::CAP_FIELDS.map(|name| game.schema().field(name).cloned());
    let mut reads = FieldSet::default();
    reads.insert(LAST_RESULT);
    if let Some(Field { reading: Reading::ColumnOfChoice(columns), .. }) = &stake_to_cap {
        reads.insert(columns[params.choice]);
    }
    if let Some(turns) = game.turns() {
        reads.insert(turns.riding);
        reads.insert(turns.dropped);
    }
    let orders = OrderRanges::only(game.schema(), 0, params.choice);
    let terms =
        Arc::new(ListTerms { first_list, params, stake_to_cap, turns: game.turns().cloned() });
    Ok(BotStrategy {
        game: game.clone(),
        orders: Some(orders),
        needs: Needs {
            has_graph: false,
            reads,
            most_lanes: 2 * LANES,
            has_luck: false,
            narrated: false,
            external: false,
        },
        make: Box::new(move |_| {
            Ok(Box::new(Labouchere { terms: terms.clone(), list: VecDeque::new() }))
        }),
    })
}

/// The list stops growing here, which bounds the memory of a run that can go on losing.
const LONGEST_LIST: usize = 2000;

/// What all runs share.
struct ListTerms {
    first_list: Vec<i64>,
    params: Params,
    stake_to_cap: Option<Field>,
    turns: Option<Turns>,
}

struct Labouchere {
    terms: Arc<ListTerms>,
    list: VecDeque<i64>,
}

impl Labouchere {
    fn ends(&self) -> i64 {
        let last = self.list.back().filter(|_| self.list.len() > 1);
        (self.list.front().unwrap_or(&0) + last.unwrap_or(&0)).min(money::CEILING_CENTS)
    }
}

impl Bot for Labouchere {
    fn decide(&mut self, observation: &Observation, today: &mut Move) -> Result<()> {
        let ListTerms { first_list, params, stake_to_cap, turns } = &*self.terms;
        let read = |column| observation.view.exact(observation.lane, column);
        if turns.as_ref().is_some_and(|turns| !read(turns.riding).is_zero()) {
            return Ok(());
        }
        let is_same_turn = turns.as_ref().is_some_and(|turns| !read(turns.dropped).is_zero());
        match read(LAST_RESULT).to_i64() {
            _ if is_same_turn => {}
            Some(1..) => drop((self.list.pop_front(), self.list.pop_back())),
            Some(..=-1) if self.list.len() < LONGEST_LIST => self.list.push_back(self.ends()),
            _ => {}
        }
        if self.list.is_empty() {
            self.list.extend(first_list);
        }
        let most = stake_to_cap.as_ref().map(|field| observation.number(field, params.choice));
        today.amounts[0] = (self.ends() as f64 / 100.0).min(most.unwrap_or(f64::INFINITY));
        today.choice = params.choice;
        today.quit = params.should_quit(&observation.view.worth(observation.lane));
        Ok(())
    }
}
