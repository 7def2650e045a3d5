//! A file that is only ever replaced whole, and a spare copy for when it cannot be.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::disk;
use crate::base::error::{Error, Result};
use crate::formats::document::Folder;

const MOST_BYTES: u64 = 16 << 20;
const MOST_LINKS: usize = 40;
const LOCK_TRIES: u32 = 400;
const LOCK_PAUSE: Duration = Duration::from_millis(5);

pub struct Store {
    /// As the user gave it.
    pub path: PathBuf,
    pub spare: Option<PathBuf>,
}

impl Store {
    pub fn new(path: &Path) -> Result<Self> {
        let folder = folder_of(&target_of(path)).to_owned();
        if !folder.is_dir() {
            return Err(Error::input(format!("there is no folder {}", folder.display()))
                .help("check the path, or make the folder first"));
        }
        Ok(Self { path: path.to_owned(), spare: None })
    }

    /// Empty if there is no such file.
    pub fn read(&self) -> Result<Arc<[u8]>> {
        match fs::metadata(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Arc::default()),
            Ok(found) if !found.is_file() => {
                Err(Error::input(format!("{} is not a regular file", self.path.display()))
                    .help("name a CSV file, such as grades.csv"))
            }
            _ => Ok(Folder::Current.read(&self.path, MOST_BYTES)?.bytes),
        }
    }

    /// Keeps other grade books waiting until the result is dropped. The lock is on the folder,
    /// since saving replaces the file. `None` where folders cannot be locked.
    pub fn lock(&self) -> Option<File> {
        let folder = File::open(folder_of(&target_of(&self.path))).ok()?;
        for _ in 0..LOCK_TRIES {
            match folder.try_lock() {
                Ok(()) => return Some(folder),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
                Err(TryLockError::Error(_)) => break,
            }
        }
        None
    }

    /// Replaces the file, and then removes the spare copy.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let replaced = replace(&target_of(&self.path), bytes);
        replaced.map_err(|cause| Error::cannot_write(&self.path, &cause))?;
        if let Some(spare) = self.spare.take() {
            let _ = fs::remove_file(spare);
        }
        Ok(())
    }

    /// Writes a new spare copy beside the file, else among the temporary files, and says whether
    /// it could.
    pub fn write_spare(&mut self, bytes: &[u8]) -> bool {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let write_in = |folder: &Path| {
            let prefix = format!("{stem}-unsaved-");
            let mut file =
                tempfile::Builder::new().prefix(&prefix).suffix(".csv").tempfile_in(folder).ok()?;
            file.write_all(bytes).and_then(|()| disk::sync(file.as_file())).ok()?;
            file.into_temp_path().keep().ok()
        };
        let spare = write_in(folder_of(&self.path)).or_else(|| write_in(&std::env::temp_dir()));
        let Some(spare) = spare else { return false };
        if let Some(older) = self.spare.replace(spare) {
            let _ = fs::remove_file(older);
        }
        true
    }
}

/// Where symbolic links lead, whether or not a file is there yet.
fn target_of(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let links = std::iter::successors(Some(path.to_owned()), follow);
    links.take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(target).ok();
    if let Some(old) = &old {
        // A rename would go through even where the file itself may not be written.
        if old.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        File::options().append(true).open(target)?;
    }
    let create = |path: &Path| File::create_new(path);
    let mut new = tempfile::Builder::new().make_in(folder_of(target), create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but any member may give it to a group.
            let _ = fchown(&new, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&new, None, Some(old.gid())));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    disk::sync(new.as_file())?;
    new.persist(target)?;
    // The file is in its place, whatever becomes of this.
    let _ = disk::sync_folder(folder_of(target));
    Ok(())
}
