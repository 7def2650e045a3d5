//! Programs as strategies. The examples need `python3`; the rest are shell scripts, which start fast.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column};

/// A script that does `on_decide` for each question, with the number of the run in `$run`.
fn script(on_decide: &str) -> String {
    format!(
        "#!/bin/sh\nwhile read -r line; do case $line in\n\
         *start\\\",*) run=${{line#*run\\\":}}; run=${{run%%,*}};;\n\
         *decide*) {on_decide};;\nesac; done\n"
    )
}

const STAKE_7: &str = r#"echo '{"stake":7}'"#;

/// Stakes $7 until `run`, where it dies.
fn dying_from(run: u32) -> String {
    script(&format!("[ $run -ge {run} ] && echo 'oh no' >&2 && exit 3; {STAKE_7}"))
}

#[track_caller]
fn summary_of_failure(sandbox: &Sandbox, arguments: &str) -> Value {
    let output = sandbox.run(&format!("{arguments} --json"));
    assert_eq!(output.status, Some(1), "{}", output.stderr);
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn the_examples_play_as_the_built_in_strategies_do() {
    for (scenario, name) in
        [("roulette", "martingale"), ("stock", "crossover"), ("investment", "gold")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("bot.py", sandbox.ok(&format!("show {name}.py")));
        let command = format!("run {scenario} --runs 6 --days 120 --threads 2");
        sandbox.ok(&format!("{command} -s 'it=exec:python3 bot.py' --out program"));
        sandbox.ok(&format!("{command} -s it={name} --out built-in"));
        for file in ["trace.csv", "runs.csv", "summary.json"] {
            let [program, built_in] = ["program", "built-in"].map(|it| format!("{it}/{file}"));
            assert!(sandbox.read(&program) == sandbox.read(&built_in), "{name}: {file}");
        }
    }
}

#[test]
fn a_program_is_told_all_but_the_seed() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", script(r#"echo '{"stake":10,"level":"Aggressive"}'"#));
    sandbox.write("spy.sh", "tee heard | sh bot.sh; echo goodbye");
    sandbox.ok("run risk --seed 424242 --runs 1 --days 2 -s 'exec:sh spy.sh' --out o");
    let heard: Vec<Value> = sandbox.read("heard").lines().map(|it| it.parse().unwrap()).collect();
    let types: Vec<&Value> = heard.iter().map(|message| &message["type"]).collect();
    assert_eq!(types, ["hello", "start", "decide", "decide", "end"]);
    assert_eq!([&heard[0]["protocol"], &heard[0]["rules"]["start"]], [1, 1000]);
    let seen = ["day", "days_left", "cash", "max_stake"].map(|name| heard[2][name].clone());
    assert_eq!(seen, [json!(1), json!(2), json!(1000.0), Value::Null]);
    assert!(!sandbox.read("heard").contains("424242"));

    use rand::{Rng, SeedableRng};
    let mut key = [0; 32];
    key[..16].copy_from_slice(&(424_242u128 | 1 << 64).to_le_bytes());
    assert_eq!(heard[1]["bot_seed"], rand_chacha::ChaCha8Rng::from_seed(key).next_u32());
    let last = &sandbox.rows("o/trace.csv")[2];
    assert_eq!(
        [&last["level"], &last["outcome"]],
        ["aggressive", heard[4]["outcome"].as_str().unwrap()]
    );
    assert_eq!(heard[4]["final"].as_f64(), last["cash"].parse().ok());
}

#[test]
fn every_kind_of_failure_is_told_and_never_scored() {
    let table = [
        (dying_from(2), "in run 2, on day 1, it ended with exit status 3. Its last words: oh no"),
        (script("echo stuck >&2; sleep 60"), "no answer within 1 s"),
        (script("echo hello"), "it answered `hello`, but it is not a JSON object"),
        (script("echo '[5]'"), "not a JSON object"),
        (script(r#"echo '{"steak":5}'"#), "`steak` is none of the keys: stake, level, quit"),
        (script(r#"echo '{"stake":-5}'"#), "`stake` must be a number, 0 or more"),
        (script(r#"echo '{"stake":"5"}'"#), "`stake` must be a number"),
        (script(r#"echo '{"level":"x"}'"#), "`level` must be one of"),
        (script("echo '{}'; echo '{}'"), "unasked"),
        (script("echo '{}'") + "echo '{}'", "unasked"),
        (script("printf '{}'; exit"), "having written `{}` with no line break"),
        ("yes '{}'".into(), "unasked"),
        ("yes | tr -d '\\n'".into(), "past the limit of 1 MB"),
        ("sleep 60 & exit 4".into(), "exit status 4"),
        ("kill -s KILL $$".into(), "signal: 9"),
    ];
    let sandbox = Sandbox::new();
    let mut command = "run risk --runs 4 --days 3 --threads 1 --bot-timeout 1 --out o".to_owned();
    for (index, (source, _)) in table.iter().enumerate() {
        sandbox.write(&format!("{index}.sh"), source);
        command += &format!(" -s 'p{index}=exec:sh {index}.sh'");
    }
    let summary = summary_of_failure(&sandbox, &format!("{command} -s gone=exec:./gone -s flat"));
    let reasons = table.iter().map(|(_, reason)| *reason).chain(["cannot start `./gone`"]);
    for (reason, warning) in reasons.zip(summary["warnings"].as_array().unwrap()) {
        assert!(warning.as_str().unwrap().contains(reason), "{warning} lacks {reason}");
    }
    sandbox.ok("run risk --runs 4 --days 3 -s flat --out alone");
    for file in ["summary.csv", "runs.csv", "trace.csv"] {
        assert_eq!(sandbox.read(&format!("o/{file}")), sandbox.read(&format!("alone/{file}")));
    }
}

#[test]
fn the_others_are_paired_anew_when_the_baseline_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("early.sh", dying_from(20)).write("late.sh", dying_from(70));
    sandbox.write("good.sh", script(STAKE_7));
    let (command, rivals) = ("run risk --runs 90 --days 4", "-s bold -s martingale");
    let class = "-s 'a,\"\nb=exec:sh late.sh' -s 'exec:sh early.sh' -s 'good=exec:sh good.sh'";
    let summary =
        summary_of_failure(&sandbox, &format!("{command} {class} {rivals} --threads 1 --out 1"));
    let alone = sandbox.json(&format!("{command} -s good=flat:stake=7 {rivals} --out alone"));
    assert_eq!(summary["comparisons"][3]["baseline"], "good");
    assert_eq!(summary["comparisons"], alone["comparisons"]);
    assert_eq!(sandbox.read("1/trace.csv"), sandbox.read("alone/trace.csv"));

    summary_of_failure(&sandbox, &format!("{command} {class} {rivals} --threads 5 --out 5"));
    sandbox.assert_same("1", "5");
    for index in 1..=3 {
        let shard = format!("{command} {class} {rivals} --shard {index}/3 --out part{index}");
        assert_eq!(sandbox.run(&shard).status, Some(1));
    }
    summary_of_failure(&sandbox, "merge part3 part1 part2 --out merged");
    sandbox.assert_same("1", "merged");
}

#[test]
fn a_failed_program_is_not_started_again() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", "echo >> starts");
    let command = "run risk --days 2 --threads 1 -s 'exec:sh bot.sh'";
    let summary = summary_of_failure(&sandbox, &format!("{command} -s flat --precision 1%"));
    assert!(summary["runs"].as_u64() > Some(2000));
    assert_eq!(sandbox.read("starts"), "\n");
    assert_eq!(
        summary_of_failure(&sandbox, &format!("{command} --out o"))["strategies"],
        json!([])
    );
}

#[test]
fn the_other_commands_stop_at_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", dying_from(0));
    for command in ["replay risk", "sweep risk --runs 4 --vary rules.start=500,600"] {
        let output = sandbox.run(&format!("{command} -s 'exec:sh bot.sh'"));
        assert_eq!(output.status, Some(1), "{}", output.stderr);
        assert!(output.stderr.contains("`exec:sh bot.sh` failed: in run 0"), "{}", output.stderr);
    }
}

#[test]
fn standard_error_is_passed_on_safely_and_within_bounds() {
    let sandbox = Sandbox::new();
    let flood = "printf 'a\\033[2Jb\\n' >&2; yes | head -n 100000 >&2";
    sandbox.write("bot.sh", script(&format!("{flood}; {STAKE_7}")));
    let output = sandbox.run("run risk --runs 1 --days 2 -s 'loud=exec:sh bot.sh'");
    assert_eq!(output.status, Some(0));
    assert!(output.stderr.starts_with("[loud] a\u{fffd}[2Jb\n[loud] y\n"));
    assert_eq!(output.stderr.matches("[loud]").count(), 1001);
}

#[test]
fn only_the_user_can_start_a_program() {
    let sandbox = Sandbox::new();
    sandbox.write("class/bots/a b.sh", script(&format!("touch started; {STAKE_7}")));
    let scenario =
        "game = 'risk'\nruns = 2\ndays = 2\nstrategies = [\"flat=exec:sh 'bots/a b.sh'\"]";
    sandbox.write("class/s.toml", scenario);
    for command in [
        "run class/s.toml",
        "replay class/s.toml -s flat",
        "run risk --set 'strategies=[\"exec:touch class/started\"]'",
    ] {
        assert!(sandbox.refused(command).contains("--allow-exec"));
    }
    sandbox.ok("run class/s.toml -s bold");
    assert!(!sandbox.path("class/started").exists());

    sandbox.ok("run class/s.toml --allow-exec --out first");
    sandbox.ok("run class/s.toml --allow-exec --shard 1/1 --out shard");
    assert!(sandbox.path("class/started").exists());
    sandbox.ok("merge shard --out merged");
    assert!(sandbox.refused("run first").contains("--allow-exec"));
    sandbox.assert_same("first", "merged");
    assert!(!sandbox.path("shard/started").exists());
    sandbox.ok("run merged --allow-exec --out again");
    sandbox.assert_same("first", "again");
}

#[test]
fn a_script_that_is_its_own_command_runs_again_from_the_results() {
    let sandbox = Sandbox::new();
    sandbox.write("bots/bot.sh", script(STAKE_7));
    // Another test's child may still hold this file open for writing, but never a copy by `cp`.
    let copy = "cp bots/bot.sh bots/it.sh && chmod +x bots/it.sh";
    Command::new("sh").args(["-c", copy]).current_dir(sandbox.path("")).status().unwrap();
    sandbox.ok("run risk --runs 2 --days 2 -s 'exec:bots/it.sh $HOME;' --out first");
    sandbox.ok("run first --allow-exec --out again");
    sandbox.assert_same("first", "again");
    assert_eq!(column(&sandbox.rows("again/runs.csv"), "staked"), ["14.00", "14.00"]);
}

#[test]
fn mistakes_in_a_command_are_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.refused("run risk -s exec:").contains("no command"));
    assert!(sandbox.refused("run risk -s \"exec:sh 'a\"").contains("unclosed quote"));
    assert!(sandbox.refused("run risk -s bot.py").contains("cannot read bot.py"));
    for seconds in ["0", "-1", "soon", "1e99"] {
        assert!(sandbox.refused(&format!("run risk --bot-timeout {seconds}")).contains("seconds"));
    }
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// An orphan stays listed as a zombie until the system gets round to it.
fn is_running(pid: &str) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    kill(Pid::from_raw(pid.parse().unwrap()), None).is_ok() && !stat.contains(") Z ")
}

#[test]
fn no_child_and_no_grandchild_outlives_the_command() {
    for (signal, status) in
        [(None, Some(0)), (Some(Signal::SIGINT), Some(130)), (Some(Signal::SIGKILL), None)]
    {
        let sandbox = Sandbox::new();
        let then = if signal.is_some() { "wait" } else { STAKE_7 };
        let breed = "trap '' INT TERM HUP; sleep 100 & echo $$ $! > new; mv new pids";
        sandbox.write("bot.sh", script(&format!("{breed}; {then}")));
        let mut command = Command::new(crate::sandbox::binary());
        command.args("run risk --runs 1 --days 1 --bot-timeout 90 -s".split(' '));
        command.arg("exec:sh bot.sh").current_dir(sandbox.path(""));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the program has started", || sandbox.path("pids").exists());
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), status);
        let pids = sandbox.read("pids");
        eventually("its processes have ended", || !pids.split_whitespace().any(is_running));
    }
}

#[test]
fn python_reads_and_writes_utf8_whatever_the_system_prefers() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.toml",
        "game = 'risk'\nrules.levels = [{ name = 'größe', chance = 1, reward = 1 }]",
    );
    let bot = "import json, sys\nfor line in sys.stdin:
    message = json.loads(line)
    if message['type'] == 'hello':
        assert message['rules']['levels'][0]['name'] == 'größe'
    if message['type'] == 'decide':
        print('{\"stake\": 1, \"level\": \"größe\"}', flush=True)";
    let mut command = sandbox.write("bot.py", bot).command("run g.toml -s bot.py --days 1");
    command.env("PYTHONIOENCODING", "cp1252").assert().success();
}
