//! Which of the catalog's devices a name in the results means.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::glob;

/// How a v3 record marks a phone of a private pool, after the phone's name.
const PRIVATE_MARK: &str = " (private)";

/// How a v3 record marks results that were not measured in a pool: `pixel (on my-laptop)`.
const HOST_MARK: [&str; 2] = [" (on ", ")"];

/// A private pool holds the same few phones, and a public one any of many. Their numbers differ,
/// so they are different series.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PoolKind {
    #[default]
    Public,
    Private,
}

/// A device as results name it, such as `Apple iPhone 15 (private)`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct ReportedName {
    pub machine: String,
    pub pool: PoolKind,
    /// The computer that someone measured on by hand. Empty for a pool's results.
    pub host: String,
}

impl ReportedName {
    pub fn is_empty(&self) -> bool {
        self.machine.is_empty()
    }

    /// The name that a pool would give the same device.
    pub fn without_host(&self) -> Self {
        Self {
            host: String::new(),
            ..self.clone()
        }
    }
}

impl From<&str> for ReportedName {
    fn from(name: &str) -> Self {
        let [open, close] = HOST_MARK;
        let marked = name
            .strip_suffix(close)
            .and_then(|rest| rest.rsplit_once(open));
        let (name, host) = marked
            .filter(|(_, host)| !host.is_empty())
            .unwrap_or((name, ""));

        let (machine, pool) = match name.strip_suffix(PRIVATE_MARK) {
            Some(machine) => (machine, PoolKind::Private),
            None => (name, PoolKind::Public),
        };
        Self {
            machine: machine.into(),
            pool,
            host: host.into(),
        }
    }
}

impl From<String> for ReportedName {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<ReportedName> for String {
    fn from(name: ReportedName) -> Self {
        name.to_string()
    }
}

impl fmt::Display for ReportedName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.machine)?;
        if self.pool == PoolKind::Private {
            f.write_str(PRIVATE_MARK)?;
        }

        let [open, close] = HOST_MARK;
        match self.host.as_str() {
            "" => Ok(()),
            host => write!(f, "{open}{host}{close}"),
        }
    }
}

/// Every name that one device variant goes by. Nothing else matches a reported name to a device.
#[derive(Debug, Clone, Copy)]
pub struct DeviceNames<'a> {
    pub device: &'a str,
    pub variant: &'a str,
    pub aliases: &'a [String],
    /// Globs for what its benchmark app or its device farm calls it.
    pub reports_as: &'a [String],
}

impl DeviceNames<'_> {
    /// Whether results under this name can be the variant's. A device's bare name can be any of
    /// its variants.
    pub fn include(&self, reported: &ReportedName) -> bool {
        let name = reported.without_host().to_string();
        let is_name = |known: &str| known.eq_ignore_ascii_case(&name);

        is_name(self.device)
            || is_name(&device_label(self.device, self.variant))
            || self.aliases.iter().any(|alias| is_name(alias))
            || self.reports_as.iter().any(|pattern| glob(pattern, &name))
    }

    /// Whether this name is simply another of the variant's. One that a glob matches is not: the
    /// glob may cover several kinds of phone.
    pub fn are_exactly(&self, reported: &ReportedName) -> bool {
        let name = reported.to_string();
        let label = device_label(self.device, self.variant);
        let mut names = [&label]
            .into_iter()
            .chain(self.aliases)
            .chain(self.reports_as);

        names.any(|own| own.eq_ignore_ascii_case(&name))
    }

    /// Whether the catalog says what the variant's own tools call it.
    pub fn are_stated(&self) -> bool {
        !self.reports_as.is_empty()
    }
}

/// `device+variant`, or the device alone where it has no variants.
pub fn device_label(device: &str, variant: &str) -> String {
    if variant.is_empty() {
        device.into()
    } else {
        format!("{device}+{variant}")
    }
}

#[test]
fn a_variant_goes_by_its_own_names_and_those_that_it_reports() {
    let names = DeviceNames {
        device: "phone",
        variant: "lab",
        aliases: &["old_phone".into()],
        reports_as: &["Maker X* (private)".into()],
    };
    let is_included = |name: &str| names.include(&name.into());

    let included = ["phone", "Phone+LAB", "old_phone", "maker X1 (private)"];
    let others = ["phone+public", "Maker X1", ""];
    assert_eq!(included.map(is_included), [true; 4]);
    assert_eq!(others.map(is_included), [false; 3]);
}
