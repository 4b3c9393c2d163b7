//! What the unit tests share.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Catalog, Plan, Request};

/// A catalog with one of nearly everything: pools, variants, needs, families and a disabled pair.
pub const SMALL: &str = r#"version = 1
model_names = ["{org}/{name}", "{org}/{name}:{tag}"]
params = { runs = 5 }
matrix.id = "{cell_id}"
matrix.model = "{model}"
matrix.config = "{config}"
matrix.device = "{device}"
matrix.variant = "{variant}"
matrix.runs-on = "{pool}"
matrix.runs = "{params.runs}"
matrix.tag = "t{model.tag}"
workflows.w.file = "w.yml"
workflows.w.inputs = { models = "{models}", devices = "{devices}", configs = "{configs}" }
configs.plain = { args = { delegate = "cpu" } }
configs.npu = { needs = ["npu"] }
devices.box = { pools = [["self-hosted", "x64"]], args = { gb = 64 } }
devices.phone.args = { gb = 8 }
devices.phone.variants.old = { pools = ["a", "b"] }
devices.phone.variants.new = { pools = ["c"], traits = ["npu"] }
families = [
  { models = ["tiny"] },
  { match = "big/*", needs = ["gb >= 32"] },
  { match = "*/*", configs = ["plain"] },
]
disabled = [{ model = "tiny", config = "plain", device = "phone+new", reason = "it overheats" }]
"#;

/// A box whose workflow holds both sides in one job, and a phone on a farm whose workflow can't.
pub const BOX_AND_FARM: &str = r#"version = 1
families = [{ models = ["a", "b"] }]
configs.plain = {}
platforms.linux = {}
platforms.android = {}
devices.box = { platform = "linux" }
devices.phone = { platform = "android" }

[workflows.here]
file = "here.yml"
platforms = "linux"
paired = true
inputs = { models = "{models}", against = "{against}", repeat = "{repeat}" }

[workflows.farm]
file = "farm.yml"
platforms = "android"
inputs = { models = "{models}", against = "{against}", repeat = "{repeat}" }
"#;

/// [`draft`] with [`BOX_AND_FARM`].
pub fn box_and_farm(query: &str) -> Plan {
    draft(&Catalog::parse(BOX_AND_FARM).unwrap(), query)
}

/// Settings under which a property test tries the same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Plans `key=value&key=value`.
pub fn draft(catalog: &Catalog, query: &str) -> Plan {
    let mut request = Request::default();
    for pair in query.split('&') {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        request.add(key, value).unwrap();
    }

    Plan::draft(catalog, &request)
}

/// [`draft`] with the bundled ExecuTorch catalog.
pub fn executorch(query: &str) -> Plan {
    draft(&Catalog::bundled("executorch").unwrap(), query)
}

/// Pieces of text that parsers trip over.
const ODDITIES: [&str; 20] = [
    "", "\"", "{", "}", "[", "]", "null", "-1", "1e999", "1e308", "0", "é", "\n", "\\", ",", "*",
    "_", "\"\"", "[]", "{}",
];

/// Replaces a stretch of a text with one of the oddities.
#[derive(Debug)]
struct Mutation {
    start: Index,
    length: usize,
    oddity: &'static str,
}

/// One of the texts, with up to three short stretches replaced.
pub fn mutations(texts: &[&'static str]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let parts = (any::<Index>(), 0..6usize, select(ODDITIES.to_vec()));
    let mutation = parts.prop_map(|(start, length, oddity)| Mutation {
        start,
        length,
        oddity,
    });

    let text_and_mutations = (
        select(texts.to_vec()),
        prop::collection::vec(mutation, 0..4),
    );
    text_and_mutations.prop_map(|(text, mutations)| mutated(text, &mutations))
}

fn mutated(text: &str, mutations: &[Mutation]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();

    for mutation in mutations {
        let start = mutation.start.index(bytes.len());
        let end = bytes.len().min(start + mutation.length);
        bytes.splice(start..end, mutation.oddity.bytes());
    }
    bytes
}
