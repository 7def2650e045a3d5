//! The known edges of the built-in game files.

use std::collections::BTreeMap;

use super::{figure, number, write_rule};
use crate::sandbox::{Row, Sandbox, column};

const RICH: &str = "--set rules.start=1000000";

/// The days of 100 runs in which `rule` plays `game`, each from day 0.
fn days_of(game: &str, rule: &str, flags: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    write_rule(&sandbox, game, rule);
    sandbox.ok(&format!("run {game} -s mine.toml {RICH} --runs 100 {flags} --out o"));
    sandbox.rows("o/trace.csv")
}

fn played(days: &[Row]) -> impl Iterator<Item = &Row> {
    days.iter().filter(|day| day["day"] != "0")
}

/// What a dollar on `bet` gained on a day on which it was settled.
fn gain(day: &Row, bet: &str) -> f64 {
    number(&day[&format!("{bet}_result")]) / number(&day[bet])
}

/// What a dollar on each bet of `wheel` gains in each pocket, with the other orders of `rule`.
fn pay_table(pockets: usize, bets: &[String], rule: &str) -> BTreeMap<String, Vec<i64>> {
    let rule = format!("{rule}\n{} = 1", bets.join(" = 1\n"));
    let days = days_of("wheel", &rule, &format!("--set rules.pockets={pockets} --days 4"));
    let day =
        |pocket: usize| played(&days).find(|day| day["pocket"] == pocket.to_string()).unwrap();
    let gains =
        |bet| (0..pockets).map(|it| number(&day(it)[&format!("{bet}_result")]) as i64).collect();
    bets.iter().map(|bet| (bet.clone(), gains(bet))).collect()
}

fn winners(gains: &[i64]) -> Vec<usize> {
    (0..gains.len()).filter(|&pocket| gains[pocket] > 0).collect()
}

#[test]
fn every_bet_of_the_wheel_loses_exactly_its_zeros() {
    let file: toml::Table = Sandbox::new().ok("show wheel").parse().unwrap();
    let bets = Vec::from_iter(file["bets"].as_table().unwrap().keys().cloned());
    assert_eq!(bets.len(), 55);
    for pockets in [37, 38] {
        for (bet, gains) in pay_table(pockets, &bets, "") {
            let known = match (bet.as_str(), pockets) {
                ("five" | "n00", 37) => 0,
                ("five", _) => -3,
                _ => 36 - pockets as i64,
            };
            assert_eq!(gains.iter().sum::<i64>(), known, "{bet} of {pockets}");
        }
    }
}

#[test]
fn chips_cover_the_numbers_that_they_lie_on() {
    let bets = ["split", "street", "corner", "line", "column2", "dozen3", "n17"].map(String::from);
    let rule = "split_at = 17\nsplit_to = 20\nstreet_at = 35\ncorner_at = 5\nline_at = 31";
    let table = pay_table(38, &bets, rule);
    assert_eq!(winners(&table["split"]), [17, 20]);
    assert_eq!(winners(&table["street"]), [34, 35, 36]);
    assert_eq!(winners(&table["corner"]), [5, 6, 8, 9]);
    assert_eq!(winners(&table["line"]), [31, 32, 33, 34, 35, 36]);
    assert_eq!(winners(&table["column2"]), Vec::from_iter((2..36).step_by(3)));
    assert_eq!(winners(&table["dozen3"]), Vec::from_iter(25..=36));
    assert_eq!(winners(&table["n17"]), [17]);
    let off_the_cloth = pay_table(37, &bets, "split_at = 3\nsplit_to = 4\ncorner_at = 6");
    assert_eq!([&off_the_cloth["split"], &off_the_cloth["corner"]], [&vec![0; 37]; 2]);
}

#[test]
fn red_and_black_together_lose_only_on_a_zero() {
    let table = pay_table(38, &["red", "black"].map(String::from), "");
    let together = Vec::from_iter((0..38).map(|it| table["red"][it] + table["black"][it]));
    assert_eq!(together, [&[-2][..], &[0; 36], &[-2]].concat());
    let reds = [1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36];
    assert_eq!(winners(&table["red"]), reds);
}

#[test]
fn waiting_for_five_of_a_colour_changes_nothing() {
    let sandbox = Sandbox::new();
    let played = sandbox.json(&format!("run wheel -s wait {RICH} --runs 384 --days 4000"));
    let [worth, staked] =
        ["mean_final", "mean_staked"].map(|it| played["strategies"][0][it].as_f64().unwrap());
    // Each bet is $10 at even money, so the loss on a dollar has a standard deviation of 1.
    let (loss, error) = ((1e6 - worth) / staked, (384.0 * staked / 10.0).sqrt().recip());
    assert!((loss - 1.0 / 37.0).abs() < 3.0 * error && error < 0.004, "{loss} ± {error}");
    sandbox.ok("run wheel -s wait --runs 20 --days 30 --out t");
    let days = sandbox.rows("t/trace.csv");
    let on_black = days.windows(6).filter(|days| days[5]["black"] != "0.00");
    let waits = Vec::from_iter(on_black.map(|days| column(&days[..5], "last_colour")));
    assert!(!waits.is_empty() && waits.iter().all(|colours| *colours == ["1"; 5]));
}

#[test]
fn craps_has_its_known_edges() {
    let known = [
        ("pass", 0, 7.0 / 495.0),
        ("dont_pass", 0, 3.0 / 220.0),
        ("field", 0, 1.0 / 36.0),
        ("place4", 0, 1.0 / 15.0),
        ("place10", 5, 1.0 / 15.0),
        ("place5", 0, 1.0 / 25.0),
        ("place9", 9, 1.0 / 25.0),
        ("place6", 0, 1.0 / 66.0),
        ("place8", 4, 1.0 / 66.0),
    ];
    let points = [4, 5, 6, 8, 9, 10];
    let odds = ["odds", "lay_odds"].map(|bet| points.map(|point| (bet, point, 0.0))).concat();
    let orders = known.iter().map(|it| it.0).chain(["odds", "lay_odds"]);
    let days = days_of(
        "craps",
        &String::from_iter(orders.map(|bet| format!("{bet} = 30\n"))),
        "--days 40",
    );
    let count = |day: &Row, name: &str| number(&day[name]) as usize;
    let rolls = days
        .windows(2)
        .filter(|it| it[1]["day"] != "0")
        .map(|it| ((count(&it[0], "point"), count(&it[1], "last_roll")), &it[1]));
    let rolls = BTreeMap::from_iter(rolls);
    assert_eq!(rolls.len(), 7 * 11);
    for (bet, point, edge) in known.into_iter().chain(odds) {
        // What a dollar on the bet is worth at each point, by what every roll there does to it.
        let mut worth = [0.0; 11];
        for _ in 0..200 {
            let mut next = [0.0; 11];
            for (&(point, roll), day) in &rolls {
                let after =
                    if day[bet] == "0.00" { worth[count(day, "point")] } else { gain(day, bet) };
                next[point] += (6 - roll.abs_diff(7)) as f64 / 36.0 * after;
            }
            worth = next;
        }
        assert!((worth[point] + edge).abs() < 1e-9, "{bet} at {point}: {}", worth[point]);
    }
}

#[test]
fn come_bets_hardways_and_one_roll_bets_have_their_known_edges() {
    let sandbox = Sandbox::new();
    let ends =
        "--exact --days none --set rules.start=60 --set rules.target=120 --set rules.min_stake=30";
    let edges = [
        ("come", -7.0 / 495.0),
        ("come2", -7.0 / 495.0),
        ("dont_come", -27.0 / 1980.0),
        ("hard4", -1.0 / 9.0),
        ("hard6", -1.0 / 11.0),
        ("hard8", -1.0 / 11.0),
        ("hard10", -1.0 / 9.0),
        ("any_seven", -1.0 / 6.0),
        ("any_craps", -1.0 / 9.0),
        ("two", -5.0 / 36.0),
        ("three", -1.0 / 9.0),
        ("eleven", -1.0 / 9.0),
        ("twelve", -5.0 / 36.0),
    ];
    for (bet, edge) in edges {
        let exact =
            figure(&sandbox, &format!("craps -s flat:stake=30,level={bet} {ends}"), "yield");
        assert!((exact - edge).abs() < 1e-10, "{bet}: {exact}");
    }
}

#[test]
fn come_odds_pay_true_odds_and_rest_on_a_come_out_roll_unless_they_work() {
    let rule = "come = 10\ncome_odds = 30\ndont_come = 10\ndont_come_odds = 90";
    for works in [false, true] {
        let days = days_of(
            "craps",
            rule,
            &format!("--set rules.work_on_come_out={works} --set rules.start=100000"),
        );
        let true_odds = |point: &str| [2.0, 1.5, 1.2][3 - (number(point) - 7.0).abs() as usize];
        let mut rests = 0;
        for pair in days.windows(2).filter(|pair| pair[1]["day"] != "0") {
            let (morning, day, is_seven) = (&pair[0], &pair[1], pair[1]["last_roll"] == "7");
            if day["come_odds"] != "0.00" {
                let is_resting = morning["point"] == "0" && !works;
                let paid = if is_seven { -30.0 } else { 30.0 * true_odds(&morning["come_point"]) };
                assert_eq!(number(&day["come_odds_result"]), if is_resting { 0.0 } else { paid });
                rests += usize::from(is_resting);
            }
            if day["dont_come_odds"] != "0.00" {
                let laid = 30.0 * true_odds(&morning["dont_come_point"]);
                assert_eq!(
                    number(&day["dont_come_odds_result"]),
                    if is_seven { 30.0 } else { -laid }
                );
            }
        }
        assert_eq!(rests > 0, !works);
    }
}

#[test]
fn a_stake_that_still_rides_makes_no_bet_of_craps_a_winner() {
    for level in ["pass", "come"] {
        let told = Sandbox::new()
            .ok(&format!("run craps -s flat:level={level} --days 20 --exact"))
            .replace('\n', " ");
        assert!(
            told.contains("loses money on average, as the rules prove")
                && told.contains("face value"),
            "{told}"
        );
    }
    assert!(
        Sandbox::new()
            .ok("run craps -s three-point --runs 50")
            .contains("No bet that is made here gains")
    );
}

#[test]
fn a_gain_that_a_riding_stake_could_explain_is_no_verdict() {
    let sandbox = super::with_game(
        "[luck]\nu = 'normal()'\n[bets.late]\nstays = 'day < 3'\npays = '-1'\n\
         [[step]]\ncash = 'if(late > 0, 0.1 + u / 100, 0)'",
    );
    let row = sandbox.json("run it.toml -s flat:stake=5 --days 2")["strategies"][0].take();
    assert!(
        row["mean_final"].as_f64().unwrap() > 1000.1 && row["on_average"] == "undecided",
        "{row}"
    );
}

#[test]
fn lay_odds_are_limited_by_what_they_can_win() {
    let known = [("4", 60), ("5", 45), ("6", 36), ("8", 36), ("9", 45), ("10", 60)];
    let known = BTreeMap::from(known.map(|(point, most)| (point, f64::from(most))));
    let sandbox = Sandbox::new();
    sandbox.ok("run craps -s dont-pass --runs 20 --days 30 --out o");
    assert_eq!(column(&sandbox.rows("o/runs.csv"), "corrected"), ["0"; 20]);
    let greedy = days_of("craps", "dont_pass = 10\nlay_odds = 500", "--days 10");
    for days in [greedy, sandbox.rows("o/trace.csv")] {
        let laid = days.iter().filter(|day| day["lay_odds_riding"] != "0.00");
        let laid = laid.map(|day| (day["point"].as_str(), number(&day["lay_odds_riding"])));
        assert_eq!(BTreeMap::from_iter(laid), known);
    }
}

/// The ways to deal six cards from eight decks that the banker wins, the player wins, or tie.
fn baccarat_deals() -> [u64; 3] {
    let mut wins = [0; 3];
    for deal in 0..1_000_000 {
        let cards = [1, 10, 100, 1000, 10_000, 100_000].map(|place| deal / place % 10);
        let left = |at: usize| {
            let dealt = cards[..at].iter().filter(|&&card| card == cards[at]).count() as u64;
            (if cards[at] == 0 { 128 } else { 32 }) - dealt
        };
        let (mut player, mut banker) = ((cards[0] + cards[1]) % 10, (cards[2] + cards[3]) % 10);
        if player < 8 && banker < 8 {
            let banker_draws = match (player < 6, banker, cards[4]) {
                (false, ..) => banker < 6,
                (_, 0..=2, _) | (_, 4, 2..=7) | (_, 5, 4..=7) | (_, 6, 6..=7) => true,
                (_, banker, third) => banker == 3 && third != 8,
            };
            player = (player + if player < 6 { cards[4] } else { 0 }) % 10;
            banker = (banker + if banker_draws { cards[5] } else { 0 }) % 10;
        }
        let winner = if banker == player { 2 } else { usize::from(player > banker) };
        wins[winner] += (0..6).map(left).product::<u64>();
    }
    wins
}

#[test]
fn baccarat_has_its_known_edges() {
    let deals @ [banker, player, tie] = baccarat_deals();
    assert!(
        Sandbox::new().ok("show baccarat").contains(&format!("pick({banker}, {player}, {tie})"))
    );
    let days = days_of("baccarat", "banker = 20\nplayer = 20\ntie = 20", "--days 1");
    for (bet, edge) in [("banker", 0.010579), ("player", 0.012351), ("tie", 0.143596)] {
        let won_by = |winner: usize| played(&days).find(|day| day["winner"] == winner.to_string());
        let gains = (0..3).map(|winner| deals[winner] as f64 * gain(won_by(winner).unwrap(), bet));
        let mean = gains.sum::<f64>() / (banker + player + tie) as f64;
        assert!((mean + edge).abs() < 1e-6, "{bet}: {mean}");
    }
}

#[test]
fn dice_lose_the_edge_at_any_chance() {
    for (order, chance) in [("", 0.485), ("chance = 0.2", 0.2), ("chance = 0.9", 0.9)] {
        let rule = format!("under = 9\n{order}");
        for day in played(&days_of("dice", &rule, "--set rules.edge=3% --days 1")) {
            let known = if number(&day["roll"]) < chance { 0.97 / chance - 1.0 } else { -1.0 };
            assert!((gain(day, "under") - known).abs() < 1e-12, "{day:?}");
        }
    }
}

#[test]
fn lemonade_earns_what_its_weather_allows() {
    let flags = "--set rules.target=none --runs 4000 --trace 0 --out o";
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run lemonade -s steady {flags}"));
    // All 15 cups are sold in the sun, and 7.5 on average in the rain.
    let (mut sunny, mut known) = (0.0, 20.0);
    for _ in 0..60 {
        sunny = 0.8 * sunny + 0.2 * (1.0 - sunny);
        known += 0.5 * (7.5 + 7.5 * sunny) - 3.0;
    }
    let mean =
        sandbox.rows("o/runs.csv").iter().map(|row| number(&row["final"])).sum::<f64>() / 4000.0;
    assert!((mean - known).abs() < 1.8, "{mean}, not {known}");
}

#[test]
fn bold_and_kelly_read_the_chance_and_the_reward_of_a_bet() {
    let sandbox = Sandbox::new();
    let first_stake = |line: &str, bet: &str| {
        sandbox.ok(&format!("run {line} --runs 1 --days 1 --out o --force"));
        sandbox.rows("o/trace.csv")[1][bet].clone()
    };
    assert_eq!(first_stake("wheel -s bold:level=n7 --set rules.target=1350", "n7"), "10.00");
    assert_eq!(first_stake("wheel -s kelly", "red"), "0.00");
    // 0.095156 - 0.904844 / 20 of $1,000.
    assert_eq!(first_stake("baccarat -s kelly:level=tie --set rules.tie_pays=20", "tie"), "49.91");
    assert!(
        sandbox
            .refused("run craps -s kelly:level=field")
            .contains("`field` has no `kelly_fraction`")
    );
}
