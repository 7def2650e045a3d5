//! A table of students and grades, with whatever else a teacher has put in it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::base::text;

/// Rows that sum up the class. Sum and Mean are also names of people.
const SUMMARIES: [&str; 4] = ["total", "totals", "average", "class_average"];

pub struct Book {
    /// Every cell as the file has it, titles and headings included.
    pub rows: Vec<Vec<String>>,
    pub first_student: usize,
    pub name_column: usize,
    pub grade_column: usize,
}

impl Default for Book {
    fn default() -> Self {
        let rows = vec![vec!["name".to_owned(), "grade".to_owned()]];
        Self { rows, first_student: 1, name_column: 0, grade_column: 1 }
    }
}

impl Book {
    /// The name and the grade in `row`.
    pub fn student(&self, row: usize) -> (Cow<'_, str>, Cow<'_, str>) {
        let cell = |column: usize| from_cell(self.rows[row].get(column).map_or("", |cell| cell));
        (cell(self.name_column), cell(self.grade_column))
    }

    pub fn students(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        let all = (self.first_student..self.rows.len()).map(|row| self.student(row));
        // A line of dashes is nobody.
        all.filter(|(name, grade)| !grade.is_empty() || name.contains(char::is_alphanumeric))
            .filter(|(name, _)| !SUMMARIES.contains(&&*text::slug(name)))
    }

    /// The rows of the students called `name`.
    pub fn rows_of(&self, name: &str) -> Vec<usize> {
        let all = self.first_student..self.rows.len();
        all.filter(|&row| same_name(&self.student(row).0, name)).collect()
    }

    /// All that `row` holds, to tell one student from another of the same name.
    pub fn describe(&self, row: usize) -> String {
        let cells = self.rows[row].iter().map(|cell| from_cell(cell));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(", ")
    }

    pub fn add(&mut self, name: &str, grade: &str) {
        let mut row = vec![String::new(); self.rows[self.first_student.saturating_sub(1)].len()];
        row[self.name_column] = to_cell(name);
        self.rows.push(row);
        self.set_grade(self.rows.len() - 1, grade);
    }

    pub fn set_grade(&mut self, row: usize, grade: &str) {
        let row = &mut self.rows[row];
        row.resize(row.len().max(self.grade_column + 1), String::new());
        row[self.grade_column] = to_cell(grade);
    }
}

/// Whatever the letter case, the spacing, and the way that accents and apostrophes are encoded.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let spaced = name.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        spaced.flat_map(char::to_uppercase).nfd().map(|c| if c == '’' { '\'' } else { c })
    }
    letters(one).eq(letters(other))
}

/// Guards a formula, and also a grade such as `9/10`, which a spreadsheet would make a date.
fn to_cell(text: &str) -> String {
    if passes_for_date(text) { format!("'{text}") } else { text::to_cell(text).into_owned() }
}

fn from_cell(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    let unguarded = cell.strip_prefix('\'').filter(|text| passes_for_date(text));
    unguarded.map_or_else(|| text::from_cell(cell), Cow::from)
}

fn passes_for_date(text: &str) -> bool {
    let halves = text.trim_start_matches('\'').split_once(['/', '-']);
    let numbers = halves.and_then(|(a, b)| a.parse::<u8>().ok().zip(b.parse::<u8>().ok()));
    numbers.is_some_and(|(a, b)| (1..=12).contains(&a.min(b)) && a.max(b) < 100)
}
