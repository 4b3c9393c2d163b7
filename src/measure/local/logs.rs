//! Keeps what commands print, within bounds.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use super::cache::{Entry, MOST_LOG_BYTES};
use super::disk::{self, broken};
use crate::measure::executor::{Log, Stop};

/// A longer log loses its middle. The first error is near the start, and the last word at the end.
const START_BYTES: u64 = 16 << 20;
const END_BYTES: usize = 64 << 10;
/// What a verdict has room for.
const SHOWN_LINES: usize = 10;
const SHOWN_COLUMNS: usize = 300;
/// File systems allow 255 bytes in a name.
const MOST_NAME_CHARS: usize = 150;

/// One run's logs.
pub struct Logs {
    entry: Entry,
    sizes: HashMap<String, u64>,
    total_bytes: u64,
    /// The number of failures under each name. Their logs are not written over.
    failures: HashMap<String, usize>,
}

pub struct LogFile {
    name: String,
    path: PathBuf,
    file: File,
    /// How much is written as it comes.
    room: u64,
    received: u64,
    end: VecDeque<u8>,
    error: Option<io::Error>,
}

impl Logs {
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            sizes: HashMap::new(),
            total_bytes: 0,
            failures: HashMap::new(),
        }
    }

    /// Starts a log, in the place of the last one of that name unless that was kept.
    pub fn start(&mut self, name: &str) -> Result<LogFile, Stop> {
        let mut stem: String = name.chars().take(MOST_NAME_CHARS).collect();
        if stem != name {
            stem += &disk::key(name);
        }
        let path = self.entry.folder.join(match self.failures.get(name) {
            Some(failures) => format!("{stem}.{}.log", failures + 1),
            None => format!("{stem}.log"),
        });

        // On ext4, emptying a file and writing it again forces a flush, which a new file doesn't.
        let file = disk::remove(&path).and_then(|()| File::create(&path));
        self.total_bytes -= self.sizes.remove(name).unwrap_or(0);

        Ok(LogFile {
            name: name.into(),
            file: file.map_err(broken(&path))?,
            path,
            room: START_BYTES.min(MOST_LOG_BYTES.saturating_sub(self.total_bytes)),
            received: 0,
            end: VecDeque::new(),
            error: None,
        })
    }

    pub fn finish(&mut self, mut log: LogFile) -> Result<Log, Stop> {
        let size = log.write_end().map_err(broken(&log.path))?;
        self.total_bytes += size;
        self.sizes.insert(log.name, size);

        Ok(Log {
            end: last_lines(log.end.make_contiguous()),
            path: log.path.display().to_string(),
        })
    }

    /// Keeps the last log of that name for good.
    pub fn keep(&mut self, name: &str) {
        self.sizes.remove(name);
        *self.failures.entry(name.into()).or_default() += 1;
    }
}

impl LogFile {
    pub fn add(&mut self, bytes: &[u8]) {
        let room_left = self.room.saturating_sub(self.received);
        let fitting = &bytes[..bytes.len().min(room_left as usize)];
        if self.error.is_none() {
            self.error = self.file.write_all(fitting).err();
        }
        self.received += bytes.len() as u64;

        self.end.extend(bytes);
        self.end.drain(..self.end.len().saturating_sub(END_BYTES));
    }

    /// Adds the end of what didn't fit, and gives the file's size.
    fn write_end(&mut self) -> io::Result<u64> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }

        let unwritten = self.received.saturating_sub(self.room);
        let end = self.end.make_contiguous();
        let kept = unwritten.min(end.len() as u64);
        let left_out = unwritten - kept;

        if left_out > 0 {
            write!(self.file, "\n[{left_out} bytes are left out here]\n")?;
        }
        self.file.write_all(&end[end.len() - kept as usize..])?;
        Ok(self.received - left_out)
    }
}

/// The last lines that hold anything, as a terminal would have left them.
pub fn last_lines(output: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(output);
    let shown = text.lines().rev().filter_map(as_shown);

    let mut lines: Vec<_> = shown.take(SHOWN_LINES).collect();
    lines.reverse();
    lines
}

fn as_shown(line: &str) -> Option<String> {
    // A progress bar draws over its line again and again.
    let mut drawn = line.rsplit('\r').map(|part| {
        let plain = anstream::adapter::strip_str(part).to_string();
        plain.trim_end().replace(char::is_control, " ")
    });
    let last = drawn.find(|part| !part.is_empty())?;

    Some(match last.char_indices().nth(SHOWN_COLUMNS) {
        Some((cut, _)) => format!("{}…", &last[..cut]),
        None => last,
    })
}
