//! A/B plans for a workflow whose job holds both sides.

use itertools::Itertools;

use crate::catalog::Catalog;
use crate::github::dispatches;
use crate::plan::{MAX_JOBS, Plan};
use crate::render::ab_summary;
use crate::testing::{BOX_AND_FARM, box_and_farm, draft};

fn ab(query: &str) -> Plan {
    box_and_farm(&format!("models=a,b&against=aaa&head=bbb&{query}"))
}

#[test]
fn a_paired_cell_is_one_job_and_its_export_is_built_for_each_side() {
    let plan = ab("devices=box");

    assert_eq!(plan.jobs, 2);
    assert_eq!(plan.most_parallel_jobs(), MAX_JOBS);
    assert_eq!(plan.request.repeat, "");
    assert_eq!(plan.rows(), box_and_farm("models=a,b&devices=box").rows());

    let exports = plan.export_rows();
    let commits = exports.iter().map(|row| &row["commit"]).collect_vec();
    assert_eq!(commits, ["aaa", "bbb", "aaa", "bbb"]);
}

#[test]
fn stated_rounds_take_no_more_jobs() {
    let plan = ab("devices=box&repeat=100");

    assert_eq!(plan.refusal(), None);
    assert_eq!((plan.jobs, plan.rows().len()), (2, 2));
    assert_eq!(plan.request.repeat, "100");
}

#[test]
fn a_farm_keeps_its_axes_beside_a_paired_workflow() {
    let farm = ab("devices=phone");
    assert_eq!((farm.jobs, farm.request.repeat.as_str()), (20, "5"));
    assert_eq!(farm.most_parallel_jobs(), 1);

    let both = ab("devices=box,phone");
    assert_eq!((both.jobs, both.request.repeat.as_str()), (22, ""));
    assert_eq!(both.rows().len(), 22);
    assert_eq!(both.rows_of(&both.cells[1]), farm.rows_of(&farm.cells[0]));
}

#[test]
fn a_stored_plan_is_still_paired_and_a_farms_has_no_new_member() {
    let plan = ab("devices=box,phone");
    let json = serde_json::to_string(&plan).unwrap();

    assert_eq!(Plan::from_json(&json).unwrap().rows(), plan.rows());
    assert_eq!(json.matches("paired").count(), 1);
}

#[test]
fn the_summary_says_how_each_kind_of_cell_runs() {
    let summary = |query| ab_summary(&ab(query)).unwrap();

    assert_eq!(
        summary("devices=box&repeat=3"),
        "A/B of bbb against aaa: 2 cells, each with both sides in one job, for 3 rounds"
    );
    assert_eq!(
        summary("devices=box,phone"),
        "A/B of bbb against aaa: 2 cells, each with both sides in one job, until sure; \
         2 cells, each with 5 runs a side, in alternating order"
    );
}

#[test]
fn each_workflow_plans_its_share_again_in_its_own_way() {
    let catalog = Catalog::parse(BOX_AND_FARM).unwrap();

    let plan = box_and_farm("models=a,b&against=aaa&devices=box,phone");
    let sent = dispatches(&catalog, &plan, None).unwrap();

    assert_eq!(sent.iter().map(|one| one.jobs).collect_vec(), [2, 20]);
    assert!(!sent[0].inputs.contains_key("repeat"));
}

#[test]
fn a_paired_workflow_needs_an_input_for_repeats_only_if_they_are_stated() {
    let toml = BOX_AND_FARM.replacen(r#", repeat = "{repeat}""#, "", 1);
    let catalog = Catalog::parse(&toml).unwrap();
    let send = |query| dispatches(&catalog, &draft(&catalog, query), None);

    assert!(send("models=a&devices=box&against=aaa").is_ok());
    assert!(send("models=a&devices=box&against=aaa&repeat=3").is_err());
}

#[test]
fn workflows_that_share_a_platform_must_agree() {
    for farm in ["platforms = \"linux\"", ""] {
        let toml = BOX_AND_FARM.replace("platforms = \"android\"", farm);
        let error = Catalog::parse(&toml).unwrap_err().to_string();

        assert!(error.contains("'here' is paired, but 'farm'"), "{error}");
    }
}
