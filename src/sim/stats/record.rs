//! What the figures of runs on a record of the past can and cannot say.

use super::ClosingLine;
use crate::base::text;
use crate::sim::game::{Clock, Game, Listings, LuckCheck, Order, Rows};

/// The record that a game's luck came from.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub rows: Rows,
    pub day_limit: u32,
    clock: Clock,
    /// Whether the game has a test of luck.
    pub has_test: bool,
    /// The bets of a log that were left out as not yet settled.
    pub open_bets: Option<u64>,
    pub closing_line: Option<ClosingLine>,
    pub listings: Listings,
    /// Where to find a test of luck, if the game has none.
    advice: Option<&'static str>,
}

impl Record {
    /// `None` unless the luck of `game` is a record.
    pub fn of(game: &dyn Game, day_limit: u32) -> Option<Self> {
        let rows = game.rows()?;
        let (has_test, advice) = match game.luck_check() {
            LuckCheck::None => (false, None),
            LuckCheck::Elsewhere(advice) => (false, Some(advice)),
            LuckCheck::Edge(_) | LuckCheck::Timing => (true, None),
        };
        let (log, first) = (game.bet_log(), rows.first as usize);
        let open_bets = log.map(|log| log.open_bets);
        let played =
            if rows.order == Order::History { day_limit.min(rows.count) } else { rows.count };
        let closing_line =
            log.and_then(|log| ClosingLine::of(&log.bets[first..][..played as usize]));
        Some(Self {
            rows,
            day_limit,
            clock: game.clock(),
            has_test,
            open_bets,
            closing_line,
            listings: game.listings(),
            advice,
        })
    }

    /// How many rolling runs fit side by side. The others overlap these, and so repeat their luck.
    pub fn separate_spans(self) -> Option<u32> {
        (self.rows.order == Order::Rolling).then(|| self.rows.count / self.day_limit.max(1))
    }

    /// The number of starts that rolling runs can have, if `runs` leave some out.
    pub fn more_starts_than(self, runs: u64) -> Option<u64> {
        self.rows.most_runs(self.day_limit).filter(|&starts| starts > runs)
    }

    /// What a reader must know. Runs that differ by chance `have_intervals`.
    pub fn caution(self, have_intervals: bool) -> Option<String> {
        let rows = text::counted(self.rows.lines(), "row");
        let caution = match self.separate_spans() {
            Some(spans) => format!(
                "These runs overlap: the {rows} hold only {} of {}. So the figures get no \
                 intervals and no verdicts.",
                text::counted(spans.into(), "separate span"),
                self.clock.span(self.day_limit.into())
            ),
            None if have_intervals => format!(
                "More runs do not make a record longer: the intervals and verdicts hold for this \
                 record of {rows} only, and cannot show an edge."
            ),
            // A log is what happened, and the test of its edge says how much of that may be luck.
            None if self.open_bets.is_some() => return None,
            None => "This history is one draw of luck, and another could rank the strategies \
                otherwise. The figures get no intervals and no verdicts."
                .to_owned(),
        };
        Some(self.advice.map_or(caution.clone(), |advice| format!("{caution} {advice}")))
    }
}
