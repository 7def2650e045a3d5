//! [`DayRow`]: one day of a run's ledger, by column name.

use anstyle::Style;

use super::phrases::news_line;
use crate::base::money::Amount;
use crate::base::text;
use crate::sim::game::{Cells, DayEvent, Said, Schema, Trade, View};

/// A game's words for one day, as lines. [`describe_plainly`] suits any game.
pub type DescribeDay = fn(&DayRow) -> Vec<(Style, String)>;

enum LedgerCell {
    Money(Amount),
    Count(Amount),
    Text(String),
}

pub struct DayRow<'a> {
    /// 0 for the opening position.
    pub day: u32,
    pub schema: &'a Schema,
    /// Each fill with its date.
    pub trades: Vec<(Trade, String)>,
    /// In a replay, the `date` of the row before: that on which this day's orders were given.
    pub morning: String,
    cells: Vec<LedgerCell>,
    news: &'a [DayEvent],
    said: &'a [Said],
}

impl Cells for DayRow<'_> {
    fn money(&mut self, amount: &Amount) {
        self.cells.push(LedgerCell::Money(amount.clone()));
    }

    fn count(&mut self, count: &Amount) {
        self.cells.push(LedgerCell::Count(count.clone()));
    }

    fn text(&mut self, text: &str) {
        self.cells.push(LedgerCell::Text(text.to_owned()));
    }
}

impl<'a> DayRow<'a> {
    /// The row that `view` holds for a `lane`, whose last day played is `day`.
    pub fn new(schema: &'a Schema, day: u32, view: &'a dyn View, lane: usize) -> Self {
        let date =
            |trade: &Trade| view.ledgers().map(|ledgers| ledgers.text(trade.date).into_owned());
        let dated = |trade| (trade, date(&trade).unwrap_or_default());
        let (trades, morning) = (view.trades(lane).into_iter().map(dated).collect(), String::new());
        let mut row = Self {
            day,
            schema,
            trades,
            morning,
            cells: Vec::new(),
            news: view.news(lane),
            said: view.said(lane),
        };
        view.ledger(lane, &mut row);
        row
    }

    fn named(&self) -> impl Iterator<Item = (&str, &LedgerCell)> {
        self.schema.columns.iter().map(|column| column.name.as_str()).zip(&self.cells)
    }

    fn cell(&self, column: &str) -> Option<&LedgerCell> {
        self.named().find_map(|(name, cell)| (name == column).then_some(cell))
    }

    /// Zero where the column holds no number.
    pub fn amount(&self, column: &str) -> Amount {
        match self.cell(column) {
            Some(LedgerCell::Money(amount) | LedgerCell::Count(amount)) => amount.clone(),
            _ => Amount::ZERO,
        }
    }

    /// The cell as a person reads it; empty where the game has no such column.
    pub fn shown(&self, column: &str) -> String {
        self.cell(column).map(|cell| self.show(cell)).unwrap_or_default()
    }

    fn show(&self, cell: &LedgerCell) -> String {
        match cell {
            LedgerCell::Money(amount) => self.schema.currency.pretty(amount),
            LedgerCell::Count(count) => text::grouped(count),
            LedgerCell::Text(text) => text.clone(),
        }
    }

    /// Whether one of the day's orders had to be changed.
    pub fn is_corrected(&self) -> bool {
        !self.amount("corrected").is_zero()
    }

    /// `Start` or `Day 12`.
    pub fn title(&self) -> String {
        if self.day == 0 { "Start".into() } else { format!("Day {}", text::grouped(self.day)) }
    }

    /// What the game said on this day.
    pub fn said(&self) -> impl Iterator<Item = &Said> {
        self.said.iter().filter(|said| said.day == self.day)
    }

    /// A line for each thing that happened on this day.
    pub fn news(&self) -> impl Iterator<Item = (Style, String)> {
        let today = self.news.iter().filter(|news| news.day == self.day);
        today.map(|news| news_line(news, self.schema.currency))
    }
}

/// For a game with no words of its own: cash, worth and each cell that has something in it.
pub fn describe_plainly(row: &DayRow) -> Vec<(Style, String)> {
    let is_blank = |cell: &LedgerCell| match cell {
        LedgerCell::Money(amount) | LedgerCell::Count(amount) => amount.is_zero(),
        LedgerCell::Text(text) => text.is_empty(),
    };
    let told = row.named().enumerate().filter(|(at, (_, cell))| *at < 2 || !is_blank(cell));
    let told: Vec<_> = told.map(|(_, (name, cell))| format!("{name} {}", row.show(cell))).collect();
    let line = format!("{}: {}", row.title(), told.join(", "));
    [(Style::new(), line)].into_iter().chain(row.news()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::money::Currency;
    use crate::sim::game::{Role, TraceColumn};

    #[test]
    fn a_game_without_words_is_told_from_its_columns() {
        let schema = Schema {
            game: "dice".into(),
            currency: Currency::Cents,
            start: Amount::ZERO,
            target: None,
            fields: Vec::new(),
            actions: Vec::new(),
            choices: None,
            columns: TraceColumn::ledger(
                ["call", "tip", "rolls"].map(|name| TraceColumn::money(name, Role::Position)),
            ),
            figures: Vec::new(),
            lists: Vec::new(),
            turn: None,
            assets: Vec::new(),
            tickers: Vec::new(),
        };
        let mut row = DayRow {
            day: 1200,
            schema: &schema,
            trades: Vec::new(),
            morning: String::new(),
            cells: Vec::new(),
            news: &[],
            said: &[],
        };
        [0, 250].into_iter().for_each(|cents| row.money(&Amount::new(cents)));
        row.text("odd");
        row.money(&Amount::ZERO);
        [3, 0].into_iter().for_each(|count| row.count(&Amount::new(count)));
        assert_eq!(
            describe_plainly(&row)[0].1,
            "Day 1,200: cash $0.00, worth $2.50, call odd, rolls 3"
        );
    }
}
