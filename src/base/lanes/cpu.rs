//! Operations whose best form depends on the vector path, though their results do not.

#[cfg(target_arch = "x86_64")]
use super::path::Instructions;
use super::{Column, LANES, VectorPath, pick};

/// The path that a kernel is compiled for.
#[derive(Clone, Copy)]
pub struct Cpu {
    path: VectorPath,
    /// -0, which changes no number that it is added to. On AVX2 the compiler is not told so.
    secret_zero: f64,
}

impl VectorPath {
    /// Runs `kernel` compiled for this path. Only inlined code gets the path's instructions, so
    /// mark the closure, and all that its loops call, `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce(Cpu) -> R) -> R {
        match self.instructions {
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(features) => features.vectorize(
                #[inline(always)]
                || {
                    kernel(Cpu {
                        path: Self::of(Instructions::Avx2(features)),
                        secret_zero: std::hint::black_box(-0.0),
                    })
                },
            ),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(features) => features.vectorize(
                #[inline(always)]
                || {
                    kernel(Cpu {
                        path: Self::of(Instructions::Avx512(features)),
                        secret_zero: -0.0,
                    })
                },
            ),
            // Every 64-bit ARM processor has NEON, so the compiler uses it without being asked.
            _ => kernel(Cpu::PORTABLE),
        }
    }
}

/// From here on, every `f64` is a whole number.
const WHOLE: f64 = (1u64 << 52) as f64;

impl Cpu {
    pub const PORTABLE: Self = Self { path: VectorPath::PORTABLE, secret_zero: -0.0 };

    #[inline(always)]
    pub fn path(self) -> VectorPath {
        self.path
    }

    /// `old`, for storing back where it came from. If the compiler sees that, it uses a masked
    /// store, and AVX2's takes a dozen cycles on AMD's processors.
    #[inline(always)]
    pub fn kept(self, old: f64) -> f64 {
        old + self.secret_zero
    }

    /// Sets `cell` to `new` if `condition` holds.
    #[inline(always)]
    pub fn set_if(self, condition: bool, cell: &mut f64, new: f64) {
        *cell = pick(condition, new, self.kept(*cell));
    }

    /// The lanes of which `test` holds, from the last to the first. Quick when they are few.
    #[inline(always)]
    pub fn lanes_where(self, test: impl Fn(usize) -> bool) -> LaneSet {
        let mut marks = Column::filled(0);
        for lane in 0..LANES {
            marks[lane] = -i32::from(test(lane));
        }
        let mut words = [0; LANES / 64];
        for (word, marks) in words.iter_mut().zip(marks.as_chunks::<64>().0) {
            for (byte, eight) in marks.as_chunks().0.iter().enumerate() {
                *word |= u64::from(self.signs(*eight)) << (8 * byte);
            }
        }
        LaneSet(words)
    }

    /// Those of the first `count` lanes in which `mask` does not hold, in order, kept in `room`.
    #[inline(always)]
    pub fn clear_lanes<'a>(
        self,
        mask: &Column<u32>,
        count: usize,
        room: &'a mut [u8; LANES],
    ) -> &'a [u8] {
        let mut found = 0;
        for (first, marks) in (0..).step_by(64).zip(mask.as_chunks::<64>().0) {
            let mut clear = 0;
            for (byte, eight) in marks.as_chunks::<8>().0.iter().enumerate() {
                clear |= u64::from(!self.signs(pulp::cast(*eight))) << (8 * byte);
            }
            clear &= !u64::MAX.unbounded_shl(count.saturating_sub(first).min(64) as u32);
            // Eight at a time whether there are so many or not, since a loop's end is hard to predict.
            let lanes = found..found + clear.count_ones() as usize;
            for start in lanes.clone().step_by(8) {
                for lane in room[start..].iter_mut().take(8) {
                    *lane = first as u8 + clear.trailing_zeros() as u8;
                    clear &= clear.wrapping_sub(1);
                }
            }
            found = lanes.end;
        }
        &room[..found]
    }

    /// A bit for each mark that is negative. The compiler does not find this instruction by itself.
    #[inline(always)]
    fn signs(self, marks: [i32; 8]) -> u8 {
        #[cfg(target_arch = "x86_64")]
        if let Some(features) = self.path.avx2() {
            return features.avx._mm256_movemask_ps(pulp::cast(marks)) as u8;
        }
        (0..8).fold(0, |bits, bit| bits | marks[bit] & 1 << bit) as u8
    }

    /// The nearest whole number, ties to even.
    #[inline(always)]
    pub fn round(self, x: f64) -> f64 {
        if self.path.has_fused_multiply() {
            return x.round_ties_even();
        }
        pick(x.abs() < WHOLE, (x.abs() + WHOLE - WHOLE).copysign(x), x)
    }

    #[inline(always)]
    pub fn floor(self, x: f64) -> f64 {
        if self.path.has_fused_multiply() {
            return x.floor();
        }
        let nearest = self.round(x);
        nearest - pick(nearest > x, 1.0, 0.0)
    }

    #[inline(always)]
    pub fn ceil(self, x: f64) -> f64 {
        -self.floor(-x)
    }

    /// `a * b + c`, rounded once or twice: only for where the last bit cannot reach a result.
    #[inline(always)]
    pub fn loose_mul_add(self, a: f64, b: f64, c: f64) -> f64 {
        if self.path.has_fused_multiply() { a.mul_add(b, c) } else { a * b + c }
    }

    /// The polynomial with `coefficients`, lowest power first, as loose as [`Self::loose_mul_add`].
    #[inline(always)]
    pub fn loose_polynomial<const N: usize>(self, x: f32, coefficients: [f32; N]) -> f32 {
        let mut sum = coefficients[N - 1];
        for index in (0..N - 1).rev() {
            let term = coefficients[index];
            sum =
                if self.path.has_fused_multiply() { sum.mul_add(x, term) } else { sum * x + term };
        }
        sum
    }
}

/// Some lanes of a tile, from the last to the first.
pub struct LaneSet([u64; LANES / 64]);

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let word = self.0.iter().rposition(|&bits| bits != 0)?;
        let bit = self.0[word].ilog2();
        self.0[word] ^= 1 << bit;
        Some(64 * word + bit as usize)
    }
}

/// A small whole number to divide by, which gives its reciprocal to 105 bits.
///
/// The quotient of an `f64` and such a number is never within 2^-34 of a last place of a rounding
/// tie, so a product with that reciprocal rounds as the division does, in an eighth of the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Divisor(u32);

impl Divisor {
    pub fn new(divisor: u32) -> Self {
        Self(divisor)
    }

    #[inline(always)]
    pub fn value(self) -> f64 {
        self.0.into()
    }

    /// `[high, low]`, with which `x / divisor` is `fma(x, high, x * low)` for a whole `x`.
    pub fn reciprocal(self) -> [f64; 2] {
        let value = self.value();
        // Below the reciprocal, so that `low` is positive and an infinite `x` stays infinite.
        let high = (1.0 / value).next_down();
        [high, libm::fma(-high, value, 1.0) / value]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]
        #[test]
        fn the_reciprocal_divides_as_division_does(
            bits in any::<i64>(), shift in 10..64, divisor in prop_oneof![Just(100), 1..=1_000_000u32],
        ) {
            let x = (bits >> shift) as f64;
            let [high, low] = Divisor::new(divisor).reciprocal();
            prop_assert_eq!(libm::fma(x, high, x * low), x / f64::from(divisor));
        }

        #[test]
        fn a_large_whole_number_is_read_off_its_bits(bits in 0..=1i64 << 53, shift in prop_oneof![0..3, 0..54]) {
            prop_assert_eq!(crate::base::lanes::large_whole((bits >> shift) as f64), bits >> shift);
        }

        #[test]
        fn portable_rounding_is_the_standard_one(
            x in prop_oneof![any::<f64>(), (-40..40).prop_map(|n| f64::from(n) / 4.0)],
        ) {
            let cpu = Cpu::PORTABLE;
            prop_assert_eq!(cpu.round(x).to_bits(), x.round_ties_even().to_bits());
            prop_assert_eq!(cpu.floor(x).to_bits(), x.floor().to_bits());
            prop_assert_eq!(cpu.ceil(x).to_bits(), x.ceil().to_bits());
        }
    }
}
