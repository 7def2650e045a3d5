//! From a file's rules to one value for each action: the first rule that holds decides.

use rustc_hash::FxHashMap;

use super::RuleFile;
use super::graph::{Grain, Graph, Id, Term};
use super::lower::Lowering;
use super::machine::{Program, RuleSource};
use super::schedule::{Outputs, schedule};
use crate::base::error::{Error, Result};
use crate::base::money;
use crate::formats::document::Node;
use crate::formats::expr::{self, Operator};
use crate::sim::game::{Action, MOST, Schema};
use crate::sim::strategy::{Params, Strategy};

/// What a rule does when it is chosen.
#[derive(Clone)]
struct Effects {
    amounts: Vec<Id>,
    memory: Vec<Id>,
    quit: Id,
    choice: Id,
}

/// The strategy that `file` describes, with the parameters that a spec has `given`.
pub fn compile(
    file: &RuleFile,
    given: &[Node],
    schema: &Schema,
    day_limit: u32,
) -> Result<impl Strategy + use<>> {
    if !file.game.text()?.eq_ignore_ascii_case(&schema.game) {
        let error = file.game.error(format_args!("is not the scenario's game, `{}`", schema.game));
        return Err(error.help("correct the name, or play this file in a scenario of its own game"));
    }
    let params = Params::new(&file.params, given, schema)?;
    super::kinds::check(&file.kinds, &params)?;
    let mut lowering = Lowering::new(schema, day_limit);
    let (idle, initial_memory) = define_names(file, &params, schema, &mut lowering)?;
    let slots = file.memory.iter().map(|entry| entry.key.as_str()).zip(0..).collect();
    let compiler = Compiler { file, slots, schema, params: &params, idle: &idle };
    let rules = file
        .rules
        .iter()
        .map(|rule| compiler.rule(rule, &mut lowering))
        .collect::<Result<Vec<_>>>()?;

    let graph = &mut lowering.graph;
    let first_that_holds =
        |graph: &mut Graph, rules: &[&(RuleSource, Effects)], part: &dyn Fn(&Effects) -> Id| {
            let pick = |otherwise, (source, effects): &&(RuleSource, Effects)| {
                graph.select(source.when, part(effects), otherwise)
            };
            rules.iter().rev().fold(part(&idle), pick)
        };
    let mut acting: Vec<_> = rules.iter().collect();
    let by_rule = first_that_holds(graph, &acting, &|rule| rule.quit);
    // Nothing else matters in a run that quits.
    acting.retain(|(_, effects)| graph.value(effects.quit) != Some(1.0));
    let mut decided = |part: &dyn Fn(&Effects) -> Id| first_that_holds(graph, &acting, part);
    let amounts =
        (0..idle.amounts.len()).map(|action| decided(&|rule| rule.amounts[action])).collect();
    let memory = (0..idle.memory.len()).map(|slot| decided(&|rule| rule.memory[slot])).collect();
    let choice = decided(&|rule| rule.choice);
    let quit = with_stops(by_rule, &params, schema, &mut lowering)?;

    let Lowering { graph, reads, randoms, .. } = lowering;
    let choices = rules
        .iter()
        .map(|(_, effects)| effects)
        .chain([&idle])
        .filter_map(|rule| graph.value(rule.choice));
    let mut choices: Vec<usize> = choices.map(|index| index as usize).collect();
    choices.sort_unstable();
    choices.dedup();
    let plan = schedule(&graph, &Outputs { amounts, memory, quit, choice }, initial_memory);
    let rules = rules.into_iter().map(|(source, _)| source).collect();
    Ok(Program { plan, graph, rules, choices, reads, randoms })
}

/// Defines the parameters and the memory. Gives the day on which no rule holds, and the memory's
/// first values.
fn define_names(
    file: &RuleFile,
    params: &Params,
    schema: &Schema,
    lowering: &mut Lowering,
) -> Result<(Effects, Vec<f64>)> {
    for param in params.numbers() {
        let value = lowering.graph.constant(money::to_f64(&number_or_flag(param)?));
        lowering.define(param, value)?;
    }
    let (mut memory, mut initial) = (Vec::new(), Vec::new());
    for entry in &file.memory {
        let first = lowering.expr(&expr::parse(entry)?)?;
        let error = || {
            entry
                .error("must start from a fixed number")
                .help("use a number, a parameter or `start`")
        };
        initial.push(lowering.graph.value(first).ok_or_else(error)?);
        memory.push(lowering.graph.add(Term::Memory(memory.len()), Grain::Any));
        lowering.define(entry, memory[memory.len() - 1])?;
    }
    let (zero, choice) =
        (lowering.graph.constant(0.0), lowering.graph.constant(params.choice as f64));
    Ok((Effects { amounts: vec![zero; schema.actions.len()], memory, quit: zero, choice }, initial))
}

fn number_or_flag(node: &Node) -> Result<money::Fraction> {
    node.flag().map(|flag| money::whole(u8::from(flag))).or_else(|_| node.number())
}

/// `quit`, or that worth has reached `quit_down` or `quit_up`.
fn with_stops(
    mut quit: Id,
    params: &Params,
    schema: &Schema,
    lowering: &mut Lowering,
) -> Result<Id> {
    for (bound, beyond) in
        [(&params.quit_below, Operator::AtMost), (&params.quit_above, Operator::AtLeast)]
    {
        let Some(bound) = bound else { continue };
        let bound = lowering.graph.constant(money::to_f64(&schema.currency.dollars(bound)));
        let worth = lowering.name("worth")?;
        let reached = lowering.binary(beyond, worth, bound);
        quit = lowering.graph.or(quit, reached);
    }
    Ok(quit)
}

struct Compiler<'a> {
    file: &'a RuleFile,
    /// The place of each key in the memory.
    slots: FxHashMap<&'a str, usize>,
    schema: &'a Schema,
    params: &'a Params,
    idle: &'a Effects,
}

impl Compiler<'_> {
    /// Keys are lowered in the order written, which numbers the calls of `random()`.
    fn rule(&self, rule: &Node, lowering: &mut Lowering) -> Result<(RuleSource, Effects)> {
        let Schema { actions, choices, .. } = self.schema;
        let own_keys = actions
            .iter()
            .map(|action| &action.name)
            .chain(choices.iter().map(|choices| &choices.name));
        rule.allow_keys(
            &own_keys.map(String::as_str).chain(["when", "quit", "set"]).collect::<Vec<_>>(),
        )?;
        lowering.choice = self.params.choice;
        if let Some(choices) = choices
            && let Some(named) = rule.get(&choices.name)
        {
            lowering.choice =
                choices.index(named.text()?).map_err(|error| error.at(&named.place))?;
        }
        let mut effects = Effects {
            choice: lowering.graph.constant(lowering.choice as f64),
            ..self.idle.clone()
        };
        let mut source =
            RuleSource { when: lowering.graph.constant(1.0), amounts: vec![None; actions.len()] };
        for entry in rule.entries()? {
            match (entry.key.as_str(), self.schema.action(&entry.key)) {
                ("when", _) => source.when = lowering.condition(&expr::parse(entry)?)?,
                ("quit", _) => effects.quit = lowering.condition(&expr::parse(entry)?)?,
                ("set", _) => self.assignments(entry, &mut effects.memory, lowering)?,
                (_, Some(action)) => {
                    effects.amounts[action] = amount(entry, &actions[action], lowering)?;
                    source.amounts[action] = Some(entry.clone());
                }
                _ => {}
            }
        }
        Ok((source, effects))
    }

    fn assignments(&self, set: &Node, memory: &mut [Id], lowering: &mut Lowering) -> Result<()> {
        for entry in set.entries()? {
            let slot = *self.slots.get(entry.key.as_str()).ok_or_else(|| {
                let names = self.file.memory.iter().map(|entry| &entry.key);
                let error = Error::unknown("memory", &entry.key, names).at(&entry.key_place);
                if self.slots.is_empty() {
                    error.help(format!("add `{} = 0` under [memory]", entry.key))
                } else {
                    error
                }
            })?;
            memory[slot] = lowering.expr(&expr::parse(entry)?)?;
        }
        Ok(())
    }
}

fn amount(entry: &Node, action: &Action, lowering: &mut Lowering) -> Result<Id> {
    match entry.text().map(str::trim) {
        Ok("max") if action.takes_max => Ok(lowering.graph.constant(MOST)),
        Ok(word @ ("max" | "all")) => lowering.expr(&expr::parse(entry)?).map_err(|error| {
            error.help(format!(
                "in place of `{word}`, name the amount: `wagerlab list` has what a rule can read, \
                 such as `cash`, `affordable`, `shares` or `gold`"
            ))
        }),
        _ => lowering.expr(&expr::parse(entry)?),
    }
}
