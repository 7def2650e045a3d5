//! Shards, and merging them.

use crate::desk::Desk;

/// Plays every shard of `command` into `1`, `2` and so on, and names them from last to first.
fn play_shards(desk: &Desk, command: &str, count: u32) -> String {
    let play = |index| {
        desk.ok(&format!("{command} --shard {index}/{count} --threads {index} --out {index}"));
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
        let desk = Desk::new();
        desk.write("my.toml", rules);
        let table = desk.ok(&format!("{command} --out whole"));
        let shards = play_shards(&desk, command, count);
        let merged = desk.ok(&format!("merge {shards} --out merged"));
        desk.assert_same("whole", "merged");
        assert_eq!(merged, table.replace("replay whole", "replay merged"));
    }
}

#[test]
fn a_shard_holds_its_range_of_the_runs() {
    let desk = Desk::new();
    let output = desk.run("run risk -s flat --runs 10 --shard 2/3 --out o");
    assert!(output.stderr.contains("Shard 2/3 holds 3 of 10 runs"), "{}", output.stderr);
    assert_eq!(crate::desk::column(&desk.rows("o/runs.csv"), "run"), ["3", "4", "5"]);
    let names: Vec<String> = desk.files("o").into_keys().collect();
    assert_eq!(names, ["runs.csv", "scenario.toml", "shard.json", "trace.csv"]);
    desk.ok("run risk -s flat --runs 10 --out o --force");
    assert!(!desk.path("o/shard.json").exists());
}

const SMALL: &str = "run risk -s flat -s my.toml --runs 30 --days 5";

fn desk_with_shards() -> Desk {
    let desk = Desk::new();
    desk.write("my.toml", "game = 'risk'\n[[rule]]\nstake = 7");
    play_shards(&desk, SMALL, 3);
    desk
}

#[track_caller]
fn assert_refused(desk: &Desk, shards: &str, expected: &str) {
    let refusal = desk.refused(&format!("merge {shards} --out merged"));
    assert!(refusal.contains(expected), "{refusal}");
    assert!(!desk.path("merged").exists());
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_refused_by_name() {
    let desk = desk_with_shards();
    desk.ok(&format!("{SMALL} --shard 2/3 --out copy"));
    desk.ok(&format!("{SMALL} --shard 1/3 --seed 2 --out reseeded"));
    desk.ok(&format!("{SMALL} --shard 2/1e12 --out finer"));
    desk.ok(&format!("{SMALL} --out whole"));
    desk.write("my.toml", "game = 'risk'\n[[rule]]\nstake = 8");
    desk.ok(&format!("{SMALL} --shard 2/3 --out edited"));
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
        assert_refused(&desk, shards, expected);
    }
    assert!(desk.refused("merge 1 2 3 --out ./2 --force").contains("is one of the shards"));
    assert!(desk.refused("merge 1 2 3 --out whole").contains("--force"));
}

#[test]
fn a_cut_or_altered_shard_is_refused_by_name() {
    let desk = desk_with_shards();
    for name in ["runs.csv", "trace.csv", "scenario.toml", "my.toml", "shard.json"] {
        let (path, damaged) = (format!("2/{name}"), format!("the shard 2 is damaged: {name}"));
        let whole = desk.read(&path);
        desk.write(&path, &whole[..whole.len() / 2]);
        assert_refused(&desk, "1 2 3", &format!("{damaged} is cut short"));
        let digit = whole.rfind(['1', '7']).unwrap();
        desk.write(&path, format!("{}2{}", &whole[..digit], &whole[digit + 1..]));
        assert_refused(&desk, "1 2 3", &format!("{damaged} has been altered"));
        std::fs::remove_file(desk.path(&path)).unwrap();
        assert_refused(&desk, "1 2 3", name);
        desk.write(&path, whole);
    }
    desk.write("2/shard.json", r#"{"format": 2}"#);
    assert_refused(&desk, "1 2 3", "the shard 2 has format 2");
}

#[test]
fn shards_that_could_never_be_merged_are_not_played() {
    let desk = Desk::new();
    for shard in ["0/3", "4/3", "3", "1/0", "a/b", "-1/2", "1/1e13"] {
        assert!(desk.refused(&format!("run risk --shard {shard}")).contains("no such shard"));
    }
    assert!(desk.refused("run risk --shard 1/2 --seed random").contains("a seed of its own"));
    assert!(desk.refused("run risk --shard 1/2 --precision 1%").contains("--precision"));
    assert!(desk.refused("run risk --shard 1/2 -s human").contains("a person cannot play"));
}
