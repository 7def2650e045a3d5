//! When a run is cut short, earlier results stay whole and the next run works.

#![cfg(unix)]

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::sandbox::Sandbox;

const FIRST: &str = "run risk --runs 5 --days 5 --out o --force";
const ENDLESS: &str = "run roulette --runs 1e11 --out o --force";

/// `wagerlab` as `$0` of a shell script.
fn shell(sandbox: &Sandbox, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, &crate::sandbox::binary()]).current_dir(sandbox.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn in_mid_run(sandbox: &Sandbox) -> Child {
    let child = shell(sandbox, &format!("exec \"$0\" {ENDLESS}")).spawn().unwrap();
    await_file(sandbox, "o/.unfinished/trace.csv.part", 1000);
    child
}

fn await_file(sandbox: &Sandbox, name: &str, least_bytes: u64) {
    for _ in 0..6000 {
        if sandbox.path(name).metadata().is_ok_and(|file| file.len() >= least_bytes) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn send(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

fn signal(child: &mut Child, name: &str) -> Option<i32> {
    send(child, name);
    child.wait().unwrap().code()
}

#[test]
fn an_interrupt_or_a_kill_leaves_the_earlier_results() {
    for (name, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let sandbox = Sandbox::new();
        sandbox.ok(FIRST);
        let before = sandbox.files("o");
        assert_eq!(signal(&mut in_mid_run(&sandbox), name), status);
        let mut after = sandbox.files("o");
        assert_eq!(after.remove(".unfinished").is_some(), name == "KILL");
        assert_eq!(after, before);
        sandbox.ok(FIRST);
        assert_eq!(sandbox.files("o"), before);
    }
}

/// A run of one day, whose program has been asked and answers once there is a file `go`.
fn waiting_for_its_program(sandbox: &Sandbox, before: &str, flags: &str) -> Child {
    let bot = "while read line; do case $line in *decide*) : > asked
        until [ -e go ]; do sleep 0.02; done; echo '{}';; esac; done";
    sandbox.write("bot.sh", bot);
    let script =
        format!("exec {before} \"$0\" run risk --runs 1 --days 1 -s 'exec:sh bot.sh' {flags}");
    let child = shell(sandbox, &script).stdin(Stdio::null()).spawn().unwrap();
    await_file(sandbox, "asked", 0);
    child
}

#[test]
fn under_nohup_a_hang_up_does_not_end_the_run() {
    let sandbox = Sandbox::new();
    let mut child = waiting_for_its_program(&sandbox, "nohup", "");
    send(&child, "HUP");
    std::thread::sleep(Duration::from_millis(200));
    sandbox.write("go", "");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_suspension_is_not_held_against_a_program() {
    let sandbox = Sandbox::new();
    let mut child = waiting_for_its_program(&sandbox, "", "--bot-timeout 1.5");
    send(&child, "STOP");
    std::thread::sleep(Duration::from_millis(1800));
    send(&child, "CONT");
    std::thread::sleep(Duration::from_millis(100));
    sandbox.write("go", "");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn results_that_the_first_release_had_moved_aside_come_back() {
    let sandbox = Sandbox::new();
    sandbox.ok(FIRST);
    let before = sandbox.files("o");
    sandbox.write("o/.unfinished/summary.json.part", "new");
    for name in ["summary.json", "runs.csv"] {
        let aside = sandbox.path(format!("o/.unfinished/{name}.old"));
        std::fs::rename(sandbox.path("o").join(name), aside).unwrap();
    }
    assert!(sandbox.refused("run stock --out o").contains("--force"));
    assert_eq!(sandbox.files("o"), before);
}

#[test]
fn a_killed_first_run_leaves_nothing_that_passes_for_a_result() {
    let sandbox = Sandbox::new();
    signal(&mut in_mid_run(&sandbox), "KILL");
    assert_eq!(sandbox.files("o").keys().collect::<Vec<_>>(), [".unfinished"]);
    sandbox.ok("run risk --runs 5 --out o");
}

#[test]
fn two_commands_do_not_share_a_folder() {
    let sandbox = Sandbox::new();
    let mut first = in_mid_run(&sandbox);
    let second = sandbox.run(FIRST);
    signal(&mut first, "INT");
    assert!(second.stderr.contains("another command is writing"), "{}", second.stderr);
}

#[test]
fn a_write_that_fails_leaves_the_earlier_results() {
    let sandbox = Sandbox::new();
    sandbox.ok(FIRST);
    let before = sandbox.files("o");
    // A limit on the size of files fails a write as a full disk does.
    let output = shell(&sandbox, &format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {ENDLESS}"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write o/trace.csv"));
    assert_eq!(sandbox.files("o"), before);
}

#[test]
fn a_read_only_folder_is_named_and_keeps_its_results() {
    let sandbox = Sandbox::new();
    sandbox.ok(FIRST);
    let before = sandbox.files("o");
    let permit = |name, mode| set_permissions(sandbox.path(name), Permissions::from_mode(mode));
    // Root may write anywhere, so it hands a copy of the program to an ordinary user.
    assert!(shell(&sandbox, "cp \"$0\" wagerlab").status().unwrap().success());
    let mut command = shell(&sandbox, &format!("exec ./wagerlab {ENDLESS}"));
    if sandbox.path("o").metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    permit("", 0o755).and(permit("o", 0o555)).unwrap();
    let output = command.output().unwrap();
    permit("o", 0o755).unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("ermission denied"), "{message}");
    assert!(message.contains(" o") && message.contains("help"), "{message}");
    assert_eq!(sandbox.files("o"), before);
    sandbox.ok(FIRST);
}

#[test]
fn results_are_replaced_only_by_force_and_other_files_never() {
    let sandbox = Sandbox::new();
    sandbox.write("o/notes.txt", "mine").ok("run risk --runs 5 --out o");
    assert!(sandbox.refused("run stock --out o").contains("--force"));
    sandbox.ok("run stock --runs 5 --out o --force");
    assert_eq!(sandbox.read("o/notes.txt"), "mine");
    assert!(sandbox.refused("run risk --out o/notes.txt").contains("not a folder"));
}

#[test]
fn a_scenario_of_your_own_is_not_replaced_even_by_force() {
    let (sandbox, mine) = (Sandbox::new(), "game = 'risk' # with my notes");
    sandbox.write("scenario.toml", mine);
    assert!(sandbox.refused("run scenario.toml --out . --force").contains("of your own"));
    assert_eq!(sandbox.read("scenario.toml"), mine);
}

#[test]
fn rule_files_of_one_name_are_both_kept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a/my.toml", sandbox.ok("show flat"))
        .write("b/my.toml", sandbox.ok("show paroli"));
    sandbox.ok("run risk --runs 5 -s a/my.toml:stake=3 -s b/my.toml --out first");
    sandbox.ok("run first --out second");
    sandbox.assert_same("first", "second");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for command in ["list", "show risk", "run risk --runs 5", "completions bash"] {
        let output = shell(&sandbox, &format!("exec \"$0\" {command}"))
            .stdout(writer.try_clone().unwrap())
            .output()
            .unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{command}");
    }
}
