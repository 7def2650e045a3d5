//! Changing who plays in a scenario that is not yet resolved.

use super::{Draft, Scenario, person};
use crate::base::error::Result;
use crate::formats::document::{Node, Value};
use crate::games::Optimal;
use crate::sim::strategy::Spec;

impl Draft {
    /// Lets each strategy that was typed as a label of the scenario stand for the scenario's own.
    pub fn follow_labels(&mut self) -> Result<()> {
        let Some(list) = self.root.get("strategies") else { return Ok(()) };
        let follow = |typed: &Node| {
            let is_meant = |own: &&Node| {
                Spec::read(own).is_ok_and(|own| typed.text().is_ok_and(|typed| typed == own.label))
            };
            self.replaced.iter().find(is_meant).unwrap_or(typed).clone()
        };
        let value = Value::List(list.items()?.iter().map(follow).collect());
        self.root.insert(Node { value, ..list.clone() })
    }

    /// The scenario with its own bots as the strategies, or failing those the game's usual ones.
    pub fn resolve_bots(&self) -> Result<Scenario> {
        let with = |bots: Vec<Node>| {
            let mut draft = self.clone();
            draft.root.insert(Node::of_list("strategies", bots))?;
            draft.resolve()
        };
        let is_bot = |own: &&Node| Spec::read(own).is_ok_and(|spec| !person::is_or_was(&spec));
        with(self.replaced.iter().filter(is_bot).cloned().collect()).or_else(|_| with(Vec::new()))
    }

    /// The scenario with `optimal` in place of its own strategies.
    pub fn resolve_for_solver(mut self) -> Result<Scenario> {
        self.root
            .insert(Node::of_list("strategies", [Node::of_text("strategies", Optimal::NAME)]))?;
        self.resolve()
    }
}
