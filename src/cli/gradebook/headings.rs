//! Finding the names and the grades among the rows of a file.

use super::book::Book;
use crate::base::error::{Error, Place, Result};
use crate::base::text;
use crate::formats::spreadsheet::{Row, is_number};

/// Headings in lower case without spaces, the best first.
const NAME_HEADINGS: &str = "lastname surname familyname nachname familienname nomdefamille \
    apellido apellidos cognome last name nom nombre nome naam studentname fullname student \
    фамилия фио имя ученик студент 姓名 氏名 名前 이름 성명";
const GRADE_HEADINGS: &str = "grade finalgrade lettergrade grades mark marks score result points note nota voto cijfer \
    оценка балл 成绩 成績 分数 点数 성적 점수";

/// Whether `cell` is a heading of names or of grades.
pub fn is_known(cell: &str) -> bool {
    rank(NAME_HEADINGS, cell).or(rank(GRADE_HEADINGS, cell)).is_some()
}

fn rank(headings: &str, cell: &str) -> Option<usize> {
    let bare = text::slug(cell).replace('_', "");
    headings.split(' ').position(|heading| heading == bare)
}

/// The columns of the names and of the grades, if `row` is the headings.
fn columns(row: &Row) -> Option<(usize, usize)> {
    let best = |headings| {
        let ranked =
            row.cells().zip(0..).filter_map(|(cell, at)| Some((rank(headings, cell)?, at)));
        ranked.min().map(|(_, column)| column)
    };
    best(NAME_HEADINGS).zip(best(GRADE_HEADINGS))
}

/// A name and a grade, as a list typed without headings starts.
fn is_bare_entry(row: &Row) -> bool {
    let (name, grade) = (row.cell(0), row.cell(1));
    let is_letter = matches!(grade.as_bytes(), [b'A'..=b'F'] | [b'A'..=b'F', b'+' | b'-']);
    let is_name = name.contains(char::is_alphabetic) && !name.contains(char::is_numeric);
    is_name && !row.overflows(2) && (is_letter || is_number(grade.trim_end_matches('%')))
}

/// The book in `rows`, of which there is at least one. A row of units is taken out of them.
pub fn book_of(file: &str, rows: &mut Vec<Row>) -> Result<Book> {
    let headed = rows.iter().zip(1..).find_map(|(row, below)| Some((below, columns(row)?)));
    let bare = || is_bare_entry(&rows[0]).then_some((0usize, (0, 1)));
    let (first_student, (name_column, grade_column)) =
        headed.or_else(bare).ok_or_else(|| missing(file, &rows[0]))?;
    // A student may be called Day or Pound.
    let is_units =
        |row: &Row| row.is_units() && !row.cell(name_column).starts_with(char::is_alphabetic);
    if first_student > 0 && rows.get(first_student).is_some_and(is_units) {
        rows.remove(first_student);
    }
    let top = &rows[first_student.saturating_sub(1)];
    for column in [name_column, grade_column].into_iter().filter(|_| first_student > 0) {
        let heading = top.cell(column);
        if top.cells().filter(|cell| cell.eq_ignore_ascii_case(heading)).count() > 1 {
            return Err(Error::input(format!("several columns are headed `{heading}`"))
                .at(&Place::line(file, top.line))
                .help("rename all but the one to use"));
        }
    }
    if let Some(row) = rows[first_student..].iter().find(|row| row.overflows(top.width())) {
        let cause =
            format!("this row has {} cells, and the table has {}", row.width(), top.width());
        return Err(Error::input(cause).at(&Place::line(file, row.line)).help(
            "put \"quotes\" round a cell with a comma in it, and give each column a heading",
        ));
    }
    let rows = rows.iter().map(|row| row.untrimmed().map(str::to_owned).collect()).collect();
    Ok(Book { rows, first_student, name_column, grade_column })
}

/// The error for a file with no headings, which starts with the row `first`.
pub fn missing(file: &str, first: &Row) -> Error {
    Error::input("this is not a grade book: no row has headings for both name and grade")
        .at(&Place::line(file, first.line))
        .help("start it with a row such as `name,grade`, or name a new file")
}
