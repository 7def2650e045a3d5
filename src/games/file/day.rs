//! From a game file and its rules to a schema and the graph of a day.
//!
//! The scopes grow through the day: the rules alone; the morning, with the states; today, with the
//! draws and then the orders. A strategy gets none of them, but only the values made into fields.

use std::sync::Arc;

use num_traits::Zero;

use super::bets::DayBets;
use super::draws;
use super::ledger::{Ledger, within_ceiling};
use super::names::STAKED;
use super::prospects::MoneyValues;
use super::rules::Rules;
use super::scope::{Scope, ScopeBase};
use super::syntax::{Declared, GameFile};
use crate::base::error::{Error, Result};
use crate::base::money::{self, Amount, Currency};
use crate::games::common::CEILING;
use crate::games::risk::Risk;
use crate::sim::formula::{Exactness, Number, Variable, with_variables};
use crate::sim::game::{
    Amounts, Distribution, Draw, End, Field, GameGraph, Given, Kind, OWN_COLUMNS, Reading, Role,
    Schema, TraceColumn, Turns,
};
use crate::sim::kernel::{Builder, Copier, Id, Range, State};

const IN_RULES: &str = "only numbers and the names of [rules] can stand here";
const IN_WORTH: &str = "`worth` reads the day, the cash, [rules], [state] and [hidden]";
const BETWEEN_DAYS: &str = "this is worked out between the days: keep the value in a state";
const IN_ODDS: &str = "strategies read this, so it may use only what they can read";
const TODAY: &str = "the actions come first, then the bets: each reads only those above it";

/// A game file's day for one day limit, and what is learnt in making it.
pub struct Compiled {
    pub schema: Schema,
    pub graph: GameGraph,
    pub flows: MoneyValues,
    pub turns: Option<Turns>,
    pub reads_days_left: bool,
}

/// That of each draw, which says what a data file may give for it.
pub fn distributions(file: &GameFile, rules: &Rules) -> Result<Vec<Distribution>> {
    let g = &Builder::new(1, 0);
    let base = ScopeBase::new(g, file);
    let day = DayBuilder::new(Scope::new(&base, IN_RULES), file, rules, &[])?;
    file.draws.iter().map(|draw| draws::distribution(draw, &day.fixed)).collect()
}

pub fn compile(file: &GameFile, rules: &Rules, day_limit: u32) -> Result<Compiled> {
    with_variables(file.states.len(), |exactness| {
        let g = &Builder::new(day_limit, 0);
        let base = ScopeBase::new(g, file);
        let day = DayBuilder::new(Scope::new(&base, IN_RULES), file, rules, exactness)?;
        day.compile()
    })
}

/// What a run remembers, before the day is played.
struct DayBuilder<'a> {
    g: &'a Builder,
    file: &'a GameFile,
    rules: &'a Rules,
    /// The names of the rules.
    fixed: Scope<'a>,
    cash: State,
    states: Vec<Variable>,
    bets: Option<DayBets<'a>>,
}

/// What strategies read beside the common fields, and the values of those that are columns.
#[derive(Default)]
struct OwnFields {
    fields: Vec<Field>,
    columns: Vec<Id>,
}

impl OwnFields {
    /// A rule file for `risk` cannot know these names, so its own come first.
    fn add(&mut self, field: Field) {
        if self.fields.iter().all(|known| known.name != field.name) {
            self.fields.push(field);
        }
    }

    fn column(&mut self, value: Id) -> usize {
        self.columns.push(value);
        OWN_COLUMNS + self.columns.len() - 1
    }

    fn add_number(&mut self, name: &str, number: Number) {
        let denominator = number.denominator();
        let kind = if denominator == Some(1) { Kind::Count } else { Kind::Number };
        let reading = Reading::Column(self.column(number.nearest));
        self.add(Field { denominator, ..Field::new(name, kind, reading) });
    }
}

impl<'a> DayBuilder<'a> {
    fn new(
        mut fixed: Scope<'a>,
        file: &'a GameFile,
        rules: &'a Rules,
        exactness: &[Exactness],
    ) -> Result<Self> {
        let g = fixed.g;
        for (name, cents) in limits(file, rules) {
            fixed.set_cents(name, g.constant(cents.map_or(f64::INFINITY, |cents| cents as f64)));
        }
        for (name, value) in &rules.constants {
            fixed.set(name, Number::of_fraction(g, value));
        }
        for condition in &file.requires {
            if fixed.constant(condition)?.is_zero() {
                let error = Error::input("the rules do not meet this condition of the game");
                return Err(error.at(&condition.place).help("change them so that it holds"));
            }
        }
        let mut states = Vec::new();
        for (state, &exactness) in file.states.iter().zip(exactness) {
            fixed.constant(&state.expr)?;
            states.push(Variable::new(g, &state.name.text, fixed.value(&state.expr)?, exactness));
        }
        let cash = g.state(rules.limits.start as f64, Range::whole(-CEILING, CEILING));
        Ok(Self { g, file, rules, fixed, cash, states, bets: DayBets::new(g, &file.bets, rules) })
    }

    fn compile(self) -> Result<(Compiled, Vec<[Exactness; 2]>)> {
        let Self { g, file, rules, .. } = self;
        let riding = self.bets.as_ref().map_or(g.constant(0.0), DayBets::riding);
        let mut ledger = Ledger::new(g, self.cash.value, riding);
        let (mut morning, worth) = self.morning(&ledger)?;
        let ruin = match (&file.ruin, &self.bets) {
            (Some(ruin), _) => morning.between_days(ruin)?.truth(g),
            (None, Some(_)) => {
                g.less(g.add(self.cash.value, riding), rules.limits.min_stake as f64)
            }
            (None, None) => g.at_most(worth, 0.0),
        };
        self.set_day(&mut morning, Given::Days.value(g));
        morning.set("days_left", self.days_left(g.add(Given::Days.value(g), 1.0)));
        let figures =
            file.figures.iter().map(|(_, value)| Ok(morning.between_days(value)?.nearest));
        let figures = figures.collect::<Result<_>>()?;

        let mut today = morning.later(TODAY);
        self.set_day(&mut today, g.day());
        let mut drawn = Vec::new();
        for (number, draw) in file.draws.iter().enumerate() {
            let data = rules.data.as_ref();
            let value = match data.and_then(|data| data.today(g, number)) {
                Some(recorded) => recorded,
                None => draws::today(draw, &self.fixed, data, &mut drawn)?,
            };
            today.set(&draw.name.text, value);
        }
        let mut own = self.fields(&today)?;
        let turns = self.bets.as_ref().and_then(|bets| bets.turns(|value| own.column(value)));
        let mut actions = Vec::from_iter(self.bets.iter().flat_map(DayBets::actions));
        let (mut counts, mut of_actions) = (Vec::new(), Vec::new());
        for action in &file.actions {
            let amount =
                action.play(Given::Order(actions.len()).value(g), &mut today, &mut ledger)?;
            counts.extend((action.kind == Kind::Count).then_some((actions.len(), amount)));
            of_actions.push(match action.kind {
                Kind::Number => Amounts::Any,
                _ => Amounts::Steps { played: amount, step: 1.0 },
            });
            actions.push(action.declared(&self.fixed)?);
        }
        let found = self.play(&mut today, &mut ledger)?;
        let step = rules.limits.stake_step as f64;
        let of_bets =
            ledger.wagers.iter().map(|wager| Amounts::Steps { played: wager.stake, step });
        let amounts =
            self.bets.iter().map(|_| Amounts::Repeated).chain(of_bets).chain(of_actions).collect();
        let flows = MoneyValues {
            evening_worth: self.set_balances(&mut today, &ledger)?,
            wagers: ledger.wagers,
            counts,
            steps: ledger.from_steps,
            cash: self.cash.index,
        };

        let (start, target) = (self.opening(worth)?, rules.limits.target.map(Amount::new));
        let cash = Amount::new(rules.limits.start);
        let mut fields = Schema::common_fields(Currency::Cents, &cash, target.as_ref());
        fields.extend(own.fields);
        let (columns, trace): (Vec<_>, _) = ledger.columns.into_iter().unzip();
        let schema = Schema {
            game: file.name.clone(),
            currency: Currency::Cents,
            start,
            target,
            fields,
            actions,
            choices: self.bets.as_ref().map(DayBets::levels),
            columns: TraceColumn::ledger(columns),
            figures: file.figures.iter().map(|(figure, _)| figure.clone()).collect(),
            assets: Vec::new(),
        };
        drawn.iter_mut().for_each(|draw| draw.column = schema.column(&draw.name));
        let draws = Draw::with_rows(drawn, &g.graph());
        let graph = GameGraph {
            draws,
            cash: self.cash.value,
            worth,
            fields: own.columns,
            ends: vec![(End::Ruin, ruin), GameGraph::goal(g, worth, rules.limits.target)],
            staked: ledger.staked,
            corrected: ledger.corrected,
            trace,
            trades: Vec::new(),
            text: Arc::new(|_| String::new()),
            figures,
            break_even: None,
            faults: ledger.faults,
            amounts,
            graph: g.take(),
        };
        let reads_days_left = today.has_read_days_left();
        Ok((Compiled { schema, graph, turns, flows, reads_days_left }, found))
    }

    /// The names that the checks read, and the worth in cents.
    fn morning(&self, ledger: &Ledger) -> Result<(Scope<'a>, Id)> {
        let (g, mut scope) = (self.g, self.fixed.later(IN_WORTH));
        self.set_day(&mut scope, g.add(Given::Days.value(g), 1.0));
        for (state, variable) in self.file.states.iter().zip(&self.states) {
            scope.set(&state.name.text, variable.value);
        }
        self.bets.iter().for_each(|bets| bets.define(&mut scope, |state| state.value));
        scope.set_cents("cash", ledger.cash);
        self.file.worth.iter().try_for_each(|worth| scope.between_days(worth).map(drop))?;
        let worth = self.set_balances(&mut scope, ledger)?;
        let mut scope = scope.later(BETWEEN_DAYS);
        scope.set_cents("peak", Given::Peak.value(g));
        Ok((scope, worth))
    }

    fn set_day(&self, scope: &mut Scope, day: Id) {
        scope.set("day", Number::whole(self.g, day));
        scope.set("days_left", self.days_left(day));
    }

    fn days_left(&self, day: Id) -> Number {
        let after_the_last = f64::from(self.g.day_limit()) + 1.0;
        Number::whole(self.g, self.g.subtract(after_the_last, day))
    }

    /// Brings `cash` and `worth` up to date, and gives the worth in cents.
    fn set_balances(&self, scope: &mut Scope, ledger: &Ledger) -> Result<Id> {
        let g = self.g;
        scope.set_cents("cash", ledger.cash);
        let worth = match &self.file.worth {
            Some(worth) => scope.value(worth)?.to_units(g, 100),
            None => ledger.cash,
        };
        let is_cash = self.file.worth.is_none() && !self.file.has_staying_bets();
        let worth = if is_cash { worth } else { within_ceiling(g, g.add(worth, ledger.riding)) };
        scope.set_cents("worth", worth);
        Ok(worth)
    }

    /// The worth on day 0.
    fn opening(&self, worth: Id) -> Result<Amount> {
        let graph = self.g.graph();
        let g = Builder::like(&graph);
        let mut opening = Copier::new(&graph, &g);
        for state in &graph.states {
            opening.bind_state(state.index, g.constant(state.initial));
        }
        opening.bind_parameter(Given::Days.parameter(), g.constant(0.0));
        let cents = g.value(opening.copy(worth)).filter(|&cents| cents > -CEILING);
        cents.map(Amount::truncated).ok_or_else(|| {
            let place =
                self.file.worth.as_ref().map(|worth| worth.place.clone()).unwrap_or_default();
            let error = Error::input("`worth` is no amount at the start of a run").at(&place);
            error.help("see that it does not divide by 0")
        })
    }

    /// What a strategy reads, out of `today` as it stands once the luck is drawn.
    fn fields(&self, today: &Scope) -> Result<OwnFields> {
        let (g, mut own, mut shown) = (self.g, OwnFields::default(), self.fixed.later(IN_ODDS));
        for name in ["day", "days_left", "cash", "worth", "peak"] {
            shown.set(name, today.get(name));
        }
        for (name, kind, state) in self.bets.iter().flat_map(DayBets::fields) {
            let reading = Reading::Column(own.column(state.value));
            own.add(Field::new(&name, kind, reading));
            shown.set(&name, today.get(&name));
        }
        for (name, cents) in limits(self.file, self.rules).skip(2) {
            own.add(Field::limit(name, cents.map(Amount::new).as_ref(), Currency::Cents));
        }
        for (name, value) in &self.rules.constants {
            let kind = if value.is_integer() { Kind::Count } else { Kind::Number };
            own.add(Field::new(name, kind, Reading::Constant(money::to_f64(value))));
        }
        let declared = self.file.states.iter().chain(&self.file.draws);
        for Declared { name, .. } in declared.filter(|declared| declared.is_shown) {
            own.add_number(&name.text, today.get(&name.text));
            shown.set(&name.text, today.get(&name.text));
        }
        let Some(bets) = &self.bets else { return Ok(own) };
        // The systems of `risk` read these, and no game file cuts a win short.
        for name in Risk::CAP_FIELDS {
            own.add(Field::limit(name, None, Currency::Cents));
        }
        for (name, values) in bets.odds(&shown)? {
            let reading = match values.iter().map(|&value| g.value(value)).collect() {
                Some(constants) => Reading::OfChoice(constants),
                None => Reading::ColumnOfChoice(values.iter().map(|&id| own.column(id)).collect()),
            };
            own.add(Field::new(name, Kind::Number, reading));
        }
        Ok(own)
    }

    /// Settles the bets and runs the steps. Gives what [`with_variables`] asks of each state.
    fn play(&self, today: &mut Scope, ledger: &mut Ledger) -> Result<Vec<[Exactness; 2]>> {
        let Self { g, file, .. } = *self;
        for draw in file.draws.iter().filter(|draw| !draw.column.is_untraced) {
            let value = today.get(&draw.name.text).nearest;
            ledger.trace(&draw.name.text, Kind::Number, Role::Position, value);
        }
        for (state, variable) in file.states.iter().zip(&self.states) {
            let column = TraceColumn::new(&state.name.text, Kind::Number, Role::Position);
            ledger.columns.push((column, variable.value.nearest));
        }
        self.bets.iter().try_for_each(|bets| bets.play(today, ledger))?;
        let staked_on_bets = ledger.staked;
        for step in &file.steps {
            self.set_balances(today, ledger)?;
            step.play(&file.states, &self.fixed, today, ledger)?;
        }
        if file.steps.iter().any(|step| step.staked.is_some()) {
            let staked = g.subtract(ledger.staked, staked_on_bets);
            ledger.trace(STAKED, Kind::Money, Role::Stake, staked);
        }
        g.set(self.cash, ledger.cash);
        if let Some(worth) = &file.worth {
            today.set_cents("cash", ledger.cash);
            self.set_day(today, g.add(g.day(), 1.0));
            ledger.require_number("worth", worth, today.value(worth)?.nearest, g.mask(true));
        }
        let set = |(state, variable): (&Declared, &Variable)| {
            [variable.exactness(), variable.set(g, today.get(&state.name.text))]
        };
        Ok(file.states.iter().zip(&self.states).map(set).collect())
    }
}

/// The start, the target and any limits of the table, in cents.
fn limits(file: &GameFile, rules: &Rules) -> impl Iterator<Item = (&'static str, Option<i64>)> {
    rules.limits.amounts().take(file.limit_keys().len())
}
