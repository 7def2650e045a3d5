//! A [`Deck`] of cards that are dealt without replacement.
//!
//! A deck has no order. It keeps how many cards of each kind are left, and a deal takes any of them
//! with the same chance, which is what dealing from the top of a shuffled one does.

use std::sync::Arc;

use num_traits::{Signed, ToPrimitive, Zero};

use super::ledger::Ledger;
use super::parts::FileDeck;
use super::scope::Scope;
use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::sim::formula::{List, Number};
use crate::sim::game::Fault;
use crate::sim::kernel::{Builder, Id, Mask, Range, State};

/// The value of a deal that takes no card.
pub const NO_CARD: f64 = -1.0;

/// Each list has, for each kind, the number of cards of that kind or a lower one.
pub struct Deck<'a> {
    g: &'a Builder,
    terms: &'a FileDeck,
    full: Vec<f64>,
    states: Vec<State>,
    now: Vec<Id>,
    /// In a deck that reuses its discards: those that were left when the day began.
    at_dawn: Vec<(State, Id)>,
}

impl<'a> Deck<'a> {
    /// As it stands in the morning. Its numbers are read in `rules`.
    pub fn new(terms: &'a FileDeck, rules: &Scope<'a>) -> Result<Self> {
        let (g, lowering) = (rules.g, rules.lowering());
        let counts = lowering.beforehand(|| lowering.entries(&terms.counts, rules))?;
        let count = |count: &Number| {
            count.constant(g).filter(|count| count.is_integer() && !count.is_negative())?.to_f64()
        };
        let sums = counts.iter().scan(0.0, |sum, own| {
            *sum += count(own).unwrap_or(f64::NAN);
            Some(*sum)
        });
        let (full, cards, kinds) =
            (Vec::from_iter(sums), limits::DECK_CARDS, limits::LIST_EXPRESSIONS);
        if !(1.0..=cards.into()).contains(&full[full.len() - 1]) || full.len() > kinds {
            let error = Error::input("these are not the counts of a deck").at(&terms.counts.place);
            let cards = text::grouped(cards);
            return Err(error
                .help(format!("give up to {kinds} whole numbers, for 1 to {cards} cards in all")));
        }
        let states =
            Vec::from_iter(full.iter().map(|&cards| g.state(cards, Range::whole(0.0, cards))));
        states.iter().for_each(|&state| g.name(state, &terms.name.text));
        let reuses = terms.reuse_discards.as_ref().map(|expr| rules.constant(expr)).transpose()?;
        let now = states.iter().map(|state| state.value).collect();
        let kept = full.iter().filter(|_| reuses.as_ref().is_some_and(|reuses| !reuses.is_zero()));
        let at_dawn = kept
            .map(|&cards| g.state(cards, Range::whole(0.0, cards)))
            .map(|state| (state, state.value))
            .collect();
        Ok(Self { g, terms, full, states, now, at_dawn })
    }

    pub fn kinds(&self) -> usize {
        self.full.len()
    }

    fn left(&self) -> Id {
        self.now[self.kinds() - 1]
    }

    /// The cards that are left of the kinds below this one.
    fn below(&self, kind: usize) -> Id {
        kind.checked_sub(1).map_or(self.g.constant(0.0), |lower| self.now[lower])
    }

    fn count(&self, kind: usize) -> Id {
        self.g.assume(self.g.subtract(self.now[kind], self.below(kind)), 0.0, self.full[kind])
    }

    /// Gives its names in `scope` the values that they have by now.
    pub fn define(&self, scope: &mut Scope) {
        let counts = (0..self.kinds()).map(|kind| Number::whole(self.g, self.count(kind)));
        scope.set_list(&self.terms.name.text, List::Of(counts.collect()));
        scope.set(&self.terms.left_name(), Number::whole(self.g, self.left()));
    }

    /// Puts all cards back if `shuffle_when` holds in the `morning`, where a day `begins`.
    pub fn shuffle(&mut self, begins: Mask, morning: &Scope) -> Result<()> {
        let g = self.g;
        if let Some(expr) = &self.terms.shuffle_when {
            let holds = morning.lowering().only_where(|| begins, || morning.between_days(expr))?;
            let shuffles = g.and(begins, holds.truth(g));
            self.change(|kind, cards| g.select(shuffles, kind.full, cards));
        }
        for ((state, cards), &now) in self.at_dawn.iter_mut().zip(&self.now) {
            *cards = g.select(begins, now, *cards);
            g.set(*state, *cards);
        }
        Ok(())
    }

    /// Makes ready for a deal that happens where it `is_dealt`, and is written at `place`.
    pub fn prepare(&mut self, is_dealt: Mask, place: &Place, ledger: &mut Ledger) {
        let g = self.g;
        if !self.at_dawn.is_empty() {
            // In an empty deck, all that was left at dawn is on the table.
            let (refills, at_dawn) =
                (g.and(is_dealt, g.equal(self.left(), 0.0)), self.at_dawn.clone());
            self.change(|kind, cards| {
                g.select(refills, g.subtract(kind.full, at_dawn[kind.number].1), cards)
            });
            for ((state, cards), &full) in self.at_dawn.iter_mut().zip(&self.full) {
                *cards = g.select(refills, full, *cards);
                g.set(*state, *cards);
            }
        }
        let (name, place) = (self.terms.name.text.clone(), place.clone());
        let error = move |_, run, day| {
            let error =
                Error::failure(format!("the deck `{name}` is empty on day {day} of run {run}"))
                    .at(&place);
            error.help(format!("shuffle it sooner, as with shuffle_when = \"{name}_left < 10\""))
        };
        let when = g.and(is_dealt, g.equal(self.left(), 0.0));
        ledger.faults.push(Fault { when, value: g.constant(0.0), error: Arc::new(error) });
    }

    /// Takes the card at this `share` of the way through those that are left, and gives its kind.
    pub fn deal(&mut self, is_dealt: Mask, share: Id) -> Id {
        self.take(is_dealt, self.g.floor(self.g.multiply(share, self.left())))
    }

    /// Takes a card of the kind that is `wished`, or else of the lowest that is left. Gives the kind,
    /// and the chance of the wished one.
    pub fn deal_kind(&mut self, is_dealt: Mask, wished: Id) -> (Id, Id) {
        let g = self.g;
        let of_wished = |part: &dyn Fn(usize) -> Id| {
            (0..self.kinds()).fold(g.constant(0.0), |other, kind| {
                g.select(g.equal(wished, kind as f64), part(kind), other)
            })
        };
        let (count, first) =
            (of_wished(&|kind| self.count(kind)), of_wished(&|kind| self.below(kind)));
        let has_card = g.and(is_dealt, g.less(0.0, self.left()));
        let chance =
            g.select(has_card, g.divide(count, self.left()), g.flag(g.equal(wished, NO_CARD)));
        (self.take(is_dealt, g.select(g.less(0.0, count), first, 0.0)), chance)
    }

    /// Takes the card at `place` among those that are left, in the order of their kinds.
    fn take(&mut self, is_dealt: Mask, place: Id) -> Id {
        let (g, last) = (self.g, self.kinds() - 1);
        let place = g.select(is_dealt, place, self.full[last]);
        let taken = Vec::from_iter(self.now.iter().map(|&cards| g.flag(g.less(place, cards))));
        self.change(|kind, cards| g.subtract(cards, taken[kind.number]));
        let highest = g.select(is_dealt, last as f64, NO_CARD);
        // Two sums, since each step of one waits for the last.
        let (lower, upper) = taken[..last].split_at(last / 2);
        let lower = lower.iter().copied().reduce(|sum, taken| g.add(sum, taken));
        let kind = upper.iter().chain(&lower).fold(highest, |kind, &taken| g.subtract(kind, taken));
        g.assume(kind, g.range(highest).low.min(0.0), last as f64)
    }

    fn change(&mut self, cards: impl Fn(KindOfCard, Id) -> Id) {
        for (number, (now, &full)) in self.now.iter_mut().zip(&self.full).enumerate() {
            *now = self.g.assume(cards(KindOfCard { number, full }, *now), 0.0, full);
            self.g.set(self.states[number], *now);
        }
    }
}

#[derive(Clone, Copy)]
struct KindOfCard {
    number: usize,
    /// The cards of this kind or a lower one in the whole deck.
    full: f64,
}
