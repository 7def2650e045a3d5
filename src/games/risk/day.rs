//! The day of `risk`, as a graph.

use std::sync::Arc;

use super::{Level, Limits, Risk};
use crate::base::luck::Key;
use crate::base::money::Fraction;
use crate::games::common::CEILING;
use crate::sim::game::{Amounts, Distribution, Draw, End, GameGraph, Given};
use crate::sim::kernel::{Builder, Id, Range};

/// The level in the trace of a day sat out.
const NO_LEVEL: f64 = -1.0;

pub fn graph(Risk { limits, levels, .. }: &Risk, day_limit: u32) -> GameGraph {
    let g = &Builder::new(day_limit, 0);
    let cap = limits.cap.map_or(CEILING, |cap| cap as f64);
    let cash = g.state(limits.start as f64, Range::whole(0.0, cap));
    let (choice, order) = (Given::Choice.value(g), Given::Order(0).value(g));
    let bet = limits.bet(g, g.unequal(order, 0.0), Limits::wish(g, order), cash.value);

    let edges = Level::edges(levels);
    let distribution = Distribution::of_shares(&edges);
    let outcome = distribution.outcome(g, Key::of_game);
    let draw = Draw::of_last_input(g, "luck", distribution);
    let is_within =
        |share: &Fraction| g.less(outcome, edges.partition_point(|edge| edge <= share) as f64);
    let of_level = |part: &dyn Fn(&Level) -> Id| {
        let pick =
            |later, (index, level)| g.select(g.equal(choice, index as f64), part(level), later);
        levels.iter().enumerate().rev().skip(1).fold(part(&levels[levels.len() - 1]), pick)
    };
    let loss = g.subtract(0.0, bet.stake);
    let gain =
        of_level(&|level| match level.outcomes.iter().all(|payout| payout.reward.is_whole()) {
            true => g.multiply(
                bet.stake,
                level.outcome(g, is_within, g.constant(-1.0), |reward| g.constant(reward.ratio)),
            ),
            false => level.outcome(g, is_within, loss, |reward| g.scale(bet.stake, reward)),
        });
    let sign = |ratio: f64| g.constant(if ratio == 0.0 { 0.0 } else { ratio.signum() });
    let verdict =
        of_level(&|level| level.outcome(g, is_within, sign(-1.0), |reward| sign(reward.ratio)));
    let evening = g.min(g.add(cash.value, gain), cap);
    let result = g.subtract(evening, cash.value);
    g.set(cash, evening);

    let last_stake = g.state(0.0, Range::whole(0.0, limits.most_stake() as f64));
    let last_result = g.state(0.0, Range::whole(-cap, cap));
    let streak = g.state(0.0, Range::whole(-f64::from(day_limit), day_limit.into()));
    g.set(last_stake, g.select(bet.is_placed, bet.stake, last_stake.value));
    g.set(last_result, g.select(bet.is_placed, result, last_result.value));
    let longer = g.select(g.less(0.0, verdict), g.max(streak.value, 0.0), g.min(streak.value, 0.0));
    let counts = g.and(bet.is_placed, g.unequal(verdict, 0.0));
    g.set(streak, g.select(counts, g.add(longer, verdict), streak.value));

    let level = g.select(bet.is_placed, choice, NO_LEVEL);
    let names: Vec<String> = levels.iter().map(|level| level.name.clone()).collect();
    let ends = vec![
        (End::Ruin, g.less(cash.value, limits.min_stake as f64)),
        GameGraph::goal(g, cash.value, limits.target),
    ];
    let mut fields = vec![last_stake.value, last_result.value, streak.value];
    fields.extend(levels.iter().filter_map(|level| limits.stake_to_cap(g, level, cash.value)));
    GameGraph {
        draws: vec![draw],
        fields,
        trace: vec![g.kept(NO_LEVEL, level), g.kept(0.0, bet.stake), g.kept(0.0, result)],
        text: Arc::new(move |level| {
            if level == NO_LEVEL { String::new() } else { names[level as usize].clone() }
        }),
        cash: cash.value,
        worth: cash.value,
        ends,
        staked: bet.stake,
        corrected: bet.is_corrected,
        figures: Vec::new(),
        trades: Vec::new(),
        break_even: None,
        faults: Vec::new(),
        amounts: vec![Amounts::Steps { played: bet.stake, step: limits.stake_step as f64 }],
        turns: None,
        sayings: Vec::new(),
        graph: g.take(),
    }
}
