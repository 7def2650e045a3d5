//! Where a file lives, on disk or inside the binary, and reading it within a size limit.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use crate::base::error::{Error, Result};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
static STRATEGIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/strategies");

/// What every warning of [`Folder::refuse`] says.
pub const AS_WRITTEN: &str = "this folder is from an earlier release, and plays as written";

/// The folder that a relative path starts from.
#[derive(Clone, Debug, Default)]
pub enum Folder {
    #[default]
    Current,
    Disk(Arc<Path>),
    /// A folder of results that an earlier release wrote. See [`Self::refuse`].
    Earlier(Arc<Path>),
    /// `scenarios` or `strategies/GAME`, as built into the binary.
    BuiltIn(Arc<str>),
}

/// A whole file in memory.
#[derive(Clone, Debug)]
pub struct File {
    /// The path, for messages.
    pub path: PathBuf,
    pub folder: Folder,
    pub bytes: Arc<[u8]>,
}

impl File {
    /// The last part of the path.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Where it was read from, unless it is built in or was made in memory.
    pub fn on_disk(&self) -> Option<&Path> {
        matches!(self.folder, Folder::Disk(_) | Folder::Earlier(_)).then_some(&self.path)
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Folder {
    /// Where `path` is on disk.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        match self {
            Self::Disk(folder) | Self::Earlier(folder) => folder.join(path),
            Self::Current | Self::BuiltIn(_) => path.as_ref().to_owned(),
        }
    }

    /// Stops with `doubt` about something that this folder holds. What an earlier release accepted
    /// and stored must still play as written, so there the doubt is given back as a warning.
    pub fn refuse(&self, doubt: Error) -> Result<String> {
        if matches!(self, Self::Earlier(_)) { Ok(Self::as_written(&doubt)) } else { Err(doubt) }
    }

    /// The warning that stands for `doubt` in an earlier release's folder.
    pub fn as_written(doubt: &Error) -> String {
        format!("{AS_WRITTEN}, although {}", doubt.brief().replace('\n', " "))
    }

    /// Reads the file at `path`, which may hold up to `most_bytes`.
    pub fn read(&self, path: impl AsRef<Path>, most_bytes: u64) -> Result<File> {
        if let Self::BuiltIn(folder) = self
            && let Some(file) =
                built_in_files(folder).find(|file| Path::new(&file.name()) == path.as_ref())
        {
            return Ok(file);
        }
        let path = self.join(path);
        let bytes =
            read_at_most(&path, most_bytes).map_err(|cause| Error::cannot_read(&path, &cause))?;
        let bytes = bytes.ok_or_else(|| {
            let limit = most_bytes >> 20;
            Error::input(format!("{} is larger than the limit of {limit} MB", path.display()))
                .help("check that this is the file you meant, or make it shorter")
        })?;
        let folder = path.parent().map_or(Self::Current, |parent| Self::Disk(parent.into()));
        Ok(File { path, folder, bytes: bytes.into() })
    }
}

/// Pipes and devices state no size, so the reading is bounded too.
fn read_at_most(path: &Path, most_bytes: u64) -> std::io::Result<Option<Vec<u8>>> {
    let file = std::fs::File::open(path)?;
    let stated = file.metadata()?.len();
    if stated > most_bytes {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(stated as usize);
    file.take(most_bytes + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= most_bytes).then_some(bytes))
}

/// The built-in files of `scenarios` or of `strategies/GAME`, by name.
pub fn built_in_files(folder: &str) -> impl Iterator<Item = File> {
    built_in_files_where(folder, |_| true)
}

/// Those whose names pass `test`. The others cost nothing.
pub fn built_in_files_where(
    folder: &str,
    test: impl Fn(&str) -> bool,
) -> impl Iterator<Item = File> {
    let directory = match folder.strip_prefix("strategies/") {
        Some(game) => STRATEGIES.dirs().find(|directory| directory.path().as_os_str() == game),
        None => Some(&SCENARIOS),
    };
    directory.into_iter().flat_map(Dir::files).filter_map(move |file| {
        // The path of a game's file starts with that of its directory, and a separator.
        let skipped = directory?.path().as_os_str().len();
        let name = &file.path().to_str()?[skipped + usize::from(skipped > 0)..];
        if !test(name) {
            return None;
        }
        let (path, bytes) = (Path::new(folder).join(name), file.contents().into());
        Some(File { path, folder: Folder::BuiltIn(folder.into()), bytes })
    })
}
