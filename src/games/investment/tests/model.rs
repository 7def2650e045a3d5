//! The table against a slow and obvious model, which has the events written out by hand.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use super::*;
use crate::base::luck::Key;
use crate::sim::game::End;

/// An event with luck, which reads worth and takes more bars than there may be.
const BURGLARY: &str = "[[events]]\nname = 'Burglary'\nphase = 'morning'\nchance = '25%'\n\
    gold = -2\ncash = '-worth / 1000'";

#[derive(Default)]
struct Model {
    cash: BigInt,
    units: i64,
    bars: i64,
    loan_left: i64,
    staked: i64,
}

fn share_rounded_up_to_10(cash: &BigInt, percent: impl Into<BigInt>) -> BigInt {
    if cash.is_positive() { (cash * percent.into() + 999) / 1000 * 10 } else { BigInt::zero() }
}

impl Model {
    fn worth(&self) -> BigInt {
        &self.cash + 2_000_000 * (self.units + self.loan_left.min(1)) + 75_000 * self.bars
    }

    fn add(&mut self, applies: bool, amount: impl Into<BigInt>) {
        if applies {
            self.cash += amount.into();
        }
    }

    fn morning(&mut self, day: i64) {
        self.add(day % 60 == 0, 1000);
        self.add(day % 40 == 0 && self.units > 0, 55_000);
        self.add(day % 200 == 0, self.cash.clone());
        self.add(day.to_string().chars().all(|digit| "2357".contains(digit)), 5869);
        self.units -= i64::from(day % 50 == 0 && self.units >= 2);
        self.add(day % 13 == 0 && self.cash > 50_000.into(), -100);
        if Key::of_event(SEED, "burglary").words(RUN, day as u64 - 1).next().unwrap() < 1 << 30 {
            self.cash -= (self.worth() + 999) / 1000;
            self.bars = (self.bars - 2).max(0);
        }
        if self.loan_left > 0 && self.pay(1_000_000) {
            self.loan_left -= 1;
            self.units += i64::from(self.loan_left == 0);
        } else if self.loan_left > 0 {
            self.loan_left = 0;
            self.cash += 2_000_000;
        }
    }

    fn pay(&mut self, price: i64) -> bool {
        let affordable = self.cash >= price.into();
        self.add(affordable, -price);
        self.staked += if affordable { price } else { 0 };
        affordable
    }

    /// Whether it was allowed.
    fn act(&mut self, action: Action, count: i64) -> bool {
        match action {
            Action::SellGold if count <= self.bars => {
                self.bars -= count;
                self.cash += 75_000 * count;
            }
            Action::SellRealEstate if count <= self.units => {
                self.units -= count;
                self.cash += 2_000_000 * count;
            }
            Action::BuyRealEstate if count == 1 && self.pay(4_000_000) => self.units += 1,
            Action::Loan if count == 1 && self.loan_left == 0 && self.pay(2_000_000) => {
                self.loan_left = 3;
            }
            Action::BuyGold if self.pay(100_000 * count) => self.bars += count,
            _ => return false,
        }
        true
    }

    fn evening(&mut self, day: i64) {
        self.add(self.cash < 50_000.into(), 5000);
        self.cash += share_rounded_up_to_10(&self.cash, 1);
        self.cash += share_rounded_up_to_10(&self.cash, &self.cash / 500_000);
        self.add(day % 30 == 0, self.units * if day % 90 == 0 { 40_000 } else { 100_000 });
        self.add(day % 10 == 0, self.bars * if day % 30 == 0 { 5000 } else { 10_000 });
        self.add(self.units > 0, -1000);
        self.cash -= 2000 * self.units + 500 * self.bars;
        self.add(day % 100 == 0, -share_rounded_up_to_10(&self.cash, 50));
    }
}

fn orders() -> impl Strategy<Value = Vec<Order>> {
    let day = prop_oneof![1..12u32, 1..250u32];
    let orders = prop::collection::btree_map((day, 0..5usize), prop_oneof![Just(1), 1..12], 0..60);
    orders.prop_map(|orders| {
        let order = |((day, action), count): ((u32, usize), i32)| {
            (day, Action::ALL[action], f64::from(count))
        };
        orders.into_iter().map(order).collect()
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]
    #[test]
    fn the_table_agrees_with_the_model_up_to_a_googol(
        start in prop_oneof![100_001..400_000i64, 100_001..=10_000_000i64],
        orders in orders(),
    ) {
        let rules = format!("start = {start}\nmaintaining = 100_000\ntarget = '1e100'\n{BURGLARY}");
        let game = read(&rules).unwrap();
        let run = play(&game, &orders, 420);
        let mut model = Model { cash: start.into(), ..Model::default() };
        let (mut peak, mut drawdown, mut corrected) = (model.worth(), BigInt::zero(), 0);
        let mut end = End::Days;
        for (day, row) in run.rows.iter().enumerate().skip(1) {
            prop_assert_eq!(end, End::Days);
            let yesterday = Amount::from(model.cash.clone());
            model.morning(day as i64);
            let today = orders.iter().filter(|order| order.0 == day as u32);
            let refused = today.filter(|order| !model.act(order.1, order.2 as i64)).count();
            model.evening(day as i64);

            let flows = &game.schema().own_columns()[3..];
            prop_assert_eq!(&flows.iter().fold(yesterday, |sum, flow| &sum + &row[&flow.name]), &row["cash"]);
            prop_assert_eq!(["cash", "worth"].map(|column| row[column].to_big()), [model.cash.clone(), model.worth()]);
            prop_assert_eq!(
                ["real_estate", "gold", "loan_left", "corrected"].map(|column| run.cell(day, column)),
                [model.units, model.bars, model.loan_left, i64::from(refused > 0)]
            );
            peak = peak.max(model.worth());
            drawdown = drawdown.max(&peak - model.worth());
            corrected += u32::from(refused > 0);
            if model.cash <= 100_000.into() {
                end = End::Ruin;
            } else if model.cash >= BigInt::from(10).pow(100) {
                end = End::Target;
            }
        }
        let result = run.result();
        prop_assert_eq!((result.end, result.corrected), (end, corrected));
        prop_assert_eq!(
            [result.peak, result.drawdown, result.staked],
            [peak.into(), drawdown.into(), Amount::new(model.staked)]
        );
    }
}
