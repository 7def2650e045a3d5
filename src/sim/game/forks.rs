//! [`Forks`]: following each way in which a roughly known value may have been rounded or compared.
//!
//! Brackets alone forget that two values came from the same one. If 3 or 4 of 10 items are sold,
//! they leave 6 or 7 in stock beside either takings, and the doubt grows from day to day. With a
//! fork, each branch is exact, and a ledger's cash tells which one was taken.

use super::bracket::Bracket;
use crate::sim::kernel::{Op, TRUE};

/// A whole number that may be more values than this is left as a bracket.
const MOST_VALUES: f64 = 4.0;

/// One path through the forks of a day, which is worked out again for each path.
#[derive(Default)]
pub struct Forks {
    path: Vec<Fork>,
    /// The forks that have been passed this time.
    passed: usize,
}

struct Fork {
    taken: usize,
    branches: usize,
}

impl Forks {
    /// On this path, the `result` of `op`.
    pub fn follow(&mut self, op: Op, result: Bracket) -> Bracket {
        let values = result.high - result.low + 1.0;
        match op {
            _ if result.is_exact() => result,
            Op::Less | Op::AtMost | Op::Equal | Op::Unequal => {
                Bracket::exactly([0.0, TRUE][self.branch(2)])
            }
            Op::Floor | Op::Ceil | Op::Round if values <= MOST_VALUES => {
                Bracket::exactly(result.low + self.branch(values as usize) as f64)
            }
            _ => result,
        }
    }

    fn branch(&mut self, branches: usize) -> usize {
        if self.passed == self.path.len() {
            self.path.push(Fork { taken: 0, branches });
        }
        self.passed += 1;
        self.path[self.passed - 1].taken
    }

    /// Goes on to the next path. False if all have been followed.
    pub fn advance(&mut self) -> bool {
        self.passed = 0;
        while let Some(Fork { taken, branches }) = self.path.pop() {
            if taken + 1 < branches {
                self.path.push(Fork { taken: taken + 1, branches });
                return true;
            }
        }
        false
    }
}
