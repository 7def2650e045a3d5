//! [`Ownership`]: which files of a folder Wagerlab can show that it wrote, and so may replace.
//!
//! A result is known by how it starts, and `scenario.toml` by its exact layout. A copy of a user's
//! file looks like the original, so copies are listed in [`COPIES`] with their checksums.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::*;
use crate::base::limits;
use crate::formats::document::Folder;
use crate::study::scenario::files_of_saved;

/// In the format of `sha256sum`. Only a folder whose scenario names files has it.
pub const COPIES: &str = ".wagerlab-copies";

/// No other program writes these, while anybody's ledger may be headed like a trace.
const PROOFS: [&str; 5] = [SUMMARY_JSON, SHARD_JSON, TUNE_JSON, SOLUTION_JSON, REPORT_HTML];
const HEAD_BYTES: u64 = 16 << 10;
/// Copying a whole folder gives its files times that are about this close.
const SAME_TIME: Duration = Duration::from_secs(2);

pub struct Ownership {
    folder: PathBuf,
    has_results: bool,
    has_scenario: bool,
    /// The checksum of each copy that is still as it was written, by name.
    pub copies: BTreeMap<String, String>,
}

impl Ownership {
    pub fn of(folder: &Path) -> Self {
        let is_there = |name: &&str| is_result(folder, name);
        let has_results = PROOFS.iter().any(is_there);
        let is_varied = [SWEEP_CSV, TUNE_CSV].iter().any(is_there);
        let named = has_results.then(|| files_of_saved(folder, is_varied)).flatten();
        let checksum = |name: &str| {
            let path = Some(folder.join(name)).filter(|path| is_plain_file(path))?;
            Some(sha256(Folder::Current.read(path, limits::PRICE_FILE_BYTES).ok()?.bytes))
        };
        let copies = match is_plain_file(&folder.join(COPIES)) {
            true => (fs::read_to_string(folder.join(COPIES)).unwrap_or_default().lines())
                .filter_map(|line| line.split_once("  "))
                .filter(|(sum, name)| checksum(name).is_some_and(|found| found == *sum))
                .map(|(sum, name)| (name.to_owned(), sum.to_owned()))
                .collect(),
            false => (named.iter().flatten())
                .filter(|name| is_unlisted_copy(folder, name))
                .filter_map(|name| Some((name.clone(), checksum(name)?)))
                .collect(),
        };
        Self { folder: folder.to_owned(), has_results, has_scenario: named.is_some(), copies }
    }

    pub fn includes(&self, name: &str) -> bool {
        match name {
            COPIES => true,
            // It stands alone, in any folder.
            CHECK_CSV => is_result(&self.folder, name),
            SCENARIO_FILE => self.has_scenario,
            _ => {
                self.copies.contains_key(name) || self.has_results && is_result(&self.folder, name)
            }
        }
    }
}

/// The text of [`COPIES`].
pub fn list(copies: &BTreeMap<String, String>) -> String {
    copies.iter().map(|(name, sum)| format!("{sum}  {name}\n")).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

/// The first release listed no copies. A file that its scenario names is taken for one, unless it
/// was changed after the results or stands where the user works, and so may be the original.
fn is_unlisted_copy(folder: &Path, name: &str) -> bool {
    let time = |name: &str| folder.join(name).metadata().and_then(|found| found.modified()).ok();
    let finished = RESULT_FILES.iter().filter_map(|name| time(name)).max();
    time(name) <= finished.map(|finished| finished + SAME_TIME)
        && folder.canonicalize().ok() != Path::new(".").canonicalize().ok()
}

/// Whether the file `name` starts as the result of that name does.
fn is_result(folder: &Path, name: &str) -> bool {
    let (path, mut head) = (folder.join(name), Vec::new());
    let read = |file: File| file.take(HEAD_BYTES).read_to_end(&mut head);
    if !path.is_file() || File::open(path).and_then(read).is_err() {
        return false;
    }
    let head = String::from_utf8_lossy(&head);
    // A spreadsheet that has saved a file again has ended its lines with a carriage return.
    let heading = head.split('\n').next().filter(|line| !line.ends_with('\r')).unwrap_or("");
    let figures = "strategy,runs,won,lost,tied,ruined,";
    match name {
        SUMMARY_JSON | TUNE_JSON | SOLUTION_JSON => {
            head.starts_with("{\n  \"format\": ") && head.contains(",\n  \"game\": ")
        }
        SHARD_JSON => head.starts_with("{\"format\":") && head.contains(",\"sha256\":"),
        REPORT_HTML => head.contains(" · Wagerlab</title>"),
        SUMMARY_CSV | HOLDOUT_CSV => heading.starts_with(figures),
        SWEEP_CSV | TUNE_CSV => heading.contains(figures),
        RUNS_CSV => heading.starts_with("run,strategy,outcome,end,days,final,peak,"),
        TRACE_CSV => heading.starts_with("run,strategy,day,cash,worth,"),
        CHECK_CSV => {
            heading.starts_with("file,status,rows,runs,line,") && heading.ends_with(",rounded")
        }
        TRADES_CSV => heading.starts_with("run,strategy,date,asset,units,price,fee,"),
        ENTRANTS_CSV => heading.starts_with("strategy,status,rank,reason,"),
        STREAKS_CSV => heading.starts_with("strategy,streak,days,run,"),
        TOTALS_CSV => heading.starts_with("strategy,by,group,days,"),
        POLICY_CSV => {
            ["first_day,last_day,", "day,action,"].iter().any(|it| heading.starts_with(it))
        }
        _ => false,
    }
}
