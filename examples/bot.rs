//! A bot in Rust, against two built-in systems at roulette: `cargo run --example bot`.

use wagerlab::{Bot, Result, Scenario, Today};

/// The 1-3-2-6 system: press a winning streak through four stakes, and start again after a loss.
struct OneThreeTwoSix {
    base: f64,
    wins: usize,
}

impl Bot for OneThreeTwoSix {
    fn decide(&mut self, today: &mut Today) -> Result<()> {
        self.wins = if today.read("last_result")? > 0.0 { self.wins + 1 } else { 0 };
        today.act("stake", self.base * [1.0, 3.0, 2.0, 6.0][self.wins % 4])
    }
}

/// Roulette, with the bot as the last of three strategies.
pub fn scenario() -> Result<Scenario> {
    Ok(Scenario::open("roulette")?
        .set("runs", 10_000)
        .strategy("flat:stake=20")
        .strategy("martingale:base=20")
        .bot("1-3-2-6", |_| Box::new(OneThreeTwoSix { base: 20.0, wins: 0 })))
}

fn main() -> Result<()> {
    let summary = scenario()?.run()?;
    println!("{summary}");
    if let Some(staked) = summary.figure("1-3-2-6", "mean_staked")? {
        println!("The bot stakes ${staked:.2} in an average run.");
    }
    Ok(())
}
