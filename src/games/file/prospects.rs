//! What the rules of a game file say of a strategy's final worth. Money is in cents.
//!
//! A day's gains and losses are bounded twice: as a run may stand *early* on, and as it may *ever*
//! stand. Where the two agree, the bound holds for every day. Where it grows with the money or the
//! memory, the early one is the largest prize or debt that a claim allows for.

use super::expectation::{Expectation, UnseenDraw};
use super::ledger::Wager;
use super::riding;
use super::rules::Rules;
use super::syntax::GameFile;
use crate::games::common::CEILING;
use crate::sim::game::{Draw, Expected, Given, OrderRanges, Prospects};
use crate::sim::kernel::{Graph, Id, Narrowed, Range, State, Term, unknowns};

/// The days for which the memory is followed to see how a run may stand early on.
const EARLY_DAYS: usize = 4;
/// The terms that may be copied to find the edges of one strategy's bets.
const WORK: usize = 2_000_000;
/// The most ways to lay one bet whose edges are worked out one by one.
const MOST_PLACEMENTS: usize = 2000;
/// A payout that is this near to whole cents is off only by the error of its arithmetic.
const FLOAT_ERROR: f64 = 1e-12;

/// The values of a day's graph that move money.
pub struct MoneyValues {
    pub wagers: Vec<Wager>,
    /// The number of each action that is a count, and its amount within its limits.
    pub counts: Vec<(usize, Id)>,
    /// What the steps add to the cash.
    pub steps: Id,
    pub evening_worth: Id,
    /// The number of the state that holds the cash.
    pub cash: usize,
}

/// A strategy's orders in a game.
pub struct Play<'a> {
    pub file: &'a GameFile,
    pub rules: &'a Rules,
    pub graph: &'a Graph,
    pub draws: &'a [Draw],
    pub flows: &'a MoneyValues,
    pub orders: &'a OrderRanges,
    pub start: f64,
}

/// How a run may stand in the morning.
struct Mornings {
    states: Vec<Range>,
    /// Whether it has no more than the starting money, and no order is larger.
    is_early: bool,
}

/// The bounds of one day.
struct DayBounds {
    /// The most that the cash can fall, and rise.
    loss: f64,
    gain: f64,
    /// The most that it can fall beyond the stakes, which is how deep a day can lead into debt.
    overdraft: f64,
}

/// The means of one day.
struct DayMeans {
    /// Of what a dollar gains on each bet that may be made.
    bets: Vec<Expectation>,
    steps: Expectation,
    /// Whether any of those bets can ride.
    rides: bool,
}

impl Play<'_> {
    pub fn prospects(&self) -> Prospects {
        let [early, ever] = self.mornings();
        if self.file.worth.is_some() {
            let worth = self.narrowed(&early, &[self.flows.evening_worth]).range(0);
            let [debt, prize] = [-worth.low, worth.high].map(known);
            return Prospects {
                debt,
                prize: (prize - self.start).max(0.0),
                ..Prospects::default()
            };
        }
        let (first, any) = (self.day_bounds(&early), self.day_bounds(&ever));
        let fixed = |bound: fn(&DayBounds) -> f64| {
            Some(bound(&any)).filter(|&most| most == bound(&first) && most < CEILING)
        };
        let days = f64::from(self.graph.day_limit);
        // Under the usual rule of ruin, no day begins in debt.
        let by_ruin = fixed(|day| day.overdraft).filter(|_| self.file.ruin.is_none());
        let floors =
            [by_ruin.map(|most| -most), fixed(|day| day.loss).map(|most| self.start - days * most)];
        let last_morning =
            self.rules.limits.target.map_or(CEILING, |target| target as f64).max(self.start);
        let ceiling = fixed(|day| day.gain)
            .map(|most| (self.start + days * most).min(last_morning + most).min(CEILING));
        Prospects {
            // The graph of a turn bounds what a day brings, but does not tell its mean.
            expected: self.file.turns.is_none().then(|| self.expected(&ever)).flatten(),
            floor: floors.into_iter().flatten().reduce(f64::max),
            ceiling,
            debt: known(first.overdraft),
            prize: known(first.gain),
            compounds: ceiling.is_none(),
            riding: self.riding(&early),
        }
    }

    /// The most that the stakes which can ride may come to.
    fn riding(&self, early: &Mornings) -> f64 {
        let wagers =
            self.flows.wagers.iter().zip(&self.file.bets).filter(|(_, bet)| bet.stays.is_some());
        let stakes = Vec::from_iter(wagers.map(|(wager, _)| wager.stake));
        if stakes.is_empty() {
            return 0.0;
        }
        let day = self.narrowed(early, &stakes);
        (0..stakes.len()).map(|bet| day.range(bet).high.min(self.start.abs())).sum()
    }

    /// How a run may stand early on, and ever.
    fn mornings(&self) -> [Mornings; 2] {
        let Self { graph, flows, .. } = *self;
        let worth = self.file.worth.as_ref().map(|_| flows.evening_worth);
        let read = graph.needed(self.money().into_iter().chain(worth), true);
        let is_followed = |state: &&State| read[state.value.index()] && state.index != flows.cash;
        let followed = graph.states.iter().filter(is_followed);
        let (followed, evenings): (Vec<&State>, Vec<Id>) =
            followed.map(|state| (state, state.next)).unzip();
        // Takes in one more day, and says whether that changed anything.
        let advance = |mornings: &mut Mornings, join: fn(Range, Range) -> Range| {
            let (next, before) = (self.narrowed(mornings, &evenings), mornings.states.clone());
            for (place, state) in followed.iter().enumerate() {
                let joined = join(before[state.index], next.range(place).within(state.bounds));
                mornings.states[state.index] =
                    joined.within(state.bounds).union(before[state.index]);
            }
            mornings.states != before
        };
        let states = graph.states.iter().map(|state| Range::of(state.initial)).collect();
        let mut early = Mornings { states, is_early: true };
        early.states[flows.cash] = early.states[flows.cash].union(Range::of(0.0));
        let _ = (0..EARLY_DAYS).all(|_| advance(&mut early, Range::union));

        let mut ever = Mornings { states: early.states.clone(), is_early: false };
        ever.states[flows.cash] = graph.states[flows.cash].bounds;
        if (0..4 * EARLY_DAYS).all(|_| advance(&mut ever, Range::widened)) {
            ever.states = graph.states.iter().map(|state| state.bounds).collect();
        }
        [early, ever]
    }

    /// What the steps add, and then each bet's stake and what it pays.
    fn money(&self) -> Vec<Id> {
        let wagers = self.flows.wagers.iter().flat_map(|wager| [wager.stake, wager.pays]);
        [self.flows.steps].into_iter().chain(wagers).collect()
    }

    fn narrowed(&self, mornings: &Mornings, values: &[Id]) -> Narrowed {
        Narrowed::new(self.graph, values, |unknown| match self.graph.term(unknown) {
            Term::State(state) => Some(mornings.states[state]),
            Term::Parameter(parameter) => self.given(parameter, mornings.is_early),
            _ => None,
        })
    }

    /// The range of what the engine gives as this parameter, if anything is known of it.
    fn given(&self, parameter: usize, is_early: bool) -> Option<Range> {
        match Given::of_parameter(parameter) {
            Given::Order(action) => {
                let Range { low, high, .. } = *self.orders.amounts.get(action)?;
                let most = if is_early { self.start.abs() / 100.0 } else { f64::MAX };
                let limited =
                    |end: f64| if end.abs() < CEILING / 100.0 { end } else { most.copysign(end) };
                let ends = Range::of(limited(low)).union(Range::of(limited(high)));
                Some(Range { is_whole: ends.is_whole && low == high, ..ends })
            }
            Given::Choice => Some(self.orders.choice),
            Given::Days => Some(Range::whole(0.0, self.graph.day_limit.into())),
            Given::Peak => is_early.then(|| Range::of(self.start)),
            Given::Acts => None,
        }
    }

    fn day_bounds(&self, mornings: &Mornings) -> DayBounds {
        let day = self.narrowed(mornings, &self.money());
        let (fall, rise) = ((-day.range(0).low).max(0.0), day.range(0).high.max(0.0));
        let mut bounds = DayBounds { loss: fall, gain: rise, overdraft: fall };
        for (stake, pays) in made(&day) {
            let (stake, pays) = (day.graph.range(stake).high, day.graph.range(pays));
            bounds.loss += (stake * (-pays.low).max(0.0)).ceil();
            bounds.gain += stake * pays.high.max(0.0);
            bounds.overdraft += (stake * (-1.0 - pays.low).max(0.0)).ceil();
        }
        bounds
    }

    /// What play gains on average, if the rules can tell.
    fn expected(&self, ever: &Mornings) -> Option<Expected> {
        // A payout may follow an order, as in `dice`, and then each of its amounts has its own edge.
        let pays = Vec::from_iter(self.flows.wagers.iter().map(|wager| wager.pays));
        let read =
            unknowns(self.graph, &pays).into_iter().filter_map(|id| match self.graph.term(id) {
                Term::Parameter(parameter) => parameter.checked_sub(Given::Order(0).parameter()),
                _ => None,
            });
        let cases = self.orders.cases(read);
        let means = |orders| Play { orders, ..*self }.means(ever, WORK / cases.len());
        let days = cases.iter().map(means).collect::<Option<Vec<_>>>()?;

        let (bets, steps) =
            (|| days.iter().flat_map(|day| &day.bets), || days.iter().map(|day| &day.steps));
        let span = |means: &mut dyn Iterator<Item = &Expectation>| {
            let ends = means.map(|each| each.mean);
            ends.reduce(|[least, most], [low, high]| [least.min(low), most.max(high)])
                .unwrap_or_default()
        };
        let pays_whole_cents = |pays: &Range| {
            let cents = pays.low * self.rules.limits.stake_step as f64;
            pays.is_whole || pays.low == pays.high && (cents - cents.round()).abs() < FLOAT_ERROR
        };
        let expected = Expected {
            per_stake: span(&mut bets()),
            per_day: span(&mut steps()),
            rounding: bets().filter(|bet| !bet.outcomes.iter().all(pays_whole_cents)).count()
                as f64,
            rides: days.iter().any(|day| day.rides),
        };
        // Bounds that lie on both sides of 0 say nothing.
        let is_known = bets().chain(steps()).all(|each| each.mean[0] == each.mean[1])
            || !(expected.may_gain() && expected.may_lose());
        let mut ends = bets().chain(steps()).flat_map(|each| each.mean);
        (is_known && ends.all(|end| end.abs() < CEILING)).then_some(expected)
    }

    /// `None` where a stake may follow luck that the strategy has not seen.
    fn means(&self, ever: &Mornings, work: usize) -> Option<DayMeans> {
        let Self { file, graph, flows, .. } = *self;
        let unseen = graph.ids().filter_map(|id| match graph.term(id) {
            Term::Input(input) => {
                let draw = self.draws.iter().find(|draw| draw.input == input && !draw.is_shown)?;
                Some(UnseenDraw { input: id, distribution: &draw.distribution })
            }
            _ => None,
        });
        let draws = Vec::from_iter(unseen);
        let inputs = Vec::from_iter(draws.iter().map(|draw| draw.input));
        let stakes = Vec::from_iter(flows.wagers.iter().map(|wager| wager.stake));
        if unknowns(graph, &stakes).iter().any(|read| inputs.contains(read)) {
            return None;
        }
        let mut day = self.narrowed(ever, &[&self.money()[..], &inputs].concat());
        let narrowed_draws = UnseenDraw::moved(&draws, &day.values.split_off(1 + 2 * stakes.len()));

        let made =
            Vec::from_iter((0..stakes.len()).filter(|&bet| day.range(1 + 2 * bet).high > 0.0));
        // The stakes of a step would count as those of a bet.
        if !made.is_empty() && file.steps.iter().any(|step| step.staked.is_some()) {
            return None;
        }
        let work = work / (1 + made.len());
        let expectation = |value| Expectation::of(&day.graph, value, &narrowed_draws, work);
        let can_ride = |&bet: &usize| file.bets[bet].stays.is_some();
        let edge = |bet: &usize| match can_ride(bet) {
            true => riding::edge(graph, (&flows.wagers, *bet), &draws, work),
            false => self
                .by_placement(ever, flows.wagers[*bet], &draws, work)
                .or_else(|| Some(expectation(day.values[2 + 2 * bet]))),
        };
        Some(DayMeans {
            bets: made.iter().map(edge).collect::<Option<_>>()?,
            steps: expectation(day.values[0]),
            rides: made.iter().any(can_ride),
        })
    }

    /// The edge of a bet that the strategy lays with counts, such as a split at roulette, over all the
    /// ways to lay it. `None` if there is no choice, or too much of it.
    fn by_placement(
        &self,
        ever: &Mornings,
        wager: Wager,
        draws: &[UnseenDraw],
        work: usize,
    ) -> Option<Expectation> {
        let read = self.graph.needed([wager.pays], false);
        let is_free = |&&(action, amount): &&(usize, Id)| {
            read[amount.index()]
                && self.orders.amounts[action].low < self.orders.amounts[action].high
        };
        let free = Vec::from_iter(self.flows.counts.iter().filter(is_free));
        let ranges = Vec::from_iter(free.iter().map(|&&(_, amount)| self.graph.range(amount)));
        let ways: f64 = ranges.iter().map(|range| range.high - range.low + 1.0).product();
        if free.is_empty() || ways > MOST_PLACEMENTS as f64 {
            return None;
        }
        let inputs = draws.iter().map(|draw| draw.input);
        let values = Vec::from_iter([wager.is_open, wager.pays].into_iter().chain(inputs));
        let mut orders = self.orders.clone();
        let placement = |way: usize| {
            let mut rest = way as f64;
            for (&&(action, _), range) in free.iter().zip(&ranges) {
                let choices = range.high - range.low + 1.0;
                orders.amounts[action] = Range::of(range.low + rest % choices);
                rest = (rest / choices).floor();
            }
            let day = Play { orders: &orders, ..*self }.narrowed(ever, &values);
            let draws = UnseenDraw::moved(draws, &day.values[2..]);
            (day.range(0).high > 0.0)
                .then(|| Expectation::of(&day.graph, day.values[1], &draws, work))
        };
        (0..ways as usize).filter_map(placement).reduce(Expectation::or)
    }
}

/// The stake and the payout of each bet that may be made, in a `day` of [`Play::money`].
fn made(day: &Narrowed) -> impl Iterator<Item = (Id, Id)> {
    let wagers = day.values[1..].chunks_exact(2).map(|wager| (wager[0], wager[1]));
    wagers.filter(|&(stake, _)| day.graph.range(stake).high > 0.0)
}

/// A bound that only the ceiling sets says nothing.
fn known(bound: f64) -> f64 {
    if bound < CEILING { bound.max(0.0) } else { 0.0 }
}
