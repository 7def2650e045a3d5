//! Each kind of export, and each warning about the data.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251};

use super::{CLEAN, days, read};

fn dates(cells: &str, keys: &str) -> String {
    let rows = cells.split('|').enumerate().map(|(at, cell)| format!("{cell};{}\n", 100 + at));
    match read(format!("Date;Close\n{}", String::from_iter(rows)), keys) {
        Ok(history) => {
            Vec::from_iter((0..history.prices.len()).map(|row| history.date(row))).join("|")
        }
        Err(error) => error.message().to_owned(),
    }
}

fn warnings(prices: &str) -> String {
    let rows =
        prices.split(' ').enumerate().map(|(at, price)| format!("2024-01-{:02},{price}\n", at + 1));
    read(format!("Date,Close\n{}", String::from_iter(rows)), "").unwrap().warnings.join("\n")
}

#[test]
fn headings_show_the_code_page_and_the_close() {
    for (encoding, headings) in [
        (GBK, "日期,股票代码,收盘价,开盘价"),
        (BIG5, "日期,成交量,收盤價,開盤價"),
        (SHIFT_JIS, "日付,始値,終値,出来高"),
        (EUC_KR, "날짜,시가,종가,거래량"),
        (WINDOWS_1251, "Дата,Откр.,Цена,Объём"),
        (UTF_8, "Дата,Откр.,Цена,Объём"),
        (WINDOWS_1250, "Data,Otwarcie,Zamknięcie,Wolumen"),
    ] {
        let file = format!("{headings}\n2024/1/15,'600001,1234.56,7\n2024/1/12,'600001,998.1,8");
        assert_eq!(days(&read(encoding.encode(&file).0, "").unwrap()), CLEAN, "{headings}");
    }
}

#[test]
fn a_percentage_or_a_volume_proves_the_decimal_mark() {
    for other in ["0,28%", "1,44M"] {
        let file = format!("Data,Último,X\n13.03.2024,85.340,\"{other}\"\n14.03.2024,85.102,");
        assert_eq!(read(file, "").unwrap().prices, [8_534_000.0, 8_510_200.0]);
    }
}

#[test]
fn bars_without_headings_give_their_close() {
    let binance = "1705017600000,990,999,980,998.1,5,1705103999999,9,3,2,5,0\n\
        1705276800000,999,1240,990,1234.56,5,1705363199999,9,3,2,5,0";
    let history = read(binance, "").unwrap();
    assert_eq!((days(&history), history.warnings.len()), (CLEAN.map(String::from).into(), 0));
    let history =
        read("2024-01-12,990,999,980,998.1\n2024-01-15,999,1240,990,1234.56", "").unwrap();
    assert_eq!(days(&history), CLEAN);
    assert!(history.warnings[0].contains("columns 2 to 5 are taken as open"));
    assert_eq!(days(&read("1705017600,998.1\n1705276800,1234.56", "").unwrap()), CLEAN);
}

#[test]
fn a_choice_of_columns_is_shown_and_none_is_recommended() {
    let file = ",Index,Real\nDate,P,Price\n1950.01,21.4,224.7\n1950.02,21.85,229.43";
    let error = read(file, "").unwrap_err().to_string();
    assert!(error.contains("column 2 (`Index P`) starts with `21.4`"), "{error}");
    assert!(error.contains("column 3 (`Real Price`) starts with `224.7`"), "{error}");
    assert!(!error.contains("column ="), "{error}");
    assert_eq!(read(file, "column = 'P'").unwrap().prices, [2140.0, 2185.0]);
    assert_eq!(read(file, "column = 'real price'").unwrap().prices, [22470.0, 22943.0]);
}

#[test]
fn the_whole_column_shows_what_a_number_stands_for() {
    for (cells, expected) in [
        ("1705017600000|1705276800000000|1705363200000000000", "2024-01-12|2024-01-15|2024-01-16"),
        ("-86400|0|86400|31536000", "1969-12-31|1970-01-01|1970-01-02|1971-01-01"),
        ("-315619200|-315532800", "1960-01-01|1960-01-02"),
        ("0|86400000|31536000000", "1970-01-01|1970-01-02|1971-01-01"),
        ("86400000|172800000", "1970-01-02|1970-01-03"),
        ("199065600000|199152000000", "1976-04-23|1976-04-24"),
        ("197604230930|197604240930", "1976-04-23|1976-04-24"),
        ("59|61|1828|9999|10000", "1900-02-28|1900-03-01|1905-01-01|1927-05-17|1927-05-18"),
        ("1950|1951", "1950-01-01|1951-01-01"),
        ("1950.09|1950.1|1950.11", "1950-09-01|1950-10-01|1950-11-01"),
        ("1950,1|1950,11|1950,12", "1950-10-01|1950-11-01|1950-12-01"),
        ("1950.1|1950.2|1950.10", "1950-01-01|1950-02-01|1950-10-01"),
        ("192611|192612|192701", "1926-11-01|1926-12-01|1927-01-01"),
        ("1950.042|1950.125", "`1950.042` is not a date"),
        ("20240228|20240230|20240301", "`20240230` is not a date"),
    ] {
        assert_eq!(dates(cells, ""), expected);
    }
}

#[test]
fn six_digits_follow_the_date_order() {
    assert!(dates("240311|240312|240313", "").contains("ambiguous"));
    assert_eq!(dates("91231|100104", "date_order = 'ymd'"), "2009-12-31|2010-01-04");
    assert_eq!(dates("120324|130324", ""), "2024-03-12|2024-03-13");
    let finam = "<DATE>;<TIME>;<CLOSE>\n240112;000000;998.1\n240115;0;1234.56";
    assert_eq!(days(&read(finam, "date_order = 'ymd'").unwrap()), CLEAN);
}

#[test]
fn offsets_keep_the_order_when_the_clocks_go_back() {
    for [summer, winter] in [["-04:00", "-05:00"], [" +0200", " +0100"], [" EDT", " EST"]] {
        let times = [("01:00", summer), ("01:30", summer), ("01:00", winter), ("01:30", winter)];
        let rows = times
            .iter()
            .zip(1..)
            .map(|((time, zone), at)| format!("2024-11-03 {time}{zone},1{at}\n"));
        let history = read(String::from_iter(rows), "").unwrap();
        assert_eq!(history.prices, [1100.0, 1200.0, 1300.0, 1400.0]);
        assert_eq!((history.date(2).as_str(), history.warnings.len()), ("2024-11-03 01:00:00", 0));
    }
}

#[test]
fn the_note_names_the_column_the_rows_and_the_dates() {
    let file = "Date,Close,Adj Close\n2024-01-15,2,1\n2024-01-12,2,1\n2024-01-11,2,1";
    let note = "p.csv: read 2 prices in column 3 (`Adj Close`), from 2024-01-12 to 2024-01-15";
    assert_eq!(read(file, "from = 2024-01-12").unwrap().note, note);
    assert_eq!(read("1\n2", "").unwrap().note, "p.csv: read 2 prices in column 1, without dates");
}

#[test]
fn likely_faults_of_the_data_get_one_warning_each() {
    for (prices, warning) in [
        ("50 51 50 510 505 51 52 51", "2 rows whose price is off by a power of ten (lines 5, 6)"),
        ("50 51 50 210 51 52 51", "line 5 is about 4.2 times its neighbours"),
        ("150 151 100 101 100", "line 4 is about 0.7 times the one before"),
        ("7 7 7", "never changes"),
    ] {
        let found = warnings(prices);
        assert!(found.contains(warning) && !found.contains('\n'), "{prices}: {found}");
    }
    for sound in
        ["100 101 80 81 82", "100 101 60 99 100", "10 20 11 25 9 14", "101.2345 103.4567 99.8765"]
    {
        assert_eq!(warnings(sound), "");
    }
    let tiny = warnings("2.31 0.0046 3.12");
    assert!(tiny.contains("rounds to 0 cents") && !tiny.contains("a price of 0"), "{tiny}");
}

#[test]
fn a_gap_is_long_for_the_files_own_step() {
    let gaps = |dates: &str| {
        let rows =
            dates.split(' ').zip(100..).map(|(date, price)| format!("2024-{date},{price}\n"));
        read(String::from_iter(rows), "").unwrap().warnings
    };
    let gap = "p.csv: there is no price for 58 days, from 2024-01-03 to 2024-03-01 on line 3";
    assert_eq!(gaps("01-02 01-03 03-01 03-04"), [gap]);
    assert_eq!(gaps("01-02 01-03 01-12 01-15"), [""; 0]);
    assert_eq!(gaps("01-01 02-01 03-01 05-01"), [""; 0]);
}

#[test]
fn prices_that_a_decimal_comma_has_cut_are_never_played() {
    for file in [
        "Date,Close,\n2024-01-12,998,1\n2024-01-15,1234,56",
        "Close, USD\n998,1\n1234,56",
        "ACME, close\n998,05\n1234,56",
        "998,05 €\n1234,56 €",
        "2024-01-12,998,05\n2024-01-15,1234,56",
        "12 Jan 2024 998,05\n15 Jan 2024 1234,56",
    ] {
        for keys in ["", "column = '1'", "decimal = ','"] {
            let refusal = read(file, keys).err().unwrap_or_else(|| panic!("{file}"));
            assert!(refusal.message().contains("may be a decimal mark"), "{file}: {refusal}");
        }
    }
    assert_eq!(read("sep=;\nClose, USD\n998,1\n1234,56", "").unwrap().prices, [99810.0, 123456.0]);
    let whole = read("Close,\n998,1\n1234,56", "decimal = 'point'").unwrap();
    assert_eq!(whole.prices, [99800.0, 123400.0]);
}

#[test]
fn whole_prices_beside_other_digits_are_not_taken_for_cut_ones() {
    for file in [
        "Date,Close,Volume\n2024-01-12,998,5\n2024-01-15,1234,56",
        "Day,Close,\n1,998,\n2,1234,",
        "Year,Month,Day,Close\n2024,01,02,998\n2024,01,05,1234",
        "Date,Time,Close,Code\n20240112,093000,998,000001\n20240115,093000,1234,000001",
    ] {
        assert_eq!(read(file, "").unwrap().prices, [99800.0, 123400.0], "{file}");
    }
    assert_eq!(read("Day,USD\n1,10\n2,12", "").unwrap().prices, [1000.0, 1200.0]);
}

#[test]
fn misplaced_quotes_are_named() {
    let refusal = |file: &str| format!("{:?}", read(file, "").err().unwrap());
    let spaced = "\"Date\", \"Close\"\n\"2024-01-12\", \"1,998.1\"\n\"2024-01-15\", \"1,234.5\"";
    assert!(refusal(spaced).contains("remove the space"), "{}", refusal(spaced));
    assert!(refusal("\"Date,Close\"\n\"2024-01-12,998.1\"\n").contains("each row is one cell"));
}
