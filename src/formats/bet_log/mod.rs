//! A log of bets or of closed trades, as bookmakers, exchanges, trackers and spreadsheets save it.
//!
//! `columns` gives each column its role, by the `headings` and `words` that such files use, by the
//! `evidence` of its numbers and by the user's `settings`, and has `questions` where that fails.
//! With their decimal `marks`, the `reader` makes an `entry` of the `cells` of each row, with its
//! `outcome` and its `kind`. `conventions` works out what only a whole column shows, and `settle`
//! turns each entry into money, once any `contradiction` in it is resolved. `order` puts them
//! oldest first, and `events` groups them. Each step reads the file through a `LogFile`.
//! The result is a [`BetLog`], in which every kind of bet has the one form of a [`Bet`].

mod bet;
mod cells;
mod columns;
mod contradiction;
mod conventions;
mod entry;
mod events;
mod evidence;
mod headings;
mod kind;
mod marks;
mod order;
mod outcome;
mod questions;
mod reader;
mod recognition;
mod settings;
mod settle;
mod source;
mod words;

use crate::base::error::Result;
use crate::base::money::{Amount, Currency};
use crate::base::{limits, text};
use crate::formats::data::{DataFile, NotedRows, Vocabulary};
use crate::formats::document::{File, Node};
pub use bet::Bet;
use columns::LogColumns;
use conventions::Conventions;
use headings::LogHeading;
use reader::LogEntries;
use settings::Settings;
use settle::Settled;
use source::LogFile;

/// The settled bets of a file, oldest first and with those of each event together. There is at
/// least one.
pub struct BetLog {
    pub bets: Vec<Bet>,
    /// The bets that were left out because they are not settled yet.
    pub open_bets: u64,
    /// Whether a loss may be larger than the stake, as a trade's may.
    pub has_unlimited_losses: bool,
    /// What was read, and how.
    pub note: String,
    pub warnings: Vec<String>,
    pub file: File,
}

impl BetLog {
    /// The keys that [`Self::read`] reads.
    pub const KEYS: &[&str] = settings::KEYS;

    /// Reads the file that `table` names.
    pub fn read(table: &Node) -> Result<Self> {
        let file = table.require("file", "\"log.csv\"")?.file(limits::PRICE_FILE_BYTES)?;
        let settings = Settings::read(table)?;
        let is_word = |cell: &str| words::is_value(cell);
        let is_heading = |cell: &str| {
            !is_word(cell) && (LogHeading::of(cell).is_known() || settings.names_column(cell))
        };
        let vocabulary = Vocabulary {
            is_heading: &is_heading,
            is_word: &is_word,
            content: "bets",
            example: "2024-03-02,2.50,10,won",
        };
        let mut data = DataFile::open(&file, &settings.options.sheet, vocabulary)?;
        let columns = LogColumns::find(&mut data, &settings)?;
        let source = LogFile { data: &data, columns: &columns, settings: &settings };
        let cut = marks::cut_numbers(&source, &table.folder)?;

        let LogEntries { list, open_bets, legs, openings, transfers, remarks } =
            reader::read_all(&source)?;
        let conventions = Conventions::of(&list, &source)?;
        let (mut settled, mut incomplete) = (Vec::new(), NotedRows::default());
        for entry in list {
            match settle::settle(&entry, &conventions, &source)? {
                Some(money) => settled.push((entry, money)),
                None => incomplete.add(entry.line.into()),
            }
        }
        if settled.is_empty() {
            return Err(source.no_settled_bet(open_bets));
        }
        let order = order::of(&Vec::from_iter(settled.iter().map(|(entry, _)| entry)), &source)?;
        let mut carried = 0.0;
        let bets = Vec::from_iter(order.places.iter().map(|place| {
            let (entry, money) = &settled[place.entry];
            let date = order.dates.get(place.entry).copied();
            Bet { date, ..money.to_bet(entry.line, place.event, &mut carried) }
        }));

        let is_trade = |(_, money): &(_, Settled)| money.may_lose_more_than_its_stake();
        let name = file.name();
        let left_out = [
            (open_bets, "open bet"),
            (legs, "parlay leg"),
            (openings, "entry row"),
            (transfers, "transfer"),
        ];
        let mut note = vec![totals(&bets, left_out)];
        note.extend(remarks.warning("left out", "of notes or totals"));
        let mended = settled.iter().filter(|(_, money)| money.is_mended);
        let mended = NotedRows::from_iter(mended.map(|(entry, _)| entry.line));
        note.extend(mended.warning("settled", "by the result, against the amount"));
        note.push(columns.describe(&data));
        note.extend(conventions.notes);
        let warnings = [
            incomplete.warning("skipped", "with a value missing"),
            order.warning,
            conventions.warning,
            cut,
        ];
        Ok(Self {
            has_unlimited_losses: bets.iter().all(|bet| bet.odds.is_none())
                || settled.iter().any(is_trade),
            bets,
            open_bets,
            note: format!("{name}: {}", note.join("; ")),
            warnings: warnings.iter().flatten().map(|text| format!("{name}: {text}")).collect(),
            file: file.clone(),
        })
    }
}

/// What the `bets` came to, for the user to check against the account, and what was `left_out`.
fn totals(bets: &[Bet], left_out: [(u64, &str); 4]) -> String {
    let sum = |cents: &dyn Fn(&Bet) -> i64| {
        let mut sum = Amount::ZERO;
        bets.iter().for_each(|bet| sum += &Amount::new(cents(bet)));
        Currency::Cents.pretty(&sum)
    };
    let mut totals = format!(
        "read {}, with a profit of {} on {} at risk",
        text::counted(bets.len() as u64, "settled bet"),
        sum(&|bet| bet.profit),
        sum(&|bet| bet.stake)
    );
    for (count, noun) in left_out.into_iter().filter(|(count, _)| *count > 0) {
        totals += &format!("; left out {}", text::counted(count, noun));
    }
    totals
}
