//! [`Placed`]: where a kernel in whole numbers keeps a state that is read from outside it.

use super::bounds::{Kept, Meaning};
use crate::base::lanes::Column;
use crate::sim::kernel::graph::{Graph, Id};

pub struct Placed {
    /// Its value in the task's graph.
    pub state: Id,
    pub(super) column: usize,
    meaning: Meaning,
}

impl Placed {
    /// Those of `kept` that `values` of the `graph` are made of.
    pub(super) fn all_behind(values: &[Id], graph: &Graph, kept: &[Kept]) -> Vec<Self> {
        let is_read = graph.needed(values.iter().copied(), false);
        let read = kept.iter().enumerate().filter(|(_, kept)| is_read[kept.state.value.index()]);
        read.map(|(column, kept)| Self { state: kept.state.value, column, meaning: kept.meaning })
            .collect()
    }

    /// Writes it as floating point would hold it, given the `own` columns of a tile.
    #[inline(always)]
    pub(super) fn widen(&self, own: &[Column<u32>], out: &mut Column) {
        let lanes = out.iter_mut().zip(own[self.column].iter().map(|&bits| bits as i32));
        match self.meaning {
            Meaning::Number => lanes.for_each(|(out, number)| *out = number.into()),
            Meaning::Mask | Meaning::Count => {
                lanes.for_each(|(out, bits)| *out = f64::from_bits(i64::from(bits) as u64));
            }
        }
    }
}
