//! `sweep`: every point is a plain run, and none is crowned for its luck.

use crate::sandbox::{Sandbox, column};

const COIN: &str = "coin-flip --runs 300 --days 20";

#[test]
fn every_row_is_that_of_a_run_with_its_values() {
    let sandbox = Sandbox::new();
    let vary = "--vary stake=0.1..0.3:0.1 --vary rules.levels.heads.chance=45%,18/37";
    sandbox.ok(&format!("sweep {COIN} -s flat:stake=2,quit_up=1 -s bold {vary} --out grid"));
    let rows = sandbox.rows("grid/sweep.csv");
    assert!(
        sandbox
            .read("grid/sweep.csv")
            .starts_with("stake,rules.levels.heads.chance,strategy,runs,")
    );
    assert_eq!(column(rows.iter().step_by(4), "stake"), ["0.1", "0.2", "0.3"]);
    assert_eq!(column(&rows[..2], "strategy"), ["flat:quit_up=1", "bold"]);
    for (pair, chance) in rows.chunks(2).zip(["45%", "18/37"].iter().cycle()) {
        let spec = format!("flat:quit_up=1,stake={}", pair[0]["stake"]);
        let set = format!("--set rules.levels.heads.chance={chance}");
        sandbox.ok(&format!("run {COIN} -s {spec} -s bold {set} --trace 0 --out one --force"));
        for (swept, mut played) in pair.iter().zip(sandbox.rows("one/summary.csv")) {
            played.remove("strategy");
            assert!(played.iter().all(|(name, cell)| swept[name] == *cell), "{swept:?} {played:?}");
        }
    }
}

#[test]
fn names_are_values_and_json_has_the_same_rows() {
    let sandbox = Sandbox::new();
    let json = sandbox.json(
        "sweep risk --runs 50 -s flat:level=silly --vary level=aggressive,conservative --out o",
    );
    let rows = sandbox.rows("o/sweep.csv");
    assert_eq!(column(&rows, "strategy"), ["flat", "flat"]);
    for (row, point) in rows.iter().zip(json["points"].as_array().unwrap()) {
        assert_eq!(point["level"], row["level"]);
        assert_eq!(point["mean_final"], row["mean_final"].parse::<f64>().unwrap());
    }
    assert_eq!(json["best"]["level"], "conservative");
}

#[test]
fn strategies_that_differ_only_in_the_varied_key_play_once() {
    let json = Sandbox::new().json("sweep gamblers-ruin --runs 20 --vary stake=2,4");
    let labels: Vec<_> =
        json["points"].as_array().unwrap().iter().map(|it| &it["strategy"]).collect();
    assert_eq!(labels, ["flat", "bold", "flat", "bold"]);
}

#[test]
fn the_reports_command_gives_the_same_files_on_other_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("bots/mine.toml", "game = 'risk'\nparams.bet = 1\n[[rule]]\nstake = 'bet'\n");
    let vary = "--vary bet=1,3 --vary rules.stake_step=0.01,2";
    sandbox.ok(&format!("sweep risk --days 5 -s bots/mine.toml:bet=9 {vary} --precision 3% --seed random --threads 1 --out a"));
    let page = sandbox.read("a/report.html");
    let command = page.split("<pre>wagerlab ").nth(1).unwrap().split('<').next().unwrap();
    sandbox
        .command(command)
        .args(["--threads", "3"])
        .current_dir(sandbox.path("a"))
        .assert()
        .success();
    std::fs::rename(sandbox.path("a/again"), sandbox.path("b")).unwrap();
    sandbox.assert_same("a", "b");
    assert_eq!(column(&sandbox.rows("a/sweep.csv"), "strategy"), ["bots/mine.toml"; 4]);
}

#[test]
fn the_luckiest_of_equal_points_is_not_crowned() {
    let sandbox = Sandbox::new();
    // Every `pick` stakes $1 on one flip of a fair coin, each on another day.
    sandbox.write(
        "pick.toml",
        "game = 'risk'\nparams.pick = 1\n[[rule]]\nwhen = 'day == pick'\nstake = 1\n",
    );
    let fair = "--set rules.levels.heads.chance=50% --rank-by win_rate";
    let sweep =
        format!("sweep coin-flip --runs 400 --days 60 -s pick.toml --vary pick=1..60:1 {fair}");
    let json = sandbox.json(&sweep);
    let rates =
        json["points"].as_array().unwrap().iter().map(|it| it["win_rate"].as_f64().unwrap());
    assert!(rates.fold(0.0, f64::max) > 0.54);
    assert!(
        json["holdout"]["win_rate_low"].as_f64() < Some(0.5)
            && json["close_rivals"].as_u64() > Some(40)
    );
    assert!(sandbox.ok(&sweep).replace('\n', " ").contains("may be luck"));
}

#[test]
fn a_grid_that_cannot_be_played_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (vary, cause) in [
        ("stake=1..5:0", "more than zero"),
        ("stake=5..1:1", "backward"),
        ("stake=1..5", "no step"),
        ("stake=1,2 --vary stake=3", "twice"),
        ("stake=1,1.0", "twice"),
        ("stake=1,000", "one value or two"),
        ("stake=0..1e5:1", "100,000 points"),
        ("stake=1..400:1 --vary days=1..1e300:1", "100,000 points"),
        ("stak=1,2", "did you mean `stake`"),
        ("target=2000,3000", "`rules.target`"),
        ("seed=1,2", "same at every point"),
        ("level=silly,sily", "with level=sily"),
        ("rules.levels.silly.chance=0.5..1.5:0.5", "chance=1.5"),
    ] {
        let refusal =
            sandbox.refused(&format!("sweep risk -s flat --runs 1e9 --out o --vary {vary}"));
        assert!(refusal.contains(cause) && !sandbox.path("o").exists(), "{vary}: {refusal}");
    }
}

#[cfg(unix)]
#[test]
fn an_interruption_blames_no_point() {
    use std::process::{Command, Stdio};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let sandbox = Sandbox::new();
    let mut command = Command::new(crate::sandbox::binary());
    command.args("sweep roulette -s martingale --vary base=1,2 --runs 1e8 --out".split(' '));
    let mut child = command.arg(sandbox.path("grid")).stderr(Stdio::piped()).spawn().unwrap();
    // The folder is made once the points are checked.
    while !sandbox.path("grid").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "error: interrupted\n");
}
