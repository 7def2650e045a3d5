//! [`Reading`]: what is kept of each word as it is drawn, which saves a second pass over them all.

#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// The word plus this, wrapping around.
    Plus(u32),
    /// 1 if the word is at least this, and else 0.
    AtLeast(u32),
    /// Which of so many equal shares of the words it is in, from 0.
    Share(u32),
}

impl Reading {
    pub const WORD: Self = Self::Plus(0);

    #[inline(always)]
    pub fn of(self, word: u32) -> u32 {
        match self {
            Self::Plus(offset) => word.wrapping_add(offset),
            Self::AtLeast(threshold) => u32::from(word >= threshold),
            Self::Share(count) => ((u64::from(word) * u64::from(count)) >> 32) as u32,
        }
    }
}
