//! `--force` replaces what Wagerlab wrote, and never a file of the user's own.

use std::time::{Duration, SystemTime};

use crate::sandbox::Sandbox;
use crate::stored::first_release;

const SMALL: &str = "--runs 3 --days 3";

fn rule(stake: u32) -> String {
    format!("game = 'risk'\n[[rule]]\nstake = {stake}")
}

#[track_caller]
fn assert_is_kept(sandbox: &Sandbox, command: &str, folder: &str, name: &str) {
    let before = sandbox.files(folder);
    let message = sandbox.refused(&format!("{command} --out {folder} --force"));
    assert!(message.contains("of your own") && message.contains(name), "{message}");
    assert_eq!(sandbox.files(folder), before);
}

#[test]
fn a_copy_is_replaced_but_not_an_original_or_an_edited_copy() {
    let (sandbox, mine) = (Sandbox::new(), format!("run risk {SMALL} -s mine.toml"));
    sandbox.ok(&format!("run risk {SMALL} --out o"));
    sandbox.write("mine.toml", rule(1)).write("o/mine.toml", rule(2));
    assert_is_kept(&sandbox, &mine, "o", "mine.toml");
    sandbox.ok(&format!("run risk {SMALL} -s o/mine.toml --out o --force"));
    assert_is_kept(&sandbox, &mine, "o", "mine.toml");

    for (stake, strategy) in [(3, "mine.toml"), (4, "mine.toml"), (5, "flat"), (6, "mine.toml")] {
        sandbox.write("mine.toml", rule(stake));
        sandbox.ok(&format!("run risk {SMALL} -s {strategy} --out p --force"));
    }
    assert_eq!(sandbox.read("p/mine.toml"), rule(6));
    sandbox.write("p/mine.toml", rule(7));
    assert_is_kept(&sandbox, &mine, "p", "mine.toml");
}

#[test]
fn the_name_of_a_result_does_not_make_a_file_one() {
    let (sandbox, run) = (Sandbox::new(), format!("run risk {SMALL}"));
    sandbox.write("a/scenario.toml", "game = \"risk\"\n").write("a/totals.csv", "month,total\n");
    assert_is_kept(&sandbox, &run, "a", "totals.csv");
    sandbox.write("b/trace.csv", "run,strategy,day,cash,worth,level\n");
    assert_is_kept(&sandbox, &run, "b", "trace.csv");
    for name in ["totals.csv", "report.html", "summary.json", "scenario.toml", "runs.csv"] {
        let folder = name.replace('.', "-");
        sandbox.ok(&format!("{run} --out {folder}"));
        sandbox.write(&format!("{folder}/{name}"), "game = \"stock\"\n");
        assert_is_kept(&sandbox, &run, &folder, name);
    }
}

#[test]
fn a_result_in_which_one_value_was_changed_is_kept() {
    let (sandbox, run) = (Sandbox::new(), format!("run risk {SMALL} -s class"));
    sandbox.write("class/ada.toml", rule(1));
    let table = [
        ("entrants.csv", "ada,ok,1,,", "ada,ok,1,late,"),
        ("scenario.toml", "runs = 3", "runs = 4"),
        ("runs.csv", "0,ada", "0,Ada"),
        ("report.html", "</body>", "Well done</body>"),
    ];
    for (name, old, new) in table {
        let folder = name.replace('.', "-");
        let path = format!("{folder}/{name}");
        sandbox.ok(&format!("{run} --out {folder}"));
        let written = sandbox.read(&path);
        sandbox.write(&path, written.replace(old, new));
        assert_is_kept(&sandbox, &run, &folder, name);
        sandbox.write(&path, written).ok(&format!("{run} --out {folder} --force"));
    }
    sandbox.ok("check risk runs-csv --out marks");
    sandbox.write("marks/check.csv", sandbox.read("marks/check.csv").replace(",ok,", ",A+,"));
    assert_is_kept(&sandbox, "check risk runs-csv", "marks", "check.csv");
}

#[test]
fn a_changed_scenario_is_replaced_by_its_own_results() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run risk {SMALL} --out o"));
    for (scenario, old, new) in [("o", 3, 4), ("o/scenario.toml", 4, 5)] {
        let [old, new] = [old, new].map(|runs| format!("runs = {runs}"));
        sandbox.write("o/scenario.toml", sandbox.read("o/scenario.toml").replace(&old, &new));
        sandbox.ok(&format!("run {scenario} --days {} --out o --force", &new[7..]));
        assert!(sandbox.read("o/scenario.toml").contains(&new));
    }
    sandbox.ok("run stock --runs 3 --out o --force");
}

#[test]
fn an_analysis_leaves_an_earlier_releases_folder_replaceable() {
    let sandbox = first_release();
    sandbox.ok("analyze results/stock --out results/stock --force");
    assert!(!sandbox.read("results/stock/.wagerlab-copies").contains("scenario.toml"));
    sandbox.ok("run written/stock.toml --seed 99 --out results/stock --force");
}

#[test]
fn every_command_replaces_the_folder_of_every_other() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run stock {SMALL} --out data"));
    let scenarios = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap();
    let runs = scenarios.filter_map(|file| {
        let name = file.unwrap().file_name().into_string().unwrap();
        Some(format!("run {} {SMALL}", name.strip_suffix(".toml")?))
    });
    let others = [
        "solve gamblers-ruin --days 3",
        "solve investment --set rules.target=10000100 --days 3",
        "sweep risk -s flat --vary rules.start=10,20 --runs 3",
        "tune risk -s flat --vary stake=1,2 --runs 30 --days 3",
        "run risk --runs 4 --shard 1/2",
        "analyze data",
        "run risk --runs 1",
    ];
    for command in runs.chain(others.map(String::from)) {
        sandbox.ok(&format!("{command} --out o --force"));
    }
}

#[test]
fn a_folder_of_the_first_release_is_replaced_unless_a_copy_was_edited_later() {
    let sandbox = first_release();
    for (study, file) in [("risk", "risk-rules.toml"), ("stock", "prices.csv")] {
        let original = format!("written/{file}");
        sandbox.write(&original, sandbox.read(&original) + "\n");
        for folder in [format!("results/{study}"), format!("shards/{study}-1")] {
            sandbox.ok(&format!("run written/{study}.toml --seed 99 --out {folder} --force"));
            assert_eq!(sandbox.read(&format!("{folder}/{file}")), sandbox.read(&original));
        }
    }
    let copy = "results/investment/investment-rules.toml";
    sandbox.write(copy, sandbox.read(copy) + "# my idea\n");
    let copy = std::fs::File::options().write(true).open(sandbox.path(copy)).unwrap();
    copy.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    assert_is_kept(&sandbox, "run written/investment.toml", "results/investment", "-rules.toml");
}

#[test]
fn an_analysis_leaves_no_other_studys_scenario_beside_its_summary() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run risk {SMALL} --out one"));
    sandbox.ok(&format!("run stock {SMALL} --out other"));
    sandbox.ok("analyze one --out other --force");
    sandbox.ok("analyze one --out fresh");
    sandbox.assert_same("other", "fresh");
    sandbox.ok("analyze one --out one --force");
    assert!(sandbox.path("one/scenario.toml").exists());
}

#[test]
fn a_rule_file_with_spaces_around_its_name_runs_again_from_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(" mine.toml", rule(1));
    sandbox.ok(&format!("run risk {SMALL} -s './ mine.toml' --out first"));
    sandbox.ok("run first --out second");
    sandbox.assert_same("first", "second");
}

#[test]
fn no_part_of_a_label_is_a_formula_and_analyze_gives_it_back() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("run risk {SMALL} -s 'a;+1+1;b=flat' -s '＝1+1=bold' --out o"));
    for name in ["runs.csv", "trace.csv", "summary.csv"] {
        let text = sandbox.read(&format!("o/{name}"));
        assert!(text.contains("a;'+1+1;b") && text.contains("'＝1+1"), "{text}");
    }
    assert_eq!(sandbox.json("analyze o/trace.csv")["strategies"][0]["strategy"], "a;+1+1;b");
}
