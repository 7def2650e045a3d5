//! Whether a file's dividends are paid beside its prices, or are in them already.

use super::columns::{Chosen, PriceFile};
use super::series::{BarRole, PriceColumn, PriceSeries};
use super::source::Source;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::data::headings::{self, Headed};
use crate::formats::data::{DataFile, Moment, NotedRows, quoted};
use crate::formats::document::{Node, Value};

/// A column that is filled on this share of the rows may be a yearly rate.
const NEARLY_ALL: f64 = 0.8;

/// Where a file has the dividends of one asset, and what is known of them.
pub struct Dividends<'a> {
    /// The columns that may hold them.
    pub columns: Vec<usize>,
    /// Whether the file or the user has said that the prices leave them out.
    are_paid: bool,
    per: Option<Period>,
    key: Option<&'a Node>,
}

/// What a cell's amount is paid for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Period {
    Bar,
    Year,
}

impl<'a> Dividends<'a> {
    /// By the key `dividends` of `source`, or else by the headings.
    pub fn find(prices: &PriceFile, chosen: &Chosen, source: &'a Source) -> Result<Self> {
        let Some(key) = source.table.get("dividends") else {
            let mut columns = prices.dividends.clone();
            columns.retain(|&column| column != chosen.price && !chosen.includes_dividends);
            // Beside an adjusted close, the plain one is known to leave them out.
            let is_plain = prices.meaning(chosen.price) == Some(Headed::Close)
                && prices.only(Headed::AdjustedClose).is_some();
            let are_paid = is_plain && columns.len() == 1;
            if are_paid && prices.is_from_yfinance {
                columns.extend(prices.data.headed("Capital Gains"));
            }
            return Ok(Self { columns, are_paid, per: None, key: None });
        };
        let (heading, per) = match key.value {
            Value::Table(_) => {
                key.allow_keys(&["column", "per"])?;
                (key.require("column", "\"Dividend\"")?, key.read("per", Period::read)?)
            }
            _ if key.text()?.trim().eq_ignore_ascii_case("included") => {
                return Ok(Self { columns: Vec::new(), are_paid: false, per: None, key: None });
            }
            _ => (key, None),
        };
        let column = prices.data.named(heading)?;
        if column == chosen.price || prices.data.layout.date.contains(&column) {
            return Err(heading.error("names the prices or the dates").help("name the dividends"));
        }
        if headings::is_yield(&prices.data.layout.full_headings[column]) {
            return Err(heading
                .error("names a yield, and must name amounts for each share")
                .help("add a column of the yield times the price, and name that"));
        }
        Ok(Self { columns: vec![column], are_paid: true, per, key: Some(key) })
    }

    /// Leaves in `series` one column of what each row pays, or none. Gives its place in the file.
    pub fn settle(
        &self,
        series: &mut PriceSeries,
        file: &DataFile,
        source: &Source,
    ) -> Result<Option<usize>> {
        let mut columns = Vec::from_iter(std::iter::from_fn(|| series.take(&BarRole::Dividends)));
        let pays = |column: &PriceColumn| column.values.iter().any(|&amount| amount > 0.0);
        if !self.are_paid {
            columns.retain(|column| pays(column) || column.fault.is_some());
            if !columns.is_empty() {
                let warning = source.refuse(unsettled(&columns, series, file, source))?;
                series.warnings.push(warning);
            }
            return Ok(None);
        }
        let mut paid = vec![0.0; series.prices.len()];
        for column in &columns {
            column.fault.clone().map_or(Ok(()), Err)?;
            if let Some(row) = column.values.iter().position(|&amount| amount < 0.0) {
                let cause = format!("the dividend in {} is negative", file.describe(column.place));
                return Err(file.error(series.lines[row].into(), cause).help("correct it"));
            }
            let amounts = column.values.iter().map(|&amount| amount.max(0.0));
            paid.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
        }
        let place = self.columns[0];
        if self.per.is_none() && may_be_yearly(&paid, &series.dates) {
            let warning = source.refuse(yearly_or_not(place, file, source))?;
            series.warnings.push(warning);
            return Ok(None);
        }
        if let Some(key) = self.key.filter(|_| self.per == Some(Period::Year)) {
            if series.dates.is_empty() {
                return Err(key.error("for a year need dates").help("add a column headed Date"));
            }
            spread_over_the_year(&mut paid, series, source);
        }
        if paid.iter().all(|&amount| amount == 0.0) {
            return Ok(None);
        }
        series.columns.push(PriceColumn {
            role: BarRole::Dividends,
            place,
            values: paid,
            fault: None,
        });
        Ok(Some(place))
    }
}

impl Period {
    fn read(node: &Node) -> Result<Self> {
        match node.text()?.trim().to_lowercase().as_str() {
            "bar" => Ok(Self::Bar),
            "year" => Ok(Self::Year),
            other => Err(Error::unknown("period", other, ["year", "bar"]).at(&node.place)),
        }
    }
}

/// Where a bar is a year, a yearly rate is a bar's payment, and nothing is in doubt.
fn may_be_yearly(amounts: &[f64], dates: &[Moment]) -> bool {
    let filled = amounts.iter().filter(|&&amount| amount > 0.0).count();
    let has_yearly_bars =
        !dates.is_empty() && dates.windows(2).all(|pair| years_between(pair[0], pair[1]) == 1.0);
    filled as f64 >= NEARLY_ALL * amounts.len() as f64 && !has_yearly_bars
}

/// Turns yearly rates into what each row pays for the time since the one before.
fn spread_over_the_year(rates: &mut [f64], series: &mut PriceSeries, source: &Source) {
    let played = series.first_from(source.options.from) + 1..rates.len();
    let lacking: NotedRows =
        played.filter(|&row| rates[row] == 0.0).map(|row| series.lines[row]).collect();
    series.warnings.extend(lacking.warning("pays nothing on", "with no yearly dividend"));
    for (row, rate) in rates.iter_mut().enumerate() {
        *rate *= years_between(series.dates[row.saturating_sub(1)], series.dates[row]);
    }
}

/// Every month counts as a twelfth, whatever its length.
fn years_between(earlier: Moment, later: Moment) -> f64 {
    const DAYS_A_YEAR: f64 = 365.25;
    let days = later.since(earlier).as_secs_f64() / 86_400.0;
    let months = (12.0 * days / DAYS_A_YEAR).round();
    let is_whole_months = months >= 1.0 && (days - months * DAYS_A_YEAR / 12.0).abs() <= 4.0;
    if is_whole_months { months / 12.0 } else { days / DAYS_A_YEAR }
}

fn unsettled(
    columns: &[PriceColumn],
    series: &PriceSeries,
    file: &DataFile,
    source: &Source,
) -> Error {
    let places = Vec::from_iter(columns.iter().map(|column| file.describe(column.place)));
    let cause = format!(
        "the file has dividends in {}, and does not say whether its prices include them",
        text::shorten(&places.join(" and "), 300)
    );
    let flags = |column: &PriceColumn| {
        let heading = toml_text(&file.label(column.place));
        match may_be_yearly(&column.values, &series.dates) {
            true => per_flags(&heading, source),
            false => {
                format!("{}, if they are paid beside them", source.flag("dividends", &heading))
            }
        }
    };
    let mut paid = Vec::from_iter(columns.iter().take(4).map(flags)).join("\n");
    if columns.len() > 1 {
        paid += "\nTake the column that is in the same money as the prices.";
    }
    let included = source.flag("dividends", "included");
    file.heading_error(cause).help(format!(
        "give the asset's key `dividends`:\n{included}, if the prices are adjusted for them\n{paid}"
    ))
}

fn yearly_or_not(place: usize, file: &DataFile, source: &Source) -> Error {
    let heading = file.label(place);
    let cause = format!("{} is filled on nearly every row, as a yearly rate is", quoted(&heading));
    let flags = per_flags(&toml_text(&heading), source);
    file.heading_error(cause)
        .help(format!("say with `per` in the asset's key `dividends` what it holds:\n{flags}"))
}

fn per_flags(column: &str, source: &Source) -> String {
    let flag = |per| source.flag("dividends", &format!("{{ column = {column}, per = \"{per}\" }}"));
    format!(
        "{}, if each cell is a yearly rate\n{}, if each cell is paid in full",
        flag("year"),
        flag("bar")
    )
}

fn toml_text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
