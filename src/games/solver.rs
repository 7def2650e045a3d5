//! What a game registers if it can be solved, and `optimal`, the strategy that plays the solution.

use std::sync::{Arc, OnceLock};

use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::sim::exact::{BestPolicy, Question};
use crate::sim::game::{CASH, Endings, FieldSet, Game};
use crate::sim::strategy::{Needs, Player, PlayerConfig, Progress, Solution, Strategy};

type FindSolution = fn(&Arc<dyn Game>, u32, Progress) -> Result<Box<dyn Solution>>;

pub struct Solver {
    /// What `optimal` does in this game.
    pub about: &'static str,
    /// Whether it solves rules that have luck.
    pub takes_luck: bool,
    /// Whether play without a day limit is left to the solver of [`Self::OF_ANY_GRAPH`].
    pub needs_day_limit: bool,
    /// Solves the rules of its game for a day limit. `None` for that solver itself.
    pub solve: Option<FindSolution>,
}

impl Solver {
    /// For a game whose orders can be listed.
    pub const OF_ANY_GRAPH: Self = Self {
        about: "The solver's policy: the best chance of winning, or else the best mean.",
        takes_luck: true,
        needs_day_limit: false,
        solve: None,
    };
}

/// What `optimal` is to be the best play of.
#[derive(Clone)]
pub struct Problem {
    pub game: Arc<dyn Game>,
    pub endings: Option<Arc<Endings>>,
    pub day_limit: u32,
    pub has_day_limit: bool,
}

/// What the solution of a game's own solver needs: it goes by the day and the cash.
pub fn needs() -> Needs {
    let (mut reads, most_lanes) = (FieldSet::default(), 32 * LANES);
    reads.insert(CASH);
    Needs { has_graph: false, reads, most_lanes, has_luck: false, narrated: false, external: false }
}

/// A game's solution, worked out only when it is first needed.
pub struct Optimal {
    solve: Option<FindSolution>,
    problem: Problem,
    solution: OnceLock<Box<dyn Solution>>,
}

impl Optimal {
    pub const NAME: &str = "optimal";

    /// Fails if there is no `solver`, or if it cannot solve these rules.
    pub fn new(solver: Option<&Solver>, problem: Problem) -> Result<Self> {
        let game = problem.game.clone();
        let case = match solver {
            Some(solver) if solver.takes_luck || !game.has_luck() => {
                let solve =
                    solver.solve.filter(|_| problem.has_day_limit || !solver.needs_day_limit);
                // A game's own solver knows only the game's own ends.
                let mut ends = problem.endings.iter().flat_map(|endings| endings.entries());
                if let Some(entry) = ends.next().filter(|_| solve.is_some()) {
                    let error =
                        Error::input(format!("the solver cannot allow for `{}`", entry.key));
                    return Err(error.at(&entry.place).help("remove it, or leave out `optimal`"));
                }
                drop(ends);
                return Ok(Self { solve, problem, solution: OnceLock::new() });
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
        let Problem { ref game, ref endings, day_limit, has_day_limit } = self.problem;
        let solution = match self.solve {
            Some(solve) => solve(game, day_limit, progress)?,
            None => {
                let question = Question {
                    game: &**game,
                    endings: endings.as_deref(),
                    day_limit,
                    has_day_limit,
                };
                Box::new(BestPolicy::find(question, progress)?)
            }
        };
        Ok(&**self.solution.get_or_init(|| solution))
    }
}

impl Strategy for Optimal {
    fn needs(&self) -> Needs {
        let unsolved =
            || Needs { reads: self.solve.map_or(FieldSet::ALL, |_| needs().reads), ..needs() };
        self.solution().map_or_else(unsolved, |solution| solution.needs())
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
