//! A [`Rule`] whose expressions are values of a graph, and the amounts that a list of them gives.

use std::ops::Range;

use crate::formats::document::Node;
use crate::sim::formula::Number;
use crate::sim::game::{Action, Fault};
use crate::sim::kernel::{Builder, Mask};

/// What a rule does when it is chosen.
#[derive(Clone)]
pub struct Effects {
    pub memory: Vec<Number>,
    pub quit: Mask,
    pub choice: usize,
}

pub struct Rule<'a> {
    pub when: Mask,
    pub effects: Effects,
    pub orders: Vec<RuleOrder<'a>>,
    /// Its positions that may be outside their lists, each with whether it is read by `when`.
    pub outside: Vec<(Fault, bool)>,
}

/// What a rule gives one of the game's actions.
pub struct RuleOrder<'a> {
    pub action: usize,
    pub amount: Number,
    pub source: &'a Node,
}

/// The amount of each action: that of the first rule that holds, or else the action's default. The
/// rules that pass over an action cost it nothing, so many rules for many bets stay a small graph.
pub fn amounts(g: &Builder, rules: &[Rule], actions: &[Action]) -> Vec<Number> {
    let mut any_holds = vec![g.mask(false)];
    rules.iter().for_each(|rule| any_holds.push(g.or(any_holds[any_holds.len() - 1], rule.when)));
    let defaults = Vec::from_iter(actions.iter().map(|action| Number::of_float(g, action.default)));
    // What is left of `later` after the rules `passing`, none of which names the action.
    let after = |passing: Range<usize>, action: usize, later| match passing.len() {
        0 => later,
        1 => Number::select(g, rules[passing.start].when, defaults[action], later),
        _ => Number::select(g, any_holds[passing.end], defaults[action], later),
    };
    // For each action, its amount if no rule before the one of this number holds.
    let mut from = Vec::from_iter(defaults.iter().map(|&default| (rules.len(), default)));
    for (number, rule) in rules.iter().enumerate().rev() {
        for &RuleOrder { action, amount, .. } in &rule.orders {
            let (next, later) = from[action];
            let later = after(number + 1..next, action, later);
            from[action] = (number, Number::select(g, rule.when, amount, later));
        }
    }
    let all = from.into_iter().enumerate();
    all.map(|(action, (first, amount))| after(0..first, action, amount)).collect()
}

/// The faults of reading or setting a list: in a rule that decides, or in a `when` that is looked at.
pub fn positions_outside(g: &Builder, rules: &[Rule]) -> Vec<Fault> {
    let last = rules.iter().rposition(|rule| !rule.outside.is_empty());
    let (mut faults, mut is_open) = (Vec::new(), g.mask(true));
    for rule in &rules[..last.map_or(0, |last| last + 1)] {
        for (fault, is_of_when) in &rule.outside {
            let counts = if *is_of_when { is_open } else { g.and(is_open, rule.when) };
            faults.push(Fault { when: g.and(counts, fault.when), ..fault.clone() });
        }
        is_open = g.and(is_open, g.not(rule.when));
    }
    faults
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sim::game::Kind;

    /// The amounts of so many `actions`, where each rule gives its own number to those that it names.
    fn graph_of(g: &Builder, rules: &[(Mask, Vec<usize>)], actions: usize) -> Vec<Number> {
        let source = &Node::of_text("", "");
        let rule = |(number, (when, named)): (usize, &(Mask, Vec<usize>))| {
            let amount = Number::of_float(g, 1.0 + number as f64);
            let orders = named.iter().map(|&action| RuleOrder { action, amount, source }).collect();
            let effects = Effects { memory: Vec::new(), quit: g.mask(false), choice: 0 };
            Rule { when: *when, effects, orders, outside: Vec::new() }
        };
        let rules = Vec::from_iter(rules.iter().enumerate().map(rule));
        amounts(g, &rules, &vec![Action::new("bet", Kind::Money); actions])
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn the_first_rule_that_holds_decides_every_action(
            rules in prop::collection::vec((prop::bool::weighted(0.3), prop::sample::subsequence(vec![0, 1, 2], 0..=2)), 0..8),
        ) {
            let g = Builder::new(1, 0);
            let lowered = Vec::from_iter(rules.iter().map(|(holds, named)| (g.mask(*holds), named.clone())));
            let first = rules.iter().position(|(holds, _)| *holds);
            for (action, amount) in graph_of(&g, &lowered, 3).into_iter().enumerate() {
                let naming = first.filter(|&first| rules[first].1.contains(&action));
                prop_assert_eq!(g.value(amount.float), Some(naming.map_or(0.0, |first| 1.0 + first as f64)));
            }
        }
    }

    #[test]
    fn a_rule_for_each_bet_makes_a_graph_that_grows_as_the_bets_do() {
        let [half, whole] = [100, 200].map(|bets| {
            let g = Builder::new(1000, 0);
            let rule = |bet: usize| (g.equal(g.day(), 1.0 + bet as f64), vec![bet]);
            graph_of(&g, &Vec::from_iter((0..bets).map(rule)), bets);
            g.take().len()
        });
        assert!(whole < half * 5 / 2, "{half}, and then {whole}");
    }
}
