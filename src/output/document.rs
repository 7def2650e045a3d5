//! [`Document`]: all that a result has to say, before it is laid out for a terminal or as a page.

use maud::Markup;

use super::text_table::TextTable;

#[derive(Default)]
pub struct Document {
    /// The scenario's own words. A page without them is called by its game.
    pub about: Option<String>,
    pub game: String,
    /// The line that says what was played, and then what was read from the game's files.
    pub setting: Vec<String>,
    /// Several only where a search has one for each strategy.
    pub answers: Vec<Answer>,
    /// A terminal has these on its stream of errors.
    pub warnings: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Default)]
pub struct Answer {
    /// The sentence to read if only one is.
    pub lead: String,
    /// What follows it as running text, and then as a list.
    pub sentences: Vec<String>,
    pub points: Vec<String>,
}

pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    pub in_terminal: InTerminal,
}

/// A page has every section, under its title. A terminal has room for less.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InTerminal {
    Titled,
    Untitled,
    LeftOut,
}

/// Text between backticks is a name.
pub enum Block {
    Text(String),
    /// How to read what stands beside it.
    Note(String),
    Points(Vec<String>),
    Table(TextTable),
    /// Keys with their values.
    Keys(Vec<(String, String)>),
    /// To be pasted into a shell.
    Command(String),
    /// Only a page has it.
    Chart(Markup),
}

impl Section {
    pub fn new(
        title: &str,
        in_terminal: InTerminal,
        blocks: impl IntoIterator<Item = Block>,
    ) -> Self {
        let says_something = |block: &Block| match block {
            Block::Text(words) | Block::Note(words) => !words.trim().is_empty(),
            Block::Points(points) => !points.is_empty(),
            _ => true,
        };
        let blocks = blocks.into_iter().filter(says_something).collect();
        Self { title: title.to_owned(), blocks, in_terminal }
    }

    /// One that only a page has. `note` says how to read `body`, and may be empty.
    pub fn of_page(title: &str, note: &str, body: Block) -> Self {
        Self::new(title, InTerminal::LeftOut, [Block::Note(note.trim().to_owned()), body])
    }
}

impl Answer {
    /// The first of `sentences` leads.
    pub fn of(sentences: impl IntoIterator<Item = String>) -> Self {
        let mut sentences = sentences.into_iter();
        let lead = sentences.next().unwrap_or_default();
        Self { lead, sentences: sentences.collect(), points: Vec::new() }
    }
}

impl Document {
    /// Ends it with the `command` that reproduces it, which is typed in the folder that holds `what`.
    pub fn add_command(&mut self, command: String, what: &str) {
        let directions = format!("From the folder that holds {what}:");
        self.sections.push(Section::of_page("Reproduce it", &directions, Block::Command(command)));
    }
}
