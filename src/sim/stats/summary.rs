//! What the scores say, as plain data for every writer.

use super::{
    Claims, Comparison, Context, Figure, LuckTest, OnAverage, Review, Row, Score, warnings,
};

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
    pub review: Review,
    /// The context's, then those that the figures call for.
    pub warnings: Vec<String>,
}

impl Summary {
    /// A row for each of `scores` that has runs, compared with the first.
    pub fn new(context: Context, scores: &[Score]) -> Self {
        let claims = Claims::among(scores.iter().filter(|score| score.tally.runs() > 0).count());
        let rows = scores.iter().map(|score| Row::new(score, &context, claims)).collect();
        Self::compared(context, rows, scores)
    }

    /// `rows` has an entry for each of `scores`, and each is compared with the first.
    pub fn compared(context: Context, rows: Vec<Option<Row>>, scores: &[Score]) -> Self {
        let rivals = Claims::among(rows.iter().skip(1).flatten().count());
        let compare = |(row, score): (&Option<Row>, &Score)| {
            Comparison::new(
                row.as_ref()?,
                rows[0].as_ref()?,
                &score.paired,
                context.currency,
                rivals,
            )
        };
        let comparisons = rows.iter().zip(scores).skip(1).filter_map(compare).collect();
        Self { comparisons, ..Self::of_rows(context, rows.into_iter().flatten().collect()) }
    }

    /// Rows that were not played side by side, and so have no comparisons.
    pub fn of_rows(mut context: Context, rows: Vec<Row>) -> Self {
        let runs = rows.iter().map(|row| row.runs).max().unwrap_or(0);
        // Only play shows whether a program withdraws.
        context.has_flows |= rows.iter().any(|row| row.success_rate.is_some());
        let warnings =
            context.warnings.iter().cloned().chain(warnings::about(&rows, &context)).collect();
        Self {
            context,
            runs,
            rows,
            comparisons: Vec::new(),
            luck_tests: Vec::new(),
            other_luck_tests: 0,
            review: Review::default(),
            warnings,
        }
    }

    /// Whether this is a game of bets in which nothing is known or shown to gain on average.
    pub fn nothing_gains(&self) -> bool {
        self.context.has_no_known_edge()
            && self.rows.iter().all(|row| row.on_average != OnAverage::Gains)
    }

    /// The figure to rank by when the user names none.
    pub fn usual_figure(&self) -> Figure {
        match self.spends() && self.context.target.is_none() {
            true => Figure::SuccessRate,
            false => self.context.figure_given(self.nothing_gains()),
        }
    }

    /// Whether some strategy's runs take money out.
    pub fn spends(&self) -> bool {
        self.rows.iter().any(|row| row.success_rate.is_some())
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

    /// All the command's claims of a real edge or of real timing.
    pub fn luck_claims(&self) -> Claims {
        Claims::among(self.luck_tests.len() + self.other_luck_tests)
    }

    /// Whether any row has luck to allow for.
    pub fn has_luck(&self) -> bool {
        self.rows.iter().any(|row| row.has_luck)
    }
}
