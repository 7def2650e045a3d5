//! Labouchère's system. It keeps a list, which a rule file cannot.

use std::collections::VecDeque;
use std::sync::Arc;

use super::day::LAST_RESULT;
use crate::base::error::Result;
use crate::base::lanes::LANES;
use crate::base::money;
use crate::games::RustBot;
use crate::sim::game::{FieldSet, Game};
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
    let first_list: Arc<[i64]> = (1..=length).map(|step| step * base).collect();
    let (params, mut reads) = (Arc::new(params), FieldSet::default());
    reads.insert(LAST_RESULT);
    Ok(BotStrategy {
        game: game.clone(),
        needs: Needs {
            has_graph: false,
            reads,
            most_lanes: 2 * LANES,
            has_luck: false,
            narrated: false,
            external: false,
        },
        make: Box::new(move |_| {
            Ok(Box::new(Labouchere {
                first_list: first_list.clone(),
                params: params.clone(),
                list: VecDeque::new(),
            }))
        }),
    })
}

/// The list stops growing here, which bounds the memory of a run that can go on losing.
const LONGEST_LIST: usize = 2000;

struct Labouchere {
    first_list: Arc<[i64]>,
    params: Arc<Params>,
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
        match observation.view.exact(observation.lane, LAST_RESULT).to_i64() {
            Some(1..) => drop((self.list.pop_front(), self.list.pop_back())),
            Some(..=-1) if self.list.len() < LONGEST_LIST => self.list.push_back(self.ends()),
            _ => {}
        }
        if self.list.is_empty() {
            self.list.extend(self.first_list.iter());
        }
        today.amounts[0] = self.ends() as f64 / 100.0;
        today.choice = self.params.choice;
        today.quit = self.params.should_quit(&observation.view.worth(observation.lane));
        Ok(())
    }
}
