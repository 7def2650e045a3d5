//! The best bet for a block of neighbouring amounts of cash, given tomorrow's values.
//!
//! A stake moves every amount of the block by the same steps, so it is tried for all at once.
//! Tomorrow's values rise with the cash. No stake of a range is therefore worth more than the
//! range's largest wins with its smallest losses, and most ranges fall to that one test.

use std::ops::Range;

use super::menu::Menu;
use crate::base::lanes::{Cpu, any_negative, max, pick};

/// The points in a block.
pub const WIDTH: usize = 32;

/// Values this close, as a share, are equal but for rounding.
pub const TIE: f64 = 16.0 * f64::EPSILON;

/// The sizes of the ranges of stakes that are tested whole. The last is then tried one by one.
/// They are powers of two, which spares a division.
const SPANS: [usize; 4] = [8192, 1024, 128, LEAF];
const LEAF: usize = 16;

/// The places before step 0 in an outlook, for the lanes that cannot afford a block's stake.
pub const MARGIN: usize = WIDTH;

type BlockValues = [f64; WIDTH];

#[derive(Clone, Copy)]
pub struct CashGroup<'a> {
    pub cpu: Cpu,
    /// Tomorrow's value at each step of the band, after [`MARGIN`]. The last [`WIDTH`] are equal.
    pub outlook: &'a [f64],
    /// The block's first step.
    pub step: usize,
    /// Its first point's place in the band.
    pub place: usize,
}

/// What a block has found so far.
struct Leaders {
    /// What a stake must beat.
    bar: BlockValues,
    best: BlockValues,
    /// The bet after the last one of the range that holds the best; 0 if nothing beat the bar.
    end: BlockValues,
    lookups: usize,
}

impl<'a> CashGroup<'a> {
    /// Turns the values and bets into those with one more day left, and gives the number of values
    /// looked up. A bet gives way only to a better one, so a policy never puts off its play.
    #[inline(always)]
    pub fn improve(self, menus: &[Menu], values: &mut [f64], bets: &mut [u32]) -> usize {
        let mut leaders = Leaders {
            bar: [f64::INFINITY; WIDTH],
            best: [0.0; WIDTH],
            end: [0.0; WIDTH],
            lookups: 0,
        };
        for lane in 0..values.len() {
            // The bet that was best with a day less is seldom far off, and rules out much.
            let known = match offered(menus, bets[lane] as usize) {
                Some((menu, stake)) => self.value_in(lane, menu, stake),
                None => 0.0,
            };
            leaders.bar[lane] = max(values[lane], known) * (1.0 + TIE);
            values[lane] = pick(known > values[lane] * (1.0 + TIE), known, values[lane]);
        }
        for menu in menus {
            let counts = &menu.counts[self.place..][..values.len()];
            match &menu.chances[..] {
                // The same call, compiled without a loop over the outcomes.
                &[first, second] => self.search(menu, &[first, second], counts, &mut leaders),
                chances => self.search(menu, chances, counts, &mut leaders),
            }
        }
        for lane in (0..values.len()).filter(|&lane| leaders.end[lane] > 0.0) {
            let Some((menu, last)) = offered(menus, leaders.end[lane] as usize - 1) else {
                continue;
            };
            let count = (last + 1).min(menu.counts[self.place + lane] as usize);
            for stake in (0..count).rev() {
                let value = self.value_in(lane, menu, stake);
                if value >= leaders.best[lane] * (1.0 - TIE) {
                    (values[lane], bets[lane]) =
                        (max(value, values[lane]), (menu.first_bet + stake) as u32);
                    break;
                }
            }
        }
        leaders.lookups
    }

    /// Goes through one level's stakes from the largest down.
    #[inline(always)]
    fn search(self, menu: &Menu, chances: &[f64], counts: &[u32], leaders: &mut Leaders) {
        let mut limits = [0.0; WIDTH];
        limits.iter_mut().zip(counts).for_each(|(limit, &count)| *limit = count.into());
        let (fewest, most) = counts.iter().fold((u32::MAX, 0), |(a, b), &n| (a.min(n), b.max(n)));
        let (mut end, outcomes) = (most as usize, chances.len());
        let jumps = |stake: usize| &menu.jumps[stake * outcomes..][..outcomes];
        'ranges: while end > 0 {
            for span in SPANS {
                let start = (end - 1) & !(span - 1);
                if end == start + span || end == most as usize {
                    let (low, high) = (jumps(start), jumps(end - 1));
                    let bound = self.mean(chances, |outcome| low[outcome].max(high[outcome]));
                    leaders.lookups += 3 * outcomes * WIDTH;
                    if !any_negative(WIDTH, |lane| leaders.bar[lane] - bound[lane]) {
                        end = start;
                        continue 'ranges;
                    }
                }
            }
            let stakes = (end - 1) / LEAF * LEAF..end;
            let best = match end <= fewest as usize {
                true => self.best_of(menu, chances, stakes.clone(), None),
                false => self.best_of(menu, chances, stakes.clone(), Some(&limits)),
            };
            leaders.admit(self.cpu, &best, menu.first_bet + end);
            leaders.lookups += stakes.len() * outcomes * WIDTH;
            end = stakes.start;
        }
    }

    /// The best value of `stakes` in each lane, of those below its limit.
    #[inline(always)]
    fn best_of(
        self,
        menu: &Menu,
        chances: &[f64],
        stakes: Range<usize>,
        limits: Option<&BlockValues>,
    ) -> BlockValues {
        let mut best = [0.0; WIDTH];
        let rows = menu.jumps[stakes.start * chances.len()..].chunks_exact(chances.len());
        for (stake, jumps) in stakes.zip(rows) {
            let mut values = self.mean(chances, |outcome| jumps[outcome]);
            if let Some(limits) = limits {
                for lane in 0..WIDTH {
                    values[lane] = pick((stake as f64) < limits[lane], values[lane], 0.0);
                }
            }
            for lane in 0..WIDTH {
                best[lane] = max(best[lane], values[lane]);
            }
        }
        best
    }

    /// The mean of tomorrow's value in each lane, where each outcome moves the cash by its `jump`.
    #[inline(always)]
    fn mean(self, chances: &[f64], jump: impl Fn(usize) -> i32) -> BlockValues {
        let mut sum = *self.after(jump(0));
        for lane in 0..WIDTH {
            sum[lane] *= chances[0];
        }
        for outcome in 1..chances.len() {
            let values = self.after(jump(outcome));
            for lane in 0..WIDTH {
                sum[lane] += values[lane] * chances[outcome];
            }
        }
        sum
    }

    /// One lane of [`Self::mean`], to the bit, for one stake.
    #[inline(always)]
    fn value_in(self, lane: usize, menu: &Menu, stake: usize) -> f64 {
        let jumps = &menu.jumps[stake * menu.chances.len()..];
        let term = |outcome: usize| self.after(jumps[outcome])[lane] * menu.chances[outcome];
        match menu.chances.len() {
            2 => term(0) + term(1),
            outcomes => (0..outcomes).map(term).sum(),
        }
    }

    #[inline(always)]
    fn after(self, jump: i32) -> &'a BlockValues {
        let start = (MARGIN + self.step).wrapping_add_signed(jump as isize);
        let window = &self.outlook[start.min(self.outlook.len() - WIDTH)..];
        window.first_chunk().expect("an outlook ends with a whole block")
    }
}

impl Leaders {
    #[inline(always)]
    fn admit(&mut self, cpu: Cpu, values: &BlockValues, end: usize) {
        for lane in 0..WIDTH {
            let leads = values[lane] > self.bar[lane];
            cpu.set_if(leads, &mut self.bar[lane], values[lane] * (1.0 + TIE));
            cpu.set_if(leads, &mut self.best[lane], values[lane]);
            cpu.set_if(leads, &mut self.end[lane], end as f64);
        }
    }
}

/// The menu that has `bet`, and the stake's place on it.
#[inline(always)]
fn offered(menus: &[Menu], bet: usize) -> Option<(&Menu, usize)> {
    let menu = menus.iter().rfind(|menu| menu.first_bet <= bet)?;
    let stake = bet - menu.first_bet;
    (stake * menu.chances.len() < menu.jumps.len()).then_some((menu, stake))
}
