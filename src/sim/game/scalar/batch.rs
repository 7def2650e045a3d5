//! A batch of runs of a game that is written for one, with the figures that every game keeps.

use std::mem::take;

use super::{Notes, RunDay, ScalarGame};
use crate::base::error::Result;
use crate::base::lanes::{Column, ColumnStore, LANES, locate};
use crate::base::luck::TileLuck;
use crate::base::money::Amount;
use crate::sim::game::{
    BatchConfig, BatchState, CASH, Cells, DayEvent, End, EndingsGraph, Kind, OWN_COLUMNS, Orders,
    Outcome, PEAK, Reading, Role, RunResult, Schema, TraceColumn, Turn, View, WORTH,
};
use crate::sim::kernel::{Past, Term};

/// A run's figures at the end of its last whole day, so that quitting leaves them as they are.
#[derive(Default)]
struct Figures {
    end: Option<End>,
    days: u32,
    worth: Amount,
    peak: Amount,
    drawdown: Amount,
    staked: Amount,
    corrected: u32,
}

impl Figures {
    #[inline]
    fn close_day(&mut self, worth: Amount, notes: &Notes) {
        self.days += 1;
        self.staked += &notes.staked;
        self.corrected += u32::from(notes.corrected);
        let fall = &self.peak - &worth;
        if fall.is_negative() {
            self.peak = worth.clone();
        } else if fall > self.drawdown {
            self.drawdown = fall;
        }
        self.worth = worth;
    }
}

struct Run<State> {
    state: State,
    notes: Notes,
    figures: Figures,
    /// What the windows of `lose_when` and `win_when` remember.
    past: Past,
}

/// The [`BatchState`] of a [`ScalarGame`] game.
pub struct ScalarBatch<'a, Game: ScalarGame> {
    game: &'a Game,
    schema: &'a Schema,
    config: BatchConfig,
    /// The columns that the strategy reads.
    shown: Vec<usize>,
    /// The column of each field that the trace shows.
    positions: Vec<(usize, Kind)>,
    /// The game's columns, and then the one that says which lanes are live.
    columns: ColumnStore,
    live_column: usize,
    luck: Vec<TileLuck>,
    schedule: Game::DaySchedule,
    /// The day that `schedule` is of.
    scheduled: u32,
    /// Room for the values of the endings.
    values: Vec<f64>,
    runs: Vec<Run<Game::State>>,
}

impl<'a, Game: ScalarGame> ScalarBatch<'a, Game> {
    pub fn new(game: &'a Game, schema: &'a Schema, config: &BatchConfig) -> Self {
        let read = schema.fields.iter().filter_map(|field| match field.reading {
            Reading::Column(column) => Some(column),
            _ => None,
        });
        let position = |column: &TraceColumn| match schema.field(&column.name)?.reading {
            Reading::Column(at) if column.role == Role::Position => Some((at, column.kind)),
            _ => None,
        };
        let luck = game.luck(config.seed).into_iter().map(|key| TileLuck::new(key, config.path));
        Self {
            game,
            schema,
            config: config.clone(),
            shown: read.clone().filter(|&column| config.reads.contains(column)).collect(),
            positions: schema.own_columns().iter().map_while(position).collect(),
            columns: ColumnStore::default(),
            live_column: read.max().map_or(OWN_COLUMNS, |last| last + 1),
            luck: luck.collect(),
            schedule: Game::DaySchedule::default(),
            scheduled: 0,
            values: Vec::new(),
            runs: Vec::new(),
        }
    }

    fn new_run(&self) -> Run<Game::State> {
        let state = self.game.start();
        let (worth, endings) = (self.game.worth(&state), self.config.endings.as_ref());
        let flows = self.schema.own_columns().len() - self.positions.len();
        let flows = vec![Amount::ZERO; if self.config.traced { flows } else { 0 }];
        Run {
            state,
            notes: Notes { flows, news: self.config.narrated.then(Vec::new), ..Notes::default() },
            figures: Figures { peak: worth.clone(), worth, ..Figures::default() },
            past: endings.map(|endings| Past::new(&endings.graph)).unwrap_or_default(),
        }
    }

    /// Makes the opening checks of the new run in `lane`.
    fn start(&mut self, lane: usize) {
        self.columns.set(lane, self.live_column, 1.0);
        self.check(lane);
        self.show(lane);
    }

    /// Ends the run in `lane` if it is over. The game's ruin comes first, and then the user's ends.
    #[inline(always)]
    fn check(&mut self, lane: usize) {
        let own = self.game.check(&self.runs[lane].state);
        let is_decided = own == Some(End::Ruin) || self.config.endings.is_none();
        let end = if is_decided { own } else { self.users_end(lane).or(own) };
        if let Some(end) = end {
            self.finish(lane, end);
        }
    }

    #[inline(never)]
    fn users_end(&mut self, lane: usize) -> Option<End> {
        let endings = self.config.endings.as_ref()?;
        let (mut past, mut values) = (take(&mut self.runs[lane].past), take(&mut self.values));
        let column = |term| match term {
            Term::Parameter(EndingsGraph::STAKED) => self.runs[lane].figures.staked.to_f64(),
            Term::Parameter(column) => self.exact(lane, column).to_f64(),
            _ => unreachable!("endings read only the game's columns"),
        };
        endings.graph.evaluate(self.days_played(lane), &mut past, &mut values, column);
        let end = End::of_number(values[endings.end.index()]);
        (self.runs[lane].past, self.values) = (past, values);
        end
    }

    /// The day that `lane` is to play, with the schedule made for it.
    #[inline(always)]
    fn schedule_for(&mut self, lane: usize) -> u32 {
        let day = self.days_played(lane) + 1;
        if std::mem::replace(&mut self.scheduled, day) != day {
            self.game.schedule(day, &mut self.schedule);
        }
        day
    }

    /// Brings up to date what the strategy reads of a lane.
    #[inline(always)]
    fn show(&mut self, lane: usize) {
        for &column in &self.shown {
            let value = self.exact(lane, column).to_f64();
            self.columns.set(lane, column, value);
        }
    }

    #[cold]
    fn finish(&mut self, lane: usize, end: End) {
        self.runs[lane].figures.end = Some(end);
        self.columns.set(lane, self.live_column, 0.0);
        self.show(lane);
    }

    /// The lanes of a tile that have a run.
    fn lanes(&self, tile: usize) -> std::ops::Range<usize> {
        tile * LANES..self.runs.len().min((tile + 1) * LANES)
    }

    #[inline]
    fn is_live(&self, lane: usize) -> bool {
        self.columns.get(lane, self.live_column) != 0.0
    }

    fn play_lane(&mut self, turn: &Turn, lane: usize, orders: &Orders) -> Result<()> {
        let number = self.schedule_for(lane);
        let Run { state, notes, figures, .. } = &mut self.runs[lane];
        let (_, lane) = locate(lane);
        let mut day = RunDay { number, turn: *turn, lane, luck: &mut self.luck, notes };
        for action in 0..orders.actions.len() {
            let ordered = orders.amounts(action)[lane];
            if ordered > 0.0 {
                let amount = self.game.amount(state, action, ordered);
                if !amount.is_zero() {
                    self.game.act(state, action, &amount, &mut day);
                }
            }
        }
        self.game.evening(state, &self.schedule, &mut day).map_err(|error| day.locate(error))?;
        figures.close_day(self.game.worth(state), notes);
        Ok(())
    }
}

impl<Game: ScalarGame> View for ScalarBatch<'_, Game> {
    fn live(&self, tile: usize) -> &Column {
        self.column(tile, self.live_column)
    }

    fn column(&self, tile: usize, column: usize) -> &Column {
        &self.columns.tile(tile)[column]
    }

    #[inline(always)]
    fn exact(&self, lane: usize, column: usize) -> Amount {
        let Run { state, figures, .. } = &self.runs[lane];
        match column {
            CASH => self.game.cash(state),
            WORTH => self.game.worth(state),
            PEAK => figures.peak.clone(),
            _ => self.game.column(state, column),
        }
    }

    fn days_played(&self, lane: usize) -> u32 {
        self.runs[lane].figures.days
    }

    fn worth(&self, lane: usize) -> Amount {
        self.runs[lane].figures.worth.clone()
    }

    fn ledger(&self, lane: usize, cells: &mut dyn Cells) {
        let Run { state, notes, figures, .. } = &self.runs[lane];
        cells.money(&self.game.cash(state));
        cells.money(&figures.worth);
        for &(column, kind) in &self.positions {
            let value = self.game.column(state, column);
            if kind == Kind::Money { cells.money(&value) } else { cells.count(&value) }
        }
        notes.flows.iter().for_each(|flow| cells.money(flow));
        cells.count(&Amount::new(notes.corrected.into()));
    }

    fn news(&self, lane: usize) -> &[DayEvent] {
        self.runs[lane].notes.news.as_deref().unwrap_or_default()
    }
}

impl<Game: ScalarGame> BatchState for ScalarBatch<'_, Game> {
    fn reset(&mut self, runs: &[u64]) {
        let lanes = runs.len();
        self.luck.iter_mut().for_each(TileLuck::forget);
        self.columns.reset(lanes, &vec![0.0; self.live_column + 1]);
        self.runs.clear();
        for lane in 0..lanes {
            self.runs.push(self.new_run());
            self.start(lane);
        }
    }

    fn restart(&mut self, _runs: &[u64], fresh: &[usize]) {
        for &lane in fresh {
            self.luck.iter_mut().for_each(TileLuck::forget);
            self.runs[lane] = self.new_run();
            self.start(lane);
        }
    }

    fn refresh(&mut self, tile: usize, _runs: &[u64]) {
        self.lanes(tile).for_each(|lane| self.show(lane));
    }

    fn stop(&mut self, lane: usize) {
        self.finish(lane, self.runs[lane].figures.end.unwrap_or(End::Quit));
    }

    fn open(&mut self, turn: &Turn) -> Result<()> {
        for lane in self.lanes(turn.tile) {
            if !self.is_live(lane) {
                continue;
            }
            if self.days_played(lane) == self.config.day_limit {
                self.show(lane);
                continue;
            }
            let number = self.schedule_for(lane);
            let Run { state, notes, .. } = &mut self.runs[lane];
            (notes.staked, notes.corrected) = (Amount::ZERO, false);
            notes.flows.fill(Amount::ZERO);
            if let Some(news) = &mut notes.news {
                news.retain(|happening| happening.day + 1 >= number);
            }
            let mut day =
                RunDay { number, turn: *turn, lane: locate(lane).1, luck: &mut self.luck, notes };
            self.game
                .morning(state, &self.schedule, &mut day)
                .map_err(|error| day.locate(error))?;
            self.show(lane);
        }
        Ok(())
    }

    fn step(&mut self, turn: &Turn, action: usize, count: &Amount) -> Result<()> {
        if *count > Amount::ZERO {
            let Run { state, notes, .. } = &mut self.runs[0];
            let mut day =
                RunDay { number: turn.day, turn: *turn, lane: 0, luck: &mut self.luck, notes };
            self.game.act(state, action, count, &mut day);
            self.show(0);
        }
        Ok(())
    }

    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()> {
        for lane in self.lanes(turn.tile) {
            if !self.is_live(lane) {
                continue;
            }
            if orders.quit.is_some_and(|quit| quit[lane % LANES] != 0.0) {
                self.finish(lane, End::Quit);
            } else {
                self.play_lane(turn, lane, orders)?;
                self.check(lane);
            }
        }
        Ok(())
    }

    fn result(&self, lane: usize) -> RunResult {
        let (figures, schema) = (&self.runs[lane].figures, self.schema);
        let end = figures.end.unwrap_or(End::Days);
        let has_target = schema.target.is_some()
            || self.config.endings.as_ref().is_some_and(|endings| endings.has_target);
        RunResult {
            outcome: Outcome::of(end, &figures.worth, &schema.start, has_target),
            end,
            days: figures.days,
            final_worth: figures.worth.clone(),
            peak: figures.peak.clone(),
            drawdown: figures.drawdown.clone(),
            staked: figures.staked.clone(),
            corrected: figures.corrected,
            figures: Default::default(),
        }
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.runs.swap(from, to);
        self.columns.copy_lane(from, to);
        self.columns.set(from, self.live_column, 0.0);
    }
}
