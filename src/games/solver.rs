//! What a game registers if it can be solved, and `optimal`, the strategy that plays the solution.

use std::sync::{Arc, OnceLock};

use super::GameKind;
use crate::error::{Error, Result};
use crate::game::{FieldSet, Rules};
use crate::lanes::LANES;
use crate::strategy::{Effort, Needs, Player, Seat, Solution, Strategy};

type Solve = fn(&Arc<dyn Rules>, u32, Effort) -> Result<Box<dyn Solution>>;

pub struct Solver {
    /// What `optimal` does in this game.
    pub about: &'static str,
    /// Whether it solves rules that have luck.
    pub takes_luck: bool,
    /// Solves the rules of its game for a day limit.
    pub solve: Solve,
}

/// What every solution needs: it goes by the day and the cash, which a table always keeps up.
pub fn needs() -> Needs {
    let (reads, most_lanes) = (FieldSet::default(), 32 * LANES);
    Needs { reads, most_lanes, has_luck: false, narrated: false, external: false }
}

/// A game's solution, worked out only when it is first needed.
pub struct Optimal {
    solve: Solve,
    rules: Arc<dyn Rules>,
    day_limit: u32,
    solution: OnceLock<Box<dyn Solution>>,
}

impl Optimal {
    pub const NAME: &str = "optimal";

    pub fn new(game: &GameKind, rules: &Arc<dyn Rules>, day_limit: u32) -> Result<Self> {
        let case = match &game.solver {
            Some(solver) if solver.takes_luck || !rules.has_luck() => {
                let (solve, rules) = (solver.solve, rules.clone());
                return Ok(Self { solve, rules, day_limit, solution: OnceLock::new() });
            }
            Some(_) => " with luck",
            None => "",
        };
        Err(Error::input(format!("there is no solver for `{}`{case}", game.name))
            .help("`wagerlab tune` is the tool here: it finds a strategy's best parameters"))
    }

    pub fn solved(&self, effort: Effort) -> Result<&dyn Solution> {
        if let Some(solution) = self.solution() {
            return Ok(solution);
        }
        // Outside the lock: a thread of rayon's that waits for the solver takes on other work.
        let solution = (self.solve)(&self.rules, self.day_limit, effort)?;
        Ok(&**self.solution.get_or_init(|| solution))
    }
}

impl Strategy for Optimal {
    fn needs(&self) -> Needs {
        needs()
    }

    fn prepare(&self, effort: Effort) -> Result<()> {
        self.solved(effort).map(drop)
    }

    fn solution(&self) -> Option<&dyn Solution> {
        self.solution.get().map(|solution| &**solution)
    }

    fn player(&self, seat: &Seat) -> Result<Box<dyn Player + '_>> {
        self.solved(Effort { path: seat.path, report: &|_| Ok(()) })?.player(seat)
    }
}
