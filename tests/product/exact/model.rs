//! Random small games and rule files, against a slow enumeration of every run in fractions.

use std::cell::Cell;

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::sandbox::{Sandbox, seeded};

/// A bet on a die, whose odds depend on a level that a shown sign moves. Money is in whole dollars.
#[derive(Clone, Debug)]
pub struct Game {
    pub start: i64,
    pub target: Option<i64>,
    pub days: i64,
    pub sides: i64,
    pub weights: [i64; 3],
    pub to_beat: i64,
    pub reward: i64,
    /// Whether a run is lost on a morning that shows the sign 2 at the level 1.
    pub has_trap: bool,
}

pub const MOST_STAKE: i64 = 3;

pub fn games() -> impl Strategy<Value = Game> {
    let money = (2..8i64, prop::option::of(2..9i64), 1..5i64);
    let luck = (2..4i64, [1..4i64, 0..3i64, 1..4i64], 1..4i64, 1..3i64, any::<bool>());
    (money, luck).prop_map(|((start, gain, days), (sides, weights, to_beat, reward, has_trap))| {
        Game {
            start,
            target: gain.map(|gain| start + gain),
            days,
            sides,
            weights,
            to_beat,
            reward,
            has_trap,
        }
    })
}

pub fn fraction(above: i64, below: i64) -> BigRational {
    BigRational::new(above.into(), below.into())
}

impl Game {
    pub fn file(&self) -> String {
        let Self { start, days, sides, weights: [a, b, c], to_beat, reward, .. } = self;
        let target = self.target.map_or(String::new(), |target| format!("target = {target}"));
        let trap = if self.has_trap { "lose_when = 'sign == 2 and level_now == 1'" } else { "" };
        format!(
            "[game]\nname = 'small'\ndays = {days}\nshown = ['sign']\n\
             [rules]\nstart = {start}\nstake_step = 1\nmax_stake = {MOST_STAKE}\n{target}\n{trap}\n\
             [state]\nlevel_now = 0\n[luck]\ndie = 'integer(1, {sides})'\nsign = 'pick({a}, {b}, {c})'\n\
             [bets.high]\npays = 'if(die + level_now > {to_beat}, {reward}, -1)'\n\
             [[step]]\nset.level_now = '(level_now + sign) % 3'\n[figures]\nlast_level = 'level_now'\n"
        )
    }

    /// Each sign that a morning can show, with its chance.
    pub fn signs(&self) -> impl Iterator<Item = (i64, BigRational)> {
        let all: i64 = self.weights.iter().sum();
        (0..)
            .zip(self.weights)
            .filter(|(_, weight)| *weight > 0)
            .map(move |(sign, weight)| (sign, fraction(weight, all)))
    }

    /// Whether a run is ruined or at its target on this morning, if it is either.
    pub fn end(&self, cash: i64, level: i64, sign: i64) -> Option<End> {
        match () {
            () if cash < 1 || self.has_trap && (sign, level) == (2, 1) => Some(End::Ruin),
            () => self.target.is_some_and(|target| cash >= target).then_some(End::Target),
        }
    }

    pub fn gain(&self, stake: i64, level: i64, die: i64) -> i64 {
        if die + level > self.to_beat { stake * self.reward } else { -stake }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Ruin,
    Target,
    Other,
}

/// Raises after losses, sits out on a sign, adds one below a recent high, and may quit.
#[derive(Clone, Debug)]
struct Rules {
    most_losses: i64,
    idle_sign: i64,
    window: usize,
    lag: usize,
}

impl Rules {
    fn file(&self) -> String {
        let Self { most_losses, idle_sign, window, lag } = self;
        format!(
            "game = 'small'\n[memory]\nfalls = 0\n\
             [[rule]]\nwhen = 'falls >= {most_losses}'\nquit = true\n\
             [[rule]]\nwhen = 'sign == {idle_sign}'\n\
             [[rule]]\nhigh = '1 + falls + (highest(cash, {window}) > cash) + (lag(sign, {lag}) == 0)'\n\
             set.falls = 'falls + (last_result < 0)'\n"
        )
    }
}

#[derive(Clone, Default)]
struct Run {
    /// On each morning so far.
    cash: Vec<i64>,
    signs: Vec<i64>,
    level: i64,
    falls: i64,
    last_result: i64,
    staked: i64,
}

/// Adds every way in which `run` can go on from a morning with `cash` to `ended`.
fn enumerate(
    game: &Game,
    rules: &Rules,
    (run, cash): (&Run, i64),
    chance: &BigRational,
    ended: &mut Vec<(Run, End, BigRational)>,
) {
    for (sign, of_sign) in game.signs() {
        let (mut run, chance) = (run.clone(), chance * of_sign);
        run.cash.push(cash);
        run.signs.push(sign);
        let is_over = run.cash.len() as i64 > game.days || run.falls >= rules.most_losses;
        if let Some(end) = game.end(cash, run.level, sign).or(is_over.then_some(End::Other)) {
            ended.push((run, end, chance));
            continue;
        }
        let day = run.cash.len();
        let is_below =
            day >= rules.window && run.cash[day - rules.window..].iter().any(|&past| past > cash);
        let follows_zero = day > rules.lag && run.signs[day - 1 - rules.lag] == 0;
        let mut stake = 0;
        if sign != rules.idle_sign {
            stake = (1 + run.falls + i64::from(is_below) + i64::from(follows_zero))
                .min(MOST_STAKE)
                .min(cash);
            run.falls += i64::from(run.last_result < 0);
        }
        for die in 1..=game.sides {
            let gain = game.gain(stake, run.level, die);
            let last_result = if stake > 0 { gain } else { run.last_result };
            let next = Run {
                level: (run.level + sign) % 3,
                last_result,
                staked: run.staked + stake,
                ..run.clone()
            };
            enumerate(
                game,
                rules,
                (&next, cash + gain),
                &(&chance * fraction(1, game.sides)),
                ended,
            );
        }
    }
}

/// The figures of a summary's row, by their names.
fn figures(game: &Game, rules: &Rules) -> Vec<(&'static str, Option<f64>)> {
    let mut ended = Vec::new();
    enumerate(game, rules, (&Run::default(), game.start), &fraction(1, 1), &mut ended);
    let last = |run: &Run| run.cash[run.cash.len() - 1];
    let days = |run: &Run| run.cash.len() as i64 - 1;
    let mean = |of: &dyn Fn(&Run, End) -> i64| -> BigRational {
        ended.iter().map(|(run, end, chance)| chance * fraction(of(run, *end), 1)).sum()
    };
    let is_won = |run: &Run, end| {
        i64::from(
            end == End::Target
                || end == End::Other && game.target.is_none() && last(run) > game.start,
        )
    };
    let drawdown = |run: &Run| {
        (0..run.cash.len())
            .map(|day| run.cash[..=day].iter().max().unwrap() - run.cash[day])
            .max()
            .unwrap()
    };
    let quantile = |percent| {
        (0..)
            .find(|&worth| mean(&|run, _| (last(run) <= worth).into()) >= fraction(percent, 100))
            .map(|worth: i64| fraction(worth, 1))
    };
    let over = |above: BigRational, below: BigRational| (!below.is_zero()).then(|| above / below);
    let (worth, staked) = (mean(&|run, _| last(run)), mean(&|run, _| run.staked));
    let variance = mean(&|run, _| last(run).pow(2)) - &worth * &worth;
    let exact = [
        ("win_rate", Some(mean(&is_won))),
        ("ruin_rate", Some(mean(&|_, end| (end == End::Ruin).into()))),
        (
            "loss_rate",
            Some(mean(&|run, end| {
                (end == End::Ruin || end == End::Other && last(run) < game.start).into()
            })),
        ),
        ("mean_final", Some(worth.clone())),
        ("p05_final", quantile(5)),
        ("median_final", quantile(50)),
        ("p75_final", quantile(75)),
        ("mean_days", Some(mean(&|run, _| days(run)))),
        ("mean_days_to_win", over(mean(&|run, end| is_won(run, end) * days(run)), mean(&is_won))),
        ("mean_staked", Some(staked.clone())),
        ("yield", over(worth - fraction(game.start, 1), staked)),
        ("mean_drawdown", Some(mean(&|run, _| drawdown(run)))),
        ("mean_last_level", Some(mean(&|run, _| run.level))),
    ];
    let figures =
        exact.into_iter().map(|(name, value)| (name, value.and_then(|value| value.to_f64())));
    figures.chain([("sd_final", variance.to_f64().map(f64::sqrt))]).collect()
}

#[test]
fn exact_figures_are_those_of_every_run_and_intervals_cover_them() {
    let rules = (1..4i64, 0..4i64, 1..4usize, 1..3usize).prop_map(
        |(most_losses, idle_sign, window, lag)| Rules { most_losses, idle_sign, window, lag },
    );
    let (intervals, covering) = (Cell::new(0), Cell::new(0));
    let check = |(game, rules, seed): (Game, Rules, u32)| {
        let sandbox = Sandbox::new();
        sandbox.write("small.toml", game.file()).write("rules.toml", rules.file());
        let exact = super::row(&sandbox, "small.toml -s rules.toml --rank-by mean_drawdown");
        for (name, wanted) in figures(&game, &rules) {
            let found = exact[name].as_f64();
            let is_close = found.zip(wanted).map_or(found == wanted, |(found, wanted)| {
                (found - wanted).abs() <= 1e-10 * wanted.abs()
            });
            prop_assert!(is_close, "{name} is {found:?}, and not {wanted:?}");
        }
        let sampled = &sandbox
            .json(&format!("run small.toml -s rules.toml --runs 2000 --seed {seed}"))["strategies"]
            [0];
        for name in ["win_rate", "ruin_rate", "mean_final"] {
            let [low, high] =
                ["low", "high"].map(|end| sampled[format!("{name}_{end}")].as_f64().unwrap());
            // A figure that cannot vary is always covered, which shows nothing.
            if low > 0.0 && low < high && high != 1.0 {
                intervals.set(intervals.get() + 1);
                covering.set(
                    covering.get()
                        + i32::from((low..=high).contains(&exact[name].as_f64().unwrap())),
                );
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(250)).run(&(games(), rules, any::<u32>()), check).unwrap();
    let share = f64::from(covering.get()) / f64::from(intervals.get());
    assert!(intervals.get() > 300 && (0.92..0.98).contains(&share), "{share} of {intervals:?}");
}
