//! From a file's rules to one value for each action: the first rule that holds decides.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::RuleFile;
use super::assets::AssetIndex;
use super::orders::{check_keys, handed_over, illegal_amount};
use super::rule::{Effects, Rule, RuleOrder, amounts, positions_outside};
use crate::base::error::{Error, Result};
use crate::base::money;
use crate::formats::document::Node;
use crate::formats::expr::{self, Operator};
use crate::sim::formula::{
    Exactness, Expansion, FixedList, List, Lowering, Names, Number, Variable, with_variables,
};
use crate::sim::game::{Action, Fault, Field, Game, MOST, Reading, Schema, Turns};
use crate::sim::kernel::{Builder, Id, Mask};
use crate::sim::strategy::{Params, StrategyGraph};

/// With so many assets, it pays to play a day on which no rule holds by steps of its own.
const MANY_ASSETS: usize = 4;

/// The graph of `file`, and all its parameters, of which a spec has `given` some.
pub fn compile(
    file: &RuleFile,
    given: &[Node],
    game: &dyn Game,
    day_limit: u32,
) -> Result<(StrategyGraph, Params)> {
    let (schema, named) = (game.schema(), file.game.text()?);
    let is_named = |name: &str| name.eq_ignore_ascii_case(named);
    if !is_named(&schema.game) && !game.also_plays().is_some_and(is_named) {
        let error = file.game.error(format_args!("is not the scenario's game, `{}`", schema.game));
        return Err(error.help("correct the name, or play this file in a scenario of its own game"));
    }
    let params = Params::new(&file.params, given, schema)?;
    super::kinds::check(&file.kinds, &params)?;
    let turns = game.turns().filter(|_| !is_named(&schema.game));
    let graph = with_variables(file.memory_cells(), |exactness| {
        let g = StrategyGraph::builder(day_limit);
        let mut compiler = RuleCompiler {
            g: &g,
            file,
            schema,
            turns,
            params: &params,
            lowering: Lowering::new(&g).for_assets(schema.assets.len()),
            index: AssetIndex::new(schema),
            lets: Expansion::new(&file.lets),
            own: FxHashMap::default(),
            own_lists: FxHashMap::default(),
            slots: FxHashMap::default(),
            choice: Cell::new(params.choice),
            asset: Cell::new(None),
        };
        let memory = compiler.define_names(exactness)?;
        let Lowered { orders, choice, quit, faults, next_memory } = compiler.decide(&memory)?;
        let assign =
            |(variable, next): (&Variable, Number)| [variable.exactness(), variable.set(&g, next)];
        let found = memory.iter().zip(next_memory).map(assign).collect();
        Ok((StrategyGraph { graph: g.take(), orders, choice, quit, faults }, found))
    })?;
    Ok(match turns {
        Some(turns) => (graph.by_turns(turns), params),
        None => (graph, params),
    })
}

/// What the rules decide on a day, as values of a graph that is not yet finished.
struct Lowered {
    /// One for each action.
    orders: Vec<Id>,
    choice: Id,
    quit: Mask,
    faults: Vec<Fault>,
    next_memory: Vec<Number>,
}

struct RuleCompiler<'a> {
    g: &'a Builder,
    file: &'a RuleFile,
    schema: &'a Schema,
    /// Only for a betting system that was written for another game.
    turns: Option<&'a Turns>,
    params: &'a Params,
    lowering: Lowering<'a>,
    index: AssetIndex<'a>,
    lets: Expansion<'a>,
    /// The file's parameters and memory.
    own: FxHashMap<&'a str, Number>,
    own_lists: FxHashMap<&'a str, List>,
    /// The places of each key in the memory.
    slots: FxHashMap<&'a str, Range<usize>>,
    /// The choice of the rule being lowered.
    choice: Cell<usize>,
    /// The asset whose action is being lowered. Its fields need not be called by its name.
    asset: Cell<Option<usize>>,
}

impl Names for RuleCompiler<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        if let Some(written_out) = self.lets.number(name, &self.lowering, self)? {
            return Ok(Some(written_out));
        }
        let of_asset = self.asset.get().and_then(|asset| self.params.of_assets.get(asset));
        match (self.own.get(name), of_asset.filter(|_| name == Params::EACH)) {
            (Some(&own), _) => Ok(Some(own)),
            (_, Some(param)) => Ok(Some(Number::of_fraction(self.g, &param.number()?))),
            _ if self.own_lists.contains_key(name) => Ok(None),
            _ => self.field(name),
        }
    }

    fn list(&self, name: &str) -> Result<Option<List>> {
        match self
            .lets
            .list(name, &self.lowering, self)?
            .or_else(|| self.own_lists.get(name).cloned())
        {
            None if !self.own.contains_key(name) => {
                self.schema.list(name, |entry| self.field(entry))
            }
            own => Ok(own),
        }
    }

    fn field(&self, name: &str) -> Result<Option<Number>> {
        if let Some(turns) = self.turns.filter(|_| name == "day") {
            let number = self.g.parameter(StrategyGraph::parameter(turns.number), false);
            return Ok(Some(Number::whole(self.g, number)));
        }
        if let Some(field) = self.asset.get().and_then(|asset| self.index.field(asset, name)) {
            return StrategyGraph::read(self.g, self.schema, field, self.choice.get()).map(Some);
        }
        let is_missing = match self.schema.field(name) {
            Some(Field { reading: Reading::OfChoice(values), .. }) => {
                values[self.choice.get()].is_nan()
            }
            Some(_) => false,
            None => ["chance", "reward", "kelly_fraction"].contains(&name),
        };
        if let Some(choices) = self.schema.choices.as_ref().filter(|_| is_missing) {
            let (what, which) = (&choices.name, &choices.options[self.choice.get()]);
            let error = Error::input(format!("the {what} `{which}` has no `{name}`"));
            return Err(error.help("give its bet a `chance` and a `reward` in the game file"));
        }
        StrategyGraph::field(self.g, self.schema, name, self.choice.get())
    }

    fn asset(&self) -> Option<usize> {
        self.asset.get().or((self.schema.assets.len() == 1).then_some(0))
    }

    fn of_each_asset(&self, read: &dyn Fn() -> Result<Number>) -> Option<Result<Vec<Number>>> {
        self.schema.assets.first()?;
        let own = self.asset.get();
        let of_asset = |asset| {
            self.asset.set(Some(asset));
            read()
        };
        let values = (0..self.schema.assets.len()).map(of_asset).collect();
        self.asset.set(own);
        Some(values)
    }

    fn known(&self) -> Vec<String> {
        let mut own: Vec<String> =
            self.own.keys().chain(self.own_lists.keys()).map(|&name| name.into()).collect();
        own.extend(self.file.lets.entries().map(|entry| entry.key.clone()));
        own.sort();
        self.schema.readable().chain(own).collect()
    }
}

impl<'a> RuleCompiler<'a> {
    /// Defines the parameters, and gives the memory.
    fn define_names(&mut self, exactness: &[Exactness]) -> Result<Vec<Variable>> {
        for param in self.params.numbers() {
            match FixedList::read(param)? {
                Some(list) => drop(self.own_lists.insert(&param.key, List::Fixed(list.into()))),
                None => drop(
                    self.own
                        .insert(&param.key, Number::of_fraction(self.g, &param.number_or_flag()?)),
                ),
            }
        }
        let mut memory = Vec::new();
        for entry in &self.file.memory {
            self.check_is_free(entry, "is both a parameter and a memory")?;
            let firsts = self.lowering.beforehand(|| match entry.items() {
                Ok(_) => self.lowering.entries(&expr::parse_list(entry)?, self),
                Err(_) => Ok(vec![self.value(entry)?]),
            })?;
            if firsts.iter().any(|first| self.g.value(first.float).is_none()) {
                let error = entry.error("must start from a fixed number");
                return Err(error.help("use a number, a parameter or `start`"));
            }
            let slots = memory.len()..memory.len() + firsts.len();
            let variable =
                |(first, &exactness)| Variable::new(self.g, &entry.key, first, exactness);
            memory.extend(firsts.into_iter().zip(&exactness[slots.clone()]).map(variable));
            let values =
                Vec::from_iter(memory[slots.clone()].iter().map(|variable| variable.value));
            match entry.items() {
                Ok(_) => drop(self.own_lists.insert(&entry.key, List::Of(values))),
                Err(_) => drop(self.own.insert(&entry.key, values[0])),
            }
            self.slots.insert(&entry.key, slots);
        }
        for entry in self.file.lets.entries() {
            self.check_is_free(entry, "is also a parameter or a memory")?;
        }
        if self.file.lets.entries().next().is_some() {
            let each = self.params.of_assets.first().map(|_| Params::EACH.to_owned());
            self.file.lets.check(&Vec::from_iter(self.known().into_iter().chain(each)))?;
        }
        Ok(memory)
    }

    fn check_is_free(&self, entry: &Node, clash: &str) -> Result<()> {
        let name = &entry.key;
        if !self.own.contains_key(name.as_str()) && !self.own_lists.contains_key(name.as_str()) {
            return Ok(());
        }
        let error = Error::input(format!("`{name}` {clash}")).at(&entry.key_place);
        Err(error.help(format!("choose another name, such as `my_{name}`")))
    }

    fn value(&self, entry: &Node) -> Result<Number> {
        self.lowering.expr(&*self.file.expression(entry)?, self)
    }

    fn decide(&self, memory: &[Variable]) -> Result<Lowered> {
        let (g, actions) = (self.g, &self.schema.actions);
        let idle = Effects {
            memory: memory.iter().map(|variable| variable.value).collect(),
            quit: g.mask(false),
            choice: self.params.choice,
        };
        let rules = self.file.rules.iter().map(|rule| self.rule(rule, &idle));
        let mut rules = rules.collect::<Result<Vec<_>>>()?;
        let by_rule =
            |later: Mask, rule: &Rule| Mask(g.select(rule.when, rule.effects.quit.0, later.0));
        let quit = self.with_stops(rules.iter().rev().fold(idle.quit, by_rule));
        let mut faults = positions_outside(g, &rules);
        if self.schema.assets.len() >= MANY_ASSETS {
            rules.iter().for_each(|rule| g.seldom(rule.when));
        }
        // Nothing else matters in a run that quits.
        rules.retain(|rule| rule.effects.quit != g.mask(true));
        let decided = |part: &dyn Fn(&Effects) -> Number| {
            let pick =
                |later, rule: &Rule| Number::select(g, rule.when, part(&rule.effects), later);
            rules.iter().rev().fold(part(&idle), pick)
        };
        let order = |(amount, action): (Number, &Action)| {
            let order = handed_over(amount, action);
            if action.allowed.has_nan {
                order
            } else {
                g.assume(order, action.allowed.low, action.allowed.high)
            }
        };
        faults.extend(self.faults(&rules));
        let orders = amounts(g, &rules, actions).into_iter().zip(actions).map(order).collect();
        let choice = decided(&|effects| Number::of_float(g, effects.choice as f64)).float;
        let next = |slot: usize| decided(&|effects| effects.memory[slot]);
        let next_memory = (0..memory.len()).map(next).collect();
        Ok(Lowered { orders, choice, quit, faults, next_memory })
    }

    /// One for each order that may have an illegal amount on a day when its rule decides.
    fn faults(&self, rules: &[Rule]) -> Vec<Fault> {
        let g = self.g;
        let (mut faults, mut is_open) = (Vec::new(), g.mask(true));
        for rule in rules {
            for &RuleOrder { action, amount, source } in &rule.orders {
                let action = &self.schema.actions[action];
                let (is_chosen, value) = (g.and(is_open, rule.when), handed_over(amount, action));
                faults.push(illegal_amount(g, is_chosen, value, action, source));
            }
            is_open = g.and(is_open, g.not(rule.when));
        }
        faults.retain(|fault| fault.when != g.mask(false));
        faults
    }

    /// `quit`, or that worth has reached `quit_down` or `quit_up`.
    fn with_stops(&self, quit: Mask) -> Mask {
        let (g, Params { quit_below, quit_above, .. }) = (self.g, self.params);
        let stops = [(quit_below, Operator::AtMost), (quit_above, Operator::AtLeast)];
        let reached = |(bound, beyond): (&Option<money::Amount>, Operator)| {
            let bound = Number::of_fraction(g, &self.schema.currency.dollars(bound.as_ref()?));
            let worth = StrategyGraph::field(g, self.schema, "worth", 0).ok()??;
            Some(worth.binary(g, beyond, bound).truth(g))
        };
        stops.into_iter().filter_map(reached).fold(quit, |quit, reached| g.or(quit, reached))
    }

    /// Keys are lowered in the order written, which numbers the calls of `random()`.
    fn rule(&self, node: &'a Node, idle: &Effects) -> Result<Rule<'a>> {
        let (g, Schema { actions, choices, .. }) = (self.g, self.schema);
        check_keys(node, self.schema)?;
        let mut rule = Rule {
            when: g.mask(true),
            effects: idle.clone(),
            orders: Vec::new(),
            outside: Vec::new(),
        };
        if let Some(choices) = choices
            && let Some(named) = node.get(&choices.name)
        {
            rule.effects.choice =
                choices.index(named.text()?).map_err(|error| error.at(&named.place))?;
        }
        self.choice.set(rule.effects.choice);
        for entry in node.entries()? {
            match (entry.key.as_str(), self.schema.action(&entry.key)) {
                ("when", _) => rule.when = self.value(entry)?.truth(g),
                ("quit", _) => rule.effects.quit = self.value(entry)?.truth(g),
                ("set", _) => self.assignments(entry, &mut rule.effects.memory)?,
                (_, Some(action)) => {
                    let amount = self.amount(entry, &actions[action])?;
                    rule.orders.push(RuleOrder { action, amount, source: entry });
                }
                _ => self.asset_orders(entry, &mut rule)?,
            }
            let outside = self.lowering.take_outside().into_iter();
            rule.outside.extend(
                outside.map(|outside| (Fault::of_position(g, outside), entry.key == "when")),
            );
        }
        // Of two orders for one action, the later stands.
        let last =
            FxHashMap::from_iter(rule.orders.iter().map(|order| (order.action, order.source)));
        rule.orders.retain(|order| std::ptr::eq(last[&order.action], order.source));
        Ok(rule)
    }

    /// Takes the actions in `table`, if its key is an asset's name or stands for each asset.
    fn asset_orders(&self, table: &'a Node, rule: &mut Rule<'a>) -> Result<()> {
        let Schema { actions, assets, .. } = self.schema;
        let is_meant = |(_, name): &(_, &String)| table.key == **name || table.key == Params::EACH;
        for (asset, _) in assets.iter().enumerate().filter(is_meant) {
            self.asset.set(Some(asset));
            for entry in table.entries()? {
                let action = self.index.action(asset, entry)?;
                let amount = self.amount(entry, &actions[action])?;
                rule.orders.push(RuleOrder { action, amount, source: entry });
            }
        }
        self.asset.set(None);
        Ok(())
    }

    fn assignments(&self, set: &Node, memory: &mut [Number]) -> Result<()> {
        for entry in set.entries()? {
            let assignment = self.file.assignment(entry)?;
            let name = assignment.name.as_str();
            let slots = self.slots.get(name).ok_or_else(|| {
                let names = self.file.memory.iter().map(|entry| &entry.key);
                let error = Error::unknown("memory", name, names).at(&entry.key_place);
                if self.slots.is_empty() {
                    error.help(format!("add `{name} = 0` under [memory]"))
                } else {
                    error
                }
            })?;
            let length = self.own_lists.contains_key(name).then_some(slots.len());
            let change = self.lowering.change(&assignment, length, self)?;
            change.apply(self.g, self.g.mask(true), &mut memory[slots.clone()]);
        }
        Ok(())
    }

    fn amount(&self, entry: &Node, action: &Action) -> Result<Number> {
        action.refusal.clone().map_or(Ok(()), |refusal| Err(refusal.at(&entry.key_place)))?;
        match entry.text().map(str::trim) {
            Ok("max") if action.takes_max => Ok(Number::inexact(self.g.constant(MOST))),
            Ok(word @ ("max" | "all")) => self.value(entry).map_err(|error| {
                error.help(format!(
                    "in place of `{word}`, name the amount: `wagerlab list` has what a rule can read, \
                     such as `cash`, `affordable`, `shares` or `gold`"
                ))
            }),
            _ => self.value(entry),
        }
    }
}
