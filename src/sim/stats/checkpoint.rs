//! The days on which runs are looked at: every day up to 32, then 16 days to each doubling.

const SIGNIFICANT_BITS: u32 = 5;
const PER_DOUBLING: usize = 1 << (SIGNIFICANT_BITS - 1);

/// The number of the first checkpoint on or after `day`.
#[inline]
pub fn index(day: u32) -> usize {
    let shift = (u32::BITS - day.leading_zeros()).saturating_sub(SIGNIFICANT_BITS);
    let rounded_up = (u64::from(day) + (1 << shift) - 1) >> shift;
    shift as usize * PER_DOUBLING + rounded_up as usize
}

/// The day of checkpoint number `index`.
#[inline]
pub fn day(index: usize) -> u64 {
    let shift = (index / PER_DOUBLING).saturating_sub(1);
    ((index - shift * PER_DOUBLING) as u64) << shift
}

/// The checkpoints before `last`, then `last` itself.
pub fn days_to(last: u32) -> impl Iterator<Item = u32> {
    (0..index(last)).map(|index| day(index) as u32).chain([last])
}
