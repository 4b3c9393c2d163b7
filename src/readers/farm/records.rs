//! Names a listing's records by their cell and their phone. The apps only guess at both.

use itertools::Itertools;

use super::harvest::{Harvest, PASSED};
use super::listing::{App, FarmPhone, Listing};
use crate::catalog::{Catalog, Config, PoolKind, ReportedName};
use crate::plan::{CellRef, JobName, ShownNames};
use crate::readers::tell_apart::tell_apart;
use crate::record::{FailureKind, Info, Record};

/// A file that `prepare` wrote for a cell.
pub struct ConfigFile {
    /// The file's name without `.json`, which is what a log announces.
    pub id: String,
    pub cell: CellRef,
}

impl Listing {
    /// The listing's records and any warnings, given a harvest for each of its phones.
    pub fn records(
        &self,
        catalog: &Catalog,
        harvests: Vec<Harvest>,
        config_files: &[ConfigFile],
    ) -> (Vec<Record>, Vec<String>) {
        let job = JobName::parse(&self.job_name, catalog.workflows.values());
        let mut namer = Namer {
            listing: self,
            catalog,
            config_files,
            shown: job
                .map(|job| job.names(&catalog.matrix))
                .unwrap_or_default(),
            config_id: harvests
                .iter()
                .find_map(|harvest| harvest.config_id.clone()),
            cell_id: harvests.iter().find_map(|harvest| harvest.cell_id.clone()),
            warnings: Vec::new(),
        };

        let mut records = Vec::new();
        if self.phones.is_empty() {
            records.push(namer.name(self.job_failure(&namer.shown), None));
        }
        for (phone, harvest) in self.phones.iter().zip(harvests) {
            let failure = |cause: String| vec![Record::failure("", FailureKind::Device, &cause)];
            let first = records.len();

            for record in harvest.records.unwrap_or_else(failure) {
                let record = phone.claim(record, self.app);
                records.push(namer.name(record, harvest.config_id.as_deref()));
            }
            tell_apart(&mut records[first..]);
        }

        (records, namer.warnings.into_iter().unique().collect())
    }

    fn job_failure(&self, shown: &ShownNames) -> Record {
        let label = shown.device.label();
        let label = label.as_deref().unwrap_or("unknown device");
        let (device, _variant) = label.split_once('+').unwrap_or((label, ""));

        Record::failure("", FailureKind::Job, "The job ended before any device ran")
            .on(device, self.app.os())
            .with_info(Info::JobReport, "{}")
    }
}

/// What a listing tells of its cell. One phone's log speaks for those that have none.
struct Namer<'a> {
    listing: &'a Listing,
    catalog: &'a Catalog,
    config_files: &'a [ConfigFile],
    shown: ShownNames,
    config_id: Option<String>,
    cell_id: Option<String>,
    warnings: Vec<String>,
}

impl Namer<'_> {
    fn name(&mut self, mut record: Record, config_id: Option<&str>) -> Record {
        let config_id = config_id.or(self.config_id.as_deref());
        let announced = self
            .config_files
            .iter()
            .find(|file| Some(&*file.id) == config_id);

        match announced
            .map(|file| file.cell.clone())
            .or_else(|| self.cell_by_job_name())
        {
            Some(cell) => record = record.named_by(&cell),
            None => self.warnings.push(no_config_file(config_id)),
        }

        record.benchmark.name.clone_from(&self.catalog.benchmark);
        record
            .with_info(Info::AppType, self.listing.app.app_type())
            .with_info(Info::JobName, &self.listing.job_name)
            .with_info(Info::CellId, self.cell_id.as_deref().unwrap_or_default())
    }

    /// GitHub cuts long job names. A config file, or else the catalog, can complete a cut one.
    fn cell_by_job_name(&self) -> Option<CellRef> {
        let ShownNames { model, config, .. } = &self.shown;
        let model_label = model.label()?;

        let cells = self.config_files.iter().map(|file| &file.cell);
        let fitting = cells
            .filter(|cell| model.fits(&cell.model) && config.fits(&cell.config.name))
            .unique_by(|cell| cell.config_id());
        if let Ok(only) = fitting.exactly_one() {
            return Some(only.clone());
        }

        let known = self.catalog.configs.iter();
        let config = match known.filter(|known| config.fits(&known.name)).exactly_one() {
            Ok(only) => only.clone(),
            Err(_) => Config {
                name: config.label().unwrap_or_default(),
                ..Config::default()
            },
        };
        Some(CellRef::named(&model_label, config))
    }
}

fn no_config_file(config_id: Option<&str>) -> String {
    let wanted = match config_id {
        Some(id) => format!("'{id}'"),
        None => "a config id, which no log names".into(),
    };
    format!("There is no config file for {wanted}, so the records keep the app's own names")
}

impl FarmPhone {
    /// Makes a record this phone's.
    fn claim(&self, record: Record, app: App) -> Record {
        // An iOS test's name has a more exact version than the listing.
        let os = match record.os() {
            measured if !measured.is_empty() && !record.is_failure() => measured.into(),
            _ => self.full_os(app),
        };
        let record = record
            .on(&self.reported_name().to_string(), &os)
            .with_info(Info::JobArn, &self.arn)
            .with_info(Info::InstanceArn, &self.instance_arn);
        if !record.is_failure() {
            return record.with_info(Info::JobConclusion, "SUCCESS");
        }

        let conclusion = match self.result.as_str() {
            PASSED => "FAILURE",
            other => other,
        };
        let report = self
            .report
            .as_ref()
            .map_or("{}".into(), ToString::to_string);
        record
            .with_info(Info::JobConclusion, conclusion)
            .with_info(Info::JobReport, &report)
    }

    fn reported_name(&self) -> ReportedName {
        ReportedName {
            machine: self.name.clone(),
            pool: match self.is_private_instance {
                true => PoolKind::Private,
                false => PoolKind::Public,
            },
            host: String::new(),
        }
    }

    /// `Android 14`, where the listing often has a bare `14`.
    fn full_os(&self, app: App) -> String {
        if self.os.starts_with(char::is_alphabetic) {
            return self.os.clone();
        }
        format!("{} {}", app.os(), self.os).trim_end().into()
    }
}
