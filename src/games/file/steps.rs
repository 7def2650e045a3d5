//! A step: money that comes or goes, and states that change.

use num_traits::{Signed, ToPrimitive};

use super::ledger::Ledger;
use super::scope::Scope;
use super::syntax::{Declared, FileStep};
use crate::base::error::{Error, Result};
use crate::sim::formula::Number;
use crate::sim::game::{Kind, Role};
use crate::sim::kernel::Mask;

impl FileStep {
    /// Every expression of the step reads `scope` as it was before the step.
    pub fn play(
        &self,
        states: &[Declared],
        rules: &Scope,
        scope: &mut Scope,
        ledger: &mut Ledger,
    ) -> Result<()> {
        let g = scope.g;
        let happens = g.and(self.is_due(rules)?, scope.condition(self.when.as_ref(), true)?);
        if let Some(expr) = &self.cash {
            let dollars = scope.value(expr)?;
            ledger.require_finite("cash", expr, dollars.nearest, happens);
            let cents = g.select(happens, dollars.to_units(g, 100), 0.0);
            ledger.from_steps = g.add(ledger.from_steps, cents);
            let flow = ledger.book(cents);
            ledger.trace(&self.column.text, Kind::Money, Role::Flow, flow);
        }
        if let Some(expr) = &self.staked {
            let dollars = scope.value(expr)?;
            let cents = dollars.to_units(g, 100);
            ledger.require_finite("staked", expr, dollars.nearest, happens);
            ledger.require("staked", expr, dollars.nearest, g.and(happens, g.less(cents, 0.0)));
            ledger.stake(g.select(happens, g.max(cents, 0.0), 0.0));
        }
        let values = self.set.iter().map(|(_, expr)| scope.value(expr));
        for ((state, _), value) in self.set.iter().zip(values.collect::<Result<Vec<_>>>()?) {
            let name = &states[*state].name.text;
            scope.set(name, Number::select(g, happens, value, scope.get(name)));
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
