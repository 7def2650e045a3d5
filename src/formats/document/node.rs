//! A value of a document, and reading it as the type that its key calls for.

use num_traits::Signed;

use super::{File, Folder};
use crate::base::error::{Error, Place, Result};
use crate::base::money::{self, Amount, CEILING_CENTS, Currency, Fraction, whole};

#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    /// As written, or as [`money::fraction_text`] writes it.
    Number(String),
    Flag(bool),
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<Node>),
}

/// A value with its key. The items of a list carry the list's key.
#[derive(Clone, Debug)]
pub struct Node {
    pub key: String,
    pub value: Value,
    pub key_place: Place,
    pub place: Place,
    /// Where a path in this value starts from.
    pub folder: Folder,
}

/// Building a tree, to write it out.
impl Node {
    pub fn new(key: &str, value: Value) -> Self {
        let (key_place, place, folder) = Default::default();
        Self { key: key.to_owned(), value, key_place, place, folder }
    }

    pub fn of_text(key: &str, text: &str) -> Self {
        Self::new(key, Value::Text(text.to_owned()))
    }

    pub fn of_number(key: &str, number: &Fraction) -> Self {
        Self::new(key, Value::Number(money::fraction_text(number)))
    }

    pub fn of_money(key: &str, amount: &Amount, currency: Currency) -> Self {
        Self::of_number(key, &currency.dollars(amount))
    }

    pub fn of_cents(key: &str, cents: i64) -> Self {
        Self::of_money(key, &Amount::new(cents), Currency::Cents)
    }

    pub fn of_list(key: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(key, Value::List(items.into_iter().collect()))
    }

    /// Leaves out the entries that are `None`.
    pub fn of_table<N: Into<Option<Self>>>(
        key: &str,
        entries: impl IntoIterator<Item = N>,
    ) -> Self {
        Self::new(key, Value::Table(entries.into_iter().filter_map(N::into).collect()))
    }
}

/// Reading a tree.
impl Node {
    /// An error that shows this value: "`key` {problem}".
    pub fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::input(format!("`{}` {problem}", self.key)).at(&self.place)
    }

    fn locate(&self, error: Error) -> Error {
        error.within(format_args!("`{}`", self.key)).at(&self.place)
    }

    pub fn entries(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self
                .error("must be a table")
                .help("write its keys below a [heading], or in { braces }")),
        }
    }

    /// Checks that this is a table with no keys but `known`.
    pub fn allow_keys<S: AsRef<str>>(&self, known: &[S]) -> Result<()> {
        let is_known = |entry: &&Self| known.iter().any(|key| key.as_ref() == entry.key);
        match self.entries()?.iter().find(|entry| !is_known(entry)) {
            Some(entry) => Err(Error::unknown("key", &entry.key, known).at(&entry.key_place)),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Table(entries) = &self.value else { return None };
        entries.iter().find(|entry| entry.key == key)
    }

    /// The entry `key`, read by `reader`, if the table has it.
    pub fn read<'a, T>(
        &'a self,
        key: &str,
        reader: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(reader).transpose()
    }

    /// The entry `key`. `example` is a value to show when it is missing.
    pub fn require(&self, key: &str, example: &str) -> Result<&Self> {
        self.get(key).ok_or_else(|| {
            let error = Error::input(format!("the key `{key}` is missing")).at(&self.place);
            error.help(format!("add a line such as: {key} = {example}"))
        })
    }

    pub fn items(&self) -> Result<&[Self]> {
        match &self.value {
            Value::List(items) => Ok(items),
            Value::Table(_) => {
                Err(self.error("must be a list").help("write its heading in [[double brackets]]"))
            }
            _ => Err(self.error("must be a list").help("write it in [square brackets]")),
        }
    }

    /// A string, or a number as it was written.
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Ok(text),
            _ => Err(self.error("must be text").help("write it in \"quotes\"")),
        }
    }

    pub fn flag(&self) -> Result<bool> {
        match &self.value {
            Value::Flag(flag) => Ok(*flag),
            Value::Text(text) if text.eq_ignore_ascii_case("true") => Ok(true),
            Value::Text(text) if text.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(self.error("must be a yes or a no").help("write true or false")),
        }
    }

    fn number_text(&self) -> Result<&str> {
        self.text().map_err(|_| self.error("must be a number").help("write one, such as 10 or 0.5"))
    }

    pub fn number(&self) -> Result<Fraction> {
        money::parse_number(self.number_text()?).map_err(|error| self.locate(error))
    }

    /// A number, or `true` or `false`.
    pub fn number_or_flag(&self) -> Result<Fraction> {
        self.number().or_else(|error| self.flag().map(|flag| whole(u8::from(flag))).or(Err(error)))
    }

    pub fn count(&self, least: u64, most: u64) -> Result<u64> {
        money::parse_count(self.number_text()?, least, most).map_err(|error| self.locate(error))
    }

    /// A number from 0 to 1.
    pub fn share(&self) -> Result<Fraction> {
        let share = self.number()?;
        if !share.is_negative() && share <= whole(1) {
            return Ok(share);
        }
        let percent = if share.is_positive() && share <= whole(100) { share } else { whole(48) };
        let (percent, decimal) =
            (money::fraction_text(&percent), money::fraction_text(&(percent / whole(100))));
        Err(self
            .error("must be from 0 to 1")
            .help(format!("for {percent} percent, write \"{percent}%\" or {decimal}")))
    }

    /// An amount of money, with any number of decimals.
    pub fn dollars(&self) -> Result<Fraction> {
        if self.number_text()?.contains('%') {
            return Err(self
                .error("is an amount of money, not a percentage")
                .help("write it in dollars"));
        }
        self.number()
    }

    pub fn money(&self, currency: Currency) -> Result<Amount> {
        currency.amount(&self.dollars()?).ok_or_else(|| match currency {
            Currency::Cents => self.error("must be whole cents").help("give at most two decimals"),
            Currency::Units => self.error("must be a whole amount").help("leave out the decimals"),
        })
    }

    /// Money in cents, from `least` to the ceiling.
    pub fn cents(&self, least: i64) -> Result<i64> {
        let cents = self.money(Currency::Cents)?.to_i64();
        cents.filter(|cents| (least..=CEILING_CENTS).contains(cents)).ok_or_else(|| {
            let [least, most] =
                [least, CEILING_CENTS].map(|cents| Currency::Cents.pretty(&Amount::new(cents)));
            self.error("is out of range").help(format!("give an amount from {least} to {most}"))
        })
    }

    /// The file that this value names.
    pub fn file(&self, most_bytes: u64) -> Result<File> {
        self.folder.read(self.text()?, most_bytes).map_err(|error| error.at(&self.place))
    }

    /// The place of the bytes `part` of this text, or of all of it where escapes hide them.
    pub fn place_of(&self, part: std::ops::Range<usize>) -> Place {
        if let (Place::Span(source, span), Ok(text)) = (&self.place, self.text())
            && let Some(offset) = source.text.get(span.clone()).and_then(|raw| raw.find(text))
        {
            let start = span.start + offset;
            return Place::Span(source.clone(), start + part.start..start + part.end);
        }
        self.place.clone()
    }
}
