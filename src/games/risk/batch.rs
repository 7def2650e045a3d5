//! A batch of runs of `risk`.

use std::borrow::Cow;

use super::limits::LaneLimits;
use super::{Level, Risk};
use crate::base::error::Result;
use crate::base::lanes::{Column, Cpu, LANES, max, min, pick};
use crate::base::luck::{Key, TileLuck};
use crate::base::money::{Amount, QuickRates};
use crate::games::accounts::{self, Accounts, CASH, Change, LIVE};
use crate::sim::game::{
    BatchConfig, BatchState, Cells, Choice, Ledgers, Orders, RunResult, Turn, View,
};

pub const LAST_STAKE: usize = accounts::COLUMNS;
pub const LAST_RESULT: usize = accounts::COLUMNS + 1;
pub const STREAK: usize = accounts::COLUMNS + 2;
const COLUMNS: usize = accounts::COLUMNS + 3;

type Tile = [Column; COLUMNS];

pub struct RiskBatch<'a> {
    risk: &'a Risk,
    config: BatchConfig,
    limits: LaneLimits,
    rates: QuickRates,
    accounts: Accounts<COLUMNS>,
    luck: TileLuck,
    /// The most that a day can multiply the cash by.
    growth: f64,
    /// A tile, and a bound on its cash that spares looking at every lane each day.
    richest: (usize, f64),
    /// The reward that each lane has drawn today; -1 for the loss of the stake.
    rewards: Column,
    levels_played: Column,
}

impl<'a> RiskBatch<'a> {
    pub fn new(risk: &'a Risk, config: &BatchConfig) -> Self {
        let rewards =
            || risk.levels.iter().flat_map(|level| &level.outcomes).map(|payout| payout.reward);
        Self {
            risk,
            config: *config,
            limits: risk.limits.for_lanes(),
            rates: QuickRates::new(rewards()),
            accounts: Accounts::new(config.traced),
            luck: TileLuck::new(Key::of_game(config.seed), config.path),
            growth: 2.0 + rewards().map(|reward| reward.ratio).fold(0.0, f64::max),
            richest: UNKNOWN,
            rewards: Column::default(),
            levels_played: Column::default(),
        }
    }

    #[inline(always)]
    fn row(&self, change: Change<COLUMNS>) -> [f64; 6] {
        let (cash, stake) = (change.after(CASH), change.staked());
        let level = pick(stake > 0.0, self.levels_played[change.lane], NO_LEVEL);
        [cash, cash, level, stake, change.of(CASH), change.corrected()]
    }

    #[inline(always)]
    fn place_bets(&mut self, cpu: Cpu, turn: &Turn, orders: &Orders) {
        let Self { risk, limits, rates, .. } = *self;
        let words = self.luck.words(turn.tile, turn.runs, (turn.day - 1).into());
        let tile = self.accounts.begin_day(cpu, turn, orders.quit);

        let richest = if self.richest.0 == turn.tile { self.richest.1 } else { limits.cap };
        let may_be_huge = min(richest, limits.max_stake) > rates.exact_up_to;
        let richest = if may_be_huge { accounts::most(tile, CASH) } else { richest };
        let is_huge = min(richest, limits.max_stake) > rates.exact_up_to;
        self.richest = (turn.tile, min(richest * self.growth, limits.cap));

        let reads = self.config.reads;
        let bets = Bets {
            cpu,
            limits,
            wishes: orders.amounts(0),
            in_chips: risk.limits.stake_step > 1,
            remembered: reads.contains(LAST_STAKE) || reads.contains(LAST_RESULT),
        };
        let simple_bet = match orders.choice {
            Choice::Same(level) if !is_huge && !reads.contains(STREAK) => {
                simple_bet(&risk.levels[level])
            }
            _ => None,
        };
        if let Some((threshold, rate)) = simple_bet {
            let reward = |lane: usize| pick(cpu.is_below(words[lane], threshold), rate.ratio, -1.0);
            if rate.is_whole() {
                return bets.settle(
                    tile,
                    #[inline(always)]
                    |lane, stake, cash| cpu.loose_mul_add(stake, reward(lane), cash),
                );
            }
            return bets.settle(
                tile,
                #[inline(always)]
                |lane, stake, cash| cash + rates.of(cpu, stake, reward(lane)),
            );
        }

        let rewards = &mut self.rewards;
        draw_rewards(cpu, &risk.levels, orders.choice, words, rewards);
        if reads.contains(STREAK) {
            count_streaks(cpu, tile, bets.wishes, rewards);
        }
        if is_huge {
            return bets.settle_each::<true, true>(tile, |lane, stake, cash| {
                cash + match stake {
                    _ if stake <= rates.exact_up_to => rates.of(cpu, stake, rewards[lane]),
                    _ => risk.levels[orders.choice.of_lane(lane)].gain(words[lane], stake),
                }
            });
        }
        bets.settle(
            tile,
            #[inline(always)]
            |lane, stake, cash| cash + rates.of(cpu, stake, rewards[lane]),
        );
    }
}

/// The level in the trace of a day sat out.
const NO_LEVEL: f64 = -1.0;
const UNKNOWN: (usize, f64) = (usize::MAX, f64::INFINITY);

/// The threshold and the reward of a level that has just one way to win.
#[inline(always)]
fn simple_bet(level: &Level) -> Option<(u64, crate::base::money::Rate)> {
    let [payout] = &level.outcomes[..] else { return None };
    (payout.threshold > 0).then_some((payout.threshold, payout.reward))
}

#[inline(always)]
fn draw_rewards(
    cpu: Cpu,
    levels: &[Level],
    choice: Choice,
    words: &Column<u32>,
    rewards: &mut Column,
) {
    let (indices, among) = match &choice {
        Choice::Same(level) => (None, std::slice::from_ref(level)),
        Choice::Each { indices, among } => (Some(*indices), *among),
    };
    rewards.fill(-1.0);
    for &level in among {
        for payout in levels[level].outcomes.iter().rev().filter(|payout| payout.threshold > 0) {
            let (threshold, ratio) = (payout.threshold, payout.reward.ratio);
            for lane in 0..LANES {
                let chosen = indices.is_none_or(|indices| indices[lane] == level as f64);
                cpu.set_if(
                    chosen & cpu.is_below(words[lane], threshold),
                    &mut rewards[lane],
                    ratio,
                );
            }
        }
    }
}

#[inline(always)]
fn count_streaks(cpu: Cpu, tile: &mut Tile, wishes: &Column, rewards: &Column) {
    for lane in 0..LANES {
        let (streak, reward) = (tile[STREAK][lane], rewards[lane]);
        let counted = pick(reward > 0.0, max(streak, 0.0) + 1.0, min(streak, 0.0) - 1.0);
        let counts = is_betting(tile, wishes, lane) & (reward != 0.0);
        cpu.set_if(counts, &mut tile[STREAK][lane], counted);
    }
}

#[inline(always)]
fn is_betting(tile: &Tile, wishes: &Column, lane: usize) -> bool {
    (tile[LIVE][lane] != 0.0) & (wishes[lane] != 0.0)
}

/// The bets of one day of one tile.
#[derive(Clone, Copy)]
struct Bets<'a> {
    cpu: Cpu,
    limits: LaneLimits,
    wishes: &'a Column,
    /// Whether the smallest chip is more than a cent.
    in_chips: bool,
    /// Whether the strategy reads the last stake or the last result.
    remembered: bool,
}

impl Bets<'_> {
    /// `settled` adds to a lane's cash what its stake gains. Each case gets a loop without the others' work.
    #[inline(always)]
    fn settle(self, tile: &mut Tile, settled: impl Fn(usize, f64, f64) -> f64) {
        match (self.in_chips, self.remembered) {
            (false, false) => self.settle_each::<false, false>(tile, settled),
            (false, true) => self.settle_each::<false, true>(tile, settled),
            (true, _) => self.settle_each::<true, true>(tile, settled),
        }
    }

    #[inline(always)]
    fn settle_each<const IN_CHIPS: bool, const REMEMBERED: bool>(
        self,
        tile: &mut Tile,
        settled: impl Fn(usize, f64, f64) -> f64,
    ) {
        let Self { cpu, limits, wishes, .. } = self;
        for lane in 0..LANES {
            let (before, betting) = (tile[CASH][lane], is_betting(tile, wishes, lane));
            let wish = LaneLimits::cents(cpu, wishes[lane]);
            let allowed = limits.allowed(wish, before);
            let stake =
                pick(betting, if IN_CHIPS { limits.in_chips(cpu, allowed) } else { allowed }, 0.0);
            let cash = limits.capped(settled(lane, stake, before));
            if REMEMBERED {
                cpu.set_if(betting, &mut tile[LAST_STAKE][lane], stake);
                cpu.set_if(betting, &mut tile[LAST_RESULT][lane], cash - before);
            }
            accounts::book(cpu, tile, lane, cash, stake, betting & (allowed != wish));
        }
    }
}

impl View for RiskBatch<'_> {
    fn live(&self, tile: usize) -> &Column {
        self.column(tile, LIVE)
    }

    fn column(&self, tile: usize, column: usize) -> &Column {
        self.accounts.column(tile, column)
    }

    fn days_played(&self, lane: usize) -> u32 {
        self.accounts.days_played(lane)
    }

    fn worth(&self, lane: usize) -> Amount {
        self.exact(lane, CASH)
    }

    fn ledger(&self, lane: usize, cells: &mut dyn Cells) {
        self.write_row(&self.risk.schema, &self.row(self.accounts.change(lane)), cells);
    }

    fn ledgers(&self) -> Option<&dyn Ledgers> {
        Some(self)
    }
}

impl Ledgers for RiskBatch<'_> {
    fn fill(&self, tile: usize, lanes: usize, columns: &mut [Column]) {
        self.accounts.fill_rows(tile, lanes, columns, |change| self.row(change));
    }

    fn text(&self, level: f64) -> Cow<'_, str> {
        if level == NO_LEVEL {
            "".into()
        } else {
            self.risk.levels[level as usize].name.as_str().into()
        }
    }
}

impl BatchState for RiskBatch<'_> {
    fn reset(&mut self, lanes: usize) {
        let start = self.risk.limits.start as f64;
        self.accounts.reset(
            lanes,
            start,
            self.limits.goes_on(start),
            &[0.0; COLUMNS - accounts::COLUMNS],
        );
        self.luck.forget();
        self.richest = UNKNOWN;
    }

    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()> {
        self.config.path.run(
            #[inline(always)]
            |cpu| {
                self.place_bets(cpu, turn, orders);
                let limits = self.limits;
                self.accounts.end_day(
                    cpu,
                    turn,
                    CASH,
                    #[inline(always)]
                    |tile, lane| limits.goes_on(tile[CASH][lane]),
                );
            },
        );
        if self.config.traced {
            for lane in 0..turn.runs.len() {
                self.levels_played[lane] = orders.choice.of_lane(lane) as f64;
            }
        }
        Ok(())
    }

    fn result(&self, lane: usize) -> RunResult {
        let end = self.risk.limits.end(self.accounts.get(lane, CASH) as i64);
        self.accounts.result(lane, CASH, end, &self.risk.schema)
    }

    fn move_lane(&mut self, from: usize, to: usize) {
        self.accounts.move_lane(from, to);
        self.richest = UNKNOWN;
    }
}
