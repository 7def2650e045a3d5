//! The rows of a file of moves, however a spreadsheet has arranged and spelled them.

use std::borrow::Cow;

use crate::base::error::{Error, Place, Result};
use crate::formats::spreadsheet::{DecimalMark, MarkSurvey, Row, Table, is_number};

pub const HEADINGS: [&str; 5] = ["run", "day", "action", "amount", "choice"];

/// One row, with its numbers spelled plainly.
pub struct MoveCells<'a> {
    pub run: Cow<'a, str>,
    pub day: Cow<'a, str>,
    pub action: &'a str,
    pub amount: Cow<'a, str>,
    pub choice: &'a str,
}

/// Where each of [`HEADINGS`] is.
type MoveColumns = [usize; 5];

/// Whether `cell` is one of [`HEADINGS`], in any case.
pub fn is_heading(cell: &str) -> bool {
    HEADINGS.iter().any(|heading| heading.eq_ignore_ascii_case(cell))
}

/// Gives each move of the file `name` to `take`, whose errors get the line.
pub fn each_row(
    name: &str,
    table: &Table,
    mut take: impl FnMut(&MoveCells) -> Result<()>,
) -> Result<()> {
    let mark = decimal_mark(name, table)?;
    walk(name, table, |row, [run, day, action, amount, choice]| {
        let number = |column| mark.plain(row.cell(column)).unwrap_or(row.cell(column).into());
        take(&MoveCells {
            run: number(run),
            day: number(day),
            action: row.cell(action),
            amount: number(amount),
            choice: row.cell(choice),
        })
    })
}

/// The one that the numbers prove, else the point of a file with commas between its cells.
fn decimal_mark(name: &str, table: &Table) -> Result<DecimalMark> {
    let mut survey = MarkSurvey::default();
    walk(name, table, |row, [run, day, _, amount, _]| {
        [run, day, amount].into_iter().for_each(|column| survey.see(row.line, row.cell(column)));
        Ok(())
    })?;
    match (survey.proven(), survey.doubt()) {
        (None, Some((line, cell))) if table.separator() != b',' => {
            Err(Error::input(format!("`{cell}` may have decimals or thousands"))
                .at(&Place::line(name, line))
                .help("write it without a mark for thousands, or add a 0 to its decimals"))
        }
        (proven, _) => Ok(proven.unwrap_or(DecimalMark::Point)),
    }
}

/// Visits the rows below the headings and their units.
fn walk(
    name: &str,
    table: &Table,
    mut visit: impl FnMut(&Row, MoveColumns) -> Result<()>,
) -> Result<()> {
    let (mut rows, mut row) = (table.rows()?, Row::default());
    let columns = loop {
        if !rows.read(&mut row)? {
            let error = Error::input("this is not a file of moves").at(&Place::named(name));
            return Err(error.help(format!("it needs the headings {}", HEADINGS.join(","))));
        }
        if let Some(columns) = columns_of(&row) {
            break columns;
        }
    };
    let (width, mut is_first) = (row.width(), true);
    while rows.read(&mut row)? {
        if std::mem::take(&mut is_first) && row.is_units() {
            continue;
        }
        let visited = check_width(&row, width).and_then(|()| visit(&row, columns));
        visited.map_err(|error| error.at(&Place::line(name, row.line)))?;
    }
    Ok(())
}

fn columns_of(row: &Row) -> Option<MoveColumns> {
    let position = |heading: &str| row.cells().position(|cell| cell.eq_ignore_ascii_case(heading));
    let positions: Option<Vec<usize>> = HEADINGS.into_iter().map(position).collect();
    positions?.try_into().ok()
}

/// An amount such as `1,500` without quotes is two cells, and pushes an empty choice out of the table.
fn check_width(row: &Row, width: usize) -> Result<()> {
    if row.overflows(width) || row.width() > width && is_number(row.cell(width - 1)) {
        return Err(Error::input("the row has more cells than the headings")
            .help("write an amount without commas, as in 1500.50"));
    }
    Ok(())
}
