//! Reads a file of very many v3 records, without ever holding it whole.

use std::io::BufRead;

use super::lean::Lean;
use super::{DatasetBuilder, Provenance};
use crate::error::Result;
use crate::parallel;
use crate::readers::{Objects, v3_record};

/// The window doubles while the records are usual ones, so that little is read ahead in vain.
const FIRST_WINDOW: usize = 512;
pub const FULL_WINDOW: usize = 256 << 10;

/// `objects` stands at the first record.
pub fn read(
    reader: &mut DatasetBuilder,
    mut objects: Objects<impl BufRead>,
    origin: &Provenance,
) -> Result<()> {
    let mut size = FIRST_WINDOW;
    loop {
        if add_leading(reader, objects.text(), origin).is_some() {
            size = FULL_WINDOW.min(2 * size);
        } else {
            // Unusual types take the slow road, which also knows how to say what is wrong.
            let record = v3_record(&objects.value()?);
            record
                .and_then(|record| reader.add_record(record, origin))
                .map_err(|error| objects.locate(error))?;
            size = FIRST_WINDOW;
        }
        objects.skim(size, &mut |window| add_window(reader, window, origin))?;
        if !objects.advance()? {
            return Ok(());
        }
    }
}

/// Reads the record at the start of the text, if its types are the usual ones, and gives its length.
fn leading<'a>(lean: &mut Lean<'a>, text: &'a str) -> Option<usize> {
    lean.fill(text).ok().filter(|_| !lean.metric.is_empty())
}

fn add_leading(reader: &mut DatasetBuilder, text: &str, origin: &Provenance) -> Option<usize> {
    let mut lean = Lean::default();
    leading(&mut lean, text).inspect(|_| reader.add(&lean, &origin.name))
}

/// Adds records up to the first thing that is unusual or cut off, and gives the length of the text that held them.
fn add_window(reader: &mut DatasetBuilder, text: &str, origin: &Provenance) -> usize {
    let ahead = if cfg!(target_arch = "wasm32") {
        Vec::new()
    } else {
        read_ahead(text)
    };
    let mut taken = 0;
    loop {
        let start = taken
            + text[taken..]
                .bytes()
                .take_while(|&byte| byte == b',' || byte.is_ascii_whitespace())
                .count();
        let length = match ahead
            .binary_search_by_key(&start, |own| own.0)
            .map(|at| &ahead[at])
        {
            Ok((_, length, lean)) => length.inspect(|_| reader.add(lean, &origin.name)),
            Err(_) => add_leading(reader, &text[start..], origin),
        };
        let Some(length) = length else { return taken };
        taken = start + length;
    }
}

/// Reads, on several cores, at each brace that opens a line. Where that opens no record, the result goes unused.
fn read_ahead(text: &str) -> Vec<(usize, Option<usize>, Lean<'_>)> {
    const MOST: usize = 2048;
    let starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), "\n{")
        .map(|at| at + 1)
        .take(MOST)
        .collect();
    parallel::map(&starts, |&start| {
        let mut lean = Lean::default();
        (start, leading(&mut lean, &text[start..]), lean)
    })
}
