//! What a game registers if it can be solved, and `optimal`, the strategy that plays the solution.

use std::sync::{Arc, OnceLock};

use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::sim::game::{CASH, FieldSet, Game};
use crate::sim::strategy::{Needs, Player, PlayerConfig, Progress, Solution, Strategy};

type FindSolution = fn(&Arc<dyn Game>, u32, Progress) -> Result<Box<dyn Solution>>;

pub struct Solver {
    /// What `optimal` does in this game.
    pub about: &'static str,
    /// Whether it solves rules that have luck.
    pub takes_luck: bool,
    /// Solves the rules of its game for a day limit.
    pub solve: FindSolution,
}

/// What every solution needs: it goes by the day and the cash.
pub fn needs() -> Needs {
    let (mut reads, most_lanes) = (FieldSet::default(), 32 * LANES);
    reads.insert(CASH);
    Needs { has_graph: false, reads, most_lanes, has_luck: false, narrated: false, external: false }
}

/// A game's solution, worked out only when it is first needed.
pub struct Optimal {
    solve: FindSolution,
    game: Arc<dyn Game>,
    day_limit: u32,
    solution: OnceLock<Box<dyn Solution>>,
}

impl Optimal {
    pub const NAME: &str = "optimal";

    /// Fails if there is no `solver`, or if it cannot solve these rules.
    pub fn new(solver: Option<&Solver>, game: &Arc<dyn Game>, day_limit: u32) -> Result<Self> {
        let case = match solver {
            Some(solver) if solver.takes_luck || !game.has_luck() => {
                let (solve, game) = (solver.solve, game.clone());
                return Ok(Self { solve, game, day_limit, solution: OnceLock::new() });
            }
            Some(_) => " with luck",
            None => "",
        };
        Err(Error::input(format!("there is no solver for `{}`{case}", game.schema().game))
            .help("`wagerlab tune` is the tool here: it finds a strategy's best parameters"))
    }

    /// The solution, which the first call works out.
    pub fn solved(&self, progress: Progress) -> Result<&dyn Solution> {
        if let Some(solution) = self.solution() {
            return Ok(solution);
        }
        // Outside the lock: a thread of rayon's that waits for the solver takes on other work.
        let solution = (self.solve)(&self.game, self.day_limit, progress)?;
        Ok(&**self.solution.get_or_init(|| solution))
    }
}

impl Strategy for Optimal {
    fn needs(&self) -> Needs {
        needs()
    }

    fn prepare(&self, progress: Progress) -> Result<()> {
        self.solved(progress).map(drop)
    }

    fn solution(&self) -> Option<&dyn Solution> {
        self.solution.get().map(|solution| &**solution)
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        self.solved(Progress { path: config.path, report: &|_| Ok(()) })?.player(config)
    }
}
