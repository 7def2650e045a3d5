//! An empty folder to work in, and ways to read what `wagerlab` leaves there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use proptest::test_runner::{Config, RngSeed};

/// The path of the command. CI names an optimised build.
pub fn binary() -> String {
    std::env::var("WAGERLAB").unwrap_or(env!("CARGO_BIN_EXE_wagerlab").into())
}

pub struct Sandbox(tempfile::TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A row of a CSV file, by column name.
pub type Row = BTreeMap<String, String>;

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `wagerlab` with `arguments`, which are split as a shell splits them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binary());
        command.current_dir(self.path("")).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, Some(0), "wagerlab {arguments}\n{}", output.stderr);
        output.stdout
    }

    /// The standard error of a command that must be refused as bad input, with a remedy.
    #[track_caller]
    pub fn refused(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.run(arguments);
        assert_eq!((status, stdout.as_str()), (Some(2), ""), "wagerlab {arguments}\n{stderr}");
        assert!(stderr.contains("help"), "wagerlab {arguments} gives no remedy:\n{stderr}");
        stderr
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// Everything in a folder, by name.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let read = |entry: std::io::Result<std::fs::DirEntry>| {
            let entry = entry.unwrap();
            let text = String::from_utf8_lossy(&std::fs::read(entry.path()).unwrap_or_default())
                .into_owned();
            (entry.file_name().into_string().unwrap(), text)
        };
        std::fs::read_dir(self.path(folder)).unwrap().map(read).collect()
    }

    /// Checks that two folders hold the same bytes under the same names.
    #[track_caller]
    pub fn assert_same(&self, folder: &str, other: &str) {
        let (these, those) = (self.files(folder), self.files(other));
        assert_eq!(these.keys().collect::<Vec<_>>(), those.keys().collect::<Vec<_>>());
        for (name, text) in &these {
            let differing = text.lines().zip(those[name].lines()).find(|(a, b)| a != b);
            assert!(
                *text == those[name],
                "{name} differs between {folder} and {other}: {differing:?}"
            );
        }
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

/// The cells of one column.
pub fn column<'a>(rows: impl IntoIterator<Item = &'a Row>, name: &str) -> Vec<&'a str> {
    rows.into_iter().map(|row| row[name].as_str()).collect()
}

/// The same `cases` inputs on every run, so that a red test is never bad luck.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
