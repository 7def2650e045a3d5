//! [`Saying`]: a sentence that a game has for whoever watches a run.

use std::sync::Arc;

use crate::sim::kernel::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// A person at once, and a replay.
    Now,
    /// A person once the run is over, and a replay.
    Afterwards,
    /// Only a replay, since it may give away what is hidden.
    Replay,
}

/// Makes a sentence of some values.
pub type Wording = Arc<dyn Fn(&[f64]) -> String + Send + Sync>;

/// Its parts are values of today in a graph, or outputs of a kernel.
#[derive(Clone)]
pub struct Saying<T = Id> {
    /// A mask.
    pub when: T,
    pub values: Vec<T>,
    pub words: Wording,
    pub audience: Audience,
}

impl<T: Copy> Saying<T> {
    pub fn map<U>(&self, mut convert: impl FnMut(T) -> U) -> Saying<U> {
        let (when, values) =
            (convert(self.when), self.values.iter().map(|&value| convert(value)).collect());
        Saying { when, values, words: self.words.clone(), audience: self.audience }
    }
}

/// A saying as it was said in a run.
#[derive(Clone, Debug)]
pub struct Said {
    /// It counts up through the run.
    pub number: u64,
    pub day: u32,
    pub audience: Audience,
    pub text: String,
}
