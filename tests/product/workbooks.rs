//! Workbooks, and the odd rows and cells of tables, which every reader takes alike.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::{Sandbox, column};

/// Each reader with a plain file and the command that reads it, in which `FILE` stands for its name.
const READERS: [(&str, &str); 7] = [
    ("Date,Close\n2024-01-02,100\n2024-01-03,102.5\n", "run stock --data FILE -s hold"),
    ("Date,Close\n2024-01-02,100\n2024-01-03,102.5\n", "run portfolio --data FILE -s hold"),
    ("spin,pocket\n1,17\n2,0\n3,32\n", "run wheel --data FILE -s flat"),
    ("day,cash,stake\n0,1000,0\n1,1000,0\n2,1000,0\n", "check roulette FILE"),
    (
        "run,strategy,outcome,end,days,final,peak,drawdown,staked,corrected\n\
         0,a,won,target,3,2000.5,2000.5,0,1000,0\n1,a,lost,ruin,2,0,1000,1000,1000,0\n",
        "analyze FILE",
    ),
    (
        "run,day,action,amount,choice\n0,1,buy,3,\n0,3,stop,,\n",
        "run stock -s mine=FILE --runs 1 --seed 1",
    ),
    ("odds,stake,result\n2.5,10,won\n1.8,20,lost\n", "run bets --data FILE"),
];

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An `.xlsx` file of named sheets, whose rows are given as XML.
fn xlsx_of_rows(sheets: &[(&str, String)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" r:id="r{id}"/>"#);
        links += &format!(
            r#"<Relationship Id="r{id}" Type="{TYPES}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{id}.xml"), sheet));
    }
    let root =
        format!(r#"<Relationship Id="r" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    parts.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
    ]);
    archive(&parts)
}

/// An `.xlsx` file of named sheets, each given as CSV without quotes.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) if text.starts_with('#') => format!(r#"<c t="e"><v>{text}</v></c>"#),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", String::from_iter(line.split(',').map(cell)));
    let sheets = sheets.iter().map(|(name, table)| (*name, table.lines().map(row).collect()));
    xlsx_of_rows(&Vec::from_iter(sheets))
}

/// All that `command` prints for a file, whose name is left out.
fn told(command: &str, name: &str, contents: impl AsRef<[u8]>) -> String {
    let output = Sandbox::new().write(name, contents).run(&command.replace("FILE", name));
    assert_eq!(output.status, Some(0), "{command}\n{}{}", output.stdout, output.stderr);
    (output.stdout + &output.stderr).replace(name, "FILE")
}

#[test]
fn each_kind_of_workbook_gives_its_dates_and_numbers() {
    for ending in ["xlsx", "xls", "ods"] {
        let (sandbox, name) = (Sandbox::new(), format!("prices.{ending}"));
        let path = format!("{}/tests/workbooks/{name}", env!("CARGO_MANIFEST_DIR"));
        sandbox.write(&name, std::fs::read(path).unwrap());
        sandbox.ok(&format!("run portfolio --data {name} -s hold --out out"));
        let trace = sandbox.rows("out/trace.csv");
        assert_eq!(column(&trace, "date"), ["2024-01-02", "2024-02-01", "2024-03-01"], "{name}");
        assert_eq!(column(&trace, "close"), ["100.125", "110.125", "120.375"], "{name}");
        sandbox.ok("run out --out again");
        assert_eq!(sandbox.read("again/trace.csv"), sandbox.read("out/trace.csv"));
    }
}

#[test]
fn every_reader_takes_a_workbook_a_fence_and_a_row_of_units() {
    for (plain, command) in READERS {
        let expected = told(command, "tables.csv", plain);
        assert_eq!(told(command, "table.xlsx", xlsx(&[("Data", plain)])), expected);
        assert_eq!(told(command, "tables.csv", format!("```csv\n{plain}```\n")), expected);
        assert_eq!(told(command, "tables.csv", plain.replacen('\n', "\n-,(USD)\n", 1)), expected);
    }
}

#[test]
fn a_failed_formula_is_an_empty_cell_to_every_reader() {
    for (table, command) in [
        ("Date,Close\n2024-01-02,100\n2024-01-03,?\n2024-01-04,99\n", READERS[0].1),
        ("spin,pocket\n1,17\n2,?\n3,32\n", READERS[2].1),
        ("day,cash,stake,worth\n0,1000,0,1000\n1,1000,0,?\n", READERS[3].1),
        ("odds,stake,result,profit\n2.5,10,won,?\n1.8,20,lost,-20\n", READERS[6].1),
    ] {
        let expected = told(command, "tables.csv", table.replace('?', ""));
        let failed = table.replace('?', "#DIV/0!");
        assert_eq!(told(command, "tables.csv", &failed), expected);
        assert_eq!(told(command, "table.xlsx", xlsx(&[("Data", &failed)])), expected);
    }
}

#[test]
fn one_of_several_sheets_must_be_named() {
    let choices = [
        (" --set rules.market.sheet=mine", "set `sheet`"),
        (" --set rules.assets.1.sheet=2", "set `sheet`"),
        (" --set rules.data.sheet=Mine", "set `sheet`"),
        (" --sheet Mine", "--sheet NAME"),
        (" --sheet Mine", "--sheet NAME"),
        (":sheet=Mine", ":sheet=NAME"),
        (" --set rules.data.sheet=Mine", "set `sheet`"),
    ];
    for ((plain, command), (choice, remedy)) in READERS.into_iter().zip(choices) {
        let workbook = xlsx(&[("Other", "a,b\n1,2"), ("Mine", plain)]);
        let sandbox = Sandbox::new();
        let refusal =
            sandbox.write("table.xlsx", &workbook).run(&command.replace("FILE", "table.xlsx"));
        assert_eq!(refusal.status, Some(2));
        assert!(refusal.stderr.contains(remedy), "{}", refusal.stderr);
        assert!(refusal.stderr.contains("`Other`, `Mine`"), "{}", refusal.stderr);
        let chosen = command.replace("FILE", &format!("FILE{choice}"));
        // No reader can make anything of the other sheet.
        sandbox.ok(&chosen.replace("FILE", "table.xlsx"));
    }
}

#[test]
fn a_folder_remembers_its_sheet() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xlsx", xlsx(&[("Other", "a,b\n1,2"), ("Mine", READERS[0].0)]));
    let command = "run portfolio --data p.xlsx -s hold --out out --set rules.assets.1.sheet";
    assert!(sandbox.refused(&format!("{command}=Mien")).contains("did you mean `Mine`"));
    sandbox.ok(&format!("{command}=Mine"));
    sandbox.ok("run out --out again");
    sandbox.assert_same("out", "again");
}

#[test]
fn a_number_is_never_read_with_the_decimal_mark_of_a_text() {
    let sandbox = Sandbox::new();
    sandbox.write("p.xlsx", xlsx(&[("A", "Date,Close\n2024-01-02,1.234\n2024-01-03,1.345")]));
    let error = sandbox.refused("run portfolio --data p.xlsx --set rules.assets.1.decimal=comma");
    assert!(error.contains("p.xlsx, line 2"), "{error}");
}

#[test]
fn a_folder_of_ledgers_may_mix_text_and_workbooks() {
    let (sandbox, ledger) = (Sandbox::new(), READERS[3].0);
    sandbox.write("in/ada.csv", ledger).write("in/ben.XLSX", xlsx(&[("A", ledger)]));
    sandbox.write("in/~$ben.XLSX", "locked").ok("check roulette in --out marks");
    assert_eq!(sandbox.rows("marks/check.csv").len(), 2);
}

#[test]
fn a_small_file_that_stands_for_too_much_is_refused() {
    let ods = |repeats: u32, text: &str| {
        let row = format!(
            r#"<table:table-row table:number-rows-repeated="{repeats}"><table:table-cell office:value-type="string" table:number-columns-repeated="90"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        );
        archive(&[(
            "content.xml".into(),
            format!(r#"<table:table table:name="A">{row}</table:table>"#),
        )])
    };
    let corner = xlsx_of_rows(&[("A", r#"<row><c r="XFD1048576"><v>1</v></c></row>"#.into())]);
    let mut padded = ZipWriter::new(Cursor::new(Vec::new()));
    padded.start_file("0", SimpleFileOptions::default()).unwrap();
    padded.write_all(&vec![b' '; 1 << 20]).unwrap();
    (1..300).for_each(|copy| padded.deep_copy_file("0", &copy.to_string()).unwrap());
    for (bytes, limit) in [
        (corner, "5,000,000 cells"),
        (ods(1_000_000, "a"), "5,000,000 cells"),
        (ods(50_000, &"a".repeat(1000)), "256 MB"),
        (padded.finish().unwrap().into_inner(), "256 MB"),
    ] {
        let error = Sandbox::new().write("p.xlsx", bytes).refused("run portfolio --data p.xlsx");
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn a_damaged_workbook_is_refused_by_name() {
    for ending in ["xlsx", "xls", "ods"] {
        let path = format!("{}/tests/workbooks/prices.{ending}", env!("CARGO_MANIFEST_DIR"));
        let start = &std::fs::read(path).unwrap()[..1000];
        let error = Sandbox::new().write("cut", start).refused("run portfolio --data cut");
        assert!(error.contains("cannot be read as a workbook"), "{error}");
    }
}
