//! `benchmatrix plan`.

use std::path::PathBuf;

use super::environment::in_actions;
use super::exit::Exit;
use super::request_args::RequestArgs;
use super::{files, output};
use crate::catalog::Catalog;
use crate::error::Result;
use crate::plan::{Note, Plan, include};
use crate::render::{self, Document, SUMMARY_LIMIT};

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
    if !request.against.is_empty() {
        request.head = args.head.clone().unwrap_or_default();
    }
    let plan = Plan::draft(catalog, &request);
    let format = args.format.unwrap_or(if in_actions() {
        PlanFormat::Github
    } else {
        PlanFormat::Table
    });
    let with_notes = |mut document: Document| {
        document.lines.extend(plan.notes.iter().map(Note::one_line));
        document
    };
    output::notes(&plan.notes);
    if format == PlanFormat::Github {
        output::print(&render::workflow::annotations(&plan.notes))?;
    }
    if plan.refusal().is_some() {
        if args.explain && !plan.excluded.is_empty() {
            output::say(&render::exclusions(&plan).text());
        }
        if format == PlanFormat::Github {
            output::summarize(&with_notes(Document {
                title: "The request was refused".into(),
                ..Document::default()
            }));
        }
        return Ok(Exit::Failed);
    }
    if let Some(path) = &args.save {
        files::write(path, &(render::json(&plan, true) + "\n"))?;
    }
    match format {
        PlanFormat::Table => output::print(&render::plan(&plan, args.explain).text(true)),
        PlanFormat::Json => output::json(&plan),
        PlanFormat::Matrix => output::print(&(render::json(&plan.matrix(), false) + "\n")),
        PlanFormat::Markdown => {
            output::print(&with_notes(render::plan(&plan, args.explain)).markdown(SUMMARY_LIMIT))
        }
        PlanFormat::Github => {
            output::print(&render::plan(&plan, args.explain).text(true))?;
            output::summarize(&with_notes(render::plan(&plan, true)));
            let [cells, exports] = [plan.matrix(), include(plan.export_rows())]
                .map(|matrix| render::json(&matrix, false));
            output::set_outputs(&[("benchmark_configs", cells), ("exports", exports)])
        }
    }
}
