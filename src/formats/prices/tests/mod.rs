use proptest::prelude::*;

use super::*;
use crate::base::error::Result;
use crate::formats::document::{File, Folder, Node};

mod bars;
mod exports;

fn read(bytes: impl AsRef<[u8]>, keys: &str) -> Result<History> {
    let market = Node::parse("s.toml", keys, &Folder::Current)?;
    History::of_file(file(bytes), &Source::new(&market, "rules.market", &market, &market)?)
}

fn file(bytes: impl AsRef<[u8]>) -> File {
    File { path: "/data/p.csv".into(), folder: Folder::Current, bytes: bytes.as_ref().into() }
}

fn days(history: &History) -> Vec<String> {
    history
        .prices
        .iter()
        .enumerate()
        .map(|(at, price)| format!("{} {price}", history.date(at)))
        .collect()
}

const CLEAN: [&str; 2] = ["2024-01-12 99810", "2024-01-15 123456"];

#[test]
fn exports_give_the_clean_result_without_a_warning() {
    for export in [
        "Date,Open,Close,Adj Close,Volume\n2024-01-12,1,2,998.100000,5\n2024-01-15,1,2,1234.56,5",
        "Date,Close/Last,Volume,Open\n01/15/2024,\"$1,234.56\",5,$1\n01/12/2024,$998.10,5,$1\n",
        "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<CLOSE>\nA.US,D,20240112,000000,1,998.1\n\
         A.US,D,20240115,000000,1,1234.56",
        "\u{feff}\"Date\",\"Price\",\"Open\",\"Vol.\",\"Change %\"\n\
         \"Jan 15, 2024\",\"1,234.56\",\"1\",\"1.2M\",\"1%\"\n\"Jan 12, 2024\",\"998.10\",\"1\",\"\",\"\"",
        "2024.01.12,00:00,1,2,3,998.1,7\n2024.01.15,00:00,1,2,3,1234.56,7",
        "<DATE>\t<OPEN>\t<CLOSE>\n2024.01.12\t1\t998.1\n2024.01.15\t1\t1234.56",
        "Kurse, täglich\nStand:;16.01.2024\nKurs;1.234,56\n\nDatum;Erster;Schlusskurs\n\
         15.01.24;1,0;1.234,56 €\n12.01.24;1,0;998,10 €",
        "Date;Ouverture;Clôture\n12 janv. 2024;1;998,1\n15 janv. 2024;1;1\u{a0}234,56",
        "Datum;Kurs in CHF\n12.01.2024;998.10\n15.01.2024;1'234.56",
        "Price,Close,High\nTicker,A,A\nDate,,\n2024-01-12,998.1,1\n2024-01-15,1234.56,1",
        "Ticker,A,A\nPrice,Open,Close\nDate,,\n2024-01-12,1,998.1\n2024-01-15,1,1234.56",
        "sep=;\r\nDATE;CLOSE;;\r\n;;;\r\n45303;998,1;;\r\n45306;1,23456E+03;;\r\n",
        ",when,ACME\n0,2024-01-12 00:00:00-05:00,998.1\n1,2024-01-15 00:00:00-05:00,1234.56",
        "Prices\n12-Jan-24,998.1\n15-Jan-24,1234.56",
        "Date,Stock,Value\n2024-01-12,ACME,998.1\n2024-01-15,ACME,1234.56",
        "Year,Month,Day,Value\n2024,1,12,998.1\n2024,1,15,1234.56",
        "Date        Close\n2024-01-12  998.1\n2024-01-15 1234.56",
        "2024-01-12 998,1\n2024-01-15 1234,56",
        "Date Adj Close\n2024-01-12 998,1\n2024-01-15 1234,56",
        "Trade date Close (USD)\n2024-01-12 998.1\n2024-01-15 1234.56",
        "sep=,\nDate;Close\n2024-01-12;998,1\n2024-01-15;1234,56",
        "sep=;\nDate,Close\n2024-01-12,998.1\n2024-01-15,1234.56",
        "\"Date\", \"Close\"\n\"2024-01-12\", \"998.1\"\n\"2024-01-15\", \"1234.56\"",
        "date,close\n2024-01-12,998.1\ndate,close\n2024-01-15,1234.56",
    ] {
        let history = read(export, "").unwrap_or_else(|error| panic!("{export}\n{error}"));
        assert_eq!(days(&history), CLEAN, "{export}");
        assert_eq!(history.warnings, [""; 0], "{export}");
    }
}

#[test]
fn every_row_left_out_or_moved_is_reported() {
    let file = "Date,Close\n2024-01-15,1234.56\n2024-01-13,null\n2024-01-12,998.1\n\
        2024-01-15,1234.56\nAverage,1116\nSource: a bank, a broker, a site";
    let history = read(file, "").unwrap();
    assert_eq!(days(&history), CLEAN);
    let warnings = [
        "p.csv: skipped 1 row with no price (line 3)",
        "p.csv: skipped 2 rows of notes or totals (lines 6, 7)",
        "p.csv: sorted the rows by date: line 4 is out of order",
        "p.csv: skipped 1 row with the date and price of another (line 5)",
    ];
    assert_eq!(history.warnings, warnings);
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    for (rows, refusal) in [
        ("01/02/2024;1\n01/03/2024;2", "line 2: the date `01/02/2024` is ambiguous"),
        ("24-01-12;1\n24-01-15;2", "date_order = \"ymd\" for 2024-01-12"),
        ("13/01/2024;1\n01/14/2024;2", "line 3: no one order"),
        ("01/11/2024;1\n01/12/2024;1\n13/01/2024;2\n14/01/2024;2\n15/01/2024;2", "swapped"),
        ("2024-01-12;1,234\n2024-01-15;1,235", "line 2: the price `1,234` is ambiguous"),
        ("2024-01-12;1,5\n2024-01-15;1.5", "line 3: the price `1.5` does not have"),
        ("2024-01-12;1\n2024-01-12;2", "line 3: 2024-01-12 has another price on line 2"),
        ("2024-01-12;1\n2024-02-30;2", "line 3: `2024-02-30` is not a date"),
        ("2024-01-12;1\n;2\n2024-01-15;3", "line 3: this price has no date"),
        ("2024-01-12;1\n2024-01-15;1O5", "line 3: the price `1O5` is not a number"),
        ("2024-01-12;1\n2024-01-15;(2)", "line 3: the price `(2)` is negative"),
        ("2024-01-12;1\n2024-01-15;1e999", "or more"),
        ("2024-01-12;1\n2024-01-15;1;234", "line 3: this row has 3 cells"),
        ("2024-01-12;\"1\n2024-01-15;2\n2024-01-16;3\"", "line 2: a \" opens"),
        ("2024-01-12;1", "found 1 price"),
        ("", "no rows of prices"),
    ] {
        let error = read(format!("Date;Close\n{rows}"), "").expect_err(rows).to_string();
        assert!(error.contains(refusal), "{error}");
    }
}

#[test]
fn keys_settle_what_the_file_leaves_open() {
    let file = "Date;A;B\n01/02/2024;1;1,230\n01/03/2024;2;1,240\n01/04/2024;3;1,250";
    assert!(read(file, "").unwrap_err().message().ends_with("could be the price: A, B"));
    let keys = "column = \"b\"\nto = \"2024-03-01\"\ndate_order = \"dmy\"\ndecimal = \",\"\n";
    let history = read(file, keys).unwrap();
    assert_eq!(days(&history), ["2024-02-01 123", "2024-03-01 124"]);
    let resolved = Node::of_table("market", history.resolved()).to_toml();
    assert_eq!(resolved, format!("file = \"p.csv\"\n{keys}"));
    let history = read(file, "column = 3\nfrom = 2024-01-03\ndate_order = 'mdy'\ndecimal = '.'");
    assert_eq!(days(&history.unwrap()), ["2024-01-03 124000", "2024-01-04 125000"]);
}

#[test]
fn times_show_only_where_a_day_has_several_prices() {
    let history = read("Date,Time,Last\n2024-01-12,1:00 PM,2\n2024-01-12,9:30 AM,1", "").unwrap();
    assert_eq!(days(&history), ["2024-01-12 09:30:00 100", "2024-01-12 13:00:00 200"]);
}

#[test]
fn a_file_needs_no_dates() {
    for file in ["1.5\n0.25", "Close\n1,5\n0,25", "day,value\n1,1.5\n2,0.25"] {
        let history = read(file, "").unwrap();
        assert_eq!(days(&history), [" 150", " 25"], "{file}");
    }
}

#[test]
fn the_built_in_file_reads_cleanly() {
    let file = Folder::BuiltIn("scenarios".into()).read("synthetic-prices.csv", 0).unwrap();
    let history = read(&file.bytes, "").unwrap();
    assert_eq!((history.prices.len(), history.prices[0]), (505, 5000.0));
    assert_eq!(history.warnings, [""; 0]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn any_mix_of_habits_gives_the_exact_cents(
        cents in prop::collection::vec(100..1_000_000_000u64, 14..30),
        separator in prop::sample::select(&[",", ";", "\t", "|"][..]),
        format in prop::sample::select(&["%F", "%d/%m/%Y", "%m/%d/%y", "%b %d, %Y", "%Y%m%d"][..]),
        (comma, newest_first, wide) in any::<(bool, bool, bool)>(),
    ) {
        let dates = || jiff::civil::date(2023, 12, 20).series(jiff::Span::new().days(1));
        let row = |(cents, date): (&u64, jiff::civil::Date)| {
            let price = format!("{}.{:02}", crate::base::text::grouped(cents / 100), cents % 100);
            let price = if comma { price.replace(',', " ").replace('.', ",") } else { price };
            format!("\"{}\"{separator}\"${price}\"\r\n", date.strftime(format))
        };
        let mut rows: Vec<String> = cents.iter().zip(dates()).map(row).collect();
        if newest_first {
            rows.reverse();
        }
        let file = format!("\u{feff}My prices, daily\r\nDate{separator}Close\r\n{}", rows.concat());
        let utf16 = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let history = read(if wide { utf16 } else { file.into_bytes() }, "splits = 'none'").unwrap();
        let clean = cents.iter().zip(dates()).map(|(cents, date)| format!("{date} {cents}"));
        prop_assert_eq!(days(&history), clean.collect::<Vec<_>>());
    }

    #[test]
    fn damaged_files_give_sound_prices_or_an_error(
        file in "(Date,Close\n)?((2024-01-1[0-9]|[0-9]{1,14}|[-,;:./\"eé€ ]|Mar){1,4},[-0-9.e(]{1,5}\n){0,5}"
    ) {
        if let Ok(history) = read(&file, "") {
            prop_assert!(history.prices.len() >= 2 && history.dates.is_sorted_by(|a, b| b.since(*a).is_positive()));
            prop_assert!(history.prices.iter().all(|price| price.is_finite() && price.is_sign_positive()));
        }
    }
}
