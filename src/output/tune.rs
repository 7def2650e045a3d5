//! What a tune says: in the terminal, as JSON and as a page. The re-test comes first.

use std::collections::BTreeMap;

use maud::Markup;
use serde::Serialize;

use super::points::{self, AxisValues, currency, with_interval};
use super::ranking::Ranking;
use super::report::{self, Page};
use super::sentences::{horizon, on_average};
use super::tabular::{self, Cell, FORMAT, NamedCells};
use super::walk_forward::{self, WalkReport};
use super::{luck_test, numbers, summary, terminal};
use crate::base::text;
use crate::sim::stats::{
    Figure, Finding, Grounds, LuckTest, NO_BET_GAINS, OnAverage, OnRecord, Row, Verdict, quoted,
};
use crate::study::command::Charts;
use crate::study::experiment::{Grid, Tuned};

const FLOWS: &str =
    "These worths include the money paid in or taken out, which is no profit or loss.";

pub struct TuneReport<'a> {
    pub grid: &'a Grid,
    pub tuned: &'a Tuned,
}

#[derive(Serialize)]
struct TuneJson<'a> {
    format: u32,
    game: &'a str,
    seed: u64,
    objective: &'a str,
    strategy: &'a str,
    best: NamedCells<'a>,
    trials: usize,
    search_value: Cell,
    holdout_value: Cell,
    holdout_seed: Option<u64>,
    holdout: NamedCells<'a>,
    baseline: NamedCells<'a>,
    verdict: Option<&'a str>,
    edge: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    luck_test: Option<Vec<NamedCells<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search_p_value: Option<Cell>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shuffles: Option<u32>,
    #[serde(flatten)]
    walk: Option<walk_forward::WalkJson<'a>>,
    comparisons: Vec<NamedCells<'a>>,
    warnings: Vec<String>,
}

impl TuneReport<'_> {
    pub fn terminal(&self) -> String {
        let (summary, objective) = (&self.tuned.retest.summary, self.tuned.objective);
        let ranking = Ranking::new(summary, objective);
        let heading = terminal::heading(summary.context.about.as_deref(), &self.setting());
        let mut blocks = vec![
            heading + &terminal::notes(&summary.context.notes),
            terminal::paragraph(&self.lead(), terminal::BOLD) + &terminal::bullets(&self.points()),
        ];
        blocks.extend(self.walk().map(|walk| walk.table().text()));
        let retest = if self.walk().is_some() { "The last span alone" } else { "The re-test" };
        let note = terminal::paragraph(&format!("{retest}. {}", ranking.note), terminal::DIM);
        blocks.push(terminal::table(&ranking, objective) + &note);
        blocks.join("\n")
    }

    pub fn page(&self, command: &str, charts: &Charts) -> String {
        let Tuned { retest, objective, .. } = self.tuned;
        let mut page = Page::of(&retest.summary, &retest.scores, charts, Some(*objective), command);
        page.add_rules(&self.grid.base, &self.grid.keys);
        (page.setting, page.lead, page.warnings) = (self.setting(), self.lead(), self.warnings());
        page.verdicts = Some(("What that means:".into(), self.points()));
        page.sections.splice(1..1, self.charts());
        page.sections.splice(..0, self.walk().and_then(report::walk_forward));
        page.html()
    }

    pub fn json(&self) -> String {
        let (grid, Tuned { objective, best, trials, retest, .. }) = (self.grid, self.tuned);
        let value = |row| Cell::value(*objective, row, currency(grid));
        tabular::json(&TuneJson {
            format: FORMAT,
            game: grid.base.kind.name(),
            seed: grid.base.seed,
            objective: objective.name(),
            strategy: grid.labels()[best.strategy],
            best: points::settings(grid, best),
            trials: *trials,
            search_value: value(&best.row),
            holdout_value: value(retest.winner()),
            holdout_seed: retest.summary.context.seed,
            holdout: summary::record(retest.winner(), currency(grid)),
            baseline: summary::record(retest.start(), currency(grid)),
            verdict: retest.verdict.map(Verdict::name),
            edge: self.tuned.has_edge(),
            luck_test: luck_test::records(&retest.summary),
            search_p_value: self.tuned.search_rank.map(luck_test::p_value),
            shuffles: self.tuned.search_rank.map(|rank| rank.shuffles),
            walk: self.walk().map(|walk| walk.document(points::settings)),
            comparisons: summary::comparisons(&retest.summary),
            warnings: self.warnings(),
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.tuned.retest.summary.warnings.clone();
        warnings.extend(
            self.tuned.search_warning.clone().filter(|warning| !warnings.contains(warning)),
        );
        warnings
    }

    fn setting(&self) -> String {
        let mut summary = self.tuned.retest.summary.clone();
        summary.context.seed = Some(self.grid.base.seed);
        points::setting(&summary, self.tuned.trials, "trial")
    }

    fn figure(&self, row: &Row) -> String {
        with_interval(self.tuned.objective, row, currency(self.grid))
    }

    fn walk(&self) -> Option<WalkReport<'_>> {
        let claims = self.tuned.luck_claims();
        self.tuned.walk.as_ref().map(|walk| WalkReport { grid: self.grid, walk, claims })
    }

    fn lead(&self) -> String {
        self.walk().map_or_else(|| self.retested(), WalkReport::lead)
    }

    fn retested(&self) -> String {
        let Tuned { objective, retest, .. } = self.tuned;
        let setting = match retest.rows_of_record {
            Some([_, rest]) => format!(
                "On the last {} of the history, which the search never saw",
                text::counted(rest, "row")
            ),
            None if retest.summary.has_luck() => "On luck that the search never saw".to_owned(),
            None => "With no luck in the game".to_owned(),
        };
        let (winner, title) = (retest.winner(), objective.title_for(retest.summary.runs));
        format!(
            "{setting}, the {title} of the winner, {}, is {}{}.",
            quoted(&winner.label),
            self.figure(winner),
            horizon::within(*objective, winner)
        )
    }

    fn points(&self) -> Vec<String> {
        let Tuned { objective, retest, .. } = self.tuned;
        let (record, on_record) =
            (retest.summary.context.record, retest.summary.luck_tests.first());
        let on_record = on_record.map(|test| {
            luck_test::sentence(&test.finding, self.tuned.luck_claims(), "the winner on those rows")
        });
        let retested = match self.walk() {
            Some(walk) => {
                [walk.luck(), Some(format!("{} {}", self.retested(), self.against_the_start()))]
            }
            None => [Some(self.against_the_start()), self.edge().or(on_record)],
        };
        retested
            .into_iter()
            .chain([self.only_won_runs(), horizon::stopped(&[retest.winner()], *objective)])
            .chain([self.search(), self.on_shuffles(), self.shared_chance(), self.at_an_end()])
            .chain([retest.summary.context.has_flows.then(|| FLOWS.to_owned())])
            .chain([record.and_then(|record| record.caution(retest.summary.has_luck()))])
            .flatten()
            .collect()
    }

    fn only_won_runs(&self) -> Option<String> {
        let winner = self.tuned.retest.winner();
        (self.tuned.objective == Figure::MeanDaysToWin && winner.won < winner.runs).then(|| {
            let (rate, within) =
                (numbers::points(&winner.win_rate.value), horizon::within(Figure::WinRate, winner));
            format!(
                "The mean days to win count only the runs that were won{within}, {rate}% of all."
            )
        })
    }

    fn on_shuffles(&self) -> Option<String> {
        let rank = self.tuned.search_rank?;
        let verdict = match self.tuned.luck_claims().among_shuffles(rank) {
            OnRecord::Real => "found more than noise would give it",
            OnRecord::TooFewShuffles => "needs more --shuffles to be told from noise",
            _ => "may have found only noise",
        };
        Some(format!(
            "The search {verdict}: repeated whole on shuffled bars, {}. This cannot allow for \
             other searches that were tried and dropped.",
            luck_test::as_good(rank)
        ))
    }

    fn shared_chance(&self) -> Option<String> {
        let tests = self.tuned.luck_claims().count();
        let is_timing = |test: &LuckTest| matches!(test.finding, Finding::Timing(_));
        (tests > 1 && self.tuned.retest.summary.luck_tests.iter().any(is_timing))
            .then(|| format!("With {tests} tests of luck, each needs p of at most 0.05 / {tests}."))
    }

    fn against_the_start(&self) -> String {
        let retest = &self.tuned.retest;
        let start = format!("The starting parameters get {}", self.figure(retest.start()));
        match retest.verdict {
            _ if retest.is_unchanged => {
                "It plays just as the starting parameters do: tuning gains nothing.".to_owned()
            }
            Some(verdict) if retest.rows_of_record.is_some() => {
                let standing = match verdict {
                    Verdict::Undecided => "cannot be told from them",
                    Verdict::Better => "is better",
                    Verdict::Worse => "is worse",
                };
                format!(
                    "{start}. Over resamples the winner {standing}, which holds for those rows only and shows no edge."
                )
            }
            Some(Verdict::Better) => format!("{start}: the winner is better by more than luck."),
            Some(Verdict::Worse) => format!("{start}: the winner is worse, so keep them."),
            Some(Verdict::Undecided) => format!("{start}: the difference may be luck."),
            None if retest.rows_of_record.is_some() => {
                format!(
                    "{start}. One stretch of history cannot tell which is better, so there is no verdict."
                )
            }
            None => format!("{start}."),
        }
    }

    /// Only the mean can show an edge: a martingale's median and win rate look good on a fair coin.
    fn edge(&self) -> Option<String> {
        let retest = &self.tuned.retest;
        let (context, winner) = (&retest.summary.context, retest.winner());
        let dollars =
            context.currency.dollars(context.start.as_ref().filter(|_| !context.has_flows)?);
        let [start, least] =
            [&dollars, &retest.least_mean].map(|amount| numbers::money(amount, context.currency));
        let mean = with_interval(Figure::MeanFinal, winner, context.currency);
        let becomes = format!("on average {start} becomes {mean}");
        let is_shown = on_average::shows_its_claim(winner, &dollars);
        let sentence = match (retest.on_average()?, winner.grounds) {
            (OnAverage::Gains, _) if is_shown => format!("It makes money: {becomes}."),
            (OnAverage::Gains, _) if retest.least_mean > dollars => {
                format!("It makes money: on average {start} becomes at least {least}.")
            }
            (OnAverage::Gains, _) => {
                "It makes money on average, though these runs cannot tell how much.".into()
            }
            (OnAverage::Loses, _) if is_shown => format!("It has no edge: {becomes}."),
            (OnAverage::Loses, _) => {
                "It has no edge, and loses money on average whatever these runs show.".into()
            }
            (OnAverage::Even, _) => "It has no edge: it breaks even on average.".into(),
            _ if context.no_bet_gains => "It has no edge, whatever these runs show.".into(),
            _ if !winner.mean_reliable => {
                "A few runs decide its mean final worth, so no edge can be shown or ruled out."
                    .into()
            }
            (_, Grounds::UnseenLoss) => format!(
                "No edge is shown: {becomes} in these runs, but a rare loss that they did not meet \
                 could bring that down to {least}. More runs can tell."
            ),
            (_, Grounds::UnseenPrize) => format!(
                "No edge is shown: {becomes} in these runs, though a rare prize that they did not \
                 meet could make up for that."
            ),
            _ => format!("No edge is shown: {becomes}."),
        };
        Some(if context.no_bet_gains { format!("{sentence} {NO_BET_GAINS}") } else { sentence })
    }

    fn search(&self) -> Option<String> {
        let Tuned { objective, best, retest, .. } = self.tuned;
        let value =
            numbers::figure(&objective.of(&best.row)?.value, objective.unit(), currency(self.grid));
        let flattered = format!("it got {value}, but the best of many tries is flattered");
        match (retest.rows_of_record, retest.summary.context.seed) {
            (Some([searched, _]), _) => {
                Some(format!("On the first {} {flattered}.", text::counted(searched, "row")))
            }
            (None, Some(seed)) if retest.summary.has_luck() => {
                Some(format!("In the search {flattered}. The re-test has the seed {seed}."))
            }
            _ => None,
        }
    }

    fn at_an_end(&self) -> Option<String> {
        let Tuned { best, retest, .. } = self.tuned;
        let is_at_an_end = |&key: &usize| {
            let (varied, at) = (&self.grid.keys[key], best.point[key]);
            let is_open =
                varied.is_searched() && varied.count() > 1 && self.grid.affects(key, best.strategy);
            is_open && (at == 0 || at + 1 == varied.count())
        };
        let key = (0..best.point.len()).find(is_at_an_end).filter(|_| !retest.is_unchanged)?;
        Some(format!(
            "{} is at an end of its range, so a wider one may hold better.",
            quoted(&self.grid.keys[key].key)
        ))
    }

    /// A line along each key, of the points that differ from the winner in that key alone.
    fn charts(&self) -> Vec<Markup> {
        let Tuned { objective, best, marks, .. } = self.tuned;
        let line = |key: usize| {
            let is_on_it = |point: &[usize]| {
                (0..point.len()).all(|other| other == key || point[other] == best.point[other])
            };
            let on_it = marks.iter().filter(|(point, _)| is_on_it(point));
            let by_value: BTreeMap<_, _> = on_it.map(|(point, mark)| (point[key], *mark)).collect();
            let stretch = [AxisValues { key, values: by_value.keys().copied().collect() }];
            let mark = |_, point: &[usize]| by_value[&point[key]];
            let label = format!("{}, in the search", self.grid.labels()[best.strategy]);
            let series = [(best.strategy, label)];
            points::chart(self.grid, *objective, &stretch, &best.point, series, mark)
        };
        let keys = (0..best.point.len()).filter(|&key| self.grid.affects(key, best.strategy));
        keys.take(8).map(line).collect()
    }
}
