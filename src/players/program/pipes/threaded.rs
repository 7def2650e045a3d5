//! A thread for each pipe, where pipes cannot be polled.

use std::io::{self, Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::Builder;
use std::time::Duration;

use super::{Buffers, CHUNK};

/// No bytes mean that the stream has ended.
enum Arrival {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

pub struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
    arrivals: Receiver<Arrival>,
}

impl Pipes {
    pub fn take_from(child: &mut Child) -> io::Result<Self> {
        let (input, letters) = sync_channel::<Vec<u8>>(1);
        let (post, arrivals) = sync_channel(2);
        if let Some(mut pipe) = child.stdin.take() {
            Builder::new()
                .spawn(move || letters.iter().try_for_each(|all| pipe.write_all(&all)))?;
        }
        if let Some(pipe) = child.stdout.take() {
            forward(pipe, Arrival::Output, post.clone())?;
        }
        if let Some(pipe) = child.stderr.take() {
            forward(pipe, Arrival::Errors, post)?;
        }
        Ok(Self { input: Some(input), arrivals })
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Sends what the program will take, and waits for up to `wait` for anything from it.
    pub fn exchange(&mut self, buffers: &mut Buffers, wait: Duration) {
        if let Some(input) = self.input.as_ref().filter(|_| !buffers.input.is_empty())
            && input.try_send(buffers.input.clone()).is_ok()
        {
            buffers.input.clear();
        }
        match self.arrivals.recv_timeout(wait) {
            Ok(Arrival::Output(bytes)) if bytes.is_empty() => buffers.output_has_ended = true,
            Ok(Arrival::Output(bytes)) => buffers.output.extend(bytes),
            Ok(Arrival::Errors(bytes)) => buffers.errors.extend(bytes),
            Err(RecvTimeoutError::Disconnected) => std::thread::sleep(wait),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    wrap: fn(Vec<u8>) -> Arrival,
    post: SyncSender<Arrival>,
) -> io::Result<()> {
    let read_all = move || {
        let mut chunk = vec![0; CHUNK];
        loop {
            let count = pipe.read(&mut chunk).unwrap_or(0);
            if post.send(wrap(chunk[..count].to_vec())).is_err() || count == 0 {
                return;
            }
        }
    };
    Builder::new().spawn(read_all).map(drop)
}
