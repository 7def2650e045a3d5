//! An error in play says which strategy met it, with which settings, and on which luck.

use crate::sandbox::Sandbox;

/// The first line of what `command` fails with.
fn error_of(command: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("it.toml", "game = 'risk'\nparams.n = 9\n[[rule]]\nstake = 'n - day'");
    let rare = "game = 'risk'\nparams.n = 1\n[[rule]]\nstake = 'if(streak <= -16, -1, n)'";
    sandbox.write("rare.toml", rare);
    first_error(&sandbox, command)
}

fn first_error(sandbox: &Sandbox, command: &str) -> String {
    let output = sandbox.run(command);
    assert_eq!(output.status, Some(1), "{}", output.stderr);
    output.stderr.lines().next().unwrap().to_owned()
}

#[test]
fn it_names_the_strategy_and_the_settings_that_bear_on_it() {
    for (command, context) in [
        ("run risk -s it.toml -s it.toml:n=3", "`it.toml:n=3`"),
        ("sweep risk -s it.toml --vary n=9,3,8", "with n=3: `it.toml`"),
        ("sweep risk -s flat -s it.toml:n=3 --vary stake=1,2", "`it.toml:n=3`"),
        (
            "tune risk -s a=it.toml -s b=it.toml:n=3 --vary rules.start=50,60",
            "with rules.start=50: `b`",
        ),
        (
            "tune risk -s a=it.toml:n=3 --vary n=8,9",
            "in the re-test, on seed 1000007: as given: `a`",
        ),
    ] {
        assert_eq!(
            error_of(&format!("{command} --runs 2 --days 5 --seed 7")),
            format!("error: {context}: `stake` is negative (-1) on day 4 of run 0")
        );
    }
}

#[test]
fn one_on_fresh_luck_names_the_seed_that_repeats_it() {
    let again = error_of("run roulette -s rare.toml --runs 100 --seed 1000003");
    let cause = again.split_once("`stake`").unwrap().1;
    for command in ["sweep", "tune"] {
        let error =
            error_of(&format!("{command} roulette -s rare.toml --vary n=1,2 --runs 100 --seed 3"));
        assert!(error.starts_with("error: in the re-test, on seed 1000003: "), "{error}");
        assert!(error.ends_with(cause), "{error}");
    }
}

#[test]
fn one_in_a_fold_names_the_fold() {
    let sandbox = Sandbox::new();
    // Only a later fold starts with other money.
    let rules = "game = 'stock'\nparams.n = 1\n[[rule]]\nbuy = 'if(start == 1000, n, -1)'";
    sandbox.write("it.toml", rules);
    let command = "tune stock-history -s it.toml --vary n=1,2 --folds 2 --set rules.start=1000";
    assert_eq!(
        first_error(&sandbox, &format!("{command} --set shuffles=0")),
        "error: in fold 2: with n=2: `it.toml`: `buy` is negative (-1) on day 1 of run 0"
    );
}

#[test]
fn one_on_a_shuffle_says_so() {
    let sandbox = Sandbox::new();
    // As it happened, the price is never below 100.
    let closes = (0..300).map(|row| format!("{}\n", 100 + row * 7 % 23 + row));
    sandbox.write("prices.csv", format!("Close\n{}", String::from_iter(closes)));
    let weight = "if(close < 99, -1, if(close > sma(close, 3), n / 2, 0))";
    let rules = format!("game = 'portfolio'\nparams.n = 1\n[[rule]]\neach.weight = '{weight}'");
    sandbox.write("it.toml", rules);
    let command = "tune portfolio --data prices.csv -s it.toml --vary n=1,2 --shuffles 19";
    let error = first_error(&sandbox, &format!("{command} --set shuffles=0"));
    assert!(error.starts_with("error: on a shuffle: `it.toml`: `weight` is negative"), "{error}");
}
