//! Shards, and merging them.

use crate::sandbox::Sandbox;

/// Plays every shard of `command` into `1`, `2` and so on, and names them from last to first.
fn play_shards(sandbox: &Sandbox, command: &str, count: u32) -> String {
    let play = |index| {
        sandbox.ok(&format!("{command} --shard {index}/{count} --threads {index} --out {index}"));
        format!("{index} ")
    };
    (1..=count).rev().map(play).collect()
}

#[test]
fn merged_shards_have_the_bytes_of_the_whole() {
    let rules = "game = 'risk'\n[[rule]]\nstake = '50 * random()'";
    for (command, count) in [
        ("run roulette --runs 3100 --days 40 --trace 4 -s bold -s my.toml", 3),
        ("run risk --runs 3 --days 5 --set rules.target=1010 -s flat -s optimal", 5),
        ("run stock-history --runs 50 --days 30 --trace all -s hold -s random", 4),
        ("run stock --runs 1 --days 30", 1),
        ("run investment-shocks --runs 30 --days 250 --trace 17 --rank-by mean_days", 4),
        ("run investment --days 120", 2),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("my.toml", rules);
        let table = sandbox.ok(&format!("{command} --out whole"));
        let shards = play_shards(&sandbox, command, count);
        let merged = sandbox.ok(&format!("merge {shards} --out merged"));
        sandbox.assert_same("whole", "merged");
        assert_eq!(merged, table.replace("replay whole", "replay merged"));
    }
}

#[test]
fn a_shard_holds_its_range_of_the_runs() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("run risk -s flat --runs 10 --shard 2/3 --out o");
    assert!(output.stdout.contains("Shard 2/3 holds 3 of 10 runs"), "{}", output.stdout);
    assert!(!output.stderr.contains("Shard"), "{}", output.stderr);
    assert_eq!(crate::sandbox::column(&sandbox.rows("o/runs.csv"), "run"), ["3", "4", "5"]);
    let names: Vec<String> = sandbox.files("o").into_keys().collect();
    assert_eq!(names, [".wagerlab-copies", "runs.csv", "scenario.toml", "shard.json", "trace.csv"]);
    sandbox.ok("run risk -s flat --runs 10 --out o --force");
    assert!(!sandbox.path("o/shard.json").exists());
}

const SMALL: &str = "run risk -s flat -s my.toml --runs 30 --days 5";

fn desk_with_shards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("my.toml", "game = 'risk'\n[[rule]]\nstake = 7");
    play_shards(&sandbox, SMALL, 3);
    sandbox
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, shards: &str, expected: &str) {
    let refusal = sandbox.refused(&format!("merge {shards} --out merged"));
    assert!(refusal.contains(expected), "{refusal}");
    assert!(!sandbox.path("merged").exists());
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_refused_by_name() {
    let sandbox = desk_with_shards();
    sandbox.ok(&format!("{SMALL} --shard 2/3 --out copy"));
    sandbox.ok(&format!("{SMALL} --shard 1/3 --seed 2 --out reseeded"));
    sandbox.ok(&format!("{SMALL} --shard 2/1e12 --out finer"));
    sandbox.ok(&format!("{SMALL} --out whole"));
    sandbox.write("my.toml", "game = 'risk'\n[[rule]]\nstake = 8");
    sandbox.ok(&format!("{SMALL} --shard 2/3 --out edited"));
    for (shards, expected) in [
        ("3 1", "shard 2/3 is missing"),
        ("2", "shards 1/3, 3/3 are missing"),
        ("finer", "and 999,999,999,989 more are missing"),
        ("1 2 copy 3", "shard 2/3 is repeated: 2 and copy"),
        ("1 2 3 3", "shard 3/3 is repeated"),
        ("reseeded 2 3", "reseeded is from another scenario than 2: it has `seed = 2`"),
        ("1 edited 3", "edited is from another scenario than 1: its my.toml differs"),
        ("1 finer 3", "finer is shard 2/1000000000000, but 1 is shard 1/3"),
        ("1 2 3 whole", "whole is not a shard"),
        ("1 2 4", "4 is not a shard"),
    ] {
        assert_refused(&sandbox, shards, expected);
    }
    assert!(sandbox.refused("merge 1 2 3 --out ./2 --force").contains("is one of the shards"));
    assert!(sandbox.refused("merge 1 2 3 --out whole").contains("--force"));
}

#[test]
fn a_cut_or_altered_shard_is_refused_by_name() {
    let sandbox = desk_with_shards();
    for name in ["runs.csv", "trace.csv", "scenario.toml", "my.toml", "shard.json"] {
        let (path, damaged) = (format!("2/{name}"), format!("the shard 2 is damaged: {name}"));
        let whole = sandbox.read(&path);
        sandbox.write(&path, &whole[..whole.len() / 2]);
        assert_refused(&sandbox, "1 2 3", &format!("{damaged} is cut short"));
        let digit = whole.rfind(['1', '7']).unwrap();
        sandbox.write(&path, format!("{}2{}", &whole[..digit], &whole[digit + 1..]));
        assert_refused(&sandbox, "1 2 3", &format!("{damaged} has been altered"));
        std::fs::remove_file(sandbox.path(&path)).unwrap();
        assert_refused(&sandbox, "1 2 3", name);
        sandbox.write(&path, whole);
    }
    sandbox.write("2/shard.json", r#"{"format": 4}"#);
    assert_refused(&sandbox, "1 2 3", "the shard 2 has format 4");
}

#[test]
fn shards_that_could_never_be_merged_are_not_played() {
    let sandbox = Sandbox::new();
    for shard in ["0/3", "4/3", "3", "1/0", "a/b", "-1/2", "1/1e13"] {
        assert!(sandbox.refused(&format!("run risk --shard {shard}")).contains("no such shard"));
    }
    assert!(sandbox.refused("run risk --shard 1/2 --seed random").contains("a seed of its own"));
    assert!(sandbox.refused("run risk --shard 1/2 --precision 1%").contains("--precision"));
    assert!(sandbox.refused("run risk --shard 1/2 -s human").contains("a person cannot play"));
}

#[test]
fn a_folder_stands_for_the_shards_in_it() {
    let (sandbox, run) = (Sandbox::new(), "run risk --runs 9 --days 3");
    sandbox.write("parts/notes/todo.txt", "").ok(&format!("{run} --out whole"));
    for shard in 1..=3 {
        sandbox.ok(&format!("{run} --shard {shard}/3 --out parts/{shard}"));
        let output = sandbox.run("merge parts --out merged");
        assert_eq!(output.stderr.contains("missing"), shard < 3, "{}", output.stderr);
    }
    sandbox.assert_same("merged", "whole");
}
