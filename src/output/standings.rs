//! A person's result beside what the bots made of the same luck.

use anstyle::Style;

use super::numbers;
use crate::money::{Amount, Currency};
use crate::person::Talk;
use crate::person::standings::Standing;
use crate::story::{self, HEADING};
use crate::text;

const LONGEST_LABEL: usize = 24;

/// `bots` were looked at on the last day that `person` played.
pub fn tell(talk: &Talk, person: &Standing, bots: &[Standing], currency: Currency) {
    let money = |amount: &Amount| numbers::money(&currency.dollars(amount), currency);
    let row = |style, label: &str, Standing { worth_then, result, .. }: &Standing| {
        let label = text::shorten(label, LONGEST_LABEL).into_owned();
        let [then, at_last] = [worth_then, &result.final_worth].map(money);
        (style, [label, then, at_last, text::grouped(result.days), story::verdict(result)])
    };
    let mut ranked: Vec<&Standing> = bots.iter().collect();
    ranked.sort_by(|a, b| b.worth_then.cmp(&a.worth_then));
    let ahead = ranked.partition_point(|bot| bot.worth_then > person.worth_then);
    let behind = bots.iter().filter(|bot| bot.worth_then < person.worth_then).count();

    let then = format!("after day {}", text::grouped(person.result.days));
    let headings = ["player", &then, "at the end", "days", "result"].map(String::from);
    let mut rows = vec![(Style::new().dimmed(), headings)];
    rows.extend(ranked.iter().map(|bot| row(Style::new(), &bot.label, bot)));
    rows.insert(1 + ahead, row(HEADING, &format!("{} (you)", person.label), person));
    talk.table(&rows, [false, true, true, true, false]);
    if person.result.days > 0 && !bots.is_empty() {
        let bots = text::counted(bots.len() as u64, "bot");
        talk.say(&format!("When your game ended, you were worth more than {behind} of {bots}."));
    }
}
