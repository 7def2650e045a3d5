//! [`Recent`]: the last few things that any thread has made, by what they were made from.

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::sync::Mutex;

use crate::base::sync::lock;

const MOST_KEPT: usize = 32;

pub struct Recent<Key, Value>(Mutex<VecDeque<(Key, Value)>>);

impl<Key, Value: Clone> Recent<Key, Value> {
    pub const fn new() -> Self {
        Self(Mutex::new(VecDeque::new()))
    }

    pub fn get<Like: PartialEq + ?Sized>(&self, key: &Like) -> Option<Value>
    where
        Key: Borrow<Like>,
    {
        let recent = lock(&self.0);
        recent.iter().find(|(known, _)| known.borrow() == key).map(|(_, value)| value.clone())
    }

    /// Forgets the oldest if there is no room.
    pub fn keep(&self, key: Key, value: Value) {
        let mut recent = lock(&self.0);
        recent.truncate(MOST_KEPT - 1);
        recent.push_front((key, value));
    }
}
