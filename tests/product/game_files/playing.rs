//! What a game file gets: its luck, folders, programs, a person, and no peeking.

use statrs::distribution::{ContinuousCDF, Normal};

use super::{number, with_game, write_rule};
use crate::sandbox::{Output, Sandbox, column};

/// A hint is shown, the coin is not, and the bet's odds follow the hint.
const GUESS: &str = "shown = ['hint']
[state]
wins = 0
[hidden]
secret = 7
[luck]
hint = 'pick(1, 1)'
coin = 'uniform()'
[let]
leak = 'coin'
[actions]
lean = { kind = 'number', most = 2, default = 0.5, about = 'How far to lean.' }
stop = 'flag'
[bets]
heads = { pays = 'if(coin < 0.4 + hint / 5, 1, -1)', chance = '0.4 + hint / 5', reward = 1 }
[[step]]
name = 'Tip jar'
cash = 'lean + stop'
set.wins = 'wins + (heads > 0 and heads_result > 0)'
set.secret = 'coin'
";

#[test]
fn a_strategy_reads_no_hidden_value_and_no_draw_that_is_not_shown() {
    let sandbox = with_game(GUESS);
    for name in ["secret", "coin", "leak", "lean", "heads"] {
        let ways = [
            format!("[[rule]]\nheads = '{name}'"),
            format!("[[rule]]\nwhen = 'lag({name}, 0) > 0'"),
            format!("[let]\nx = '{name}'\n[[rule]]\nheads = 'x'"),
            format!("[memory]\nx = 0\n[[rule]]\nset.x = '{name}'"),
        ];
        for way in ways {
            sandbox.write("mine.toml", format!("game = 'it'\n{way}"));
            let error = sandbox.refused("run it.toml -s mine.toml");
            assert!(error.contains(&format!("unknown name `{name}`")), "{error}");
        }
        let error = sandbox.refused(&format!("run it.toml --set 'rules.lose_when={name} > 0'"));
        assert!(error.contains("unknown name"), "{error}");
    }
    write_rule(&sandbox, "it", "heads = 'lag(hint, -1)'");
    sandbox.refused("run it.toml -s mine.toml");
    let leaking = with_game(&GUESS.replace("chance = '0.4 + hint / 5'", "chance = 'leak'"));
    assert!(leaking.refused("run it.toml").contains("`coin` cannot be read here"));
}

#[cfg(unix)]
#[test]
fn a_program_is_told_what_a_rule_file_reads_and_plays_alike() {
    let sandbox = with_game(GUESS);
    let program = "import json, sys
for line in sys.stdin:
    seen = json.loads(line)
    if seen['type'] == 'decide':
        open('seen.txt', 'w').write(' '.join(seen))
        print(json.dumps({'heads': 10 * seen['kelly_fraction'] + seen['wins'], 'lean': -seen['hint'] or None}), flush=True)
    elif seen['type'] == 'hello':
        assert 'secret' not in line
";
    sandbox.write("bot.py", program);
    let stake = "heads = '10 * kelly_fraction + wins'";
    write_rule(&sandbox, "it", &format!("when = 'hint'\nlean = -1\n{stake}\n[[rule]]\n{stake}"));
    sandbox
        .ok("run it.toml -s 'x=exec:python3 bot.py' --runs 5 --days 20 --threads 1 --out program");
    sandbox.ok("run it.toml -s x=mine.toml --runs 5 --days 20 --out rules");
    assert_eq!(sandbox.read("program/trace.csv"), sandbox.read("rules/trace.csv"));
    let seen = sandbox.read("seen.txt");
    assert!(seen.contains(" hint") && !seen.contains("coin") && !seen.contains("secret"), "{seen}");
}

#[test]
fn a_person_gives_several_orders_a_day_and_sees_no_secret() {
    let sandbox = with_game(GUESS);
    let typed = "HEADS $5, lean=-1.5 stop\nhead 5\nheads -1\nheads 1 heads 2\nagain\n\nquit\n";
    let mut command = sandbox.command("run it.toml -s human --seed 4 --out game");
    let Output { status, stdout, .. } = Output::of(command.write_stdin(typed));
    assert_eq!(status, Some(0));
    for told in [
        "lean: How far to lean.",
        "wins 0, hint ",
        "did you mean `heads`?",
        "cannot be negative",
        "twice",
    ] {
        assert!(stdout.contains(told), "{told}\n{stdout}");
    }
    assert!(!stdout.contains("coin") && !stdout.contains("secret"), "{stdout}");
    let days = sandbox.rows("game/trace.csv");
    assert_eq!(column(&days, "heads"), ["0.00", "5.00", "5.00", "0.00"]);
    assert_eq!(column(&days, "tip_jar"), ["0.00", "-0.50", "-0.50", "0.50"]);
    sandbox.ok("run game --out again");
    assert_eq!(sandbox.read("game/trace.csv"), sandbox.read("again/trace.csv"));
    let replay = sandbox.ok("replay game");
    assert!(
        replay.contains("Day 1: lean -1.5, stop 1; heads $5.00 (") && replay.contains("coin 0."),
        "{replay}"
    );
}

#[test]
fn each_draw_has_luck_of_its_own() {
    let trace = |luck: &str| {
        let sandbox = with_game(&format!("[luck]\n{luck}"));
        sandbox.ok("run it.toml --runs 2 --days 40 --out o");
        let days = sandbox.rows("o/trace.csv").into_iter().filter(|day| day["day"] != "0");
        Vec::from_iter(days.map(|day| number(&day["x"])))
    };
    let uniform = trace("x = 'uniform()'");
    assert_eq!(uniform, trace("y = 'uniform()'\nx = 'uniform()'"));
    let wide = trace("x = 'integer(5, 4000000004)'");
    for ((share, normal), wide) in uniform.iter().zip(trace("x = 'normal()'")).zip(wide) {
        let word = (share * 4_294_967_296.0) as u64;
        let known = Normal::standard().inverse_cdf((word as f64 + 0.5) / 4_294_967_296.0);
        assert!((normal - known).abs() < 1e-7, "{normal}, not {known}");
        assert_eq!(wide as u64, 5 + ((word * 4_000_000_000) >> 32));
    }
}

#[test]
fn a_folder_keeps_the_game_and_what_was_changed_in_it() {
    let sandbox = Sandbox::new();
    let game = sandbox.ok("show lemonade").replace("\"forecast\", \"steady\"", "\"own.toml\"");
    let game = game.replace("[rules]", "[rules]\nlose_when = 'cash < 19'");
    sandbox.write("games/stand.toml", game).write("games/own.toml", sandbox.ok("show forecast"));
    sandbox.write("games/dear.toml", "game = 'stand.toml'\nruns = 30\n[rules]\nprice = '3/4'");
    let changes = "--set rules.target=none --set rules.lose_when=none";
    sandbox.ok(&format!("run games/dear.toml {changes} --out first"));
    let sweep = "--vary rules.cost=0.1,0.3 --rank-by mean_last_sales";
    sandbox.ok(&format!("sweep games/stand.toml {changes} --runs 30 {sweep} --out swept"));
    std::fs::remove_dir_all(sandbox.path("games")).unwrap();
    sandbox.ok("run first --out second");
    sandbox.assert_same("first", "second");
    assert_eq!(column(&sandbox.rows("first/runs.csv"), "days"), ["60"; 30]);
    sandbox.ok(&format!("sweep swept {sweep} --out again"));
    assert_eq!(sandbox.read("swept/sweep.csv"), sandbox.read("again/sweep.csv"));
    sandbox.write("stand.toml", sandbox.ok("show dice"));
    sandbox.ok("run stand.toml --runs 3 --out second --force");
    assert_eq!(sandbox.read("second/stand.toml"), sandbox.read("stand.toml"));
}

#[test]
fn names_may_be_in_any_alphabet() {
    let sandbox = Sandbox::new();
    let game = "[game]\nname = 'Würfel'\n[rules]\n'größe' = 2\n[bets]\n'красное' = 'größe'";
    sandbox.write("it.toml", game).ok("run it.toml -s flat:level=красное --days 2 --out first");
    sandbox.ok("run first --out second");
    assert_eq!(
        column(&sandbox.rows("second/trace.csv"), "красное_result"),
        ["0.00", "20.00", "20.00"]
    );
}

#[test]
fn a_folder_of_results_comes_before_a_built_in_name() {
    let sandbox = Sandbox::new();
    for name in ["wheel", "roulette"] {
        sandbox.ok(&format!("run stock --runs 3 --out {name}"));
    }
    assert_eq!(sandbox.json("run wheel")["game"], "stock");
    assert_eq!(sandbox.json("run roulette --runs 3")["game"], "stock");
    assert_eq!(sandbox.json("run scenarios/wheel --runs 3")["game"], "wheel");
}

#[test]
fn analyze_finds_the_figures_of_the_run_in_a_trace() {
    let sandbox = with_game(GUESS);
    for game in
        ["it.toml -s kelly", "craps -s iron-cross --set rules.start=60", "lemonade -s steady"]
    {
        let played = sandbox.json(&format!("run {game} --runs 20 --days 30 --out o --force"));
        sandbox.write("alone/trace.csv", sandbox.read("o/trace.csv"));
        for table in ["o/trace.csv", "alone/trace.csv"] {
            let found = sandbox.json(&format!("analyze {table}"));
            assert!(!found["warnings"].to_string().contains("balance"), "{found}");
            for figure in ["mean_final", "mean_staked", "won"] {
                let [played, found] = [&played, &found].map(|it| &it["strategies"][0][figure]);
                assert!(played.is_number() && played == found, "{figure} of {game} in {table}");
            }
        }
    }
}

#[test]
fn the_systems_of_risk_play_a_bet_as_they_play_a_level() {
    // A stake always loses half, so the luck of the two games does not matter.
    let rules =
        "[rules]\nstart = 300\nstake_step = 0.25\nmin_stake = 1\nmax_stake = 80\ntarget = 400\n";
    let sandbox = with_game(&format!("{rules}base = 3\n[bets]\nother = 1\nhalf = -0.5"));
    let level = "[[rules.levels]]\nname = 'half'\nchance = 1\nreward = -0.5";
    sandbox.write("twin.toml", format!("game = 'risk'\n{rules}{level}"));
    let systems = ["martingale", "fibonacci", "dalembert", "fraction", "random", "labouchere"];
    let systems = String::from_iter(systems.map(|name| format!(" -s {name}:level=half")));
    for game in ["it", "twin"] {
        sandbox.ok(&format!("run {game}.toml {systems} --runs 20 --out {game}"));
    }
    assert_eq!(sandbox.read("it/runs.csv"), sandbox.read("twin/runs.csv"));
}

#[test]
fn a_name_of_let_is_worked_out_afresh_wherever_it_is_used() {
    let sandbox = Sandbox::new();
    let rule = |tables: &str, stake: &str, out: &str| {
        sandbox.write("mine.toml", format!("game = 'risk'\n{tables}[[rule]]\nstake = '{stake}'"));
        sandbox.ok(&format!("run risk -s mine.toml --runs 9 --out {out}"));
        sandbox.read(&format!("{out}/trace.csv"))
    };
    let named = rule("[let]\nboth = 'one + one'\none = 'random() * cash / 50'\n", "both", "a");
    assert_eq!(named, rule("", "random() * cash / 50 + random() * cash / 50", "b"));
}

#[test]
fn the_checks_read_the_coming_day_and_a_figure_the_last_one() {
    let sandbox =
        with_game("worth = 'cash + day'\nruin = 'days_left == 6'\n[figures]\nlast = 'day'");
    sandbox.ok("run it.toml --days 9 --out o");
    let worths = ["1001.00", "1002.00", "1003.00", "1004.00"];
    assert_eq!(column(&sandbox.rows("o/trace.csv"), "worth"), worths);
    let run = &sandbox.rows("o/runs.csv")[0];
    assert_eq!(["end", "days", "peak", "last"].map(|it| &*run[it]), ["ruin", "3", "1004.00", "3"]);
}

#[test]
fn an_amount_that_is_no_number_stops_the_job_at_its_line() {
    let table = [
        ("[[step]]\ncash = '1 / (3 - day)'", "`cash` is infinite on day 3 of run 0"),
        ("[[step]]\nstaked = '2 - day'", "`staked` is negative (-1) on day 3"),
        ("[bets]\nb = 'lag(day, 1)'", "`pays` is not a number on day 1"),
        ("[bets]\nb = { pays = 0, most = '0 / (2 - day)' }", "`most` is not a number on day 2"),
        ("\nworth = 'cash + sqrt(3 - day)'", "`worth` is not a number on day 3"),
    ];
    for (tables, told) in table {
        let Output { status, stderr, .. } = with_game(tables).run("run it.toml");
        assert!(
            status == Some(1) && stderr.contains(told) && stderr.contains("it.toml:4"),
            "{stderr}"
        );
    }
    with_game("[bets]\na = 1\nb = '1 / 0'\n[[step]]\nwhen = 'day != 3'\ncash = '1 / (3 - day)'")
        .ok("run it.toml");
}
