//! Values that come from outside the graph and do not depend on how a run is played: luck, and
//! what follows from luck alone. They are made for a chunk of 16 days at a time.

use std::sync::Arc;

use super::range::Range;
use crate::base::lanes::{Column, Cpu, VectorPath};
use crate::base::luck::{self, CHUNK_DAYS, Key, Reading};

/// A column for each day of a chunk.
pub type Chunk<T> = [Column<T>; CHUNK_DAYS];

/// Writes the values of some runs, one to a lane, for the chunk of that number, from 0.
pub type Fill<T> = Box<dyn FnMut(&[u64], u32, &mut Chunk<T>) + Send>;

/// One value for each run and day.
#[derive(Clone)]
pub struct Source<T> {
    /// Sources of the same name give the same values, so these are made once for all of them.
    pub name: Arc<str>,
    pub range: Range,
    /// Whether it is bare words, which vector instructions make anew faster than memory gives them back.
    pub is_words: bool,
    /// Makes one thread's [`Fill`], given the seed.
    pub start: Arc<dyn Fn(u64, VectorPath) -> Fill<T> + Send + Sync>,
}

impl<T: 'static> Source<T> {
    pub fn new<F: FnMut(&[u64], u32, &mut Chunk<T>) + Send + 'static>(
        name: String,
        range: Range,
        start: impl Fn(u64, VectorPath) -> F + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            range,
            is_words: false,
            start: Arc::new(move |seed, path| Box::new(start(seed, path))),
        }
    }

    /// What `convert` makes of each day's word of the luck whose key `key` makes of the seed. It is
    /// compiled for the vector path, so it should be marked `#[inline(always)]`.
    pub fn of_words(
        name: String,
        range: Range,
        key: impl Fn(u64) -> Key + Send + Sync + 'static,
        convert: impl Fn(Cpu, &Column<u32>, &mut Column<T>) + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::new(format!("{name} from {:?}", key(0)), range, move |seed, path| {
            let (key, convert, mut words) =
                (key(seed), convert.clone(), Box::<Chunk<u32>>::default());
            move |runs: &[u64], chunk: u32, out: &mut Chunk<T>| {
                luck::draw(key, path, runs, chunk.into(), Reading::WORD, &mut words);
                path.run(
                    #[inline(always)]
                    |cpu| {
                        for day in 0..CHUNK_DAYS {
                            convert(cpu, &words[day], &mut out[day]);
                        }
                    },
                );
            }
        })
    }
}

impl<T: Copy + Default + Send + 'static> Source<T> {
    /// The source whose value on each day is this one's of the next.
    fn tomorrow(&self) -> Self {
        let today = self.start.clone();
        Self::new(format!("{} of tomorrow", self.name), self.range, move |seed, path| {
            let (mut fill, mut next) = (today(seed, path), Box::<Chunk<T>>::default());
            move |runs: &[u64], chunk: u32, out: &mut Chunk<T>| {
                fill(runs, chunk, out);
                fill(runs, chunk + 1, &mut next);
                out.copy_within(1.., 0);
                out[CHUNK_DAYS - 1] = next[0];
            }
        })
    }
}

#[derive(Clone)]
pub enum Input {
    /// The bits of an `i32`, which takes half the room.
    Narrow(Source<u32>),
    Wide(Source<f64>),
}

impl Input {
    pub fn name(&self) -> &str {
        match self {
            Self::Narrow(source) => &source.name,
            Self::Wide(source) => &source.name,
        }
    }

    pub fn range(&self) -> Range {
        match self {
            Self::Narrow(source) => source.range,
            Self::Wide(source) => source.range,
        }
    }

    /// The same values, a day early.
    pub fn tomorrow(&self) -> Self {
        match self {
            Self::Narrow(source) => Self::Narrow(source.tomorrow()),
            Self::Wide(source) => Self::Wide(source.tomorrow()),
        }
    }

    /// Each day's word of the luck with that `key`, less 2^31: processors widen only signed words.
    pub fn centred_words(key: impl Fn(u64) -> Key + Send + Sync + 'static) -> Self {
        let range = Range::whole(i32::MIN.into(), i32::MAX.into());
        let source = Source::new(format!("{:?}", key(0)), range, move |seed, path| {
            let key = key(seed);
            move |runs: &[u64], chunk: u32, out: &mut Chunk<u32>| {
                luck::draw(key, path, runs, chunk.into(), Reading::Plus(1 << 31), out)
            }
        });
        Self::Narrow(Source { is_words: true, ..source })
    }
}
