//! ExecuTorch's Android app. Older files have `actual`, `device` and `arch` at the top.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::order::{Order, grouped};
use crate::record::FailureKind;
use crate::record::string;
use crate::record::{Record, direction, number};
use crate::text::plain;

/// An error code, not a measurement.
const LOAD_STATUS: &str = "load_status";

pub fn fits(object: &Value) -> bool {
    object["metric"].is_string()
        && (object.get("actualValue").is_some() || object.get("actual").is_some())
}

pub fn read(object: &Value) -> Result<Vec<Record>> {
    let metric = string(&object["metric"]);
    let value =
        number(object.get("actualValue").unwrap_or(&object["actual"])).ok_or_else(|| {
            Error::new(
                format!("'{metric}' has no finite value"),
                "Check the app's log.",
            )
        })?;
    let model = &object["benchmarkModel"];
    let backend = [string(&model["backend"]), string(&model["quantization"])].join("_");
    let info = object.get("deviceInfo").unwrap_or(object);
    let (arch, os) = match string(&info["arch"]).split_once(" / ") {
        Some((arch, version)) => (arch, format!("Android {version}")),
        None => (string(&info["arch"]), plain(&info["os"])),
    };
    let unit = metric
        .strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        .map(|halves| halves.1);
    let record = Record::new(
        "ExecuTorch",
        string(&model["name"]),
        backend.trim_matches('_'),
        metric,
        &[value],
    )
    .on(format!("{} {arch}", string(&info["device"])).trim(), &os)
    .measured_in(
        unit.unwrap_or(if metric == "token_per_sec" {
            "tokens/s"
        } else {
            ""
        }),
        direction(metric),
    );
    Ok(vec![record])
}

/// An LLM run has two statuses, the second for the LLM runner. Where a model's last isn't 0, its numbers mean nothing.
pub fn apply_load_status(records: &mut Vec<Record>) {
    let is_own = |record: &Record| record.info("reader") == "minibench";
    let statuses = records.extract_if(.., |record| {
        is_own(record) && record.metric() == LOAD_STATUS
    });
    let by_model = grouped(statuses.collect(), |a: &Record, b| a.model().cmp(b.model()));
    let last = by_model.iter().filter_map(|own| own.last());
    let code =
        |status: &Record| number(&status.0["metric"]["benchmark_values"][0]).unwrap_or_default();
    let mut unloaded: Vec<&str> = last
        .clone()
        .filter(|status| code(status) != 0.0)
        .map(Record::model)
        .collect();
    unloaded.order_by(Ord::cmp);
    records.retain(|record| !is_own(record) || unloaded.binary_search(&record.model()).is_err());
    let measured = !records.is_empty();
    for status in last.filter(|status| code(status) != 0.0 || !measured) {
        let cause = match code(status) {
            0.0 => "The model loaded, but nothing was measured".into(),
            code => format!("The model did not load (load_status {code})"),
        };
        let mut failure = Record::failure("ExecuTorch", FailureKind::Device, &cause)
            .on(status.device(), status.os());
        failure.0["model"] = status.0["model"].clone();
        records.push(failure.with_info("reader", "minibench"));
    }
}
