//! [`FileContents`]: what one file holds, how much of a study that is, and the [`Analysis`] that it gives.

use std::ops::Range;

use super::TracedDays;
use super::result_table::ResultTable;
use super::scoreboard::Scoreboard;
use super::sidecar::Sidecar;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::games::GameSource;
use crate::sim::game::{End, OwnFigure};
use crate::sim::stats::{Context, Figure, Score, Summary};

/// The rows that spreadsheets hold: today's, and those of the old `.xls`.
const SPREADSHEET_ROWS: [u64; 2] = [1 << 20, 1 << 16];

pub struct FileContents {
    pub name: String,
    pub scores: Vec<Score>,
    /// From the lowest run to the highest.
    pub span: Range<u64>,
    pub currency: Currency,
    pub game: Option<GameSource>,
    pub start: Option<Amount>,
    pub days: Option<TracedDays>,
    /// Those of the game's own that the file has. A trace has none.
    pub figures: Vec<OwnFigure>,
    lines: u64,
    pub warnings: Vec<String>,
}

impl FileContents {
    pub fn new(table: &ResultTable, board: &mut Scoreboard) -> Result<Self> {
        let (scores, span) = board.finish(&table.path)?;
        Ok(Self {
            name: table.file_name(),
            scores,
            span,
            currency: table.format.currency,
            game: None,
            start: None,
            days: None,
            figures: Vec::new(),
            lines: table.lines,
            warnings: table.warnings(),
        })
    }

    /// The scores that have runs.
    pub fn played(&self) -> impl Iterator<Item = &Score> {
        self.scores.iter().filter(|score| score.tally.runs() > 0)
    }

    /// The fewest and the most runs of a strategy.
    pub fn runs(&self) -> [u64; 2] {
        let runs = || self.played().map(|score| score.tally.runs());
        [runs().min(), runs().max()].map(Option::unwrap_or_default)
    }

    /// Whether this can be all or a part of `study`.
    pub fn fits(&self, study: &Sidecar) -> bool {
        let starts = self.start.as_ref().zip(study.context.start.as_ref());
        self.played().all(|score| study.admits(score))
            && self.game.as_ref().is_none_or(|game| game.name() == study.context.game)
            && self.currency == study.context.currency
            && starts.is_none_or(|(own, theirs)| own == theirs)
    }

    fn is_all_of(&self, study: &Sidecar) -> bool {
        self.runs() == [study.runs; 2] && self.played().count() == study.labels.len()
    }

    /// Why the figures may not be those of the whole study.
    pub fn omissions(&self, sidecar: Option<&Sidecar>) -> Vec<String> {
        if sidecar.is_some_and(|sidecar| self.is_all_of(sidecar)) {
            return Vec::new();
        }
        let (name, [fewest, most], lines) = (&self.name, self.runs(), text::grouped(self.lines));
        let cut = SPREADSHEET_ROWS.contains(&self.lines).then(|| {
            format!("{name} ends at row {lines}, where a spreadsheet cuts a longer file short. Analyze the original.")
        });
        let held = text::counted(most, "run");
        let only_some = match sidecar {
            Some(Sidecar { runs, .. }) if most < *runs => Some(format!(
                "{name} holds only {} of the {} runs, so these are not the figures of the whole study.",
                text::grouped(most),
                text::grouped(runs)
            )),
            Some(_) if fewest == most => Some(format!("{name} holds only some of the strategies.")),
            None if self.days.is_some() && most == 100 && self.span == (0..most) => Some(format!(
                "{name} holds {held}, as many as a trace keeps by default, so they may be only some of the runs."
            )),
            None if self.span.start > 0 => Some(format!(
                "{name} holds only some of the runs: none before number {}.",
                text::grouped(self.span.start)
            )),
            _ => None,
        };
        let gaps = (fewest < self.span.end - self.span.start).then(|| {
            format!("{name} holds only some of the runs up to number {}. If rows were picked by their result, the figures are biased.", text::grouped(self.span.end - 1))
        });
        [cut, only_some, gaps].into_iter().flatten().collect()
    }

    /// Adds what `trace` tells of the days, or a warning if it is of another study.
    pub fn take_days_of(&mut self, trace: Self) {
        let is_ours = |theirs: &Score| self.played().any(|own| own.label == theirs.label);
        if !trace.played().all(is_ours) || trace.currency != self.currency {
            let warning = format!("{} does not match {}, and is left out.", trace.name, self.name);
            return self.warnings.push(warning);
        }
        (self.game, self.start, self.days) = (trace.game, trace.start, trace.days);
        self.warnings.extend(trace.warnings);
        for traced in trace.scores {
            if let Some(own) = self.scores.iter_mut().find(|own| own.label == traced.label) {
                own.paths = traced.paths;
            }
        }
    }

    pub fn into_analysis(self, sidecar: Option<Sidecar>) -> Analysis {
        let is_whole = sidecar.as_ref().is_some_and(|sidecar| self.is_all_of(sidecar));
        let (mut context, rank_by, told) = match sidecar {
            Some(Sidecar { context, rank_by, warnings, .. }) => (context, rank_by, warnings),
            None => (self.bare_context(), None, None),
        };
        (context.currency, context.figures) = (self.currency, self.figures);
        let rank_by =
            rank_by.filter(|figure| Figure::named(figure.name(), &context.figures).is_ok());
        context.start = context.start.or(self.start);
        let has_target = self.scores.iter().any(|score| score.tally.with_end(End::Target) > 0);
        context.has_goal |= has_target;
        context.has_flows |= self.days.as_ref().is_some_and(|days| days.has_deposits);
        let mut summary = Summary::new(context, &self.scores);
        if let Some(told) = told.filter(|_| is_whole) {
            summary.warnings = told;
        }
        summary.warnings.splice(0..0, self.warnings);
        let days = self.days.filter(|days| days.runs > 0);
        Analysis {
            summary,
            scores: self.scores,
            rank_by: rank_by.or(has_target.then_some(Figure::WinRate)),
            days,
        }
    }

    /// Luck is assumed, but for the one run of a game that usually has none.
    fn bare_context(&self) -> Context {
        let usual = self.game.as_ref().and_then(GameSource::default_game);
        let game_has_luck = self.span.end > 1 || usual.is_none_or(|rules| rules.has_luck());
        let game = self.game.as_ref().map_or("unknown game", GameSource::name);
        Context { game_has_luck, ..Context::bare(game, self.currency) }
    }
}

pub struct Analysis {
    pub summary: Summary,
    pub scores: Vec<Score>,
    pub rank_by: Option<Figure>,
    /// What a trace tells.
    pub days: Option<TracedDays>,
}
