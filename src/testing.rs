//! What the unit tests share.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{Catalog, Plan, Request};

pub const SMALL: &str = r#"version = 1
model_names = ["{org}/{name}", "{org}/{name}:{tag}"]
params = { runs = 5 }
matrix = { id = "{cell_id}", model = "{model}", config = "{config}", device = "{device}", variant = "{variant}", runs-on = "{pool}", runs = "{params.runs}", tag = "t{model.tag}" }
workflows.w = { file = "w.yml", inputs = { models = "{models}", devices = "{devices}", configs = "{configs}" } }
configs.plain = { args = { delegate = "cpu" } }
configs.npu = { needs = ["npu"] }
devices.box = { pools = [["self-hosted", "x64"]], args = { gb = 64 } }
devices.phone.args = { gb = 8 }
devices.phone.variants.old = { pools = ["a", "b"] }
devices.phone.variants.new = { pools = ["c"], traits = ["npu"] }
families = [{ models = ["tiny"] }, { match = "big/*", needs = ["gb >= 32"] }, { match = "*/*", configs = ["plain"] }]
disabled = [{ model = "tiny", config = "plain", device = "phone+new", reason = "it overheats" }]
"#;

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
    for (key, value) in query
        .split('&')
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
    {
        request.add(key, value).unwrap();
    }
    Plan::draft(catalog, &request)
}

pub fn executorch(query: &str) -> Plan {
    draft(&Catalog::bundled("executorch").unwrap(), query)
}

/// One of the texts, with a few stretches replaced by things that parsers trip over.
pub fn mutations(texts: &[&'static str]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let odd = [
        "", "\"", "{", "}", "[", "]", "null", "-1", "1e999", "1e308", "0", "é", "\n", "\\", ",",
        "*", "_", "\"\"", "[]", "{}",
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..6usize, select(odd.to_vec())), 0..4);
    (select(texts.to_vec()), edits).prop_map(|(text, edits)| {
        let mut bytes = text.as_bytes().to_vec();
        for (at, length, new) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), new.bytes());
        }
        bytes
    })
}
