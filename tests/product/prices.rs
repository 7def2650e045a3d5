//! Price files, from the export to the trace.

use crate::sandbox::{Sandbox, column};

const SCENARIO: &str = "game = 'stock'\nstrategies = ['hold']\nruns = 1\n\
    [rules.market]\nmodel = 'history'\nfile = 'p.csv'\n";

fn desk_with(prices: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("study/s.toml", SCENARIO).write("study/p.csv", prices);
    sandbox
}

#[test]
fn a_banks_export_plays_as_the_clean_file_does() {
    let clean = desk_with("Date,Close\n2024-01-11,998.10\n2024-01-12,1001.5\n2024-01-15,1234.56\n");
    let export = "\u{feff}Kurse, täglich\r\n\r\nDATUM\tSchlusskurs\r\n15.01.2024\t1.234,56 €\r\n\
        13.01.2024\t-\r\n12.01.2024\t1.001,50 €\r\n11.01.2024\t998,10 €\r\n";
    let messy = desk_with(Vec::from_iter(export.encode_utf16().flat_map(u16::to_le_bytes)));
    clean.ok("run study/s.toml --out o");
    let warned = messy.run("run study/s.toml --out o").stderr;
    assert!(warned.contains("p.csv: skipped 1 row with no price (line 5)"), "{warned}");
    let trace = messy.rows("o/trace.csv");
    assert_eq!(column(&trace, "price"), ["998.10", "1001.50", "1234.56"]);
    assert_eq!(column(&trace, "date"), ["2024-01-11", "2024-01-12", "2024-01-15"]);
    assert_eq!(messy.read("o/trace.csv"), clean.read("o/trace.csv"));
}

#[test]
fn the_remedy_for_an_ambiguous_date_works_and_is_kept_with_the_results() {
    let sandbox = desk_with("Date,Close\n01/02/2024,10\n01/03/2024,11\n");
    let refusal = sandbox.refused("run study/s.toml --out o");
    assert!(refusal.contains("p.csv, line 2") && refusal.contains("date_order"), "{refusal}");
    assert!(!sandbox.path("o").exists());
    sandbox.ok("run study/s.toml --out o --set rules.market.date_order=dmy");
    assert_eq!(column(&sandbox.rows("o/trace.csv"), "date"), ["2024-02-01", "2024-03-01"]);
    sandbox.ok("run o --out again");
    sandbox.assert_same("o", "again");
}

#[test]
fn the_built_in_history_can_be_cut_to_dates() {
    let sandbox = Sandbox::new();
    let range = "--set rules.market.from=2022-01-07 --set rules.market.to=2022-01-11";
    sandbox.ok(&format!("run stock-history -s hold --runs 1 {range} --out o"));
    let trace = sandbox.rows("o/trace.csv");
    assert_eq!(column(&trace, "date"), ["2022-01-07", "2022-01-10", "2022-01-11"]);
}
