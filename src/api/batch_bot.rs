//! A library user's bot for thousands of runs at once.

use std::ops::Range;
use std::sync::Arc;

use super::{Moves, Observations};
use crate::base::error::{Error, Result};
use crate::base::money::to_f64;
use crate::sim::strategy::{self, BatchStrategy, Snapshot, Spec};
use crate::study::scenario::OwnBot;

/// The player of up to some thousands of runs, which is called once a day for all that are live.
///
/// Enter one with [`Scenario::batch_bot`](crate::Scenario::batch_bot).
pub trait BatchBot {
    /// Gives the day's moves, which start as [`Observations::moves`]. The runs come in no
    /// particular order. An error ends the whole job.
    fn decide(&mut self, today: &Observations) -> Result<Moves>;
}

/// What is known when a [`BatchBot`] is made.
#[derive(Debug)]
#[non_exhaustive]
pub struct BatchStart<'a> {
    /// The runs that it will play.
    pub runs: Range<u64>,
    /// The value of each parameter that a sweep or a search has set.
    pub parameters: &'a [(String, f64)],
}

pub(super) fn own_bot(
    label: &str,
    parameters: &[&str],
    make: impl Fn(&BatchStart) -> Result<Box<dyn BatchBot>> + Send + Sync + 'static,
) -> OwnBot {
    let make = Arc::new(make);
    OwnBot {
        label: label.to_owned(),
        parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
        make: Arc::new(move |game, spec: &Spec| {
            let number = |node: &crate::formats::document::Node| {
                Ok::<_, Error>((node.key.clone(), to_f64(&node.number()?)))
            };
            let parameters = spec.params()?.iter().map(number).collect::<Result<Vec<_>>>()?;
            let make = make.clone();
            Ok(Arc::new(BatchStrategy {
                label: spec.label.clone(),
                game: game.clone(),
                make: Box::new(move |runs| {
                    Ok(Box::new(Adapter(make(&BatchStart { runs, parameters: &parameters })?)))
                }),
            }))
        }),
    }
}

struct Adapter(Box<dyn BatchBot>);

impl strategy::BatchBot for Adapter {
    fn decide(&mut self, today: &Arc<Snapshot>) -> Result<strategy::Moves> {
        self.0.decide(&Observations(today.clone()))?.for_runs(today)
    }
}
