//! The built-in rules, laid beneath those of a scenario.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::{grouped, slug};
use crate::formats::document::{Folder, Node, Value};

/// Adds to a scenario's table `rules` whatever it leaves out, but for the three amounts.
pub fn fill_in(rules: &mut Node) -> Result<()> {
    let text = include_str!("defaults.toml");
    let defaults = Node::parse("the built-in investment rules", text, &Folder::Current)?;
    for default in defaults.entries()? {
        let given = rules.get_or_insert(default.clone())?;
        match &default.value {
            Value::List(events) => given.value = Value::List(merged(events, given.items()?)?),
            _ => *given = Node { value: overlaid(default, given)?.value, ..given.clone() },
        }
    }
    Ok(())
}

/// The table `below`, with the entries of `above` in place of its own.
fn overlaid(below: &Node, above: &Node) -> Result<Node> {
    // A saved scenario names the built-in ones too, so they always count.
    let added = above.entries()?.iter().filter(|entry| below.get(&entry.key).is_none()).count();
    if below.entries()?.len() + added > limits::RATES {
        let limit = grouped(limits::RATES);
        let problem = format!("has keys past the limit of {limit}, with the built-in ones");
        return Err(above.error(problem).help("write the fixed ones into the events as numbers"));
    }
    let mut table = Node { value: below.value.clone(), ..above.clone() };
    above.entries()?.iter().try_for_each(|entry| table.insert(entry.clone()))?;
    Ok(table)
}

/// The built-in events as the scenario changes them, and then its new ones.
fn merged(built_in: &[Node], given: &[Node]) -> Result<Vec<Node>> {
    let columns = built_in.iter().map(column).collect::<Result<Vec<_>>>()?;
    let mut events = built_in.to_vec();
    let mut seen = std::collections::BTreeSet::new();
    for event in given {
        let column = column(event)?;
        match columns.iter().position(|known| *known == column) {
            Some(index) => {
                events[index] = overlaid(&built_in[index], event)?;
                events[index].insert(name(&built_in[index])?.clone())?;
            }
            None if event.get("phase").is_none() => return Err(without_phase(event, built_in)?),
            None => events.push(event.clone()),
        }
        if !seen.insert(column) {
            return Err(name(event)?
                .error("is that of an earlier event")
                .help("join the two, or give one another name"));
        }
    }
    Ok(events)
}

/// The entry `name` of an event, which must be a table.
pub fn name(event: &Node) -> Result<&Node> {
    event.entries()?;
    event.require("name", "\"Tax audit\"")
}

/// An event's column in the trace, which is also what tells events apart.
pub fn column(event: &Node) -> Result<String> {
    Ok(slug(name(event)?.text()?))
}

/// The event is new and lacks a phase, or it misspells a built-in name.
fn without_phase(event: &Node, built_in: &[Node]) -> Result<Error> {
    let name = name(event)?;
    let known = built_in.iter().map(|event| self::name(event)?.text());
    let remedy = "for a new event, add: phase = \"evening\" (or \"morning\")";
    let remedy = match crate::base::text::nearest(name.text()?, &known.collect::<Result<Vec<_>>>()?)
    {
        Some(nearest) => format!("did you mean `{nearest}`? Or, {remedy}"),
        None => remedy.to_owned(),
    };
    Ok(name.error("is not that of a built-in event, and there is no `phase`").help(remedy))
}
