//! What the games in cents have in common: the first columns of their tables, and the figures of a
//! run. Whole cents are held in `f64`, where they are exact and vectorise well.
//!
//! Writing a column costs as much as four operations on it, so what seldom changes is written only
//! when it does.

use crate::base::lanes::{
    Column, ColumnStore, Cpu, LANES, any_negative, flag, locate, max, pick, whole,
};
use crate::base::money::Amount;
use crate::sim::game::{End, Field, Outcome, Reading, RunResult, Schema, Turn};

pub const LIVE: usize = 0;
/// The days played by a run that has ended.
const DAYS: usize = 1;
pub const CASH: usize = 2;
pub const PEAK: usize = 3;
const DRAWDOWN: usize = 4;
const CORRECTED: usize = 5;
const STAKED: usize = 6;
/// What has been staked in multiples of [`CARRY`], since the total can pass 2^53.
const STAKED_CARRY: usize = 7;
/// A game's own columns are numbered from here.
pub const COLUMNS: usize = 8;

const CARRY: f64 = (1u64 << 40) as f64;
/// This many stakes at the ceiling, and a carry, still add up exactly.
const DAYS_BETWEEN_CARRIES: u32 = 8;

/// The state of a batch, in `N` columns.
pub struct Accounts<const N: usize> {
    sheet: ColumnStore,
    /// For each tile, the days played by its live runs.
    days: Vec<u32>,
    /// A tile as it stood before its last day. The trace is the difference, so days that are not
    /// traced keep nothing for it.
    morning: Option<Box<[Column; N]>>,
}

impl<const N: usize> Accounts<N> {
    pub fn new(traced: bool) -> Self {
        let morning = traced.then(|| Box::new([Column::default(); N]));
        Self { sheet: ColumnStore::default(), days: Vec::new(), morning }
    }

    /// Seats `lanes` runs that have `start` cents and `own` in the game's columns.
    pub fn reset(&mut self, lanes: usize, start: f64, goes_on: bool, own: &[f64]) {
        let mut initial = [0.0; N];
        (initial[LIVE], initial[CASH], initial[PEAK]) = (flag(goes_on), start, start);
        initial[COLUMNS..].copy_from_slice(own);
        self.sheet.reset(lanes, &initial);
        self.days = vec![0; lanes.div_ceil(LANES)];
        for empty in lanes..lanes.next_multiple_of(LANES) {
            self.sheet.set(empty, LIVE, 0.0);
        }
    }

    /// Ends the runs that quit, and gives the tile, ready for the day's stakes.
    #[inline(always)]
    pub fn begin_day(&mut self, cpu: Cpu, turn: &Turn, quit: Option<&Column>) -> &mut [Column; N] {
        let tile: &mut [Column; N] = self.sheet.columns_mut(turn.tile);
        self.days[turn.tile] = turn.day;
        if let Some(quit) = quit {
            let mut quitters = 0;
            for lane in 0..LANES {
                quitters |= quit[lane].to_bits() & tile[LIVE][lane].to_bits();
            }
            if quitters != 0 {
                end_runs(
                    cpu,
                    tile,
                    turn.day - 1,
                    #[inline(always)]
                    |_, lane| quit[lane] == 0.0,
                );
            }
        }
        if turn.day.is_multiple_of(DAYS_BETWEEN_CARRIES)
            && any_negative(LANES, |lane| CARRY - tile[STAKED][lane])
        {
            for lane in 0..LANES {
                let carry = cpu.floor(tile[STAKED][lane] / CARRY);
                tile[STAKED][lane] -= carry * CARRY;
                tile[STAKED_CARRY][lane] += carry;
            }
        }
        if let Some(morning) = &mut self.morning {
            for (kept, column) in morning.iter_mut().zip(&*tile) {
                kept[..turn.runs.len()].copy_from_slice(&column[..turn.runs.len()]);
            }
        }
        tile
    }

    /// Takes the figures of the column `worth`, and makes the checks. It is a loop of its own because
    /// the processor overlaps short chains of operations better than one long one.
    #[inline(always)]
    pub fn end_day(
        &mut self,
        cpu: Cpu,
        turn: &Turn,
        worth: usize,
        goes_on: impl Fn(&[Column; N], usize) -> bool,
    ) {
        let tile: &mut [Column; N] = self.sheet.columns_mut(turn.tile);
        let mut some_end = 0;
        for lane in 0..LANES {
            let peak = max(cpu.kept(tile[PEAK][lane]), tile[worth][lane]);
            tile[PEAK][lane] = peak;
            tile[DRAWDOWN][lane] = max(cpu.kept(tile[DRAWDOWN][lane]), peak - tile[worth][lane]);
            some_end |= pick(goes_on(tile, lane), 0, tile[LIVE][lane].to_bits());
        }
        if some_end != 0 {
            end_runs(cpu, tile, turn.day, goes_on);
        }
    }

    #[inline]
    pub fn column(&self, tile: usize, column: usize) -> &Column {
        &self.sheet.tile(tile)[column]
    }

    #[inline]
    pub fn get(&self, lane: usize, column: usize) -> f64 {
        self.sheet.get(lane, column)
    }

    #[inline]
    pub fn days_played(&self, lane: usize) -> u32 {
        if self.get(lane, LIVE) == 0.0 {
            self.get(lane, DAYS) as u32
        } else {
            self.days[locate(lane).0]
        }
    }

    /// The figures of a run whose worth is in the column `worth`. `end` is what the checks say.
    #[inline]
    pub fn result(
        &self,
        lane: usize,
        worth: usize,
        end: Option<End>,
        schema: &Schema,
    ) -> RunResult {
        let (days, (tile, lane)) = (self.days_played(lane), locate(lane));
        let tile = self.sheet.tile(tile);
        let get = |column: usize| amount(tile[column][lane]);
        let end = end.unwrap_or(if tile[LIVE][lane] == 0.0 { End::Quit } else { End::Days });
        RunResult {
            outcome: Outcome::of(end, &get(worth), &schema.start, schema.target.is_some()),
            end,
            days,
            final_worth: get(worth),
            peak: get(PEAK),
            drawdown: get(DRAWDOWN),
            staked: &(&get(STAKED_CARRY) * &amount(CARRY)) + &Amount::truncated(tile[STAKED][lane]),
            corrected: tile[CORRECTED][lane] as u32,
            figures: Default::default(),
        }
    }

    pub fn move_lane(&mut self, from: usize, to: usize) {
        self.sheet.copy_lane(from, to);
        self.sheet.set(from, LIVE, 0.0);
        self.days[locate(to).0] = self.days[locate(from).0];
    }

    /// The last day of a run that is traced.
    #[inline]
    pub fn change(&self, lane: usize) -> Change<'_, N> {
        let morning = self.morning.as_deref().filter(|_| self.days_played(lane) > 0);
        let (tile, lane) = locate(lane);
        let after = self.sheet.columns(tile);
        Change { before: morning.unwrap_or(after), after, lane }
    }

    /// Writes the `row` of each of the first `lanes` of `tile` into `columns`.
    #[inline(always)]
    pub fn fill_rows<const CELLS: usize>(
        &self,
        tile: usize,
        lanes: usize,
        columns: &mut [Column],
        row: impl Fn(Change<N>) -> [f64; CELLS],
    ) {
        let after = self.sheet.columns(tile);
        let before = self.morning.as_deref().filter(|_| self.days[tile] > 0).unwrap_or(after);
        let Some(columns) = columns.first_chunk_mut::<CELLS>() else { return };
        for lane in 0..lanes.min(LANES) {
            let cells = row(Change { before, after, lane });
            for cell in 0..CELLS {
                columns[cell][lane] = cells[cell];
            }
        }
    }
}

/// Marks the fields that a table in cents keeps from 0 to the ceiling: all but the `signed` columns.
pub fn mark_bounded(fields: &mut [Field], signed: &[usize]) {
    for field in fields {
        field.is_bounded =
            matches!(field.reading, Reading::Column(column) if !signed.contains(&column));
    }
}

/// Books a lane's move. In a lane that is not live, the cash stays and nothing else is booked.
#[inline(always)]
pub fn book<const N: usize>(
    cpu: Cpu,
    tile: &mut [Column; N],
    lane: usize,
    cash: f64,
    staked: f64,
    corrected: bool,
) {
    tile[CASH][lane] = cash;
    cpu.count_if(corrected, &mut tile[CORRECTED][lane]);
    tile[STAKED][lane] += staked;
}

/// Ends, after `days`, each live run of which `goes_on` is false.
#[inline(always)]
fn end_runs<const N: usize>(
    cpu: Cpu,
    tile: &mut [Column; N],
    days: u32,
    goes_on: impl Fn(&[Column; N], usize) -> bool,
) {
    for lane in 0..LANES {
        let ends = (tile[LIVE][lane] != 0.0) & !goes_on(tile, lane);
        cpu.set_if(ends, &mut tile[LIVE][lane], 0.0);
        cpu.set_if(ends, &mut tile[DAYS][lane], days.into());
    }
}

/// The most that any live lane has in `column`.
#[inline(always)]
pub fn most<const N: usize>(tile: &[Column; N], column: usize) -> f64 {
    // Amounts are not negative, so they order as their bits do, and an integer maximum vectorises.
    let mut most = 0;
    for lane in 0..LANES {
        most = i64::max(most, (tile[column][lane] * tile[LIVE][lane]).to_bits() as i64);
    }
    f64::from_bits(most as u64)
}

#[inline(always)]
pub fn amount(number: f64) -> Amount {
    Amount::new(whole(number))
}

/// One lane before and after a day.
pub struct Change<'a, const N: usize> {
    before: &'a [Column; N],
    after: &'a [Column; N],
    /// Within the tile.
    pub lane: usize,
}

impl<const N: usize> Change<'_, N> {
    #[inline]
    pub fn before(&self, column: usize) -> f64 {
        self.before[column][self.lane]
    }

    #[inline]
    pub fn after(&self, column: usize) -> f64 {
        self.after[column][self.lane]
    }

    #[inline]
    pub fn of(&self, column: usize) -> f64 {
        self.after(column) - self.before(column)
    }

    #[inline]
    pub fn staked(&self) -> f64 {
        self.of(STAKED)
    }

    #[inline]
    pub fn corrected(&self) -> f64 {
        self.of(CORRECTED)
    }
}
