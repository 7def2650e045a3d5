//! What a game's rules alone say of a strategy's final worth, before any run is played.
//!
//! A sample cannot show a prize or a debt that none of its runs met, so a claim on a mean takes
//! these from the rules. Money is in the game's smallest unit.

use super::Schema;
use crate::sim::kernel::Range;

/// All that a strategy may order, on any day of any run.
#[derive(Clone, Debug, PartialEq)]
pub struct OrderRanges {
    /// For each action, as [`super::Orders::amounts`] has it.
    pub amounts: Vec<Range>,
    /// For each action, every amount that it may be, if these are a few fixed ones.
    pub fixed: Vec<Option<Vec<f64>>>,
    /// The numbers of the choices that it may pick.
    pub choice: Range,
}

impl OrderRanges {
    /// For a strategy that cannot be looked into, such as a program.
    pub fn any(schema: &Schema) -> Self {
        let amounts = schema.actions.iter().map(|action| action.allowed).collect();
        let options = schema.choices.as_ref().map_or(1, |choices| choices.options.len());
        let fixed = vec![None; schema.actions.len()];
        Self { amounts, fixed, choice: Range::whole(0.0, options as f64 - 1.0) }
    }

    /// For one that orders any amount of one `action`, always with one `choice`.
    pub fn only(schema: &Schema, action: usize, choice: usize) -> Self {
        let mut amounts =
            Vec::from_iter(schema.actions.iter().map(|other| Range::of(other.default)));
        amounts[action] = schema.actions[action].allowed;
        Self { amounts, choice: Range::of(choice as f64), ..Self::any(schema) }
    }

    /// The same orders as a few cases, in each of which as many of `actions` as possible are fixed.
    pub fn cases(&self, actions: impl IntoIterator<Item = usize>) -> Vec<Self> {
        const MOST_CASES: usize = 16;
        let mut cases = vec![self.clone()];
        for action in actions {
            let few = |amounts: &&Vec<f64>| amounts.len() * cases.len() <= MOST_CASES;
            let Some(amounts) = self.fixed[action].as_ref().filter(few) else { continue };
            let with = |case: &Self, amount: f64| {
                let mut case = case.clone();
                case.amounts[action] = Range::of(amount);
                case
            };
            let split =
                cases.iter().flat_map(|case| amounts.iter().map(|&amount| with(case, amount)));
            cases = split.collect();
        }
        cases
    }

    /// Whether the strategy may pick the choice of this number.
    pub fn may_choose(&self, choice: usize) -> bool {
        (self.choice.low..=self.choice.high).contains(&(choice as f64))
    }
}

/// The default is that of rules which say nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospects {
    pub expected: Option<Expected>,
    /// No run ends below this.
    pub floor: Option<f64>,
    /// No run ends above this.
    pub ceiling: Option<f64>,
    /// Without a floor: the deepest debt that one day can bring, with the starting money.
    pub debt: f64,
    /// Without a ceiling: the most that one day can gain, with the starting money.
    pub prize: f64,
    /// Without a ceiling: whether gains may compound, so that one streak outweighs all other runs.
    pub compounds: bool,
    /// The most that may still ride when a run ends, with the starting money. The final worth counts it
    /// at its face, so a mean gain of no more than this proves nothing.
    pub riding: f64,
}

/// What play gains on average, whatever has happened before. Each pair is the least and the most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Expected {
    /// For each unit staked: the edge of the bets that the strategy may make.
    pub per_stake: [f64; 2],
    /// For each day played, besides its bets.
    pub per_day: [f64; 2],
    /// The most that is lost on a day by rounding gains down.
    pub rounding: f64,
    /// Whether a run may end with a stake on the table. The edge is that of a bet played to its end,
    /// while the final worth counts such a stake at its face, so the two need not agree.
    pub rides: bool,
}

impl Expected {
    /// An edge that is nearer to 0 or to another than this differs only by the error of its sum.
    pub const TOLERANCE: f64 = 1e-7;

    /// The least and the most mean gain of runs with these mean stakes and days.
    pub fn gain(&self, staked: f64, days: f64) -> [f64; 2] {
        let [least, most] =
            [0, 1].map(|end| self.per_stake[end] * staked + self.per_day[end] * days);
        [least - self.rounding * days, most]
    }

    /// Whether any bet or day gains on average.
    pub fn may_gain(&self) -> bool {
        self.per_stake[1] > 0.0 || self.per_day[1] > 0.0
    }

    /// Whether any bet or day loses on average, rounding aside.
    pub fn may_lose(&self) -> bool {
        self.per_stake[0] < 0.0 || self.per_day[0] < 0.0
    }

    /// The edge, if every bet has the same one and nothing else gains or loses.
    pub fn only_edge(&self) -> Option<f64> {
        let [least, most] = self.per_stake;
        (most - least < Self::TOLERANCE && self.per_day == [0.0; 2]).then_some(most)
    }
}
