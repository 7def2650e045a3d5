//! [`Known`]: finding a term that a graph has already.
//!
//! A term is noted beside the youngest value that it reads. That value has mostly just been made, so
//! the note is in the cache, as the place in a large hash table would not be.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Id, Node, Term};

/// The first value of a graph reads no other.
const NO_READER: Id = Id(0);

#[derive(Default)]
pub struct Known {
    /// For each value, the first few terms of which it is the youngest operand.
    readers: Vec<[Id; 3]>,
    /// All other terms, each with its [`hash`], so that growing reads no term again.
    others: HashTable<(u32, Id)>,
}

impl Known {
    pub fn with_capacity(terms: usize) -> Self {
        Self { readers: Vec::with_capacity(terms), others: HashTable::with_capacity(terms / 4) }
    }

    #[inline(always)]
    pub fn find(&self, term: &Term, nodes: &[Node]) -> Option<Id> {
        if let Some(operand) = youngest_operand(term) {
            for &reader in &self.readers[operand.index()] {
                if reader == NO_READER {
                    return None;
                } else if is_same(&nodes[reader.index()].term, term) {
                    return Some(reader);
                }
            }
        }
        let hash = hash(term);
        let is_it = |&(own, id): &(u32, Id)| own == hash && is_same(&nodes[id.index()].term, term);
        self.others.find(widened(hash), is_it).map(|&(_, id)| id)
    }

    /// Notes the graph's next value.
    #[inline(always)]
    pub fn add(&mut self, term: &Term, id: Id) {
        self.readers.push([NO_READER; 3]);
        let readers = youngest_operand(term).map(|operand| &mut self.readers[operand.index()]);
        match readers.into_iter().flatten().find(|reader| **reader == NO_READER) {
            Some(free) => *free = id,
            None => {
                let hash = hash(term);
                self.others.insert_unique(widened(hash), (hash, id), |old| widened(old.0));
            }
        }
    }
}

/// Most terms that differ do so in their inputs, which are the quicker to compare.
#[inline(always)]
fn is_same(one: &Term, other: &Term) -> bool {
    match (one, other) {
        (Term::Apply(op, inputs), Term::Apply(other, others)) => inputs == others && op == other,
        (Term::Constant(bits), Term::Constant(others)) => bits == others,
        _ => one == other,
    }
}

#[inline(always)]
fn youngest_operand(term: &Term) -> Option<Id> {
    match *term {
        Term::Apply(_, [a, b, c]) => Some(a.max(b).max(c)),
        Term::Assume(input, _) | Term::Window(_, input) => Some(input),
        _ => None,
    }
}

#[inline(always)]
fn hash(term: &Term) -> u32 {
    let wide = match term {
        // Round numbers differ only in their top bits, of which the hasher makes too little.
        Term::Constant(bits) => FxBuildHasher.hash_one(bits ^ bits >> 32),
        Term::Apply(op, [a, b, c]) => FxBuildHasher.hash_one((op, a, b, c)),
        _ => FxBuildHasher.hash_one(term),
    };
    (wide ^ wide >> 32) as u32
}

/// The table reads both ends of a hash.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
