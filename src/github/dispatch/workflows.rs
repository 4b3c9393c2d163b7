//! Which workflow runs which of a plan's cells.

use crate::catalog::{Catalog, Workflow};
use crate::error::{Error, Result};
use crate::plan::{Cell, Plan};

/// Where GitHub looks for a repository's workflows.
pub const WORKFLOW_FOLDER: &str = ".github/workflows/";

/// A workflow and the cells that it runs, of which there is at least one.
pub struct WorkflowCells<'p> {
    pub workflow: Workflow,
    pub cells: Vec<&'p Cell>,
}

/// Groups a plan's cells by their workflow. A `file` that isn't blank replaces the catalog's.
pub fn by_workflow<'p>(
    catalog: &Catalog,
    plan: &'p Plan,
    file: Option<&str>,
) -> Result<Vec<WorkflowCells<'p>>> {
    let file = file
        .map(|file| file.trim().trim_start_matches(WORKFLOW_FOLDER))
        .filter(|file| !file.is_empty());
    let mut groups: Vec<WorkflowCells> = Vec::new();

    for cell in &plan.cells {
        let workflow = workflow_for(catalog, cell, file)?;
        let same_file = groups
            .iter_mut()
            .find(|group| group.workflow.file == workflow.file);

        match same_file {
            Some(group) if group.workflow == workflow => group.cells.push(cell),
            Some(_) => return Err(one_file_for_several(&workflow.file)),
            None => groups.push(WorkflowCells {
                workflow,
                cells: vec![cell],
            }),
        }
    }
    Ok(groups)
}

/// A file that the catalog doesn't know is taken for a copy of the platform's first workflow.
fn workflow_for(catalog: &Catalog, cell: &Cell, file: Option<&str>) -> Result<Workflow> {
    let covering: Vec<_> = catalog
        .workflows
        .values()
        .filter(|workflow| workflow.covers(&cell.platform))
        .collect();
    let named = covering.iter().find(|known| file == Some(&known.file));

    let Some(&workflow) = named.or(covering.first()) else {
        return Err(Error::new(
            format!("The catalog has no workflow for {}", cell.device_label()),
            "Add a [workflows.NAME] table with its `file` and `inputs` to the catalog.",
        ));
    };
    Ok(Workflow {
        file: file.unwrap_or(&workflow.file).into(),
        ..workflow.clone()
    })
}

fn one_file_for_several(file: &str) -> Error {
    Error::new(
        format!("This request starts several workflows, and {file} can stand for only one"),
        "Send one platform at a time, or use the catalog's workflows.",
    )
}
