//! "Makes money" and "loses money" follow the rules, where a sample would mislead.

use crate::sandbox::Sandbox;

/// With this line in `[game]`, no edge is worked out.
const LEFT_TO_RUNS: &str = "worth = 'cash'";

fn claims(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let json = sandbox.json(&format!("run {arguments}"));
    let rows = json["strategies"].as_array().unwrap();
    rows.iter().map(|row| row["on_average"].as_str().unwrap().to_owned()).collect()
}

/// What is claimed of the one strategy of a game file, whose `[game]` ends with `text`.
fn claim_of_file(text: &str, arguments: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", format!("[game]\nname = 'trial'\ndays = 20\n{text}"));
    claims(&sandbox, &format!("game.toml --runs 200 {arguments}")).remove(0)
}

#[test]
fn every_kind_of_draw_gives_a_bet_its_exact_edge() {
    // Each wins with the chance 1 in `odds`.
    for (luck, wins, odds) in [
        ("a = 'integer(1, 1000000)'", "a == 77", 1_000_000),
        ("a = 'uniform()'", "a < 1 / 37", 37),
        ("a = 'pick(2, 0, 1, 999997)'", "a == 2", 1_000_000),
        // Too rare for any word to give it.
        ("a = 'pick(1, 9999999999)'", "a == 0", 10_000_000_000_u64),
        ("a = 'integer(1, 6)'\nb = 'integer(1, 6)'", "a + b == 7", 6),
        ("a = 'normal()'", "a > 0", 2),
    ] {
        for (more, truth) in [(-0.01, "loses"), (0.0, "even"), (0.5, "gains")] {
            let pays = (1.0 + more) * odds as f64 - 1.0;
            let game = format!("[luck]\n{luck}\n[bets]\nplay = 'if({wins}, {pays}, -1)'");
            assert_eq!(claim_of_file(&game, "-s flat:stake=1"), truth, "{game}");
        }
    }
}

#[test]
fn a_prize_or_a_debt_that_no_run_met_is_allowed_for() {
    let luck = "[luck]\nfate = 'integer(1, 10000000)'";
    for (steps, truth) in [
        ("[[step]]\ncash = 'if(fate == 1, 2e7, -1)'", "gains"),
        ("[[step]]\ncash = 'if(fate == 1, -2e7, 1)'", "loses"),
    ] {
        assert_eq!(claim_of_file(&format!("{luck}\n{steps}"), ""), truth);
        assert_eq!(claim_of_file(&format!("{LEFT_TO_RUNS}\n{luck}\n{steps}"), ""), "undecided");
    }
    for steps in [
        // It is paid on the day after, on the last day only, or in proportion to the cash.
        "[hidden]\ndue = 0\n[[step]]\ncash = '1 - due'\nset.due = 'if(fate == 1, 2e7, 0)'",
        "[[step]]\ncash = 'if(fate == 1 and days_left == 1, -1e9, 1)'",
        "[[step]]\ncash = 'cash * if(fate == 1, -2e4, 0.001)'",
    ] {
        assert_ne!(claim_of_file(&format!("{luck}\n{steps}"), ""), "gains", "{steps}");
    }
}

#[test]
fn luck_that_sets_the_stake_is_no_part_of_the_edge() {
    let sandbox = Sandbox::new();
    let coin = "[luck]\ncoin = 'integer(1, 3)'\n[bets.play]\npays = 'if(coin == 1, 1, -1)'";
    sandbox.write("shown.toml", format!("[game]\nname = 'trial'\nshown = ['coin']\n{coin}"));
    sandbox.write("open.toml", format!("[game]\nname = 'trial'\n{coin}\nopen = 'coin == 1'"));
    sandbox.write("peek.toml", "game = 'trial'\n[[rule]]\nwhen = 'coin == 1'\nplay = 10");
    for arguments in ["shown.toml -s peek.toml", "open.toml -s flat"] {
        assert_eq!(claims(&sandbox, &format!("{arguments} --runs 500")), ["gains"]);
    }
}

#[test]
fn a_game_that_gains_through_one_streak_is_not_said_to_lose() {
    let game = "coin-flip --set rules.cap=none --days 30 -s fraction:fraction=1 --runs 1000";
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&format!("run {game}"))["strategies"][0]["ruined"], 1000);
    assert_eq!(claims(&sandbox, game), ["gains"]);
}

#[test]
fn what_is_true_is_still_said() {
    let sandbox = Sandbox::new();
    let coin = "[[rules.levels]]\nname = 'heads'\nchance = 0.55\nreward = 1";
    sandbox.write("coin.toml", format!("game = 'risk'\n[rules]\nstart = 100000\n{coin}"));
    for (arguments, truth) in [
        ("roulette --runs 200", "loses"),
        ("wheel --runs 200", "loses"),
        ("dice --runs 200", "loses"),
        ("baccarat --runs 200", "loses"),
        ("dice --runs 200 --set rules.edge=0", "even"),
        ("stock -s hold --set rules.market.mean=-0.1", "loses"),
        ("stock -s cash --runs 50", "even"),
        ("coin.toml -s flat:stake=1", "gains"),
        ("lemonade --runs 500", "gains"),
    ] {
        let said = claims(&sandbox, arguments);
        assert!(said.iter().all(|claim| claim == truth), "{arguments}: {said:?}");
    }
}
