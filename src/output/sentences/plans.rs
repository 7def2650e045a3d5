//! A plan of saving or of spending: what was paid in, what it became, and whether it lasts.

use super::named;
use crate::base::money::{to_f64, whole};
use crate::base::text;
use crate::output::document::Block;
use crate::output::notation::Notation;
use crate::output::numbers;
use crate::output::text_table::TextTable;
use crate::sim::game::OwnFigure;
use crate::sim::stats::{Account, Context, Row, Summary, quoted};

/// An income that falls below this share of the average one is told of.
const THIN: f64 = 0.8;

/// The first sentence of the answer, where the review has accounts.
pub fn lead(summary: &Summary, ranked: &[&Row]) -> Option<String> {
    let (context, accounts) = (&summary.context, &summary.review.accounts);
    let days =
        ranked.iter().filter_map(|row| row.day_limit).max().filter(|_| !accounts.is_empty())?;
    let when = match context.dates.as_ref().filter(|_| !context.runs_overlap()) {
        Some(dates) => text::capital(&dates.period(0, days)),
        None => format!("Over {}", context.clock.span(days.into())),
    };
    let spends = summary.review.spends();
    Some(format!("{when}, {}.", if spends { lasts(summary, ranked) } else { becomes(summary) }))
}

/// `a`, or `a to b, by strategy`.
fn range([low, high]: [String; 2], noun: &str) -> String {
    if low == high { low + noun } else { format!("{low} to {high}{noun}, by strategy") }
}

fn becomes(summary: &Summary) -> String {
    let (accounts, notation) = (&summary.review.accounts, Notation::of(&summary.context));
    let ends = |dollars: fn(&Account) -> f64| {
        let all = || accounts.iter().map(dollars);
        [all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max)]
            .map(|end| notation.money(end))
    };
    let [least, most] = ends(|account| account.paid_in);
    let paid = if least == most { least } else { format!("{least} to {most}") };
    let run = match summary.runs {
        1 => "",
        _ if summary.context.runs_overlap() => " from the median start",
        _ => " in the median run",
    };
    format!("the {paid} paid in becomes {}", range(ends(|account| account.final_worth), run))
}

fn lasts(summary: &Summary, ranked: &[&Row]) -> String {
    if summary.runs == 1 {
        let lasting = Vec::from_iter(ranked.iter().copied().filter(|row| row.ruined == 0));
        return match lasting.len() {
            0 => "the money runs out".into(),
            count if count == ranked.len() => "the money lasts".into(),
            _ => format!("the money lasts only with {}", named(&lasting)),
        };
    }
    let shares = || ranked.iter().map(|row| whole(1) - &row.ruin_rate.value);
    let shares = [shares().min(), shares().max()]
        .map(|share| numbers::points(&share.unwrap_or_default()) + "%");
    match summary.context.runs_overlap() {
        true => format!(
            "the money lasts for {}",
            range(shares, &format!(" of the {}", text::counted(summary.runs, "start")))
        ),
        false => format!("the money lasts in {}", range(shares, " of the runs")),
    }
}

/// A plan that spends a share of what is left never fails, so its success alone says nothing.
pub fn thin_income(summary: &Summary, ranked: &[&Row]) -> Option<String> {
    let leader = ranked.first().filter(|leader| leader.ruined == 0)?;
    let run = if summary.runs > 1 { " of one run in 20" } else { "" };
    let [average, lowest] = varying_income(&summary.context, leader, "p05")?;
    let label = quoted(&leader.label);
    Some(format!(
        "{label} lasts because its income varies: an average year pays {average}, and the worst year{run} {lowest}."
    ))
}

/// The same of the `row` that a search for a safe rate has found.
pub fn thin_income_at_goal(context: &Context, row: &Row) -> Option<String> {
    let [average, lowest] = varying_income(context, row, "median")?;
    Some(format!(
        "It lasts because its income varies: an average year pays {average}, and the worst year of half of the runs {lowest} or less."
    ))
}

/// What an average year pays, and that `statistic` of the lowest income, if this is much less.
fn varying_income(context: &Context, row: &Row, statistic: &str) -> Option<[String; 2]> {
    let dollars =
        |statistic, figure| Some(to_f64(&row.get(context.of_plan(statistic, figure)?)?.value));
    let years = context.clock.years(row.day_limit?.into())?.round();
    let average = dollars("median", OwnFigure::INCOME)? / years;
    let lowest = dollars(statistic, OwnFigure::LOWEST_INCOME)?;
    (lowest < THIN * average)
        .then(|| [average, lowest].map(|dollars| Notation::of(context).money(dollars)))
}

/// The money and the returns of each account, and how to read them.
pub fn table(summary: &Summary) -> Option<[Block; 2]> {
    let (accounts, notation) = (&summary.review.accounts, Notation::of(&summary.context));
    let spends = summary.review.spends();
    let context = &summary.context;
    let dates = context.dates.as_ref().filter(|_| context.runs_overlap() && summary.runs > 1);
    let rate = |rate: Option<f64>| numbers::percent(rate.unwrap_or(f64::NAN));
    let row = |account: &Account| {
        let mut cells = vec![account.strategy.clone()];
        cells.extend(dates.map(|dates| dates.of_day(account.run, 0)));
        cells.push(notation.money(account.paid_in));
        cells.extend(spends.then(|| notation.money(account.taken_out)));
        cells.extend([
            notation.money(account.final_worth),
            rate(account.time_weighted),
            rate(account.money_weighted),
        ]);
        cells
    };
    let money = if spends { &["paid in", "taken out", "left"][..] } else { &["paid in", "became"] };
    let who = &["strategy", "from"][..1 + usize::from(dates.is_some())];
    // With dates too, the long titles would not fit in a terminal.
    let returns =
        if dates.is_some() { ["time-w.", "money-w."] } else { ["time-weighted", "money-weighted"] };
    let titles = [who, money, &returns].concat();
    let run = if summary.runs == 1 {
        ""
    } else {
        "Each row is the strategy's own median run, so the rows met different luck. "
    };
    let period = match accounts.iter().filter(|account| account.is_annualised()).count() {
        0 => "for the whole run, which is under a year",
        count if count == accounts.len() => "yearly",
        _ => "yearly, or for the whole of a run that ends within a year",
    };
    let note = format!(
        "{run}Paid in includes the start. Returns are {period}: time-weighted is how the \
         investments did, and money-weighted how your money did, given when it came and went."
    );
    let table = TextTable::new(titles, accounts.iter().map(row));
    (!accounts.is_empty()).then_some([Block::Table(table), Block::Note(note)])
}
