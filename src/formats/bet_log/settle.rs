//! What an entry risked and gained. The file's own money comes first, and odds only in its absence.

use super::contradiction::PaidEntry;
use super::conventions::{Conventions, Returns};
use super::entry::LogEntry;
use super::headings::LogRole;
use super::questions::offers;
use super::settings::{CommissionForm, Trust, answers, flag, flag_for_column};
use super::words::{self, BetOutcome};
use super::{Bet, LogFile};
use crate::base::error::{Error, Result};
use crate::base::money::CEILING_CENTS;
use crate::formats::data::quoted;

/// Within this of a whole cent, an amount counts as that cent, as it does in a game.
const TOLERANCE: f64 = 1e-6;
/// A bet loses up to this many times its stake through fees alone.
const MOST_LOST_BY_A_BET: f64 = 1.1;

/// An entry as money, in cents.
pub struct Settled {
    /// Whole.
    stake: f64,
    /// Before the refund, and not yet rounded.
    gain: f64,
    /// Whether it was worked out from odds, and so is rounded down as a bookmaker does.
    is_rounded_down: bool,
    /// Whole.
    refund: f64,
    odds: Option<f64>,
    closing_odds: Option<f64>,
    result: f64,
    /// Whether an amount was overruled by the result.
    pub is_mended: bool,
}

/// The money of `entry`, or `None` if a value is missing.
pub fn settle(
    entry: &LogEntry,
    conventions: &Conventions,
    source: &LogFile,
) -> Result<Option<Settled>> {
    let bet = Unsettled { entry, conventions, source };
    let Some(at_risk) = bet.at_risk()? else { return Ok(None) };
    let stake = at_risk.round();
    let is_free = entry.kind.is_free || entry.stake == Some(0.0) && entry.profit > Some(0.0);
    let free =
        if is_free { entry.free_stake.map_or(stake, |free| free.round().min(stake)) } else { 0.0 };
    let mut share = entry.outcome.and_then(BetOutcome::share).filter(|_| entry.cash_out.is_none());

    let recorded = bet.recorded_profit(stake, free);
    if let Some(profit) = recorded {
        let paid = PaidEntry { entry, profit, stake, win: bet.win(stake) };
        match paid.trust(source)? {
            Some(Trust::Result) => {
                let mended = settle(&paid.by_result(), conventions, source)?;
                return Ok(mended.map(|money| Settled { is_mended: true, ..money }));
            }
            Some(Trust::Amount) => share = None,
            None => {}
        }
    }
    let after_costs =
        |profit| if conventions.is_gross { bet.after_costs(profit) } else { Ok(profit) };
    let recorded = recorded.map(after_costs).transpose()?;
    let (gain, refund) = match recorded {
        Some(profit) if share == Some(-1.0) => {
            let refund = (profit + stake).clamp(0.0, free).round();
            (profit - refund, refund)
        }
        Some(profit) => (profit, 0.0),
        None => {
            let Some(gain) = bet.worked_out_gain(stake)? else { return Ok(None) };
            (gain, (-gain).clamp(0.0, free).round())
        }
    };
    if stake == 0.0 && (at_risk > 0.0 || gain != 0.0) {
        let remedy = answers([("to play 1 in the file as $10,000", flag("unit", "10000"))]);
        return Err(bet.error("this bet stakes less than a cent").help(remedy));
    }
    if !(stake < CEILING_CENTS as f64 && gain.abs() < CEILING_CENTS as f64) {
        return Err(bet.error("this bet stakes or gains $10^13 or more").help("correct it"));
    }
    let by_sign = || f64::from(i8::from(gain > 0.0) - i8::from(gain < 0.0));
    Ok(Some(Settled {
        stake,
        gain,
        is_rounded_down: recorded.is_none() && !conventions.is_in_units,
        refund,
        odds: bet.odds_at_risk(entry.odds).or(entry.to_win.map(|win| 1.0 + win / stake.max(1.0))),
        closing_odds: bet.odds_at_risk(entry.closing_odds).filter(|_| entry.odds.is_some()),
        result: (1.0 + share.unwrap_or_else(by_sign)) / 2.0,
        is_mended: false,
    }))
}

struct Unsettled<'a> {
    entry: &'a LogEntry,
    conventions: &'a Conventions,
    source: &'a LogFile<'a>,
}

impl Unsettled<'_> {
    fn error(&self, cause: impl Into<String>) -> Error {
        self.source.data.error(self.entry.line.into(), cause)
    }

    /// A backer's `odds` as they are for this bet: a lay at 3 wins half of its liability.
    fn odds_at_risk(&self, odds: Option<f64>) -> Option<f64> {
        match self.entry.kind.is_lay {
            true => odds.filter(|odds| *odds > 1.0).map(|odds| odds / (odds - 1.0)),
            false => odds,
        }
    }

    /// The stake as the file has it, unless that is 0.
    fn written_stake(&self) -> Option<f64> {
        let stake = self.entry.stake.filter(|stake| *stake > 0.0).or(self.entry.free_stake);
        stake.map(|stake| stake * self.conventions.stake_scale)
    }

    /// Whether the file's stake of a lay is that of the backer on the other side.
    fn has_backers_stake(&self) -> bool {
        let heading = self.source.heading(LogRole::Stake);
        self.entry.kind.is_lay && !heading.is_some_and(|heading| heading.is_of_risk())
    }

    /// All that the bet could lose by its terms.
    fn at_risk(&self) -> Result<Option<f64>> {
        let entry = self.entry;
        let liability = entry.liability.filter(|owed| *owed > 0.0);
        Ok(match (liability, self.written_stake()) {
            (Some(liability), stake) if entry.kind.is_lay || stake.is_none() => Some(liability),
            (_, Some(stake)) if self.has_backers_stake() => {
                let liability = entry.odds.map(|odds| stake * (odds - 1.0));
                Some(liability.or_else(|| self.implied_stake()).ok_or_else(|| {
                    let error = self.error("this lay has no odds, and so no known liability");
                    error.help("give its odds, or what it risked in a column Liability")
                })?)
            }
            (_, Some(stake)) if entry.kind.is_each_way => Some(stake * self.each_way_parts()?),
            (_, Some(stake)) => Some(stake),
            (_, None) => self.implied_stake(),
        })
    }

    /// How many times an each-way bet stakes the amount in the file.
    fn each_way_parts(&self) -> Result<f64> {
        match self.conventions.is_stake_per_part {
            Some(is_per_part) => Ok(if is_per_part { 2.0 } else { 1.0 }),
            None if self.entry.profit.is_some() => Ok(1.0),
            None => {
                let error =
                    self.error("this bet is each-way, and its stake may be read in two ways");
                Err(error.help(answers([
                    ("if the stake is that of both parts together", flag("each_way", "total")),
                    ("if it is staked on each part", flag("each_way", "per_part")),
                ])))
            }
        }
    }

    /// What the rest of the row shows of a stake that it does not give.
    fn implied_stake(&self) -> Option<f64> {
        let entry = self.entry;
        let reward = self.odds_at_risk(entry.odds).map(|odds| odds - 1.0);
        let part = entry.outcome.and_then(BetOutcome::share).map_or(1.0, f64::abs);
        let by_profit = entry.profit.and_then(|profit| {
            let by_odds = reward.map(|reward| part * if profit > 0.0 { reward } else { -1.0 });
            Some(profit / entry.multiple.or(by_odds)?)
        });
        let by_win = entry.to_win.zip(reward).map(|(win, reward)| win / reward);
        let implied = [by_win, by_profit].into_iter().flatten();
        let has_stakes = self.source.columns.has_any(&[LogRole::Stake, LogRole::Liability]);
        let needs_one = !has_stakes || entry.profit.is_some_and(|profit| profit != 0.0);
        (implied.into_iter().find(|stake| stake.is_finite() && *stake >= 1.0))
            .or(needs_one.then_some(self.conventions.usual_stake))
            .or(entry.stake.or(entry.profit).filter(|amount| *amount == 0.0))
    }

    /// The profit that the file gives, directly or as what came back of `stake`.
    fn recorded_profit(&self, stake: f64, free: f64) -> Option<f64> {
        let (entry, own_stake) = (self.entry, stake - free);
        let returned = entry.returned.and_then(|returned| match self.conventions.returns {
            // Some bookmakers show nothing returned on a void bet.
            Returns::WithStake if returned == 0.0 && entry.outcome == Some(BetOutcome::Void) => {
                None
            }
            Returns::WithStake => Some(returned - own_stake),
            Returns::Winnings => Some(returned).filter(|winnings| *winnings > 0.0),
            Returns::Profit => Some(returned),
            Returns::Potential { has_stake } => (entry.outcome == Some(BetOutcome::Won))
                .then_some(if has_stake { returned - own_stake } else { returned }),
        });
        let cashed_out = entry.cash_out.map(|amount| amount - own_stake);
        let multiple = entry.multiple.map(|multiple| multiple * stake);
        entry.profit.or(cashed_out).or(returned).or(multiple)
    }

    /// What a win of `stake` gains before any costs, if the row says.
    fn win(&self, stake: f64) -> Option<f64> {
        let entry = self.entry;
        let by_odds = match self.written_stake().filter(|_| self.has_backers_stake()) {
            Some(backers_stake) => Some(backers_stake),
            None => self.odds_at_risk(entry.odds).map(|odds| stake * (odds - 1.0)),
        };
        entry.to_win.filter(|win| *win > 0.0 && !entry.kind.is_each_way).or(by_odds)
    }

    /// The gain that the outcome and the odds give.
    fn worked_out_gain(&self, stake: f64) -> Result<Option<f64>> {
        let entry = self.entry;
        if let Some(column) = entry.doubt {
            return Err(self.doubt(column));
        }
        let win = self.win(stake);
        let gain = match (entry.outcome, entry.outcome.and_then(BetOutcome::share)) {
            (Some(outcome @ (BetOutcome::Won | BetOutcome::Placed)), _)
                if entry.kind.is_each_way =>
            {
                let terms = self.place_terms()?;
                let on_win = |win: f64| if outcome == BetOutcome::Won { win } else { -stake };
                win.map(|win| (on_win(win) + win * terms) / 2.0)
            }
            (_, Some(share)) if share > 0.0 => win.map(|win| share * win),
            (_, Some(share)) => Some(share * stake),
            (Some(_), None) => return Err(self.no_amount()),
            (None, None) => None,
        };
        gain.map(|gain| self.after_costs(gain)).transpose()
    }

    fn place_terms(&self) -> Result<f64> {
        if self.entry.kind.is_lay {
            let error = self.error("what an each-way lay gained cannot be worked out");
            return Err(error.help("give its gain in a column Profit"));
        }
        self.entry.place_terms.or(self.source.settings.place_terms).ok_or_else(|| {
            let answer = |terms| {
                (format!("if every place pays {terms} of the odds"), flag("place_terms", terms))
            };
            self.error("this bet is each-way, and the file does not say what a place pays").help(
                format!(
                    "add a column Place terms, with cells such as 1/4\n{}",
                    answers(["1/4", "1/5"].map(answer))
                ),
            )
        })
    }

    /// `gain` less the commission and the fees. A rate is charged on a win only.
    fn after_costs(&self, gain: f64) -> Result<f64> {
        let (source, fees) = (self.source, self.entry.fees);
        let Some(commission) = self.entry.commission else { return Ok(gain - fees) };
        let form = match self.conventions.commission {
            _ if commission.has_percent_sign => CommissionForm::Percent,
            _ if commission.has_currency => CommissionForm::Amount,
            form => form.ok_or_else(|| {
                let number = commission.number;
                let forms = [
                    (format!("if it is {number}% of the winnings"), flag("commission", "percent")),
                    (format!("if it is {number} times the winnings"), flag("commission", "share")),
                    ("if it is an amount of money".into(), flag("commission", "amount")),
                ];
                let cause = format!("the commission {number} may be a rate or an amount");
                self.error(cause).help(answers(forms))
            })?,
        };
        let cents = match form {
            CommissionForm::Percent => gain.max(0.0) * commission.number / 100.0,
            CommissionForm::Share => gain.max(0.0) * commission.number,
            CommissionForm::Amount => {
                100.0 * commission.number * source.settings.unit.unwrap_or(1.0)
            }
        };
        Ok(gain - cents - fees)
    }

    /// The question about a `column` that may change what the bet paid.
    fn doubt(&self, column: usize) -> Error {
        let LogFile { data, columns, .. } = self.source;
        let mut offered = vec![("if it changes nothing", self.source.flag_to_ignore(column))];
        if columns.headings[column].has("bonus promo promotion free freebet") {
            offered.push(("if it marks free bets", flag_for_column(data, "free_bet", column)));
        } else if !columns.headings[column].may_change_payout() {
            let when = "if it says which bets are lays, each-way or free";
            offered.push((when, flag_for_column(data, "side", column)));
        }
        self.error(format!("{} may change what this bet paid", data.describe(column)))
            .help(format!("give what each bet gained in a column Profit\n{}", answers(offered)))
    }

    /// The error about a bet that is over, for an amount that the row does not give.
    fn no_amount(&self) -> Error {
        let LogFile { data, columns, .. } = self.source;
        let amounts = columns.others_with(data, &words::is_amount);
        let mut offered = offers(data, LogRole::Return, &amounts);
        offered.extend(offers(data, LogRole::Profit, &amounts));
        let word = &self.entry.word;
        if !word.is_empty() {
            let key = format!("words.{}", words::key(word));
            offered.push(("to leave such bets out".into(), flag(&key, "open")));
        }
        let ended = if word.is_empty() { "cashed out".into() } else { quoted(word) };
        self.error(format!("this bet is {ended}, but the row does not say for how much"))
            .help(format!("give the amount in a column Return or Profit\n{}", answers(offered)))
    }
}

impl Settled {
    pub fn may_lose_more_than_its_stake(&self) -> bool {
        -self.gain > MOST_LOST_BY_A_BET * self.stake + 1.0
    }

    /// The bet in whole cents. The fraction of a cent that is `carried` from bet to bet makes the
    /// total that of the file.
    pub fn to_bet(&self, line: u32, event: u32, carried: &mut f64) -> Bet {
        let cents = if self.is_rounded_down {
            (self.gain + TOLERANCE).floor()
        } else {
            let cents = (self.gain + *carried + 0.5).floor();
            *carried += self.gain - cents;
            cents
        };
        Bet {
            line,
            stake: self.stake as i64,
            profit: (cents + self.refund) as i64,
            gain: self.gain_per_dollar(cents),
            refund: self.refund as i64,
            odds: self.odds,
            closing_odds: self.closing_odds,
            result: self.result,
            event,
            date: None,
        }
    }

    /// The plainest rate at which the stake gains just so many `cents` once it is rounded down.
    fn gain_per_dollar(&self, cents: f64) -> f64 {
        if self.stake == 0.0 {
            let share = 2.0 * self.result - 1.0;
            return if share > 0.0 { share * (self.odds.unwrap_or(1.0) - 1.0) } else { share };
        }
        let a_little_more = |rate: f64| rate + rate.abs() * 4.0 * f64::EPSILON;
        let exact = self.gain / self.stake;
        let short = Some((exact * 1e6).round() / 1e6).filter(|short| (short - exact).abs() < 1e-12);
        let is_right = |rate: &f64| (self.stake * rate + TOLERANCE).floor() == cents;
        let rates = short.into_iter().chain([a_little_more(exact)]);
        rates.into_iter().find(is_right).unwrap_or(a_little_more(cents / self.stake))
    }
}
