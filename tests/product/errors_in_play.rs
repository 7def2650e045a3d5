//! An error in play says which strategy met it, with which settings, and on which luck.

use crate::sandbox::Sandbox;

/// The first line of what `command` fails with.
fn error_of(command: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("it.toml", "game = 'risk'\nparams.n = 9\n[[rule]]\nstake = 'n - day'");
    let rare = "game = 'risk'\nparams.n = 1\n[[rule]]\nstake = 'if(streak <= -16, -1, n)'";
    sandbox.write("rare.toml", rare);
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
