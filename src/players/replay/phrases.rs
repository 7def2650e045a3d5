//! The words and colours that the stories of all games share.

use anstyle::{AnsiColor, Style};

use crate::base::money::{Amount, Currency};
use crate::sim::game::{DayEvent, End, RunResult};

pub const HEADING: Style = Style::new().bold();

/// Green for a gain and red for a loss.
pub fn tone(change: &Amount) -> Style {
    match change {
        _ if change.is_zero() => Style::new(),
        _ if change.is_negative() => AnsiColor::Red.on_default(),
        _ => AnsiColor::Green.on_default(),
    }
}

/// `+$5.00`, `-$5.00` or `$0.00`.
pub fn signed(change: &Amount, currency: Currency) -> String {
    format!("{}{}", if *change > Amount::ZERO { "+" } else { "" }, currency.pretty(change))
}

/// A cause, with its change of cash and the new balance if there is one.
pub fn news_line(news: &DayEvent, currency: Currency) -> (Style, String) {
    let DayEvent { what, cash_change, cash_after, .. } = news;
    let (change, balance) = (signed(cash_change, currency), currency.pretty(cash_after));
    let line = match cash_change.is_zero() {
        true => format!("  {what}"),
        false => format!("  {what:<37} {change:>14}  balance {balance}"),
    };
    (tone(cash_change), line)
}

/// `lost (ruin)`.
pub fn verdict(result: &RunResult) -> String {
    let cause = if result.end == End::Days { "day limit" } else { result.end.name() };
    format!("{} ({cause})", result.outcome.name())
}
