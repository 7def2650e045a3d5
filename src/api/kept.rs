//! [`KeptFolder`]: a temporary folder of results.

use std::path::Path;

use tempfile::TempDir;

use crate::base::error::{Error, Result};

/// It is removed when it is dropped, but not by a forked copy of the process that made it.
pub(super) struct KeptFolder {
    folder: TempDir,
    process: u32,
}

impl KeptFolder {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        // It may hold a table from memory, among the temporary files of all users.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("wagerlab-").tempdir();
        let folder = folder.map_err(|cause| Error::cannot_write(&std::env::temp_dir(), &cause))?;
        Ok(Self { folder, process: std::process::id() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for KeptFolder {
    fn drop(&mut self) {
        self.folder.disable_cleanup(self.process != std::process::id());
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::MetadataExt;

    #[test]
    fn nobody_else_may_look_into_it() {
        let kept = super::KeptFolder::new().unwrap();
        assert_eq!(kept.path().metadata().unwrap().mode() & 0o077, 0);
    }
}
