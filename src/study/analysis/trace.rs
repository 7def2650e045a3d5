//! `trace.csv`: the days of each run, which add up to its result.

use super::balance::{Balance, CashDay};
use super::cells::ResultCells;
use super::columns::{Flow, KnownGame, TraceLayout, value};
use super::reading::FileContents;
use super::result_table::ResultTable;
use super::scoreboard::{RunRow, Scoreboard};
use super::trace_stats::{Streak, TraceStats, TracedDays};
use crate::base::error::{Error, Result};
use crate::base::money::Amount;
use crate::base::{limits, text};
use crate::sim::game::{Kind, Role, RunResult};
use crate::sim::stats::{Paths, quoted};

/// A run that has begun, as it stands.
#[derive(Default)]
struct OpenRun {
    run: u64,
    strategy: usize,
    /// How many runs of its strategy came before it.
    place: u64,
    day: u32,
    worth: Amount,
    peak: Amount,
    drawdown: Amount,
    staked: Amount,
    corrected: u32,
    /// By how much its gains so far are below their peak.
    behind: Amount,
    streaks: [Streak; 3],
}

struct TraceReader<'a> {
    columns: TraceLayout,
    board: &'a mut Scoreboard,
    /// By strategy.
    diaries: Vec<TraceStats>,
    going: Option<OpenRun>,
    start: Option<Amount>,
    balance: Balance,
    /// The cells of [`TraceLayout::flows`] in the current row, all read as money.
    numbers: Vec<Amount>,
}

/// Gives `board` the result of each whole run. `game` is that of the scenario beside the file.
pub fn read(
    table: &mut ResultTable,
    board: &mut Scoreboard,
    game: Option<KnownGame>,
) -> Result<FileContents> {
    let columns = TraceLayout::of(table, game)?;
    let mut reader = TraceReader {
        columns,
        board,
        diaries: Vec::new(),
        going: None,
        start: None,
        balance: Balance::default(),
        numbers: Vec::new(),
    };
    table.each(|cells| reader.row(cells))?;
    let TraceReader { columns, board, diaries, going, start, balance, .. } = reader;
    let mut reading = FileContents::new(table, board)?;
    let imbalance = balance.warning(&reading.name).filter(|_| !table.format.has_met_rounding());
    reading.warnings.extend(imbalance);
    reading.warnings.extend(going.map(|OpenRun { run, strategy, day, .. }| {
        let (name, label) = (&reading.name, quoted(&diaries[strategy].label));
        format!("{name} is cut short after day {day} of run {run} of {label}. That run counts only in the streaks and totals.")
    }));
    if columns.flows.iter().all(|flow| flow.column.role.stake_sign() == 0) {
        let name = &reading.name;
        reading.warnings.push(format!(
            "{name} is of a game that does not say what was staked, so that figure is 0."
        ));
    }
    let name = |&column: &usize| table.columns[column].clone();
    let flow = |flow: &Flow| (flow.column.name.clone(), flow.column.kind == Kind::Money);
    let days = TracedDays {
        runs: reading.runs()[1],
        flows: columns.flows.iter().map(flow).collect(),
        kinds: columns.kinds.iter().map(name).collect(),
        has_deposits: columns
            .deposits
            .is_some_and(|at| diaries.iter().any(|diary| diary.all.totals[at].days != [0, 0])),
        diaries: diaries.into_iter().filter(|diary| diary.runs > 0).collect(),
    };
    (reading.game, reading.start, reading.days) = (columns.game, start, Some(days));
    Ok(reading)
}

impl TraceReader<'_> {
    fn row(&mut self, cells: &ResultCells) -> Result<()> {
        let at = &self.columns;
        let (run, label) = (cells.count(at.run, limits::RUNS)?, &*cells.label(at.strategy)?);
        let (day, worth) =
            (cells.count(at.day, limits::DAYS.into())? as u32, cells.money(at.worth)?);
        let corrected = cells.count(at.corrected, 1)? as u32;
        let is_last = !cells.row.cell(at.end).is_empty() || !cells.row.cell(at.outcome).is_empty();
        let ending =
            is_last.then(|| Ok((cells.end(at.end)?, cells.outcome(at.outcome)?))).transpose()?;
        self.numbers.clear();
        let cash = at.cash.map(|at| cells.money(at)).transpose()?;
        let (mut staked, mut today) = (Amount::ZERO, CashDay::default());
        for flow in &at.flows {
            let (number, role) = (cells.money(flow.at)?, &flow.column.role);
            if !number.is_zero() {
                let money = match flow.price {
                    Some(price) => value(&number, &cells.money(price)?, cells.format.currency),
                    None => number.clone(),
                };
                staked += &(&money * &Amount::new(role.stake_sign())).max(Amount::ZERO);
                match role {
                    // A game file's stake may have ridden from an earlier day, or come from a step.
                    Role::Stake if at.game.as_ref().is_some_and(|game| game.file().is_some()) => {}
                    // A portfolio may buy with the day's sales, a deposit or a loan.
                    Role::Stake
                        if at.game.as_ref().is_some_and(|game| game.name() == "portfolio") => {}
                    Role::Stake => today.stakes += &money,
                    _ => today.change += &(&money * &Amount::new(role.cash_sign())),
                }
            }
            self.numbers.push(number);
        }
        match &self.going {
            None if day == 0 => self.begin(run, label, worth)?,
            Some(going)
                if (going.run, going.day + 1) == (run, day)
                    && self.diaries[going.strategy].label == label =>
            {
                self.pass(cells, worth, &staked, corrected);
            }
            _ => return Err(self.out_of_turn(run, label, day)),
        }
        if let Some(cash) = cash {
            self.balance.add(day, CashDay { cash, ..today }, cells.row.line, cells.format.currency);
        }
        let Some(going) = &self.going else { return Ok(()) };
        let mut paths = (going.place < Paths::RUNS).then(|| self.board.paths(going.strategy));
        if let Some(paths) = paths.as_mut().filter(|_| going.place == 0) {
            paths.first.push(going.worth.clone());
        }
        if let Some(paths) = paths.as_mut().filter(|_| Paths::is_checkpoint(day)) {
            paths.record(going.place, day, &going.worth);
        }
        let Some((end, outcome)) = ending else { return Ok(()) };
        let Some(going) = self.going.take() else { return Ok(()) };
        let OpenRun { strategy, worth: final_worth, peak, drawdown, staked, corrected, .. } = going;
        let result = RunResult {
            outcome,
            end,
            days: day,
            final_worth,
            peak,
            drawdown,
            staked,
            corrected,
            figures: Default::default(),
        };
        paths.into_iter().for_each(|paths| paths.end(going.place, &result));
        self.diaries[strategy].runs += 1;
        self.board.add(RunRow { run, strategy, line: cells.row.line, result })
    }

    fn begin(&mut self, run: u64, label: &str, worth: Amount) -> Result<()> {
        let strategy = self.board.strategy(label)?;
        let trace_stats =
            |label| TraceStats::new(label, self.columns.flows.len(), self.columns.kinds.len());
        while self.diaries.len() <= strategy {
            self.diaries.push(trace_stats(self.board.label(self.diaries.len())));
        }
        self.start.get_or_insert_with(|| worth.clone());
        let (place, peak) = (self.diaries[strategy].runs, worth.clone());
        self.going = Some(OpenRun { run, strategy, place, worth, peak, ..OpenRun::default() });
        Ok(())
    }

    fn pass(&mut self, cells: &ResultCells, worth: Amount, staked: &Amount, corrected: u32) {
        let Some(going) = &mut self.going else { return };
        let mut gain = &worth - &going.worth;
        self.columns.deposits.inspect(|&at| gain = &gain - &self.numbers[at]);
        going.behind = (&going.behind - &gain).max(Amount::ZERO);
        let (trace_stats, change) = (&mut self.diaries[going.strategy], gain.cmp(&Amount::ZERO));
        going.day += 1;
        going.corrected += corrected;
        going.staked += staked;
        let fall = &going.peak - &worth;
        let moved = |way| change.is_ne().then_some(way);
        let holds = [moved(change.is_gt()), moved(change.is_lt()), Some(!going.behind.is_zero())];
        if fall.is_negative() {
            going.peak = worth.clone();
        } else if fall > going.drawdown {
            going.drawdown = fall;
        }
        going.worth = worth;
        trace_stats.follow(&mut going.streaks, holds, going.run, going.day);
        let names =
            self.columns.kinds.iter().map(|&column| text::from_cell(cells.row.cell(column)));
        trace_stats.add(&self.numbers, names);
    }

    fn out_of_turn(&self, run: u64, label: &str, day: u32) -> Error {
        let expected = self.going.as_ref().map_or("day 0 of a run".to_owned(), |going| {
            let label = quoted(&self.diaries[going.strategy].label);
            format!("day {} of run {} of {label}", going.day + 1, going.run)
        });
        Error::input(format!("day {day} of run {run} of {} stands where {expected} should", quoted(label)))
            .help("a trace needs every day of a run, in order: undo any sorting or filter, or analyze runs.csv")
    }
}
