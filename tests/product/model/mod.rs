//! Random scenarios and rule files, played by the binary and by a slow, obvious model: one run at
//! a time, in integers, with `rand_chacha` and with the whole past kept. They agree to the cent.

mod games;
mod rules;

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sandbox::{Sandbox, seeded};
use games::{Game, Risk, Stock};
use rules::{RuleFile, Thinker};

/// More than a tile, so that runs change lanes and tiles.
const RUNS: u64 = 150;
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

fn agrees<G: Game>(game: &G, file: &RuleFile, seed: u64, days: u32) -> Result<(), TestCaseError> {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game.toml()).write("it.toml", file.toml(G::NAME));
    sandbox.ok(&format!("run game.toml -s it=it.toml --runs {RUNS} --trace {TRACED} --seed {seed} --days {days} --out o"));
    let (runs, trace) = (sandbox.read("o/runs.csv"), sandbox.read("o/trace.csv"));
    let (mut runs, mut trace) = (runs.lines().skip(1), trace.lines().skip(1));
    for run in 0..RUNS {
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
    #![proptest_config(seeded(100))]

    #[test]
    fn risk_agrees_with_the_model(game in Risk::any(), file in RuleFile::any::<Risk>(), seed in any::<u64>(), days in 1..50u32) {
        agrees(&game, &file, seed, days)?;
    }

    #[test]
    fn stock_agrees_with_the_model(game in Stock::any(), file in RuleFile::any::<Stock>(), seed in any::<u64>(), days in 1..50u32) {
        agrees(&game, &file, seed, days)?;
    }
}
