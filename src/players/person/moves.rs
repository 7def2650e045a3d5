//! A person's moves as a file, and the strategy that makes them again.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_traits::Signed;

use super::move_rows::{HEADINGS, MoveCells, each_row, is_heading};
use crate::base::error::{Error, Place, Result};
use crate::base::money::{self, Fraction, fraction_text, parse_count, parse_number};
use crate::base::{limits, text};
use crate::formats::document::{File, Folder};
use crate::formats::spreadsheet::{SheetChoice, Table, is_table_name, to_csv};
use crate::sim::game::{Choices, FieldSet, Game, Schema};
use crate::sim::strategy::{Bot, BotStrategy, Move, Needs, Observation};

const FILE: &str = "moves.csv";
pub const MOST_BYTES: u64 = 256 << 20;

/// The action of a run's last row, on the first day that was not played.
const STOP: &str = "stop";
/// In a game with turns, the action of a row whose amount is the turn of the day's rows that follow.
const TURN: &str = "turn";

/// One order of a person's.
#[derive(Clone, Debug, PartialEq)]
pub struct ChosenAction {
    /// Its place in the game's layout.
    pub action: usize,
    /// Dollars, or a count.
    pub amount: Fraction,
    pub choice: usize,
}

/// An order, and when it was given.
pub struct Deed {
    pub day: u32,
    pub turn: u32,
    pub order: ChosenAction,
}

/// One run of a person's. A day with no deed passes with no action.
#[derive(Default)]
pub struct Moves {
    /// In the order in which they were done.
    pub deeds: Vec<Deed>,
    /// The days that were played.
    pub days: u32,
}

/// Whether a strategy's name is that of a file of moves.
pub fn is_file(name: &str) -> bool {
    is_table_name(name)
}

impl ChosenAction {
    /// So much of an action that has no choice.
    pub fn new(action: usize, amount: Fraction) -> Self {
        Self { action, amount, choice: 0 }
    }

    /// Adds it to the move of `today`.
    pub(super) fn add_to(&self, in_steps: bool, today: &mut Move) {
        if in_steps {
            today.step = Some((self.action, self.amount.to_integer().into()));
        } else {
            today.amounts[self.action] = money::to_f64(&self.amount).clamp(-f64::MAX, f64::MAX);
            today.choice = today.choice.max(self.choice);
        }
    }
}

/// The file for `runs`, which are numbered from 0.
pub fn file(runs: &[Moves], schema: &Schema) -> File {
    let mut rows = vec![HEADINGS.map(String::from)];
    let mut write = |cells: [&str; 5]| rows.push(cells.map(String::from));
    for (run, moves) in runs.iter().enumerate() {
        let run = run.to_string();
        let mut last = (0, 0);
        for Deed { day, turn, order: deed } in &moves.deeds {
            if std::mem::replace(&mut last, (*day, *turn)) != last && *turn > 1 {
                write([&run, &day.to_string(), TURN, &turn.to_string(), ""]);
            }
            let choices = choices_of(schema, deed.action);
            let choice = choices.map_or("", |all| &all.options[deed.choice]);
            let (action, amount) = (&schema.actions[deed.action].name, fraction_text(&deed.amount));
            write([&run, &day.to_string(), action, &amount, &text::to_cell(choice)]);
        }
        write([&run, &(moves.days + 1).to_string(), STOP, "", ""]);
    }
    holding(to_csv(rows))
}

/// A game's choice goes with its first action.
fn choices_of(schema: &Schema, action: usize) -> Option<&Choices> {
    schema.choices.as_ref().filter(|_| action == 0)
}

/// The file before any run has been played.
pub fn none() -> File {
    holding(HEADINGS.join(",").into_bytes())
}

fn holding(bytes: Vec<u8>) -> File {
    File { path: FILE.into(), folder: Folder::Current, bytes: bytes.into() }
}

/// The strategy that makes the moves of `file`, or of that `sheet` of it.
pub fn strategy(
    file: &File,
    sheet: &SheetChoice,
    game: &Arc<dyn Game>,
    in_steps: bool,
) -> Result<BotStrategy> {
    let name = file.path.display().to_string();
    let runs = MovesReader {
        schema: game.schema(),
        in_steps,
        runs: BTreeMap::new(),
        open: None,
        turn: (0, 0, 1),
    };
    let table = Table::open(&name, &file.bytes, sheet, &is_heading)?;
    let runs = runs.read(&name, &table)?;
    let mut reads = FieldSet::default();
    game.schema().turn.inspect(|&column| reads.insert(column));
    Ok(BotStrategy {
        game: game.clone(),
        orders: None,
        needs: Needs {
            has_graph: false,
            reads,
            most_lanes: 1,
            has_luck: runs.len() > 1,
            narrated: false,
            external: false,
        },
        make: Box::new(move |start| match runs.get(&start.run) {
            Some(moves) => Ok(Box::new(SavedMovesBot { moves: moves.clone(), in_steps, next: 0 })),
            None => {
                let held = text::counted(runs.len() as u64, "run");
                Err(Error::input(format!("{name} has no moves for run {}", start.run))
                    .help(format!("it holds {held}, numbered from 0; ask for no others")))
            }
        }),
    })
}

struct MovesReader<'a> {
    schema: &'a Schema,
    in_steps: bool,
    runs: BTreeMap<u64, Arc<Moves>>,
    /// The run whose last row is still to come.
    open: Option<(u64, Moves)>,
    /// The run, the day and the turn of the last row that named a turn.
    turn: (u64, u32, u32),
}

impl MovesReader<'_> {
    fn read(mut self, name: &str, table: &Table) -> Result<BTreeMap<u64, Arc<Moves>>> {
        each_row(name, table, |cells| self.take(cells))?;
        match self.open {
            Some((run, _)) => Err(unfinished(run).at(&Place::named(name))),
            None => Ok(self.runs),
        }
    }

    fn take(&mut self, row: &MoveCells) -> Result<()> {
        let run = parse_count(&row.run, 0, limits::RUNS)?;
        let day = parse_count(&row.day, 1, u64::from(limits::DAYS) + 1)? as u32;
        let (open, mut moves) = self.open.take().unwrap_or((run, Moves::default()));
        if open != run {
            return Err(unfinished(open));
        }
        if self.schema.turn.is_some() && row.action.eq_ignore_ascii_case(TURN) {
            self.turn = (run, day, parse_count(&row.amount, 1, limits::TURNS.into())? as u32);
            self.open = Some((run, moves));
            return Ok(());
        }
        let turn = if (self.turn.0, self.turn.1) == (run, day) { self.turn.2 } else { 1 };
        let is_stop = row.action.eq_ignore_ascii_case(STOP)
            && (row.amount.is_empty() || self.schema.action(STOP).is_none());
        let deed = (!is_stop).then(|| self.deed(row)).transpose()?;
        // Unless a day goes in steps, each action is done once in it, and a run stops after it.
        let is_done = |earlier: &Deed| {
            deed.as_ref()
                .is_none_or(|deed| deed.action == earlier.order.action && earlier.turn == turn)
        };
        let mut today = moves.deeds.iter().rev().take_while(|last| last.day == day);
        let is_repeated = !self.in_steps && today.any(is_done);
        let earliest = moves.deeds.last().map_or((1, 1), |last| (last.day, last.turn));
        if (day, turn) < earliest || is_repeated || self.runs.contains_key(&run) {
            return Err(Error::input(format!("day {day} of run {run} is already over"))
                .help("keep the rows in the order in which they were played"));
        }
        if let Some(order) = deed {
            moves.deeds.push(Deed { day, turn, order });
            self.open = Some((run, moves));
        } else {
            self.runs.insert(run, Arc::new(Moves { days: day - 1, ..moves }));
        }
        Ok(())
    }

    fn deed(&self, row: &MoveCells) -> Result<ChosenAction> {
        let actions = &self.schema.actions;
        let known = actions.iter().map(|action| action.name.as_str()).chain([STOP]);
        let action = self.schema.action(row.action);
        let action = action.or_else(|| self.schema.action(&row.action.to_lowercase()));
        let action = action.ok_or_else(|| Error::unknown("action", row.action, known))?;
        if row.amount.is_empty() {
            return Err(Error::input("the amount is empty").help("fill it in, or remove the row"));
        }
        let amount = parse_number(&row.amount)?;
        let is_too_low = amount.is_negative() && actions[action].allowed.low >= 0.0;
        if is_too_low || self.in_steps && !amount.is_integer() {
            return Err(Error::input(format!("{} cannot be the amount", row.amount))
                .help("give 0 or more, and a count without decimals"));
        }
        let choice = choices_of(self.schema, action)
            .map(|choices| choices.index(&text::from_cell(row.choice)));
        Ok(ChosenAction { action, amount, choice: choice.transpose()?.unwrap_or(0) })
    }
}

fn unfinished(run: u64) -> Error {
    Error::input(format!("the moves of run {run} are cut short"))
        .help(format!("end them with a row whose action is `{STOP}`"))
}

struct SavedMovesBot {
    moves: Arc<Moves>,
    in_steps: bool,
    next: usize,
}

impl Bot for SavedMovesBot {
    fn decide(&mut self, observation: &Observation, today: &mut Move) -> Result<()> {
        let (now, deeds) = ((observation.day, observation.turn()), &self.moves.deeds);
        // On other luck, a turn may never have come.
        self.next +=
            deeds[self.next..].iter().take_while(|deed| (deed.day, deed.turn) < now).count();
        let (first, most) = (self.next, if self.in_steps { 1 } else { usize::MAX });
        for deed in deeds[first..].iter().take_while(|deed| (deed.day, deed.turn) == now).take(most)
        {
            deed.order.add_to(self.in_steps, today);
            self.next += 1;
        }
        today.quit = self.next == first && observation.day > self.moves.days;
        Ok(())
    }
}
