//! Days that take several decisions.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{failure, figure, number, with_game, write_rule};
use crate::sandbox::{Sandbox, column};

/// Roll until you hold, or lose the pot to a 1. The day pays the pot, less $8.
const POT: &str = r#"
days = 20
[state]
pot = 0
[luck]
die = "integer(1, 6)"
[actions]
hold = { kind = "flag", open = "turn > 1" }
[turns]
while = "not hold and die != 1"
[[turns.step]]
set.pot = "if(hold, pot, if(die == 1, 0, pot * (turn > 1) + die))"
[[step]]
cash = "pot - 8"
"#;

fn pot(rule: &str) -> Sandbox {
    let sandbox = with_game(POT);
    write_rule(&sandbox, "it", rule);
    sandbox
}

fn hash(name: &str) -> u64 {
    name.bytes()
        .fold(0xcbf29ce484222325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3))
}

/// The word of a draw on one turn, as the manual defines it for the seed 1.
fn word(run: u64, day: u64, turn: u64, name: &str) -> u64 {
    let first_word = |event: &str| {
        let mut key = [0; 32];
        (key[0], key[8]) = (1, 2);
        key[16..24].copy_from_slice(&hash(event).to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(run);
        u64::from(generator.next_u32())
    };
    let seed =
        (first_word("game high") << 19 | first_word("game low") >> 13) + hash(name) % (1 << 51);
    let mut z = seed.wrapping_add((1001 * day + turn).wrapping_mul(0x9e3779b97f4a7c15));
    z = (z ^ z >> 30).wrapping_mul(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d049bb133111eb);
    (z ^ z >> 31) >> 32
}

#[test]
fn each_turn_has_the_luck_that_the_manual_defines_whether_or_not_it_is_watched() {
    let day = |run, day| {
        let mut pot = 0;
        for turn in 1.. {
            match 1 + ((word(run, day, turn, "die") * 6) >> 32) as i64 {
                _ if pot >= 12 => break,
                1 => return -8,
                die => pot += die,
            }
        }
        pot - 8
    };
    let sandbox = pot("hold = 'hold_open and pot >= 12'");
    for trace in ["0", "all"] {
        sandbox
            .ok(&format!("run it.toml -s mine.toml --runs 1500 --trace {trace} --out out --force"));
        for (run, row) in (0..).zip(sandbox.rows("out/runs.csv")) {
            let gained: i64 = (1..=20).map(|number| day(run, number)).sum();
            assert_eq!((number(&row["final"]), &*row["days"]), (1000.0 + gained as f64, "20"));
        }
    }
}

#[test]
fn windows_and_endings_count_days() {
    let sandbox = pot("hold = 'turn > 1'\nquit = 'lag(day, 3) == 4'");
    assert_eq!(figure(&sandbox, "it.toml -s mine.toml", "mean_days"), 6.0);
    assert_eq!(
        figure(
            &sandbox,
            "it.toml -s mine.toml --set 'rules.win_when=lag(day, 2) == 3'",
            "mean_days"
        ),
        4.0
    );
    let sandbox = pot("hold = 'turn == 1 or turn == 3'");
    sandbox.ok("run it.toml -s mine.toml --runs 1 --out out");
    assert_eq!(column(&sandbox.rows("out/runs.csv"), "corrected"), ["20"]);
}

#[test]
fn random_is_new_on_each_turn() {
    // With one number a day, half of the runs would never hold.
    let sandbox = with_game(
        "days = 1\n[actions]\nhold = 'flag'\n[turns]\nwhile = 'not hold'\n[[step]]\ncash = 'turn'",
    );
    write_rule(&sandbox, "it", "hold = 'random() < 0.5'");
    assert!((figure(&sandbox, "it.toml -s mine.toml", "mean_final") - 1002.0).abs() < 0.06);
    assert!(
        failure(&sandbox, "run it.toml").contains("day 1 of run 0 is past its limit of 100 turns")
    );
}

#[test]
fn a_prize_that_no_run_has_met_keeps_the_verdict_open() {
    let sandbox = with_game(
        "[luck]\nticket = 'integer(1, 100000000)'\n[turns]\nwhile = 'turn < 2'\n\
         [bets]\nlottery = 'if(ticket == 1, 1e9, -1)'",
    );
    let row = sandbox.json("run it.toml -s flat:stake=1 --runs 200")["strategies"][0].take();
    assert_eq!((&row["max_final"], &row["on_average"]), (&900.0.into(), &"undecided".into()));
}

#[test]
fn a_replay_shows_each_turn() {
    let sandbox = pot("hold = 'turn == 2'");
    let replay = sandbox.ok("replay it.toml -s mine.toml --days 4 --run 0");
    assert!(
        replay.contains("\n  Turn 1: die ") && replay.contains("\n  Turn 2: hold 1, die "),
        "{replay}"
    );
}

#[test]
fn what_a_game_with_turns_cannot_have_is_refused() {
    for (more, command, told) in [
        ("", "run it.toml --exact", "has turns"),
        ("[[step]]\ncash = 'lag(pot)'", "run it.toml", "cannot use a window"),
        ("[[turns.step]]\ncash = 1", "run it.toml", "a step of a turn cannot have"),
        ("[[step]]\nsay = 'You have {pot'", "run it.toml", "brace is not closed"),
    ] {
        let failure = failure(&with_game(&format!("{POT}{more}")), command);
        assert!(failure.contains(told), "{more}: {failure}");
    }
}
