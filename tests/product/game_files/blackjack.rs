//! Blackjack, against a plain model that plays the cards of a replay.

use std::collections::VecDeque;

use super::{figure, number};
use crate::human::play;
use crate::sandbox::{Sandbox, column};

#[derive(Clone, Copy)]
struct Table {
    hits_soft_17: bool,
    doubles_after_split: bool,
    surrenders: bool,
    blackjack_pays: f64,
}

const USUAL: Table = Table {
    hits_soft_17: false,
    doubles_after_split: true,
    surrenders: false,
    blackjack_pays: 1.5,
};

/// The total of `cards`, in which an ace is 1, and whether it is soft.
fn total(cards: &[u32]) -> (u32, bool) {
    let sum: u32 = cards.iter().sum();
    if cards.contains(&1) && sum <= 11 { (sum + 10, true) } else { (sum, false) }
}

impl Table {
    /// `up` is 11 for an ace.
    fn splits(self, card: u32, up: u32) -> bool {
        match (card, self.doubles_after_split) {
            (1 | 8, _) => true,
            (9, _) => up <= 9 && up != 7,
            (2 | 3, true) | (7, _) => up <= 7,
            (2 | 3, false) => (4..=7).contains(&up),
            (6, doubles) => up <= 6 && (doubles || up >= 3),
            (4, true) => (5..=6).contains(&up),
            _ => false,
        }
    }

    /// Plays one hand to its end, and gives its stake.
    fn play_out(
        self,
        hand: &mut Vec<u32>,
        up: u32,
        may_double: bool,
        shoe: &mut VecDeque<u32>,
    ) -> f64 {
        loop {
            let (doubles, hits) = match total(hand) {
                (19.., _) => (false, false),
                (18, true) => ((3..=6).contains(&up), up >= 9),
                (soft, true) => (([5, 5, 5, 4, 4, 3][soft as usize - 12]..=6).contains(&up), true),
                (17.., _) => (false, false),
                (13.., _) => (false, up >= 7),
                (12, _) => (false, !(4..=6).contains(&up)),
                (hard, _) => (
                    hard == 11 && up <= 10
                        || hard == 10 && up <= 9
                        || hard == 9 && (3..=6).contains(&up),
                    true,
                ),
            };
            let doubles = doubles && may_double && hand.len() == 2;
            if doubles || hits {
                hand.push(shoe.pop_front().unwrap());
            }
            if doubles || !hits {
                return if doubles { 2.0 } else { 1.0 };
            }
        }
    }

    /// What a stake of 1 gains. The `shoe` has the player's two cards, the dealer's two, and the rest.
    fn gain(self, shoe: &mut VecDeque<u32>) -> f64 {
        let first = Vec::from_iter(shoe.drain(..2));
        let mut dealer = Vec::from_iter(shoe.drain(..2));
        let up = if dealer[0] == 1 { 11 } else { dealer[0] };
        match [&first, &dealer].map(|cards| total(cards).0 == 21) {
            [true, true] => return 0.0,
            [true, false] => return self.blackjack_pays,
            [false, true] => return -1.0,
            [false, false] => {}
        }
        let is_hopeless = matches!((total(&first), up), ((16, false), 9..) | ((15, false), 10));
        if self.surrenders && is_hopeless && first != [8, 8] {
            return -0.5;
        }
        let (mut waiting, mut count, mut finished) = (vec![first], 1, Vec::new());
        while let Some(mut hand) = waiting.pop() {
            if hand.len() == 1 {
                hand.push(shoe.pop_front().unwrap());
            }
            if count > 1 && hand[0] == 1 {
                finished.push((total(&hand).0, 1.0));
            } else if hand[0] == hand[1] && count < 4 && self.splits(hand[0], up) {
                waiting.extend([vec![hand[0]], vec![hand[0]]]);
                count += 1;
            } else {
                let stake =
                    self.play_out(&mut hand, up, count == 1 || self.doubles_after_split, shoe);
                finished.push((total(&hand).0, stake));
            }
        }
        let needs =
            |cards: &[u32]| total(cards).0 < 17 || self.hits_soft_17 && total(cards) == (17, true);
        while finished.iter().any(|&(total, _)| total <= 21) && needs(&dealer) {
            dealer.push(shoe.pop_front().unwrap());
        }
        let sign = |own: u32| match total(&dealer).0 {
            _ if own > 21 => -1,
            22.. => 1,
            theirs => own.cmp(&theirs) as i32,
        };
        finished.iter().map(|&(total, stake)| f64::from(sign(total)) * stake).sum()
    }
}

/// The cards that a replay names in one hand, in the order that [`Table::gain`] takes.
fn cards_of(hand: &str) -> VecDeque<u32> {
    let named = |line: &str| {
        let words = Vec::from_iter(line.split([' ', ',', '.']));
        let cards = words.windows(2).filter(|pair| ["a", "an"].contains(&pair[0]));
        Vec::from_iter(
            cards.filter_map(|pair| if pair[1] == "ace" { Some(1) } else { pair[1].parse().ok() }),
        )
    };
    let lines =
        |has: &str| Vec::from_iter(hand.lines().filter(|line| line.contains(has)).flat_map(named));
    [lines("You get"), lines("turns over"), lines(" draw")].concat().into()
}

#[test]
fn every_hand_is_played_and_paid_as_in_a_plain_model() {
    let strict = Table {
        hits_soft_17: true,
        doubles_after_split: false,
        surrenders: true,
        blackjack_pays: 1.2,
    };
    let strict_flags = "--set rules.hits_soft_17=true --set rules.double_after_split=false --set rules.surrender=true \
                        --set rules.blackjack_pays=6/5 --set rules.decks=1 --set rules.penetration=95%";
    for (table, flags) in [
        (USUAL, "-s basic"),
        (USUAL, "-s flat:stake=10"),
        (strict, &format!("-s basic {strict_flags}")),
    ] {
        let replay = Sandbox::new()
            .ok(&format!("replay blackjack {flags} --days 20000 --set rules.start=100000 --run 0"));
        let hands = Vec::from_iter(replay.split("\nDay ").skip(1));
        for hand in &hands {
            let mut shoe = cards_of(hand);
            let gained = hand.split(['(', ')']).nth(1).unwrap().replace(['$', '+'], "");
            assert_eq!(number(&gained), 10.0 * table.gain(&mut shoe), "{hand}");
            assert!(shoe.is_empty(), "{hand}");
        }
        assert!(
            hands.len() == 20000 && replay.contains("Hand 4 of 4") && !replay.contains("corrected")
        );
    }
}

#[test]
fn hilo_stakes_by_the_true_count_of_the_cards_that_were_shown() {
    let replay = Sandbox::new().ok("replay blackjack -s hilo --days 3000 --run 0");
    let (mut count, mut left) = (0, 312);
    for hand in replay.split("\nDay ").skip(1) {
        if left <= 78 {
            (count, left) = (0, 312);
        }
        let stake = 10 * i32::div_euclid(count * 52, left).clamp(1, 8);
        assert!(hand.contains(&format!("hand ${stake}.00 (")), "{hand}");
        for card in cards_of(hand) {
            (count, left) = (count + [-1, 1, 1, 1, 1, 1, 0, 0, 0, -1][card as usize - 1], left - 1);
        }
    }
    assert!(replay.contains("hand $50.00"));
}

#[test]
#[ignore = "slow without optimisation"]
fn the_edges_are_those_of_a_model_that_played_a_billion_hands() {
    let hands = "--runs 4000 --days 25000 --set rules.start=1000000";
    for (strategy, edge, stake) in [("basic", -0.00428, 10.0), ("hilo", 0.00120, 13.28)] {
        let row =
            Sandbox::new().json(&format!("run blackjack -s {strategy} {hands}"))["strategies"][0]
                .take();
        let of = |name: &str| row[name].as_f64().unwrap();
        // The mean stake has a standard error of 0.004 here.
        assert!(
            (of("yield") - edge).abs() < 0.0004
                && (of("mean_staked") / 25000.0 - stake).abs() < 0.016,
            "{row}"
        );
    }
    let deviation =
        figure(&Sandbox::new(), "blackjack -s basic:stake=1 --runs 2000000 --days 1", "sd_final");
    assert!((deviation - 1.154).abs() < 0.004, "{deviation}");
}

#[test]
fn insurance_pays_two_to_one_on_half_the_stake() {
    let sandbox = Sandbox::new();
    sandbox.ok("run blackjack -s basic -s basic:insures=true --runs 1 --out out");
    let rows = sandbox.rows("out/trace.csv");
    let (plain, insured) = rows.split_at(1001);
    for (plain, insured) in plain.iter().zip(insured).skip(1) {
        let extra = if plain["up"] != "11" {
            0.0
        } else if plain["hole_card"] == "9" {
            10.0
        } else {
            -5.0
        };
        assert_eq!(number(&insured["hand_result"]) - number(&plain["hand_result"]), extra);
    }
}

#[test]
fn a_betting_system_sizes_each_hand() {
    let sandbox = Sandbox::new();
    sandbox.ok("run blackjack -s martingale:base=1 --runs 1 --days 200 --out out");
    let mut stake = 1.0;
    for hand in &sandbox.rows("out/trace.csv")[1..] {
        assert_eq!(number(&hand["hand"]), stake, "{hand:?}");
        stake = match number(&hand["hand_result"]) {
            0.0 => stake,
            ..0.0 => (2.0 * stake).min(1000.0),
            _ => 1.0,
        };
    }
}

#[test]
fn a_person_sees_cards_by_name_hears_of_each_departure_and_can_replay_the_game() {
    let sandbox = Sandbox::new();
    let dialogue = play(
        &sandbox,
        "run blackjack -s human --seed 1 --out first",
        "10|double x|split|st|20|quit",
    );
    for line in [
        "You get a 4 and a 3. The dealer shows a 10.",
        "The dealer draws a 10, for 24, a bust.",
        "You get a 10 and an ace, a blackjack.",
        "Your orders (hit, stand, double):",
        "You cannot order split now.",
    ] {
        assert!(dialogue.contains(line), "{line}\n{dialogue}");
    }
    assert!(
        dialogue
            .replace('\n', " ")
            .contains("Day 1: With 7 against a 10 you chose to stand. Basic strategy is to hit."),
        "{dialogue}"
    );
    sandbox.ok("run first --out second");
    assert_eq!(
        column(&sandbox.rows("first/runs.csv"), "final"),
        column(&sandbox.rows("second/runs.csv"), "final")
    );
}

#[test]
fn a_search_of_a_game_without_a_known_edge_goes_by_the_mean_unless_it_gains() {
    let sandbox = Sandbox::new();
    let search = "blackjack -s martingale --vary base=1,25 --runs 4000 --days 200";
    for command in ["sweep", "tune"] {
        let answer = sandbox.ok(&format!("{command} {search}"));
        assert!(
            answer.contains("mean final worth") && !answer.contains("median final"),
            "{answer}"
        );
        let answer = sandbox.ok(&format!("{command} {search} --set rules.blackjack_pays=4"));
        assert!(answer.contains("median final worth"), "{answer}");
    }
}

#[test]
fn the_yield_is_told_of_a_strategy_that_gains() {
    let answer =
        Sandbox::new().ok("run blackjack -s basic --set rules.blackjack_pays=4 --runs 500");
    assert!(answer.contains("makes money") && answer.contains("The yield"), "{answer}");
}
