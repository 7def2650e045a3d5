//! What the tests of luck say, in sentences and as JSON.

use super::numbers;
use super::record::{Cell, Record};
use crate::base::money::{Fraction, to_f64};
use crate::base::text;
use crate::sim::stats::{Edge, Finding, LuckTest, Rank, Summary, listed};

/// Of a tournament, only so many findings are told. `summary.json` has them all.
const MOST_TOLD: usize = 8;

pub const QUESTION: &str = "Is it luck?";

/// A sentence for each finding, the most telling first, and then what they cannot allow for.
pub fn sentences(tests: &[LuckTest]) -> Vec<String> {
    let mut told: Vec<(bool, [String; 2], Vec<&str>)> = Vec::new();
    for LuckTest { strategy, finding } in tests {
        let (is_shown, around) = (is_shown(finding, tests.len()), around(finding, tests.len()));
        match told.iter_mut().find(|it| it.1 == around) {
            Some((.., alike)) => alike.push(strategy),
            None => told.push((is_shown, around, vec![strategy])),
        }
    }
    told.sort_by_key(|(is_shown, ..)| !is_shown);
    let sentence = |(_, [before, after], who): &(_, [String; 2], Vec<&str>)| {
        format!("{before}{}{after}", listed(who))
    };
    let mut sentences = Vec::from_iter(told.iter().take(MOST_TOLD).map(sentence));
    if told.len() > MOST_TOLD {
        sentences.push("The other strategies are in the JSON, under `luck_test`.".into());
    }
    sentences.extend(tests.first().map(|first| limits(&first.finding, tests.len())));
    sentences
}

/// The sentence on one finding, of whatever `who` names.
pub fn sentence(finding: &Finding, who: &str) -> String {
    around(finding, 1).join(who)
}

/// Whether `finding`, one of so many `tests`, rules luck out.
pub fn is_shown(finding: &Finding, tests: usize) -> bool {
    match finding {
        Finding::Edge(edge) => edge.is_shown(),
        Finding::Timing(timing) => timing.rank().is_significant(tests),
    }
}

/// What stands before and after the name of the strategy.
fn around(finding: &Finding, tests: usize) -> [String; 2] {
    match finding {
        Finding::Edge(edge) => of_edge(edge),
        Finding::Timing(timing) => {
            let rank = timing.rank();
            let verdict = match rank.is_significant(tests) {
                true => "is more than luck",
                false if rank.has_enough_shuffles(tests) => "may be luck",
                false => "needs more --shuffles to be told from luck",
            };
            ["The timing of ".into(), format!(" {verdict}: {}.", as_good(rank))]
        }
    }
}

fn of_edge(edge: &Edge) -> [String; 2] {
    let [low, high] = edge.interval();
    let verdict = match (low > 0.0, high < 0.0) {
        (true, _) => "The record shows a real edge for ",
        (_, true) => "The record shows a losing game, and no edge, for ",
        _ => "The record shows no edge that luck could not explain for ",
    };
    let [mean, low, high] = [edge.mean(), low, high].map(|gain| format!("{:+.1}%", 100.0 * gain));
    let bets = text::counted(edge.bets(), "bet");
    [verdict.into(), format!(": over {bets}, the average bet gained {mean} ({low} to {high}).")]
}

/// `12 of 999 shuffles did at least as well (p = 0.013)`.
pub fn as_good(rank: Rank) -> String {
    let places = 3.max(rank.shuffles.ilog10() as usize + 1);
    format!(
        "{} of {} did at least as well (p = {})",
        text::grouped(rank.as_good),
        text::counted(rank.shuffles.into(), "shuffle"),
        numbers::decimal(&rank.p_value(), 0, places)
    )
}

fn limits(finding: &Finding, tests: usize) -> String {
    let dropped = "cannot allow for rules that were tried and dropped";
    match (finding, tests) {
        (Finding::Edge(_), _) => {
            format!(
                "This rests on the recorded bets alone, and {dropped} or bets left out of the record."
            )
        }
        (_, 1) => format!("This tests timing, not profit, and {dropped}."),
        _ => format!(
            "This tests timing, not profit. It allows for the {tests} strategies tested, by asking \
             for p of at most 0.05 / {tests}, but {dropped}."
        ),
    }
}

pub fn p_value(rank: Rank) -> Cell {
    Cell::literal(to_f64(&rank.p_value()))
}

pub fn record(LuckTest { strategy, finding }: &LuckTest) -> Record<'static> {
    let mut cells = vec![("strategy", Cell::Text(strategy.clone()))];
    let gain = |gain: f64| {
        Fraction::from_float(gain)
            .map_or(Cell::Empty, |it| Cell::Literal(numbers::decimal(&it, 0, 6)))
    };
    match finding {
        Finding::Edge(edge) => {
            let [low, high] = edge.interval();
            cells.extend([
                ("edge", Cell::literal(low > 0.0)),
                ("bets", Cell::literal(edge.bets())),
                ("gain", gain(edge.mean())),
                ("low", gain(low)),
                ("high", gain(high)),
            ]);
        }
        Finding::Timing(timing) => {
            let rank = timing.rank();
            cells.extend([("p_value", p_value(rank)), ("shuffles", Cell::literal(rank.shuffles))]);
        }
    }
    Record(cells)
}

/// `None` for a game that has no test, or whose luck is no record.
pub fn records(summary: &Summary) -> Option<Vec<Record<'static>>> {
    let record_of_game = summary.context.record.filter(|it| it.has_test);
    record_of_game.map(|_| summary.luck_tests.iter().map(record).collect())
}

/// The record that the runs were played on.
pub fn data(summary: &Summary) -> Option<Record<'static>> {
    let record = summary.context.record?;
    let spans = record.separate_spans().map(|spans| ("separate_spans", Cell::literal(spans)));
    let cells = [
        ("order", Cell::Text(record.rows.order.name().into())),
        ("rows", Cell::literal(record.rows.lines())),
    ];
    Some(Record(cells.into_iter().chain(spans).collect()))
}
