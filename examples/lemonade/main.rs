//! A whole new game: `cargo run --example lemonade -- [FOLDER]`.
//!
//! Each morning you make cups of lemonade, and what is not sold by evening is poured away. Sun
//! brings customers, and the weather tends to stay as it was.

use wagerlab::{Day, Game, Outline, Result, Scenario, Unit};

/// Money is in cents.
struct Lemonade {
    cost: i64,
    price: i64,
    rent: i64,
}

#[derive(Default)]
struct Stand {
    sunny: bool,
    sold: i64,
}

impl Game for Lemonade {
    type State = Stand;

    fn outline(&self) -> Outline<Stand> {
        Outline::<Stand>::new("lemonade", 2_000)
            .target(10_000)
            .days(60)
            .field("sunny", Unit::Count, |stand| stand.sunny.into())
            .field("sold", Unit::Count, |stand| stand.sold)
            .action("make", Unit::Count)
            .luck("weather")
            .luck("customers")
            .flow("lemons")
            .flow("sales")
            .flow("rent")
    }

    fn start(&self) -> Stand {
        Stand::default()
    }

    fn play(&self, stand: &mut Stand, day: &mut Day) -> Result<()> {
        let cups = day.order("make", day.cash() / self.cost)?;
        day.stake(cups * self.cost);
        day.book("lemons", -cups * self.cost)?;

        stand.sunny ^= day.luck("weather")? < 0.2;
        let fewest = if stand.sunny { 25 } else { 0 };
        stand.sold = cups.min(fewest + (day.luck("customers")? * 16.0) as i64);
        day.book("sales", stand.sold * self.price)?;
        day.book("rent", -self.rent)
    }
}

/// The game with one rule file, played two ways.
pub fn scenario() -> Result<Scenario> {
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lemonade/forecast.toml");
    Ok(Scenario::of_game(Lemonade { cost: 20, price: 50, rent: 150 })?
        .set("about", "A lemonade stand: does it pay to watch the weather?")
        .strategy(&format!("steady={rules}:after_sun=20,after_rain=20"))
        .strategy(&format!("forecast={rules}")))
}

fn main() -> Result<()> {
    let scenario = match std::env::args_os().nth(1) {
        Some(folder) => scenario()?.out(folder),
        None => scenario()?,
    };
    print!("{}", scenario.run()?);
    Ok(())
}
