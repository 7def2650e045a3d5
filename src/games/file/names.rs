//! The names in a game file: those that follow from others, and that each has one meaning.

use rustc_hash::FxHashMap;

use super::parts::FileBet;
use super::spelling::{Name, check_spelling, misspelled};
use super::syntax::GameFile;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::formats::document::{File, Node};
use crate::games::common::{COLUMNS, FIELDS};

/// The action that stakes on the bet which [`LEVEL`] names.
pub const STAKE: &str = "stake";
pub const LEVEL: &str = "level";
/// The column for what the steps have staked.
pub const STAKED: &str = "staked";
/// The column for what has gone from the cash to riding stakes.
pub const TO_TABLE: &str = "to_table";
/// The field that numbers a day's turns.
pub const TURN: &str = "turn";

const OF_BETS: [&str; 6] =
    ["last_stake", "last_result", "streak", "min_stake", "max_stake", "stake_step"];
/// The words of expressions, and the key that tells a program what kind of message it has.
const WORDS: [&str; 6] = ["and", "or", "not", "true", "false", "type"];
const RULE_KEYS: [&str; 3] = ["when", "set", "quit"];
/// The keys of `[rules]` that are not numbers, and are not the file's to read.
pub const PASSED_ON: [&str; 3] = ["lose_when", "win_when", "data"];

impl FileBet {
    pub fn stake_name(&self) -> String {
        format!("{}_stake", self.name.text)
    }

    pub fn result_name(&self) -> String {
        format!("{}_result", self.name.text)
    }

    /// Only a bet that can stay has one.
    pub fn riding_name(&self) -> Option<String> {
        self.stays.as_ref().map(|_| format!("{}_riding", self.name.text))
    }
}

impl GameFile {
    /// Reads `root`, which is what `source` holds, and checks its names.
    pub fn read(source: &File, root: &Node) -> Result<Self> {
        let mut file = Self::parse(source, root)?;
        file.readable = check(&file)?;
        file.lets.check(&file.readable)?;
        Ok(file)
    }

    /// The keys of `[rules]` that are amounts with a meaning of their own.
    pub(super) fn limit_keys(&self) -> &'static [&'static str] {
        let all = &["start", "target", "stake_step", "min_stake", "max_stake"];
        if self.has_bets() { all } else { &all[..2] }
    }

    /// The entries of `[rules]` that are the file's own.
    pub(super) fn constants(&self) -> impl Iterator<Item = &Node> {
        let known = [self.limit_keys(), &PASSED_ON].concat();
        self.rules.iter().filter(move |rule| !known.contains(&rule.key.as_str()))
    }
}

/// Names that must differ, in small letters, each with what it stands for.
struct Namespace(FxHashMap<String, String>);

impl Namespace {
    fn new(taken: &[&str], meaning: &str) -> Self {
        Self(taken.iter().map(|&name| (name.to_owned(), meaning.to_owned())).collect())
    }

    fn add(&mut self, Name { text, place }: &Name, meaning: &str) -> Result<()> {
        let Some(other) = self.0.insert(text.to_lowercase(), meaning.to_owned()) else {
            return Ok(());
        };
        let error = Error::input(format!("`{text}` cannot be {meaning}: it is already {other}"));
        Err(error.at(place).help(format!("choose another name, such as `my_{text}`")))
    }
}

/// Checks every name of `file`, and gives those that its expressions can read.
fn check(file: &GameFile) -> Result<Vec<String>> {
    let of_bets = |names: &'static [&str]| if file.has_bets() { names } else { &[] };
    let given =
        [&FIELDS[..], of_bets(&OF_BETS), if file.turns.is_some() { &[TURN] } else { &[] }].concat();
    let mut readable = Vec::from_iter(given.iter().map(|&name| name.to_owned()));
    let mut in_expressions = Namespace::new(&[&given, &WORDS[..]].concat(), "a name of Wagerlab's");
    let mut read = |name: &Name, meaning: &str| {
        readable.push(name.text.clone());
        check_spelling(name).and_then(|()| in_expressions.add(name, meaning))
    };
    let has_staked = file.steps.iter().any(|step| step.staked.is_some());
    let added = [(STAKED, has_staked), (TO_TABLE, file.has_staying_bets())];
    let added = added.into_iter().filter_map(|(name, is_there)| is_there.then_some(name));
    let mut columns =
        Namespace::new(&Vec::from_iter(added.chain(COLUMNS)), "a column of the trace");
    let mut orders =
        Namespace::new(&[&RULE_KEYS[..], of_bets(&[STAKE, LEVEL])].concat(), "a key of a rule");

    file.constants().try_for_each(|entry| read(&Name::of(entry), "a constant of [rules]"))?;
    let states = file.states.all.iter().map(|state| (&state.name, "a state"));
    let draws = file.draws.iter().map(|draw| (&draw.name, "a draw"));
    let actions = file.actions.iter().map(|action| (&action.name, "an action"));
    let actions = actions.chain(file.bets.iter().map(|bet| (&bet.name, "a bet")));
    for (name, meaning) in states.chain(draws).chain(actions.clone()) {
        read(name, meaning).and_then(|()| columns.add(name, meaning))?;
    }
    file.states.lists.iter().try_for_each(|(name, _)| read(name, "a list"))?;
    for deck in &file.decks {
        read(&deck.name, "a deck")?;
        read(&Name { text: deck.left_name(), ..deck.name.clone() }, "the cards left in a deck")?;
    }
    for (action, text) in
        file.actions.iter().filter_map(|action| Some((action, action.open_name()?)))
    {
        read(
            &Name { text, ..action.name.clone() },
            &format!("a field of the action `{}`", action.name.text),
        )?;
    }
    actions.into_iter().try_for_each(|(name, meaning)| orders.add(name, meaning))?;
    for bet in &file.bets {
        let meaning = format!("a field of the bet `{}`", bet.name.text);
        let named = |text| Name { text, place: bet.name.place.clone() };
        read(&named(bet.stake_name()), &meaning)?;
        for name in [bet.result_name()].into_iter().chain(bet.riding_name()).map(named) {
            read(&name, &meaning).and_then(|()| columns.add(&name, &meaning))?;
        }
    }
    file.lets.entries().try_for_each(|entry| read(&Name::of(entry), "a name of [let]"))?;
    for step in file.steps.iter().filter(|step| step.cash.is_some()) {
        if !(1..=limits::NAME_LETTERS).contains(&step.column.text.chars().count()) {
            return Err(misspelled(&step.column));
        }
        columns.add(&step.column, "the column of a step")?;
    }
    let mut figures = Namespace::new(&[], "");
    for (figure, value) in &file.figures {
        figures.add(&Name { text: figure.name.clone(), place: value.place.clone() }, "a figure")?;
    }
    Ok(readable)
}
