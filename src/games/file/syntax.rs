//! The parts of a game file, checked as far as that is possible without a scenario's rules.

use super::parts::{Declared, FileAction, FileBet, FileDeck, FileStates, FileStep, FileTurns};
use super::reading::{about, main_key, read_all, table};
use super::spelling::{self, Name};
use super::template::word_lists;
use crate::base::error::{Error, Result};
use crate::base::money::Fraction;
use crate::base::{limits, text};
use crate::formats::document::{File, Node};
use crate::formats::expr::{self, Expr};
use crate::games::options::one_of;
use crate::sim::formula::Lets;
use crate::sim::game::{Best, Clock, OwnFigure, Unit};

const TABLES: [&str; 14] = [
    "game", "rules", "let", "state", "hidden", "actions", "luck", "bets", "step", "figures",
    "words", "decks", "turns", "names",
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
    pub(super) states: FileStates,
    pub(super) decks: Vec<FileDeck>,
    pub(super) draws: Vec<Declared>,
    pub(super) actions: Vec<FileAction>,
    pub(super) bets: Vec<FileBet>,
    pub(super) steps: Vec<FileStep>,
    pub(super) turns: Option<FileTurns>,
    /// What strategies are shown besides the draws: decks, and names of `[let]`.
    pub(super) shown: Vec<Name>,
    pub(super) figures: Vec<(OwnFigure, Expr)>,
    /// What each word in a data file stands for. The words are in small letters.
    pub(super) words: Vec<(String, Fraction)>,
    /// All that an expression can read at some time of the day.
    pub(super) readable: Vec<String>,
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
        let mut states = FileStates::default();
        states.read(entries("state")?, true)?;
        states.read(entries("hidden")?, false)?;
        let decks = read_all(entries("decks")?, FileDeck::read)?;
        let mut draws = read_all(entries("luck")?, |entry| Declared::of_draw(entry, &decks))?;
        let lets = Lets::read(root)?;
        let shown = shown(items(game, "shown")?, &mut draws, &decks, &lets)?;
        let names = word_lists(entries("names")?)?;
        let steps = FileStep::read_all(root, "[[step]]", &states, &names)?;
        let word = |entry: &Node| Ok((entry.key.trim().to_lowercase(), entry.number_or_flag()?));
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
            lets,
            steps,
            turns: root.read("turns", |turns| FileTurns::read(turns, &states, &names))?,
            shown,
            states,
            decks,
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

    /// Those of a turn, and then those of the day.
    pub(super) fn all_steps(&self) -> impl Iterator<Item = &FileStep> {
        self.turns.iter().flat_map(|turns| &turns.steps).chain(&self.steps)
    }

    /// Whether a stake can ride from one day to the next.
    pub fn has_staying_bets(&self) -> bool {
        self.bets.iter().any(|bet| bet.stays.is_some())
    }
}

/// Marks the `draws` that are among `items`, and gives the other names.
fn shown(
    items: &[Node],
    draws: &mut [Declared],
    decks: &[FileDeck],
    lets: &Lets,
) -> Result<Vec<Name>> {
    let of_decks = decks.iter().flat_map(|deck| [deck.name.text.clone(), deck.left_name()]);
    let others = Vec::from_iter(of_decks.chain(lets.entries().map(|entry| entry.key.clone())));
    let mut shown = Vec::new();
    for item in items {
        let name = Name { text: item.text()?.to_owned(), place: item.place.clone() };
        if let Some(draw) = draws.iter_mut().find(|draw| draw.name.text == name.text) {
            draw.is_shown = true;
        } else if others.contains(&name.text) {
            shown.push(name);
        } else {
            let known = Vec::from_iter(draws.iter().map(|draw| &draw.name.text).chain(&others));
            let error = Error::unknown("draw", &name.text, &known).at(&name.place);
            return Err(if known.is_empty() { error.help("add it under [luck]") } else { error });
        }
    }
    Ok(shown)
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
