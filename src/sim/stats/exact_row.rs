//! The [`Row`] of a strategy whose [`Chances`] are known.

use num_traits::Zero;

use super::chances::{Chances, Outcomes, trusted_digits};
use super::figure::OWN_PERCENTILES;
use super::figures::Figures;
use super::row::{Exact, NotableRun, Row};
use super::unseen::Unseen;
use super::{Context, Estimate, Figure, Grounds, Measure, OnAverage, exactly};
use crate::base::money::{Fraction, over};
use crate::sim::game::{End, Outcome};

impl Row {
    /// It has no runs, and so none of their counts.
    pub(super) fn exact(label: &str, chances: &Chances, context: &Context) -> Option<Self> {
        let (contender, start) = (context.contender(label), context.start.as_ref()?.to_f64());
        let gain = chances.finals.mean_above(start);
        let expected = contender.prospects.expected;
        // The mean counts a stake that still rides at its face, which the rules do not.
        let riding = expected.filter(|expected| expected.rides && chances.staked != Some(0.0));
        let (on_average, grounds) = match riding.map(|edge| (edge.may_gain(), edge.may_lose())) {
            _ if context.has_flows => (OnAverage::Undecided, Grounds::Runs),
            Some((false, true)) if gain != 0.0 => (OnAverage::Loses, Grounds::Rules),
            Some((false, false)) if gain > 0.0 => (OnAverage::Even, Grounds::Rules),
            None if gain > 0.0 && gain <= contender.prospects.riding => {
                (OnAverage::Undecided, Grounds::Runs)
            }
            _ if gain == 0.0 => (OnAverage::Even, Grounds::Runs),
            _ => (if gain < 0.0 { OnAverage::Loses } else { OnAverage::Gains }, Grounds::Runs),
        };
        let stakes = chances.staked.filter(|&staked| staked > 0.0 && !context.has_flows);
        let no_run = || NotableRun { run: 0, final_worth: Fraction::zero() };
        let share = |end: End| chances.ends[end as usize];
        let corrected = chances.corrected.zip(chances.days.filter(|&days| days > 0.0));
        Some(Self {
            label: label.to_owned(),
            runs: 0,
            won: 0,
            lost: 0,
            tied: 0,
            ruined: 0,
            at_ceiling: 0,
            day_limit: contender.day_limit,
            at_day_limit: 0,
            unfinished: 0,
            has_luck: false,
            figures: figures(chances, context, start + gain)?,
            mean_reliable: true,
            on_average,
            grounds,
            expected,
            may_ride: contender.prospects.riding > 0.0,
            yield_on_stakes: stakes.map(|staked| Estimate::bare(trusted_digits(gain / staked))),
            unseen: Unseen::default(),
            total_days: 0.into(),
            corrected: 0.into(),
            best: no_run(),
            typical: no_run(),
            worst: no_run(),
            first_ruin: None,
            exact: Some(Box::new(Exact {
                states: chances.states,
                at_day_limit: if contender.day_limit.is_some() { share(End::Days) } else { 0.0 },
                at_ceiling: share(End::Ceiling),
                endless: chances.endless,
                corrected: corrected.map_or(0.0, |(corrected, days)| corrected / days),
                has_goal: context.has_goal,
            })),
        })
    }
}

fn figures(chances: &Chances, context: &Context, mean_final: f64) -> Option<Figures> {
    let per_dollar = context.currency.per_dollar();
    let number = |value: f64| Measure::exact(trusted_digits(value));
    let money = |amount: f64| Measure::exact(over(trusted_digits(amount), per_dollar));
    let worth = |amount: Option<f64>| Some(Measure::exact(over(exactly(amount?), per_dollar)));
    let (finals, rate) =
        (&chances.finals, |outcome: Outcome| number(chances.rates[outcome as usize]));
    let central = |own: &Outcomes| {
        [own.0.first().map(|_| own.mean_above(0.0)), own.quantile(50)]
            .map(|value| value.map(number))
    };
    let outer = |own: &Outcomes| OWN_PERCENTILES.map(|percent| own.quantile(percent).map(number));
    let (own, percentiles) =
        (Figure::own(&context.figures), Figure::own_percentiles(&context.figures));
    Some(Figures {
        win_rate: rate(Outcome::Won),
        loss_rate: rate(Outcome::Lost),
        ruin_rate: number(chances.ends[End::Ruin as usize]),
        mean_final: money(mean_final),
        sd_final: Some(money(finals.deviation())),
        min_final: worth(finals.0.first().map(|(value, _)| *value))?,
        p05_final: worth(finals.quantile(5))?,
        p25_final: worth(finals.quantile(25))?,
        median_final: worth(finals.quantile(50))?,
        p75_final: worth(finals.quantile(75))?,
        p95_final: worth(finals.quantile(95))?,
        max_final: worth(finals.0.last().map(|(value, _)| *value))?,
        mean_drawdown: chances.drawdown.map(money),
        mean_staked: chances.staked.map(money),
        mean_days: chances.days.map(number),
        mean_days_to_win: chances.days_to_win.map(number),
        success_rate: None,
        own: own.into_iter().zip(chances.own.iter().flat_map(central).map(Into::into)).collect(),
        percentiles: percentiles
            .into_iter()
            .zip(chances.own.iter().flat_map(outer).map(Into::into))
            .collect(),
    })
}
