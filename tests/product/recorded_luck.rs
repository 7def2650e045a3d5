//! Game files on recorded luck, and the test of an edge.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sandbox::{Sandbox, column};

/// Pays the number of the day's row, so that a trace shows the order and the total shows the rows.
const ROWS: &str = "[game]\nname = 'rows'\ndays = 3\nshown = ['n']\n[rules]\nstart = 100\n\
    [rules.data]\nfile = 'n.csv'\n[luck]\nn = 'integer(1, 10)'\n[[step]]\nname = 'Pay'\ncash = 'n'\n";

fn rows() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("rows.toml", ROWS).write("n.csv", "n\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n");
    sandbox
}

/// The rows that each traced run met.
fn met(sandbox: &Sandbox, flags: &str) -> Vec<Vec<u32>> {
    sandbox.ok(&format!("run rows.toml {flags} --out o --force"));
    let trace = sandbox.rows("o/trace.csv");
    let runs = trace.chunk_by(|a, b| a["run"] == b["run"]);
    runs.map(|run| column(&run[1..], "n").iter().map(|n| n.parse().unwrap()).collect()).collect()
}

#[test]
fn each_order_meets_its_rows() {
    let (sandbox, all) = (rows(), Vec::from_iter(1..=10));
    assert_eq!(met(&sandbox, ""), [&all[..]]);
    assert_eq!(
        met(&sandbox, "--set rules.data.order=rolling --runs 500"),
        Vec::from_iter(all.windows(3))
    );
    let mut shuffles = met(&sandbox, "--set rules.data.order=shuffle --runs 20");
    assert!(shuffles.windows(2).all(|pair| pair[0] != pair[1]));
    shuffles.iter_mut().for_each(|rows| rows.sort_unstable());
    assert_eq!(shuffles, vec![all; 20]);
    let blocks =
        met(&sandbox, "--set rules.data.order=bootstrap --set rules.data.block=4 --runs 20");
    let blocks = || blocks.iter().flat_map(|rows| rows.chunks(4));
    assert!(blocks().all(|block| block.windows(2).all(|pair| pair[1] == pair[0] % 10 + 1)));
    assert!((1..=10).all(|n| blocks().any(|block| block[0] == n)));
    sandbox.ok("run o --out again");
    sandbox.assert_same("o", "again");
}

#[test]
fn rolling_runs_get_no_interval_and_no_verdict() {
    let sandbox = rows();
    let command = "run rows.toml --set rules.data.order=rolling -s idle -s other=idle";
    let summary = sandbox.json(&format!("{command} --out o"));
    assert_eq!((&summary["runs"], &summary["data"]["separate_spans"]), (&8.into(), &3.into()));
    assert_eq!(summary["strategies"][0]["mean_final"], 100.0 + 3.0 * 5.5);
    assert!(summary["strategies"][0]["mean_final_low"].is_null());
    assert!(
        summary["comparisons"][1]["verdict"].is_null()
            && summary["comparisons"][1]["low"].is_null()
    );
    assert_eq!(summary["warnings"], serde_json::json!([]));
    assert!(sandbox.ok(command).replace('\n', " ").contains("3 separate spans"));
    assert!(sandbox.read("o/report.html").contains("By start date"));
    assert_eq!(sandbox.json("analyze o")["strategies"], summary["strategies"]);
    assert!(sandbox.refused(&format!("{command} --precision 1%")).contains("overlap"));
}

#[test]
fn tune_retests_on_unseen_rows_in_every_order() {
    let sandbox = rows();
    sandbox.write("n.csv", format!("n\n{}{}", "1\n".repeat(7), "10\n".repeat(3)));
    for (order, searched, held_out) in
        [("history", 7, 30), ("rolling", 3, 30), ("shuffle", 7, 30), ("bootstrap", 10, 100)]
    {
        let vary = "--vary rules.start=100,200 --objective mean_final --runs 50";
        let tuned = sandbox.json(&format!("tune rows.toml --set rules.data.order={order} {vary}"));
        assert_eq!(tuned["search_value"], f64::from(200 + searched), "{order}");
        assert_eq!(tuned["holdout_value"], f64::from(200 + held_out), "{order}");
        assert!(tuned["edge"].is_null(), "{order}");
    }
}

#[test]
fn no_later_row_reaches_a_strategy_or_an_ending() {
    let sandbox = Sandbox::new();
    let log = |last: &str| format!("odds,result\n2,won\n3,lost\n1.5,won\n{last}\n");
    let stakes = |last: &str| {
        sandbox.write("log.csv", log(last)).ok("run bets --data log.csv --out o --force");
        let trace = sandbox.rows("o/trace.csv");
        Vec::from_iter(trace.into_iter().filter(|row| row["day"] != "4"))
    };
    assert_eq!(stakes("2,won"), stakes("17.125,lost"));
    sandbox.write("peek.toml", "game = 'bets'\n[[rule]]\npick = '100 * result'\n");
    assert!(sandbox.refused("run bets -s peek.toml").contains("result"));

    let sandbox = rows();
    let tuned =
        sandbox.json("tune rows.toml --set 'rules.lose_when=n > 7' --vary rules.start=1,2 --out o");
    assert_eq!(column(&sandbox.rows("o/tune.csv"), "ruined"), ["0", "0"], "{tuned}");
}

#[test]
fn a_log_gives_the_same_result_however_it_is_saved() {
    let sandbox = Sandbox::new();
    let plain = "odds,stake,result\n2.5,100,won\n1.85,1200,lost\n3,50,push\n1.85,10.50,won\n";
    let utf16 = plain.encode_utf16().flat_map(u16::to_le_bytes);
    let logs: [(Vec<u8>, &str); 4] = [
        (plain.into(), ""),
        ([0xff, 0xfe].into_iter().chain(utf16).collect(), ""),
        ("\u{feff}Result;Odds;Stake\r\nWON;2,5;100\r\nLost;1,85;1200\r\nVoid;3;50\r\nW;1,85;10,50\r\n".into(), ""),
        (
            "My bets\n\nMatch,Price,Wager,Outcome\nA v B,2.5,$100,1\n\"C, D\",1.85,\"$1,200\",0\nE,3,$50,0.5\nF,1.85,$10.50,1".into(),
            "--set rules.data.columns.odds=Price --set rules.data.columns.stake=Wager \
             --set rules.data.columns.result=Outcome",
        ),
    ];
    for (log, flags) in logs {
        let summary = sandbox
            .write("log.csv", log)
            .json(&format!("run bets --data log.csv -s as-played {flags}"));
        assert_eq!(summary["strategies"][0]["mean_final"], 8958.92, "10,000 + 150 - 1,200 + 8.92");
    }
    let flat = sandbox
        .write("log.csv", "odds,result\n2.5,won\n")
        .json("run bets --data log.csv -s as-played");
    assert_eq!(flat["strategies"][0]["mean_final"], 10_150.0);
}

#[test]
fn american_and_fractional_odds_pay_what_a_bookmaker_does() {
    let sandbox = Sandbox::new();
    let won = |bets: &[(String, u32)]| {
        let rows = bets.iter().map(|(odds, stake)| format!("{odds},won,{stake}\n"));
        sandbox.write("log.csv", format!("odds,result,stake\n{}", String::from_iter(rows)));
        let summary = sandbox.json("run bets --data log.csv -s as-played");
        summary["strategies"][0]["mean_final"].as_f64().unwrap() - 10_000.0
    };
    let of = |odds: &[&str]| won(&Vec::from_iter(odds.iter().map(|&it| (it.to_owned(), 10))));
    assert_eq!(of(&["+150", "+200"]), 35.0);
    assert_eq!(of(&["150", "-200"]), 20.0);
    assert_eq!(of(&["150", "1.5"]), 1495.0);
    assert_eq!(of(&["6/4", "Evens", "1/2", "11/10"]), 41.0);
    // Each stake is the one that wins a round amount.
    assert_eq!(won(&Vec::from_iter((101..601).map(|it| (format!("-{it}"), it)))), 50_000.0);
    assert_eq!(won(&Vec::from_iter((1..100).map(|it| (format!("7/{it}"), it)))), 693.0);
    for (odds, said) in [("150", "line 2: the odds 150 may be"), ("5/0", "odds"), ("-50", "-50")] {
        sandbox.write("log.csv", format!("odds,result\n{odds},won\n"));
        assert!(sandbox.refused("run bets --data log.csv").contains(said));
    }
}

#[test]
fn advice_on_a_file_that_was_typed_names_a_flag_that_works() {
    let sandbox = Sandbox::new();
    sandbox.write("spins.csv", "Table,Number\n1,32\n");
    sandbox.write("prices.csv", "Date,Close\n01/02/2024,5\n01/03/2024,6\n01/04/2024,7\n");
    for (command, table, key) in [
        ("run wheel --data spins.csv", "rules.data", "columns.pocket=Number"),
        ("run portfolio --data prices.csv", "rules.assets.1", "date_order=mdy"),
        ("run stock --data prices.csv", "rules.market", "date_order=mdy"),
    ] {
        assert!(sandbox.refused(command).contains(&format!("--set {table}.KEY=VALUE")));
        sandbox.ok(&format!("{command} --set {table}.{key}"));
    }
    sandbox.write("bare.toml", "[game]\nname = 'bare'\n[bets]\nsure = '1'\n");
    assert!(sandbox.refused("run bare.toml -s bold").contains("give its bet a `chance`"));
}

#[test]
fn a_mistake_in_the_data_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (game, file, cause) in [
        ("wheel", "Number\n17\n0\n37\n", "line 4"),
        ("wheel", "Number\n17\n2.5\n", "line 3"),
        ("bets", "odds,result\n2,won\n0.9,lost\n", "line 3"),
        ("bets", "odds,result\n2,won\n2,wno\n", "line 3"),
        ("bets", "odds,result\n2,won\n2,-10\n", "line 3"),
        ("bets", "odds,team\n2,North\n", "no column `result`"),
        ("bets --set rules.data.order=shufle", "odds,result\n2,won\n", "`shuffle`"),
        ("bets --set rules.data.block=5", "odds,result\n2,won\n", "bootstrap"),
    ] {
        let refusal = sandbox.write("d.csv", file).refused(&format!("run {game} --data d.csv"));
        assert!(refusal.contains(cause), "{file}: {refusal}");
    }
}

/// So many bets at `odds`, each of which gains `edge` on average.
fn log(seed: u64, bets: usize, odds: f64, edge: f64) -> String {
    let mut luck = ChaCha8Rng::seed_from_u64(seed);
    let mut is_won = || f64::from(luck.next_u32()) / 4_294_967_296.0 < (1.0 + edge) / odds;
    let rows = (0..bets).map(|_| format!("{odds},{}\n", if is_won() { "won" } else { "lost" }));
    format!("odds,result\n{}", String::from_iter(rows))
}

#[test]
fn a_fair_log_seldom_shows_an_edge_and_a_clear_one_does() {
    let sandbox = Sandbox::new();
    let command = "run bets --data log.csv -s as-played -s martingale --set rules.target=10020 \
        --set rules.data.order=bootstrap --runs 20 --threads 1";
    for (bets, odds) in [(30, 1.05), (200, 2.0)] {
        let mut claims = [0; 2];
        for seed in 0..200 {
            let summary = sandbox.write("log.csv", log(seed, bets, odds, 0.0)).json(command);
            (0..2).for_each(|at| {
                claims[at] += u32::from(summary["luck_test"][at]["edge"].as_bool().unwrap())
            });
        }
        assert!(claims.iter().all(|&claims| claims <= 10), "{claims:?} of 200 at odds of {odds}");
    }
    sandbox.write("log.csv", log(1, 1000, 2.0, 0.2));
    assert!(sandbox.ok("run bets --data log.csv").contains("shows a real edge"));
    let test = |flags| {
        sandbox.json(&format!("run bets --data log.csv -s flat {flags}"))["luck_test"].clone()
    };
    assert_eq!(test(""), test("--set rules.data.order=shuffle --runs 500 --days 10"));
    assert_eq!(sandbox.json("tune bets --data log.csv -s flat --vary stake=5,10")["edge"], true);
}
