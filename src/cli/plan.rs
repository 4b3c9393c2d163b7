//! `benchmatrix plan`.

use std::path::PathBuf;

use serde::Serialize;

use super::environment::{env, in_actions};
use super::exit::Exit;
use super::request_args::RequestArgs;
use super::{files, output, result_files, under_test};
use crate::catalog::Catalog;
use crate::cost::{self, Estimate};
use crate::error::Result;
use crate::github::bisection_rows;
use crate::plan::{Note, Plan, Request, include};
use crate::render::{self, Document, Folds, SUMMARY_LIMIT};

#[derive(clap::Args)]
#[command(
    after_help = "\
Examples:
  benchmatrix plan --models mv3,dl3 --devices samsung_galaxy_s22 --configs qnn_q8
  benchmatrix plan --suite nightly --os ios --explain",
    mut_arg("head", |arg| arg.help("The commit of an A/B run's head [default: GITHUB_SHA]"))
)]
pub struct Args {
    /// [default: github in a workflow, else table]
    #[arg(long, ignore_case = true)]
    format: Option<PlanFormat>,
    /// Also show each export's args, and each combination that is out with its reason
    #[arg(long)]
    explain: bool,
    /// Also write the plan as JSON to this file, for `ready` and `report`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Earlier results, to estimate the device time and check it against the budget
    #[arg(long, value_name = "PATH", num_args = 1..)]
    history: Vec<PathBuf>,
    /// Look up the base and the head with git, and plan with their commits [default: in a workflow
    /// whose catalog has [under_test]]
    #[arg(long)]
    pin: bool,
    #[command(flatten)]
    request: RequestArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum PlanFormat {
    Table,
    Json,
    Matrix,
    Markdown,
    Github,
}

/// In JSON, the estimate is one more member of the plan.
#[derive(Serialize)]
struct CostedPlan<'a> {
    #[serde(flatten)]
    plan: &'a Plan,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Estimate>,
}

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let request = request(args, catalog)?;
    let mut plan = Plan::draft(catalog, &request);
    let history = result_files::history(catalog, &args.history)?;
    let cost = cost::charge(&mut plan, catalog, history.as_ref());

    output::notes(&plan.notes);
    if args.format() == PlanFormat::Github {
        output::print(&render::workflow::annotations(&plan.notes))?;
    }

    if plan.refusal().is_some() {
        show_refusal(args, &plan);
        return Ok(Exit::Failed);
    }

    let costed = CostedPlan { plan: &plan, cost };
    if let Some(path) = &args.save {
        files::write(path, &(render::pretty_json(&costed) + "\n"))?;
    }
    show(args, catalog, &costed)
}

fn request(args: &Args, catalog: &Catalog) -> Result<Request> {
    let mut request = args.request.request()?;
    let is_own_code = catalog.under_test.is_none();

    if args.pin || (in_actions() && !is_own_code) {
        under_test::pin(&mut request, catalog)?;
    } else if request.against.is_empty() {
        request.head.clear();
    } else if request.head.is_empty() && is_own_code {
        request.head = env("GITHUB_SHA").unwrap_or_default();
    }
    Ok(request)
}

impl Args {
    fn format(&self) -> PlanFormat {
        match self.format {
            Some(format) => format,
            None if in_actions() => PlanFormat::Github,
            None => PlanFormat::Table,
        }
    }
}

impl CostedPlan<'_> {
    fn document(&self, explains: bool) -> Document {
        let document = if explains {
            render::explained_plan(self.plan)
        } else {
            render::brief_plan(self.plan)
        };
        let Some(cost) = &self.cost else {
            return document;
        };

        let mut document = render::with_cost(document, cost);
        if explains {
            document.tables.push(render::cell_costs(cost));
        }
        document
    }
}

fn show_refusal(args: &Args, plan: &Plan) {
    if args.explain && !plan.excluded.is_empty() {
        output::say(&render::exclusions(plan).text());
    }

    if args.format() == PlanFormat::Github {
        let refused = Document {
            title: "The request was refused".into(),
            ..Document::default()
        };
        output::summarize(&with_notes(refused, plan));
    }
}

fn show(args: &Args, catalog: &Catalog, costed: &CostedPlan) -> Result<Exit> {
    let plan = costed.plan;
    let document = || costed.document(args.explain);

    match args.format() {
        PlanFormat::Table => output::print(&document().plain_text(Folds::Open)),
        PlanFormat::Json => output::json(costed),
        PlanFormat::Matrix => output::print(&(render::compact_json(&plan.matrix()) + "\n")),
        PlanFormat::Markdown => {
            let document = with_notes(document(), plan);
            output::print(&document.markdown(SUMMARY_LIMIT))
        }
        PlanFormat::Github => {
            output::print(&document().plain_text(Folds::Open))?;
            output::summarize(&with_notes(costed.document(true), plan));

            output::set_outputs(&matrices(catalog, plan))
        }
    }
}

/// The step's outputs. A bisection has no stage for exports, since its job builds what it needs.
fn matrices(catalog: &Catalog, plan: &Plan) -> Vec<(&'static str, String)> {
    let matrix = |rows| render::compact_json(&include(rows));

    if plan.request.bisect {
        return vec![("investigations", matrix(bisection_rows(catalog, plan)))];
    }
    vec![
        ("benchmark_configs", matrix(plan.rows())),
        ("exports", matrix(plan.export_rows())),
    ]
}

/// Markdown is read away from stderr, where the notes went, so it carries them itself.
fn with_notes(mut document: Document, plan: &Plan) -> Document {
    document.lines.extend(plan.notes.iter().map(Note::one_line));
    document
}
