//! A plan as workflow inputs. It can be sent when planning again from those inputs gives the same cells.

use crate::catalog::{Args, Catalog, Planner, Workflow, template};
use crate::error::{Error, Result};
use crate::github::WorkflowFile;
use crate::order::{Order, grouped, unique};
use crate::plan::{Cell, Plan, Request};
use crate::text::{self, count};

/// How many other requests a refusal offers.
const MAX_OFFERS: usize = 6;

/// One workflow to start.
#[derive(Debug, Clone, PartialEq)]
pub struct Dispatch {
    pub workflow: Workflow,
    pub inputs: Args,
    /// What the inputs say, and so what the run's plan is made from.
    pub request: Request,
    pub jobs: usize,
}

impl Dispatch {
    /// Said with every preview of a workflow that doesn't call `benchmatrix plan`.
    pub fn caveat(&self) -> Option<String> {
        (self.workflow.planner == Planner::Script).then(|| {
            format!(
                "{} plans with a script of its own, so its jobs may differ from this preview",
                self.workflow.file
            )
        })
    }
}

/// The plan's cells by the workflow that runs them. `file` replaces the catalog's file name.
pub fn by_workflow<'p>(
    catalog: &Catalog,
    plan: &'p Plan,
    file: Option<&str>,
) -> Result<Vec<(Workflow, Vec<&'p Cell>)>> {
    let mut groups: Vec<(Workflow, Vec<&Cell>)> = Vec::new();
    let file = file
        .map(|file| file.trim().trim_start_matches(".github/workflows/"))
        .filter(|file| !file.is_empty());
    for cell in &plan.cells {
        let own = || {
            catalog
                .workflows
                .values()
                .filter(|workflow| workflow.covers(&cell.platform))
        };
        let mut workflow = own()
            .find(|workflow| Some(&*workflow.file) == file)
            .or(own().next())
            .cloned()
            .ok_or_else(|| {
                let next =
                    "Add a [workflows.NAME] table with its `file` and `inputs` to the catalog.";
                Error::new(
                    format!("The catalog has no workflow for {}", cell.device_label()),
                    next,
                )
            })?;
        workflow.file = file.unwrap_or(&workflow.file).into();
        match groups
            .iter_mut()
            .find(|(known, _)| known.file == workflow.file)
        {
            Some((known, cells)) if *known == workflow => cells.push(cell),
            Some(_) => {
                let cause = format!(
                    "This request starts several workflows, and {} can stand for only one",
                    workflow.file
                );
                return Err(Error::new(
                    cause,
                    "Send one platform at a time, or use the catalog's workflows.",
                ));
            }
            None => groups.push((workflow, vec![cell])),
        }
    }
    Ok(groups)
}

/// What to send, going by the catalog alone.
pub fn dispatches(catalog: &Catalog, plan: &Plan, file: Option<&str>) -> Result<Vec<Dispatch>> {
    let groups = by_workflow(catalog, plan, file)?;
    groups
        .iter()
        .map(|(workflow, cells)| {
            Form {
                catalog,
                plan,
                workflow,
                declared: None,
            }
            .dispatch(cells)
        })
        .collect()
}

/// A workflow's inputs, to be filled in for a plan.
pub struct Form<'a> {
    pub catalog: &'a Catalog,
    pub plan: &'a Plan,
    pub workflow: &'a Workflow,
    /// The workflow's file at the branch, where it could be read.
    pub declared: Option<&'a WorkflowFile>,
}

impl Form<'_> {
    pub fn dispatch(&self, cells: &[&Cell]) -> Result<Dispatch> {
        self.has_ab_inputs()?;
        self.fill(&self.plan.request, cells)
            .ok_or_else(|| self.refusal(cells))
    }

    /// The inputs that the catalog maps and the file declares, each with its placeholder or fixed value.
    fn inputs(&self) -> impl Iterator<Item = (&String, &String)> {
        self.workflow
            .inputs
            .iter()
            .filter(|(name, _)| self.declared.is_none_or(|file| file.input(name).is_some()))
    }

    fn has_ab_inputs(&self) -> Result<()> {
        let carried = |role: &str| self.inputs().any(|(_, value)| value == role);
        if self.plan.repeats() == 0 || (carried("{against}") && carried("{repeat}")) {
            return Ok(());
        }
        Err(Error::new(
            format!("{} has no inputs for an A/B run", self.workflow.file),
            "Add the inputs `against` and `repeat` to it and pass them to `benchmatrix plan`, as the workflow of \
             `benchmatrix init` does; then add against = \"{against}\" and repeat = \"{repeat}\" to its `inputs` in the \
             catalog. Or dispatch each branch, and `compare` the runs.",
        ))
    }

    /// The plainest inputs that give exactly these cells.
    fn fill(&self, asked: &Request, cells: &[&Cell]) -> Option<Dispatch> {
        let product = asked.spanning(cells);
        let unfiltered = Request {
            configs: Vec::new(),
            ..product.clone()
        };
        let mut plain = [unfiltered, product];
        if !asked.configs.is_empty() || !asked.delegates.is_empty() {
            plain.reverse();
        }
        let wanted = ids(cells);
        let exact = std::iter::once_with(|| asked.exactly(self.catalog, cells));
        plain.into_iter().chain(exact).find_map(|request| {
            let inputs = self.write(&request);
            let again = Plan::draft(self.catalog, &self.read(&inputs, cells)?);
            let same = ids(&again.cells.iter().collect::<Vec<_>>()) == wanted;
            (same && again.refusal().is_none() && again.request.set == request.set).then(|| {
                Dispatch {
                    workflow: self.workflow.clone(),
                    inputs,
                    jobs: again.jobs,
                    request: again.request,
                }
            })
        })
    }

    fn write(&self, request: &Request) -> Args {
        let pairs = request.pairs();
        let params = Plan::draft(
            self.catalog,
            &Request {
                set: request.set.clone(),
                ..Request::default()
            },
        )
        .params;
        let value = |template: &str| match template::whole(template) {
            None => template.into(),
            Some("options") => request.options(),
            Some(role) => match role.strip_prefix("params.") {
                Some(key) => params.get(key).map(text::plain).unwrap_or_default(),
                None => pairs
                    .iter()
                    .find(|pair| pair.0 == role)
                    .map(|pair| pair.1.clone())
                    .unwrap_or_default(),
            },
        };
        let filled = self
            .inputs()
            .map(|(name, template)| (name.clone(), value(template)));
        filled
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| (name, value.into()))
            .collect()
    }

    /// The request that the workflow would make of these inputs and its own defaults.
    fn read(&self, inputs: &Args, cells: &[&Cell]) -> Option<Request> {
        let mut request = Request::default();
        for (name, template) in self.inputs() {
            let default = || Some(self.declared?.input(name)?.default.clone());
            let value = inputs
                .get(name)
                .map(text::plain)
                .or_else(default)
                .unwrap_or_default();
            match template::whole(template) {
                None | Some("nonce" | "pr") => continue,
                Some(role) => match role.strip_prefix("params.") {
                    Some(key) => request.add("set", &format!("{key}={value}")).ok()?,
                    None => request.add(role, &value).ok()?,
                },
            };
        }
        if text::items(&request.devices).next().is_none() && !self.workflow.platforms.is_empty() {
            request.os = unique(cells.iter().map(|cell| cell.platform.clone()));
        }
        Some(request)
    }

    fn refusal(&self, cells: &[&Cell]) -> Error {
        let names = text::some_of(self.inputs().map(|input| input.0), 25);
        let mut cause = format!(
            "The inputs of {} ({names}) can't express this request",
            self.workflow.file
        );
        let lacking = self
            .workflow
            .inputs
            .keys()
            .filter(|name| !self.inputs().any(|input| input.0 == *name));
        let lacking = text::some_of(lacking, 25);
        if !lacking.is_empty() {
            cause += &format!(": at this branch it doesn't declare {lacking}");
        }
        let offers = self.offers(cells);
        let next = match offers.len() {
            0 => "No request near it can be sent either. Add the inputs that it needs to the workflow and the catalog."
                .into(),
            _ => {
                let queue =
                    if self.workflow.cancels_running { " (one at a time: a new run cancels the last)" } else { "" };
                format!("The nearest requests that can be sent{queue}:\n{}", offers.join("\n"))
            }
        };
        Error::new(cause, next)
    }

    /// Parts of the request that can be sent, then the smallest whole that covers it.
    fn offers(&self, cells: &[&Cell]) -> Vec<String> {
        let asked = Request {
            include_disabled: false,
            ..self.plan.request.clone()
        };
        let mut wholes = Vec::new();
        for set in [asked.set.clone(), Vec::new()] {
            let product = Request {
                set,
                ..asked.spanning(cells)
            };
            wholes.push(product.clone());
            wholes.push(Request {
                configs: Vec::new(),
                ..product.clone()
            });
            wholes.push(Request {
                configs: Vec::new(),
                devices: Vec::new(),
                os: vec![cells[0].platform.clone()],
                ..product
            });
        }
        let offer = |request: &Request| {
            let plan = Plan::draft(self.catalog, request);
            let own: Vec<_> = plan.cells.iter().collect();
            let sent = plan
                .refusal()
                .is_none()
                .then(|| self.fill(&plan.request, &own))
                .flatten()?;
            let extra = own
                .iter()
                .filter(|cell| !cells.iter().any(|wanted| wanted.id == cell.id))
                .count();
            let extra = if extra > 0 {
                format!(", {extra} of them not asked for")
            } else {
                String::new()
            };
            Some(format!(
                "  {}  # {}{extra}",
                sent.request.flags(),
                count(sent.jobs, "job")
            ))
        };
        let runnable = Plan::draft(
            self.catalog,
            &Request {
                skip_unsupported: true,
                ..asked.spanning(cells)
            },
        );
        let runnable: Vec<_> = cells
            .iter()
            .copied()
            .filter(|cell| runnable.cells.iter().any(|own| own.id == cell.id))
            .collect();
        let parts = products(&runnable)
            .into_iter()
            .filter_map(|part| offer(&asked.spanning(&part)));
        unique(parts.take(MAX_OFFERS).chain(wholes.iter().find_map(offer)))
    }
}

fn ids<'c>(cells: &[&'c Cell]) -> Vec<&'c str> {
    let mut ids: Vec<_> = cells.iter().map(|cell| cell.id.as_str()).collect();
    ids.order_by(Ord::cmp);
    ids
}

/// Splits cells into groups that are each a full product of models, devices and configs.
fn products<'c>(cells: &[&'c Cell]) -> Vec<Vec<&'c Cell>> {
    type Cells<'c> = Vec<&'c Cell>;
    fn configs(cells: &Cells) -> Vec<String> {
        unique(cells.iter().map(|cell| cell.config.clone()))
    }
    fn devices(cells: &Cells) -> Vec<String> {
        unique(cells.iter().map(|cell| cell.device_label()))
    }
    let merged = |groups, compare| {
        grouped::<Cells>(groups, compare)
            .iter()
            .map(|same| same.concat())
            .collect()
    };
    let by_pair = grouped(cells.to_vec(), |a, b| {
        (&a.model, &a.device, &a.variant).cmp(&(&b.model, &b.device, &b.variant))
    });
    let by_model = merged(by_pair, |a, b| {
        a[0].model
            .cmp(&b[0].model)
            .then_with(|| configs(a).cmp(&configs(b)))
    });
    merged(by_model, |a, b| {
        [configs(a), devices(a)].cmp(&[configs(b), devices(b)])
    })
}
