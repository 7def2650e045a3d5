//! What is known of the runs besides their results.

use std::collections::HashMap;

use super::tally::Spread;
use serde::{Deserialize, Serialize};

use super::{Dates, Figure, Record, Tally};
use crate::base::money::{Amount, Currency};
use crate::sim::game::{Clock, Optimum, OwnFigure, Prospects};

/// A bare CSV file tells little of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Context {
    pub game: String,
    pub about: Option<String>,
    pub seed: Option<u64>,
    pub currency: Currency,
    pub start: Option<Amount>,
    pub target: Option<Amount>,
    pub game_has_luck: bool,
    /// What the best play achieves, if `optimal` took part.
    pub optimum: Option<Optimum>,
    pub warnings: Vec<String>,
    /// This and what follows is the scenario's to tell, so a shard does not store it.
    #[serde(skip)]
    pub is_exact: bool,
    #[serde(skip)]
    pub figures: Vec<OwnFigure>,
    /// What is known of each strategy, by its label.
    #[serde(skip)]
    pub contenders: HashMap<String, Contender>,
    #[serde(skip)]
    pub rank_by: Option<Figure>,
    /// Whether a run is won only by reaching `target`, or the scenario's own `win_when`.
    #[serde(skip)]
    pub has_goal: bool,
    #[serde(skip)]
    pub has_bets: bool,
    /// False in a game that offers nothing to bet on or to buy.
    #[serde(skip)]
    pub can_stake: bool,
    #[serde(skip)]
    pub no_bet_gains: bool,
    #[serde(skip)]
    pub ignores_orders: bool,
    #[serde(skip)]
    pub has_flows: bool,
    /// Whether it has assets, and so the figures of a plan.
    #[serde(skip)]
    pub has_assets: bool,
    /// Whether the answer is in the first day's money, which final worth is not.
    #[serde(skip)]
    pub has_inflation: bool,
    /// Whether this is a game of points, whose worth never changes.
    #[serde(skip)]
    pub lacks_money: bool,
    #[serde(skip)]
    pub clock: Clock,
    #[serde(skip)]
    pub dates: Option<Dates>,
    #[serde(skip)]
    pub record: Option<Record>,
    /// What was read from the game's files.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// One strategy in its game. None of this depends on who else plays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contender {
    /// Whether it has luck of its own.
    pub has_luck: bool,
    pub day_limit: Option<u32>,
    pub prospects: Prospects,
    pub may_exceed_leverage: bool,
    pub withdraws: bool,
}

impl Context {
    /// Nothing but the name of the game and its money.
    pub fn bare(game: &str, currency: Currency) -> Self {
        Self {
            game: game.to_owned(),
            about: None,
            seed: None,
            currency,
            start: None,
            target: None,
            game_has_luck: false,
            optimum: None,
            warnings: Vec::new(),
            is_exact: false,
            figures: Vec::new(),
            contenders: HashMap::new(),
            rank_by: None,
            has_goal: false,
            has_bets: false,
            can_stake: true,
            no_bet_gains: false,
            ignores_orders: false,
            has_flows: false,
            has_assets: false,
            has_inflation: false,
            lacks_money: false,
            clock: Clock::default(),
            dates: None,
            record: None,
            notes: Vec::new(),
        }
    }

    /// What is known of the strategy with `label`, which may be nothing.
    pub fn contender(&self, label: &str) -> Contender {
        self.contenders.get(label).copied().unwrap_or_default()
    }

    /// A `statistic`, such as `median`, of one of a plan's figures.
    pub fn of_plan(&self, statistic: &str, figure: &str) -> Option<Figure> {
        self.has_assets
            .then(|| Figure::named(&format!("{statistic}_{figure}"), &self.figures).ok())?
    }

    /// Whether some run of `tally` has taken money out.
    pub fn has_income(&self, tally: &Tally) -> bool {
        let highest =
            self.spread_of_plan(tally, OwnFigure::INCOME).and_then(|it| it.sample.highest());
        highest.is_some_and(|(_, income)| !income.is_zero())
    }

    /// The values in `tally` of one of a plan's figures.
    pub(super) fn spread_of_plan<'a>(&self, tally: &'a Tally, name: &str) -> Option<&'a Spread> {
        let place =
            self.figures.iter().position(|figure| self.has_assets && figure.name == name)?;
        tally.spread(Some(place))
    }

    /// The `statistic` of final worth that the answer tells, which is `usual` but for inflation.
    pub fn final_worth(&self, statistic: &str, usual: Figure) -> Figure {
        self.has_inflation
            .then(|| self.of_plan(statistic, OwnFigure::REAL_FINAL))
            .flatten()
            .unwrap_or(usual)
    }

    /// Whether runs are on a calendar, and too short for a yearly return to mean anything.
    pub fn is_under_a_year(&self) -> bool {
        let longest = self.contenders.values().filter_map(|own| own.day_limit).max();
        let years = longest.and_then(|days| self.clock.years(days.into()));
        // A year of weekdays has a few more than a market's.
        years.is_some_and(|years| years < 0.96)
    }

    /// Whether the runs share their luck, so that no interval can be drawn from them.
    pub fn runs_overlap(&self) -> bool {
        self.record.is_some_and(|record| record.separate_spans().is_some())
    }

    /// Whether this is a game of bets with luck of its own, in which no strategy may make a bet
    /// that is known to gain.
    pub fn has_no_known_edge(&self) -> bool {
        let mut known = self.contenders.values().filter_map(|own| own.prospects.expected);
        self.has_bets && self.record.is_none() && known.all(|expected| !expected.may_gain())
    }

    /// The figure to rank by when the user names none. Where that depends on an edge which the rules
    /// leave open, it asks whether the runs show that anything `gains`.
    pub fn usual_figure(&self, gains: impl FnOnce() -> bool) -> Figure {
        let are_edges_known = self.contenders.values().all(|own| own.prospects.expected.is_some());
        let matters = self.figure_given(true) != self.figure_given(false);
        self.figure_given(matters && self.has_no_known_edge() && (are_edges_known || !gains()))
    }

    /// Where nothing gains, a median only rewards hiding the loss in a few runs.
    pub(super) fn figure_given(&self, nothing_gains: bool) -> Figure {
        match self.target {
            Some(_) => Figure::WinRate,
            None if self.lacks_money && self.has_goal => Figure::WinRate,
            None if self.lacks_money => {
                Figure::own(&self.figures).first().copied().unwrap_or(Figure::RuinRate)
            }
            None if nothing_gains && !self.has_goal => Figure::MeanFinal,
            None if self.contenders.values().any(|own| own.withdraws) => Figure::SuccessRate,
            None => self.final_worth("median", Figure::MedianFinal),
        }
    }
}
