use super::file;
use crate::base::error::{Error, Result};
use crate::formats::data::Options;
use crate::formats::document::{Folder, Node};
use crate::formats::prices::Bars;

fn read(text: &str, keys: &str, wanted: &[&str]) -> Result<Bars> {
    let table = Node::parse("s.toml", keys, &Folder::Current)?;
    Bars::of_file(file(text), &Options::read(&table, &table)?, &|name| wanted.contains(&name))
}

#[test]
fn a_bar_is_scaled_to_its_adjusted_close() {
    let text = "Date,Open,High,Low,Close,Adj Close,Volume\n\
        2024-01-15,11,12,10,11.5,11.5,1.2M\n2024-01-12,20,24,18,22,11,500";
    let bars = read(text, "", &[]).unwrap();
    assert_eq!((bars.date(0), &bars.lines), ("2024-01-12".into(), &vec![3, 2]));
    assert_eq!(bars.close, [11.0, 11.5]);
    let expected = [[10.0, 11.0], [12.0, 12.0], [9.0, 10.0], [500.0, 1.2e6]];
    assert_eq!([bars.open, bars.high, bars.low, bars.volume], expected.map(|it| Some(it.into())));
    assert_eq!(bars.warnings, [""; 0]);
    assert_eq!(read(text, "column = 'close'", &[]).unwrap().open.unwrap(), [20.0, 11.0]);
    assert_eq!(read(text, "column = 'low'", &[]).unwrap().open, None);
}

#[test]
fn prices_keep_every_digit() {
    let bars = read("Close\n0,0000000001\n1,23456789012E-10\n0,00000000013", "", &[]).unwrap();
    assert_eq!(bars.close, [1e-10, 1.23456789012e-10, 1.3e-10]);
    assert_eq!((bars.date(0), bars.open), (String::new(), None));
}

#[test]
fn rows_before_the_range_stay_and_rows_after_it_go() {
    let text = "Date,Close\n2024-01-01,10\n2024-01-02,11\n2024-01-03,12\n2024-01-04,13";
    let bars = read(text, "from = 2024-01-02\nto = 2024-01-03", &[]).unwrap();
    assert_eq!((bars.first, &bars.close[..]), (1, &[10.0, 11.0, 12.0][..]));
    assert!(bars.note.ends_with("2 prices in column 2 (`Close`), from 2024-01-02 to 2024-01-03"));
    assert!(Error::input("x").at(&bars.place(1)).to_string().contains("p.csv, line 3"));
    assert!(read(text, "from = 2024-01-04", &[]).unwrap_err().message().contains("found 1 price"));
}

#[test]
fn other_columns_are_read_on_request_and_holes_are_told() {
    let text = "Date,Open,Close,Name,My Signal,Yield\n\
        2024-01-01,,10,a,,2.5%\n2024-01-02,10,11,b,-1,3%\n2024-01-03,10,11,b,1,3x";
    let bars = read(text, "", &["my_signal"]).unwrap();
    let all = read(text, "to = 2024-01-02", &["name", "open", "yield"]).unwrap().others;
    assert_eq!(Vec::from_iter(all.iter().map(|(name, _)| name)), ["open", "yield"]);
    assert_eq!(format!("{:?}", bars.others), r#"[("my_signal", [NaN, -1.0, 1.0])]"#);
    assert_eq!(bars.open.unwrap(), [10.0; 3]);
    assert!(bars.warnings[0].contains("the close stands in for `Open` in 1 row"));
    assert!(bars.warnings[1].contains("1 row with no `my_signal` (line 2)"));
    assert_eq!(read(text, "to = 2024-01-02", &["yield"]).unwrap().others[0].1, [0.025, 0.03]);
    let error = read(text, "", &["yield"]).unwrap_err().to_string();
    assert!(error.contains("line 4: column 6 (`Yield`): the value `3x`"), "{error}");
}
