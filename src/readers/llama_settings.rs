//! llama-bench's settings: their defaults, and one spelling for each value.

use itertools::Itertools;
use serde_json::Value;

use super::home_folders::with_tildes;
use crate::catalog::Args;
use crate::record::lenient;
use crate::text;

/// What llama-bench's records carry as their `reader`.
pub const READER: &str = "llama-bench";

/// The defaults of llama.cpp b9222, as it spells them. Those that later builds have moved or added
/// come last.
const DEFAULTS: [(&str, &str); 26] = [
    ("n_batch", "2048"),
    ("n_ubatch", "512"),
    ("cpu_mask", "0x0"),
    ("cpu_strict", "false"),
    ("poll", "50"),
    ("type_k", "f16"),
    ("type_v", "f16"),
    ("n_gpu_layers", "99"),
    ("n_cpu_moe", "0"),
    ("split_mode", "layer"),
    ("main_gpu", "0"),
    ("no_kv_offload", "false"),
    ("flash_attn", "false"),
    ("devices", "auto"),
    ("tensor_split", "0.00"),
    ("tensor_buft_overrides", "none"),
    ("use_mmap", "true"),
    ("use_direct_io", "false"),
    ("embeddings", "false"),
    ("no_op_offload", "0"),
    ("no_host", "false"),
    ("fit_target", "0"),
    ("fit_min_ctx", "0"),
    ("n_gpu_layers", "-1"),
    ("flash_attn", "-1"),
    ("load_mode", "auto"),
];

/// Up to here, an `f64` holds every whole number.
const LARGEST_WHOLE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The value as b9222 would write it, so that `0`, `0.0`, `"0"` and `false` are one setting.
pub fn respelled(key: &str, value: &Value) -> Value {
    let default = DEFAULTS.iter().find(|(name, _)| *name == key);
    let default = default.map(|(_, default)| *default);

    if key == "model_filename" {
        return with_tildes(&text::plain(value)).into();
    }

    // A file's name or a mask can look like a number, and is none.
    let is_text = key.starts_with("model_") || key == "cpu_mask";
    let Some(number) = as_number(value).filter(|_| !is_text) else {
        return value.clone();
    };

    match default {
        Some("true" | "false") if number == 0.0 || number == 1.0 => (number == 1.0).into(),
        Some("0.00") => format!("{number:.2}").into(),
        None if value.is_boolean() => value.clone(),
        _ if number.fract() == 0.0 && number.abs() < LARGEST_WHOLE => (number as i64).into(),
        _ => number.into(),
    }
}

/// A setting's value as a number, where a flag is 0 or 1.
pub fn as_number(value: &Value) -> Option<f64> {
    match text::plain(value).as_str() {
        "false" => Some(0.0),
        "true" => Some(1.0),
        _ => lenient::number(value),
    }
}

/// Whether any build has this value, once [`respelled`], as its default.
pub fn is_default(key: &str, value: &Value) -> bool {
    DEFAULTS.contains(&(key, &text::plain(value)))
}

/// The settings that are no defaults, apart from the model's own. Without a cell, they name the
/// config.
pub fn config(settings: &Args) -> String {
    settings
        .iter()
        .filter(|(key, value)| !key.starts_with("model_") && !is_default(key, value))
        .map(|setting| text::settings([setting]))
        .join(" ")
}
