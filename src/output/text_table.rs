//! [`TextTable`]: finished cells, which the terminal and the page each lay out.

#[derive(Default)]
pub struct TextTable {
    pub titles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The first columns, which hold names.
    pub names: usize,
    /// The place of each row in a ranking, or none.
    pub ranks: Vec<usize>,
    /// The column that the rows are ranked by, which a narrow terminal must keep.
    pub accent: Option<usize>,
}

impl TextTable {
    /// One whose first column holds names.
    pub fn new<T: ToString>(
        titles: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let titles = titles.into_iter().map(|title| title.to_string()).collect();
        Self { titles, rows: rows.into_iter().collect(), names: 1, ..Self::default() }
    }
}
