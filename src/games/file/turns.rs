//! The turns of a day. The graph is then one turn, which knows whether it is the day's first and last.

use std::sync::Arc;

use super::decks::NO_CARD;
use super::ledger::Ledger;
use super::parts::FileTurns;
use super::scope::Scope;
use super::syntax::GameFile;
use super::words::brief_number;
use crate::base::error::{Error, Result};
use crate::sim::game::{Audience, DayTurns, Fault, Saying};
use crate::sim::kernel::{Builder, Range, State, Term};

/// What a run remembers of its turns.
pub struct TurnMemory<'a> {
    g: &'a Builder,
    terms: &'a FileTurns,
    number: State,
    /// 1 or 0.
    is_asked: State,
}

impl<'a> TurnMemory<'a> {
    pub fn new(g: &'a Builder, terms: &'a FileTurns) -> Self {
        let number = g.state(1.0, Range::whole(1.0, terms.most.into()));
        Self { g, terms, number, is_asked: g.state(1.0, Range::whole(0.0, 1.0)) }
    }

    /// As they stand before the turn.
    pub fn turns(&self) -> DayTurns {
        DayTurns { number: self.number.value, is_asked: self.g.less(0.0, self.is_asked.value) }
    }

    /// Runs the steps of a turn, and notes in the `ledger` whether the day ends with it.
    pub fn play(
        &self,
        file: &GameFile,
        rules: &Scope,
        scope: &mut Scope,
        ledger: &mut Ledger,
    ) -> Result<()> {
        let (g, FileTurns { goes_on, asks, most, steps }) = (self.g, self.terms);
        if !self.terms.speaks() {
            ledger.sayings.push(self.account(file, scope));
        }
        for step in steps {
            step.play(g.mask(true), &file.states.all, rules, scope, ledger)?;
        }
        let (number, most, place) = (self.number.value, *most, goes_on.place.clone());
        let goes_on = scope.value(goes_on)?.truth(g);
        let error = move |_, run, day| {
            let error =
                Error::failure(format!("day {day} of run {run} is past its limit of {most} turns"));
            error
                .at(&place)
                .help("see that this ends the day whatever a strategy does, or raise `most`")
        };
        let is_too_long = g.and(goes_on, g.at_most(f64::from(most), number));
        ledger.faults.push(Fault {
            when: is_too_long,
            value: g.constant(0.0),
            error: Arc::new(error),
        });
        g.set(self.number, g.select(goes_on, g.min(g.add(number, 1.0), f64::from(most)), 1.0));
        let is_asked = g.or(g.not(goes_on), scope.condition(goes_on, asks.as_ref(), true)?);
        g.set(self.is_asked, g.flag(is_asked));
        ledger.is_last_turn = g.not(goes_on);
        let is_corrected = g.less(0.0, ledger.over_turns(g.flag(ledger.corrected)));
        ledger.corrected = g.and(ledger.is_last_turn, is_corrected);
        Ok(())
    }

    /// Refuses a finished graph that has a window, which would move on with every turn.
    pub fn refuse_windows(&self) -> Result<()> {
        let graph = self.g.graph();
        if !graph.ids().any(|id| matches!(graph.term(id), Term::Window(..))) {
            return Ok(());
        }
        let error = Error::input("a game with turns cannot use a window, such as lag() or sma()");
        Err(error.at(&self.terms.goes_on.place).help("let a step keep what it needs in a state"))
    }

    /// For a replay of a game that says nothing itself: the turn's orders and its luck.
    fn account(&self, file: &GameFile, scope: &Scope) -> Saying {
        let orders = file.actions.iter().map(|action| (action.name.text.clone(), Some(0.0)));
        let draws = file
            .draws
            .iter()
            .map(|draw| (draw.name.text.clone(), draw.deal.as_ref().map(|_| NO_CARD)));
        let parts = Vec::from_iter(orders.chain(draws));
        let values = parts.iter().map(|(name, _)| scope.get(name).nearest);
        let values = [self.number.value].into_iter().chain(values).collect();
        let words = move |values: &[f64]| {
            let told = parts
                .iter()
                .zip(&values[1..])
                .filter(|((_, unsaid), value)| *unsaid != Some(**value));
            let told = Vec::from_iter(
                told.map(|((name, _), &value)| format!("{name} {}", brief_number(value))),
            );
            format!(
                "Turn {}: {}",
                values[0],
                if told.is_empty() { "no orders".into() } else { told.join(", ") }
            )
        };
        Saying {
            when: self.g.mask(true).0,
            values,
            words: Arc::new(words),
            audience: Audience::Replay,
        }
    }
}
