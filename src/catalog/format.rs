//! The keys of a catalog file. This one table drives both validation and the JSON Schema.

use serde_json::{Value, json};

use super::shape::Shape::{self, *};

/// The version of the catalog format that this release writes and reads.
pub const VERSION: i64 = 1;

/// A key, the shape of its value, and what it means.
pub type Field = (&'static str, Shape, &'static str);

pub const CATALOG: Shape = Table(&[
    ("version", Whole, "The version of this format: 1."),
    ("name", Text, "The catalog's name, shown in plans."),
    ("about", Text, "One line on what is benchmarked."),
    (
        "notice",
        Text,
        "Shown to a person who is about to start a run.",
    ),
    (
        "repo",
        Text,
        "OWNER/NAME of the repository whose workflows run the benchmarks.",
    ),
    (
        "benchmark",
        Text,
        "The benchmark's name in result records. The default is the catalog's name.",
    ),
    (
        "model_names",
        Texts,
        "Forms of model names to accept though unlisted, made of {org}, {name} and {tag}.",
    ),
    (
        "model_path",
        Text,
        "Where a cell's exported model is stored, with placeholders.",
    ),
    (
        "params",
        Named(&Any),
        "Values that `--set KEY=VALUE` can change, with their defaults.",
    ),
    (
        "matrix",
        Named(&Any),
        "A matrix row's keys in order, with placeholders for values.",
    ),
    (
        "platforms",
        Named(&PLATFORM),
        "Groups of devices, such as an operating system.",
    ),
    (
        "workflows",
        Named(&WORKFLOW),
        "The GitHub workflows that run the cells.",
    ),
    (
        "devices",
        Named(&DEVICE),
        "The machines that benchmarks run on.",
    ),
    (
        "configs",
        Named(&CONFIG),
        "Named recipes for exporting and running a model.",
    ),
    (
        "families",
        List(&FAMILY),
        "Which configs a model gets. The first family that matches decides.",
    ),
    (
        "disabled",
        List(&DISABLED),
        "Combinations that are switched off, and why.",
    ),
    ("suites", Named(&SUITE), "Named requests."),
    (
        "metrics",
        Named(&METRIC),
        "Rules for metrics, by name or glob. The first that matches decides.",
    ),
    (
        "baselines",
        List(&BASELINE),
        "Commits at which a series starts afresh.",
    ),
]);

const ABOUT: Field = ("about", Text, "One line for lists and pickers.");
const TRAITS: Field = ("traits", Texts, "What it has, for `needs`.");
const SPECS: Field = (
    "args",
    Named(&Any),
    "Values for `needs` comparisons and {device.KEY}.",
);
const POOLS: Field = (
    "pools",
    List(&Any),
    "Values for {pool}. Cells are dealt evenly over them.",
);
const ALIASES: Field = ("aliases", Texts, "Other names that a request may use.");
const REPORTS_AS: Field = (
    "reports_as",
    Texts,
    "Globs for the device names in its results.",
);
const NEEDS: Field = (
    "needs",
    Texts,
    "Traits, or comparisons such as `memory_gb >= 8`, that a device must meet.",
);
const MODEL: Field = ("model", Text, "A model or glob. Without it, every model.");
const OF_CONFIG: Field = (
    "config",
    Text,
    "A config or glob. Without it, every config.",
);
const ON_DEVICE: Field = (
    "device",
    Text,
    "A device or glob. Without it, every device.",
);
const REASON: Field = ("reason", Text, "Why.");

const PLATFORM: Shape = Table(&[(
    "default_devices",
    Texts,
    "Used when a request names none. The default is all.",
)]);

const WORKFLOW: Shape = Table(&[
    ("file", Text, "Its file name under .github/workflows."),
    (
        "platforms",
        Texts,
        "The platforms it runs. The default is all.",
    ),
    (
        "planner",
        OneOf(&["benchmatrix", "script"]),
        "Who turns its inputs into a matrix.",
    ),
    (
        "cancels_running",
        Flag,
        "Whether a dispatch cancels a run of the same branch and commit.",
    ),
    (
        "inputs",
        Named(&Text),
        "Each input, with the part of the request it carries or a fixed value.",
    ),
    (
        "export_job",
        Text,
        "The name of the jobs that export models.",
    ),
    ("benchmark_job", Text, "The name of the jobs that measure."),
    (
        "results",
        Text,
        "A glob for its result artifacts. Placeholders tie an artifact to its cell.",
    ),
]);

const DEVICE: Shape = Table(&[
    ABOUT,
    ("platform", Text, "The platform it belongs to."),
    TRAITS,
    SPECS,
    POOLS,
    ALIASES,
    REPORTS_AS,
    (
        "variants",
        Named(&VARIANT),
        "Kinds of this device, asked for as DEVICE+VARIANT.",
    ),
]);

const VARIANT: Shape = Table(&[ABOUT, TRAITS, SPECS, POOLS, ALIASES, REPORTS_AS]);

const CONFIG: Shape = Table(&[
    ABOUT,
    (
        "platforms",
        Texts,
        "The platforms it runs on. The default is all.",
    ),
    NEEDS,
    (
        "ready",
        Flag,
        "With false, it is planned only under --include-disabled.",
    ),
    (
        "args",
        Named(&Any),
        "Its settings. `delegate` is what --delegates filters on.",
    ),
    (
        "sweep",
        Named(&List(&Any)),
        "Settings with several values. Each combination is a config.",
    ),
]);

const FAMILY: Shape = Table(&[
    ("name", Text, "What to call it in explanations."),
    ("models", Texts, "Its models. These are known names."),
    ("match", Texts, "Globs for further models."),
    (
        "configs",
        Texts,
        "Its configs, in order. The default is all.",
    ),
    NEEDS,
    ("args", Named(&Any), "Values for {model.KEY}."),
    (
        "warn",
        Text,
        "A warning for each of its models that is planned.",
    ),
]);

const DISABLED: Shape = Table(&[
    MODEL,
    OF_CONFIG,
    ON_DEVICE,
    REASON,
    ("issue", Text, "A link to the issue."),
]);

const SUITE: Shape = Table(&[
    ABOUT,
    ("models", Texts, "Its models on every platform."),
    ("models_on", Named(&Texts), "Further models, by platform."),
    (
        "devices",
        Texts,
        "Its devices, unless the request names some.",
    ),
    (
        "configs",
        Texts,
        "Its configs, unless the request names some.",
    ),
]);

const METRIC: Shape = Table(&[
    (
        "better",
        OneOf(&["lower", "higher"]),
        "Which way is better.",
    ),
    (
        "tolerance",
        Share,
        "The smallest change that matters, as \"5%\" or 0.05.",
    ),
]);

const BASELINE: Shape = Table(&[
    (
        "commit",
        Text,
        "The first commit measured the new way; at least seven digits of its hash.",
    ),
    MODEL,
    OF_CONFIG,
    ON_DEVICE,
    (
        "metric",
        Text,
        "A metric or glob. Without it, every metric.",
    ),
    REASON,
]);

/// The format as a JSON Schema, for editors.
pub fn json_schema() -> Value {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "benchmatrix catalog",
        "required": ["version", "devices", "configs", "families"],
    });
    if let (Value::Object(head), Value::Object(body)) = (&mut schema, schema_of(&CATALOG)) {
        head.extend(body);
    }
    schema
}

fn schema_of(shape: &Shape) -> Value {
    match shape {
        Text => json!({ "type": "string" }),
        Texts => json!({ "type": ["array", "string"], "items": { "type": "string" } }),
        Flag => json!({ "type": "boolean" }),
        Whole => json!({ "type": "integer" }),
        Share => json!({ "type": ["number", "string"] }),
        Any => json!({}),
        OneOf(choices) => json!({ "enum": choices }),
        List(item) => json!({ "type": "array", "items": schema_of(item) }),
        Named(item) => json!({ "type": "object", "additionalProperties": schema_of(item) }),
        Table(fields) => {
            let property = |(key, shape, meaning): &Field| {
                let mut schema = schema_of(shape);
                schema["description"] = json!(meaning);
                (key.to_string(), schema)
            };
            let properties: super::Args = fields.iter().map(property).collect();
            json!({ "type": "object", "additionalProperties": false, "properties": properties })
        }
    }
}
