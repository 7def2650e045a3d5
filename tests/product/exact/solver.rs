//! The best play of game files, against trying every stake in fractions.

use std::collections::HashMap;

use num_rational::BigRational;
use num_traits::ToPrimitive;
use proptest::prelude::*;

use super::model::{End, Game, MOST_STAKE, fraction, games};
use super::{assert_close, in_one_line, row, sandbox};
use crate::sandbox::seeded;

/// The value of the best play from a morning with this cash, level and days left, before its sign.
fn best(
    game: &Game,
    key @ [cash, level, days_left]: [i64; 3],
    known: &mut HashMap<[i64; 3], BigRational>,
) -> BigRational {
    if let Some(value) = known.get(&key) {
        return value.clone();
    }
    let mut mean = fraction(0, 1);
    for (sign, chance) in game.signs() {
        let end = game.end(cash, level, sign);
        let mut value =
            fraction(game.target.map_or(cash, |_| (end == Some(End::Target)).into()), 1);
        for stake in (0..=MOST_STAKE.min(cash)).filter(|_| end.is_none() && days_left > 0) {
            let after = |die| {
                best(
                    game,
                    [cash + game.gain(stake, level, die), (level + sign) % 3, days_left - 1],
                    known,
                )
            };
            value = value
                .max((1..=game.sides).map(after).sum::<BigRational>() / fraction(game.sides, 1));
        }
        mean += chance * value;
    }
    known.insert(key, mean.clone());
    mean
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn the_solver_finds_the_best_value_and_its_policy_reaches_it(game in games(), longer in prop::sample::select(vec![1, 1, 8])) {
        let (game, sandbox) = (Game { days: game.days * longer, ..game }, sandbox());
        sandbox.write("small.toml", game.file());
        let wanted = best(&game, [game.start, 0, game.days], &mut HashMap::new()).to_f64().unwrap();
        let figure = if game.target.is_some() { "win_rate" } else { "mean_final" };
        assert_close(&sandbox.json("solve small.toml")["value"], wanted);
        assert_close(&row(&sandbox, "small.toml -s optimal")[figure], wanted);
        let sampled = &sandbox.json("run small.toml -s optimal --runs 4000")["strategies"][0];
        let [value, high] = [figure, &format!("{figure}_high")].map(|name| sampled[name].as_f64().unwrap());
        let low = sampled[format!("{figure}_low")].as_f64().unwrap();
        prop_assert!((value - wanted).abs() <= 1.3 * (high - low) + 1e-9, "{value} is far from {wanted}");
    }
}

#[test]
fn pig_has_its_known_best_play() {
    let sandbox = sandbox();
    let solved = sandbox.json("solve pig --out best");
    assert!((solved["value"].as_f64().unwrap() - 0.58736762).abs() < 5e-9);
    let policy = sandbox.read("best/policy.csv");
    assert!(policy.starts_with("me,rival,turn,mine,hold\n"));
    // Far behind a rival who is about to win, it rolls on. At the start it holds in the twenties.
    assert!(policy.contains("\n0,99,60,1,0\n") && policy.contains("\n0,0,30,1,1\n"));
    assert!(sandbox.read("best/report.html").contains("hold from this turn on"));
}

#[test]
fn without_a_day_limit_the_best_play_is_bold_or_timid_as_the_odds_have_it() {
    let sandbox = sandbox();
    let rules = "--days none --set rules.stake_step=1 --set rules.start=25 --set rules.target=100";
    let value = |chance: &str| {
        sandbox.json(&format!("solve fair.toml {rules} --set rules.levels.heads.chance={chance}"))["value"].take()
    };
    assert_close(&value("40%"), 0.16);
    let odds = 0.49_f64 / 0.51;
    assert_close(&value("51%"), (1.0 - libm::pow(odds, 25.0)) / (1.0 - libm::pow(odds, 100.0)));
    // On a fair coin sitting out is as good as any stake for a day, but not for ever.
    assert_close(&row(&sandbox, &format!("fair.toml -s optimal {rules}"))["win_rate"], 0.25);
}

#[test]
fn shortfalls_are_exact_beside_either_solver() {
    let sandbox = sandbox();
    let ratio = 20.0_f64 / 18.0;
    let timid = (libm::pow(ratio, 20.0) - 1.0) / (libm::pow(ratio, 40.0) - 1.0);
    for days in ["10000", "none"] {
        let summary = sandbox
            .json(&format!("run gamblers-ruin -s flat:stake=1 -s optimal --exact --days {days}"));
        assert_close(&summary["optimal"]["shortfalls"][0]["shortfall"], 18.0 / 38.0 - timid);
        assert_close(&summary["strategies"][1]["win_rate"], 18.0 / 38.0);
    }
}

#[test]
fn a_hidden_value_is_refused_only_where_it_matters() {
    let sandbox = sandbox();
    let game = |table: &str, gain: &str| {
        format!(
            "[game]\nname = 'guess'\ndays = 3\n[{table}]\ncoin = 0\n[actions]\nguess = 'flag'\n\
             [luck]\ntoss = 'integer(0, 1)'\n[[step]]\ncash = '{gain}'\nset.coin = 'toss'\n"
        )
    };
    sandbox
        .write("seen.toml", game("state", "guess == coin"))
        .write("unseen.toml", game("hidden", "guess == coin"));
    sandbox.write("harmless.toml", game("hidden", "guess * (1 + coin)"));
    assert_close(&sandbox.json("solve seen.toml")["value"], 1003.0);
    assert!(
        in_one_line(&sandbox.refused("solve unseen.toml"))
            .contains("depends on `coin`, which a strategy cannot read")
    );
    assert_close(&sandbox.json("solve harmless.toml --out best")["value"], 1004.0);
    assert!(sandbox.read("best/policy.csv").starts_with("cash,guess\n"));
    sandbox.write("any.toml", game("state", "guess").replace("'flag'", "'number'"));
    assert!(sandbox.refused("solve any.toml").contains("`guess` may be any number"));
}
