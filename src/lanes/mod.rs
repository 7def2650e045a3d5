//! Runs side by side: columns of lanes, and the vector instructions that work on them.
//!
//! A batch of runs is cut into tiles of [`LANES`] runs. One tile's columns fit the first-level
//! cache, and loops over them have a fixed length that the compiler vectorises.

pub mod maths;
mod path;
mod sheet;

pub use path::{Cpu, Divisor, VectorPath};
pub use sheet::{Column, LANES, Sheet, locate};

/// `a` if `condition`, else `b`. Both are worked out first, so a lane loop keeps no branch.
#[inline(always)]
pub fn pick<T>(condition: bool, a: T, b: T) -> T {
    std::hint::select_unpredictable(condition, a, b)
}

/// 1 or 0.
#[inline(always)]
pub fn flag(condition: bool) -> f64 {
    pick(condition, 1.0, 0.0)
}

/// The smaller of two numbers, in one instruction; `b` if either is NaN.
#[inline(always)]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger of two numbers, in one instruction; `b` if either is NaN.
#[inline(always)]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The lanes of which `test` holds, in order. Quick when they are few.
#[inline(always)]
pub fn lanes_where(test: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut bytes = [0u8; LANES];
    for lane in 0..LANES {
        bytes[lane] = test(lane).into();
    }
    let mut bits = 0u128;
    for (index, eight) in bytes.as_chunks().0.iter().enumerate() {
        // The product gathers the low bit of each byte into the top byte.
        bits |= u128::from(u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
            << (8 * index);
    }
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
