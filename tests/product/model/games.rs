//! The games in cents, as their manual words them.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use statrs::distribution::{ContinuousCDF, Normal};

use super::money;
use super::rules::Orders;

const CEILING: i128 = 1_000_000_000_000_000;

pub struct Played {
    pub cells: String,
    pub staked: i128,
    pub corrected: bool,
}

pub trait Game: Clone + 'static {
    const NAME: &str;
    const ACTIONS: &[&str];
    const LEVELS: usize;
    const MONEY_FIELDS: &[&str];
    const OTHER_FIELDS: &[&str];

    fn toml(&self) -> String;
    fn cash(&self) -> i128;
    fn worth(&self) -> i128;
    fn target(&self) -> Option<i128>;
    fn field(&self, name: &str) -> f64;
    fn end(&self) -> Option<&'static str>;
    fn opening_cells(&self) -> String;
    fn play(&mut self, orders: &Orders, word: u32) -> Played;
}

fn amounts(keys: &[(&str, Option<i128>)]) -> String {
    keys.iter().filter_map(|(key, cents)| Some(format!("{key} = {}\n", money((*cents)?)))).collect()
}

/// Everyday sums, and some close to the ceiling.
fn start() -> impl Strategy<Value = i128> {
    prop_oneof![3 => 100..300_000i128, 1 => CEILING / 5000..CEILING]
}

/// A chance in 97ths, and a reward as a fraction.
type Payout = (i128, (i128, i128));

#[derive(Clone, Debug, Default)]
pub struct Risk {
    cash: i128,
    target: Option<i128>,
    step: i128,
    min_stake: i128,
    max_stake: Option<i128>,
    cap: Option<i128>,
    levels: Vec<Vec<Payout>>,
    last_stake: i128,
    last_result: i128,
    streak: i32,
}

impl Risk {
    pub fn any() -> impl Strategy<Value = Self> {
        let reward = || {
            prop_oneof![(-1..4i128, Just(1)), (-99..300i128, select(&[100, 137, 1_000_003][..]))]
        };
        let level = prop_oneof![
            prop::collection::vec((0..=97i128, reward()), 1),
            prop::collection::vec((0..=32i128, reward()), 2..4)
        ];
        let percent = || option::of(100..400i128);
        let limits = (
            start(),
            percent(),
            percent(),
            select(&[1, 1, 1, 5, 49][..]),
            1..4i128,
            option::of(1..2000i128),
        );
        (limits, prop::collection::vec(level, Self::LEVELS)).prop_map(
            |((cash, target, cap, step, least, most), levels)| {
                let [target, cap] = [target, cap]
                    .map(|percent| percent.map(|percent| (cash * percent / 100).min(CEILING)));
                let (min_stake, max_stake) = (step * least, most.map(|most| step * least + most));
                Self { cash, target, step, min_stake, max_stake, cap, levels, ..Self::default() }
            },
        )
    }
}

impl Game for Risk {
    const NAME: &str = "risk";
    const ACTIONS: &[&str] = &["stake"];
    const LEVELS: usize = 2;
    const MONEY_FIELDS: &[&str] =
        &["cash", "peak", "start", "last_stake", "last_result", "min_stake"];
    const OTHER_FIELDS: &[&str] = &["day", "days_left", "streak", "max_stake"];

    fn toml(&self) -> String {
        let keys = [
            ("start", Some(self.cash)),
            ("target", self.target),
            ("stake_step", Some(self.step)),
            ("min_stake", Some(self.min_stake)),
            ("max_stake", self.max_stake),
            ("cap", self.cap),
        ];
        let mut toml = format!("game = 'risk'\n[rules]\n{}", amounts(&keys));
        for (index, level) in self.levels.iter().enumerate() {
            let rows = level.iter().map(|(chance, (above, below))| {
                format!("{{ chance = '{chance}/97', reward = '{above}/{below}' }},")
            });
            toml += &format!(
                "[[rules.levels]]\nname = 'l{index}'\noutcomes = [{}]\n",
                rows.collect::<String>()
            );
        }
        toml
    }

    fn cash(&self) -> i128 {
        self.cash
    }

    fn worth(&self) -> i128 {
        self.cash
    }

    fn target(&self) -> Option<i128> {
        self.target
    }

    fn field(&self, name: &str) -> f64 {
        match name {
            "last_stake" => self.last_stake as f64 / 100.0,
            "last_result" => self.last_result as f64 / 100.0,
            "min_stake" => self.min_stake as f64 / 100.0,
            "max_stake" => self.max_stake.map_or(f64::INFINITY, |cents| cents as f64 / 100.0),
            _ => self.streak.into(),
        }
    }

    fn end(&self) -> Option<&'static str> {
        let ends = [
            (self.cash < self.min_stake, "ruin"),
            (self.target.is_some_and(|target| self.cash >= target), "target"),
            (self.cash >= CEILING, "ceiling"),
        ];
        ends.iter().find(|end| end.0).map(|end| end.1)
    }

    fn opening_cells(&self) -> String {
        ",0.00,0.00".into()
    }

    fn play(&mut self, orders: &Orders, word: u32) -> Played {
        if orders.amounts[0] == 0.0 {
            return Played { cells: self.opening_cells(), staked: 0, corrected: false };
        }
        let wish = (orders.amounts[0] * 100.0).round_ties_even() as i128;
        let allowed =
            wish.max(self.min_stake).min(self.max_stake.unwrap_or(i128::MAX)).min(self.cash);
        let stake = allowed - allowed % self.step;
        let mut total = 0;
        let hit = self.levels[orders.level].iter().find(|(chance, _)| {
            total += chance;
            i128::from(word) < (total << 32) / 97
        });
        let (above, below) = hit.map_or((-1, 1), |payout| payout.1);
        let cash = (self.cash + (stake * above).div_euclid(below)).min(self.cap.unwrap_or(CEILING));
        (self.last_stake, self.last_result, self.cash) = (stake, cash - self.cash, cash);
        self.streak = match above.signum() {
            1 => self.streak.max(0) + 1,
            -1 => self.streak.min(0) - 1,
            _ => self.streak,
        };
        Played {
            cells: format!("l{},{},{}", orders.level, money(stake), money(self.last_result)),
            staked: stake,
            corrected: allowed != wish,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Stock {
    cash: i128,
    price: i128,
    target: Option<i128>,
    ruin_at: i128,
    fee: i128,
    /// In hundredths of a percent.
    fee_rate: i128,
    /// Cents for `gauss`, or thousandths for `lognormal`.
    mean_and_sd: (i32, i32),
    /// The price in cents, if the model is `lognormal`.
    unrounded: Option<f64>,
    shares: i128,
    last_change: i128,
}

impl Stock {
    pub fn any() -> impl Strategy<Value = Self> {
        let fees = (prop_oneof![Just(0), 1..500i128], prop_oneof![Just(0), 1..300i128]);
        let market = (
            100..9000i128,
            (-50..100, prop_oneof![4 => 0..600, 1 => 20_000..30_000]),
            any::<bool>(),
        );
        (start(), option::of(100..300i128), 0..60i128, fees, market).prop_map(
            |(cash, target, ruin, (fee, fee_rate), (price, (mean, sd), multiplies))| Self {
                cash,
                price,
                target: target.map(|percent| (cash * percent / 100).min(CEILING)),
                ruin_at: cash * ruin / 100,
                fee,
                fee_rate,
                mean_and_sd: (mean, if multiplies { sd % 300 } else { sd }),
                unrounded: multiplies.then_some(price as f64),
                ..Self::default()
            },
        )
    }

    fn fee_on(&self, shares: i128) -> i128 {
        if shares == 0 {
            0
        } else {
            self.fee + (shares.abs() * self.price * self.fee_rate + 9999) / 10_000
        }
    }

    fn affordable(&self) -> i128 {
        let (mut can, mut cannot) = (0, self.cash + 1);
        while cannot - can > 1 {
            let shares = (can + cannot) / 2;
            if shares * self.price + self.fee_on(shares) <= self.cash {
                can = shares
            } else {
                cannot = shares
            }
        }
        can
    }
}

impl Game for Stock {
    const NAME: &str = "stock";
    const ACTIONS: &[&str] = &["buy", "sell"];
    const LEVELS: usize = 0;
    const MONEY_FIELDS: &[&str] = &["cash", "worth", "peak", "price", "last_change"];
    const OTHER_FIELDS: &[&str] = &["day", "shares", "affordable"];

    fn toml(&self) -> String {
        let keys = [
            ("start", Some(self.cash)),
            ("price", Some(self.price)),
            ("target", self.target),
            ("ruin_at", Some(self.ruin_at)),
            ("fee", Some(self.fee)),
        ];
        let (mean, sd) = self.mean_and_sd;
        let market = match self.unrounded {
            Some(_) => format!("model = 'lognormal', drift = {mean}e-3, volatility = {sd}e-3"),
            None => format!("mean = {mean}e-2, sd = {sd}e-2"),
        };
        format!(
            "game = 'stock'\n[rules]\n{}fee_rate = {}e-4\nmarket = {{ {market} }}\n",
            amounts(&keys),
            self.fee_rate
        )
    }

    fn cash(&self) -> i128 {
        self.cash
    }

    fn worth(&self) -> i128 {
        (self.cash + self.shares * self.price).min(CEILING)
    }

    fn target(&self) -> Option<i128> {
        self.target
    }

    fn field(&self, name: &str) -> f64 {
        match name {
            "price" => self.price as f64 / 100.0,
            "last_change" => self.last_change as f64 / 100.0,
            "shares" => self.shares as f64,
            _ => self.affordable() as f64,
        }
    }

    fn end(&self) -> Option<&'static str> {
        let worth = self.worth();
        let ends = [
            (worth <= self.ruin_at, "ruin"),
            (self.target.is_some_and(|target| worth >= target), "target"),
            (worth >= CEILING, "ceiling"),
            (self.price == 0, "delisted"),
        ];
        ends.iter().find(|end| end.0).map(|end| end.1)
    }

    fn opening_cells(&self) -> String {
        format!("0,{0},0.00,0,{0}", money(self.price))
    }

    fn play(&mut self, orders: &Orders, word: u32) -> Played {
        let order = orders.amounts[0] as i128 - orders.amounts[1] as i128;
        let corrected =
            order * self.price + self.fee_on(order) > self.cash || self.shares + order < 0;
        let traded = if corrected { 0 } else { order };
        let (old_price, fee) = (self.price, self.fee_on(traded));
        self.cash -= traded * old_price + fee;
        self.shares += traded;
        let z = Normal::standard().inverse_cdf((f64::from(word) + 0.5) / 4_294_967_296.0);
        let step = f64::from(self.mean_and_sd.0) + f64::from(self.mean_and_sd.1) * z;
        self.unrounded = self.unrounded.map(|price| price * libm::exp(step / 1000.0));
        self.price = self
            .unrounded
            .map_or(old_price + step.round() as i128, |price| price.round() as i128)
            .max(0);
        self.last_change = self.price - old_price;
        let cells = format!(
            "{traded},{},{},{},{}",
            money(old_price),
            money(fee),
            self.shares,
            money(self.price)
        );
        Played { cells, staked: traded.max(0) * old_price, corrected }
    }
}
