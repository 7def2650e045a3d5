//! The mean of a value over the day's luck, from the chances of the draws.
//!
//! The luck is cut into pieces until the value is fixed in each, so a lottery of a billion tickets
//! takes about sixty. What is still open when the work is spent widens the answer, and so does
//! whatever else the value reads.

use std::ops::Range as Span;

use crate::sim::game::{Distribution, Expected};
use crate::sim::kernel::{Graph, Id, Narrowed, Range, unknowns};

/// The most pieces: for a value that reads luck alone, and for one that can never be fixed.
const MOST_PIECES: [usize; 2] = [500, 40];

/// A draw that nobody sees before acting, and its value in a graph.
#[derive(Clone, Copy)]
pub struct UnseenDraw<'a> {
    pub input: Id,
    pub distribution: &'a Distribution,
}

impl UnseenDraw<'_> {
    /// The same `draws` in another graph, where their values are `inputs`.
    pub fn moved(draws: &[Self], inputs: &[Id]) -> Vec<Self> {
        draws.iter().zip(inputs).map(|(&draw, &input)| Self { input, ..draw }).collect()
    }
}

pub struct Expectation {
    /// The least and the most that the mean may be, whatever else the value reads.
    pub mean: [f64; 2],
    /// What the value is in each piece.
    pub outcomes: Vec<Range>,
}

/// Some of the day's luck.
struct Piece {
    /// The outcomes of each draw, by their numbers.
    spans: Vec<Span<u64>>,
    chance: f64,
    value: Range,
    /// The draw to cut it along, while the value depends on one.
    cut: Option<usize>,
}

impl Piece {
    fn new(graph: &Graph, value: Id, draws: &[UnseenDraw], spans: Vec<Span<u64>>) -> Self {
        let inputs = draws.iter().map(|draw| draw.input);
        let narrowed =
            Narrowed::new(graph, &Vec::from_iter([value].into_iter().chain(inputs)), |id| {
                let place = draws.iter().position(|draw| draw.input == id)?;
                Some(draws[place].distribution.input_in(&spans[place]))
            });
        let chance = |place: usize| draws[place].distribution.chance_of(&spans[place]);
        let read = unknowns(&narrowed.graph, &narrowed.values[..1]);
        let is_open = |&place: &usize| {
            spans[place].end - spans[place].start > 1 && read.contains(&narrowed.values[1 + place])
        };
        Self {
            chance: (0..draws.len()).map(chance).product(),
            value: narrowed.range(0),
            cut: (0..draws.len()).filter(is_open).max_by(|&a, &b| chance(a).total_cmp(&chance(b))),
            spans,
        }
    }

    /// How much it leaves open of the mean.
    fn doubt(&self) -> f64 {
        self.chance * (self.value.high - self.value.low).min(1e300)
    }
}

impl Expectation {
    /// That of a value which is either this one or the `other`.
    pub fn or(mut self, other: Self) -> Self {
        self.outcomes.extend(other.outcomes);
        Self { mean: [self.mean[0].min(other.mean[0]), self.mean[1].max(other.mean[1])], ..self }
    }

    /// That of `value`, for about as much `work` as copying so many terms.
    pub fn of(graph: &Graph, value: Id, draws: &[UnseenDraw], work: usize) -> Self {
        let read = unknowns(graph, &[value]);
        let draws = Vec::from_iter(draws.iter().filter(|draw| read.contains(&draw.input)).copied());
        let most_pieces = MOST_PIECES[usize::from(draws.len() < read.len())];

        let inputs = draws.iter().map(|draw| draw.input);
        let alone =
            Narrowed::new(graph, &Vec::from_iter([value].into_iter().chain(inputs)), |_| None);
        let draws = UnseenDraw::moved(&draws, &alone.values[1..]);
        let piece = |spans| Piece::new(&alone.graph, alone.values[0], &draws, spans);

        let mut pieces =
            vec![piece(draws.iter().map(|draw| 0..draw.distribution.outcomes()).collect())];
        for _ in 1..most_pieces.min(work / (2 * alone.graph.len())) {
            let open =
                pieces.iter().enumerate().filter_map(|(place, piece)| Some((place, piece.cut?)));
            let by_doubt = |a: &(usize, usize), b: &(usize, usize)| {
                pieces[a.0].doubt().total_cmp(&pieces[b.0].doubt())
            };
            let Some((place, cut)) = open.max_by(by_doubt) else { break };
            let spans = pieces.swap_remove(place).spans;
            let Span { start, end } = spans[cut];
            for half in [start..start.midpoint(end), start.midpoint(end)..end] {
                if draws[cut].distribution.chance_of(&half) > 0.0 {
                    let mut spans = spans.clone();
                    spans[cut] = half;
                    pieces.push(piece(spans));
                }
            }
        }
        let mean = |end: fn(&Range) -> f64| {
            let terms = || pieces.iter().map(|piece| piece.chance * end(&piece.value));
            let (sum, size) = (terms().sum::<f64>(), terms().map(f64::abs).sum::<f64>());
            if sum.abs() < Expected::TOLERANCE * size { 0.0 } else { sum }
        };
        Self {
            mean: [mean(|value| value.low), mean(|value| value.high)],
            outcomes: pieces.iter().map(|piece| piece.value).collect(),
        }
    }
}
