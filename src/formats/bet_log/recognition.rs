//! Finding which column of a log has which role, by its heading and by its cells.

use super::columns::is_counter;
use super::columns::{LogColumns, cells, has_loss, is_likely_odds, most_of, odds};
use super::headings::{LogHeading, LogRole, ROLES};
use super::questions::offers;
use super::settings::{Settings, answers};
use super::words::BetOutcome;
use super::{evidence, words};
use crate::base::error::Result;
use crate::formats::data::{DataFile, Odds, OddsForm, is_day};

/// Headings of odds that may also be over the price of a trade.
const PRICES: &str = "price avgprice kurs quote";

/// Whether two columns hold odds, of which one is seldom twice the other.
fn are_near_odds(data: &DataFile, columns: [usize; 2]) -> bool {
    let pairs = data.sample.iter().map(|row| columns.map(|column| row.cell(column)));
    let pairs =
        Vec::from_iter(pairs.filter(|pair| !pair.iter().any(|cell| words::says_nothing(cell))));
    let decimal = |cell: &str| odds(cell)?.decimal(Some(OddsForm::American)).ok();
    let ratios = pairs.iter().filter_map(|[one, other]| Some(decimal(one)? / decimal(other)?));
    4 * ratios.filter(|ratio| (0.5..=2.0).contains(ratio)).count() >= 3 * pairs.len()
}

impl LogColumns {
    /// Finds the roles, and makes `data` read its dates from the best column for them.
    pub fn find(data: &mut DataFile, settings: &Settings) -> Result<Self> {
        let mut columns = Self {
            headings: data.layout.headings.iter().map(|heading| LogHeading::of(heading)).collect(),
            by_role: [None; ROLES.len()],
            fees: Vec::new(),
            others: data.columns().collect(),
        };
        for key in settings.ignored {
            let ignored = data.named(key)?;
            columns.others.retain(|&column| column != ignored);
        }
        if let Some(named) = settings.columns {
            named.allow_keys(&ROLES.map(|(_, name, _)| name))?;
            for (role, name, _) in ROLES {
                if let Some(key) = named.get(name) {
                    columns.give(role, data.named(key)?);
                }
            }
        }
        for (role, ..) in ROLES {
            if let Some(column) = columns.best_for(role, data, settings)? {
                columns.give(role, column);
            }
        }
        columns.find_by_content(data);
        // These need the odds, which may have been found only now.
        if let Some(column) = columns.best_for(LogRole::ClosingOdds, data, settings)? {
            columns.give(LogRole::ClosingOdds, column);
        }
        columns.check_is_enough(data)?;
        columns.ask_for_money(data, settings)?;
        columns.ask_for_stake(data, settings)?;
        Ok(columns)
    }

    fn give(&mut self, role: LogRole, column: usize) {
        self.by_role[role as usize] = Some(column);
        self.others.retain(|&other| other != column);
    }

    /// The column with the best heading for a `role` that has none yet, if its cells fit.
    fn best_for(
        &self,
        role: LogRole,
        data: &DataFile,
        settings: &Settings,
    ) -> Result<Option<usize>> {
        if self.of(role).is_some() {
            return Ok(None);
        }
        let ranked = self.others.iter().filter_map(|&column| {
            let rank = self.headings[column].rank(role)?;
            let is_empty = cells(data, column).is_empty();
            // An empty column gives way to any other.
            self.fits(role, column, data).then_some(((is_empty, rank), column))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_unstable();
        let is_of_money =
            matches!(role, LogRole::Odds | LogRole::Stake | LogRole::Profit | LogRole::Return);
        match ranked[..] {
            [(rank, one), (next_rank, other), ..] if rank == next_rank && is_of_money => {
                let cause = format!("two columns may hold the {}", role.name());
                let mut offered = offers(data, role, &[one, other]);
                if role == LogRole::Odds && self.headings[one].is(PRICES) {
                    let flag = settings.flag_to_ignore(data, &[one, other]);
                    offered.push(("if they are the prices of trades".into(), flag));
                }
                Err(data.file_error(cause).help(answers(offered)))
            }
            _ => Ok(ranked.first().map(|(_, column)| *column)),
        }
    }

    /// Whether the cells of `column` bear out a heading that may also mean something else.
    fn fits(&self, role: LogRole, column: usize, data: &DataFile) -> bool {
        let (heading, cells) = (&self.headings[column], cells(data, column));
        let most = |test: &dyn Fn(&str) -> bool| most_of(&cells, test);
        let has_word = || cells.iter().any(|cell| BetOutcome::of_word(cell).is_some());
        let is_plain_amount = |cell: &str| words::is_amount(cell) && !words::is_multiple(cell);
        let is_of_trades = self.of(LogRole::Odds).is_none() && self.are_of_trades(data);
        match role {
            LogRole::Date => !cells.is_empty() && most(&is_day),
            // A line may also be a handicap, or a total of points.
            LogRole::Odds if heading.is("line moneyline") => {
                most(&|cell| !matches!(odds(cell), None | Some(Odds::Decimal(_))))
            }
            LogRole::Odds if heading.is(PRICES) => !is_of_trades && most(&is_likely_odds),
            LogRole::Odds => !cells.is_empty(),
            LogRole::Result => {
                has_word() || cells.iter().all(|cell| BetOutcome::of_cell(cell).is_some())
            }
            LogRole::Status => has_word(),
            // These may count shares.
            LogRole::Stake if heading.is("units amount") && is_of_trades => false,
            LogRole::Stake if heading.is("bet") && is_counter(data, column) => false,
            LogRole::Stake if heading.is("stake") => !heading.is_in_percent && !cells.is_empty(),
            LogRole::Stake
            | LogRole::Liability
            | LogRole::Profit
            | LogRole::Return
            | LogRole::ToWin => {
                !heading.is_in_percent && !cells.is_empty() && most(&is_plain_amount)
            }
            LogRole::Multiple => self.of(LogRole::Odds).is_none() && most(&words::is_amount),
            LogRole::ClosingOdds => self.of(LogRole::Odds).is_some_and(|taken| {
                heading.key.contains("odds") || are_near_odds(data, [taken, column])
            }),
            LogRole::Lay => most(&|cell| words::answer(cell).is_some()),
            LogRole::Event if heading.is("market marketname") => {
                cells.iter().any(|cell| words::fixture(cell).is_some())
            }
            // A race's number comes again every day.
            LogRole::Event if heading.is("race") => !most(&words::is_amount),
            _ => true,
        }
    }

    /// Gives roles to columns whose cells say what they are, whatever their headings.
    fn find_by_content(&mut self, data: &mut DataFile) {
        let is_result = |cell: &str| cell.len() > 1 && BetOutcome::of_word(cell).is_some();
        let has_result = self.has_any(&[LogRole::Result, LogRole::Status]) || self.has_money();
        let has_multiple = self.has_any(&[LogRole::Multiple, LogRole::Odds]);
        if let (false, &[only]) = (has_result, &self.others_with(data, &is_result)[..]) {
            self.give(LogRole::Result, only);
        }
        if let (false, &[only]) = (has_multiple, &self.others_with(data, &words::is_multiple)[..]) {
            self.give(LogRole::Multiple, only);
        }
        let says = |cell: &str, outcome| BetOutcome::of_word(cell) == Some(outcome);
        let mut states = self.others_with(data, &|cell| {
            says(cell, BetOutcome::Open) || says(cell, BetOutcome::Settled)
        });
        states.retain(|&column| {
            cells(data, column).iter().any(|cell| says(cell, BetOutcome::Settled))
        });
        if let (None, &[only]) = (self.of(LogRole::Status), &states[..]) {
            self.give(LogRole::Status, only);
        }
        if let (None, &[only]) = (self.of(LogRole::Odds), &evidence::odds(self, data)[..]) {
            self.give(LogRole::Odds, only);
        }
        // Nothing returns less than 0, so such a column holds profits.
        if let (None, Some(column)) = (
            self.of(LogRole::Profit),
            self.of(LogRole::Return).filter(|&column| has_loss(data, column)),
        ) {
            self.by_role[LogRole::Return as usize] = None;
            self.give(LogRole::Profit, column);
        }
        let headings = &self.headings;
        self.fees = self.others.extract_if(.., |column| headings[*column].is_fee()).collect();

        // The layout knows dates under any heading, and those that take several columns.
        let found = std::mem::take(&mut data.layout.date);
        data.layout.date = match self.of(LogRole::Date) {
            Some(column) if found.first() != Some(&column) => vec![column],
            None if !found.iter().all(|column| self.others.contains(column)) => Vec::new(),
            _ => found,
        };
        self.by_role[LogRole::Date as usize] = data.layout.date.first().copied();
        self.others.retain(|column| !data.layout.date.contains(column));
    }
}
