//! From a request or a workflow's row to commands and their variables.

use std::time::Duration;

use super::fake::{catalog, request};
use crate::catalog::Catalog;
use crate::measure::order::Repeat;
use crate::measure::task::{Command, Step};
use crate::measure::{Assignment, Job, Settings};
use crate::plan::{CellRef, Plan, Side};

fn jobs(catalog: &Catalog, query: &str) -> Result<Vec<Job>, String> {
    let assignment = Assignment::of_request(catalog, &request(query), &Settings::default());
    assignment.map(|it| it.jobs).map_err(|error| error.cause)
}

fn variable<'a>(step: &'a Step, name: &str) -> Option<&'a str> {
    let (_, value) = step.variables.iter().find(|(own, _)| own == name)?;
    Some(value)
}

#[test]
fn each_key_is_the_configs_else_the_familys_else_the_catalogs() {
    let toml = "version = 1
        commands = { export = 'export', measure = 'measure', timeout = '90 s' }
        devices.here = {}
        configs.plain = {}
        configs.own.commands = { measure = 'of config', export = '' }
        families = [{ models = ['a'], commands = { measure = 'of family', warmup = 3 } }]";

    let jobs = jobs(&Catalog::parse(toml).unwrap(), "models=a").unwrap();

    let line = |text: &str| Command::Shell(text.into());
    assert_eq!(jobs[0].task.measure.command, line("of family"));
    assert_eq!(jobs[1].task.measure.command, line("of config"));
    assert_eq!(
        jobs[0].task.export.as_ref().unwrap().command,
        line("export")
    );
    assert_eq!(jobs[1].task.export, None);
    assert_eq!(
        (jobs[1].warmup, jobs[1].task.timeout),
        (3, Duration::from_secs(90))
    );
}

#[test]
fn values_travel_as_variables_and_an_export_is_told_of_no_device() {
    let more =
        "commands.export = 'export'\nconfigs.big.args = { batch-size = 8, text = '$(a); b' }";

    let task = &jobs(&catalog(more), "models=a&configs=big").unwrap()[0].task;

    let names = [
        "MODEL",
        "CONFIG",
        "DEVICE",
        "POOL",
        "ARG_BATCH_SIZE",
        "ARG_TEXT",
    ];
    let values = |step| names.map(|name| variable(step, &format!("BENCH_{name}")).unwrap_or("-"));
    assert_eq!(
        values(&task.measure),
        ["a", "big", "here", "local", "8", "$(a); b"]
    );
    assert_eq!(
        values(task.export.as_ref().unwrap()),
        ["a", "big", "-", "-", "8", "$(a); b"]
    );
    assert!(
        variable(&task.measure, "CELL")
            .unwrap()
            .contains(r#""device":"here""#)
    );
}

#[test]
fn what_can_not_be_measured_is_refused_before_anything_runs() {
    let refusal = |more, query| jobs(&catalog(more), query).err().unwrap();

    assert_eq!(
        refusal("configs.x.args = { a-b = 1, a_b = 2 }", "models=a"),
        "Two args of config 'x' would both be BENCH_ARG_A_B"
    );
    assert_eq!(
        refusal("configs.x.commands.measure = ' '", "models=a"),
        "The catalog doesn't say how to measure a with x"
    );
    assert_eq!(
        refusal("", "models=a&repeat=0"),
        "'0' is not a number of repeats"
    );
}

#[test]
fn a_catalog_with_an_unclear_limit_is_refused() {
    for wrong in [
        "timeout = 10",
        "timeout = '10'",
        "max_repeat = 0",
        "warmup = 5000",
    ] {
        let error = Catalog::parse(&format!("version = 1\n[commands]\n{wrong}")).unwrap_err();
        assert!(error.to_string().contains("Write a "), "{error}");
    }
}

#[test]
fn a_row_with_a_side_is_one_run_of_its_cell() {
    let catalog = catalog("");
    let plan = Plan::draft(
        &catalog,
        &request("models=a,b&against=old&head=new&repeat=3"),
    );
    let of = |row| {
        let row = CellRef::from_row(&catalog, row).unwrap();
        Assignment::of_row(&catalog, &plan, &row, &request(""), &Settings::default()).unwrap()
    };

    let rows = plan.rows();
    let one_run = of(&rows[8]);
    let whole = of(&plan.cells[1].row);

    assert_eq!(one_run.sides, [(Some(Side::Head), "new".into())]);
    assert_eq!(
        (one_run.repeat, one_run.jobs[0].label()),
        (Repeat::Round(2), "b plain here".into())
    );
    assert_eq!(
        (whole.sides.len(), whole.repeat, whole.cells),
        (2, Repeat::Exactly(3), 2)
    );
}
