//! Betting systems whose memories start at 0, and may or may not come back to it.

use super::{Case, DAYS, coins, paths_with_code, random_bytes, wheel};
use crate::sim::kernel::{Builder, Id, Mask, Op, Range, TRUE};

/// What a system reads.
#[derive(Clone, Copy)]
struct Past {
    last_stake: Id,
    last_result: Id,
    /// The last day's wish, which goes on changing once the run is over.
    last_wish: Id,
}

/// A game in which `system` gives the wish, what a stake is multiplied by, and when to quit. A wish
/// of 0 sits out.
fn game(has_day_zero: bool, system: impl FnOnce(&Builder, Past) -> (Id, Id, Mask)) -> Case {
    let g = &Builder::new(DAYS, 0).with_day_zero(has_day_zero);
    let number = |initial, low, high| {
        g.state_in(
            initial,
            Range::ANY,
            Range { has_negative_zero: true, ..Range::whole(low, high) },
        )
    };
    let (cash, staked) = (number(300.0, -1e9, 1e9), number(0.0, 0.0, 1e9));
    let (stake, result, wish) =
        (number(0.0, 0.0, 60.0), number(0.0, -999.0, 999.0), number(0.0, -99.0, 99.0));
    let live = g.state(TRUE, Range::ANY);
    let past = Past { last_stake: stake.value, last_result: result.value, last_wish: wish.value };
    let (wished, factor, quits) = system(g, past);
    let wished = g.min(g.max(wished, -99.0), 99.0);
    let has_begun = g.at_most(1.0, g.day());
    let stays = g.and(Mask(live.value), g.not(quits));
    let is_placed = g.and(g.and(stays, has_begun), g.unequal(wished, 0.0));
    let bet = g.select(is_placed, g.min(g.max(wished, 2.0), 60.0), 0.0);
    let evening = g.add(cash.value, g.multiply(bet, factor));
    g.set(cash, evening);
    g.set(staked, g.add(staked.value, bet));
    g.set(stake, g.select(is_placed, bet, stake.value));
    g.set(result, g.select(is_placed, g.subtract(evening, cash.value), result.value));
    g.set(wish, g.select(has_begun, wished, wish.value));
    // With a day 0, some runs are over before they have placed a bet.
    let is_unlucky = g.and(g.not(has_begun), g.equal(g.input(&wheel()), 3.0));
    let goes_on = g.and(g.less(150.0, evening), g.not(is_unlucky));
    g.set(live, g.and(stays, goes_on).0);
    let results = vec![cash.value, staked.value, live.value];
    Case { stops: g.mask(false), graph: g.take(), live: live.value, results }
}

fn even_money(g: &Builder) -> Id {
    g.select(g.equal(g.input(&coins()[0]), 1.0), 1.0, -1.0)
}

/// The first byte chooses the game, and each four of the others add a rule before the earlier ones.
fn random(bytes: &[u8]) -> Case {
    game(bytes[0].is_multiple_of(2), |g, Past { last_stake, last_result, last_wish }| {
        let seldom_0 = g.input(&coins()[1]);
        let factor = match bytes[0] / 2 % 4 {
            0 => g.multiply(even_money(g), seldom_0),
            1 => g.select(g.less(g.input(&wheel()), 12.0), 2.0, -1.0),
            _ => even_money(g),
        };
        let rule = |later, &[read, test, kind, size]: &[u8; 4]| {
            let value =
                [last_result, last_result, last_stake, last_wish, g.day()][usize::from(read % 5)];
            let mut sides =
                [value, g.constant([0.0, 0.0, 0.0, 1.0, 2.0][usize::from(read / 5 % 5)])];
            sides.rotate_left(usize::from(test / 4 % 2));
            let op = [Op::Less, Op::AtMost, Op::Equal, Op::Unequal][usize::from(test % 4)];
            let size = g.constant(f64::from(size % 7));
            let wish = match kind % 8 {
                0 => size,
                1 => g.add(last_stake, size),
                2 => g.max(g.subtract(last_stake, 3.0), size),
                3 => g.subtract(last_wish, size),
                4 => g.negate(last_result),
                5 => g.multiply(g.add(size, 1.0), seldom_0),
                6 => g.multiply(last_wish, even_money(g)),
                _ => g.multiply(last_stake, 2.0),
            };
            g.select(Mask(g.apply(op, &sides)), wish, later)
        };
        let is_bad = g.or(g.less(last_result, -30.0), g.equal(seldom_0, 0.0));
        let quits = g.and(g.mask(bytes[0] & 8 == 0), is_bad);
        (bytes[1..].as_chunks().0.iter().fold(g.constant(5.0), rule), factor, quits)
    })
}

fn with_later_code(case: &Case) -> usize {
    case.kernels().iter().filter(|kernel| kernel.later_code.is_some()).count()
}

#[test]
fn random_systems_end_as_they_do_in_floating_point() {
    let (cases, mut simpler) = (random_bytes(1..18), 0);
    for case in cases.iter().map(|bytes| random(bytes)) {
        assert_eq!(case.played(), vec![true; paths_with_code()]);
        simpler += with_later_code(&case);
    }
    assert!(2 * simpler >= cases.len() * paths_with_code(), "only {simpler} had a simpler day");
}

#[test]
fn a_memory_is_held_still_if_the_results_of_an_ended_run_read_it() {
    let g = &Builder::new(DAYS, 0);
    let number = || g.state_in(0.0, Range::ANY, Range::whole(0.0, 36.0));
    let (last, most, live) = (number(), number(), g.state(TRUE, Range::ANY));
    let spin = g.input(&wheel());
    let kept = g.select(Mask(live.value), spin, last.value);
    g.set(last, kept);
    g.set(most, g.max(most.value, kept));
    g.set(live, g.and(Mask(live.value), g.less(12.0, spin)).0);
    let results = vec![most.value, live.value];
    let case = Case { stops: g.mask(false), graph: g.take(), live: live.value, results };
    assert_eq!(case.played(), vec![true; paths_with_code()]);
    assert_eq!(with_later_code(&case), 0);
}
