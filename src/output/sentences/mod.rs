//! What a summary says, in the sentences of its document.

pub mod answer;
pub mod differences;
mod gambling;
pub mod horizon;
mod names;
pub mod on_average;
pub mod plans;
pub mod ruin;

use super::notation::Notation;
use super::numbers;
use crate::base::money::whole;
use crate::base::text;
use crate::sim::game::OwnFigure;
use crate::sim::stats::{Context, Figure, NO_BET_GAINS, NotableRun, Row, Summary, joined, quoted};
use names::{named, named_with};

/// `risk: 10,000 runs, start $1,000.00, seed 1`.
pub fn setting(summary: &Summary) -> String {
    let context = &summary.context;
    let money = |amount| numbers::money(&context.currency.dollars(amount), context.currency);
    let start = context.start.as_ref().filter(|_| !context.lacks_money);
    let runs = if context.is_exact { "exact".into() } else { text::counted(summary.runs, "run") };
    let parts = [
        Some(format!("{}: {runs}", text::printable(&context.game))),
        start.map(|start| format!("start {}", money(start))),
        context.target.as_ref().map(|target| format!("target {}", money(target))),
        context.seed.map(|seed| format!("seed {seed}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Words to end a claim with, where it rests on a record of the past.
pub fn scope(summary: &Summary) -> &'static str {
    if summary.context.record.is_some() { ", for this record only" } else { "" }
}

/// What these runs cannot say, where they replay a record or have no luck.
pub fn caution(summary: &Summary) -> Option<String> {
    let no_luck = "There is no luck in this game or its strategies, so one run tells all.";
    match summary.context.record {
        Some(record) => record.caution(summary.has_luck()),
        None => (!summary.has_luck() && !summary.context.is_exact).then(|| no_luck.to_owned()),
    }
}

/// Who leads on `figure`, and whether that could be luck.
pub fn lead(summary: &Summary, figure: Figure) -> String {
    let lead = match &summary.ranked(figure)[..] {
        [] => "No run was played.".to_owned(),
        // A plan of spending is not there to be won.
        [only] if summary.review.spends() && only.runs > 1 => {
            let median = median_final(only, &summary.context);
            format!("The median run of {} ends with {median}.", quoted(&only.label))
        }
        [only] => alone(only, figure, &summary.context),
        [first, ..] if figure == Figure::WinRate && first.win_rate.value == whole(0) => {
            format!(
                "No strategy {}{}.",
                if summary.context.is_exact { "can win" } else { "won a single run" },
                horizon::within(figure, first, summary.context.clock)
            )
        }
        ranked => contest(summary, ranked, figure),
    };
    match figure == Figure::MeanFinal && summary.context.no_bet_gains {
        true => format!("{lead} {NO_BET_GAINS}"),
        false => lead,
    }
}

fn median_final(row: &Row, context: &Context) -> String {
    let median =
        row.get(context.final_worth("median", Figure::MedianFinal)).unwrap_or(&row.median_final);
    numbers::money(&median.value, context.currency)
}

fn alone(row: &Row, figure: Figure, context: &Context) -> String {
    let (label, notation) = (quoted(&row.label), Notation::of(context));
    let median = median_final(row, context);
    if context.lacks_money && figure != Figure::WinRate {
        let (title, within) =
            (notation.title_for(figure, row.runs), horizon::within(figure, row, context.clock));
        return format!(
            "The {title} of {label} is {}{within}.",
            notation.with_interval(figure, row)
        );
    }
    if row.runs == 1 {
        let outcome = [("won", row.won), ("lost", row.lost)].into_iter().find(|(_, n)| *n > 0);
        let span = context.clock.span(row.total_days.clone().try_into().unwrap_or(u64::MAX));
        let outcome = outcome.map_or("tied", |(word, _)| word);
        return match (ruin::of_single_runs(&[row], context), context.lacks_money) {
            (_, true) => format!("{label} {outcome} after {span}."),
            (Some(ruin), _) => format!("{ruin} It ends with {median}."),
            (None, _) => format!("{label} {outcome}, ending with {median} after {span}."),
        };
    }
    let interval = row.win_rate.interval().map_or(String::new(), |[low, high]| {
        format!(" ({}% to {}%)", numbers::points(low), numbers::points(high))
    });
    let rate = notation.points(&row.win_rate.value);
    let within = horizon::within(Figure::WinRate, row, context.clock);
    let wins = format!("{label} wins {rate}% of its runs{interval}{within}");
    match context.lacks_money {
        true => wins + ".",
        false => format!("{wins}, and its median run ends with {median}."),
    }
}

/// `ranked` holds two rows or more.
fn contest(summary: &Summary, ranked: &[&Row], figure: Figure) -> String {
    let (leader, notation) = (ranked[0], Notation::of(&summary.context));
    let title = notation.title_for(figure, summary.runs);
    let Some(best) = figure.of(leader) else { return format!("No strategy has a {title}.") };
    let value =
        notation.value(figure, &best.value) + &horizon::within(figure, leader, notation.clock);
    let level = &ranked[..ranked.partition_point(|row| figure.best_first(leader, row).is_eq())];
    let close = summary.close_rivals(leader, &ranked[level.len()..], figure);
    let (verb, its) = if level.len() == 1 { ("has", "its") } else { ("share", "their") };
    let best = format!("{} {verb} the best {title}", named(level));
    let sentence = if !close.is_empty() {
        format!("{best} in these runs, {value}, but {its} lead over {} may be luck.", named(&close))
    } else if summary.has_luck() && level.len() == 1 {
        match summary.context.record {
            Some(_) => format!("{best}, {value}, and its lead holds for this record only."),
            None => format!("{best}, {value}, and its lead is more than luck."),
        }
    } else {
        format!("{best}, {value}.")
    };
    let income = summary
        .context
        .of_plan("p05", OwnFigure::LOWEST_INCOME)
        .filter(|_| figure == Figure::SuccessRate);
    if let Some(income) =
        income.filter(|&income| level.iter().any(|row| income.best_first(leader, row).is_ne()))
    {
        let run = if summary.runs > 1 { " of a bad run" } else { "" };
        let paid =
            income.of(leader).map(|paid| notation.value(income, &paid.value)).unwrap_or_default();
        return format!(
            "{sentence} Of these, {} pays the most in the worst year{run}, {paid}.",
            quoted(&leader.label)
        );
    }
    let differ_in_pace =
        level.iter().any(|row| Figure::MeanDaysToWin.best_first(leader, row).is_ne());
    if figure == Figure::WinRate
        && summary.context.target.is_some()
        && close.is_empty()
        && differ_in_pace
    {
        return format!("{sentence} Of these, {}", contest(summary, level, Figure::MeanDaysToWin));
    }
    sentence
}

/// The best, the typical and the worst run of a strategy, if they differ. Rolling runs are known
/// by their dates too.
pub fn notable_runs(row: &Row, context: &Context) -> Option<String> {
    let dates = context.dates.as_ref().filter(|_| context.runs_overlap());
    let named = |notable: &NotableRun, result: Option<String>| {
        let result =
            result.unwrap_or_else(|| numbers::money(&notable.final_worth, context.currency));
        let from = dates.map(|dates| format!("from {}, ", dates.of_day(notable.run, 0)));
        format!("run {} ({}{result})", notable.run, from.unwrap_or_default())
    };
    let ruin = row.first_ruin.map(|day| format!("ruined after {}", context.clock.span(day.into())));
    let (label, worst) = (quoted(&row.label), named(&row.worst, ruin));
    if row.ends_alike() {
        let differ = row.runs > 1 && row.mean_days.as_ref()?.value != whole(row.first_ruin?);
        return differ.then(|| format!("{label} did worst in {worst}."));
    }
    let [best, typical] = [&row.best, &row.typical].map(|notable| named(notable, None));
    Some(format!("{label} did best in {best} and worst in {worst}; {typical} is typical."))
}
