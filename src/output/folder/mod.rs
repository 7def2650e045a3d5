//! [`OutputFolder`]: a folder of results. Files are written in its `staging` subfolder and get
//! their names together, once all are whole. They replace only files that Wagerlab wrote.

mod destination;
mod ownership;
mod staging;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use destination::Destination;
pub use ownership::sha256;

use crate::base::error::{Error, Result};
use crate::study::scenario::SCENARIO_FILE;
use ownership::{COPIES, Ownership};
use staging::Staging;

pub const SUMMARY_JSON: &str = "summary.json";
pub const SUMMARY_CSV: &str = "summary.csv";
pub const RUNS_CSV: &str = "runs.csv";
pub const TRACE_CSV: &str = "trace.csv";
pub const TRADES_CSV: &str = "trades.csv";
pub const POLICY_CSV: &str = "policy.csv";
pub const SOLUTION_JSON: &str = "solution.json";
pub const REPORT_HTML: &str = "report.html";
pub const SHARD_JSON: &str = "shard.json";
pub const SWEEP_CSV: &str = "sweep.csv";
pub const TUNE_JSON: &str = "tune.json";
pub const TUNE_CSV: &str = "tune.csv";
pub const HOLDOUT_CSV: &str = "holdout.csv";
pub const CHECK_CSV: &str = "check.csv";
pub const ENTRANTS_CSV: &str = "entrants.csv";
pub const STREAKS_CSV: &str = "streaks.csv";
pub const TOTALS_CSV: &str = "totals.csv";

/// Every file that a command writes as a result. The first to go and the last to come is first.
pub const RESULT_FILES: &[&str] = &[
    SUMMARY_JSON,
    SHARD_JSON,
    TUNE_JSON,
    SWEEP_CSV,
    TUNE_CSV,
    HOLDOUT_CSV,
    STREAKS_CSV,
    TOTALS_CSV,
    ENTRANTS_CSV,
    SUMMARY_CSV,
    REPORT_HTML,
    RUNS_CSV,
    TRACE_CSV,
    TRADES_CSV,
    POLICY_CSV,
    SOLUTION_JSON,
];

/// The files with rows for each run. Only a game with assets has the last.
pub const ROW_FILES: [&str; 3] = [RUNS_CSV, TRACE_CSV, TRADES_CSV];

pub struct OutputFolder {
    path: PathBuf,
    force: bool,
    /// The names that must not outlast this result, whether or not it writes them anew.
    replaces: Vec<String>,
    written: Vec<String>,
    /// The inputs of this result, be they copied or in the folder already.
    inputs: Vec<String>,
    /// Kept open, because closing a file would drop a late error of a write.
    unsynced: Vec<Unfinished>,
    ownership: Ownership,
    staging: Staging,
    made: MadeFolder,
    /// An empty folder that gets a copy of the finished results.
    mirror: Option<PathBuf>,
}

/// A file that is being written aside.
#[derive(Clone)]
pub struct Unfinished {
    file: Arc<File>,
    /// The name that it will have.
    path: PathBuf,
}

impl Unfinished {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, &cause))
    }

    fn sync(self) -> Result<()> {
        staging::sync(&self.file).map_err(|cause| Error::cannot_write(&self.path, &cause))
    }
}

/// The folder, if it was not there before. It goes again if nothing came of it.
struct MadeFolder(Option<PathBuf>);

impl Drop for MadeFolder {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| drop(fs::remove_dir(path)));
    }
}

impl OutputFolder {
    /// Checks, before any work, that `path` can be written and holds nothing that it `replaces`.
    pub fn open(path: &Path, force: bool, replaces: &[&str]) -> Result<Self> {
        if path.as_os_str().is_empty() || path.exists() && !path.is_dir() {
            return Err(Error::input(format!("--out `{}` is not a folder", path.display()))
                .help("name a folder, new or not"));
        }
        let made = MadeFolder((!path.exists()).then(|| path.to_owned()));
        let staging = Staging::lock(path, SUMMARY_JSON);
        let staging =
            staging.map_err(|cause| Error::cannot_write(path, &cause))?.ok_or_else(|| {
                Error::input(format!("another command is writing to {}", path.display()))
                    .help("wait for it, or name another folder")
            })?;
        let folder = Self {
            path: path.to_owned(),
            force,
            replaces: replaces.iter().map(|&name| name.to_owned()).collect(),
            written: Vec::new(),
            inputs: Vec::new(),
            unsynced: Vec::new(),
            ownership: Ownership::of(path),
            staging,
            made,
            mirror: None,
        };
        folder.replaces.iter().try_for_each(|name| folder.check_is_free(name))?;
        Ok(folder)
    }

    pub fn check_is_free(&self, name: &str) -> Result<()> {
        let (problem, remedy) = match self.path.join(name).symlink_metadata() {
            Ok(found) if found.is_dir() => {
                ("has a folder called", "move it, or name another folder")
            }
            Ok(_) if !self.ownership.includes(name) => (
                "holds a file of your own, or one that you have changed, which would be lost:",
                "move it, or name another folder; not even --force replaces it",
            ),
            Ok(_) if !self.force && name != COPIES => (
                "already holds",
                "add --force to replace the results there, or name another folder",
            ),
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} {problem} {name}", self.path.display())).help(remedy))
    }

    /// Where the file that will be `name` is until [`Self::commit`].
    pub fn draft(&self, name: &str) -> PathBuf {
        self.staging.path(name, staging::NEW)
    }

    /// Those of the files with rows of runs that have been started.
    pub fn row_files(&self) -> Vec<&'static str> {
        ROW_FILES.into_iter().filter(|name| self.draft(name).exists()).collect()
    }

    /// Starts `name` again, and gives what it held so far.
    pub fn rewrite(&mut self, name: &str) -> Result<(File, Unfinished)> {
        let earlier = self.staging.path(name, staging::SUPERSEDED);
        let old = fs::rename(self.draft(name), &earlier).and_then(|()| File::open(earlier));
        let old = old.map_err(|cause| Error::cannot_write(&self.path.join(name), &cause))?;
        Ok((old, self.create(name)?))
    }

    pub fn create(&mut self, name: &str) -> Result<Unfinished> {
        let file = self.start(name)?;
        self.unsynced.push(file.clone());
        Ok(file)
    }

    fn start(&mut self, name: &str) -> Result<Unfinished> {
        self.check_is_free(name)?;
        let path = self.path.join(name);
        let file =
            File::create(self.draft(name)).map_err(|cause| Error::cannot_write(&path, &cause))?;
        if !self.written.iter().any(|written| written == name) {
            self.written.push(name.to_owned());
        }
        Ok(Unfinished { file: file.into(), path })
    }

    pub fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut file = self.start(name)?;
        file.write(bytes.as_ref()).and_then(|()| file.sync())
    }

    /// Like [`Self::write`] for a copy of an input, which may be in the folder already.
    pub fn copy(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        self.inputs.push(name.to_owned());
        let is_there = fs::metadata(&path).is_ok_and(|there| there.len() == bytes.len() as u64);
        if is_there && fs::read(&path).is_ok_and(|there| there == bytes) {
            return Ok(());
        }
        self.write(name, bytes)?;
        if name != SCENARIO_FILE {
            self.ownership.copies.insert(name.to_owned(), sha256(bytes));
        }
        #[cfg(unix)]
        if bytes.starts_with(b"#!") {
            let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
            // Some file systems have no such thing, and the results are whole without it.
            let _ = fs::set_permissions(self.draft(name), runnable);
        }
        Ok(())
    }

    pub fn copy_all(&mut self, inputs: Vec<(String, impl AsRef<[u8]>)>) -> Result<()> {
        inputs.iter().try_for_each(|(name, bytes)| self.copy(name, bytes.as_ref()))
    }

    /// Puts the new results in the place of the old, on the disk; or, if that fails, leaves the old.
    pub fn commit(mut self) -> Result<()> {
        if self.replaces == RESULT_FILES {
            if self.ownership.includes(SCENARIO_FILE) && self.inputs.is_empty() {
                // It would pass for the scenario of these results.
                self.replaces.push(SCENARIO_FILE.into());
            }
            if self.inputs.iter().any(|name| name != SCENARIO_FILE)
                || !self.ownership.copies.is_empty()
            {
                self.write(COPIES, ownership::list(&self.ownership.copies))?;
            }
        }
        self.unsynced.drain(..).try_for_each(Unfinished::sync)?;
        let unlisted = self.written.iter().filter(|name| !self.replaces.contains(name));
        let names: Vec<&str> = self.replaces.iter().chain(unlisted).map(String::as_str).collect();
        // The user may have saved a file of their own here while the job ran.
        self.ownership = Ownership::of(&self.path);
        self.written.iter().try_for_each(|name| self.check_is_free(name))?;
        let is_there = |name: &str| self.path.join(name).symlink_metadata().is_ok();
        let old = names.iter().filter(|name| is_there(name) && self.ownership.includes(name));
        let new = names.iter().rev().filter(|name| self.written.iter().any(|it| it == *name));
        let parent = self.made.0.as_ref().map(|path| path.join(".."));
        (self.staging.exchange(&Vec::from_iter(old.copied()), &Vec::from_iter(new.copied())))
            .and_then(|()| parent.map_or(Ok(()), |parent| staging::sync_folder(&parent)))
            .map_err(|cause| Error::cannot_write(&self.path, &cause))?;
        let Some(mirror) = &self.mirror else { return Ok(()) };
        (self.written.iter().chain(&self.inputs))
            .try_for_each(|name| fs::copy(self.path.join(name), mirror.join(name)).map(drop))
            .map_err(|cause| Error::cannot_write(mirror, &cause))
    }
}
