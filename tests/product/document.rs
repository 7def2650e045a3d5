//! The terminal and the page give one answer, in the time that its reader thinks in.

use crate::sandbox::{Sandbox, column};

const PIG: &str = r#"
[game]
name = "pig"
unit = "roll"
days = 2000
[rules]
win_when = "banked >= 20"
[state]
banked = 0
turn = 0
[actions]
hold = "flag"
[luck]
die = "integer(1, 6)"
[[step]]
set.banked = "banked + hold * turn"
set.turn = "if(hold or die == 1, 0, turn + die)"
"#;

/// A game without money whose one figure is the roll of a die of 100 sides.
const DIE: &str = r#"
[game]
name = "die"
days = 1
[state]
last = 0
[luck]
die = "integer(1, 100)"
[[step]]
set.last = "die"
[figures]
score = "last"
"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pig.toml", PIG).write("die.toml", DIE);
    sandbox.write("holds.toml", "game = 'pig'\n[[rule]]\nhold = 'turn >= 10'\n");
    sandbox
}

/// A portfolio of one asset with a price for the first of each month from January 2000.
fn plan(sandbox: &Sandbox, prices: &[f64], keys: &str) {
    let row = |(month, price)| format!("{}-{:02}-01,{price}\n", 2000 + month / 12, month % 12 + 1);
    let rows = String::from_iter(prices.iter().enumerate().map(row));
    sandbox.write("fund.csv", format!("date,close\n{rows}"));
    let asset = "rules.assets = [{ name = 'fund', file = 'fund.csv', splits = 'none' }]";
    sandbox.write("plan.toml", format!("game = 'portfolio'\n{asset}\n{keys}"));
}

/// The page's text, with a space for each tag that parts words, and names between backticks.
fn page(sandbox: &Sandbox) -> String {
    let html = sandbox.read("out/report.html").replace("<wbr>", "");
    let html = html.replace("<code>", "`").replace("</code>", "`");
    let pieces = html.split_once("<body>").unwrap().1.split('<');
    let text = Vec::from_iter(pieces.filter_map(|piece| Some(piece.split_once('>')?.1))).join(" ");
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
    on_one_line(&entities.iter().fold(text, |text, (entity, sign)| text.replace(entity, sign)))
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// What `command` prints, on one line, and its page.
fn told(sandbox: &Sandbox, command: &str) -> [String; 2] {
    [on_one_line(&sandbox.ok(&format!("{command} --out out --force"))), page(sandbox)]
}

#[track_caller]
fn assert_tells(sandbox: &Sandbox, command: &str, phrases: &[&str]) {
    for text in told(sandbox, command) {
        phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase}\n{text}"));
    }
}

/// The lines of `printed` that are not on the `page`. A table's row may have more cells there.
fn missing<'a>(printed: &'a str, page: &str) -> Vec<&'a str> {
    let bare = |text: &str| text.replace(|c: char| c == '`' || c.is_whitespace(), "");
    let page = bare(page);
    let is_there = |line: &&str| {
        let line = line.trim().trim_start_matches(['-', '#']);
        line.split("  ").all(|cell| page.contains(&bare(cell)))
    };
    // The command that replays a run names the folder as it was typed, and the page has its own.
    let is_of_the_folder = |line: &&str| line.starts_with("  wagerlab replay ");
    printed.lines().filter(|line| !is_there(line) && !is_of_the_folder(line)).collect()
}

#[test]
fn all_that_the_terminal_says_is_on_the_page() {
    let sandbox = sandbox();
    sandbox.ok("run risk --runs 40 --out traced");
    sandbox.ok("run risk --runs 40 --shard 1/1 --out shard");
    sandbox.write("class/ann.toml", "game = 'risk'\n[[rule]]\nstake = 5\n");
    sandbox.write("class/bob.toml", "game = 'risk'\n[[rule]]\nstake = 50\n");
    for command in [
        "run roulette --runs 200 --days 50",
        "run risk --runs 1",
        "run gamblers-ruin --runs 200 --days 30 -s flat -s optimal",
        "run craps --runs 50",
        "run investment-shocks --runs 5",
        "run stock-history",
        "run portfolio --runs 20",
        "run savings --runs 20",
        "run retirement --runs 20",
        "run bets",
        "run blackjack --runs 50 --days 20",
        "run pig.toml -s holds.toml --runs 50",
        "run die.toml --runs 50",
        "run risk -s class --runs 50 --seed 1",
        "merge shard",
        "analyze traced",
        "sweep risk -s flat --runs 20 --vary stake=1..40:1 --vary days=5,10",
        "tune risk -s fraction --runs 50 --days 20 --vary fraction=0.1..0.5:0.1",
        "tune stock-history -s crossover --vary fast=2,5 --folds 2",
        "tune roulette -s flat --runs 200 --days 50 --vary rules.start=10..500:10 --goal ruin_rate=20%",
        "solve gamblers-ruin --days 30",
        "run gamblers-ruin -s flat -s optimal --exact --days 30",
        "run pig -s hold-at -s optimal --exact --days none --set rules.goal=20",
        "sweep gamblers-ruin -s flat --exact --vary stake=1..5:1",
        "solve pig --set rules.goal=20",
    ] {
        let printed = sandbox.ok(&format!("{command} --out out --force"));
        assert!(printed.lines().count() > 4, "{command}");
        assert_eq!(missing(&printed, &page(&sandbox)), [""; 0], "{command}");
    }
    assert_eq!(missing("a b\nflat  $1.00\n", "a b flat $2.00"), ["flat  $1.00"]);
}

#[test]
fn a_saver_reads_what_was_paid_in_and_both_returns() {
    // $100 doubles in the first year, $200 more come in, and all is halved in the second.
    let sandbox = sandbox();
    let prices = [vec![10.0; 12], vec![20.0; 12], vec![10.0]].concat();
    plan(&sandbox, &prices, "rules.start = 100\nrules.flow = 'if(day == 12, 200, 0)'");
    let command = "run plan.toml -s mix:fund=1";
    assert_tells(&sandbox, command, &["the $300.00 paid in becomes $200.00", "2002-01-01"]);
    let account = &sandbox.json(command)["accounts"][0];
    let rate = |name: &str| account[name].as_f64().unwrap();
    assert!(rate("time_weighted_return").abs() < 1e-4, "{account}");
    assert!((rate("money_weighted_return") - (3f64.sqrt() - 2.0)).abs() < 1e-3, "{account}");
    let page = page(&sandbox);
    assert!(page.contains("Worth beside the money paid in") && page.contains("Drawdown"), "{page}");
}

#[test]
fn less_than_a_year_is_not_annualised() {
    let sandbox = sandbox();
    plan(&sandbox, &[10.0, 11.0, 12.5], "");
    for text in told(&sandbox, "run plan.toml -s hold") {
        assert!(text.contains("25.0%") && !text.contains("cagr"), "{text}");
    }
}

#[test]
fn a_retiree_reads_which_starts_fail_and_when() {
    // Twelve withdrawals of $100 fit in $1,250, unless the price halves meanwhile, in July 2001.
    let sandbox = sandbox();
    let keys = "days = 12\nrules.start = 1250\nrules.flow = '-100'\nrules.data.order = 'rolling'";
    plan(&sandbox, &[vec![10.0; 18], vec![5.0; 18]].concat(), keys);
    let phrases = [
        "runs out of money from 12 of 24 starts (50.0%): 2000-07-01 to 2001-06-01.",
        "soonest from 2001-05-01, on 2001-12-01, after 7 months",
    ];
    assert_tells(&sandbox, "run plan.toml -s hold", &phrases);
    let summary: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/summary.json")).unwrap();
    assert_eq!(summary["notable_runs"][0]["worst"], 16);
}

#[test]
fn a_single_run_that_is_ruined_says_when_and_plans_are_counted_by_year() {
    let sandbox = sandbox();
    plan(&sandbox, &[10.0; 61], "rules.start = 2950\nrules.flow = '-100'");
    assert_tells(&sandbox, "run plan.toml -s cash", &["on 2002-07-01, after 2.5 years"]);
    let rolling = "run plan.toml -s cash --days 48 --set rules.data.order=rolling";
    let [_, page] = told(&sandbox, rolling);
    assert!(page.contains("1 13 (100%) 2 13 (100%) 3 0 (0%) 4 0 (0%)"), "{page}");
    assert!(page.contains("With money left"), "{page}");
}

#[test]
fn survival_is_told_when_every_plan_survives() {
    let sandbox = sandbox();
    let keys = "days = 24\nrules.flow = '-1'\nrules.data.order = 'rolling'";
    plan(&sandbox, &[10.0; 40], keys);
    assert!(told(&sandbox, "run plan.toml -s cash -s hold")[1].contains("With money left"));
}

#[test]
fn a_log_tells_its_worst_stretch_by_date() {
    let sandbox = sandbox();
    let results = ["won", "lost", "won", "won", "lost", "lost", "won", "lost", "lost", "won"];
    let row = |(day, result)| format!("2024-03-{:02},2,10,{result}\n", day + 11);
    let rows = String::from_iter(results.into_iter().enumerate().map(row));
    sandbox.write("log.csv", format!("date,odds,stake,result\n{rows}"));
    let stretch = "lost $30.00 over 5 bets, from 2024-03-15 to 2024-03-19";
    assert_tells(
        &sandbox,
        "run bets --data log.csv -s as-played",
        &[stretch, "any profit may be luck"],
    );
    // Ten even bets of $10 have a deviation of $10 times the root of 10.
    assert!(sandbox.read("out/report.html").contains("2024-03-20: $0.00; luck alone: ±$61.98"));
}

#[test]
fn a_game_file_is_told_in_its_unit_with_its_rules_and_without_money_that_it_lacks() {
    let sandbox = sandbox();
    let [printed, page] = told(&sandbox, "run pig.toml -s holds.toml --runs 100");
    assert!(printed.contains("rolls") && !printed.contains('$'), "{printed}");
    assert!(page.contains("if(hold or die == 1, 0, turn + die)"), "{page}");
    assert!(sandbox.read("out/runs.csv").starts_with("run,strategy,outcome,end,days,"));
    assert_tells(&sandbox, "run craps --runs 20", &["rolls"]);
    sandbox.write("bad.toml", PIG.replace("\"roll\"", "\"<b>\""));
    assert!(sandbox.refused("run bad.toml").contains("must be a noun"));
}

#[test]
fn a_games_own_figure_has_its_percentiles_and_its_histogram() {
    let sandbox = sandbox();
    let [_, page] = told(&sandbox, "run die.toml --runs 100000");
    assert!(page.contains("The spread of score"), "{page}");
    let row = &sandbox.rows("out/summary.csv")[0];
    for percent in [5, 25, 75, 95] {
        let value: f64 = row[&format!("p{percent:02}_score")].parse().unwrap();
        assert!((value - f64::from(percent) - 0.5).abs() <= 0.6, "{percent}: {value}");
    }
}

#[test]
fn an_ending_reads_all_that_was_staked() {
    let sandbox = sandbox();
    for game in ["roulette", "wheel"] {
        let ending = "--set 'rules.win_when=staked >= 35'";
        sandbox.ok(&format!("run {game} -s flat:stake=10 --runs 30 {ending} --out out --force"));
        let runs = sandbox.rows("out/runs.csv");
        assert_eq!(column(&runs, "days"), ["4"; 30]);
        assert_eq!(column(&runs, "end"), ["target"; 30]);
    }
}

#[test]
fn no_winner_is_named_among_equal_points() {
    let sandbox = sandbox();
    let grid = "risk -s martingale --runs 20 --days 3 --vary quit_up=500,600,700";
    assert_tells(&sandbox, &format!("sweep {grid}"), &["All 3 points have the same"]);
    assert!(!sandbox.read("out/report.html").contains("class=\"ring\""));
    for command in ["sweep", "tune"] {
        assert_eq!(sandbox.json(&format!("{command} {grid}"))["equals"], 3);
    }
}

#[test]
fn the_page_of_a_search_has_every_point_and_says_what_was_varied() {
    let sandbox = sandbox();
    let command = "tune risk -s flat --runs 20 --days 5 --vary rules.start=101..150:1";
    let [_, page] = told(&sandbox, command);
    let listed = page.split_once("Every point").unwrap().1;
    let trials = sandbox.rows("out/tune.csv");
    assert!(trials.len() > 14);
    for start in column(&trials, "rules.start") {
        assert!(listed.contains(&format!(" {start} ")), "{start}: {listed}");
    }
    assert!(page.contains("varied (101..150:1)"), "{page}");
}

#[test]
fn a_walk_forward_keeps_the_figures_of_its_last_span_apart() {
    let command = "tune stock-history -s crossover --vary fast=2,5 --folds 2";
    for text in told(&sandbox(), command) {
        let (joined, last) = text.split_once("The last span alone").unwrap();
        assert!(!joined.contains("Ranked by") && last.contains("Ranked by"), "{text}");
    }
}

#[test]
fn a_tournament_ranks_as_its_file_does_and_draws_its_best() {
    let sandbox = sandbox();
    for (name, stake) in ('a'..='n').zip([90, 80, 70, 60, 50, 45, 40, 35, 30, 25, 20, 15, 1, 1]) {
        sandbox.write(
            &format!("class/{name}.toml"),
            format!("game = 'risk'\n[[rule]]\nstake = {stake}\n"),
        );
    }
    let [printed, page] = told(&sandbox, "run risk -s class --runs 200 --days 10 --seed 1");
    for entrant in sandbox.rows("out/entrants.csv") {
        let (rank, name) = (&entrant["rank"], &entrant["strategy"]);
        assert!(printed.contains(&format!(" {rank} {name} ")), "{name}: {printed}");
        assert!(page.contains(&format!(" {rank}. {name} ")), "{name}: {page}");
    }
    let charts = page.split_once("Worth over").unwrap().1;
    assert!(charts.split_once("Final worth").unwrap().0.contains(" n "), "{charts}");
}

#[test]
fn long_labels_are_never_cut_to_read_the_same() {
    let long = "martingale:base=10,level=conservative,quit_down=500,quit_up=";
    let printed = sandbox().ok(&format!("run risk --runs 20 -s {long}100 -s {long}200"));
    let table = printed.split_once("\n#").unwrap().1.split_once("Ranked by").unwrap().0;
    assert!(["100", "200"].iter().all(|end| table.contains(&format!("{long}{end}"))), "{table}");
}

#[test]
fn a_deposit_is_no_gain_and_makes_no_streak() {
    let sandbox = sandbox();
    plan(&sandbox, &[10.0, 10.0, 10.0, 11.0, 11.0, 10.5, 10.5], "rules.flow = '5000'");
    sandbox.ok("run plan.toml -s mix:fund=1 --out saved");
    sandbox.ok("analyze saved --out out");
    let streaks = sandbox.rows("out/streaks.csv");
    let days = |kind: &str| &streaks.iter().find(|row| row["streak"] == kind).unwrap()["days"];
    assert_eq!([days("gains"), days("losses")], ["1", "1"]);
}

#[test]
fn a_heavy_tail_neither_hides_the_best_strategy_nor_ruin() {
    let sandbox = sandbox();
    let uncapped = "run coin-flip --set rules.cap=none --runs 500 -s kelly -s bold";
    assert_tells(&sandbox, uncapped, &["Yet `bold` is ruined in most runs."]);
    let wild = "game = 'portfolio'\ndays = 600\nrules.cash_rate = '3%'\nrules.fee = 1\n\
                rules.assets = [{ model = 'lognormal', drift = -0.005, volatility = 0.12 }]";
    sandbox.write("wild.toml", wild);
    let headline = ["`cash` makes money on average", "So may `hold`, which ranks first"];
    assert_tells(
        &sandbox,
        "run wild.toml --runs 300 -s hold -s cash --rank-by mean_final",
        &headline,
    );
}

#[test]
fn an_empty_first_month_counts_in_no_yearly_return() {
    let sandbox = sandbox();
    let prices = [vec![10.0; 25], vec![12.1]].concat();
    plan(&sandbox, &prices, "rules.start = 0\nrules.flow = 'if(day == 1, 100, 0)'");
    let [_, page] = told(&sandbox, "run plan.toml -s hold");
    assert!(page.contains("hold $121.00 21.0% 10.0% ") && !page.contains("9.6%"), "{page}");
}

#[test]
fn the_earliest_starts_are_not_drawn_as_though_they_were_all() {
    let sandbox = sandbox();
    let prices = Vec::from_iter((0..1100).map(|month| f64::from(100 + month)));
    plan(&sandbox, &prices, "days = 12\nrules.data.order = 'rolling'");
    for (runs, is_drawn) in [("", false), ("--runs 500", true)] {
        let [_, page] = told(&sandbox, &format!("run plan.toml -s hold {runs}"));
        assert_eq!(page.contains("Worth over time"), is_drawn);
        assert!(page.contains("By start date"));
    }
}

#[test]
fn a_game_that_is_played_by_hand_shows_a_fraction_briefly() {
    let sandbox = sandbox();
    let game = "[game]\nname = 'thirds'\ndays = 2\n[state]\nshare = 1\n[actions]\ngo = 'flag'\n\
                [[step]]\nset.share = 'share / 3'\n";
    sandbox.write("thirds.toml", game);
    let played = crate::human::play(&sandbox, "run thirds.toml -s human --seed 1", "y|y");
    assert!(played.contains("share 0.3333") && !played.contains("0.33333"), "{played}");
}
