//! [`DatedColumns`]: numbers by date that belong to no asset, such as an index of inflation.

use super::bars::OtherColumn;
use super::checks::median;
use super::columns::PriceFile;
use super::series::BarRole;
use super::source::Source;
use crate::base::error::{Place, Result};
use crate::base::text;
use crate::formats::data::{self, DateNotation, Moment, has_digit};
use crate::formats::document::File;

/// A value stands for so many usual steps of its file and for some days more, as over a holiday.
const STANDS_FOR: (f64, f64) = (3.0, 7.0 * 86_400.0);

pub struct DatedColumns {
    pub file: File,
    /// With a value for each row, in the file's order.
    columns: Vec<OtherColumn>,
    /// Each row's date and number, oldest first.
    rows: Vec<(Moment, usize)>,
}

impl DatedColumns {
    /// The columns of numbers whose names are `wanted`.
    pub fn read(source: &Source, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let file = source.file()?;
        let prices = PriceFile::open(&file, &source.options)?;
        let (data, mut rows) = (&prices.data, Vec::new());
        let named = |(role, place)| {
            if let BarRole::Other(name) = role { Some((name, place)) } else { None }
        };
        let mut found = Vec::from_iter(prices.other_columns().into_iter().filter_map(named));
        if let (true, Some(only)) =
            (found.is_empty(), data.columns().find(|column| !data.layout.date.contains(column)))
        {
            found.push((text::slug(&data.layout.headings[only]), only));
        }
        let (names, places): (Vec<String>, Vec<usize>) =
            found.into_iter().filter(|(name, _)| wanted(name)).unzip();
        let column = |name| OtherColumn { name, values: Vec::new(), fault: None, is_price: false };
        let mut columns = Vec::from_iter(names.into_iter().map(column));
        if !columns.is_empty() {
            let mark = source
                .options
                .decimal
                .map_or_else(|| data::decimal_mark(data, &places, "value"), Ok)?;
            let notation = DateNotation::settle(data, source.options.date_order)?;
            data.walk(|row| {
                let Some(moment) = notation.moment(data, row)? else { return Ok(true) };
                data.check_shape(row)?;
                rows.push((moment, rows.len()));
                for (column, cell) in
                    columns.iter_mut().zip(places.iter().map(|&place| row.cell(place)))
                {
                    let read =
                        if has_digit(cell) { data::quantity(cell, mark) } else { Ok(f64::NAN) };
                    column.values.push(read.unwrap_or_else(|error| {
                        column.fault.get_or_insert(error.at(&Place::line(&data.name, row.line)));
                        f64::NAN
                    }));
                }
                Ok(true)
            })?;
        }
        let first = rows.first().map(|(moment, _)| *moment);
        rows.sort_by_key(|(moment, _)| first.map(|first| moment.since(first)));
        Ok(Self { file: file.clone(), columns, rows })
    }

    /// Each column with the value that stood on each of `dates`, or NaN where none did.
    pub fn on(&self, dates: &[Moment]) -> Vec<OtherColumn> {
        let seconds = |later: Moment, earlier: Moment| later.since(earlier).as_secs_f64();
        let steps = self.rows.windows(2).map(|pair| seconds(pair[1].0, pair[0].0));
        let longest = STANDS_FOR.0 * median(steps.collect()).unwrap_or(0.0) + STANDS_FOR.1;
        let row_on = |&date: &Moment| {
            let later = self.rows.partition_point(|&(own, _)| seconds(date, own) >= 0.0);
            Some(self.rows[later.checked_sub(1)?]).filter(|&(own, _)| seconds(date, own) <= longest)
        };
        let rows = Vec::from_iter(dates.iter().map(row_on));
        let on_dates = |column: &OtherColumn| OtherColumn {
            values: rows
                .iter()
                .map(|row| row.map_or(f64::NAN, |(_, row)| column.values[row]))
                .collect(),
            name: column.name.clone(),
            fault: column.fault.clone(),
            is_price: false,
        };
        self.columns.iter().map(on_dates).collect()
    }
}
