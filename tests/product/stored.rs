//! What users stored with a release opens, whole, in every later one.
//!
//! Each folder of `tests/stored` was written by the release that it is named for. None may change.

use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Output, Sandbox};

const STUDIES: [&str; 3] = ["risk", "stock", "investment"];

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn release(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name), &sandbox.path(""));
    sandbox
}

pub fn first_release() -> Sandbox {
    release("0.1")
}

const QUANTILES: [&str; 5] = ["p05_final", "p25_final", "median_final", "p75_final", "p95_final"];

/// The first release gave quantiles to within 0.1%, and they have since become more exact.
fn is_near(new: &str, old: &str) -> bool {
    let [new, old] = [new, old].map(|number| number.parse::<f64>().unwrap());
    (new - old).abs() <= new.abs() / 1000.0
}

/// The table `new` without the columns that it has gained at its end.
fn as_wide_as(new: &str, old: &str) -> String {
    let [now, before] = [new, old].map(|table| table.lines().next().unwrap().split(',').count());
    // From the right, since a label may hold commas.
    let cut = |line: &str| line.rsplitn(now - before + 1, ',').last().unwrap().to_owned() + "\n";
    if now > before { new.lines().map(cut).collect() } else { new.to_owned() }
}

/// `new` without the keys that it has gained, at any depth.
fn with_keys_of(new: &Value, old: &Value) -> Value {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            let kept =
                |(key, new): (&String, _)| Some((key.clone(), with_keys_of(new, old.get(key)?)));
            Value::Object(new.iter().filter_map(kept).collect())
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).map(|(new, old)| with_keys_of(new, old)).collect()
        }
        _ => new.clone(),
    }
}

#[track_caller]
fn assert_same_summary(new: &str, old: &str) {
    let (new, names) = (as_wide_as(new, old), || old.lines().next().unwrap().rsplit(','));
    assert_eq!(new.split(',').count(), old.split(',').count());
    for (new, old) in new.split_inclusive('\n').zip(old.split_inclusive('\n')) {
        // From the right, since a label may hold commas.
        let cells = new.rsplit(',').zip(old.rsplit(','));
        for ((new, old), name) in cells.zip(names().chain(std::iter::repeat("strategy"))) {
            assert!(new == old || QUANTILES.contains(&name) && is_near(new, old), "{name}: {new}");
        }
    }
}

/// The worst run has become the one that was ruined first, so it may differ where any is ruined.
fn keep_worst_runs(new: &mut Value, old: &Value) {
    for (index, row) in old["strategies"].as_array().into_iter().flatten().enumerate() {
        if row["ruined"].as_u64() > Some(0) {
            new["notable_runs"][index]["worst"] = old["notable_runs"][index]["worst"].clone();
        }
    }
}

/// The report's looks and the warnings' words may change, and `summary.json` may gain keys.
#[track_caller]
fn assert_gives(sandbox: &Sandbox, command: &str, stored: &str) {
    sandbox.ok(&format!("{command} --out new --force"));
    let both = |name| ["new", stored].map(|folder| sandbox.read(&format!("{folder}/{name}")));
    for name in ["runs.csv", "trace.csv"] {
        let [new, old] = both(name);
        assert!(new == old, "`{command}` no longer gives {stored}/{name}");
    }
    let [new, old] = both("summary.csv");
    assert_same_summary(&new, &old);
    let [mut new, old] =
        both("summary.json").map(|text| serde_json::from_str::<Value>(&text).unwrap());
    keep_worst_runs(&mut new, &old);
    for (index, row) in old["strategies"].as_array().unwrap().iter().enumerate() {
        // The typical run is the one that ends with the median, so it moves with it.
        if new["strategies"][index]["median_final"] != row["median_final"] {
            new["notable_runs"][index]["typical"] = old["notable_runs"][index]["typical"].clone();
        }
        for name in QUANTILES {
            let was = std::mem::replace(&mut new["strategies"][index][name], row[name].clone());
            assert!(
                is_near(&was.to_string(), &row[name].to_string()),
                "`{command}` changes `{name}`"
            );
        }
    }
    for (key, value) in old.as_object().unwrap().iter().filter(|(key, _)| *key != "warnings") {
        assert_eq!(&with_keys_of(&new[key], value), value, "`{command}` changes `{key}`");
    }
}

/// A built-in strategy that has been corrected, with the rules that it had.
struct Corrected {
    name: &'static str,
    rules: &'static str,
}

/// It did not heed the cap.
const RANDOM: Corrected = Corrected { name: "random", rules: "[{ stake = 'random() * cash' }]" };
/// It took a push for a win.
const MARTINGALE: Corrected = Corrected {
    name: "martingale",
    rules: "[{ when = 'last_result < 0', stake = '2 * last_stake' }, { stake = 5 }]",
};

impl Corrected {
    /// Checks that `scenario` plays as it is, and then gives it the earlier rules under this name.
    fn undo(&self, sandbox: &Sandbox, folder: &str, scenario: &str) {
        let (Self { name, rules }, scenario) = (self, format!("{folder}/{scenario}"));
        sandbox.ok(&format!("run {scenario}"));
        sandbox.write(&format!("{folder}/earlier.toml"), format!("game = 'risk'\nrule = {rules}"));
        let [built_in, earlier] = [format!("\"{name}\""), format!("\"{name}=earlier.toml\"")];
        sandbox.write(&scenario, sandbox.read(&scenario).replace(&built_in, &earlier));
    }
}

#[test]
fn scenarios_and_rule_files_give_the_results_that_they_gave() {
    let sandbox = first_release();
    RANDOM.undo(&sandbox, "written", "risk.toml");
    for study in STUDIES {
        assert_gives(&sandbox, &format!("run written/{study}.toml"), &format!("results/{study}"));
    }
}

#[test]
fn result_folders_and_a_saved_game_reproduce() {
    let sandbox = first_release();
    RANDOM.undo(&sandbox, "results/risk", "scenario.toml");
    for name in STUDIES.into_iter().chain(["saved-game"]) {
        assert_gives(&sandbox, &format!("run results/{name}"), &format!("results/{name}"));
    }
}

#[test]
fn result_folders_are_analyzed_to_their_own_figures() {
    let sandbox = first_release();
    for study in STUDIES {
        sandbox.ok(&format!("analyze results/{study} --out {study}"));
        let stored = sandbox.read(&format!("results/{study}/summary.csv"));
        assert_same_summary(&sandbox.read(&format!("{study}/summary.csv")), &stored);
    }
}

#[test]
fn shards_merge() {
    let sandbox = first_release();
    for study in STUDIES {
        let command = format!("merge shards/{study}-2 shards/{study}-1");
        assert_gives(&sandbox, &command, &format!("results/{study}"));
    }
}

#[test]
fn what_is_merged_from_earlier_shards_counts_as_an_earlier_folder() {
    let sandbox = first_release();
    let lists_scenario = || sandbox.read("o/.wagerlab-copies").contains("scenario.toml");
    for _ in 0..2 {
        sandbox.ok("merge shards/stock-1 shards/stock-2 --out o --force");
        assert!(!lists_scenario());
        sandbox.ok("run written/stock.toml --shard 1/1 --out today --force");
        sandbox.ok("merge today --out o --force");
        assert!(lists_scenario());
    }
}

#[test]
fn shards_merge_with_those_of_today() {
    let sandbox = first_release();
    for study in STUDIES {
        for (new, old) in [(1, 2), (2, 1)] {
            sandbox.ok(&format!("run written/{study}.toml --shard {new}/2 --out today --force"));
            let merge = format!("merge today shards/{study}-{old}");
            if study == "risk" {
                sandbox.ok(&format!("{merge} --out new --force"));
                let [new, old] = ["new", "results/risk"].map(|folder| {
                    let mut runs = sandbox.rows(&format!("{folder}/runs.csv"));
                    runs.retain(|run| run["strategy"] != "random");
                    runs
                });
                assert_eq!(new, old);
            } else {
                assert_gives(&sandbox, &merge, &format!("results/{study}"));
            }
        }
    }
}

/// Words, and the tests of luck, whose methods have been corrected.
const MAY_CHANGE: [&str; 4] = ["warnings", "notes", "luck_test", "search_p_value"];

/// Every table of `stored` is in what `command` writes, and `summary.json` has lost or changed no key.
#[track_caller]
fn assert_gives_exactly(sandbox: &Sandbox, command: &str, stored: &str) {
    let output = sandbox.run(&format!("{command} --out new --force"));
    let has_failures = sandbox.path(stored).join("entrants.csv").exists();
    assert_eq!(output.status, Some(has_failures.into()), "{}", output.stderr);
    for entry in std::fs::read_dir(sandbox.path(stored)).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if name.ends_with(".csv") || name.ends_with(".json") {
            let [new, old] = ["new", stored].map(|it| sandbox.read(&format!("{it}/{name}")));
            let Ok(Value::Object(mut old)) = serde_json::from_str(&old) else {
                assert_eq!(as_wide_as(&new, &old), old, "`{command}` changes {stored}/{name}");
                continue;
            };
            let mut new: Value = serde_json::from_str(&new).unwrap();
            keep_worst_runs(&mut new, &Value::Object(old.clone()));
            if let Some(Value::Object(joined)) = old.get_mut("joined") {
                joined.remove("luck_test");
            }
            // A game may gain figures, after those that it had.
            if let (Some(now), Some(before)) =
                (new.get_mut("figures").and_then(Value::as_array_mut), old.get("figures"))
            {
                now.truncate(before.as_array().unwrap().len());
            }
            for (key, value) in old.iter().filter(|(key, _)| !MAY_CHANGE.contains(&key.as_str())) {
                assert_eq!(&with_keys_of(&new[key], value), value, "`{command}` changes `{key}`");
            }
        }
    }
}

#[test]
fn game_files_portfolios_and_their_shards_give_what_they_gave() {
    let sandbox = release("0.2");
    // These two rely on defaults that have changed. They play as they are, and then take the
    // changelog's upgrade steps.
    for scenario in ["written/portfolio.toml", "written/history.toml"] {
        sandbox.ok(&format!("run {scenario}"));
        let upgraded = sandbox
            .read(scenario)
            .replace("\"bars.csv\"", "\"bars.csv\", lot = 1")
            .replace("cash_rate =", "borrow_rate = 0.02\ncash_rate =");
        sandbox.write(scenario, upgraded);
    }
    MARTINGALE.undo(&sandbox, "written", "bets.toml");
    MARTINGALE.undo(&sandbox, "results/bets", "scenario.toml");
    for study in ["game", "bets", "portfolio", "history"] {
        let stored = format!("results/{study}");
        for command in [
            format!("run written/{study}.toml"),
            format!("run {stored}"),
            format!("merge shards/{study}-2 shards/{study}-1"),
        ] {
            assert_gives_exactly(&sandbox, &command, &stored);
        }
        sandbox.ok(&format!("analyze {stored} --out {study}"));
        let [new, old] =
            [study, &stored].map(|folder| sandbox.read(&format!("{folder}/summary.csv")));
        assert_eq!(as_wide_as(&new, &old), old);
        sandbox.ok(&format!("run written/{study}.toml --seed 99 --out {stored} --force"));
    }
}

#[test]
fn a_tournament_experiments_and_a_functions_results_open() {
    let sandbox = release("0.2");
    for (command, stored) in [
        ("run others/tournament", "others/tournament"),
        ("sweep others/sweep --vary least=50,55 --vary rules.price=1,2", "others/sweep"),
        ("tune others/tune --vary fast=2,3 --folds 2 --shuffles 19", "others/tune"),
        ("tune others/goal --vary rules.start=1..39 --goal ruin_rate=50%", "others/goal"),
    ] {
        assert_gives_exactly(&sandbox, command, stored);
    }
    sandbox.ok("analyze others/function --out again");
    let stored = sandbox.read("others/function/summary.csv");
    assert_eq!(as_wide_as(&sandbox.read("again/summary.csv"), &stored), stored);
}

#[test]
fn a_grade_book_keeps_its_entries() {
    let sandbox = first_release();
    let before = sandbox.read("grades.csv");
    let Output { status, stdout, .. } =
        Output::of(sandbox.command("grade grades.csv").write_stdin("müller\nno\nNew\nA\n\n"));
    assert_eq!(status, Some(0));
    assert!(stdout.contains("Müller already has the grade 9/10"), "{stdout}");
    assert_eq!(sandbox.read("grades.csv").strip_prefix(&before).map(str::trim_end), Some("New,A"));
}

#[test]
fn card_games_universes_and_plans_of_spending_give_what_they_gave() {
    let sandbox = release("0.3");
    for study in ["cards", "blackjack-table", "universe", "plans"] {
        let stored = format!("results/{study}");
        for command in [
            format!("run written/{study}.toml"),
            format!("run {stored}"),
            format!("merge shards/{study}-2 shards/{study}-1"),
        ] {
            assert_gives_exactly(&sandbox, &command, &stored);
        }
        sandbox.ok(&format!("analyze {stored}"));
    }
}

#[test]
fn exact_answers_a_safe_rate_and_a_saved_game_of_cards_open() {
    let sandbox = release("0.3");
    for (command, stored) in [
        ("run others/exact", "others/exact"),
        ("solve others/solution", "others/solution"),
        ("run others/saved-game", "others/saved-game"),
        (
            "tune others/safe-rate --vary rate=0.15..0.3:0.01 --goal success_rate=90%",
            "others/safe-rate",
        ),
    ] {
        assert_gives_exactly(&sandbox, command, stored);
    }
}
