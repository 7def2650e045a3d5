//! Placing and settling bets. Money is in cents.
//!
//! A stake is a plain function of its orders, so a bet that a strategy never makes folds away.

use super::ledger::{Ledger, Wager, in_cents, rounded_down};
use super::names::{LEVEL, STAKE, TO_TABLE};
use super::parts::FileBet;
use super::pending::Pending;
use super::rules::Rules;
use super::scope::Scope;
use super::syntax::GameFile;
use crate::base::error::Result;
use crate::formats::expr::{Expr, Operator};
use crate::games::common::CEILING;
use crate::games::risk::Limits;
use crate::sim::formula::Number;
use crate::sim::game::{Action, Choices, Given, Kind, Role, Turns};
use crate::sim::kernel::{Builder, Id, Mask, Range, State};

/// The bets of a game, and what a run remembers of them.
pub struct DayBets<'a> {
    g: &'a Builder,
    limits: &'a Limits,
    each: Vec<BetMemory<'a>>,
    last_stake: State,
    last_result: State,
    streak: State,
    /// 1 if the day's `stake` found its bet closed.
    dropped: State,
    /// The days so far that began with nothing riding, and dropped no `stake`.
    turns_taken: State,
    pending: Option<Pending<'a>>,
}

struct BetMemory<'a> {
    bet: &'a FileBet,
    stake: State,
    result: State,
    riding: Option<State>,
    /// In a game with turns, its stake while the day is under way.
    placed: Option<State>,
}

pub struct TodaysStake {
    stake: Id,
    /// Whether its bet was open.
    is_open: Mask,
}

impl<'a> DayBets<'a> {
    /// `None` for a game without any.
    pub fn new(g: &'a Builder, file: &'a GameFile, rules: &'a Rules) -> Option<Self> {
        let (bets, limits) = (&file.bets, &rules.limits);
        let (most, days) = (limits.most_stake() as f64, f64::from(g.day_limit()));
        let state = |low, high| g.state(0.0, Range::whole(low, high));
        let result = || state(-2.0 * CEILING, 2.0 * CEILING);
        let remembered = |bet: &'a FileBet| BetMemory {
            bet,
            stake: state(0.0, most),
            result: result(),
            riding: bet.stays.as_ref().map(|_| state(0.0, most)),
            placed: file.turns.as_ref().map(|_| state(0.0, most)),
        };
        (!bets.is_empty()).then(|| Self {
            g,
            limits,
            each: bets.iter().map(remembered).collect(),
            last_stake: state(0.0, CEILING.min(most * bets.len() as f64)),
            last_result: result(),
            streak: state(-days, days),
            dropped: state(0.0, 1.0),
            turns_taken: state(0.0, days),
            pending: rules.data.as_ref().and_then(|data| Pending::new(g, data, bets.len())),
        })
    }

    /// The first actions of the game: the stake on the chosen level, then each bet.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        let names = self.each.iter().map(|each| each.bet.name.text.as_str());
        [STAKE].into_iter().chain(names).map(|name| Action::new(name, Kind::Money))
    }

    pub fn levels(&self) -> Choices {
        let options = self.each.iter().map(|each| each.bet.name.text.clone()).collect();
        Choices { name: LEVEL.into(), options }
    }

    /// What strategies read. The first three are in the columns that they have in `risk`.
    pub fn fields(&self) -> Vec<(String, Kind, State)> {
        let mut fields = vec![
            ("last_stake".into(), Kind::Money, self.last_stake),
            ("last_result".into(), Kind::Money, self.last_result),
            ("streak".into(), Kind::Count, self.streak),
        ];
        for BetMemory { bet, stake, result, riding, placed } in &self.each {
            let own = [(bet.stake_name(), *stake), (bet.result_name(), *result)];
            let own = own.into_iter().chain(bet.riding_name().zip(*riding));
            let own = own.chain(placed.map(|placed| (bet.name.text.clone(), placed)));
            fields.extend(own.map(|(name, state)| (name, Kind::Money, state)));
        }
        fields
    }

    /// Gives the names of [`Self::fields`] the values that `value` finds for their states.
    pub fn define(&self, scope: &mut Scope, value: impl Fn(State) -> Id) {
        for (name, kind, state) in self.fields() {
            let per_one = if kind == Kind::Money { 100 } else { 1 };
            scope.set(&name, Number::in_units(self.g, value(state), per_one));
        }
    }

    /// All that rides in the morning.
    pub fn riding(&self) -> Id {
        let stakes = self.each.iter().flat_map(|each| each.riding);
        stakes.fold(self.g.constant(0.0), |sum, stake| self.g.add(sum, stake.value))
    }

    /// What the systems of `risk` go by, if any bet can ride or be closed, or a day take turns. They wait
    /// unless it `is_first_turn`. `column` shows them a value.
    pub fn turns(&self, is_first_turn: Mask, mut column: impl FnMut(Id) -> usize) -> Option<Turns> {
        let can_wait = |each: &BetMemory| {
            each.bet.stays.is_some() || each.bet.open.is_some() || each.placed.is_some()
        };
        self.each.iter().any(can_wait).then(|| Turns {
            riding: column(self.g.select(is_first_turn, self.riding(), 1.0)),
            dropped: column(self.dropped.value),
            number: column(self.g.add(self.turns_taken.value, 1.0)),
            can_wait: self.each.iter().map(can_wait).collect(),
        })
    }

    /// The `chance`, `reward` and `kelly_fraction` of each level: NaN where the file does not say,
    /// and left out if it says so of none.
    pub fn odds(&self, shown: &Scope) -> Result<Vec<(&'static str, Vec<Id>)>> {
        let g = self.g;
        let (mut chances, mut rewards, mut shares) = (Vec::new(), Vec::new(), Vec::new());
        for BetMemory { bet, .. } in &self.each {
            let value =
                |expr: &Option<Expr>| expr.as_ref().map(|expr| shown.value(expr)).transpose();
            let (chance, reward) = (value(&bet.chance)?, value(&bet.reward)?);
            chances.push(chance.map(|chance| chance.nearest));
            rewards.push(reward.map(|reward| reward.nearest));
            shares
                .push(chance.zip(reward).map(|(chance, reward)| kelly_fraction(g, chance, reward)));
        }
        let all = [("chance", chances), ("reward", rewards), ("kelly_fraction", shares)];
        let said = all.into_iter().filter(|(_, values)| values.iter().any(Option::is_some));
        let or_nan = |value: Option<Id>| value.unwrap_or(g.constant(f64::NAN));
        Ok(said.map(|(name, values)| (name, values.into_iter().map(or_nan).collect())).collect())
    }

    /// Places today's bets, and gives their names in `scope` those stakes.
    pub fn place_all(&self, scope: &mut Scope, ledger: &mut Ledger) -> Result<Vec<TodaysStake>> {
        let (g, is_first) = (self.g, ledger.is_first_turn);
        let mut unstaked =
            self.pending.as_ref().map_or(ledger.cash, |pending| pending.unstaked(ledger.cash));
        let mut stakes = Vec::new();
        let mut is_level_closed = g.mask(false);
        for (level, each) in self.each.iter().enumerate() {
            let riding = each.riding.map_or(g.constant(0.0), |riding| riding.value);
            let available = g.add(unstaked, riding);
            let is_open = scope.condition(is_first, each.bet.open.as_ref(), true)?;
            is_level_closed = g.or(is_level_closed, g.and(self.is_chosen(level), g.not(is_open)));
            let stake = self.place(level, is_open, available, riding, scope, ledger)?;
            unstaked = g.subtract(available, stake);
            let stake = each.placed.map_or(stake, |placed| g.select(is_first, stake, placed.value));
            scope.set_cents(&each.bet.name.text, stake);
            stakes.push(TodaysStake { stake, is_open });
        }
        let is_dropped = g.and(is_level_closed, g.unequal(Given::Order(0).value(g), 0.0));
        let is_turn = g.and(g.equal(self.riding(), 0.0), g.not(is_dropped));
        g.set(self.dropped, g.select(is_first, g.flag(is_dropped), self.dropped.value));
        g.set(self.turns_taken, g.add(self.turns_taken.value, g.flag(g.and(is_first, is_turn))));
        Ok(stakes)
    }

    /// Settles them if the day ends, and gives the fields of the bets in `scope` the evening's values.
    pub fn settle_all(
        &self,
        stakes: &[TodaysStake],
        scope: &mut Scope,
        ledger: &mut Ledger,
    ) -> Result<()> {
        self.settle(stakes, scope, ledger)?;
        self.define(scope, |state| self.g.graph().states[state.index].next);
        for (each, today) in self.each.iter().zip(stakes) {
            scope.set_cents(&each.bet.name.text, today.stake);
        }
        Ok(())
    }

    fn is_chosen(&self, level: usize) -> Mask {
        self.g.equal(Given::Choice.value(self.g), level as f64)
    }

    /// Today's stake on a bet, with what is `riding` on it, which counts toward the order.
    fn place(
        &self,
        level: usize,
        is_open: Mask,
        available: Id,
        riding: Id,
        scope: &Scope,
        ledger: &mut Ledger,
    ) -> Result<Id> {
        let (g, bet) = (self.g, self.each[level].bet);
        let is_chosen = self.is_chosen(level);
        let orders =
            [g.select(is_chosen, Given::Order(0).value(g), 0.0), Given::Order(1 + level).value(g)];
        let is_named = g.or(g.unequal(orders[0], 0.0), g.unequal(orders[1], 0.0));
        let is_ordered = g.and(g.and(Mask(Given::Acts.value(g)), ledger.is_first_turn), is_named);
        let [as_level, by_name] = orders.map(|order| Limits::wish(g, order));
        let wish = g.add(as_level, by_name);

        let mut most = available;
        if let Some(expr) = &bet.most {
            let own = scope.value_where(g.and(is_ordered, is_open), expr)?;
            ledger.require_number("most", expr, own.nearest, g.and(is_ordered, is_open));
            most = g.min(rounded_down(g, in_cents(g, own)), most);
        }
        let is_possible = g.and(is_open, g.at_most(self.limits.min_stake as f64, most));
        let placed = self.limits.bet(g, g.and(is_ordered, is_possible), wish, most);
        let stake = g.max(placed.stake, riding);
        let is_as_it_rides = g.and(g.less(0.0, riding), g.equal(wish, riding));
        let is_refused = g.or(g.not(is_possible), g.less(placed.stake, riding));
        let is_changed = g.or(placed.is_corrected, g.and(is_ordered, is_refused));
        ledger.correct(g.and(is_changed, g.not(is_as_it_rides)));
        Ok(g.assume(stake, 0.0, self.limits.most_stake() as f64))
    }

    /// Pays or takes each of today's `stakes` that does not ride on.
    fn settle(&self, stakes: &[TodaysStake], scope: &Scope, ledger: &mut Ledger) -> Result<()> {
        let g = self.g;
        let (zero, morning_riding, ends_day) =
            (g.constant(0.0), ledger.riding, ledger.is_last_turn);
        let (mut total, mut all_riding, mut any_is_settled) = (zero, zero, g.mask(false));
        let mut any_has_result = g.mask(false);
        for (level, (each, &TodaysStake { stake, is_open })) in
            self.each.iter().zip(stakes).enumerate()
        {
            each.placed.inspect(|&placed| g.set(placed, g.select(ends_day, 0.0, stake)));
            let (bet, stake) = (each.bet, g.select(ends_day, stake, 0.0));
            let is_played = g.unequal(stake, 0.0);
            let stays = scope.condition(is_played, bet.stays.as_ref(), false)?;
            let settled = g.select(stays, 0.0, stake);
            let is_settled = g.and(is_played, g.not(stays));
            let rate = scope.value_where(is_settled, &bet.pays)?;
            ledger.require_finite("pays", &bet.pays, rate.nearest, is_settled);
            ledger.wagers.push(Wager {
                stake,
                pays: rate.nearest,
                is_open: g.flag(is_open),
                stays: g.flag(stays),
            });
            let gain = gain(g, rate, settled, is_settled);
            // Until its event is over, a bet of a log looks like a push.
            let (gain, has_result) = self.pending.as_ref().map_or((gain, is_settled), |pending| {
                let (known, ends_event) = pending.pass(level, settled, gain);
                (known, g.or(is_settled, ends_event))
            });
            any_has_result = g.or(any_has_result, has_result);
            let (counted, result) = (ledger.stake(settled), ledger.book(gain));
            ledger.trace(&bet.name.text, Kind::Money, Role::Stake, counted);
            ledger.trace(&bet.result_name(), Kind::Money, Role::Flow, result);
            g.set(each.stake, g.select(is_played, stake, each.stake.value));
            g.set(each.result, g.select(has_result, result, each.result.value));
            if let Some((name, state)) = bet.riding_name().zip(each.riding) {
                let riding = g.select(ends_day, g.select(stays, stake, 0.0), state.value);
                g.set(state, riding);
                ledger.trace(&name, Kind::Money, Role::Position, riding);
                all_riding = g.add(all_riding, riding);
            }
            (total, any_is_settled) = (g.add(total, result), g.or(any_is_settled, is_settled));
        }
        if self.each.iter().any(|each| each.riding.is_some()) {
            let returned = ledger.book(g.subtract(morning_riding, all_riding));
            ledger.trace(TO_TABLE, Kind::Money, Role::Cost, g.subtract(0.0, returned));
            ledger.riding = all_riding;
        }
        let &Self { last_stake, last_result, streak, .. } = self;
        g.set(last_stake, g.select(any_is_settled, ledger.staked, last_stake.value));
        g.set(last_result, g.select(any_has_result, total, last_result.value));
        let (wins, losses) =
            (g.add(g.max(streak.value, 0.0), 1.0), g.subtract(g.min(streak.value, 0.0), 1.0));
        let unless_won = g.select(g.less(total, 0.0), losses, streak.value);
        g.set(streak, g.select(g.less(0.0, total), wins, unless_won));
        Ok(())
    }
}

/// What the stake that is `settled` today gains.
fn gain(g: &Builder, rate: Number, settled: Id, counts: Mask) -> Id {
    let gain = rounded_down(g, Number::whole(g, settled).binary(g, Operator::Multiply, rate));
    // No stake gains nothing, unless the rate is no number.
    let range = g.range(rate.nearest);
    let is_finite = !range.has_nan && range.magnitude().is_finite();
    if is_finite { gain } else { g.select(counts, gain, 0.0) }
}

fn kelly_fraction(g: &Builder, chance: Number, reward: Number) -> Id {
    let to_lose = Number::of_float(g, 1.0).binary(g, Operator::Subtract, chance);
    let share = chance.binary(g, Operator::Subtract, to_lose.binary(g, Operator::Divide, reward));
    g.select(g.less(0.0, reward.nearest), g.max(share.nearest, 0.0), 0.0)
}
