//! Tests of `[metrics]`, and of catalogs that hold nothing else.

use itertools::Itertools;
use serde_json::json;

use super::assembled::Catalog;
use super::format::Limit;
use crate::testing::draft;

const CELLS: &str = r#"
devices.phone = { aliases = "handy", reports_as = "Acme Phone*" }
configs.cpu.sweep.threads = [4, 8]
families = [{ models = ["tiny"] }]
"#;

fn parse(tables: &str) -> Catalog {
    Catalog::parse(&format!("version = 1\n{tables}")).unwrap()
}

fn problems(tables: &str) -> Vec<String> {
    let toml = format!("version = 1\n{tables}");
    let findings = Catalog::check(&toml).findings;
    findings.iter().map(|it| it.one_line(&toml)).collect()
}

#[test]
fn narrowed_rules_come_first_and_the_rest_keep_their_order() {
    let catalog = parse(
        r#"
[metrics."s*"]
ignore = false
[[metrics.size]]
exact = true
[[metrics.size]]
model = "tiny"
[metrics.accuracy]
device = "phone"
"#,
    );

    let rules = catalog.metric_rules();
    let order = rules.map(|(name, rule)| (name, rule.is_narrowed()));
    assert_eq!(
        order.collect_vec(),
        [
            ("size", true),
            ("accuracy", true),
            ("s*", false),
            ("size", false)
        ]
    );
}

#[test]
fn a_limit_is_a_number_with_or_without_a_unit() {
    let read = |written| Limit::read(&written).map(|limit| limit.to_string());

    assert_eq!(read(json!(0.75)).unwrap(), "0.75");
    assert_eq!(read(json!("-3")).unwrap(), "-3");
    assert_eq!(read(json!(" 50MB ")).unwrap(), "50 MB");
    assert_eq!(read(json!("1e3 µs")).unwrap(), "1000 µs");
    assert_eq!(read(json!("75%")).unwrap(), "75 %");

    for wrong in ["", "MB", "1,500 MB", "1 500", "1m30s", "inf", "1e999"] {
        assert_eq!(read(json!(wrong)), None, "{wrong}");
    }
    assert!(problems("metrics.size.max = true")[0].contains("\"50 MB\""));
}

#[test]
fn limits_that_no_value_meets_are_an_error_at_their_line() {
    assert_eq!(
        problems("[[metrics.a]]\nmin = 1\nmax = 1\n[[metrics.a]]\nmin = 2\nmax = 1"),
        ["line 6: No value is at least 2 and at most 1. Swap `min` and `max`."]
    );
    parse("metrics.a = { min = '500 kB', max = '2 MB' }");
}

#[test]
fn only_an_exact_metric_has_no_tolerance() {
    parse("metrics.a = { exact = true, tolerance = 0 }");
    parse("metrics.a = [{ exact = true }, { model = 'm', tolerance = '0%' }]");

    for rules in [
        "{ tolerance = 0 }",
        "[{ exact = true, model = 'm' }, { tolerance = 0.0 }]",
    ] {
        assert!(problems(&format!("metrics.a = {rules}"))[0].contains("`exact = true`"));
    }
}

#[test]
fn a_narrowed_name_is_checked_where_the_catalog_lists_such_names() {
    let typos = "metrics.a = { model = 'tini', config = 'cpv', device = 'phome' }";
    parse(typos);
    assert_eq!(problems(&format!("{CELLS}{typos}")).len(), 3);

    for device in ["phone", "handy", "Acme Phone 2", "Acme*"] {
        let rule = format!("{{ model = 't*', config = 'cpu', device = '{device}' }}");
        parse(&format!("{CELLS}metrics.a = {rule}"));
    }
}

#[test]
fn a_catalog_of_rules_alone_is_valid_and_plans_nothing() {
    for tables in ["", "metrics.a.min = 1\n[[baselines]]\ncommit = 'abcdef0'"] {
        let plan = draft(&parse(tables), "models=tiny");
        let refusal = plan.refusal().unwrap();

        assert!(refusal.cause.contains("no devices, configs or families"));
    }
}

#[test]
fn a_catalog_with_part_of_what_planning_needs_is_an_error() {
    assert_eq!(problems("[devices.phone]").len(), 2);
    assert_eq!(problems("[workflows.w]\nfile = 'w.yml'").len(), 3);
}

#[test]
fn a_pattern_must_compile_have_one_value_and_be_of_one_metric() {
    let cases = [
        (r"t.pattern = '(\d+'", "can't be read"),
        (r"t.pattern = '((\d{99}){99}){99}'", "can't be read"),
        (r"t.pattern = '\d+ (?<unit>ms)'", "no group for the value"),
        (r"t.pattern = '(\d+(\.\d+)?)'", "several groups"),
        (r"'t*'.pattern = '(\d+)'", "is a glob"),
        (
            r"t = { pattern = '(\d+)', model = 'a' }",
            "can't be narrowed",
        ),
    ];

    for (rule, cause) in cases {
        let problems = problems(&format!("metrics.{rule}"));
        assert!(
            problems.len() == 1 && problems[0].contains(cause),
            "{problems:?}"
        );
    }
    assert_eq!(
        parse(r"metrics.t.pattern = '(a|b) (?<value>\d+)'")
            .patterns()
            .len(),
        1
    );
}
