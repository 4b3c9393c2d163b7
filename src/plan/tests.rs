use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::json;

use super::*;
use crate::testing::{SMALL, draft, executorch, mutations, seeded};

fn small(query: &str) -> Plan {
    draft(&Catalog::parse(SMALL).unwrap(), query)
}

fn cells(plan: &Plan) -> Vec<String> {
    assert_eq!(plan.refusal(), None);
    plan.cells
        .iter()
        .map(|cell| format!("{} {} {}", cell.model, cell.config, cell.device_label()))
        .collect()
}

#[test]
fn lists_read_as_people_type_them() {
    let clean = executorch("models=mv3,Qwen/Qwen3-0.6B&os=android");
    for typed in [
        "models= MV3 ;qwen/qwen3-0.6b,,mv3&os=Android&configs=",
        "models=\u{feff}mv3\r\n\r\nhttps://huggingface.co/Qwen/Qwen3-0.6B/tree/main?x=1\r\n&devices=Samsung_Galaxy_S22",
        "models=[\"mv3\"]&models=hf.co/Qwen/Qwen3-0.6B/&platform=android",
    ] {
        assert_eq!(executorch(typed), clean, "{typed}");
    }
}

#[test]
fn families_filters_and_suites_choose_the_configs() {
    let configs = |query| {
        executorch(query)
            .cells
            .into_iter()
            .map(|cell| cell.config)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        configs("os=ios&models=mv3&configs=mps,xnnpack_q8"),
        ["mps", "xnnpack_q8"]
    );
    assert_eq!(
        configs("os=ios&models=mv3&delegates=CoreML"),
        ["coreml_fp16"]
    );
    assert_eq!(
        configs("os=ios&models=edsr&exclude=*:core*:apple_iphone_15"),
        ["xnnpack_q8"]
    );
    assert_eq!(
        configs("os=ios&models=meta-llama/x-SpinQuant"),
        ["llama3_spinquant"]
    );
    assert_eq!(
        configs("devices=google_pixel_8_pro&models=mv3"),
        ["xnnpack_q8"]
    );
    assert_eq!(
        configs("os=android&models=meta-llama/x&delegates=qnn&include-disabled"),
        ["llama3_qnn_htp"]
    );
    assert_eq!(
        [
            "suite=nightly&os=android",
            "suite=nightly&os=ios",
            "suite=nightly"
        ]
        .map(|q| executorch(q).jobs),
        [21, 33, 54]
    );
}

#[test]
fn a_cell_moves_alone_to_a_variant_that_has_what_it_needs() {
    let moved = small("models=tiny&devices=phone+old");
    assert_eq!(
        cells(&moved),
        ["tiny plain phone+old", "tiny npu phone+new"]
    );
    assert_eq!(moved.cells[1].moved_from.as_deref(), Some("phone+old"));
    assert_eq!(
        cells(&small("models=tiny&devices=phone+old,phone+new")),
        cells(&moved),
        "no twin, and the disabled pair stays out"
    );
    assert_eq!(
        cells(&small("models=big/x&devices=phone+old,box")),
        ["big/x plain box"]
    );
}

#[test]
fn a_row_keeps_its_order_and_types() {
    let plan = small("models=a/b:Q4,a/c:Q8&devices=box&set=RUNS=9&exclude=a/c:Q8:*:*");
    let row = json!({ "id": plan.cells[0].id, "model": "a/b:Q4", "config": "plain", "device": "box", "variant": "", "runs-on": ["self-hosted", "x64"], "runs": 9, "tag": "tQ4" });
    assert_eq!(
        plan.matrix().to_string(),
        json!({ "include": [row] }).to_string()
    );
    let cuda = draft(
        &Catalog::bundled("executorch-cuda").unwrap(),
        "models=x/Qwen3.5-35B-A3B",
    );
    assert_eq!(
        cuda.matrix()["include"],
        json!([{ "model": "x/Qwen3.5-35B-A3B", "quant": "quantized-int4-tile-packed", "model_safe": "x_Qwen3.5-35B-A3B", "num_runs": "50" }])
    );
    assert_eq!(cuda.notes[0].level, Severity::Warning);
}

#[test]
fn the_whole_request_is_dealt_over_the_pools_and_exported_once() {
    let plan = small("models=a/1,a/2,a/3&devices=phone+old,box");
    assert_eq!(
        plan.cells
            .iter()
            .filter_map(|cell| cell.pool.as_str())
            .collect::<String>(),
        "aba"
    );
    assert_eq!((plan.jobs, plan.exports.len()), (6, 3));
    assert_eq!(
        plan.exports[0].row.keys().collect::<Vec<_>>(),
        ["model", "config", "runs", "tag"]
    );
}

#[test]
fn sides_alternate_on_one_pool() {
    let plan = small("models=a/1&devices=phone+old&against=aaa&head=bbb&repeat=3");
    let turn = |row: &Args| {
        ["commit", "repeat", "runs-on"]
            .map(|key| text::plain(&row[key]))
            .concat()
    };
    assert_eq!(
        plan.rows().iter().map(turn).collect::<Vec<_>>(),
        ["aaa1a", "bbb1a", "bbb2a", "aaa2a", "aaa3a", "bbb3a"]
    );
    assert_eq!((plan.jobs, plan.export_rows().len()), (6, 2));
}

#[test]
fn refusals_and_warnings_name_the_cause_and_the_next_step() {
    let queries = [
        "os=ios&models=mv2&configs=qnn_q8",
        "os=android&models=resnet50&configs=qnn_q8",
        "os=ios&models=mv3&devices=samsung_galaxy_s22",
        "models=mv3&devices=samsung_galaxy_s22+rooted,galaxy_s24&configs=qnn&suite=nighty&set=a=1&exclude=mv3",
        "os=android&models=resnet5,org/x$(id)",
        "os=android&models=mv3,mv33&strict",
        "os=android&models=Qwen/Qwen3-0.8B&exclude=*:xnnpak_q8:*",
        "models=*&devices=*",
        "models=mv3&repeat=3",
    ];
    let said = |query| {
        executorch(query)
            .notes
            .iter()
            .filter(|n| !n.message.contains("ios18"))
            .map(|n| format!("  {:?}: {}\n", n.level, n.one_line()))
            .collect::<String>()
    };
    insta::assert_snapshot!(
        queries
            .map(|query| format!("{query}\n{}", said(query)))
            .concat()
    );
}

#[test]
fn an_output_too_large_for_github_is_refused() {
    let catalog = Catalog::parse(&SMALL.replace("t{model.tag}", &"x".repeat(300_000))).unwrap();
    assert!(
        draft(&catalog, "models=a/b&devices=box")
            .refusal()
            .unwrap()
            .cause
            .contains("a job's outputs hold")
    );
}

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

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_combination_is_planned_or_out_and_ids_are_unique(
        models in subsequence(MODELS.to_vec(), 1..7), devices in subsequence(DEVICES.to_vec(), 1..5), extras in subsequence(EXTRAS.to_vec(), 0..3),
    ) {
        let catalog = Catalog::bundled("executorch").unwrap();
        let plan = draft(&catalog, &format!("models={}&devices={}{}", models.join(","), devices.join(","), extras.concat()));
        let planned = plan.cells.iter().map(|c| (&c.model, &c.config, c.device_label())).filter(|c| plan.request.devices.contains(&c.2));
        let all: Vec<_> = planned.chain(plan.excluded.iter().map(|out| (&out.model, &out.config, out.device.clone()))).collect();
        prop_assert_eq!(all.len(), models.len() * devices.len() * catalog.configs.len());
        prop_assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
        prop_assert_eq!(plan.cells.iter().map(|cell| text::file_safe(cell.id.as_str())).collect::<HashSet<_>>().len(), plan.jobs);
        prop_assert_eq!(&Plan::from_json(&json!(plan).to_string()).unwrap(), &plan);

        let some: Vec<_> = plan.cells.iter().step_by(2).collect();
        let again = Plan::draft(&catalog, &plan.request.exactly(&catalog, &some));
        prop_assert_eq!(again.cells.iter().map(|c| &c.id).collect::<HashSet<_>>(), some.iter().map(|c| &c.id).collect());
    }

    #[test]
    fn any_text_is_planned_or_refused(
        key in prop::sample::select(Request::KEYS.to_vec()),
        text in mutations(&["https://huggingface.co/a/b", "apple_iphone_15+public", "a:b:c", "k=v", "5", "ſİ\u{0}*?"]),
    ) {
        let mut request = Request::default();
        if request.add("models", "mv3").unwrap().add(key, &String::from_utf8_lossy(&text)).is_ok() {
            let plan = Plan::draft(&Catalog::bundled("executorch").unwrap(), &request);
            prop_assert!(plan.refusal().is_some() || (1..=MAX_JOBS).contains(&plan.jobs));
        }
    }
}
