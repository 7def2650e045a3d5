//! Making sure that what was written is on the disk.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Waits until `file` is on the disk, as far as the disk can promise it. This is also where a late
/// error of a write shows.
pub fn sync(file: &File) -> io::Result<()> {
    first_supported(&[&|| file.sync_all(), &|| plain_sync(file)])
}

/// Not every system lets a folder be opened.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder).map_or(Ok(()), |folder| sync(&folder))
}

/// On macOS the standard library asks for a full sync, which network disks refuse.
#[cfg(unix)]
fn plain_sync(file: &File) -> io::Result<()> {
    Ok(nix::unistd::fsync(file)?)
}

#[cfg(not(unix))]
fn plain_sync(file: &File) -> io::Result<()> {
    file.sync_data()
}

/// The result of the first of `ways` that the disk has, and success if it has none.
fn first_supported(ways: &[&dyn Fn() -> io::Result<()>]) -> io::Result<()> {
    let mut results = ways.iter().map(|way| way());
    results.find(|result| !result.as_ref().is_err_and(is_unsupported)).unwrap_or(Ok(()))
}

fn is_unsupported(cause: &io::Error) -> bool {
    // On macOS, ENOTSUP is not the EOPNOTSUPP that the standard library knows.
    #[cfg(unix)]
    if [nix::libc::ENOTSUP, nix::libc::ENOTTY].map(Some).contains(&cause.raw_os_error()) {
        return true;
    }
    matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

#[cfg(all(test, unix))]
mod tests {
    use nix::libc::{EIO, ENOSPC, ENOTSUP, ENOTTY};

    use super::*;

    /// The error that is left if the full and the plain sync end with these, where 0 is none.
    fn error_after(codes: [i32; 2]) -> Option<i32> {
        let [full, plain] = codes.map(|code| {
            move || if code == 0 { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
        });
        first_supported(&[&full, &plain]).err()?.raw_os_error()
    }

    #[test]
    fn a_disk_that_refuses_a_full_sync_gets_a_plain_one() {
        for refusal in [ENOTSUP, ENOTTY] {
            assert_eq!(error_after([refusal, 0]), None);
            assert_eq!(error_after([refusal, refusal]), None);
            assert_eq!(error_after([refusal, ENOSPC]), Some(ENOSPC));
        }
        assert_eq!(error_after([EIO, 0]), Some(EIO));
    }
}
