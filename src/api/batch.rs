//! Runs that the caller steps.

use super::{Moves, Observations, Run, Scenario};
use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::base::text;
use crate::sim::engine::Slots;

const MOST_SLOTS: usize = 1 << 20;

/// A fixed number of slots, each with a run in play, which the caller steps a day at a time.
///
/// The slots start with runs 0, 1 and so on, on the luck that [`Scenario::run`] gives those runs.
pub struct Batch {
    slots: Slots,
    /// Of each slot, in the game's smallest unit.
    gains: Vec<f64>,
}

impl Scenario {
    /// A batch of so many `slots` of the game. The scenario's strategies play no part.
    pub fn batch(&self, slots: usize) -> Result<Batch> {
        if !(1..=MOST_SLOTS).contains(&slots) {
            return Err(Error::input(format!("a batch cannot have {slots} runs at once"))
                .help(format!("give a number from 1 to {}", text::grouped(MOST_SLOTS))));
        }
        let draft = self.settled()?;
        let scenario = draft.resolve_with(draft.load_rules()?, Vec::new())?;
        let day_limit = scenario.game.day_limit(scenario.days);
        let rules = (&scenario.game, scenario.endings.as_deref(), day_limit);
        let gains = vec![0.0; slots];
        Ok(Batch { slots: Slots::new(rules, slots, scenario.seed, VectorPath::chosen()?)?, gains })
    }
}

impl Batch {
    /// What a user must know of the rules and the data, such as a jump that looks like a split.
    pub fn warnings(&self) -> Vec<String> {
        self.slots.seen.morning.game.warnings()
    }

    /// What each slot's run sees before its next day.
    pub fn observations(&self) -> Observations {
        Observations(self.slots.seen.morning.clone())
    }

    /// Plays a day in each slot. A slot whose run had ended ignores its move, and takes the next run
    /// that has not been played. A move that the game cannot take is an error, and changes nothing.
    pub fn step(&mut self, moves: Moves) -> Result<()> {
        let seen = &self.slots.seen;
        let moves = moves.for_runs(&seen.morning)?;
        let start = seen.morning.game.schema().start.to_f64();
        let mut before = seen.worths.clone();
        seen.ended.iter().for_each(|&(slot, _)| before[slot] = start);
        self.slots.step(&moves)?;
        self.gains =
            self.slots.seen.worths.iter().zip(before).map(|(now, then)| now - then + 0.0).collect();
        Ok(())
    }

    /// The dollars by which the last step has changed each run's worth.
    pub fn gains(&self) -> Vec<f64> {
        let unit = self.slots.seen.morning.game.schema().currency.per_dollar() as f64;
        self.gains.iter().map(|gain| gain / unit).collect()
    }

    /// The runs that the last step has ended, each after its slot.
    pub fn ended(&self) -> impl Iterator<Item = (usize, Run)> {
        let (seen, morning) = (&self.slots.seen, &self.slots.seen.morning);
        seen.ended.iter().map(|&(slot, ref result)| {
            let (result, game) = (result.clone(), morning.game.clone());
            (slot, Run { number: morning.runs[slot], result, game })
        })
    }

    /// Gives every slot a new run: the next ones, or with a `seed` the first ones of that seed. On a
    /// rolling record, whose runs differ only in their start, a seed shuffles the order of the runs.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        self.gains.fill(0.0);
        self.slots.reset(seed)
    }
}
