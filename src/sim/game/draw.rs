//! [`Draw`]: one piece of a day's luck, and its place in the game's graph and ledger.

use super::distribution::Distribution;
use crate::sim::kernel::{Builder, Graph, Id};

/// One piece of luck that every run meets on every day. Draws are independent of each other,
/// unless they come from the same record or have a weight.
#[derive(Clone)]
pub struct Draw {
    pub name: String,
    pub distribution: Distribution,
    /// The number of the graph's input that carries it.
    pub input: usize,
    /// The place among the schema's columns of the value that the ledger shows, if it shows one.
    pub column: Option<usize>,
    /// Whether a strategy sees it before it acts.
    pub is_shown: bool,
    /// What the chance of today's outcome is multiplied by, where it depends on the run, as that of a
    /// card does on the deck. Over all the outcomes, its mean is 1.
    pub weight: Option<Id>,
}

impl Draw {
    /// The draw that is carried by the input which `g` was given last. Nobody is shown it.
    pub fn of_last_input(g: &Builder, name: &str, distribution: Distribution) -> Self {
        Self::unseen(name, distribution, g.graph().inputs.len() - 1)
    }

    /// `draws`, and one for each other input of `graph`, which comes from a row that chance picks.
    pub fn with_rows(mut draws: Vec<Self>, graph: &Graph) -> Vec<Self> {
        for input in 0..graph.inputs.len() {
            if draws.iter().all(|draw| draw.input != input) {
                draws.push(Self::unseen("row", Distribution::RECORDED, input));
            }
        }
        draws
    }

    fn unseen(name: &str, distribution: Distribution, input: usize) -> Self {
        Self {
            name: name.to_owned(),
            distribution,
            input,
            column: None,
            is_shown: false,
            weight: None,
        }
    }
}
