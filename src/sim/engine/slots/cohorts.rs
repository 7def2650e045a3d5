//! [`Cohorts`]: a batch of one tile for the runs that start on the same step.

use std::sync::Arc;

use super::{Compiled, Seating, Seen};
use crate::base::error::{Error, Result};
use crate::base::lanes::LANES;
use crate::sim::engine::endings::Checker;
use crate::sim::engine::kernel_batch::KernelBatch;
use crate::sim::game::{BatchConfig, BatchState, Dynamics, Turn};
use crate::sim::strategy::{Moves, OrderColumns};

pub struct Cohorts<'a> {
    compiled: &'a Compiled,
    config: BatchConfig,
    all: Vec<Cohort<'a>>,
    orders: OrderColumns,
}

struct Cohort<'a> {
    state: Box<dyn BatchState + Send + 'a>,
    checker: Option<Checker<'a>>,
    runs: Vec<u64>,
    /// The slot and the lane of each run whose end has not been told.
    seats: Vec<(usize, usize)>,
    played: u32,
}

impl<'a> Cohorts<'a> {
    pub(super) fn new(compiled: &'a Compiled, config: BatchConfig) -> Self {
        let orders = OrderColumns::new(compiled.game.schema(), LANES);
        Self { compiled, config, all: Vec::new(), orders }
    }

    fn cohort(&self, starts: &[(usize, u64)]) -> Result<Cohort<'a>> {
        let Compiled { game, kernel, checks, day_limit, .. } = self.compiled;
        let state: Option<Box<dyn BatchState + Send>> = match kernel {
            Some((graph, joined)) => Some(Box::new(KernelBatch::new(
                game.schema(),
                graph,
                joined,
                self.config.seed,
                None,
            ))),
            None => match game.dynamics(*day_limit) {
                Dynamics::Scalar(make) => make.movable_batch(&self.config),
                Dynamics::Graph(_) => None,
            },
        };
        let mut state = state.ok_or_else(|| {
            Error::input("a game of your own in Rust cannot be stepped")
                .help("enter a bot, or write the game as a game file")
        })?;
        let (runs, mut checker) =
            (Vec::from_iter(starts.iter().map(|it| it.1)), checks.as_ref().map(Checker::new));
        state.reset(&runs);
        checker.iter_mut().for_each(|checker| checker.reset(&runs));
        let seats = starts.iter().enumerate().map(|(lane, start)| (start.0, lane)).collect();
        Ok(Cohort { state, checker, runs, seats, played: 0 })
    }
}

impl Cohort<'_> {
    /// Ends the day that has been played, opens the next, and shows it.
    fn turn_day(&mut self, day_limit: u32, seen: &mut Seen) -> Result<()> {
        let Self { state, checker, runs, seats, played } = self;
        let turn = Turn { day: *played, tile: 0, runs };
        checker.iter_mut().for_each(|checker| checker.check(&turn, &mut **state));
        if *played < day_limit {
            state.open(&Turn { day: *played + 1, ..turn })?;
        }
        state.refresh(0, runs);
        let morning = Arc::make_mut(&mut seen.morning);
        morning.copy_lanes(&**state, seats);
        seats.retain(|&(slot, lane)| {
            morning.days[slot] = state.days_played(lane) + 1;
            seen.worths[slot] = state.worth(lane).to_f64();
            // A run that is over before its first day is told of after the caller's first move.
            let is_over = *played == day_limit || *played > 0 && state.live(0)[lane] == 0.0;
            if is_over {
                let result = seen.results[slot].insert(state.result(lane));
                checker.iter().for_each(|checker| checker.amend(lane, result));
            }
            !is_over
        });
        Ok(())
    }
}

impl Seating for Cohorts<'_> {
    fn step(&mut self, moves: &Moves, starts: &[(usize, u64)], seen: &mut Seen) -> Result<()> {
        let Compiled { game, day_limit, .. } = self.compiled;
        for cohort in &mut self.all {
            self.orders.take(
                game.schema(),
                moves,
                cohort.seats.iter().map(|&(slot, lane)| (slot, lane..lane + 1)),
            );
            cohort.played += 1;
            let turn = Turn { day: cohort.played, tile: 0, runs: &cohort.runs };
            cohort.state.play(&turn, &self.orders.of_tile(0))?;
            cohort.turn_day(*day_limit, seen)?;
        }
        self.all.retain(|cohort| !cohort.seats.is_empty());
        for starts in starts.chunks(LANES) {
            let mut cohort = self.cohort(starts)?;
            cohort.turn_day(*day_limit, seen)?;
            self.all.push(cohort);
        }
        Ok(())
    }
}
