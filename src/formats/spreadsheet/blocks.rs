//! Bytes in any encoding as [`Blocks`] of whole lines of UTF-8, each of which ends in a line feed.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::text;

/// The sizes of the first block of lines and of the largest. Many readers want only a few rows.
const BLOCK_BYTES: [usize; 2] = [1 << 10, 16 << 10];
pub const ROW_BYTES: usize = 4 << 20;

/// A text as blocks of whole lines.
pub struct Blocks<'a> {
    source: BufReader<UnifiedLines<Box<dyn Read + 'a>>>,
    pub separator: u8,
    pub block: Arc<String>,
    /// How much of it has been read.
    pub at: usize,
}

impl<'a> Blocks<'a> {
    pub fn new(source: impl Read + 'a, encoding: &'static Encoding, separator: u8) -> Self {
        // UTF-8 goes through untouched, and is checked block by block.
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        let lines = UnifiedLines { source: Box::new(decoded) as Box<dyn Read>, last: b'\n' };
        let source = BufReader::with_capacity(BLOCK_BYTES[0], lines);
        Self { source, separator, block: Arc::default(), at: 0 }
    }

    /// Passes over a line, before any block has been read.
    pub fn skip_first_line(&mut self) -> io::Result<()> {
        self.source.skip_until(b'\n').map(drop)
    }

    /// What is left of the block, or else the next. It is empty at the end.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.at == self.block.len() {
            self.read_block()?;
        }
        Ok(&self.block.as_bytes()[self.at..])
    }

    #[inline(never)]
    fn read_block(&mut self) -> io::Result<()> {
        let size = (4 * self.block.len()).clamp(BLOCK_BYTES[0], BLOCK_BYTES[1]);
        let mut bytes = Vec::with_capacity(size + BLOCK_BYTES[0]);
        self.source.by_ref().take(size as u64).read_to_end(&mut bytes)?;
        self.source.by_ref().take(ROW_BYTES as u64 + 1).read_until(b'\n', &mut bytes)?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|mixed| decode_cells(mixed.as_bytes(), self.separator));
        (self.block, self.at) = (text.into(), 0);
        Ok(())
    }
}

/// Cell by cell, since the first byte that is not UTF-8 may come gigabytes into a file.
fn decode_cells(lines: &[u8], separator: u8) -> String {
    let is_mark = |byte: &u8| [separator, b'\n', b'"'].contains(byte);
    let parts = lines.chunk_by(|one, next| is_mark(one) == is_mark(next));
    parts.map(|part| str::from_utf8(part).map_or_else(|_| text::decode(part), Into::into)).collect()
}

/// Text in which every line, the last included, ends in one line feed.
struct UnifiedLines<R> {
    source: R,
    /// The last byte taken from the source.
    last: u8,
}

impl<R: Read> UnifiedLines<R> {
    /// Rewrites the line ends of `bytes` in place, and gives the new length.
    fn unify(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && memchr::memchr(b'\r', bytes).is_none() {
            self.last = bytes[bytes.len() - 1];
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(byte != b'\n' || self.last != b'\r');
            self.last = byte;
        }
        kept
    }
}

impl<R: Read> Read for UnifiedLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = match self.source.read(buffer)? {
                0 if matches!(self.last, b'\n' | b'\r') => return Ok(0),
                0 => {
                    self.last = b'\n';
                    return b"\n".as_slice().read(buffer);
                }
                length => self.unify(&mut buffer[..length]),
            };
            if length > 0 {
                return Ok(length);
            }
        }
    }
}
