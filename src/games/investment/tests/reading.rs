//! Scenarios that change the game, and those that are wrong.

use super::*;
use crate::base::error::Place;
use crate::games::investment::defaults::fill_in;

fn event(keys: &str) -> String {
    format!("[[events]]\nname = 'Audit'\nphase = 'evening'\n{keys}")
}

#[test]
fn the_amounts_have_defaults_that_stay_out_of_the_tree() {
    let amounts =
        |rules| read(rules).unwrap().goal.by_key().map(|(_, amount)| amount.to_i64().unwrap());
    assert_eq!(amounts(""), [10_000_000, 1_000_000, 1_000_000_000]);
    assert_eq!(amounts("start = 1_000_001")[1], 1_000_000);
    assert_eq!(amounts("start = 1_000_000")[1], 100_000);
    let mut rules = Node::parse("my.toml", "", &Folder::Current).unwrap();
    fill_in(&mut rules).unwrap();
    assert!(["start", "maintaining", "target"].iter().all(|key| rules.get(key).is_none()));
    assert_eq!(rules.get("events").unwrap().items().unwrap().len(), 17);
}

#[test]
fn changed_rules_are_written_out_and_read_back_alike() {
    let text = format!(
        "start = '$200,000'\ntarget = '1e30'\nprices.gold = 50_000\nrates.fine = 7\n\
        [[events]]\nname = 'petty thievery'\nevery = 2\nset.fine = 'day'\n{}",
        event("chance = '1/3'\ncash = '-fine'")
    );
    let mut rules = Node::parse("my.toml", &text, &Folder::Current).unwrap();
    fill_in(&mut rules).unwrap();
    rules.set("events.catastrophe.enabled", Node::typed("", "false", &Place::Nowhere)).unwrap();
    let game = Investment::read(&rules).unwrap();
    let again = read(&game.resolved().to_toml()).unwrap();
    assert_eq!(again.resolved().to_toml(), game.resolved().to_toml());

    let [run, replay] = [&game, &again].map(|game| play(game, &[(1, Action::BuyGold, 1.0)], 100));
    assert_eq!(run.rows, replay.rows);
    assert_eq!([run.cell(1, "buy_gold"), run.cell(100, "catastrophe")], [-50_000, 0]);
    let words = crate::base::luck::Key::of_event(SEED, "audit").words(RUN, 0);
    for (day, word) in (1..=100).zip(words) {
        let fine = if day % 2 == 0 { day } else { 7 };
        let expected = if word < u32::MAX / 3 { -fine } else { 0 };
        assert_eq!(run.cell(day as usize, "audit"), expected, "day {day}");
    }
}

#[test]
fn only_an_uncertain_event_is_luck() {
    let has_luck = |keys| read(&event(keys)).unwrap().has_luck();
    let keys = ["", "chance = 0", "chance = 1", "chance = 0.5\nenabled = false", "chance = 0.5"];
    assert_eq!(keys.map(has_luck), [false, false, false, false, true]);
}

#[test]
fn mistakes_show_their_line_and_a_remedy() {
    let batch = [
        ("start = 50_000_000".into(), "from $100,000 to $10,000,000"),
        ("start = 200_000\nmaintaining = 200_001".into(), "`maintaining` is too much"),
        ("target = '1e101'".into(), "to 10^100"),
        ("target = 5".into(), "`target` is too little"),
        ("start = 100000.5".into(), "whole amount"),
        ("traget = 5".into(), "did you mean `target`"),
        ("prices.glod = 5".into(), "did you mean `gold`"),
        ("prices.gold = 0".into(), "1 or more"),
        ("prices = 5".into(), "must be a table"),
        ("rates.cash = 5".into(), "name of a rate"),
        ("[events]\nname = 'Rent'".into(), "double brackets"),
        ("[[events]]\nname = 'Catastrophy'".into(), "did you mean `Catastrophe`"),
        ("[[events]]\nname = 'Rent'\n[[events]]\nname = 'rent'".into(), "earlier event"),
        ("[[events]]\nname = 'Gold'\nphase = 'morning'".into(), "second column `gold`"),
        ("[[events]]\nname = 'Rent'\nphase = 'night'".into(), "morning, evening"),
        (event("evry = 2"), "did you mean `every`"),
        (event("every = 0"), "from 1 to"),
        (event("chance = 5"), "\"5%\""),
        (event("when = 'glod > 1'"), "did you mean `gold`"),
        (event("set.rent = 1"), "rent_per_unit"),
    ];
    for (rules, remedy) in batch {
        let error = read(&rules).err().unwrap().to_string();
        assert!(error.contains(remedy) && error.contains("my.toml:"), "{error}");
    }
}

#[test]
fn a_failing_event_names_its_line_run_and_day() {
    let batch = [
        ("cash = '1 / (day - 2)'", "run 3, day 2: division by zero"),
        ("when = '1 / (day - 2)'", "run 3, day 2: division by zero"),
        ("cash = 'pow(cash, cash)'", "run 3, day 1: this number is past the limit"),
        ("cash = '1e1000'", "run 3, day 1: this takes `cash` past the limit of 10^1000"),
        ("gold = '1e1000 + 1'", "run 3, day 1: this takes `gold` past the limit of 10^1000"),
    ];
    for (keys, problem) in batch {
        let game = read(&event(keys)).unwrap();
        let error = SingleRun::new(&game).play(&[], 9).err().unwrap().to_string();
        assert!(error.contains(problem) && error.contains("my.toml:4:"), "{error}");
    }
}
