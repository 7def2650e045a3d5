//! Just past each limit comes a quick refusal that names it, and just under it the product works.
//! Both are tried under a cap on memory and on processor time.

use assert_cmd::Command;

use crate::sandbox::{Output, Sandbox};

/// Runs `wagerlab` with `megabytes` of data and `seconds` of processor time.
fn capped(sandbox: &Sandbox, megabytes: u32, seconds: u32, arguments: &str) -> Output {
    let script = format!("ulimit -d {}; ulimit -t {seconds}; exec \"$0\" \"$@\"", megabytes << 10);
    let mut shell = Command::new("sh");
    shell.current_dir(sandbox.path("")).args(["-c", &script, &crate::sandbox::binary()]);
    Output::of(shell.args(shlex::split(arguments).unwrap()).args(["--threads", "2"]))
}

/// `command` sets up a size, and gives the arguments that use it. What they save must open again.
#[track_caller]
fn assert_limit(most: u64, named: &str, command: impl Fn(&Sandbox, u64) -> String) {
    let sandbox = Sandbox::new();
    let over = capped(&sandbox, 256, 10, &format!("{} --out o", command(&sandbox, most + 1)));
    assert_eq!(over.status, Some(2), "{}", over.stderr);
    assert!(over.stderr.contains(named) && over.stderr.contains("help"), "{}", over.stderr);
    assert!(!sandbox.path("o").exists());
    let under = capped(&sandbox, 512, 120, &format!("{} --out o", command(&sandbox, most)));
    assert_eq!(under.status, Some(0), "{}", under.stderr);
    sandbox.ok("run o --runs 1 --days 1");
}

fn lines(count: u64, line: impl Fn(u64) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn playing_rules(sandbox: &Sandbox, rules: &str) -> String {
    sandbox.write("my.toml", format!("game = 'risk'\n{rules}"));
    "run risk -s my.toml --runs 200 --days 20".into()
}

#[test]
fn runs() {
    assert_limit(10u64.pow(12), "limit of 1,000,000,000,000", |_, runs| {
        format!("run risk --runs {runs} --shard 1e10/1e10")
    });
}

#[test]
fn days() {
    assert_limit(10_000_000, "limit of 10,000,000", |_, days| {
        format!("run risk -s flat:stake=0 --runs 1 --days {days} --trace 0")
    });
}

#[test]
fn strategies() {
    assert_limit(1000, "limit of 1,000", |_, count| {
        format!("run risk --runs 10 --days 5 {}", lines(count, |it| format!("-s s{it}=flat")))
    });
}

#[test]
fn the_size_of_a_scenario_or_a_rule_file() {
    for command in ["run big.toml --runs 1", "run risk -s big.toml --runs 1"] {
        assert_limit(1 << 20, "limit of 1 MB", |sandbox, bytes| {
            sandbox
                .write("big.toml", format!("game = 'risk'\n#{}", "x".repeat(bytes as usize - 15)));
            command.into()
        });
    }
}

#[test]
fn a_scenario_that_outgrows_the_limit_when_saved_opens_again() {
    let sandbox = Sandbox::new();
    let outcomes = "{chance=1e-9,reward=1},".repeat(40_000);
    sandbox.write(
        "big.toml",
        format!("game='risk'\nrules.levels=[{{name='a',outcomes=[{outcomes}]}}]"),
    );
    sandbox.ok("run big.toml -s flat --runs 2 --shard 1/1 --out shard");
    assert!(sandbox.read("shard/scenario.toml").len() > 1 << 20);
    sandbox.ok("merge shard --out whole");
    sandbox.ok("run whole");
}

#[test]
fn the_size_of_a_price_file() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.csv")).unwrap().set_len((256 << 20) + 1).unwrap();
    let over = capped(&sandbox, 64, 10, "run stock-history --set rules.market.file=huge.csv");
    assert!(over.status == Some(2) && over.stderr.contains("limit of 256 MB"), "{}", over.stderr);
}

#[test]
fn nesting() {
    assert_limit(64, "limit of 64", |sandbox, depth| {
        let [open, close] = ["abs(", ")"].map(|part| part.repeat(depth as usize));
        playing_rules(sandbox, &format!("[[rule]]\nstake = '{open}day{close}'"))
    });
}

#[test]
fn a_window() {
    for window in ["lag", "sma", "stdev", "highest", "lowest", "ema"] {
        assert_limit(10_000, "limit of 10,000", |sandbox, days| {
            playing_rules(
                sandbox,
                &format!("[[rule]]\nwhen = '{window}(cash, {days}) > 0'\nstake = 1"),
            )
        });
    }
}

#[test]
fn rules_times_memory_keys() {
    assert_limit(500, "limit of 250,000", |sandbox, rules| {
        let memory = lines(500, |key| format!("m{key} = 0"));
        let rules =
            lines(rules, |it| format!("[[rule]]\nwhen = 'day == {it}'\nset.m{} = 1", it % 500));
        playing_rules(sandbox, &format!("[memory]\n{memory}{rules}"))
    });
}

#[test]
fn rates() {
    assert_limit(1000, "limit of 1,000", |sandbox, count| {
        let rates = lines(count - 2, |rate| format!("r{rate} = 1"));
        sandbox.write("my.toml", format!("game = 'investment'\n[rules.rates]\n{rates}"));
        "run my.toml --days 20".into()
    });
}

#[test]
fn the_digits_of_a_number() {
    assert_limit(1100, "1,100 digits", |_, digits| {
        format!(
            "run coin-flip --runs 5 --set rules.cap=none -s flat:stake={}1",
            "0".repeat(digits as usize - 1)
        )
    });
}

#[test]
fn the_digits_of_a_common_denominator() {
    assert_limit(1200, "limit of 1,200 digits", |sandbox, digits| {
        // They share no factor, so the common denominator is their product.
        let (one, other) = (format!("1{}", "0".repeat(600)), "9".repeat(digits as usize - 600));
        let outcomes =
            format!("{{ chance = '1/{one}', reward = 1 }}, {{ chance = '1/{other}', reward = 2 }}");
        sandbox.write(
            "my.toml",
            format!("game = 'risk'\nrules.levels = [{{ name = 'a', outcomes = [{outcomes}] }}]"),
        );
        "run my.toml --runs 5".into()
    });
}

#[test]
fn the_points_of_a_sweep() {
    assert_limit(100_000, "100,000 points", |_, points| {
        format!("sweep risk -s flat --vary stake=1..{points}:1 --runs 1 --days 1")
    });
}

#[test]
fn windows_take_memory_only_for_the_runs_and_days_that_are_played() {
    let sandbox = Sandbox::new();
    for size in ["--vary slow=9001..10000:1 --days 20", "--vary slow=9998..10000:1 --days 10000"] {
        let output =
            capped(&sandbox, 96, 60, &format!("sweep stock -s crossover --runs 10 {size}"));
        assert_eq!(output.status, Some(0), "{}", output.stderr);
    }
}

#[test]
fn a_large_rule_file_takes_its_memory_once_however_often_it_is_named() {
    let sandbox = Sandbox::new();
    let rules = lines(3000, |it| format!("[[rule]]\nwhen = 'cash * {it} < day'\nstake = {it}"));
    sandbox.write("big.toml", format!("game = 'risk'\n{rules}"));
    let named = lines(40, |it| format!("-s s{it}=big.toml"));
    let output = capped(&sandbox, 96, 120, &format!("run risk --runs 2 --days 2 {named}"));
    assert_eq!(output.status, Some(0), "{}", output.stderr);
}
