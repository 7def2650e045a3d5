//! Exact answers, against closed forms and the values of a model checker.

mod model;
mod solver;

use serde_json::Value;

use crate::sandbox::{Sandbox, column};

const FAIR: &str = "game = 'risk'\nstrategies = ['flat:stake=1']\n[rules]\nstart = 20\ntarget = 40\n\
                    levels = [{ name = 'heads', chance = 0.5, reward = 1 }]\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("fair.toml", FAIR);
    sandbox
}

/// The first row of `run ARGUMENTS --exact`.
fn row(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.json(&format!("run {arguments} --exact"))["strategies"][0].take()
}

#[track_caller]
fn assert_close(value: &Value, wanted: f64) {
    let value = value.as_f64().unwrap();
    assert!((value - wanted).abs() <= 1e-10 * wanted.abs(), "{value} is not {wanted}");
}

fn in_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn fixed_strategies_have_their_known_values() {
    let sandbox = sandbox();
    for (arguments, known) in [
        (
            "roulette -s martingale:base=5",
            [0.380516849631, 0.594794852253, 796.172711615, 358.558114647],
        ),
        (
            "roulette -s martingale:base=5 --days none",
            [0.396458738365, 0.603541261635, 792.917476729, 364.174558513],
        ),
        (
            "roulette -s dalembert:base=5",
            [0.291474890402, 0.705760568135, 589.652666227, 323.406199859],
        ),
        ("fair.toml --days none", [0.5, 0.5, 20.0, 400.0]),
    ] {
        let row = row(&sandbox, arguments);
        for (figure, known) in
            ["win_rate", "ruin_rate", "mean_final", "mean_days"].into_iter().zip(known)
        {
            assert_close(&row[figure], known);
        }
    }
    let fair = row(&sandbox, "fair.toml");
    assert_close(&fair["win_rate"], 0.046044066236);
    assert_eq!(
        (&fair["mean_final"], &fair["on_average"], &fair["states"]),
        (&20.0.into(), &"even".into(), &41.into())
    );
    let pig = row(&sandbox, "pig -s hold-at --days none");
    assert!((pig["win_rate"].as_f64().unwrap() - 0.53469833).abs() < 5e-9);
}

#[test]
fn a_long_walk_is_solved_and_not_run() {
    // Iteration would need hundreds of millions of days here.
    let row =
        row(&sandbox(), "fair.toml --days none --set rules.start=3000 --set rules.target=10000");
    assert_close(&row["win_rate"], 0.3);
    assert_close(&row["mean_days"], 3000.0 * 7000.0);
    assert_close(&row["mean_days_to_win"], (1e8 - 9e6) / 3.0);
}

#[test]
fn a_lottery_gets_its_true_mean_however_it_is_written() {
    let (sandbox, mean) = (sandbox(), 999.0 + 5e8 / 292_201_338.0);
    let game = |draw: &str, prize: u32| {
        format!(
            "[game]\nname = 'lottery'\ndays = 1\n[luck]\nticket = '{draw}'\n[bets.play]\npays = 'if(ticket == {prize}, 499999999, -1)'\n"
        )
    };
    sandbox
        .write("a.toml", game("integer(1, 292201338)", 123_456))
        .write("b.toml", game("pick(292201337, 1)", 1));
    sandbox.write("c.toml", "game = 'risk'\ndays = 1\nrules.levels = [{ name = 'play', chance = '1/292201338', reward = 499999999 }]");
    for file in ["a", "b", "c"] {
        let row = row(&sandbox, &format!("{file}.toml -s flat:stake=1"));
        assert_close(&row["mean_final"], mean);
        assert_close(&row["win_rate"], 1.0 / 292_201_338.0);
        assert_eq!(row["on_average"], "gains");
        let sampled = in_one_line(&sandbox.ok(&format!("run {file}.toml -s flat:stake=1")));
        assert!(sampled.contains("The exact mean is $1,000.71 for `flat:stake=1`."), "{sampled}");
    }
}

#[test]
fn outcomes_that_the_day_cannot_tell_apart_are_one() {
    let sandbox = sandbox();
    let dice = Vec::from_iter((0..14).map(|die| format!("d{die}")));
    let draws = String::from_iter(dice.iter().map(|die| format!("{die} = 'integer(1, 6)'\n")));
    // Listed one by one, these would be 78 billion.
    sandbox.write(
        "dice.toml",
        format!(
            "[game]\nname = 'many'\ndays = 1\n[luck]\n{draws}[[step]]\ncash = '{}'\n",
            dice.join(" + ")
        ),
    );
    let row_of_dice = row(&sandbox, "dice.toml");
    assert_close(&row_of_dice["mean_final"], 1049.0);
    assert_close(&row_of_dice["sd_final"], (14.0 * 35.0 / 12.0_f64).sqrt());
    assert_close(&row(&sandbox, "wheel -s flat:stake=5,level=red --days 20")["yield"], -1.0 / 37.0);
}

#[test]
fn the_folder_has_the_distribution_and_the_same_bytes_anywhere() {
    let sandbox = sandbox();
    sandbox.ok("run fair.toml --exact --days 2 --rank-by mean_drawdown --out two");
    assert_eq!(
        sandbox.read("two/distribution.csv"),
        "strategy,final,chance\nflat:stake=1,18.00,0.25\nflat:stake=1,20.00,0.5\nflat:stake=1,22.00,0.25\n"
    );
    let summary = sandbox.rows("two/summary.csv");
    let cells =
        ["runs", "win_rate_low", "mean_drawdown", "mean_staked"].map(|name| &*summary[0][name]);
    assert_eq!(cells, ["", "", "1.00", "2.00"]);
    assert_eq!(row(&sandbox, "fair.toml")["mean_drawdown"], Value::Null);

    let printed = sandbox
        .ok("run roulette -s martingale -s bold --exact --days none --threads 2 --out first");
    assert!(!printed.contains("luck") && !printed.contains('±'), "{printed}");
    assert!(sandbox.read("first/report.html").contains("When runs end"));
    assert!(sandbox.read("first/summary.json").contains("\"exact\": true"));
    let mut again = sandbox.command("run first --threads 1 --out second");
    again.env("WAGERLAB_VECTOR", "portable").assert().success();
    sandbox.assert_same("first", "second");
}

#[test]
fn play_that_never_ends_is_told() {
    let sandbox = sandbox();
    sandbox.write("sits.toml", "game = 'risk'\n[[rule]]\nwhen = 'cash > 10'\nstake = 10");
    let printed = in_one_line(&sandbox.ok("run fair.toml -s sits.toml --exact --days none"));
    assert!(
        printed.contains("Some play never ends: 66.67% of the runs of `sits.toml`."),
        "{printed}"
    );
    let row = row(&sandbox, "fair.toml -s sits.toml --days none");
    assert_eq!((&row["mean_days"], &row["mean_final"]), (&Value::Null, &20.0.into()));
    sandbox
        .write("swing.toml", "[game]\nname = 'swing'\n[[step]]\ncash = 'if(cash > 1000, -1, 1)'");
    assert!(sandbox.refused("run swing.toml --exact --days none").contains("never settles"));
}

#[test]
fn what_has_no_exact_answer_is_refused_with_its_cause() {
    let sandbox = sandbox();
    sandbox.write("long.toml", "game = 'risk'\n[[rule]]\nstake = 'if(sma(cash, 90) > cash, 1, 2)'");
    sandbox.write("wrong.toml", "game = 'risk'\n[[rule]]\nstake = 'if(cash == 17, -1, 1)'");
    sandbox.write("wide.toml", "[game]\nname = 'wide'\n[state]\nheap = 0\n[luck]\nn = 'integer(1, 100000)'\n[[step]]\nset.heap = 'heap + n'\n[figures]\nall = 'heap'");
    for (arguments, cause) in [
        ("lemonade --exact", "the draw `change` is continuous"),
        ("risk -s random --exact", "`random()` is continuous"),
        ("risk -s labouchere --exact", "is a program"),
        ("stock-history --exact", "no stated chances"),
        ("investment --exact", "played by code"),
        ("fair.toml -s long.toml --exact", "limit of 64 days"),
        ("wide.toml --exact", "`heap` has"),
        ("fair.toml --days none", "add --exact"),
        ("fair.toml --exact --precision 1%", "no intervals"),
        ("fair.toml --exact --shard 1/2 --out part", "no runs to share"),
    ] {
        let refusal = in_one_line(&sandbox.refused(&format!("run {arguments}")));
        assert!(refusal.contains(cause), "{arguments}: {refusal}");
    }
    assert!(
        sandbox.run("run fair.toml -s wrong.toml --exact").stderr.contains("of a possible run")
    );
}

#[test]
fn sweeps_searches_and_goals_are_exact_too() {
    let sandbox = sandbox();
    sandbox.ok("sweep fair.toml --vary rules.start=10,30 --exact --days none --out grid");
    assert_eq!(column(&sandbox.rows("grid/sweep.csv"), "win_rate"), ["0.25", "0.75"]);
    let goal = sandbox
        .json("tune fair.toml --vary rules.start=1..39:1 --goal ruin_rate=10% --exact --days none");
    assert_eq!(
        (&goal["value"], &goal["low"], &goal["exact"]),
        (&36.into(), &Value::Null, &true.into())
    );
    let best = sandbox.json("tune gamblers-ruin -s flat --vary stake=1..20:1 --exact --out tuned");
    assert_eq!(best["best"]["stake"], 20);
    assert_close(&best["holdout_value"], 18.0 / 38.0);
}

#[test]
fn a_sample_that_could_have_been_exact_says_so_last() {
    let sandbox = sandbox();
    let offers =
        |arguments: &str| sandbox.ok(arguments).lines().last().unwrap().contains("--exact");
    assert!(offers("run fair.toml") && offers("run roulette --runs 10000"));
    assert!(
        !offers("run lemonade")
            && !offers("run risk -s labouchere")
            && !offers("run fair.toml --exact")
    );
}
