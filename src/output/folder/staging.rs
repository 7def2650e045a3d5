//! [`Staging`]: the subfolder in which new results are written, and the exchange that gives them
//! their names. An exchange that was cut short is undone by whoever next takes the lock.
//!
//! The folder may have come from anybody, so nothing in it may lead out of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::names::is_plain_name;
use crate::base::disk::{sync, sync_folder};

const SUBFOLDER: &str = ".unfinished";
const LOCK: &str = "lock";
/// The names of the new files. It is there for as long as an exchange is under way.
const JOURNAL: &str = "incoming";

/// What a file in the subfolder is, by its last extension.
pub const NEW: &str = "part";
pub const SUPERSEDED: &str = "earlier";
const OLD: &str = "old";

pub struct Staging {
    folder: PathBuf,
    subfolder: PathBuf,
    /// Keeps a second command out, until after the clean-up.
    _lock: File,
    /// The file that comes back last, since it vouches for the others.
    last: &'static str,
}

impl Staging {
    /// What stands in the subfolder's place, or in the subfolder, and is not what Wagerlab puts there.
    /// It is checked before [`Self::lock`], which would follow a link.
    pub fn stranger(folder: &Path) -> Option<PathBuf> {
        let subfolder = folder.join(SUBFOLDER);
        if !subfolder.symlink_metadata().ok()?.is_dir() {
            return Some(subfolder);
        }
        let is_strange = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| !kind.is_file());
        Some(fs::read_dir(subfolder).ok()?.flatten().find(is_strange)?.path())
    }

    /// `None` if another command has the folder.
    pub fn lock(folder: &Path, last: &'static str) -> io::Result<Option<Self>> {
        let subfolder = folder.join(SUBFOLDER);
        let path = subfolder.join(LOCK);
        // It may be a second name of a file that matters, so it is never emptied.
        let open = || File::options().write(true).create(true).truncate(false).open(&path);
        // A command that is just leaving takes the subfolder and its lock away.
        for tries_left in (0..10).rev() {
            let lock = match fs::create_dir_all(&subfolder).and_then(|()| open()) {
                Err(cause) if cause.kind() == ErrorKind::NotFound && tries_left > 0 => continue,
                lock => lock?,
            };
            // Some network file systems have no locks at all, which is no reason to refuse.
            if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                break;
            }
            if is_at(&lock, &path) {
                let staging = Self { folder: folder.to_owned(), subfolder, _lock: lock, last };
                return staging.clear().map(|()| Some(staging));
            }
        }
        Ok(None)
    }

    pub fn subfolder(&self) -> &Path {
        &self.subfolder
    }

    pub fn path(&self, name: &str, state: &str) -> PathBuf {
        self.subfolder.join(format!("{name}.{state}"))
    }

    /// Moves the `outgoing` files away and the `incoming` ones in, each in the order given. Once
    /// it returns, they are on the disk. If it fails, dropping `self` puts all back.
    pub fn exchange(&self, outgoing: &[&str], incoming: &[&str]) -> io::Result<()> {
        let mut journal = File::create(self.subfolder.join(JOURNAL))?;
        journal.write_all(&serde_json::to_vec(incoming)?)?;
        sync(&journal)?;
        sync_folder(&self.subfolder)?;
        for name in outgoing {
            fs::rename(self.folder.join(name), self.path(name, OLD))?;
        }
        for name in incoming {
            fs::rename(self.path(name, NEW), self.folder.join(name))?;
        }
        sync_folder(&self.folder)?;
        fs::remove_file(self.subfolder.join(JOURNAL))?;
        // Nothing old may go while a crash could still bring the journal back.
        sync_folder(&self.subfolder)?;
        self.names(OLD)?.iter().for_each(|name| drop(fs::remove_file(self.path(name, OLD))));
        Ok(())
    }

    fn names(&self, state: &str) -> io::Result<Vec<String>> {
        let names = fs::read_dir(&self.subfolder)?.flatten().map(|entry| entry.file_name());
        let suffix = format!(".{state}");
        Ok(names
            .filter_map(|name| Some(name.to_str()?.strip_suffix(&suffix)?.to_owned()))
            .collect())
    }

    /// Undoes an exchange that did not end, and removes all that is left over. It may itself be
    /// cut short and done again.
    fn clear(&self) -> io::Result<()> {
        let journal = if_there(fs::read(self.subfolder.join(JOURNAL)))?;
        let mut old = self.names(OLD)?;
        old.retain(|name| is_plain_name(name));
        // The first release kept no journal.
        let is_cut_short = journal.is_some()
            || !self.names(NEW)?.is_empty()
            || old.iter().any(|name| name == self.last) && !self.folder.join(self.last).exists();
        if is_cut_short {
            let incoming: Vec<String> =
                serde_json::from_slice(&journal.unwrap_or_default()).unwrap_or_default();
            let has_come = |name: &&String| {
                is_plain_name(name)
                    && !self.path(name, NEW).exists()
                    && !self.folder.join(name).is_dir()
            };
            for name in incoming.iter().rev().filter(has_come) {
                if if_there(fs::rename(self.folder.join(name), self.path(name, NEW)))?.is_none() {
                    File::create(self.path(name, NEW))?;
                }
            }
            old.sort_by_key(|name| name == self.last);
            for name in &old {
                fs::rename(self.path(name, OLD), self.folder.join(name))?;
            }
            if if_there(fs::remove_file(self.subfolder.join(JOURNAL)))?.is_some() || !old.is_empty()
            {
                sync_folder(&self.folder).and_then(|()| sync_folder(&self.subfolder))?;
            }
        }
        for state in [OLD, NEW, SUPERSEDED] {
            self.names(state)?
                .iter()
                .try_for_each(|name| fs::remove_file(self.path(name, state)))?;
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.clear().is_ok() {
            let _ = fs::remove_file(self.subfolder.join(LOCK));
            let _ = fs::remove_dir(&self.subfolder);
        }
    }
}

fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |found: io::Result<fs::Metadata>| found.ok().map(|found| found.ino());
    inode(file.metadata()) == inode(path.metadata())
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<(String, String)> {
        let read = |entry: fs::DirEntry| {
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
        };
        let mut files: Vec<_> = fs::read_dir(folder).unwrap().flatten().map(read).collect();
        files.sort();
        files
    }

    /// A name that is not there stops an exchange where a kill might have.
    #[test]
    fn an_exchange_that_stops_at_any_rename_is_undone() {
        for stop in 0..=6 {
            for is_killed in [false, true] {
                let folder = tempfile::tempdir().unwrap();
                let folder = folder.path();
                let mut moves = [vec!["summary", "runs", "gone"], vec!["added", "runs", "summary"]];
                moves[0].iter().for_each(|name| fs::write(folder.join(name), "old").unwrap());
                let before = contents(folder);
                let staging = Staging::lock(folder, "summary").unwrap().unwrap();
                moves[1].iter().for_each(|name| fs::write(staging.path(name, NEW), "new").unwrap());
                moves[usize::from(stop > 3)]
                    .insert(if stop > 3 { stop - 3 } else { stop }, "absent");
                staging.exchange(&moves[0], &moves[1]).unwrap_err();
                if is_killed {
                    staging._lock.unlock().unwrap();
                    std::mem::forget(staging);
                    drop(Staging::lock(folder, "summary").unwrap().unwrap());
                } else {
                    drop(staging);
                }
                assert_eq!(contents(folder), before, "{stop}");
            }
        }
    }
}
