//! A policy in a few sentences, which are the leaves of a small tree that is fitted to its own games.

use super::induction::{Plan, choice};
use super::menu::{CHOICE, IDLE, ORDERS, QUIT, QUITS};
use super::policy::Policy;
use super::stationary::STOPS;
use super::term::Term;
use crate::base::luck::{Key, WORDS};
use crate::base::text;
use crate::sim::exact::chain::Chain;
use crate::sim::game::{Kind, Schema};

/// Games are played until they have had so many days, and no game is followed for longer.
const DAYS_SAMPLED: usize = 20_000;
const MOST_LEAVES: usize = 8;
/// A leaf is split only if that explains this share of how all decisions differ.
const LEAST_GAIN: f64 = 0.005;

/// A decision that the policy has made in one of its games.
struct Case {
    /// The values of the signs, and last the days left if they count.
    seen: Vec<f64>,
    decision: u32,
}

pub struct Lessons {
    pub sentences: Vec<String>,
    /// The places of the signs, from the one that explains most.
    pub leading_signs: Vec<usize>,
}

impl Lessons {
    pub fn new(
        policy: &Policy,
        (chain, plan): (&Chain, &Plan),
        schema: &Schema,
        day_limit: u32,
    ) -> Self {
        let mut signs =
            Vec::from_iter(policy.signs.iter().map(|&sign| Term::of_sign(schema, sign)));
        signs.extend(policy.has_stages().then(Term::days_left));
        let cases = sample(policy, chain, plan, day_limit);
        let tree = Tree::new(policy, &cases, signs.len());
        let (leaves, gains) = tree.grow();
        let mut leading_signs = Vec::from_iter(0..policy.signs.len());
        leading_signs.sort_by(|&a, &b| gains[b].total_cmp(&gains[a]));
        let parts = Term::of_decisions(schema);
        let sentence = |leaf: &Leaf| {
            let advice = advice(policy, &parts, &leaf.cases);
            let telling = (0..signs.len()).filter(|&sign| leaf.is_split_by[sign]);
            let conditions = telling
                .map(|sign| condition(&signs[sign], leaf.cases.iter().map(|case| case.seen[sign])));
            match Vec::from_iter(conditions).join(" and ") {
                always if always.is_empty() => format!("{}.", text::capital(&advice)),
                conditions => format!("Where {conditions}: {advice}."),
            }
        };
        let mut sentences =
            Vec::from_iter(leaves.iter().filter(|leaf| !leaf.cases.is_empty()).map(sentence));
        let is_rough = leaves
            .iter()
            .any(|leaf| leaf.cases.iter().any(|case| case.decision != leaf.cases[0].decision));
        if sentences.is_empty() {
            sentences.push("No order makes any difference in its games.".into());
        } else if is_rough || policy.rules.len() > leaves.len() {
            sentences.push(
                "That sums up a sample of its own games. Every rule is in policy.csv, which --out writes."
                    .into(),
            );
        }
        Self { sentences, leading_signs }
    }
}

fn sample(policy: &Policy, chain: &Chain, plan: &Plan, day_limit: u32) -> Vec<Case> {
    let mut shares = Key::of_strategy(0).words(0, 0).map(|word| f64::from(word) / WORDS);
    let mut draw = |edges: &mut dyn Iterator<Item = (usize, f64)>| {
        let (mut left, mut last) = (shares.next().unwrap_or_default(), 0);
        for (target, chance) in edges {
            (left, last) = (left - chance, target);
            if left < 0.0 {
                break;
            }
        }
        last
    };
    let (mut cases, mut days, has_stages) = (Vec::new(), 0, policy.has_stages());
    while days < DAYS_SAMPLED {
        let mut state =
            draw(&mut chain.start.iter().map(|&(state, chance)| (state as usize, chance)));
        for days_left in (1..=day_limit).rev().take(DAYS_SAMPLED) {
            days += 1;
            if chain.moves(state).is_empty() {
                break;
            }
            let situation = policy.of_state[state];
            if policy.rules[situation as usize].is_decision {
                let seen =
                    (0..policy.signs.len()).map(|sign| policy.situations.get(situation, sign));
                let seen = seen.chain(has_stages.then_some(days_left.into())).collect();
                cases.push(Case { seen, decision: choice(policy.stages(situation), days_left) });
            }
            match choice(plan.stages(state), days_left) {
                STOPS => break,
                own_move => state = draw(&mut chain.along(chain.edges(own_move as usize))),
            }
        }
    }
    cases
}

/// The cases in which each sign that it is split by has some stretch of values.
struct Leaf<'a> {
    cases: Vec<&'a Case>,
    is_split_by: Vec<bool>,
}

/// A leaf cut in two, after `below` of one sign.
#[derive(Clone, Copy)]
struct Split {
    gain: f64,
    sign: usize,
    below: f64,
}

struct Tree<'a> {
    policy: &'a Policy,
    cases: &'a [Case],
    signs: usize,
    /// The parts of a decision that differ among the cases, each with its variance.
    parts: Vec<(usize, f64)>,
}

impl<'a> Tree<'a> {
    fn new(policy: &'a Policy, cases: &'a [Case], signs: usize) -> Self {
        let variance = |part: usize| {
            let values = || cases.iter().map(|case| policy.decisions.get(case.decision, part));
            let mean = values().sum::<f64>() / cases.len() as f64;
            let differs = values().any(|value| Some(value) != values().next());
            differs
                .then(|| (part, values().map(|value| (value - mean) * (value - mean)).sum::<f64>()))
        };
        Self {
            policy,
            cases,
            signs,
            parts: (0..policy.decisions.width()).filter_map(variance).collect(),
        }
    }

    /// Its leaves in order, and what each sign explains.
    fn grow(&self) -> (Vec<Leaf<'a>>, Vec<f64>) {
        let with_split = |leaf: Leaf<'a>| (self.best_split(&leaf.cases), leaf);
        let mut leaves = vec![with_split(Leaf {
            cases: self.cases.iter().collect(),
            is_split_by: vec![false; self.signs],
        })];
        let mut gains = vec![0.0; self.signs];
        while leaves.len() < MOST_LEAVES {
            let splits = leaves
                .iter()
                .enumerate()
                .filter_map(|(place, (split, _))| Some((place, (*split)?)));
            let Some((place, split)) = splits.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain)) else {
                break;
            };
            gains[split.sign] += split.gain;
            let (_, Leaf { cases, mut is_split_by }) = leaves.remove(place);
            is_split_by[split.sign] = true;
            let (low, high) =
                cases.into_iter().partition(|case| case.seen[split.sign] <= split.below);
            let [lower, upper] =
                [low, high].map(|cases| Leaf { cases, is_split_by: is_split_by.clone() });
            leaves.splice(place..place, [lower, upper].map(with_split));
        }
        (leaves.into_iter().map(|(_, leaf)| leaf).collect(), gains)
    }

    /// The one that takes most from the variance of the decisions, if that is enough.
    fn best_split(&self, cases: &[&Case]) -> Option<Split> {
        let value = |case: &Case, part: usize| self.policy.decisions.get(case.decision, part);
        let totals = Vec::from_iter(
            self.parts
                .iter()
                .map(|&(part, _)| cases.iter().map(|case| value(case, part)).sum::<f64>()),
        );
        let (count, mut best) = (cases.len() as f64, None::<Split>);
        for sign in 0..self.signs {
            let mut sorted = Vec::from_iter(cases.iter().map(|&case| (case.seen[sign], case)));
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut sums = vec![0.0; self.parts.len()];
            for (before, pair) in (1..).map(f64::from).zip(sorted.windows(2)) {
                let ((below, case), (above, _)) = (pair[0], pair[1]);
                sums.iter_mut()
                    .zip(&self.parts)
                    .for_each(|(sum, &(part, _))| *sum += value(case, part));
                let explained = |((sum, total), (_, variance)): ((&f64, &f64), &(usize, f64))| {
                    let gap = sum - total * before / count;
                    gap * gap * count / (before * (count - before)) / variance
                };
                let gain = || sums.iter().zip(&totals).zip(&self.parts).map(explained).sum::<f64>();
                if below < above && gain() > best.map_or(LEAST_GAIN, |best| best.gain) {
                    best = Some(Split { gain: gain(), sign, below });
                }
            }
        }
        best
    }
}

/// It goes no further than the `values` that were seen, since the policy may do otherwise beyond them.
fn condition(sign: &Term, values: impl Iterator<Item = f64> + Clone) -> String {
    let [low, high] =
        [f64::min, f64::max].map(|end| sign.shown(values.clone().reduce(end).unwrap_or_default()));
    format!("`{}` is {}", sign.name, if low == high { low } else { format!("{low} to {high}") })
}

/// What is done in `cases`: the usual decision, or else the range of each order.
fn advice(policy: &Policy, parts: &[Term], cases: &[&Case]) -> String {
    let mut decisions = Vec::from_iter(cases.iter().map(|case| case.decision));
    decisions.sort_unstable();
    let usual = decisions.chunk_by(u32::eq).max_by_key(|same| same.len()).unwrap_or(&[IDLE]);
    let is_flag = |part: usize| {
        let mut all =
            (0..policy.decisions.len() as u32).map(|decision| policy.decisions.get(decision, part));
        parts[part].kind == Kind::Count && all.all(|value| value == 0.0 || value == 1.0)
    };
    let orders = Vec::from_iter((ORDERS..parts.len()).filter(|&part| policy.uses(part)));
    let named = |part: usize, range: [f64; 2]| {
        let (name, [low, high]) = (&parts[part].name, range.map(|end| parts[part].shown(end)));
        match range {
            [1.0, 1.0] if is_flag(part) => format!("`{name}`"),
            _ if is_flag(part) => format!("at times `{name}`"),
            _ if low == high => format!("`{name}` {low}"),
            _ => format!("`{name}` {low} to {high}"),
        }
    };
    let is_usual = 2 * usual.len() >= decisions.len();
    let among = if is_usual { usual } else { &decisions[..] };
    let range = |part: usize| {
        let mut values =
            Vec::from_iter(among.iter().map(|&decision| policy.decisions.get(decision, part)));
        values.sort_by(f64::total_cmp);
        [values[values.len() / 20], values[values.len() - 1 - values.len() / 20]]
    };
    let given = orders.iter().filter(|&&part| range(part) != [0.0; 2]);
    let mut words = Vec::from_iter(given.map(|&part| named(part, range(part))));
    words.extend((policy.uses(CHOICE) && !words.is_empty()).then(|| named(CHOICE, range(CHOICE))));
    words.extend((!is_usual && range(QUIT)[1] > 0.0).then(|| "at times quit".to_owned()));
    let advice = match (&words[..], &orders[..]) {
        _ if is_usual && usual[0] == QUITS => "quit".to_owned(),
        ([], [only]) => format!("no `{}`", parts[*only].name),
        ([], _) => "give no orders".to_owned(),
        _ => words.join(" and "),
    };
    match is_usual && usual.len() < decisions.len() {
        true => format!("{advice}, in {}% of cases", 100 * usual.len() / decisions.len()),
        false => advice,
    }
}
