//! Named columns in the order of their file, such as a log of spins or of bets.

use super::cut_numbers::CutNumbers;
use super::file::{DataFile, is_same_heading, quoted};
use super::headings;
use super::layout::Vocabulary;
use super::numbers::{decimal_mark, quantity};
use super::odds::{Odds, OddsForm};
use super::options;
use super::warnings::NotedRows;
use crate::base::error::{Error, Place, Result};
use crate::base::{limits, text};
use crate::formats::document::{File, Node};
use crate::formats::spreadsheet::{DecimalMark, SheetChoice, is_number};

const MISSING: [&str; 7] = ["", "-", "null", "nan", "na", "n/a", "#n/a"];

/// Columns of values, all of one length and not empty. The file needs no dates.
#[derive(Debug)]
pub struct Records {
    /// One for each name asked for; `None` where the file has no such column.
    pub columns: Vec<Option<Vec<f64>>>,
    /// The line of each row.
    pub lines: Vec<u32>,
    /// Which columns and how many rows were read.
    pub note: String,
    pub warnings: Vec<String>,
    pub file: File,
}

impl Records {
    /// The keys that [`Self::read`] reads.
    pub const KEYS: &[&str] = &["file", "sheet", "columns", "decimal"];

    /// Reads the columns `names` of the file that `table` names, at least one of which must be
    /// there. A cell is one of `words`, in any letter case, or else a number. The columns that are
    /// among `odds` hold betting odds.
    pub fn read(
        table: &Node,
        names: &[&str],
        odds: &[&str],
        words: &[(&str, f64)],
    ) -> Result<Self> {
        let file = table.require("file", "\"data.csv\"")?.file(limits::PRICE_FILE_BYTES)?;
        Self::of_file(file, table, names, odds, words)
    }

    /// Where `row` is, for an error about its value.
    pub fn place(&self, row: usize) -> Place {
        Place::line(self.file.path.display(), self.lines[row].into())
    }

    fn of_file(
        file: File,
        table: &Node,
        names: &[&str],
        odds: &[&str],
        words: &[(&str, f64)],
    ) -> Result<Self> {
        let renamed = table.get("columns");
        renamed.map_or(Ok(()), |columns| columns.allow_keys(names))?;
        let keys = Vec::from_iter(names.iter().map(|name| renamed?.get(name)));
        let heading = |(name, key): (&&str, &Option<&Node>)| {
            key.map_or(Ok(*name), Node::text).map(str::to_owned)
        };
        let expected = names.iter().zip(&keys).map(heading).collect::<Result<Vec<_>>>()?;
        let words =
            KnownWords(words.iter().map(|(word, value)| (word.to_lowercase(), *value)).collect());
        let is_word = |cell: &str| words.value(cell).is_some();
        let is_heading = |cell: &str| {
            !is_number(cell)
                && !is_word(cell)
                && expected.iter().any(|name| is_same_heading(name, cell))
        };
        let vocabulary = Vocabulary {
            is_heading: &is_heading,
            is_word: &is_word,
            content: "data",
            example: "17",
        };
        let data = DataFile::open(&file, &SheetChoice::of_table(table)?, vocabulary)?;
        let found = locate(&data, names, &keys)?;
        let read: Vec<usize> = found.iter().flatten().copied().collect();
        let mark = table.read("decimal", options::decimal)?;
        let setting = "decimal = \".\" beside the key `file`";
        let cut = CutNumbers::after(&data, &read).refuse(mark, setting, &table.folder)?;
        let mark = mark.map_or_else(|| decimal_mark(&data, &read, "value"), Ok)?;

        let (mut values, mut lines) = (vec![Vec::new(); read.len()], Vec::<u32>::new());
        let present = names.iter().zip(&found).filter(|(_, column)| column.is_some());
        let is_odds = present.map(|(name, _)| odds.contains(name));
        let mut written_odds = Vec::from_iter(is_odds.map(|is_odds| is_odds.then(Vec::new)));
        let [mut empty, mut totals]: [NotedRows; 2] = Default::default();
        let in_line = |error: Error, line: u64| error.at(&Place::line(&data.name, line));
        data.walk(|row| {
            let is_missing = |&column: &usize| {
                let cell = row.cell(column);
                MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell)) && !is_word(cell)
            };
            if headings::is_summary(row.cell(0)) && !is_word(row.cell(0)) {
                totals.add(row.line);
            } else if read.iter().any(is_missing) {
                empty.add(row.line);
            } else if !data.layout.is_repeated_by(row) {
                data.check_shape(row)?;
                for ((values, odds), &column) in values.iter_mut().zip(&mut written_odds).zip(&read)
                {
                    let cell = row.cell(column);
                    match odds {
                        Some(odds) => Odds::read(unguarded(cell), mark).map(|read| odds.push(read)),
                        None => words.read(cell, mark).map(|read| values.push(read)),
                    }
                    .map_err(|error| in_line(error, row.line))?;
                }
                lines.push(row.line as u32);
            }
            Ok(true)
        })?;
        for (values, odds) in values.iter_mut().zip(written_odds) {
            let Some(odds) = odds else { continue };
            let form = OddsForm::shown_by(odds.iter().copied());
            for (odds, &line) in odds.iter().zip(&lines) {
                values.push(odds.decimal(form).map_err(|error| in_line(error, line.into()))?);
            }
        }
        let described = Vec::from_iter(read.iter().map(|&column| data.describe(column))).join(", ");
        if lines.is_empty() {
            let error = data.file_error(format!("no row has a value in each of {described}"));
            return Err(error.help("fill in the cells"));
        }
        let is_guessed = keys[0].is_none() && data.headed(names[0]).is_empty();
        let numbering = (names.len() == 1 && is_guessed && data.layout.heading_line.is_some())
            .then(|| only_numbers_the_rows(&values[0], names[0], &described))
            .flatten()
            .map(|doubt| table.folder.refuse(doubt.at(&Place::named(&data.name))))
            .transpose()?;
        let titles = data.above.iter().filter(|row| Some(row.line) != data.layout.heading_line);
        let warnings = [
            NotedRows::from_iter(titles.map(|row| row.line as u32)).warning("skipped", "of titles"),
            empty.warning("skipped", "with a value missing"),
            totals.warning("skipped", "of totals"),
            numbering,
            cut,
        ];
        let (name, rows) = (file.name(), text::counted(lines.len() as u64, "row"));
        let mut values = values.into_iter();
        Ok(Self {
            columns: found.iter().map(|column| column.and_then(|_| values.next())).collect(),
            lines,
            note: format!("{name}: read {rows} of {described}"),
            warnings: warnings.iter().flatten().map(|text| format!("{name}: {text}")).collect(),
            file,
        })
    }
}

/// The column of each name: the one that its key gives, else the one so headed, else the only one.
fn locate(data: &DataFile, names: &[&str], keys: &[Option<&Node>]) -> Result<Vec<Option<usize>>> {
    let column = |(name, key): (&&str, &Option<&Node>)| match key {
        Some(key) => data.named(key).map(Some),
        None if data.headed(name).is_empty() => Ok(None),
        None => data.find(name).map(Some).map_err(|error| error.at(&Place::named(&data.name))),
    };
    let found = names.iter().zip(keys).map(column).collect::<Result<Vec<_>>>()?;
    if found.iter().any(Option::is_some) {
        return Ok(found);
    }
    let others = Vec::from_iter(data.columns().filter(|column| !data.layout.date.contains(column)));
    match (names, &others[..]) {
        ([_], _) if data.columns().len() == 1 => Ok(vec![Some(0)]),
        ([_], &[only]) => Ok(vec![Some(only)]),
        _ => Err(data.file_error(format!("no column is headed `{}`", names.join("` or `"))).help(
            format!(
                "beside the key `file`, give its heading or position in columns = {{ {} = … }}:{}",
                names.first().unwrap_or(&""),
                data.first_cells(&others)
            ),
        )),
    }
}

/// The doubt about a `column` with another heading than `name`, if its `values` count 1, 2, 3, 4.
fn only_numbers_the_rows(values: &[f64], name: &str, column: &str) -> Option<Error> {
    let counts = values.len() >= 4 && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    counts.then(|| {
        Error::input(format!("no column is headed `{name}`, and {column} only numbers the rows"))
            .help(format!("add the results, or if these are they, head the column `{name}`"))
    })
}

/// In lower case, each with the value that it stands for.
struct KnownWords(Vec<(String, f64)>);

impl KnownWords {
    fn value(&self, cell: &str) -> Option<f64> {
        let cell = unguarded(cell);
        let is_same = |word: &str| word.chars().eq(cell.chars().flat_map(char::to_lowercase));
        self.0.iter().find(|(word, _)| is_same(word)).map(|(_, value)| *value)
    }

    fn read(&self, cell: &str, mark: DecimalMark) -> Result<f64> {
        // A wheel's `00` is a pocket of its own.
        let is_zeros =
            unguarded(cell).len() > 1 && unguarded(cell).bytes().all(|byte| byte == b'0');
        match self.value(cell) {
            Some(value) => Ok(value),
            None if cell.contains(|c: char| c.is_ascii_digit()) && !is_zeros => {
                quantity(cell, mark)
            }
            None => {
                let known = Vec::from_iter(self.0.iter().map(|(word, _)| quoted(word))).join(", ");
                let cause = format!("{} is neither a number nor a known word", quoted(cell));
                Err(Error::input(cause).help(match known.as_str() {
                    "" => "write a number, or say under [words] what it stands for".to_owned(),
                    known => format!("write a number or one of {}", text::shorten(known, 300)),
                }))
            }
        }
    }
}

/// Without what keeps a spreadsheet from making a number of it.
pub fn unguarded(cell: &str) -> &str {
    let formula = cell.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
    formula.or(cell.strip_prefix('\'')).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::document::Folder;

    const WORDS: [(&str, f64); 5] =
        [("00", 37.0), ("Won", 1.0), ("lost", 0.0), ("H", 1.0), ("T", 0.0)];

    fn read(text: &str, keys: &str, names: &[&str]) -> Result<Records> {
        let table = Node::parse("s.toml", keys, &Folder::Current)?;
        let file =
            File { path: "d.csv".into(), folder: Folder::Current, bytes: text.as_bytes().into() };
        Records::of_file(file, &table, names, &[], &WORDS)
    }

    #[test]
    fn one_column_is_read_with_any_heading_or_none() {
        for (file, keys) in [
            ("17\n00\n0\n17", ""),
            ("Number\r\n17\r\n'00\r\n0\r\n17\r\n", ""),
            ("When,Number\n2024-01-02,17\n2024-01-01,00\n2024-01-01,0\n2024-01-03,17", ""),
            ("Spin;POCKET\n1;17\n2;00\n3;0\n4;17", ""),
            ("Spin,Number\n1,17\n2,00\n3,0\n4,17", "columns = { pocket = 'number' }"),
            ("1,17\n2,00\n3,0\n4,17", "columns = { pocket = 2 }"),
        ] {
            let records = read(file, keys, &["pocket"]).unwrap();
            assert_eq!(records.columns, [Some(vec![17.0, 37.0, 0.0, 17.0])], "{file}");
            assert_eq!(records.warnings, [""; 0], "{file}");
        }
        let tosses = read("t\nH\nT\nh", "", &["coin"]).unwrap();
        assert_eq!(tosses.columns, [Some(vec![0.0, 1.0, 0.0, 1.0])]);
    }

    #[test]
    fn a_log_keeps_its_order_and_its_lines() {
        let file = "Date;Odds;Result\n02/01/24;1,85;WON\n01/01/24;2;\n01/01/24;3,5;Lost\nTotal;7;1";
        let records = read(file, "", &["result", "stake", "odds"]).unwrap();
        assert_eq!(records.columns, [Some(vec![1.0, 0.0]), None, Some(vec![1.85, 3.5])]);
        assert!(Error::input("x").at(&records.place(1)).to_string().contains("d.csv, line 4"));
        assert_eq!(records.note, "d.csv: read 2 rows of column 3 (`Result`), column 2 (`Odds`)");
        let warnings = [
            "d.csv: skipped 1 row with a value missing (line 3)",
            "d.csv: skipped 1 row of totals (line 5)",
        ];
        assert_eq!(records.warnings, warnings);
    }

    #[test]
    fn refusals_name_the_line_or_the_key() {
        for (file, keys, refusal) in [
            ("1\nwon\nwno\n2", "", "line 3: `wno` is neither"),
            ("1\n000\n2", "", "line 2: `000` is neither"),
            ("1\n2x\n2", "", "line 2: the value `2x` is not a number"),
            ("a,b\n1,2", "", "no column is headed `pocket`"),
            ("a,b\n1,2", "columns = { pocket = 'c' }", "unknown column `c`"),
            ("a,b\n1,2", "columns = { poket = 'a' }", "did you mean `pocket`"),
            ("pocket\n", "", "no rows of data"),
            ("pocket,\n7,5\n2,25", "", "line 2: the comma in `7,5` may be a decimal mark"),
        ] {
            let error = read(file, keys, &["pocket"]).expect_err(file).to_string();
            assert!(error.contains(refusal), "{error}");
        }
    }
}
