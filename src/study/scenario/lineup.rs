//! Changing who plays in a scenario that is not yet resolved.

use super::{Draft, Scenario, optimal, person};
use crate::base::error::Result;
use crate::base::text;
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

    /// The scenario's own strategies, if others have replaced them.
    fn own_specs(&self) -> impl Iterator<Item = Spec> {
        self.replaced.iter().flat_map(Spec::read)
    }

    /// `typed` in a form that [`Self::follow_labels`] takes for no strategy of the scenario but itself.
    pub fn unambiguous(&self, typed: &str) -> String {
        match self.own_specs().any(|own| own.label == typed && own.unlabelled() != typed) {
            true => format!("{typed}={typed}"),
            false => typed.to_owned(),
        }
    }

    /// A warning for each strategy that was named bare, where the scenario gives it parameters.
    pub fn namesake_warnings(&self) -> Result<Vec<String>> {
        let warning = |spec: Spec| {
            let namesakes =
                self.own_specs().filter(|own| own.name.eq_ignore_ascii_case(&spec.name));
            let namesakes: Vec<Spec> = namesakes.collect();
            let first = namesakes.first().filter(|_| spec.arguments.is_empty())?;
            namesakes.iter().all(|own| !own.arguments.is_empty()).then(|| {
                format!(
                    "`{}` plays with its default parameters here, but the scenario has `{}`. \
                     To see that one, write -s {}",
                    spec.name,
                    first.unlabelled(),
                    text::shell_word(&first.label)
                )
            })
        };
        Ok(self.specs()?.into_iter().filter_map(warning).collect())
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

    /// The scenario with those of its strategies that can be set up without solving or asking.
    pub fn resolve_to_describe(&self) -> Result<Scenario> {
        let game = self.load_rules()?;
        let is_ready = |spec: &Spec| {
            !optimal::is_named(spec)
                && !person::is_or_was(spec)
                && self.resolve_with(game.clone(), vec![spec.clone()]).is_ok()
        };
        self.resolve_with(game.clone(), self.specs()?.into_iter().filter(is_ready).collect())
    }

    /// The scenario with `optimal` in place of its own strategies.
    pub fn resolve_for_solver(mut self) -> Result<Scenario> {
        self.root
            .insert(Node::of_list("strategies", [Node::of_text("strategies", Optimal::NAME)]))?;
        self.is_for_solver = true;
        self.resolve()
    }
}
