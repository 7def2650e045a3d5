//! A folder of strategies, played in one command.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Sandbox, column};

/// Every stake is won at even money, so the larger one ranks higher.
const SURE: &str = "game = 'risk'\nseed = 5\nruns = 4\ndays = 3
[[rules.levels]]\nname = 'sure'\nchance = 1\nreward = 1";

fn rule(stake: &str) -> String {
    format!("game = 'risk'\n[[rule]]\nstake = '{stake}'\n")
}

fn program(answer: &str) -> String {
    format!(
        "import json, random, sys, time\nrandom.seed(1)\nfor line in sys.stdin:
    if json.loads(line)['type'] == 'decide':\n        print(json.dumps({answer}), flush=True)\n"
    )
}

#[test]
fn thirty_entries_give_thirty_rows_whatever_is_wrong_with_some() {
    let sandbox = Sandbox::new();
    sandbox.write("sure.toml", SURE).write("class/README.md", "Hand in here.");
    for stake in 1..=20 {
        sandbox.write(&format!("class/student {stake}.toml"), rule(&stake.to_string()));
    }
    let script =
        "#!/bin/sh\nwhile read l; do case $l in *decide*) echo '{\"stake\": 30}';; esac; done";
    let entries = [
        ("José María O'Brien.py", program("{'stake': 50}")),
        ("twin.py", program("{'stake': 20}")),
        ("shell", script.into()),
        ("crash.py", program("1 / 0")),
        ("hang.py", program("time.sleep(600)")),
        ("syntax.py", "def (".into()),
        ("syntax.toml", "game = 'risk'\n[[rule]\n".into()),
        ("negative.toml", rule("2 - day")),
        ("stock.toml", "game = 'stock'\n[[rule]]\nbuy = 1".into()),
        ("=1+1.toml", rule("csah")),
    ];
    entries.iter().for_each(|(name, text)| _ = sandbox.write(&format!("class/{name}"), text));
    std::fs::set_permissions(sandbox.path("class/shell"), PermissionsExt::from_mode(0o755))
        .unwrap();

    let output = sandbox.run("run sure.toml -s class --allow-exec --bot-timeout 3 --out marks");
    assert_eq!(output.status, Some(1), "{}", output.stderr);
    assert!(output.stderr.contains("README.md"), "{}", output.stderr);
    assert!(
        sandbox.read("marks/entrants.csv").starts_with("strategy,status,rank,reason,runs,won,")
    );
    let rows = sandbox.rows("marks/entrants.csv");
    assert_eq!(column(&rows, "status"), [["ok"; 23].as_slice(), &["failed"; 7]].concat());
    let leaders = ["José María O'Brien", "shell", "student 20", "twin", "student 19"];
    assert_eq!(column(&rows[..5], "strategy"), leaders);
    assert_eq!(column(&rows[..5], "rank"), ["1", "2", "3", "3", "5"]);
    assert_eq!([&rows[0]["mean_final"], &rows[22]["mean_final"]], ["1150.00", "1003.00"]);
    let reasons = [
        ("'=1+1", "did you mean `cash`"),
        ("crash", "ZeroDivisionError"),
        ("hang", "no answer within 3 s"),
        ("negative", "line 3: `stake` is negative (-1) on day 3"),
        ("stock", "line 1: "),
        ("syntax.py", "SyntaxError"),
        ("syntax.toml", "line 2: "),
    ];
    for (row, (label, reason)) in rows[23..].iter().zip(reasons) {
        assert_eq!([&row["strategy"], &row["rank"], &row["runs"]], [label, "", ""]);
        assert!(row["reason"].contains(reason), "{row:?}");
    }
    assert_eq!(sandbox.rows("marks/runs.csv").len(), 23 * 4);
}

fn small_class() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("class/flat.toml", rule("5")).write("class/typo.toml", rule("5 +"));
    sandbox
        .write("class/bob.py", program("{'stake': 7}"))
        .write("class/crash.py", program("1 / 0"));
    sandbox
}

#[test]
fn the_seed_is_drawn_and_told_and_the_folder_of_results_reproduces() {
    let (sandbox, command) =
        (small_class(), "run risk -s flat -s class/ --allow-exec --runs 6 --days 5");
    let seed_of = |flags: &str| {
        let output = sandbox.run(&format!("{command} --json {flags}"));
        let seed =
            serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap()["seed"].clone();
        (seed.to_string(), output.stderr.contains(&format!("--seed {seed}")))
    };
    let (seed, is_told) = seed_of("--out first");
    assert!(is_told && seed != seed_of("").0);
    assert_eq!(seed_of(&format!("--seed {seed} --out same --threads 1")), (seed.clone(), false));
    sandbox.assert_same("first", "same");
    assert_eq!(
        column(&sandbox.rows("first/summary.csv"), "strategy"),
        ["flat", "bob", "flat.toml"]
    );

    assert!(sandbox.refused("run first").contains("--allow-exec"));
    sandbox.run("run first --allow-exec --out again");
    sandbox.assert_same("first", "again");
    assert!(sandbox.refused(&format!("{command} --shard 1/2")).contains("--seed"));
    for shard in 1..=2 {
        sandbox.run(&format!("{command} --seed {seed} --shard {shard}/2 --out {shard}"));
    }
    sandbox.run("merge 1 2 --out merged");
    sandbox.assert_same("first", "merged");
}

#[test]
fn the_leader_is_replayed_by_the_command_under_the_table() {
    for (leader, text) in [("a b.py", program("{'stake': 9}")), ("a b.toml", rule("9"))] {
        let sandbox = small_class();
        sandbox.write("sure.toml", SURE.replace("chance = 1", "chance = 0.9999999"));
        sandbox.write(&format!("class/{leader}"), text);
        let table = sandbox.run("run sure.toml -s class --allow-exec").stdout;
        let command = table.lines().last().unwrap().strip_prefix("  wagerlab ").unwrap();
        assert!(sandbox.ok(command).contains("with $1,027.00 after 3 days"), "{table}");
    }
}

#[test]
fn no_control_character_reaches_the_list_of_entrants() {
    let sandbox = Sandbox::new();
    sandbox.write("class/a\x1b[2J.toml", rule("1")).write("class/b\x07", "#!/absent");
    sandbox.write("class/c.sh", "printf '\\033[2J\\n' >&2; printf '\\033[31m\\n'");
    sandbox.run("run risk -s class --allow-exec --runs 2 --out marks");
    assert_eq!(sandbox.rows("marks/entrants.csv").len(), 3);
    for name in ["entrants.csv", "runs.csv", "summary.csv"] {
        let text = sandbox.read(&format!("marks/{name}"));
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

/// A class in which the first `broken` of so many `entries` fail on day 2.
fn class_of(entries: usize, broken: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for entry in 0..entries {
        let stake = if entry < broken { "1 - day".into() } else { entry.to_string() };
        sandbox.write(&format!("class/{entry:04}.toml"), rule(&stake));
    }
    sandbox
}

#[test]
fn the_first_entry_that_works_is_the_baseline_after_up_to_32_that_fail() {
    // Two rivals, each compared by two figures.
    for (broken, comparisons) in [(32, 4), (33, 0)] {
        let output = class_of(broken + 3, broken).run("run risk -s class --runs 9 --days 2 --json");
        let summary: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
        assert_eq!(summary["comparisons"].as_array().unwrap().len(), comparisons);
        assert_eq!(summary["warnings"].to_string().contains("not compared"), comparisons == 0);
    }
}

#[test]
fn what_is_kept_of_a_tournament_grows_no_faster_than_its_entries() {
    let [half, whole] = [80, 160].map(|entries| {
        let sandbox = class_of(entries, 0);
        sandbox.ok("run risk -s class --runs 2 --days 1 --seed 1 --shard 1/1 --out o");
        sandbox.read("o/shard.json").len()
    });
    assert!(whole < half * 5 / 2, "{half}, and then {whole}");
}

#[test]
fn only_what_was_typed_is_trusted_and_only_entries_may_be_broken() {
    let sandbox = small_class();
    sandbox.write("s.toml", "game = 'risk'\nstrategies = ['class']");
    sandbox
        .write("t.toml", "game = 'risk'\nstrategies = ['class/bob.py']")
        .write("empty/a.txt", "");
    let table = [
        ("s.toml", "--allow-exec"),
        ("t.toml", "--allow-exec"),
        ("risk -s class", "--allow-exec"),
        ("risk -s class --allow-exec -s flta", "did you mean `flat`"),
        ("risk -s class/typo.toml", "typo.toml"),
        ("risk -s class:stake=1", "no parameters"),
        ("risk -s empty", "holds no strategy"),
    ];
    for (arguments, cause) in table {
        assert!(sandbox.refused(&format!("run {arguments}")).contains(cause), "{arguments}");
    }
    sandbox.write("flat/a.toml", rule("1"));
    assert_eq!(sandbox.json("run risk -s flat --runs 1")["strategies"][0]["strategy"], "flat");
    assert_eq!(sandbox.json("run risk -s class/bob.py --runs 1 --days 1")["seed"], 1);
}
