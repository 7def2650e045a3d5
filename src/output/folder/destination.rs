//! [`Destination`]: where results are to go, before any folder is opened.

use std::fs;
use std::path::{Path, PathBuf};

use super::{CHECKSUMS, OutputFolder, RESULT_FILES};
use crate::base::error::{Error, Result};
use crate::sim::engine::Monitor;
use crate::study::meter::Meter;

#[derive(Clone, Default)]
pub struct Destination {
    /// Without one, nothing is written.
    pub path: Option<PathBuf>,
    pub force: bool,
    /// An empty folder that gets the same files.
    pub mirror: Option<PathBuf>,
}

impl Destination {
    /// See [`OutputFolder::open`].
    pub fn open(&self, replaces: &[&str], sources: &[PathBuf]) -> Result<Option<OutputFolder>> {
        let Some(path) = self.path.as_ref().or(self.mirror.as_ref()) else { return Ok(None) };
        let mut folder = OutputFolder::open(path, self.force, replaces, sources)?;
        folder.mirror = self.mirror.clone().filter(|mirror| mirror != path);
        Ok(Some(folder))
    }

    /// Writes the inputs that a `mirror` holds, and those of its results that it `replaces`.
    pub fn copy(&self, mirror: &Path, replaces: &[&str], monitor: &Monitor) -> Result<()> {
        let unreadable = |cause| Error::cannot_read(mirror, &cause);
        let entries = fs::read_dir(mirror).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let entries = entries.map_err(unreadable)?;
        let sources = Vec::from_iter(entries.iter().map(fs::DirEntry::path));
        let Some(mut folder) = self.open(replaces, &sources)? else { return Ok(()) };
        let bytes = entries.iter().flat_map(fs::DirEntry::metadata).map(|file| file.len()).sum();
        let meter = Meter::new(monitor, "saving", bytes);
        for entry in entries {
            let name = &*entry.file_name().to_string_lossy().into_owned();
            if replaces.contains(&name) {
                let mut file = folder.create(name)?;
                meter.read(&entry.path(), |bytes| file.write(bytes))?;
            } else if !RESULT_FILES.contains(&name) && name != CHECKSUMS {
                folder.copy(name, &fs::read(entry.path()).map_err(unreadable)?)?;
            }
        }
        folder.commit()
    }
}
