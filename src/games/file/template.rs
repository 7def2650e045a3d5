//! [`Template`]: a sentence of a step's `say`, with expressions in braces.

use std::sync::Arc;

use super::reading::read_all;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::document::Node;
use crate::formats::expr::{self, Expr, Form};

/// The lists of `[names]`, each under its key.
pub type WordLists = Vec<(String, Arc<[String]>)>;

pub fn word_lists(entries: &[Node]) -> Result<WordLists> {
    let word = |item: &Node| Ok(text::printable(item.text()?));
    read_all(entries, |entry| Ok((entry.key.clone(), read_all(entry.items()?, word)?.into())))
}

pub struct Template {
    /// One for each pair of braces.
    pub values: Vec<Expr>,
    pub layout: Arc<Layout>,
}

/// All that a sentence has besides its values.
#[derive(Default)]
pub struct Layout {
    /// What stands before each value, and the list in which that is a position, if it is one.
    gaps: Vec<(String, Option<Arc<[String]>>)>,
    ending: String,
}

impl Template {
    pub fn read(node: &Node, lists: &WordLists) -> Result<Self> {
        let (whole, mut values, mut layout) = (node.text()?, Vec::new(), Layout::default());
        let mut rest = whole;
        while let Some((before, opened)) = rest.split_once('{') {
            let start = whole.len() - opened.len();
            let Some((inside, after)) = opened.split_once('}') else {
                let error =
                    Error::input("this brace is not closed").at(&node.place_of(start - 1..start));
                return Err(error.help("write a value as {total}"));
            };
            let place = node.place_of(start..start + inside.len());
            let value = expr::parse(&Node { place, ..Node::of_text(&node.key, inside) })?;
            let named = match &value.form {
                Form::Entry(name, positions) if positions.len() == 1 => lists
                    .iter()
                    .find(|(own, _)| own == name)
                    .map(|(_, words)| (words.clone(), positions[0].clone())),
                _ => None,
            };
            let (words, position) = named.unzip();
            layout.gaps.push((text::printable(before), words));
            values.push(position.unwrap_or(value));
            rest = after;
        }
        layout.ending = text::printable(rest);
        Ok(Self { values, layout: layout.into() })
    }
}

impl Layout {
    /// The sentence with these `values`. One that has no word is written by `number`.
    pub fn filled(&self, values: &[f64], number: fn(f64) -> String) -> String {
        let mut sentence = String::new();
        for ((before, words), &value) in self.gaps.iter().zip(values) {
            let word = words.as_ref().and_then(|words| words.get(value as usize));
            let word = word.filter(|_| value >= 0.0 && value.fract() == 0.0);
            sentence.extend([before.clone(), word.cloned().unwrap_or_else(|| number(value))]);
        }
        sentence + &self.ending
    }
}
