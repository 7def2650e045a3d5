//! A folder leads nowhere outside itself, and results tell no more than their sources.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{Sandbox, column};

const RUN: &str = "run risk --runs 2 --days 2 --out sent --force";

fn with_own_files() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["lock", "thesis.old", "notes.part", "thesis"] {
        sandbox.write(&format!("mine/{name}"), "my work");
    }
    sandbox.ok(RUN);
    sandbox
}

#[test]
fn links_in_an_unfinished_folder_are_not_followed() {
    let table = [
        (".unfinished", "../mine"),
        (".unfinished/lock", "../../mine/thesis"),
        (".unfinished/lock", "../../mine/new"),
        (".unfinished/absent.part", "../../mine/new"),
        (".unfinished/summary.json.old", "../../mine/thesis"),
    ];
    for (link, target) in table {
        let sandbox = with_own_files();
        let before = sandbox.files("mine");
        if link.contains('/') {
            sandbox.write("sent/.unfinished/incoming", "[\"absent\"]");
        }
        symlink(target, sandbox.path("sent").join(link)).unwrap();
        assert!(sandbox.refused(RUN).contains(link));
        assert_eq!(sandbox.files("mine"), before, "{link}");
    }
}

#[test]
fn no_name_in_a_folder_leads_outside_it() {
    let sandbox = with_own_files();
    let (before, thesis) = (sandbox.files("mine"), sandbox.path("mine/thesis"));
    let names = serde_json::json!(["../mine/thesis", "../../mine/thesis", thesis, "..", ""]);
    sandbox.write("sent/.unfinished/incoming", names.to_string());
    sandbox.write("sent/.unfinished/...old", "");
    fs::hard_link(&thesis, sandbox.path("sent/.unfinished/lock")).unwrap();
    let list = sandbox.read("sent/.wagerlab-copies");
    sandbox.write("sent/.wagerlab-copies", format!("{list}{:064}  ../mine/thesis\n", 0));
    sandbox.ok(RUN);
    assert_eq!(sandbox.files("mine"), before);
    assert_eq!(sandbox.read("sent/.wagerlab-copies"), list);
}

#[test]
fn an_entry_that_is_a_link_fails_and_is_not_copied() {
    let sandbox = Sandbox::new();
    sandbox.write("key", "SECRET = 1").write("class/ada.toml", "game = 'risk'");
    for name in ["class/ben.toml", "class/cleo.py"] {
        symlink("../key", sandbox.path(name)).unwrap();
    }
    let output = sandbox.run("run risk -s class --allow-exec --runs 2 --out marks");
    let entrants = sandbox.rows("marks/entrants.csv");
    assert_eq!(column(&entrants, "status"), ["ok", "failed", "failed"]);
    assert!(entrants[1..].iter().all(|entrant| entrant["reason"].contains("link")));
    let mut told = sandbox.files("marks").into_values().chain([output.stdout, output.stderr]);
    assert!(told.all(|text| !text.contains("SECRET")));
}

#[test]
fn an_entry_of_a_folder_that_was_sent_cannot_fetch_a_file_from_outside() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/key.toml", "SECRET = 1").write("sent/ada.toml", "game = 'risk'");
    symlink("../mine", sandbox.path("sent/inner")).unwrap();
    let key = sandbox.path("mine/key.toml");
    for path in ["../mine/key.toml", "inner/key.toml", key.to_str().unwrap()] {
        let entries = [("ada", "ada.toml"), ("ben", path)].map(|(label, spec)| {
            format!("{{ label = '{label}', spec = '{spec}', may_fail = true }}")
        });
        let scenario = format!("game = 'risk'\nstrategies = [{}]", entries.join(", "));
        sandbox.write("sent/scenario.toml", scenario).run("run sent --runs 2 --out marks --force");
        assert_eq!(column(&sandbox.rows("marks/entrants.csv"), "status"), ["ok", "failed"]);
        assert!(sandbox.files("marks").values().all(|text| !text.contains("SECRET")), "{path}");
    }
}

fn permit(sandbox: &Sandbox, name: &str, mode: u32) {
    fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
}

/// What anybody but the owner may do with some file of `folder`.
fn openness(sandbox: &Sandbox, folder: &str) -> u32 {
    let mode = |name| sandbox.path(folder).join(name).metadata().unwrap().permissions().mode();
    sandbox.files(folder).into_keys().map(mode).fold(0, |all, mode| all | mode & 0o077)
}

#[test]
fn copies_and_results_are_no_more_open_than_any_source() {
    let sandbox = Sandbox::new();
    sandbox.write("prices.csv", "date,close\n2024-01-02,10\n2024-01-03,11\n2024-01-04,12\n");
    sandbox.write("mine.toml", "game = 'stock'").write("study.toml", "game = 'stock'");
    sandbox
        .write("bot.sh", "#!/bin/sh\nwhile read l; do case $l in *decide*) echo {};; esac; done");
    let usual = sandbox.path("prices.csv").metadata().unwrap().permissions().mode() & 0o044;
    let run = "run study.toml --data prices.csv -s mine.toml -s bot.sh --force";
    for source in ["prices.csv", "mine.toml", "study.toml", "bot.sh"] {
        sandbox.ok(&format!("{run} --out o"));
        assert_eq!(openness(&sandbox, "o") & usual, usual);
        for mode in [0o640, 0o600] {
            permit(&sandbox, source, mode);
            sandbox.ok(&format!("{run} --out o"));
            assert_eq!(openness(&sandbox, "o") & !(mode | 0o010), 0, "{source}");
        }
        permit(&sandbox, source, 0o644);
    }
    permit(&sandbox, "prices.csv", 0o600);
    sandbox.write("open.csv", sandbox.read("prices.csv"));
    let commands = [
        ("run stock --data prices.csv", "played"),
        ("run played", "again"),
        ("analyze played", "analyzed"),
        ("check played played", "checked"),
        ("sweep stock --data prices.csv -s hold --vary rules.fee=0,1", "swept"),
        ("sweep stock --data open.csv --vary rules.market.file=open.csv,prices.csv", "varied"),
        ("run stock --data prices.csv --shard 1/1", "shard"),
        ("merge shard", "merged"),
    ];
    for (command, folder) in commands {
        sandbox.ok(&format!("{command} --out {folder}"));
        assert_eq!(openness(&sandbox, folder), 0, "{command}");
    }
}

#[test]
fn no_entry_finds_the_seed_on_the_disk_while_it_plays() {
    let sandbox = Sandbox::new();
    let spy = "while read line; do case $line in *decide*)
        cat ../marks/* ../marks/.unfinished/* ../log >> ../seen 2>/dev/null; echo {};; esac; done";
    sandbox.write("class/spy.sh", spy);
    let script = "\"$0\" run risk -s class --allow-exec --runs 2 --days 2 --out marks > log 2>&1";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, &crate::sandbox::binary()]).current_dir(sandbox.path(""));
    assert!(shell.status().unwrap().success());
    let scenario: toml::Table = sandbox.read("marks/scenario.toml").parse().unwrap();
    let (seed, seen) = (scenario["seed"].to_string(), sandbox.read("seen"));
    assert!(seen.contains("decide") && !seen.contains(&seed), "{seen}");
    assert!(sandbox.read("log").contains(&format!("--seed {seed}")));
}
