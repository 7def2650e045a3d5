//! What the scores say, as plain data for every writer.

use serde::{Deserialize, Serialize};

use super::interval::ALPHA;
use super::{Claims, Comparison, Figure, LuckTest, Record, Row, Score, Verdict, warnings};
use crate::base::money::{Amount, Currency};
use crate::sim::game::{Optimum, OwnFigure};

/// What is known of the runs besides their results. A bare CSV file tells little of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Context {
    pub game: String,
    pub about: Option<String>,
    pub seed: Option<u64>,
    pub currency: Currency,
    pub start: Option<Amount>,
    pub target: Option<Amount>,
    pub game_has_luck: bool,
    pub strategies_have_luck: bool,
    /// What the best play achieves, if `optimal` took part.
    pub optimum: Option<Optimum>,
    pub warnings: Vec<String>,
    /// This and what follows is the game's to tell, so a shard does not store it.
    #[serde(skip)]
    pub figures: Vec<OwnFigure>,
    #[serde(skip)]
    pub no_bet_gains: bool,
    #[serde(skip)]
    pub ignores_orders: bool,
    #[serde(skip)]
    pub has_flows: bool,
    #[serde(skip)]
    pub record: Option<Record>,
    /// What was read from the game's files.
    #[serde(skip)]
    pub notes: Vec<String>,
}

impl Context {
    /// Nothing but the name of the game and its money.
    pub fn bare(game: &str, currency: Currency) -> Self {
        Self {
            game: game.to_owned(),
            about: None,
            seed: None,
            currency,
            start: None,
            target: None,
            game_has_luck: false,
            strategies_have_luck: false,
            optimum: None,
            warnings: Vec::new(),
            figures: Vec::new(),
            no_bet_gains: false,
            ignores_orders: false,
            has_flows: false,
            record: None,
            notes: Vec::new(),
        }
    }

    /// Whether the runs share their luck, so that no interval can be drawn from them.
    pub fn runs_overlap(&self) -> bool {
        self.record.is_some_and(|record| record.separate_spans().is_some())
    }

    /// The figure to rank by when the user names none.
    pub fn usual_figure(&self) -> Figure {
        if self.target.is_some() { Figure::WinRate } else { Figure::MedianFinal }
    }
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub context: Context,
    /// The most that any strategy played.
    pub runs: u64,
    /// In the order of the scores. A score without runs has no row.
    pub rows: Vec<Row>,
    /// Each later strategy against the first.
    pub comparisons: Vec<Comparison>,
    /// On a record of the past, for the strategies that were tested.
    pub luck_tests: Vec<LuckTest>,
    /// How many more tests of luck the command makes.
    pub other_luck_tests: usize,
    /// The context's, then those that the figures call for.
    pub warnings: Vec<String>,
}

impl Summary {
    pub fn new(context: Context, scores: &[Score]) -> Self {
        let rows: Vec<Option<Row>> = scores.iter().map(|score| Row::new(score, &context)).collect();
        // Bonferroni: the comparisons share one chance of a false verdict.
        let alpha = ALPHA / rows.iter().skip(1).flatten().count().max(1) as f64;
        let compare = |(row, score): (&Option<Row>, &Score)| {
            Comparison::new(
                row.as_ref()?,
                rows[0].as_ref()?,
                &score.paired,
                context.currency,
                alpha,
            )
        };
        let comparisons = rows.iter().zip(scores).skip(1).filter_map(compare).collect();
        Self { comparisons, ..Self::of_rows(context, rows.into_iter().flatten().collect()) }
    }

    /// Rows that were not played side by side, and so have no comparisons.
    pub fn of_rows(context: Context, rows: Vec<Row>) -> Self {
        let runs = rows.iter().map(|row| row.runs).max().unwrap_or(0);
        let warnings =
            context.warnings.iter().cloned().chain(warnings::about(&rows, &context)).collect();
        Self {
            context,
            runs,
            rows,
            comparisons: Vec::new(),
            luck_tests: Vec::new(),
            other_luck_tests: 0,
            warnings,
        }
    }

    pub fn usual_figure(&self) -> Figure {
        self.context.usual_figure()
    }

    /// The rows from best to worst. Other figures break ties, and then the order of naming.
    pub fn ranked(&self, figure: Figure) -> Vec<&Row> {
        let (mut rows, has_target) = (Vec::<&Row>::new(), self.context.target.is_some());
        for row in &self.rows {
            let stays_ahead = |held: &&Row| figure.ranking(held, row, has_target).is_le();
            rows.insert(rows.partition_point(stays_ahead), row);
        }
        rows
    }

    /// `own` against `rival`: by their paired verdict if they have one, or else by bounds that do
    /// not touch, which is the stricter test.
    pub fn verdict(&self, own: &Row, rival: &Row, figure: Figure) -> Verdict {
        let paired = |own: &Row, baseline: &Row| {
            let is_theirs =
                |c: &&Comparison| c.strategy == own.label && c.baseline == baseline.label;
            let differences = self.comparisons.iter().find(is_theirs)?.differences();
            differences.into_iter().find(|difference| difference.figure == figure)?.verdict
        };
        let paired = paired(own, rival).or(paired(rival, own).map(Verdict::reversed));
        paired.unwrap_or_else(|| Verdict::of(figure, own.bounds(figure), rival.bounds(figure)))
    }

    /// Whether luck cannot explain the lead of `leader` over `rival`.
    pub fn is_clearly_ahead(&self, leader: &Row, rival: &Row, figure: Figure) -> bool {
        self.verdict(leader, rival, figure) == Verdict::Better
    }

    /// All the command's claims of a real edge or of real timing.
    pub fn luck_claims(&self) -> Claims {
        Claims::among(self.luck_tests.len() + self.other_luck_tests)
    }

    pub fn has_luck(&self) -> bool {
        self.rows.iter().any(|row| row.has_luck)
    }
}
