use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;

use super::fastest::BOUND_WORK;
use super::work::WorkLeft;
use super::{Fastest, bound, fastest_plan};
use crate::base::error::Error;
use crate::base::money::Amount;
use crate::games::investment::Action;
use crate::games::investment::Investment;
use crate::games::investment::game::{DaySchedule, rehearse};
use crate::games::investment::state::State;
use crate::games::investment::tests::{play, read};
use crate::sim::game::End;
use crate::sim::game::scalar::ScalarGame;

/// Solves `rules`, and checks that the table wins on the promised day with any plan.
fn solve(rules: &str, day_limit: u32) -> (Option<u32>, bool) {
    let game = read(rules).unwrap();
    let Fastest { plan, exact } = fastest_plan(&game, day_limit, &|_| Ok(())).unwrap();
    if let Some(plan) = &plan {
        let orders = plan.moves.iter().map(|step| (step.day, step.action, step.count.to_f64()));
        let sitting = play(&game, &orders.collect::<Vec<_>>(), day_limit);
        let result = sitting.result();
        assert_eq!((result.end, result.days, result.corrected), (End::Target, plan.days, 0));
        assert_eq!(sitting.rows.last().unwrap()["cash"], plan.cash);
    }
    (plan.map(|plan| plan.days), exact)
}

#[test]
fn the_known_plans_are_found_and_proved_fastest() {
    assert_eq!(solve("", 1000), (Some(8), true));
    assert_eq!(solve("start = 200_000", 1000), (Some(155), true));
    assert_eq!(solve("start = 100_001", 1000), (Some(216), true));
}

#[test]
fn no_plan_is_an_answer_too() {
    assert_eq!(solve("", 7), (None, true));
    assert_eq!(solve("start = 100_000", 1000), (None, true));
    assert_eq!(solve("target = 10_000_000", 1000), (Some(0), true));
}

#[test]
fn nothing_is_proved_where_trading_back_and_forth_makes_money() {
    // A person could buy and sell again and again on day 1. A plan has each action once a day.
    let (days, exact) = solve("prices.gold_sale = 200_000\nstart = 300_000\ntarget = 500_000", 50);
    assert_eq!((days, exact), (Some(3), false));
}

#[test]
fn luck_has_no_plan() {
    let game = read("[[events]]\nname = 'Rent'\nchance = 0.5").unwrap();
    assert!(fastest_plan(&game, 9, &|_| Ok(())).unwrap_err().to_string().contains("wagerlab tune"));
}

#[test]
fn the_planner_stops_whenever_it_is_told_to() {
    let game = read("start = 200_000").unwrap();
    for stop in [0.0, 0.002, 0.01] {
        let furthest = Cell::new(0.0);
        let report = |share| {
            furthest.set(share);
            if share > stop { Err(Error::interrupted()) } else { Ok(()) }
        };
        assert_eq!(fastest_plan(&game, 1000, &report).unwrap_err().message(), "interrupted");
        assert!(furthest.get() < stop + 0.002, "{furthest:?}");
    }
}

/// The fewest days by trying single moves in every order, with no position dropped.
fn brute_force(game: &Investment, day_limit: u32) -> Option<u32> {
    let (mut states, mut schedule) = (vec![game.start()], DaySchedule::default());
    (1..=day_limit).find(|&number| {
        game.schedule(number, &mut schedule);
        rehearse(number, |day| {
            states.iter_mut().for_each(|state| game.morning(state, &schedule, day).unwrap());
            let mut seen = BTreeMap::<Box<[Amount]>, State>::new();
            while let Some(state) = states.pop() {
                if seen.insert(state.0.clone(), state.clone()).is_none() {
                    for action in 0..Action::ALL.len() {
                        states.push(state.clone());
                        game.act(states.last_mut().unwrap(), action, &Amount::new(1), day);
                    }
                }
            }
            states.extend(seen.into_values());
            states.iter_mut().for_each(|state| game.evening(state, &schedule, day).unwrap());
        });
        let won = states.iter().any(|state| game.check(state) == Some(End::Target));
        states.retain(|state| game.check(state).is_none());
        won
    })
}

/// A game of small numbers, in which less cash may well be better.
fn tiny_game() -> impl Strategy<Value = String> {
    let events = [
        "when = 'cash < 4'\ncash = 11",
        "when = 'cash == 7'\ncash = 25",
        "when = 'cash % 5 == 1'\ngold = 2",
        "every = 2\ncash = '3 * gold + 7 * real_estate'",
        "every = 3\ncash = '-cash * 0.9'",
        "when = 'worth > 20'\nreal_estate = -1\ncash = 2",
        "cash = 'cash / 4'",
        "cash = 'max(9 - cash, 0) * loan_left'",
    ];
    let event =
        (prop::sample::select(events.to_vec()), prop::sample::select(&["morning", "evening"]));
    (3..20, 20..45, prop::collection::vec(event, 1..4)).prop_map(|(start, target, events)| {
        let mut rules = format!(
            "start = {start}\nmaintaining = 0\ntarget = {target}\n\
            ranges = {{ least_start = 0, least_maintaining = 0 }}\n\
            [prices]\nreal_estate = 9\nreal_estate_sale = 6\ngold = 5\ngold_sale = 4\n\
            loan_deposit = 3\nloan_payment = 2\nloan_payments = 2\nloan_refund = 3\n"
        );
        for event in read("").unwrap().events {
            rules += &format!("[[events]]\nname = \"{}\"\nenabled = false\n", event.name);
        }
        for (index, (keys, phase)) in events.iter().enumerate() {
            rules += &format!("[[events]]\nname = 'E{index}'\nphase = '{phase}'\n{keys}\n");
        }
        rules
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]
    #[test]
    fn no_way_to_play_beats_the_bound_or_an_exact_plan(rules in tiny_game()) {
        let game = read(&rules).unwrap();
        let fewest = brute_force(&game, 5);
        let hopeless = bound::hopeless_days(&game, 5, &mut WorkLeft { left: BOUND_WORK, goes_on: &|| true });
        prop_assert!(fewest.is_none_or(|fewest| fewest > hopeless));
        let (days, exact) = solve(&rules, 5);
        prop_assert!(!exact || days == fewest);
    }
}
