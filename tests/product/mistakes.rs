//! Bad input is refused before anything is written, with its place, its cause and a remedy.

use crate::sandbox::Sandbox;

#[track_caller]
fn assert_refused(sandbox: &Sandbox, arguments: &str, parts: &[&str]) {
    let message = sandbox.refused(&format!("{arguments} --out o"));
    assert!(
        parts.iter().all(|part| message.contains(part)),
        "{arguments}: {parts:?} not in\n{message}"
    );
    assert!(!sandbox.path("o").exists());
}

#[test]
fn a_mistake_in_a_scenario_shows_its_line() {
    let table = [
        ("rnus = 5", "did you mean `runs`?"),
        ("runs = 0", "too small"),
        ("runs = 1e13", "limit of 1,000,000,000,000"),
        ("days = 10_000_001", "limit of 10,000,000"),
        ("seed = -1", "`random`"),
        ("strategies = ['martingle']", "did you mean `martingale`?"),
        ("strategies = ['flat:steak=5']", "did you mean `stake`?"),
        ("strategies = ['flat:level=sily']", "did you mean `silly`?"),
        ("strategies = ['flat', 'flat']", "a label of its own"),
        ("strategies = ['hold']", "it plays `stock`"),
        ("strategies = 'flat'", "[square brackets]"),
        ("rules.traget = 5", "did you mean `target`?"),
        ("rules.start = 1.005", "whole cents"),
        ("rules.start = '1.000,50'", "with a point"),
        ("rules.start = nan", "not a number"),
        ("rules = { min_stake = 5, max_stake = 1 }", "at least $5.00"),
        ("rules = { min_stake = 5, stake_step = 2 }", "a multiple of $2.00"),
        ("rules.levels = [{ name = 'a', chance = 48, reward = 1 }]", "\"48%\" or 0.48"),
        ("rules.levels = [{ name = 'a', chance = 18/37, reward = 1 }]", "\"18/37\""),
        ("rules.levels = [{ name = 'a', chance = 0.5, reward = -2 }]", "more than the stake"),
        ("rules.levels = [{ name = 'a', chance = 0.5 }]", "`reward` is missing"),
        ("about = “curly”", "straight"),
    ];
    for (line, remedy) in table {
        let sandbox = Sandbox::new();
        sandbox.write("my.toml", format!("game = 'risk'\n{line}\n"));
        assert_refused(&sandbox, "run my.toml", &["my.toml:2:", line, remedy]);
    }
}

#[test]
fn a_mistake_in_a_rule_file_shows_its_line() {
    let deep = format!("stake = '{}1{}'", "(".repeat(65), ")".repeat(65));
    let table = [
        ("stake = '2 * last_steak'", "did you mean `last_stake`?"),
        ("steak = 5", "did you mean `stake`?"),
        ("stake = 'flor(cash)'", "did you mean `floor`?"),
        ("stake = 'min(cash)'", "min(a, b)"),
        ("stake = 'sma(cash, day)'", "a constant or a parameter"),
        ("stake = 'sma(cash, 10001)'", "limit of 10,000"),
        ("stake = 'cash * 10% + 5'", "write 5 percent as 0.05"),
        ("stake = 'cash * (5%-1)'", "write 5 percent as 0.05"),
        ("stake = 'max'", "name the amount"),
        ("when = 'cash = 5'", "`==`"),
        ("set.losses = 1", "under [memory]"),
        ("level = 'agressive'", "did you mean `aggressive`?"),
        (&deep, "limit of 64"),
    ];
    for (line, remedy) in table {
        let sandbox = Sandbox::new();
        sandbox.write("my.toml", format!("game = 'risk'\n[[rule]]\n{line}\n"));
        assert_refused(&sandbox, "run risk -s my.toml", &["my.toml:3:", remedy]);
    }
}

#[test]
fn a_mistake_in_a_flag_names_the_flag() {
    let table = [
        ("run rulette", "rulette", "did you mean `roulette`?"),
        ("run risk --runs many", "--runs many", "not a number"),
        ("run risk --runs -5", "--runs -5", "too small"),
        ("run risk --threads 0", "--threads 0", "from 1"),
        ("run risk --trace some", "--trace some", "`all`"),
        ("run risk --rank-by winrate", "--rank-by", "`win_rate`"),
        ("run risk --set target=5", "--set target=5", "`rules.target`"),
        ("run risk --set rules.target", "--set rules.target", "KEY=VALUE"),
        ("run risk --set rules.levels.sily.chance=1", "--set", "did you mean `silly`?"),
        ("run stock --set rules.market.drift=1", "--set", "lognormal"),
        ("run stock --set rules.market.sd=2%", "--set", "not a percentage"),
        ("run risk -s flat:stake=5%", "--strategy flat:stake=5%", "not a percentage"),
        ("run risk -s flat:stake=-5", "--strategy flat:stake=-5", "cannot be negative"),
        ("run stock -s trailing-stop:drop=20", "--strategy", "\"20%\" or 0.2"),
        ("run stock -s dca:every=0", "--strategy dca:every=0", "too small"),
        ("run prices.csv", "prices.csv", "--data"),
        ("run risk -s flat:5", "--strategy flat:5", "KEY=VALUE"),
        ("run risk -s missing.toml", "--strategy missing.toml", "cannot read"),
        ("run risk --rnus 5", "--rnus", "--runs"),
    ];
    for (arguments, place, remedy) in table {
        assert_refused(&Sandbox::new(), arguments, &[place, remedy]);
    }
}

#[test]
fn what_is_legal_but_likely_not_meant_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("zero.csv", "Date,Close\n2024-01-02,9\n2024-01-03,0\n2024-01-04,9\n");
    for (arguments, warning) in [
        ("risk -s fraction:fraction=10", "cut or ignored the move of `fraction:fraction=10`"),
        ("roulette --set rules.target=500", "won before its first day"),
        ("stock --set rules.ruin_at=2000", "ruined before its first day"),
        ("roulette --set rules.cap=1500", "`cap` is below `target`"),
        ("stock --set rules.price=1e6", "Nothing was staked or bought"),
        ("stock-history --set rules.market.file=zero.csv", "taken as missing (line 3)"),
        ("risk --shard 1/2", "not saved"),
    ] {
        let warnings = sandbox.json(&format!("run {arguments} --runs 20"))["warnings"].to_string();
        assert!(warnings.contains(warning), "{arguments}: {warnings}");
    }
    assert_eq!(sandbox.json("run roulette --runs 2000")["warnings"].to_string(), "[]");
}

#[test]
fn an_event_that_fails_in_mid_run_is_a_failure() {
    let sandbox = Sandbox::new();
    let event = "{ name = 'Odd', phase = 'evening', cash = '1 / (day - 2)' }";
    sandbox.write("my.toml", format!("game = 'investment'\nrules.events = [{event}]"));
    let output = sandbox.run("run my.toml -s idle");
    assert!(output.status == Some(1) && output.stderr.contains("day 2"), "{}", output.stderr);
}

#[test]
fn an_illegal_amount_is_an_error_only_in_the_rule_that_is_chosen() {
    let sandbox = Sandbox::new();
    let file = |day| {
        format!(
            "game = 'risk'\n[[rule]]\nwhen = 'day < {day}'\nstake = 1\n[[rule]]\nstake = 'sma(cash, 4) / 100'"
        )
    };
    sandbox.write("fine.toml", file(4)).write("early.toml", file(3));
    sandbox.ok("run risk -s fine.toml --runs 10");
    for threads in [1, 7] {
        let output = sandbox.run(&format!("run risk -s early.toml --out o --threads {threads}"));
        assert_eq!(output.status, Some(1));
        assert!(
            output.stderr.contains("early.toml:6:") && output.stderr.contains("day 3 of run 0"),
            "{}",
            output.stderr
        );
        assert!(!sandbox.path("o").exists());
    }
}

#[test]
fn files_as_windows_saves_them_give_the_clean_result() {
    let sandbox = Sandbox::new();
    let (scenario, rules) = (sandbox.ok("show roulette"), sandbox.ok("show martingale"));
    let play = || sandbox.ok("run game.toml -s my.toml --runs 20 --days 20 --json");
    sandbox.write("game.toml", &scenario).write("my.toml", &rules);
    let clean = play();
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            text.replace("start = 1000", "start = '$1,000'")
                .replace("\"risk\"", "\"Risk\"")
                .replace("reward = 1", "reward = '100%'")
                .into()
        },
    ];
    for save in savers {
        sandbox.write("game.toml", save(&scenario)).write("my.toml", save(&rules));
        assert_eq!(play(), clean);
    }
}

#[test]
fn escape_sequences_in_a_file_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "game = 'risk'\n\x1b[2Jruns = 5");
    sandbox.write(
        "odd.toml",
        "game = 'risk'\nruns = 2\nabout = \"\\u001b[2J\"\nstrategies = [\"\\u001b[2J=flat\"]",
    );
    for file in ["bad.toml", "odd.toml"] {
        let output = crate::sandbox::Output::of(
            sandbox.command(&format!("run {file}")).env("CLICOLOR_FORCE", "1"),
        );
        let all = output.stdout + &output.stderr;
        assert!(all.contains("[2J") && !all.contains("\x1b[2J"), "{all}");
    }
}
