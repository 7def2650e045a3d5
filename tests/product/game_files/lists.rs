//! Lists and tables, in game files and in rule files.

use proptest::prelude::*;

use super::{failure, figure, number, with_game};
use crate::sandbox::{Sandbox, column, seeded};

const SLOT: &str = r#"
[rules]
start = 100
strip = [0, 1, 0, 2, 0, 1, 3, 0, 2, 1, 0, 4]
three_pay = [4, 10, 25, 50, 100]
[luck]
stop1 = "integer(0, len(strip) - 1)"
stop2 = "integer(0, len(strip) - 1)"
stop3 = "integer(0, len(strip) - 1)"
[let]
a = "strip[stop1]"
b = "strip[stop2]"
c = "strip[stop3]"
[bets]
spin = "if(a == b and b == c, three_pay[a], (a == 0) + (b == 0) + (c == 0) == 2) - 1"
"#;

fn trace(sandbox: &Sandbox, arguments: &str, name: &str) -> Vec<f64> {
    sandbox.ok(&format!("run it.toml {arguments} --runs 1 --trace 1 --out out --force"));
    column(&sandbox.rows("out/trace.csv")[1..], name).into_iter().map(number).collect()
}

#[test]
fn a_slot_machine_has_its_exact_yield_and_a_flag_changes_its_table() {
    let sandbox = with_game(SLOT);
    let yielded = |flags: &str| {
        figure(&sandbox, &format!("it.toml -s flat:stake=1 --exact --days 3 {flags}"), "yield")
    };
    assert!((yielded("") + 83.0 / 1728.0).abs() < 1e-12);
    assert!(yielded("--set rules.three_pay[4]=183").abs() < 1e-12);
    assert!(yielded("--set rules.three_pay=[4,10,25,50,183]").abs() < 1e-12);
    let goal = "tune it.toml -s flat:stake=1 --exact --days 1 --vary rules.three_pay[4]=0..999 --goal mean_final=100";
    assert_eq!(sandbox.json(goal)["value"], 183);
    assert!(failure(&sandbox, "run it.toml --set rules.three_pay[5]=1").contains("from 0 to 4"));
}

#[test]
fn the_built_in_slots_return_what_their_reels_and_prizes_say() {
    let file: toml::Table = Sandbox::new().ok("show slots").parse().unwrap();
    let table = |name: &str| -> Vec<Vec<usize>> { file["rules"][name].clone().try_into().unwrap() };
    let (reels, prizes) = (table("reels"), table("prizes"));
    let (mut returned, mut hits, mut bonuses, chance) = (0.0, 0.0, 0.0, 1.0 / 8000.0);
    for stops in 0..8000 {
        let [a, b, c] = [reels[0][stops % 20], reels[1][stops / 20 % 20], reels[2][stops / 400]];
        let prize = prizes[a][if a != b { 0 } else { 1 + usize::from(b == c) }] as f64;
        returned += chance * prize;
        hits += chance * f64::from(prize > 0.0);
        bonuses += chance * f64::from([a, b, c] == [5; 3]);
    }
    let misses = 1.0 - hits;
    let exact = |name| figure(&Sandbox::new(), "slots --exact", name);
    assert!((1.0 + exact("yield") - returned * (1.0 + 3.0 * 2.0 * bonuses)).abs() < 1e-10);
    assert!(
        (exact("mean_hit_rate") - hits - bonuses * (1.0 - misses * misses * misses)).abs() < 1e-10
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Short tables are compared and long ones looked up.
    #[test]
    fn a_table_gives_the_number_at_each_position(rows in prop::collection::vec(prop::collection::vec(-9..9, 1..25), 1..6)) {
        let table = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|&tenths| f64::from(tenths) / 10.0))));
        let sandbox = with_game(&format!(
            "[rules]\ntable = {table:?}\n[state]\ngot = 0\n[let]\nrow = 'day % len(table)'\n\
             [[step]]\nset.got = 'table[row][day % len(table[row])]'"
        ));
        let expected = (1..=150).map(|day| &table[day % table.len()][day % table[day % table.len()].len()]);
        prop_assert_eq!(trace(&sandbox, "--days 150", "got"), Vec::from_iter(expected.copied()));
    }
}

#[test]
fn a_step_and_a_rule_set_their_lists_by_position() {
    let sandbox = with_game(
        "[state]\nlast = [0, 0, 0]\n[actions]\ntold = 'count'\n\
         [[step]]\nset.'last[day % 3]' = 'day'\n[[step]]\nwhen = 'day == 4'\nset.last = ['last[2]', 'last_1', 'last[0]']",
    );
    sandbox.write(
        "mine.toml",
        "game = 'it'\n[params]\nworths = [1, 10]\n[memory]\nsums = [0, 0]\n\
         [[rule]]\nset.'sums[day % 2]' = 'sums[day % 2] + last[2]'\ntold = 'sums[0] * worths[0] + sums[1] * worths[1]'",
    );
    assert_eq!(trace(&sandbox, "-s mine.toml --days 6", "last_2"), [0., 2., 2., 3., 5., 5.]);
    assert_eq!(trace(&sandbox, "-s mine.toml --days 6", "told"), [0., 0., 0., 20., 22., 52.]);
    assert_eq!(trace(&sandbox, "-s mine.toml:worths=[2,-0] --days 6", "told")[5], 4.0);
    assert_eq!(trace(&sandbox, "-s mine.toml:worths[1]=100 --days 6", "told")[5], 502.0);
    assert_eq!(figure(&sandbox, "it.toml --set 'rules.win_when=last[2] == 5'", "mean_days"), 5.0);
}

#[test]
fn a_position_outside_is_an_error_only_where_it_counts() {
    let play = |step: &str| {
        with_game(&format!("[rules]\nfew = [5, 6, 7]\n[state]\nown = [0, 0]\n[[step]]\n{step}"))
    };
    for step in [
        "cash = 'if(day < 3, few[day], 0)'",
        "when = 'day < 3 and few[day] > 0'\ncash = 'few[day]'",
    ] {
        assert_eq!(figure(&play(step), "it.toml --days 9", "mean_final"), 1013.0);
    }
    for (step, told) in [
        ("cash = 'few[day]'", "`few` has no position 3 on day 3 of run 0 --> it.toml:8"),
        ("cash = 'few[day / 2]'", "no position 0.5 on day 1"),
        ("set.'own[day]' = 1", "`own` has no position 2 on day 2"),
        ("set.own = 1", "is a list of 2"),
        ("cash = 'few'", "`few` is a list"),
        ("cash = 'few[0][0]'", "as in few[0]"),
        ("cash = 'day[0]'", "not a list"),
        ("[figures]\nlast = 'few[day]'", "no position 3 on day 3"),
        ("[luck]\ndie = 'integer(1, few[3])'", "`few` has no position 3"),
    ] {
        let failure = failure(&play(step), "run it.toml --days 3");
        assert!(failure.contains(told), "{step}: {failure}");
    }
    let sandbox = play("cash = 1");
    sandbox.write(
        "mine.toml",
        "game = 'it'\n[[rule]]\nwhen = 'day == 3'\n[[rule]]\nquit = 'few[day] == 0'",
    );
    assert!(
        failure(&sandbox, "run it.toml -s mine.toml")
            .contains("no position 4 on day 4 of run 0 --> mine.toml:5")
    );
}
