//! The [`Document`] of strategies that were played side by side: of a run, a merge or an analysis.

use super::document::{Answer, Block, Document, InTerminal, Section};
use super::report::{Drawn, backtest, figures, profit, record, runs, spread, survival};
use super::sentences::{self, answer, differences, plans, ruin};
use super::{luck_test, ranking, shortfall};
use crate::sim::stats::{Figure, NotableRun, Score, Summary};
use crate::study::command::Charts;

/// Gives the command that replays the strategy with a label, short of the run.
pub type ReplayCommand<'a> = &'a dyn Fn(&str) -> String;

/// What charts are drawn from: the scores that a summary was made of, and what was played again.
pub type Drawing<'a> = (&'a [Score], &'a Charts);

/// Without a `drawing` it has no charts. With `replay`, it ends with the command for a typical run.
pub fn document(
    summary: &Summary,
    rank_by: Option<Figure>,
    drawing: Option<Drawing>,
    replay: Option<ReplayCommand>,
) -> Document {
    let (context, figure) = (&summary.context, rank_by.unwrap_or(summary.usual_figure()));
    let mut sections = Vec::new();
    if !summary.rows.is_empty() {
        sections.push(ranked(summary, figure));
        sections.extend(findings(summary, figure, drawing));
        sections.extend(notable_runs(summary, figure, replay).filter(|_| !context.is_exact));
    }
    Document {
        about: context.about.clone(),
        game: context.game.clone(),
        setting: [vec![sentences::setting(summary)], context.notes.clone()].concat(),
        answers: vec![Answer::of(
            luck_test::headline(summary).into_iter().chain(answer::sentences(summary, figure)),
        )],
        warnings: summary.warnings.clone(),
        sections,
    }
}

fn ranked(summary: &Summary, figure: Figure) -> Section {
    let (table, note) = ranking::table(summary, figure);
    Section::new("Ranking", InTerminal::Untitled, [Block::Table(table), Block::Note(note)])
}

/// All that follows the ranking, with what its reader most wants to know first.
pub fn findings(summary: &Summary, figure: Figure, drawing: Option<Drawing>) -> Vec<Section> {
    let no_charts = Charts::default();
    let (scores, charts) = drawing.unwrap_or((&[], &no_charts));
    let drawn = &Drawn::best(summary, scores, charts, figure);
    let survival = || survival::sections(summary, drawn, charts);
    let is_a_plan = summary.context.has_flows;

    let accounts = plans::table(summary);
    let mut sections = Vec::from_iter(
        accounts.map(|table| Section::new("Paid in and out", InTerminal::Untitled, table)),
    );
    sections.extend(failed_starts(summary, drawing.is_some()));
    sections.extend(record::by_start(summary, drawn, charts));
    sections.extend(is_a_plan.then(survival).into_iter().flatten());
    sections.extend(luck_tests(summary, drawing.is_some()));
    sections.extend(worst_stretches(summary));
    sections.extend(profit::section(summary, &charts.profits));
    if let Some(table) = differences::table(summary, figure) {
        let chart = figures::differences(summary, drawn, figure);
        sections.push(Section::new(
            "Differences",
            InTerminal::Untitled,
            table.into_iter().chain(chart),
        ));
    }
    if let Some((opening, points)) = shortfall::sentences(summary) {
        let blocks = [Block::Text(opening), Block::Points(points)];
        sections.push(Section::new("Short of the best", InTerminal::Untitled, blocks));
    }
    sections.extend(figures::rates(summary, drawn));
    match &charts.history {
        Some(history) => sections.extend(backtest::sections(history, &summary.context)),
        None if charts.profits.is_empty() => sections.extend(runs::worth(summary, drawn, charts)),
        None => {}
    }
    sections.extend(spread::of_final_worth(summary, drawn));
    sections.extend((!is_a_plan).then(survival).into_iter().flatten());
    sections.extend(figures::own(summary, drawn));
    sections.extend(spread::of_own_figures(summary, drawn));
    sections
}

fn failed_starts(summary: &Summary, has_charts: bool) -> Option<Section> {
    let failed = Some(&summary.review.failed_starts).filter(|all| !all.is_empty())?;
    let points = failed.iter().map(|own| ruin::of_starts(own, summary.runs, &summary.context));
    let chart = has_charts.then(|| record::failed_starts(summary)).flatten();
    let blocks = [Block::Points(points.collect())].into_iter().chain(chart);
    Some(Section::new("Which starts fail?", InTerminal::Titled, blocks))
}

fn luck_tests(summary: &Summary, has_charts: bool) -> Option<Section> {
    summary.luck_tests.first()?;
    let chart = has_charts.then(|| record::shuffles(summary)).flatten();
    let blocks = [Block::Points(luck_test::sentences(summary))].into_iter().chain(chart);
    Some(Section::new(luck_test::QUESTION, InTerminal::Titled, blocks))
}

fn worst_stretches(summary: &Summary) -> Option<Section> {
    let stretches = Some(&summary.review.worst_stretches).filter(|all| !all.is_empty())?;
    let points = stretches.iter().map(|stretch| ruin::of_stretch(stretch, &summary.context));
    Some(Section::new("The worst stretch", InTerminal::Titled, [Block::Points(points.collect())]))
}

fn notable_runs(
    summary: &Summary,
    figure: Figure,
    replay: Option<ReplayCommand>,
) -> Option<Section> {
    let leader = *summary.ranked(figure).first()?;
    let mut blocks =
        Vec::from_iter(sentences::notable_runs(leader, &summary.context).map(Block::Text));
    if let Some(replay) = replay {
        blocks.push(Block::Text("To replay it:".into()));
        // Of runs that end with the same worth, only the worst has been named.
        let NotableRun { run, .. } =
            if leader.ends_alike() { &leader.worst } else { &leader.typical };
        blocks.push(Block::Command(format!("{} --run {run}", replay(&leader.label))));
    }
    (!blocks.is_empty()).then(|| Section::new("Single runs", InTerminal::Untitled, blocks))
}
