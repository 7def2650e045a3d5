use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;

use super::*;
use crate::base::error::ErrorKind;

/// Types its lines in turn. One that starts with `FILE:` replaces the file instead, as another
/// program might.
struct Instructor {
    lines: std::vec::IntoIter<String>,
    file: PathBuf,
    heard: String,
}

impl Console for Instructor {
    fn say_in(&mut self, _: Style, text: &str) -> Result<()> {
        self.heard.extend([text, "\n"]);
        Ok(())
    }

    fn ask(&mut self, _: &str) -> Result<Answer> {
        let Some(line) = self.lines.next() else { return Ok(Answer::Ended) };
        if let Some(contents) = line.strip_prefix("FILE:") {
            fs::write(&self.file, contents).unwrap();
            return self.ask("");
        }
        Ok(if line == "^C" { Answer::Interrupted } else { Answer::Line(line) })
    }
}

struct Class(tempfile::TempDir);

impl Class {
    fn with(contents: impl AsRef<[u8]>) -> Self {
        let class = Self(tempfile::tempdir().unwrap());
        fs::write(class.file(), contents).unwrap();
        class
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("grades.csv")
    }

    fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }

    /// Types the lines between the bars, and gives the result and all that was said.
    fn mark(&self, lines: &str) -> (Result<()>, String) {
        let lines = Vec::from_iter(lines.split('|').map(str::to_owned)).into_iter();
        let mut instructor = Instructor { lines, file: self.file(), heard: String::new() };
        (run(&mut instructor, Some(&self.file())), instructor.heard)
    }

    fn other_files(&self) -> Vec<String> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        paths
            .filter(|path| *path != self.file())
            .map(|path| fs::read_to_string(path).unwrap())
            .collect()
    }
}

fn after(contents: impl AsRef<[u8]>, lines: &str) -> String {
    let class = Class::with(contents);
    class.mark(lines).0.unwrap();
    assert_eq!(class.other_files(), [""; 0]);
    class.text()
}

#[test]
fn only_a_yes_and_a_grade_change_a_grade() {
    let lines = "Ng|87|NG|yep|ng|Y||Li||Oz|C|oz|YES|B+||Late|1";
    assert_eq!(after("", lines), "name,grade\nNg,87\nOz,B+\n");
}

#[test]
fn names_match_however_they_are_typed() {
    let file = "name,grade\n De  Mu\u{308}ller ,1\nO’Neil,2\n";
    assert_eq!(after(file, "de MÜLLER|n|o'neil|n"), file);
}

#[test]
fn a_spreadsheet_gets_text_that_it_leaves_alone() {
    let file = after("", "=1+1|-5|Ng, Jr.|9/10|Łoś|87/100");
    assert_eq!(file, "\u{feff}name,grade\n'=1+1,'-5\n\"Ng, Jr.\",'9/10\nŁoś,87/100\n");
}

#[test]
fn what_a_teacher_added_is_kept() {
    let file =
        "Class 7;;;\r\n\r\nID;Grade;Last Name;Note\r\n\"07\";1,5;Ox;=A1\r\n;;;\n08;;Ng;ill\r\n";
    let expected = file.replace("1,5", "2,5").replace(";;Ng", ";3;Ng") + ";4;Oz;\r\n";
    assert_eq!(after(file, "ox|y|2,5|Ng|3|Oz|4"), expected);
    assert_eq!(after("Ng,87", "Oz|4"), "Ng,87\nOz,4\n");
    assert_eq!(after("sep=;\nname;grade", "Oz|4"), "sep=;\nname;grade\nOz;4\n");
}

#[test]
fn a_book_stays_in_its_own_encoding() {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
    for (encoding, [first, second, new]) in [
        (WINDOWS_1251, ["Иванов", "Петрова", "Сидоров"]),
        (WINDOWS_1252, ["Müller", "Núñez", "Søby"]),
        (GBK, ["王小明", "张伟", "李娜"]),
        (SHIFT_JIS, ["山田たろう", "さとう", "鈴木"]),
        (UTF_8, ["Łoś", "Müller", "李"]),
    ] {
        let file = format!("name;grade\r\n{first};4\r\n\r\n;\r\n{second};\r\n");
        let class = Class::with(encoding.encode(&file).0);
        class.mark(&format!("{second}|5|{new}|3")).0.unwrap();
        let expected = format!("name;grade\r\n{first};4\r\n\r\n;\r\n{second};5\r\n{new};3\r\n");
        assert_eq!(fs::read(class.file()).unwrap(), *encoding.encode(&expected).0, "{first}");
    }
}

#[test]
fn a_letter_that_the_encoding_lacks_is_not_written_as_another() {
    let class = Class::with(b"name,grade\nM\xfcller,1\n");
    let (result, heard) = class.mark("Łoś|2|Ng|3");
    assert!(result.is_ok() && heard.contains("windows-1252, which has no `Ł`"), "{heard}");
    assert_eq!(fs::read(class.file()).unwrap(), b"name,grade\nM\xfcller,1\nNg,3\n");
}

#[test]
fn a_fence_and_a_row_of_units_stay_where_they_are() {
    let class = Class::with("```csv\nname,grade\n,(0-100)\nDay\n```\n");
    let (_, heard) = class.mark("Day|7|Oz|4");
    assert!(heard.ends_with("Name  Grade\nDay   7\nOz    4\n"), "{heard}");
    assert_eq!(class.text(), "```csv\nname,grade\n,(0-100)\nDay,7\nOz,4\n```\n");
}

#[test]
fn utf16_stays_utf16() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let class = Class::with(wide("\u{feff}name\tgrade\r\n"));
    class.mark("李|A").0.unwrap();
    assert_eq!(fs::read(class.file()).unwrap(), wide("\u{feff}name\tgrade\r\n李\tA\r\n"));
}

#[test]
fn the_class_list_has_the_ungraded_but_no_decoration() {
    let (_, heard) = Class::with("```\nname,grade\n李四五,1\nNg,\nAverage:,1\n```\n").mark("");
    assert!(heard.ends_with("Name    Grade\n李四五  1\nNg      (no grade)\n"), "{heard}");
}

#[test]
fn namesakes_stay_apart() {
    let class = Class::with("name,first,grade\nNg,Al,1\nng,Bo,2\n");
    let (_, heard) = class.mark("NG|3|Bo|2|y|5");
    assert!(heard.contains("  1. Ng, Al, 1\n  2. ng, Bo, 2\n"), "{heard}");
    assert_eq!(class.text(), "name,first,grade\nNg,Al,1\nng,Bo,5\n");
}

#[test]
fn a_file_that_cannot_be_read_is_left_alone() {
    for file in [
        &b"Date,Close\n2024-01-02,5\n"[..],
        b"name,grade\n\"Ng,1\nOz,2\n",
        b"name,grade\nNg, Jr.,1\n",
        b"name,grade,Grade\nNg,1,2\n",
        b"PK\x03\x04",
        b"\xff\xfen\0a\0m",
        b"Dear class\n",
    ] {
        let class = Class::with(file);
        assert_eq!(class.mark("Ng|y|1").0.unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(fs::read(class.file()).unwrap(), file);
    }
}

#[test]
fn an_interrupt_keeps_and_prints_the_entries() {
    let class = Class::with("");
    let (result, heard) = class.mark("Ng|87|Oz|^C");
    assert_eq!(result.unwrap_err().kind(), ErrorKind::WalkedOut);
    assert!(heard.ends_with("Name  Grade\nNg    87\n"), "{heard}");
    assert_eq!(class.text(), "name,grade\nNg,87\n");
}

#[test]
fn changes_made_meanwhile_are_merged() {
    for (lines, expected) in [
        ("Oz|FILE:name,grade\nNg,1\nLi,3\n|2", "Ng,1\nLi,3\nOz,2\n"),
        ("Oz|FILE:name,grade\nOz,3\n|2", "Oz,3\nOz,2\n"),
        ("Oz|2|Ng|y|5|FILE:name,grade\nNg,1\nLi,3\n", "Ng,5\nLi,3\nOz,2\n"),
        ("Oz|2|FILE:name,grade\nOz,7\n|Li|3", "Oz,7\nLi,3\n"),
        ("Oz|2|FILE:", "Ng,1\nOz,2\n"),
        ("FILE:\"|Oz|2|FILE:name,grade\nLi,3\n", "Li,3\nOz,2\n"),
    ] {
        assert_eq!(
            after("name,grade\nNg,1\n", lines),
            format!("name,grade\n{expected}"),
            "{lines}"
        );
    }
}

#[test]
fn what_cannot_be_saved_goes_to_a_spare_copy() {
    let class = Class::with("name,grade\nNg,1\n");
    let mut permissions = fs::metadata(class.file()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(class.file(), permissions).unwrap();
    let error = class.mark("Oz|2|Li|3").0.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failure);
    assert!(error.to_string().contains("grades-unsaved-"), "{error}");
    assert_eq!(class.text(), "name,grade\nNg,1\n");
    assert_eq!(class.other_files(), ["name,grade\nNg,1\nOz,2\nLi,3\n"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlast_a_save() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let class = Class::with("");
    let real = class.0.path().join("real.csv");
    fs::rename(class.file(), &real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.csv", class.file()).unwrap();
    class.mark("Ng|1").0.unwrap();
    assert!(class.file().is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "name,grade\nNg,1\n");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]
    #[test]
    fn any_text_comes_back(
        entries in prop::collection::vec(["([-=+@'\",;|/aé19]|name|grade){1,5}"; 2], 1..6)
    ) {
        let mut book = Book::default();
        entries.iter().for_each(|[name, grade]| book.add(name, grade));
        let bytes = original::Original::default().write(&book).unwrap();
        let (_, book) = original::Original::read("g.csv", &bytes).unwrap();
        let read: Vec<_> = book.students().map(|(name, grade)| [name, grade]).collect();
        prop_assert_eq!(read, entries);
    }

    #[test]
    fn a_save_changes_nothing_but_the_grade(
        rows in prop::collection::vec(
            [r#"( ?é|"(a|,|""|\r\n|\n){0,3}"x?|a"b)?"#, r#"( 1|"2,5")?"#, "(\n|\r\n|\r)(,,\n|\n| \r\n)?"],
            1..6,
        ),
        graded in 0usize..6,
        wide in any::<bool>(),
    ) {
        let graded = graded % rows.len();
        let file = |new: Option<&str>| {
            let mut text = "\u{feff}note,grade,name\n".to_owned();
            for (index, [note, old, end]) in rows.iter().enumerate() {
                let grade = new.filter(|_| index == graded).unwrap_or(old);
                text.push_str(&format!("{note},{grade},\"Ng\"{end}"));
            }
            match wide {
                true => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                false => text.into_bytes(),
            }
        };
        let (original, mut book) = original::Original::read("g.csv", &file(None)).unwrap();
        book.set_grade(graded + 1, "B+");
        prop_assert_eq!(original.write(&book).unwrap(), file(Some("B+")));
    }
}
