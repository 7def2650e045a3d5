//! The hot parts one at a time, on one thread, for comparing a change with what came before.
//! Each case is a scenario in which that part takes most of the time. Throughput is in days.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use wagerlab::Scenario;

const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenarios");

fn open(name: &str, runs: u32) -> Scenario {
    let name = if name.ends_with(".toml") { format!("{SCENARIOS}/{name}") } else { name.into() };
    Scenario::open(name).unwrap().set("runs", runs).threads(1)
}

fn time(criterion: &mut Criterion, part: &str, cases: &[(&str, Scenario)]) {
    let mut group = criterion.benchmark_group(part);
    for (name, scenario) in cases {
        let summary = scenario.run().unwrap();
        let days = summary.labels().filter_map(|it| summary.figure(it, "total_days").unwrap());
        group.throughput(Throughput::Elements(days.sum::<f64>() as u64));
        group.bench_function(*name, |bencher| bencher.iter(|| scenario.run().unwrap()));
    }
    group.finish();
}

/// A strategy that decides nothing leaves the luck and the game's own rules.
fn games(criterion: &mut Criterion) {
    let stock = || open("crossover.toml", 40_000).strategy("cash");
    let cases = [
        ("risk", open("fraction.toml", 10_000).strategy("flat:stake=1")),
        ("stock", stock()),
        ("lognormal", stock().set("rules.market.model", "lognormal")),
        ("investment", open("investment-shocks", 200).strategy("idle")),
    ];
    time(criterion, "game", &cases);
}

fn rule_files(criterion: &mut Criterion) {
    let cases = [
        ("arithmetic", open("fraction.toml", 10_000)),
        ("branches", open("martingale.toml", 20_000)),
        ("windows", open("crossover.toml", 20_000)),
    ];
    time(criterion, "rule file", &cases);
}

/// Runs of one day are all starting, retiring and tallying.
fn tallies(criterion: &mut Criterion) {
    time(criterion, "tally", &[("one day", open("fraction.toml", 200_000).set("days", 1))]);
}

fn traces(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let traced = |name, runs| open(name, runs).set("trace", "all").out(folder.path()).force(true);
    let cases = [("risk", traced("fraction.toml", 500)), ("stock", traced("crossover.toml", 2000))];
    time(criterion, "trace", &cases);
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = games, rule_files, tallies, traces
}
criterion_main!(benches);
