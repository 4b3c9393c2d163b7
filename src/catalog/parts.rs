//! A catalog's parts, from JSON that already has the format's shape. A key that is left out is empty.

use indexmap::IndexMap;
use serde_json::Value;

use super::{
    Args, Baseline, Better, Catalog, Config, Disabled, Family, MetricRule, Planner, Platform,
    Suite, Variant, Workflow,
};
use crate::text::{members, plain};

fn text(table: &Value, key: &str) -> String {
    plain(&table[key])
}

fn texts(list: &Value) -> Vec<String> {
    each(list, plain)
}

fn args(table: &Value) -> Args {
    table.as_object().cloned().unwrap_or_default()
}

fn each<T>(list: &Value, part: fn(&Value) -> T) -> Vec<T> {
    list.as_array()
        .map_or(&[][..], Vec::as_slice)
        .iter()
        .map(part)
        .collect()
}

fn named<T>(table: &Value, part: fn(&Value) -> T) -> IndexMap<String, T> {
    members(table)
        .map(|(name, value)| (name.clone(), part(value)))
        .collect()
}

/// All but the devices and configs, which are unfolded.
pub fn catalog(file: &Value) -> Catalog {
    Catalog {
        name: text(file, "name"),
        about: text(file, "about"),
        notice: text(file, "notice"),
        repo: text(file, "repo"),
        benchmark: text(file, "benchmark"),
        model_names: texts(&file["model_names"]),
        model_path: text(file, "model_path"),
        params: args(&file["params"]),
        matrix: args(&file["matrix"]),
        platforms: named(&file["platforms"], |table| Platform {
            default_devices: texts(&table["default_devices"]),
        }),
        workflows: named(&file["workflows"], workflow),
        families: each(&file["families"], family),
        disabled: each(&file["disabled"], disabled),
        suites: named(&file["suites"], suite),
        metrics: named(&file["metrics"], metric),
        baselines: each(&file["baselines"], baseline),
        variants: Vec::new(),
        configs: Vec::new(),
        models: IndexMap::new(),
    }
}

pub fn variant(device: &str, name: &str, table: &Value) -> Variant {
    Variant {
        device: device.into(),
        name: name.into(),
        about: text(table, "about"),
        platform: text(table, "platform"),
        traits: texts(&table["traits"]),
        args: args(&table["args"]),
        pools: each(&table["pools"], Value::clone),
        aliases: texts(&table["aliases"]),
        reports_as: texts(&table["reports_as"]),
    }
}

pub fn config(name: &str, table: &Value) -> Config {
    Config {
        name: name.into(),
        entry: name.into(),
        about: text(table, "about"),
        platforms: texts(&table["platforms"]),
        needs: texts(&table["needs"]),
        ready: table["ready"].as_bool(),
        args: args(&table["args"]),
    }
}

fn workflow(table: &Value) -> Workflow {
    Workflow {
        file: text(table, "file"),
        platforms: texts(&table["platforms"]),
        planner: if table["planner"] == "script" {
            Planner::Script
        } else {
            Planner::Benchmatrix
        },
        cancels_running: table["cancels_running"] == true,
        inputs: named(&table["inputs"], plain),
        export_job: text(table, "export_job"),
        benchmark_job: text(table, "benchmark_job"),
        results: text(table, "results"),
    }
}

fn family(table: &Value) -> Family {
    Family {
        name: text(table, "name"),
        models: texts(&table["models"]),
        patterns: texts(&table["match"]),
        configs: texts(&table["configs"]),
        needs: texts(&table["needs"]),
        args: args(&table["args"]),
        warn: text(table, "warn"),
    }
}

fn disabled(table: &Value) -> Disabled {
    Disabled {
        model: text(table, "model"),
        config: text(table, "config"),
        device: text(table, "device"),
        reason: text(table, "reason"),
        issue: text(table, "issue"),
    }
}

fn suite(table: &Value) -> Suite {
    Suite {
        about: text(table, "about"),
        models: texts(&table["models"]),
        models_on: named(&table["models_on"], texts),
        devices: texts(&table["devices"]),
        configs: texts(&table["configs"]),
    }
}

fn metric(table: &Value) -> MetricRule {
    MetricRule {
        better: Better::parse(&text(table, "better")),
        tolerance: table["tolerance"].as_f64(),
    }
}

fn baseline(table: &Value) -> Baseline {
    Baseline {
        commit: text(table, "commit"),
        model: text(table, "model"),
        config: text(table, "config"),
        device: text(table, "device"),
        metric: text(table, "metric"),
        reason: text(table, "reason"),
    }
}
