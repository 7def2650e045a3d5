//! Scenarios, game files, rule files, moves and records as people type and paste them.

use crate::sandbox::{Sandbox, column};

const GAME: &str = "[game]\nname = 'NAME'\n[bets.on]\npays = '1'\n";
const RULES: &str = "game = 'NAME'\n[[rule]]\non = 1\n";
const RUN: &str = "run game.toml -s mine.toml --runs 2 --days 2";

fn played(game: &str, rules: &str) -> String {
    Sandbox::new().write("game.toml", game).write("mine.toml", rules).ok(RUN)
}

#[test]
fn an_accent_may_be_joined_to_its_letter_or_follow_it() {
    let named = |game, rules| played(&GAME.replace("NAME", game), &RULES.replace("NAME", rules));
    let (joined, apart) = ("caf\u{e9}", "cafe\u{301}");
    for (game, rules) in [(apart, apart), (apart, joined), (joined, apart)] {
        assert_eq!(named(game, rules), named(joined, joined));
    }
    // Hindi has marks that join no letter.
    assert!(named("सट्टा", "सट्टा").contains("सट्टा"));
    played(GAME, &format!("game = 'NAME'\n[params]\n'{apart}' = 1\n[[rule]]\non = '{apart} + 1'"));
}

#[test]
fn a_markdown_fence_is_passed_over_and_lines_keep_their_numbers() {
    let fenced = |text: &str| format!("\r\n```toml\r\n{text}```\r\n");
    assert_eq!(played(&fenced(GAME), &fenced(RULES)), played(GAME, RULES));
    let error = Sandbox::new().write("s.toml", fenced("game = 'rsk'\n")).refused("run s.toml");
    assert!(error.contains("s.toml:3:"), "{error}");
}

#[test]
fn a_dash_is_a_minus() {
    let staking = |stake: &str| played(GAME, &RULES.replace('1', stake));
    assert_eq!(staking("'9 – 5 − 1'"), staking("3"));
}

#[test]
fn a_column_that_numbers_the_rows_is_not_played_as_their_results() {
    let (sandbox, run) = (Sandbox::new(), "run wheel --data s.csv -s flat");
    let error = sandbox.write("s.csv", "spin\n1\n2\n3\n4\n").refused(run);
    assert!(error.contains("column 1 (`spin`) only numbers the rows"), "{error}");
    sandbox.write("s.csv", "pocket\n1\n2\n3\n4\n").ok(run);
    sandbox.write("s.csv", "spin\n1\n2\n3\n17\n").ok(run);
}

#[test]
fn utf16_without_its_mark_is_refused_by_name() {
    let wide = Vec::from_iter("game = 'risk'\n".encode_utf16().flat_map(u16::to_le_bytes));
    let error = Sandbox::new().write("s.toml", wide).refused("run s.toml");
    assert!(error.contains("UTF-16 without its byte-order mark"), "{error}");
}

#[test]
fn moves_are_read_as_a_spreadsheet_saves_them() {
    let run = "run risk -s mine=m.csv --runs 1 --seed 1 --set rules.start=5000 --out out";
    for moves in [
        "run,day,action,amount,choice\n0,1,stake,1234.5,aggressive\n0,2,stop,,\n",
        "run;day;action;amount;choice\n0;1;stake;1.234,50 €;aggressive\n0;2;stop;;\n",
        "My game\n\nDay,Run,Note,Action,Choice,Amount\n1,0,bold,Stake,aggressive,\"$1,234.50\"\n2,0,,STOP",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("m.csv", moves).ok(run);
        assert_eq!(column(&sandbox.rows("out/runs.csv"), "staked"), ["1234.50"], "{moves}");
    }
    for (moves, refusal) in [
        ("run;day;action;amount;choice\n0;1;buy;1.500;\n0;2;stop;;\n", "line 2: `1.500` may have"),
        ("run,day,action,amount,choice\n0,1,buy,1,500,\n0,2,stop,,\n", "line 2: the row has more"),
    ] {
        let error = Sandbox::new().write("m.csv", moves).refused("run stock -s m.csv --runs 1");
        assert!(error.contains(refusal), "{error}");
    }
}
