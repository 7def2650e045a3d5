//! The parts of a game file, checked as far as that is possible without a scenario's rules.

use super::spelling::{self, Name};
use crate::base::error::{Error, Result};
use crate::base::money::Fraction;
use crate::base::{limits, text};
use crate::formats::document::{File, Node, Value};
use crate::formats::expr::{self, Expr};
use crate::games::options::one_of;
use crate::sim::formula::Lets;
use crate::sim::game::{Best, Clock, Kind, OwnFigure, Unit};

const TABLES: [&str; 11] = [
    "game", "rules", "let", "state", "hidden", "actions", "luck", "bets", "step", "figures",
    "words",
];
const GAME_KEYS: [&str; 10] =
    ["name", "about", "unit", "days", "strategies", "worth", "ruin", "shown", "requires", "log"];
const DEFAULT_DAYS: u32 = 100;

pub struct GameFile {
    pub source: File,
    pub name: String,
    pub about: String,
    /// The list that plays when a scenario names none.
    pub strategies: Option<Node>,
    pub(super) clock: Clock,
    pub(super) days: u32,
    /// Whether its data is read as a log of bets.
    pub(super) plays_log: bool,
    pub(super) worth: Option<Expr>,
    pub(super) ruin: Option<Expr>,
    /// Conditions that the rules must meet.
    pub(super) requires: Vec<Expr>,
    pub(super) rules: Vec<Node>,
    pub(super) lets: Lets,
    /// Those of `[state]`, then those of `[hidden]`.
    pub(super) states: Vec<Declared>,
    pub(super) draws: Vec<Declared>,
    pub(super) actions: Vec<FileAction>,
    pub(super) bets: Vec<FileBet>,
    pub(super) steps: Vec<FileStep>,
    pub(super) figures: Vec<(OwnFigure, Expr)>,
    /// What each word in a data file stands for. The words are in small letters.
    pub(super) words: Vec<(String, Fraction)>,
    /// All that an expression can read at some time of the day.
    pub(super) readable: Vec<String>,
}

/// A state with its first value, or a draw with its call.
pub struct Declared {
    pub name: Name,
    pub expr: Expr,
    /// Whether a strategy may read it.
    pub is_shown: bool,
    pub column: ColumnTerms,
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
    /// The place of each state that it sets, with the value.
    pub set: Vec<(usize, Expr)>,
}

impl GameFile {
    /// Whether `root` is that of a game file, and not of a scenario or a rule file.
    pub fn is_one(root: &Node) -> bool {
        let is_table = |key| root.get(key).is_some_and(|entry: &Node| entry.entries().is_ok());
        is_table("game")
            || root.get("game").is_none() && ["luck", "bets", "actions"].into_iter().any(is_table)
    }

    /// The parts of `root`, which is what `source` holds. Nothing is `readable` yet.
    pub(super) fn parse(source: &File, root: &Node) -> Result<Self> {
        let Some(game) = root.get("game").filter(|game| game.entries().is_ok()) else {
            let error = Error::input("this has no table [game], so it is not a game file");
            return Err(error.at(&root.place).help("start it with [game] and name = \"mine\""));
        };
        root.allow_keys(&TABLES)?;
        game.allow_keys(&GAME_KEYS)?;
        let entries = |key| table(root, key, limits::GAME_NAMES);
        let items = |of, key| Ok(Node::read(of, key, Node::items)?.unwrap_or_default());
        let mut states = read_all(entries("state")?, |entry| Declared::read(entry, true))?;
        states.extend(read_all(entries("hidden")?, |entry| Declared::read(entry, false))?);
        let mut draws = read_all(entries("luck")?, Declared::of_draw)?;
        for shown in items(game, "shown")? {
            let draw = find(&draws, "draw", shown.text()?, "luck");
            draws[draw.map_err(|error| error.at(&shown.place))?].is_shown = true;
        }
        let steps = at_most(items(root, "step")?, "[[step]]", limits::GAME_STEPS)?;
        let steps =
            steps.iter().zip(1..).map(|(step, number)| FileStep::read(step, number, &states));
        let word = |entry: &Node| Ok((entry.key.trim().to_lowercase(), number(entry)?));
        entries("let")?;
        items(game, "strategies")?;
        let plays_log = game.read("log", Node::flag)?.unwrap_or(false);
        let unit = game.read("unit", unit)?.unwrap_or(if plays_log { "bet" } else { "day" });
        Ok(Self {
            clock: Clock::of_unit(unit),
            source: source.clone(),
            name: spelling::of_game(game.require("name", "\"mine\"")?)?,
            about: about(game)?,
            strategies: game.get("strategies").cloned(),
            days: game
                .read("days", |days| days.count(1, limits::DAYS.into()))?
                .map_or(DEFAULT_DAYS, |days| days as u32),
            plays_log,
            worth: game.read("worth", expr::parse)?,
            ruin: game.read("ruin", expr::parse)?,
            requires: read_all(items(game, "requires")?, expr::parse)?,
            rules: entries("rules")?.to_vec(),
            lets: Lets::read(root)?,
            steps: steps.collect::<Result<_>>()?,
            states,
            draws,
            actions: read_all(entries("actions")?, FileAction::read)?,
            bets: read_all(entries("bets")?, FileBet::read)?,
            figures: read_all(table(root, "figures", limits::GAME_FIGURES)?, figure)?,
            words: read_all(entries("words")?, word)?,
            readable: Vec::new(),
        })
    }

    pub fn has_bets(&self) -> bool {
        !self.bets.is_empty()
    }

    /// Whether anything in it changes the worth.
    pub fn has_money(&self) -> bool {
        self.has_bets() || self.worth.is_some() || self.steps.iter().any(|step| step.cash.is_some())
    }

    /// Whether a stake can ride from one day to the next.
    pub fn has_staying_bets(&self) -> bool {
        self.bets.iter().any(|bet| bet.stays.is_some())
    }
}

impl Declared {
    fn read(entry: &Node, is_shown: bool) -> Result<Self> {
        Ok(Self {
            name: Name::of(entry),
            expr: expr::parse(entry)?,
            is_shown,
            column: ColumnTerms::default(),
        })
    }

    fn of_draw(entry: &Node) -> Result<Self> {
        let call = main_key(
            entry,
            &["draw", "least", "most", "values", "default", "odds", "traced"],
            "\"data()\"",
        )?;
        let float = |node: &Node| Ok(crate::base::money::to_f64(&number(node)?));
        let column = ColumnTerms {
            least: entry.read("least", float)?,
            most: entry.read("most", float)?,
            values: entry.read("values", |values| read_all(values.items()?, float))?,
            default: entry.read("default", number)?,
            is_odds: entry.read("odds", Node::flag)?.unwrap_or(false),
            is_untraced: entry.read("traced", Node::flag)? == Some(false),
        };
        let draw = Self { name: Name::of(entry), column, ..Self::read(call, false)? };
        let is_data = matches!(&draw.expr.form, expr::Form::Call(name, _) if name == "data");
        match entry.entries().unwrap_or_default().iter().find(|part| part.key != "draw" && !is_data)
        {
            Some(stray) => Err(stray.error("is only for a draw of data()").help("remove it")),
            None => Ok(draw),
        }
    }
}

impl FileAction {
    fn read(entry: &Node) -> Result<Self> {
        let kind = main_key(entry, &["kind", "least", "most", "default", "about"], "\"count\"")?;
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
        })
    }
}

impl FileBet {
    fn read(entry: &Node) -> Result<Self> {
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
    fn read(step: &Node, number: usize, states: &[Declared]) -> Result<Self> {
        step.allow_keys(&["name", "about", "when", "every", "cash", "staked", "set"])?;
        let column = match step.get("name") {
            Some(name) => Name { text: text::slug(name.text()?), place: name.place.clone() },
            None => Name { text: format!("step_{number}"), place: step.place.clone() },
        };
        let assignment = |entry: &Node| {
            let state = find(states, "state", &entry.key, "state").map_err(|error| {
                let remedy = "change the cash with the step's own key: cash = \"…\"";
                if entry.key == "cash" { error.help(remedy) } else { error }
            });
            Ok((state.map_err(|error| error.at(&entry.key_place))?, expr::parse(entry)?))
        };
        let part = |key| step.read(key, expr::parse);
        Ok(Self {
            column,
            when: part("when")?,
            every: part("every")?,
            cash: part("cash")?,
            staked: part("staked")?,
            set: read_all(step.read("set", Node::entries)?.unwrap_or_default(), assignment)?,
        })
    }
}

fn figure(entry: &Node) -> Result<(OwnFigure, Expr)> {
    let value = main_key(entry, &["value", "unit", "best"], "\"cash\"")?;
    let units = [
        ("number", Unit::Number),
        ("money", Unit::Money),
        ("share", Unit::Rate),
        ("count", Unit::Count),
        ("days", Unit::Days),
    ];
    let unit = entry.read("unit", |unit| one_of(unit, "unit", &units))?;
    let ends = [("high", Best::High), ("low", Best::Low)];
    let best = entry.read("best", |best| one_of(best, "best end", &ends))?;
    spelling::check_spelling(&Name::of(entry))?;
    let figure =
        OwnFigure::new(&entry.key, unit.unwrap_or(Unit::Number), best.unwrap_or(Best::High));
    Ok((figure.map_err(|error| error.at(&entry.key_place))?, expr::parse(value)?))
}

/// A number, or `true` or `false`.
pub fn number(entry: &Node) -> Result<Fraction> {
    let flag = entry.flag().map(|flag| crate::base::money::whole(u8::from(flag)));
    flag.or_else(|_| entry.number())
}

/// The first of `keys` if `entry` is a table of them, and else `entry`, which is short for that.
fn main_key<'a>(entry: &'a Node, keys: &[&str], example: &str) -> Result<&'a Node> {
    let Value::Table(_) = entry.value else { return Ok(entry) };
    entry.allow_keys(keys)?;
    entry.require(keys[0], example)
}

fn unit(node: &Node) -> Result<&str> {
    const LONGEST: usize = 20;
    let unit = node.text()?.trim();
    let is_words = unit.chars().all(|c| text::continues_name(c) || " -".contains(c));
    match is_words && (1..=LONGEST).contains(&unit.chars().count()) {
        true => Ok(unit),
        false => Err(node
            .error(format_args!("must be a noun of up to {LONGEST} letters"))
            .help("name one day in the singular, as in unit = \"roll\"")),
    }
}

fn about(table: &Node) -> Result<String> {
    Ok(text::printable(table.read("about", Node::text)?.unwrap_or_default().trim()))
}

/// The place of `name` among the entries of the table `heading`.
fn find(among: &[Declared], what: &str, name: &str, heading: &str) -> Result<usize> {
    among.iter().position(|declared| declared.name.text == name).ok_or_else(|| {
        let error = Error::unknown(what, name, among.iter().map(|declared| &declared.name.text));
        if among.is_empty() { error.help(format!("add it under [{heading}]")) } else { error }
    })
}

fn table<'a>(root: &'a Node, key: &str, most: usize) -> Result<&'a [Node]> {
    at_most(root.read(key, Node::entries)?.unwrap_or_default(), &format!("[{key}]"), most)
}

fn at_most<'a>(nodes: &'a [Node], heading: &str, most: usize) -> Result<&'a [Node]> {
    let Some(extra) = nodes.get(most) else { return Ok(nodes) };
    let error = Error::input(format!("{heading} is past the limit of {most} entries"));
    Err(error.at(&extra.place).help("use fewer"))
}

fn read_all<T>(nodes: &[Node], read: impl Fn(&Node) -> Result<T>) -> Result<Vec<T>> {
    nodes.iter().map(read).collect()
}
