//! A step: money that comes or goes, states that change, and what is said of it.

use std::sync::Arc;

use num_traits::{Signed, ToPrimitive};

use super::ledger::Ledger;
use super::parts::{Declared, FileStep, StateChange};
use super::scope::Scope;
use super::words::brief_number;
use crate::base::error::{Error, Result};
use crate::sim::game::{Kind, Role, Saying};
use crate::sim::kernel::Mask;

impl FileStep {
    /// It happens only where it `may`. Every expression of the step reads `scope` as it was before the step.
    pub fn play(
        &self,
        may: Mask,
        states: &[Declared],
        rules: &Scope,
        scope: &mut Scope,
        ledger: &mut Ledger,
    ) -> Result<()> {
        let g = scope.g;
        let is_due = g.and(may, self.is_due(rules)?);
        let happens = g.and(is_due, scope.condition(is_due, self.when.as_ref(), true)?);
        if let Some(expr) = &self.cash {
            let dollars = scope.value_where(happens, expr)?;
            ledger.require_finite("cash", expr, dollars.nearest, happens);
            let cents = g.select(happens, dollars.to_units(g, 100), 0.0);
            ledger.from_steps = g.add(ledger.from_steps, cents);
            let flow = ledger.book(cents);
            ledger.trace(&self.column.text, Kind::Money, Role::Flow, flow);
        }
        if let Some(expr) = &self.staked {
            let dollars = scope.value_where(happens, expr)?;
            let cents = dollars.to_units(g, 100);
            ledger.require_finite("staked", expr, dollars.nearest, happens);
            ledger.require("staked", expr, dollars.nearest, g.and(happens, g.less(cents, 0.0)));
            ledger.stake(g.select(happens, g.max(cents, 0.0), 0.0));
        }
        for (audience, template) in &self.says {
            // Whether somebody listens must not decide whether a run fails.
            let values = template
                .values
                .iter()
                .map(|value| Ok(scope.value_where(g.mask(false), value)?.nearest));
            let layout = template.layout.clone();
            ledger.sayings.push(Saying {
                when: happens.0,
                values: values.collect::<Result<_>>()?,
                words: Arc::new(move |values| layout.filled(values, brief_number)),
                audience: *audience,
            });
        }
        let change = |StateChange { assignment, places, is_of_list }: &StateChange| {
            let change =
                || scope.lowering().change(assignment, is_of_list.then_some(places.len()), scope);
            let change = scope.lowering().only_where(|| happens, change)?;
            scope.refuse_random(&assignment.value.place).map(|()| change)
        };
        for (set, change) in
            self.set.iter().zip(self.set.iter().map(change).collect::<Result<Vec<_>>>()?)
        {
            let names = states[set.places.clone()].iter().map(|state| &state.name.text);
            let mut values = Vec::from_iter(names.clone().map(|name| scope.get(name)));
            change.apply(g, happens, &mut values);
            names.zip(values).for_each(|(name, value)| scope.set(name, value));
        }
        Ok(())
    }

    fn is_due(&self, rules: &Scope) -> Result<Mask> {
        let g = rules.g;
        let Some(every) = &self.every else { return Ok(g.mask(true)) };
        let days =
            Some(rules.constant(every)?).filter(|days| days.is_integer() && days.is_positive());
        let days = days.and_then(|days| days.to_f64()).ok_or_else(|| {
            let error = Error::input("`every` must be a whole number of days").at(&every.place);
            error.help("give 1 or more; 7 means days 7, 14, 21 and so on")
        })?;
        Ok(g.equal(g.remainder(g.day(), days), 0.0))
    }
}
