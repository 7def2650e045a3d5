//! Pipes that the worker polls itself. A thread in between would halve the days a second.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::{Buffers, CHUNK};

/// Waking a sleeping core takes about as long as a quick program takes to answer.
const STAY_AWAKE: Duration = Duration::from_micros(50);

/// A stream that has ended is `None`.
pub struct Pipes {
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    chunk: Vec<u8>,
}

impl Pipes {
    pub fn take_from(child: &mut Child) -> io::Result<Self> {
        if let Some(input) = &child.stdin {
            fcntl(input, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        let (input, output, errors) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok(Self { input, output, errors, chunk: vec![0; CHUNK] })
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Sends what the program will take, and waits for up to `wait` for anything from it.
    pub fn exchange(&mut self, buffers: &mut Buffers, wait: Duration) {
        self.send(&mut buffers.input);
        let [has_output, has_errors] = self.wait(!buffers.input.is_empty(), wait);
        if has_output {
            receive(&mut self.output, &mut self.chunk, &mut buffers.output);
            buffers.output_has_ended = self.output.is_none();
        }
        if has_errors {
            receive(&mut self.errors, &mut self.chunk, &mut buffers.errors);
        }
    }

    fn send(&mut self, bytes: &mut Vec<u8>) {
        let Some(input) = self.input.as_mut().filter(|_| !bytes.is_empty()) else { return };
        match input.write(bytes) {
            Ok(count) => drop(bytes.drain(..count)),
            Err(error) if is_passing(&error) => {}
            Err(_) => self.input = None,
        }
    }

    /// Whether the output and the errors can be read.
    fn wait(&self, has_more_input: bool, wait: Duration) -> [bool; 2] {
        let streams = [
            self.output.as_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
            self.errors.as_ref().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)),
            (self.input.as_ref().filter(|_| has_more_input))
                .map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT)),
        ];
        let mut open: Vec<PollFd> = streams.into_iter().flatten().collect();
        let began = Instant::now();
        while poll(&mut open, PollTimeout::ZERO) == Ok(0) {
            if began.elapsed() > STAY_AWAKE.min(wait) {
                // A signal ends the wait early with nothing ready, and the caller comes again.
                let _ = poll(&mut open, PollTimeout::try_from(wait).unwrap_or(PollTimeout::MAX));
                break;
            }
            std::thread::yield_now();
        }
        let mut ready = open.iter().map(|pipe| pipe.any() == Some(true));
        [self.output.is_some(), self.errors.is_some()].map(|is| is && ready.next() == Some(true))
    }
}

fn receive(stream: &mut Option<impl Read>, chunk: &mut [u8], bytes: &mut Vec<u8>) {
    match stream.as_mut().map(|stream| stream.read(chunk)) {
        Some(Ok(count @ 1..)) => bytes.extend_from_slice(&chunk[..count]),
        Some(Err(error)) if is_passing(&error) => {}
        _ => *stream = None,
    }
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
