//! The sentences of a tune's answer.

use super::TuneReport;
use crate::base::money::whole;
use crate::base::text;
use crate::output::sentences::{horizon, on_average};
use crate::output::{luck_test, numbers, points};
use crate::sim::stats::{
    Figure, Finding, Grounds, LuckTest, NO_BET_GAINS, OnAverage, OnRecord, Row, Verdict, quoted,
};
use crate::study::experiment::Tuned;

const FLOWS: &str =
    "These worths include the money paid in or taken out, which is no profit or loss.";

impl TuneReport<'_> {
    fn figure(&self, row: &Row) -> String {
        points::notation(self.grid).with_interval(self.tuned.objective, row)
    }

    pub(super) fn retested(&self) -> String {
        let (Tuned { objective, retest, marks, .. }, notation) =
            (self.tuned, points::notation(self.grid));
        let context = &retest.summary.context;
        let setting = match retest.rows_of_record {
            Some([_, rest]) => {
                let dates = context.dates.as_ref().zip(context.record);
                let period = dates
                    .map(|(dates, record)| format!(", {}", dates.period(0, record.rows.count)));
                let (rows, period) = (text::counted(rest, "row"), period.unwrap_or_default());
                format!("On the last {rows} of the history{period}, which the search never saw")
            }
            None if retest.summary.has_luck() => "On luck that the search never saw".to_owned(),
            None if context.is_exact => "Worked out exactly".to_owned(),
            None => "With no luck in the game".to_owned(),
        };
        let (winner, title) =
            (retest.winner(), notation.title_for(*objective, retest.summary.runs));
        let figure = self.figure(winner) + &horizon::within(*objective, winner, notation.clock);
        let (label, all) = (quoted(&winner.label), text::counted(marks.len() as u64, "point"));
        let equals = match self.tuned.equals() {
            ..2 => return format!("{setting}, the {title} of the winner, {label}, is {figure}."),
            equals if equals == marks.len() => format!("all {all} have the same"),
            equals => format!("{} of the {all} share the best", text::grouped(equals)),
        };
        format!(
            "The search has no single winner: {equals} {title}. {setting}, the first of them, {label}, gets {figure}."
        )
    }

    /// What the point that was re-tested is called in a sentence.
    fn winner(&self) -> &'static str {
        if self.tuned.equals() > 1 { "that point" } else { "the winner" }
    }

    pub(super) fn on_record(&self) -> Option<String> {
        let test = self.tuned.retest.summary.luck_tests.first()?;
        let who = format!("{} on those rows", self.winner());
        Some(luck_test::sentence(&test.finding, self.tuned.luck_claims(), &who))
    }

    /// What else is known of the last search and its re-test.
    pub(super) fn of_last_search(&self) -> impl Iterator<Item = String> {
        let Tuned { objective, retest, .. } = self.tuned;
        let stopped =
            horizon::stopped(&[retest.winner()], *objective, points::notation(self.grid).clock);
        [self.only_won_runs(), stopped, self.search(), self.on_shuffles(), self.at_an_end()]
            .into_iter()
            .flatten()
    }

    /// What holds for all the figures.
    pub(super) fn cautions(&self) -> impl Iterator<Item = String> {
        let summary = &self.tuned.retest.summary;
        let has_intervals = summary.has_luck() && self.walk().is_none();
        let of_record = summary.context.record.and_then(|record| record.caution(has_intervals));
        [self.shared_chance(), summary.context.has_flows.then(|| FLOWS.to_owned()), of_record]
            .into_iter()
            .flatten()
    }

    fn only_won_runs(&self) -> Option<String> {
        let (winner, notation) = (self.tuned.retest.winner(), points::notation(self.grid));
        (self.tuned.objective == Figure::MeanDaysToWin && winner.win_rate.value < whole(1)).then(
            || {
                let (title, rate) = (
                    notation.title(Figure::MeanDaysToWin),
                    numbers::points(&winner.win_rate.value),
                );
                let within = horizon::within(Figure::WinRate, winner, notation.clock);
                format!("The {title} count only the runs that were won{within}, {rate}% of all.")
            },
        )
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

    pub(super) fn against_the_start(&self) -> String {
        let (retest, winner) = (&self.tuned.retest, self.winner());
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
                    "{start}. Over resamples {winner} {standing}, which holds for those rows only and shows no edge."
                )
            }
            Some(Verdict::Better) => format!("{start}: {winner} is better by more than luck."),
            Some(Verdict::Worse) => format!("{start}: {winner} is worse, so keep them."),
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
    pub(super) fn edge(&self) -> Option<String> {
        let retest = &self.tuned.retest;
        let (context, winner) = (&retest.summary.context, retest.winner());
        let dollars = context.currency.dollars(
            context.start.as_ref().filter(|_| !context.has_flows && !context.lacks_money)?,
        );
        let [start, least] =
            [&dollars, &retest.least_mean].map(|amount| numbers::money(amount, context.currency));
        let mean = points::notation(self.grid).with_interval(Figure::MeanFinal, winner);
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
        let value = points::notation(self.grid).value(*objective, &objective.of(&best.row)?.value);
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
}
