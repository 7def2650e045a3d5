//! A mistake in a game file exits with 2, shows its line and gives the remedy.

use super::with_game;
use crate::sandbox::Sandbox;

/// The mistake is on the last line of each.
const MISTAKES: &[(&str, &str, &str)] = &[
    ("[state]\nsold = 0\n[[step]]\ncash = 'slod'", "unknown name `slod`", "did you mean `sold`?"),
    ("[let]\nunused = 'csh'", "unknown name `csh`", "did you mean `cash`?"),
    ("[let]\na = 'b + 1'\nb = '2 * a'", "`a` uses `b` uses `a`", "without the other"),
    ("[rules]\nx = 1\n[state]\nX = 0", "already a constant", "`my_X`"),
    ("[state]\ncash = 0", "cannot be a state", "`my_cash`"),
    ("[luck]\noutcome = 'uniform()'", "column of the trace", "`my_outcome`"),
    ("[state]\nred_result = 0\n[bets]\nred = 1", "already a state", "another name"),
    ("[bets]\nstake = 1", "key of a rule", "another name"),
    ("[state]\nsales = 0\n[[step]]\ncash = 1\nname = 'Sales'", "column of a step", "another name"),
    ("[figures]\nfinal = 1", "already have a column", "`last_final`"),
    ("[state]\n'my coins' = 0", "cannot be a name", "start with a letter"),
    ("[state]\nx = 'cash'", "`cash` cannot be read here", "names of [rules]"),
    ("[state]\nx = 'lag(1)'", "fixed, finite number", "names of [rules]"),
    ("[luck]\nx = 'uniform()'\n[figures]\nf = 'x'", "`x` cannot be read here", "in a state"),
    ("ruin = 'sma(cash, 3) < 1'", "a window cannot be used here", "set a state"),
    ("worth = 'worth + 1'", "`worth` cannot be read here", "[state]"),
    ("worth = '0 / 0'", "no amount at the start", "divide by 0"),
    ("[actions]\na = { kind = 'count', most = 'a' }", "cannot be read here", "above it"),
    ("[actions]\na = 'cuont'", "unknown kind", "did you mean `count`?"),
    ("[actions]\na = { kind = 'money', default = -1 }", "cannot be negative", "`least`"),
    ("[bets]\nb = { pay = 1 }", "unknown key `pay`", "did you mean `pays`?"),
    ("[[step]]\ncash = 'random()'", "a strategy's luck", "[luck]"),
    ("[[step]]\nevery = 1.5", "whole number of days", "1 or more"),
    ("[[step]]\nset.cash = 1", "unknown state `cash`", "cash = "),
    ("shown = ['x']", "unknown draw `x`", "[luck]"),
    ("[luck]\nx = 'integer(1, 6) + 1'", "one call", "[let]"),
    ("[luck]\nx = 'unifrom()'", "unknown draw", "did you mean `uniform`?"),
    ("[luck]\nx = 'normal(0, 1)'", "does not take 2 arguments", "normal()"),
    ("[luck]\nx = 'integer(6, 1)'", "no whole number from 6", "lower end first"),
    ("[luck]\nx = 'integer(0, 0.5)'", "must be a whole number", "15 digits"),
    ("[luck]\nx = 'integer(0, 1e10)'", "limit of 4,294,967,296", "closer"),
    ("[luck]\nx = 'pick(1, -1)'", "cannot be negative", "0 or more"),
    ("[luck]\nx = 'pick(0, 0)'", "all 0", "more"),
    ("[rules]\nx = 'many'", "not a number", "help"),
    ("[rules]\nstart = -5", "out of range", "from $0.00"),
    ("requires = ['start > 5000']", "do not meet this condition", "so that it holds"),
    ("[steps]", "unknown key `steps`", "did you mean `step`?"),
];

#[test]
fn each_mistake_shows_its_line_and_its_remedy() {
    for (tables, cause, remedy) in MISTAKES {
        let error = with_game(tables).refused("run it.toml");
        let line = format!("it.toml:{}:", 2 + tables.lines().count());
        assert!([&*line, cause, remedy].iter().all(|it| error.contains(it)), "{tables}\n{error}");
    }
}

#[test]
fn a_file_in_the_wrong_place_is_named_for_what_it_is() {
    let sandbox = with_game("");
    sandbox.write("bare.toml", "game = 'it'").write("other.toml", "game = 'bare.toml'");
    sandbox.write("taken.toml", "[game]\nname = 'Risk'");
    let table = [
        ("run risk -s it.toml", "this is a game file"),
        ("run bare.toml", "did you mean `it.toml`?"),
        ("run other.toml", "not a game file"),
        ("run taken.toml", "built in"),
        ("run wheel --set rules.pocket=38", "did you mean `pockets`?"),
        ("run wheel --set rules.pockets=36", "one_of(pockets, 37, 38)"),
        ("run lemonade -s martingale", "it plays `risk`"),
        ("solve wheel", "a larger `stake_step`"),
    ];
    for (line, told) in table {
        assert!(sandbox.refused(line).contains(told), "{line}");
    }
}

#[test]
fn sizes_have_limits() {
    let many = |count, line: &dyn Fn(usize) -> String| String::from_iter((0..count).map(line));
    let chain = |count, uses: &str| {
        let lets = many(count, &|at| {
            format!("a{} = '{}'\n", at + 1, uses.replace('@', &format!("a{at}")))
        });
        format!("[let]\na0 = 'cash'\n{lets}[[step]]\ncash = 'a{count}'")
    };
    let table = [
        (format!("[state]\n{}", many(501, &|at| format!("s{at} = 0\n"))), "limit of 500 entries"),
        (many(201, &|_| "[[step]]\n".into()), "limit of 200 entries"),
        (format!("[luck]\nx = 'pick({}1)'", "1, ".repeat(1000)), "limit of 1000 weights"),
        (chain(300, "@"), "limit of 200 deep"),
    ];
    for (tables, told) in table {
        assert!(with_game(&tables).refused("run it.toml").contains(told), "{told}");
    }
    // A name that is used twice is worked out once.
    with_game(&chain(60, "max(@, @)")).ok("run it.toml");
    let deepest = format!("{}a199{}", "abs(-1 * ".repeat(31), ")".repeat(31));
    with_game(&chain(199, "@").replace("'a199'", &format!("'{deepest}'"))).ok("run it.toml");
}

#[test]
fn a_rule_file_gives_each_name_one_meaning() {
    let sandbox = Sandbox::new();
    for (tables, told) in [
        ("[params]\nx = 1\n[let]\nx = 2", "also a parameter"),
        ("[let]\nx = 'x + 1'", "circle"),
        ("[let]\nx = 'mni(1, 2)'", "unknown function"),
    ] {
        sandbox.write("mine.toml", format!("game = 'risk'\n{tables}"));
        assert!(sandbox.refused("run risk -s mine.toml").contains(told), "{tables}");
    }
    for table in ["let", "params", "memory"] {
        sandbox.write(
            "mine.toml",
            format!("game = 'risk'\n{table}.peak = 7\nrule = [{{ stake = 'peak' }}]"),
        );
        let summary = sandbox.json("run risk -s mine.toml --days 1 --runs 5");
        assert_eq!(summary["strategies"][0]["mean_staked"], 7.0, "{table}");
    }
}
