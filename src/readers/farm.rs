//! A Device Farm listing: one GitHub job, and the artifacts of each device in its pool.

use std::io::{BufRead, Cursor};

use serde_json::Value;

use super::{Content, Unread, archive, read, tell_apart};
use crate::catalog::{Catalog, Config, PoolKind, ReportedName};
use crate::error::{Error, Result};
use crate::order::unique;
use crate::plan::{CellRef, JobName};
use crate::record::{FailureKind, Record, string};
use crate::text::{self, plain};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum App {
    Android,
    Ios,
}

impl App {
    fn os(self) -> &'static str {
        if self == Self::Android {
            "Android"
        } else {
            "iOS"
        }
    }

    fn app_type(self) -> &'static str {
        if self == Self::Android {
            "ANDROID_APP"
        } else {
            "IOS_APP"
        }
    }
}

pub struct Listing {
    pub app: App,
    pub job_name: String,
    pub devices: Vec<Device>,
}

#[derive(Default)]
pub struct Device {
    pub name: String,
    os: String,
    arn: String,
    result: String,
    /// Null in a bare array, where the artifacts stand in for it.
    report: Value,
    logs: Vec<String>,
    archives: Vec<String>,
}

/// What one device's artifacts held.
pub struct Harvest {
    config_id: Option<String>,
    cell_id: Option<String>,
    records: Result<Vec<Record>, String>,
}

impl Listing {
    pub fn read(source: impl BufRead, app: App) -> Result<Self> {
        let mut objects = Vec::new();
        match Content::open(source) {
            Ok(Content::Json(mut all)) => loop {
                objects.push(all.value()?);
                if !all.advance()? {
                    break;
                }
            },
            // A blank file or `[]`: the job died before it listed anything.
            Err(Unread::Foreign(_)) => {}
            Err(Unread::Broken(error)) => return Err(error),
            Ok(Content::Log(_)) => objects.push(Value::Null),
        }
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let (job_name, reports, artifacts) = match objects.as_slice() {
            [full]
                if ["git_job_name", "artifacts", "job_reports"]
                    .iter()
                    .any(|key| full.get(key).is_some()) =>
            {
                (
                    plain(&full["git_job_name"]),
                    list(&full["job_reports"]),
                    list(&full["artifacts"]),
                )
            }
            bare if bare
                .iter()
                .all(|artifact| artifact.get("job_arn").is_some()) =>
            {
                (String::new(), Vec::new(), objects)
            }
            _ => {
                return Err(Error::new(
                    "this is not a Device Farm listing",
                    "To read a result file, pass it without --artifacts.",
                ));
            }
        };
        if let Some(other) = reports
            .iter()
            .chain(&artifacts)
            .map(|item| string(&item["app_type"]))
            .find(|t| !t.is_empty() && *t != app.app_type())
        {
            return Err(Error::new(
                format!("the listing is of an {other}, not an {}", app.app_type()),
                "Correct --app.",
            ));
        }
        let device = |from: &Value, [name, arn, result]: [&str; 3]| {
            let [name, os, arn, result] = [name, "os", arn, result].map(|key| plain(&from[key]));
            (
                arn.clone(),
                Device {
                    name,
                    os,
                    arn,
                    result,
                    ..Device::default()
                },
            )
        };
        let mut devices = indexmap::IndexMap::new();
        for (position, report) in reports.into_iter().enumerate() {
            let (arn, known) = device(&report, ["name", "arn", "result"]);
            devices.insert(
                if arn.is_empty() {
                    position.to_string()
                } else {
                    arn
                },
                Device { report, ..known },
            );
        }
        for artifact in &artifacts {
            let (arn, fresh) = device(artifact, ["job_name", "job_arn", "job_conclusion"]);
            let owner = devices.entry(arn).or_insert(fresh);
            match string(&artifact["type"]) {
                "TESTSPEC_OUTPUT" => owner.logs.push(plain(&artifact["s3_url"])),
                "CUSTOMER_ARTIFACT" => owner.archives.push(plain(&artifact["s3_url"])),
                _ => {}
            }
        }
        Ok(Self {
            app,
            job_name,
            devices: devices.into_values().collect(),
        })
    }

    /// The listing's records, given a harvest for each device and the config files by their ids.
    pub fn records(
        &self,
        catalog: &Catalog,
        harvests: Vec<Harvest>,
        configs: &[(String, CellRef)],
    ) -> (Vec<Record>, Vec<String>) {
        let shown = JobName::parse(&self.job_name, catalog.workflows.values())
            .map(|name| name.shown(&catalog.matrix))
            .unwrap_or_default();
        let config_id = harvests
            .iter()
            .find_map(|harvest| harvest.config_id.clone());
        let cell_id = harvests
            .iter()
            .find_map(|harvest| harvest.cell_id.clone())
            .unwrap_or_default();
        let mut warnings = Vec::new();
        let mut finish = |record: Record, own_id: Option<&String>| {
            let id = own_id.or(config_id.as_ref());
            let mut record = match cell(
                catalog,
                configs,
                id,
                shown.model.as_deref(),
                shown.config.as_deref(),
            ) {
                Some(cell) => record.named_by(&cell),
                None => {
                    let id = id.map_or("a config id, which no log names".into(), |id| {
                        format!("'{id}'")
                    });
                    warnings.push(format!(
                        "There is no config file for {id}, so the records keep the app's own names"
                    ));
                    record
                }
            };
            record.0["benchmark"]["name"] = catalog.benchmark.as_str().into();
            record
                .with_info("app_type", self.app.app_type())
                .with_info("git_job_name", &self.job_name)
                .with_info("cell_id", &cell_id)
        };
        let mut records = Vec::new();
        if self.devices.is_empty() {
            let device = shown
                .device
                .as_deref()
                .and_then(|label| label.split('+').next())
                .unwrap_or("unknown device");
            let failure =
                Record::failure("", FailureKind::Job, "The job ended before any device ran")
                    .on(device, self.app.os());
            records.push(finish(failure.with_info("job_report", "{}"), None));
        }
        for (device, harvest) in self.devices.iter().zip(harvests) {
            let own = harvest
                .records
                .unwrap_or_else(|cause| vec![Record::failure("", FailureKind::Device, &cause)]);
            let mut own: Vec<_> = own
                .into_iter()
                .map(|record| finish(device.claim(record, self.app), harvest.config_id.as_ref()))
                .collect();
            tell_apart(&mut own);
            records.extend(own);
        }
        (records, unique(warnings))
    }
}

/// By the log's config id; else by the job's name, whose cut values a config file can complete.
fn cell(
    catalog: &Catalog,
    configs: &[(String, CellRef)],
    id: Option<&String>,
    model: Option<&str>,
    config: Option<&str>,
) -> Option<CellRef> {
    if let Some((_, cell)) = configs.iter().find(|(own, _)| Some(own) == id) {
        return Some(cell.clone());
    }
    let fits = |shown: Option<&str>, name: &str| {
        shown.is_none_or(|s| {
            s.strip_suffix('…')
                .map_or(s == name, |start| name.starts_with(start))
        })
    };
    let model = model?;
    let mut fitting = configs
        .iter()
        .map(|entry| &entry.1)
        .filter(|cell| fits(Some(model), &cell.model) && fits(config, &cell.config.name));
    if let Some(first) = fitting.next()
        && fitting.all(|other| other.config_id() == first.config_id())
    {
        return Some(first.clone());
    }
    let known: Vec<_> = catalog
        .configs
        .iter()
        .filter(|own| fits(config, &own.name))
        .collect();
    let config = match known[..] {
        [only] => only.clone(),
        _ => Config {
            name: config.unwrap_or_default().into(),
            ..Config::default()
        },
    };
    Some(CellRef::named(model, config))
}

impl Device {
    /// Fetches and reads this device's log and, on Android, its archive. No other artifact is fetched.
    pub fn harvest(&self, app: App, fetch: &dyn Fn(&str) -> Result<Vec<u8>>) -> Harvest {
        let log = self
            .logs
            .iter()
            .map(|url| fetch(url))
            .collect::<Result<Vec<_>>>()
            .map(|logs| logs.join(&b'\n'));
        let marked = |mark: &str| announced(log.as_deref().ok()?, mark);
        let records = match (self.result.as_str(), app) {
            ("PASSED", App::Android) => self.android_records(fetch),
            ("PASSED", App::Ios) if self.logs.is_empty() => Err("The device has no log".into()),
            ("PASSED", App::Ios) => (log.as_deref().map_err(Clone::clone))
                .and_then(|log| Ok(Content::Log(log).records()?))
                .map_err(|error| format!("The log gave no result: {}", error.cause)),
            (other, _) => Err(format!(
                "Device Farm's result is {}",
                if other.is_empty() { "missing" } else { other }
            )),
        };
        Harvest {
            config_id: marked("The benchmark config is "),
            cell_id: marked("The benchmark cell is "),
            records,
        }
    }

    fn android_records(
        &self,
        fetch: &dyn Fn(&str) -> Result<Vec<u8>>,
    ) -> Result<Vec<Record>, String> {
        const RESULTS: &str = "benchmark_results.json";
        let mut records = Vec::new();
        let is_wanted = |name: &str| name.rsplit('/').next() == Some(RESULTS);
        for url in &self.archives {
            let mut visit = |_: &str, file: &mut dyn BufRead| {
                records.extend(read(file).map_err(|unread| Error::from(unread).about(RESULTS))?);
                Ok(())
            };
            let unpacked = fetch(url)
                .and_then(|zip| archive::each_file(Cursor::new(zip), &is_wanted, &mut visit));
            unpacked.map_err(|error| format!("The archive gave no result: {}", error.cause))?;
        }
        match records.is_empty() {
            false => Ok(records),
            true if self.archives.is_empty() => Err("The device has no archive".into()),
            true => Err(format!("The archive has no {RESULTS}")),
        }
    }

    fn claim(&self, record: Record, app: App) -> Record {
        let pool = if self.report["is_private_instance"] == true {
            PoolKind::Private
        } else {
            PoolKind::Public
        };
        let name = ReportedName {
            machine: self.name.clone(),
            pool,
        };
        let os = match record.os() {
            own if !own.is_empty() && !record.is_failure() => own.to_owned(),
            _ if self.os.starts_with(char::is_alphabetic) => self.os.clone(),
            _ => format!("{} {}", app.os(), self.os).trim_end().into(),
        };
        let record = record
            .on(&name.to_string(), &os)
            .with_info("job_arn", &self.arn);
        let record = record.with_info("instance_arn", string(&self.report["instance_arn"]));
        if !record.is_failure() {
            return record.with_info("job_conclusion", "SUCCESS");
        }
        let report = if self.report.is_null() {
            "{}".into()
        } else {
            self.report.to_string()
        };
        record
            .with_info(
                "job_conclusion",
                if self.result == "PASSED" {
                    ""
                } else {
                    &self.result
                },
            )
            .with_info("job_report", &report)
    }
}

/// The id after a mark. Device Farm also echoes the command that prints it, where a variable may stand for it.
fn announced(log: &[u8], mark: &str) -> Option<String> {
    let id = |rest: &str| {
        rest.trim_start_matches(['"', '\''])
            .chars()
            .take_while(|&c| text::is_name_char(c))
            .collect::<String>()
    };
    String::from_utf8_lossy(log)
        .split(mark)
        .skip(1)
        .map(id)
        .find(|id| !id.is_empty())
}
