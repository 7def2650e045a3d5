//! A [`Number`] that lasts from day to day, and is kept as exactly as all its values are known.

use super::number::Number;
use super::ratio::Ratio;
use crate::base::error::Result;
use crate::sim::kernel::{Builder, Range, State};

/// How exact all the values of a variable are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exactness {
    /// Whole numbers over this denominator.
    Over(u64),
    /// The nearest `f64` to an exact value.
    Nearest,
    Inexact,
}

impl Exactness {
    fn of(number: Number) -> Self {
        match number.ratio {
            Some(Ratio { denominator, divisor: None, .. }) => Self::Over(denominator),
            _ if number.is_exact => Self::Nearest,
            _ => Self::Inexact,
        }
    }

    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Over(a), Self::Over(b)) => {
                Ratio::common_denominator(a, b).map_or(Self::Nearest, Self::Over)
            }
            (Self::Inexact, _) | (_, Self::Inexact) => Self::Inexact,
            _ => Self::Nearest,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Variable {
    /// As it stands in the morning.
    pub value: Number,
    exactness: Exactness,
    float: State,
    /// The numerator, or the nearest `f64`.
    exact: State,
}

impl Variable {
    /// `initial` is a constant. `exactness` is the one that [`with_variables`] gives for it.
    pub fn new(g: &Builder, name: &str, initial: Number, exactness: Exactness) -> Self {
        let exactness = exactness.join(Exactness::of(initial));
        let state = |first| g.state(g.value(first).unwrap_or(f64::NAN), Range::ANY);
        let (float, exact) = (state(initial.float), state(exact_part(g, initial, exactness)));
        [float, exact].into_iter().for_each(|state| g.name(state, name));
        let value = match exactness {
            Exactness::Over(denominator) => {
                Number::new(g, float.value, Some(Ratio::new(exact.value, denominator)))
            }
            _ => Number {
                nearest: exact.value,
                is_exact: exactness == Exactness::Nearest,
                ..Number::inexact(float.value)
            },
        };
        Self { value, exactness, float, exact }
    }

    /// Says what it is by the evening, and gives the exactness that this calls for.
    pub fn set(&self, g: &Builder, next: Number) -> Exactness {
        let needed = self.exactness.join(Exactness::of(next));
        if needed == self.exactness {
            g.set(self.float, next.float);
            g.set(self.exact, exact_part(g, next, needed));
        }
        needed
    }

    pub fn exactness(&self) -> Exactness {
        self.exactness
    }
}

fn exact_part(g: &Builder, number: Number, exactness: Exactness) -> crate::sim::kernel::Id {
    match (exactness, number.ratio) {
        (Exactness::Over(denominator), Some(ratio)) => ratio.over(g, denominator),
        _ => number.nearest,
    }
}

/// Builds a graph with `count` variables, again and again until each is exact enough for what it
/// is set to. `build` gives its result, and for each variable what [`Variable::exactness`] and
/// [`Variable::set`] said.
pub fn with_variables<T>(
    count: usize,
    mut build: impl FnMut(&[Exactness]) -> Result<(T, Vec<[Exactness; 2]>)>,
) -> Result<T> {
    let mut exactness = vec![Exactness::Over(1); count];
    for pass in 0.. {
        let (built, found) = build(&exactness)?;
        if found.iter().all(|[assumed, needed]| assumed == needed) {
            return Ok(built);
        }
        // A denominator that grows with every pass, as that of a halved stake does, has no end.
        let settled = |&[assumed, needed]: &[Exactness; 2]| match pass {
            6.. => Exactness::Inexact,
            3.. if assumed != needed => needed.join(Exactness::Nearest),
            _ => needed,
        };
        exactness = found.iter().map(settled).collect();
    }
    unreachable!("an inexact variable holds any value")
}
