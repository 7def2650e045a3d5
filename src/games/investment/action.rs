//! What a player can do, and the loan's payments.

use num_integer::Integer;

use super::state::{BOUGHT, CASH, GOLD, LOAN_LEFT, REAL_ESTATE, State};
use super::terms::Prices;
use crate::base::money::{Amount, Currency, things};
use crate::base::text::grouped;
use crate::sim::game::MOST;
use crate::sim::game::scalar::RunDay;

const ONE: Amount = Amount::new(1);

/// As a number, an action is its place in the layout and its flow in the trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    SellGold,
    SellRealEstate,
    BuyRealEstate,
    Loan,
    BuyGold,
}

/// The flows of the trace that come before those of the events: the actions, then the loan's.
pub const FLOWS: [&str; 7] = [
    "sell_gold",
    "sell_real_estate",
    "buy_real_estate",
    "loan",
    "buy_gold",
    "loan_payment",
    "loan_refund",
];
pub const LOAN_PAYMENT: usize = Action::ALL.len();
pub const LOAN_REFUND: usize = LOAN_PAYMENT + 1;

impl Action {
    /// In the order in which a bot's are done.
    pub const ALL: [Self; 5] =
        [Self::SellGold, Self::SellRealEstate, Self::BuyRealEstate, Self::Loan, Self::BuyGold];

    /// Its key in a rule file.
    pub fn name(self) -> &'static str {
        FLOWS[self as usize]
    }

    /// What one costs, or fetches.
    pub fn price(self, prices: &Prices) -> &Amount {
        match self {
            Self::SellGold => &prices.gold_sale,
            Self::SellRealEstate => &prices.real_estate_sale,
            Self::BuyRealEstate => &prices.real_estate,
            Self::Loan => &prices.loan_deposit,
            Self::BuyGold => &prices.gold,
        }
    }

    /// The largest count that is allowed now.
    pub fn most(self, state: &State, prices: &Prices) -> Amount {
        let (cash, price) = (&state[CASH], self.price(prices));
        let once = |done: &Amount| Amount::new((done.is_zero() && cash >= price).into());
        match self {
            Self::SellGold => state[GOLD].clone(),
            Self::SellRealEstate => state[REAL_ESTATE].clone(),
            Self::BuyRealEstate => once(&state[BOUGHT]),
            Self::Loan => once(&state[LOAN_LEFT]),
            Self::BuyGold => match (cash.to_i64(), price.to_i64()) {
                _ if cash.is_negative() => Amount::ZERO,
                (Some(cash), Some(price)) => Amount::new(cash / price),
                _ => cash.to_big().div_floor(&price.to_big()).into(),
            },
        }
    }

    /// The count that a bot means. An `f64` cannot hold every large count, so the one nearest to
    /// the most that is allowed stands for it.
    pub fn count(self, ordered: f64, state: &State, prices: &Prices) -> Amount {
        const EXACT_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        if ordered >= EXACT_UP_TO {
            let most = self.most(state, prices);
            if ordered == most.to_f64() || ordered == MOST {
                return most;
            }
        }
        Amount::truncated(ordered)
    }

    /// Why `count` is more than [`Self::most`], in a sentence.
    pub fn refusal(self, count: &Amount, state: &State, prices: &Prices) -> String {
        let (most, cash) = (self.most(state, prices), Currency::Units.pretty(&state[CASH]));
        let short_of = |what: &str| {
            let cost = Currency::Units.pretty(&(count * self.price(prices)));
            format!("You need {cost} for {what}, and have {cash}.")
        };
        match self {
            Self::SellGold if most.is_zero() => "You have no gold to sell.".into(),
            Self::SellGold => format!("You have only {}.", things(&most, "bar")),
            Self::SellRealEstate if most.is_zero() => "You have no real estate to sell.".into(),
            Self::SellRealEstate => format!("You have only {}.", things(&most, "unit")),
            Self::BuyRealEstate if *count > ONE || !state[BOUGHT].is_zero() => {
                "You can buy only one unit of real estate a day.".into()
            }
            Self::BuyRealEstate => short_of("a unit of real estate"),
            Self::Loan if *count > ONE || !state[LOAN_LEFT].is_zero() => {
                "You can have only one loan at a time.".into()
            }
            Self::Loan => short_of("the deposit on a loan"),
            Self::BuyGold => short_of(&format!("{} of gold", things(count, "bar"))),
        }
    }

    /// Does it `count` times over, or not at all if that is not allowed.
    pub fn carry_out(self, count: &Amount, state: &mut State, prices: &Prices, day: &mut RunDay) {
        if *count > self.most(state, prices) {
            return day.refuse(&state[CASH], || self.refusal(count, state, prices));
        }
        let mut change = count * self.price(prices);
        if !matches!(self, Self::SellGold | Self::SellRealEstate) {
            day.stake(&change);
            change = -&change;
        }
        match self {
            Self::SellGold => state[GOLD] -= count,
            Self::SellRealEstate => state[REAL_ESTATE] -= count,
            Self::BuyRealEstate => {
                state[REAL_ESTATE] += count;
                state[BOUGHT] = ONE;
            }
            Self::Loan => state[LOAN_LEFT] = prices.loan_payments.clone(),
            Self::BuyGold => state[GOLD] += count,
        }
        state[CASH] += &change;
        day.record(self as usize, &change, &state[CASH], || self.story(count));
    }

    fn story(self, count: &Amount) -> String {
        match self {
            Self::SellGold => format!("Sold {} of gold", things(count, "bar")),
            Self::SellRealEstate => format!("Sold {} of real estate", things(count, "unit")),
            Self::BuyRealEstate => format!("Bought {} of real estate", things(count, "unit")),
            Self::Loan => "Deposit on a loan".into(),
            Self::BuyGold => format!("Bought {} of gold", things(count, "bar")),
        }
    }
}

/// This morning's payment, if a loan is running.
#[inline]
pub fn pay_loan(state: &mut State, prices: &Prices, day: &mut RunDay) {
    if state[LOAN_LEFT].is_zero() {
        return;
    }
    if state[CASH] < prices.loan_payment {
        state[LOAN_LEFT] = Amount::ZERO;
        state[CASH] += &prices.loan_refund;
        let story = || "The loan failed for want of a payment".into();
        return day.record(LOAN_REFUND, &prices.loan_refund, &state[CASH], story);
    }
    state[CASH] -= &prices.loan_payment;
    state[LOAN_LEFT] -= &ONE;
    let paid_off = state[LOAN_LEFT].is_zero();
    if paid_off {
        state[REAL_ESTATE] += &ONE;
    }
    day.stake(&prices.loan_payment);
    day.record(LOAN_PAYMENT, &-&prices.loan_payment, &state[CASH], || match paid_off {
        true => "Last loan payment (the unit is yours)".into(),
        false => format!("Loan payment ({} to go)", grouped(&state[LOAN_LEFT])),
    });
}
