//! [`OwnFields`]: what strategies read beside the fields of every game.

use super::bets::DayBets;
use super::names::TURN;
use super::rules::Rules;
use super::scope::Scope;
use super::spelling::Name;
use super::syntax::GameFile;
use crate::base::error::Result;
use crate::base::money::{self, Amount, Currency};
use crate::formats::expr::{Expr, Form};
use crate::games::risk::Risk;
use crate::sim::formula::{List, Names, Number};
use crate::sim::game::{Field, Kind, ListField, OWN_COLUMNS, Reading};
use crate::sim::kernel::Id;

const IN_ODDS: &str = "strategies read this, so it may use only what they can read";

pub struct OwnFields<'a> {
    pub fields: Vec<Field>,
    pub lists: Vec<(String, ListField)>,
    /// The values of those that are columns.
    pub columns: Vec<Id>,
    /// That of the turn's number.
    pub turn: Option<usize>,
    /// The same names, for the expressions that may read no others.
    shown: Scope<'a>,
}

impl<'a> OwnFields<'a> {
    /// `fixed` has the names of the `rules`, and `known` all that is settled before the orders, but for
    /// the draws that are not shown.
    pub fn new(
        file: &GameFile,
        (rules, fixed): (&Rules, &Scope<'a>),
        bets: Option<&DayBets>,
        known: &Scope,
    ) -> Result<Self> {
        let shown = fixed.later(IN_ODDS);
        let mut own =
            Self { fields: Vec::new(), lists: Vec::new(), columns: Vec::new(), turn: None, shown };
        for name in ["day", "days_left", "cash", "worth", "peak"] {
            own.shown.set(name, known.get(name));
        }
        for (name, kind, state) in bets.into_iter().flat_map(DayBets::fields) {
            let reading = Reading::Column(own.column(state.value));
            own.add(Field::new(&name, kind, reading));
            own.shown.set(&name, known.get(&name));
        }
        own.add_rules(file, rules);
        if file.turns.is_some() {
            own.turn = Some(own.add_number(TURN, known.get(TURN)));
        }
        for declared in
            file.states.all.iter().chain(&file.draws).filter(|declared| declared.is_shown)
        {
            own.add_number(&declared.name.text, known.get(&declared.name.text));
        }
        let lists =
            file.states.lists.iter().filter(|(_, places)| file.states.all[places.start].is_shown);
        own.lists.extend(
            lists.map(|(name, places)| (name.text.clone(), ListField::Fields(places.len()))),
        );
        file.shown.iter().try_for_each(|name| own.show(name, known))?;
        for name in file.actions.iter().filter_map(|action| action.open_name()) {
            own.add_number(&name, known.get(&name));
        }
        bets.map_or(Ok(()), |bets| own.add_odds(bets))?;
        Ok(own)
    }

    /// Makes `value` a column, and gives its number.
    pub fn column(&mut self, value: Id) -> usize {
        self.columns.push(value);
        OWN_COLUMNS + self.columns.len() - 1
    }

    /// A rule file for `risk` cannot know these names, so its own come first.
    fn add(&mut self, field: Field) {
        if self.fields.iter().all(|known| known.name != field.name) {
            self.fields.push(field);
        }
    }

    /// Gives the number of its column.
    fn add_number(&mut self, name: &str, number: Number) -> usize {
        let (denominator, column) = (number.denominator(), self.column(number.nearest));
        let kind = if denominator == Some(1) { Kind::Count } else { Kind::Number };
        self.add(Field { denominator, ..Field::new(name, kind, Reading::Column(column)) });
        self.shown.set(name, number);
        column
    }

    fn add_rules(&mut self, file: &GameFile, rules: &Rules) {
        for (name, cents) in rules.amounts(file).skip(2) {
            self.add(Field::limit(name, cents.map(Amount::new).as_ref(), Currency::Cents));
        }
        for (name, value) in &rules.constants {
            let kind = if value.is_integer() { Kind::Count } else { Kind::Number };
            self.add(Field::new(name, kind, Reading::Constant(money::to_f64(value))));
        }
        self.lists.extend(
            rules.lists.iter().map(|(name, list)| (name.clone(), ListField::Fixed(list.clone()))),
        );
    }

    /// Adds a deck, the number of its cards or a name of `[let]`.
    fn show(&mut self, Name { text, place }: &Name, known: &Scope) -> Result<()> {
        let Some(List::Of(entries)) = known.list(text).map_err(|error| error.at(place))? else {
            let name = Expr { form: Form::Name(text.clone()), place: place.clone() };
            self.add_number(text, known.between_days(&name)?);
            return Ok(());
        };
        known.refuse_random(place).and_then(|()| known.refuse_windows(&entries, place))?;
        for (position, &entry) in entries.iter().enumerate() {
            self.add_number(&List::entry_name(text, position), entry);
        }
        self.lists.push((text.clone(), ListField::Fields(entries.len())));
        self.shown.set_list(text, List::Of(entries));
        Ok(())
    }

    fn add_odds(&mut self, bets: &DayBets) -> Result<()> {
        // The systems of `risk` read these, and no game file cuts a win short.
        for name in Risk::CAP_FIELDS {
            self.add(Field::limit(name, None, Currency::Cents));
        }
        for (name, values) in bets.odds(&self.shown)? {
            let reading = match values.iter().map(|&value| self.shown.g.value(value)).collect() {
                Some(constants) => Reading::OfChoice(constants),
                None => Reading::ColumnOfChoice(values.iter().map(|&id| self.column(id)).collect()),
            };
            self.add(Field::new(name, Kind::Number, reading));
        }
        Ok(())
    }
}
