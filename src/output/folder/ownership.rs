//! [`Ownership`]: which files of a folder Wagerlab can show that it wrote, and so may replace.
//!
//! Each is listed in [`CHECKSUMS`]. Earlier releases listed only the copies of a user's files, or
//! nothing. In their folders a result is known by how it starts, and `scenario.toml` by its layout.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};
use twox_hash::XxHash3_128;

use super::names::*;
use crate::study::scenario::SCENARIO_FILE;
use crate::study::scenario::files_of_saved;

/// Laid out as by `sha256sum`.
pub const CHECKSUMS: &str = ".wagerlab-copies";
/// A list that names one of these was not begun by an earlier release, and so names every result.
const MARKS_OF_A_FULL_LIST: [&str; 2] = [SCENARIO_FILE, SUMMARY_JSON];

/// No other program writes these, while anybody's ledger may be headed like a trace.
const PROOFS: [&str; 5] = [SUMMARY_JSON, SHARD_JSON, TUNE_JSON, SOLUTION_JSON, REPORT_HTML];
const HEAD_BYTES: u64 = 16 << 10;
/// Copying a whole folder gives its files times that are about this close.
const SAME_TIME: Duration = Duration::from_secs(2);

pub struct Ownership {
    folder: PathBuf,
    /// The checksum with which each file was written, by name.
    pub listed: BTreeMap<String, String>,
    /// The checksums that have been worked out, since a large file is slow to read twice.
    found: RefCell<BTreeMap<String, (Stamp, Option<String>)>>,
}

/// A file's length, and when it was last changed.
type Stamp = (u64, Option<SystemTime>);

impl Ownership {
    pub fn of(folder: &Path) -> Self {
        let mut ownership =
            Self { folder: folder.to_owned(), listed: BTreeMap::new(), found: RefCell::default() };
        let list = folder.join(CHECKSUMS);
        ownership.listed = match is_plain_file(&list) {
            true => (fs::read_to_string(list).unwrap_or_default().lines())
                .filter_map(|line| line.split_once("  "))
                .filter(|(_, name)| is_plain_name(name) && *name != CHECKSUMS)
                .map(|(sum, name)| (name.to_owned(), sum.to_owned()))
                .collect(),
            false => (ownership.files_of_scenario().into_iter().flatten())
                .filter(|name| is_plain_name(name) && is_unlisted_copy(folder, name))
                .filter_map(|name| Some((name.clone(), ownership.checksum(&name)?)))
                .collect(),
        };
        ownership
    }

    pub fn includes(&self, name: &str) -> bool {
        let lists_all = || self.listed.keys().any(|name| MARKS_OF_A_FULL_LIST.contains(&&**name));
        match (name, self.listed.get(name)) {
            (CHECKSUMS, _) => true,
            (_, Some(sum)) => self.checksum(name).as_ref() == Some(sum),
            // It stands alone, in any folder.
            (CHECK_CSV, _) => is_result(&self.folder, name),
            // A merge of an earlier release's shards lists all but this.
            (SCENARIO_FILE, _) => self.has_saved_scenario(),
            _ if lists_all() => false,
            _ => self.has_results() && is_result(&self.folder, name),
        }
    }

    /// Whether `scenario.toml` is laid out as Wagerlab writes it, whatever its values are.
    pub fn has_saved_scenario(&self) -> bool {
        self.files_of_scenario().is_some()
    }

    fn has_results(&self) -> bool {
        PROOFS.iter().any(|name| is_result(&self.folder, name))
    }

    fn files_of_scenario(&self) -> Option<Vec<String>> {
        let is_varied = [SWEEP_CSV, TUNE_CSV].iter().any(|name| is_result(&self.folder, name));
        self.has_results().then(|| files_of_saved(&self.folder, is_varied))?
    }

    /// `None` for a link, and for what cannot be read.
    fn checksum(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        let file = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let (stamp, mut found) = ((file.len(), file.modified().ok()), self.found.borrow_mut());
        if found.get(name).is_none_or(|(known, _)| *known != stamp) {
            found.insert(name.to_owned(), (stamp, checksum_of_file(name, &path).ok()));
        }
        found[name].1.clone()
    }
}

/// The text of [`CHECKSUMS`].
pub fn list(checksums: &BTreeMap<String, String>) -> String {
    checksums.iter().map(|(name, sum)| format!("{sum}  {name}\n")).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(Sha256::new_with_prefix(bytes))
}

/// That of the file `name`, which is at `path`. SHA-256 takes half as long as playing and writing a
/// trace does, and can use only one core, so a trace gets XXH3 of 128 bits.
pub fn checksum_of_file(name: &str, path: &Path) -> io::Result<String> {
    if name == TRACE_CSV {
        let mut hasher = XxHash3_128::new();
        each_chunk(path, |chunk| hasher.write(chunk))?;
        return Ok(format!("{:032x}", hasher.finish_128()));
    }
    let mut hasher = Sha256::new();
    each_chunk(path, |chunk| hasher.update(chunk))?;
    Ok(hex(hasher))
}

fn each_chunk(path: &Path, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    while let chunk @ [_, ..] = file.fill_buf()? {
        take(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(())
}

/// The checksum of all that `hasher` has taken in.
pub fn hex(hasher: Sha256) -> String {
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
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
            ["first_day,last_day,", "day,action,"].iter().any(|start| heading.starts_with(start))
        }
        _ => false,
    }
}
