//! One day of a run's ledger, by column name.

use anstyle::Style;

use super::news_line;
use crate::game::{Cells, Happening, Layout, View};
use crate::money::Amount;
use crate::text;

enum Cell {
    Money(Amount),
    Count(Amount),
    Text(String),
}

pub struct Page<'a> {
    /// 0 for the opening position.
    pub day: u32,
    layout: &'a Layout,
    cells: Vec<Cell>,
    news: &'a [Happening],
}

impl Cells for Page<'_> {
    fn money(&mut self, amount: &Amount) {
        self.cells.push(Cell::Money(amount.clone()));
    }

    fn count(&mut self, count: &Amount) {
        self.cells.push(Cell::Count(count.clone()));
    }

    fn text(&mut self, text: &str) {
        self.cells.push(Cell::Text(text.to_owned()));
    }
}

impl<'a> Page<'a> {
    pub(super) fn new(layout: &'a Layout, day: u32, view: &'a dyn View, lane: usize) -> Self {
        let mut page = Self { day, layout, cells: Vec::new(), news: view.news(lane) };
        view.ledger(lane, &mut page);
        page
    }

    fn named(&self) -> impl Iterator<Item = (&str, &Cell)> {
        let own = self.layout.columns.iter().map(String::as_str);
        ["cash", "worth"].into_iter().chain(own).chain(["corrected"]).zip(&self.cells)
    }

    fn cell(&self, column: &str) -> Option<&Cell> {
        self.named().find_map(|(name, cell)| (name == column).then_some(cell))
    }

    /// Zero where the column holds no number.
    pub fn amount(&self, column: &str) -> Amount {
        match self.cell(column) {
            Some(Cell::Money(amount) | Cell::Count(amount)) => amount.clone(),
            _ => Amount::ZERO,
        }
    }

    /// The cell as a person reads it; empty where the game has no such column.
    pub fn shown(&self, column: &str) -> String {
        self.cell(column).map(|cell| self.show(cell)).unwrap_or_default()
    }

    fn show(&self, cell: &Cell) -> String {
        match cell {
            Cell::Money(amount) => self.layout.currency.pretty(amount),
            Cell::Count(count) => text::grouped(count),
            Cell::Text(text) => text.clone(),
        }
    }

    pub fn is_corrected(&self) -> bool {
        !self.amount("corrected").is_zero()
    }

    /// `Start` or `Day 12`.
    pub fn title(&self) -> String {
        if self.day == 0 { "Start".into() } else { format!("Day {}", text::grouped(self.day)) }
    }

    /// A line for each thing that happened on this day.
    pub fn news(&self) -> impl Iterator<Item = (Style, String)> {
        let today = self.news.iter().filter(|news| news.day == self.day);
        today.map(|news| news_line(news, self.layout.currency))
    }
}

/// For a game with no words of its own: cash, worth and each cell that has something in it.
pub fn plain_words(page: &Page) -> Vec<(Style, String)> {
    let is_blank = |cell: &Cell| match cell {
        Cell::Money(amount) | Cell::Count(amount) => amount.is_zero(),
        Cell::Text(text) => text.is_empty(),
    };
    let told = page.named().enumerate().filter(|(at, (_, cell))| *at < 2 || !is_blank(cell));
    let told: Vec<_> =
        told.map(|(_, (name, cell))| format!("{name} {}", page.show(cell))).collect();
    let line = format!("{}: {}", page.title(), told.join(", "));
    [(Style::new(), line)].into_iter().chain(page.news()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::money::Currency;

    #[test]
    fn a_game_without_words_is_told_from_its_columns() {
        let layout = Layout {
            game: "dice".into(),
            currency: Currency::Cents,
            start: Amount::ZERO,
            target: None,
            fields: Vec::new(),
            actions: Vec::new(),
            choices: None,
            columns: ["call", "tip", "rolls"].map(String::from).into(),
        };
        let mut page = Page { day: 1200, layout: &layout, cells: Vec::new(), news: &[] };
        [0, 250].into_iter().for_each(|cents| page.money(&Amount::new(cents)));
        page.text("odd");
        page.money(&Amount::ZERO);
        [3, 0].into_iter().for_each(|count| page.count(&Amount::new(count)));
        assert_eq!(
            plain_words(&page)[0].1,
            "Day 1,200: cash $0.00, worth $2.50, call odd, rolls 3"
        );
    }
}
