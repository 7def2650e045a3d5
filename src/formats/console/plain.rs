//! A dialogue in plain text over any reader and writer.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};

use anstyle::Style;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytes;

use super::{Answer, Console, LINE_BYTES, PATIENCE, TOO_LONG};
use crate::base::error::{Error, Result};
use crate::base::text;

enum Received {
    Line(String),
    TooLong,
    Failed(io::Error),
}

/// The console for pipes and tests.
pub struct Plain<W> {
    /// A read cannot be interrupted, so it waits on a thread of its own.
    input: Receiver<Received>,
    output: W,
    stop: &'static AtomicBool,
    /// Whether to print each answer after its prompt, as a terminal would have.
    pub(super) echo: bool,
}

impl<W: Write> Plain<W> {
    pub fn new(reader: impl Read + Send + 'static, output: W, stop: &'static AtomicBool) -> Self {
        let (sender, input) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            if let Err(cause) = send_lines(reader, &sender) {
                let _ = sender.send(Received::Failed(cause));
            }
        });
        Self { input, output, stop, echo: true }
    }

    fn print(&mut self, text: &str) -> Result<()> {
        let printed = self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush());
        printed.map_err(|cause| Error::cannot_print(&cause))
    }

    /// `None` for a line that is too long.
    fn wait(&self) -> Result<Option<Answer>> {
        while !self.stop.load(Ordering::Relaxed) {
            match self.input.recv_timeout(PATIENCE) {
                Ok(Received::Line(line)) => return Ok(Some(Answer::Line(line))),
                Ok(Received::TooLong) => return Ok(None),
                Ok(Received::Failed(cause)) => {
                    return Err(Error::failure(format!("cannot read standard input: {cause}")));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(Some(Answer::Ended)),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Ok(Some(Answer::Interrupted))
    }
}

impl<W: Write + Send> Console for Plain<W> {
    fn say_in(&mut self, _: Style, text: &str) -> Result<()> {
        self.print(&(text::printable_lines(text) + "\n"))
    }

    fn ask(&mut self, prompt: &str) -> Result<Answer> {
        loop {
            self.print(&text::printable(prompt))?;
            let answer = self.wait()?;
            match &answer {
                Some(Answer::Line(line)) if self.echo => self.say(&text::printable(line))?,
                Some(Answer::Line(_)) => {}
                _ => self.say("")?,
            }
            match answer {
                Some(answer) => return Ok(answer),
                None => self.say(TOO_LONG)?,
            }
        }
    }
}

/// Sends each line until the input ends or nobody listens.
fn send_lines(reader: impl Read, sender: &SyncSender<Received>) -> io::Result<()> {
    let mut raw = BufReader::new(reader);
    let mut reader: Box<dyn BufRead> = match raw.fill_buf()? {
        [] => return Ok(()),
        // Windows PowerShell saves text as UTF-16, whose lines cannot be parted before it is decoded.
        start if Encoding::for_bom(start).is_some() => {
            Box::new(BufReader::new(DecodeReaderBytes::new(raw)))
        }
        _ => Box::new(raw),
    };
    loop {
        let mut bytes = Vec::new();
        reader.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
        let input = match bytes.last() {
            None => return Ok(()),
            Some(last) if *last != b'\n' && bytes.len() == LINE_BYTES => {
                reader.skip_until(b'\n')?;
                Received::TooLong
            }
            Some(_) => Received::Line(text::decode(&bytes).trim().to_owned()),
        };
        if sender.send(input).is_err() {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::ErrorKind;

    static NEVER: AtomicBool = AtomicBool::new(false);

    fn transcript(input: Vec<u8>) -> String {
        let mut console = Plain::new(io::Cursor::new(input), Vec::new(), &NEVER);
        while console.ask("> ").unwrap() != Answer::Ended {}
        String::from_utf8(console.output).unwrap()
    }

    #[test]
    fn no_line_ends_the_dialogue() {
        let huge = vec![b'9'; 3 * LINE_BYTES];
        let input = [b" a \r\ncaf\xe9\n\n\x1b[2J\n", &huge[..], b"\nlast"].concat();
        let expected = format!("> a\n> café\n> \n> \u{fffd}[2J\n> \n{TOO_LONG}\n> last\n> \n");
        assert_eq!(transcript(input), expected);
    }

    #[test]
    fn utf16_is_read() {
        let input = "\u{feff}é\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(transcript(input), "> é\n> b\n> \n");
    }

    #[test]
    fn the_stop_flag_ends_a_wait_on_an_open_pipe() {
        static STOP: AtomicBool = AtomicBool::new(false);
        let (silent, _open) = io::pipe().unwrap();
        let (mut prompts, output) = io::pipe().unwrap();
        let asking = std::thread::spawn(|| Plain::new(silent, output, &STOP).ask("> ").unwrap());
        prompts.read_exact(&mut [0; 2]).unwrap();
        STOP.store(true, Ordering::Relaxed);
        assert_eq!(asking.join().unwrap(), Answer::Interrupted);
    }

    #[test]
    fn a_closed_output_is_a_closed_pipe() {
        let output = io::pipe().unwrap().1;
        let error = Plain::new(io::empty(), output, &NEVER).say("hello").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ClosedPipe);
    }
}
