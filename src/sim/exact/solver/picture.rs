//! A policy as maps of its orders, over the two signs that tell most about them.

use rustc_hash::FxHashMap;

use super::menu::{QUIT, QUITS};
use super::policy::Policy;
use super::term::Term;
use crate::sim::game::Schema;
use crate::sim::strategy::{MapAxis, Picture, PolicyMap};

/// Of the values along one side of a map.
const MOST_VALUES: usize = 101;
const MOST_MAPS: usize = 6;

/// `leading` has the places of the signs, from the one that explains most.
pub fn picture(policy: &Policy, leading: &[usize], schema: &Schema) -> Option<Picture> {
    let situations = (0..policy.rules.len() as u32)
        .filter(|&situation| policy.rules[situation as usize].is_decision);
    // Where the days left count, it is what is done with the most.
    let decided = |situation: u32| {
        (situation, policy.stages(situation).last().map_or(QUITS, |stage| stage.choice))
    };
    let drawing = Drawing { policy, schema, rules: situations.map(decided).collect() };
    let signs =
        Vec::from_iter(leading.iter().copied().filter(|&sign| drawing.values(sign).len() > 1));
    let parts = Term::of_decisions(schema);
    let maps = parts
        .iter()
        .enumerate()
        .skip(QUIT)
        .filter_map(|(part, term)| drawing.map(part, term, &signs));
    Some(Vec::from_iter(maps.take(MOST_MAPS))).filter(|maps| !maps.is_empty()).map(Picture::Maps)
}

struct Drawing<'a> {
    policy: &'a Policy,
    schema: &'a Schema,
    /// Each situation with its decision.
    rules: Vec<(u32, u32)>,
}

impl Drawing<'_> {
    fn term(&self, sign: usize) -> Term {
        Term::of_sign(self.schema, self.policy.signs[sign])
    }

    /// Those of a `sign` that are drawn, rising.
    fn values(&self, sign: usize) -> Vec<f64> {
        let mut values = Vec::from_iter(
            self.rules.iter().map(|&(situation, _)| self.policy.situations.get(situation, sign)),
        );
        values.sort_unstable_by(f64::total_cmp);
        values.dedup_by_key(|value| value.to_bits());
        values.iter().copied().step_by(values.len().div_ceil(MOST_VALUES).max(1)).collect()
    }

    /// A flag that goes by three signs or more is drawn as the least of the first at which it is raised.
    fn map(&self, part: usize, term: &Term, signs: &[usize]) -> Option<PolicyMap> {
        let Self { policy, rules, .. } = self;
        let order = |decision: u32| policy.decisions.get(decision, part);
        rules.iter().find(|(_, decision)| order(*decision) != 0.0)?;
        let is_flag = rules.iter().all(|(_, decision)| [0.0, 1.0].contains(&order(*decision)));
        let threshold = signs.first().copied().filter(|_| is_flag && signs.len() > 2);
        let sides = &signs[usize::from(threshold.is_some())..];
        let [x, y] = [Some(*sides.first()?), sides.get(1).copied()];
        let [columns, rows] = [x, y].map(|sign| sign.map_or(vec![0.0], |sign| self.values(sign)));
        let [column_of, row_of] = [&columns, &rows].map(|values| {
            FxHashMap::from_iter(values.iter().map(|value| value.to_bits()).zip(0..))
        });
        let mut cells = vec![Vec::new(); columns.len() * rows.len()];
        for &(situation, decision) in rules {
            let value = |sign: Option<usize>| {
                sign.map_or(0.0, |sign| policy.situations.get(situation, sign))
            };
            let place = column_of.get(&value(x).to_bits()).zip(row_of.get(&value(y).to_bits()));
            let Some((column, row)): Option<(&usize, &usize)> = place else { continue };
            cells[row * columns.len() + column].extend(match threshold {
                Some(_) => (order(decision) != 0.0).then(|| value(threshold)),
                None => Some(order(decision)),
            });
        }
        let is_mean = threshold.is_none() && cells.iter().any(|cell| cell.len() > 1);
        let summed_up = |cell: &Vec<f64>| match threshold {
            Some(_) => cell.iter().copied().reduce(f64::min),
            None => (!cell.is_empty()).then(|| cell.iter().sum::<f64>() / cell.len() as f64),
        };
        let of_threshold = threshold.map(|sign| self.term(sign));
        let title = match &of_threshold {
            Some(sign) => format!("{} from this {} on", term.name, sign.name),
            None if is_mean => format!("{}, on average", term.name),
            None => term.name.clone(),
        };
        let shown = of_threshold.as_ref().unwrap_or(term);
        let axis = |sign: Option<usize>, values: &[f64]| match sign.map(|sign| self.term(sign)) {
            Some(term) => MapAxis {
                values: values.iter().map(|&value| term.shown(value)).collect(),
                name: term.name,
            },
            None => MapAxis { name: String::new(), values: vec![String::new()] },
        };
        let cells = cells
            .iter()
            .map(|cell| summed_up(cell).map(|value| (value, shown.shown(value))))
            .collect();
        Some(PolicyMap { title, x: axis(x, &columns), y: axis(y, &rows), cells })
    }
}
