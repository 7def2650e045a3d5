//! A person's turns so far: the report and the statistics.

use anstyle::Style;

use crate::base::money::{Amount, Currency, whole};
use crate::base::text;
use crate::games::common::dollars;
use crate::players::person::Conversation;
use crate::players::replay::{DayRow, signed, tone};

const NO_RESULTS: &str = "There are no results yet.";

/// Money is in cents.
struct PlayedTurn {
    level: String,
    stake: i64,
    result: i64,
    balance: i64,
}

pub struct TurnsSoFar {
    start: i64,
    turns: Vec<PlayedTurn>,
}

fn change(cents: i64) -> String {
    signed(&Amount::new(cents), Currency::Cents)
}

impl TurnsSoFar {
    pub fn new(start: i64) -> Self {
        Self { start, turns: Vec::new() }
    }

    /// The cash after the last turn, in cents.
    pub fn balance(&self) -> i64 {
        self.turns.last().map_or(self.start, |turn| turn.balance)
    }

    /// Notes the turn that `row` tells.
    pub fn add(&mut self, row: &DayRow) {
        let [stake, result, balance] = ["stake", "result", "cash"]
            .map(|column| row.amount(column).to_i64().unwrap_or_default());
        self.turns.push(PlayedTurn { level: row.shown("level"), stake, result, balance });
    }

    /// Shows a table with a row for each turn.
    pub fn show_turns(&self, talk: &Conversation) {
        if self.turns.is_empty() {
            return talk.say(NO_RESULTS);
        }
        let balance = |title: &str, cents| {
            (
                Style::new(),
                [title.into(), String::new(), String::new(), String::new(), dollars(cents)],
            )
        };
        let headings = ["", "level", "stake", "result", "balance"].map(String::from);
        let mut rows =
            vec![(Style::new().dimmed(), headings), balance("Starting balance", self.start)];
        for (PlayedTurn { level, stake, result, balance }, number) in self.turns.iter().zip(1..) {
            let level = if *stake == 0 { "sat out" } else { level };
            let title = format!("Turn {}", text::grouped(number));
            let cells = [title, level.into(), dollars(*stake), change(*result), dollars(*balance)];
            rows.push((tone(&Amount::new(*result)), cells));
        }
        rows.push(balance("Current balance", self.balance()));
        talk.heading("Report");
        talk.table(&rows, [false, false, true, true, true]);
    }

    /// Shows what the turns come to.
    pub fn show_statistics(&self, talk: &Conversation) {
        let mut sorted: Vec<i64> = self.turns.iter().map(|turn| turn.result).collect();
        sorted.sort_unstable();
        let (Some(&worst), Some(&best)) = (sorted.first(), sorted.last()) else {
            return talk.say(NO_RESULTS);
        };
        let turns = sorted.len() as u64;
        let share = |sign: i64| {
            let count = sorted.iter().filter(|result| result.signum() == sign).count();
            let percent = 100.0 * count as f64 / turns as f64;
            format!("{percent:.1}% ({} of {})", text::grouped(count), text::counted(turns, "turn"))
        };
        let mean = (whole(self.balance() - self.start) / whole(turns)).round().to_integer();
        let staked =
            self.turns.iter().fold(Amount::ZERO, |sum, turn| &sum + &Amount::new(turn.stake));
        let rows = [
            ("Best result", change(best)),
            ("Worst result", change(worst)),
            ("Gains", share(1)),
            ("Losses", share(-1)),
            ("Mean result", signed(&mean.into(), Currency::Cents)),
            ("Total staked", Currency::Cents.pretty(&staked)),
            ("Longest winning streak", text::counted(self.longest_streak(1), "turn")),
            ("Longest losing streak", text::counted(self.longest_streak(-1), "turn")),
        ];
        talk.heading("Statistics");
        talk.table(&rows.map(|(title, value)| (Style::new(), [title.into(), value])), [false; 2]);
        let sorted: Vec<String> = sorted.into_iter().map(change).collect();
        talk.say(&format!("Sorted results: {}", sorted.join(", ")));
    }

    /// A turn that changes nothing neither adds to a streak nor ends it.
    fn longest_streak(&self, sign: i64) -> u64 {
        let signs = self.turns.iter().map(|turn| turn.result.signum()).filter(|&sign| sign != 0);
        let lengths = signs.scan(0, |length, next| {
            *length = if next == sign { *length + 1 } else { 0 };
            Some(*length)
        });
        lengths.max().unwrap_or(0)
    }
}
