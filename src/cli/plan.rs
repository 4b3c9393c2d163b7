//! `benchmatrix plan`.

use std::path::PathBuf;

use super::environment::in_actions;
use super::exit::Exit;
use super::request_args::RequestArgs;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::plan::{Note, Plan, include};
use crate::render::{self, Document, Folds, SUMMARY_LIMIT};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  benchmatrix plan --models mv3,dl3 --devices samsung_galaxy_s22 --configs qnn_q8
  benchmatrix plan --suite nightly --os ios --explain")]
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
    /// The commit of an A/B run's head
    #[arg(
        long,
        env = "GITHUB_SHA",
        hide_env_values = true,
        value_name = "COMMIT"
    )]
    head: Option<String>,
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

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let mut request = args.request.request()?;
    // In a workflow the head is always set, but it belongs only in an A/B plan.
    if !request.against.is_empty() {
        request.head = args.head.clone().unwrap_or_default();
    }
    let plan = Plan::draft(catalog, &request);

    output::notes(&plan.notes);
    if args.format() == PlanFormat::Github {
        output::print(&render::workflow::annotations(&plan.notes))?;
    }

    if plan.refusal().is_some() {
        show_refusal(args, &plan);
        return Ok(Exit::Failed);
    }

    if let Some(path) = &args.save {
        files::write(path, &(render::pretty_json(&plan) + "\n"))?;
    }
    show(args, &plan)
}

impl Args {
    fn format(&self) -> PlanFormat {
        match self.format {
            Some(format) => format,
            None if in_actions() => PlanFormat::Github,
            None => PlanFormat::Table,
        }
    }

    fn document(&self, plan: &Plan) -> Document {
        if self.explain {
            render::explained_plan(plan)
        } else {
            render::brief_plan(plan)
        }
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

fn show(args: &Args, plan: &Plan) -> Result<Exit> {
    match args.format() {
        PlanFormat::Table => output::print(&args.document(plan).plain_text(Folds::Open)),
        PlanFormat::Json => output::json(plan),
        PlanFormat::Matrix => output::print(&(render::compact_json(&plan.matrix()) + "\n")),
        PlanFormat::Markdown => {
            let document = with_notes(args.document(plan), plan);
            output::print(&document.markdown(SUMMARY_LIMIT))
        }
        PlanFormat::Github => {
            output::print(&args.document(plan).plain_text(Folds::Open))?;
            output::summarize(&with_notes(render::explained_plan(plan), plan));

            let cells = render::compact_json(&plan.matrix());
            let exports = render::compact_json(&include(plan.export_rows()));
            output::set_outputs(&[("benchmark_configs", cells), ("exports", exports)])
        }
    }
}

/// Markdown is read away from stderr, where the notes went, so it carries them itself.
fn with_notes(mut document: Document, plan: &Plan) -> Document {
    document.lines.extend(plan.notes.iter().map(Note::one_line));
    document
}
