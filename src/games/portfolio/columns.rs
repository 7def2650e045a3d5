//! A file's columns of numbers, and how each moves when the bars are resampled.

use crate::base::error::{Error, Result};
use crate::base::lanes::{Cpu, max, min, pick};
use crate::base::text;
use crate::formats::data::headings;
use crate::formats::document::Node;
use crate::formats::prices::{Bars, OtherColumn};
use crate::sim::kernel::Table;

/// A number for each bar.
#[derive(Clone)]
pub struct BarValues {
    pub name: String,
    pub values: Table,
    /// A power of ten over which all its values are whole, if there is one of a useful size.
    pub denominator: Option<u64>,
    pub motion: Motion,
    /// Why no rule can read it, if none can.
    pub fault: Option<Error>,
    /// Whether it is of a wide file, and so has values whether or not its asset is listed.
    pub is_shared: bool,
}

/// What becomes of a column when the bars are resampled.
#[derive(Clone)]
pub enum Motion {
    /// Its change goes with its bar, as a price's does.
    Index,
    /// Its value goes with its bar, as a signal's does.
    Value,
    /// It stays with its date, as a plan of deposits does.
    Fixed,
    /// The user must say. This is the question.
    Unknown(Error),
}

impl BarValues {
    pub fn of_prices(name: &str, values: Vec<f64>) -> Self {
        let (denominator, values) = (denominator(&values), Table::new(values));
        Self {
            name: name.to_owned(),
            values,
            denominator,
            motion: Motion::Index,
            fault: None,
            is_shared: false,
        }
    }
}

/// The columns that `[rules.data]` lists for each [`Motion`].
pub struct Motions<'a>(Vec<(String, Motion, &'a Node)>);

impl<'a> Motions<'a> {
    pub const KEYS: [&'static str; 3] = ["indexes", "values", "fixed"];

    pub fn read(data: &'a Node, files: &[Bars]) -> Result<Self> {
        let known = files.iter().flat_map(|bars| bars.volume.iter().chain(&bars.others));
        let known = known.map(|column| column.name.as_str());
        let mut listed: Vec<(String, Motion, &Node)> = Vec::new();
        for (key, motion) in
            Self::KEYS.into_iter().zip([Motion::Index, Motion::Value, Motion::Fixed])
        {
            for node in data.read(key, Node::items)?.unwrap_or_default() {
                let name = text::slug(node.text()?);
                if !known.clone().any(|known| known == name) {
                    return Err(Error::unknown("column", node.text()?, known).at(&node.place));
                }
                if listed.iter().any(|(other, _, list)| *other == name && list.key != key) {
                    let error = Error::input(format!("`{name}` is in two lists")).at(&node.place);
                    return Err(error.help("keep it in one of `indexes`, `values` and `fixed`"));
                }
                listed.push((name, motion.clone(), node));
            }
        }
        Ok(Self(listed))
    }

    /// `other`, which was taken out of `bars`, with the motion that is listed or else evident.
    pub fn column(&self, other: OtherColumn, bars: &Bars) -> Result<BarValues> {
        let OtherColumn { name, mut values, fault, is_price } = other;
        let listed = self.0.iter().find(|(listed, ..)| *listed == name);
        let is_index = match listed {
            Some((_, motion, _)) => matches!(motion, Motion::Index),
            None => {
                (is_price || headings::is_index(&name)) && !values.iter().any(|&value| value < 0.0)
            }
        };
        let mut motion = match listed {
            Some((_, motion, _)) => motion.clone(),
            None if is_index => Motion::Index,
            None if name == "volume" || cannot_be_an_index(&values) => Motion::Value,
            None => Motion::Unknown(question(&name, bars)),
        };
        if is_index {
            // No index is 0, so that stands for a missing value.
            values.iter_mut().filter(|value| **value <= 0.0).for_each(|value| *value = f64::NAN);
            if let Some(row) = (bars.first..values.len()).find(|&row| values[row].is_nan()) {
                let gap = Error::input(format!("the index `{name}` is missing, or not above 0"))
                    .at(&bars.place(row))
                    .help("fill it in, or leave these rows out with `from` and `to`");
                if listed.is_some() {
                    return Err(fault.unwrap_or(gap));
                }
                motion = Motion::Unknown(gap);
            }
        }
        Ok(BarValues { motion, fault, ..BarValues::of_prices(&name, values) })
    }
}

/// An index stays above 0, takes many values, and is near where it last was.
fn cannot_be_an_index(values: &[f64]) -> bool {
    // Zeros at either end may stand for missing values.
    let is_filled = |value: &f64| *value != 0.0 && !value.is_nan();
    let start = values.iter().position(is_filled).unwrap_or(0);
    let end = values.iter().rposition(is_filled).map_or(0, |last| last + 1);
    let numbers =
        Vec::from_iter(values[start..end].iter().copied().filter(|value| !value.is_nan()));
    if numbers.iter().any(|&value| value <= 0.0) || numbers.iter().all(|&value| value == numbers[0])
    {
        return true;
    }
    // A value that forgets the last one moves by more than its own spread.
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let spread: f64 = numbers.iter().map(|value| (value - mean) * (value - mean)).sum();
    let moves: f64 = numbers.windows(2).map(|pair| (pair[1] - pair[0]) * (pair[1] - pair[0])).sum();
    numbers.len() >= 50 && moves > spread
}

fn question(name: &str, bars: &Bars) -> Error {
    let flag =
        |key| format!("--set {}", text::shell_word(&format!("rules.data.{key}=[\"{name}\"]")));
    Error::input(format!(
        "the column `{name}` of {} must move with its bar, and may be an index or a plain value",
        bars.file.name()
    ))
    .help(format!(
        "list it under [rules.data]:\n{}, if it grows by returns, as prices and inflation do\n\
         {}, if it is a plain value, as a signal or a rate is\n{}, if it belongs to the calendar",
        flag("indexes"),
        flag("values"),
        flag("fixed")
    ))
}

/// Resampled prices are rounded to it as well, so it gives even the smallest value seven digits.
fn denominator(values: &[f64]) -> Option<u64> {
    let (mut least, mut most) = ([f64::MAX; 8], [0.0; 8]);
    // Eight at a time, and with no branch, so that both loops vectorise.
    for sizes in values.chunks(8) {
        for ((least, most), size) in least.iter_mut().zip(&mut most).zip(sizes) {
            *least = min(pick(size.abs() > 0.0, size.abs(), f64::MAX), *least);
            *most = max(size.abs(), *most);
        }
    }
    let (least, most) = (least.into_iter().fold(f64::MAX, min), most.into_iter().fold(0.0, max));
    let is_whole = |below: f64| {
        let is_off = |size: f64| (size > 0.0) & (Cpu::PORTABLE.round(size * below) / below != size);
        let has_one_off =
            |some: &[f64]| some.iter().fold(false, |any, one| any | is_off(one.abs()));
        !values.chunks(64).any(has_one_off)
    };
    let powers = (2..=10).map(|digits| 10u64.pow(digits));
    let mut useful =
        powers.filter(|&below| least * below as f64 >= 1e6 && most * below as f64 <= 1e12);
    useful.find(|&below| is_whole(below as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denominator_keeps_every_digit() {
        assert_eq!(denominator(&[100.34, 806.19, f64::NAN]), Some(10_000));
        assert_eq!(denominator(&[1.07219, 1.2345678]), Some(10_000_000));
        assert_eq!(denominator(&[1.0 / 3.0, 2.0]), None);
        assert_eq!(denominator(&[1e-10, 2e-10]), None);
    }
}
