//! Every writer of a summary, on the results most likely to break it.

use num_bigint::BigInt;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::document::Document;
use super::report::{ChartKey, GridChart, GridSeries, Ring};
use super::{page, results, sentences, summary, terminal};
use crate::base::money::{Amount, Currency, whole};
use crate::sim::stats::tests::{self as made_up, context, scores};
use crate::sim::stats::{Estimate, Figure, Score, Summary};

const SCRIPT: &str = "<script>alert(1)</script>";

fn awkward() -> Vec<Vec<Score>> {
    let long = "宽".repeat(200);
    let labels = [SCRIPT, "=1+1", "\x1b[2J,\"\n", &long];
    let crowd: Vec<String> = (0..1000).map(|at| format!("{at}{}", "&".repeat(300))).collect();
    let crowd: Vec<&str> = crowd.iter().map(String::as_str).collect();
    let power = |exponent: u64| BigInt::from(10).pow(exponent as u32);
    vec![
        scores(&labels, 0, |_, _| Amount::ZERO),
        scores(&labels, 1, |strategy, _| Amount::new(90 * strategy as i64)),
        scores(&labels[..1], 30, |_, _| Amount::ZERO),
        scores(&labels, 30, |_, _| Amount::new(100)),
        scores(&labels, 30, |_, run| (power(1000) + run).into()),
        scores(&labels, 30, |s, run| (power(run * 34) * (s as i64 - 1)).into()),
        scores(&crowd, 3, |s, run| Amount::new(s as i64 * run as i64)),
    ]
}

fn page_of(summary: &Summary, scores: &[Score]) -> String {
    let mut document = results::document(summary, None, Some((scores, &Default::default())), None);
    document.add_command(SCRIPT.into(), "it");
    page::render(&document)
}

fn assert_finite(output: &str) {
    let mut words = output.split(|c: char| !c.is_alphabetic());
    let odd = words.find(|word| word.contains("NaN") || word.ends_with("inf"));
    assert_eq!(odd, None);
}

#[test]
fn awkward_results_stay_finite_narrow_and_small() {
    for (scores, has_luck) in awkward().iter().flat_map(|scores| [(scores, true), (scores, false)])
    {
        let summary = Summary::new(context(has_luck), scores);
        let page = page_of(&summary, scores);
        // The crowd's labels alone take 0.8 MB in each table.
        assert!(page.len() < 4_000_000 && !page.contains("<script>"));
        [page, summary::csv(&summary), summary::json(&summary)]
            .iter()
            .for_each(|o| assert_finite(o));
        for figure in [Figure::WinRate, Figure::MeanFinal, Figure::P05Final, Figure::MeanDaysToWin]
        {
            let styled = terminal::render(&results::document(&summary, Some(figure), None, None));
            assert!(!styled.contains("\x1b[2J"));
            let plain = anstream::adapter::strip_str(&styled).to_string();
            assert_finite(&plain);
            assert_eq!(plain.lines().find(|line| line.width() > 80), None);
        }
    }
}

#[test]
fn files_hold_exact_figures_and_labels_as_text() {
    let scores =
        scores(&["=1+1", SCRIPT], 2, |s, run| Amount::new([[5, 250], [0, 0]][s][run as usize]));
    let cents = crate::sim::stats::Context { currency: Currency::Cents, ..context(true) };
    let summary = Summary::new(cents, &scores);
    let csv = summary::csv(&summary);
    let row: Vec<&str> = csv.lines().nth(1).unwrap().split(',').collect();
    assert_eq!(row[..7].join(","), "'=1+1,2,1,1,0,0,0.5");
    assert_eq!(row[13], "1.275");
    let rest = "false,1.732412,0.05,0.05,0.05,0.05,2.50,2.50,2.50,1.275,3.825,10,10,20,10";
    assert_eq!(row[16..31].join(","), rest);
    // Gains of 55 on stakes of 765.
    assert_eq!(row[31..33], ["undecided", "0.071895"]);
    let json: Value = serde_json::from_str(&summary::json(&summary)).unwrap();
    assert_eq!(json["strategies"][0]["strategy"], "=1+1");
    assert_eq!(json["strategies"][1]["mean_days_to_win"], Value::Null);
    assert_eq!(json["comparisons"][1]["difference"], -1.275);
    assert_eq!(json["notable_runs"][0]["best"], 1);
    let page = page_of(&summary, &scores);
    assert!(page.replace("<wbr>", "").contains("&lt;script&gt;alert(1)&lt;/script&gt;"));
}

#[test]
fn a_leader_is_crowned_only_beyond_doubt() {
    let lead = |wins: [u64; 3]| {
        let summary = made_up::summary(3, 1000, |s, run| if run < wins[s] { 200 } else { 50 });
        sentences::lead(&summary, Figure::WinRate)
    };
    assert_eq!(
        lead([100, 500, 300]),
        "`b` has the best win rate, 50.0%, and its lead is more than luck."
    );
    assert_eq!(
        lead([100, 500, 499]),
        "`b` has the best win rate in these runs, 50.0%, but its lead over `c` may be luck."
    );
    assert_eq!(lead([100, 500, 500]), "`b` and `c` share the best win rate, 50.0%.");
    assert!(lead([499, 500, 500]).ends_with("but their lead over `a` may be luck."));
    assert_eq!(lead([0; 3]), "No strategy won a single run.");
}

#[test]
fn the_replay_command_names_the_typical_run() {
    let scores = scores(&["it's $HOME"], 3, |_, run| Amount::new([9, 1, 5][run as usize]));
    let styled = terminal::render(&results::document(
        &Summary::new(context(true), &scores),
        None,
        None,
        Some(&|label| format!("wagerlab replay x -s {label:?}")),
    ));
    let plain = anstream::adapter::strip_str(&styled).to_string();
    let words = shlex::split(plain.lines().last().unwrap()).unwrap();
    assert_eq!(words, ["wagerlab", "replay", "x", "-s", "it's $HOME", "--run", "2"]);
}

#[test]
fn the_largest_sweep_stays_small_and_keeps_its_best_point() {
    let estimate = |at: i64| {
        (at % 1000 != 1).then(|| Estimate::bare(whole(at % 7 + i64::from(at == 7777) * 9)))
    };
    let series =
        [GridSeries { label: SCRIPT.into(), estimates: (0..100_000).map(estimate).collect() }];
    let sweep = GridChart {
        is_exact: false,
        figure: Figure::MeanFinal,
        currency: Currency::Cents,
        series: &series,
        title: "mean".into(),
        ring: Ring::Best(0),
    };
    let varied = |count: u32| ChartKey {
        key: SCRIPT.into(),
        values: (0..count).map(|v| v.to_string()).collect(),
    };
    let charts = [sweep.lines(&varied(100_000)), sweep.heat_maps(&varied(250), &varied(400))];
    let [line, map] = charts
        .map(|chart| page::render(&Document { sections: vec![chart], ..Document::default() }));
    for chart in [&line, &map] {
        assert!(chart.len() < 150_000 && !chart.contains("<script>"));
        assert_finite(chart);
    }
    assert!(line.contains(r#"class="ring" cx="7.78%" cy="10.00%""#));
    assert!(map.contains(r#"class="ring" cx="45.00%" cy="91.00%""#));
}

#[test]
fn a_game_s_own_figure_gets_a_bar_for_each_strategy() {
    use crate::sim::game::{Best, OwnFigure, RunResult, Unit};
    let score = |(label, share): (&str, f64)| {
        let (mut score, figures) = (Score::new(label), [share].into_iter().collect());
        score.tally.add(0, &RunResult { figures, ..made_up::ending(Amount::new(100), 1) });
        score
    };
    let scores = [("a", 0.125), ("b", -0.5)].map(score);
    let figures = vec![OwnFigure::new("waste", Unit::Rate, Best::Low).unwrap()];
    let summary = Summary::new(crate::sim::stats::Context { figures, ..context(false) }, &scores);
    let page = page_of(&summary, &scores);
    let (_, chart) = page.split_once("<figcaption>Waste").unwrap();
    assert!(chart.contains("<span>a</span><b>12.5%") && chart.contains("<span>b</span><b>-50.0%"));
}
