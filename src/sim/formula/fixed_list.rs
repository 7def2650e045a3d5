//! [`FixedList`]: a list of numbers that never change, or a table of such lists.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::number::Number;
use super::ratio::Ratio;
use crate::base::error::Result;
use crate::base::money::{self, Fraction};
use crate::formats::document::{Node, Value};
use crate::sim::kernel::{Builder, Id, Mask, Op, Table};

/// With up to so many changes of value, comparing a position with each is quicker than looking it up,
/// and leaves the day in one piece of machine code.
const MOST_COMPARED: usize = 32;
/// The positions that one [`Op::InSet`] tells apart.
const SET_PLACES: usize = 63;

#[derive(Debug)]
pub struct FixedList {
    /// Row after row.
    numbers: Vec<Fraction>,
    /// The places of each row among them, if it is a table. Rows may differ in length.
    pub(super) rows: Option<Vec<Range<usize>>>,
    /// The numbers in parts of 1, if they have a common denominator, and else the nearest `f64`.
    table: Table,
    per_one: Option<u64>,
}

impl FixedList {
    /// Reads `node`, if it is a list.
    pub fn read(node: &Node) -> Result<Option<Self>> {
        let Value::List(items) = &node.value else { return Ok(None) };
        let is_table = items.iter().any(|item| matches!(item.value, Value::List(_)));
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        for row in if is_table { items } else { std::slice::from_ref(node) } {
            if row.items()?.is_empty() {
                return Err(row.error("has an empty list").help("give it a number, or more"));
            }
            rows.push(numbers.len()..numbers.len() + row.items()?.len());
            for entry in row.items()? {
                numbers.push(entry.number_or_flag()?);
            }
        }
        Ok(Some(Self { rows: is_table.then_some(rows), ..Self::of(numbers) }))
    }

    fn of(numbers: Vec<Fraction>) -> Self {
        let common =
            |so_far, number: &Fraction| Ratio::common_denominator(so_far, number.denom().to_u64()?);
        let in_parts = |per_one: u64| {
            let parts =
                numbers.iter().map(|number| money::to_f64(&(number * money::whole(per_one))));
            Table::new(Vec::from_iter(parts))
        };
        let exact = numbers.iter().try_fold(1, common).map(|per_one| (in_parts(per_one), per_one));
        let (table, per_one) = match exact.filter(|(table, _)| table.range.fits(53)) {
            Some((table, per_one)) => (table, Some(per_one)),
            None => (in_parts(1), None),
        };
        Self { numbers, rows: None, table, per_one }
    }

    /// As it is written under `key`.
    pub fn to_node(&self, key: &str) -> Node {
        let list = |numbers: &[Fraction]| {
            Node::of_list(key, numbers.iter().map(|number| Node::of_number(key, number)))
        };
        match &self.rows {
            Some(rows) => {
                Node::of_list(key, rows.iter().map(|row| list(&self.numbers[row.clone()])))
            }
            None => list(&self.numbers),
        }
    }

    /// The places of all its numbers.
    pub(super) fn places(&self) -> Range<usize> {
        0..self.numbers.len()
    }

    /// The number at `position` among those `places`. It may be anything at any other position.
    pub(super) fn get(&self, g: &Builder, places: Range<usize>, position: Id) -> Number {
        let value = look_up(g, &self.table, places, position);
        self.per_one.map_or(Number::inexact(value), |per_one| Number::in_units(g, value, per_one))
    }
}

/// What `part` gives for the row of this number.
pub(super) fn of_row(
    g: &Builder,
    rows: &[Range<usize>],
    row: Id,
    part: fn(&Range<usize>) -> usize,
) -> Id {
    let values = Vec::from_iter(rows.iter().map(|row| part(row) as f64));
    let step = values.get(1).map_or(0.0, |second| second - values[0]);
    match values.windows(2).all(|pair| pair[1] - pair[0] == step) {
        true if step == 0.0 => g.constant(values[0]),
        true => g.add(g.multiply(row, step), values[0]),
        false => look_up(g, &Table::new(values), 0..rows.len(), row),
    }
}

fn look_up(g: &Builder, table: &Table, places: Range<usize>, position: Id) -> Id {
    let numbers = &table.numbers[places.clone()];
    let changes = (1..numbers.len()).filter(|&at| numbers[at - 1] != numbers[at]);
    let starts = Vec::from_iter([0].into_iter().chain(changes).take(MOST_COMPARED + 2));
    let found = match bits_of(table, numbers.len()) {
        // A comparison and a choice for each change, against three steps for each set.
        Some(bits) if 3 * (bits + 1) * numbers.len().div_ceil(SET_PLACES) < 2 * starts.len() => {
            by_bits(g, numbers, bits, position)
        }
        _ if starts.len() > MOST_COMPARED + 1 => {
            g.lookup(table, g.add(position, places.start as f64))
        }
        _ => return by_halves(g, numbers, &starts, position),
    };
    g.assume(found, table.range.low, table.range.high)
}

/// The bits that the numbers of a `table` have, if they are counts and a part of this `length` is too
/// long for a few comparisons.
fn bits_of(table: &Table, length: usize) -> Option<usize> {
    let range = table.range;
    let are_counts = range.is_whole && range.low >= 0.0 && range.fits(32);
    (are_counts && length > MOST_COMPARED).then(|| ((range.high as u64) | 1).ilog2() as usize + 1)
}

/// Adds up the `bits` of the number, each from the set of the positions at which it is 1.
fn by_bits(g: &Builder, numbers: &[f64], bits: usize, position: Id) -> Id {
    let part = |bit: usize| {
        let is_set = |(first, numbers): (usize, &[f64])| {
            let set =
                numbers.iter().rev().fold(0, |set, &number| set << 1 | number as u64 >> bit & 1);
            (set != 0).then(|| Mask(g.apply(Op::InSet(set), &[g.subtract(position, first as f64)])))
        };
        let sets = (0..).step_by(SET_PLACES).zip(numbers.chunks(SET_PLACES)).filter_map(is_set);
        g.select(sets.fold(g.mask(false), |any, set| g.or(any, set)), (1_u64 << bit) as f64, 0.0)
    };
    (0..bits).map(part).fold(g.constant(0.0), |sum, part| g.add(sum, part))
}

/// `starts` are the places at which the stretches of equal `numbers` begin.
fn by_halves(g: &Builder, numbers: &[f64], starts: &[usize], position: Id) -> Id {
    let (lower, upper) = starts.split_at(starts.len() / 2);
    if lower.is_empty() {
        return g.constant(numbers[upper[0]]);
    }
    let [below, above] = [lower, upper].map(|half| by_halves(g, numbers, half, position));
    g.select(g.less(position, upper[0] as f64), below, above)
}
