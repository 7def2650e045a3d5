use super::file;
use crate::base::error::{Error, Result};
use crate::formats::document::{Folder, Node};
use crate::formats::prices::{Bars, Source};

fn read(text: &str, keys: &str) -> Result<Bars> {
    let table = Node::parse("s.toml", keys, &Folder::Current)?;
    let source = Source::new(&table, "rules.assets.1", &table, &table)?;
    Ok(Bars::of_file(&file(text), &[&source])?.remove(0))
}

#[test]
fn a_bar_is_scaled_to_its_adjusted_close() {
    let text = "Date,Open,High,Low,Close,Adj Close,Volume\n\
        2024-01-15,11,12,10,11.5,11.5,1.2M\n2024-01-12,20,24,18,22,11,500";
    let bars = read(text, "").unwrap();
    assert_eq!((bars.date(0), &*bars.lines), ("2024-01-12".into(), &vec![3, 2]));
    assert_eq!(bars.close, [11.0, 11.5]);
    let expected = [[10.0, 11.0], [12.0, 12.0], [9.0, 10.0], [500.0, 1.2e6]];
    let volume = bars.volume.map(|volume| volume.values);
    assert_eq!(
        [bars.open, bars.high, bars.low, volume],
        expected.map(|values| Some(values.into()))
    );
    assert_eq!(bars.warnings, [""; 0]);
    assert_eq!(read(text, "column = 'close'").unwrap().open.unwrap(), [20.0, 11.0]);
    assert_eq!(read(text, "column = 'low'").unwrap().open, None);
}

#[test]
fn prices_keep_every_digit() {
    let bars = read("Close\n0,0000000001\n1,23456789012E-10\n0,00000000013", "").unwrap();
    assert_eq!(bars.close, [1e-10, 1.23456789012e-10, 1.3e-10]);
    assert_eq!((bars.date(0), bars.open), (String::new(), None));
}

#[test]
fn rows_before_the_range_stay_and_rows_after_it_go() {
    let text = "Date,Close\n2024-01-01,10\n2024-01-02,11\n2024-01-03,12\n2024-01-04,13";
    let bars = read(text, "from = 2024-01-02\nto = 2024-01-03").unwrap();
    assert_eq!((bars.first, &bars.close[..]), (1, &[10.0, 11.0, 12.0][..]));
    assert!(bars.note.ends_with("2 prices in column 2 (`Close`), from 2024-01-02 to 2024-01-03"));
    assert!(Error::input("x").at(&bars.place(1)).to_string().contains("p.csv, line 3"));
    assert!(read(text, "from = 2024-01-04").unwrap_err().message().contains("found 1 price"));
}

#[test]
fn other_columns_keep_their_holes_and_their_faults() {
    let text = "Date,Open,Close,Name,My Signal,Yield\n\
        2024-01-01,,10,a,,2.5%\n2024-01-02,10,11,b,-1,3%\n2024-01-03,10,11,b,1,3x";
    let Bars { open, others, warnings, .. } = read(text, "").unwrap();
    let found = Vec::from_iter(others.iter().map(|other| (&other.name, &other.values)));
    let expected = r#"[("my_signal", [NaN, -1.0, 1.0]), ("yield", [0.025, 0.03, NaN])]"#;
    assert_eq!(format!("{found:?}"), expected);
    assert_eq!(open.unwrap(), [10.0; 3]);
    assert!(warnings.len() == 1 && warnings[0].contains("the close stands in for `Open` in 1 row"));
    let error = others[1].fault.as_ref().unwrap().to_string();
    assert!(error.contains("line 4: column 6 (`Yield`): the value `3x`"), "{error}");
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(600))]
    /// A space before each line keeps every row from being plain.
    #[test]
    fn plain_rows_give_what_any_others_do(
        rows in proptest::collection::vec((0..40usize, "10[0-9](\\.[0-9]{1,3})?", "[0-9]{1,16}"), 1..90),
        end in proptest::sample::select(vec!["", "\n", "\n\n", "\nTotal,1,2\n"]),
        (separator, mark) in proptest::sample::select(vec![(",", "."), (";", ","), ("\t", ".")]),
        has_volume: bool,
    ) {
        let odd = ["{d}|", "{d}|null|1", "{d}|1|{v}", "", "note", "|{p}|1", "{d}|{p}|1|2", "{d}|{p}.|1"];
        let line = |(day, (kind, price, volume)): (usize, &(usize, String, String))| {
            let date = format!("2024-{:02}-{:02}", 1 + day / 29, 1 + day % 29 + usize::from(*kind == 39));
            let usual = if has_volume { "{d}|{p}|{v}" } else { "{d}|{p}" };
            let form = odd.get(*kind).filter(|_| day % 5 == 4).unwrap_or(&usual);
            let line = form.replace("{d}", &date).replace("{p}", price).replace("{v}", volume);
            line.replace('.', mark).replace('|', separator)
        };
        let lines = Vec::from_iter(rows.iter().enumerate().map(line));
        let headings = ["Date", "Close", "Volume"][..2 + usize::from(has_volume)].join(separator);
        let [plain, spaced] = ["\n", "\n "].map(|start| {
            let bars = read(&format!("{headings}{start}{}{end}", lines.join(start)), "");
            let shown = |bars: Bars| {
                format!("{:?}", (bars.dates, bars.close, bars.volume, bars.lines, bars.warnings))
            };
            bars.map(shown).map_err(|error| error.to_string())
        });
        proptest::prop_assert_eq!(plain, spaced);
    }
}
