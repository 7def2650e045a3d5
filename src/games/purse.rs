//! What the games in cents have in common: the first columns of their tables, and the figures of a
//! run. Whole cents are held in `f64`, where they are exact and vectorise well.

use crate::game::{Cells, End, Layout, Outcome, RunResult};
use crate::lanes::{Column, Cpu, LANES, Sheet, flag, locate, max, pick};
use crate::money::Amount;

pub const LIVE: usize = 0;
pub const DAYS: usize = 1;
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

/// Seats `lanes` runs that have `start` cents and `own` in the game's columns.
pub fn seat(sheet: &mut Sheet, lanes: usize, start: f64, goes_on: bool, own: &[f64]) {
    let mut initial = [0.0; COLUMNS].to_vec();
    (initial[LIVE], initial[CASH], initial[PEAK]) = (flag(goes_on), start, start);
    initial.extend(own);
    sheet.reset(lanes, &initial);
    for empty in lanes..lanes.next_multiple_of(LANES) {
        sheet.set(empty, LIVE, 0.0);
    }
}

/// Ends the runs that quit, and makes room for the day's stakes.
#[inline(always)]
pub fn begin_day<const N: usize>(
    cpu: Cpu,
    tile: &mut [Column; N],
    day: u32,
    quit: Option<&Column>,
) {
    if let Some(quit) = quit {
        for lane in 0..LANES {
            tile[LIVE][lane] = pick(quit[lane] == 0.0, tile[LIVE][lane], 0.0);
        }
    }
    if day.is_multiple_of(DAYS_BETWEEN_CARRIES) {
        for lane in 0..LANES {
            let carry = cpu.round_small(tile[STAKED][lane] / CARRY);
            tile[STAKED][lane] -= carry * CARRY;
            tile[STAKED_CARRY][lane] += carry;
        }
    }
}

/// One lane's day. In a lane that is not live, nothing is staked or corrected and worth stays.
pub struct Day {
    pub cash: f64,
    pub worth: f64,
    pub staked: f64,
    pub corrected: bool,
    pub goes_on: bool,
}

#[inline(always)]
pub fn end_day<const N: usize>(tile: &mut [Column; N], lane: usize, day: Day) {
    let (live, peak) = (tile[LIVE][lane], max(tile[PEAK][lane], day.worth));
    tile[LIVE][lane] = pick(day.goes_on, live, 0.0);
    tile[DAYS][lane] += live;
    tile[CASH][lane] = day.cash;
    tile[PEAK][lane] = peak;
    tile[DRAWDOWN][lane] = max(tile[DRAWDOWN][lane], peak - day.worth);
    tile[CORRECTED][lane] += flag(day.corrected);
    tile[STAKED][lane] += day.staked;
}

/// The most that any live lane has in `column`.
#[inline(always)]
pub fn most<const N: usize>(tile: &[Column; N], column: usize) -> f64 {
    // Amounts are not negative, so they order as their bits do, and an integer maximum vectorises.
    let bits = (0..LANES).map(|lane| (tile[column][lane] * tile[LIVE][lane]).to_bits() as i64);
    f64::from_bits(bits.fold(0, i64::max) as u64)
}

#[inline]
pub fn amount(whole: f64) -> Amount {
    Amount::new(whole as i64)
}

/// The figures of a run whose worth is in the column `worth`. `end` is what the checks say.
pub fn result(
    sheet: &Sheet,
    lane: usize,
    worth: usize,
    end: Option<End>,
    layout: &Layout,
) -> RunResult {
    let (tile, lane) = locate(lane);
    let tile = sheet.tile(tile);
    let get = |column: usize| amount(tile[column][lane]);
    let end = end.unwrap_or(if tile[LIVE][lane] == 0.0 { End::Quit } else { End::Days });
    RunResult {
        outcome: Outcome::of(end, &get(worth), &layout.start, layout.target.is_some()),
        end,
        days: tile[DAYS][lane] as u32,
        final_worth: get(worth),
        peak: get(PEAK),
        drawdown: get(DRAWDOWN),
        staked: &(&get(STAKED_CARRY) * &amount(CARRY)) + &get(STAKED),
        corrected: tile[CORRECTED][lane] as u32,
    }
}

pub fn move_lane(sheet: &mut Sheet, from: usize, to: usize) {
    sheet.copy_lane(from, to);
    sheet.set(from, LIVE, 0.0);
}

/// A tile as it stood before its last day. The trace is the difference, so days that are not traced
/// keep nothing for it.
pub struct Morning<const N: usize>(Option<Box<[Column; N]>>);

/// One lane before and after a day.
pub struct Change<'a> {
    before: &'a [Column],
    after: &'a [Column],
    lane: usize,
}

impl<const N: usize> Morning<N> {
    pub fn new(traced: bool) -> Self {
        Self(traced.then(|| Box::new([Column::default(); N])))
    }

    #[inline(always)]
    pub fn keep(&mut self, tile: &[Column; N], lanes: usize) {
        for (kept, column) in self.0.iter_mut().flat_map(|kept| kept.iter_mut()).zip(tile) {
            kept[..lanes].copy_from_slice(&column[..lanes]);
        }
    }

    #[inline]
    pub fn change<'a>(&'a self, sheet: &'a Sheet, lane: usize) -> Change<'a> {
        let (tile, lane) = locate(lane);
        let after = sheet.tile(tile);
        let before =
            self.0.as_deref().filter(|_| after[DAYS][lane] > 0.0).map_or(after, |kept| &kept[..]);
        Change { before, after, lane }
    }
}

impl Change<'_> {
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

    /// A row of the ledger, around the game's `own` cells.
    #[inline]
    pub fn write(&self, worth: usize, cells: &mut dyn Cells, own: impl FnOnce(&mut dyn Cells)) {
        cells.money(&amount(self.after(CASH)));
        cells.money(&amount(self.after(worth)));
        own(cells);
        cells.count(&amount(self.of(CORRECTED)));
    }
}
