//! A folder of results. Files are written aside and get their names together, once all are whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};

pub const SUMMARY_JSON: &str = "summary.json";
pub const SUMMARY_CSV: &str = "summary.csv";
pub const RUNS_CSV: &str = "runs.csv";
pub const TRACE_CSV: &str = "trace.csv";
pub const POLICY_CSV: &str = "policy.csv";
pub const SOLUTION_JSON: &str = "solution.json";
pub const REPORT_HTML: &str = "report.html";
pub const SHARD_JSON: &str = "shard.json";
pub const SWEEP_CSV: &str = "sweep.csv";
pub const TUNE_JSON: &str = "tune.json";
pub const TUNE_CSV: &str = "tune.csv";
pub const HOLDOUT_CSV: &str = "holdout.csv";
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
    SUMMARY_CSV,
    REPORT_HTML,
    RUNS_CSV,
    TRACE_CSV,
    POLICY_CSV,
    SOLUTION_JSON,
];

/// The subfolder for work in progress. A killed run leaves it behind, and the next one clears it.
const ASIDE: &str = ".unfinished";

pub struct OutputFolder {
    path: PathBuf,
    force: bool,
    /// The names that must not outlast this result, whether or not it writes them anew.
    replaces: Vec<String>,
    written: Vec<String>,
    is_new: bool,
    /// Keeps a second command out of the folder.
    lock: Option<File>,
}

/// A file that is being written aside.
pub struct Unfinished {
    file: File,
    /// The name that it will have.
    path: PathBuf,
}

impl Unfinished {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::cannot_write(&self.path, &cause))
    }
}

impl OutputFolder {
    /// Checks, before any work, that `path` can be written and holds nothing that it `replaces`.
    pub fn open(path: &Path, force: bool, replaces: &[&str]) -> Result<Self> {
        if path.as_os_str().is_empty() || path.exists() && !path.is_dir() {
            return Err(Error::input(format!("--out `{}` is not a folder", path.display()))
                .help("name a folder, new or not"));
        }
        let replaces = replaces.iter().map(|&name| name.to_owned()).collect();
        let mut folder = Self {
            path: path.to_owned(),
            force,
            replaces,
            written: Vec::new(),
            is_new: !path.exists(),
            lock: None,
        };
        folder.replaces.iter().try_for_each(|name| folder.check_is_free(name))?;
        folder.lock = Some(folder.lock()?);
        Ok(folder)
    }

    pub fn check_is_free(&self, name: &str) -> Result<()> {
        let (problem, remedy) = match self.path.join(name).symlink_metadata() {
            Ok(found) if found.is_dir() => {
                ("has a folder called", "move it, or name another folder")
            }
            Ok(_)
                if !RESULT_FILES.iter().any(|result| self.path.join(result).exists())
                    && !RESULT_FILES.contains(&name) =>
            {
                ("holds no results, and a file of your own would be lost:", "name another folder")
            }
            Ok(_) if !self.force => (
                "already holds",
                "add --force to replace the results there, or name another folder",
            ),
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} {problem} {name}", self.path.display())).help(remedy))
    }

    fn lock(&self) -> Result<File> {
        let aside = self.path.join(ASIDE);
        let cannot = |cause| Error::cannot_write(&self.path, &cause);
        fs::create_dir_all(&aside).map_err(cannot)?;
        let lock = File::create(aside.join("lock")).map_err(cannot)?;
        // Some network file systems have no locks at all, which is no reason to refuse.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            let error =
                Error::input(format!("another command is writing to {}", self.path.display()));
            return Err(error.help("wait for it, or name another folder"));
        }
        for left in fs::read_dir(&aside)
            .map_err(cannot)?
            .flatten()
            .filter(|left| left.file_name() != "lock")
        {
            fs::remove_file(left.path()).map_err(cannot)?;
        }
        Ok(lock)
    }

    fn aside(&self, name: &str, state: &str) -> PathBuf {
        self.path.join(ASIDE).join(format!("{name}.{state}"))
    }

    /// Where the file that will be `name` is until [`Self::commit`].
    pub fn draft(&self, name: &str) -> PathBuf {
        self.aside(name, "part")
    }

    /// Starts `name` again, and gives what it held so far.
    pub fn rewrite(&mut self, name: &str) -> Result<(File, Unfinished)> {
        let earlier = self.aside(name, "earlier");
        let old = fs::rename(self.draft(name), &earlier).and_then(|()| File::open(earlier));
        let old = old.map_err(|cause| Error::cannot_write(&self.path.join(name), &cause))?;
        Ok((old, self.create(name)?))
    }

    pub fn create(&mut self, name: &str) -> Result<Unfinished> {
        self.check_is_free(name)?;
        let path = self.path.join(name);
        let file =
            File::create(self.draft(name)).map_err(|cause| Error::cannot_write(&path, &cause))?;
        if !self.written.iter().any(|written| written == name) {
            self.written.push(name.to_owned());
        }
        Ok(Unfinished { file, path })
    }

    pub fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.create(name)?.write(bytes.as_ref())
    }

    /// Like [`Self::write`] for a copy of an input, which may be in the folder already.
    pub fn copy(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let is_there = fs::metadata(&path).is_ok_and(|there| there.len() == bytes.len() as u64);
        if is_there && fs::read(&path).is_ok_and(|there| there == bytes) {
            return Ok(());
        }
        self.write(name, bytes)?;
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

    /// Moves the old results aside and the new ones in; or, if a move fails, all of them back.
    pub fn commit(self) -> Result<()> {
        let unlisted = self.written.iter().filter(|name| !self.replaces.contains(name));
        let names: Vec<&String> = self.replaces.iter().chain(unlisted).collect();
        let old = names.iter().filter(|name| self.path.join(name).symlink_metadata().is_ok());
        let new = names.iter().rev().filter(|name| self.written.contains(name));
        let out = old.map(|name| (self.path.join(name), self.aside(name, "old")));
        let moves: Vec<_> =
            out.chain(new.map(|name| (self.draft(name), self.path.join(name)))).collect();
        move_all(&moves).map_err(|cause| Error::cannot_write(&self.path, &cause))
    }
}

fn move_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    let Some(((from, to), rest)) = moves.split_first() else { return Ok(()) };
    fs::rename(from, to)?;
    move_all(rest).inspect_err(|_| drop(fs::rename(to, from)))
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        if self.lock.take().is_some() {
            let _ = fs::remove_dir_all(self.path.join(ASIDE));
        }
        if self.is_new {
            // Fails, as it should, unless the folder is still empty.
            let _ = fs::remove_dir(&self.path);
        }
    }
}
