//! Tests of catalogs and requests that stand for far more than their text.

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::error::Result;
use crate::testing::draft;

fn numbered(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(entry).join(", ")
}

fn args(count: usize) -> String {
    format!("{{ {} }}", numbered(count, |n| format!("k{n} = {n}")))
}

/// A catalog with these numbers of models and devices, and the rest of its tables.
fn catalog(models: usize, devices: usize, rest: &str) -> Result<Catalog> {
    let models = numbered(models, |n| format!("'m{n}'"));
    let devices = numbered(devices, |n| format!("d{n} = {{}}"));

    Catalog::parse(&format!(
        "version = 1\nfamilies = [{{ models = [{models}] }}]\ndevices = {{ {devices} }}\n{rest}"
    ))
}

fn refusal(catalog: &Catalog, more: &str) -> String {
    let plan = draft(catalog, &format!("models=*&devices=*{more}"));

    assert!(plan.cells.is_empty() && plan.excluded.is_empty());
    plan.refusal().unwrap().cause
}

#[test]
fn a_sweep_is_weighed_with_its_args() {
    let sweep = |count| {
        let values = numbered(1000, |n| n.to_string());
        format!("[configs.c]\nsweep.n = [{values}]\nargs = {}", args(count))
    };

    assert_eq!(catalog(1, 1, &sweep(200)).unwrap().configs.len(), 1000);
    let cause = catalog(1, 1, &sweep(20_000)).unwrap_err().cause;
    assert!(cause.contains("'c' the catalog unfolds to over"), "{cause}");
}

#[test]
fn variants_are_weighed_with_what_they_inherit() {
    let variants = numbered(5000, |n| format!("v{n} = {{}}"));
    let args = args(5000);
    let toml = format!("version = 1\n[devices.d]\nargs = {args}\nvariants = {{ {variants} }}");

    let cause = Catalog::parse(&toml).unwrap_err().cause;
    assert!(cause.contains("'d' the catalog unfolds to over"), "{cause}");
}

#[test]
fn a_plan_a_little_too_wide_can_be_previewed_and_a_far_wider_one_is_only_counted() {
    let wide = draft(
        &catalog(30, 10, "[configs.c]").unwrap(),
        "models=*&devices=*",
    );
    assert_eq!(wide.cells.len(), 300);
    assert!(wide.refusal().unwrap().cause.contains("300 jobs"));

    let far_wider = catalog(200, 50, "[configs.c]").unwrap();
    assert!(refusal(&far_wider, "").contains("10000 jobs"));
}

#[test]
fn cells_are_weighed_with_their_args_and_rows() {
    let long = "x".repeat(400_000);
    let many_placeholders = "{args}".repeat(50_000);
    let ab = "&against=aaaaaaa&head=bbbbbbb&repeat=100";
    let cases = [
        (200, format!("configs.c.args = {}", args(20_000)), ""),
        (200, format!("matrix.a = '{long}'\n[configs.c]"), ""),
        (1, format!("matrix.a = '{long}'\n[configs.c]"), ab),
        (
            1,
            format!("matrix.a = '{many_placeholders}'\nconfigs.c.args.a = '{long}'"),
            "",
        ),
    ];

    for (models, tables, more) in cases {
        let cause = refusal(&catalog(models, 1, &tables).unwrap(), more);
        assert!(cause.contains("limit of 32 MiB"), "{cause}");
    }
}

#[test]
fn combinations_that_are_out_are_weighed_with_their_reasons() {
    let reason = "x".repeat(400_000);
    let tables = format!("[configs.c]\n[[disabled]]\nreason = '{reason}'");

    assert!(refusal(&catalog(200, 50, &tables).unwrap(), "").contains("limit of 64 MiB"));
}
