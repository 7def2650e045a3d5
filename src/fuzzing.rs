//! What the targets under `fuzz/` call. Whatever the bytes, each function must return soon: an
//! error is a right answer, and a panic, a hang or a great deal of memory is not.

use std::path::{Path, PathBuf};

use crate::base::error::{Place, Result};
use crate::base::lanes::VectorPath;
use crate::base::money::{self, Amount, Currency};
use crate::base::text;
use crate::formats::document::{Folder, Node};
use crate::output::folder::SUMMARY_JSON;
use crate::output::{analysis, summary, terminal};
use crate::players::person::amounts;
use crate::players::program::read_answer;
use crate::sim::engine::{self, Job, Monitor};
use crate::study::analysis::Sources;
use crate::study::command::Results;
use crate::study::experiment::{Grid, Varied};
use crate::study::meter::Meter;
use crate::study::scenario::Draft;

const GAMES: [&str; 3] = ["risk", "stock", "investment"];

/// An expression, in a rule file and in an event.
pub fn expression(bytes: &[u8]) {
    let quoted = toml::Value::from(text::decode(bytes).to_string());
    let rules = format!("game = 'risk'\nmemory.m = 1\n[[rule]]\nstake = 1\nset.m = {quoted}");
    with_file(rules.as_bytes(), |path| play_spec("risk", &format!("x={}", path.display())));
    let event = format!("name = 'x'\nphase = 'morning'\ncash = {quoted}");
    let file = format!("game = 'investment'\nstrategies = ['idle']\n[[rules.events]]\n{event}");
    scenario(file.as_bytes());
}

/// An amount, in a file, in a flag and as a person types it.
pub fn amount(bytes: &[u8]) {
    let typed = text::decode(bytes);
    let node = Node::typed("start", &typed, &Place::Nowhere);
    tell(node.share());
    tell(node.count(0, u64::MAX));
    if let Ok(number) = node.number() {
        let written = money::fraction_text(&number);
        assert_eq!(money::parse_number(&written).ok(), Some(number), "written as {written}");
    }
    for currency in [Currency::Cents, Currency::Units] {
        tell(node.money(currency).map(|amount| currency.pretty(&amount)));
        drop(amounts::money(&typed, currency).map(|amount| money::brief(&amount)));
    }
    drop(amounts::count(&typed, "bars", &Amount::new(25)));
}

/// A graph, which every evaluator must work out as its plain definition does.
pub fn kernel(bytes: &[u8]) {
    crate::sim::kernel::tests::Case::new(bytes).check_every_evaluator();
}

/// What follows `-s`.
pub fn spec(bytes: &[u8]) {
    GAMES.iter().for_each(|game| tell(play_spec(game, &text::decode(bytes))));
}

/// What follows `--vary`.
pub fn vary(bytes: &[u8]) {
    tell(Varied::parse(&text::decode(bytes)).and_then(|varied| {
        drop([0, varied.count() - 1].map(|index| varied.value(index)));
        Grid::new(Draft::open(Path::new("roulette"))?, vec![varied])
    }));
}

/// A price file.
pub fn prices(bytes: &[u8]) {
    with_file(bytes, |path| {
        let mut draft = Draft::open(Path::new("stock-history"))?;
        draft.set("rules.market.file", &path.to_string_lossy(), &Place::Nowhere)?;
        draft.set_strategies(&["hold".into()])?;
        play(draft)
    });
}

/// A log of bets, a list of spins, or bars.
pub fn record(bytes: &[u8]) {
    for (game, strategy) in [("bets", "as-played"), ("wheel", "flat"), ("portfolio", "hold")] {
        with_file(bytes, |path| {
            let mut draft = Draft::open(Path::new(game))?;
            draft.use_data(&path.to_string_lossy(), &Place::Nowhere)?;
            draft.set_strategies(&[strategy.into()])?;
            play(draft)
        });
    }
}

/// A `trace.csv` or a `runs.csv`.
pub fn table(bytes: &[u8]) {
    with_file(bytes, |path| {
        let sources = Sources { folder: PathBuf::from(path), ..Sources::find(path, [""; 2])? };
        let found =
            sources.analyze(SUMMARY_JSON, &Meter::new(&Monitor::default(), "reading", 0))?;
        drop((analysis::json(&found), terminal::render(&analysis::document(&found, true))));
        Ok(())
    });
}

/// A line from a program.
pub fn answer(bytes: &[u8]) {
    thread_local! {
        static RULES: [std::sync::Arc<dyn crate::sim::game::Game>; 3] =
            GAMES.map(|game| Draft::open(Path::new(game)).and_then(|draft| draft.load_rules()).unwrap());
    }
    for rules in RULES.with(Clone::clone) {
        if let Ok(today) = read_answer(bytes, rules.schema()) {
            assert!(today.amounts.iter().all(|amount| amount.is_finite() && *amount >= 0.0));
        }
    }
}

/// A whole scenario.
pub fn scenario(bytes: &[u8]) {
    let root = Node::parse("fuzz.toml", &text::decode(bytes), &Folder::Current);
    tell(root.and_then(Draft::new).and_then(play));
}

/// A whole game file, with its own strategies and with one that orders a little of everything.
pub fn game_file(bytes: &[u8]) {
    with_file(bytes, |path| {
        let mut draft = Draft::open(path)?;
        tell(play(draft.clone()));
        let game = draft.load_rules()?;
        let orders = game.schema().actions.iter().map(|action| Node::of_text(&action.name, "day"));
        let name = Node::of_text("game", &game.schema().game);
        let rules = Node::of_table("", [name, Node::of_list("rule", [Node::of_table("", orders)])]);
        with_file(rules.to_toml().as_bytes(), |rules| {
            draft.set_strategies(&[format!("x={}", rules.display())])?;
            play(draft)
        });
        Ok(())
    });
}

/// A whole rule file.
pub fn rule_file(bytes: &[u8]) {
    for game in GAMES {
        with_file(bytes, |path| play_spec(game, &format!("x={}", path.display())));
    }
}

fn play_spec(game: &str, spec: &str) -> Result<()> {
    let mut draft = Draft::open(Path::new(game))?;
    draft.set_strategies(&[spec.to_owned()])?;
    play(draft)
}

/// A few days of two runs. No program is allowed to start, and `optimal` takes too long.
fn play(draft: Draft) -> Result<()> {
    let mut scenario = draft.resolve()?;
    if scenario.entries.iter().any(|entry| entry.spec.name.eq_ignore_ascii_case("optimal")) {
        return Ok(());
    }
    scenario.entrants.iter_mut().for_each(|entrant| entrant.day_limit = entrant.day_limit.min(3));
    let monitor = Monitor::default();
    let job = Job { runs: 0..2, ..scenario.job(VectorPath::fastest(), &monitor) };
    let results = Results::new(scenario.context(), engine::play_on(&job, &[])?);
    drop((summary::json(&results.summary), scenario.saved(&[])));
    Ok(())
}

fn with_file(bytes: &[u8], read: impl FnOnce(&Path) -> Result<()>) {
    let file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    tell(read(file.path()));
}

/// Renders the error, which must be safe to show on a terminal.
fn tell<T>(result: Result<T>) {
    if let Err(error) = result {
        let message = error.to_string();
        assert!(!message.contains(|c: char| c.is_control() && c != '\n'), "{message:?}");
    }
}

#[test]
fn every_seed_and_every_finding_is_answered() {
    let targets = [
        ("amount", amount as fn(&[u8])),
        ("answer", answer),
        ("expression", expression),
        ("game_file", game_file),
        ("kernel", kernel),
        ("prices", prices),
        ("record", record),
        ("rule_file", rule_file),
        ("scenario", scenario),
        ("spec", spec),
        ("table", table),
        ("vary", vary),
    ];
    for (name, target) in targets {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(name);
        for seed in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            println!("{}", seed.display());
            target(&std::fs::read(seed).unwrap());
        }
    }
}
