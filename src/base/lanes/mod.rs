//! Runs side by side: columns of lanes, and the vector instructions that work on them.
//!
//! A batch of runs is cut into tiles of [`LANES`] runs. One tile's columns fit the first-level
//! cache, and loops over them have a fixed length that the compiler vectorises. A
//! [`ColumnStore`] holds each tile's [`Column`]s. A [`VectorPath`] runs a loop with its own
//! instructions, and hands it a [`Cpu`] for the operations that differ between paths.

mod columns;
mod cpu;
pub mod maths;
mod path;

pub use columns::{Column, ColumnStore, LANES, locate};
pub use cpu::{Cpu, Divisor};
pub use path::VectorPath;

/// `a` if `condition`, else `b`. Both are worked out first, so a lane loop keeps no branch.
#[inline(always)]
pub fn pick<T>(condition: bool, a: T, b: T) -> T {
    std::hint::select_unpredictable(condition, a, b)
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

/// A whole number below 2^51 in size, read off its bits: a cast would check its range.
#[inline(always)]
pub fn whole(number: f64) -> i64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    ((number + SHIFT).to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64)
}

/// The same for a whole number from 0 to 2^53. The bits of one from 2^52 on go up by 1 as it does.
#[inline(always)]
pub fn large_whole(number: f64) -> i64 {
    const FROM: i64 = 1 << 52;
    let beyond = |number: f64| number.to_bits() as i64 - (FROM as f64).to_bits() as i64;
    pick(number < FROM as f64, beyond(number + FROM as f64), beyond(number) + FROM)
}

/// Whether any of `count` numbers has its sign set. It vectorises better than a comparison.
#[inline(always)]
pub fn any_negative(count: usize, number: impl Fn(usize) -> f64) -> bool {
    let mut signs = 0;
    for index in 0..count {
        signs |= number(index).to_bits();
    }
    signs >> 63 == 1
}
