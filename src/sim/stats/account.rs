//! [`Account`]: what became of the money of one run that has deposits or withdrawals.

use super::interval::bisect;

/// How an account stands at the end of a day, in dollars.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// Since the start.
    pub years: f64,
    pub worth: f64,
    /// What was paid in on that day, and is part of `worth`. A withdrawal is negative.
    pub flow: f64,
    /// What the day multiplied the worth by, without its flow. `None` if there was nothing to multiply.
    pub growth: Option<f64>,
}

/// Money is in dollars. A return is for a year, or for the whole run if that is shorter.
#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub strategy: String,
    pub run: u64,
    /// The start and all deposits.
    pub paid_in: f64,
    pub taken_out: f64,
    pub final_worth: f64,
    pub years: f64,
    /// How a dollar fared that was in it all the time.
    pub time_weighted: Option<f64>,
    /// The steady rate at which the same payments would have come to the same end.
    pub money_weighted: Option<f64>,
}

impl Account {
    /// `days` begin with day 0. `None` if there are none.
    pub fn new(strategy: &str, run: u64, days: &[Balance]) -> Option<Self> {
        let (first, last) = (days.first()?, days.last()?);
        let flows = |sign: f64| days.iter().map(|day| (sign * day.flow).max(0.0)).sum::<f64>();
        Some(Self {
            strategy: strategy.to_owned(),
            run,
            paid_in: first.worth + flows(1.0),
            taken_out: flows(-1.0),
            final_worth: last.worth,
            years: last.years,
            time_weighted: time_weighted(days),
            money_weighted: money_weighted(days),
        })
    }

    /// Whether its returns are those of a year.
    pub fn is_annualised(&self) -> bool {
        self.years >= Self::YEAR
    }

    /// Twelve months are a year, though they may have fewer than 365.25 days.
    pub const YEAR: f64 = 365.0 / 365.25 - 1e-9;
}

/// Days that begin with an empty account do not count.
fn time_weighted(days: &[Balance]) -> Option<f64> {
    let (mut factor, mut years) = (1.0, 0.0);
    for pair in days.windows(2) {
        if let Some(growth) = pair[1].growth {
            factor *= growth.max(0.0);
            years += pair[1].years - pair[0].years;
        }
    }
    let is_short = days.last()?.years < Account::YEAR;
    (years > 0.0).then(|| if is_short { factor } else { libm::pow(factor, 1.0 / years) } - 1.0)
}

/// The internal rate of return. `None` if no rate gives the final worth.
fn money_weighted(days: &[Balance]) -> Option<f64> {
    const MOST_GROWTH: f64 = 1e6;
    let (first, last) = (days.first()?, days.last().filter(|last| last.years > 0.0)?);
    let period = if last.years < Account::YEAR { last.years } else { 1.0 };
    let flows = Vec::from_iter(days.iter().filter(|day| day.flow != 0.0));
    let surplus = |factor: f64| {
        let grown = |balance: f64, years: f64| match balance {
            0.0 => 0.0,
            _ => balance * libm::pow(factor, years / period),
        };
        let (balance, then) = flows.iter().fold((first.worth, 0.0), |(balance, then), day| {
            (grown(balance, day.years - then) + day.flow, day.years)
        });
        grown(balance, last.years - then) - last.worth
    };
    (surplus(0.0) <= 0.0 && surplus(MOST_GROWTH) > 0.0)
        .then(|| bisect(0.0, MOST_GROWTH, |factor| surplus(factor) < 0.0) - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn returns(days: &[(f64, f64, f64)]) -> [f64; 2] {
        let days = Vec::from_iter(days.iter().scan(0.0, |before, &(years, worth, flow)| {
            let growth = Some((worth - flow) / std::mem::replace(before, worth));
            Some(Balance { years, worth, flow, growth })
        }));
        let account = Account::new("", 0, &days).unwrap();
        [account.time_weighted, account.money_weighted]
            .map(|rate| (rate.unwrap() * 1e6).round() / 1e6)
    }

    #[test]
    fn a_deposit_before_a_fall_lowers_only_the_money_weighted_return() {
        // Doubled and then halved. 100 g² + 200 g = 200 at g = √3 - 1.
        assert_eq!(
            returns(&[(0.0, 100.0, 0.0), (1.0, 400.0, 200.0), (2.0, 200.0, 0.0)]),
            [0.0, -0.267949]
        );
    }

    #[test]
    fn a_steady_rate_is_both_returns_until_the_money_is_gone() {
        assert_eq!(
            returns(&[(0.0, 210.0, 0.0), (1.0, 110.0, -121.0), (2.0, 0.0, -121.0)]),
            [0.1, 0.1]
        );
    }

    #[test]
    fn less_than_a_year_is_not_annualised() {
        assert_eq!(
            returns(&[(0.0, 100.0, 0.0), (0.01, 160.0, 50.0), (0.02, 176.0, 0.0)]),
            [0.21, 0.21]
        );
    }
}
