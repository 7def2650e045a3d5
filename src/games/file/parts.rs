//! The entries of a game file's tables, as they are written.

use std::ops::Range;

use super::reading::{about, at_most, main_key, read_all};
use super::spelling::Name;
use super::template::{Template, WordLists};
use crate::base::error::{Error, Result};
use crate::base::money::Fraction;
use crate::base::{limits, text};
use crate::formats::document::Node;
use crate::formats::expr::{self, Expr, Form};
use crate::games::options::one_of;
use crate::sim::formula::{Assignment, List};
use crate::sim::game::{Audience, Kind};

/// A state with its first value, or a draw with its call.
pub struct Declared {
    pub name: Name,
    pub expr: Expr,
    /// Whether a strategy may read it.
    pub is_shown: bool,
    pub column: ColumnTerms,
    pub deal: Option<FileDeal>,
}

/// What a draw of `deal()` has besides.
pub struct FileDeal {
    /// Its place among the file's decks.
    pub deck: usize,
    pub when: Option<Expr>,
}

pub struct FileDeck {
    pub name: Name,
    pub counts: Expr,
    pub shuffle_when: Option<Expr>,
    pub reuse_discards: Option<Expr>,
}

/// The values of `[state]`, then those of `[hidden]`. Each entry of a list is one of them.
#[derive(Default)]
pub struct FileStates {
    pub all: Vec<Declared>,
    /// Each list, with the places of its entries.
    pub lists: Vec<(Name, Range<usize>)>,
}

pub struct FileTurns {
    /// The condition under which the day goes on.
    pub goes_on: Expr,
    pub asks: Option<Expr>,
    pub most: u32,
    pub steps: Vec<FileStep>,
}

/// What a draw of `data()` asks of its column.
#[derive(Clone, Default)]
pub struct ColumnTerms {
    pub least: Option<f64>,
    pub most: Option<f64>,
    /// All that it may be.
    pub values: Option<Vec<f64>>,
    /// Its value where the file has no such column.
    pub default: Option<Fraction>,
    /// Whether it holds betting odds, which may be written in several ways.
    pub is_odds: bool,
    /// Whether the trace leaves it out.
    pub is_untraced: bool,
}

pub struct FileAction {
    pub name: Name,
    pub about: String,
    pub kind: Kind,
    /// A count that is 0 or 1.
    pub is_flag: bool,
    pub least: Option<Expr>,
    pub most: Option<Expr>,
    pub default: Option<Expr>,
    pub open: Option<Expr>,
}

pub struct FileBet {
    pub name: Name,
    pub about: String,
    pub pays: Expr,
    pub open: Option<Expr>,
    pub most: Option<Expr>,
    pub stays: Option<Expr>,
    pub chance: Option<Expr>,
    pub reward: Option<Expr>,
}

pub struct FileStep {
    /// The heading of its column, if it has `cash`.
    pub column: Name,
    pub when: Option<Expr>,
    pub every: Option<Expr>,
    pub cash: Option<Expr>,
    pub staked: Option<Expr>,
    pub set: Vec<StateChange>,
    pub says: Vec<(Audience, Template)>,
}

pub struct StateChange {
    pub assignment: Assignment,
    /// Among the states.
    pub places: Range<usize>,
    pub is_of_list: bool,
}

impl Declared {
    fn new(name: Name, expr: Expr, is_shown: bool) -> Self {
        Self { name, expr, is_shown, column: ColumnTerms::default(), deal: None }
    }

    pub fn of_draw(entry: &Node, decks: &[FileDeck]) -> Result<Self> {
        let call = main_key(
            entry,
            &["draw", "least", "most", "values", "default", "odds", "traced", "when"],
            "\"data()\"",
        )?;
        let float = |node: &Node| Ok(crate::base::money::to_f64(&node.number_or_flag()?));
        let column = ColumnTerms {
            least: entry.read("least", float)?,
            most: entry.read("most", float)?,
            values: entry.read("values", |values| read_all(values.items()?, float))?,
            default: entry.read("default", Node::number_or_flag)?,
            is_odds: entry.read("odds", Node::flag)?.unwrap_or(false),
            is_untraced: entry.read("traced", Node::flag)? == Some(false),
        };
        let expr = expr::parse(call)?;
        let calls = |function: &str| matches!(&expr.form, Form::Call(name, _) if name == function);
        for part in entry.entries().unwrap_or_default().iter().filter(|part| part.key != "draw") {
            let function = if part.key == "when" { "deal" } else { "data" };
            if !expr.mentions(function) {
                return Err(part
                    .error(format_args!("is only for a draw of {function}()"))
                    .help("remove it"));
            }
        }
        let when = entry.read("when", expr::parse)?;
        let deal = calls("deal").then(|| FileDeal::read(&expr, when, decks)).transpose()?;
        Ok(Self { column, deal, ..Self::new(Name::of(entry), expr, false) })
    }
}

impl FileStates {
    /// Takes in the `entries` of one of the two tables.
    pub fn read(&mut self, entries: &[Node], is_shown: bool) -> Result<()> {
        for entry in entries {
            let (name, expr, first) = (Name::of(entry), expr::parse_list(entry)?, self.all.len());
            let Form::List(firsts) = expr.form else {
                self.all.push(Declared::new(name, expr, is_shown));
                continue;
            };
            for (position, expr) in firsts.into_iter().enumerate() {
                let text = List::entry_name(&name.text, position);
                self.all.push(Declared::new(Name { text, ..name.clone() }, expr, is_shown));
            }
            self.lists.push((name, first..self.all.len()));
            if self.all.len() > limits::GAME_STATES {
                let most = text::grouped(limits::GAME_STATES);
                return Err(entry
                    .error(format_args!("takes the states past the limit of {most} values"))
                    .help("use fewer"));
            }
        }
        Ok(())
    }

    /// The places of the entries of a list.
    pub fn list(&self, name: &str) -> Option<Range<usize>> {
        self.lists.iter().find(|(own, _)| own.text == name).map(|(_, places)| places.clone())
    }

    fn change(&self, entry: &Node) -> Result<StateChange> {
        let assignment = Assignment::read(entry)?;
        let (name, list) = (&assignment.name, self.list(&assignment.name));
        let single = self.all.iter().position(|state| state.name.text == *name);
        let Some(places) = list.clone().or(single.map(|place| place..place + 1)) else {
            let known = self
                .all
                .iter()
                .map(|state| &state.name)
                .chain(self.lists.iter().map(|(name, _)| name));
            let error =
                Error::unknown("state", name, known.map(|name| &name.text)).at(&entry.key_place);
            return Err(match name.as_str() {
                "cash" => error.help("change the cash with the step's own key: cash = \"…\""),
                _ if self.all.is_empty() => error.help("add it under [state]"),
                _ => error,
            });
        };
        Ok(StateChange { assignment, places, is_of_list: list.is_some() })
    }
}

impl FileDeck {
    pub fn read(entry: &Node) -> Result<Self> {
        entry.allow_keys(&["counts", "shuffle_when", "reuse_discards"])?;
        Ok(Self {
            name: Name::of(entry),
            counts: expr::parse_list(entry.require("counts", "[4, 4, 4]")?)?,
            shuffle_when: entry.read("shuffle_when", expr::parse)?,
            reuse_discards: entry.read("reuse_discards", expr::parse)?,
        })
    }

    /// The name of the number of its cards that are left.
    pub fn left_name(&self) -> String {
        format!("{}_left", self.name.text)
    }
}

impl FileDeal {
    /// That of a `call` of `deal`.
    fn read(call: &Expr, when: Option<Expr>, decks: &[FileDeck]) -> Result<Self> {
        let Form::Call(_, arguments) = &call.form else { unreachable!("`deal` is called") };
        let [Expr { form: Form::Name(name), place }] = &arguments[..] else {
            return Err(Error::input("`deal` takes the name of a deck")
                .at(&call.place)
                .help("write deal(pack)"));
        };
        let deck = decks.iter().position(|deck| deck.name.text == *name).ok_or_else(|| {
            let error =
                Error::unknown("deck", name, decks.iter().map(|deck| &deck.name.text)).at(place);
            if decks.is_empty() {
                error.help(format!("add [decks.{name}], with its `counts`"))
            } else {
                error
            }
        })?;
        Ok(Self { deck, when })
    }
}

impl FileTurns {
    const USUAL_MOST: u32 = 100;

    /// Whether a step of a turn tells a person at once what happens.
    pub fn speaks(&self) -> bool {
        let mut says = self.steps.iter().flat_map(|step| &step.says);
        says.any(|(audience, _)| *audience == Audience::Now)
    }

    pub fn read(table: &Node, states: &FileStates, words: &WordLists) -> Result<Self> {
        table.allow_keys(&["while", "asks", "most", "step"])?;
        let steps = FileStep::read_all(table, "[[turns.step]]", states, words)?;
        if let Some(expr) =
            steps.iter().flat_map(|step| [&step.cash, &step.staked, &step.every]).flatten().next()
        {
            let error = Error::input("a step of a turn cannot have this key").at(&expr.place);
            return Err(error.help(
                "keep the amount in a state, and pay it by a bet or a [[step]] when the day ends",
            ));
        }
        let most = table.read("most", |most| most.count(1, limits::TURNS.into()))?;
        Ok(Self {
            goes_on: expr::parse(table.require("while", "\"not done\"")?)?,
            asks: table.read("asks", expr::parse)?,
            most: most.map_or(Self::USUAL_MOST, |most| most as u32),
            steps,
        })
    }
}

impl FileAction {
    /// Only one that has `open` has this field.
    pub fn open_name(&self) -> Option<String> {
        self.open.as_ref().map(|_| format!("{}_open", self.name.text))
    }

    pub fn read(entry: &Node) -> Result<Self> {
        let kind =
            main_key(entry, &["kind", "least", "most", "default", "open", "about"], "\"count\"")?;
        let kinds = [
            ("money", (Kind::Money, false)),
            ("count", (Kind::Count, false)),
            ("number", (Kind::Number, false)),
            ("flag", (Kind::Count, true)),
        ];
        let (kind, is_flag) = one_of(kind, "kind", &kinds)?;
        let part = |key| entry.read(key, expr::parse);
        let (least, most, default) = (part("least")?, part("most")?, part("default")?);
        Ok(Self {
            name: Name::of(entry),
            about: about(entry)?,
            kind,
            is_flag,
            least,
            most,
            default,
            open: part("open")?,
        })
    }
}

impl FileBet {
    pub fn read(entry: &Node) -> Result<Self> {
        let keys = ["pays", "open", "most", "stays", "chance", "reward", "about"];
        let part = |key| entry.read(key, expr::parse);
        Ok(Self {
            name: Name::of(entry),
            pays: expr::parse(main_key(entry, &keys, "\"if(coin == 1, 1, -1)\"")?)?,
            about: about(entry)?,
            open: part("open")?,
            most: part("most")?,
            stays: part("stays")?,
            chance: part("chance")?,
            reward: part("reward")?,
        })
    }
}

impl FileStep {
    /// Those under the key `step` of a `table`, which are written under that `heading`.
    pub fn read_all(
        table: &Node,
        heading: &str,
        states: &FileStates,
        words: &WordLists,
    ) -> Result<Vec<Self>> {
        let steps = at_most(
            table.read("step", Node::items)?.unwrap_or_default(),
            heading,
            limits::GAME_STEPS,
        )?;
        steps
            .iter()
            .zip(1..)
            .map(|(step, number)| Self::read(step, number, states, words))
            .collect()
    }

    fn read(step: &Node, number: usize, states: &FileStates, words: &WordLists) -> Result<Self> {
        step.allow_keys(&[
            "name", "about", "when", "every", "cash", "staked", "set", "say", "remark",
        ])?;
        let column = match step.get("name") {
            Some(name) => Name { text: text::slug(name.text()?), place: name.place.clone() },
            None => Name { text: format!("step_{number}"), place: step.place.clone() },
        };
        let says =
            [("say", Audience::Now), ("remark", Audience::Afterwards)].map(|(key, audience)| {
                step.get(key).map(|text| Ok((audience, Template::read(text, words)?)))
            });
        let part = |key| step.read(key, expr::parse);
        Ok(Self {
            column,
            when: part("when")?,
            every: part("every")?,
            cash: part("cash")?,
            staked: part("staked")?,
            set: read_all(step.read("set", Node::entries)?.unwrap_or_default(), |entry| {
                states.change(entry)
            })?,
            says: says.into_iter().flatten().collect::<Result<_>>()?,
        })
    }
}
