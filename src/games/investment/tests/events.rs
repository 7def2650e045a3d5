//! Each event at the edges of its condition, and the order of those that fall together.

use super::*;
use crate::games::investment::game::DaySchedule;
use crate::games::investment::state::{CASH, GOLD, REAL_ESTATE};
use crate::sim::game::DayEvent;
use crate::sim::game::scalar::{Notes, RunDay, ScalarGame};

/// The change that the event `name`, all alone, makes to cash and real estate on a day.
fn change(name: &str, number: u32, [cash, real_estate, gold]: [i64; 3]) -> [i64; 2] {
    let mut game = read("").unwrap();
    game.events.retain(|event| name.split(" + ").any(|name| event.name == name));
    let (mut state, mut schedule, mut notes) =
        (game.start(), DaySchedule::default(), Notes::default());
    [state[CASH], state[REAL_ESTATE], state[GOLD]] = [cash, real_estate, gold].map(Amount::new);
    game.schedule(number, &mut schedule);
    let mut day = RunDay::rehearsal(number, &mut notes);
    game.morning(&mut state, &schedule, &mut day).unwrap();
    game.evening(&mut state, &schedule, &mut day).unwrap();
    [state[CASH].to_i64().unwrap() - cash, state[REAL_ESTATE].to_i64().unwrap() - real_estate]
}

#[test]
fn events_keep_to_their_days() {
    let batch = [
        ("End of season", 60, [1000, 0]),
        ("Homeowner's bonus", 40, [55_000, 0]),
        ("Lucky bonus", 200, [70_001, 0]),
        ("Earthquake", 50, [0, -1]),
        ("Petty thievery", 13, [-100, 0]),
        ("Rent", 30, [200_000, 0]),
        ("Gold income", 10, [30_000, 0]),
        ("Catastrophe", 100, [-35_010, 0]),
    ];
    for (name, every, effect) in batch {
        let days = [1, every - 1, every, every + 1, 2 * every];
        let changes = days.map(|day| change(name, day, [70_001, 2, 3]));
        assert_eq!(changes, [[0, 0], [0, 0], effect, [0, 0], effect], "{name}");
    }
    let bonus = |day: &u32| change("Prime bonus", *day, [0, 0, 0]) == [5869, 0];
    let days = [1, 2, 3, 4, 5, 7, 11, 13, 20, 22, 27, 77, 78, 207, 222, 777, 2357];
    assert_eq!(
        Vec::from_iter(days.into_iter().filter(bonus)),
        [2, 3, 5, 7, 22, 27, 77, 222, 777, 2357]
    );
}

#[test]
fn events_keep_to_their_conditions() {
    let (gold_drop, oversupply) =
        ("Gold value drop + Gold income", "Real estate oversupply + Rent");
    let batch = [
        ("Homeowner's bonus", 40, [1, 0, 0], 0),
        ("Homeowner's bonus", 40, [1, 1, 0], 55_000),
        ("Earthquake", 50, [1, 1, 0], 0),
        ("Petty thievery", 13, [50_000, 0, 0], 0),
        ("Petty thievery", 13, [50_001, 0, 0], -100),
        (gold_drop, 20, [1, 0, 3], 30_000),
        (gold_drop, 30, [1, 0, 3], 15_000),
        (oversupply, 60, [1, 2, 0], 200_000),
        (oversupply, 90, [1, 2, 0], 80_000),
        ("Relief", 1, [49_999, 0, 0], 5000),
        ("Relief", 1, [50_000, 0, 0], 0),
        ("Interest", 1, [-5000, 0, 0], 0),
        ("Interest", 1, [0, 0, 0], 0),
        ("Interest", 1, [1, 0, 0], 10),
        ("Interest", 1, [1000, 0, 0], 10),
        ("Interest", 1, [1001, 0, 0], 20),
        ("Wealth interest", 1, [-600_000, 0, 0], 0),
        ("Wealth interest", 1, [499_999, 0, 0], 0),
        ("Wealth interest", 1, [500_000, 0, 0], 5000),
        ("Wealth interest", 1, [1_000_001, 0, 0], 20_010),
        ("Flat real estate tax", 1, [1, 0, 0], 0),
        ("Flat real estate tax", 1, [1, 1, 0], -1000),
        ("Flat real estate tax", 1, [1, 5, 0], -1000),
        ("Real estate tax", 1, [1, 0, 3], 0),
        ("Real estate tax", 1, [1, 5, 0], -10_000),
        ("Gold tax", 1, [1, 2, 0], 0),
        ("Gold tax", 1, [1, 0, 3], -1500),
        ("Catastrophe", 100, [-40, 0, 0], 0),
        ("Catastrophe", 100, [0, 0, 0], 0),
        ("Catastrophe", 100, [1, 0, 0], -10),
        ("Catastrophe", 100, [20, 0, 0], -10),
        ("Catastrophe", 100, [21, 0, 0], -20),
    ];
    for (name, day, position, cash) in batch {
        assert_eq!(change(name, day, position), [cash, 0], "{name} with {position:?}");
    }
}

/// What happens on `day` to a player who wakes with 1,000,000, three units and two bars.
fn story(day: u32) -> Vec<DayEvent> {
    let reset = "[[events]]\nname = 'Reset'\nphase = 'evening'\ncash = '1_000_000 - cash'\n\
        real_estate = '3 - real_estate'\ngold = '2 - gold'";
    let game = read(&format!("maintaining = 100_000\n{reset}")).unwrap();
    let run = play(&game, &[], day);
    let today = run.batch.news(0).iter().filter(|event| event.day == day);
    today.filter(|event| !event.what.starts_with("Reset")).cloned().collect()
}

#[test]
fn events_that_fall_together_keep_their_order() {
    let season = ("End of season", 1000);
    let home = ("Homeowner's bonus", 55_000);
    let quake = ("Earthquake (real estate from 3 to 2)", 0);
    let drop = ("Gold value drop (income per bar from 10,000 to 5,000 today)", 0);
    let glut = ("Real estate oversupply (rent per unit from 100,000 to 40,000 today)", 0);
    let (lucky, flat, gold) = ("Lucky bonus", ("Flat real estate tax", -1000), ("Gold tax", -1000));
    let (wealth, tax) = ("Wealth interest", "Real estate tax");
    #[rustfmt::skip]
    let batch: [(u32, &[(&str, i64)]); 4] = [
        (200, &[home, (lucky, 1_055_000), quake, ("Interest", 21_100), (wealth, 85_250),
            ("Gold income", 20_000), flat, (tax, -4000), gold, ("Catastrophe", -1_115_180)]),
        (360, &[season, home, drop, glut, ("Interest", 10_560), (wealth, 21_340),
            ("Rent", 120_000), ("Gold income", 10_000), flat, (tax, -6000), gold]),
        (600, &[season, home, (lucky, 1_056_000), quake, drop, ("Interest", 21_120),
            (wealth, 85_330), ("Rent", 200_000), ("Gold income", 10_000), flat, (tax, -4000), gold,
            ("Catastrophe", -1_211_230)]),
        (1800, &[season, home, (lucky, 1_056_000), quake, drop, glut, ("Interest", 21_120),
            (wealth, 85_330), ("Rent", 80_000), ("Gold income", 10_000), flat, (tax, -4000), gold,
            ("Catastrophe", -1_151_230)]),
    ];
    for (day, expected) in batch {
        let story = story(day);
        let told =
            story.iter().map(|event| (event.what.as_str(), event.cash_change.to_i64().unwrap()));
        assert_eq!(told.collect::<Vec<_>>(), expected, "day {day}");
    }
}
