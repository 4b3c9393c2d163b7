//! Tells a result file's format from its content, and hands it to that format's reader.

use std::io::BufRead;

use serde_json::Value;

use super::objects::{Objects, unreadable};
use super::{google, jetpack, llama_bench, minibench, v3, xctest};
use crate::catalog::Args;
use crate::error::{Error, Result};
use crate::order::{grouped, unique};
use crate::record::{Record, number};

/// Whether an object is of a format, and the records that it holds.
type KnownFormat = (
    &'static str,
    fn(&Value) -> bool,
    fn(&Value) -> Result<Vec<Record>>,
);

const READERS: [KnownFormat; 5] = [
    ("", v3::fits, v3::read),
    ("minibench", minibench::fits, minibench::read),
    ("llama-bench", llama_bench::fits, llama_bench::read),
    ("jetpack", jetpack::fits, jetpack::read),
    ("google-benchmark", google::fits, google::read),
];

/// Why a file gave no records.
#[derive(Debug, Clone, PartialEq)]
pub enum Unread {
    /// It is of no known format, or holds no measurement. Folders and archives often have such files beside results.
    Foreign(Error),
    Broken(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Broken(error)
    }
}

impl From<Unread> for Error {
    fn from(unread: Unread) -> Self {
        let (Unread::Foreign(error) | Unread::Broken(error)) = unread;
        error
    }
}

fn foreign(cause: &str) -> Unread {
    let next = "benchmatrix reads v3 records, minibench, llama-bench, Jetpack and Google Benchmark JSON, and XCTest logs, all in UTF-8.";
    Unread::Foreign(Error::new(cause, next))
}

/// Whether a file in a folder or an archive is worth opening.
pub fn is_result_name(name: &str) -> bool {
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_ascii_lowercase());
    let is_hidden = name
        .rsplit(['/', '\\'])
        .next()
        .is_some_and(|file| file.starts_with('.'));
    !is_hidden
        && matches!(
            extension.as_deref(),
            Some("json" | "jsonl" | "ndjson" | "log" | "txt" | "zip")
        )
}

/// A file whose kind is known. JSON stands at its first object.
pub enum Content<R> {
    Json(Objects<R>),
    Log(R),
}

impl<R: BufRead> Content<R> {
    pub fn open(mut source: R) -> Result<Self, Unread> {
        let mut lines = 0;
        let is_json = loop {
            let chunk = source.fill_buf().map_err(unreadable)?;
            let blank = chunk
                .iter()
                .take_while(|byte| byte.is_ascii_whitespace() || matches!(byte, 0xEF | 0xBB | 0xBF))
                .count();
            lines += chunk[..blank].iter().filter(|&&byte| byte == b'\n').count();
            match chunk {
                [] => return Err(foreign("the file is blank")),
                _ if blank > 0 => source.consume(blank),
                // A log can start with a bracket too: `[DeviceFarm] start`.
                [b'[', rest @ ..] => {
                    break matches!(
                        rest.trim_ascii_start().first(),
                        None | Some(b'{' | b'[' | b']')
                    );
                }
                [first, ..] => break *first == b'{',
            }
        };
        if !is_json {
            return Ok(Self::Log(source));
        }
        let mut objects = Objects::new(source, lines);
        if objects.advance()? {
            Ok(Self::Json(objects))
        } else {
            Err(foreign("the file holds no results"))
        }
    }

    pub fn records(self) -> Result<Vec<Record>, Unread> {
        let mut records = match self {
            Self::Json(objects) => json_records(objects)?,
            Self::Log(source) => xctest::read(source)?
                .into_iter()
                .map(|record| record.with_info("reader", "xctest"))
                .collect(),
        };
        if records.is_empty() {
            return Err(foreign("nothing in the file is a measurement"));
        }
        minibench::apply_load_status(&mut records);
        tell_apart(&mut records);
        Ok(records)
    }
}

/// Every record of one result file.
pub fn read(source: impl BufRead) -> Result<Vec<Record>, Unread> {
    Content::open(source)?.records()
}

fn json_records(mut objects: Objects<impl BufRead>) -> Result<Vec<Record>, Unread> {
    let mut records = Vec::new();
    for position in 0.. {
        let object = objects.value()?;
        let Some((name, _, read)) = READERS.iter().find(|(_, fits, _)| fits(&object)) else {
            let unknown = foreign("this JSON is of no known result format");
            return Err(if position == 0 {
                unknown
            } else {
                objects.locate(unknown.into()).into()
            });
        };
        let found = read(&object).map_err(|error| objects.locate(error))?;
        records.extend(
            found
                .into_iter()
                .map(|record| record.with_info("reader", name)),
        );
        if !objects.advance()? {
            break;
        }
    }
    Ok(records)
}

/// Where records would fall into one series though they ran with other settings, names each by those that differ.
pub fn tell_apart(records: &mut [Record]) {
    let mut named: Vec<(Vec<String>, usize, Args)> = Vec::new();
    for (index, record) in records
        .iter()
        .enumerate()
        .filter(|(_, record)| !record.info("reader").is_empty())
    {
        let Ok(Value::Object(settings)) = serde_json::from_str(record.detail("settings")) else {
            continue;
        };
        let series = [
            record.model(),
            record.config(),
            record.device(),
            record.metric(),
        ]
        .map(String::from);
        named.push((series.into(), index, settings));
    }
    for members in grouped(named, |a, b| a.0.cmp(&b.0)) {
        let first = &members[0].2;
        let differing = members.iter().flat_map(|(.., own)| {
            own.keys()
                .chain(first.keys())
                .filter(|key| own.get(*key) != first.get(*key))
        });
        let differing = unique(differing);
        for (_, index, own) in &members {
            let suffix =
                crate::text::settings(own.iter().filter(|(key, _)| differing.contains(key)));
            let name = format!("{} {suffix}", records[*index].metric());
            records[*index].0["metric"]["name"] = name.trim_end().into();
        }
    }
}

/// A list of samples. One that is no number is an error, since leaving it out would bend the mean.
pub fn samples(list: &Value, name: &str) -> Result<Vec<f64>> {
    let numbers = list
        .as_array()
        .and_then(|all| all.iter().map(number).collect());
    numbers.ok_or_else(|| {
        Error::new(
            format!("'{name}' is not a list of finite numbers"),
            "Check the tool that wrote the file.",
        )
    })
}
