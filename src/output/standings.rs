//! A person's result beside what the bots made of the same luck.

use anstyle::Style;

use super::numbers;
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::players::person::Conversation;
use crate::players::person::standings::Standing;
use crate::players::replay::{self, HEADING};

/// `bots` are in order of merit on the last day that `person` played.
pub fn tell(talk: &Conversation, person: &Standing, bots: &[Standing], currency: Currency) {
    let money = |amount: &Amount| numbers::money(&currency.dollars(amount), currency);
    let row = |style, label: &str, Standing { worth_then, result, .. }: &Standing| {
        let label = label.to_owned();
        let [then, at_last] = [worth_then, &result.final_worth].map(money);
        (style, [label, then, at_last, text::grouped(result.days), replay::verdict(result)])
    };
    let ahead = bots.partition_point(|bot| bot.merit() > person.merit());
    let behind = bots.iter().filter(|bot| bot.merit() < person.merit()).count();

    let then = format!("after day {}", text::grouped(person.result.days));
    let headings = ["player", &then, "at the end", "days", "result"].map(String::from);
    let mut rows = vec![(Style::new().dimmed(), headings)];
    rows.extend(bots.iter().map(|bot| row(Style::new(), &bot.label, bot)));
    rows.insert(1 + ahead, row(HEADING, &format!("{} (you)", person.label), person));
    talk.table(&rows, [false, true, true, true, false]);
    if person.result.days > 0 && !bots.is_empty() {
        let counts =
            [(behind, "ahead of"), (bots.len() - ahead - behind, "level with"), (ahead, "behind")];
        let told = counts.iter().filter(|(count, _)| *count > 0);
        let told =
            told.map(|(count, place)| format!("{place} {}", text::counted(*count as u64, "bot")));
        talk.say(&format!(
            "When your game ended, you were {}.",
            told.collect::<Vec<_>>().join(", ")
        ));
    }
}
