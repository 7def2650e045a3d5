//! What compiling and sharing must not change, and money that must be exact.

use crate::sandbox::{Output, Sandbox, column};

const MINE: &str = "game = 'stock'
params = { span = 3, size = 1, first = 0 }
memory.left = 'first'
[[rule]]
when = 'price > lag(highest(price, span), 1) or worth < sma(worth, size + 1) or random() < 0.1'
buy = 'size + left'
set.left = '(left + 1) % 3'
[[rule]]
sell = 'min(shares, size)'";

#[test]
fn each_point_of_a_sweep_is_what_it_is_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", MINE);
    let grids = [
        ("stock-history --runs 1", "crossover", ["fast=1,2,4,20", "slow=1,4,21,600"]),
        ("stock-history --runs 3 --days 60", "mine.toml", ["span=1,2,30", "first=0,2"]),
        ("stock --runs 7 --days 40", "mine.toml", ["span=2,5", "size=0,1,2"]),
        ("roulette --runs 90 --days 70", "martingale", ["base=1,100,400", "quit_up=50,300"]),
        ("roulette --runs 500 --days 70", "martingale", ["base=1,100,400", "quit_up=50,300"]),
    ];
    for (scenario, name, [first, second]) in grids {
        sandbox.ok(&format!(
            "sweep {scenario} -s {name} --vary {first} --vary {second} --out grid --force"
        ));
        let keys = [first, second].map(|varied| varied.split('=').next().unwrap());
        for point in sandbox.rows("grid/sweep.csv") {
            let values = keys.map(|key| format!("{key}={}", point[key])).join(",");
            sandbox.ok(&format!("run {scenario} -s {name}:{values} --trace 0 --out alone --force"));
            let alone = &sandbox.rows("alone/summary.csv")[0];
            for figure in
                ["mean_final", "mean_drawdown", "mean_staked", "total_days", "corrected", "won"]
            {
                assert_eq!(
                    point[figure], alone[figure],
                    "{figure} of {name}:{values} in {scenario}"
                );
            }
        }
    }
}

#[test]
fn whole_stakes_give_the_same_figures_in_32_bits_and_beyond() {
    let sandbox = Sandbox::new();
    let systems = "-s flat:stake=7 -s martingale -s dalembert -s paroli -s martingale:quit_up=90";
    let large = "--set rules.target=1e9 --set rules.max_stake=2e6 -s flat:stake=4e5";
    for line in [
        format!("roulette {systems}"),
        format!("roulette {systems} --set rules.max_stake=none"),
        format!("wheel {systems} -s flat:level=n17"),
        format!("gamblers-ruin {systems}"),
        // These pass in and out of what 32 bits hold.
        format!("roulette {systems} {large} --set rules.start=5368700"),
        format!("wheel {systems} {large} --set rules.start=335500"),
    ] {
        assert_eq!(on_both_paths(&sandbox, &line).status, Some(0), "{line}");
    }
}

#[test]
fn cards_and_turns_give_the_same_figures_in_32_bits_and_beyond() {
    let sandbox = Sandbox::new();
    let halves = "game = 'blackjack'
let.count = '(seen[1] + 2 * seen[2] + 3 * seen[4] - seen[8] - 2 * seen[9]) * 26 / unseen'
[[rule]]
when = 'turn == 1'
hand = '5 * min(max(floor(count), 0), 12)'
quit = 'cash > 10200'
[[rule]]
insure = 'insure_open and count > 1.5'
stand = 'stand_open and total == 16 and count >= 0'";
    sandbox.write("halves.toml", halves);
    for line in [
        "blackjack -s hilo -s martingale -s halves.toml",
        "blackjack -s hilo --set rules.decks=1 --set rules.penetration=100% --set rules.start=150",
        "blackjack -s basic --set rules.blackjack_pays=6/5 --set rules.surrender=true --set 'rules.win_when=worth > 10100'",
        // Its cash passes out of what 32 bits hold.
        "blackjack -s basic:stake=1000 --set rules.start=5360000",
    ] {
        assert_eq!(on_both_paths(&sandbox, line).status, Some(0), "{line}");
    }
}

/// What a job large enough for whole numbers prints, which must be what the interpreter prints.
fn on_both_paths(sandbox: &Sandbox, line: &str) -> Output {
    let [native, portable] = ["", "portable"].map(|path| {
        let mut command = sandbox.command(&format!("run {line} --runs 3400 --days 300 --json"));
        Output::of(command.env("WAGERLAB_VECTOR", path))
    });
    assert!(native.stdout == portable.stdout, "{line}");
    assert_eq!(native.stderr, portable.stderr);
    native
}

#[test]
fn whole_numbers_show_in_no_figure_and_in_no_error() {
    let sandbox = Sandbox::new();
    let rules = |stake: &str| {
        format!(
            "game = 'risk'\nmemory.owed = 1\n[[rule]]\nstake = '{stake}'\n\
             set.owed = 'if(last_result < 0, 3 * owed, 1)'"
        )
    };
    // Fifteen losses in a row, which a few runs meet, take this memory past its limit.
    sandbox.write("tripling.toml", rules("1 + owed % 7 + min(owed, 9)"));
    sandbox.write("failing.toml", rules("if(streak < -13, -1, 1)"));
    for line in [
        "roulette -s tripling.toml -s fibonacci -s oscar -s bold",
        "roulette -s martingale --set rules.lose_when=worth<peak-300 --set rules.win_when=streak>5",
        "craps",
        "baccarat",
    ] {
        assert_eq!(on_both_paths(&sandbox, line).status, Some(0), "{line}");
    }
    let failed = on_both_paths(&sandbox, "roulette -s failing.toml");
    assert!(failed.stderr.contains("negative (-1) on day"), "{}", failed.stderr);
}

/// The shares traded on each day of run 0.
fn traded(sandbox: &Sandbox, line: &str) -> Vec<String> {
    sandbox.ok(&format!("run {line} --runs 1 --out o --force"));
    column(&sandbox.rows("o/trace.csv")[1..], "traded").into_iter().map(String::from).collect()
}

#[test]
fn built_in_strategies_reckon_to_the_cent() {
    let sandbox = Sandbox::new();
    assert_eq!(
        traded(&sandbox, "stock -s dca:amount=110 --set rules.price=1.10 --days 1"),
        ["100"]
    );
    let line =
        "stock -s rebalance:share=0.57 --set rules.start=10000 --set rules.price=10 --days 1";
    assert_eq!(traded(&sandbox, line), ["570"]);
    sandbox.write(
        "fall.csv",
        "date,close\n2024-01-15,11\n2024-01-16,7.71\n2024-01-17,7.70\n2024-01-18,9\n",
    );
    let line = "stock-history --set rules.market.file=fall.csv --set rules.start=110 -s trailing-stop:drop=0.3";
    assert_eq!(traded(&sandbox, line), ["10", "0", "-10"]);
    // What is left over is exact in the memory too: eleven times 0.10 buys a share.
    let line = "stock -s dca:amount=0.1,every=1 --set rules.price=1.10 --set rules.market.mean=0 --set rules.market.sd=0 --days 22";
    assert_eq!(traded(&sandbox, line).concat(), "00000000001".repeat(2));
}

#[test]
fn rules_reckon_to_the_cent() {
    let sandbox = Sandbox::new();
    sandbox.write("all.toml", "game = 'stock'\n[[rule]]\nbuy = 'cash / price'");
    assert_eq!(
        traded(&sandbox, "stock -s all.toml --set rules.start=110 --set rules.price=1.10 --days 1"),
        ["100"]
    );
    sandbox.write("it.toml", "game = 'risk'\n[[rule]]\nquit = 'cash - start >= 0.3'\nstake = 0.3");
    sandbox.ok("run coin-flip -s it.toml --set rules.start=1000 --set rules.cap=none --set rules.levels.heads.chance=1 --out sure");
    assert_eq!(sandbox.rows("sure/runs.csv")[0]["final"], "1000.30");
}

#[test]
fn ten_windows_of_the_greatest_length_are_within_the_limit() {
    let sandbox = Sandbox::new();
    let file = |count: u32| {
        let windows = Vec::from_iter((1..=count).map(|it| format!("stdev(price * {it}, 10000)")));
        format!("game = 'stock'\n[[rule]]\nwhen = '{} > 0'\nbuy = 1", windows.join(" + "))
    };
    sandbox.write("ten.toml", file(10)).write("eleven.toml", file(11));
    sandbox.ok("run stock -s ten.toml --runs 2");
    assert!(sandbox.refused("run stock -s eleven.toml").contains("100,000 days in all"));
}

#[test]
fn a_run_that_has_ended_keeps_its_cash_where_all_live_runs_have_the_same() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "run coin-flip -s flat --set rules.start=0.01 --set rules.target=0.02 --runs 40 --out o",
    );
    for run in sandbox.rows("o/runs.csv") {
        assert_eq!(run["final"], if run["end"] == "target" { "0.02" } else { "0.00" });
    }
}
