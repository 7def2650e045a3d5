//! [`LedgerReader`]: parts a ledger's rows into runs, reads their numbers, and hands them to the referee.

use rustc_hash::FxHashMap;

use super::claims::claim;
use super::finding::Impossible;
use crate::base::error::{Error, Place, Result};
use crate::base::money::{Amount, Currency};
use crate::base::{limits, text};
use crate::games::referee::{Breach, Claim, Decimal, LedgerRow, Luck, Referee, Right};
use crate::sim::game::{End, Endings, Kind, Outcome, Schema, TraceColumn};
use crate::study::analysis::{ResultCells, ResultTable};

const TOO_ROUGH: &str = "is a day whose cash cannot be worked out from such rounded numbers";
const MORE_DIGITS: &str = "print the draws with all their digits, or add a column for each state";

/// What a scenario and the flags ask of a ledger, beyond the game's rules.
#[derive(Clone, Copy)]
pub struct Demands {
    pub day_limit: u32,
    /// Whether money must be rounded just as the rules round it.
    pub is_strict: bool,
    pub own_ends: OwnEnds,
    /// Whether a bet or an action may go without a column, so that a misspelt one goes unnoticed.
    pub has_optional_orders: bool,
}

/// Which of `lose_when` and `win_when` a scenario has. A ledger is believed when it ends by one.
#[derive(Clone, Copy, Default)]
pub struct OwnEnds {
    can_lose: bool,
    can_win: bool,
}

impl OwnEnds {
    pub fn of(endings: &Endings) -> Self {
        let can_lose = endings.entries().any(|entry| entry.key == "lose_when");
        Self { can_lose, can_win: endings.has_target() }
    }
}

/// Where the columns that hold no amounts are in the file.
struct OtherColumns {
    day: usize,
    choice: Option<usize>,
    run: Option<usize>,
    strategy: Option<usize>,
    end: Option<usize>,
    outcome: Option<usize>,
}

pub struct LedgerReader<'a> {
    schema: &'a Schema,
    referee: Box<dyn Referee + 'a>,
    demands: Demands,
    /// Where each of the schema's columns is in the file.
    numbers: Vec<Option<usize>>,
    others: OtherColumns,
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

impl<'a> LedgerReader<'a> {
    /// Fails if the `table` lacks a column that the `referee` needs.
    pub fn new(
        table: &ResultTable,
        schema: &'a Schema,
        referee: Box<dyn Referee + 'a>,
        demands: Demands,
    ) -> Result<Self> {
        let has = |name: &str| heading(&table.columns, name).is_some();
        let find =
            |name: &str| heading(&table.columns, name).map(|own| table.column(own)).transpose();
        let needs = referee.needs(&has);
        let own = needs.columns.iter().map(String::as_str);
        let needed = Vec::from_iter(["day", "cash"].into_iter().chain(own));
        if let Some(name) = needed.iter().find(|name| !has(name)) {
            let error = Error::input(format!("the column `{name}` is missing"));
            let (needed, remark) = (needed.join(", "), needs.remark);
            let remedy = format!("a ledger of this game needs the columns {needed}{remark}");
            return Err(error.at(&Place::named(&table.path)).help(remedy));
        }
        // A program need not agree with Wagerlab on what counts as corrected.
        let judged = &schema.columns[..schema.columns.len() - 1];
        let place = |column: &TraceColumn| match column.kind {
            Kind::Text => Ok(None),
            _ => find(&column.name),
        };
        Ok(Self {
            numbers: judged.iter().map(place).collect::<Result<_>>()?,
            others: OtherColumns {
                day: table.column("day")?,
                choice: schema.choices.as_ref().map_or(Ok(None), |choices| find(&choices.name))?,
                run: find("run")?,
                strategy: find("strategy")?,
                end: find("end")?,
                outcome: find("outcome")?,
            },
            schema,
            referee,
            demands,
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
    pub fn row(&mut self, cells: &ResultCells) -> Result<Option<Impossible>> {
        let cell = |column: Option<usize>| column.map_or("", |column| cells.row.cell(column));
        let day = cells.count(self.others.day, limits::DAYS.into())? as u32;
        let read = |(place, (at, column)): (usize, (&Option<usize>, &TraceColumn))| match *at {
            Some(at) if self.referee.value_of_word(place, cells.row.cell(at)).is_some() => {
                let value = self.referee.value_of_word(place, cells.row.cell(at));
                let decimal = value.map(|value| Decimal { value, blur: 0.0, is_long: false });
                Ok(Some(Claim { decimal, ..Claim::default() }))
            }
            Some(at) if !cells.row.cell(at).is_empty() || column.name == "cash" => {
                claim(cells, at, column.kind, self.schema.currency).map(Some)
            }
            _ => Ok(None),
        };
        let claims: Vec<_> = self
            .numbers
            .iter()
            .zip(&self.schema.columns)
            .enumerate()
            .map(read)
            .collect::<Result<_>>()?;
        let OtherColumns { choice, run, strategy, end, outcome, .. } = self.others;
        let end = end.filter(|_| !cell(end).is_empty()).map(|at| cells.end(at)).transpose()?;
        let outcome = outcome.filter(|_| end.is_some() && !cell(outcome).is_empty());
        let outcome = outcome.map(|at| cells.outcome(at)).transpose()?;

        self.met_rounding |= claims.iter().flatten().any(|claim| !claim.slack.is_zero());
        self.rows += 1;
        let choice = text::from_cell(cell(choice));
        let (schema, is_strict) = (self.schema, self.demands.is_strict);
        let row = LedgerRow { schema, day, claims: &claims, choice: &choice, is_strict };
        let judged = self.judge(&row, [cell(run), cell(strategy)]);
        let Err(breach) = judged.and_then(|()| self.check_ending(end, outcome)) else {
            return match self.referee.has_lost_track() {
                true => Err(cells.error(self.others.day, TOO_ROUGH).help(MORE_DIGITS)),
                false => Ok(None),
            };
        };
        let kind = schema.column(&breach.column).map(|place| schema.columns[place].kind);
        let currency = if kind == Some(Kind::Money) { schema.currency } else { Currency::Units };
        let heading = heading(cells.columns, &breach.column);
        let ignored = self.ignored_columns(cells.columns).filter(|_| breach.column == "cash");
        Ok(Some(Impossible {
            line: cells.row.line,
            run: cell(run).to_owned(),
            day,
            found: cell(cells.columns.iter().position(|name| Some(&**name) == heading)).to_owned(),
            right: breach.right.map(|right| match right {
                Right::Amount(amount) => currency.plain(&amount),
                Right::Number(number) => number.to_string(),
            }),
            column: breach.column,
            rule: breach.rule + &ignored.unwrap_or_default(),
        }))
    }

    /// A sentence on those of the file's `headings` that the game does not know, where one may have
    /// been meant for an order.
    fn ignored_columns(&self, headings: &[String]) -> Option<String> {
        let names = self.schema.columns.iter().map(|column| &*column.name);
        let names = names.chain(["run", "strategy", "day", "end", "outcome"]);
        let known = Vec::from_iter(names.filter_map(|name| heading(headings, name)));
        let ignored =
            headings.iter().filter(|own| !own.is_empty() && !known.contains(&own.as_str()));
        let ignored = Vec::from_iter(ignored.map(|own| format!("`{own}`"))).join(", ");
        (self.demands.has_optional_orders && !ignored.is_empty())
            .then(|| format!(" The game knows no column {}.", text::shorten(&ignored, 200)))
    }

    fn judge(&mut self, row: &LedgerRow, names: [&str; 2]) -> Result<(), Breach> {
        let (day, has_runs) = (row.day, self.others.run.is_some());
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
        if day > self.demands.day_limit {
            let rule = format!(
                "The scenario's game ends after {}.",
                text::counted(self.demands.day_limit.into(), "day")
            );
            return Err(Breach::new("day", None, rule));
        }
        self.luck.is_known = self.counted.get(names[0]).is_some_and(|&counted| day <= counted);
        self.referee.follow(row, &mut self.luck)?;
        if std::mem::take(&mut self.luck.has_counted) && has_runs && self.others.strategy.is_some()
        {
            self.counted.insert(names[0].to_owned(), day);
        }
        self.last = Some((names.map(str::to_owned), day));
        Ok(())
    }

    fn check_ending(&self, end: Option<End>, outcome: Option<Outcome>) -> Result<(), Breach> {
        let Some(end) = end.filter(|_| !self.referee.is_end_in_doubt()) else { return Ok(()) };
        let (worth, right) = self.referee.standing();
        let OwnEnds { can_lose, can_win } = self.demands.own_ends;
        let is_right = match end {
            End::Days | End::Quit => right.is_none(),
            End::Ruin if can_lose => true,
            End::Target if can_win => right != Some(End::Ruin),
            _ => right == Some(end),
        };
        if !is_right {
            let right = right.map_or("`days` or `quit`".into(), |end| format!("`{}`", end.name()));
            let rule = format!("In this position a run ends as {right}.");
            return Err(Breach::new("end", None, rule));
        }
        let right =
            Outcome::of(end, &worth, &self.schema.start, can_win || self.schema.target.is_some());
        if outcome.is_some_and(|outcome| outcome != right) {
            let rule = format!("A run that ends so is {}.", right.name());
            return Err(Breach::new("outcome", None, rule));
        }
        Ok(())
    }
}

/// The one of a file's `headings` that stands for the column `name`, as `Die 1` does for `die1`.
fn heading<'a>(headings: &'a [String], name: &str) -> Option<&'a str> {
    let name = text::slug(name);
    let is_near = |own: &&String| own.replace('_', "") == name.replace('_', "");
    let found = headings.iter().find(|own| **own == name).or_else(|| headings.iter().find(is_near));
    found.map(String::as_str)
}
