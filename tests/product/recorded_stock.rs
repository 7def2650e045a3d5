//! `stock` on a file of prices claims nothing that the file cannot show.

use crate::sandbox::Sandbox;

/// Ten prices that rise by a tenth six times, and then halve.
const PRICES: &str = "Date,Close\n2024-01-01,100\n2024-01-02,110\n2024-01-03,121\n2024-01-04,133.1\n\
    2024-01-05,146.41\n2024-01-08,161.051\n2024-01-09,177.1561\n2024-01-10,80\n2024-01-11,40\n\
    2024-01-12,20\n";
const SOME: &str = "game = 'stock'\nparams.n = 1\n[[rule]]\nwhen = 'day == 1'\nbuy = 'n'\n";
const BOOTSTRAP: &str =
    "--data p.csv --set rules.market.model=bootstrap --set rules.market.block=1";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", PRICES).write("some.toml", SOME);
    sandbox
}

#[test]
fn a_history_says_what_was_read_and_that_it_is_one_draw() {
    let sandbox = sandbox();
    let output = sandbox.run("run stock --data p.csv -s hold");
    let told = output.stdout.replace('\n', " ");
    assert!(told.contains("$200.00") && told.contains("2024-01-12"), "{told}");
    assert!(told.contains("one draw of luck") && told.contains("portfolio"));
    assert!(!told.contains("tells all") && output.stderr.is_empty());
    let replay = told.split("wagerlab ").last().unwrap();
    assert!(sandbox.ok(replay).contains("$200.00"), "{replay}");
    assert!(sandbox.refused("run risk --data p.csv").contains("plays no data"));
    assert!(sandbox.refused("run stock --data p.csv --shuffles 99").contains("portfolio"));
}

#[test]
fn resamples_hold_for_their_record_only() {
    let sandbox = sandbox();
    sandbox.write("p.csv", "close\n100\n101\n103\n104\n107\n");
    let output = sandbox.run(&format!("run stock {BOOTSTRAP} -s hold -s cash --days 20"));
    let told = output.stdout.replace('\n', " ");
    assert!(told.contains("for this record only") && !told.contains("makes money"), "{told}");
    assert!(!told.contains("more than luck") && told.contains("cannot show an edge"));
}

#[test]
fn a_bootstrap_is_retested_on_returns_that_its_search_never_drew() {
    let tuned =
        sandbox().json(&format!("tune stock {BOOTSTRAP} -s some.toml --vary n=1..5 --days 2"));
    assert_eq!(tuned["search_value"], 1000.0 + 5.0 * (121.0 - 100.0));
    assert_eq!(tuned["holdout"]["max_final"], 1000.0 + 5.0 * (20.0 - 80.0));
    assert!(tuned["edge"].is_null());
}

#[test]
fn a_walk_forward_plays_each_span_with_the_winner_of_all_before_it() {
    let sandbox = sandbox();
    sandbox.write("p.csv", "close\n10\n20\n30\n15\n5\n6\n8\n");
    let command = "tune stock --data p.csv -s some.toml --vary n=1,2,3 --folds 2";
    let tuned = sandbox.json(command);
    // Rising to 30 favours 3 shares, which then lose 25 each. Falling to 5 favours 1, which gains 3.
    assert_eq!([0, 1].map(|fold| tuned["folds"][fold]["best"]["n"].clone()), [3, 1]);
    assert_eq!(tuned["joined"]["final"], 1000.0 - 3.0 * 25.0 + 3.0);
    assert_eq!(tuned["joined"]["baseline_final"], 1000.0 - 25.0 + 3.0);
    assert!(sandbox.ok(&format!("{command} --out o")).contains("$928.00"));
    assert!(sandbox.read("o/report.html").contains("Walking forward"));
    assert!(sandbox.refused(&command.replace("folds 2", "folds 9")).contains("too few"));
    assert!(sandbox.refused("tune risk -s flat --vary stake=1,2 --folds 2").contains("record"));
}
