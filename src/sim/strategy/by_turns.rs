//! A strategy's graph, made to advance once for each of its [`Turns`] and not once a day.

use super::{Decided, StrategyGraph};
use crate::sim::game::{Fault, Turns};
use crate::sim::kernel::{Builder, Copier, Id, Mask, Op, Range, Reduce, State, Term, Window};

impl StrategyGraph {
    /// The same system, which waits while its stake rides. Its memory and its windows stand still
    /// meanwhile, and forget a turn whose order was dropped.
    pub fn by_turns(self, turns: &Turns) -> Self {
        let chosen = self.graph.range(self.choice);
        let may_choose = |level: usize| (chosen.low..=chosen.high).contains(&(level as f64));
        if !turns.can_wait.iter().enumerate().any(|(level, &waits)| waits && may_choose(level)) {
            return self;
        }
        let g = &Builder::like(&self.graph);
        let is_set = |column| g.less(0.0, g.parameter(Self::parameter(column), false));
        let clock = Clock { g, waits: is_set(turns.riding), goes_back: is_set(turns.dropped) };
        let mut copier = Copier::new(&self.graph, g);
        let mut memory = Vec::new();
        for state in &self.graph.states {
            let remembered = clock.remember(state.initial);
            copier.bind_state(state.index, remembered.value);
            memory.push((remembered, state.next));
        }
        for id in self.graph.ids() {
            if let Term::Window(window, input) = self.graph.term(id) {
                let value = clock.window(window, copier.copy(input));
                copier.bind(id, value);
            }
        }
        for (remembered, next) in memory {
            clock.set(remembered, copier.copy(next));
        }
        let Decided { orders, choice, quit, faults } = self.copied(&mut copier);
        let acts = g.not(clock.waits);
        let on_a_turn = |fault: Fault| Fault { when: g.and(acts, fault.when), ..fault };
        Self {
            orders: orders.into_iter().map(|order| g.select(acts, order, 0.0)).collect(),
            choice,
            quit: g.and(acts, quit),
            faults: faults.into_iter().map(on_a_turn).collect(),
            graph: g.take(),
        }
    }
}

/// Makes values that last from turn to turn.
struct Clock<'a> {
    g: &'a Builder,
    /// Whether today is no turn.
    waits: Mask,
    /// Whether yesterday's turn is taken again.
    goes_back: Mask,
}

#[derive(Clone, Copy)]
struct Remembered {
    /// As it stands at the start of this turn.
    value: Id,
    before_yesterday: State,
    after_yesterday: State,
}

impl Clock<'_> {
    fn remember(&self, initial: f64) -> Remembered {
        let [before, after] = [(); 2].map(|()| self.g.state(initial, Range::ANY));
        let value = self.g.select(self.goes_back, before.value, after.value);
        Remembered { value, before_yesterday: before, after_yesterday: after }
    }

    /// Says what a turn makes of `remembered`.
    fn set(&self, remembered: Remembered, next: Id) {
        let g = self.g;
        g.set(remembered.before_yesterday, remembered.value);
        g.set(remembered.after_yesterday, g.select(self.waits, remembered.value, next));
    }

    /// `today`, and its values on so many `earlier` turns, the latest first.
    fn past(&self, today: Id, earlier: u32) -> Vec<Id> {
        let mut values = vec![today];
        for later in 0..earlier as usize {
            let remembered = self.remember(f64::NAN);
            self.set(remembered, values[later]);
            values.push(remembered.value);
        }
        values
    }

    /// `window` over turns. A kernel's own windows move on in all runs at once, and turns do not.
    fn window(&self, window: Window, today: Id) -> Id {
        let (g, days) = (self.g, f64::from(window.days));
        let values = || self.past(today, window.days - 1);
        let fold = |values: &[Id], join: &dyn Fn(Id, Id) -> Id| {
            values[1..].iter().fold(values[0], |so_far, &value| join(so_far, value))
        };
        let sum = |values: &[Id]| fold(values, &|a, b| g.add(a, b));
        match window.reduce {
            // It keeps one value for good.
            Reduce::First => g.window(window, today),
            Reduce::Lag => self.past(today, window.days)[window.days as usize],
            Reduce::Previous => {
                let last = self.remember(f64::NAN);
                self.set(last, g.select(g.equal(today, today), today, last.value));
                last.value
            }
            Reduce::Sum => sum(&values()),
            Reduce::Highest => fold(&values(), &|a, b| g.highest(a, b)),
            Reduce::Lowest => fold(&values(), &|a, b| g.lowest(a, b)),
            Reduce::Stdev => {
                let values = values();
                let mean = g.divide(sum(&values), days);
                let gaps = values.iter().map(|&value| g.subtract(value, mean));
                let squares = Vec::from_iter(gaps.map(|gap| g.multiply(gap, gap)));
                g.apply(Op::Sqrt, &[g.divide(sum(&squares), days - 1.0)])
            }
            Reduce::Ema => self.average(today, |gap| g.multiply(gap, 2.0 / (days + 1.0))),
            Reduce::Wilder => {
                let seen = self.remember(0.0);
                let count = g.min(g.add(seen.value, g.flag(g.equal(today, today))), days);
                self.set(seen, count);
                let mean = self.average(today, |gap| g.divide(gap, count));
                g.select(g.less(count, days), f64::NAN, mean)
            }
        }
    }

    /// A mean that starts at the first number, and moves by a `part` of its gap to each later one.
    fn average(&self, today: Id, part: impl Fn(Id) -> Id) -> Id {
        let (g, mean) = (self.g, self.remember(f64::NAN));
        let is_number = |value| g.equal(value, value);
        let moved = g.add(mean.value, part(g.subtract(today, mean.value)));
        let next = g.select(is_number(mean.value), moved, today);
        let next = g.select(is_number(today), next, mean.value);
        self.set(mean, next);
        next
    }
}
