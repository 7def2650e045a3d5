//! A day of a game file in words, made from the columns of its trace.

use anstyle::Style;

use crate::base::money::{Amount, Currency};
use crate::players::replay::{DayRow, signed, tone};
use crate::sim::game::{Audience, Kind, Role, TraceColumn};

/// For a replay, which looks back and so hides nothing.
pub fn words(row: &DayRow) -> Vec<(Style, String)> {
    let (style, mut parts) = money_words(row);
    let positions = columns(row, Role::Position).filter(|column| is_of_the_game(row, column));
    let positions = positions.map(|column| (&column.name, briefly(&row.shown(&column.name))));
    let told = positions.filter(|(_, value)| row.day > 0 || value != "0");
    // A game that tells its own story needs no list of its states.
    let told = told.filter(|_| row.said().all(|said| said.audience != Audience::Now));
    parts.push(Vec::from_iter(told.map(|(name, value)| format!("{name} {value}"))).join(", "));
    parts.push(balances(row));
    parts.retain(|part| !part.is_empty());
    let note = if row.is_corrected() { " (corrected)" } else { "" };
    let said = row.said().map(|said| (Style::new(), format!("  {}", said.text)));
    [(style, format!("{}: {}{note}", row.title(), parts.join("; ")))]
        .into_iter()
        .chain(said)
        .collect()
}

/// What the player did, and what came of it. This gives away no draw and no hidden value.
pub fn money_words(row: &DayRow) -> (Style, Vec<String>) {
    let has_amount = |column: &&TraceColumn| match column.kind {
        Kind::Number => row.shown(&column.name) != "0",
        _ => !row.amount(&column.name).is_zero(),
    };
    let change = |name: &str| signed(&row.amount(name), Currency::Cents);
    let is_bet = |column: &&TraceColumn| row.schema.action(&column.name).is_some();
    let bets = Vec::from_iter(columns(row, Role::Stake).filter(is_bet).map(|bet| &bet.name));
    let is_result = |name: &str| {
        name.strip_suffix("_result").is_some_and(|bet| bets.iter().any(|name| *name == bet))
    };

    let orders = columns(row, Role::Position).filter(|column| !is_of_the_game(row, column));
    let orders = orders
        .filter(has_amount)
        .map(|order| format!("{} {}", order.name, briefly(&row.shown(&order.name))));
    let results = bets.iter().filter(|bet| !row.amount(bet).is_zero());
    let results = results
        .map(|bet| format!("{bet} {} ({})", row.shown(bet), change(&format!("{bet}_result"))));
    let steps = columns(row, Role::Flow).filter(has_amount).filter(|flow| !is_result(&flow.name));
    let steps = steps.map(|step| format!("{} {}", step.name, change(&step.name)));
    let parts =
        [Vec::from_iter(orders), results.chain(steps).collect()].map(|part| part.join(", "));

    let mut total = Amount::ZERO;
    columns(row, Role::Flow).for_each(|flow| total += &row.amount(&flow.name));
    (tone(&total), parts.into_iter().filter(|part| !part.is_empty()).collect())
}

/// A `number` for a person: to two decimals, or to four digits if that takes more. The trace has it
/// whole.
pub fn briefly(number: &str) -> String {
    let Some(value) = number.parse::<f64>().ok().filter(|value| value.is_normal()) else {
        return number.to_owned();
    };
    let places = (3.0 - libm::log10(value.abs()).floor()).max(2.0) as usize;
    format!("{value:.places$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The same for a value of a graph.
pub fn brief_number(value: f64) -> String {
    briefly(&(value + 0.0).to_string())
}

/// The cash, and the worth if it differs.
pub fn balances(row: &DayRow) -> String {
    let [cash, worth] = ["cash", "worth"].map(|name| row.shown(name));
    if cash == worth { format!("cash {cash}") } else { format!("cash {cash}, worth {worth}") }
}

fn columns<'a>(row: &'a DayRow, role: Role) -> impl Iterator<Item = &'a TraceColumn> {
    row.schema.own_columns().iter().filter(move |column| column.role == role)
}

/// Whether it is a draw or a state, and not an action or a riding stake.
fn is_of_the_game(row: &DayRow, column: &TraceColumn) -> bool {
    let is_action = |at: usize| row.schema.actions[at].kind == Kind::Number;
    column.kind == Kind::Number && !row.schema.action(&column.name).is_some_and(is_action)
}
