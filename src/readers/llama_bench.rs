//! `llama-bench -o json` and `-o jsonl`. Each test is a series, and tests with other settings are never pooled.

use serde_json::Value;

use super::content::samples;
use crate::catalog::{Args, Better};
use crate::error::Result;
use crate::order::Order;
use crate::record::Record;
use crate::record::{number, string};
use crate::text::members;
use crate::text::{self, plain};

/// Members that describe the build, the test or the outcome. Every other member is a setting.
const NOT_SETTINGS: [&str; 11] = [
    "build_",
    "cpu_info",
    "gpu_info",
    "model_size",
    "model_n_params",
    "n_prompt",
    "n_gen",
    "n_depth",
    "test_time",
    "avg_",
    "stddev_",
];

/// The defaults of llama.cpp b9222. Without a cell, the config is named by the settings that differ from them.
const DEFAULTS: &str = "n_batch=2048 n_ubatch=512 cpu_mask=0x0 cpu_strict=false poll=50 type_k=f16 type_v=f16 \
    n_gpu_layers=99 n_cpu_moe=0 split_mode=layer main_gpu=0 no_kv_offload=false flash_attn=false devices=auto \
    tensor_split=0.00 tensor_buft_overrides=none use_mmap=true use_direct_io=false embeddings=false no_op_offload=0 \
    no_host=false fit_target=0 fit_min_ctx=0";

pub fn fits(object: &Value) -> bool {
    object.get("samples_ts").is_some()
}

pub fn read(object: &Value) -> Result<Vec<Record>> {
    let size = |key: &str| number(&object[key]).filter(|&n| n > 0.0);
    let parts = [("pp", size("n_prompt")), ("tg", size("n_gen"))];
    let test = parts
        .iter()
        .filter_map(|(name, n)| Some(format!("{name}{}", (*n)?)))
        .collect::<Vec<_>>()
        .join("+");
    let depth = size("n_depth")
        .map(|n| format!(" @ d{n}"))
        .unwrap_or_default();
    let is_setting = |key: &str| {
        !key.starts_with("samples_") && !NOT_SETTINGS.iter().any(|start| key.starts_with(start))
    };
    let mut members: Vec<_> = members(object).collect();
    // Settings end up in a series' name, which must not depend on their order in the file.
    members.order_by_key(|member| member.0);
    let settings: Args = members
        .into_iter()
        .filter(|(key, _)| is_setting(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    let is_usual = |pair: String| DEFAULTS.split(' ').any(|default| default == pair);
    let unusual = settings.iter().filter(|(key, value)| {
        !key.starts_with("model_") && !is_usual(text::settings([(*key, *value)]))
    });
    let model = string(&object["model_filename"])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let machine = [plain(&object["cpu_info"]), plain(&object["gpu_info"])].join(", ");
    let values = samples(&object["samples_ts"], "samples_ts")?;
    let record = Record::new(
        "llama-bench",
        model,
        &text::settings(unusual),
        &format!("{test}{depth}"),
        &values,
    )
    .on(machine.trim_matches([',', ' ']), "")
    .measured_in("tokens/s", Better::Higher)
    .with_info("build_commit", &plain(&object["build_commit"]));
    Ok(vec![record.with_detail(
        "settings",
        &Value::from(settings).to_string(),
    )])
}
