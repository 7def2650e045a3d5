//! Reading each row of a log as a bet, or as something to leave out.

use super::cells::RowCells;
use super::entry::LogEntry;
use super::headings::LogRole;
use super::marks::{self, NUMBERS};
use super::settings::{answers, flag};
use super::words::{self, BetOutcome};
use super::{LogFile, kind, outcome};
use crate::base::error::{Error, Place, Result};
use crate::formats::data::{NotedRows, Odds, OddsForm, has_digit, headings, quoted};

/// The key of `words` for a row that says nothing of its outcome.
const BLANK: &str = "blank";

#[derive(Default)]
pub struct LogEntries {
    /// In the order of the file.
    pub list: Vec<LogEntry>,
    pub open_bets: u64,
    /// The rows below a parlay that give its selections.
    pub legs: u64,
    /// The rows on which a trade was entered, where another row has its exit and its profit.
    pub openings: u64,
    /// Deposits and withdrawals.
    pub transfers: u64,
    /// Notes and totals.
    pub remarks: NotedRows,
}

/// Reads every row of the file.
pub fn read_all(source: &LogFile) -> Result<LogEntries> {
    let marks = &marks::of_columns(source)?;
    outcome::check_statuses(source)?;
    let mut reader = EntryReader {
        source,
        found: LogEntries::default(),
        written_odds: Vec::new(),
        total_profit: 0.0,
        currency: String::new(),
        first_blank: None,
    };
    source.data.walk(|row| {
        let in_line = |error: Error| error.at(&Place::line(&source.data.name, row.line));
        reader.read(RowCells { source, row, marks }).map(|()| true).map_err(in_line)
    })?;
    reader.finish()
}

struct EntryReader<'a> {
    source: &'a LogFile<'a>,
    found: LogEntries,
    /// The odds and the closing odds of each entry, which only the whole column makes clear.
    written_odds: Vec<[Option<Odds>; 2]>,
    total_profit: f64,
    /// That of the first bet.
    currency: String,
    /// The first line below a settled bet that was taken as open because it says nothing.
    first_blank: Option<u32>,
}

impl EntryReader<'_> {
    fn read(&mut self, cells: RowCells) -> Result<()> {
        let (data, row) = (self.source.data, cells.row);
        if data.layout.is_repeated_by(row) || !self.is_bet(cells) {
            return Ok(());
        }
        data.check_shape(row)?;
        let word = cells.word();
        let outcome = word.and_then(|word| self.source.outcome(word));
        if outcome == Some(BetOutcome::Open) || cells.is_open_exit() {
            self.found.open_bets += 1;
            return Ok(());
        }
        let mut entry = LogEntry { line: row.line as u32, outcome, ..LogEntry::default() };
        entry.read_amounts(cells)?;
        kind::read(cells, &mut entry)?;
        if outcome.and_then(BetOutcome::share).is_none() {
            entry.word = word.unwrap_or_default().to_owned();
        }
        if self.is_open(cells, &entry)? {
            if word.is_none() {
                entry.outcome = self.source.own_outcome(BLANK);
                if entry.outcome.is_none() && !self.found.list.is_empty() {
                    self.first_blank.get_or_insert(entry.line);
                }
            }
            if word.is_some() || matches!(entry.outcome, None | Some(BetOutcome::Open)) {
                self.found.open_bets += 1;
                return Ok(());
            }
        }
        self.check_currency(cells)?;
        let odds = match cells.odds(LogRole::Odds) {
            // A word such as `SP` does no harm where the money is known.
            Some(Err(_)) if entry.profit.is_some() => None,
            Some(Err(_)) if entry.outcome == Some(BetOutcome::Lost) && !entry.kind.is_lay => None,
            odds => odds.transpose()?,
        };
        let closing = cells.odds(LogRole::ClosingOdds).and_then(Result::ok);
        if let Some(event) = cells.cell(LogRole::Event) {
            let heading = self.source.heading(LogRole::Event);
            let is_market = heading.is_some_and(|heading| heading.is("market marketname"));
            let is_name = !is_market && !words::is_category(event);
            let name = words::fixture(event).or(is_name.then_some(event));
            entry.event = name.unwrap_or_default().trim().to_lowercase();
        }
        self.total_profit += entry.profit.unwrap_or(0.0);
        self.written_odds.push([odds, closing]);
        self.found.list.push(entry);
        Ok(())
    }

    /// Counts a row as something else unless it is a bet.
    fn is_bet(&mut self, cells: RowCells) -> bool {
        use LogRole::{Date, Liability, Multiple, Odds, Profit, Return, Stake};
        let (columns, row) = (self.source.columns, cells.row);
        let has_result = cells.word().is_some_and(|word| self.source.outcome(word).is_some());
        let has_number = NUMBERS.iter().any(|&role| cells.cell(role).is_some_and(has_digit));
        let date = cells.cell(Date);
        let is_bare = !has_result && !cells.has_any(&[Odds]);
        let label = row.cells().find(|cell| !cell.is_empty()).unwrap_or_default();
        let is_dated = date.is_some_and(has_digit);
        // A bet on the total of goals has a word for its result.
        let has_word = cells.word().and_then(BetOutcome::of_word).is_some();
        let is_total = headings::is_summary(label) && !is_dated && !has_word;
        // A word for its date, as in "Yield, 17%". But a bare amount is all that some logs say of a bet.
        let has_amount = cells.has_any(&[Stake, Profit, Return, Multiple]);
        let lacks_terms = is_bare && columns.has_any(&[Odds, LogRole::Result, LogRole::Status]);
        let is_labelled =
            date.is_some() && !is_dated && !has_result && (lacks_terms || !has_amount);
        let is_sum = is_bare
            && !is_dated
            && (columns.has_any(&[Date, Odds, LogRole::Result]) || row.cell(0).is_empty())
            && (cells.has_any(&[Stake]) && columns.of(Odds).is_some() || self.sums_profits(cells));
        let is_leg = columns.of(Date).is_some()
            && columns.of(Stake).is_some()
            && cells.has_any(&[Odds])
            && !cells.has_any(&[Date, Stake, Liability, Profit, Return, Multiple]);
        let is_opening = cells.cell(LogRole::Side).is_some_and(words::is_opening);
        let found = &mut self.found;
        if is_total || is_labelled || is_sum || !has_number && !has_result && !is_dated {
            found.remarks.add(row.line);
        } else if is_bare && row.cells().any(words::is_transfer) {
            found.transfers += 1;
        } else if is_opening {
            found.openings += 1;
        } else if is_leg {
            found.legs += 1;
        } else {
            return true;
        }
        false
    }

    /// Whether the profit of a row is that of all the rows above it.
    fn sums_profits(&self, cells: RowCells) -> bool {
        let profit = cells.amount(LogRole::Profit).ok().flatten();
        let is_sum = profit.is_some_and(|profit| (profit - self.total_profit).abs() < 1.0);
        is_sum && self.found.list.len() > 1
    }

    /// Whether a bet whose word does not settle it is still open. Refuses a word that leaves doubt.
    fn is_open(&self, cells: RowCells, entry: &LogEntry) -> Result<bool> {
        let columns = self.source.columns;
        let money = [entry.profit, entry.returned, entry.multiple, entry.cash_out];
        let has_money = money.iter().flatten().any(|amount| *amount != 0.0);
        match entry.outcome {
            Some(BetOutcome::Placed) if entry.kind.is_each_way => Ok(false),
            Some(BetOutcome::Placed) if columns.has_money() => {
                // A return beside an open bet is what it would return.
                let is_status = cells.cell(LogRole::Status) == Some(&entry.word);
                Ok(!has_money || is_status && entry.profit.is_none())
            }
            Some(BetOutcome::Placed) => Err(self.unknown_word(&entry.word)),
            Some(_) => Ok(false),
            None if !entry.word.is_empty() => match entry.profit.or(entry.multiple) {
                Some(gain) if gain != 0.0 => Ok(false),
                _ => Err(self.unknown_word(&entry.word)),
            },
            None if columns.has_any(&[LogRole::Result, LogRole::Status]) => {
                let gains = [entry.profit, entry.multiple, entry.cash_out];
                Ok(gains.iter().flatten().all(|amount| *amount == 0.0))
            }
            None => {
                let date = self.source.heading(LogRole::Date);
                let is_blank = money.iter().all(Option::is_none);
                Ok(match date.is_some_and(|heading| heading.is_of_settlement()) {
                    true if !cells.has_any(&[LogRole::Date]) => true,
                    // A closed trade without its profit lacks a value.
                    true => is_blank && columns.of(LogRole::Return).is_some(),
                    false => is_blank,
                })
            }
        }
    }

    fn unknown_word(&self, word: &str) -> Error {
        let error = Error::input(format!("{} does not say how the bet ended", quoted(word)));
        if words::is_amount(word) {
            return error.help("write won, lost or push, or else 1, 0 or 0.5");
        }
        let key = format!("words.{}", words::key(word));
        let answer = |name| (format!("if the bet is {name}"), flag(&key, name));
        let offered = answers(["won", "lost", "void", "open"].map(answer));
        error.help(format!("give what it gained in a column Profit\n{offered}"))
    }

    fn check_currency(&mut self, cells: RowCells) -> Result<()> {
        let (Some(currency), Some(column)) =
            (cells.cell(LogRole::Currency), self.source.columns.of(LogRole::Currency))
        else {
            return Ok(());
        };
        if self.currency.is_empty() {
            currency.clone_into(&mut self.currency);
        }
        if self.currency.eq_ignore_ascii_case(currency) {
            return Ok(());
        }
        let (this, first) = (quoted(currency), quoted(&self.currency));
        Err(Error::input(format!("this bet is in {this}, and the first is in {first}")).help(
            format!(
                "keep one currency in a log\nto add up the amounts as they stand: {}",
                self.source.flag_to_ignore(column)
            ),
        ))
    }

    /// Asks about a log that may mark only its wins: it has blanks among its bets, and no loss.
    fn check_blanks(&self) -> Result<()> {
        let entries = &self.found.list;
        let is_among_bets = |line: &u32| entries.last().is_some_and(|last| last.line > *line);
        let Some(line) = self.first_blank.filter(is_among_bets) else { return Ok(()) };
        if entries.iter().any(LogEntry::shows_loss) {
            return Ok(());
        }
        let key = format!("words.{BLANK}");
        let answer = |name| (format!("if such a bet is {name}"), flag(&key, name));
        let cause = "this row does not say how the bet ended, and no other row shows a loss";
        Err(self.source.data.error(line.into(), cause).help(answers(["lost", "open"].map(answer))))
    }

    /// Gives the entries their odds.
    fn finish(mut self) -> Result<LogEntries> {
        self.check_blanks()?;
        let source = self.source;
        let by_heading = source.heading(LogRole::Odds).and_then(|heading| {
            let forms =
                [("american us line", OddsForm::American), ("decimal dec", OddsForm::Decimal)];
            forms.into_iter().find_map(|(words, form)| heading.has(words).then_some(form))
        });
        let shown = |side: usize| {
            OddsForm::shown_by(self.written_odds.iter().filter_map(|pair| pair[side]))
        };
        let form = source.settings.odds.or(shown(0)).or(by_heading).or(shown(1));
        let closing_form = shown(1).or(form);
        for (entry, [odds, closing]) in self.found.list.iter_mut().zip(&self.written_odds) {
            let error = |cause: String| source.data.error(entry.line.into(), cause);
            let decimal = odds.map(|odds| odds.decimal(form)).transpose().map_err(|unclear| {
                let answer = |form| (format!("if they are {form}"), flag("odds", form));
                error(unclear.message().into()).help(answers(["american", "decimal"].map(answer)))
            })?;
            entry.odds = match decimal {
                // Trackers write 0 for odds that they do not know.
                Some(odds) if odds == 0.0 && entry.profit.is_some() => None,
                Some(odds) if odds < 1.0 => {
                    let remedy =
                        "write decimal odds as 2.5, American as +150 or -110, or fractional as 6/4";
                    return Err(error(format!("the odds {odds} are below 1")).help(remedy));
                }
                odds => odds,
            };
            let closing = closing.and_then(|odds| odds.decimal(closing_form).ok());
            entry.closing_odds = closing.filter(|odds| *odds > 1.0);
        }
        Ok(self.found)
    }
}
