//! [`Reader`]: parts a ledger's rows into runs, reads their numbers, and hands them to the referee.

use num_traits::Signed;
use rustc_hash::FxHashMap;

use super::Impossible;
use crate::base::error::{Error, Place, Result};
use crate::base::money::{Amount, Currency, Fraction, whole};
use crate::base::{limits, text};
use crate::games::referee::{Breach, Claim, LedgerRow, Luck, Referee};
use crate::sim::game::{End, Kind, Outcome, Schema, TraceColumn};
use crate::study::analysis::{Cells, ResultTable};

/// The digits that a spreadsheet keeps of a number.
const KEPT_DIGITS: usize = 15;

pub struct Reader<'a> {
    schema: &'a Schema,
    referee: Box<dyn Referee + 'a>,
    day_limit: u32,
    is_strict: bool,
    /// Where each of the schema's columns is in the file.
    numbers: Vec<Option<usize>>,
    day: usize,
    choice: Option<usize>,
    /// Where `run`, `strategy`, `end` and `outcome` are.
    others: [Option<usize>; 4],
    /// The cells `run` and `strategy` of the row before, and its day.
    last: Option<([String; 2], u32)>,
    /// For each run, the last day whose luck has been counted. Its strategies all meet the same.
    counted: FxHashMap<String, u32>,
    pub luck: Luck,
    pub rows: u64,
    pub runs: u64,
    /// Whether any amount had lost its last digits.
    pub met_rounding: bool,
}

impl<'a> Reader<'a> {
    pub fn new(
        table: &ResultTable,
        schema: &'a Schema,
        referee: Box<dyn Referee + 'a>,
        day_limit: u32,
        is_strict: bool,
    ) -> Result<Self> {
        let find = |name: &str| {
            table.columns.iter().any(|own| own == name).then(|| table.column(name)).transpose()
        };
        let needs = [vec!["day", "cash"], referee.needs()].concat();
        if let Some(name) = needs.iter().find(|name| !table.columns.iter().any(|own| own == *name))
        {
            let error = Error::input(format!("the column `{name}` is missing"));
            let remedy = format!("a ledger of this game needs the columns {}", needs.join(", "));
            return Err(error.at(&Place::named(&table.path)).help(remedy));
        }
        // A program need not agree with Wagerlab on what counts as corrected.
        let judged = &schema.columns[..schema.columns.len() - 1];
        let numbers =
            judged.iter().map(|it| if it.kind == Kind::Text { Ok(None) } else { find(&it.name) });
        Ok(Self {
            numbers: numbers.collect::<Result<_>>()?,
            day: table.column("day")?,
            choice: schema.choices.as_ref().map_or(Ok(None), |choices| find(&choices.name))?,
            others: [find("run")?, find("strategy")?, find("end")?, find("outcome")?],
            schema,
            referee,
            day_limit,
            is_strict,
            last: None,
            counted: FxHashMap::default(),
            luck: Luck::default(),
            rows: 0,
            runs: 0,
            met_rounding: false,
        })
    }

    /// The day of the last row that was possible.
    pub fn last_day(&self) -> u32 {
        self.last.as_ref().map_or(0, |(_, day)| *day)
    }

    /// An error means that the row cannot be read, and then nothing has changed.
    pub fn row(&mut self, cells: &Cells) -> Result<Option<Impossible>> {
        let cell = |column: Option<usize>| column.map_or("", |column| cells.row.cell(column));
        let day = cells.count(self.day, limits::DAYS.into())? as u32;
        let read = |(at, column): (&Option<usize>, &TraceColumn)| match *at {
            Some(at) if !cells.row.cell(at).is_empty() || column.name == "cash" => {
                claim(cells, at, column.kind, self.schema.currency).map(Some)
            }
            _ => Ok(None),
        };
        let claims: Vec<_> =
            self.numbers.iter().zip(&self.schema.columns).map(read).collect::<Result<_>>()?;
        let [run, strategy, end, outcome] = self.others;
        let end = end.filter(|_| !cell(end).is_empty()).map(|at| cells.end(at)).transpose()?;
        let outcome = outcome.filter(|_| end.is_some() && !cell(outcome).is_empty());
        let outcome = outcome.map(|at| cells.outcome(at)).transpose()?;

        self.met_rounding |= claims.iter().flatten().any(|claim| !claim.slack.is_zero());
        self.rows += 1;
        let choice = text::from_cell(cell(self.choice));
        let Self { schema, is_strict, .. } = *self;
        let row = LedgerRow { schema, day, claims: &claims, choice: &choice, is_strict };
        let judged = self.judge(&row, [cell(run), cell(strategy)]);
        let Err(breach) = judged.and_then(|()| self.check_ending(end, outcome)) else {
            return Ok(None);
        };
        let kind = self.schema.columns.iter().find(|it| it.name == breach.column).map(|it| it.kind);
        let currency =
            if kind == Some(Kind::Money) { self.schema.currency } else { Currency::Units };
        Ok(Some(Impossible {
            line: cells.row.line,
            run: cell(run).to_owned(),
            day,
            found: cell(cells.columns.iter().position(|name| *name == breach.column)).to_owned(),
            right: breach.right.map(|right| currency.plain(&right)),
            column: breach.column,
            rule: breach.rule,
        }))
    }

    fn judge(&mut self, row: &LedgerRow, names: [&str; 2]) -> Result<(), Breach> {
        let (day, has_runs) = (row.day, self.others[0].is_some());
        let same = self.last.as_ref().filter(|(last, _)| *last == names).map(|(_, day)| *day);
        // Without a column of runs, only the days tell where the next one begins.
        let before = same.filter(|&before| day > 1 || day == 1 && (has_runs || before == 0));
        if before.is_none() {
            self.referee.restart();
            self.runs += 1;
        }
        let next = before.map_or(day.min(1), |before| before + 1);
        if day != next {
            let rule = "A run has a row for each day in order, from day 0 or day 1.";
            return Err(Breach::new("day", Some(Amount::new(next.into())), rule));
        }
        let is_beyond_doubt = day > 0 && !self.referee.is_end_in_doubt();
        if let Some(end) = self.referee.standing().1.filter(|_| is_beyond_doubt) {
            let rule =
                format!("The game was over after day {}, with the end `{}`.", day - 1, end.name());
            return Err(Breach::new("day", None, rule));
        }
        if day > self.day_limit {
            let rule = format!(
                "The scenario's game ends after {}.",
                text::counted(self.day_limit.into(), "day")
            );
            return Err(Breach::new("day", None, rule));
        }
        self.luck.is_known = self.counted.get(names[0]).is_some_and(|&counted| day <= counted);
        self.referee.follow(row, &mut self.luck)?;
        if std::mem::take(&mut self.luck.has_counted) && has_runs && self.others[1].is_some() {
            self.counted.insert(names[0].to_owned(), day);
        }
        self.last = Some((names.map(str::to_owned), day));
        Ok(())
    }

    fn check_ending(&self, end: Option<End>, outcome: Option<Outcome>) -> Result<(), Breach> {
        let Some(end) = end.filter(|_| !self.referee.is_end_in_doubt()) else { return Ok(()) };
        let (worth, right) = self.referee.standing();
        if right != Some(end).filter(|end| !matches!(end, End::Days | End::Quit)) {
            let right = right.map_or("`days` or `quit`".into(), |end| format!("`{}`", end.name()));
            return Err(Breach::new(
                "end",
                None,
                format!("In this position a run ends as {right}."),
            ));
        }
        let right = Outcome::of(end, &worth, &self.schema.start, self.schema.target.is_some());
        match outcome.is_none_or(|outcome| outcome == right) {
            true => Ok(()),
            false => Err(Breach::new(
                "outcome",
                None,
                format!("A run that ends so is {}.", right.name()),
            )),
        }
    }
}

fn claim(cells: &Cells, at: usize, kind: Kind, currency: Currency) -> Result<Claim> {
    let (cell, scale) =
        (cells.row.cell(at), if kind == Kind::Money { currency.per_dollar() } else { 1 });
    let is_plain = cell.len() <= KEPT_DIGITS && !cell.contains(['e', 'E']);
    if is_plain
        && scale == currency.per_dollar()
        && let Ok(value) = cells.money(at)
    {
        return Ok(Claim { value, ..Claim::default() });
    }
    let number = cells.format.number(cell).ok_or_else(|| {
        cells.error(at, "is not a number").help("print a plain number there, such as 1234.50")
    })? * whole(scale);
    let value = number.round();
    // Floating point leaves noise, as in 0.30000000000000004.
    let is_fraction = (&number - &value).abs() * whole(10_000) >= whole(1);
    Ok(Claim { slack: slack(cell, &value), value: value.to_integer().into(), is_fraction })
}

/// How much a spreadsheet may have dropped: all past the digits shown of `1.23E+11`, and all past
/// the 15th of a long number that ends in zeros.
fn slack(cell: &str, value: &Fraction) -> Amount {
    let digits = value.abs().to_integer().to_string();
    let (given, has_exponent) =
        (digits.trim_end_matches('0').len(), ["E+", "e+"].iter().any(|it| cell.contains(it)));
    let kept = if has_exponent { given.clamp(3, KEPT_DIGITS) } else { KEPT_DIGITS };
    match digits
        .len()
        .checked_sub(kept)
        .filter(|&dropped| dropped > 0 && (has_exponent || given <= kept))
    {
        Some(dropped) => num_bigint::BigInt::from(10).pow(dropped as u32).into(),
        None => Amount::ZERO,
    }
}
