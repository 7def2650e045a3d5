//! The messages that a program gets, and the reading of its answers. Each function that is named
//! after a message appends it to `out`, as one line.

use std::io::Write;

use serde_json::{Map, Value, json};

use crate::base::luck::Key;
use crate::base::money::Currency;
use crate::base::text;
use crate::sim::game::{Action, Field, Game, Kind, MOST, Reading, RunResult, Schema};
use crate::sim::strategy::{Move, Observation, PlayerConfig};

const PROTOCOL: u32 = 1;
const QUIT: &str = "quit";

pub fn hello(game: &dyn Game, config: &PlayerConfig, out: &mut Vec<u8>) {
    let message = json!({
        "type": "hello",
        "protocol": PROTOCOL,
        "game": game.schema().game,
        "rules": game.resolved().to_json(),
        "days": config.day_limit,
    });
    let _ = writeln!(out, "{message}");
}

pub fn start(run: u64, config: &PlayerConfig, out: &mut Vec<u8>) {
    let bot_seed = Key::bot_seed(config.seed, run);
    let _ = writeln!(out, r#"{{"type":"start","run":{run},"bot_seed":{bot_seed}}}"#);
}

pub fn decide(observation: &Observation, out: &mut Vec<u8>) {
    out.extend_from_slice(br#"{"type":"decide""#);
    for field in &observation.schema.fields {
        [",\"", &field.name, "\":"].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
        write_value(observation, field, out);
    }
    out.extend_from_slice(b"}\n");
}

/// What is always whole is written as an integer, exact at any size. Infinity becomes `null`.
fn write_value(observation: &Observation, field: &Field, out: &mut Vec<u8>) {
    let is_whole = match field.kind {
        Kind::Money => observation.schema.currency == Currency::Units,
        kind => kind == Kind::Count,
    };
    let number = observation.number(field, 0);
    let _ = match field.reading {
        Reading::Column(column) if is_whole => {
            write!(out, "{}", observation.view.exact(observation.lane, column))
        }
        _ if is_whole && number.is_finite() => write!(out, "{number}"),
        _ => serde_json::to_writer(out, &number).map_err(Into::into),
    };
}

pub fn end(result: &RunResult, currency: Currency, out: &mut Vec<u8>) {
    let RunResult { days, corrected, .. } = result;
    let (end, outcome) = (result.end.name(), result.outcome.name());
    let _ = write!(out, r#"{{"type":"end","end":"{end}","outcome":"{outcome}","days":{days}"#);
    for (name, amount) in [
        ("final", &result.final_worth),
        ("peak", &result.peak),
        ("drawdown", &result.drawdown),
        ("staked", &result.staked),
    ] {
        let _ = write!(out, r#","{name}":{}"#, currency.plain(amount));
    }
    let _ = writeln!(out, r#","corrected":{corrected}}}"#);
}

/// The move that `line` stands for, or what is wrong with it.
pub fn read_answer(line: &[u8], schema: &Schema) -> Result<Move, String> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let answer: Map<String, Value> = serde_json::from_slice(line)
        .map_err(|_| "it is not a JSON object (JSON has double quotes; write anything else to standard error)")?;
    let amounts = schema.actions.iter().map(|action| action.default).collect();
    let mut today = Move { amounts, ..Move::default() };
    for (key, value) in &answer {
        if let Some(action) = schema.action(key) {
            today.amounts[action] = amount(&schema.actions[action], value)?;
        } else if let Some(choices) = schema.choices.as_ref().filter(|choices| choices.name == *key)
        {
            let named = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let wrong = |_| format!("`{key}` must be one of: {}", choices.options.join(", "));
            today.choice =
                if value.is_null() { 0 } else { choices.index(&named).map_err(wrong)? };
        } else if key == QUIT {
            today.quit = number(value).ok_or("`quit` must be true or false")? != 0.0;
        } else {
            let keys = schema.actions.iter().map(|action| action.name.as_str());
            let keys = keys.chain(schema.choices.iter().map(|choices| choices.name.as_str()));
            let keys = keys.chain([QUIT]).collect::<Vec<_>>().join(", ");
            return Err(format!("`{}` is none of the keys: {keys}", text::shorten(key, 40)));
        }
    }
    Ok(today)
}

fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Null => Some(0.0),
        &Value::Bool(flag) => Some(flag.into()),
        _ => value.as_f64(),
    }
}

fn amount(action: &Action, value: &Value) -> Result<f64, String> {
    if action.takes_max && value == "max" {
        return Ok(MOST);
    }
    let amount = if value.is_null() { Some(action.default) } else { number(value) };
    let checked = action.check(amount.unwrap_or(f64::INFINITY));
    checked.map_err(|allowed| match &action.refusal {
        Some(refusal) => refusal.brief(),
        None => format!("`{}` must be a number, {allowed}", action.name),
    })
}
