//! The library's batches and experiments, against rule files and against the command.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use wagerlab::{Analysis, BatchBot, Error, Moves, Observations, Result, Scenario, Search};

use crate::sandbox::Sandbox;

struct Martingale(f64);

impl BatchBot for Martingale {
    fn decide(&mut self, today: &Observations) -> Result<Moves> {
        let (results, stakes) = (today.read("last_result", None)?, today.read("last_stake", None)?);
        let mut moves = today.moves();
        for (run, stake) in moves.amounts("stake")?.iter_mut().enumerate() {
            *stake = if results[run] < 0.0 { 2.0 * stakes[run] } else { self.0 };
        }
        Ok(moves)
    }
}

fn roulette() -> Scenario {
    Scenario::open("roulette").unwrap().set("runs", 3500).set("days", 150).set("rules.target", 1200)
}

fn with_bot(scenario: Scenario) -> Scenario {
    scenario.batch_bot("martingale", &["base"], |start| {
        Ok(Box::new(Martingale(start.parameters.first().map_or(5.0, |it| it.1))))
    })
}

#[test]
fn a_batch_bot_gives_the_files_of_the_rule_file() {
    let sandbox = Sandbox::new();
    roulette().set("trace", 300).strategy("martingale").out(sandbox.path("rules")).run().unwrap();
    for threads in [1, 3] {
        let scenario = with_bot(roulette().set("trace", 300)).threads(threads).keep(true);
        scenario.run().unwrap().save(sandbox.path("bot"), true).unwrap();
        for name in ["trace.csv", "runs.csv", "summary.csv"] {
            let [bot, rules] = ["bot", "rules"].map(|it| sandbox.read(&format!("{it}/{name}")));
            assert!(bot == rules, "{name}");
        }
    }
    let unkept = with_bot(roulette()).run().unwrap().save(sandbox.path("late"), false);
    assert!(unkept.unwrap_err().to_string().contains("keep(true)"));
}

#[test]
fn a_stepped_batch_ends_each_run_as_the_scenario_does() {
    for ending in ["none", "worth < sma(worth, 4) - 30"] {
        let scenario = match ending {
            "none" => roulette(),
            _ => roulette().set("rules.lose_when", ending),
        };
        let runs =
            scenario.clone().strategy("martingale").run().unwrap().runs("martingale").unwrap();
        let (mut batch, mut gains, mut ended) = (scenario.batch(200).unwrap(), [0.0; 200], 0);
        for _ in 0..200 {
            batch.step(Martingale(5.0).decide(&batch.observations()).unwrap()).unwrap();
            gains.iter_mut().zip(batch.gains()).for_each(|(sum, gain)| *sum += gain);
            for (slot, run) in batch.ended() {
                let twin = &runs[run.number() as usize];
                assert_eq!((run.outcome(), run.end()), (twin.outcome(), twin.end()));
                for column in ["days", "final", "peak", "drawdown", "staked", "corrected"] {
                    assert_eq!(run.figure(column).unwrap(), twin.figure(column).unwrap());
                }
                assert_eq!(std::mem::take(&mut gains[slot]) + 1000.0, run.figure("final").unwrap());
                ended += 1;
            }
        }
        assert!(ended > 300, "{ended}");
    }
}

#[test]
fn each_run_is_its_row_of_the_file() {
    let sandbox = Sandbox::new();
    let summary = roulette().strategy("bold").out(sandbox.path("out")).run().unwrap();
    let rows = summary.runs("bold").unwrap().into_iter().map(|run| {
        let [days, worth] = ["days", "final"].map(|column| run.figure(column).unwrap());
        format!("{},bold,{},{},{days},{worth:.2},", run.number(), run.outcome(), run.end())
    });
    let file = sandbox.read("out/runs.csv");
    assert_eq!(
        rows.zip(file.lines().skip(1)).filter(|(row, line)| line.starts_with(row)).count(),
        3500
    );
}

#[test]
fn runs_that_a_bot_plays_otherwise_are_refused() {
    static MADE: AtomicU32 = AtomicU32::new(1);
    let fickle = roulette()
        .batch_bot("fickle", &[], |_| Ok(Box::new(Martingale(MADE.fetch_add(1, Relaxed).into()))));
    let error = fickle.run().unwrap().runs("fickle").unwrap_err();
    assert!(error.to_string().contains("has played its runs otherwise"));
}

#[test]
fn experiments_tell_what_their_commands_do() {
    let sandbox = Sandbox::new();
    let flags = "roulette --runs 3500 --days 150 --set rules.target=1200 -s martingale";
    sandbox.ok(&format!("run {flags} --out played"));
    let (rules, search) = (roulette().strategy("martingale"), Search::default());
    let small =
        Scenario::parse("game = 'risk'\ndays = 3\nrules = { start = 2, target = 4 }").unwrap();
    let pairs = [
        (rules.sweep(&["base=1,2"]), format!("sweep {flags} --vary base=1,2")),
        (with_bot(roulette()).sweep(&["base=1,2"]), format!("sweep {flags} --vary base=1,2")),
        (
            rules.tune(&["base=1..9"], &search.objective("ruin_rate")),
            format!("tune {flags} --vary base=1..9 --objective ruin_rate"),
        ),
        (small.solve(), "solve small.toml".into()),
        (Analysis::of(sandbox.path("played")).run(), "analyze played".into()),
    ];
    sandbox.write("small.toml", "game = 'risk'\ndays = 3\nrules = { start = 2, target = 4 }");
    for (report, command) in pairs {
        assert_eq!(report.unwrap().to_json().unwrap(), sandbox.ok(&format!("{command} --json")));
    }
}

#[test]
fn a_watcher_stops_the_work_from_the_calling_thread() {
    let (sandbox, caller) = (Sandbox::new(), std::thread::current().id());
    for threads in [1, 2] {
        let endless = roulette().set("runs", "1e11").threads(threads).out(sandbox.path("out"));
        let stopped = endless.watch(move |verb, done| {
            assert!(std::thread::current().id() == caller && (0.0..0.5).contains(&done));
            Err(Error::other(format!("enough {verb}")))
        });
        assert_eq!(stopped.run().unwrap_err().to_string(), "error: enough playing");
        assert!(!sandbox.path("out").exists());
    }
}
