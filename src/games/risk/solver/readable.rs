//! A policy in sentences, in rows and as a picture.

use super::best_play::BestPlay;
use super::grid::round_numbers;
use super::menu::ChipBet;
use crate::base::money::{Amount, Currency};
use crate::base::text::{counted, grouped};
use crate::games::common::dollars;
use crate::sim::game::Objective;
use crate::sim::stats::quoted;
use crate::sim::strategy::{Picture, PolicyTable};

/// A table is thinned to about this, which any spreadsheet opens.
const MOST_ROWS: usize = 100_000;
const MOST_STAGES: usize = 1000;

/// The cells of a picture, up and across.
const CELLS: u32 = 100;

impl BestPlay {
    /// `None` where a run is over, or where the table holds no more than a guess, since no run has
    /// that much so early.
    fn bet(&self, day: u32, cash: i64) -> Option<ChipBet> {
        let (model, policy) = (&self.model, &self.pass.policy);
        let least = || model.limits.start - model.largest_loss(day - 1);
        let is_known = (!model.is_open || cash <= model.reach(day - 1))
            && (policy.grid.bottom == 0 || cash >= least().max(policy.grid.bottom));
        (is_known && model.limits.end(cash).is_none())
            .then(|| policy.bet(policy.stage(model.days + 1 - day), cash))
    }

    fn told(&self, bet: ChipBet) -> String {
        match bet.stake {
            0 => "nothing".into(),
            stake if self.level_names.len() == 1 => dollars(stake),
            stake => format!("{} on {}", dollars(stake), quoted(&self.level_names[bet.level])),
        }
    }

    /// `count` amounts up to the top: evenly spaced, or by equal factors if the top is far off.
    fn spread(&self, count: u32) -> Vec<i64> {
        let (start, top) = (self.model.limits.start.max(1) as f64, self.model.top as f64);
        let amount = |index: u32| {
            let along = f64::from(index) / f64::from(count);
            let least = (start / 10.0).max(1.0);
            let bottom = self.pass.policy.grid.bottom as f64;
            if bottom > 0.0 {
                bottom + (top - bottom) * along
            } else if top > 100.0 * start {
                least * libm::pow(top / least, along)
            } else {
                top * along
            }
        };
        let grid = &self.pass.policy.grid;
        let on_grid = |cash: i64| cash - cash % grid.band_of(cash).unit;
        let mut amounts: Vec<i64> =
            (0..count).map(|at| on_grid(amount(at).round() as i64)).collect();
        amounts.retain(|&cash| self.model.limits.end(cash).is_none());
        amounts.dedup();
        amounts
    }

    fn never_stakes(&self) -> bool {
        self.pass.policy.bets == [ChipBet::NONE]
    }
}

pub fn sentences(play: &BestPlay) -> Vec<String> {
    let (model, start) = (&play.model, play.model.limits.start);
    let Some(opening) = play.bet(1, start) else {
        return vec!["The game is over before the first day.".into()];
    };
    if play.never_stakes() {
        let reason = match model.objective() {
            Objective::WinRate => "the target is out of reach",
            _ if model.limits.cap == Some(start) => "the cash is at the cap already",
            _ => "no level gains on average",
        };
        return vec![format!("It never stakes anything, because {reason}.")];
    }
    let mut sentences =
        vec![format!("On day 1, with {}, it stakes {}.", dollars(start), play.told(opening))];
    let changes = play.pass.policy.stages.len() > 1;
    match habit(play) {
        Some(habit) => sentences.push(habit),
        None if changes => {
            sentences.extend([1, model.days].map(|day| examples(play, day)).concat())
        }
        None => sentences.extend(examples(play, model.days)),
    }
    sentences.extend(caveats(play));
    sentences
}

/// The rule that the policy follows wherever it stakes, if it is a simple one.
fn habit(play: &BestPlay) -> Option<String> {
    let model = &play.model;
    let amounts = play.spread(CELLS);
    let cells =
        sampled_days(model.days).flat_map(|day| amounts.iter().map(move |&cash| (day, cash)));
    let mut bets: Vec<(i64, ChipBet)> =
        cells.filter_map(|(day, cash)| Some((cash, play.bet(day, cash)?))).collect();
    bets.retain(|(_, bet)| bet.stake > 0);
    let level = bets.first()?.1.level;
    let win = model.odds.iter().find(|odds| odds.level == level)?.smallest_win();
    let holds = |rule: &dyn Fn(i64, i64) -> bool| {
        bets.iter().all(|&(cash, bet)| bet.level == level && rule(cash, bet.stake))
    };
    let is_most = |cash, stake| stake == model.limits.largest_stake(cash);
    let is_bold =
        |cash, stake| is_most(cash, stake) || cash + win.of(stake as f64) as i64 >= model.top;
    let name = quoted(&play.level_names[level]);
    if holds(&is_most) {
        return Some(format!("Whenever it stakes, it puts as much as it may on {name}."));
    }
    let goal = dollars(model.top);
    holds(&is_bold).then(|| {
        format!(
            "It plays boldly on {name}: just enough to reach {goal}, or else as much as it may."
        )
    })
}

/// A sentence with the stakes of `day` at a few amounts, if it has several.
fn examples(play: &BestPlay, day: u32) -> Vec<String> {
    let example =
        |cash| Some(format!("{} out of {}", play.told(play.bet(day, cash)?), dollars(cash)));
    let examples: Vec<String> = play.spread(5).into_iter().filter_map(example).collect();
    let Some((last, others @ [_, ..])) = examples.split_last() else { return Vec::new() };
    let left = counted((play.model.days + 1 - day).into(), "day");
    vec![format!("With {left} left it stakes {} and {last}.", others.join(", "))]
}

fn caveats(play: &BestPlay) -> impl Iterator<Item = String> {
    let (pass, start) = (&play.pass, play.model.limits.start);
    let days = grouped(pass.days_solved);
    let horizon = (pass.days_solved < play.model.days).then(|| match pass.is_complete {
        true => format!("More than {days} days add nothing to the value."),
        false => format!("There was room to plan only {days} days ahead."),
    });
    let grid = &pass.policy.grid;
    let coarse = (!play.exact && !grid.is_exact()).then(|| {
        let [near, most] = [start, grid.top].map(|cash| dollars(grid.band_of(cash).unit));
        let far =
            if near == most { String::new() } else { format!(" and of up to {most} above it") };
        format!(
            "The exact table would take too long or too much memory, so cash is rounded down, to \
             steps of {near} at the start{far}. A larger `stake_step` or fewer days make the table \
             smaller."
        )
    });
    horizon.into_iter().chain(coarse)
}

/// Up to [`CELLS`] days, from the first to the last.
fn sampled_days(days: u32) -> impl Iterator<Item = u32> {
    let count = days.min(CELLS);
    (0..count).map(move |index| 1 + (days - 1) * index / (count - 1).max(1))
}

pub fn table(play: &BestPlay) -> PolicyTable {
    let (policy, days) = (&play.pass.policy, play.model.days);
    let stage_stride = policy.stages.len().div_ceil(MOST_STAGES);
    let size = policy.grid.size() * policy.stages.len().div_ceil(stage_stride);
    let stride = round_numbers().find(|stride| size / stride <= MOST_ROWS).unwrap_or(1);
    let mut amounts: Vec<i64> = policy.grid.amounts().step_by(stride).collect();
    if let Err(place) = amounts.binary_search(&play.model.limits.start) {
        amounts.insert(place, play.model.limits.start);
    }
    let plain = |cents| Currency::Cents.plain(&Amount::new(cents));
    let mut rows = Vec::new();
    for (index, stage) in policy.stages.iter().enumerate().rev().step_by(stage_stride) {
        let first_day = policy.stages.get(index + 1).map_or(1, |next| days + 2 - next.days_left);
        let last_day = days + 1 - stage.days_left;
        rows.extend(amounts.iter().filter_map(|&cash| {
            let ChipBet { level, stake } = play.bet(last_day, cash)?;
            let level = if stake > 0 { play.level_names[level].clone() } else { String::new() };
            Some(vec![
                first_day.to_string(),
                last_day.to_string(),
                plain(cash),
                level,
                plain(stake),
            ])
        }));
    }
    let columns = &["first_day", "last_day", "cash", "level", "stake"];
    PolicyTable {
        columns: columns.iter().map(|&name| name.into()).collect(),
        rows,
        thinned: stride > 1 || stage_stride > 1,
    }
}

pub fn picture(play: &BestPlay) -> Option<Picture> {
    let (days, cash): (Vec<u32>, _) = (sampled_days(play.model.days).collect(), play.spread(CELLS));
    let cell = |day, cash| {
        let bet = play.bet(day, cash).filter(|bet| bet.stake > 0)?;
        Some((bet.level, bet.stake as f64 / cash as f64))
    };
    let bets: Vec<_> =
        cash.iter().flat_map(|&cash| days.iter().map(move |&day| cell(day, cash))).collect();
    bets.iter().any(Option::is_some).then_some(Picture::Stakes { days, cash, bets })
}
