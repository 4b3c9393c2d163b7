//! `llama-bench -o json` and `-o jsonl`, which write one object for each test.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::catalog::{Args, Better};
use crate::error::Result;
use crate::readers::reader::{Reader, samples, typed};
use crate::record::{Info, MetricInfo, Record, lenient};
use crate::text;

/// How the members start that describe the build or the outcome, and so are no settings.
const NOT_SETTINGS: [&str; 7] = [
    "build_",
    "model_size",
    "model_n_params",
    "test_time",
    "avg_",
    "stddev_",
    "samples_",
];

/// The defaults of llama.cpp b9222. Without a cell, the other settings name the config.
const DEFAULTS: &str = "n_batch=2048 n_ubatch=512 cpu_mask=0x0 cpu_strict=false poll=50 \
    type_k=f16 type_v=f16 n_gpu_layers=99 n_cpu_moe=0 split_mode=layer main_gpu=0 \
    no_kv_offload=false flash_attn=false devices=auto tensor_split=0.00 \
    tensor_buft_overrides=none use_mmap=true use_direct_io=false embeddings=false \
    no_op_offload=0 no_host=false fit_target=0 fit_min_ctx=0";

pub struct LlamaBench;

#[derive(Default, Deserialize)]
#[serde(default)]
struct LlamaTest {
    #[serde(deserialize_with = "lenient::text")]
    build_commit: String,
    #[serde(deserialize_with = "lenient::text")]
    cpu_info: String,
    #[serde(deserialize_with = "lenient::text")]
    gpu_info: String,

    /// How many tokens were in the prompt, were generated, and were in the context before.
    n_prompt: Value,
    n_gen: Value,
    n_depth: Value,
    /// Tokens a second, for each repetition.
    samples_ts: Value,

    /// Members come and go between builds, so the settings are whatever else there is.
    #[serde(flatten)]
    other: Args,
}

impl Reader for LlamaBench {
    fn id(&self) -> &'static str {
        "llama-bench"
    }

    fn title(&self) -> &'static str {
        "llama-bench"
    }

    fn fits(&self, object: &Value) -> bool {
        object.get("samples_ts").is_some()
    }

    fn read_object(&self, object: &Value) -> Result<Vec<Record>> {
        let test: LlamaTest = typed(object)?;
        let values = samples(&test.samples_ts, "samples_ts")?;
        let settings = test.settings();

        let path = settings.get("model_filename").map(text::plain);
        let path = path.unwrap_or_default();
        let model = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let machine = format!("{}, {}", test.cpu_info, test.gpu_info);

        let record = Record::new(self.id(), model, &config(&settings), &test.name(), &values)
            .on(machine.trim_matches([',', ' ']), "")
            .measured_in("tokens/s", Better::Higher)
            .with_info(Info::BuildCommit, &test.build_commit)
            .with_metric_info(MetricInfo::Settings, &Value::from(settings).to_string());
        Ok(vec![record])
    }
}

impl LlamaTest {
    /// As llama-bench's own table has it: `pp512`, `tg128`, `pp64+tg16 @ d32`.
    fn name(&self) -> String {
        let part = |prefix: &str, tokens: &Value| {
            let tokens = lenient::number(tokens).filter(|&tokens| tokens > 0.0)?;
            Some(format!("{prefix}{tokens}"))
        };

        let stages = [part("pp", &self.n_prompt), part("tg", &self.n_gen)];
        let depth = part(" @ d", &self.n_depth).unwrap_or_default();
        stages.iter().flatten().join("+") + &depth
    }

    /// Sorted, because they end up in a series' name, which must not depend on the file's order.
    fn settings(&self) -> Args {
        let mut settings = self.other.clone();
        settings.retain(|key, _| !NOT_SETTINGS.iter().any(|start| key.starts_with(start)));
        settings.sort_keys();
        settings
    }
}

/// The settings that differ from llama-bench's defaults, apart from the model's own.
fn config(settings: &Args) -> String {
    let is_default = |setting: &String| DEFAULTS.split(' ').any(|default| default == setting);

    settings
        .iter()
        .filter(|(key, _)| !key.starts_with("model_"))
        .map(|setting| text::settings([setting]))
        .filter(|setting| !is_default(setting))
        .join(" ")
}
