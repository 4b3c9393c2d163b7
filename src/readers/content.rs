//! Hands each object and line of a file to the readers.

use std::io::BufRead;

use serde_json::Value;

use super::file_results::FileResults;
use super::formats::READERS;
use super::leftovers::{Leftovers, no_known_format};
use super::packed;
use super::repeats::join_repeats;
use super::split::{BUNDLE_MARK, Kind, Objects, Piece, Pieces, ends_early};
use super::tell_apart::tell_apart;
use super::unread::{Caveats, Unread, unreadable};
use crate::error::{Error, Result};
use crate::record::{Info, Record};

/// Every record of one result file.
pub fn read(source: impl BufRead) -> Result<FileResults, Unread> {
    let mut content = Content::open(source)?;

    while let Some(found) = content.next()? {
        match found {
            Found::Result(object) => content.read_object(&object)?,
            Found::Bundle(_) => {
                return Err(Unread::Foreign(Error::new(
                    "it is a bundle, which holds no records",
                    "Give it to `compare` or `history`.",
                )));
            }
        }
    }
    content.finish()
}

pub enum Found {
    Result(ResultObject),
    /// A bundle's first object, which is not yet parsed.
    Bundle(Piece),
}

/// An object that one of the readers knows.
pub struct ResultObject {
    pub piece: Piece,
    pub value: Value,
    /// The reader's index in [`READERS`].
    reader: usize,
}

/// A file that is being read.
pub struct Content<R> {
    pieces: Pieces<R>,
    leftovers: Leftovers,
    /// What each reader has found so far, in the order of [`READERS`].
    records: Vec<Vec<Record>>,
    mentions: Vec<String>,

    has_json_results: bool,
    /// Some records went to the caller, and are not in `records`.
    has_given_records: bool,
    /// The title of the reader whose log this is.
    log_of: Option<&'static str>,
    /// The first line that stops inside a measurement.
    log_cut_at: Option<usize>,
}

impl<R: BufRead> Content<R> {
    pub fn open(mut source: R) -> Result<Self, Unread> {
        if let Some(error) = packed::by_start(source.fill_buf().map_err(unreadable)?) {
            return Err(Unread::Foreign(error));
        }

        Ok(Self {
            pieces: Pieces::new(source),
            leftovers: Leftovers::default(),
            records: vec![Vec::new(); READERS.len()],
            mentions: Vec::new(),
            has_json_results: false,
            has_given_records: false,
            log_of: None,
            log_cut_at: None,
        })
    }

    /// The next object of a known format. The lines on the way to it are read as a log.
    pub fn next(&mut self) -> Result<Option<Found>> {
        while let Some(mut piece) = self.pieces.next()? {
            self.leftovers.see(&piece);
            if piece.kind == Kind::Envelope {
                self.gather_rows(&mut piece)?;
            }

            if piece.kind != Kind::Object {
                self.pass(piece)?;
            } else if let Some(found) = self.recognize(piece) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    pub fn read_object(&mut self, object: &ResultObject) -> Result<()> {
        let reader = READERS[object.reader];
        let records = reader.read_object(&object.value);

        self.records[object.reader].extend(records.map_err(|error| object.piece.locate(error))?);
        self.mentions.extend(reader.mentions(&object.value));
        Ok(())
    }

    /// For a caller that has taken the last object's record itself. See [`Pieces::skim`].
    pub fn skim(&mut self, size: usize, take: impl FnOnce(&str) -> usize) -> Result<()> {
        self.has_given_records = true;
        self.pieces.skim(size, take)
    }

    /// The rest of a bundle.
    pub fn into_objects(self, head: Piece) -> Objects<R> {
        Objects::new(head, self.pieces)
    }

    /// Is called once [`Self::next`] has given None.
    pub fn finish(mut self) -> Result<FileResults, Unread> {
        let unclosed_array = (self.pieces.open_arrays() > 0).then(|| self.pieces.line());
        self.leftovers.end(unclosed_array);

        let mut cut_at = self.log_cut_at;
        if self.has_json_results {
            if let Some(damage) = self.leftovers.damage() {
                return Err(Unread::Broken(damage.clone()));
            }
            cut_at = cut_at.or(self.leftovers.cut_at()).or(unclosed_array);
        }

        let records = self.take_records();
        let has_said_why = cut_at.is_none() && !self.mentions.is_empty();
        if records.is_empty() && !self.has_given_records && !has_said_why {
            return Err(self.why_nothing(cut_at));
        }

        // A log is expected to hold other JSON, so only a damaged result is worth a word.
        self.mentions.extend(match self.has_json_results {
            true => self.leftovers.mention(),
            false => self.leftovers.damage_to_result().map(|it| it.cause.clone()),
        });
        let caveats = Caveats::new(cut_at, self.mentions);
        Ok(FileResults { records, caveats })
    }

    /// Takes a piece that is text, or an object that broke off.
    fn pass(&mut self, piece: Piece) -> Result<()> {
        if piece.has_words() {
            self.read_line(&piece)?;
        }

        match piece.kind {
            Kind::Text => self.leftovers.text(&piece),
            _ => self.leftovers.unclosed(piece),
        }
        Ok(())
    }

    fn read_line(&mut self, piece: &Piece) -> Result<()> {
        // A model's log can hold half a generated token, which is no UTF-8. One that was copied
        // from a web page has no-break spaces.
        let line = String::from_utf8_lossy(&piece.bytes).replace('\u{a0}', " ");

        for (reader, records) in READERS.iter().zip(&mut self.records) {
            if !reader.knows_line(&line) {
                continue;
            }

            self.log_of = Some(reader.title());
            records.extend(
                reader
                    .read_line(&line)
                    .map_err(|error| piece.locate(error))?,
            );
            if reader.is_cut(&line) {
                self.log_cut_at.get_or_insert(piece.line);
            }
        }
        Ok(())
    }

    fn recognize(&mut self, piece: Piece) -> Option<Found> {
        let may_be_bundle = !self.has_json_results;
        if may_be_bundle && piece.is_bundle_head() {
            return Some(Found::Bundle(piece));
        }

        let value = self.value(&piece)?;
        if may_be_bundle && value.get(BUNDLE_MARK).is_some() && !Record::fits(&value) {
            return Some(Found::Bundle(piece));
        }
        let Some(reader) = reader_of(&value) else {
            self.leftovers.unknown(&piece);
            return None;
        };

        self.leftovers.result();
        self.has_json_results = true;
        Some(Found::Result(ResultObject {
            piece,
            value,
            reader,
        }))
    }

    fn value(&mut self, object: &Piece) -> Option<Value> {
        let note = |error| self.leftovers.invalid(object, error);
        object.value().map_err(note).ok()
    }

    /// Makes an envelope a whole object, with the rows that follow between any log lines. Where
    /// their array never ends, it stays counted as open, and so the file as cut.
    fn gather_rows(&mut self, envelope: &mut Piece) -> Result<()> {
        let outer_arrays = self.pieces.open_arrays();
        self.pieces.enter_rows();

        while self.pieces.open_arrays() > outer_arrays
            && let Some(piece) = self.pieces.next()?
        {
            let value = match piece.kind {
                Kind::Text | Kind::Unclosed => {
                    self.pass(piece)?;
                    continue;
                }
                Kind::Object => match self.value(&piece) {
                    Some(value) => Some(value),
                    None => continue,
                },
                Kind::Envelope => None,
            };

            match value.filter(|value| reader_of(value).is_none()) {
                Some(row) if row.get("name").is_some() => envelope.add_row(&piece)?,
                Some(_) => self.leftovers.unknown(&piece),
                // The tool was started again, and its next results follow.
                None => {
                    self.pieces.put_back(piece);
                    break;
                }
            }
        }
        envelope.close_rows()
    }

    fn take_records(&mut self) -> Vec<Record> {
        let mut records = Vec::new();
        for (reader, found) in READERS.iter().zip(self.records.drain(..)) {
            let mark = |record: Record| record.with_info(Info::Reader, reader.id());
            records.extend(reader.finish(found).into_iter().map(mark));
        }

        let mut records = join_repeats(records);
        tell_apart(&mut records);
        records
    }

    fn why_nothing(&self, cut_at: Option<usize>) -> Unread {
        const NOTHING: &str = "nothing in the file is a measurement";

        match (cut_at, self.log_of) {
            (Some(line), _) if self.has_json_results => Unread::Broken(ends_early(line)),
            (Some(line), _) => Unread::Broken(Error::new(
                format!("line {line}: the measurement has no list of values"),
                "The log was cut short: get it again.",
            )),
            (None, _) if self.has_json_results => Unread::Foreign(no_known_format(NOTHING)),
            (None, Some(title)) => Unread::Foreign(Error::new(
                format!("{NOTHING}, though it is one of the {title}"),
                "Check that its tests ran, and that they measure something.",
            )),
            (None, None) => self.leftovers.why_nothing(),
        }
    }
}

fn reader_of(object: &Value) -> Option<usize> {
    READERS.iter().position(|reader| reader.fits(object))
}
