//! [`Returns`]: each strategy's time-weighted return on each day of its first run.

use std::sync::Mutex;

use super::balances::Balances;
use super::first_run::{TraceFiles, first_run};
use crate::base::error::Result;
use crate::base::sync::{lock, map_all};
use crate::sim::engine::{Entrant, Job};

/// The lists start with day 1.
pub struct Returns {
    /// Empty where the prices have no dates.
    pub dates: Vec<String>,
    /// After each label, as many as its run has days. A day that begins without money has none.
    pub strategies: Vec<(String, Vec<Option<f64>>)>,
}

impl Returns {
    /// Of those of the entrants of `job` that are `wanted`.
    pub(super) fn of(
        job: &Job,
        wanted: impl Fn(&Entrant) -> bool,
        files: &TraceFiles,
    ) -> Result<Self> {
        let longest = Mutex::new(Vec::new());
        let play = |entrant: &Entrant| {
            let job = Job { entrants: std::slice::from_ref(entrant), runs: 0..1, ..job.clone() };
            let (mut balances, mut dates, mut returns) =
                (Balances::new(job.game), Vec::new(), Vec::new());
            first_run(&job, files, |day| {
                returns.push(balances.next(day).growth.map(|growth| growth - 1.0));
                dates.push(day.ledger.text.clone());
            })?;
            let mut longest = lock(&longest);
            if dates.len() > longest.len() {
                *longest = dates;
            }
            Ok((entrant.label.clone(), returns.into_iter().skip(1).collect()))
        };
        let entrants = job.entrants.iter().filter(|entrant| wanted(entrant)).collect();
        let strategies = map_all(entrants, play).into_iter().collect::<Result<_>>()?;
        Ok(Self { dates: lock(&longest).drain(..).skip(1).collect(), strategies })
    }
}
