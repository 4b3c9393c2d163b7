use itertools::Itertools;
use proptest::prelude::*;
use schemars::JsonSchema;
use serde_json::json;
use toml::de::DeTable;

use super::bundled::BUNDLED;
use super::conform::conform;
use super::schema::schema_of;
use super::*;
use crate::testing::{SMALL, draft, mutations, seeded};

fn problems(toml: &str) -> Vec<String> {
    let findings = Catalog::check(toml).findings;
    findings
        .iter()
        .map(|finding| finding.one_line(toml))
        .collect()
}

/// The small catalog with more tables after it.
fn small_with(tables: &str) -> Catalog {
    Catalog::parse(&format!("{SMALL}{tables}")).unwrap()
}

#[test]
fn every_problem_is_reported_at_once_with_its_line() {
    let toml = r#"version = 1
[devices.phone]
traits = ["npu"]
pool = ["a"]
[configs.fast]
needs = ["npus", "memory >= 8"]
ready = "yes"
[[families]]
models = ["ok", "not ok"]
configs = ["fats"]
[[disabled]]
model = "okk"
[matrix]
m = "{modle}"
"#;
    insta::assert_snapshot!(problems(toml).join("\n"));
}

#[test]
fn a_value_of_the_wrong_type_is_told_what_to_be() {
    let toml = r#"version = "1"
name = 5
model_names = 5
params = { day = 2025-01-01, far = inf }
platforms = []
disabled = "all"
families = ["a", { models = ["b", 2] }]
devices.d = { pools = "a", qqq = 1, variants.v.platform = "ios" }
configs.c = { sweep.threads = 4 }
metrics.m = { better = "up", tolerance = 5 }
"#;
    insta::assert_snapshot!(problems(toml).join("\n"));
}

#[test]
fn lists_words_and_shares_are_read_as_people_write_them() {
    let catalog = small_with(
        r#"
[workflows.other]
file = "other.yml"
planner = "SCRIPT"
[devices.mac]
platform = "macos"
pools = ["m"]
traits = "metal"
[suites.s]
models_on.macos = "tiny"
[metrics]
a = { better = "Higher", tolerance = "5%" }
b = { tolerance = 0.05 }
"#,
    );

    assert_eq!(catalog.workflows["other"].planner, Planner::Script);
    assert_eq!(catalog.variant("mac").unwrap().traits, ["metal"]);
    assert_eq!(catalog.suites["s"].models_on["macos"], ["tiny"]);
    assert_eq!(catalog.metrics["a"].rules()[0].better, Some(Better::Higher));
    assert_eq!(catalog.metrics["a"].rules()[0].tolerance, Some(0.05));
    assert_eq!(catalog.metrics["b"].rules()[0].tolerance, Some(0.05));
}

#[test]
fn kinds_of_field_that_no_key_has_yet_are_checked_too() {
    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Later {
        warmup: Option<u32>,
        min: Option<f64>,
        max: f64,
        planner: Option<Planner>,
        rule: Option<MetricRule>,
    }
    let toml = "warmup = -1\nmin = 'low'\nmax = 2\nplanner = 'Script'\nrule.beter = 'lower'";
    let table = DeTable::parse(toml).unwrap().into_inner();

    let mut misfits = Vec::new();
    let kept = conform(&table, &schema_of::<Later>(), &mut misfits);

    assert_eq!(kept, json!({ "max": 2, "planner": "script", "rule": {} }));
    assert_eq!(
        misfits.iter().map(|misfit| &misfit.next).collect_vec(),
        [
            "Write a whole number, 0 or more.",
            "Write a number.",
            "Did you mean 'better'?"
        ]
    );
}

#[test]
fn a_later_version_asks_for_an_upgrade_and_nothing_else() {
    assert_eq!(
        problems("version = 2\nnew_key = 1"),
        ["line 1: This catalog has format version 2. Upgrade benchmatrix."]
    );
}

#[test]
fn the_bundled_catalogs_warn_only_of_the_pool_that_is_listed_twice() {
    let [phones, cuda] = BUNDLED.map(|(_, toml)| problems(toml));

    assert_eq!(phones.len(), 1, "{phones:?}");
    assert!(
        phones[0].contains("'samsung_galaxy_s24+ultra_private' is listed twice"),
        "{phones:?}"
    );
    assert_eq!(cuda, [""; 0]);
}

#[test]
fn a_bundled_catalog_reads_the_same_without_the_checks() {
    for (name, toml) in BUNDLED {
        assert_eq!(Catalog::bundled(name), Catalog::parse(toml));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let toml = bundled_text("executorch").unwrap();
    let saved = format!("\u{feff}{}", toml.replace('\n', "\r\n"));

    assert_eq!(
        Catalog::parse(&saved),
        Ok(Catalog::bundled("ExecuTorch").unwrap())
    );
}

#[test]
fn a_variant_inherits_from_its_device() {
    let catalog = small_with(
        r#"
[devices.tablet]
about = "A tablet"
traits = ["gpu"]
args = { gb = 4, os = "17" }
pools = ["shared"]
aliases = ["pad"]
variants.pro = { about = "The large one", traits = ["pen"], args = { gb = 8 }, pools = ["pro"] }
variants.public = {}
"#,
    );

    let pro = catalog.variant("tablet+pro").unwrap();
    assert_eq!(pro.about, "The large one");
    assert_eq!(pro.traits, ["gpu", "pen"]);
    assert_eq!(json!(pro.args), json!({ "gb": 8, "os": "17" }));
    assert_eq!(pro.pools, ["pro"]);

    let public = catalog.variant("pad").unwrap();
    assert_eq!(public.label(), "tablet+public");
    assert_eq!(public.about, "A tablet");
    assert_eq!(public.pools, ["shared"]);
}

#[test]
fn a_sweep_is_one_config_for_each_combination() {
    let catalog = small_with("[configs.cpu]\nsweep = { threads = [4, 8], kv = ['f16'] }");

    let swept = catalog.configs_named("CPU");
    let names = swept.iter().map(|config| &config.name).collect_vec();

    assert_eq!(names, ["cpu_threads4_kv_f16", "cpu_threads8_kv_f16"]);
    assert_eq!(swept[1].args["threads"], 8);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let axes = (0..40).map(|n| format!("a{n} = [1, 2, 3, 4]")).join(", ");
    let wide_sweep = format!("{SMALL}[configs.c]\nsweep = {{ {axes} }}");
    assert!(problems(&wide_sweep)[0].contains("limit of 1000 configs"));

    let long_comment = "#".repeat(2 << 20);
    assert!(problems(&long_comment)[0].contains("limit of 1 MiB"));

    let deep_list = format!("a = {}", "[".repeat(100_000));
    assert!(problems(&deep_list)[0].contains("not valid TOML"));
}

#[test]
fn needs_compare_numbers_and_versions() {
    let args = serde_json::from_str(r#"{"gb": 7.5, "os": "17.10", "chip": "A17"}"#).unwrap();
    let variant = Variant {
        args,
        ..Variant::default()
    };

    for need in ["gb > 7.25", "os >= 17.9", "os == 17.10.0", "chip = a17"] {
        assert!(meets(&variant, need), "{need}");
    }
    for need in ["gb >= 8", "os < 17.2", "absent < 1"] {
        assert!(!meets(&variant, need), "{need}");
    }
}

#[test]
fn model_names_have_the_catalogs_forms() {
    let catalog = Catalog::parse(SMALL).unwrap();

    for name in ["a/b.c", "a/b:Q4_K_M"] {
        assert!(catalog.accepts_name(name), "{name}");
    }
    for name in ["a.b/c", "a/b..c", "a/", "-a/b", "a/b/c", "a/b$(c)", "a/b:"] {
        assert!(!catalog.accepts_name(name), "{name}");
    }
}

fn mutated_catalogs() -> impl Strategy<Value = Vec<u8>> {
    mutations(&[SMALL, bundled_text("executorch-cuda").unwrap()])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_gives_a_catalog_or_an_error(bytes in mutated_catalogs()) {
        let checked = Catalog::check(&String::from_utf8_lossy(&bytes));
        let has_errors = checked.findings.iter().any(|finding| finding.is_error);
        prop_assert_eq!(checked.catalog.is_none(), has_errors);

        if let Some(catalog) = checked.catalog {
            let plan = draft(&catalog, "models=*&devices=*");
            prop_assert!(plan.jobs > 0 || plan.refusal().is_some());
        }
    }
}
