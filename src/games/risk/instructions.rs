//! The instructions, in the scenario's own numbers.

use anstyle::Style;
use num_traits::{Signed, Zero};
use unicode_width::UnicodeWidthStr;

use super::Risk;
use super::level::Level;
use crate::base::money::{Fraction, percent_text, whole};
use crate::games::common::dollars;
use crate::players::person::Conversation;

/// Explains the game and its levels.
pub fn tell(risk: &Risk, day_limit: u32, talk: &Conversation) {
    let limits = risk.limits;
    let choose = if risk.levels.len() > 1 { " and choose a level of risk" } else { "" };
    talk.say(&format!(
        "You start with {}. Each turn, stake some of your balance{choose}. \
         A win keeps the stake and adds its reward.",
        dollars(limits.start)
    ));
    talk.say("");
    let width = risk.levels.iter().map(|level| title(level).width()).max().unwrap_or(0);
    for level in &risk.levels {
        let mut title = title(level);
        let outcomes: Vec<String> = level.pay_table().iter().map(outcome).collect();
        let fits_a_line =
            format!("  {:width$}  {}", "", outcomes.join(", ")).len() <= Conversation::WIDTH;
        for line in outcomes.chunks(if fits_a_line { outcomes.len() } else { 1 }) {
            let padding = " ".repeat(width - title.width());
            talk.show(Style::new(), &format!("  {title}{padding}  {}", line.join(", ")));
            title.clear();
        }
    }
    talk.say("");
    let sentence = |before: &str, cents: Option<i64>, after: &str| {
        cents.map(|cents| format!("{before} {}{after} ", dollars(cents))).unwrap_or_default()
    };
    let sentences = [
        "Type a stake as 25, $12.50, 10%, half or all; 0 sits the turn out. ".to_owned(),
        sentence("Stakes are multiples of", Some(limits.stake_step).filter(|&step| step > 1), "."),
        sentence("The largest stake is", limits.max_stake, "."),
        sentence("Your balance is capped at", limits.cap, "."),
        sentence("You win on reaching", limits.target, "."),
        sentence("You are ruined if you have less than", Some(limits.min_stake), "."),
    ];
    talk.say(sentences.concat().trim_end());
    talk.tell_day_limit(day_limit);
}

/// `(C)onservative`, or `(X) red` for a key that does not start the name.
pub fn title(level: &Level) -> String {
    let Some(key) = &level.key else { return level.name.clone() };
    match level.name.split_at_checked(key.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(key) => format!("({key}){rest}"),
        _ => format!("({key}) {}", level.name),
    }
}

fn outcome((chance, reward): &(Fraction, Fraction)) -> String {
    let effect = match reward {
        _ if reward.is_positive() => format!("win {}", percent_text(reward)),
        _ if reward.is_zero() => "keep the stake".to_owned(),
        _ if *reward == whole(-1) => "lose the stake".to_owned(),
        _ => format!("lose {}", percent_text(&reward.abs())),
    };
    format!("{} chance to {effect}", percent_text(chance))
}
