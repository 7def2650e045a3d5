//! What the pay tables and the limits of `risk` say of a strategy's final worth.

use super::{Level, Risk};
use crate::base::money::{CEILING_CENTS, to_f64, whole};
use crate::games::common::CEILING;
use crate::sim::game::{Expected, OrderRanges, Prospects};

pub fn of(Risk { limits, levels, .. }: &Risk, orders: &OrderRanges, day_limit: u32) -> Prospects {
    let (start, days) = (limits.start as f64, f64::from(day_limit));
    let chosen = levels.iter().enumerate().filter(|&(number, _)| orders.may_choose(number));
    let chosen: Vec<&Level> = chosen.map(|(_, level)| level).collect();
    if orders.amounts[0].is_zero() || chosen.is_empty() {
        let (expected, still) = (Some(Expected::default()), Some(start));
        return Prospects { expected, floor: still, ceiling: still, ..Prospects::default() };
    }
    let pay_tables = chosen.iter().flat_map(|level| level.pay_table());
    let rewards = Vec::from_iter(pay_tables.map(|(_, reward)| reward));
    let best_reward = rewards.iter().map(to_f64).fold(0.0, f64::max);
    let wished = (orders.amounts[0].high * 100.0).ceil().max(limits.min_stake as f64);
    let stake = wished.min(limits.most_stake() as f64);

    let all_in = start * libm::pow(1.0 + best_reward, days);
    let last_morning = limits.target.map_or(CEILING_CENTS, |target| target.max(limits.start));
    let uncapped = (start + days * stake * best_reward)
        .min(all_in)
        .min(last_morning as f64 * (1.0 + best_reward));
    let cap = limits.cap.map(|cap| cap as f64).filter(|&cap| cap < uncapped);

    let edges = || chosen.iter().map(|level| to_f64(&level.edge()));
    // A cap may take all of a win, and leaves the loss.
    let least_edge = if cap.is_some() { -1.0 } else { edges().fold(f64::MAX, f64::min) };
    let pays_whole_cents =
        rewards.iter().all(|reward| (reward * whole(limits.stake_step)).is_integer());
    let expected = Expected {
        per_stake: [least_edge, edges().fold(-1.0, f64::max)],
        per_day: [0.0; 2],
        rounding: if pays_whole_cents { 0.0 } else { 1.0 },
        rides: false,
    };
    Prospects {
        expected: Some(expected),
        floor: Some((start - days * stake).max(0.0)),
        ceiling: Some(cap.unwrap_or(uncapped).min(CEILING)),
        ..Prospects::default()
    }
}
