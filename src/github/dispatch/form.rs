//! A workflow's inputs as a form: writing a request into it, and reading the request back out.
//!
//! A workflow plans again from its inputs. So a request can be sent only if what is read back gives
//! the same cells.

use itertools::Itertools;

use super::workflow_file::WorkflowFile;
use crate::catalog::{Args, Catalog, Planner, Workflow, template};
use crate::plan::{Cell, Plan, Request};
use crate::text;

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
    /// What to say with every preview of a workflow that doesn't call `benchmatrix plan`.
    pub fn caveat(&self) -> Option<String> {
        let file = &self.workflow.file;
        (self.workflow.planner == Planner::Script).then(|| {
            format!(
                "{file} plans with a script of its own, so its jobs may differ from this preview"
            )
        })
    }
}

/// What the catalog says that an input carries.
enum InputRole<'a> {
    /// Text that is sent as it stands.
    Fixed(&'a str),
    /// `{nonce}` and `{pr}`, which are no part of the request. Preflight fills them in.
    Bookkeeping,
    /// `{options}`: the request's switches and settings in one string.
    Options,
    /// `{params.KEY}`.
    Param(&'a str),
    /// A part of the request under its flag's name, such as `{models}`.
    Flag(&'a str),
}

impl<'a> InputRole<'a> {
    fn of(value: &'a str) -> Self {
        match template::whole(value) {
            None => Self::Fixed(value),
            Some("nonce" | "pr") => Self::Bookkeeping,
            Some("options") => Self::Options,
            Some(name) => name
                .strip_prefix("params.")
                .map_or(Self::Flag(name), Self::Param),
        }
    }
}

pub struct InputForm<'a> {
    pub catalog: &'a Catalog,
    pub workflow: &'a Workflow,
    /// The workflow's file at the branch, where it could be read.
    pub declared: Option<&'a WorkflowFile>,
}

impl InputForm<'_> {
    /// Whether the workflow takes this input. Without its file, the catalog is believed.
    pub fn takes(&self, name: &str) -> bool {
        self.declared.is_none_or(|file| file.input(name).is_some())
    }

    /// The name of each input that the workflow takes, and its placeholder or fixed value.
    pub fn inputs(&self) -> impl Iterator<Item = (&String, &String)> {
        let mapped = self.workflow.inputs.iter();
        mapped.filter(|(name, _)| self.takes(name))
    }

    /// The plainest inputs that give exactly these cells of the request, if any do.
    pub fn fill(&self, asked: &Request, cells: &[&Cell]) -> Option<Dispatch> {
        let with_configs = asked.spanning(cells);
        let without_configs = Request {
            configs: Vec::new(),
            ..with_configs.clone()
        };

        let names_configs = !asked.configs.is_empty() || !asked.delegates.is_empty();
        let plain_spellings = if names_configs {
            [with_configs, without_configs]
        } else {
            [without_configs, with_configs]
        };

        plain_spellings
            .iter()
            .find_map(|request| self.round_trip(request, cells))
            .or_else(|| self.round_trip(&asked.exactly(self.catalog, cells), cells))
    }

    /// The request as inputs, if the workflow would plan these very cells from them.
    fn round_trip(&self, request: &Request, cells: &[&Cell]) -> Option<Dispatch> {
        let inputs = self.write(request);
        let replanned = Plan::draft(self.catalog, &self.read(&inputs, cells)?);

        let is_faithful = replanned.refusal().is_none()
            && replanned.request.set == request.set
            && replanned.request.bisect == request.bisect
            && sorted_ids(&replanned.cells) == sorted_ids(cells.iter().copied());
        is_faithful.then(|| Dispatch {
            workflow: self.workflow.clone(),
            inputs,
            jobs: replanned.jobs,
            request: replanned.request,
        })
    }

    /// An input with nothing to carry is left out.
    fn write(&self, request: &Request) -> Args {
        let flags = request.pairs();
        let params = self.params(request);
        let mut inputs = Args::new();

        for (name, role) in self.inputs() {
            let value = match InputRole::of(role) {
                InputRole::Fixed(value) => Some(value.into()),
                InputRole::Bookkeeping => None,
                InputRole::Options => Some(request.options()),
                InputRole::Param(key) => params.get(key).map(text::plain),
                InputRole::Flag(wanted) => flags
                    .iter()
                    .find(|(flag, _)| *flag == wanted)
                    .map(|(_, value)| value.clone()),
            };

            if let Some(value) = value.filter(|value| !value.is_empty()) {
                inputs.insert(name.clone(), value.into());
            }
        }
        inputs
    }

    /// The catalog's params, with the request's settings in place of their defaults.
    fn params(&self, request: &Request) -> Args {
        let settings_only = Request {
            set: request.set.clone(),
            ..Request::default()
        };
        Plan::draft(self.catalog, &settings_only).params
    }

    /// The request that the workflow would make of these inputs and its defaults.
    fn read(&self, inputs: &Args, cells: &[&Cell]) -> Option<Request> {
        let mut request = Request::default();

        for (name, role) in self.inputs() {
            let value = match inputs.get(name) {
                Some(sent) => text::plain(sent),
                None => self.default_of(name).into(),
            };

            let added = match InputRole::of(role) {
                InputRole::Fixed(_) | InputRole::Bookkeeping => continue,
                InputRole::Options => request.add("options", &value),
                InputRole::Param(key) => request.add("set", &format!("{key}={value}")),
                InputRole::Flag(flag) => request.add(flag, &value),
            };
            added.ok()?;
        }

        // A workflow for certain platforms needs no input to tell it which they are.
        let names_devices = text::items(&request.devices).next().is_some();
        if !names_devices && !self.workflow.platforms.is_empty() {
            let platforms = cells.iter().map(|cell| &cell.platform);
            request.os = platforms.unique().cloned().collect();
        }
        Some(request)
    }

    fn default_of(&self, name: &str) -> &str {
        let input = self.declared.and_then(|file| file.input(name));
        input.map_or("", |input| &input.default)
    }
}

fn sorted_ids<'c>(cells: impl IntoIterator<Item = &'c Cell>) -> Vec<&'c str> {
    let ids = cells.into_iter().map(|cell| cell.id.as_str());
    ids.sorted_unstable().collect()
}
