//! Runs one command to its end, times it, and leaves none of its processes behind.

use std::io::{self, PipeReader, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::group::Group;
use super::interrupt;

/// Between SIGTERM and SIGKILL: enough for a trap to tidy up, and short enough to feel prompt.
const GRACE: Duration = Duration::from_secs(1);
/// What a background child gets after the command's end, to flush as `tee` does or to detach.
const LINGER: Duration = Duration::from_millis(100);
/// No event tells that a group has emptied. Only a command that leaves children is polled.
const POLL: Duration = Duration::from_millis(2);
/// The size of a pipe on Linux.
const CHUNK_BYTES: usize = 64 << 10;
/// Bounds the output that waits to be handled to 1 MiB.
const QUEUED_CHUNKS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub enum Ending {
    Exited(Exit),
    TimedOut,
    Interrupted,
    NotStarted(io::Error),
}

pub struct Exit {
    pub status: ExitStatus,
    pub wall_time: Duration,
    pub peak_memory: Option<u64>,
}

enum Event {
    Output(Stream, Vec<u8>),
    Closed,
    Exited(io::Result<Exit>),
    Interrupt,
}

/// Runs the command, and hands its output to `sink` as it comes.
pub fn run(
    mut command: Command,
    timeout: Duration,
    sink: &mut dyn FnMut(Stream, &[u8]),
) -> io::Result<Ending> {
    let (sender, events) = mpsc::sync_channel(QUEUED_CHUNKS);
    let (stdout, stdout_end) = io::pipe()?;
    let (stderr, stderr_end) = io::pipe()?;
    command
        .stdin(Stdio::null())
        .stdout(stdout_end)
        .stderr(stderr_end);
    Group::arrange(&mut command);

    let start = Instant::now();
    let child = match command.spawn() {
        Ok(child) => child,
        Err(error) => return Ok(Ending::NotStarted(error)),
    };
    // The command holds our ends of the pipes, which would never close.
    drop(command);

    // The threads start only now, since they would slow the fork, which is on the clock.
    let group = Group::of(&child);
    report_exit(child, start, sender.clone())
        .and_then(|()| forward(stdout, Stream::Stdout, sender.clone()))
        .and_then(|()| forward(stderr, Stream::Stderr, sender.clone()))
        .inspect_err(|_| group.kill())?;

    // If the queue is full, its reader is awake and will see the flag.
    let _watch = interrupt::watch(Some(group), move || drop(sender.try_send(Event::Interrupt)));

    let running = Running {
        group,
        events,
        sink,
        open_pipes: 2,
        exit: None,
    };
    running.finish(timeout)
}

/// Turns a pipe's content into events.
fn forward(mut reader: PipeReader, stream: Stream, sender: SyncSender<Event>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let mut chunk = [0; CHUNK_BYTES];
        loop {
            match reader.read(&mut chunk) {
                // Reading goes on when nobody listens, or a daemon would die of a broken pipe.
                Ok(length @ 1..) => {
                    drop(sender.send(Event::Output(stream, chunk[..length].into())))
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => return drop(sender.send(Event::Closed)),
            }
        }
    })?;
    Ok(())
}

/// A thread of its own stops the clock, so that handling output doesn't delay that.
fn report_exit(child: Child, start: Instant, sender: SyncSender<Event>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let exit = child.wait4().map(|used| Exit {
            wall_time: start.elapsed(),
            status: used.status,
            peak_memory: Some(used.rusage.maxrss).filter(|bytes| *bytes > 0),
        });
        let _ = sender.send(Event::Exited(exit));
    })?;
    Ok(())
}

struct Running<'a> {
    group: Group,
    events: Receiver<Event>,
    sink: &'a mut dyn FnMut(Stream, &[u8]),
    open_pipes: usize,
    exit: Option<io::Result<Exit>>,
}

impl Running<'_> {
    fn finish(mut self, timeout: Duration) -> io::Result<Ending> {
        self.wait(timeout, timeout, |it| {
            it.exit.is_some() || interrupt::has_come()
        });

        let ended_by_itself = self.exit.is_some();
        if ended_by_itself {
            self.wait(LINGER, POLL, Self::is_all_over);
        }
        if !self.is_all_over() {
            self.end_group(if ended_by_itself { LINGER } else { GRACE });
        }

        match self.exit {
            Some(exit) if ended_by_itself => exit.map(Ending::Exited),
            _ if interrupt::has_come() => Ok(Ending::Interrupted),
            _ => Ok(Ending::TimedOut),
        }
    }

    fn end_group(&mut self, grace: Duration) {
        if self.exit.is_none() || !self.group.is_empty() {
            self.group.ask_to_end();
            self.wait(grace, POLL, Self::is_all_over);
        }
        if !self.group.is_empty() {
            self.group.kill();
        }

        // A daemon that has left the group may keep a pipe for good, so this wait has an end too.
        self.wait(GRACE, GRACE, |it| it.exit.is_some() && it.open_pipes == 0);
    }

    fn is_all_over(&self) -> bool {
        self.exit.is_some() && self.open_pipes == 0 && self.group.is_empty()
    }

    /// Handles events for at most `limit`. It asks `is_done` after each, and once a `period`.
    fn wait(&mut self, limit: Duration, period: Duration, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();

        while !is_done(self) {
            let Some(left) = limit.checked_sub(start.elapsed()) else {
                return;
            };
            match self.events.recv_timeout(left.min(period)) {
                Ok(Event::Output(stream, bytes)) => (self.sink)(stream, &bytes),
                Ok(Event::Closed) => self.open_pipes -= 1,
                Ok(Event::Exited(exit)) => self.exit = Some(exit),
                Ok(Event::Interrupt) | Err(_) => {}
            }
        }
    }
}
