//! [`OutputFolder`]: a folder of results. Files are written in its `staging` subfolder and get
//! their names together, once all are whole. They replace only files that Wagerlab wrote.
//!
//! A [`Destination`] opens one. [`Ownership`] says what it may replace, [`Access`] who may read the
//! new files, and [`Staging`] exchanges them for the old.

mod access;
mod destination;
mod names;
mod ownership;
mod staging;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{IoSlice, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use destination::Destination;
pub use ownership::{hex, sha256};

use crate::base::disk;
use crate::base::error::{Error, Result};
use crate::base::sync::side_by_side;
use crate::study::scenario::SCENARIO_FILE;
use access::Access;
pub use names::*;
use ownership::{CHECKSUMS, Ownership, checksum_of_file};
use staging::Staging;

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
    /// The new `scenario.toml`. It waits in memory, since a program that plays could read its seed.
    scenario: Option<Vec<u8>>,
    /// Whether the folder's own `scenario.toml` is among the sources.
    plays_own_scenario: bool,
    /// See [`Self::mark_as_earlier`].
    is_earlier: bool,
    access: Access,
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

    /// The same for many pieces, in as few calls as the system allows.
    pub fn write_pieces(&mut self, pieces: &[&[u8]]) -> Result<()> {
        // Other systems would take a call for each piece.
        if !cfg!(unix) {
            return self.write(&pieces.concat());
        }
        let pieces = pieces.iter().copied();
        let mut pieces = Vec::from_iter(pieces.filter(|piece| !piece.is_empty()).map(IoSlice::new));
        let mut left = &mut pieces[..];
        while !left.is_empty() {
            match self.file.write_vectored(left) {
                Ok(count @ 1..) => IoSlice::advance_slices(&mut left, count),
                // This tries again after a signal, and reports anything else.
                _ => {
                    self.write(&left[0])?;
                    left = &mut left[1..];
                }
            }
        }
        Ok(())
    }

    fn sync(self) -> Result<()> {
        disk::sync(&self.file).map_err(|cause| Error::cannot_write(&self.path, &cause))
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
    /// `sources` are the files that the results will be made from.
    pub fn open(path: &Path, force: bool, replaces: &[&str], sources: &[PathBuf]) -> Result<Self> {
        if path.as_os_str().is_empty() || path.exists() && !path.is_dir() {
            return Err(Error::input(format!("--out `{}` is not a folder", path.display()))
                .help("name a folder, new or not"));
        }
        if let Some(stranger) = Staging::stranger(path) {
            let problem =
                format!("{} is a link or a folder that Wagerlab did not make", stranger.display());
            return Err(Error::input(problem).help("remove it, or name another folder"));
        }
        let made = MadeFolder((!path.exists()).then(|| path.to_owned()));
        let staging = Staging::lock(path, SUMMARY_JSON);
        let staging =
            staging.map_err(|cause| Error::cannot_write(path, &cause))?.ok_or_else(|| {
                Error::input(format!("another command is writing to {}", path.display()))
                    .help("wait for it, or name another folder")
            })?;
        let own_scenario = path.join(SCENARIO_FILE).canonicalize().ok();
        let is_own_scenario = |source: &PathBuf| source.canonicalize().ok() == own_scenario;
        let folder = Self {
            path: path.to_owned(),
            force,
            replaces: replaces.iter().map(|&name| name.to_owned()).collect(),
            written: Vec::new(),
            inputs: Vec::new(),
            unsynced: Vec::new(),
            scenario: None,
            plays_own_scenario: own_scenario.is_some() && sources.iter().any(is_own_scenario),
            is_earlier: false,
            access: Access::of(sources, staging.subfolder()),
            ownership: Ownership::of(path),
            staging,
            made,
            mirror: None,
        };
        folder.replaces.iter().try_for_each(|name| folder.check_is_free(name))?;
        Ok(folder)
    }

    /// Refuses a `name` under which the folder holds something that may not be replaced.
    pub fn check_is_free(&self, name: &str) -> Result<()> {
        let (problem, remedy) = match self.path.join(name).symlink_metadata() {
            Ok(found) if found.is_dir() => {
                ("has a folder called", "move it, or name another folder")
            }
            Ok(_) if !self.may_replace(name) => (
                "holds a file of your own, or one that you have changed, which would be lost:",
                "move it, or name another folder; not even --force replaces it",
            ),
            Ok(_) if !self.force && name != CHECKSUMS => (
                "already holds",
                "add --force to replace the results there, or name another folder",
            ),
            _ => return Ok(()),
        };
        Err(Error::input(format!("{} {problem} {name}", self.path.display())).help(remedy))
    }

    /// Leaves `scenario.toml` out of the checksums, as the earlier release that wrote it did. That is
    /// how it is known to play as written.
    pub fn mark_as_earlier(&mut self) {
        self.is_earlier = true;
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

    /// Starts a file that is written a piece at a time.
    pub fn create(&mut self, name: &str) -> Result<Unfinished> {
        let file = self.start(name, false)?;
        self.unsynced.push(file.clone());
        Ok(file)
    }

    fn start(&mut self, name: &str, is_program: bool) -> Result<Unfinished> {
        self.check_is_free(name)?;
        let (path, file) =
            (self.path.join(name), self.access.create(&self.draft(name), is_program));
        let file = file.map_err(|cause| Error::cannot_write(&path, &cause))?;
        if !self.written.iter().any(|written| written == name) {
            self.written.push(name.to_owned());
        }
        Ok(Unfinished { file: file.into(), path })
    }

    /// Writes a whole file, which gets its name at [`Self::commit`].
    pub fn write(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        if name == SCENARIO_FILE {
            self.scenario = Some(bytes.as_ref().to_vec());
            return self.check_is_free(name);
        }
        self.write_now(name, bytes.as_ref())
    }

    fn write_now(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.start(name, bytes.starts_with(b"#!"))?;
        file.write(bytes).and_then(|()| file.sync())
    }

    /// Like [`Self::write`] for a copy of an input, which may be in the folder already.
    pub fn copy(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        self.inputs.push(name.to_owned());
        let is_there = fs::metadata(&path).is_ok_and(|there| there.len() == bytes.len() as u64);
        if !is_there || !fs::read(&path).is_ok_and(|there| there == bytes) {
            return self.write(name, bytes);
        }
        // Any other file that is not listed is the user's original, and stays the user's.
        if name == SCENARIO_FILE {
            self.ownership.listed.insert(name.to_owned(), sha256(bytes));
        }
        match self.ownership.includes(name) {
            true => self.access.restrict(&path).map_err(|cause| Error::cannot_write(&path, &cause)),
            false => Ok(()),
        }
    }

    pub fn copy_all(&mut self, inputs: Vec<(String, impl AsRef<[u8]>)>) -> Result<()> {
        inputs.iter().try_for_each(|(name, bytes)| self.copy(name, bytes.as_ref()))
    }

    /// Puts the new results in the place of the old, on the disk; or, if that fails, leaves the old.
    pub fn commit(self) -> Result<()> {
        self.commit_after(|_| Ok(()))
    }

    /// The same with one more file, which is made while the long ones go to the disk.
    pub fn commit_with(self, name: &str, make: impl FnOnce() -> String) -> Result<()> {
        self.commit_after(|folder| folder.create(name)?.write(make().as_bytes()))
    }

    fn commit_after(mut self, last_work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(scenario) = self.scenario.take() {
            self.write_now(SCENARIO_FILE, &scenario)?;
        } else if self.replaces == RESULT_FILES && self.inputs.is_empty() {
            // It would pass for the scenario of these results.
            self.replaces.push(SCENARIO_FILE.into());
        }
        let checksums = self.finish_drafts(last_work)?;
        // The user may have saved a file of their own here while the job ran.
        self.written.iter().try_for_each(|name| self.check_is_free(name))?;
        let unlisted = self.written.iter().filter(|name| !self.replaces.contains(name));
        let names = self.replaces.iter().chain(unlisted).cloned().chain([CHECKSUMS.to_owned()]);
        let names = Vec::from_iter(names);
        let mut old = Vec::from_iter(names.iter().map(String::as_str));
        old.retain(|name| self.holds(name) && self.may_replace(name));
        self.write_list(checksums, &old)?;
        let new = names.iter().rev().filter(|name| self.written.contains(name));
        let parent = self.made.0.as_ref().map(|path| path.join(".."));
        (self.staging.exchange(&old, &Vec::from_iter(new.map(String::as_str))))
            .and_then(|()| parent.map_or(Ok(()), |parent| disk::sync_folder(&parent)))
            .map_err(|cause| Error::cannot_write(&self.path, &cause))?;
        let Some(mirror) = &self.mirror else { return Ok(()) };
        (self.written.iter().chain(&self.inputs))
            .try_for_each(|name| fs::copy(self.path.join(name), mirror.join(name)).map(drop))
            .map_err(|cause| Error::cannot_write(mirror, &cause))
    }

    /// Waits until all new files are on the disk. Meanwhile it does the `last_work`, and works out
    /// their checksums.
    fn finish_drafts(
        &mut self,
        last_work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<BTreeMap<String, String>> {
        let sync = |files: Vec<Unfinished>| files.into_iter().try_for_each(Unfinished::sync);
        let earlier = std::mem::take(&mut self.unsynced);
        let is_long = !earlier.is_empty();
        let meanwhile = || last_work(self).and_then(|()| self.checksums());
        let (checksums, synced) = side_by_side(meanwhile, || sync(earlier), is_long);
        synced.and_then(|()| sync(std::mem::take(&mut self.unsynced))).and(checksums)
    }

    fn checksums(&self) -> Result<BTreeMap<String, String>> {
        let Self { staging, path, .. } = self;
        let checksum =
            |name: &String| match checksum_of_file(name, &staging.path(name, staging::NEW)) {
                Ok(sum) => Ok((name.clone(), sum)),
                Err(cause) => Err(Error::cannot_write(&path.join(name), &cause)),
            };
        self.written.par_iter().map(checksum).collect()
    }

    /// Lists the new files' `checksums`, and those of the earlier files that are not `outgoing`.
    fn write_list(&mut self, checksums: BTreeMap<String, String>, outgoing: &[&str]) -> Result<()> {
        let mut listed = self.ownership.listed.clone();
        outgoing.iter().for_each(|name| drop(listed.remove(*name)));
        listed.retain(|name, _| self.holds(name));
        listed.extend(checksums);
        if self.is_earlier {
            listed.remove(SCENARIO_FILE);
        }
        self.write_now(CHECKSUMS, ownership::list(&listed).as_bytes())
    }

    fn holds(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// A scenario whose values the user has changed lives on in the results that it gives.
    fn may_replace(&self, name: &str) -> bool {
        self.ownership.includes(name)
            || name == SCENARIO_FILE
                && self.plays_own_scenario
                && self.ownership.has_saved_scenario()
    }
}
