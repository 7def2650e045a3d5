//! A game file that plays a log of bets: the draws that the log gives, and the bankroll it needs.

use super::syntax::GameFile;
use crate::formats::bet_log::{Bet, BetLog};
use crate::formats::data::Records;
use crate::formats::document::Node;
use crate::games::common::CEILING;
use crate::sim::game::Order;

/// The cents to start with, where the log needs no more.
const USUAL_START: f64 = 1_000_000.0;
/// Resampled bets fall so many standard deviations below their trend in fewer than 1 run in 10,000.
const DEEPEST_DIP: f64 = 4.0;

/// The column of `log` for each draw that has one of its `names`.
pub fn records(log: &BetLog, names: &[&str]) -> Records {
    let column = |name: &&str| {
        let value: fn(&Bet) -> f64 = match *name {
            "odds" => Bet::shown_odds,
            "result" => |bet| bet.result,
            "stake" => |bet| bet.stake as f64 / 100.0,
            "gain" => |bet| bet.gain,
            "refund" => |bet| bet.refund as f64 / 100.0,
            _ => return None,
        };
        Some(log.bets.iter().map(value).collect())
    };
    Records {
        columns: names.iter().map(column).collect(),
        lines: log.bets.iter().map(|bet| bet.line).collect(),
        note: log.note.clone(),
        warnings: log.warnings.clone(),
        file: log.file.clone(),
    }
}

/// A round number of cents that covers the log's own stakes in that `order`, from whichever row a
/// run begins.
pub fn bankroll(log: &BetLog, order: Order) -> i64 {
    let (mut drawdown, mut needed) = (0.0_f64, 0.0_f64);
    let mut largest_stake = 0.0_f64;
    for event in log.bets.chunk_by(|one, next| one.event == next.event) {
        let sum = |cents: fn(&Bet) -> i64| event.iter().map(|bet| cents(bet) as f64).sum::<f64>();
        let staked = sum(|bet| bet.stake);
        largest_stake = largest_stake.max(staked);
        needed = needed.max(drawdown + staked);
        // A rolling run may begin after the wins of an event, and meet only its losses.
        let from_within =
            event.iter().fold(0.0, |lost: f64, bet| (lost - bet.profit as f64).max(0.0));
        drawdown = (drawdown - sum(|bet| bet.profit)).max(from_within);
        // A run without a cent is ruined.
        needed = needed.max(drawdown + 1.0);
    }
    if order.resamples() {
        let profits = || log.bets.iter().map(|bet| bet.profit as f64);
        let loss = (-profits().sum::<f64>()).max(0.0);
        let deviation = profits().map(|profit| profit * profit).sum::<f64>().sqrt();
        needed = needed.max(loss + DEEPEST_DIP * deviation + largest_stake);
    }
    let needed = needed.clamp(USUAL_START, CEILING).ceil() as u64;
    needed.next_multiple_of(10_u64.pow(needed.ilog10())) as i64
}

/// A stored copy of `bets` may take three columns as they stand. This warns if the file of `table`,
/// which gave those `records`, says something else as a log.
pub fn misreading(file: &GameFile, table: &Node, records: &Records) -> Option<String> {
    let names = file.draws.iter().map(|draw| draw.name.text.as_str());
    let ("bets", true, [Some(odds), Some(results), stakes]) =
        (file.name.as_str(), names.eq(["odds", "result", "stake"]), &records.columns[..])
    else {
        return None;
    };
    let is_as_played = |(row, bet): (usize, &Bet)| {
        let stake = 100.0 * stakes.as_ref().map_or(100.0, |stakes| stakes[row]);
        let gain = if results[row] == 1.0 { odds[row] - 1.0 } else { 2.0 * results[row] - 1.0 };
        bet.line == records.lines[row] && (stake * gain - bet.profit as f64).abs() <= 1.0
    };
    let is_right = BetLog::read(table).is_ok_and(|log| {
        log.bets.len() == odds.len() && log.bets.iter().enumerate().all(is_as_played)
    });
    (!is_right).then(|| {
        format!(
            "This copy of the game `bets` plays as written: it takes the odds, result and stake of \
             each row as they stand, and {} says more, such as its lays, stakes or dates. For the \
             right figures, play that file with `wagerlab run bets --data FILE`.",
            records.file.name()
        )
    })
}
