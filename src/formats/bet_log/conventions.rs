//! What a log means by its amounts, which only whole columns show.

use super::LogFile;
use super::entry::LogEntry;
use super::headings::{LogHeading, LogRole};
use super::settings::{CommissionForm, answers, flag, flag_for_column};
use super::words::BetOutcome;
use crate::base::error::Result;
use crate::base::money::{Amount, Currency};

/// The cents of each stake in a log that has no amounts.
const USUAL_STAKE: f64 = 10_000.0;
/// No exchange takes this share of the winnings.
const HIGHEST_COMMISSION: f64 = 0.2;
/// Two amounts are alike if they differ by less than this share, as rounded odds make them.
const TOLERANCE: f64 = 0.02;

pub struct Conventions {
    pub returns: Returns,
    /// `None` where nothing shows what a bare number is.
    pub commission: Option<CommissionForm>,
    /// Whether the commission and fees have yet to be taken from a profit or return.
    pub is_gross: bool,
    /// Whether an each-way stake is that of each part, if anything shows it.
    pub is_stake_per_part: Option<bool>,
    /// What a stake is multiplied by, where it is in units and the profit is not, or the reverse.
    pub stake_scale: f64,
    /// The cents of a bet whose stake cannot be worked out.
    pub usual_stake: f64,
    /// Whether amounts count units, of which a hundredth is too coarse to round a win to.
    pub is_in_units: bool,
    /// What the user should know of these.
    pub notes: Vec<String>,
    pub warning: Option<String>,
}

/// What the column of returns holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// All that came back.
    WithStake,
    /// What a win gained, and nothing for a loss.
    Winnings,
    /// What was gained or lost.
    Profit,
    /// What a win would have returned or gained, whatever happened.
    Potential { has_stake: bool },
}

impl Conventions {
    /// Works them out from all the `entries`, where the settings do not say.
    pub fn of(entries: &[LogEntry], source: &LogFile) -> Result<Self> {
        check_profits(entries, source)?;
        let settings = source.settings;
        let profit = source.heading(LogRole::Profit);
        let stake = source.heading(LogRole::Stake);
        let counts_units = |role| source.heading(role).is_some_and(|heading| heading.is_in_units);
        let is_mixed =
            profit.is_some() && counts_units(LogRole::Stake) != counts_units(LogRole::Profit);
        let stake_scale = if is_mixed { stake_scale(entries) } else { 1.0 };
        let by_heading = stake.filter(|heading| heading.has("total unit"));
        // MetaTrader lists the commission and the swap apart from the profit.
        let is_gross = |profit: &LogHeading| {
            profit.has("gross") || source.columns.are_metatraders() && !profit.has("net")
        };
        let mut conventions = Self {
            returns: returns(entries),
            commission: settings.commission.or_else(|| commission(entries, source)),
            is_gross: settings.is_gross.unwrap_or(profit.is_some_and(is_gross)),
            is_stake_per_part: (settings.is_stake_per_part)
                .or(by_heading.map(|heading| heading.has("unit")))
                .or_else(|| is_stake_per_part(entries)),
            stake_scale,
            usual_stake: usual_stake(entries, stake_scale),
            is_in_units: counts_units(LogRole::Profit)
                || counts_units(LogRole::Stake) && stake_scale == 1.0,
            notes: Vec::new(),
            warning: None,
        };
        conventions.explain(entries, source);
        Ok(conventions)
    }

    fn explain(&mut self, entries: &[LogEntry], source: &LogFile) {
        let (columns, settings) = (source.columns, source.settings);
        if self.is_in_units && settings.unit.is_none() {
            self.notes.push("a unit is played as $1".into());
        }
        if !columns.has_any(&[LogRole::Stake, LogRole::Liability]) {
            let stake = Currency::Cents.pretty(&Amount::new(self.usual_stake.round() as i64));
            self.notes.push(match columns.imply_stakes() {
                true => "with no column of stakes, they are worked out from the others".into(),
                false => format!("with no column of stakes, each is taken as {stake}"),
            });
        }
        let Some(profit) = source.heading(LogRole::Profit) else { return };
        let may_be_gross = |entry: &LogEntry| {
            let has_costs = entry.commission.is_some() || entry.fees != 0.0;
            let is_less_than_the_win =
                win(entry).zip(entry.profit).is_some_and(|(win, profit)| profit < win - 1.0);
            has_costs && !is_less_than_the_win
        };
        let is_unsaid = settings.is_gross.is_none() && !self.is_gross && !profit.has("net");
        if is_unsaid && entries.iter().any(may_be_gross) {
            self.warning = Some(format!(
                "{} is taken to be after commission and fees. If it is before them, add {}",
                source.describe(LogRole::Profit),
                flag("gross", "true")
            ));
        }
    }
}

/// What a win would gain before commission, if the stake and the odds say.
fn win(entry: &LogEntry) -> Option<f64> {
    let (stake, odds) = (entry.stake?, entry.odds?);
    Some(if entry.kind.is_lay { stake } else { stake * (odds - 1.0) })
}

/// Whether two amounts in cents differ by no more than rounding explains.
pub fn is_alike(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1.0 + TOLERANCE * other.abs()
}

/// The entries that ended in `outcome`, and are neither lays, each-way, free nor cashed out.
fn plain(entries: &[LogEntry], outcome: BetOutcome) -> impl Iterator<Item = &LogEntry> {
    entries.iter().filter(move |entry| {
        entry.outcome == Some(outcome)
            && entry.kind == Default::default()
            && entry.cash_out.is_none()
    })
}

/// Refuses a column of profits in which no lost bet loses, and some gain.
fn check_profits(entries: &[LogEntry], source: &LogFile) -> Result<()> {
    let lost = || plain(entries, BetOutcome::Lost).filter(|entry| entry.stake.is_some());
    let Some(column) = source.columns.of(LogRole::Profit) else { return Ok(()) };
    if lost().any(|entry| entry.profit.is_some_and(|profit| profit < 0.0)) {
        return Ok(());
    }
    // A profit that is the stake may only lack its minus.
    let is_no_loss = |entry: &&LogEntry| entry.profit.is_some() && entry.profit != entry.stake;
    let Some(entry) = lost().find(is_no_loss) else { return Ok(()) };
    let cause = format!("this bet is lost, but {} shows no loss", source.data.describe(column));
    Err(source.data.error(entry.line.into(), cause).help(format!(
        "write a loss with a minus sign\n{}",
        answers([(
            "if the column is what a win gains",
            flag_for_column(source.data, "to_win", column)
        )])
    )))
}

fn returns(entries: &[LogEntry]) -> Returns {
    if entries.iter().any(|entry| entry.returned.is_some_and(|returned| returned < 0.0)) {
        return Returns::Profit;
    }
    // Each return votes by whether it is nearer to the win alone, or to the win and the stake.
    let votes = |outcome| {
        let vote = |entry: &LogEntry| {
            let (returned, win) = (entry.returned.filter(|amount| *amount > 0.0)?, win(entry)?);
            let with_stake = is_alike(returned, win + entry.stake?);
            Some(i64::from(with_stake) - i64::from(is_alike(returned, win)))
        };
        plain(entries, outcome).filter_map(vote).sum::<i64>()
    };
    let has_stake = votes(BetOutcome::Won) + votes(BetOutcome::Lost) >= 0;
    let lost_returns = || plain(entries, BetOutcome::Lost).filter_map(|entry| entry.returned);
    let is_potential = lost_returns().next().is_some() && lost_returns().all(|amount| amount > 0.0);
    match (is_potential, has_stake) {
        (true, _) => Returns::Potential { has_stake },
        (false, true) => Returns::WithStake,
        (false, false) => Returns::Winnings,
    }
}

/// What a bare number is in the column of commission, if the file shows it.
fn commission(entries: &[LogEntry], source: &LogFile) -> Option<CommissionForm> {
    let heading = source.heading(LogRole::Commission)?;
    let charged = || entries.iter().filter_map(|entry| Some((entry, entry.commission?.number)));
    let are_small = charged().all(|(_, number)| number < HIGHEST_COMMISSION);
    // A spreadsheet saves 5% as 0.05. An amount would be 0 on a lost bet.
    let is_on_losses = charged().any(|(entry, _)| entry.outcome == Some(BetOutcome::Lost));
    if heading.is_in_percent || heading.has("rate") {
        Some(if are_small { CommissionForm::Share } else { CommissionForm::Percent })
    } else if heading.is_in_money
        || heading.has("paid")
        || source.columns.of(LogRole::Odds).is_none()
    {
        Some(CommissionForm::Amount)
    } else {
        (are_small && is_on_losses).then_some(CommissionForm::Share)
    }
}

/// What the loss of a lost each-way bet shows.
fn is_stake_per_part(entries: &[LogEntry]) -> Option<bool> {
    let lost = entries.iter().filter(|entry| entry.outcome == Some(BetOutcome::Lost));
    lost.filter(|entry| entry.kind.is_each_way && !entry.kind.is_free)
        .find_map(|entry| Some(is_alike(-entry.profit?, 2.0 * entry.stake?)))
}

/// The median of what a lost bet lost for each 1 of its stake.
fn stake_scale(entries: &[LogEntry]) -> f64 {
    let of_lost =
        plain(entries, BetOutcome::Lost).filter_map(|entry| Some(-entry.profit? / entry.stake?));
    let of_won =
        plain(entries, BetOutcome::Won).filter_map(|entry| Some(entry.profit? / win(entry)?));
    let is_usable = |ratio: &f64| ratio.is_normal() && *ratio > 0.0;
    let mut ratios = Vec::from_iter(of_lost.filter(is_usable));
    if ratios.is_empty() {
        ratios.extend(of_won.filter(is_usable));
    }
    ratios.sort_by(f64::total_cmp);
    let median = ratios.get(ratios.len() / 2).copied();
    median.filter(|median| (median - 1.0).abs() > 5.0 * TOLERANCE).unwrap_or(1.0)
}

/// The mean stake, else the mean size of a profit or loss, else [`USUAL_STAKE`].
fn usual_stake(entries: &[LogEntry], stake_scale: f64) -> f64 {
    let mean_size = |amount: fn(&LogEntry) -> Option<f64>| {
        let sizes = Vec::from_iter(entries.iter().filter_map(amount).map(f64::abs));
        Some(sizes.iter().sum::<f64>() / sizes.len() as f64).filter(|mean| *mean > 0.0)
    };
    let stake = mean_size(|entry| entry.stake).map(|stake| stake * stake_scale);
    stake.or_else(|| mean_size(|entry| entry.profit)).unwrap_or(USUAL_STAKE).max(1.0)
}
