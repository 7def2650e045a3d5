//! `--precision`: when it stops, and what it leaves.

use crate::sandbox::Sandbox;

/// One flip of a 60% coin: the interval reaches about 0.96 / sqrt(runs).
const FLIP: &str = "run coin-flip --days 1 -s flat -s bold";

#[test]
fn it_stops_at_the_first_doubling_that_is_precise_enough() {
    let sandbox = Sandbox::new();
    for (precision, runs) in [("5%", 1000), ("3%", 2000), ("1%", 16_000), ("0.01", 16_000)] {
        assert_eq!(sandbox.json(&format!("{FLIP} --precision {precision}"))["runs"], runs);
    }
    assert_eq!(sandbox.json(&format!("{FLIP} --precision 0.25%"))["runs"], 256_000);
    assert_eq!(sandbox.json("run stock-history --precision 1%")["runs"], 1);
}

#[test]
fn runs_are_a_limit_and_a_miss_is_told() {
    let output = Sandbox::new().run(&format!("{FLIP} --precision 1% --runs 2500"));
    assert!(output.stdout.contains("2,500 runs"), "{}", output.stdout);
    assert!(output.stderr.contains("used up"), "{}", output.stderr);
}

#[test]
fn the_files_are_those_of_a_plain_run_on_any_threads() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{FLIP} --runs 4000 --trace 1500 --out plain"));
    for threads in ["1", "3"] {
        sandbox
            .ok(&format!("{FLIP} --precision 2% --trace 1500 --threads {threads} --out {threads}"));
        sandbox.assert_same("plain", threads);
    }
}

#[test]
fn a_precision_that_means_nothing_is_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.refused("run risk --precision 2").contains("write 2% or 0.02"));
    assert!(sandbox.refused("run risk --precision 0").contains("between 0 and 1"));
    assert!(sandbox.refused("run risk --precision 1e-9").contains("limit"));
}
