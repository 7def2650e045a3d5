//! A conversation that cannot fail. Whatever ends it counts as quitting, so the game is kept.

use std::sync::{Arc, Mutex};

use anstyle::{AnsiColor, Style};

use super::amounts::{self, Question};
use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency, brief};
use crate::base::sync::lock;
use crate::base::{limits, table, text};
use crate::formats::console::{Answer, Console};
use crate::players::replay::{HEADING, tone};
use crate::sim::game::{End, Outcome, RunResult, Schema};

const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Its clones share one console.
#[derive(Clone)]
pub struct Conversation(Arc<Mutex<Connection>>);

struct Connection {
    console: Box<dyn Console>,
    has_left: bool,
    /// An interrupt or a broken stream, to report once the results are safe.
    trouble: Option<Error>,
}

impl Connection {
    fn cut(&mut self, trouble: Option<Error>) {
        self.has_left = true;
        self.trouble = self.trouble.take().or(trouble);
    }
}

impl Conversation {
    pub const WIDTH: usize = 80;

    /// Takes over `console` until [`Self::close`].
    pub fn new(console: Box<dyn Console>) -> Self {
        Self(Arc::new(Mutex::new(Connection { console, has_left: false, trouble: None })))
    }

    /// Prints `text` with its lines as they are.
    pub fn show(&self, style: Style, text: &str) {
        let mut line = lock(&self.0);
        if let Err(error) = line.console.say_in(style, text) {
            line.cut(Some(error));
        }
    }

    /// Prints plain `text` in lines that fit.
    pub fn say(&self, text: &str) {
        self.say_in(Style::new(), text);
    }

    /// Prints `text` in lines that fit.
    pub fn say_in(&self, style: Style, text: &str) {
        let options = textwrap::Options::new(Self::WIDTH)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.show(style, &textwrap::fill(text, options));
    }

    /// Prints `text` in bold, after an empty line.
    pub fn heading(&self, text: &str) {
        self.say("");
        self.say_in(HEADING, text);
    }

    /// Prints `text` so that it stands out.
    pub fn warn(&self, text: &str) {
        self.say_in(NOTICE, text);
    }

    /// Prints `rows` in columns, with those that are `flush_right` lined up at their ends.
    pub fn table<const N: usize>(&self, rows: &[(Style, [String; N])], flush_right: [bool; N]) {
        /// A longer first cell gets a line of its own. Cut short, a name could pass for another.
        const LONGEST_NAME: usize = 24;
        let mut rows = rows.to_vec();
        let long = |(_, cells): &mut (_, [String; N])| {
            (cells[0].chars().count() > LONGEST_NAME).then(|| std::mem::take(&mut cells[0]))
        };
        let long_names = Vec::from_iter(rows.iter_mut().map(long));
        let cells = Vec::from_iter(rows.iter().map(|(_, cells)| cells));
        let columns = table::columns(&cells, |at| flush_right[at]);
        for ((style, cells), long_name) in rows.iter().zip(long_names) {
            long_name.inspect(|name| self.show(*style, &crate::base::text::printable(name)));
            self.show(*style, &table::line(cells, &columns));
        }
    }

    /// `None` once the person has left.
    pub fn ask(&self, prompt: &str) -> Option<String> {
        let mut line = lock(&self.0);
        if !line.has_left {
            match line.console.ask(prompt) {
                Ok(Answer::Line(typed)) => return Some(typed),
                Ok(Answer::Ended) => line.cut(None),
                Ok(Answer::Interrupted) => line.cut(Some(Error::walked_out())),
                Err(error) => line.cut(Some(error)),
            }
        }
        None
    }

    /// Asks again, with the reason that `read` gives, until the answer is valid.
    pub fn ask_until<T>(
        &self,
        prompt: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        loop {
            match read(&self.ask(prompt)?) {
                Ok(answer) => return Some(answer),
                Err(reason) => self.warn(&reason),
            }
        }
    }

    /// Asks until the amount is within the range of the `question`.
    pub fn ask_amount(&self, question: &Question) -> Option<Amount> {
        let Question { title, meaning, range, .. } = question;
        let [least, most] = [range.start(), range.end()].map(brief);
        self.say(meaning);
        self.ask_until(&format!("{title} ({least} to {most}): "), |typed| {
            match amounts::money(typed, Currency::Units)? {
                amount if amount < *range.start() => {
                    Err(format!("That is too little. The least is {least}."))
                }
                amount if amount > *range.end() => {
                    Err(format!("That is too much. The most is {most}."))
                }
                amount => Ok(amount),
            }
        })
    }

    /// Says when the game ends, if a person could ever get there.
    pub fn tell_day_limit(&self, day_limit: u32) {
        if day_limit < limits::DAYS {
            self.say(&format!("The game ends after {}.", text::counted(day_limit.into(), "day")));
        }
    }

    /// Says why the game is over and how it went. `ruin` is what that means in this game.
    pub fn tell_ending(&self, schema: &Schema, result: &RunResult, ruin: &str) {
        let cause = match result.end {
            End::Ruin => ruin,
            End::Target => "You have reached the target!",
            End::Ceiling => "You have reached the most that this game can count.",
            End::Delisted => "The price has fallen to nothing: the company has failed.",
            End::Days => "The days are used up.",
            End::Quit => "You have quit.",
        };
        let (verdict, sign) = match result.outcome {
            Outcome::Won => ("You won", 1),
            Outcome::Lost => ("You lost", -1),
            Outcome::Tied => ("You neither won nor lost", 0),
        };
        let worth = schema.currency.pretty(&result.final_worth);
        let days = text::counted(result.days.into(), "day");
        self.heading(cause);
        let words = format!("{verdict}, ending with a worth of {worth} after {days}.");
        self.say_in(tone(&Amount::new(sign)).bold(), &words);
    }

    /// Whether the input has ended or was interrupted.
    pub fn has_left(&self) -> bool {
        lock(&self.0).has_left
    }

    /// Ends the conversation as Ctrl-C does.
    pub fn interrupt(&self) {
        lock(&self.0).cut(Some(Error::walked_out()));
    }

    /// The interrupt or the failure that ended the conversation, if one did.
    pub fn close(self) -> Result<()> {
        lock(&self.0).trouble.take().map_or(Ok(()), Err)
    }
}
