use std::collections::HashMap;

use proptest::prelude::*;

use super::best_play::BestPlay;
use super::budget::{BUDGET, Budget};
use super::grid::CashGrid;
use super::induction::{self, Allowance, GridPass};
use super::menu::ChipBet;
use super::model::ChipGame;
use super::policy::Policy;
use crate::base::lanes::VectorPath;
use crate::formats::document::{Folder, Node};
use crate::games::risk::Risk;
use crate::sim::game::Optimum;
use crate::sim::strategy::{Progress, Solution};

/// A game of a few cents. A pay table has chances in tenths and rewards in quarters.
#[derive(Clone, Debug)]
struct Small {
    start: i64,
    step: i64,
    min_steps: i64,
    max_stake: Option<i64>,
    cap: Option<i64>,
    target: Option<i64>,
    levels: Vec<Vec<(i64, i64)>>,
    days: u32,
}

type Memory = HashMap<(u32, i64), f64>;

impl Small {
    fn risk(&self) -> Risk {
        let amounts = [
            ("start", Some(self.start)),
            ("stake_step", Some(self.step)),
            ("min_stake", Some(self.min_stake())),
            ("max_stake", self.max_stake),
            ("cap", self.cap),
            ("target", self.target),
        ];
        let line = |(key, cents): (&str, Option<i64>)| Some(format!("{key} = '{}/100'\n", cents?));
        let mut rules: String = amounts.into_iter().filter_map(line).collect();
        for (index, rows) in self.levels.iter().enumerate() {
            let row = |(chance, reward): &(i64, i64)| {
                format!("{{ chance = '{chance}/10', reward = '{reward}/4' }},")
            };
            let rows: String = rows.iter().map(row).collect();
            rules += &format!("[[levels]]\nname = 'l{index}'\noutcomes = [{rows}]\n");
        }
        read(&rules)
    }

    fn min_stake(&self) -> i64 {
        self.min_steps * self.step
    }

    fn stakes(&self, cash: i64) -> impl Iterator<Item = i64> + use<> {
        (self.min_stake()..=cash.min(self.max_stake.unwrap_or(cash))).step_by(self.step as usize)
    }

    /// The value of always making the best of the `bets` for the days left and the cash.
    fn value(
        &self,
        days: u32,
        cash: i64,
        bets: &dyn Fn(u32, i64) -> Vec<ChipBet>,
        memory: &mut Memory,
    ) -> f64 {
        let is_ruined = cash < self.min_stake();
        let has_won = !is_ruined && self.target.is_some_and(|target| cash >= target);
        if days == 0 || is_ruined || has_won {
            return if self.target.is_some() { has_won.into() } else { cash as f64 };
        }
        if let Some(&known) = memory.get(&(days, cash)) {
            return known;
        }
        let mut best = 0.0f64;
        for ChipBet { level, stake } in bets(days, cash) {
            let rows = &self.levels[level];
            let loss = (10 - rows.iter().map(|row| row.0).sum::<i64>(), -4);
            let outcomes = rows.iter().chain([&loss]).map(|&(chance, reward)| {
                let after =
                    (cash + (stake * reward).div_euclid(4)).min(self.cap.unwrap_or(i64::MAX));
                chance as f64 / 10.0 * self.value(days - 1, after, bets, memory)
            });
            best = best.max(outcomes.sum());
        }
        memory.insert((days, cash), best);
        best
    }

    fn brute_force(&self) -> f64 {
        let every_bet = |_, cash| {
            let on = |level| self.stakes(cash).map(move |stake| ChipBet { level, stake });
            (0..self.levels.len()).flat_map(on).chain([ChipBet::NONE]).collect()
        };
        self.value(self.days, self.start, &every_bet, &mut Memory::new())
    }

    fn played(&self, policy: &Policy) -> f64 {
        let its_bet = |days, cash| {
            let bet = policy.bet(policy.stage(days), cash);
            assert!(
                bet.stake == 0 || self.stakes(cash).any(|stake| stake == bet.stake),
                "{bet:?} of {cash}"
            );
            vec![bet]
        };
        self.value(self.days, self.start, &its_bet, &mut Memory::new())
    }
}

fn small_game(size: i64) -> impl Strategy<Value = Small> {
    let reward = prop_oneof![-4..=9i64, Just(4), Just(8)];
    let level = prop_oneof![
        (0..=10i64, reward.clone()).prop_map(|row| vec![row]),
        prop::collection::vec((0..=5i64, reward), 2),
    ];
    let extra = || prop::option::of(0..size);
    let chips = (prop_oneof![Just(1), 1..=4i64], 1..=3i64);
    (0..size / 2, chips, [extra(), extra(), extra()], prop::collection::vec(level, 1..=3), 1..=6u32)
        .prop_map(|(start, (step, min_steps), [stake, cap, target], levels, days)| Small {
            start,
            step,
            min_steps,
            max_stake: stake.map(|extra| step * min_steps + extra / 2),
            cap: cap.map(|extra| (start + 2 * extra).max(1)),
            target: target.map(|extra| (start + extra - 2).max(1)),
            levels,
            days: if cap.or(target).is_some() { days } else { days.min(2) },
        })
}

fn read(rules: &str) -> Risk {
    Risk::read(&Node::parse("rules", rules, &Folder::Current).unwrap()).unwrap()
}

fn solve_on(path: VectorPath, risk: &Risk, days: u32, budget: Budget) -> BestPlay {
    BestPlay::find(risk, days, budget, Progress { path, report: &|_| Ok(()) }).unwrap()
}

fn solve(risk: &Risk, days: u32, budget: Budget) -> BestPlay {
    solve_on(VectorPath::fastest(), risk, days, budget)
}

fn coin(chance: &str, limits: &str) -> Risk {
    read(&format!("{limits}\n[[levels]]\nname = 'heads'\nchance = '{chance}'\nreward = 1"))
}

#[track_caller]
fn assert_value(risk: &Risk, days: u32, known: f64) {
    let Optimum { value, exact, .. } = solve(risk, days, BUDGET).optimum();
    assert!(exact && (value.unwrap() - known).abs() < 1e-8, "{value:?} is not {known}");
}

#[test]
fn ten_flips_have_their_known_value() {
    assert_value(&coin("60%", "start = 25\ncap = 250"), 10, 62.604_887_04);
}

#[test]
fn the_gamblers_problem_has_its_known_values() {
    for (start, known) in [(25, 0.16), (50, 0.4), (1, 0.002_065_624_78)] {
        let risk = coin("40%", &format!("start = {start}\ntarget = 100\nstake_step = 1"));
        assert_value(&risk, 10_000_000, known);
    }
}

#[test]
fn a_good_coin_is_played_timidly_and_the_solver_stops_early() {
    let risk = coin("60%", "start = 3\ntarget = 10\nstake_step = 1");
    let ratio = 0.4 / 0.6;
    assert_value(&risk, 10_000_000, (1.0 - libm::pow(ratio, 3.0)) / (1.0 - libm::pow(ratio, 10.0)));
    let GridPass { policy, days_solved, .. } = solve(&risk, 10_000_000, BUDGET).pass;
    assert!(days_solved < 1000);
    assert!(
        (1..10).all(|dollars| policy.bet(policy.stage(10_000_000), 100 * dollars).stake == 100)
    );
}

#[test]
fn a_bad_coin_is_played_boldly_and_at_once() {
    let policy =
        solve(&coin("40%", "start = 25\ntarget = 100\nstake_step = 1"), 1000, BUDGET).pass.policy;
    for cash in (100..10_000).step_by(100) {
        assert_eq!(policy.bet(policy.stage(1000), cash).stake, cash.min(10_000 - cash));
    }
}

#[test]
fn without_limits_all_the_cash_goes_on_a_good_coin() {
    assert_value(&coin("60%", "start = 25"), 30, 25.0 * libm::pow(1.2, 30.0));
}

#[test]
fn every_path_and_number_of_threads_gives_the_same_bits() {
    let game = Small {
        start: 200,
        step: 1,
        min_steps: 2,
        max_stake: None,
        cap: Some(700),
        target: None,
        levels: vec![vec![(6, 4)], vec![(3, 9), (4, -1)]],
        days: 6,
    };
    let answer = |(path, threads)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let pass = pool.install(|| solve_on(path, &game.risk(), game.days, BUDGET)).pass;
        let bets: Vec<_> = pass.policy.stages.into_iter().map(|stage| stage.bets).collect();
        (pass.value.to_bits(), pass.lookups.to_bits(), bets)
    };
    let first = answer((VectorPath::PORTABLE, 1));
    for path in VectorPath::available() {
        assert!([2, 7].into_iter().all(|threads| answer((path, threads)) == first));
    }
}

#[test]
fn a_pass_that_runs_out_of_memory_is_not_called_exact() {
    let tight = Allowance { work: 1e9, bytes: 2000.0 };
    let risk = coin("60%", "start = 20\ntarget = 30\nstake_step = 1");
    let play = solve(&risk, 1000, Budget { exact: tight, coarse: tight });
    assert!(!play.exact && play.pass.days_solved < 20);
}

/// The chance that a walk of steps up with `chance` rises by `rise` within `days`.
fn chance_to_rise(chance: f64, rise: usize, days: usize) -> f64 {
    let mut by_distance = vec![0.0; rise + days + 2];
    by_distance[0] = 1.0;
    for _ in 0..days {
        let next = by_distance.windows(3).map(|near| chance * near[0] + (1.0 - chance) * near[2]);
        by_distance = [1.0].into_iter().chain(next).chain([0.0]).collect();
    }
    by_distance[rise]
}

const SMALL: Budget = Budget {
    exact: Allowance { work: 1e9, bytes: 1e7 },
    coarse: Allowance { work: 2e8, bytes: 2e6 },
};

#[test]
fn under_a_low_limit_the_value_is_at_least_that_of_always_staking_it() {
    for (start, stake) in [(10_000, 10), (10_003, 7), (1_000_000, 10)] {
        let limits =
            format!("start = {start}\ntarget = {}\nmax_stake = {stake}", start + 40 * stake);
        let play = solve(&coin("60%", &limits), 200, SMALL);
        // Off the grid, the start counts as less, and the target takes one more step.
        let flat = chance_to_rise(0.6, 40 + usize::from(start % stake != 0), 200);
        assert!(flat > 0.4 && play.pass.value >= flat - 1e-9, "{limits}: {}", play.pass.value);
        assert!(!play.exact && !play.table().rows.is_empty() && play.picture().is_some());
    }
    // Each day gains a fifth of the stake on average.
    let play = solve(&coin("60%", "start = 100_000\nmax_stake = 10"), 200, SMALL);
    assert!((play.optimum().value.unwrap() - 100_400.0).abs() < 1e-6);
}

#[test]
fn a_game_that_no_grid_resolves_is_refused() {
    let risk = coin("60%", "start = 1e6\ntarget = 2e6\nmax_stake = 1");
    let progress = Progress { path: VectorPath::fastest(), report: &|_| Ok(()) };
    let refusal = BestPlay::find(&risk, 10_000_000, SMALL, progress).err().unwrap();
    assert!(refusal.message().contains("too large to solve"));
}

#[test]
fn an_interrupt_stops_the_solver() {
    let report =
        |done| if done > 0.5 { Err(crate::base::error::Error::interrupted()) } else { Ok(()) };
    let progress = Progress { path: VectorPath::fastest(), report: &report };
    assert!(BestPlay::find(&coin("60%", "start = 1\ncap = 3"), 10, BUDGET, progress).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]
    #[test]
    fn the_value_is_that_of_brute_force_and_the_policy_reaches_it(game in small_game(80)) {
        let (play, best) = (solve(&game.risk(), game.days, BUDGET), game.brute_force());
        prop_assert!(play.exact);
        prop_assert!((play.pass.value - best).abs() <= 1e-12 * best, "{} {best}", play.pass.value);
        prop_assert!((game.played(&play.pass.policy) - best).abs() <= 1e-12 * best);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]
    #[test]
    fn a_coarse_policy_is_legal_and_does_at_least_as_well_as_it_says(game in small_game(2000)) {
        let model = ChipGame::new(&game.risk(), game.days);
        let progress = Progress { path: VectorPath::fastest(), report: &|_| Ok(()) };
        let pass = induction::solve(&model, CashGrid::new(&model, 100), BUDGET.coarse, progress).unwrap();
        prop_assert!(game.played(&pass.policy) >= pass.value * (1.0 - 1e-12));
        if model.limits.start < model.top {
            let even = CashGrid::even(&model, 7 * game.step, game.start / 3);
            let even = induction::solve(&model, even, BUDGET.coarse, progress).unwrap();
            prop_assert!(game.played(&even.policy) >= even.value * (1.0 - 1e-12));
        }
        let best = solve(&game.risk(), game.days, BUDGET);
        prop_assert!(!best.exact || pass.value <= best.pass.value * (1.0 + 1e-12));
    }
}
