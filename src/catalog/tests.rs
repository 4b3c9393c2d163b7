use proptest::prelude::*;

use super::*;
use crate::testing::{SMALL, mutations, seeded};

fn problems(toml: &str) -> Vec<String> {
    Catalog::check(toml)
        .1
        .iter()
        .map(|finding| finding.one_line(toml))
        .collect()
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
fn a_later_version_asks_for_an_upgrade_and_nothing_else() {
    assert_eq!(
        problems("version = 2\nnew_key = 1"),
        ["line 1: This catalog has format version 2. Upgrade benchmatrix."]
    );
}

#[test]
fn the_bundled_catalogs_warn_only_of_the_pool_that_is_listed_twice() {
    let [phones, cuda] = BUNDLED.map(|(_, toml)| problems(toml));
    assert!(
        phones.len() == 1
            && phones[0].contains("'samsung_galaxy_s24+ultra_private' is listed twice"),
        "{phones:?}"
    );
    assert_eq!(cuda, [""; 0]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = format!("\u{feff}{}", BUNDLED[0].1.replace('\n', "\r\n"));
    assert_eq!(
        Catalog::parse(&saved),
        Ok(Catalog::bundled("ExecuTorch").unwrap())
    );
}

#[test]
fn a_sweep_is_one_config_for_each_combination() {
    let catalog = Catalog::parse(&format!(
        "{SMALL}[configs.cpu]\nsweep = {{ threads = [4, 8], kv = ['f16'] }}"
    ))
    .unwrap();
    let swept = catalog.configs_named("CPU");
    assert_eq!(
        swept.iter().map(|config| &*config.name).collect::<Vec<_>>(),
        ["cpu_threads4_kv_f16", "cpu_threads8_kv_f16"]
    );
    assert_eq!(swept[1].args["threads"], 8);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let axes: Vec<_> = (0..40).map(|n| format!("a{n} = [1, 2, 3, 4]")).collect();
    assert!(
        problems(&format!(
            "{SMALL}[configs.c]\nsweep = {{ {} }}",
            axes.join(", ")
        ))[0]
            .contains("limit of 1000 configs")
    );
    assert!(problems(&"#".repeat(2 << 20))[0].contains("limit of 1 MiB"));
    assert!(problems(&format!("a = {}", "[".repeat(100_000)))[0].contains("not valid TOML"));
}

#[test]
fn needs_compare_numbers_and_versions() {
    let args = serde_json::from_str(r#"{"gb": 7.5, "os": "17.10", "chip": "A17"}"#).unwrap();
    let variant = Variant {
        args,
        ..Variant::default()
    };
    let needs = [
        "gb > 7.25",
        "os >= 17.9",
        "os == 17.10.0",
        "chip = a17",
        "gb >= 8",
        "os < 17.2",
        "absent < 1",
    ];
    assert_eq!(
        needs.map(|need| meets(&variant, need)),
        [true, true, true, true, false, false, false]
    );
}

#[test]
fn model_names_have_the_catalogs_forms() {
    let catalog = Catalog::parse(SMALL).unwrap();
    let names = [
        "a/b.c",
        "a/b:Q4_K_M",
        "a.b/c",
        "a/b..c",
        "a/",
        "-a/b",
        "a/b/c",
        "a/b$(c)",
        "a/b:",
    ];
    assert_eq!(
        names
            .into_iter()
            .filter(|name| catalog.accepts_name(name))
            .collect::<Vec<_>>(),
        names[..2]
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_gives_a_catalog_or_an_error(bytes in mutations(&[SMALL, BUNDLED[1].1])) {
        let (catalog, findings) = Catalog::check(&String::from_utf8_lossy(&bytes));
        prop_assert_eq!(catalog.is_none(), findings.iter().any(|finding| finding.is_error));
        if let Some(catalog) = catalog {
            let plan = crate::testing::draft(&catalog, "models=*&devices=*");
            prop_assert!(plan.jobs > 0 || plan.refusal().is_some());
        }
    }
}
