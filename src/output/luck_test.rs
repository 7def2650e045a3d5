//! What the tests of luck say, in sentences and as JSON.

use super::bet_log;
use super::numbers;
use super::tabular::{Cell, NamedCells};
use crate::base::money::to_f64;
use crate::base::text;
use crate::sim::stats::{Claims, Edge, Finding, LuckTest, OnRecord, Rank, Summary, listed};

/// Of a tournament, only so many findings are told. `summary.json` has them all.
const MOST_TOLD: usize = 8;

pub const QUESTION: &str = "Is it luck?";

/// A sentence for each finding, the most telling first, and then what they cannot allow for.
pub fn sentences(summary: &Summary) -> Vec<String> {
    let (tests, claims) = (&summary.luck_tests, summary.luck_claims());
    let mut told: Vec<(bool, [String; 2], Vec<&str>)> = Vec::new();
    for LuckTest { strategy, finding } in tests {
        let (is_shown, around) = (claims.on_record(finding).is_edge(), around(finding, claims));
        match told.iter_mut().find(|(_, words, _)| *words == around) {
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
    let are_survivors = summary.context.record.is_some_and(|record| record.listings.are_survivors);
    if are_survivors && told.iter().any(|(is_shown, ..)| *is_shown) {
        let doubt = "None of these assets was delisted. If they were chosen for having lasted, \
            that alone can make a strategy pass this test.";
        sentences.insert(0, doubt.into());
    }
    let closing_line = summary.context.record.and_then(|record| record.closing_line);
    sentences.extend(closing_line.map(bet_log::closing_line));
    sentences.extend(tests.first().map(|first| limits(&first.finding, claims.count())));
    sentences
}

/// The short answer to whether the profit of a log could be luck.
pub fn headline(summary: &Summary) -> Option<String> {
    let tests = summary.luck_tests.iter().filter(|test| matches!(test.finding, Finding::Edge(_)));
    let is_real = |test: &&LuckTest| summary.luck_claims().on_record(&test.finding).is_edge();
    let real = Vec::from_iter(tests.clone().filter(is_real).map(|test| &*test.strategy));
    tests.clone().next().map(|_| match real.is_empty() {
        true => "These bets show no edge: any profit may be luck.".to_owned(),
        false => format!("These bets show an edge for {} that is more than luck.", listed(&real)),
    })
}

/// The sentence on one finding, of whatever `who` names.
pub fn sentence(finding: &Finding, claims: Claims, who: &str) -> String {
    around(finding, claims).join(who)
}

/// What stands before and after the name of the strategy.
fn around(finding: &Finding, claims: Claims) -> [String; 2] {
    let shown = claims.on_record(finding);
    match finding {
        Finding::Edge(edge) => of_edge(edge, shown, claims),
        Finding::Timing(timing) => {
            let verdict = match shown {
                OnRecord::Real => "is more than luck",
                OnRecord::Unprofitable => "beats its shuffles but made no money, which is no edge",
                OnRecord::TooFewShuffles => "needs more --shuffles to be told from luck",
                OnRecord::MayBeLuck | OnRecord::Losing => "may be luck",
            };
            let how = if timing.deciding().are_late { "with each order a bar late, " } else { "" };
            ["The timing of ".into(), format!(" {verdict}: {how}{}.", as_good(timing.rank()))]
        }
    }
}

fn of_edge(edge: &Edge, shown: OnRecord, claims: Claims) -> [String; 2] {
    let [low, high] = claims.interval_of(edge);
    let verdict = match shown {
        OnRecord::Real => "The record shows a real edge for ",
        OnRecord::Losing => "The record shows a losing game, and no edge, for ",
        _ => "The record shows no edge that luck could not explain for ",
    };
    let [mean, low, high] = [edge.mean(), low, high].map(bet_log::percent);
    let mut bets = text::counted(edge.bets(), "bet");
    if edge.events() < edge.bets() {
        bets += &format!(" on {}", text::counted(edge.events(), "separate event"));
    }
    [verdict.into(), format!(": over {bets}, the yield was {mean} ({low} to {high}).")]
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
        (Finding::Edge(_), 1) => format!(
            "This rests on the recorded bets alone, and {dropped} or bets left out of the record."
        ),
        (Finding::Edge(_), _) => format!(
            "This rests on the recorded bets alone. Its intervals are widened to allow for the \
             {tests} strategies tested, but it {dropped} or bets left out of the record."
        ),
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

/// An entry of `luck_test`, for a test that is one of `claims`.
pub fn record(LuckTest { strategy, finding }: &LuckTest, claims: Claims) -> NamedCells<'static> {
    let is_edge = claims.on_record(finding).is_edge();
    let mut cells =
        vec![("strategy", Cell::Text(strategy.clone())), ("edge", Cell::literal(is_edge))];
    match finding {
        Finding::Edge(edge) => {
            let [low, high] = claims.interval_of(edge);
            cells.extend([
                ("bets", Cell::literal(edge.bets())),
                ("events", Cell::literal(edge.events())),
                ("gain", bet_log::cell(edge.mean())),
                ("low", bet_log::cell(low)),
                ("high", bet_log::cell(high)),
            ]);
        }
        Finding::Timing(timing) => {
            let rank = timing.rank();
            cells.extend([("p_value", p_value(rank)), ("shuffles", Cell::literal(rank.shuffles))]);
        }
    }
    NamedCells(cells)
}

/// `None` for a game that has no test, or whose luck is no record.
pub fn records(summary: &Summary) -> Option<Vec<NamedCells<'static>>> {
    let record_of_game = summary.context.record.filter(|record| record.has_test);
    let record = |test| record(test, summary.luck_claims());
    record_of_game.map(|_| summary.luck_tests.iter().map(record).collect())
}

/// The record that the runs were played on.
pub fn data(summary: &Summary) -> Option<NamedCells<'static>> {
    let record = summary.context.record?;
    let spans = record.separate_spans().map(|spans| ("separate_spans", Cell::literal(spans)));
    let cells = [
        ("order", Cell::Text(record.rows.order.name().into())),
        ("rows", Cell::literal(record.rows.lines())),
    ];
    Some(NamedCells(cells.into_iter().chain(spans).chain(bet_log::cells(record)).collect()))
}
