//! A person's games, through a pipe.

use crate::sandbox::{Output, Row, Sandbox, column};

/// The dialogue of a game that must end well. A `|` in `typed` is a line break.
#[track_caller]
pub fn play(sandbox: &Sandbox, arguments: &str, typed: &str) -> String {
    let output =
        Output::of(sandbox.command(arguments).write_stdin(typed.replace('|', "\n") + "\n"));
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""), "{}", output.stdout);
    output.stdout
}

fn transcript(arguments: &str, typed: &str) -> String {
    play(&Sandbox::new(), &format!("run {arguments} -s human --seed 42"), typed)
}

#[test]
fn risk_is_lost() {
    let typed = "d|S|x|P|ten|-5|2,000|0.001|10%|z|A|p|0|p|half|conservative|s|d|p|all|s";
    insta::assert_snapshot!(transcript("risk", typed));
}

#[test]
fn risk_is_won_at_a_table_with_limits() {
    let flags = "roulette --set rules.stake_step=1";
    insta::assert_snapshot!(transcript(flags, "i|p|all|p|0.50|10.50|max|p|$500"));
}

#[test]
fn risk_is_quit_before_the_first_turn() {
    let sandbox = Sandbox::new();
    let slots = "game = 'risk'\n[rules]\ncap = 1500\n[[rules.levels]]\nname = 'slots'\nkey = 'X'\n\
        outcomes = [{chance = '1%', reward = 50}, {chance = 0.2, reward = 0}, \
        {chance = '1/3', reward = -0.5}]";
    sandbox.write("slots.toml", slots);
    insta::assert_snapshot!(play(
        &sandbox,
        "run slots.toml -s human -s flat --seed 42 --days 9",
        "Q"
    ));
}

#[test]
fn stock_is_quit() {
    let typed = "buy 10|buy -5|buy 1.5|dance|buy 100|sell 11||SELL ALL|buy max|hold|stop";
    insta::assert_snapshot!(transcript("stock --set rules.fee=1 --set rules.fee_rate=0.1%", typed));
}

#[test]
fn stock_is_lost_on_the_last_day_of_a_history() {
    insta::assert_snapshot!(transcript(
        "stock-history --set rules.market.to=2022-01-05",
        "buy half|"
    ));
}

#[test]
fn stock_is_won() {
    insta::assert_snapshot!(transcript("stock --set rules.target=1050", "|||||buy max|"));
}

#[test]
fn investment_is_won() {
    let typed =
        "50000000|10000000|99999|1000000|5|1000000000|0|8|3|1|1|4|1.5|-1|61|0|2|2|6|6|6|3|3|7|7";
    insta::assert_snapshot!(transcript("investment", typed));
}

#[test]
fn investment_is_lost() {
    let given = "investment --set rules.maintaining=100000 --set rules.target=1e9";
    insta::assert_snapshot!(transcript(given, "10 million|5|4|all|5|101|0|7"));
}

/// What a person types to make the moves of one row of a trace.
fn keys(game: &str, row: &Row) -> String {
    let number = |name: &str| row[name].parse::<f64>().unwrap();
    match game {
        "risk" if row["level"].is_empty() => "p|0|".into(),
        "risk" => format!("p|{}|{}|", row["stake"], row["level"]),
        "stock" if number("traded") < 0.0 => format!("sell {}|", -number("traded")),
        "stock" => format!("buy {}|", row["traded"]),
        _ => {
            let keys = [
                ("sell_gold", format!("5|{}|", number("sell_gold") / 75_000.0)),
                ("sell_real_estate", "3|".repeat((number("sell_real_estate") / 2e6) as usize)),
                ("buy_real_estate", "1|".into()),
                ("loan", "2|".into()),
                ("buy_gold", format!("4|{}|", number("buy_gold") / -100_000.0)),
            ];
            let done = keys.into_iter().filter(|(flow, _)| number(flow) != 0.0);
            done.map(|(_, keys)| keys).collect::<String>() + "6|"
        }
    }
}

#[test]
fn a_person_who_types_a_bots_moves_gets_its_trace() {
    let table = [
        ("risk", "risk", "fraction:level=aggressive"),
        ("risk", "risk", "kelly"),
        ("stock", "stock --set rules.fee=0.25", "crossover:fast=2,slow=5"),
        ("investment", "investment-shocks --days 300", "hedge"),
        ("investment", "investment-shocks --days 40 --set rules.start=9000000", "landlord"),
    ];
    for (game, scenario, bot) in table {
        let days = if game == "investment" { "" } else { "--days 60" };
        let (sandbox, common) =
            (Sandbox::new(), format!("run {scenario} {days} --seed 7 --runs 1"));
        sandbox.ok(&format!("{common} -s me={bot} --out bot"));
        let trace = sandbox.rows("bot/trace.csv");
        let typed: String = trace[1..].iter().map(|row| keys(game, row)).collect();
        play(&sandbox, &format!("{common} -s me=human --out person"), &typed);
        assert!(trace.len() > 5, "{bot}");
        assert_eq!(sandbox.read("person/trace.csv"), sandbox.read("bot/trace.csv"), "{bot}");
    }
}

#[test]
fn ten_days_at_once_give_the_known_balances() {
    let sandbox = Sandbox::new();
    play(
        &sandbox,
        "run investment -s human --out o",
        &format!("200000|100000|1b|{}", "7|".repeat(18)),
    );
    let (trace, run) = (sandbox.rows("o/trace.csv"), &sandbox.rows("o/runs.csv")[0]);
    assert_eq!(column([&trace[10], &trace[20]], "cash"), ["246076", "271766"]);
    assert_eq!([&run["end"], &run["days"], &run["final"]], ["target", "174", "2142342600"]);
}

#[test]
fn no_line_costs_a_day_or_ends_the_game() {
    let digits = "9".repeat(400);
    let lines: [&[u8]; 7] =
        [b"words", b"-7", digits.as_bytes(), b"\xff\xfe\x80", b"1/0", b"\0", b"1e-9"];
    let junk = lines.join(&b'\n');
    let table = [
        ("risk", "#||p|#||5|#||c"),
        ("stock", "#|buy 1"),
        ("investment", "#||1000000|#||100000|#||1e9|#||4|#||1|6"),
    ];
    for (game, script) in table {
        let typed =
            script.split('|').map(|line| if line == "#" { &junk[..] } else { line.as_bytes() });
        let (sandbox, typed) = (Sandbox::new(), typed.collect::<Vec<_>>().join(&b'\n'));
        let output =
            Output::of(sandbox.command(&format!("run {game} -s human --out o")).write_stdin(typed));
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        let run = &sandbox.rows("o/runs.csv")[0];
        assert_eq!([&run["end"], &run["days"], &run["corrected"]], ["quit", "1", "0"], "{game}");
        assert_eq!(sandbox.rows("o/moves.csv").len(), 2, "{game}");
    }
}

#[test]
fn an_order_of_400_digits_is_ignored_like_any_other_that_is_too_large() {
    let (sandbox, digits) = (Sandbox::new(), "9".repeat(400));
    let flags = "--set rules.fee_rate=1% --seed 42 --out o";
    play(&sandbox, &format!("run stock -s human {flags}"), &format!("buy {digits}|sell {digits}"));
    let trace = sandbox.rows("o/trace.csv");
    assert_eq!(column(&trace, "corrected"), ["0", "1", "1"]);
    assert_eq!(column(&trace, "worth"), ["1000.00"; 3]);
    assert_eq!(column(&trace, "price"), ["50.00", "44.59", "43.64"]);
}

#[test]
fn a_saved_game_runs_again_unasked_and_keeps_each_day_limit() {
    let sandbox = Sandbox::new();
    play(&sandbox, "run risk -s flat -s human --out o", &("p|0|".repeat(104) + "p|1|c"));
    assert_eq!(column(&sandbox.rows("o/runs.csv"), "days"), ["100", "105"]);
    sandbox.ok("run o --out again");
    sandbox.assert_same("o", "again");
}

#[test]
fn the_seed_is_fresh_and_the_printed_command_plays_it_again() {
    let (sandbox, moves) = (Sandbox::new(), "4|1|7|7|7");
    let command = "run investment-shocks -s human --set rules.target=none";
    let [first, second] = [0, 1].map(|_| play(&sandbox, command, &format!("2e6|{moves}")));
    let again = |told: &str| {
        told.lines().find_map(|line| line.strip_prefix("  wagerlab run ")).unwrap().to_owned()
    };
    assert_ne!(again(&first), again(&second));
    assert!(first.ends_with(&play(&sandbox, &format!("run {}", again(&first)), moves)));
}

#[test]
fn a_series_is_played_until_the_input_ends() {
    let sandbox = Sandbox::new();
    let command = "run stock -s human -s hold --runs 50 --days 2 --seed 1 --out o";
    assert!(
        Output::of(sandbox.command(command).write_stdin("buy 1\nstop\n\n\n")).status == Some(0)
    );
    let runs = sandbox.rows("o/runs.csv");
    assert_eq!(column(&runs, "end"), ["quit", "days", "days", "days"]);
    assert_eq!(column(&runs, "run"), ["0", "0", "1", "1"]);
}

#[test]
fn with_json_the_dialogue_is_on_standard_error() {
    let output =
        Output::of(Sandbox::new().command("run stock -s human --json").write_stdin("\n\n"));
    let summary: serde_json::Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(summary["strategies"][0]["total_days"], 2);
    assert!(output.stderr.contains("Day 3. The price is"));
}

#[test]
fn whatever_would_cost_the_game_is_refused_before_the_first_question() {
    let sandbox = Sandbox::new();
    sandbox.ok("run risk --runs 1 --out full");
    sandbox.write("mine/moves.csv", "mine").write("study/scenario.toml", "game = 'risk'");
    sandbox.write("bad.toml", "game = 'risk'\n[[rule]]\nstake = '3 - day'");
    let table = [
        ("investment -s human --out full", "already holds"),
        ("investment -s human --out mine", "would be lost: moves.csv"),
        ("study -s human --out study", "would be lost: scenario.toml"),
        ("investment -s human -s idel", "did you mean `idle`"),
        ("investment -s human --set rules.start=5", "too little"),
        ("risk -s human -s human", "only one person"),
        ("risk -s human:level=silly", "no parameters"),
        ("risk -s human --precision 1%", "a person cannot play here"),
        ("risk -s human --shard 1/2 --out o", "a person cannot play here"),
        ("risk -s humna", "did you mean `human`"),
    ];
    for (arguments, cause) in table {
        let refusal = sandbox.refused(&format!("run {arguments}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    let broken = sandbox.run("run risk -s human -s bad.toml");
    assert_eq!((broken.status, broken.stdout.as_str()), (Some(1), ""));
}

#[test]
fn leaving_before_the_first_day_is_a_quit() {
    let sandbox = Sandbox::new();
    let told = play(&sandbox, "run investment -s human --out o", "200000");
    assert!(told.ends_with("\nYou have quit before the first day.\n"), "{told}");
    let run = &sandbox.rows("o/runs.csv")[0];
    assert_eq!([&run["end"], &run["days"], &run["final"]], ["quit", "0", "200000"]);
}

#[test]
fn a_damaged_file_of_moves_is_refused_with_its_line() {
    let table = [
        ("0,1,stake,5,silly\n", "moves of run 0 are cut short"),
        ("0,2,stake,5,silly\n0,2,stop,,\n", "line 3: day 2 of run 0 is already over"),
        ("0,1,steak,5,silly\n", "line 2: unknown action"),
        ("0,1,stake,-5,silly\n", "line 2: -5 cannot be the amount"),
        ("0,1,stake,5,sily\n", "line 2: unknown level"),
        ("1,1,stop,,\n", "no moves for run 0"),
    ];
    for (rows, cause) in table {
        let sandbox = Sandbox::new();
        sandbox.write("m.csv", format!("run,day,action,amount,choice\n{rows}"));
        let refusal = sandbox.refused("run risk -s m.csv --runs 1");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn one_game_gets_no_warning_about_its_sample() {
    let stderr = |flags: &str| {
        let arguments = format!("run risk -s human --seed 42 {flags}");
        Output::of(Sandbox::new().command(&arguments).write_stdin("p\n100\na\nq\n".repeat(2)))
            .stderr
    };
    assert!(!stderr("--json").contains("warning"));
    let beside_a_failure = stderr("-s exec:no-such-program");
    assert!(beside_a_failure.contains("has no figures") && !beside_a_failure.contains("sample"));
    assert!(!stderr("--runs 2").contains("warning"));
}

#[test]
fn the_runs_of_a_series_may_be_set_with_spaces() {
    let sandbox = Sandbox::new();
    let mut series = sandbox.command("run risk -s human --set 'runs = 2'");
    assert!(Output::of(series.write_stdin("q\nq\n")).stdout.contains("Game 2 of 2"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_or_a_closed_screen_keeps_the_days_played() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    for (is_interrupted, status) in [(true, 130), (false, 0)] {
        let sandbox = Sandbox::new();
        let mut command = Command::new(crate::sandbox::binary());
        command
            .args("run risk -s human --seed 42 --out o".split(' '))
            .current_dir(sandbox.path(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        keys.write_all(b"p\n100\na\np\n").unwrap();
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(b"$1,060.00, or 0): ") {
            screen.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        if is_interrupted {
            kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        } else {
            drop(screen);
            keys.write_all(b"what\n").unwrap();
        }
        let ended = child.wait_with_output().unwrap();
        assert_eq!(
            (ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)),
            (Some(status), "")
        );
        let trace = sandbox.rows("o/trace.csv");
        assert_eq!(column(&trace, "cash"), ["1000.00", "1060.00"]);
        assert_eq!(column(&trace, "end"), ["", "quit"]);
    }
}
