//! Takes out of the row files what a strategy played before it failed.

use std::io::{self, BufRead, BufReader};

use rustc_hash::FxHashSet;

use super::line::text_cell;
use crate::base::error::{Error, Result};
use crate::output::folder::OutputFolder;

const WRITE_BYTES: usize = 128 << 10;

/// Writes each file of rows again, without those of the strategies with these `labels`.
pub fn remove_rows(folder: &mut OutputFolder, labels: &[String]) -> Result<()> {
    if labels.is_empty() {
        return Ok(());
    }
    let cells = FxHashSet::from_iter(labels.iter().map(|label| text_cell(label).into_bytes()));
    let is_theirs = |row: &[u8]| {
        let run = row.iter().take_while(|byte| byte.is_ascii_digit()).count();
        run > 0 && cells.contains(first_cell(&row[run + 1..]))
    };
    for name in folder.row_files() {
        let (old, mut new) = folder.rewrite(name)?;
        let (mut old, mut kept) = (BufReader::new(old), Vec::new());
        let cannot = |cause| Error::cannot_write(name.as_ref(), &cause);
        while let Some(start) = append_row(&mut old, &mut kept).map_err(cannot)? {
            if is_theirs(&kept[start..]) {
                kept.truncate(start);
            } else if kept.len() > WRITE_BYTES {
                new.write(&kept)?;
                kept.clear();
            }
        }
        new.write(&kept)?;
    }
    Ok(())
}

/// As it is written, with any quotes.
fn first_cell(cells: &[u8]) -> &[u8] {
    let mut is_quoted = false;
    let end = cells.iter().position(|&byte| {
        is_quoted ^= byte == b'"';
        byte == b',' && !is_quoted
    });
    &cells[..end.unwrap_or(cells.len())]
}

/// Where in `bytes` the next row starts, if there was one. A line break in quotes ends no row.
fn append_row(file: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<Option<usize>> {
    let start = bytes.len();
    while file.read_until(b'\n', bytes)? > 0 {
        if memchr::memchr_iter(b'"', &bytes[start..]).count().is_multiple_of(2) {
            return Ok(Some(start));
        }
    }
    Ok(None)
}
