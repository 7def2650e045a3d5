//! Tallies that all workers share, so that memory does not grow with the number of threads.

use std::mem::take;
use std::sync::Mutex;

use crate::base::sync::lock;
use crate::sim::stats::{Score, Tally};

/// The size of all the workers' own tallies together: about 12 MB.
const OWN_SIZE: usize = 160_000;

pub struct SharedTallies {
    tallies: Vec<Mutex<Tally>>,
    allowance: usize,
}

impl SharedTallies {
    pub fn new(entrants: usize, workers: usize) -> Self {
        let tallies = (0..entrants).map(|_| Mutex::default()).collect();
        Self { tallies, allowance: OWN_SIZE / (entrants * workers).max(1) }
    }

    /// Takes over a worker's `own` tally if it has grown too large.
    pub fn relieve(&self, entrant: usize, own: &mut Tally) {
        if own.size() > self.allowance {
            lock(&self.tallies[entrant]).merge(take(own));
        }
    }

    pub fn give_to(self, scores: &mut [Score]) {
        for (score, shared) in scores.iter_mut().zip(&self.tallies) {
            score.tally.merge(take(&mut lock(shared)));
        }
    }
}
