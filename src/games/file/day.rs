//! From a game file and its rules to a schema and the graph of a day.
//!
//! The scopes grow through the day: the rules alone; the morning, with the states; today, with the
//! draws and then the orders. A strategy gets none of them, but only the values made into fields.

use std::sync::Arc;

use num_traits::Zero;

use super::actions::Orders;
use super::bets::DayBets;
use super::decks::Deck;
use super::draws::{self, DayDraws, Dealing};
use super::fields::OwnFields;
use super::ledger::{Ledger, within_ceiling};
use super::names::{STAKED, TURN};
use super::parts::Declared;
use super::prospects::MoneyValues;
use super::rules::Rules;
use super::scope::{Scope, ScopeBase};
use super::syntax::GameFile;
use super::turns::TurnMemory;
use crate::base::error::{Error, Result};
use crate::base::money::{Amount, Currency};
use crate::games::common::CEILING;
use crate::sim::formula::{Exactness, List, Number, Variable, with_variables};
use crate::sim::game::{
    Amounts, Distribution, End, Fault, GameGraph, Given, Kind, Role, Schema, TraceColumn, TurnLuck,
    Turns,
};
use crate::sim::kernel::{Builder, Copier, Id, Mask, Range, State};

const IN_RULES: &str = "only numbers and the names of [rules] can stand here";
const IN_WORTH: &str = "`worth` reads the day, the cash, [rules], [state] and [hidden]";
const BETWEEN_DAYS: &str = "this is worked out between the days: keep the value in a state";
const BEFORE_ORDERS: &str =
    "strategies read this before they act, so it cannot use an order or a draw that is not shown";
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

pub fn compile(
    file: &GameFile,
    rules: &Rules,
    day_limit: u32,
    dealing: Dealing,
) -> Result<Compiled> {
    with_variables(file.states.all.len(), |exactness| {
        let g = &Builder::new(day_limit, 0);
        let base = ScopeBase::new(g, file);
        let day = DayBuilder::new(Scope::new(&base, IN_RULES), file, rules, exactness)?;
        day.compile(dealing)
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
    turn: Option<TurnMemory<'a>>,
}

impl<'a> DayBuilder<'a> {
    fn new(
        mut fixed: Scope<'a>,
        file: &'a GameFile,
        rules: &'a Rules,
        exactness: &[Exactness],
    ) -> Result<Self> {
        let g = fixed.g;
        for (name, cents) in rules.amounts(file) {
            fixed.set_cents(name, g.constant(cents.map_or(f64::INFINITY, |cents| cents as f64)));
        }
        for (name, value) in &rules.constants {
            fixed.set(name, Number::of_fraction(g, value));
        }
        for (name, list) in &rules.lists {
            fixed.set_list(name, List::Fixed(list.clone()));
        }
        for condition in &file.requires {
            if fixed.constant(condition)?.is_zero() {
                let error = Error::input("the rules do not meet this condition of the game");
                return Err(error.at(&condition.place).help("change them so that it holds"));
            }
        }
        let mut states = Vec::new();
        for (state, &exactness) in file.states.all.iter().zip(exactness) {
            fixed.constant(&state.expr)?;
            states.push(Variable::new(g, &state.name.text, fixed.value(&state.expr)?, exactness));
        }
        let cash = g.state(rules.limits.start as f64, Range::whole(-CEILING, CEILING));
        let (bets, turn) = (
            DayBets::new(g, file, rules),
            file.turns.as_ref().map(|terms| TurnMemory::new(g, terms)),
        );
        Ok(Self { g, file, rules, fixed, cash, states, bets, turn })
    }

    fn compile(self, dealing: Dealing) -> Result<(Compiled, Vec<[Exactness; 2]>)> {
        let Self { g, file, rules, .. } = self;
        let turns = self.turn.as_ref().map(TurnMemory::turns);
        let riding = self.bets.as_ref().map_or(g.constant(0.0), DayBets::riding);
        let mut ledger = Ledger::new(g, self.cash.value, riding);
        ledger.is_first_turn = turns.map_or(g.mask(true), |turns| g.not(turns.is_under_way(g)));
        let mut draws = self.draws(dealing)?;
        let (mut morning, worth) = self.morning(&ledger, &draws.decks)?;
        let ends = self.ends(&morning, worth, &ledger)?;
        let figures = self.figures(&mut morning)?;

        let mut today = morning.later(TODAY);
        self.set_day(&mut today, g.day());
        let mut own = self.open_day(&mut today, &mut draws, &mut ledger)?;
        let by_turns = self
            .bets
            .as_ref()
            .and_then(|bets| bets.turns(ledger.is_first_turn, |value| own.column(value)));
        let of_bets = self.bets.iter().flat_map(DayBets::actions).collect();
        let is_asked = turns.map_or(g.mask(true), |turns| turns.is_asked);
        let orders =
            Orders::take(of_bets, &file.actions, is_asked, (&self.fixed, &mut today), &mut ledger)?;
        let found = self.play(&mut today, &mut draws, &mut ledger)?;
        let step = rules.limits.stake_step as f64;
        let of_bets =
            ledger.wagers.iter().map(|wager| Amounts::Steps { played: wager.stake, step });
        let amounts = self
            .bets
            .iter()
            .map(|_| Amounts::Repeated)
            .chain(of_bets)
            .chain(orders.amounts)
            .collect();
        let flows = MoneyValues {
            evening_worth: self.close_day(&mut today, &ledger)?,
            wagers: ledger.wagers,
            counts: orders.counts,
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
            actions: orders.actions,
            choices: self.bets.as_ref().map(DayBets::levels),
            columns: TraceColumn::ledger(columns),
            figures: file.figures.iter().map(|(figure, _)| figure.clone()).collect(),
            assets: Vec::new(),
            tickers: Vec::new(),
            lists: own.lists,
            turn: own.turn,
        };
        // A position outside a list may be what has made an amount no number.
        let outside = today
            .lowering()
            .take_outside()
            .into_iter()
            .map(|outside| Fault::of_position(g, outside));
        let graph = GameGraph {
            draws: draws::described(g, draws.drawn, &own.columns, &schema),
            cash: self.cash.value,
            worth,
            fields: own.columns,
            ends,
            staked: ledger.staked,
            corrected: ledger.corrected,
            trace,
            trades: Vec::new(),
            text: Arc::new(|_| String::new()),
            figures,
            break_even: None,
            faults: outside.chain(ledger.faults).collect(),
            amounts,
            turns,
            sayings: ledger.sayings,
            graph: g.take(),
        };
        let reads_days_left = today.has_read_days_left();
        Ok((Compiled { schema, graph, turns: by_turns, flows, reads_days_left }, found))
    }

    /// The draws, before any is made.
    fn draws(&self, dealing: Dealing) -> Result<DayDraws<'_>> {
        let Self { g, file, rules, .. } = *self;
        let turn = self.turn.as_ref().filter(|_| !file.draws.is_empty());
        Ok(DayDraws {
            all: &file.draws,
            rules: &self.fixed,
            data: rules.data.as_ref(),
            decks: file
                .decks
                .iter()
                .map(|deck| Deck::new(deck, &self.fixed))
                .collect::<Result<_>>()?,
            dealing,
            turn_luck: turn.map(|turn| TurnLuck::new(g, "game", g.day(), turn.turns().number)),
            drawn: Vec::new(),
            dealt: 0,
        })
    }

    /// The checks that end a run, which wait for the end of a day.
    fn ends(&self, morning: &Scope, worth: Id, ledger: &Ledger) -> Result<Vec<(End, Mask)>> {
        let (g, limits) = (self.g, &self.rules.limits);
        let ruin = match (&self.file.ruin, &self.bets) {
            (Some(ruin), _) => morning
                .lowering()
                .only_where(|| ledger.is_first_turn, || morning.between_days(ruin))?
                .truth(g),
            (None, Some(_)) => {
                g.less(g.add(self.cash.value, ledger.riding), limits.min_stake as f64)
            }
            (None, None) => g.at_most(worth, 0.0),
        };
        let ends = [(End::Ruin, ruin), GameGraph::goal(g, worth, limits.target)];
        Ok(ends.map(|(end, holds)| (end, g.and(ledger.is_first_turn, holds))).into())
    }

    /// Their positions in lists are checked by [`Self::close_day`].
    fn figures(&self, morning: &mut Scope) -> Result<Vec<Id>> {
        let g = self.g;
        self.set_day(morning, Given::Days.value(g));
        morning.set("days_left", self.days_left(g.add(Given::Days.value(g), 1.0)));
        let figures =
            self.file.figures.iter().map(|(_, value)| Ok(morning.between_days(value)?.nearest));
        morning.lowering().only_where(|| g.mask(false), || figures.collect())
    }

    /// All that comes before the orders: the shuffles, the luck, and what a strategy is shown of it.
    fn open_day(
        &self,
        today: &mut Scope<'a>,
        draws: &mut DayDraws,
        ledger: &mut Ledger,
    ) -> Result<OwnFields<'a>> {
        let (g, file, morning) = (self.g, self.file, today.later(BETWEEN_DAYS));
        for deck in &mut draws.decks {
            deck.shuffle(ledger.is_first_turn, &morning)?;
            deck.define(today);
        }
        let mut known = today.later(BEFORE_ORDERS);
        draws.before_orders(today, ledger)?;
        for Declared { name, .. } in file.draws.iter().filter(|draw| draw.is_shown) {
            known.set(&name.text, today.get(&name.text));
        }
        for (name, open) in
            file.actions.iter().filter_map(|action| action.open_name().zip(action.open.as_ref()))
        {
            let is_open = Number::flag(g, known.between_days(open)?.truth(g));
            known.set(&name, is_open);
            today.set(&name, is_open);
        }
        OwnFields::new(file, (self.rules, &self.fixed), self.bets.as_ref(), &known)
    }

    /// Gives the worth of the evening, and checks the positions that are read between the days.
    fn close_day(&self, today: &mut Scope, ledger: &Ledger) -> Result<Id> {
        let (g, file, worth) = (self.g, self.file, self.set_balances(today, ledger)?);
        for (expr, day) in (file.ruin.iter().map(|ruin| (ruin, 1.0)))
            .chain(file.figures.iter().map(|(_, value)| (value, 0.0)))
        {
            self.set_day(today, g.add(g.day(), day));
            today.value_where(ledger.is_last_turn, expr)?;
        }
        self.turn.iter().try_for_each(TurnMemory::refuse_windows)?;
        Ok(worth)
    }

    /// The names that the checks read, and the worth in cents.
    fn morning(&self, ledger: &Ledger, decks: &[Deck]) -> Result<(Scope<'a>, Id)> {
        let (g, mut scope) = (self.g, self.fixed.later(IN_WORTH));
        self.set_day(&mut scope, g.add(Given::Days.value(g), 1.0));
        for (state, variable) in self.file.states.all.iter().zip(&self.states) {
            scope.set(&state.name.text, variable.value);
        }
        self.bets.iter().for_each(|bets| bets.define(&mut scope, |state| state.value));
        decks.iter().for_each(|deck| deck.define(&mut scope));
        self.turn.iter().for_each(|turn| scope.set(TURN, Number::whole(g, turn.turns().number)));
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

    /// Places the bets, takes a turn, settles them and runs the steps. Gives what [`with_variables`] asks of each state.
    fn play(
        &self,
        today: &mut Scope,
        draws: &mut DayDraws,
        ledger: &mut Ledger,
    ) -> Result<Vec<[Exactness; 2]>> {
        let Self { g, file, .. } = *self;
        let stakes = self.bets.as_ref().map(|bets| bets.place_all(today, ledger)).transpose()?;
        draws.deal_rest(today, ledger)?;
        for draw in
            file.draws.iter().filter(|draw| !draw.column.is_untraced && file.turns.is_none())
        {
            let value = today.get(&draw.name.text).nearest;
            ledger.trace(&draw.name.text, Kind::Number, Role::Position, value);
        }
        for (state, variable) in file.states.all.iter().zip(&self.states) {
            let column = TraceColumn::new(&state.name.text, Kind::Number, Role::Position);
            ledger.columns.push((column, variable.value.nearest));
        }
        self.turn.iter().try_for_each(|turn| turn.play(file, &self.fixed, today, ledger))?;
        self.bets
            .iter()
            .zip(stakes)
            .try_for_each(|(bets, stakes)| bets.settle_all(&stakes, today, ledger))?;
        let staked_on_bets = ledger.staked;
        for step in &file.steps {
            self.set_balances(today, ledger)?;
            step.play(ledger.is_last_turn, &file.states.all, &self.fixed, today, ledger)?;
        }
        if file.steps.iter().any(|step| step.staked.is_some()) {
            let staked = g.subtract(ledger.staked, staked_on_bets);
            ledger.trace(STAKED, Kind::Money, Role::Stake, staked);
        }
        g.set(self.cash, ledger.cash);
        if let Some(worth) = &file.worth {
            today.set_cents("cash", ledger.cash);
            self.set_day(today, g.add(g.day(), 1.0));
            ledger.require_number("worth", worth, today.value(worth)?.nearest, ledger.is_last_turn);
        }
        let set = |(state, variable): (&Declared, &Variable)| {
            [variable.exactness(), variable.set(g, today.get(&state.name.text))]
        };
        Ok(file.states.all.iter().zip(&self.states).map(set).collect())
    }
}
