//! Random scenarios and rule files, played by the binary and by a slow, obvious model: one run at
//! a time, in integers, with `rand_chacha` and with the whole past kept. They agree to the cent.

mod game_files;
mod games;
mod rules;

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sandbox::{Output, Sandbox, seeded};
use games::{Game, Risk, Stock};
use rules::{RuleFile, Thinker};

/// Enough that runs change lanes.
const FEW_RUNS: u64 = 150;
/// Enough for batches of two tiles, so that runs change tiles too.
const MANY_RUNS: u64 = 4000;
const PATHS: [&str; 4] = ["portable", "avx2", "avx512", "neon"];
const TRACED: u64 = 5;

fn word(seed: u64, source: u8, run: u64, index: u64) -> u32 {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = source;
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(run);
    generator.set_word_pos(index.into());
    generator.next_u32()
}

fn money(cents: i128) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

/// The run's row of `runs.csv` and its rows of `trace.csv`.
fn play<G: Game>(
    game: &G,
    file: &RuleFile,
    seed: u64,
    days: u32,
    run: u64,
) -> (String, Vec<String>) {
    let (mut game, mut thinker) = (game.clone(), Thinker::new(file));
    let (start, target) = (game.worth(), game.target());
    let (mut peak, mut drawdown, mut staked, mut corrected, mut day) = (start, 0, 0, 0, 0);
    let mut trace = vec![format!(
        "{run},it,0,{},{},{},0",
        money(game.cash()),
        money(start),
        game.opening_cells()
    )];
    let end = loop {
        if let Some(end) = game.end().or((day == days).then_some("days")) {
            break end;
        }
        let field = |name: &str| match name {
            "day" => f64::from(day + 1),
            "days_left" => f64::from(days - day),
            "start" => start as f64 / 100.0,
            "cash" => game.cash() as f64 / 100.0,
            "worth" => game.worth() as f64 / 100.0,
            "peak" => peak as f64 / 100.0,
            _ => game.field(name),
        };
        let Some(orders) = thinker.decide(&field, &|index| word(seed, 1, run, index)) else {
            break "quit";
        };
        let played = game.play(&orders, word(seed, 0, run, day.into()));
        day += 1;
        peak = peak.max(game.worth());
        drawdown = drawdown.max(peak - game.worth());
        staked += played.staked;
        corrected += u8::from(played.corrected);
        trace.push(format!(
            "{run},it,{day},{},{},{},{}",
            money(game.cash()),
            money(game.worth()),
            played.cells,
            u8::from(played.corrected)
        ));
    };
    let won = end == "target" || target.is_none() && game.worth() > start && end != "ruin";
    let outcome = if won {
        "won"
    } else if end == "ruin" || game.worth() < start {
        "lost"
    } else {
        "tied"
    };
    let last = trace.len() - 1;
    let trace = trace.iter().enumerate().map(|(row, cells)| {
        if row == last { format!("{cells},{end},{outcome}") } else { format!("{cells},,") }
    });
    let [worth, peak, drawdown, staked] = [game.worth(), peak, drawdown, staked].map(money);
    (
        format!("{run},it,{outcome},{end},{day},{worth},{peak},{drawdown},{staked},{corrected}"),
        trace.collect(),
    )
}

/// `path` is the vector path: machine code unless it is `portable`.
fn agrees<G: Game>(
    game: &G,
    file: &RuleFile,
    seed: u64,
    days: u32,
    count: u64,
    path: &str,
) -> Result<(), TestCaseError> {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game.toml()).write("it.toml", file.toml(G::NAME));
    let line = format!(
        "run game.toml -s it=it.toml --runs {count} --trace {TRACED} --seed {seed} --days {days} --out o"
    );
    let output = Output::of(sandbox.command(&line).env("WAGERLAB_VECTOR", path));
    if output.stderr.contains("this processor has no vector path") {
        return Ok(());
    }
    prop_assert_eq!(output.status, Some(0), "{}", output.stderr);
    let (runs, trace) = (sandbox.read("o/runs.csv"), sandbox.read("o/trace.csv"));
    let (mut runs, mut trace) = (runs.lines().skip(1), trace.lines().skip(1));
    for run in 0..count {
        let (row, days) = play(game, file, seed, days, run);
        for day in days.iter().filter(|_| run < TRACED) {
            prop_assert_eq!(
                trace.next(),
                Some(day.as_str()),
                "{}{}",
                game.toml(),
                file.toml(G::NAME)
            );
        }
        prop_assert_eq!(runs.next(), Some(row.as_str()), "{}{}", game.toml(), file.toml(G::NAME));
    }
    prop_assert_eq!((runs.next(), trace.next()), (None, None));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn risk_agrees_with_the_model(game in Risk::any(), file in RuleFile::any::<Risk>(), seed in any::<u64>(), days in 1..50u32) {
        PATHS.iter().try_for_each(|path| agrees(&game, &file, seed, days, FEW_RUNS, path))?;
    }

    #[test]
    fn stock_agrees_with_the_model(game in Stock::any(), file in RuleFile::any::<Stock>(), seed in any::<u64>(), days in 1..50u32) {
        PATHS.iter().try_for_each(|path| agrees(&game, &file, seed, days, FEW_RUNS, path))?;
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn runs_of_risk_keep_all_that_is_theirs_when_they_change_tiles(game in Risk::any()) {
        agrees(&game, &RuleFile::with_much_to_remember::<Risk>(), 1, 50, MANY_RUNS, "")?;
    }

    #[test]
    fn runs_of_stock_keep_all_that_is_theirs_when_they_change_tiles(game in Stock::any()) {
        agrees(&game, &RuleFile::with_much_to_remember::<Stock>(), 1, 50, MANY_RUNS, "")?;
    }
}

/// Shards of up to 3,072 runs never have a second tile.
#[test]
fn runs_of_investment_keep_all_that_is_theirs_when_they_change_tiles() {
    let sandbox = Sandbox::new();
    let rule = "buy_gold = 'm + (sma(cash, 3) > lag(cash, 18)) < 2 * random()'\nset.m = '(m + random()) % 2'";
    sandbox.write(
        "it.toml",
        format!("game = 'investment'\nmemory.m = 0\n[[rule]]\n{rule}\nquit = 'random() < 0.03'"),
    );
    let line = "run investment-shocks -s it.toml --set rules.start=900000 --runs 6000 --days 50 --seed 1 --trace 0";
    sandbox.ok(&format!("{line} --out whole"));
    (1..=2).for_each(|part| drop(sandbox.ok(&format!("{line} --shard {part}/2 --out part{part}"))));
    sandbox.ok("merge part1 part2 --out joined");
    assert!(sandbox.read("whole/runs.csv") == sandbox.read("joined/runs.csv"));
}
