mod paired;

use std::collections::HashSet;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::json;

use super::{Cell, MAX_JOBS, Plan, Request, Severity};
use crate::catalog::{Args, Catalog};
use crate::testing::{SMALL, draft, executorch, mutations, seeded};
use crate::text;

fn small(query: &str) -> Plan {
    draft(&Catalog::parse(SMALL).unwrap(), query)
}

fn cells(plan: &Plan) -> Vec<String> {
    assert_eq!(plan.refusal(), None);

    let name = |cell: &Cell| format!("{} {} {}", cell.model, cell.config, cell.device_label());
    plan.cells.iter().map(name).collect()
}

#[test]
fn lists_read_as_people_type_them() {
    let clean = executorch("models=mv3,Qwen/Qwen3-0.6B&os=android");
    let messy = [
        "models= MV3 ;qwen/qwen3-0.6b,,mv3&os=Android&configs=",
        "models=\u{feff}mv3\r\n\r\nhttps://huggingface.co/Qwen/Qwen3-0.6B/tree/main?x=1\r\n\
         &devices=Samsung_Galaxy_S22",
        "models=[\"mv3\"]&models=hf.co/Qwen/Qwen3-0.6B/&platform=android",
    ];

    for query in messy {
        assert_eq!(executorch(query), clean, "{query}");
    }
}

#[test]
fn families_and_filters_choose_the_configs() {
    let cases = [
        ("os=ios&models=mv3&configs=mps,xnnpack_q8", "mps xnnpack_q8"),
        ("os=ios&models=mv3&delegates=CoreML", "coreml_fp16"),
        (
            "os=ios&models=edsr&exclude=*:core*:apple_iphone_15",
            "xnnpack_q8",
        ),
        ("os=ios&models=meta-llama/x-SpinQuant", "llama3_spinquant"),
        ("devices=google_pixel_8_pro&models=mv3", "xnnpack_q8"),
        (
            "os=android&models=meta-llama/x&delegates=qnn&include-disabled",
            "llama3_qnn_htp",
        ),
    ];

    for (query, expected) in cases {
        let plan = executorch(query);
        let configs = plan.cells.iter().map(|cell| &cell.config).join(" ");
        assert_eq!(configs, expected, "{query}");
    }
}

#[test]
fn a_suite_runs_on_the_platforms_that_are_named_or_else_on_all() {
    assert_eq!(executorch("suite=nightly&os=android").jobs, 21);
    assert_eq!(executorch("suite=nightly&os=ios").jobs, 33);
    assert_eq!(executorch("suite=nightly").jobs, 54);
}

#[test]
fn a_cell_moves_alone_to_a_variant_that_has_what_it_needs() {
    let moved = small("models=tiny&devices=phone+old");
    assert_eq!(
        cells(&moved),
        ["tiny plain phone+old", "tiny npu phone+new"]
    );
    assert_eq!(moved.cells[1].moved_from.as_deref(), Some("phone+old"));

    let on_both = small("models=tiny&devices=phone+old,phone+new");
    assert_eq!(
        cells(&on_both),
        cells(&moved),
        "no twin, and the disabled pair stays out"
    );

    let too_big_for_phones = small("models=big/x&devices=phone+old,box");
    assert_eq!(cells(&too_big_for_phones), ["big/x plain box"]);
}

const SIZES: &str = r#"version = 1
configs.c = {}
devices.gpu.sized_by = "n"
devices.gpu.variants.x8.args.n = 8
devices.gpu.variants.x1.args.n = 1
devices.gpu.variants.x4.args.n = 4
families = [
  { models = "s" },
  { models = "m", needs = "n >= 2" },
  { models = "xl", needs = "n > 8" },
]
"#;

#[test]
fn a_cell_runs_once_on_the_smallest_size_that_fits_whichever_is_asked_for() {
    let catalog = Catalog::parse(SIZES).unwrap();

    for devices in [
        "",
        "&devices=gpu",
        "&devices=gpu+x1",
        "&devices=gpu+x4,gpu+x8",
    ] {
        let plan = draft(&catalog, &format!("models=s,m,xl{devices}"));
        assert_eq!(cells(&plan), ["s c gpu+x1", "m c gpu+x4"], "{devices}");
        assert!(
            plan.notes
                .iter()
                .all(|note| !note.message.contains("smallest"))
        );
    }
}

#[test]
fn only_the_chosen_size_is_checked_against_disabled_rules_and_each_size_needs_its_number() {
    let toml = format!("{SIZES}disabled = [{{ device = 'gpu+x1', reason = 'Gone' }}]");
    let plan = draft(&Catalog::parse(&toml).unwrap(), "models=s,m&devices=gpu+x1");
    assert_eq!(cells(&plan), ["m c gpu+x4"]);

    let error = Catalog::parse(&SIZES.replace("n = 4", "n = 'four'")).unwrap_err();
    assert!(error.to_string().contains("'gpu+x4' has no number 'n'"));
}

#[test]
fn a_disabled_rule_covers_every_combination_of_its_lists() {
    let with_lists = |models: &str| {
        let lists = format!(r#"model = {models}, device = ["box", "phone+old"]"#);
        Catalog::parse(&SMALL.replace(
            r#"model = "tiny", config = "plain", device = "phone+new""#,
            &lists,
        ))
    };

    let catalog = with_lists(r#"["tiny", "big/*"]"#).unwrap();
    let plan = draft(&catalog, "models=tiny,big/x,org/y&devices=box,phone+old");
    assert_eq!(cells(&plan), ["org/y plain box", "org/y plain phone+old"]);
    assert!(
        json!(plan)
            .to_string()
            .contains("disabled: big/* phone+old")
    );

    let misspelled = with_lists(r#"["big/*", "tinny"]"#).unwrap_err();
    assert!(misspelled.to_string().contains("Unknown model 'tinny'"));
}

#[test]
fn a_disabled_combination_has_its_message_with_and_without_the_link() {
    let with_issue = r#""it overheats", issue = "https://example.com/7""#;
    let catalog = Catalog::parse(&SMALL.replace(r#""it overheats""#, with_issue)).unwrap();
    let plan = draft(&catalog, "models=tiny&devices=phone+new");

    let disabled = &plan.excluded[0];
    assert_eq!(
        disabled.message,
        "It is disabled: it overheats https://example.com/7"
    );
    assert_eq!(
        disabled.message_without_link(),
        "It is disabled: it overheats"
    );
    assert_eq!(Plan::from_json(&json!(plan).to_string()).unwrap(), plan);
}

#[test]
fn a_row_keeps_its_order_and_types() {
    let plan = small("models=a/b:Q4,a/c:Q8&devices=box&set=RUNS=9&exclude=a/c:Q8:*:*");
    let row = json!({
        "id": plan.cells[0].id,
        "model": "a/b:Q4",
        "config": "plain",
        "device": "box",
        "variant": "",
        "runs-on": ["self-hosted", "x64"],
        "runs": 9,
        "tag": "tQ4",
    });

    // As values, two objects are equal in any order.
    assert_eq!(
        plan.matrix().to_string(),
        json!({ "include": [row] }).to_string()
    );
}

#[test]
fn a_cuda_row_has_the_keys_of_its_workflow() {
    let catalog = Catalog::bundled("executorch-cuda").unwrap();
    let plan = draft(&catalog, "models=x/Qwen3.5-35B-A3B");
    let row = json!({
        "model": "x/Qwen3.5-35B-A3B",
        "quant": "quantized-int4-tile-packed",
        "model_safe": "x_Qwen3.5-35B-A3B",
        "num_runs": "50",
    });

    assert_eq!(plan.matrix()["include"], json!([row]));
    assert_eq!(plan.notes[0].severity, Severity::Warning);
}

#[test]
fn the_whole_request_is_dealt_over_the_pools_and_exported_once() {
    let plan = small("models=a/1,a/2,a/3&devices=phone+old,box");

    let phone_pools = plan.cells.iter().filter_map(|cell| cell.pool.as_str());
    assert_eq!(phone_pools.collect_vec(), ["a", "b", "a"]);

    assert_eq!(plan.jobs, 6);
    assert_eq!(plan.exports.len(), 3);

    let export_keys = plan.exports[0].row.keys().collect_vec();
    assert_eq!(export_keys, ["model", "config", "runs", "tag"]);
}

#[test]
fn sides_alternate_on_one_pool() {
    let plan = small("models=a/1&devices=phone+old&against=aaa&head=bbb&repeat=3");
    let turn = |row: &Args| {
        let values = ["commit", "repeat", "runs-on"].map(|key| text::plain(&row[key]));
        values.concat()
    };

    let turns = plan.rows().iter().map(turn).collect_vec();
    assert_eq!(
        turns,
        ["aaa1a", "bbb1a", "bbb2a", "aaa2a", "aaa3a", "bbb3a"]
    );
    assert_eq!(plan.jobs, 6);
    assert_eq!(plan.export_rows().len(), 2);
}

#[test]
fn refusals_and_warnings_name_the_cause_and_the_next_step() {
    let queries = [
        "os=ios&models=mv2&configs=qnn_q8",
        "os=android&models=resnet50&configs=qnn_q8",
        "os=ios&models=mv3&devices=samsung_galaxy_s22",
        "models=mv3&devices=samsung_galaxy_s22+rooted,galaxy_s24&configs=qnn&suite=nighty\
         &set=a=1&exclude=mv3",
        "os=android&models=resnet5,org/x$(id)",
        "os=android&models=mv3,mv33&strict",
        "os=android&models=Qwen/Qwen3-0.8B&exclude=*:xnnpak_q8:*",
        "models=*&devices=*",
        "models=mv3&repeat=3",
    ];

    let mut transcript = String::new();
    for query in queries {
        transcript += &format!("{query}\n");

        // The many notes of cells that move to another iOS would bury the rest.
        let notes = executorch(query).notes;
        for note in notes.iter().filter(|note| !note.message.contains("ios18")) {
            transcript += &format!("  {:?}: {}\n", note.severity, note.one_line());
        }
    }
    insta::assert_snapshot!(transcript);
}

#[test]
fn an_output_too_large_for_github_is_refused() {
    let long_value = "x".repeat(300_000);
    let catalog = Catalog::parse(&SMALL.replace("t{model.tag}", &long_value)).unwrap();

    let refusal = draft(&catalog, "models=a/b&devices=box").refusal().unwrap();
    assert!(refusal.cause.contains("a job's outputs hold"));
}

/// The last two have one config id between them.
const MODELS: [&str; 7] = [
    "mv3",
    "resnet50",
    "llama",
    "meta-llama/Llama-3.2-1B",
    "a/b",
    "a_b/c",
    "a/b_c",
];
const DEVICES: [&str; 5] = [
    "apple_iphone_15",
    "apple_iphone_15+pro_private",
    "apple_iphone_15+ios_18",
    "samsung_galaxy_s22+private",
    "google_pixel_3",
];
const EXTRAS: [&str; 4] = [
    "&include-disabled",
    "&delegates=xnnpack,coreml",
    "&exclude=mv3:*:apple*",
    "&configs=mps,llama3_*",
];
/// One value of each kind that a request takes, and one of letters that change length with case.
const VALUES: [&str; 6] = [
    "https://huggingface.co/a/b",
    "apple_iphone_15+public",
    "a:b:c",
    "k=v",
    "5",
    "ſİ\u{0}*?",
];

/// Every combination that the plan runs or leaves out, on the devices that were asked for.
fn combinations(plan: &Plan) -> Vec<String> {
    let mut all = Vec::new();

    for cell in &plan.cells {
        let device = cell.device_label();
        if plan.request.devices.contains(&device) {
            all.push(format!("{} {} {device}", cell.model, cell.config));
        }
    }
    for out in &plan.excluded {
        all.push(format!("{} {} {}", out.model, out.config, out.device));
    }
    all
}

fn file_safe_ids<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> HashSet<String> {
    let ids = cells.into_iter().map(|cell| cell.id.as_str());
    ids.map(text::file_safe).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_combination_is_planned_or_out_and_ids_are_unique(
        models in subsequence(MODELS.to_vec(), 1..7),
        devices in subsequence(DEVICES.to_vec(), 1..5),
        extras in subsequence(EXTRAS.to_vec(), 0..3),
    ) {
        let catalog = Catalog::bundled("executorch").unwrap();
        let names = format!("models={}&devices={}", models.join(","), devices.join(","));
        let plan = draft(&catalog, &(names + &extras.concat()));

        let all = combinations(&plan);
        prop_assert_eq!(all.len(), models.len() * devices.len() * catalog.configs.len());
        prop_assert!(all.iter().all_unique());
        prop_assert_eq!(file_safe_ids(&plan.cells).len(), plan.jobs);
        prop_assert_eq!(&Plan::from_json(&json!(plan).to_string()).unwrap(), &plan);

        let every_other = plan.cells.iter().step_by(2).collect_vec();
        let again = Plan::draft(&catalog, &plan.request.exactly(&catalog, &every_other));
        prop_assert_eq!(file_safe_ids(&again.cells), file_safe_ids(every_other));
    }

    #[test]
    fn any_text_is_planned_or_refused(
        key in select(Request::KEYS.to_vec()),
        bytes in mutations(&VALUES),
    ) {
        let mut request = Request::default();
        request.add("models", "mv3").unwrap();

        if request.add(key, &String::from_utf8_lossy(&bytes)).is_ok() {
            let plan = Plan::draft(&Catalog::bundled("executorch").unwrap(), &request);
            prop_assert!(plan.refusal().is_some() || (1..=MAX_JOBS).contains(&plan.jobs));
        }
    }
}
