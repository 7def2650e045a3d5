//! Who makes money on average and who loses it, in words.

use super::named_with;
use crate::base::money::{Fraction, whole};
use crate::output::numbers;
use crate::sim::stats::{Grounds, OnAverage, Row, Summary, quoted};

/// What was decided of each of `ranked`, which start with `start` dollars.
pub fn sentence(summary: &Summary, ranked: &[&Row], start: &Fraction) -> String {
    let those = |holds: &dyn Fn(&Row) -> bool| {
        Vec::from_iter(ranked.iter().copied().filter(|row| holds(row)))
    };
    let [gaining, losing, even] = [OnAverage::Gains, OnAverage::Loses, OnAverage::Even]
        .map(|shown| those(&|row| row.on_average == shown));
    let who = |rows: &[&Row], verbs: [&str; 2]| match rows {
        [only] => format!("{} {}", quoted(&only.label), verbs[0]),
        _ if rows.len() == ranked.len() => format!("Every strategy {}", verbs[0]),
        _ => named_with(rows, verbs),
    };
    let cannot_gain = |row: &&Row| row.expected.is_some_and(|expected| !expected.may_gain());
    let is_doubted = |row: &Row| matches!(row.grounds, Grounds::UnseenPrize | Grounds::UnseenLoss);
    let mut sentence = if losing.len() == ranked.len() {
        format!(
            "{} money on average{}.",
            who(&losing, ["loses", "lose"]),
            size(summary, &losing, start)
        )
    } else if !gaining.is_empty() {
        format!(
            "{} money on average{}.",
            who(&gaining, ["makes", "make"]),
            size(summary, &gaining, start)
        )
    } else if summary.context.has_bets && ranked.iter().all(cannot_gain) {
        "No bet that is made here gains on average, so no strategy can make money.".to_owned()
    } else if even.len() == ranked.len() {
        format!("{} even on average.", who(&even, ["breaks", "break"]))
    } else if summary.context.is_exact
        && ranked.iter().all(|row| row.on_average != OnAverage::Undecided)
    {
        "No strategy makes money on average.".to_owned()
    } else {
        "No strategy is shown to make money on average.".to_owned()
    };
    // A heavy tail can leave the mean of the best strategy in doubt, which is no reason to omit it.
    let best = ranked[0];
    if !gaining.is_empty() && best.on_average == OnAverage::Undecided && !is_doubted(best) {
        let why = match best.mean_reliable {
            true => "these runs are too few to tell",
            false => "a few rare runs decide its mean",
        };
        sentence += &format!(" So may {}, which ranks first, but {why}.", quoted(&best.label));
    }
    let doomed = those(&|row| {
        row.on_average == OnAverage::Gains && &row.ruin_rate.value * whole(2) > whole(1)
    });
    if !doomed.is_empty() {
        sentence += &format!(" Yet {} ruined in most runs.", named_with(&doomed, ["is", "are"]));
    }
    if !losing.is_empty() && losing.len() < ranked.len() {
        sentence += &format!(" {} money.", named_with(&losing, ["loses", "lose"]));
    }
    for (grounds, seemed, unseen) in [
        (Grounds::UnseenPrize, "behind", "prize that none of them met could make up for"),
        (Grounds::UnseenLoss, "ahead", "loss that none of them met could undo"),
    ] {
        // Where no bet gains, no prize gives ground for hope.
        let is_open = |row: &Row| grounds == Grounds::UnseenLoss || !cannot_gain(&row);
        let rows = those(&|row| row.grounds == grounds && is_open(row));
        if !rows.is_empty() {
            let who = named_with(&rows, ["is", "are"]);
            sentence += &format!(" {who} {seemed} in these runs, but a rare {unseen} that.");
        }
    }
    sentence
}

/// How much `rows` make or lose, if the runs can tell.
fn size(summary: &Summary, rows: &[&Row], start: &Fraction) -> String {
    if rows.iter().all(|row| shows_its_claim(row, start)) {
        format!(": {}", becomes(summary, rows, start))
    } else if rows.iter().all(|row| row.grounds == Grounds::Rules) {
        ", as the rules prove".to_owned()
    } else {
        String::new()
    }
}

/// Whether the mean of the runs can stand beside what is claimed of the true one.
pub fn shows_its_claim(row: &Row, start: &Fraction) -> bool {
    row.mean_reliable && (row.mean_final.value > *start) == (row.on_average == OnAverage::Gains)
}

/// `$1,000.00 becomes $950.00 to $990.00, by strategy`.
pub fn becomes(summary: &Summary, rows: &[&Row], start: &Fraction) -> String {
    let means = || rows.iter().map(|row| &row.mean_final.value);
    let [start, low, high] = [Some(start), means().min(), means().max()]
        .map(|amount| numbers::money(amount.unwrap_or(start), summary.context.currency));
    let range = if low == high { low } else { format!("{low} to {high}, by strategy") };
    format!("{start} becomes {range}")
}
