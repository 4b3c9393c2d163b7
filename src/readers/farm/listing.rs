//! The listing's file, which comes in three shapes.

use std::io::BufRead;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::readers::packed;
use crate::readers::reader::typed;
use crate::readers::split::Objects;
use crate::readers::unread::unreadable;
use crate::record::lenient;

/// Which of ExecuTorch's two benchmark apps ran.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum App {
    Android,
    Ios,
}

impl App {
    pub(super) fn os(self) -> &'static str {
        match self {
            Self::Android => "Android",
            Self::Ios => "iOS",
        }
    }

    pub(super) fn app_type(self) -> &'static str {
        match self {
            Self::Android => "ANDROID_APP",
            Self::Ios => "IOS_APP",
        }
    }
}

pub struct Listing {
    pub app: App,
    /// The GitHub job's name.
    pub job_name: String,
    /// Empty where the job died before any phone ran.
    pub phones: Vec<FarmPhone>,
}

/// One phone's part of the job. Its members are those of Device Farm's report on it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FarmPhone {
    #[serde(deserialize_with = "lenient::text")]
    pub name: String,
    #[serde(deserialize_with = "lenient::text")]
    pub(super) os: String,
    #[serde(deserialize_with = "lenient::text")]
    pub(super) arn: String,
    #[serde(deserialize_with = "lenient::text")]
    pub(super) result: String,
    #[serde(deserialize_with = "lenient::text")]
    pub(super) instance_arn: String,
    #[serde(deserialize_with = "lenient::flag")]
    pub is_private_instance: bool,
    #[serde(deserialize_with = "lenient::text")]
    app_type: String,

    /// The whole report, if there is one.
    #[serde(skip)]
    pub(super) report: Option<Value>,
    #[serde(skip)]
    pub(super) log_urls: Vec<String>,
    #[serde(skip)]
    pub(super) archive_urls: Vec<String>,
}

/// The file's full shape. The second has the job's name alone, and the third is a bare array of
/// artifacts.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ListingFile {
    #[serde(deserialize_with = "lenient::text")]
    git_job_name: String,
    #[serde(deserialize_with = "lenient::objects")]
    job_reports: Vec<Value>,
    #[serde(deserialize_with = "lenient::objects")]
    artifacts: Vec<FarmArtifact>,
}

/// What Device Farm calls a job is one phone's run.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FarmArtifact {
    #[serde(rename = "type", deserialize_with = "lenient::text")]
    kind: String,
    #[serde(deserialize_with = "lenient::text")]
    s3_url: String,
    #[serde(deserialize_with = "lenient::text")]
    app_type: String,
    #[serde(deserialize_with = "lenient::text")]
    os: String,
    #[serde(deserialize_with = "lenient::text")]
    job_name: String,
    #[serde(deserialize_with = "lenient::text")]
    job_arn: String,
    #[serde(deserialize_with = "lenient::text")]
    job_conclusion: String,
}

impl Listing {
    pub fn read(source: impl BufRead, app: App) -> Result<Self> {
        let file = ListingFile::read(source)?;
        let mut phones = IndexMap::new();

        for (position, report) in file.job_reports.into_iter().enumerate() {
            let mut phone: FarmPhone = typed(&report)?;
            check_app(&phone.app_type, app)?;
            phone.report = Some(report);

            let key = match phone.arn.as_str() {
                "" => position.to_string(),
                arn => arn.into(),
            };
            phones.insert(key, phone);
        }

        for artifact in file.artifacts {
            check_app(&artifact.app_type, app)?;
            let phone = phones
                .entry(artifact.job_arn.clone())
                .or_insert_with(|| artifact.phone());

            // No other type is ever fetched: videos are large.
            match artifact.kind.as_str() {
                "TESTSPEC_OUTPUT" => phone.log_urls.push(artifact.s3_url),
                "CUSTOMER_ARTIFACT" => phone.archive_urls.push(artifact.s3_url),
                _ => {}
            }
        }

        Ok(Self {
            app,
            job_name: file.git_job_name,
            phones: phones.into_values().collect(),
        })
    }
}

impl ListingFile {
    fn read(mut source: impl BufRead) -> Result<Self> {
        if let Some(error) = packed::by_start(source.fill_buf().map_err(unreadable)?) {
            return Err(error);
        }

        let mut stream = Objects::open(source);
        let mut objects = Vec::new();
        while stream.advance()? {
            objects.push(stream.value()?);
        }

        let keys = ["git_job_name", "artifacts", "job_reports"];
        match objects.as_slice() {
            [] if stream.has_passed_words => Err(no_listing()),
            // A blank file or `[]`: the job died before it listed anything.
            [] => Ok(Self::default()),
            [full] if keys.iter().any(|key| full.get(key).is_some()) => typed(full),
            bare if bare.iter().all(|object| object.get("job_arn").is_some()) => Ok(Self {
                artifacts: bare.iter().map(typed).collect::<Result<_>>()?,
                ..Self::default()
            }),
            _ => Err(no_listing()),
        }
    }
}

impl FarmArtifact {
    /// What the artifact tells of a phone that has no report.
    fn phone(&self) -> FarmPhone {
        FarmPhone {
            name: self.job_name.clone(),
            os: self.os.clone(),
            arn: self.job_arn.clone(),
            result: self.job_conclusion.clone(),
            ..FarmPhone::default()
        }
    }
}

fn check_app(stated: &str, app: App) -> Result<()> {
    let wanted = app.app_type();
    if stated.is_empty() || stated == wanted {
        return Ok(());
    }

    let cause = format!("the listing is of an {stated}, not an {wanted}");
    Err(Error::new(cause, "Correct --app."))
}

fn no_listing() -> Error {
    Error::new(
        "this is not a Device Farm listing",
        "To read a result file, pass it without --artifacts.",
    )
}
