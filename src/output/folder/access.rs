//! [`Access`]: who may open the files of a result. Nobody may who could not open all its sources.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The permission bits that a new file may have, before the umask takes its share.
#[derive(Clone, Copy)]
pub struct Access(#[cfg_attr(not(unix), expect(dead_code))] u32);

const OWNER: u32 = 0o600;

#[cfg(unix)]
impl Access {
    /// For files that are made from `sources` in `folder`. A source that has gone since it was read
    /// counts as private.
    pub fn of(sources: &[PathBuf], folder: &Path) -> Self {
        use std::os::unix::fs::MetadataExt;
        let group = folder.metadata().ok().map(|found| found.gid());
        let allowed = |source: &PathBuf| match source.metadata() {
            Ok(found) if Some(found.gid()) == group => found.mode(),
            // The members of another group may do what both the source's group and everybody may.
            Ok(found) => (found.mode() & found.mode() >> 3 & 0o7) * 0o11,
            Err(_) => 0,
        };
        Self(OWNER | sources.iter().map(allowed).fold(0o066, |so_far, mode| so_far & mode))
    }

    /// Whoever may read a file that `is_program` may also run it.
    pub fn create(self, path: &Path, is_program: bool) -> io::Result<File> {
        use std::os::unix::fs::OpenOptionsExt;
        let mode = self.0 | if is_program { (self.0 & 0o444) >> 2 } else { 0 };
        File::options().write(true).create(true).truncate(true).mode(mode).open(path)
    }

    /// Closes a file that is there already to those who may not have a new one.
    pub fn restrict(self, path: &Path) -> io::Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        let excess = mode & 0o077 & !(self.0 | (self.0 & 0o444) >> 2);
        if excess == 0 {
            return Ok(());
        }
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !excess))
    }
}

/// A new file takes the permissions of its folder.
#[cfg(not(unix))]
impl Access {
    pub fn of(_sources: &[PathBuf], _folder: &Path) -> Self {
        Self(OWNER)
    }

    pub fn create(self, path: &Path, _is_program: bool) -> io::Result<File> {
        File::create(path)
    }

    pub fn restrict(self, _path: &Path) -> io::Result<()> {
        Ok(())
    }
}
