//! The public interface, and the examples that use it.

use wagerlab::{Bot, Day, Error, Game, Outline, Result, Scenario, Today, Unit};

use crate::conformance::check_folder_of;
use crate::sandbox::{Sandbox, column};

#[allow(dead_code, reason = "its `main`")]
#[path = "../../examples/bot.rs"]
mod bot_example;
#[allow(dead_code, reason = "its `main`")]
#[path = "../../examples/lemonade/main.rs"]
mod lemonade;

/// A bot without memory.
struct Plain(fn(&mut Today) -> Result<()>);

impl Bot for Plain {
    fn decide(&mut self, today: &mut Today) -> Result<()> {
        self.0(today)
    }
}

fn with_bot(scenario: Scenario, decide: fn(&mut Today) -> Result<()>) -> Scenario {
    scenario.bot("mine", move |_| Box::new(Plain(decide)))
}

/// A fair coin, from $3, with the outline that a function makes of the usual one.
struct Coin(fn(Outline<()>) -> Outline<()>);

impl Game for Coin {
    type State = ();

    fn outline(&self) -> Outline<()> {
        let outline = Outline::new("coin", 300).target(1000).days(5000);
        self.0(outline.action("bet", Unit::Money).luck("toss").flow("result"))
    }

    fn start(&self) {}

    fn play(&self, _: &mut (), day: &mut Day) -> Result<()> {
        let (bet, wins) = (day.order("bet", day.cash())?, day.luck("toss")? < 0.5);
        day.stake(bet);
        day.book("result", if wins { bet } else { -bet })
    }
}

fn coin() -> Scenario {
    Scenario::of_game(Coin(|outline| outline)).unwrap()
}

#[test]
fn the_library_writes_the_files_of_the_command() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.ok("run risk --runs 300 --days 6 --set rules.target=1010 -s flat -s optimal --out cli");
    let scenario =
        Scenario::open("risk")?.set("runs", 300).set("days", 6).set("rules.target", 1010);
    let scenario = scenario.strategy("flat").strategy("optimal").out(sandbox.path("lib"));
    let summary = scenario.run()?;
    sandbox.assert_same("cli", "lib");
    assert_eq!(summary.to_json(), sandbox.read("cli/summary.json"));
    let won: f64 = sandbox.rows("cli/summary.csv")[1]["won"].parse().unwrap();
    assert_eq!(summary.figure("optimal", "won")?, Some(won));
    assert!(summary.to_string().contains("optimal") && !summary.to_string().contains('\x1b'));
    assert!(scenario.run().unwrap_err().to_string().contains("already holds"));
    scenario.force(true).run().map(drop)
}

#[test]
fn the_example_bot_plays_as_its_rule_file_does() -> Result<()> {
    let sandbox = Sandbox::new();
    let rule = "if(streak <= 0, 1, if(streak % 4 == 0, 1, if(streak % 4 == 1, 3, \
        if(streak % 4 == 2, 2, 6))))";
    sandbox.write("r.toml", format!("game = 'risk'\n[[rule]]\nstake = '20 * {rule}'"));
    let rivals = "-s flat:stake=20 -s martingale:base=20";
    sandbox.ok(&format!("run roulette --runs 300 --trace 9 {rivals} -s 1-3-2-6=r.toml --out cli"));
    bot_example::scenario()?.set("runs", 300).set("trace", 9).out(sandbox.path("lib")).run()?;
    for name in ["runs.csv", "trace.csv", "summary.json"] {
        assert!(
            sandbox.read(&format!("cli/{name}")) == sandbox.read(&format!("lib/{name}")),
            "{name}"
        );
    }
    assert!(sandbox.refused("run lib").contains("rust-bot"));
    Ok(())
}

#[test]
fn the_example_game_conforms_on_any_number_of_threads() -> Result<()> {
    let sandbox = Sandbox::new();
    let greedy = with_bot(lemonade::scenario()?.set("runs", 400), |day| day.act("make", 1e200));
    let summary = greedy.clone().threads(1).out(sandbox.path("one")).run()?;
    greedy.threads(5).out(sandbox.path("five")).run()?;
    sandbox.assert_same("one", "five");
    check_folder_of(&lemonade::scenario()?, &sandbox, "one");
    assert!(summary.labels().eq(["steady", "forecast", "mine"]));
    assert_eq!(summary.figure("mine", "corrected")?, summary.figure("mine", "total_days")?);
    assert!(
        summary.figure("forecast", "win_rate_low")? > summary.figure("steady", "win_rate_high")?
    );
    let trace = sandbox.rows("one/trace.csv");
    let weather = |label: &str| {
        let first_days = trace.iter().filter(|row| row["strategy"] == label && row["day"] == "1");
        column(first_days, "sunny")
    };
    assert!(weather("steady").contains(&"1") && weather("steady") == weather("mine"));
    Ok(())
}

#[test]
fn a_new_game_meets_the_closed_form_of_gamblers_ruin() -> Result<()> {
    let summary = with_bot(coin(), |today| today.act("bet", 1.0)).run()?;
    let figure = |name| summary.figure("mine", name).unwrap().unwrap();
    assert!((figure("win_rate") - 0.3).abs() < 0.015 && figure("tied") == 0.0);
    assert!((figure("mean_days") - 3.0 * 7.0).abs() < 0.8);
    assert_eq!([figure("mean_staked"), figure("mean_reliable")], [figure("mean_days"), 1.0]);
    Ok(())
}

#[test]
fn a_bot_chooses_and_quits_and_may_be_the_baseline() -> Result<()> {
    let sandbox = Sandbox::new();
    let scenario = with_bot(Scenario::open("risk")?.set("runs", 1), |today| {
        if today.read("day")? == 2.0 {
            today.quit();
        }
        today.choose("aggressive").and(today.act("stake", 10.0))
    });
    let json = scenario.strategy("flat").out(sandbox.path("o")).run()?.to_json();
    let last = &sandbox.rows("o/trace.csv")[1];
    assert_eq!(["level", "stake", "end"].map(|name| &last[name]), ["aggressive", "10.00", "quit"]);
    assert!(json.contains(r#""baseline": "mine""#));
    Ok(())
}

#[test]
fn mistakes_are_errors_that_name_the_remedy() {
    let (sandbox, pass) = (Sandbox::new(), |scenario| with_bot(scenario, |_| Ok(())));
    let outlined = |change| Scenario::of_game(Coin(change));
    let table: [(Result<Scenario>, &str); 11] = [
        (Ok(with_bot(coin(), |today| today.read("csh").map(drop))), "did you mean `cash`"),
        (Ok(with_bot(coin(), |today| today.act("bet", f64::NAN))), "run 0, day 1: `bet` is NaN"),
        (Ok(with_bot(coin(), |today| today.choose("red"))), "unknown option `red`"),
        (Ok(with_bot(coin(), |_| Err(Error::other("no idea")))), "`mine`, run 0, day 1: no idea"),
        (Ok(pass(pass(coin()))), "two strategies are called `mine`"),
        (Ok(pass(coin()).set("rules.start", 5)), "cannot be set"),
        (Ok(pass(coin()).set("runs", -1)), "the setting runs = -1"),
        (Ok(coin()), "there is no strategy"),
        (outlined(|outline| outline.flow("cash")), "`cash` has a name that is taken"),
        (outlined(|outline| outline.flow("a,b")), "cannot be the name"),
        (outlined(|outline| outline.days(0)), "out of range"),
    ];
    for (scenario, expected) in table {
        let error =
            scenario.and_then(|it| it.out(sandbox.path("o")).run()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
        assert!(!sandbox.path("o").exists());
    }
}

#[test]
fn a_file_starts_programs_only_when_allowed_and_their_failure_is_told() -> Result<()> {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "game = 'risk'\nruns = 5\nstrategies = ['gone=exec:./gone', 'flat']");
    let scenario = Scenario::open(sandbox.path("s.toml"))?;
    assert!(scenario.run().unwrap_err().to_string().contains("would start `./gone`"));
    let summary = scenario.allow_exec(true).run()?;
    assert!(summary.failed().eq(["gone"]) && summary.labels().eq(["flat"]));
    assert!(summary.warnings().any(|warning| warning.contains("cannot start")));
    assert!(summary.figure("gone", "won").is_err());
    Ok(())
}
